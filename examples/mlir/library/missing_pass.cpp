// Looks for a pass that should have run before the one that failed. Each registered pass whose name
// suggests a rewrite is run on the subject's function, and then the conversion is run again.
#include "pass_trial.h"

#include <llvm/Support/CommandLine.h>
#include <mlir/IR/SymbolTable.h>
#include <mlir/Pass/Pass.h>
#include <mlir/Pass/PassRegistry.h>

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

// ---- The search ----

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

// Says what happened to the conversion in a trial that helped.
std::string describeEffect(const Search &search, const Trial &trial) {
    auto name = search.function->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
    std::string where = name ? " in @" + name.str() : "";
    if (trial.verdict == Verdict::AnotherFails)
        return "that fixes this error, but " + trial.others + " will also fail" + where;
    std::string text =
        search.isLeftover ? "this operation is then gone" : "the conversion then succeeds" + where;
    return trial.others.empty() ? text
                                : text + ", but the added pass creates " + trial.others +
                                      ", which you must also lower";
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
    if (best.verdict >= Verdict::RemovesSubject ||
        (best.verdict == Verdict::WorksButLeavesOthers && !mayLeaveOthers))
        return "";
    return "run " + best.flags + " first: " + describeEffect(search, best);
}

} // namespace libdiag::mlir_detail
