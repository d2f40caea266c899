// Asks the conversion target and the type converter why they do not accept an operation.
#ifndef LIBDIAG_MLIR_LEGALITY_H
#define LIBDIAG_MLIR_LEGALITY_H

#include "diagnostics.h"

#include <mlir/Transforms/DialectConversion.h>

#include <cstring>

namespace libdiag::mlir_detail {

// Returns an operation's types in the form "(f32, f32) -> i1". For a function, these are the types
// of its signature.
inline std::string signatureOf(Operation *op) {
    if (auto signature = op->getAttrOfType<TypeAttr>("function_type"))
        return printed(signature.getValue());
    return printed(
        FunctionType::get(op->getContext(), op->getOperandTypes(), op->getResultTypes()));
}

// If the target decides about the illegal operation `op` with a callback, says so and shows the
// types, which are what most callbacks look at. Otherwise returns "", since the error says enough.
// `noPattern` ends the sentence if the pass has no pattern for `op`, and is empty if it has one.
inline std::string describeDynamicRule(const ConversionTarget &target, Operation *op,
                                       const std::string &noPattern) {
    if (target.getOpAction(op->getName()) != ConversionTarget::LegalizationAction::Dynamic)
        return "";
    std::string types = signatureOf(op);
    return inQuotes(op->getName()) + " is rejected by a dynamic legality rule" +
           (types == "() -> ()" ? "" : ", with types " + types) + noPattern;
}

// Returns the pattern's type converter, or null if it has none or is not a ConversionPattern.
//
// MLIR is usually built without RTTI, and dynamic_cast crashes on a class that was compiled so. But
// matchAndRewrite is final in ConversionPattern, so a pattern is one exactly if its virtual table
// has that function. With gcc and clang, a pointer to a virtual member starts with the offset in
// the table, and uses the lowest bit as a flag.
inline const TypeConverter *typeConverterOf(const RewritePattern &pattern, MLIRContext *context) {
#ifdef __GXX_ABI_VERSION
    struct Sample : ConversionPattern {
        explicit Sample(MLIRContext *context)
            : ConversionPattern(MatchAnyOpTypeTag(), 0, context) {}
    };
    auto matchFunctionOf = [](const RewritePattern &object) {
        auto member = &RewritePattern::matchAndRewrite;
        size_t offset = 0;
        void *const *table = nullptr;
        std::memcpy(&offset, &member, sizeof offset);
        std::memcpy(&table, static_cast<const void *>(&object), sizeof table);
        return table[offset / sizeof *table];
    };
    static void *const ofConversions = matchFunctionOf(Sample(context));
    const auto *conversion = matchFunctionOf(pattern) == ofConversions
                                 ? static_cast<const ConversionPattern *>(&pattern)
                                 : nullptr;
#else
    const auto *conversion = dynamic_cast<const ConversionPattern *>(&pattern);
#endif
    return conversion ? conversion->getTypeConverter() : nullptr;
}

// A type that an operation uses. `role` says where, such as " (argument 1)", unless the type is
// that of an operand or a result.
struct UsedType {
    Type type;
    std::string role;
};

// Returns the first type of `op` that has no conversion. It looks at the operands and results, then
// at a function's signature and other type attributes, and then at the block arguments.
inline std::optional<UsedType> findUnconvertibleType(const TypeConverter &converter,
                                                     Operation *op) {
    std::optional<UsedType> found;
    auto check = [&](TypeRange types, const Twine &role, bool isNumbered) {
        for (auto [index, type] : llvm::enumerate(types)) {
            SmallVector<Type> converted;
            if (found || succeeded(converter.convertType(type, converted)))
                continue;
            std::string where = role.str() + (isNumbered ? " " + std::to_string(index) : "");
            found = UsedType{type, where.empty() ? "" : " (" + where + ")"};
        }
    };
    check(op->getOperandTypes(), "", false);
    check(op->getResultTypes(), "", false);
    for (NamedAttribute attribute : op->getAttrDictionary()) {
        auto holder = dyn_cast<TypeAttr>(attribute.getValue());
        if (auto signature = holder ? dyn_cast<FunctionType>(holder.getValue()) : nullptr) {
            check(signature.getInputs(), "argument", true);
            check(signature.getResults(), "result", true);
        } else if (holder) {
            check(holder.getValue(), "attribute '" + attribute.getName().getValue() + "'", false);
        }
    }
    for (Region &region : op->getRegions())
        for (Block &block : region)
            check(block.getArgumentTypes(), "block argument", true);
    return found;
}

} // namespace libdiag::mlir_detail

#endif
