# The programs land in one folder, build/examples.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(first first.c)
target_link_libraries(first PRIVATE diag::diag)

# The checker uses POSIX for threads, options and replacing files. The library does not.
if(UNIX)
  find_package(Threads REQUIRED)
  add_executable(hlocheck
    checker/job.c checker/lexer.c checker/lower.c checker/main.c checker/module.c
    checker/options.c checker/parser.c checker/types.c)
  target_link_libraries(hlocheck PRIVATE diag::diag Threads::Threads)
  target_compile_definitions(hlocheck PRIVATE _XOPEN_SOURCE=700)
  # A decline names its __FILE__, which reads best without the folder.
  if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(hlocheck PRIVATE "-fmacro-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}/checker/=")
  endif()
endif()

add_subdirectory(bison)
add_subdirectory(mlir)
