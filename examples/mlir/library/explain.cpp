// Works out an explanation in a child process, within the time limits. There are three steps, and
// the child publishes its text after each: a replay with MlirExplainer, which gives the patterns'
// reasons; the search for a variant that converts; and the search for a missing pass.
#include "../explainer.h"
#include "library.h"

#include <llvm/Support/ThreadPool.h>
#include <mlir/IR/SymbolTable.h>
#include <mlir/IR/Verifier.h>

namespace libdiag::mlir_detail {
namespace {

// ---- Time limits ----

using Seconds = std::chrono::duration<double>;
constexpr int errorsWorthOfTime = 4; // the limit for a whole run, in limits for one error

std::atomic<Clock::duration::rep> timeSpent{0}; // on all explanations so far

Clock::duration timeForOneError() {
    double seconds = 0;
    bool isValid = !StringRef(getenv("DIAG_MLIR_SECONDS")).getAsDouble(seconds) && seconds > 0;
    return std::chrono::round<Clock::duration>(Seconds(isValid ? std::min(seconds, 86400.0) : 5));
}

Clock::duration timeLeftInRun() {
    return errorsWorthOfTime * timeForOneError() - Clock::duration(timeSpent);
}

std::string describeLimit(bool isForRun) {
    char text[128];
    (void)snprintf(text, sizeof text, "the time limit of %g s for %s (see DIAG_MLIR_SECONDS)",
                   Seconds(timeForOneError()).count() * (isForRun ? errorsWorthOfTime : 1),
                   isForRun ? "all explanations" : "one explanation");
    return text;
}

// ---- The child's context ----

// Makes the context usable in a child process, which has only the thread that forked. The objects
// that are replaced here are never destroyed, since their locks and threads are the parent's.
void adoptContext(MLIRContext *context, const Caller &caller) {
    bypassLibrary(true);
    // Take the diagnostic engine of a new context, since only a context can construct one. It is
    // unlocked, and it has none of the program's handlers.
    DiagnosticEngine &diagnostics = context->getDiagEngine();
    static auto *donor = new MLIRContext(MLIRContext::Threading::DISABLED);
    std::memcpy(static_cast<void *>(&diagnostics), static_cast<void *>(&donor->getDiagEngine()),
                sizeof diagnostics);
    diagnostics.registerHandler([](Diagnostic &) {});
    context->printOpOnDiagnostic(false);
    // A build with assertions forbids the next step, and loading dialects, while passes run.
    for (int i = 0; i < caller.runningManagers; i++)
        context->exitMultiThreadedExecution();
    // Switching threads off stops the context from taking locks that a lost thread may hold. It
    // also destroys the context's own pool, which would wait for the lost threads.
    if (context->isMultithreadingEnabled()) {
        new (&context->getThreadPool()) llvm::SingleThreadExecutor(llvm::hardware_concurrency(1));
        context->disableMultithreading();
    }
}

// ---- Wording ----

// What the child has found so far.
struct Findings {
    std::string reasons;             // lines about the target and the patterns
    bool hasPatternsReason = false;  // one of those lines is a pattern's reason
    std::vector<std::string> silent; // the patterns that declined without a reason
    std::string types;               // the subject's types
    std::string variant, missingPass;
    std::string ending; // how the search ended, if it was cut short or found nothing
};

// The silent patterns share one line. The types are shown only if no other line shows any, and
// there is no advice to give.
std::string toText(const Findings &found) {
    std::string text = found.reasons;
    for (auto [index, name] : llvm::enumerate(found.silent)) {
        const char *separator = index + 1 == found.silent.size() ? " and " : ", ";
        text.append(index == 0 ? "" : separator).append(name);
    }
    if (!found.silent.empty() && found.hasPatternsReason)
        text += " also declined\n";
    else if (!found.silent.empty())
        text += found.missingPass.empty() ? " declined, and gave no reason\n" : " declined\n";
    if (!found.types.empty() && found.variant.empty() && found.missingPass.empty())
        text += "its types are " + found.types + "\n";
    for (const std::string *line : {&found.variant, &found.missingPass, &found.ending})
        if (!line->empty())
            text.append(*line).append("\n");
    return text;
}

// Sorts the explainer's notes into `found`.
void addNotes(Findings &found, StringRef notes, Operation *subject) {
    std::string legalityPrefix = std::string(legalityCheck) + " declined: ";
    for (StringRef line : llvm::split(notes, '\n')) {
        bool isNested = line.starts_with(" ");
        auto [count, names] = line.split(" patterns declined and gave no reason: ");
        if (line.empty())
            continue;
        if (!isNested && line.consume_back(" declined and gave no reason")) {
            found.silent.push_back(line.str());
        } else if (!isNested && !names.empty()) {
            found.silent.push_back(names.str());
        } else if (line.contains("has PDL patterns")) {
            found.reasons += "this pass has PDL patterns, which hide the reasons of all patterns\n";
        } else {
            auto [indent, why] = line.split(legalityPrefix);
            found.reasons.append(indent).append(why).append("\n");
            found.hasPatternsReason |= line.contains(" declined: ") || line.contains("rolled back");
        }
    }
    bool wasTried = found.hasPatternsReason || !found.silent.empty();
    if (subject && wasTried && subject->getNumOperands() + subject->getNumResults() > 0 &&
        !notes.contains("with types") && !notes.contains("rolled back") &&
        !notes.contains("no conversion for"))
        found.types = signatureOf(subject);
}

// Says why `op` is illegal, as describeDynamicRule does, but for every kind of rule. If the pass
// has patterns for `op`, their reasons matter more, so only a dynamic rule is worth a line.
std::string describeLegality(const ConversionTarget &target, Operation *op,
                             const std::string &noPattern) {
    std::optional<ConversionTarget::LegalizationAction> action = target.getOpAction(op->getName());
    if (action == ConversionTarget::LegalizationAction::Dynamic) {
        std::string needs = describeSpirvNeeds(op);
        return needs.empty() ? describeDynamicRule(target, op, noPattern) : needs;
    }
    if (noPattern.empty())
        return "";
    return inQuotes(op->getName()) + (action ? " is marked illegal" : " is not marked legal") +
           noPattern;
}

// ---- The steps ----

// Converts again with MlirExplainer, and calls `onError` with the explained error.
void replay(const Conversion &conversion,
            function_ref<void(Diagnostic &, const diag_report *, Operation *)> onError) {
    diag_engine *engine = diag_engine_new(nullptr); // freed when the child exits
    diag_capture_begin(engine);
    MlirExplainer explainer(engine, conversion.roots.front()->getContext());
    Memory &memory = memoryOf(explainer);
    memory.onExplained = onError;
    memory.describeIllegal = describeLegality;
    ArrayRef<Operation *> roots = conversion.roots;
    (void)(conversion.isFull
               ? explainer.applyFullConversion(roots, *conversion.target, conversion.patterns)
               : explainer.applyPartialConversion(roots, *conversion.target, conversion.patterns));
}

// Adds the reasons about an operation that the conversion is allowed to leave. Such an operation
// causes no error, so this runs a full conversion of it alone. If that succeeds it changes the IR,
// so it has its own child.
void addReasonsAboutLeftover(Findings &found, Search &search) {
    std::string notes = tryInChild(search, [&](Child &child) {
        const Conversion &whole = search.conversion;
        replay({{search.subject}, whole.target, whole.patterns, true},
               [&](Diagnostic &, const diag_report *report, Operation *op) {
                   child.publish(op == search.subject ? notesOf(report) : "");
                   child.finish();
               });
    });
    addNotes(found, notes, search.subject);
}

// Returns the outermost operation around `op` that is not a module or another symbol table.
Operation *functionAround(Operation *op) {
    while (op->getParentOp() && !op->getParentOp()->hasTrait<OpTrait::SymbolTable>())
        op = op->getParentOp();
    return op;
}

// Takes the other functions and modules out of the IR, unless the subject's function refers to
// them. That makes each try fast, and keeps their failures from hiding a try that worked. They are
// not even visited, because another thread may have been changing them when the process forked.
void dropOtherFunctions(Search &search) {
    DenseSet<StringAttr> used;
    search.function->walk([&](Operation *op) {
        op->getAttrDictionary().walk([&](SymbolRefAttr symbol) {
            used.insert(symbol.getRootReference());
            used.insert(symbol.getLeafReference());
        });
    });
    for (Operation *kept = search.function; kept->getParentOp(); kept = kept->getParentOp())
        for (Operation &other : llvm::make_early_inc_range(*kept->getBlock()))
            if (&other != kept && other.hasTrait<OpTrait::IsIsolatedFromAbove>() &&
                other.getNumOperands() + other.getNumResults() == 0 &&
                !used.contains(other.getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName())))
                other.remove();
    llvm::erase_if(search.conversion.roots,
                   [&](Operation *root) { return !search.top->isAncestor(root); });
}

// Prepares a search. `replayTime` is how long a whole conversion took. The search ends a little
// before `deadline`, so that the child can collect its own children before it is killed.
Search beginSearch(Conversion conversion, Operation *subject, const Caller &caller,
                   Clock::duration replayTime, Clock::time_point deadline) {
    bool hasPatterns = NamedPatterns(conversion.patterns).hasRoot(subject->getName());
    Search search{std::move(conversion),
                  subject,
                  functionAround(subject),
                  outermost(subject),
                  /*isLeftover=*/false,
                  /*isMismatch=*/false,
                  hasPatterns,
                  caller.pass,
                  timeForOneError() / 5 + replayTime,
                  deadline - timeForOneError() / 20};
    dropOtherFunctions(search);
    return search;
}

// Runs the two searches, and publishes what each finds. Variants get at most half of the time.
[[noreturn]] void searchAndFinish(Child &child, Findings &found, Search &search,
                                  bool triesVariants) {
    child.publish(toText(found));
    Clock::time_point end = search.deadline;
    search.deadline -= (end - Clock::now()) / 2;
    if (triesVariants)
        found.variant = findVariant(search);
    child.publish(toText(found));
    search.deadline = end;
    found.missingPass = findMissingPass(search);
    if (search.isOutOfTime)
        found.ending =
            "the search for a fix stopped at " + describeLimit(timeLeftInRun() < timeForOneError());
    else if (search.stoppedTries > 0)
        found.ending = "the search for a fix stopped " + std::to_string(search.stoppedTries) +
                       " of its tries at their time limit (see DIAG_MLIR_SECONDS)";
    else if (found.variant.empty() && found.missingPass.empty() && !found.hasPatternsReason)
        found.ending = "found no small change, and no pass to run first, that would fix this";
    child.publish(toText(found));
    child.finish();
}

} // namespace

std::string tryInChild(Search &search, function_ref<void(Child &)> attempt) {
    Clock::time_point now = Clock::now(),
                      end = std::min(now + search.timeForOneTry, search.deadline);
    Outcome outcome = now < end ? runInChild(end, attempt) : Outcome{Ending::TimedOut, ""};
    if (outcome.ending == Ending::TimedOut && end == search.deadline)
        search.isOutOfTime = true;
    else if (outcome.ending == Ending::TimedOut)
        search.stoppedTries++;
    return outcome.ending == Ending::Finished ? outcome.text : "";
}

bool isInvalidAt(Operation *top, Location location) {
    WalkResult result = top->walk([&](Operation *op) {
        return WalkResult(op->getLoc() == location ? verify(op, /*verifyRecursively=*/false)
                                                   : success());
    });
    return result.wasInterrupted();
}

Explanation::Explanation(MLIRContext *context)
    : caller(findCaller(context)), deadline(start + std::min(timeForOneError(), timeLeftInRun())) {
    if (deadline - start > timeForOneError() / 10 && child.emplace(deadline).isInside())
        adoptContext(context, caller);
}

void Explanation::explainError(Conversion conversion, Location location, StringRef message) {
    Findings found;
    bool isSameError = false;
    Operation *subject = nullptr;
    bool isMismatch = isMaterializationError(message);
    replay(conversion, [&](Diagnostic &error, const diag_report *report, Operation *op) {
        isSameError = error.getLocation() == location && error.str() == message;
        if (!isSameError)
            return;
        subject = op;
        addNotes(found, notesOf(report), op);
        child->publish(toText(found));
    });
    if (!isSameError)
        child->publish("not explained: the conversion did not fail in the same way a second time");
    if (!subject)
        child->finish();

    bool isLegal = conversion.target->isLegal(subject).has_value();
    Search search =
        beginSearch(std::move(conversion), subject, caller, Clock::now() - start, deadline);
    search.isMismatch = isMismatch;
    if (isMismatch && search.hasPatterns && !isLegal)
        addReasonsAboutLeftover(found, search);
    searchAndFinish(*child, found, search, !isMismatch || !isLegal);
}

void Explanation::explainLeftover(Conversion conversion, Operation *op) {
    Findings found;
    Search search = beginSearch(std::move(conversion), op, caller, {}, deadline);
    search.isLeftover = true;
    addReasonsAboutLeftover(found, search);
    searchAndFinish(*child, found, search, true);
}

std::string Explanation::result() {
    if (!child)
        return "not explained: this run has reached " + describeLimit(true);
    Outcome outcome = child->wait();
    timeSpent += (Clock::now() - start).count();
    switch (outcome.ending) {
    case Ending::NotStarted:
        return "not explained: cannot start a child process: " + outcome.text;
    case Ending::Crashed:
        return outcome.text + "the explanation is incomplete: the process that made it crashed";
    case Ending::TimedOut:
        return outcome.text + "the explanation is incomplete: it reached " +
               describeLimit(deadline - start < timeForOneError());
    case Ending::Finished:
        break;
    }
    return outcome.text;
}

} // namespace libdiag::mlir_detail
