// Makes MLIR's pattern drivers explain their failures through libdiag. Copy this one header. It
// needs C++17 and any build of MLIR 19 or 22, and no change to a pattern. The class to use is
// MlirExplainer, at the end.
//
// While a driver runs, a Follower counts its attempts and notes what they make. Reasons are only
// formatted for an operation that is being explained. A conversion tells its reasons to no one but
// its rewriter, so there a Watcher stands in for each pattern, to get at that rewriter.
#ifndef LIBDIAG_MLIR_EXPLAINER_H
#define LIBDIAG_MLIR_EXPLAINER_H

#include <diag/diag.h>

#include <llvm/ADT/StringSet.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <mlir/IR/IRMapping.h>
#include <mlir/Rewrite/PatternApplicator.h>
#include <mlir/Transforms/DialectConversion.h>
#include <mlir/Transforms/GreedyPatternRewriteDriver.h>

namespace libdiag {
class MlirExplainer;

namespace mlir_detail {
using namespace mlir;

// ---- Locations and diagnostics ----

// The newest source of this name. A file that the engine lacks is read if that is possible.
inline const diag_source *findSource(diag_engine *engine, const std::string &name, bool withText) {
    const diag_source *found = nullptr;
    for (const diag_source *s = nullptr; (s = diag_source_next(engine, s)) != nullptr;)
        if (name == diag_source_name(s) && withText == (diag_source_text(s) != nullptr))
            found = s;
    if (found || !withText)
        return found ? found : diag_source_named(engine, name.c_str());
    return llvm::sys::fs::is_regular_file(name) ? diag_source_load(engine, name.c_str()) : nullptr;
}

// MLIR keeps only where an operation starts, so the span runs from there to the end of the line.
inline diag_loc locateInFile(diag_engine *engine, StringRef file, unsigned line, unsigned column) {
    const diag_source *source = findSource(engine, file.str(), true);
    diag_loc start = diag_loc_at(source, line, column, DIAG_UNIT_BYTE);
    if (!source || diag_loc_start(start, DIAG_UNIT_BYTE).line != line)
        return diag_loc_at(findSource(engine, file.str(), false), line, column, DIAG_UNIT_BYTE);
    return diag_loc_cover(start, diag_loc_at(source, line, UINT32_MAX, DIAG_UNIT_BYTE));
}

// Locations share their parts, so one may be a huge tree: `budget` counts the parts visited.
inline diag_loc locate(diag_engine *engine, Location location, int &budget) {
    if (--budget < 0)
        return diag_nowhere();
#if LLVM_VERSION_MAJOR >= 20
    if (auto place = dyn_cast<FileLineColRange>(location))
        return locateInFile(engine, place.getFilename(), place.getStartLine(),
                            place.getStartColumn());
#else
    if (auto place = dyn_cast<FileLineColLoc>(location))
        return locateInFile(engine, place.getFilename(), place.getLine(), place.getColumn());
#endif
    // A part that is only a name has no place to show, so it becomes a note on the rest.
    auto withNameOf = [&](diag_loc loc, Location part) {
        auto named = part->findInstanceOf<NameLoc>();
        return named ? diag_loc_via(engine, loc, diag_nowhere(), "in '%s'", named.getName().data())
                     : loc;
    };
    if (auto named = dyn_cast<NameLoc>(location))
        return withNameOf(locate(engine, named.getChildLoc(), budget), named);
    if (auto call = dyn_cast<CallSiteLoc>(location)) {
        diag_loc callee = locate(engine, call.getCallee(), budget);
        diag_loc caller = locate(engine, call.getCaller(), budget);
        if (!diag_loc_source(callee))
            return callee.origin ? withNameOf(caller, call.getCallee()) : caller;
        return caller.origin ? diag_loc_via(engine, callee, caller, "called from") : callee;
    }
    if (auto fused = dyn_cast<FusedLoc>(location)) {
        SmallVector<diag_loc> parts;
        for (Location part : fused.getLocations())
            parts.push_back(locate(engine, part, budget));
        diag_loc all = diag_loc_fuse(engine, parts.data(), parts.size());
        for (auto [loc, part] : llvm::zip(parts, fused.getLocations()))
            if (loc.origin && !diag_loc_source(loc))
                all = withNameOf(all, part);
        return all;
    }
    auto opaque = dyn_cast<OpaqueLoc>(location);
    return opaque ? locate(engine, opaque.getFallbackLocation(), budget) : diag_nowhere();
}

inline diag_loc locate(diag_engine *engine, Location location) {
    int budget = 500;
    return locate(engine, location, budget);
}

// Reports one of MLIR's diagnostics. What `explain` adds comes before MLIR's own notes.
inline void forward(diag_engine *engine, Diagnostic &from,
                    function_ref<void(diag_report *)> explain = nullptr) {
    static const diag_severity severities[] = {DIAG_NOTE, DIAG_WARNING, DIAG_ERROR, DIAG_REMARK};
    diag_severity severity = severities[static_cast<int>(from.getSeverity())];
    std::string text = from.str();
    diag_report *report = diag_begin_n(
        engine, severity, nullptr, locate(engine, from.getLocation()), text.data(), text.size());
    if (explain)
        explain(report);
    if (StringRef(text).ends_with("that remained live after conversion"))
        diag_help(report, "only one side of this value was converted: convert the other too, or "
                          "give the type converter a materialization");
    for (Diagnostic &note : from.getNotes())
        diag_note(report, locate(engine, note.getLocation()), "%s", note.str().c_str());
    diag_emit(report);
}

// ---- Patterns and their names ----

// A debug name is a C++ type. This drops its own namespaces, and the common ones in its arguments.
inline std::string shortName(StringRef type) {
    size_t colon =
        type.ends_with(">") ? type.take_front(type.find('<')).rfind("::") : type.rfind("::");
    std::string name = type.drop_front(colon == StringRef::npos ? 0 : colon + 2).str();
    for (StringRef scope : {"mlir::", "{anonymous}::", "(anonymous namespace)::"})
        for (size_t at = 0; (at = name.find(scope.data(), at)) != std::string::npos;)
            name.erase(at, scope.size());
    return name;
}

// A frozen set, with a name for each pattern that no other one in the set has.
class NamedPatterns {
    FrozenRewritePatternSet set;
    std::vector<const Pattern *> pdl;           // a frozen set does not list these
    DenseMap<const Pattern *, StringRef> names; // made when first needed
    llvm::StringSet<> taken;                    // holds their text

    StringRef addName(const Pattern &pattern) {
        StringRef &name = names[&pattern];
        if (!name.empty())
            return name;
        std::string base = shortName(pattern.getDebugName());
        bool isUnnamed = base.empty() || base == "FnPattern";
        if (isUnnamed)
            base = "unnamed pattern";
        if (pattern.getRootKind() && (isUnnamed || taken.contains(base)))
            base += " for '" + pattern.getRootKind()->getStringRef().str() + "'";
        auto entry = taken.insert(base);
        for (int number = 2; !entry.second; number++)
            entry = taken.insert(base + " #" + std::to_string(number));
        return name = entry.first->getKey();
    }

  public:
    explicit NamedPatterns(FrozenRewritePatternSet set = {}) : set(std::move(set)) {
        takePdlOf(this->set);
    }
    const FrozenRewritePatternSet &frozen() const {
        return set;
    }

    ArrayRef<RewritePattern *> rootedAt(OperationName op) const {
        auto found = set.getOpSpecificNativePatterns().find(op);
        if (found == set.getOpSpecificNativePatterns().end())
            return {};
        return found->second;
    }

    // An applicator visits PDL patterns after the native ones, which `from` has as this set does.
    void takePdlOf(const FrozenRewritePatternSet &from) {
        if (!from.getPDLByteCode())
            return;
        size_t natives = 0;
        forEach([&](const Pattern &) { natives++; });
        pdl.clear();
        PatternApplicator(from).walkAllPatterns([&](const Pattern &one) { pdl.push_back(&one); });
        pdl.erase(pdl.begin(), pdl.begin() + static_cast<ptrdiff_t>(natives));
    }
    ArrayRef<const Pattern *> inPdl() const {
        return pdl;
    }

    bool hasRoot(OperationName op) const {
        return !rootedAt(op).empty() || llvm::any_of(pdl, [&](const Pattern *pattern) {
            return pattern->getRootKind() == op;
        });
    }

    // Visits the native patterns. An interface's pattern is visited once for each operation that
    // has the interface.
    void forEach(function_ref<void(const RewritePattern &)> visit) const {
        for (const auto &list : set.getOpSpecificNativePatterns())
            for (const RewritePattern *pattern : list.second)
                visit(*pattern);
        for (const RewritePattern &pattern : set.getMatchAnyOpNativePatterns())
            visit(pattern);
    }

    // Ends in a NUL. Patterns with one root are numbered in the order that they were added.
    StringRef nameOf(const Pattern &pattern) {
        if (auto found = names.find(&pattern); found != names.end())
            return found->second;
        if (std::optional<OperationName> root = pattern.getRootKind())
            for (const RewritePattern *sibling : rootedAt(*root))
                addName(*sibling);
        return addName(pattern);
    }
};

// ---- Following a driver ----

// An operation with its name, which is still needed once the operation is erased.
using NamedOp = std::pair<Operation *, OperationName>;

struct Attempt {
    const Pattern *pattern;
    NamedOp subject; // the operation is null once it is erased
};

// More about an attempt, in a conversion or a replay.
struct Evidence {
    size_t firstMade = 0, firstChanged = 0; // where its own begin, in the run's lists
    bool hasMatched = false;                // so a failure now is a rollback
    bool gaveReason = false;                // formatted or not
    bool isPutOff = false;                  // a reason was not formatted, but may be wanted
    std::string reasons;                    // those that were formatted
    diag_loc blame = {};                    // where the last of them points, if not at the subject
    SmallVector<Block *> blocks;            // that it inserted
    SmallVector<NamedOp> suspects; // what would be to blame for a rollback, likeliest first
};

using Tracker = std::unique_ptr<diag_tracker, void (*)(diag_tracker *)>;

// What outlasts a call of a driver.
struct Memory {
    diag_engine *engine;
    Tracker counts{nullptr, diag_tracker_free};  // of all calls, with origins and cycles
    Tracker reasons{nullptr, diag_tracker_free}; // the text, about one operation at a time
    NamedPatterns patterns{};                    // of the last call
    DenseMap<const Pattern *, const Pattern *> originals{}; // of their watchers
    DenseMap<Operation *, size_t> stamps{};                 // of the operations whose past is known
};

// What is known about one call of a driver.
struct Run {
    Memory &memory;
    diag_tracker *counts;                     // null in a replay
    const ConversionTarget *target = nullptr; // null for the greedy driver
    bool isReplay = false;                    // it runs only to hear the reasons
    bool isFull = false;                      // every operation must become legal
    SmallVector<Attempt, 2> attempts = {};    // those open, outermost first
    SmallVector<Evidence, 0> evidence = {};   // for each of them, in a conversion or a replay
    SmallVector<Operation *> made = {}, changed = {}; // in a conversion, which may undo them unseen
    Operation *latest = nullptr;                      // the subject of the last outermost attempt
    SmallVector<const RewritePattern *> unheard = {}; // gave `latest` a reason, not yet formatted
    PatternRewriter *rewriter = nullptr;              // the conversion's
    diag_tracker *reasons = nullptr;                  // null unless those of `latest` may be wanted
    bool hasLatestFailed = false;                     // in its last attempt
    bool hasJustRolledBack = false;                   // so the next end is told a second time
    size_t rewrites = 0;                              // attempts that applied
    size_t nextWarning = 100000;                      // from this many on, a cycle gets one warning
    RewriterBase::Listener nobody = {};               // MLIR 19 cannot forward to a null listener
};

// An operation may be freed unseen between two runs, and another get its address.
inline size_t stampOf(Operation *op) {
    return llvm::hash_combine(op->getName(), op->getLoc());
}

inline void forgetIfStale(const Memory &memory, Operation *op) {
    auto found = memory.stamps.find(op);
    if (found != memory.stamps.end() && found->second != stampOf(op))
        diag_match_forget(memory.counts.get(), op);
}

inline bool isBlocked(const Run &run, const Pattern *pattern) {
    return !pattern->hasBoundedRewriteRecursion() &&
           llvm::any_of(run.attempts, [&](const Attempt &open) { return open.pattern == pattern; });
}

inline auto touchedBy(Run &run, const Evidence &attempt) {
    return llvm::concat<Operation *>(llvm::drop_begin(run.changed, attempt.firstChanged),
                                     llvm::drop_begin(run.made, attempt.firstMade));
}

// A driver passes over some patterns without a word. This says why, or else nothing.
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

inline void addUntriedPatterns(Run &run, NamedOp op) {
    auto add = [&](const Pattern *pattern, bool isPdl) {
        const char *name = run.memory.patterns.nameOf(*pattern).data();
        std::string why = whyUntried(run, pattern, isPdl);
        if (why.empty() || diag_match_reason(run.reasons, name, op.first))
            return;
        diag_match_begin(run.reasons, name, op.first, diag_loc{});
        diag_match_decline(run.reasons, nullptr, diag_loc{}, "%s", why.c_str());
        diag_match_end(run.reasons, false);
    };
    for (const Pattern *pattern : run.memory.patterns.rootedAt(op.second))
        add(pattern, false);
    for (const Pattern *pattern : run.memory.patterns.inPdl())
        if (pattern->getRootKind() == op.second)
            add(pattern, true);
}

// An operation that no pattern is tried on fails without a word, and is gone by the time of the
// rollback. So those that may fail like that are noted as soon as the pattern has matched.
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
    // MLIR 19 also legalizes again whatever else was given a block with arguments.
    Operation *subject = run.attempts.back().subject.first;
    for (Block *block : attempt.blocks)
        if (LLVM_VERSION_MAJOR < 22 && block->getParentOp() != subject && !block->args_empty())
            run.changed.push_back(block->getParentOp());
    for (Operation *op : touchedBy(run, attempt))
        if (op && op->getBlock() &&
            llvm::none_of(run.memory.patterns.rootedAt(op->getName()), isSureToBeTried) &&
            !run.target->isLegal(op) && !folds(op))
            attempt.suspects.emplace_back(op, op->getName());
}

// With MLIR's default limits, patterns that undo each other never let the greedy driver return.
inline void warnOfEndlessCycle(Run &run, Operation *op) {
    if (diag_match_explain_cycle(run.counts, op, nullptr) < 1000)
        return;
    diag_engine *engine = run.memory.engine;
    diag_report *report =
        diag_warning(engine, locate(engine, op->getLoc()),
                     "the patterns have not converged after %zu rewrites", run.rewrites);
    diag_match_explain_cycle(run.counts, op, report);
    diag_emit(report);
    run.nextWarning = SIZE_MAX;
}

inline void beginEvidence(Run &run, StringRef name, Operation *op) {
    if (run.attempts.empty() && op != run.latest) {
        diag_match_forget(run.reasons, std::exchange(run.latest, op));
        run.unheard.clear();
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
    if (run.rewrites >= run.nextWarning)
        warnOfEndlessCycle(run, op);
    StringRef name = run.memory.patterns.nameOf(pattern);
    diag_match_begin_n(run.counts, name.data(), name.size(), op, diag_loc{});
    if (run.target || run.isReplay)
        beginEvidence(run, name, op);
    run.attempts.push_back({&pattern, {op, op->getName()}});
}

// Says why the innermost attempt failed, and forgets what it made.
inline void giveReasons(Run &run, const Evidence &attempt) {
    if (attempt.hasMatched || (!attempt.gaveReason && !attempt.suspects.empty())) {
        const NamedOp *culprit = attempt.suspects.empty() ? nullptr : &attempt.suspects.front();
        if (culprit && run.reasons)
            addUntriedPatterns(run, *culprit);
        for (diag_tracker *tracker : {run.counts, run.reasons}) {
            if (culprit && attempt.hasMatched &&
                !llvm::is_contained(llvm::drop_begin(run.made, attempt.firstMade), culprit->first))
                diag_match_changed(tracker, culprit->first);
            diag_match_roll_back(tracker, culprit ? culprit->first : nullptr,
                                 culprit ? culprit->second.getStringRef().data() : nullptr);
        }
    } else if (!attempt.reasons.empty()) {
        diag_match_decline(run.reasons, nullptr, attempt.blame, "%s", attempt.reasons.c_str());
    }
    for (; run.made.size() > attempt.firstMade; run.made.pop_back())
        for (diag_tracker *tracker : {run.counts, run.reasons})
            diag_match_forget(tracker, run.made.back());
}

inline void endEvidence(Run &run, NamedOp subject, bool applied) {
    if (!applied)
        giveReasons(run, run.evidence.back());
    diag_match_end(run.reasons, applied);
    run.changed.truncate(run.evidence.back().firstChanged);
    run.evidence.pop_back();
    run.hasLatestFailed = !applied;
    if (run.evidence.empty())
        return;
    SmallVector<NamedOp> &suspects = run.evidence.back().suspects;
    llvm::erase(suspects, subject);
    if (!applied)
        suspects.insert(suspects.begin(), subject);
}

inline void endAttempt(Run &run, bool applied) {
    NamedOp subject = run.attempts.back().subject;
    if (!run.evidence.empty()) {
        endEvidence(run, subject, applied);
    } else if (applied && subject.first) { // even if it changed nothing, the driver goes on
        diag_match_changed(run.counts, subject.first);
        run.memory.stamps[subject.first] = stampOf(subject.first);
    }
    run.rewrites += diag_match_end(run.counts, applied);
    run.attempts.pop_back();
}

// A reason that prints an operation costs as much as its whole function, so few are formatted. A
// pattern that declined an outermost operation, and touched nothing, can be asked again later.
inline void hearReason(Run &run, Location at, function_ref<void(Diagnostic &)> describe) {
    Evidence &attempt = run.evidence.back();
    Operation *op = run.attempts.back().subject.first;
    attempt.gaveReason = true;
    if (!op || !run.reasons)
        return;
    if (!run.isReplay && run.attempts.size() == 1 && run.changed.empty() &&
        attempt.blocks.empty() && run.made.size() == attempt.firstMade) {
        attempt.isPutOff = true;
        return;
    }
    Diagnostic reason(at, DiagnosticSeverity::Remark);
    describe(reason);
    if (std::string text = reason.str(); attempt.reasons.find(text) == std::string::npos)
        attempt.reasons += (attempt.reasons.empty() ? "" : "; ") + text;
    attempt.blame = at == op->getLoc() ? diag_loc{} : locate(run.memory.engine, at);
}

// Follows a run, and passes all on to the listener that would otherwise have been told.
class Follower : public RewriterBase::ForwardingListener {
    Run &run;

    const Pattern &originalOf(const Pattern &pattern) const {
        const Pattern *original = run.target ? run.memory.originals.lookup(&pattern) : nullptr;
        return original ? *original : pattern;
    }

  public:
    Follower(Run &run, OpBuilder::Listener *next)
        : ForwardingListener(next ? next : &run.nobody), run(run) {}

    void notifyPatternBegin(const Pattern &pattern, Operation *op) override {
        beginAttempt(run, originalOf(pattern), op);
        ForwardingListener::notifyPatternBegin(*run.attempts.back().pattern, op);
    }

    // A conversion tells of the end of a rolled-back attempt twice.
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
            if (run.target)
                run.made.push_back(op);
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

    void notifyOperationModified(Operation *op) override {
        if (!run.target)
            diag_match_changed(run.counts, op);
        else if (!run.attempts.empty())
            run.changed.push_back(op);
        ForwardingListener::notifyOperationModified(op);
    }

    void notifyOperationErased(Operation *op) override {
        diag_match_forget(run.counts, op);
        for (Attempt &attempt : run.attempts)
            attempt.subject.first = attempt.subject.first == op ? nullptr : attempt.subject.first;
        if (!run.evidence.empty())
            for (Operation *&touched : touchedBy(run, run.evidence.front()))
                touched = touched == op ? nullptr : touched;
        ForwardingListener::notifyOperationErased(op);
    }
};

// MLIR tells no listener of an operand whose type has no conversion, and few patterns tell of a
// result.
inline void blameTypes([[maybe_unused]] const RewritePattern &pattern,
                       [[maybe_unused]] Operation *op, [[maybe_unused]] PatternRewriter &rewriter) {
#ifdef __cpp_rtti
    const auto *conversion = dynamic_cast<const ConversionPattern *>(&pattern);
    const TypeConverter *converter = conversion ? conversion->getTypeConverter() : nullptr;
    ScopedDiagnosticHandler mute(op->getContext(), [](Diagnostic &) { return success(); });
    SmallVector<Type> types(op->getOperandTypes());
    llvm::append_range(types, op->getResultTypes());
    SmallVector<Type> converted;
    for (Type type : types)
        if (converter && failed(converter->convertType(type, converted)))
            return (void)rewriter.notifyMatchFailure(op, [&](Diagnostic &out) {
                out << "the type converter has no conversion for " << type;
            });
#endif
}

// Only the rewriter's own listener hears a conversion's reasons, so a follower stands in for it.
inline LogicalResult watch(Run &run, const RewritePattern &pattern, Operation *op,
                           PatternRewriter &rewriter) {
    OpBuilder::Listener *own = rewriter.getListener();
    Follower follower(run, own);
    run.rewriter = &rewriter;
    std::optional<OperationFingerPrint> before; // MLIR 22 does not tell of a change in place
    if (LLVM_VERSION_MAJOR >= 22 && run.reasons)
        before.emplace(op, false);
    rewriter.setListener(&follower);
    LogicalResult result = pattern.matchAndRewrite(op, rewriter);
    if (failed(result) && run.reasons && !run.evidence.back().gaveReason)
        blameTypes(pattern, op, rewriter);
    rewriter.setListener(own);
    if (failed(result) && run.evidence.back().isPutOff)
        run.unheard.push_back(&pattern);
    if (failed(result))
        return result;
    Evidence &attempt = run.evidence.back();
    NamedOp subject = run.attempts.back().subject;
    attempt.hasMatched = true;
    noteSuspects(run, attempt);
    if (before && subject.first && *before != OperationFingerPrint(op, false))
        attempt.suspects.push_back(subject);
    return result;
}

// Stands for a pattern in a conversion. It copies all that the driver orders and prunes patterns
// by. One more pattern, added to get at the rewriter, would change that order.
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

// A watcher for each native pattern, in the same lists, added to the PDL patterns in `all`.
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
    // The order in which the patterns were added is lost, and their order in each list breaks ties.
    auto &lists = const_cast<FrozenRewritePatternSet::OpSpecificNativePatternListT &>(
        frozen.getOpSpecificNativePatterns());
    lists = memory.patterns.frozen().getOpSpecificNativePatterns();
    for (auto &list : lists)
        for (RewritePattern *&pattern : list.second)
            pattern = watchers[pattern];
    memory.patterns.takePdlOf(frozen);
    return frozen;
}

// ---- Explaining ----

// Asks the patterns whose reasons were put off. The conversion is about to undo whatever they do.
inline void hearUnheard(Run &run) {
    run.isReplay = true;
    run.counts = nullptr;
    for (const RewritePattern *pattern : run.unheard) {
        beginAttempt(run, *pattern, run.latest);
        run.rewriter->setInsertionPoint(run.latest);
        endAttempt(run, succeeded(watch(run, *pattern, run.latest, *run.rewriter)));
    }
}

inline void addReasons(Run &run, Operation *op, diag_report *report) {
    run.reasons = run.memory.reasons.get();
    addUntriedPatterns(run, {op, op->getName()});
    if (op == run.latest || run.memory.patterns.hasRoot(op->getName()))
        diag_match_explain(run.reasons, op, report);
    else
        diag_note(report, diag_loc{}, "no pattern exists for '%s'",
                  op->getName().getStringRef().data());
    if (run.target && run.memory.patterns.frozen().getPDLByteCode())
        diag_help(report, "to hear the reasons of a set that has PDL patterns, pass it unfrozen");
}

inline Operation *outermost(Operation *op) {
    while (op->getParentOp())
        op = op->getParentOp();
    return op;
}

// "failed to legalize operation 'NAME'" has the operation's location, but not the operation.
inline Operation *subjectOf(const Run &run, Diagnostic &error, Operation *top) {
    std::string text = error.str();
    StringRef rest = text;
    if (!rest.consume_front("failed to legalize operation '") || rest.contains("marked as erased"))
        return nullptr;
    auto fits = [&](Operation *op) {
        return op->getLoc() == error.getLocation() &&
               op->getName().getStringRef() == rest.split('\'').first;
    };
    Operation *found = run.hasLatestFailed && fits(run.latest) ? run.latest : nullptr;
    top->walk<WalkOrder::PreOrder>([&](Operation *op) {
        if (!found && fits(op) && !run.target->isLegal(op))
            found = op;
    });
    return found;
}

// A conversion's patterns. Those written in PDL cannot be taken out of a set once it is frozen.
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

// While it lives, MLIR's diagnostics go to the engine. The engine and the context must outlive it.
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
        : context(context), memory{engine}, handler(&context, [engine](mlir::Diagnostic &from) {
              mlir_detail::forward(engine, from);
              return mlir::success();
          }) {
        diag_tracker_options options = {};
        options.count_only = true;
        memory.counts.reset(diag_tracker_new(engine, &options));
    }
    MlirExplainer(diag_engine *engine, mlir::MLIRContext *context)
        : MlirExplainer(engine, *context) {}

    // These three take and return what MLIR's do. When one fails, its error explains itself.
    template <typename OperationOrRegion>
    mlir::LogicalResult
    applyPatternsGreedily(OperationOrRegion &&root, const mlir::FrozenRewritePatternSet &patterns,
                          mlir::GreedyRewriteConfig config = {}, bool *changed = nullptr) {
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

    // Says why the last driver left `op`, by trying its patterns on a copy of the IR. So what they
    // and the target refer to, such as a type converter, must still be alive.
    void explain(Operation *op, diag_report *report) {
        if (!op || !diag_is_live(report))
            return;
        addOrigin(op, report);
        Operation *twin = twinOf(op);
        Run replay = beginRun(true, true);
        if (target && target->isLegal(twin)) {
            diag_note(report, diag_loc{}, "it is legal for the conversion's target");
        } else if (target ? !replayConversion(replay, twin, report)
                          : !replayGreedy(replay, twin, report)) {
            diag_note(report, diag_loc{},
                      "a pattern or a fold applies to it now: the driver did not get that far");
            copy = nullptr;
        }
    }

    // Valid until the engine is reset.
    diag_loc locate(mlir::Location location) const {
        return mlir_detail::locate(memory.engine, location);
    }

    // The counts of every call so far, for diag_match_summary. It lives as long as the explainer.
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
    mlir::ScopedDiagnosticHandler handler;
    bool arePatternsRegistered = true;
    std::optional<mlir::ConversionTarget> target;          // if the last driver was a conversion
    std::optional<mlir::FrozenRewritePatternSet> watchers; // of the last patterns
    Operation *top = nullptr;                              // holds all the IR of the last call
    Run *run = nullptr;                                    // what the watchers report to
    mlir::OwningOpRef<Operation *> copy;                   // of the IR, to try patterns on
    mlir::IRMapping twins;                                 // from the IR to the copy

    // Origins are kept for one piece of IR at a time, since no one says when the last is freed.
    void useIr(Operation *op) {
        copy = nullptr;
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

    // Naming every pattern would cost more than a small run, so it waits while the set is the same.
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

    mlir::LogicalResult drive(Run &conversion, Operations ops, mlir::ConversionConfig config) {
        run = &conversion;
        mlir_detail::Follower follower(conversion, config.listener);
        config.listener = &follower;
        mlir::LogicalResult result =
            conversion.isFull ? mlir::applyFullConversion(ops, *target, *watchers, config)
                              : mlir::applyPartialConversion(ops, *target, *watchers, config);
        run = nullptr;
        return result;
    }

    mlir::LogicalResult convert(Operations ops, const mlir::ConversionTarget &goal,
                                Patterns patterns, mlir::ConversionConfig config, bool isFull) {
        if (ops.empty())
            return mlir::success();
        useIr(ops.front());
        usePatterns(patterns.natives);
        target.emplace(goal);
        if (patterns.natives.getPDLByteCode())
            watchers = patterns.natives;
        else if (!watchers)
            watchers = watchAll(
                memory, std::move(patterns.rest).value_or(mlir::RewritePatternSet(&context)), run);
        Run conversion = beginRun(false, isFull);
        mlir::ScopedDiagnosticHandler explainer(&context, [&](mlir::Diagnostic &error) {
            if (conversion.isReplay) // patterns that are asked again would repeat their diagnostics
                return mlir::success();
            Operation *op =
                conversion.attempts.empty() ? subjectOf(conversion, error, top) : nullptr;
            if (!op)
                return mlir::failure();
            mlir_detail::forward(memory.engine, error, [&](diag_report *report) {
                addOrigin(op, report);
                if (op == conversion.latest)
                    hearUnheard(conversion);
                addReasons(conversion, op, report);
            });
            return mlir::success();
        });
        mlir::LogicalResult result = drive(conversion, ops, config);
        if (failed(result))
            for (Operation *undone : conversion.made)
                diag_match_forget(memory.counts.get(), undone);
        return result;
    }

    // Patterns look up symbols and parents, so all the IR is copied, once for many operations.
    Operation *twinOf(Operation *op) {
        Operation *twin = copy ? twins.lookupOrNull(op) : nullptr;
        auto isTwin = [&](mlir::Value value, mlir::Value other) {
            return twins.lookupOrNull(value) == other && value.getType() == other.getType();
        };
        if (twin && mlir_detail::stampOf(twin) == mlir_detail::stampOf(op) &&
            twin->getAttrDictionary() == op->getAttrDictionary() &&
            std::equal(op->operand_begin(), op->operand_end(), twin->operand_begin(),
                       twin->operand_end(), isTwin))
            return twin;
        twins = mlir::IRMapping();
        copy = mlir_detail::outermost(op)->clone(twins);
        return twins.lookup(op);
    }

    // These two are false if the twin did not stay as it was.
    bool replayGreedy(Run &replay, Operation *twin, diag_report *report) {
        mlir::ScopedDiagnosticHandler mute(&context,
                                           [](mlir::Diagnostic &) { return mlir::success(); });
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

    bool replayConversion(Run &replay, Operation *twin, diag_report *report) {
        bool hasStayed = false;
        mlir::ScopedDiagnosticHandler listen(&context, [&](mlir::Diagnostic &error) {
            hasStayed |= replay.attempts.empty() && subjectOf(replay, error, *copy) == twin;
            return mlir::success();
        });
        (void)drive(replay, twin, {});
        if (hasStayed)
            addReasons(replay, twin, report);
        return hasStayed;
    }
};
} // namespace libdiag

#endif
