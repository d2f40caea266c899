// Explains "failed to legalize operation": finds the operation, and adds its reasons to the report.
#ifndef LIBDIAG_MLIR_FAILURES_H
#define LIBDIAG_MLIR_FAILURES_H

#include "watcher.h"

namespace libdiag::mlir_detail {

// Calls the patterns whose reasons were deferred once more, this time formatting the reasons. This
// is safe only when the conversion has failed, because it is then about to undo what they do.
inline void hearDeferredReasons(Run &run) {
    run.isReplay = true;
    run.counts = nullptr;
    for (const RewritePattern *pattern : run.deferred) {
        beginAttempt(run, *pattern, run.latest);
        run.rewriter->setInsertionPoint(run.latest);
        endAttempt(run, succeeded(watch(run, *pattern, run.latest, *run.rewriter)));
    }
}

// Adds notes that say why `op` is illegal, and why each pattern did not convert it.
inline void addReasons(Run &run, Operation *op, diag_report *report) {
    run.reasons = run.memory.reasons.get();
    std::string why = whyIllegal(run, op, op == run.latest);
    if (!why.empty())
        diag_note(report, diag_loc{}, "%s", why.c_str());
    addUntriedPatterns(run, {op, op->getName()});
    if (op == run.latest || run.memory.patterns.hasRoot(op->getName()))
        diag_match_explain(run.reasons, op, report);
    else if (why.empty())
        diag_note(report, diag_loc{}, "no pattern exists for '%s'",
                  op->getName().getStringRef().data());
    if (run.target && run.memory.patterns.frozen().getPDLByteCode())
        diag_help(report, "to hear the reasons of a set that has PDL patterns, pass it unfrozen");
}

// Returns the first operation of the conversion that `fits`, or null. It searches the roots, and
// then the operations that patterns made, since a root's body may have moved into one of those.
// Never search further, because other threads may be changing that IR.
inline Operation *findInRoots(const Run &run, function_ref<bool(Operation *)> fits) {
    Operation *found = nullptr;
    for (ArrayRef<Operation *> ops : {run.roots, ArrayRef<Operation *>(run.made)})
        for (Operation *root : ops)
            if (!found && root && !run.erased.contains(root))
                root->walk<WalkOrder::PreOrder>([&](Operation *op) {
                    found = fits(op) ? op : nullptr;
                    return found ? WalkResult::interrupt() : WalkResult::advance();
                });
    return found;
}

// Returns the operation that "failed to legalize operation 'NAME'" is about, or null for any other
// diagnostic. The error holds only the operation's name and location.
inline Operation *subjectOf(const Run &run, Diagnostic &error) {
    std::string text = error.str();
    StringRef rest = text;
    if (!rest.consume_front("failed to legalize operation '") || rest.contains("marked as erased"))
        return nullptr;
    auto fits = [&](Operation *op) {
        return op->getLoc() == error.getLocation() &&
               op->getName().getStringRef() == rest.split('\'').first;
    };
    if (run.hasLatestFailed && fits(run.latest))
        return run.latest;
    return findInRoots(run, [&](Operation *op) { return fits(op) && !run.target->isLegal(op); });
}

} // namespace libdiag::mlir_detail

#endif
