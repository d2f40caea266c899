// The listener that turns a driver's notifications into attempts, and that notices when the greedy
// driver is in a loop.
#ifndef LIBDIAG_MLIR_FOLLOWER_H
#define LIBDIAG_MLIR_FOLLOWER_H

#include "attempts.h"

namespace libdiag::mlir_detail {

// A cycle that has repeated this often on one operation is taken to be endless.
inline constexpr size_t endlessRepeats = 1000;

// Warns, once in a run, if the rewrites of `op` are in an endless cycle. With MLIR's default limits
// the greedy driver would never return, so this cannot wait for the driver's result.
inline void warnOfEndlessCycle(Run &run, Operation *op) {
    size_t changes = std::max(run.rewrites, run.folds);
    if (changes < run.nextWarning ||
        diag_match_explain_cycle(run.counts, op, nullptr) < endlessRepeats)
        return;
    diag_engine *engine = run.memory.engine;
    diag_report *report =
        diag_warning(engine, locate(engine, op->getLoc()),
                     "the patterns have not converged after %zu rewrites", changes);
    diag_match_explain_cycle(run.counts, op, report);
    diag_emit(report);
    run.nextWarning = SIZE_MAX;
}

// Records a run, and forwards every notification to `next`, the listener that it replaces.
class Follower : public RewriterBase::ForwardingListener {
    Run &run;
    Operation *folding = nullptr;  // the operation that a fold is replacing, if folds are traced
    Operation *constant = nullptr; // the last operation that was inserted outside any pattern

    const Pattern &originalOf(const Pattern &pattern) const {
        const Pattern *original = run.target ? run.memory.originals.lookup(&pattern) : nullptr;
        return original ? *original : pattern;
    }

    // The greedy driver does not announce folds: they show as changes outside any attempt. This
    // counts such a change, and returns whether it began an attempt for it in the tracker. Only a
    // run with very many folds traces them, so that they stay out of an ordinary run's counts.
    bool beginFold(Operation *op) {
        if (run.target || !run.attempts.empty() || folding || ++run.folds <= run.untracedFolds)
            return false;
        warnOfEndlessCycle(run, op);
        std::string name = "the fold of " + inQuotes(op->getName());
        diag_match_begin_n(run.counts, name.data(), name.size(), op, diag_loc{});
        return true;
    }

    void endReplacingFold() {
        if (std::exchange(folding, nullptr))
            diag_match_end(run.counts, true);
    }

  public:
    Follower(Run &run, OpBuilder::Listener *next)
        : ForwardingListener(next ? next : &run.nobody), run(run) {}

    void notifyPatternBegin(const Pattern &pattern, Operation *op) override {
        endReplacingFold();
        beginAttempt(run, originalOf(pattern), op);
        warnOfEndlessCycle(run, op);
        ForwardingListener::notifyPatternBegin(*run.attempts.back().pattern, op);
    }

    // A conversion reports the end of a rolled-back attempt twice. The second is ignored.
    void notifyPatternEnd(const Pattern &watcher, LogicalResult status) override {
        const Pattern &pattern = originalOf(watcher);
        if (!std::exchange(run.hasJustRolledBack, false) && !run.attempts.empty() &&
            run.attempts.back().pattern == &pattern) {
            run.hasJustRolledBack = run.target && run.evidence.back().hasMatched && failed(status);
            endAttempt(run, succeeded(status));
        }
        ForwardingListener::notifyPatternEnd(pattern, status);
    }

    void notifyMatchFailure(Location at, function_ref<void(Diagnostic &)> describe) override {
        if (!run.attempts.empty())
            diag_match_tally(run.counts, "notifyMatchFailure", "gave a reason");
        if (!run.evidence.empty())
            hearReason(run, at, describe);
        ForwardingListener::notifyMatchFailure(at, describe);
    }

    void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint previous) override {
        if (!run.attempts.empty() && !previous.isSet()) {
            diag_match_made(run.counts, op,
                            run.attempts.back().subject.second.getStringRef().data());
            run.memory.stamps[op] = stampOf(op);
            run.erased.erase(op);
            if (run.target)
                run.made.push_back(op);
        } else if (!previous.isSet()) {
            constant = op;
        }
        ForwardingListener::notifyOperationInserted(op, previous);
    }

    void notifyBlockInserted(Block *block, Region *previous, Region::iterator at) override {
        if (!run.evidence.empty())
            run.evidence.back().blocks.push_back(block);
        ForwardingListener::notifyBlockInserted(block, previous, at);
    }

    void notifyBlockErased(Block *block) override {
        for (Evidence &attempt : run.evidence)
            llvm::erase(attempt.blocks, block);
        ForwardingListener::notifyBlockErased(block);
    }

    using ForwardingListener::notifyOperationReplaced;
    void notifyOperationReplaced(Operation *op, ValueRange values) override {
        if (beginFold(op)) {
            folding = op;
            for (Value value : values)
                if (constant && value && value.getDefiningOp() == constant)
                    diag_match_made(run.counts, constant, op->getName().getStringRef().data());
        }
        ForwardingListener::notifyOperationReplaced(op, values);
    }

    void notifyOperationModified(Operation *op) override {
        bool isFoldInPlace = beginFold(op);
        if (!run.target)
            diag_match_changed(run.counts, op);
        else if (!run.attempts.empty())
            run.changed.push_back(op);
        if (isFoldInPlace)
            diag_match_end(run.counts, true);
        ForwardingListener::notifyOperationModified(op);
    }

    void notifyOperationErased(Operation *op) override {
        diag_match_forget(run.counts, op);
        if (LLVM_VERSION_MAJOR >= 21 && run.target)
            run.erased.insert(op);
        if (op == folding)
            endReplacingFold();
        for (Attempt &attempt : run.attempts)
            attempt.subject.first = attempt.subject.first == op ? nullptr : attempt.subject.first;
        if (!run.evidence.empty())
            for (Operation *&touched : touchedBy(run, run.evidence.front()))
                touched = touched == op ? nullptr : touched;
        ForwardingListener::notifyOperationErased(op);
    }
};

} // namespace libdiag::mlir_detail

#endif
