# The diag-mlir library, the single-file explainer.h, and the programs mlir-opt-why and mlir-why.
#
# MLIR's own CMake package fails unless every LLVM tool is installed, so this looks for the files.
# A sanitizer or coverage build leaves everything out, because MLIR's inline functions do not work
# with an MLIR that was built without the same flags.
set(DIAG_MLIR_PREFIX /usr/lib/llvm-19 CACHE PATH "Where MLIR 19 or 22 is; OFF leaves it out")
if(NOT is_top_level AND MLIR_FOUND) # the parent project has chosen an MLIR
  set(mlir_headers ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
  set(mlir_libraries ${LLVM_LIBRARY_DIR})
elseif(EXISTS ${DIAG_MLIR_PREFIX}/include/mlir/IR/PatternMatch.h
       AND EXISTS ${DIAG_MLIR_PREFIX}/include/llvm/ADT/StringRef.h)
  set(mlir_headers ${DIAG_MLIR_PREFIX}/include)
  set(mlir_libraries ${DIAG_MLIR_PREFIX}/lib)
endif()
if(NOT mlir_headers OR NOT CMAKE_CXX_COMPILER_LOADED OR is_instrumented)
  if(DIAG_MLIR_PREFIX AND NOT is_instrumented)
    message(STATUS "The MLIR tools are left out: they need a C++17 compiler, and the headers of "
                   "MLIR and LLVM in ${DIAG_MLIR_PREFIX}/include (set DIAG_MLIR_PREFIX)")
  endif()
  return()
endif()

if(DIAG_INSTALL)
  include(GNUInstallDirs)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

# Without RTTI, this code links with an MLIR that has it and with one that does not.
add_library(diag_mlir_headers INTERFACE)
target_include_directories(diag_mlir_headers SYSTEM INTERFACE ${mlir_headers})
target_compile_options(diag_mlir_headers INTERFACE $<IF:$<CXX_COMPILER_ID:MSVC>,/GR-,-fno-rtti>)

add_library(diag_mlir_upstream INTERFACE)
target_link_directories(diag_mlir_upstream INTERFACE ${mlir_libraries})
target_link_libraries(diag_mlir_upstream INTERFACE diag_mlir_headers MLIR LLVM)
if(EXISTS ${mlir_libraries}/libMLIR${CMAKE_SHARED_LIBRARY_SUFFIX})
  set(has_shared_mlir ON)
endif()

set(joined ${PROJECT_BINARY_DIR}/joined/diag/mlir/explainer.h)
file(GLOB parts CONFIGURE_DEPENDS explainer/*.h)
add_custom_command(OUTPUT ${joined} DEPENDS explainer.h ${parts} join.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${joined} -P ${CMAKE_CURRENT_SOURCE_DIR}/join.cmake)
add_custom_target(diag_mlir_joined ALL DEPENDS ${joined})
if(DIAG_INSTALL)
  install(FILES ${joined} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/diag/mlir OPTIONAL)
endif()

if(is_top_level AND has_shared_mlir)
  add_executable(mlir-why why.cpp)
  target_link_libraries(mlir-why PRIVATE diag::diag diag_mlir_upstream)
endif()

# The library needs fork, and a linker for ELF files.
if(UNIX AND NOT APPLE AND NOT CYGWIN)
  add_subdirectory(library)
endif()

if(is_top_level AND TARGET diag-mlir)
  # The benchmark links the same object without the library.
  add_library(mlir_opt_main OBJECT opt_why.cpp)
  target_link_libraries(mlir_opt_main PUBLIC diag_mlir_upstream)
  # MLIR 22 keeps the functions that register everything out of libMLIR.
  foreach(what Dialects Extensions Passes)
    if(EXISTS ${mlir_libraries}/libMLIRRegisterAll${what}.a)
      target_link_libraries(mlir_opt_main PUBLIC MLIRRegisterAll${what})
    endif()
  endforeach()
  add_executable(mlir-opt-why)
  target_link_libraries(mlir-opt-why PRIVATE mlir_opt_main diag::mlir)
  if(DIAG_INSTALL)
    file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(mlir-opt-why PROPERTIES
      INSTALL_RPATH "$ORIGIN/${bin_to_lib};${mlir_libraries}")
    install(TARGETS mlir-opt-why OPTIONAL)
  endif()
endif()
