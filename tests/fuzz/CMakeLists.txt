# Each file is a libFuzzer target (see `run`). Here it is a seeded property test, which also
# replays the inputs in failed/NAME that once broke it.
add_library(fuzz_replay OBJECT driver/fuzz.c driver/replay.c)
target_link_libraries(fuzz_replay PUBLIC diag::static)

file(GLOB targets CONFIGURE_DEPENDS *.c)
foreach(file IN LISTS targets)
  get_filename_component(name ${file} NAME_WE)
  file(GLOB inputs CONFIGURE_DEPENDS failed/${name}/*)
  add_executable(property_${name} ${file})
  target_link_libraries(property_${name} PRIVATE fuzz_replay)
  add_test(NAME property.${name} COMMAND property_${name} ${inputs})
  set_tests_properties(property.${name} PROPERTIES TIMEOUT 300)
endforeach()
