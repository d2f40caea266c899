/* What is cut is the part that matters least, and it is counted under its own name. */
#include "exports.h"

static const diag_style narrow = {.width = 60};

static const char *indented(size_t blanks, const char *line) {
    return repeated("", " ", blanks, line);
}

TEST(deep_indentation_goes_before_code) {
    diag_source *s = source_of(repeated(indented(72, "if ready {\n"),
                                        indented(76, "log(total)\n\n"), 1, indented(72, "}\n")));
    diag_report *r = diag_error(engine, diag_loc_cover(at(s, "if"), at(s, "}")), "m");
    offer(r, at(s, "log(total)"),
          repeated("if x {\n", indented(80, "log();\n"), 1, indented(76, "}")));
    assert_string_equal(drawn(r, &narrow), "t:1:73: error: m\n"
                                           "  1 |   ... if ready {\n"
                                           "    |  _____^\n"
                                           "  2 | | ...     log(total)\n"
                                           "  3 | |\n"
                                           "  4 | | ... }\n"
                                           "    | |_____^\n"
                                           "    = help: fix\n"
                                           "  2 - ... log(total)\n"
                                           "  2 + ... if x {\n"
                                           "  3 + ...     log();\n"
                                           "  4 + ... }\n");
}

TEST(one_deep_line_loses_its_own_indentation) {
    diag_source *s = source_of(repeated("{\n", indented(100, "deep();\n"), 1, "}\n"));
    assert_contains(drawn(diag_error(engine, diag_loc_cover(at(s, "{"), at(s, "}")), "m"), &narrow),
                    "  2 | | ... deep();\n");
    s = source_of(indented(100, "total = add(left_operand, right_operand);"));
    assert_string_equal(drawn(diag_error(engine, at(s, "total"), "m"),
                              &(diag_style){.format = DIAG_FORMAT_CLASSIC, .width = 50}),
                        "t:1:101: error: m\n"
                        "... total = add(left_operand, right_operand);\n"
                        "    ^~~~~\n");
}

TEST(indentation_stays_if_it_is_what_is_marked) {
    diag_source *s = source_of(repeated("\t", " ", 100, "x"));
    assert_contains(drawn(diag_error(engine, at(s, "\t"), "m"), &narrow), "...\n"
                                                                          "    | ^^^^\n");
}

#define URL "https://example.org/manual/rules/unused-variable.html"

TEST(a_url_is_never_split) {
    diag_source *s = source_of("variable = y\n");
    diag_report *r = diag_error(engine, at(s, "y"), "m");
    diag_label(r, at(s, "y"), "see " URL " for more");
    assert_contains(drawn(r, &narrow), "    |  see\n"
                                       "    |  " URL "\n"
                                       "    |  for more\n");
    r = diag_error(engine, at(s, "y"), "m");
    diag_label(r, at(s, "y"), "\xE6\x9D\xB1" URL);
    assert_contains(drawn(r, &(diag_style){.width = 30}), "    | \xE6\x9D\xB1\n"
                                                          "    | " URL "\n");
}

TEST(a_chain_keeps_both_ends) {
    diag_source *named = diag_source_named(engine, "n");
    diag_loc loc = diag_loc_at(named, 1, 1, DIAG_UNIT_DEFAULT);
    for (uint32_t i = 1; i <= 300; i++) {
        loc = diag_loc_via(engine, loc, diag_nowhere(), "step %u", (unsigned)i);
        diag_context_enter(engine, diag_nowhere(),
                           i == 1    ? "outermost"
                           : i < 300 ? "frame"
                                     : "innermost",
                           NULL);
    }
    assert_string_equal(drawn(diag_error(engine, loc, "m"), &(diag_style){.max_depth = 4}),
                        "n:1:1: error: m\n"
                        "    = note: step 1\n"
                        "    = note: step 2\n"
                        "    = note: step 3\n"
                        "    = note: 296 more locations not shown\n"
                        "    = note: step 300\n"
                        "    = note: innermost\n"
                        "    = note: frame\n"
                        "    = note: 296 more enclosing contexts not shown\n"
                        "    = note: frame\n"
                        "    = note: outermost\n");
}

TEST(macros_and_steps_are_two_chains) {
    diag_source *s = source_of("use body call");
    diag_loc loc = at(s, "use");
    for (const char *name = "ABCDE"; *name != '\0'; name++)
        loc = diag_loc_expanded(engine, at(s, "body"), loc, name, 1);
    loc = diag_loc_via(engine, loc, at(s, "call"), "called from");
    assert_string_equal(drawn(diag_error(engine, loc, "m"),
                              &(diag_style){.format = DIAG_FORMAT_SHORT, .max_depth = 1}),
                        "t:1:1: error: m\n"
                        "t:1:5: note: expanded from macro 'A'\n"
                        "t:1:1: note: 3 more macros not shown\n"
                        "t:1:5: note: expanded from macro 'E'\n"
                        "t:1:10: note: called from\n");
}

TEST(each_kind_is_counted_under_its_own_name) {
    diag_report *root_cause = diag_error(engine, diag_nowhere(), "root");
    diag_report *inner = diag_error(engine, diag_nowhere(), "inner");
    diag_report *outer = diag_error(engine, diag_nowhere(), "outer");
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_note(outer, diag_nowhere(), "one");
    diag_note(inner, diag_nowhere(), "two");
    diag_help(inner, "three");
    diag_cause(inner, root_cause);
    diag_cause(outer, inner);
    diag_cause(r, outer);
    assert_string_equal(drawn(r, &(diag_style){.max_depth = 1}),
                        "error: m\n"
                        "    = caused by: outer\n"
                        "    = note: 1 more help message not shown\n"
                        "    = note: 2 more notes not shown\n"
                        "    = note: 1 more cause not shown\n"
                        "    = caused by: root\n");
}

TEST(nested_notes_keep_the_deepest) {
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_report *note = r;
    for (int depth = 1; depth <= 1000; depth++)
        note = diag_note(note, diag_nowhere(), "depth %d", depth);
    assert_string_equal(drawn(r, &(diag_style){.max_depth = 1}),
                        "error: m\n"
                        "    = note: depth 1\n"
                        "      = note: 998 more notes not shown\n"
                        "      = note: depth 1000\n");
}

RUN_TESTS(CASE(deep_indentation_goes_before_code), CASE(one_deep_line_loses_its_own_indentation),
          CASE(indentation_stays_if_it_is_what_is_marked), CASE(a_url_is_never_split),
          CASE(a_chain_keeps_both_ends), CASE(macros_and_steps_are_two_chains),
          CASE(each_kind_is_counted_under_its_own_name), CASE(nested_notes_keep_the_deepest))
