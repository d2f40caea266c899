# MLIR's own CMake package fails unless every LLVM tool is installed, so look for the files.
# Its API changes with each release, and the example is known to build with 19 and 22.
set(DIAG_MLIR_PREFIX /usr/lib/llvm-19 CACHE PATH "MLIR 19 or 22, for mlir-why; OFF leaves that out")
if(NOT CMAKE_CXX_COMPILER_LOADED OR is_instrumented
   OR NOT EXISTS ${DIAG_MLIR_PREFIX}/include/mlir/IR/PatternMatch.h
   OR NOT EXISTS ${DIAG_MLIR_PREFIX}/include/llvm/ADT/StringRef.h)
  return()
endif()

add_executable(mlir-why why.cpp)
set_target_properties(mlir-why PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_include_directories(mlir-why SYSTEM PRIVATE ${DIAG_MLIR_PREFIX}/include)
target_link_directories(mlir-why PRIVATE ${DIAG_MLIR_PREFIX}/lib)
target_link_libraries(mlir-why PRIVATE diag::diag MLIR LLVM)
