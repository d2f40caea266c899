/* Excerpts, on inputs that have broken other renderers. */
#include "support.h"

/* A report with a caption at these bytes. */
static diag_report *marked(const char *text, size_t start, size_t end) {
    diag_loc loc = diag_span(source_of(text), start, end);
    diag_report *r = diag_error(engine, loc, "m");
    diag_label(r, loc, "here");
    return r;
}

static void add_mark(diag_report *r, size_t start, size_t end, const char *caption) {
    diag_label(r, diag_span(diag_loc_source(diag_report_loc(r)), start, end), "%s", caption);
}

static void check_row(const char *text, size_t start, size_t end, int line, int column,
                      const char *shown, int cell, size_t carets) {
    char wanted[400];
    (void)snprintf(wanted, sizeof wanted, "t:%d:%d: error: m\n  %d |%s%s\n    |%*s%s here\n", line,
                   column, line, *shown ? " " : "", shown, cell, "", repeated("", "^", carets, ""));
    assert_string_equal(drawn(marked(text, start, end), NULL), wanted);
}

static size_t widest_row(const char *text) {
    size_t widest = 0;
    for (text = strchr(text, '\n') + 1; *text != '\0'; text = strchr(text, '\n') + 1)
        widest = strcspn(text, "\n") > widest ? strcspn(text, "\n") : widest;
    return widest;
}

TEST(spans_at_the_edges) {
    check_row("list(12,", 8, 8, 1, 9, "list(12,", 9, 1);
    check_row("x = [", 40, 44, 1, 6, "x = [", 6, 1);
    check_row("", 0, 0, 1, 1, "", 1, 1);
    check_row("a\n", 2, 2, 2, 1, "", 1, 1);
    check_row("port = http\n", 11, 7, 1, 8, "port = http", 8, 4);
    check_row("width 12\nheight 3;\n", 8, 9, 1, 9, "width 12", 9, 1);
    check_row("width 12\r\nheight 3;\r\n", 6, 10, 1, 7, "width 12", 7, 2);
}

TEST(line_endings_and_the_bom) {
    check_row("a=1\r\nb=2\r\nc=3\r\nd=oops\r\n", 17, 21, 4, 3, "d=oops", 3, 4);
    check_row("a=1\rd=oops\r", 6, 10, 2, 3, "d=oops", 3, 4);
    check_row("\xEF\xBB\xBFnmae: demo\n", 3, 7, 1, 1, "nmae: demo", 1, 4);
}

#define ASTRONAUT "\xF0\x9F\xA7\x91\xE2\x80\x8D\xF0\x9F\x9A\x80"
#define TOKYO "\xE6\x9D\xB1\xE4\xBA\xAC"

TEST(carets_follow_cells) {
    check_row("\tabc\tbad\n", 5, 8, 1, 6, "    abc bad", 9, 3);
    check_row("say(\"" TOKYO "\"," TOKYO ")\n", 13, 19, 1, 10, "say(\"" TOKYO "\"," TOKYO ")", 12,
              4);
    check_row("\"" ASTRONAUT "\" bad\n", 14, 17, 1, 7, "\"" ASTRONAUT "\" bad", 6, 3);
    check_row("x" ASTRONAUT, 8, 9, 1, 4, "x" ASTRONAUT, 2,
              2); /* a part of a cluster marks it all */
    check_row("ae\xCC\x81z", 2, 4, 1, 3, "ae\xCC\x81z", 2, 1);
}

TEST(the_width_of_each_kind_of_cluster) {
    static const struct {
        const char *text;
        uint32_t cells;
    } clusters[] = {
        {"\xE2\x9D\xA4", 1},                         /* a heart */
        {"\xE2\x9D\xA4\xEF\xB8\x8F", 2},             /* in emoji style */
        {"\xE2\x8C\x9A\xEF\xB8\x8E", 1},             /* a watch in text style */
        {"1\xEF\xB8\x8F\xE2\x83\xA3", 2},            /* a keycap */
        {"\xE2\x98\x9D\xF0\x9F\x8F\xBD", 2},         /* a skin tone */
        {"\xF0\x9F\x87\xAF\xF0\x9F\x87\xB5", 2},     /* a flag */
        {"\xE1\x84\x92\xE1\x85\xA1\xE1\x86\xAB", 2}, /* Hangul in parts */
        {"\xED\x95\x9C", 2},                         /* and whole */
        {"\xE0\xA4\x95\xE0\xA4\xBE", 2},             /* a spacing mark */
        {"\xE0\xB8\x81\xE0\xB9\x88", 1},             /* a Thai tone */
        {"\xEF\xBC\xA1", 2},                         /* a full-width A */
        {"\xE8\x91\x9B\xF3\xA0\x84\x80", 2},         /* an ideograph's variant */
        {"\xE2\x80\x8B", 0},                         /* a zero-width space */
    };
    for (size_t i = 0; i < COUNT_OF(clusters); i++) {
        diag_source *s = source_of(repeated("a", clusters[i].text, 3, "!"));
        assert_int_equal(diag_loc_start(at(s, "!"), DIAG_UNIT_CELL).column,
                         2 + 3 * clusters[i].cells);
    }
}

TEST(controls_and_bad_bytes_are_shown) {
    check_row("'\033[1mA\b' bad\n", 9, 12, 1, 10, "'<U+001B>[1mA<U+0008>' bad", 24, 3);
    check_row("'a\xE2\x80\x8F"
              "b\xE2\x80\xAE' bad\n",
              11, 14, 1, 8, "'a<U+200F>b<U+202E>' bad", 22, 3);
    check_row("caf\xE9 bad \xE2\x82", 5, 8, 1, 6, "caf<E9> bad <E2><82>", 9, 3);
    check_row("\xC2\x9B\x7F\xC0\xAF\xED\xA0\x80", 0, 2, 1, 1,
              "<U+009B><U+007F><C0><AF><ED><A0><80>", 1, 8);
    diag_fail(engine, diag_span(diag_source_add(engine, "t", "a\0b", 3), 2, 3), "m");
    assert_contains(output->text, "  1 | a<U+0000>b\n    |          ^\n");
}

TEST(a_huge_span_shows_its_head_and_tail) {
    const char *line = repeated("t = [", "17,", 1000000, "]\n");
    const char *text = drawn(marked(line, 4, 3000006), &(diag_style){.width = 100});
    assert_contains(text, "t:1:5: error: m\n  1 | t = [17,17,");
    assert_contains(text, "17,17,]\n    |     ^^^^");
    assert_int_equal(occurrences(text, "..."), 1);
    assert_in_range(widest_row(text), 95, 100);
    assert_in_range(strlen(text), 1, 2048);
    text =
        drawn(marked(line, 4, 3000006), &(diag_style){.format = DIAG_FORMAT_CLASSIC, .width = 30});
    assert_string_equal(text, "t:1:5: error: m\nt = [17,17,17,1...,17,17,17,]\n    "
                              "^~~~~~~~~~~~~~~~~~~~~~~~~\nt:1:5: note: here\n");
}

TEST(a_long_line_is_cut_between_clusters) {
    const char *line = repeated(repeated("", ASTRONAUT, 50000, "bad"), TOKYO, 50000, "");
    const char *text = drawn(marked(line, 550000, 550003), &(diag_style){.width = 32});
    assert_string_equal(text, "t:1:150001: error: m\n  1 | ..." ASTRONAUT ASTRONAUT ASTRONAUT
                              "bad" TOKYO TOKYO "...\n    |          ^^^ here\n");
}

TEST(invisible_text_cannot_flood_the_output) {
    const char *const fillers[] = {"\xCC\x81", "\xE2\x80\x8B"};
    for (size_t i = 0; i < COUNT_OF(fillers); i++) {
        const char *head = repeated("e", fillers[i], 200000, "");
        const char *text =
            drawn(marked(repeated(head, "!", 1, head), strlen(head), strlen(head) + 1), NULL);
        assert_in_range(strlen(text), 30, 8000);
        assert_contains(text, "!e");
    }
}

TEST(the_gutter_fits_context_lines) {
    assert_string_equal(drawn(marked("ok\nok\nok\nok\nok\nok\nok\nok\nbad\nok\n", 24, 27),
                              &(diag_style){.context_lines = 1}),
                        "t:9:1: error: m\n   8 | ok\n   9 | bad\n     | ^^^ here\n  10 | ok\n");
    assert_string_equal(drawn(marked("a\nb\n", 0, 1), &(diag_style){.context_lines = UINT32_MAX}),
                        "t:1:1: error: m\n  1 | a\n    | ^ here\n  2 | b\n");
}

TEST(overlapping_labels_in_either_order) {
    for (size_t first = 0; first < 2; first++) {
        diag_report *r = diag_error(engine, at(source_of("abs(x, y)\n"), "abs"), "m");
        for (size_t i = first; i < first + 2; i++)
            add_mark(r, 0, i % 2 ? 9 : 3, i % 2 ? "in this call" : "takes one argument");
        assert_string_equal(drawn(r, NULL), "t:1:1: error: m\n"
                                            "  1 | abs(x, y)\n"
                                            "    | ^^^------\n"
                                            "    | |\n"
                                            "    | takes one argument\n"
                                            "    | in this call\n");
    }
}

TEST(nested_rails_do_not_cross) {
    diag_report *r = marked("outer {\n inner (\n  1\n )\n}\n", 15, 23);
    add_mark(r, 6, 25, "block");
    assert_string_equal(drawn(r, NULL), "t:2:8: error: m\n"
                                        "  1 |    outer {\n"
                                        "    |  ________-\n"
                                        "  2 | |   inner (\n"
                                        "    | | ________^\n"
                                        "  3 | ||   1\n"
                                        "  4 | ||  )\n"
                                        "    | ||__^ here\n"
                                        "  5 | |  }\n"
                                        "    | |__- block\n");
}

TEST(a_gap_shows_the_rails_that_are_open) {
    diag_report *r =
        marked(repeated(repeated("<a\n<b\n", ".\n", 20, "a>\n"), ".\n", 20, "b>\n"), 0, 48);
    add_mark(r, 3, 91, "second");
    const char *text = drawn(r, NULL);
    assert_contains(text, "   4 | || .\n ... | ||\n  22 | || .\n");
    assert_contains(text, "     | ||__^ here\n ... |  |\n  43 |  | .\n");
}

TEST(the_primary_span_always_gets_a_rail) {
    diag_report *r = marked(repeated(repeated("", "(\n", 12, ""), ")\n", 12, ""), 22, 25);
    for (size_t i = 0; i < 11; i++)
        add_mark(r, 2 * i, 47 - 2 * i, "outer");
    const char *text = drawn(r, NULL);
    assert_contains(text, "| ||||||||_^ here\n");
    assert_int_equal(occurrences(text, "outer"), 11);
}

TEST(a_caption_of_several_rows) {
    diag_source *s = source_of("size = 'big'\n");
    diag_report *r = diag_error(engine, at(s, "'big'"), "m");
    diag_label(r, at(s, "'big'"), "wanted: integer\r\ngot: string\nthird\nfourth");
    diag_label(r, at(s, "size"), "declared");
    assert_contains(drawn(r, &(diag_style){.max_rows = 2}),
                    "    | ----   ^^^^^ wanted: integer\n"
                    "    | |            got: string\n"
                    "    | |            ... 2 more rows not shown\n");
}

TEST(thousands_of_labels_are_capped) {
    diag_report *r = marked(repeated("", "[ ", 3000, ""), 6000, 6000);
    for (size_t i = 0; i < 3000; i++)
        add_mark(r, 2 * i, 2 * i + 1, "opened here");
    assert_non_null(diag_report_label(r, 3000));
    const char *text = drawn(r, &(diag_style){.width = 100});
    assert_contains(text, "t:1:6001: error: m\n");
    assert_contains(text, "  ^\n");
    assert_contains(text, "  here\n");
    assert_contains(text, "= note: 2969 more labels not shown\n");
    assert_in_range(strlen(text), 1, 8192);
    assert_in_range(widest_row(text), 1, 100);
}

TEST(far_labels_that_do_not_fit_get_the_line_again) {
    diag_report *r = marked(repeated("", "0123456789", 1000, ""), 0, 1);
    for (size_t i = 1; i < 20; i++)
        add_mark(r, 500 * i, 500 * i + 3, "far");
    const char *text = drawn(r, &(diag_style){.width = 60});
    assert_int_equal(occurrences(text, " --- "), 19 - occurrences(text, " ---\n"));
    assert_in_range(occurrences(text, "  1 | "), 2, 7);
    assert_in_range(widest_row(text), 1, 60);
}

TEST(labels_with_no_text_to_underline_are_notes) {
    diag_source *named = diag_source_named(engine, "n");
    diag_loc own = diag_loc_at(named, 3, 1, DIAG_UNIT_DEFAULT);
    diag_report *r = diag_error(engine, own, "m");
    diag_label(r, at(source_of("x"), "x"), "text");
    diag_label(r, diag_nowhere(), "nowhere");
    diag_label(r, diag_loc_at(named, 4, 2, DIAG_UNIT_DEFAULT), "other");
    diag_label(r, own, "own");
    assert_string_equal(
        drawn(r, NULL),
        "n:3:1: error: m\n    = note: own\nn:4:2: note: other\n    = note: nowhere\n"
        "t:1:1: note: related code\n  1 | x\n    | - text\n");
}

RUN_TESTS(CASE(spans_at_the_edges), CASE(line_endings_and_the_bom), CASE(carets_follow_cells),
          CASE(the_width_of_each_kind_of_cluster), CASE(controls_and_bad_bytes_are_shown),
          CASE(a_huge_span_shows_its_head_and_tail), CASE(a_long_line_is_cut_between_clusters),
          CASE(invisible_text_cannot_flood_the_output), CASE(the_gutter_fits_context_lines),
          CASE(overlapping_labels_in_either_order), CASE(nested_rails_do_not_cross),
          CASE(a_gap_shows_the_rails_that_are_open), CASE(the_primary_span_always_gets_a_rail),
          CASE(a_caption_of_several_rows), CASE(thousands_of_labels_are_capped),
          CASE(far_labels_that_do_not_fit_get_the_line_again),
          CASE(labels_with_no_text_to_underline_are_notes))
