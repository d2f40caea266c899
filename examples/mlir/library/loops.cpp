// Warns when a greedy driver is stuck in a loop of patterns or folds.
//
// Following every rewrite would slow all drivers down, so the listener here normally only counts.
// After 100,000 rewrites and folds, it hands the next 25,000 to the explainer's Follower, whose
// tracker finds cycles. If there is none, it looks again when the count is four times as high.
#include "../explainer/follower.h"
#include "library.h"

#include <mutex>

namespace libdiag::mlir_detail {
namespace {

using Listener = RewriterBase::Listener;

// A period in which a Follower records the driver's rewrites.
struct Sample {
    std::unique_ptr<diag_engine, void (*)(diag_engine *)> engine{diag_engine_new(nullptr),
                                                                 diag_engine_free};
    Memory memory{engine.get()};
    Run run{memory, nullptr};
    Follower follower;

    explicit Sample(Listener *next) : follower(run, next) {
        diag_tracker_options options = {};
        options.count_only = true;
        memory.counts.reset(diag_tracker_new(engine.get(), &options));
        run.counts = memory.counts.get();
        run.untracedFolds = 0;
        run.nextWarning = SIZE_MAX; // LoopWatch gives the warning
    }
};

// Returns true the first time that it is given each `key` in this process.
bool isNew(StringRef key) {
    static std::mutex mutex;
    static llvm::StringSet<> seen;
    std::lock_guard lock(mutex);
    return seen.insert(key).second;
}

class LoopWatch final : public Listener {
    Listener *const next;    // the caller's listener, or null
    Listener *hearer = next; // who hears the notifications: `next`, or the sample's follower
    std::unique_ptr<Sample> sample;
    size_t changes = 0;
    size_t nextSwitch = 100000; // when to begin or end a sample
    bool isInPattern = false;
    bool isInFold = false; // between a fold's replacing an operation and erasing it

    // Call this only between two rewrites, so that a sample sees whole ones. `op` is the operation
    // that the driver is working on.
    void checkBetweenRewrites(Operation *op) {
        if (sample && diag_match_explain_cycle(sample->run.counts, op, nullptr) >= endlessRepeats) {
            warn(op);
            sample.reset();
            nextSwitch = SIZE_MAX;
        } else if (changes < nextSwitch) {
            return;
        } else if (sample) {
            sample.reset();
            nextSwitch = 4 * changes;
        } else {
            sample = std::make_unique<Sample>(next);
            nextSwitch = changes + changes / 4;
        }
        hearer = sample ? &sample->follower : next;
    }

    // The same loop may occur in many functions, but it gets one warning.
    void warn(Operation *op) {
        diag_capture *capture = diag_capture_begin(sample->engine.get()); // only the notes are used
        diag_report *report = diag_warning(sample->engine.get(), diag_loc{}, "stuck");
        diag_match_explain_cycle(sample->run.counts, op, report);
        std::string notes = notesOf(report);
        diag_emit(report);
        diag_capture_drop(capture);
        if (std::string pass = findCaller(op->getContext()).pass; !pass.empty())
            notes.insert(0, "in pass " + pass + "\n");
        if (isNew(StringRef(notes).rsplit(": ").first))
            printReport(DIAG_WARNING, op->getLoc(),
                        "the greedy driver is stuck in a loop on " + inQuotes(op->getName()),
                        notes);
    }

    // Counts a change that no pattern made.
    void countFold(Operation *op) {
        if (isInPattern || isInFold)
            return;
        changes++;
        checkBetweenRewrites(op);
    }

  public:
    explicit LoopWatch(Listener *next) : next(next) {}

    void notifyPatternBegin(const Pattern &pattern, Operation *op) override {
        if (sample || changes >= nextSwitch)
            checkBetweenRewrites(op);
        isInPattern = true;
        isInFold = false;
        if (hearer)
            hearer->notifyPatternBegin(pattern, op);
    }
    void notifyPatternEnd(const Pattern &pattern, LogicalResult status) override {
        isInPattern = false;
        changes += succeeded(status);
        if (hearer)
            hearer->notifyPatternEnd(pattern, status);
    }
    void notifyOperationModified(Operation *op) override {
        countFold(op);
        if (hearer)
            hearer->notifyOperationModified(op);
    }
    void notifyOperationReplaced(Operation *op, ValueRange values) override {
        countFold(op);
        isInFold = !isInPattern;
        if (hearer)
            hearer->notifyOperationReplaced(op, values);
    }
    void notifyOperationErased(Operation *op) override {
        isInFold = false;
        if (hearer)
            hearer->notifyOperationErased(op);
    }

    void notifyOperationReplaced(Operation *op, Operation *replacement) override {
        if (hearer)
            hearer->notifyOperationReplaced(op, replacement);
    }
    void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint previous) override {
        if (hearer)
            hearer->notifyOperationInserted(op, previous);
    }
    void notifyBlockInserted(Block *block, Region *previous, Region::iterator at) override {
        if (hearer)
            hearer->notifyBlockInserted(block, previous, at);
    }
    void notifyBlockErased(Block *block) override {
        if (hearer)
            hearer->notifyBlockErased(block);
    }
    void notifyMatchFailure(Location at, function_ref<void(Diagnostic &)> describe) override {
        if (hearer)
            hearer->notifyMatchFailure(at, describe);
    }
};

} // namespace

LogicalResult watchForLoops(Listener *next, function_ref<LogicalResult(Listener *)> drive) {
    LoopWatch watch(next);
    return drive(&watch);
}

} // namespace libdiag::mlir_detail
