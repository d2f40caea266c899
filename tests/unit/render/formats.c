/* The classic and short formats, colour, links and mismatches. */
#include "support.h"

static const diag_style classic = {.format = DIAG_FORMAT_CLASSIC};
static const diag_rule rule = {.id = "unknown-attribute", .url = "https://example.com/a b\033"};

static diag_report *misspelt_attribute(void) {
    static const char *const names[] = {"metadata", "sharding", "window"};
    const char *text = "\n\n  %r = add(%a, %b), sharidng={replicated}\n";
    diag_source *s = diag_source_add(engine, "model.hlo", text, strlen(text));
    diag_report *r =
        diag_report_begin(engine, &rule, at(s, "sharidng"), "unexpected attribute 'sharidng'");
    diag_allowed(r, "attributes", "sharidng", 8, names, 3);
    return r;
}

TEST(one_report_in_the_three_formats) {
    assert_string_equal(
        drawn(misspelt_attribute(), NULL),
        "model.hlo:3:21: error: unexpected attribute 'sharidng' [unknown-attribute]\n"
        "  3 |   %r = add(%a, %b), sharidng={replicated}\n"
        "    |                     ^^^^^^^^\n"
        "    = help: did you mean 'sharding'?\n"
        "    = note: allowed attributes: metadata, sharding, window\n");
    assert_string_equal(
        drawn(misspelt_attribute(), &classic),
        "model.hlo:3:21: error: unexpected attribute 'sharidng' [unknown-attribute]\n"
        "  %r = add(%a, %b), sharidng={replicated}\n"
        "                    ^~~~~~~~\n"
        "model.hlo:3:21: help: did you mean 'sharding'?\n"
        "model.hlo:3:21: note: allowed attributes: metadata, sharding, window\n");
    assert_string_equal(
        drawn(misspelt_attribute(), &(diag_style){.format = DIAG_FORMAT_SHORT}),
        "model.hlo:3:21: error: unexpected attribute 'sharidng' [unknown-attribute]\n"
        "model.hlo:3:21: help: did you mean 'sharding'?\n"
        "model.hlo:3:21: note: allowed attributes: metadata, sharding, window\n");
}

TEST(classic_spans) {
    diag_source *s = source_of("ab cd\n\nef");
    assert_string_equal(drawn(diag_error(engine, at(s, "cd\n\ne"), "m"), &classic),
                        "t:1:4: error: m\n"
                        "ab cd\n"
                        "   ^~\n");
    assert_string_equal(drawn(diag_warning(engine, diag_span(s, 6, 6), "m"), &classic),
                        "t:2:1: warning: m\n"
                        "\n"
                        "^\n");
    diag_report *r = diag_remark(engine, at(s, "ab"), "m");
    diag_label(r, at(s, "ef"), "there");
    diag_fix_replace(diag_fix_add(r, DIAG_FIX_SAFE, "rename it"), at(s, "ab"), "xy", 2);
    assert_string_equal(drawn(r, &classic), "t:1:1: remark: m\n"
                                            "ab cd\n"
                                            "^~\n"
                                            "t:1:1: note: there (at t:3:1)\n"
                                            "t:1:1: help: rename it: 'xy'\n");
}

TEST(the_short_format_stays_on_one_line) {
    diag_report *r = diag_error(engine, at(source_of("mode = v\n"), "v"), "unknown mode '%s'",
                                "up\rdown\n\033[1m");
    assert_string_equal(drawn(r, &(diag_style){.format = DIAG_FORMAT_SHORT}),
                        "t:1:8: error: unknown mode 'up<U+000D>down<U+000A><U+001B>[1m'\n");
}

TEST(a_dump_does_not_bury_the_error) {
    const char *text = drawn(diag_report_begin(engine, &rule, diag_nowhere(), "%s",
                                               repeated("bad:\n\n", "op\n", 1000, "")),
                             NULL);
    assert_contains(text, "error: bad: [unknown-attribute]\n"
                          "\n"
                          "    op\n");
    assert_contains(text, "    op\n    ... 982 more rows not shown\n");
}

TEST(the_header_takes_the_column_unit) {
    diag_loc loc = at(source_of("\t\xC3\xA9x"), "x");
    assert_contains(
        drawn(diag_error(engine, loc, "m"), &(diag_style){.column_unit = DIAG_UNIT_BYTE}),
        "t:1:4:");
    assert_contains(drawn(diag_error(engine, loc, "m"),
                          &(diag_style){.column_unit = DIAG_UNIT_CELL, .tab_width = 2}),
                    "t:1:10: error: m\n"
                    "  1 |   \xC3\xA9x\n");
}

TEST(a_palette_is_copied_and_checked) {
    char code[] = "38;5;208";
    diag_palette palette = {.error = code, .secondary = "", .emphasis = "0m\033]"};
    remake_engine((diag_engine_options){0}, &(diag_style){.color = true, .palette = &palette});
    code[0] = '9';
    diag_fail(engine, at(source_of("x"), "x"), "m");
    assert_string_equal(output->text,
                        "\033[1mt:1:1: \033[0m\033[38;5;208merror: \033[0m\033[1mm\033[0m\n"
                        "  1 | x\n"
                        "    | \033[38;5;208m^\033[0m\n");
}

TEST(links_are_opt_in_and_encoded) {
    assert_lacks(drawn(misspelt_attribute(), &(diag_style){.color = true}), "]8;");
    assert_contains(
        drawn(misspelt_attribute(), &(diag_style){.links = true}),
        " [\033]8;;https://example.com/a%20b%1B\033\\unknown-attribute\033]8;;\033\\]\n");
}

static const char *mismatch(const char *left, const char *right) {
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_mismatch(r, "want", left, "got", right);
    return drawn(r, &(diag_style){.width = 42}) + strlen("error: m\n");
}

TEST(a_mismatch_marks_what_differs) {
    assert_string_equal(mismatch("a<1x2>", "a<21x2>"), "    = want: a<1x2>\n"
                                                       "    =  got: a<21x2>\n"
                                                       "              ^\n");
    assert_string_equal(mismatch("aab", "ab"), "    = want: aab\n"
                                               "    =  got: ab\n"
                                               "             ^\n");
    assert_string_equal(mismatch("same", "same"), "    = want: same\n"
                                                  "    =  got: same\n");
    assert_string_equal(mismatch("\n\xE6\x9D\xB1", "\n\xE6\x9D\xB2"),
                        "    = want: <U+000A>\xE6\x9D\xB1\n"
                        "    =  got: <U+000A>\xE6\x9D\xB2\n"
                        "                    ^^\n");
    const char *head = repeated("", "i32, ", 500, "");
    assert_string_equal(
        mismatch(repeated(head, "f16, ", 1, head), repeated(head, "f64, ", 1, head)),
        "    = want: ...32, i32, f16, i32, i32, ...\n"
        "    =  got: ...32, i32, f64, i32, i32, ...\n"
        "                         ^^\n");
}

TEST(render_is_like_snprintf) {
    char buffer[8] = "#######";
    diag_report *r = diag_error(engine, diag_nowhere(), "message");
    assert_int_equal(diag_render(r, NULL, buffer, 0), 15);
    assert_int_equal(diag_render(r, NULL, buffer, 4), 15);
    assert_memory_equal(buffer, "err\0###", 8);
    diag_discard(r);
}

RUN_TESTS(CASE(one_report_in_the_three_formats), CASE(classic_spans),
          CASE(the_short_format_stays_on_one_line), CASE(a_dump_does_not_bury_the_error),
          CASE(the_header_takes_the_column_unit), CASE(a_palette_is_copied_and_checked),
          CASE(links_are_opt_in_and_encoded), CASE(a_mismatch_marks_what_differs),
          CASE(render_is_like_snprintf))
