find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
  message(FATAL_ERROR "The tests need cmocka (Debian: libcmocka-dev). "
                      "Install it, or pass -DBUILD_TESTING=OFF.")
endif()
find_package(Threads)
find_program(Python3_EXECUTABLE python3) # CMake 3.16 does not look for versions after its time
find_package(Python3 3.9 COMPONENTS Interpreter)

add_library(test_support STATIC support/support.c)
target_include_directories(test_support PUBLIC support)
target_include_directories(test_support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(test_support PUBLIC diag::static ${CMOCKA_LIBRARY})
# cmocka 2 deprecates assertions whose replacements 1.1 lacks. The spelling is its own.
target_compile_definitions(test_support PUBLIC CMOCKA_DISABLE_DEPRECTATION_WARNINGS)

# Each file is a program. Those named posix_* use threads, pipes or other programs.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(file IN LISTS unit_tests)
  get_filename_component(name ${file} NAME_WE)
  if(name MATCHES "^posix_" AND NOT UNIX)
    continue()
  endif()
  add_executable(test_${name} ${file})
  target_link_libraries(test_${name} PRIVATE test_support)
  if(name MATCHES "^posix_")
    target_link_libraries(test_${name} PRIVATE Threads::Threads)
    target_compile_definitions(test_${name} PRIVATE _XOPEN_SOURCE=700)
  endif()
  add_test(NAME unit.${name} COMMAND test_${name})
  set_tests_properties(unit.${name} PROPERTIES TIMEOUT 300)
endforeach()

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
