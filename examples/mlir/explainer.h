// Makes MLIR's pattern drivers explain their failures through libdiag. Create a MlirExplainer, and
// call its drivers instead of MLIR's:
//
//     libdiag::MlirExplainer why(engine, context);
//     if (failed(why.applyPartialConversion(op, target, std::move(patterns)))) ...
//
// It needs C++17 and any build of MLIR 19 or 22. It needs no RTTI, no dialect and no change to a
// pattern. To copy it into your project, take the single header that the build joins from this file
// and its parts; docs/mlir-explainer.md says where that is.
#ifndef LIBDIAG_MLIR_EXPLAINER_H
#define LIBDIAG_MLIR_EXPLAINER_H

#include "explainer/materialization.h"
#include "explainer/scratch_copy.h"

#include <mlir/Transforms/GreedyPatternRewriteDriver.h>

#include <atomic>
#include <thread>

// The diag-mlir library defines this function, if the program has that library. It switches the
// library off or on for the calling thread, and returns the previous setting.
#ifdef __ELF__
extern "C" __attribute__((weak, visibility("default"))) bool libdiag_mlir_bypass(bool isBypassed);
#endif

namespace libdiag {
class MlirExplainer;

namespace mlir_detail {

inline bool bypassLibrary([[maybe_unused]] bool isBypassed) {
#ifdef __ELF__
    if (libdiag_mlir_bypass)
        return libdiag_mlir_bypass(isBypassed);
#endif
    return false;
}

// Gives the diag-mlir library access to the explainer's hooks.
inline Memory &memoryOf(MlirExplainer &explainer);

// The patterns argument of a conversion, frozen or not. Native patterns can be wrapped in watchers
// only if they are separate from the PDL patterns, and a frozen set cannot be separated.
class ConversionPatterns {
  public:
    ConversionPatterns(const FrozenRewritePatternSet &set) : natives(set) {}
    ConversionPatterns(RewritePatternSet &&set) : rest(std::move(set)) {
        RewritePatternSet taken(rest->getContext());
        std::swap(taken.getNativePatterns(), rest->getNativePatterns());
        natives = FrozenRewritePatternSet(std::move(taken));
    }

  private:
    friend class libdiag::MlirExplainer;
    FrozenRewritePatternSet natives;
    std::optional<RewritePatternSet> rest;
};
} // namespace mlir_detail

// While an explainer exists, the diagnostics that MLIR emits on its thread go to the engine. Those
// of other threads go on to the context's other handlers, so each task of a threaded pass manager
// can have its own explainer and engine. The engine and the context must outlive the explainer.
// Use it on one thread at a time, and not from inside a pattern.
class MlirExplainer {
    using Operation = mlir::Operation;
    using Operations = llvm::ArrayRef<Operation *>;
    using Patterns = mlir_detail::ConversionPatterns;
    using Target = mlir::ConversionTarget;
    using Config = mlir::ConversionConfig;
    using Run = mlir_detail::Run;

  public:
    MlirExplainer(diag_engine *engine, mlir::MLIRContext &context)
        : context(context), memory{engine}, handler(&context, [this](mlir::Diagnostic &from) {
              if (std::this_thread::get_id() != thread)
                  return mlir::failure();
              receive(from);
              return mlir::success();
          }) {
        diag_tracker_options options = {};
        options.count_only = true;
        memory.counts.reset(diag_tracker_new(engine, &options));
    }
    MlirExplainer(diag_engine *engine, mlir::MLIRContext *context)
        : MlirExplainer(engine, *context) {}

    // The three drivers have the arguments and results of MLIR's, and leave the same IR.

    // Applies the patterns until nothing changes. If the driver stops at its limit, this reports an
    // error that names the patterns that undo each other. An endless loop gets a warning.
    template <typename OperationOrRegion>
    mlir::LogicalResult
    applyPatternsGreedily(OperationOrRegion &&root, const mlir::FrozenRewritePatternSet &patterns,
                          mlir::GreedyRewriteConfig config = {}, bool *changed = nullptr) {
        Call call(*this);
        useIr(holderOf(root));
        usePatterns(patterns);
        target.reset();
        Run greedy{memory, memory.counts.get()};
#if LLVM_VERSION_MAJOR >= 21
        mlir_detail::Follower follower(greedy, config.getListener());
        mlir::LogicalResult result =
            mlir::applyPatternsGreedily(root, patterns, config.setListener(&follower), changed);
#else
        mlir_detail::Follower follower(greedy, config.listener);
        config.listener = &follower;
        mlir::LogicalResult result = applyPatternsAndFoldGreedily(root, patterns, config, changed);
#endif
        if (failed(result))
            reportDivergence(holderOf(root), greedy.rewrites);
        return result;
    }

    // If a conversion fails, MLIR's error goes to the engine with notes that explain it.
    mlir::LogicalResult applyPartialConversion(Operations ops, const Target &goal,
                                               Patterns patterns, Config config = {}) {
        return convert(ops, goal, std::move(patterns), config, false);
    }
    mlir::LogicalResult applyPartialConversion(Operation *op, const Target &goal, Patterns patterns,
                                               Config config = {}) {
        return convert(op, goal, std::move(patterns), config, false);
    }

    mlir::LogicalResult applyFullConversion(Operations ops, const Target &goal, Patterns patterns,
                                            Config config = {}) {
        return convert(ops, goal, std::move(patterns), config, true);
    }
    mlir::LogicalResult applyFullConversion(Operation *op, const Target &goal, Patterns patterns,
                                            Config config = {}) {
        return convert(op, goal, std::move(patterns), config, true);
    }

    // Adds notes to `report` that say what made `op`, and why the last driver left it. This tries
    // the patterns again on a copy of the IR, so everything that the patterns and the target refer
    // to, such as a type converter, must still be alive.
    void explain(Operation *op, diag_report *report) {
        if (!op || !diag_is_live(report))
            return;
        addOrigin(op, report);
        Call call(*this);
        Operation *twin = copy.twinOf(op, lastRoot);
        Run replay = beginRun(true, true);
        if (target && target->isLegal(twin)) {
            diag_note(report, diag_loc{}, "it is legal for the conversion's target");
        } else if (target ? !replayConversion(replay, twin, report)
                          : !replayGreedy(replay, twin, report)) {
            diag_note(report, diag_loc{},
                      "a pattern or a fold applies to it now: the driver did not get that far");
            copy.clear();
        }
    }

    // Converts a location. The result is valid until the engine is reset.
    diag_loc locate(mlir::Location location) const {
        return mlir_detail::locate(memory.engine, location);
    }

    // Returns the counts of all calls so far, for diag_match_summary. The explainer owns the
    // tracker.
    diag_tracker *tracker() {
        auto add = [&](const mlir::Pattern &pattern) {
            diag_tracker_register_pattern(memory.counts.get(),
                                          memory.patterns.nameOf(pattern).data());
        };
        if (!std::exchange(arePatternsRegistered, true)) {
            memory.patterns.forEach(add);
            llvm::for_each(llvm::make_pointee_range(memory.patterns.inPdl()), add);
        }
        return memory.counts.get();
    }

  private:
    mlir::MLIRContext &context;
    mlir_detail::Memory memory;
    bool arePatternsRegistered = true;                     // with the tracker of the counts
    std::optional<mlir::ConversionTarget> target;          // if the last driver was a conversion
    std::optional<mlir::FrozenRewritePatternSet> watchers; // for the last conversion's patterns
    Operation *lastRoot = nullptr;                         // what the last driver was given
    Operation *top = nullptr;                              // the outermost operation around that
    Run *run = nullptr;                                    // the conversion or replay in progress
    mlir_detail::ScratchCopy copy;
    // Whose diagnostics the explainer takes: the thread that is calling it, or else its creator.
    std::atomic<std::thread::id> thread{std::this_thread::get_id()};
    // This is the last member, because other threads may call it as soon as it is constructed.
    mlir::ScopedDiagnosticHandler handler;

    friend mlir_detail::Memory &mlir_detail::memoryOf(MlirExplainer &explainer);

    // Lasts for one call of the explainer. The explainer takes the calling thread's diagnostics,
    // and the diag-mlir library leaves that thread's drivers alone, so that nothing is explained
    // twice.
    class Call {
        MlirExplainer &explainer;
        std::thread::id previous;
        bool wasBypassed = mlir_detail::bypassLibrary(true);

      public:
        explicit Call(MlirExplainer &explainer)
            : explainer(explainer),
              previous(explainer.thread.exchange(std::this_thread::get_id())) {}
        ~Call() {
            explainer.thread = previous;
            mlir_detail::bypassLibrary(wasBypassed);
        }
    };

    // Handles a diagnostic from the explainer's thread. A replay's diagnostics are dropped, because
    // the user has already seen them.
    void receive(mlir::Diagnostic &diagnostic) {
        if (run)
            hearDiagnostic(*run, diagnostic);
        if (run && (run->isReplay || run->isMuted))
            return;
        bool isFromDriver = run && run->attempts.empty();
        Operation *subject = isFromDriver ? subjectOf(*run, diagnostic) : nullptr;
        bool isMismatch = isFromDriver && mlir_detail::canExplainMaterializations &&
                          mlir_detail::isMaterializationError(diagnostic.str());
        mlir_detail::forward(memory.engine, diagnostic, [&](diag_report *report) {
            if (subject) {
                addOrigin(subject, report);
                if (subject == run->latest)
                    hearDeferredReasons(*run);
                addReasons(*run, subject, report);
            } else if (isMismatch) {
                subject = addMismatch(*run, diagnostic, report);
            }
            if ((subject || isMismatch) && memory.onExplained)
                memory.onExplained(diagnostic, report, subject);
        });
    }

    // Notes which IR a driver is about to change. Origins are kept for one outermost operation at a
    // time, because nothing tells the explainer when an earlier one is freed.
    void useIr(Operation *op) {
        copy.clear();
        lastRoot = op;
        if (Operation *last = std::exchange(top, mlir_detail::outermost(op)); last == top)
            return;
        for (const auto &known : memory.stamps)
            diag_match_forget(memory.counts.get(), known.first);
        memory.stamps.clear();
    }

    static Operation *holderOf(Operation *op) {
        return op;
    }
    static Operation *holderOf(mlir::Region &region) {
        return region.getParentOp();
    }

    // Switches to a pattern set. Naming all its patterns costs more than a small run, so they are
    // registered with the tracker only when tracker() is called, or when the set is replaced.
    void usePatterns(const mlir::FrozenRewritePatternSet &patterns) {
        if (&patterns.getOpSpecificNativePatterns() ==
            &memory.patterns.frozen().getOpSpecificNativePatterns())
            return;
        tracker();
        watchers.reset();
        memory.originals.clear();
        memory.patterns = mlir_detail::NamedPatterns(patterns);
        arePatternsRegistered = false;
    }

    Run beginRun(bool isReplay, bool isFull) {
        if (!memory.reasons)
            memory.reasons.reset(diag_tracker_new(memory.engine, nullptr));
        diag_tracker_reset(memory.reasons.get());
        return {memory, isReplay ? nullptr : memory.counts.get(), target ? &*target : nullptr,
                isReplay, isFull};
    }

    void addOrigin(Operation *op, diag_report *report) {
        mlir_detail::forgetIfStale(memory, op);
        diag_match_explain_origin(memory.counts.get(), op, report);
    }

    // Reports that the greedy driver gave up, at the operation whose rewrites repeated most often.
    void reportDivergence(Operation *root, size_t rewrites) {
        Operation *worst = root;
        size_t most = 1;
        root->walk([&](Operation *op) {
            mlir_detail::forgetIfStale(memory, op);
            if (size_t times = diag_match_explain_cycle(memory.counts.get(), op, nullptr);
                times >= most)
                std::tie(worst, most) = std::pair(op, times);
        });
        diag_report *report =
            diag_error(memory.engine, locate(worst->getLoc()), "the patterns did not converge");
        if (diag_match_explain_cycle(memory.counts.get(), worst, report) == 0)
            diag_note(report, diag_loc{},
                      "no cycle was seen in %zu rewrite%s: maxIterations or maxNumRewrites may be "
                      "too low",
                      rewrites, rewrites == 1 ? "" : "s");
        diag_emit(report);
    }

    // Runs MLIR's conversion driver with the watchers.
    mlir::LogicalResult drive(Run &conversion, Operations ops, mlir::ConversionConfig config) {
        llvm::SaveAndRestore current(run, &conversion);
        conversion.roots = ops;
        mlir_detail::Follower follower(conversion, config.listener);
        config.listener = &follower;
        return conversion.isFull ? mlir::applyFullConversion(ops, *target, *watchers, config)
                                 : mlir::applyPartialConversion(ops, *target, *watchers, config);
    }

    mlir::LogicalResult convert(Operations ops, const mlir::ConversionTarget &goal,
                                Patterns patterns, mlir::ConversionConfig config, bool isFull) {
        if (ops.empty())
            return mlir::success();
        Call call(*this);
        useIr(ops.front());
        usePatterns(patterns.natives);
        target.emplace(goal);
        if (patterns.natives.getPDLByteCode())
            watchers = patterns.natives;
        else if (!watchers)
            watchers = watchAll(
                memory, std::move(patterns.rest).value_or(mlir::RewritePatternSet(&context)), run);
        Run conversion = beginRun(false, isFull);
        mlir::LogicalResult result = drive(conversion, ops, config);
        if (failed(result))
            for (Operation *undone : conversion.made)
                diag_match_forget(memory.counts.get(), undone);
        return result;
    }

    // Tries the greedy driver's patterns on `twin`, and adds their reasons to `report`. Returns
    // false, and adds nothing, if a pattern applied.
    bool replayGreedy(Run &replay, Operation *twin, diag_report *report) {
        llvm::SaveAndRestore current(run, &replay);
        mlir_detail::Follower follower(replay, nullptr);
        mlir::PatternRewriter rewriter(&context);
        rewriter.setListener(&follower);
        mlir::PatternApplicator applicator(memory.patterns.frozen());
        applicator.applyDefaultCostModel();
        auto begin = [&](const mlir::Pattern &pattern) {
            beginAttempt(replay, pattern, twin);
            return true;
        };
        auto decline = [&](const mlir::Pattern &) { endAttempt(replay, false); };
        if (succeeded(applicator.matchAndRewrite(twin, rewriter, begin, decline)))
            return false;
        addReasons(replay, twin, report);
        return true;
    }

    // The same for a conversion. A full conversion of `twin` alone is run, which also converts the
    // operations in it, so only an error about `twin` itself shows that it stayed.
    bool replayConversion(Run &replay, Operation *twin, diag_report *report) {
        bool hasStayed = false;
        mlir::ScopedDiagnosticHandler listen(&context, [&](mlir::Diagnostic &error) {
            if (std::this_thread::get_id() == thread && replay.attempts.empty())
                hasStayed |= subjectOf(replay, error) == twin;
            return mlir::failure();
        });
        (void)drive(replay, twin, {});
        if (hasStayed)
            addReasons(replay, twin, report);
        return hasStayed;
    }
};

inline mlir_detail::Memory &mlir_detail::memoryOf(MlirExplainer &explainer) {
    return explainer.memory;
}
} // namespace libdiag

#endif
