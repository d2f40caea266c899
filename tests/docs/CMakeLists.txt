# The manual's examples are compiled and run, and its pictures are the expected output.
if(NOT Python3_FOUND OR CMAKE_CROSSCOMPILING OR NOT TARGET hlocheck OR BUILD_SHARED_LIBS)
  add_skipped_test(docs.all "they need Python, the examples and the static library")
  return()
endif()
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${page})
  string(REGEX REPLACE "^docs/README" "index" name ${name})
  get_filename_component(name ${name} NAME_WE)
  add_test(NAME docs.${name}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_docs.py ${page}
            --build ${PROJECT_BINARY_DIR} "--cc=${CMAKE_C_COMPILER} ${CMAKE_C_FLAGS}")
  set_tests_properties(docs.${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME docs.picture WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/examples/samples
  COMMAND sh -c "'$<TARGET_FILE:hlocheck>' --color always kernel.hlo model.hlo 2>&1 |
    '${Python3_EXECUTABLE}' ../../tests/tools/picture.py | cmp - ../../docs/picture.svg")
