// mlir-why: runs some of MLIR's patterns on a file, and says why an operation was not lowered.
#include "explainer.h"

#include <diag/diag.hpp>
#include <diag/terminal.h>

#include <mlir/Conversion/ArithToLLVM/ArithToLLVM.h>
#include <mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h>
#include <mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h>
#include <mlir/Conversion/LLVMCommon/ConversionTarget.h>
#include <mlir/Conversion/LLVMCommon/TypeConverter.h>
#include <mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h>
#include <mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h>
#include <mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h>
#include <mlir/Dialect/Affine/IR/AffineOps.h>
#include <mlir/Dialect/ControlFlow/IR/ControlFlow.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Dialect/LLVMIR/LLVMDialect.h>
#include <mlir/Dialect/MemRef/IR/MemRef.h>
#include <mlir/Dialect/PDLInterp/IR/PDLInterp.h>
#include <mlir/Dialect/SCF/IR/SCF.h>
#include <mlir/Dialect/Tensor/IR/Tensor.h>
#include <mlir/Dialect/Vector/IR/VectorOps.h>
#include <mlir/Dialect/Vector/Transforms/LoweringPatterns.h>
#include <mlir/Parser/Parser.h>

#include <cerrno>

namespace {

const char usage[] = "usage: mlir-why FILE [OPTION...]";
const char help[] =
    "with no option, it lowers vector transfers\n"
    "--convert=DIALECT,...  convert these dialects instead; with --full, nothing else may stay\n"
    "--canonicalize         apply the canonicalization patterns instead\n"
    "--pdl=FILE             apply these PDL patterns too\n"
    "--max-rewrites=N       limit each round of the greedy driver\n"
    "--plain                use MLIR's own driver, to compare with\n"
    "--print                print the resulting IR\n"
    "--pattern-stats        print the counts of each pattern";

// The patterns that take one dialect a step towards LLVM's.
struct Lowering {
    const char *dialect;
    void (*populate)(mlir::LLVMTypeConverter &types, mlir::RewritePatternSet &patterns);
};

constexpr Lowering lowerings[] = {
    {"arith", [](auto &types,
                 auto &set) { mlir::arith::populateArithToLLVMConversionPatterns(types, set); }},
    {"cf", [](auto &types,
              auto &set) { mlir::cf::populateControlFlowToLLVMConversionPatterns(types, set); }},
    {"func",
     [](auto &types, auto &set) { mlir::populateFuncToLLVMConversionPatterns(types, set); }},
    {"memref", [](auto &types,
                  auto &set) { mlir::populateFinalizeMemRefToLLVMConversionPatterns(types, set); }},
    {"scf", [](auto &, auto &set) { mlir::populateSCFToControlFlowConversionPatterns(set); }},
    {"vector",
     [](auto &types, auto &set) { mlir::populateVectorToLLVMConversionPatterns(types, set); }},
};

struct Options {
    std::vector<const Lowering *> lowerings;
    bool is_full = false, canonicalizes = false, is_plain = false;
    bool prints = false, prints_stats = false;
    int64_t max_rewrites = mlir::GreedyRewriteConfig::kNoLimit;
    const char *path = nullptr, *pdl_path = nullptr;
};

bool choose_lowerings(diag_engine *engine, llvm::StringRef list, Options &options) {
    for (llvm::StringRef name : llvm::split(list, ',')) {
        const Lowering *found = llvm::find_if(
            lowerings, [&](const Lowering &lowering) { return name == lowering.dialect; });
        if (found == std::end(lowerings)) {
            auto report = libdiag::error(engine, diag_nowhere())
                          << "cannot convert the dialect '" << name << "'";
            diag_allowed_in(report, "dialects", name.data(), name.size(), &lowerings[0].dialect,
                            std::size(lowerings), sizeof lowerings[0]);
            return report;
        }
        options.lowerings.push_back(found);
    }
    return true;
}

// False if it is no option, nor the only file.
bool read_argument(llvm::StringRef argument, Options &options) {
    const std::pair<const char *, bool *> flags[] = {{"--full", &options.is_full},
                                                     {"--canonicalize", &options.canonicalizes},
                                                     {"--plain", &options.is_plain},
                                                     {"--print", &options.prints},
                                                     {"--pattern-stats", &options.prints_stats}};
    for (auto [name, flag] : flags)
        if (argument == name)
            return *flag = true;
    if (argument.consume_front("--max-rewrites="))
        return !argument.getAsInteger(10, options.max_rewrites) && options.max_rewrites > 0;
    if (argument.consume_front("--pdl="))
        return !std::exchange(options.pdl_path, argument.data());
    return !argument.starts_with("--") && !std::exchange(options.path, argument.data());
}

bool read_options(diag_engine *engine, llvm::ArrayRef<char *> arguments, Options &options) {
    bool is_right = true;
    for (llvm::StringRef argument : arguments) {
        if (!argument.consume_front("--convert="))
            is_right &= read_argument(argument, options);
        else if (!choose_lowerings(engine, argument, options))
            return false;
    }
    bool do_modes_agree = options.lowerings.empty() ? !options.is_full : !options.canonicalizes;
    if (is_right && options.path && do_modes_agree)
        return true;
    auto report = libdiag::error(engine, diag_nowhere()) << usage;
    diag_help(report, "%s", help);
    return report;
}

// One run of the program, once its input is read.
struct Job {
    diag_engine *engine;
    const Options &options;
    libdiag::MlirExplainer &why;
    mlir::Operation *module;
};

void rewrite_greedily(const Job &job, mlir::RewritePatternSet patterns) {
    mlir::GreedyRewriteConfig config;
#if LLVM_VERSION_MAJOR >= 21
    config.setMaxNumRewrites(job.options.max_rewrites);
    auto plain = [&] {
        return mlir::applyPatternsGreedily(job.module, std::move(patterns), config);
    };
#else
    config.maxNumRewrites = job.options.max_rewrites;
    auto plain = [&] {
        return applyPatternsAndFoldGreedily(job.module, std::move(patterns), config);
    };
#endif
    if (!job.options.is_plain)
        (void)job.why.applyPatternsGreedily(job.module, std::move(patterns), config);
    else if (failed(plain()))
        diag_fail(job.engine, diag_nowhere(), "the patterns did not converge");
}

void lower_transfers(const Job &job, mlir::RewritePatternSet patterns) {
    mlir::vector::populateVectorTransferLoweringPatterns(patterns);
    rewrite_greedily(job, std::move(patterns));
    job.module->walk([&](mlir::VectorTransferOpInterface op) {
        auto report = libdiag::error(job.engine, job.why.locate(op->getLoc()))
                      << "cannot lower '" << op->getName() << "'";
        if (!job.options.is_plain)
            job.why.explain(op, report);
    });
}

void canonicalize(const Job &job, mlir::RewritePatternSet patterns) {
    mlir::MLIRContext *context = patterns.getContext();
    for (mlir::Dialect *dialect : context->getLoadedDialects())
        dialect->getCanonicalizationPatterns(patterns);
    for (mlir::RegisteredOperationName op : context->getRegisteredOperations())
        op.getCanonicalizationPatterns(patterns, context);
    rewrite_greedily(job, std::move(patterns));
}

// The chosen dialects are illegal. LLVM's is legal, and no other is: a pattern that makes an
// operation of another dialect needs that one to be converted too.
mlir::LogicalResult convert(const Job &job, mlir::RewritePatternSet patterns) {
    mlir::LLVMTypeConverter types(patterns.getContext());
    mlir::LLVMConversionTarget target(*patterns.getContext());
    target.addLegalOp<mlir::ModuleOp>();
    for (const Lowering *lowering : job.options.lowerings) {
        lowering->populate(types, patterns);
        target.addIllegalDialect(lowering->dialect);
    }
    if (job.options.is_plain)
        return job.options.is_full
                   ? mlir::applyFullConversion(job.module, target, std::move(patterns))
                   : mlir::applyPartialConversion(job.module, target, std::move(patterns));
    return job.options.is_full
               ? job.why.applyFullConversion(job.module, target, std::move(patterns))
               : job.why.applyPartialConversion(job.module, target, std::move(patterns));
}

void apply_patterns(const Job &job, mlir::RewritePatternSet patterns) {
    if (!job.options.lowerings.empty())
        (void)convert(job, std::move(patterns));
    else if (job.options.canonicalizes)
        canonicalize(job, std::move(patterns));
    else
        lower_transfers(job, std::move(patterns));
}

// Null after an error, which has been reported.
mlir::OwningOpRef<mlir::ModuleOp> parse(diag_engine *engine, mlir::MLIRContext &context,
                                        const char *path) {
    if (const diag_source *source = diag_source_load(engine, path))
        return mlir::parseSourceString<mlir::ModuleOp>(
            {diag_source_text(source), diag_source_size(source)}, &context, path);
    auto report = libdiag::error(engine, diag_nowhere()) << "cannot read '" << path << "'";
    diag_cause_errno(report, errno);
    return nullptr;
}

void run(diag_engine *engine, const Options &options) {
    using namespace mlir;
    MLIRContext context(MLIRContext::Threading::DISABLED);
    context.loadDialect<affine::AffineDialect, arith::ArithDialect, cf::ControlFlowDialect,
                        func::FuncDialect, LLVM::LLVMDialect, memref::MemRefDialect,
                        pdl::PDLDialect, pdl_interp::PDLInterpDialect, scf::SCFDialect,
                        tensor::TensorDialect, vector::VectorDialect>();
    libdiag::MlirExplainer why(engine, context);
    OwningOpRef<ModuleOp> module = parse(engine, context, options.path);
    OwningOpRef<ModuleOp> pdl =
        options.pdl_path ? parse(engine, context, options.pdl_path) : nullptr;
    if (!module || (options.pdl_path && !pdl))
        return;
    RewritePatternSet patterns(&context);
    if (pdl)
        patterns.add(PDLPatternModule(std::move(pdl)));
    context.printOpOnDiagnostic(false); // the excerpt shows it
    apply_patterns({engine, options, why, *module}, std::move(patterns));
    if (options.prints)
        module->print(llvm::outs());
    llvm::outs().flush();
    if (options.prints_stats && !diag_match_summary(why.tracker(), diag_file_writer(stdout)))
        diag_fail(engine, diag_nowhere(), "cannot write the counts");
}

} // namespace

int main(int argc, char **argv) {
    diag_engine_options engine_options = {};
    engine_options.tool_name = "mlir-why";
    libdiag::Engine engine(engine_options);
    diag_style style = diag_terminal_style(stderr, DIAG_COLOR_AUTO);
    style.layout = DIAG_LAYOUT_LATEST; /* in a pipe or a log too */
    diag_output_add_text(engine, diag_file_writer(stderr), &style);

    Options options;
    if (read_options(engine, {argv + 1, argv + argc}, options))
        run(engine, options);
    return diag_engine_finish(engine) ? 0 : 1;
}
