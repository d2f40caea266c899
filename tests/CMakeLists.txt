find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
  message(FATAL_ERROR "The tests need cmocka (Debian: libcmocka-dev). "
                      "Install it, or pass -DBUILD_TESTING=OFF.")
endif()
find_package(Threads)
find_program(Python3_EXECUTABLE python3) # CMake 3.16 does not look for versions after its time
find_package(Python3 3.9 COMPONENTS Interpreter)

# Stands in for tests that cannot run in this build, so that ctest lists them as skipped.
function(add_skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")
endfunction()

add_library(test_support STATIC support/support.c)
target_include_directories(test_support PUBLIC support)
target_include_directories(test_support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(test_support PUBLIC diag::static ${CMOCKA_LIBRARY})
# cmocka 2 deprecates assertions whose replacements 1.1 lacks. The spelling is its own.
target_compile_definitions(test_support PUBLIC CMOCKA_DISABLE_DEPRECTATION_WARNINGS)

# Each file unit/FOLDER/NAME.c is the program test_FOLDER_NAME and the test unit.FOLDER.NAME.
# Files named posix_* use threads, pipes or other programs.
file(GLOB unit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*/*.c)
foreach(file IN LISTS unit_tests)
  string(REGEX REPLACE "^unit/(.*)/(.*)[.]c$" "test_\\1_\\2" program ${file})
  string(REGEX REPLACE "^unit/(.*)/(.*)[.]c$" "unit.\\1.\\2" test ${file})
  if(file MATCHES "/posix_" AND NOT UNIX)
    add_skipped_test(${test} "it needs POSIX")
    continue()
  endif()
  add_executable(${program} ${file})
  target_link_libraries(${program} PRIVATE test_support)
  if(file MATCHES "/posix_")
    target_link_libraries(${program} PRIVATE Threads::Threads)
    target_compile_definitions(${program} PRIVATE _XOPEN_SOURCE=700)
  endif()
  add_test(NAME ${test} COMMAND ${program})
  set_tests_properties(${test} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()

# diag_detach uses realloc whatever the engine's allocator. To make that fail, this test has its own
# copy of the one file that calls realloc.
target_sources(test_sweeps_detaching PRIVATE ${PROJECT_SOURCE_DIR}/src/base/heap.c)
target_include_directories(test_sweeps_detaching PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_sweeps_detaching PRIVATE realloc=failing_realloc)

# Each other kind of test has a folder.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

# What portability/run builds: the programs of the unit.* and property.* tests, in any folder.
add_custom_target(portable_tests)
get_property(folders DIRECTORY PROPERTY SUBDIRECTORIES)
foreach(folder IN LISTS CMAKE_CURRENT_SOURCE_DIR folders)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  list(FILTER targets INCLUDE REGEX "^(test|property)_")
  foreach(target IN LISTS targets)
    add_dependencies(portable_tests ${target})
  endforeach()
endforeach()
