add_executable(test_clusters clusters.c)
target_include_directories(test_clusters PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_clusters PRIVATE test_support)
add_test(NAME unit.clusters COMMAND test_clusters)

# Two more checks need Unicode's own data, in the table's version.
set(DIAG_UNICODE_DIR /usr/share/unicode CACHE PATH "The Unicode Character Database, for the tests")
set(break_test ${DIAG_UNICODE_DIR}/auxiliary/GraphemeBreakTest.txt)
if(EXISTS ${break_test})
  file(STRINGS ${break_test} data_title LIMIT_COUNT 1)
endif()
file(STRINGS ${PROJECT_SOURCE_DIR}/src/unicode/unicode_table.c table_title LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${table_title}")
if(NOT "${data_title}" MATCHES "${version}")
  message(STATUS "DIAG_UNICODE_DIR does not hold Unicode ${version}: the checks against it are left out")
  return()
endif()

set_tests_properties(unit.clusters PROPERTIES ENVIRONMENT GRAPHEME_BREAK_TEST=${break_test})
if(Python3_FOUND AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME unicode.table WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND sh -c
    "'${Python3_EXECUTABLE}' tests/tools/unicode_table.py '${DIAG_UNICODE_DIR}' | cmp - src/unicode/unicode_table.c")
endif()
