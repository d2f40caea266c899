# The programs land in one folder, build/examples.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(name first config library linter)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE diag::diag)
endforeach()

# This example needs cmocka, and is left out where that is missing.
find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(CMOCKA_INCLUDE_DIR AND CMOCKA_LIBRARY)
  add_executable(unit_test unit_test.c)
  target_include_directories(unit_test SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIR})
  target_link_libraries(unit_test PRIVATE diag::diag ${CMOCKA_LIBRARY})
endif()

add_library(hlo_passes STATIC
  checker/compile.c checker/lexer.c checker/lower.c checker/module.c checker/parser.c
  checker/sparse.c checker/tiled.c checker/types.c)
target_include_directories(hlo_passes PUBLIC checker)
target_link_libraries(hlo_passes PUBLIC diag::diag)
target_compile_definitions(hlo_passes PUBLIC _XOPEN_SOURCE=700)
# A decline names its __FILE__, which reads best without the folder.
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(hlo_passes PRIVATE "-fmacro-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}/checker/=")
endif()

add_executable(hlolsp server/json.c server/server.c)
target_link_libraries(hlolsp PRIVATE hlo_passes)
if(MINGW) # so that it can include a file whose name is not ASCII
  target_sources(hlolsp PRIVATE server/utf8.rc)
endif()

# The checker uses POSIX for threads, options and replacing files. The library does not.
if(UNIX)
  find_package(Threads REQUIRED)
  add_executable(hlocheck checker/job.c checker/main.c checker/options.c)
  target_link_libraries(hlocheck PRIVATE hlo_passes Threads::Threads)
endif()

add_subdirectory(bison)
add_subdirectory(mlir)
