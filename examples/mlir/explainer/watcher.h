// Gets the reasons of a conversion's patterns. A conversion passes notifyMatchFailure only to its
// rewriter's own listener, and only a pattern can reach that rewriter. So each pattern is wrapped
// in a Watcher, which puts a Follower in front of that listener while the pattern runs.
#ifndef LIBDIAG_MLIR_WATCHER_H
#define LIBDIAG_MLIR_WATCHER_H

#include "follower.h"

#include <llvm/Support/SaveAndRestore.h>

namespace libdiag::mlir_detail {

// Call this when a pattern has declined. If its type converter cannot convert one of the types of
// `op`, that becomes a reason. MLIR skips a pattern silently when an operand's type has no
// conversion, and few patterns name the type when a result or a signature has none.
inline void blameTypes(Run &run, const RewritePattern &pattern, Operation *op,
                       PatternRewriter &rewriter) {
    const TypeConverter *converter = typeConverterOf(pattern, op->getContext());
    if (!converter)
        return;
    llvm::SaveAndRestore mute(run.isMuted, true); // some converters emit an error
    std::optional<UsedType> used = findUnconvertibleType(*converter, op);
    if (used && run.evidence.back().reasons.find(printed(used->type)) == std::string::npos)
        (void)rewriter.notifyMatchFailure(op, [&](Diagnostic &out) {
            out << "the type converter has no conversion for " << used->type << used->role;
        });
}

// Runs `pattern` on `op` within the innermost attempt, and collects the attempt's evidence.
inline LogicalResult watch(Run &run, const RewritePattern &pattern, Operation *op,
                           PatternRewriter &rewriter) {
    OpBuilder::Listener *own = rewriter.getListener();
    Follower follower(run, own);
    run.rewriter = &rewriter;
    std::optional<OperationFingerPrint> before; // MLIR 22 does not report a change in place
    if (LLVM_VERSION_MAJOR >= 22 && run.reasons)
        before.emplace(op, false);
    rewriter.setListener(&follower);
    LogicalResult result = pattern.matchAndRewrite(op, rewriter);
    if (failed(result) && run.reasons && !run.evidence.back().isDeferred &&
        run.attempts.back().subject.first)
        blameTypes(run, pattern, op, rewriter);
    rewriter.setListener(own);
    if (failed(result) && run.evidence.back().isDeferred)
        run.deferred.push_back(&pattern);
    if (failed(result))
        return result;
    Evidence &attempt = run.evidence.back();
    NamedOp subject = run.attempts.back().subject;
    attempt.hasMatched = true;
    noteSuspects(run, attempt);
    if (before && subject.first && *before != OperationFingerPrint(op, false))
        attempt.suspects.push_back({subject, whyIllegal(run, op, true)});
    return result;
}

// Takes a pattern's place in a conversion. It copies the pattern's root, benefit and generated
// operations, by which the driver orders and prunes patterns. Adding a single extra pattern would
// also reach the rewriter, but would change that order.
class Watcher : public RewritePattern {
    const RewritePattern &original;
    Run *const &run;

  public:
    Watcher(const RewritePattern &original, Run *const &run)
        : RewritePattern(original), original(original), run(run) {}
    LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const override {
        return watch(*run, original, op, rewriter);
    }
};

// Returns a set with a Watcher for each native pattern in `memory`, and the PDL patterns in `all`.
// The watchers report to whichever run `run` points to when they are called.
inline FrozenRewritePatternSet watchAll(Memory &memory, RewritePatternSet all, Run *const &run) {
    DenseMap<const Pattern *, RewritePattern *> watchers;
    memory.patterns.forEach([&](const RewritePattern &pattern) {
        if (RewritePattern *&watcher = watchers[&pattern]; !watcher) {
            watcher =
                all.getNativePatterns().emplace_back(std::make_unique<Watcher>(pattern, run)).get();
            memory.originals[watcher] = &pattern;
        }
    });
    FrozenRewritePatternSet frozen(std::move(all));
    // The order in each operation's list breaks ties between equal benefits. The order in which the
    // patterns were first added is unknown, so copy the original lists and substitute the watchers.
    auto &lists = const_cast<FrozenRewritePatternSet::OpSpecificNativePatternListT &>(
        frozen.getOpSpecificNativePatterns());
    lists = memory.patterns.frozen().getOpSpecificNativePatterns();
    for (auto &list : lists)
        for (RewritePattern *&pattern : list.second)
            pattern = watchers[pattern];
    memory.patterns.takePdlOf(frozen);
    return frozen;
}

} // namespace libdiag::mlir_detail

#endif
