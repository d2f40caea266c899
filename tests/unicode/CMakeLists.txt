foreach(name clusters conformance)
  add_executable(test_${name} ${name}.c)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(test_${name} PRIVATE test_support)
endforeach()
add_test(NAME unit.clusters COMMAND test_clusters)

# The other tests need Unicode's own data, in the version that the tables were generated from.
set(DIAG_UNICODE_DIR /usr/share/unicode CACHE PATH "The Unicode Character Database, for the tests")
set(break_test ${DIAG_UNICODE_DIR}/auxiliary/GraphemeBreakTest.txt)
if(EXISTS ${break_test})
  file(STRINGS ${break_test} data_title LIMIT_COUNT 1)
endif()
file(STRINGS ${PROJECT_SOURCE_DIR}/src/unicode/unicode_table.c table_title LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${table_title}")
if(NOT "${data_title}" MATCHES "${version}")
  add_skipped_test(unicode.conformance "DIAG_UNICODE_DIR does not hold Unicode ${version}")
  add_skipped_test(unicode.table "DIAG_UNICODE_DIR does not hold Unicode ${version}")
  return()
endif()

add_test(NAME unicode.conformance COMMAND test_conformance)
set_tests_properties(unicode.conformance PROPERTIES
  ENVIRONMENT UNICODE_DIR=${DIAG_UNICODE_DIR} SKIP_RETURN_CODE 77)

if(Python3_FOUND AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  set(tables ${PROJECT_SOURCE_DIR}/src/unicode)
  add_test(NAME unicode.table COMMAND sh -c
    "'${Python3_EXECUTABLE}' '${PROJECT_SOURCE_DIR}/tests/tools/unicode_table.py' '${DIAG_UNICODE_DIR}' . &&
     cmp unicode_table.c '${tables}/unicode_table.c' &&
     cmp composition_table.c '${tables}/composition_table.c'")
else()
  add_skipped_test(unicode.table "it needs Python and a Unix shell")
endif()
