# Not part of ctest: `cmake --build build --target verify_oracles` needs mlir-opt-19 and clang-19.
if(NOT Python3_FOUND OR NOT UNIX OR CMAKE_CROSSCOMPILING)
  return()
endif()
add_executable(verdict EXCLUDE_FROM_ALL verdict.c)
target_link_libraries(verdict PRIVATE diag::static)
add_custom_target(verify_oracles USES_TERMINAL
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/verifiers.py $<TARGET_FILE:verdict>)
