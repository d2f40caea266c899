/* <diag/diag.hpp> with the types of LLVM and MLIR, which print to llvm::raw_ostream. */
#include <diag/diag.hpp>

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/FormatVariadic.h>
#include <mlir/IR/BuiltinOps.h>
#include <mlir/IR/BuiltinTypes.h>
#include <mlir/IR/OwningOpRef.h>

#include "support.h"

static mlir::LogicalResult check_result(diag_loc loc, mlir::TypeRange types) {
    return mlir::success(libdiag::error(engine, loc) << "inferred type(s) " << types);
}

TEST(types_print_as_they_do_in_mlir) {
    mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
    llvm::SmallVector<mlir::Type> types = {mlir::IndexType::get(&context),
                                           mlir::IntegerType::get(&context, 8)};
    assert_true(mlir::failed(check_result(diag_nowhere(), types)));
    libdiag::remark(engine, diag_nowhere())
        << types[1] << "; " << types << "; " << llvm::ArrayRef<int64_t>({2, 3}) << "; "
        << llvm::StringRef("ref") << ' ' << llvm::SmallString<8>("small") << ' '
        << llvm::Twine("tw") + "ine" << ' ' << llvm::formatv("{0}!", 7);
    assert_string_equal(output->text, "error: inferred type(s) index, i8\n"
                                      "remark: i8; index, i8; 2, 3; ref small twine 7!\n");
}

TEST(an_operation_prints_as_its_text_and_not_its_address) {
    mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
    mlir::OwningOpRef<mlir::ModuleOp> op = mlir::ModuleOp::create(mlir::UnknownLoc::get(&context));
    diag_tracker *tracker = diag_tracker_new(engine, nullptr);
    diag_match_begin(tracker, "P", tracker, diag_nowhere());
    diag_match_end(tracker, libdiag::decline(tracker, [&](auto &out) {
                       out << *op << '|' << op->getOperation() << '|'
                           << static_cast<mlir::Operation *>(nullptr);
                   }));
    assert_string_equal(diag_match_reason(tracker, "P", tracker), "module {\n}|module {\n}|(null)");
}

RUN_TESTS(CASE(types_print_as_they_do_in_mlir),
          CASE(an_operation_prints_as_its_text_and_not_its_address))
