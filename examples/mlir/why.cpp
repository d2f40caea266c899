// mlir-why FILE: runs MLIR's vector transfer lowering, and says why each transfer that is left
// was not lowered. It works with a release build of MLIR.
#include <diag/diag.h>
#include <diag/terminal.h>

#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Dialect/MemRef/IR/MemRef.h>
#include <mlir/Dialect/Vector/IR/VectorOps.h>
#include <mlir/Dialect/Vector/Transforms/LoweringPatterns.h>
#include <mlir/Parser/Parser.h>
#include <mlir/Transforms/GreedyPatternRewriteDriver.h>

#include <cerrno>
#include <string>

namespace {

llvm::StringRef text_of(const diag_source *source) {
    return {diag_source_text(source), diag_source_size(source)};
}

// MLIR keeps only where an operation starts, so the span runs from there to the end of the line.
diag_loc locate(const diag_source *source, mlir::Location location) {
    auto place = location->findInstanceOf<mlir::FileLineColLoc>();
    if (!place || place.getFilename() != diag_source_name(source))
        return diag_nowhere();
    return diag_loc_cover(diag_loc_at(source, place.getLine(), place.getColumn(), DIAG_UNIT_BYTE),
                          diag_loc_at(source, place.getLine(), UINT32_MAX, DIAG_UNIT_BYTE));
}

// A pattern's debug name is its C++ type, with namespaces.
llvm::StringRef short_name(const mlir::Pattern &pattern) {
    llvm::StringRef name = pattern.getDebugName();
    size_t colon = name.take_front(name.find('<')).rfind(':');
    return colon == llvm::StringRef::npos ? name : name.drop_front(colon + 1);
}

class TrackingListener : public mlir::RewriterBase::Listener {
    diag_tracker *tracker;
    const diag_source *source;

  public:
    TrackingListener(diag_tracker *tracker, const diag_source *source)
        : tracker(tracker), source(source) {}

    void notifyPatternBegin(const mlir::Pattern &pattern, mlir::Operation *op) override {
        llvm::StringRef name = short_name(pattern);
        diag_match_begin_n(tracker, name.data(), name.size(), op, locate(source, op->getLoc()));
    }

    void notifyMatchFailure(mlir::Location location,
                            llvm::function_ref<void(mlir::Diagnostic &)> describe) override {
        if (!diag_match_wants_text(tracker)) {
            diag_match_tally(tracker, nullptr, "(text not kept)");
            return;
        }
        mlir::Diagnostic reason(location, mlir::DiagnosticSeverity::Remark);
        describe(reason);
        std::string text = reason.str();
        diag_match_decline_n(tracker, nullptr, diag_nowhere(), text.data(), text.size());
    }

    void notifyPatternEnd(const mlir::Pattern & /*pattern*/, mlir::LogicalResult status) override {
        diag_match_end(tracker, mlir::succeeded(status));
    }

    void notifyOperationErased(mlir::Operation *op) override {
        diag_match_forget(tracker, op);
    }
};

void lower(diag_engine *engine, const diag_source *source, mlir::ModuleOp module) {
    mlir::RewritePatternSet patterns(module.getContext());
    mlir::vector::populateVectorTransferLoweringPatterns(patterns);

    diag_tracker *tracker = diag_tracker_new(engine, nullptr);
    TrackingListener listener(tracker, source);
    mlir::GreedyRewriteConfig config;
    config.listener = &listener;
    if (mlir::failed(mlir::applyPatternsAndFoldGreedily(module, std::move(patterns), config)))
        diag_fail(engine, diag_nowhere(), "the patterns did not converge");

    module.walk([&](mlir::VectorTransferOpInterface op) {
        diag_report *report = diag_error(engine, locate(source, op->getLoc()), "cannot lower '%s'",
                                         op->getName().getStringRef().str().c_str());
        diag_match_explain(tracker, op.getOperation(), report);
        diag_emit(report);
    });
}

// Reports one of MLIR's own diagnostics, such as a syntax error.
void forward(diag_engine *engine, const diag_source *source, mlir::Diagnostic &diagnostic) {
    bool is_error = diagnostic.getSeverity() == mlir::DiagnosticSeverity::Error;
    std::string text = diagnostic.str();
    diag_report *report =
        diag_begin_n(engine, is_error ? DIAG_ERROR : DIAG_WARNING, nullptr,
                     locate(source, diagnostic.getLocation()), text.data(), text.size());
    for (mlir::Diagnostic &note : diagnostic.getNotes())
        diag_note(report, locate(source, note.getLocation()), "%s", note.str().c_str());
    diag_emit(report);
}

void parse_and_lower(diag_engine *engine, const diag_source *source) {
    mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
    context.loadDialect<mlir::func::FuncDialect, mlir::memref::MemRefDialect,
                        mlir::vector::VectorDialect>();
    context.getDiagEngine().registerHandler(
        [&](mlir::Diagnostic &diagnostic) { forward(engine, source, diagnostic); });
    mlir::OwningOpRef<mlir::ModuleOp> module = mlir::parseSourceString<mlir::ModuleOp>(
        text_of(source), &context, diag_source_name(source));
    if (module)
        lower(engine, source, *module);
}

} // namespace

int main(int argc, char **argv) {
    diag_engine_options options = {};
    options.tool_name = "mlir-why";
    diag_engine *engine = diag_engine_new(&options);
    diag_style style = diag_terminal_style(stderr, DIAG_COLOR_AUTO);
    style.layout = DIAG_LAYOUT_LATEST; /* in a pipe or a log too */
    diag_output_add_text(engine, diag_file_writer(stderr), &style);

    if (argc != 2) {
        diag_fail(engine, diag_nowhere(), "usage: mlir-why FILE");
    } else if (const diag_source *source = diag_source_load(engine, argv[1])) {
        parse_and_lower(engine, source);
    } else {
        diag_report *report = diag_error(engine, diag_nowhere(), "cannot read '%s'", argv[1]);
        diag_cause_errno(report, errno);
        diag_emit(report);
    }
    bool is_clean = diag_engine_finish(engine);
    diag_engine_free(engine);
    return is_clean ? 0 : 1;
}
