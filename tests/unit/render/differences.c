/* What differs is in view and can be seen: in fixes, in mismatches and under carets. */
#include "exports.h"

#define NO_BREAK_SPACE "\xC2\xA0"
#define ZERO_WIDTH_SPACE "\xE2\x80\x8B"
#define JOINER "\xE2\x80\x8D"
#define ASTRONAUT "\xF0\x9F\xA7\x91" JOINER "\xF0\x9F\x9A\x80"
#define CYRILLIC_ES "\xD1\x81"

static const diag_style narrow = {.width = 60};

/* The rows of a fix that replaces the first `old` in `text`. */
static const char *rows_in(const diag_style *style, const char *text, const char *old,
                           const char *replacement) {
    diag_loc loc = at(source_of(text), old);
    diag_report *r = diag_error(engine, loc, "m");
    offer(r, loc, replacement);
    const char *all = drawn(r, style);
    assert_contains(all, "help: fix\n");
    return strstr(all, "help: fix\n") + strlen("help: fix\n");
}

static const char *rows(const char *text, const char *old, const char *replacement) {
    return rows_in(&narrow, text, old, replacement);
}

static const char *mismatch(const diag_style *style, const char *left, const char *right) {
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_mismatch(r, "want", left, "got", right);
    return drawn(r, style) + strlen("error: m\n");
}

static const char *marked(const diag_style *style, const char *text, const char *word) {
    return strchr(drawn(diag_error(engine, at(source_of(text), word), "m"), style), '\n') + 1;
}

TEST(blanks_are_spelt_out_where_rows_would_look_alike) {
    assert_string_equal(rows("\tcount = 2\n", "\t", "    "), "  1 - <TAB>count = 2\n"
                                                             "  1 +     count = 2\n");
    assert_string_equal(rows("x = 1;  \n", "  \n", "\n"), "  1 - x = 1; <SPACE>\n"
                                                          "  1 + x = 1;\n");
    assert_string_equal(rows("size" NO_BREAK_SPACE "= 2\n", NO_BREAK_SPACE, " "),
                        "  1 - size<U+00A0>= 2\n"
                        "  1 + size = 2\n");
    assert_string_equal(rows("a = 1" ZERO_WIDTH_SPACE ";\n", ZERO_WIDTH_SPACE, ""),
                        "  1 - a = 1<U+200B>;\n"
                        "  1 + a = 1;\n");
}

TEST(line_ends_are_spelt_out_where_only_they_differ) {
    assert_string_equal(rows("a\r\nb\n", "\r\n", "\n"), "  1 - a<CRLF>\n"
                                                        "  1 + a<LF>\n");
    assert_string_equal(rows("last", "t", "t\n"), "    = adds a newline at the end of the file\n");
    assert_string_equal(rows("last\n", "\n", ""),
                        "    = removes the newline at the end of the file\n");
}

TEST(characters_that_pass_for_others_are_named) {
    assert_string_equal(rows(CYRILLIC_ES "ount\n", CYRILLIC_ES "ount", "count"),
                        "  1 - <U+0441>ount\n"
                        "  1 + count\n");
    assert_string_equal(mismatch(&narrow, "caf\xC3\xA9", "cafe\xCC\x81"),
                        "    = want: caf<U+00E9>\n"
                        "    =  got: cafe<U+0301>\n"
                        "               ^^^^^^^^^\n");
    assert_string_equal(
        mismatch(&(diag_style){.format = DIAG_FORMAT_SHORT}, "a b", "a" NO_BREAK_SPACE "b"),
        "note: want: a b\n"
        "note: got: a<U+00A0>b\n");
}

TEST(text_that_is_plain_to_see_stays_as_it_is) {
    assert_string_equal(rows("\tsay(x)\n", "x", "\"" ASTRONAUT "\""),
                        "  1 -     say(x)\n"
                        "  1 +     say(\"" ASTRONAUT "\")\n");
    assert_string_equal(marked(NULL, "a" ZERO_WIDTH_SPACE " " ASTRONAUT, ASTRONAUT),
                        "  1 | a" ZERO_WIDTH_SPACE " " ASTRONAUT "\n"
                        "    |   ^^\n");
    const char *thai = "\xE0\xB8\x81" ZERO_WIDTH_SPACE "\xE0\xB8\x82";
    assert_contains(marked(NULL, thai, thai), thai);
}

TEST(an_invisible_character_under_a_caret_is_named) {
    assert_string_equal(marked(NULL, "1" ZERO_WIDTH_SPACE "; " ASTRONAUT, ZERO_WIDTH_SPACE),
                        "  1 | 1<U+200B>; " ASTRONAUT "\n"
                        "    |  ^^^^^^^^\n");
    assert_string_equal(
        marked(&(diag_style){.format = DIAG_FORMAT_CLASSIC}, "ab" JOINER "c = 1", "ab" JOINER "c"),
        "ab<U+200D>c = 1\n"
        "^~~~~~~~~~~\n");
    assert_contains(marked(NULL, ASTRONAUT, JOINER), "<U+200D>");
}

TEST(a_line_that_does_not_change_is_not_drawn) {
    assert_string_equal(rows("log(1)\nreturn\n", "\nreturn", ""), "  2 - return\n");
    assert_string_equal(rows("log(1)\n", ")", ")\nflush()"), "  2 + flush()\n");
    assert_string_equal(rows("log(1)", ")", ")\nflush()"), "  2 + flush()\n");
    assert_string_equal(rows("    bar();\n", "bar", "foo();\n    bar"), "  1 +     foo();\n");
    assert_string_equal(rows("f(x)\n", "(x)", "(x)"), "");
}

TEST(the_rows_of_a_long_block_go_to_what_changes) {
    const char *middle = repeated("", "step\n", 200, "");
    const char *before = repeated(repeated("{\n", middle, 1, "one\n"), middle, 1, "two\n}\n");
    const char *after = repeated(repeated("{\n", middle, 1, "1\nmore\n"), middle, 1, "2\n}\n");
    assert_string_equal(rows(before, before, after), "  202 - one\n"
                                                     "  202 + 1\n"
                                                     "  203 + more\n"
                                                     "  403 - two\n"
                                                     "  404 + 2\n");
    assert_string_equal(rows_in(&(diag_style){.max_labels = 1}, before, before, after),
                        "  202 - one\n"
                        "  202 + 1\n"
                        "  203 + more\n"
                        "      = 1 more difference not shown\n");
}

TEST(a_long_row_is_cut_between_its_differences) {
    const char *gap = repeated("", "i32, ", 40, "");
    const char *before = repeated(repeated(gap, "f16, ", 1, gap), "f16, ", 1, gap);
    const char *after = repeated(repeated(gap, "f64, ", 1, gap), "f80, ", 1, gap);
    assert_string_equal(rows(before, before, after),
                        "  1 - ... i32, i32, f16, i32, i32, ... i32, i32, f16, i32...\n"
                        "  1 + ... i32, i32, f64, i32, i32, ... i32, i32, f80, i32...\n");
    assert_string_equal(mismatch(&narrow, before, after),
                        "    = want: ...i32, i32, f16, i32, i32,...i32, i32, f16, ...\n"
                        "    =  got: ...i32, i32, f64, i32, i32,...i32, i32, f80, ...\n"
                        "                          ^^                         ^^\n");
}

TEST(differences_past_the_room_are_counted) {
    assert_string_equal(mismatch(&(diag_style){.width = 40}, repeated("", "field: 0; ", 9, ""),
                                 repeated("", "field: 1; ", 9, "")),
                        "    = want: field: 0; field: 0; field...\n"
                        "    =  got: field: 1; field: 1; field...\n"
                        "                   ^         ^\n"
                        "    = 7 more differences not shown\n");
}

TEST(each_difference_has_its_own_carets) {
    assert_string_equal(mismatch(&narrow, "fn(i32, bool) -> u8", "fn(i64, bool) -> u16"),
                        "    = want: fn(i32, bool) -> u8\n"
                        "    =  got: fn(i64, bool) -> u16\n"
                        "                ^^            ^^\n");
}

TEST(a_difference_deep_in_a_cluster_is_found) {
    assert_contains(
        mismatch(&narrow, "\xF0\x9F\xA7\x91" JOINER "\xF0\x9F\x9A\x92 x", ASTRONAUT " y"),
        "    =  got: " ASTRONAUT " y\n"
        "            ^^ ^\n");
}

TEST(a_change_to_a_long_run_is_marked) {
    const char *zeroes = repeated("[1, ", "0, ", 100, "]");
    assert_contains(rows(zeroes, "1, 0, ", "1, "), "...\n"
                                                   "    |     --\n"
                                                   "  1 + [1, 0, 0,");
}

TEST(a_classic_mismatch_of_many_rows_shows_its_difference) {
    const char *same = repeated("", "row\n", 50, "");
    const char *text = mismatch(&(diag_style){.format = DIAG_FORMAT_CLASSIC, .width = 60},
                                repeated(same, "one", 1, ""), repeated(same, "two", 1, ""));
    assert_string_equal(text, "note: want: ...w<U+000A>row<U+000A>one\n"
                              "note: got: ...w<U+000A>row<U+000A>two\n");
}

RUN_TESTS(CASE(blanks_are_spelt_out_where_rows_would_look_alike),
          CASE(line_ends_are_spelt_out_where_only_they_differ),
          CASE(characters_that_pass_for_others_are_named),
          CASE(text_that_is_plain_to_see_stays_as_it_is),
          CASE(an_invisible_character_under_a_caret_is_named),
          CASE(a_line_that_does_not_change_is_not_drawn),
          CASE(the_rows_of_a_long_block_go_to_what_changes),
          CASE(a_long_row_is_cut_between_its_differences),
          CASE(differences_past_the_room_are_counted), CASE(each_difference_has_its_own_carets),
          CASE(a_difference_deep_in_a_cluster_is_found), CASE(a_change_to_a_long_run_is_marked),
          CASE(a_classic_mismatch_of_many_rows_shows_its_difference))
