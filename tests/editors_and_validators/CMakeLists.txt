# Built with the tests, but run by check.py and buffers.py alone, which need npm and editors.
foreach(program corpus buffers)
  add_executable(consumer_${program} ${program}.c)
  target_link_libraries(consumer_${program} PRIVATE diag::static)
endforeach()

function(add_consumer_test name script program)
  if(Python3_Interpreter_FOUND AND TARGET ${program})
    add_test(NAME consumer.${name} COMMAND Python3::Interpreter
      ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${program}>)
  else()
    add_skipped_test(consumer.${name} "it needs Python and the program ${program}")
  endif()
endfunction()

add_consumer_test(server server.py hlolsp)

if(MINGW)
  add_executable(test_windows_manifest windows.c ${PROJECT_SOURCE_DIR}/examples/server/utf8.rc)
  add_executable(test_windows_wide windows.c)
  target_compile_options(test_windows_wide PRIVATE -municode)
  target_link_options(test_windows_wide PRIVATE -municode)
  foreach(way manifest wide)
    target_link_libraries(test_windows_${way} PRIVATE diag::static)
    add_consumer_test(windows_${way} windows.py test_windows_${way})
  endforeach()
endif()
