// Finds what would convert. About half of MLIR's patterns decline with a bare `return failure()`.
// To learn what such a pattern wants, this changes one thing about the operation and converts
// again. A variant counts only if it passes the verifier and a pattern converts it; a fold does not
// count.
#include "variants.h"
#include "../explainer/materialization.h"
#include "../explainer/pattern_names.h"

#include <mlir/AsmParser/AsmParser.h>
#include <mlir/IR/BuiltinOps.h>
#include <mlir/IR/Matchers.h>
#include <mlir/IR/Verifier.h>

namespace libdiag::mlir_detail {
namespace {

constexpr llvm::StringLiteral groupSizesName = "operandSegmentSizes";

// ---- Attributes ----

bool isWordCharacter(char c) {
    return llvm::isAlnum(c) || c == '_';
}

// Returns the other cases of an enum attribute, such as #gpu<all_reduce_op or>. Attributes cannot
// list their cases, but the parser does, in its error for an unknown keyword.
SmallVector<Attribute> otherCases(Attribute value) {
    std::string text = printed(value);
    StringRef through = StringRef(text).rtrim('>');
    StringRef prefix = through;
    while (!prefix.empty() && isWordCharacter(prefix.back()))
        prefix = prefix.drop_back();
    if (!prefix.starts_with("#") || prefix == through)
        return {};
    auto parseWith = [&](StringRef keyword) {
        return parseAttribute((prefix + keyword + text.substr(through.size())).str(),
                              value.getContext());
    };
    std::string list;
    ScopedDiagnosticHandler listen(value.getContext(), [&](Diagnostic &error) {
        if (list.empty())
            list = StringRef(error.str()).split("one of: ").second.str();
    });
    parseWith("libdiag_unknown");
    SmallVector<Attribute> cases;
    for (StringRef keyword : llvm::split(list, ", "))
        if (Attribute other = keyword.empty() ? nullptr : parseWith(keyword))
            cases.push_back(other);
    return cases;
}

// Returns simple values of the same kind as `value`.
SmallVector<Attribute> otherValues(Attribute value) {
    Builder builder(value.getContext());
    if (isa<IntegerAttr, FloatAttr, ElementsAttr>(value)) {
        Type type = cast<TypedAttr>(value).getType();
        return {numberOfType(type, 1), numberOfType(type, 0)};
    }
    if (auto numbers = dyn_cast<DenseI64ArrayAttr>(value))
        return {builder.getDenseI64ArrayAttr(SmallVector<int64_t>(numbers.size(), 1)),
                builder.getDenseI64ArrayAttr(SmallVector<int64_t>(numbers.size(), 0))};
    if (auto list = dyn_cast<ArrayAttr>(value); list && llvm::all_of(list, llvm::IsaPred<BoolAttr>))
        return {builder.getBoolArrayAttr(SmallVector<bool>(list.size(), true))};
    if (auto holder = dyn_cast<AffineMapAttr>(value)) {
        AffineMap map = holder.getValue();
        if (map.getNumDims() >= map.getNumResults())
            return {AffineMapAttr::get(AffineMap::getMinorIdentityMap(
                map.getNumDims(), map.getNumResults(), value.getContext()))};
    }
    return otherCases(value);
}

// Returns a value without its type, such as "64" for `64 : i64`, and abbreviates a long list.
std::string printedBriefly(Attribute value) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    value.print(stream, /*elideType=*/true);
    if (auto elements = dyn_cast<ElementsAttr>(value); elements && text.size() > 80)
        return "other elements of " + inQuotes(elements.getType());
    return text;
}

std::string printedWithoutRegions(Operation *op) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    op->print(stream, OpPrintingFlags().skipRegions().useLocalScope().elideLargeElementsAttrs());
    return text;
}

// If the two texts differ in exactly one word, which is not a number, returns the two words. Older
// enum attributes are integers, and only the operation's own syntax shows their keywords.
std::optional<std::pair<StringRef, StringRef>> changedKeyword(StringRef a, StringRef b) {
    size_t same = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
    while (same > 0 && isWordCharacter(a[same - 1]))
        same--;
    StringRef inA = a.drop_front(same).take_while(isWordCharacter);
    StringRef inB = b.drop_front(same).take_while(isWordCharacter);
    if (inA.empty() || inB.empty() || !llvm::isAlpha(inA[0]) || !llvm::isAlpha(inB[0]) ||
        a.drop_front(same + inA.size()) != b.drop_front(same + inB.size()))
        return std::nullopt;
    return std::pair(inA, inB);
}

std::string changeAttribute(Operation *op, NamedAttribute old, Attribute value) {
    bool mayBeEnum = isa<IntegerAttr>(value);
    std::string before = mayBeEnum ? printedWithoutRegions(op) : "";
    op->setAttr(old.getName(), value);
    std::string after = mayBeEnum ? printedWithoutRegions(op) : "";
    std::string text = op->hasTrait<OpTrait::ConstantLike>()
                           ? "with another value: "
                           : "with the attribute '" + old.getName().str() + "' set to ";
    if (auto words = changedKeyword(after, before))
        return text + words->first.str() + ", not " + words->second.str();
    return text + printedBriefly(value) + ", not " + printedBriefly(old.getValue());
}

void addAttributeVariants(Variants &variants, Operation *op) {
    for (NamedAttribute old : op->getAttrDictionary())
        for (Attribute value : otherValues(old.getValue()))
            if (value && value != old.getValue())
                variants.emplace_back([=] { return changeAttribute(op, old, value); });
}

// ---- Leaving things out ----

void addOmissionVariants(Variants &variants, Operation *op) {
    if (auto sizes = op->getAttrOfType<DenseI32ArrayAttr>(groupSizesName)) {
        unsigned first = 0;
        for (unsigned count : sizes.asArrayRef()) {
            std::string which = count > 1 ? "operands " : "operand ";
            which += std::to_string(first);
            which += count > 1 ? " to " + std::to_string(first + count - 1) : "";
            if (count > 0)
                variants.emplace_back([=] {
                    std::string type = inQuotes(op->getOperand(first).getType());
                    removeOperands(op, first, count);
                    return ("without the optional " + Twine(which) + ", of type " + type).str();
                });
            first += count;
        }
    }
    for (NamedAttribute attribute : op->getAttrDictionary())
        if (StringAttr name = attribute.getName(); name != groupSizesName)
            variants.emplace_back([=] {
                op->removeAttr(name);
                return "without the attribute '" + name.str() + "'";
            });
}

// ---- Constant operands ----

// Returns values to try for an operand. Many operations fold away with 0 or 1, so 2 is tried too. A
// short list of integers is often a permutation.
SmallVector<TypedAttr> constantsOfType(Type type) {
    if (!numberOfType(type, 1))
        return {};
    SmallVector<TypedAttr> values = {numberOfType(type, 1), numberOfType(type, 0),
                                     numberOfType(type, 2)};
    auto list = dyn_cast<ShapedType>(type);
    if (list && list.getRank() == 1 && list.getNumElements() <= 8) {
        SmallVector<Attribute> indices;
        for (int i = 0; i < list.getNumElements(); i++)
            indices.push_back(numberOfType(list.getElementType(), i));
        values.push_back(DenseElementsAttr::get(list, indices));
        values.push_back(DenseElementsAttr::get(list, llvm::to_vector(llvm::reverse(indices))));
    }
    return values;
}

// Returns false if no dialect can make such a constant.
bool makeConstant(OpOperand &operand, TypedAttr value) {
    Operation *op = operand.getOwner();
    OpBuilder builder(op);
    for (Dialect *dialect : {op->getDialect(), op->getContext()->getOrLoadDialect("arith")}) {
        if (!dialect)
            continue;
        if (Operation *made =
                dialect->materializeConstant(builder, value, value.getType(), op->getLoc())) {
            operand.set(made->getResult(0));
            return true;
        }
    }
    return false;
}

void addConstantVariants(Variants &variants, Operation *op) {
    SmallVector<OpOperand *> variable;
    for (OpOperand &operand : op->getOpOperands())
        if (numberOfType(operand.get().getType(), 1) && !matchPattern(operand.get(), m_Constant()))
            variable.push_back(&operand);
    // MLIR moves the constant of a commutative operation to the end, so patterns look for it there.
    if (op->hasTrait<OpTrait::IsCommutative>())
        std::reverse(variable.begin(), variable.end());
    for (OpOperand *operand : ArrayRef(variable).take_front(8))
        for (TypedAttr value : constantsOfType(operand->get().getType()))
            variants.emplace_back([=] {
                std::string text = "with a constant as operand " +
                                   std::to_string(operand->getOperandNumber()) + ", such as " +
                                   printed(value);
                return makeConstant(*operand, value) ? text : "";
            });
    if (variable.size() > 1)
        variants.emplace_back([=] {
            bool isMade = llvm::all_of(variable, [](OpOperand *operand) {
                return makeConstant(*operand, numberOfType(operand->get().getType(), 1));
            });
            return std::string(isMade ? "with constants as its operands" : "");
        });
}

// ---- The operations in its regions ----

// Some patterns recognize a small body, such as the combiner of a reduction. These variants replace
// one binary operation in it with another of its dialect that is commutative too.
void addBodyVariants(Variants &variants, Operation *op) {
    SmallVector<Operation *> binary;
    op->walk([&](Operation *inner) {
        if (inner != op && inner->getNumOperands() == 2 && inner->getNumResults() == 1 &&
            inner->hasOneUse() && inner->getUsers().begin()->hasTrait<OpTrait::IsTerminator>() &&
            llvm::all_of(inner->getOperands(), llvm::IsaPred<BlockArgument>))
            binary.push_back(inner);
    });
    for (Operation *inner : ArrayRef(binary).take_front(2))
        for (RegisteredOperationName kind : op->getContext()->getRegisteredOperations())
            if (&kind.getDialect() == inner->getDialect() && kind != inner->getName() &&
                kind.hasTrait<OpTrait::IsCommutative>())
                variants.emplace_back([=] {
                    std::string old = inQuotes(inner->getName());
                    OperationState state(inner->getLoc(), kind, inner->getOperands(),
                                         inner->getResultTypes());
                    inner->replaceAllUsesWith(OpBuilder(inner).create(state));
                    inner->erase();
                    return "with another operation in its body: " + inQuotes(kind) + ", not " + old;
                });
}

// ---- Trying a variant ----

// Calls `onConverted` as soon as a pattern has converted `subject`. What the conversion does later
// does not matter, and would often fail because of the placeholders.
class SubjectListener : public RewriterBase::Listener {
    Operation *subject;
    function_ref<void()> onConverted;
    const Pattern *current = nullptr; // the pattern that is being tried on the subject
    int depth = 0;                    // how many attempts of that pattern are open

  public:
    SubjectListener(Operation *subject, function_ref<void()> onConverted)
        : subject(subject), onConverted(onConverted) {}

    void notifyPatternBegin(const Pattern &pattern, Operation *op) override {
        if (depth == 0 && op == subject)
            current = &pattern;
        depth += &pattern == current;
    }
    void notifyPatternEnd(const Pattern &pattern, LogicalResult status) override {
        if (&pattern != current || --depth > 0)
            return;
        current = nullptr;
        if (succeeded(status))
            onConverted();
    }
};

// Runs the conversion after a variant has been applied.
LogicalResult convertVariant(const Search &search, ConversionConfig config = {}) {
    ConversionTarget target = *search.conversion.target;
    target.addLegalOp<UnrealizedConversionCastOp>(); // for the placeholders
    Conversion conversion = search.conversion;
    conversion.target = &target;
    return runDriver(conversion, config);
}

// Returns the variant's description if it converts, and "" if it does not.
std::string tryVariant(Search &search, const Variant &variant) {
    return tryInChild(search, [&](Child &child) {
        std::string description = variant();
        if (description.empty() || failed(verify(search.subject)))
            return;
        auto report = [&] {
            child.publish(description);
            child.finish();
        };
        SubjectListener listener(search.subject, report);
        ConversionConfig config;
        config.listener = &listener;
        (void)convertVariant(search, config);
    });
}

// Returns a line for each operand of `op` that comes from an operation which the pass leaves alone,
// and "" for each other operand.
SmallVector<std::string> describeUnconvertedOperands(const Conversion &conversion, Operation *op) {
    NamedPatterns patterns(conversion.patterns);
    SmallVector<std::string> lines(op->getNumOperands());
    for (auto [index, value] : llvm::enumerate(op->getOperands())) {
        bool isResult = isa<OpResult>(value);
        Operation *source =
            isResult ? value.getDefiningOp() : value.getParentBlock()->getParentOp();
        if (conversion.target->isLegal(source) || !patterns.hasRoot(source->getName()))
            lines[index] = "operand " + std::to_string(index) +
                           (isResult ? " is a result of " : " is an argument of ") +
                           inQuotes(source->getName()) +
                           ", and this pass does not convert that operation";
    }
    return lines;
}

// A pattern may convert a variant, and yet the pass may fail on it afterwards: an operand may need
// a cast that the pass cannot make, or the pattern may build an invalid operation. This lets the
// conversion finish, and returns which of the two happened, or "" for neither.
std::string findNextObstacle(Search &search, const Variant &variant) {
    return tryInChild(search, [&](Child &child) {
        Operation *op = search.subject;
        Location location = op->getLoc();
        SmallVector<std::string> operands = describeUnconvertedOperands(search.conversion, op);
        variant();
        SmallVector<Type> types(op->getOperandTypes());
        std::string error;
        ScopedDiagnosticHandler listen(op->getContext(), [&](Diagnostic &diagnostic) {
            error = diagnostic.getLocation() == location ? diagnostic.str() : "";
        });
        if (succeeded(convertVariant(search))) {
            if (isInvalidAt(search.top, location) && !error.empty())
                child.publish("the converted operation is invalid, because " + toOneLine(error));
        } else if (isMaterializationError(error) && types.size() == operands.size()) {
            for (auto [type, line] : llvm::zip(types, operands))
                if (!line.empty() && StringRef(error).contains("from (" + inQuotes(type) + ")"))
                    return child.publish(line);
        }
    });
}

} // namespace

void replaceWithPlaceholder(OpOperand &operand, Type type) {
    OperationState state(operand.getOwner()->getLoc(),
                         UnrealizedConversionCastOp::getOperationName());
    state.addTypes(type);
    operand.set(OpBuilder(operand.getOwner()).create(state)->getResult(0));
}

void removeOperands(Operation *op, unsigned first, unsigned count) {
    op->eraseOperands(first, count);
    auto old = op->getAttrOfType<DenseI32ArrayAttr>(groupSizesName);
    if (!old)
        return;
    SmallVector<int32_t> sizes(old.asArrayRef());
    size_t group = 0;
    for (unsigned end = sizes[0]; end <= first; end += sizes[group])
        group++;
    sizes[group] -= static_cast<int32_t>(count);
    op->setAttr(groupSizesName, DenseI32ArrayAttr::get(op->getContext(), sizes));
}

TypedAttr numberOfType(Type type, int number) {
    if (type.isIntOrIndex())
        return IntegerAttr::get(type, number);
    if (isa<FloatType>(type))
        return FloatAttr::get(type, number);
    auto shaped = isa<VectorType, RankedTensorType>(type) ? cast<ShapedType>(type) : nullptr;
    if (!shaped || !shaped.hasStaticShape() || !shaped.getElementType().isIntOrIndexOrFloat())
        return {};
    return DenseElementsAttr::get(shaped, Attribute(numberOfType(shaped.getElementType(), number)));
}

std::string findVariant(Search &search) {
    Operation *op = search.subject;
    // The control changes nothing but hides where the operands come from, as a new type does. If
    // that is enough to convert, no variant's success can be trusted.
    auto control = [op] {
        for (OpOperand &operand : op->getOpOperands())
            replaceWithPlaceholder(operand, operand.get().getType());
        return std::string("unchanged");
    };
    if (!tryVariant(search, control).empty() ||
        !tryVariant(search, [] { return std::string("unchanged"); }).empty())
        return "";
    // The smallest changes come first. A new type also gives a constant a new value, so attributes
    // come before element types.
    for (auto *add : {addShapeVariants, addAttributeVariants, addElementVariants, addVectorVariants,
                      addConstantVariants, addOmissionVariants, addBodyVariants}) {
        Variants variants;
        add(variants, op);
        for (const Variant &variant : variants) {
            std::string found = tryVariant(search, variant);
            if (found.empty())
                continue;
            std::string obstacle = findNextObstacle(search, variant);
            return "it would convert " + found +
                   (obstacle.empty() ? "" : "\nbut that is not enough: " + obstacle);
        }
    }
    return "";
}

} // namespace libdiag::mlir_detail
