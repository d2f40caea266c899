# The tests drive whole programs, because every file that includes MLIR is slow to compile.
set(reason "it needs Python, a shared MLIR, and a build without sanitizers")

function(add_mlir_test name)
  add_test(NAME mlir.${name}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py ${ARGN})
  set_tests_properties(mlir.${name} PROPERTIES TIMEOUT 900 SKIP_REGULAR_EXPRESSION "^Skipped: ")
endfunction()

if(TARGET mlir-why AND Python3_FOUND)
  add_mlir_test(explainer $<TARGET_FILE:mlir-why>)
else()
  add_skipped_test(mlir.explainer "${reason}")
endif()

if(NOT TARGET mlir-opt-why OR NOT Python3_FOUND)
  foreach(name upstream own_passes installed)
    add_skipped_test(mlir.${name} "${reason}")
  endforeach()
  return()
endif()

# The joined header is made while configuring too, so that clang-tidy finds it before any build.
execute_process(COMMAND ${CMAKE_COMMAND} -DOUTPUT=${PROJECT_BINARY_DIR}/joined/diag/mlir/explainer.h
  -P ${PROJECT_SOURCE_DIR}/examples/mlir/join.cmake)
add_library(foo_passes OBJECT foo/foo_opt.cpp)
add_dependencies(foo_passes diag_mlir_joined)
set_target_properties(foo_passes PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_include_directories(foo_passes PRIVATE ${PROJECT_BINARY_DIR}/joined)
target_link_libraries(foo_passes PUBLIC diag::diag diag_mlir_upstream ${CMAKE_DL_LIBS})

add_executable(foo-opt)
target_link_libraries(foo-opt PRIVATE foo_passes diag::mlir)
add_executable(foo-opt-plain)
target_link_libraries(foo-opt-plain PRIVATE foo_passes)
add_executable(mlir-opt-plain)
target_link_libraries(mlir-opt-plain PRIVATE mlir_opt_main)

add_mlir_test(upstream $<TARGET_FILE:mlir-opt-why> $<TARGET_FILE:mlir-opt-plain>)
add_mlir_test(own_passes $<TARGET_FILE:foo-opt> $<TARGET_FILE:foo-opt-plain> $<TARGET_FILE:diag-mlir>)
if(DIAG_INSTALL)
  add_mlir_test(installed ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} "-G${CMAKE_GENERATOR}"
    -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DMLIR_PREFIX=${DIAG_MLIR_PREFIX})
else()
  add_skipped_test(mlir.installed "it needs DIAG_INSTALL")
endif()

# `cmake --build build --target bench_mlir` measures what the library costs. It is not a test.
add_custom_target(bench_mlir USES_TERMINAL COMMAND Python3::Interpreter
  ${CMAKE_CURRENT_SOURCE_DIR}/benchmark.py $<TARGET_FILE:mlir-opt-why> $<TARGET_FILE:mlir-opt-plain>)
