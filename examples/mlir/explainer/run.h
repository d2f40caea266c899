// What the explainer knows: `Memory` lasts as long as the explainer, a `Run` for one call of a
// driver, and an `Attempt` while one pattern is tried on one operation, which is called its
// subject.
//
// In a conversion, attempts nest. When a pattern has matched, the driver legalizes the operations
// that it made, and rolls the pattern back if one of them fails:
//
//     IfLowering on 'scf.if'              the outermost attempt
//         BranchOpLowering on 'cf.br'     a nested attempt, on an operation that IfLowering made
#ifndef LIBDIAG_MLIR_RUN_H
#define LIBDIAG_MLIR_RUN_H

#include "legality.h"
#include "pattern_names.h"

namespace libdiag::mlir_detail {

// An operation with its name, which is still needed after the operation is erased.
using NamedOp = std::pair<Operation *, OperationName>;

struct Attempt {
    const Pattern *pattern;
    NamedOp subject; // the operation becomes null when it is erased
};

// An operation that may turn out to be why an attempt is rolled back. The rollback erases the
// operation before the explainer hears of it, so `whyIllegal` is worked out in advance.
struct Suspect {
    NamedOp op;
    std::string whyIllegal;
};

// What is collected about an attempt in order to explain it. A greedy run collects none.
struct Evidence {
    size_t firstMade = 0;          // where this attempt's entries start in Run::made
    size_t firstChanged = 0;       // and in Run::changed
    bool hasMatched = false;       // the pattern succeeded, so a failure now is a rollback
    bool gaveReason = false;       // whether or not the reason was formatted
    bool isDeferred = false;       // a reason was not formatted, and can be asked for again
    std::string reasons;           // the formatted reasons, separated by "; "
    diag_loc blame = {};           // where the last reason points, unless that is the subject
    SmallVector<Block *> blocks;   // the blocks that the pattern inserted
    SmallVector<Suspect> suspects; // the likeliest comes first
};

using Tracker = std::unique_ptr<diag_tracker, void (*)(diag_tracker *)>;

struct Memory {
    diag_engine *engine;
    Tracker counts{nullptr, diag_tracker_free};  // counts, origins and cycles, of all calls
    Tracker reasons{nullptr, diag_tracker_free}; // the text of reasons, for one operation at a time
    NamedPatterns patterns{};                    // the patterns of the last call
    DenseMap<const Pattern *, const Pattern *> originals{}; // the pattern behind each Watcher
    DenseMap<Operation *, size_t> stamps{}; // stampOf each operation that `counts` knows

    // The diag-mlir library sets these two. The first says why an operation is illegal, or returns
    // "". The second receives each explained error, and the operation that was not converted.
    std::function<decltype(describeDynamicRule)> describeIllegal = describeDynamicRule;
    std::function<void(Diagnostic &, const diag_report *, Operation *)> onExplained{};
};

struct Run {
    Memory &memory;
    diag_tracker *counts;                     // null in a replay, which must not be counted
    const ConversionTarget *target = nullptr; // null for the greedy driver
    bool isReplay = false;                    // the patterns run again only to give their reasons
    bool isFull = false;                      // every operation must become legal
    bool isMuted = false;                     // MLIR's diagnostics are dropped for the moment
    ArrayRef<Operation *> roots = {};         // the operations that a conversion was given
    PatternRewriter *rewriter = nullptr;      // the conversion's rewriter

    SmallVector<Attempt, 2> attempts = {};  // the open attempts, outermost first
    SmallVector<Evidence, 0> evidence = {}; // one for each of them, in a conversion or a replay
    bool hasJustRolledBack = false;         // MLIR is about to report the same end a second time

    // A conversion undoes its work without telling any listener, so these record the work.
    SmallVector<Operation *> made = {}, changed = {};
    SmallVector<Attempt, 0> converted = {}; // the outermost attempts that succeeded
    DenseSet<Operation *> erased = {};      // kept only for MLIR 22, which may free them at once

    // A conversion stops at its first failure, so reasons are kept only about `latest`.
    Operation *latest = nullptr;     // the subject of the last outermost attempt
    bool hasLatestFailed = false;    // the last attempt on `latest` failed
    diag_tracker *reasons = nullptr; // null if the conversion may leave `latest` as it is
    SmallVector<const RewritePattern *> deferred = {}; // their reasons were not formatted yet

    size_t rewrites = 0;                // how many attempts succeeded
    size_t folds = 0;                   // how many changes the greedy driver made without a pattern
    size_t untracedFolds = 50000;       // folds are looked at for loops only after this many
    size_t nextWarning = 100000;        // after this many rewrites or folds, a loop gets a warning
    RewriterBase::Listener nobody = {}; // MLIR 19 cannot forward to a null listener
};

// Between two runs, an operation may be freed and another one allocated at its address. A stamp
// tells the two apart.
inline size_t stampOf(Operation *op) {
    return llvm::hash_combine(op->getName(), op->getLoc());
}

// Drops what the tracker knows about this address, if that was about an earlier operation.
inline void forgetIfStale(const Memory &memory, Operation *op) {
    auto found = memory.stamps.find(op);
    if (found != memory.stamps.end() && found->second != stampOf(op))
        diag_match_forget(memory.counts.get(), op);
}

} // namespace libdiag::mlir_detail

#endif
