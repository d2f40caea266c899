// Variants in which some of the operation's types are different. The rest of the IR stays valid,
// because casts connect it to the new types.
#include "variants.h"

#include <llvm/ADT/SetVector.h>
#include <mlir/IR/BuiltinOps.h>
#include <mlir/IR/TypeUtilities.h>

namespace libdiag::mlir_detail {
namespace {

// A place where an operation has a type.
struct Slot {
    std::string name; // such as "operand 0"
    Type type;
    std::function<void(Type)> retype;
};

// Returns the type to use instead of a type, or null if the change does not apply to that type.
using TypeChange = std::function<Type(Type)>;

// Changes the type of a result or a block argument. Its users get a placeholder of the old type.
void retypeValue(Value value, Type type) {
    for (OpOperand &use : llvm::make_early_inc_range(value.getUses()))
        replaceWithPlaceholder(use, value.getType());
    value.setType(type);
}

// Adds a slot for each input and result in the function type that is the attribute `name`.
void addSignatureSlots(std::vector<Slot> &slots, Operation *op, StringAttr name,
                       FunctionType type) {
    SmallVector<Type> types(type.getInputs());
    llvm::append_range(types, type.getResults());
    size_t inputs = type.getNumInputs();
    for (size_t i = 0; i < types.size(); i++) {
        auto retype = [=](Type changed) {
            auto now = cast<FunctionType>(op->getAttrOfType<TypeAttr>(name).getValue());
            SmallVector<Type> arguments(now.getInputs()), results(now.getResults());
            (i < inputs ? arguments[i] : results[i - inputs]) = changed;
            op->setAttr(name, TypeAttr::get(now.clone(arguments, results)));
        };
        slots.push_back(
            {i < inputs ? "argument " + std::to_string(i) : "result " + std::to_string(i - inputs),
             types[i], retype});
    }
}

// Lists the operands and results, and then the types in attributes and the block arguments.
std::vector<Slot> slotsOf(Operation *op) {
    std::vector<Slot> slots;
    for (OpOperand &operand : op->getOpOperands())
        slots.push_back({"operand " + std::to_string(operand.getOperandNumber()),
                         operand.get().getType(),
                         [&operand](Type type) { replaceWithPlaceholder(operand, type); }});
    for (OpResult result : op->getResults())
        slots.push_back({"result " + std::to_string(result.getResultNumber()), result.getType(),
                         [=](Type type) { retypeValue(result, type); }});
    for (NamedAttribute attribute : op->getAttrDictionary()) {
        StringAttr name = attribute.getName();
        std::string described = "attribute '" + name.str() + "'";
        auto holder = dyn_cast<TypeAttr>(attribute.getValue());
        auto value = dyn_cast<TypedAttr>(attribute.getValue());
        if (holder && isa<FunctionType>(holder.getValue()))
            addSignatureSlots(slots, op, name, cast<FunctionType>(holder.getValue()));
        else if (holder)
            slots.push_back({described, holder.getValue(),
                             [=](Type type) { op->setAttr(name, TypeAttr::get(type)); }});
        else if (value && op->hasTrait<OpTrait::ConstantLike>())
            slots.push_back({described, value.getType(),
                             [=](Type type) { op->setAttr(name, numberOfType(type, 1)); }});
    }
    for (Region &region : op->getRegions())
        for (BlockArgument argument : region.getArguments())
            slots.push_back({"block argument " + std::to_string(argument.getArgNumber()),
                             argument.getType(), [=](Type type) { retypeValue(argument, type); }});
    return slots;
}

// An operation such as memref.alloc has an operand for each dynamic size of its result. Removes
// those operands when that result has become static, and returns how many it removed.
unsigned removeSizeOperands(Operation *op, Type oldResult) {
    auto old = dyn_cast_or_null<ShapedType>(oldResult);
    if (!old || !old.hasRank() || old.hasStaticShape() ||
        !llvm::all_of(op->getOperandTypes(), llvm::IsaPred<IndexType>) ||
        op->getNumOperands() != static_cast<size_t>(old.getNumDynamicDims()))
        return 0;
    if (auto now = dyn_cast<ShapedType>(op->getResult(0).getType()); !now || !now.hasStaticShape())
        return 0;
    unsigned count = op->getNumOperands();
    removeOperands(op, 0, count);
    return count;
}

// Names the other slots that have the type of `first`, as in " (also operand 1, result 0)".
std::string othersLike(const Slot &first, const std::vector<Slot> &slots) {
    constexpr size_t most = 4;
    SmallVector<std::string> names;
    for (const Slot &slot : slots)
        if (&slot != &first && slot.type == first.type)
            names.push_back(slot.name);
    if (names.empty())
        return "";
    std::string rest =
        names.size() > most ? " and " + std::to_string(names.size() - most) + " more" : "";
    return " (also " + llvm::join(ArrayRef(names).take_front(most), ", ") + rest + ")";
}

// Returns the variant that applies `change` to each of `slots`.
Variant retyping(Operation *op, const std::string &kind, const TypeChange &change,
                 const std::vector<Slot> &slots) {
    return [=] {
        Type oldResult = op->getNumResults() == 1 ? op->getResult(0).getType() : Type();
        std::string text = "with " + kind + ": ";
        llvm::SetVector<Type> shown;
        for (const Slot &slot : slots) {
            slot.retype(change(slot.type));
            if (shown.size() < 3 && shown.insert(slot.type))
                text += (shown.size() > 1 ? "; " : "") + slot.name + " as " +
                        inQuotes(change(slot.type)) + ", not " + inQuotes(slot.type) +
                        othersLike(slot, slots);
        }
        if (unsigned removed = removeSizeOperands(op, oldResult))
            text += removed == 1 ? " (drop the size operand too)" : " (drop the size operands too)";
        return text;
    };
}

// Adds the variants that apply `change`: to each type wherever it occurs, then to all types at
// once, and then to each operand or result alone. `kind` describes the change, as in "a static
// shape".
void addChange(Variants &variants, Operation *op, const std::string &kind,
               const TypeChange &change) {
    std::vector<Slot> all;
    llvm::MapVector<Type, std::vector<Slot>> byType;
    for (const Slot &slot : slotsOf(op)) {
        if (Type changed = change(slot.type); changed && changed != slot.type) {
            all.push_back(slot);
            byType[slot.type].push_back(slot);
        }
    }
    constexpr size_t most = 6; // an operation may have hundreds of operands
    for (const auto &group : ArrayRef(byType.begin(), byType.end()).take_front(most))
        variants.push_back(retyping(op, kind, change, group.second));
    if (byType.size() > 1)
        variants.push_back(retyping(op, kind, change, all));
    for (const Slot &slot : ArrayRef(all).take_front(most))
        if (byType[slot.type].size() > 1 && op->getNumRegions() == 0)
            variants.push_back(retyping(op, kind, change, {slot}));
}

Type withStaticShape(Type type, int64_t size) {
    auto shaped = dyn_cast<ShapedType>(type);
    if (!shaped || !shaped.hasRank())
        return {};
    SmallVector<int64_t> shape(shaped.getShape());
    std::replace(shape.begin(), shape.end(), int64_t{ShapedType::kDynamic}, size);
    return shaped.clone(shape);
}

Type withIdentityLayout(Type type) {
    auto memref = dyn_cast_or_null<MemRefType>(type);
    return memref ? MemRefType::Builder(memref).setLayout({}) : type;
}

// Returns sizes to put in place of dynamic ones: those that the operation already has, since its
// verifier may require equal sizes, and two arbitrary ones.
llvm::SetVector<int64_t> plausibleSizes(Operation *op) {
    llvm::SetVector<int64_t> sizes;
    sizes.insert(4);
    for (const Slot &slot : slotsOf(op))
        if (auto shaped = dyn_cast<ShapedType>(slot.type); shaped && shaped.hasRank())
            for (int64_t size : shaped.getShape())
                if (size > 0 && sizes.size() < 4)
                    sizes.insert(size);
    sizes.insert(1);
    return sizes;
}

// Returns the shapes to give an unranked type: those that the operation already has, then others.
std::vector<SmallVector<int64_t>> plausibleShapes(Operation *op) {
    std::vector<SmallVector<int64_t>> shapes;
    for (const Slot &slot : slotsOf(op))
        if (auto shaped = dyn_cast<ShapedType>(slot.type);
            shaped && shaped.hasRank() && shapes.size() < 2)
            shapes.emplace_back(shaped.getShape());
    for (size_t rank = 1; rank <= 4; rank++)
        shapes.emplace_back(rank, 4);
    return shapes;
}

// Returns the element types to try instead of `element`, the most similar first.
SmallVector<Type> otherElements(Type element) {
    Builder builder(element.getContext());
    // A type that is too wide loses the least as the widest usual one.
    bool isWide = element.isIntOrFloat() && element.getIntOrFloatBitWidth() > 64;
    if (isa<FloatType>(element))
        return {isWide ? builder.getF64Type() : builder.getF32Type(),
                isWide ? builder.getF32Type() : builder.getF64Type(), builder.getF16Type(),
                builder.getI32Type()};
    if (auto complex = dyn_cast<ComplexType>(element))
        return {ComplexType::get(builder.getF32Type()), complex.getElementType()};
    if (!element.isIntOrIndex()) // such as a quantized type
        return {builder.getI8Type(), builder.getF32Type()};
    unsigned width = element.isIndex() ? 32 : element.getIntOrFloatBitWidth();
    llvm::SetVector<Type> types;
    for (unsigned bits : {width, isWide ? 64U : 32U, 32U, 64U, 8U})
        types.insert(builder.getIntegerType(bits));
    types.insert(builder.getF32Type());
    return SmallVector<Type>(types.getArrayRef());
}

} // namespace

void addShapeVariants(Variants &variants, Operation *op) {
    for (int64_t size : plausibleSizes(op))
        addChange(variants, op, "a static shape",
                  [=](Type type) { return withStaticShape(type, size); });
    for (const SmallVector<int64_t> &shape : plausibleShapes(op))
        addChange(variants, op, "a known rank", [=](Type type) -> Type {
            auto shaped = dyn_cast<ShapedType>(type);
            return shaped && !shaped.hasRank() ? shaped.clone(shape) : Type();
        });
    addChange(variants, op, "a rank of 1", [](Type type) -> Type {
        auto shaped = dyn_cast<ShapedType>(type);
        return shaped && shaped.hasRank() && shaped.getRank() == 0 ? shaped.clone({1}) : Type();
    });
    addChange(variants, op, "the identity layout", withIdentityLayout);
    addChange(variants, op, "a static shape and the identity layout", [](Type type) {
        return withIdentityLayout(type) != type ? withIdentityLayout(withStaticShape(type, 4))
                                                : Type();
    });
    addChange(variants, op, "the default memory space", [](Type type) -> Type {
        auto memref = dyn_cast<MemRefType>(type);
        return memref ? MemRefType::Builder(memref).setMemorySpace({}) : type;
    });
    addChange(variants, op, "a memref for a tensor", [](Type type) -> Type {
        auto tensor = dyn_cast<RankedTensorType>(type);
        return tensor && MemRefType::isValidElementType(tensor.getElementType())
                   ? MemRefType::get(tensor.getShape(), tensor.getElementType())
                   : type;
    });
    addChange(variants, op, "no encoding", [](Type type) -> Type {
        auto tensor = dyn_cast<RankedTensorType>(type);
        return tensor ? RankedTensorType::get(tensor.getShape(), tensor.getElementType()) : type;
    });
}

void addElementVariants(Variants &variants, Operation *op) {
    llvm::SetVector<Type> elements;
    for (const Slot &slot : slotsOf(op))
        // It would help no one to hear that a struct or a pointer should have been a number.
        if (isa<ShapedType, ComplexType>(slot.type) || slot.type.isIntOrIndexOrFloat())
            elements.insert(getElementTypeOrSelf(slot.type));
    for (Type element : elements.getArrayRef().take_front(4))
        for (Type other : otherElements(element))
            addChange(variants, op, "another element type", [=](Type type) -> Type {
                if (getElementTypeOrSelf(type) != element)
                    return {};
                return isa<ShapedType>(type) ? cast<ShapedType>(type).clone(other) : other;
            });
}

void addVectorVariants(Variants &variants, Operation *op) {
    auto addVectorChange = [&](const char *kind, std::function<Type(VectorType)> change) {
        addChange(variants, op, kind, [change = std::move(change)](Type type) {
            return isa<VectorType>(type) ? change(cast<VectorType>(type)) : Type();
        });
    };
    addVectorChange("a fixed-length vector", [](VectorType vector) {
        return VectorType::get(vector.getShape(), vector.getElementType());
    });
    addVectorChange("a 1-D vector", [](VectorType vector) {
        int64_t length = vector.getRank() == 0 ? 1 : vector.getShape().back();
        return vector.getRank() == 1 ? vector : VectorType::get(length, vector.getElementType());
    });
    addVectorChange("another vector length", [](VectorType vector) {
        return vector.isScalable() ? vector : VectorType::get(4, vector.getElementType());
    });
    addChange(variants, op, "scalars", [](Type type) {
        return isa<VectorType, TensorType>(type) ? getElementTypeOrSelf(type) : type;
    });
}

} // namespace libdiag::mlir_detail
