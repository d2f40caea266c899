// foo-opt is a small compiler with passes of its own, for testing the diag-mlir library. It lowers
// the operations "foo.*" to "bar.*". Some of its patterns misbehave on purpose.
#include <diag/mlir/explainer.h>

#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Pass/Pass.h>
#include <mlir/Tools/mlir-opt/MlirOptMain.h>

#include <fstream>

#include <dlfcn.h>
#include <unistd.h>

// With FOO_NO_FORK set, fork fails as it does when a process limit is reached.
extern "C" pid_t fork() noexcept {
    if (!getenv("FOO_NO_FORK"))
        return reinterpret_cast<pid_t (*)()>(dlsym(RTLD_NEXT, "fork"))();
    errno = EAGAIN;
    return -1;
}

namespace {
using namespace mlir;

pid_t firstProcess;

// Does what the string attribute `name` of `op` says, if there is one.
void misbehave(Operation *op, StringRef name) {
    auto attribute = op->getAttrOfType<StringAttr>(name);
    StringRef action = attribute ? attribute.getValue() : "";
    if (action == "crash")
        abort();
    if (action == "exit")
        exit(0);
    if (action == "fatal")
        llvm::report_fatal_error("a fatal error");
    if (action == "write") {
        std::ofstream("written") << "text";
        llvm::outs() << "printed\n";
        llvm::outs().flush();
        llvm::errs() << "printed\n";
    }
    while (action == "hang")
        pause();
}

LogicalResult rename(Operation *op, StringRef name, ValueRange operands, TypeRange types,
                     PatternRewriter &rewriter) {
    OperationState state(op->getLoc(), name, operands, types);
    rewriter.replaceOp(op, rewriter.create(state));
    return success();
}

// A pattern that is given as a name and a function.
class Rule : public ConversionPattern {
  public:
    using Body = std::function<LogicalResult(Operation *, ValueRange, PatternRewriter &)>;
    Rule(const TypeConverter &types, MLIRContext *context, StringRef name, StringRef root,
         Body body)
        : ConversionPattern(types, root, 1, context), body(std::move(body)) {
        setDebugName(name);
    }
    using ConversionPattern::matchAndRewrite;
    LogicalResult matchAndRewrite(Operation *op, ArrayRef<Value> operands,
                                  ConversionPatternRewriter &rewriter) const override {
        return body(op, operands, rewriter);
    }

  private:
    Body body;
};

// Converts only a static shape, and does not say so.
LogicalResult lowerLoad(Operation *op, ValueRange operands, PatternRewriter &rewriter) {
    if (getpid() != firstProcess)
        misbehave(op, "in_replay");
    if (!cast<ShapedType>(operands[0].getType()).hasStaticShape())
        return failure();
    misbehave(op, "if_static");
    return rename(op, "bar.load", operands, op->getResultTypes(), rewriter);
}

// The conversion from foo to bar. The type f16 has no conversion, and i64 becomes i32.
struct Lowering {
    TypeConverter types;
    ConversionTarget target;
    RewritePatternSet patterns;

    explicit Lowering(MLIRContext *context) : target(*context), patterns(context) {
        types.addConversion([](Type type) -> Type {
            if (type.isInteger(64))
                return IntegerType::get(type.getContext(), 32);
            return type.isF16() ? Type() : type;
        });
        target.addIllegalDialect("foo");
        target.addIllegalOp(OperationName("arith.muli", context));
        target.addLegalDialect("bar");
        target.addDynamicallyLegalOp(OperationName("bar.narrow", context), [](Operation *op) {
            return !op->getResult(0).getType().isF64();
        });
        auto add = [&](StringRef name, StringRef root, const Rule::Body &body) {
            patterns.add<Rule>(types, context, name, root, body);
        };
        auto renameTo = [this](const char *name) {
            return [=](Operation *op, ValueRange operands, PatternRewriter &rewriter) {
                SmallVector<Type> results;
                if (op->getNumRegions() > 0 ||
                    failed(types.convertTypes(op->getResultTypes(), results)))
                    return failure();
                return rename(op, name, operands, results, rewriter);
            };
        };
        add("LowerLoad", "foo.load", lowerLoad);
        add("LowerValue", "foo.value", renameTo("bar.value"));
        add("LowerNarrow", "foo.narrow", renameTo("bar.narrow"));
        add("LowerScale", "arith.muli",
            [=](Operation *op, ValueRange values, PatternRewriter &rewriter) {
                bool isByConstant = values[1].getDefiningOp<arith::ConstantOp>() != nullptr;
                return isByConstant ? renameTo("bar.scale")(op, values, rewriter) : failure();
            });
        add("LowerOdd", "foo.odd", [](Operation *op, ValueRange, PatternRewriter &rewriter) {
            return rewriter.notifyMatchFailure(op, "it is odd");
        });
        add("LowerLoud", "foo.loud", [](Operation *op, ValueRange, PatternRewriter &) {
            return LogicalResult(op->emitError("it is too loud"));
        });
        add("LowerLater", "foo.later",
            [=](Operation *op, ValueRange values, PatternRewriter &rewriter) {
                static int calls = 0;
                return calls++ == 0 ? failure() : renameTo("bar.later")(op, values, rewriter);
            });
    }
};

// Replaces one kind of operation with another, until the attribute "rounds" has counted down to 0.
struct Swap : RewritePattern {
    StringRef to;
    Swap(MLIRContext *context, StringRef name, StringRef from, StringRef to)
        : RewritePattern(from, 1, context), to(to) {
        setDebugName(name);
    }
    LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const override {
        auto rounds = op->getAttrOfType<IntegerAttr>("rounds");
        if (rounds && rounds.getInt() == 0)
            return failure();
        OperationState state(op->getLoc(), to, op->getOperands(), op->getResultTypes());
        if (rounds)
            state.addAttribute("rounds", rewriter.getI64IntegerAttr(rounds.getInt() - 1));
        rewriter.replaceOp(op, rewriter.create(state));
        return success();
    }
};

void rewriteGreedily(Operation *op, RewritePatternSet patterns) {
#if LLVM_VERSION_MAJOR >= 20
    (void)applyPatternsGreedily(op, std::move(patterns));
#else
    (void)applyPatternsAndFoldGreedily(op, std::move(patterns));
#endif
}

LogicalResult lower(Operation *op) {
    Lowering lowering(op->getContext());
    return applyPartialConversion(op, lowering.target, std::move(lowering.patterns));
}

LogicalResult desugar(Operation *op) {
    RewritePatternSet patterns(op->getContext());
    patterns.add<Swap>(op->getContext(), "Desugar", "foo.sugar", "foo.value");
    rewriteGreedily(op, std::move(patterns));
    return success();
}

LogicalResult pingPong(Operation *op) {
    RewritePatternSet patterns(op->getContext());
    patterns.add<Swap>(op->getContext(), "Ping", "foo.ping", "foo.pong");
    patterns.add<Swap>(op->getContext(), "Pong", "foo.pong", "foo.ping");
    rewriteGreedily(op, std::move(patterns));
    return success();
}

// Uses its own explainer and engine, and prints their reports to stderr all at once. It also asks
// about each "foo.odd" afterwards, which makes the explainer copy IR.
LogicalResult lowerDirectly(Operation *op) {
    Lowering lowering(op->getContext());
    diag_engine *engine = diag_engine_new(nullptr);
    diag_capture *capture = diag_capture_begin(engine);
    {
        libdiag::MlirExplainer why(engine, op->getContext());
        (void)why.applyPartialConversion(op, lowering.target, std::move(lowering.patterns));
        op->walk([&](Operation *left) {
            if (left->getName().getStringRef() != "foo.odd")
                return;
            diag_report *report = diag_remark(engine, why.locate(left->getLoc()), "asked again");
            why.explain(left, report);
            diag_emit(report);
        });
    }
    (void)fputs(diag_capture_text(capture, nullptr), stderr);
    diag_capture_drop(capture);
    diag_engine_free(engine);
    return success();
}

template <LogicalResult (*body)(Operation *)>
struct FooPass : PassWrapper<FooPass<body>, OperationPass<func::FuncOp>> {
    MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FooPass)
    StringRef argument;
    explicit FooPass(StringRef argument) : argument(argument) {}
    StringRef getArgument() const override {
        return argument;
    }
    void runOnOperation() override {
        if (failed(body(this->getOperation())))
            this->signalPassFailure();
    }
};

template <LogicalResult (*body)(Operation *)> void addPass(StringRef argument) {
    registerPass([=] { return std::make_unique<FooPass<body>>(argument); });
}

} // namespace

int main(int argc, char **argv) {
    firstProcess = getpid();
    addPass<lower>("foo-lower");
    addPass<desugar>("foo-desugar");
    addPass<pingPong>("foo-ping-pong");
    addPass<lowerDirectly>("foo-direct");
    DialectRegistry registry;
    registry.insert<arith::ArithDialect, func::FuncDialect>();
    return asMainReturnCode(MlirOptMain(argc, argv, "foo-opt\n", registry));
}
