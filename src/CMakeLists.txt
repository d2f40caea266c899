# One folder for each layer, lowest first.
set(sources
  base/arena.c
  base/common.c
  base/fixed.c
  base/heap.c
  base/map.c
  base/message.c
  base/names.c
  base/spares.c
  base/table.c
  base/text.c
  unicode/cells.c
  unicode/composition_table.c
  unicode/decompose.c
  unicode/lookalike.c
  unicode/unicode_table.c
  unicode/utf8.c
  source/chain.c
  source/columns.c
  source/copy.c
  source/hidden.c
  source/identity.c
  source/includes.c
  source/lines.c
  source/loc.c
  source/path.c
  source/remap.c
  source/source.c
  diag/copy.c
  diag/inspect.c
  diag/parts.c
  diag/report.c
  render/canvas.c
  render/chains.c
  render/changes.c
  render/classic.c
  render/compare.c
  render/excerpt.c
  render/line_diff.c
  render/mismatch.c
  render/plan.c
  render/render.c
  render/reveal.c
  render/rich.c
  render/rows.c
  render/theme.c
  render/window.c
  policy/local.c
  policy/options.c
  policy/pragmas.c
  policy/ranges.c
  policy/settings.c
  policy/token_path.c
  policy/verdict.c
  engine/abi.c
  engine/begin.c
  engine/capture.c
  engine/configure.c
  engine/context.c
  engine/detach.c
  engine/drain.c
  engine/duplicates.c
  engine/emit.c
  engine/engine.c
  engine/fatal.c
  engine/finish.c
  engine/fork.c
  engine/import.c
  engine/outputs.c
  engine/pragma.c
  engine/show.c
  engine/sort_filter.c
  engine/sources.c
  engine/to_text.c
  fix/apply.c
  fix/choose.c
  fix/diff.c
  fix/draw.c
  fix/edits.c
  fix/offers.c
  fix/patch.c
  fix/swap.c
  export/flatten.c
  export/github.c
  export/json.c
  export/jsonl.c
  export/lsp.c
  export/lsp_json.c
  export/sarif.c
  export/sarif_result.c
  suggest/allowed.c
  suggest/distance.c
  suggest/rules.c
  suggest/search.c
  suggest/wanted.c
  suggest/words.c
  match/attempt.c
  match/explain.c
  match/lineage.c
  match/outcome.c
  match/records.c
  match/summary.c
  match/tally.c
  match/tracker.c
  verify/check.c
  verify/comments.c
  verify/differences.c
  verify/expect.c
  verify/expectation.c
  verify/groups.c
  verify/inputs.c
  verify/likeness.c
  verify/matching.c
  verify/near_miss.c
  verify/places.c
  verify/rewrite.c
  verify/scan.c
  verify/sections.c
  verify/syntax.c
  verify/update.c
  verify/verify.c
  verify/words.c
)

function(diag_add_library target kind)
  add_library(${target} ${kind} ${sources})
  target_include_directories(${target}
    PRIVATE . PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME diag C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
    # Sections let the linker drop what a host does not call. -O3 makes the library much larger.
    target_compile_options(${target} PRIVATE
      -ffunction-sections -fdata-sections $<$<CONFIG:Release>:-O2>)
  endif()
  if(NOT DIAG_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

diag_add_library(diag_static STATIC)
set_target_properties(diag_static PROPERTIES EXPORT_NAME static)
if(MSVC) # diag.lib is the DLL's import library
  set_target_properties(diag_static PROPERTIES OUTPUT_NAME diag_static)
endif()

diag_add_library(diag_shared SHARED)
set_target_properties(diag_shared PROPERTIES EXPORT_NAME shared DEFINE_SYMBOL DIAG_BUILDING_SHARED
  VERSION ${diag_version} SOVERSION ${diag_major_version})

add_library(diag_default INTERFACE)
set_target_properties(diag_default PROPERTIES EXPORT_NAME diag)
if(BUILD_SHARED_LIBS)
  target_link_libraries(diag_default INTERFACE diag_shared)
else()
  target_link_libraries(diag_default INTERFACE diag_static)
endif()

add_library(diag::diag ALIAS diag_default)
add_library(diag::static ALIAS diag_static)
add_library(diag::shared ALIAS diag_shared)

add_custom_target(diag_joined VERBATIM COMMAND ${CMAKE_COMMAND}
  -DOUTPUT=${PROJECT_BINARY_DIR}/joined -P ${CMAKE_CURRENT_SOURCE_DIR}/join.cmake)

if(DIAG_INSTALL)
  include(${CMAKE_CURRENT_SOURCE_DIR}/install.cmake)
endif()
