cmake_minimum_required(VERSION 3.16)

file(STRINGS include/diag/base.h version_line REGEX "define DIAG_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(libdiag VERSION ${version} DESCRIPTION "Diagnostics for compilers and parsers" LANGUAGES C)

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

if(is_top_level)
  option(BUILD_TESTING "Build the tests, which need cmocka" ON)
  option(DIAG_EXAMPLES "Build the examples" ON)
  if(DIAG_EXAMPLES)
    add_subdirectory(examples)
  endif()
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
