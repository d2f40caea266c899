// Appends an explanation to the error of a failed conversion.
//
// MLIR's driver runs untouched, so a conversion that succeeds costs only a diagnostic handler. When
// the handler sees the driver's error, it forks:
//
//     parent: waits for the child, appends its text to the error, and passes the error on
//     child:  lets the driver roll the IR back and return, and then converts again with listeners
//
// The explanation is part of the message, not a note, because tools and tests count notes.
#include "../explainer/materialization.h"
#include "library.h"

#include <llvm/Support/CommandLine.h>

namespace libdiag::mlir_detail {
namespace {

// The conversion that this thread started last. A pattern may run a conversion of its own.
thread_local const Conversion *innermost = nullptr;

// Under -verify-diagnostics an expected error is never shown, and a longer message could match the
// wrong `expected-error` or stop matching a regular expression.
bool isVerifyingDiagnostics() {
    llvm::cl::Option *option = llvm::cl::getRegisteredOptions().lookup("verify-diagnostics");
    return option && option->getNumOccurrences() > 0;
}

bool isDriversError(Diagnostic &diagnostic, StringRef message) {
    return diagnostic.getSeverity() == DiagnosticSeverity::Error &&
           (message.starts_with("failed to legalize operation '") ||
            isMaterializationError(message));
}

// Returns why the IR will not be rolled back after this error, or null if it will be.
const char *whyNoRollback([[maybe_unused]] const ConversionConfig &config, StringRef message) {
#if LLVM_VERSION_MAJOR >= 21
    if (!config.allowPatternRollback)
        return "this conversion runs without rollback, so it cannot be replayed";
#endif
    if (!canExplainMaterializations && isMaterializationError(message))
        return "MLIR has already committed this conversion, so it cannot be replayed";
    return nullptr;
}

void appendLines(Diagnostic &error, StringRef lines) {
    for (StringRef line : llvm::split(lines, '\n'))
        if (!line.empty())
            error << "\n  " + line;
}

} // namespace

LogicalResult convertAndExplainError(const Conversion &conversion, ConversionConfig config) {
    MLIRContext *context = conversion.roots.front()->getContext();
    llvm::SaveAndRestore current(innermost, &conversion);
    std::optional<Explanation> explanation;
    std::optional<Location> location;
    std::string message;
    // Every thread's diagnostics reach this handler, but `innermost` matches only on this thread.
    ScopedDiagnosticHandler handler(context, [&](Diagnostic &error) {
        if (innermost != &conversion)
            return failure();
        message = error.str();
        location = error.getLocation();
        if (!isDriversError(error, message) || isVerifyingDiagnostics())
            return failure();
        if (std::string pass = findCaller(context).pass; !pass.empty())
            appendLines(error, "in pass " + pass);
        if (const char *why = whyNoRollback(config, message))
            appendLines(error, std::string("not explained: ") + why);
        else if (!explanation.emplace(context).isInChild())
            appendLines(error, explanation->result());
        return success(explanation && explanation->isInChild());
    });
    LogicalResult result = runDriver(conversion, config);
    if (explanation && explanation->isInChild())
        explanation->explainError(conversion, *location, message);
    return result;
}

} // namespace libdiag::mlir_detail
