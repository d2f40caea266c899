/* What the latest layout does to make a report easier to read, and omit_header. */
#include "exports.h"

static const diag_style latest = {.width = 50, .layout = DIAG_LAYOUT_LATEST};
static const diag_style classic = {.format = DIAG_FORMAT_CLASSIC, .layout = DIAG_LAYOUT_LATEST};
static const diag_style brief = {.format = DIAG_FORMAT_SHORT, .layout = DIAG_LAYOUT_LATEST};

static diag_report *error_at_end(const char *text) {
    return diag_error(engine, diag_span(source_of(text), strlen(text), strlen(text)), "m");
}

TEST(the_end_of_the_input_shows_the_last_line_of_code) {
    assert_string_equal(drawn(error_at_end("f {\n  g;\n"), &latest), "t:3:1: error: m\n"
                                                                     "  2 |   g;\n"
                                                                     "  3 |\n"
                                                                     "    | ^\n");
    assert_string_equal(drawn(error_at_end("g;\r\n\r\n \r\n\r\n"), &latest), "t:5:1: error: m\n"
                                                                             "  1 | g;\n"
                                                                             "... |\n"
                                                                             "  5 |\n"
                                                                             "    | ^\n");
    assert_string_equal(drawn(error_at_end("g;\n\n  "), &classic),
                        "t:3:3: error: m\ng;\n  \n  ^\n");
    assert_contains(drawn(error_at_end(repeated("[", "1, ", 500, "last\n")), &latest), "1, last\n");
    assert_lacks(drawn(error_at_end("g;\n"), NULL), "g;");
}

TEST(no_other_location_gains_a_line) {
    assert_lacks(drawn(error_at_end("f;\ng;"), &latest), "f;");
    assert_string_equal(drawn(error_at_end("f;\ng;"), &classic), "t:2:3: error: m\ng;\n  ^\n");
    assert_lacks(drawn(error_at_end("\xEF\xBB\xBF\n\n"), &latest), "1 |");
    diag_loc blank_line = diag_span(source_of("f;\n\ng;\n"), 3, 3);
    assert_lacks(drawn(diag_error(engine, blank_line, "m"), &latest), ";");
    diag_source *remapped = source_of("f;\n\n");
    diag_source_remap(remapped, 3, "other", 10);
    assert_lacks(drawn(diag_error(engine, diag_span(remapped, 4, 4), "m"), &latest), "f;");
}

static diag_report *with_caption(const char *caption) {
    static const diag_rule rule = {.id = "type"};
    diag_source *s = source_of("n = x");
    diag_report *r = diag_report_begin(engine, &rule, at(s, "x"), "wrong type");
    diag_label(r, at(s, "x"), "%s", caption);
    diag_label(r, at(s, "n"), "secondary");
    return r;
}

TEST(the_short_format_has_the_primary_caption) {
    assert_string_equal(drawn(with_caption("not\nan int"), &brief),
                        "t:1:5: error: wrong type: not<U+000A>an int [type]\n");
    assert_string_equal(drawn(with_caption("wrong type"), &brief),
                        "t:1:5: error: wrong type [type]\n");
    assert_string_equal(drawn(with_caption("a string"), &(diag_style){.format = DIAG_FORMAT_SHORT}),
                        "t:1:5: error: wrong type [type]\n");
}

static const char *compared(const char *upper, const char *lower, const diag_style *style) {
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_mismatch(r, "want", upper, "got", lower);
    return strchr(drawn(r, style), '\n') + 1;
}

TEST(values_of_several_lines_are_compared_line_by_line) {
    const char *expected = "    =       {\n"
                           "    = want:   a: int\n"
                           "    =  got:   a: u8\n"
                           "                 ^^\n"
                           "    =         b: int\n"
                           "    =  got:   c: int\n"
                           "    =       }\n";
    assert_string_equal(
        compared("{\n  a: int\n  b: int\n}", "{\n  a: u8\n  b: int\n  c: int\n}", &latest),
        expected);
    assert_string_equal(compared("{\r\n  a: int\r\n  b: int\r\n}\r\n",
                                 "{\r\n  a: u8\r\n  b: int\r\n  c: int\r\n}\r\n", &latest),
                        expected);
}

TEST(equal_lines_far_from_a_difference_are_left_out) {
    assert_string_equal(compared("1\n2\n3\n4\nx\n5\n6\n7", "1\n2\n3\n4\n5\n6\n7", &latest),
                        "    =       ...\n"
                        "    =       3\n"
                        "    =       4\n"
                        "    = want: x\n"
                        "    =       5\n"
                        "    =       6\n"
                        "    =       7\n");
}

TEST(a_long_difference_keeps_to_max_rows) {
    const char *text = compared("{\n}", repeated("{\n", "new\n", 100, "}"), &latest);
    assert_int_equal(occurrences(text, "got: new"), 20);
    assert_lacks(text, "want");
    assert_contains(text, "... 81 more rows not shown");
    assert_contains(compared(repeated("", "a\n", 99, "x"), repeated("", "a\n", 99, "y"), &classic),
                    "note: want: x\nnote:  got: y\n");
}

TEST(a_difference_in_white_space_is_spelled_out) {
    assert_contains(compared("a\nb\n", "a\nb", &latest), "want: <LF>\n");
    assert_contains(compared("a\r\nb", "a\nb", &latest), "want: a<U+000D>\n");
    assert_contains(compared("a \nb", "a\nb", &latest), "want: a<SPACE>\n");
    assert_contains(compared("\ta\nb", "    a\nb", &latest), "want: <TAB>a\n");
    assert_contains(compared("a\tb", "a   b", &classic), "want: a<U+0009>b\n");
}

TEST(values_that_print_the_same_get_a_note) {
    assert_string_equal(compared("T\nU", "T\nU", &latest),
                        "    = want: T\n"
                        "            U\n"
                        "    =  got: T\n"
                        "            U\n"
                        "    = note: the two values print the same\n");
    assert_contains(compared("T", "T", &brief), "note: the two values print the same\n");
    assert_lacks(compared("T", "U", &latest), "same");
    assert_lacks(compared("T", "T", NULL), "same");
}

static const char *note_of(const char *text) {
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_note(r, diag_nowhere(), "%s", text);
    return strchr(drawn(r, &latest), '\n') + 1;
}

TEST(wrapping_keeps_the_indentation_of_a_line) {
    assert_string_equal(note_of("tried:\n\tone two three four five six seven eight nine\nend"),
                        "    = note: tried:\n"
                        "                one two three four five six seven\n"
                        "                eight nine\n"
                        "            end\n");
    assert_contains(drawn(with_caption("as:\n  one two three four five six seven eight"), &latest),
                    "  one two three four five six seven\n"
                    "    | |     eight\n");
}

TEST(wrapping_never_splits_a_path) {
    const char *paths[] = {repeated("", "/folder", 12, ""), repeated("C:", "\\folder", 12, ""),
                           repeated("", "caf\xC3\xA9/\xE6\x9D\xB1", 12, ""),
                           repeated("'", "/My Files", 8, "'"), repeated("", "x", 70, "/a")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const char *text = repeated("read from ", paths[i], 1, " again");
        assert_contains(note_of(text), repeated(" ", paths[i], 1, "\n"));
        assert_contains(drawn(with_caption(text), &latest), repeated(" ", paths[i], 1, "\n"));
    }
}

TEST(a_slash_does_not_stop_chinese_prose_from_wrapping) {
    const char *clause = "\xE6\x96\x87\xE4\xBB\xB6\xEF\xBC\x8C"; /* two characters and a comma */
    const char *plain = note_of(repeated("I-O", clause, 20, ""));
    const char *slashed = note_of(repeated("I/O", clause, 20, ""));
    assert_string_equal(strchr(slashed, 'O'), strchr(plain, 'O'));

    const char *path = repeated("", "/folder", 12, "");
    const char *sentence = repeated(repeated("", clause, 2, path), clause, 20, "");
    assert_contains(note_of(sentence), repeated(" ", path, 1, "\n"));
}

TEST(a_tab_in_a_message_is_spaces) {
    assert_string_equal(drawn(diag_error(engine, diag_nowhere(), "a\tb"), &brief),
                        "error: a   b\n");
    assert_string_equal(note_of("ab\tc"), "    = note: ab  c\n");
    assert_contains(drawn(with_caption("a\tb"), &latest), "^ a   b\n");
    assert_contains(drawn(with_caption("a\tb"), NULL), "^ a<U+0009>b\n");
}

TEST(names_under_the_source_root_are_relative) {
    static const char *const cases[][3] = {{"/repo", "/repo/src/a.c", "src/a.c"},
                                           {"/repo/", "/repo/./x/../a.c", "a.c"},
                                           {"file:///my%20repo", "/my repo/a", "a"},
                                           {"/repo", "/repo2/a.c", "/repo2/a.c"},
                                           {"/repo", "./a.c", "./a.c"},
                                           {"/repo", "<stdin>", "<stdin>"},
                                           {"repo", "a.c", "a.c"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        remake_bare_engine((diag_engine_options){.source_root = cases[i][0]});
        diag_loc loc = at(file_of(cases[i][1], "x"), "x");
        assert_string_equal(drawn(diag_error(engine, loc, "m"), &brief),
                            repeated("", cases[i][2], 1, ":1:1: error: m\n"));
        assert_contains(drawn(diag_error(engine, loc, "m"), NULL), cases[i][1]);
    }
}

TEST(the_names_of_includers_are_relative_too) {
    remake_bare_engine((diag_engine_options){.source_root = "/repo"});
    diag_source *inner = file_of("/usr/b.h", "x");
    diag_source *outer = file_of("/repo/a.h", "x");
    diag_source_set_includer(outer, at(file_of("/repo/src/main.c", "x"), "x"));
    diag_source_set_includer(inner, at(outer, "x"));
    assert_string_equal(drawn(diag_error(engine, at(inner, "x"), "m"), &brief),
                        "/usr/b.h:1:1: error: m\n"
                        "/usr/b.h:1:1: note: included from a.h:1, from src/main.c:1\n");
}

TEST(a_cause_can_be_rendered_as_the_root) {
    char text[100];
    diag_report *top = diag_error(engine, diag_nowhere(), "top");
    diag_report *middle = diag_error(engine, diag_nowhere(), "middle");
    diag_cause(middle, diag_error(engine, diag_nowhere(), "bottom"));
    diag_cause(top, middle);
    diag_render(diag_report_next(top, top), &latest, text, sizeof text);
    diag_discard(top);
    assert_contains(text, "middle\n    = caused by: bottom\n");
}

TEST(omit_header_leaves_out_the_whole_message_and_nothing_else) {
    static const char *const expected[] = {"  1 | x\n    | ^ caption\n    = note: n\n",
                                           "x\n^\nt:1:1: note: caption\nt:1:1: note: n\n",
                                           "t:1:1: note: caption\nt:1:1: note: n\n"};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        diag_style style = {
            .format = (diag_format)i, .layout = DIAG_LAYOUT_LATEST, .omit_header = true};
        diag_loc loc = at(source_of("x"), "x");
        diag_report *r = diag_error(engine, loc, "two\nlines");
        diag_label(r, loc, "caption");
        diag_note(r, diag_nowhere(), "n");
        assert_string_equal(drawn(r, &style), expected[i]);
        assert_string_equal(drawn(diag_error(engine, diag_nowhere(), "m"), &style), "");
    }
}

TEST(omit_header_does_not_repeat_the_caption_of_a_note) {
    diag_style style = brief;
    style.omit_header = true;
    diag_loc loc = at(source_of("x"), "x");
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_label(diag_note(r, loc, "n"), loc, "caption");
    assert_string_equal(drawn(r, &style), "t:1:1: note: n: caption\n");
}

RUN_TESTS(CASE(the_end_of_the_input_shows_the_last_line_of_code),
          CASE(no_other_location_gains_a_line), CASE(the_short_format_has_the_primary_caption),
          CASE(values_of_several_lines_are_compared_line_by_line),
          CASE(equal_lines_far_from_a_difference_are_left_out),
          CASE(a_long_difference_keeps_to_max_rows),
          CASE(a_difference_in_white_space_is_spelled_out),
          CASE(values_that_print_the_same_get_a_note),
          CASE(wrapping_keeps_the_indentation_of_a_line), CASE(wrapping_never_splits_a_path),
          CASE(a_slash_does_not_stop_chinese_prose_from_wrapping),
          CASE(a_tab_in_a_message_is_spaces), CASE(names_under_the_source_root_are_relative),
          CASE(the_names_of_includers_are_relative_too), CASE(a_cause_can_be_rendered_as_the_root),
          CASE(omit_header_leaves_out_the_whole_message_and_nothing_else),
          CASE(omit_header_does_not_repeat_the_caption_of_a_note))
