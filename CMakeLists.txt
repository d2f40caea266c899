cmake_minimum_required(VERSION 3.16)

file(STRINGS include/diag/base.h version_line REGEX "define DIAG_VERSION ")
string(REGEX MATCH "([0-9]+)\\.[0-9]+\\.[0-9]+" diag_version "${version_line}")
set(diag_major_version ${CMAKE_MATCH_1})
# No VERSION here: a parent project that has none would take ours.
project(libdiag DESCRIPTION "Diagnostics for compilers and parsers" LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(DIAG_INSTALL "Install libdiag" ${is_top_level})
option(DIAG_STRICT "Compile with strict warnings, as errors" OFF)

if(is_top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
if(DIAG_STRICT)
  add_compile_options(-Wall -Wextra -Werror
    "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wshadow;-Wconversion;-Wformat=2;-Wvla;-Wundef>"
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes;-Wwrite-strings>")
endif()

add_subdirectory(src)

if(NOT is_top_level)
  # This defines diag::mlir and diag::mlir_static. They are built only if the parent links them.
  if(MLIR_FOUND OR DIAG_MLIR_PREFIX)
    add_subdirectory(examples/mlir EXCLUDE_FROM_ALL)
  endif()
  return()
endif()

option(BUILD_TESTING "Build the tests, which need cmocka" ON)
option(DIAG_EXAMPLES "Build the examples" ON)

# Such a library has imports and globals that are not its own, and only links with the same flags.
if(CMAKE_C_FLAGS MATCHES "-fsanitize|coverage|-fprofile")
  set(is_instrumented ON)
endif()

# What needs C++ is left out where there is no compiler for it.
if((BUILD_TESTING OR DIAG_EXAMPLES) AND NOT CMAKE_CROSSCOMPILING)
  include(CheckLanguage)
  check_language(CXX)
  if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
  endif()
endif()

if(DIAG_EXAMPLES)
  add_subdirectory(examples)
endif()
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()

if(DIAG_INSTALL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_VERSION ${diag_version})
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES
    "^${PROJECT_SOURCE_DIR}/(build[^/]*|[.]git|[.]mypy_cache)/" "/__pycache__/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
