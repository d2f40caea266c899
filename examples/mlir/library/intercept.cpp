// Receives the calls that were meant for MLIR's pattern drivers and for PassManager::run.
//
// This file is compiled twice. For a shared MLIR, it defines MLIR's own symbols. The dynamic linker
// finds them here first, even for calls within libMLIR.so, and dlsym finds the originals. For a
// static MLIR, the linker's --wrap option sends calls of NAME to __wrap_NAME, and calls of
// __real_NAME to the original. CMakeLists.txt reads the names for --wrap from this file.
#include "library.h"

#include <mlir/Pass/Pass.h>
#include <mlir/Pass/PassManager.h>
#include <mlir/Transforms/GreedyPatternRewriteDriver.h>

#include <mutex>

#include <dlfcn.h>

// clang-format off
#define PARTIAL_ONE "_ZN4mlir22applyPartialConversionEPNS_9OperationERKNS_16ConversionTargetERKNS_23FrozenRewritePatternSetENS_16ConversionConfigE"
#define PARTIAL_MANY "_ZN4mlir22applyPartialConversionEN4llvm8ArrayRefIPNS_9OperationEEERKNS_16ConversionTargetERKNS_23FrozenRewritePatternSetENS_16ConversionConfigE"
#define FULL_ONE "_ZN4mlir19applyFullConversionEPNS_9OperationERKNS_16ConversionTargetERKNS_23FrozenRewritePatternSetENS_16ConversionConfigE"
#define FULL_MANY "_ZN4mlir19applyFullConversionEN4llvm8ArrayRefIPNS_9OperationEEERKNS_16ConversionTargetERKNS_23FrozenRewritePatternSetENS_16ConversionConfigE"
#define RUN_PASSES "_ZN4mlir11PassManager3runEPNS_9OperationE"
#if LLVM_VERSION_MAJOR >= 20
#define GREEDY_REGION "_ZN4mlir21applyPatternsGreedilyERNS_6RegionERKNS_23FrozenRewritePatternSetENS_19GreedyRewriteConfigEPb"
#define GREEDY_OPS "_ZN4mlir23applyOpPatternsGreedilyEN4llvm8ArrayRefIPNS_9OperationEEERKNS_23FrozenRewritePatternSetENS_19GreedyRewriteConfigEPbS9_"
#else
#define GREEDY_REGION "_ZN4mlir28applyPatternsAndFoldGreedilyERNS_6RegionERKNS_23FrozenRewritePatternSetENS_19GreedyRewriteConfigEPb"
#define GREEDY_OPS "_ZN4mlir22applyOpPatternsAndFoldEN4llvm8ArrayRefIPNS_9OperationEEERKNS_23FrozenRewritePatternSetENS_19GreedyRewriteConfigEPbS9_"
#endif
// clang-format on

// INTERCEPT declares `function` to receive the calls of `symbol`. ORIGINAL defines `function()` to
// return MLIR's function, which has the same type as `like`.
#define EXPORTED __attribute__((visibility("default")))
#ifdef DIAG_MLIR_WRAP
#define INTERCEPT(symbol, function, parameters) \
    EXPORTED LogicalResult function parameters __asm__("__wrap_" symbol)
#define ORIGINAL(symbol, function, like)                              \
    EXPORTED decltype(like) function##Real __asm__("__real_" symbol); \
    static decltype(like) *function() {                               \
        return function##Real;                                        \
    }
#else
#define INTERCEPT(symbol, function, parameters) \
    EXPORTED LogicalResult function parameters __asm__(symbol)
#define ORIGINAL(symbol, function, like)                     \
    static decltype(like) *function() {                      \
        static void *const found = dlsym(RTLD_NEXT, symbol); \
        return reinterpret_cast<decltype(like) *>(found);    \
    }
#endif

namespace libdiag::mlir_detail {

using Target = const ConversionTarget &;
using Patterns = const FrozenRewritePatternSet &;
INTERCEPT(PARTIAL_ONE, partialOne, (Operation *, Target, Patterns, ConversionConfig));
INTERCEPT(PARTIAL_MANY, partialMany, (ArrayRef<Operation *>, Target, Patterns, ConversionConfig));
INTERCEPT(FULL_ONE, fullOne, (Operation *, Target, Patterns, ConversionConfig));
INTERCEPT(FULL_MANY, fullMany, (ArrayRef<Operation *>, Target, Patterns, ConversionConfig));
INTERCEPT(GREEDY_REGION, greedyRegion, (Region &, Patterns, GreedyRewriteConfig, bool *));
INTERCEPT(GREEDY_OPS, greedyOps,
          (ArrayRef<Operation *>, Patterns, GreedyRewriteConfig, bool *, bool *));
INTERCEPT(RUN_PASSES, runPasses, (PassManager *, Operation *));

ORIGINAL(PARTIAL_MANY, originalPartial, partialMany)
ORIGINAL(FULL_MANY, originalFull, fullMany)
ORIGINAL(GREEDY_REGION, originalGreedyRegion, greedyRegion)
ORIGINAL(GREEDY_OPS, originalGreedyOps, greedyOps)
ORIGINAL(RUN_PASSES, originalRunPasses, runPasses)

namespace {

thread_local bool isThreadBypassed = false;

bool readSwitch(const char *name, bool byDefault) {
    StringRef value = getenv(name);
    return value.empty() ? byDefault : value != "0";
}

bool isActive() {
    static const bool isSwitchedOn = readSwitch("DIAG_MLIR", true);
    return isSwitchedOn && !isThreadBypassed;
}

// ---- Which pass is running ----

// The passes that this thread is running, outermost first.
thread_local std::vector<Pass *> runningPasses;

// The pass managers that have a PassTracer, and whether each is running. It is never destroyed,
// because a pass manager may be a global variable too.
struct Managers {
    std::mutex mutex;
    DenseMap<PassManager *, bool> isRunning;
};

Managers &managers() {
    static auto *all = new Managers;
    return *all;
}

// Keeps `runningPasses` up to date. Its pass manager owns it.
class PassTracer : public PassInstrumentation {
    PassManager *manager;

  public:
    explicit PassTracer(PassManager *manager) : manager(manager) {}
    ~PassTracer() override {
        std::lock_guard lock(managers().mutex);
        managers().isRunning.erase(manager);
    }
    void runBeforePass(Pass *pass, Operation *) override {
        runningPasses.push_back(pass);
    }
    void runAfterPass(Pass *pass, Operation *) override {
        if (!runningPasses.empty() && runningPasses.back() == pass)
            runningPasses.pop_back();
    }
    void runAfterPassFailed(Pass *pass, Operation *op) override {
        runAfterPass(pass, op);
    }
};

void setRunning(PassManager *manager, bool isRunning) {
    std::lock_guard lock(managers().mutex);
    if (!managers().isRunning.contains(manager))
        manager->addInstrumentation(std::make_unique<PassTracer>(manager));
    managers().isRunning[manager] = isRunning;
}

// ---- The drivers ----

LogicalResult convert(const Conversion &conversion, ConversionConfig config) {
    static const bool explainsLeftovers = readSwitch("DIAG_MLIR_LEFTOVERS", false);
    if (!isActive() || conversion.roots.empty())
        return runDriver(conversion, config);
    if (explainsLeftovers && !conversion.isFull)
        return convertAndExplainLeftovers(conversion, config);
    return convertAndExplainError(conversion, config);
}

LogicalResult rewriteGreedily(GreedyRewriteConfig &config, function_ref<LogicalResult()> drive) {
    if (!isActive())
        return drive();
#if LLVM_VERSION_MAJOR >= 21
    return watchForLoops(config.getListener(), [&](RewriterBase::Listener *listener) {
        config.setListener(listener);
        return drive();
    });
#else
    return watchForLoops(config.listener, [&](RewriterBase::Listener *listener) {
        config.listener = listener;
        return drive();
    });
#endif
}

} // namespace

Caller findCaller(MLIRContext *context) {
    Caller caller;
    if (!runningPasses.empty()) {
        StringRef flag = runningPasses.back()->getArgument();
        caller.pass = flag.empty() ? runningPasses.back()->getName().str() : "--" + flag.str();
    }
    std::lock_guard lock(managers().mutex);
    for (auto [manager, isRunning] : managers().isRunning)
        caller.runningManagers += isRunning && manager->getContext() == context;
    return caller;
}

LogicalResult runDriver(const Conversion &conversion, ConversionConfig config) {
    auto *drive = conversion.isFull ? originalFull() : originalPartial();
    return drive(conversion.roots, *conversion.target, conversion.patterns, config);
}

LogicalResult partialOne(Operation *op, Target target, Patterns patterns, ConversionConfig config) {
    return convert({{op}, &target, patterns, false}, config);
}

LogicalResult partialMany(ArrayRef<Operation *> ops, Target target, Patterns patterns,
                          ConversionConfig config) {
    return convert({SmallVector<Operation *>(ops), &target, patterns, false}, config);
}

LogicalResult fullOne(Operation *op, Target target, Patterns patterns, ConversionConfig config) {
    return convert({{op}, &target, patterns, true}, config);
}

LogicalResult fullMany(ArrayRef<Operation *> ops, Target target, Patterns patterns,
                       ConversionConfig config) {
    return convert({SmallVector<Operation *>(ops), &target, patterns, true}, config);
}

LogicalResult greedyRegion(Region &region, Patterns patterns, GreedyRewriteConfig config,
                           bool *changed) {
    return rewriteGreedily(
        config, [&] { return originalGreedyRegion()(region, patterns, config, changed); });
}

LogicalResult greedyOps(ArrayRef<Operation *> ops, Patterns patterns, GreedyRewriteConfig config,
                        bool *changed, bool *allErased) {
    return rewriteGreedily(
        config, [&] { return originalGreedyOps()(ops, patterns, config, changed, allErased); });
}

LogicalResult runPasses(PassManager *manager, Operation *op) {
    if (!isActive())
        return originalRunPasses()(manager, op);
    size_t depth = runningPasses.size();
    setRunning(manager, true);
    LogicalResult result = originalRunPasses()(manager, op);
    setRunning(manager, false);
    runningPasses.resize(depth); // crash recovery may have jumped out of a pass
    return result;
}

} // namespace libdiag::mlir_detail

// explainer.h describes this function. The link options also name it, to pull this file in.
extern "C" EXPORTED bool libdiag_mlir_bypass(bool isBypassed) {
    return std::exchange(libdiag::mlir_detail::isThreadBypassed, isBypassed);
}
