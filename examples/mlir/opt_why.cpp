// mlir-opt-why is mlir-opt with every upstream dialect and pass. The explanations come from linking
// diag::mlir, so nothing here mentions them. This file is slow to compile: keep other code out.
#include <mlir/IR/DialectRegistry.h>
#include <mlir/InitAllDialects.h>
#include <mlir/InitAllExtensions.h>
#include <mlir/InitAllPasses.h>
#include <mlir/Target/LLVMIR/Dialect/All.h>
#include <mlir/Tools/mlir-opt/MlirOptMain.h>

int main(int argc, char **argv) {
    mlir::registerAllPasses();
    mlir::DialectRegistry registry;
    mlir::registerAllDialects(registry);
    mlir::registerAllExtensions(registry);
    mlir::registerAllGPUToLLVMIRTranslations(registry);
    return mlir::asMainReturnCode(mlir::MlirOptMain(
        argc, argv, "mlir-opt, with an explanation for each failed conversion\n", registry));
}
