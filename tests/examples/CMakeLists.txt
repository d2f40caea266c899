# The example of a unit test must pass, and must print no diagnostic when it does.
if(TARGET unit_test)
  add_test(NAME examples.unit_test COMMAND unit_test)
  set_tests_properties(examples.unit_test PROPERTIES FAIL_REGULAR_EXPRESSION "(error|warning): ")
else()
  add_skipped_test(examples.unit_test "the examples are not built")
endif()

# In a file with no last newline, the end of the line is an empty span after the last token.
if(TARGET calc)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/open.calc "(1 + 2")
  add_test(NAME examples.calc_end_of_input COMMAND calc open.calc)
  set_tests_properties(examples.calc_end_of_input PROPERTIES
    PASS_REGULAR_EXPRESSION "open.calc:1:7: error: unexpected end of line")
else()
  add_skipped_test(examples.calc_end_of_input "it needs the examples and bison 3.6")
endif()
