# A compiler outside libdiag's tree, which links an installed libdiag in both ways.
# usage: cmake -S . -B build -DCMAKE_PREFIX_PATH=LIBDIAG-PREFIX -DMLIR_PREFIX=/usr/lib/llvm-19
cmake_minimum_required(VERSION 3.16)
project(foo LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(diag REQUIRED)

add_library(foo_passes OBJECT foo_opt.cpp)
target_include_directories(foo_passes SYSTEM PRIVATE ${MLIR_PREFIX}/include)
target_compile_options(foo_passes PRIVATE -fno-rtti)
target_link_libraries(foo_passes PUBLIC diag::diag) # only for --foo-direct
link_directories(${MLIR_PREFIX}/lib)

add_executable(foo-opt)
target_link_libraries(foo-opt PRIVATE foo_passes MLIR LLVM)
target_link_libraries(foo-opt PRIVATE diag::mlir)

# This one gets no SPIR-V library, which shows that diag::mlir_static does not need one.
file(GLOB archives ${MLIR_PREFIX}/lib/libMLIR*.a)
list(FILTER archives EXCLUDE REGEX "(SPIRV|Test)[^/]*$")
add_executable(foo-opt-static)
target_link_libraries(foo-opt-static
  PRIVATE foo_passes -Wl,--start-group ${archives} -Wl,--end-group LLVM)
target_link_libraries(foo-opt-static PRIVATE diag::mlir_static)
