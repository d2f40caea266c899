# The programs land in one folder, build/examples.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(first first.c)
target_link_libraries(first PRIVATE diag::diag)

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
