# The example checker's tests: inputs with expected-* comments, and its command line.
if(NOT TARGET hlocheck)
  add_skipped_test(checker.all "the example checker was not built")
  return()
endif()
file(GLOB cases CONFIGURE_DEPENDS cases/*.hlo)
foreach(file IN LISTS cases)
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME checker.${name} COMMAND hlocheck --verify ${file})
endforeach()

if(Python3_FOUND AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME checker.command_line
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/command_line.py $<TARGET_FILE:hlocheck>)
  set_tests_properties(checker.command_line PROPERTIES TIMEOUT 300)
else()
  add_skipped_test(checker.command_line "it needs Python")
endif()
