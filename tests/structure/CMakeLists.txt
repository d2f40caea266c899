# The rules of the architecture, checked on the sources and on what they compile to.
if(NOT Python3_FOUND OR CMAKE_CROSSCOMPILING OR NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" OR MSVC)
  return()
endif()

set(checks layers headers)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT is_instrumented)
  list(APPEND checks calls cycles imports globals names optional unused)
  if(CMAKE_SIZEOF_VOID_P EQUAL 8)
    list(APPEND checks abi)
  endif()
endif()

set(command Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_structure.py
  --cc ${CMAKE_C_COMPILER} --static $<TARGET_FILE:diag_static> --shared $<TARGET_FILE:diag_shared>)
if(CMAKE_CXX_COMPILER_LOADED)
  list(APPEND command --cxx ${CMAKE_CXX_COMPILER})
endif()
foreach(check IN LISTS checks)
  add_test(NAME structure.${check} COMMAND ${command} ${check})
endforeach()
add_custom_target(update_abi COMMAND ${command} update_abi VERBATIM)
add_dependencies(update_abi diag_shared)
