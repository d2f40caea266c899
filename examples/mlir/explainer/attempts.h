// Records each attempt in the trackers: that it began, the reasons that the pattern gave, and
// whether it applied, declined or was rolled back.
#ifndef LIBDIAG_MLIR_ATTEMPTS_H
#define LIBDIAG_MLIR_ATTEMPTS_H

#include "run.h"

namespace libdiag::mlir_detail {

// Returns whether MLIR will skip `pattern` because an enclosing attempt is already using it.
inline bool isBlocked(const Run &run, const Pattern *pattern) {
    return !pattern->hasBoundedRewriteRecursion() &&
           llvm::any_of(run.attempts, [&](const Attempt &open) { return open.pattern == pattern; });
}

// Returns the operations that the attempt changed or made. Those that were erased are null.
inline auto touchedBy(Run &run, const Evidence &attempt) {
    return llvm::concat<Operation *>(llvm::drop_begin(run.changed, attempt.firstChanged),
                                     llvm::drop_begin(run.made, attempt.firstMade));
}

// A driver skips some patterns without telling its listener. Returns why, or "" if it was tried.
inline std::string whyUntried(const Run &run, const Pattern *pattern, bool isPdl) {
    using Action = ConversionTarget::LegalizationAction;
    if (isBlocked(run, pattern))
        return "it is not tried again on what it made or changed";
    std::string why = isPdl ? "it does not match" : "";
    for (OperationName made : pattern->getGeneratedOps())
        if (run.target &&
            run.target->getOpAction(made).value_or(Action::Illegal) == Action::Illegal &&
            (why.empty() || !run.memory.patterns.hasRoot(made)))
            why = "it is not tried, as it may make '" + made.getStringRef().str() +
                  "', which cannot become legal";
    return why;
}

// Records a decline for something that the driver did not report as an attempt.
inline void addDecline(Run &run, const char *name, Operation *op, const std::string &why) {
    diag_match_begin(run.reasons, name, op, diag_loc{});
    diag_match_decline(run.reasons, nullptr, diag_loc{}, "%s", why.c_str());
    diag_match_end(run.reasons, false);
}

// Records a decline for each pattern for `op` that the driver skipped.
inline void addUntriedPatterns(Run &run, NamedOp op) {
    auto add = [&](const Pattern *pattern, bool isPdl) {
        const char *name = run.memory.patterns.nameOf(*pattern).data();
        std::string why = whyUntried(run, pattern, isPdl);
        if (!why.empty() && !diag_match_reason(run.reasons, name, op.first))
            addDecline(run, name, op.first, why);
    };
    for (const Pattern *pattern : run.memory.patterns.rootedAt(op.second))
        add(pattern, false);
    for (const Pattern *pattern : run.memory.patterns.inPdl())
        if (pattern->getRootKind() == op.second)
            add(pattern, true);
}

// Says why `op` is illegal, or returns "" if that would add nothing. `wasTried` is whether any
// pattern was tried on it, which includes the patterns that accept every kind of operation.
inline std::string whyIllegal(const Run &run, Operation *op, bool wasTried) {
    if (!run.target || !run.reasons || !op)
        return "";
    const char *noPattern = wasTried ? ", and this pass has only generic patterns for it"
                                     : ", and this pass has no pattern for it";
    return run.memory.describeIllegal(*run.target, op,
                                      run.memory.patterns.hasRoot(op->getName()) ? "" : noPattern);
}

// Call this when a pattern has matched. It lists the illegal operations that the pattern touched
// and that no pattern may be tried on. MLIR tells no listener when such an operation fails.
inline void noteSuspects(Run &run, Evidence &attempt) {
    auto isSureToBeTried = [&](const RewritePattern *pattern) {
        return pattern->getGeneratedOps().empty() && !isBlocked(run, pattern);
    };
    auto folds = [](Operation *op) {
        if (op->getNumRegions() > 0 || op->hasTrait<OpTrait::ConstantLike>())
            return false;
        SmallVector<OpFoldResult> results;
        OwningOpRef<Operation *> copy = OpBuilder(op).clone(*op);
        return succeeded(copy.get()->fold(results)) && !results.empty();
    };
    // MLIR 19 also legalizes any other operation that received a block with arguments.
    Operation *subject = run.attempts.back().subject.first;
    for (Block *block : attempt.blocks)
        if (LLVM_VERSION_MAJOR < 22 && block->getParentOp() != subject && !block->args_empty())
            run.changed.push_back(block->getParentOp());
    for (Operation *op : touchedBy(run, attempt))
        if (op && op->getBlock() &&
            llvm::none_of(run.memory.patterns.rootedAt(op->getName()), isSureToBeTried) &&
            !run.target->isLegal(op) && !folds(op))
            attempt.suspects.push_back({{op, op->getName()}, whyIllegal(run, op, false)});
}

// Starts collecting evidence. A new outermost subject replaces the previous one's reasons.
inline void beginEvidence(Run &run, StringRef name, Operation *op) {
    if (run.attempts.empty() && op != run.latest) {
        diag_match_forget(run.reasons, std::exchange(run.latest, op));
        run.deferred.clear();
        bool isWanted = run.isReplay || run.isFull || run.target->isIllegal(op);
        run.reasons = isWanted ? run.memory.reasons.get() : nullptr;
    }
    diag_match_begin_n(run.reasons, name.data(), name.size(), op, diag_loc{});
    Evidence &attempt = run.evidence.emplace_back();
    attempt.firstMade = run.made.size();
    attempt.firstChanged = run.changed.size();
}

inline void beginAttempt(Run &run, const Pattern &pattern, Operation *op) {
    forgetIfStale(run.memory, op);
    StringRef name = run.memory.patterns.nameOf(pattern);
    diag_match_begin_n(run.counts, name.data(), name.size(), op, diag_loc{});
    if (run.target || run.isReplay)
        beginEvidence(run, name, op);
    run.attempts.push_back({&pattern, {op, op->getName()}});
}

// The name under which the tracker lists why an operation that a pattern made is illegal.
inline constexpr char legalityCheck[] = "the legality check";

// Records that the innermost attempt was rolled back, and blames its likeliest suspect.
inline void recordRollback(Run &run, const Evidence &attempt) {
    const NamedOp *culprit = attempt.suspects.empty() ? nullptr : &attempt.suspects.front().op;
    if (culprit && run.reasons) {
        if (const std::string &why = attempt.suspects.front().whyIllegal; !why.empty())
            addDecline(run, legalityCheck, culprit->first, why);
        addUntriedPatterns(run, *culprit);
    }
    for (diag_tracker *tracker : {run.counts, run.reasons}) {
        if (culprit && attempt.hasMatched &&
            !llvm::is_contained(llvm::drop_begin(run.made, attempt.firstMade), culprit->first))
            diag_match_changed(tracker, culprit->first);
        diag_match_roll_back(tracker, culprit ? culprit->first : nullptr,
                             culprit ? culprit->second.getStringRef().data() : nullptr);
    }
}

// Records why the innermost attempt failed, and forgets the operations that it made. A PDL pattern
// has no Watcher to set `hasMatched`, so its rollback shows only as a nested attempt that failed.
inline void recordFailure(Run &run, const Evidence &attempt) {
    if (attempt.hasMatched || (!attempt.gaveReason && !attempt.suspects.empty())) {
        recordRollback(run, attempt);
    } else if (!attempt.reasons.empty()) {
        diag_match_decline(run.reasons, nullptr, attempt.blame, "%s", attempt.reasons.c_str());
    }
    for (; run.made.size() > attempt.firstMade; run.made.pop_back())
        for (diag_tracker *tracker : {run.counts, run.reasons})
            diag_match_forget(tracker, run.made.back());
}

// Finishes the innermost attempt's evidence. If a nested attempt failed, its subject becomes the
// first suspect of the enclosing attempt. If it succeeded, its subject is no longer a suspect.
inline void endEvidence(Run &run, NamedOp subject, bool applied) {
    if (!applied)
        recordFailure(run, run.evidence.back());
    diag_match_end(run.reasons, applied);
    run.changed.truncate(run.evidence.back().firstChanged);
    run.evidence.pop_back();
    run.hasLatestFailed = !applied;
    if (run.evidence.empty())
        return;
    SmallVector<Suspect> &suspects = run.evidence.back().suspects;
    llvm::erase_if(suspects, [&](const Suspect &suspect) { return suspect.op == subject; });
    if (!applied)
        suspects.insert(suspects.begin(), {subject, whyIllegal(run, subject.first, true)});
}

inline void endAttempt(Run &run, bool applied) {
    NamedOp subject = run.attempts.back().subject;
    if (!run.evidence.empty()) {
        endEvidence(run, subject, applied);
        if (applied && run.evidence.empty())
            run.converted.push_back(run.attempts.back());
    } else if (applied && subject.first) {
        // A pattern that succeeds without changing anything also keeps the greedy driver going.
        diag_match_changed(run.counts, subject.first);
        run.memory.stamps[subject.first] = stampOf(subject.first);
    }
    run.rewrites += diag_match_end(run.counts, applied);
    run.attempts.pop_back();
}

inline void addReason(Evidence &attempt, const std::string &text) {
    if (attempt.reasons.find(text) == std::string::npos)
        attempt.reasons += (attempt.reasons.empty() ? "" : "; ") + text;
}

// Receives a pattern's call of notifyMatchFailure. A reason that prints an operation costs as much
// as printing its whole function, so formatting is deferred where possible: if the attempt is
// outermost and has touched nothing, the pattern can be called again once the conversion fails.
inline void hearReason(Run &run, Location at, function_ref<void(Diagnostic &)> describe) {
    Evidence &attempt = run.evidence.back();
    Operation *op = run.attempts.back().subject.first;
    attempt.gaveReason = true;
    if (!op || !run.reasons)
        return;
    if (!run.isReplay && run.attempts.size() == 1 && run.changed.empty() &&
        attempt.blocks.empty() && run.made.size() == attempt.firstMade) {
        attempt.isDeferred = true;
        return;
    }
    Diagnostic reason(at, DiagnosticSeverity::Remark);
    describe(reason);
    addReason(attempt, reason.str());
    attempt.blame = at == op->getLoc() ? diag_loc{} : locate(run.memory.engine, at);
}

// Receives a diagnostic that was emitted during the run. Many patterns emit an error and then
// return failure(), so a diagnostic during an attempt counts as that attempt's reason.
inline void hearDiagnostic(Run &run, Diagnostic &diagnostic) {
    if (run.evidence.empty() || run.evidence.back().hasMatched || run.isMuted)
        return;
    run.evidence.back().gaveReason = true;
    if (run.reasons)
        addReason(run.evidence.back(), "it reported \"" + diagnostic.str() + "\"");
}

} // namespace libdiag::mlir_detail

#endif
