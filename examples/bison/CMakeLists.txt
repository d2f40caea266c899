# `parse.error custom` came with bison 3.6.
find_package(BISON 3.6 QUIET)
if(NOT BISON_FOUND)
  return()
endif()

bison_target(calc calc.y ${CMAKE_CURRENT_BINARY_DIR}/calc.c)
add_executable(calc ${BISON_calc_OUTPUTS})
target_link_libraries(calc PRIVATE diag::diag)
