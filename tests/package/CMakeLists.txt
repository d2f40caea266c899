# Each test takes the library one way, as a user would, and runs a program built with it.
if(NOT UNIX OR CMAKE_CROSSCOMPILING OR is_instrumented)
  return()
endif()
find_package(Git QUIET)
find_package(PkgConfig QUIET)

set(ways joined subdirectory)
if(GIT_FOUND)
  list(APPEND ways git)
endif()
if(DIAG_INSTALL)
  list(APPEND ways installed archive)
  if(PKG_CONFIG_FOUND)
    list(APPEND ways pkg_config)
  endif()
endif()

set(environment CC=${CMAKE_C_COMPILER} CMAKE=${CMAKE_COMMAND} CPACK=${CMAKE_CPACK_COMMAND}
  "CMAKE_GENERATOR=${CMAKE_GENERATOR}" LIBDIR=${CMAKE_INSTALL_LIBDIR} VERSION=${diag_version})
if(CMAKE_CXX_COMPILER_LOADED)
  list(APPEND environment CXX=${CMAKE_CXX_COMPILER})
else()
  list(APPEND environment CXX=)
endif()
if(DIAG_STRICT)
  list(APPEND environment "WARNINGS=-Wall -Wextra -Wpedantic -Wshadow -Werror")
endif()

foreach(way IN LISTS ways)
  add_test(NAME package.${way}
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${way} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(package.${way} PROPERTIES LABELS package ENVIRONMENT "${environment}")
endforeach()
