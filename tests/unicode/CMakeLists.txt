# Checks against Unicode's own data (Debian: unicode-data), where it is the table's version.
find_file(GRAPHEME_BREAK_TEST GraphemeBreakTest.txt PATHS /usr/share/unicode/auxiliary NO_CMAKE_FIND_ROOT_PATH)
if(NOT GRAPHEME_BREAK_TEST)
  return()
endif()
file(STRINGS ${GRAPHEME_BREAK_TEST} data_title LIMIT_COUNT 1)
file(STRINGS ${PROJECT_SOURCE_DIR}/src/base/unicode_table.c table_title LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${table_title}")
if(NOT data_title MATCHES "${version}")
  message(STATUS "Unicode's data here is not version ${version}: its tests are left out")
  return()
endif()

add_executable(test_clusters clusters.c)
target_include_directories(test_clusters PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_clusters PRIVATE GRAPHEME_BREAK_TEST="${GRAPHEME_BREAK_TEST}")
target_link_libraries(test_clusters PRIVATE test_support)
add_test(NAME unit.clusters COMMAND test_clusters)

if(Python3_FOUND AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME unicode.table WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND sh -c "'${Python3_EXECUTABLE}' tests/tools/unicode_table.py | cmp - src/base/unicode_table.c")
endif()
