// Runs and judges one trial of the search for a missing pass.
//
// That the subject is gone proves little: lowering it to LLVM removes it too, but is no help on the
// way to EmitC. So the function must survive and verify, and the conversion must then accept
// whatever replaced the subject.
#include "pass_trial.h"
#include "../explainer/materialization.h"
#include "../explainer/run.h"

#include <llvm/ADT/SetVector.h>
#include <mlir/IR/BuiltinOps.h>
#include <mlir/IR/Iterators.h>
#include <mlir/IR/SymbolTable.h>
#include <mlir/IR/Verifier.h>
#include <mlir/Interfaces/SideEffectInterfaces.h>
#include <mlir/Pass/Pass.h>
#include <mlir/Pass/PassManager.h>

namespace libdiag::mlir_detail {
namespace {

// How to ask for passes on a command line.
struct Request {
    SmallVector<std::string> options;  // such as "--lower-affine"
    SmallVector<std::string> pipeline; // the same for --pass-pipeline, such as "func.func(cse)"
    bool needsPipeline = false; // mlir-opt nests a pass only if it is for one kind of operation
    bool isOnTop = true;        // every pass ran on the outermost operation

    // Adds a pass that ran on `anchor`.
    void add(StringRef pass, Operation *anchor) {
        auto [name, settings] = pass.rtrim('}').split('{');
        options.push_back(("--" + name + (settings.empty() ? "" : "=") + settings).str());
        std::string nested = pass.str();
        for (Operation *op = anchor; op->getParentOp(); op = op->getParentOp())
            nested = (op->getName().getStringRef() + "(" + nested + ")").str();
        pipeline.push_back(nested);
        isOnTop &= anchor->getParentOp() == nullptr;
    }

    std::string toFlags(const Search &search) const {
        if (needsPipeline)
            return llvm::join(pipeline, ",") + " in your --pass-pipeline";
        // If the failing pass runs on each function, the user would put the new pass there too. But
        // that is not what was tested, and some passes work only on a module.
        bool isNested = search.function != search.top &&
                        llvm::is_contained(search.conversion.roots, search.function);
        return llvm::join(options, " ") + (isNested && isOnTop ? " on the whole module" : "");
    }
};

// Runs a pass on the outermost operation around `function` that it accepts, and adds the pass to
// `request`. Returns false if the pass failed.
bool runPass(const std::string &pass, Operation *function, Request &request) {
    SmallVector<Operation *> anchors;
    for (Operation *op = function; op; op = op->getParentOp())
        anchors.push_back(op);
    bool isMisplaced = false;
    ScopedDiagnosticHandler listen(function->getContext(), [&](Diagnostic &diagnostic) {
        isMisplaced |= StringRef(diagnostic.str()).contains(" to schedule ");
    });
    for (Operation *anchor : llvm::reverse(anchors)) {
        PassManager manager(anchor->getName());
        manager.enableVerifier(false); // the rest of the module may be incomplete
        if (failed(parsePassPipeline(pass, manager, llvm::nulls())))
            continue;
        if (succeeded(manager.run(anchor))) {
            request.add(pass, anchor);
            return true;
        }
        if (!std::exchange(isMisplaced, false))
            break;
        request.needsPipeline = true;
    }
    return false;
}

// addKeepers gives a user to every unused result, and to a subject such as an allocation that is
// only stored to. Otherwise any pass that removes dead code would seem to fix the conversion.
constexpr llvm::StringLiteral keeperName = "libdiag.keep";

void addKeepers(Operation *function, function_ref<bool(Operation *)> isSubject) {
    function->getContext()->allowUnregisteredDialects();
    function->walk([&](Operation *op) {
        if (op == function || op->getNumResults() == 0 || op->hasTrait<OpTrait::IsTerminator>() ||
            (!op->use_empty() && (!isSubject(op) || isMemoryEffectFree(op))))
            return;
        OperationState state(op->getLoc(), keeperName);
        state.addOperands(op->getResults());
        OpBuilder builder(op->getContext());
        builder.setInsertionPointAfter(op);
        builder.create(state);
    });
}

// Removes those users again, with the casts that a pass added only for them.
void removeKeepers(Operation *top) {
    top->walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
        if (op->getName().getStringRef() == keeperName ||
            (op->use_empty() && isa<UnrealizedConversionCastOp>(op)))
            op->erase();
    });
}

using Kinds = llvm::SetVector<OperationName>;

Kinds kindsIn(Operation *top, function_ref<bool(Operation *)> isWanted) {
    Kinds kinds;
    top->walk([&](Operation *op) {
        if (isWanted(op))
            kinds.insert(op->getName());
    });
    return kinds;
}

// Returns whether `kind` belongs to a backend that the failing pass does not lower to. Some targets
// accept every operation that they do not know, so legality is no guide.
bool isForAnotherBackend(const Search &search, OperationName kind) {
    StringRef dialect = kind.getDialectNamespace();
    return isBackend(dialect) && !search.pass.contains(dialect) &&
           search.conversion.target->getOpAction(kind) !=
               ConversionTarget::LegalizationAction::Legal;
}

// A conversion may have patterns for a dialect that is not loaded until a tried pass needs it.
// Loading a dialect frees the OperationName of each of its operations and makes a new one, so such
// patterns would never match. Construct this before the passes run, and call `refile` afterwards.
class UnloadedPatterns {
    using Lists = FrozenRewritePatternSet::OpSpecificNativePatternListT;
    Lists &lists;
    std::vector<std::pair<std::string, OperationName>> roots; // those that are not registered
    std::vector<std::unique_ptr<RewritePattern>> proxies;

    struct Proxy : RewritePattern {
        const RewritePattern &original;
        Proxy(const RewritePattern &original, StringRef root, MLIRContext *context)
            : RewritePattern(root, original.getBenefit(), context), original(original) {}
        LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const override {
            return original.matchAndRewrite(op, rewriter);
        }
    };

  public:
    explicit UnloadedPatterns(const FrozenRewritePatternSet &patterns)
        : lists(const_cast<Lists &>(patterns.getOpSpecificNativePatterns())) {
        for (const auto &list : lists)
            if (!list.first.isRegistered())
                roots.emplace_back(list.first.getStringRef().str(), list.first);
    }

    // Replaces each pattern whose root has been registered with a proxy that has the new root.
    void refile(MLIRContext *context) {
        Lists fresh;
        for (const auto &[name, old] : roots) {
            if (auto root = RegisteredOperationName::lookup(name, context)) {
                for (const RewritePattern *pattern : lists.lookup(old))
                    fresh[*root].push_back(
                        proxies.emplace_back(std::make_unique<Proxy>(*pattern, name, context))
                            .get());
                lists.erase(old);
            }
        }
        lists.insert(fresh.begin(), fresh.end());
    }
};

bool containsOp(Operation *top, function_ref<bool(Operation *)> fits) {
    return !kindsIn(top, fits).empty();
}

// Returns whether `old`, which may have been freed, is still in `top`.
bool survives(Operation *top, NamedOp old) {
    return containsOp(top, [&](Operation *op) { return NamedOp(op, op->getName()) == old; });
}

// Runs `passes` on the subject's function, and returns their flags. Returns "" if one fails, or
// does not leave a valid function and the conversion's roots.
std::string runPasses(const Search &search, ArrayRef<std::string> passes,
                      function_ref<bool(Operation *)> isSubject) {
    // If the subject is itself at the top level, a pass is meant to replace it.
    Operation *function = search.function == search.subject && search.subject != search.top
                              ? search.subject->getParentOp()
                              : search.function;
    SmallVector<NamedOp> needed = {{function, function->getName()}};
    for (Operation *root : search.conversion.roots)
        needed.emplace_back(root, root->getName());
    Request request;
    for (const std::string &pass : passes) {
        // Bufferization rejects an unknown user of a tensor, and does not remove dead code anyway.
        if (!StringRef(pass).contains("bufferize"))
            addKeepers(function, isSubject);
        bool hasRun = runPass(pass, function, request);
        removeKeepers(search.top);
        if (!hasRun || !llvm::all_of(needed, [&](NamedOp op) { return survives(search.top, op); }))
            return "";
    }
    return succeeded(verify(function)) ? request.toFlags(search) : "";
}

std::string listInQuotes(const Kinds &kinds) {
    return llvm::join(llvm::map_range(kinds, inQuotes<OperationName>), ", ");
}

// The operations other than the subject that fail, with the location of the first of each kind.
using Failures = llvm::MapVector<OperationName, Location>;

std::string listWithLines(const Failures &failures) {
    SmallVector<std::string> items;
    for (auto [kind, location] : failures) {
        auto place = location->findInstanceOf<FileLineColLoc>();
        items.push_back(inQuotes(kind) +
                        (place ? " (from line " + std::to_string(place.getLine()) + ")" : ""));
    }
    return llvm::join(items, ", ");
}

// Adds the operations that the conversion made and that fail the verifier. A module is not checked,
// because the search has taken functions out of it.
void addInvalidOps(Failures &failures, Operation *top, const Kinds &before) {
    top->walk([&](Operation *op) {
        if (!before.contains(op->getName()) && !op->hasTrait<OpTrait::SymbolTable>() &&
            failed(verify(op, /*verifyRecursively=*/false)))
            failures.insert({op->getName(), op->getLoc()});
    });
}

// Runs the conversion, and returns whether it succeeded. The function may have faults other than
// the subject, which a pass cannot be expected to fix too. So when an operation fails that is not
// at `subject` and is of one of the kinds in `excusable`, this adds its kind to `excused`, makes
// that kind legal, and converts again.
bool convertExcusing(Conversion conversion, Location subject, const Kinds &excusable,
                     Failures &excused) {
    constexpr size_t mostExcused = 8;
    const ConversionTarget &original = *conversion.target;
    ConversionTarget lenient = original;
    conversion.target = &lenient;
    std::string error;
    Location location = subject;
    ScopedDiagnosticHandler listen(subject.getContext(), [&](Diagnostic &diagnostic) {
        error = diagnostic.str();
        location = diagnostic.getLocation();
    });
    while (failed(runDriver(conversion))) {
        // Casts are added only after every operation is legal. An excused operation keeps its old
        // types, so it often needs a cast that the pass cannot make.
        if (isMaterializationError(error))
            return !excused.empty();
        auto kind = llvm::find_if(excusable, [&](OperationName name) {
            return StringRef(error).starts_with("failed to legalize operation " + inQuotes(name));
        });
        if (location == subject || kind == excusable.end() || excused.size() == mostExcused ||
            !excused.insert({*kind, location}).second)
            return false;
        lenient.addDynamicallyLegalOp(*kind, [&](Operation *op) {
            return op->getLoc() != subject || original.isLegal(op).has_value();
        });
    }
    return true;
}

// Runs `passes`, which may be none, and then the conversion, and judges the result. This ruins the
// IR.
Trial runTrial(const Search &search, ArrayRef<std::string> passes) {
    Operation *top = search.top;
    Location location = search.subject->getLoc();
    OperationName kind = search.subject->getName();
    bool hasResults = search.subject->getNumResults() > 0;
    Kinds before = kindsIn(top, [](Operation *) { return true; });
    auto isAtSubject = [&](Operation *op) { return op->getLoc() == location; };
    auto isSubject = [&](Operation *op) { return op->getName() == kind && isAtSubject(op); };
    auto isLeft = [&](Operation *op) { return !search.conversion.target->isLegal(op); };

    Trial trial;
    UnloadedPatterns unloaded(search.conversion.patterns);
    trial.flags = runPasses(search, passes, isSubject);
    if (trial.flags.empty() && !passes.empty())
        return {};
    Kinds added = kindsIn(top, [&](Operation *op) { return !before.contains(op->getName()); });
    bool wasDeadCode = !hasResults && !containsOp(top, isAtSubject);
    if (wasDeadCode ||
        llvm::any_of(added, [&](OperationName op) { return isForAnotherBackend(search, op); }))
        return {};

    trial.verdict = containsOp(top, isSubject) ? Verdict::NoHelp : Verdict::RemovesSubject;
    unloaded.refile(top->getContext());
    Failures excused;
    bool mayExcuse = !search.isLeftover && !search.isMismatch;
    bool isConverted =
        convertExcusing(search.conversion, location, mayExcuse ? before : Kinds(), excused);
    Kinds addedAndLeft =
        kindsIn(top, [&](Operation *op) { return added.contains(op->getName()) && isLeft(op); });
    trial.others = listInQuotes(addedAndLeft);
    // Leaving 'linalg.generic' in the place of 'linalg.matmul' only renames the problem.
    bool isRenamed = excused.empty() && llvm::any_of(addedAndLeft, [&](OperationName op) {
                         return op.getDialectNamespace() == kind.getDialectNamespace();
                     });
    auto isSubjectLeft = [&](Operation *op) { return isSubject(op) && isLeft(op); };
    if (!isConverted || isRenamed || (search.isLeftover && containsOp(top, isSubjectLeft)))
        return trial;
    if (isInvalidAt(top, location))
        return {};
    if (mayExcuse && excused.empty())
        addInvalidOps(excused, top, before);
    bool addsCall =
        llvm::any_of(added, [](OperationName op) { return op.stripDialect() == "call"; });
    if (!excused.empty())
        return addsCall ? trial : Trial{Verdict::AnotherFails, trial.flags, listWithLines(excused)};
    trial.verdict = addsCall ? Verdict::WorksWithLibrary : Verdict::Works;
    if (!trial.others.empty())
        trial.verdict = Verdict::WorksButLeavesOthers;
    return trial;
}

} // namespace

bool isBackend(StringRef dialect) {
    return llvm::is_contained({"emitc", "llvm", "nvvm", "rocdl", "spirv"}, dialect);
}

// The child sends the trial back as text: the verdict as one digit, and then the other fields.
Trial tryPasses(Search &search, ArrayRef<std::string> passes) {
    std::string text = tryInChild(search, [&](Child &child) {
        Trial trial = runTrial(search, passes);
        child.publish(std::to_string(static_cast<int>(trial.verdict)) + trial.flags + "\n" +
                      trial.others);
    });
    if (text.empty())
        return {};
    auto [flags, others] = StringRef(text).drop_front().split('\n');
    return {static_cast<Verdict>(text[0] - '0'), flags.str(), others.str()};
}

} // namespace libdiag::mlir_detail
