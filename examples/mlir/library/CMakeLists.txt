# diag::mlir is for a program that links a shared MLIR, and diag::mlir_static for a static one.
#
# Both must come before MLIR on the link line, and a program calls nothing in them, so the linker
# would normally drop them. Each therefore adds its own file to the program's link options, which
# CMake puts first. diagMlir.cmake.in does the same for an installed library.
find_package(Threads REQUIRED)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

# The program may have its own copy of explainer.h, from another release. With a different
# namespace, the linker cannot mix that copy's inline functions with these.
add_compile_definitions(libdiag=libdiag_in_library)

add_library(diag_mlir_objects OBJECT
  child.cpp errors.cpp explain.cpp leftovers.cpp loops.cpp missing_pass.cpp pass_trial.cpp
  reports.cpp spirv.cpp type_variants.cpp variants.cpp)
target_link_libraries(diag_mlir_objects PRIVATE diag::static diag_mlir_headers)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS intercept.cpp)
file(STRINGS intercept.cpp wrap_options REGEX "^#define [A-Z_]+ \"_Z")
list(TRANSFORM wrap_options REPLACE ".*\"(.*)\"" "--wrap=\\1")
list(APPEND wrap_options --undefined=libdiag_mlir_bypass)
list(JOIN wrap_options "," wrap_options)

add_library(diag-mlir-static STATIC intercept.cpp $<TARGET_OBJECTS:diag_mlir_objects>)
add_library(diag::mlir_static ALIAS diag-mlir-static)
target_compile_definitions(diag-mlir-static PRIVATE DIAG_MLIR_WRAP)
target_link_libraries(diag-mlir-static PRIVATE diag::static diag_mlir_headers Threads::Threads)
target_link_options(diag-mlir-static INTERFACE
  "LINKER:${wrap_options},$<TARGET_FILE:diag-mlir-static>")
# It uses these parts of MLIR. They are added if the program's project has found MLIR's package.
set(mlir_parts MLIRAsmParser MLIRPass MLIRTransformUtils)
list(TRANSFORM mlir_parts REPLACE ".+" "$<TARGET_NAME_IF_EXISTS:\\0>")
target_link_libraries(diag-mlir-static INTERFACE ${mlir_parts})
set(libraries diag-mlir-static)

if(has_shared_mlir)
  add_library(diag-mlir SHARED intercept.cpp $<TARGET_OBJECTS:diag_mlir_objects>)
  add_library(diag::mlir ALIAS diag-mlir)
  target_link_libraries(diag-mlir
    PRIVATE diag::static diag_mlir_upstream Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(diag-mlir
    PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
    INTERFACE "LINKER:--push-state,--no-as-needed,$<TARGET_FILE:diag-mlir>,--pop-state")
  set_target_properties(diag-mlir PROPERTIES INSTALL_RPATH ${mlir_libraries})
  list(APPEND libraries diag-mlir)
endif()

if(DIAG_INSTALL)
  configure_file(diagMlir.cmake.in diagMlir.cmake @ONLY)
  configure_file(diag-mlir-static.flags.in diag-mlir-static.flags @ONLY)
  install(TARGETS ${libraries} OPTIONAL)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/diagMlir.cmake
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/diag)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/diag-mlir-static.flags
    DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
