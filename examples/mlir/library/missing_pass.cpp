// Looks for a pass that should have run before the one that failed. Each registered pass whose name
// suggests a rewrite is run on the subject's function, and then the conversion is run again.
//
// That the subject is gone proves little: lowering it to LLVM removes it too, but is no help on the
// way to EmitC. So the function must survive and verify, and the conversion must then succeed.
#include "../explainer/run.h"
#include "library.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/CommandLine.h>
#include <mlir/IR/BuiltinOps.h>
#include <mlir/IR/Iterators.h>
#include <mlir/IR/SymbolTable.h>
#include <mlir/IR/Verifier.h>
#include <mlir/Interfaces/SideEffectInterfaces.h>
#include <mlir/Pass/Pass.h>
#include <mlir/Pass/PassManager.h>

namespace libdiag::mlir_detail {
namespace {

// ---- Which passes to try ----

bool containsAny(StringRef text, std::initializer_list<const char *> words) {
    return llvm::any_of(words, [&](const char *word) { return text.contains_insensitive(word); });
}

bool suggestsRewrite(StringRef pass) {
    return containsAny(pass,
                       {"-to-",     "bufferiz",  "canonicaliz", "convert", "decompos", "desugar",
                        "eliminat", "emulat",    "expand",      "flatten", "fold",     "generaliz",
                        "infer",    "inline",    "legaliz",     "lower",   "map-",     "normaliz",
                        "outlin",   "reconcile", "resolve",     "rewrite", "simplif",  "unroll"}) &&
           !containsAny(pass, {"binary", "dump", "print", "serializ", "test-", "transform-"});
}

// Ranks a pass for an operation; lower is likelier. The canonicalizer comes first, because many
// passes also fold, and would take the credit for that. Then come the passes whose names mention
// the operation or its dialect, as "lower-affine" does for 'affine.apply'.
int rankOf(StringRef pass, OperationName op) {
    if (pass == "canonicalize")
        return 0;
    if (pass.contains("fold")) // an optimization helps only in special cases
        return 9;
    StringRef source = pass.split("-to-").first;
    auto mentions = [&](StringRef name) {
        std::string words = name.str();
        std::replace(words.begin(), words.end(), '_', '-');
        return source.contains(words);
    };
    bool isLowering = containsAny(pass, {"-to-", "expand", "lower"});
    return 8 - 4 * mentions(op.getDialectNamespace()) - 2 * isLowering -
           mentions(op.stripDialect());
}

// Returns the passes to try, the likeliest first. MLIR's registry cannot be listed, but a
// PassPipelineCLParser adds a command-line option for each registered pass.
std::vector<std::string> listCandidates(const Search &search) {
    std::optional<PassPipelineCLParser> parser;
    if (llvm::cl::getRegisteredOptions().count("pass-pipeline") == 0)
        parser.emplace("", "");
    std::vector<std::string> passes;
    for (const auto &[name, option] : llvm::cl::getRegisteredOptions())
        if (PassInfo::lookup(name) && suggestsRewrite(name) && name != search.pass.ltrim('-'))
            passes.push_back(name.str());
    if (llvm::is_contained(passes, "one-shot-bufferize")) // it is usually run with this option
        passes.emplace_back("one-shot-bufferize{bufferize-function-boundaries}");
    OperationName op = search.subject->getName();
    llvm::sort(passes, [&](StringRef a, StringRef b) {
        return std::pair(rankOf(a, op), a) < std::pair(rankOf(b, op), b);
    });
    return passes;
}

// ---- One try, in its own process ----

// Runs a pass on the outermost operation around `function` that it accepts. Returns how to ask for
// that on a command line, or "" if the pass failed.
std::string runPass(const std::string &pass, Operation *function) {
    SmallVector<Operation *> anchors;
    for (Operation *op = function; op; op = op->getParentOp())
        anchors.push_back(op);
    bool isMisplaced = false;
    ScopedDiagnosticHandler listen(function->getContext(), [&](Diagnostic &diagnostic) {
        isMisplaced |= StringRef(diagnostic.str()).contains(" to schedule ");
    });
    bool needsNesting = false; // mlir-opt nests a pass only if it is for one kind of operation
    for (Operation *anchor : llvm::reverse(anchors)) {
        PassManager manager(anchor->getName());
        manager.enableVerifier(false); // the rest of the module may be incomplete
        if (failed(parsePassPipeline(pass, manager, llvm::nulls())))
            continue;
        if (succeeded(manager.run(anchor))) {
            auto [name, options] = StringRef(pass).rtrim('}').split('{');
            return ("--" + name + (options.empty() ? "" : "=") + options).str() +
                   (needsNesting ? " (nested in " + inQuotes(anchor->getName()) + ")" : "");
        }
        if (!std::exchange(isMisplaced, false))
            break;
        needsNesting = true;
    }
    return "";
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

// Returns whether a pipeline ends in this dialect.
bool isBackend(StringRef dialect) {
    return llvm::is_contained({"emitc", "llvm", "nvvm", "rocdl", "spirv"}, dialect);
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

// What a try found, from best to worst.
enum class Verdict {
    Works,
    WorksWithLibrary,     // the subject became a call, so the user would have to supply a library
    WorksButLeavesOthers, // the conversion succeeds, but leaves operations that the passes made
    RemovesSubject,       // the subject is gone, but the conversion still fails
    NoHelp
};

struct Trial {
    Verdict verdict = Verdict::NoHelp;
    std::string flags;  // how to run the passes
    std::string others; // the new kinds of operation that are not legal, in quotes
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
    std::string flags;
    for (const std::string &pass : passes) {
        // Bufferization rejects an unknown user of a tensor, and does not remove dead code anyway.
        if (!StringRef(pass).contains("bufferize"))
            addKeepers(function, isSubject);
        std::string flag = runPass(pass, function);
        removeKeepers(search.top);
        if (flag.empty() ||
            !llvm::all_of(needed, [&](NamedOp op) { return survives(search.top, op); }))
            return "";
        flags += (flags.empty() ? "" : " and ") + flag;
    }
    return succeeded(verify(function)) ? flags : "";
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
    bool isConverted = succeeded(runDriver(search.conversion));
    for (OperationName other : kindsIn(top, isLeft))
        if (added.contains(other))
            trial.others += (trial.others.empty() ? "" : ", ") + inQuotes(other);
    auto isSubjectLeft = [&](Operation *op) { return isSubject(op) && isLeft(op); };
    if (!isConverted || (search.isLeftover && containsOp(top, isSubjectLeft)))
        return trial;
    // A pattern may build an invalid operation, which makes the pass fail after its conversion.
    auto isBroken = [&](Operation *op) {
        return isAtSubject(op) && failed(verify(op, /*verifyRecursively=*/false));
    };
    if (containsOp(top, isBroken))
        return {};
    bool addsCall =
        llvm::any_of(added, [](OperationName op) { return op.stripDialect() == "call"; });
    trial.verdict = addsCall ? Verdict::WorksWithLibrary : Verdict::Works;
    if (!trial.others.empty())
        trial.verdict = Verdict::WorksButLeavesOthers;
    return trial;
}

// ---- The search ----

// Calls runTrial in a child process, which sends the verdict back as one digit before the text.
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

// Returns whether `pass` may lower one of the operations that an earlier trial left. A pass that
// lowers to a backend is not tried, because it would do the failing pass's own job.
bool mayContinue(StringRef pass, const Trial &earlier) {
    auto [source, destination] = pass.split("-to-");
    return !isBackend(destination) &&
           llvm::any_of(llvm::split(earlier.others, ", "), [&, source = source](StringRef kind) {
               return source.contains(kind.ltrim('\'').split('.').first);
           });
}

// Returns the best trial of one pass or two. Two are tried if the first lowers the subject only
// halfway, as 'affine.for' needs --lower-affine and then --convert-scf-to-cf.
Trial findBest(Search &search) {
    std::vector<std::string> candidates = listCandidates(search);
    Trial best;
    std::vector<std::pair<std::string, Trial>> halfway;
    for (const std::string &pass : candidates) {
        Trial trial = tryPasses(search, pass);
        if (trial.verdict == Verdict::Works)
            return trial;
        if (trial.verdict < best.verdict)
            best = trial;
        if (trial.verdict != Verdict::NoHelp && !trial.others.empty())
            halfway.emplace_back(pass, trial);
    }
    for (const auto &[first, trial] : ArrayRef(halfway).take_front(4))
        for (const std::string &second : candidates)
            if (second != first && mayContinue(second, trial))
                if (Trial both = tryPasses(search, {first, second}); both.verdict == Verdict::Works)
                    return both;
    return best;
}

} // namespace

std::string findMissingPass(Search &search) {
    // If the conversion succeeds with no extra pass, then every pass would seem to help.
    if (tryPasses(search, {}).verdict != Verdict::NoHelp)
        return "";
    Trial best = findBest(search);
    // If the failing pass is meant to convert the subject, then a pass that lowers the subject to
    // something else only avoids the problem, as --convert-scf-to-cf does for
    // --convert-scf-to-openmp.
    bool mayLeaveOthers = search.isLeftover || !search.hasPatterns;
    if (best.verdict > (mayLeaveOthers ? Verdict::WorksButLeavesOthers : Verdict::WorksWithLibrary))
        return "";
    auto name = search.function->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
    std::string text = "run " + best.flags + " first: ";
    text += search.isLeftover ? "it is then no longer left" : "the conversion then succeeds";
    text += name ? " in @" + name.str() : "";
    return best.others.empty() ? text : text + ", but " + best.others + " would remain";
}

} // namespace libdiag::mlir_detail
