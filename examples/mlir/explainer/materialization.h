// Explains a failed materialization. A conversion changed the type on one side of a value, its
// definition or a use, but left the other side, and the type converter could not connect the two.
// MLIR's error describes one side. The notes here name both, and the pattern that is responsible:
//
//     ConvertConstant replaced result 0, an 'i64', with a 'vector<2xi32>', but its user
//     'memref.store' was not converted
#ifndef LIBDIAG_MLIR_MATERIALIZATION_H
#define LIBDIAG_MLIR_MATERIALIZATION_H

#include "failures.h"

#include <mlir/IR/BuiltinOps.h>

namespace libdiag::mlir_detail {

inline bool isMaterializationError(StringRef message) {
    return message.starts_with("failed to materialize conversion for ") ||
           message.starts_with("failed to legalize unresolved materialization") ||
           (message.starts_with("failed to legalize operation '") &&
            message.ends_with("marked as erased"));
}

// MLIR 19 materializes before it commits a conversion. Later releases do so afterwards, when the
// converted operations have been freed and nothing can be rolled back.
inline constexpr bool canExplainMaterializations = LLVM_VERSION_MAJOR < 20;

// A description of both sides of the value, and the operation on the side that was not converted.
struct Mismatch {
    std::string text;
    Operation *unconverted = nullptr;
};

// Returns the pattern that converted `op`, or null.
inline const Pattern *converterOf(const Run &run, Operation *op) {
    for (const Attempt &attempt : run.converted)
        if (attempt.subject.first == op)
            return attempt.pattern;
    return nullptr;
}

// Returns the value that replaces `value`, which is `value` itself if it was not replaced.
inline Value replacementOf(const Run &run, Value value) {
    return static_cast<ConversionPatternRewriter *>(run.rewriter)->getRemappedValue(value);
}

// Returns the operation that the error's note calls the "live user", or null.
inline Operation *liveUserOf(const Run &run, Diagnostic &error) {
    for (Diagnostic &note : error.getNotes())
        if (StringRef(note.str()).contains("live user"))
            return findInRoots(run, [&](Operation *op) {
                return op->getLoc() == note.getLocation() && op->getNumOperands() > 0 &&
                       !isa<UnrealizedConversionCastOp>(op) && !converterOf(run, op);
            });
    return nullptr;
}

// Describes a result of `converted` that was erased or changed its type while `user` still uses it.
inline std::optional<Mismatch> findReplacedResult(const Run &run, const Attempt &converted,
                                                  Operation *user) {
    std::string pattern = run.memory.patterns.nameOf(*converted.pattern).str();
    for (OpResult result : converted.subject.first->getResults()) {
        if (!llvm::is_contained(result.getUsers(), user))
            continue;
        Value replacement = replacementOf(run, result);
        std::string which = "result " + std::to_string(result.getResultNumber()) + " of " +
                            inQuotes(converted.subject.second);
        std::string but = ", but its user " + inQuotes(user->getName()) + " was not converted";
        if (replacement == result)
            return Mismatch{(pattern + " erased " + Twine(which) + but).str(), user};
        if (replacement.getType() != result.getType())
            return Mismatch{(pattern + " replaced " + Twine(which) + ", of type " +
                             inQuotes(result.getType()) + ", with a value of type " +
                             inQuotes(replacement.getType()) + but)
                                .str(),
                            user};
    }
    return std::nullopt;
}

// Describes an operand of `converted` that the pattern needed with another type. MLIR gave the
// pattern a placeholder cast for it, whose types are the ones in `message`.
inline std::optional<Mismatch> findRetypedOperand(const Run &run, const Attempt &converted,
                                                  StringRef message) {
    for (OpOperand &operand : converted.subject.first->getOpOperands()) {
        auto cast = replacementOf(run, operand.get()).getDefiningOp<UnrealizedConversionCastOp>();
        if (!cast || cast->getNumOperands() != 1)
            continue;
        std::string has = inQuotes(cast->getOperand(0).getType());
        std::string needs = inQuotes(cast->getResult(0).getType());
        if (!message.contains((Twine(has) + ") to " + needs).str()))
            continue;
        std::string text = (run.memory.patterns.nameOf(*converted.pattern) + " needs operand " +
                            Twine(operand.getOperandNumber()) + " of " +
                            inQuotes(converted.subject.second) + " as " + needs + ", but ")
                               .str();
        Operation *definition = operand.get().getDefiningOp();
        Operation *source = definition ? definition : operand.get().getParentBlock()->getParentOp();
        if (!source) // a signature conversion has replaced the argument's block
            return Mismatch{text.append("it is a block argument that became ").append(has)};
        if (const Pattern *pattern = converterOf(run, source))
            return Mismatch{
                (text + run.memory.patterns.nameOf(*pattern) + " produced it as " + has).str()};
        return Mismatch{(Twine(text) + "it is " + has +
                         (definition ? ", a result" : ", an argument") + " of " +
                         inQuotes(source->getName()) + ", and that operation was not converted")
                            .str(),
                        source};
    }
    return std::nullopt;
}

inline std::optional<Mismatch> findMismatch(const Run &run, Diagnostic &error) {
    Operation *user = liveUserOf(run, error);
    std::string message = error.str();
    for (const Attempt &converted : run.converted) {
        if (!converted.subject.first || converted.subject.first->getLoc() != error.getLocation())
            continue;
        std::optional<Mismatch> found = StringRef(message).contains("unresolved materialization")
                                            ? findRetypedOperand(run, converted, message)
                                            : findReplacedResult(run, converted, user);
        if (found)
            return found;
    }
    if (!user || llvm::is_contained(run.made, user))
        return std::nullopt;
    return Mismatch{"the value's type was converted, but its user " + inQuotes(user->getName()) +
                        " was not",
                    user};
}

// Adds notes about both sides of the value. Returns the operation that was not converted, or null
// if that is unknown or a pattern made it.
inline Operation *addMismatch(const Run &run, Diagnostic &error, diag_report *report) {
    std::optional<Mismatch> mismatch = run.rewriter ? findMismatch(run, error) : std::nullopt;
    if (!mismatch)
        return nullptr;
    diag_note(report, diag_loc{}, "%s", mismatch->text.c_str());
    Operation *op = mismatch->unconverted;
    if (!op || llvm::is_contained(run.made, op))
        return nullptr;
    const char *name = op->getName().getStringRef().data();
    if (run.target->isLegal(op))
        diag_note(report, diag_loc{}, "the target accepts '%s' as it is, so no pattern was tried",
                  name);
    else if (!run.memory.patterns.hasRoot(op->getName()))
        diag_note(report, diag_loc{}, "this pass has no pattern for '%s'", name);
    return op;
}

} // namespace libdiag::mlir_detail

#endif
