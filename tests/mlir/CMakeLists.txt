# The explainer's tests drive mlir-why, so that only one file of the build includes MLIR.
if(NOT TARGET mlir-why OR NOT Python3_FOUND)
  return()
endif()
add_test(NAME mlir.explainer
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/explainer.py $<TARGET_FILE:mlir-why>)
set_tests_properties(mlir.explainer PROPERTIES TIMEOUT 300)
