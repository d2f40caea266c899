/* Excerpts, on inputs that have broken other renderers. */
#include "support.h"

/* Byte offsets, for a span that no word of the text can name. */
typedef struct bytes {
    size_t start, end;
} bytes;

/* An error with the caption "here". */
static diag_report *error_here(diag_loc loc) {
    diag_report *r = diag_error(engine, loc, "m");
    diag_label(r, loc, "here");
    return r;
}

static diag_report *marked(const char *text, const char *word) {
    return error_here(at(source_of(text), word));
}

static diag_report *marked_bytes(const char *text, bytes span) {
    return error_here(diag_span(source_of(text), span.start, span.end));
}

static const diag_source *source_under(const diag_report *r) {
    return diag_loc_source(diag_report_loc(r));
}

static void add_mark(diag_report *r, const char *word, const char *caption) {
    diag_label(r, at(source_under(r), word), "%s", caption);
}

static void add_mark_bytes(diag_report *r, bytes span, const char *caption) {
    diag_label(r, diag_span(source_under(r), span.start, span.end), "%s", caption);
}

#define assert_picture(report, picture) assert_string_equal(drawn(report, NULL), picture)

static size_t widest_row(const char *text) {
    size_t widest = 0;
    for (text = strchr(text, '\n') + 1; *text != '\0'; text = strchr(text, '\n') + 1)
        widest = strcspn(text, "\n") > widest ? strcspn(text, "\n") : widest;
    return widest;
}

TEST(spans_at_the_edges) {
    /* At the end of the text. */
    assert_picture(marked_bytes("list(12,", (bytes){.start = 8, .end = 8}),
                   "t:1:9: error: m\n"
                   "  1 | list(12,\n"
                   "    |         ^ here\n");
    /* Past the end. */
    assert_picture(marked_bytes("x = [", (bytes){.start = 40, .end = 44}), "t:1:6: error: m\n"
                                                                           "  1 | x = [\n"
                                                                           "    |      ^ here\n");
    /* In an empty text. */
    assert_picture(marked_bytes("", (bytes){.start = 0, .end = 0}), "t:1:1: error: m\n"
                                                                    "  1 |\n"
                                                                    "    | ^ here\n");
    /* After the last line break. */
    assert_picture(marked_bytes("a\n", (bytes){.start = 2, .end = 2}), "t:2:1: error: m\n"
                                                                       "  2 |\n"
                                                                       "    | ^ here\n");
    /* Backwards. */
    assert_picture(marked_bytes("port = http\n", (bytes){.start = 11, .end = 7}),
                   "t:1:8: error: m\n"
                   "  1 | port = http\n"
                   "    |        ^^^^ here\n");
    /* On a line break. */
    assert_picture(marked("width 12\nheight 3;\n", "\n"), "t:1:9: error: m\n"
                                                          "  1 | width 12\n"
                                                          "    |         ^ here\n");
    /* Up to and over a line break. */
    assert_picture(marked("width 12\r\nheight 3;\r\n", "12\r\n"), "t:1:7: error: m\n"
                                                                  "  1 | width 12\n"
                                                                  "    |       ^^ here\n");
}

TEST(line_endings_and_the_bom) {
    assert_picture(marked("a=1\r\nb=2\r\nc=3\r\nd=oops\r\n", "oops"), "t:4:3: error: m\n"
                                                                      "  4 | d=oops\n"
                                                                      "    |   ^^^^ here\n");
    assert_picture(marked("a=1\rd=oops\r", "oops"), "t:2:3: error: m\n"
                                                    "  2 | d=oops\n"
                                                    "    |   ^^^^ here\n");
    assert_picture(marked("\xEF\xBB\xBFnmae: demo\n", "nmae"), "t:1:1: error: m\n"
                                                               "  1 | nmae: demo\n"
                                                               "    | ^^^^ here\n");
}

#define ASTRONAUT "\xF0\x9F\xA7\x91\xE2\x80\x8D\xF0\x9F\x9A\x80"
#define TOKYO "\xE6\x9D\xB1\xE4\xBA\xAC"

TEST(carets_follow_cells) {
    assert_picture(marked("\tabc\tbad\n", "bad"), "t:1:6: error: m\n"
                                                  "  1 |     abc bad\n"
                                                  "    |         ^^^ here\n");
    /* The second word. Each ideograph takes two cells. */
    assert_picture(marked_bytes("say(\"" TOKYO "\"," TOKYO ")\n", (bytes){.start = 13, .end = 19}),
                   "t:1:10: error: m\n"
                   "  1 | say(\"" TOKYO "\"," TOKYO ")\n"
                   "    |            ^^^^ here\n");
    assert_picture(marked("\"" ASTRONAUT "\" bad\n", "bad"), "t:1:7: error: m\n"
                                                             "  1 | \"" ASTRONAUT "\" bad\n"
                                                             "    |      ^^^ here\n");
    /* A part of a cluster marks it all. */
    assert_picture(marked_bytes("x" ASTRONAUT, (bytes){.start = 8, .end = 9}),
                   "t:1:4: error: m\n"
                   "  1 | x" ASTRONAUT "\n"
                   "    |  ^^ here\n");
    assert_picture(marked("ae\xCC\x81z", "\xCC\x81"), "t:1:3: error: m\n"
                                                      "  1 | ae\xCC\x81z\n"
                                                      "    |  ^ here\n");
}

TEST(the_width_of_each_kind_of_cluster) {
    static const struct {
        const char *text;
        uint32_t cells;
    } clusters[] = {
        {.text = "\xE2\x9D\xA4", .cells = 1},                         /* a heart */
        {.text = "\xE2\x9D\xA4\xEF\xB8\x8F", .cells = 2},             /* in emoji style */
        {.text = "\xE2\x8C\x9A\xEF\xB8\x8E", .cells = 1},             /* a watch in text style */
        {.text = "1\xEF\xB8\x8F\xE2\x83\xA3", .cells = 2},            /* a keycap */
        {.text = "\xE2\x98\x9D\xF0\x9F\x8F\xBD", .cells = 2},         /* a skin tone */
        {.text = "\xF0\x9F\x87\xAF\xF0\x9F\x87\xB5", .cells = 2},     /* a flag */
        {.text = "\xE1\x84\x92\xE1\x85\xA1\xE1\x86\xAB", .cells = 2}, /* Hangul in parts */
        {.text = "\xED\x95\x9C", .cells = 2},                         /* and whole */
        {.text = "\xE0\xA4\x95\xE0\xA4\xBE", .cells = 2},             /* a spacing mark */
        {.text = "\xE0\xB8\x81\xE0\xB9\x88", .cells = 1},             /* a Thai tone */
        {.text = "\xEF\xBC\xA1", .cells = 2},                         /* a full-width A */
        {.text = "\xE8\x91\x9B\xF3\xA0\x84\x80", .cells = 2},         /* an ideograph's variant */
        {.text = "\xE2\x80\x8B", .cells = 0},                         /* a zero-width space */
    };
    for (size_t i = 0; i < COUNT_OF(clusters); i++) {
        diag_source *s = source_of(repeated("a", clusters[i].text, 3, "!"));
        assert_int_equal(diag_loc_start(at(s, "!"), DIAG_UNIT_CELL).column,
                         2 + 3 * clusters[i].cells);
    }
}

TEST(controls_and_bad_bytes_are_shown) {
    assert_picture(marked("'\033[1mA\b' bad\n", "bad"), "t:1:10: error: m\n"
                                                        "  1 | '<U+001B>[1mA<U+0008>' bad\n"
                                                        "    |                        ^^^ here\n");
    assert_picture(marked("'a\xE2\x80\x8F"
                          "b\xE2\x80\xAE' bad\n",
                          "bad"),
                   "t:1:8: error: m\n"
                   "  1 | 'a<U+200F>b<U+202E>' bad\n"
                   "    |                      ^^^ here\n");
    assert_picture(marked("caf\xE9 bad \xE2\x82", "bad"), "t:1:6: error: m\n"
                                                          "  1 | caf<E9> bad <E2><82>\n"
                                                          "    |         ^^^ here\n");
    assert_picture(marked("\xC2\x9B\x7F\xC0\xAF\xED\xA0\x80", "\xC2\x9B"),
                   "t:1:1: error: m\n"
                   "  1 | <U+009B><U+007F><C0><AF><ED><A0><80>\n"
                   "    | ^^^^^^^^ here\n");
    diag_fail(engine, diag_span(diag_source_add(engine, "t", "a\0b", 3), 2, 3), "m");
    assert_contains(output->text, "  1 | a<U+0000>b\n"
                                  "    |          ^\n");
}

TEST(a_huge_span_shows_its_head_and_tail) {
    const char *line = repeated("t = [", "17,", 1000000, "]\n");
    const char *text =
        drawn(marked_bytes(line, (bytes){.start = 4, .end = 3000006}), &(diag_style){.width = 100});
    assert_contains(text, "t:1:5: error: m\n"
                          "  1 | t = [17,17,");
    assert_contains(text, "17,17,]\n    |     ^^^^");
    assert_int_equal(occurrences(text, "..."), 1);
    assert_in_range(widest_row(text), 95, 100);
    assert_in_range(strlen(text), 1, 2048);
    text = drawn(marked_bytes(line, (bytes){.start = 4, .end = 3000006}),
                 &(diag_style){.format = DIAG_FORMAT_CLASSIC, .width = 30});
    assert_string_equal(text, "t:1:5: error: m\n"
                              "t = [17,17,17,1...,17,17,17,]\n"
                              "    ^~~~~~~~~~~~~~~~~~~~~~~~~\n"
                              "t:1:5: note: here\n");
}

TEST(a_long_line_is_cut_between_clusters) {
    const char *line = repeated(repeated("", ASTRONAUT, 50000, "bad"), TOKYO, 50000, "");
    const char *text = drawn(marked(line, "bad"), &(diag_style){.width = 32});
    assert_string_equal(text, "t:1:150001: error: m\n"
                              "  1 | ..." ASTRONAUT ASTRONAUT ASTRONAUT "bad" TOKYO TOKYO
                              "...\n    |          ^^^ here\n");
}

TEST(invisible_text_cannot_flood_the_output) {
    const char *const fillers[] = {"\xCC\x81", "\xE2\x80\x8B"};
    for (size_t i = 0; i < COUNT_OF(fillers); i++) {
        const char *head = repeated("e", fillers[i], 200000, "");
        const char *text = drawn(marked(repeated(head, "!", 1, head), "!"), NULL);
        assert_in_range(strlen(text), 30, 8000);
        assert_contains(text, "!e");
    }
}

TEST(the_gutter_fits_context_lines) {
    assert_string_equal(drawn(marked("ok\nok\nok\nok\nok\nok\nok\nok\nbad\nok\n", "bad"),
                              &(diag_style){.context_lines = 1}),
                        "t:9:1: error: m\n"
                        "   8 | ok\n"
                        "   9 | bad\n"
                        "     | ^^^ here\n"
                        "  10 | ok\n");
    assert_string_equal(drawn(marked("a\nb\n", "a"), &(diag_style){.context_lines = UINT32_MAX}),
                        "t:1:1: error: m\n"
                        "  1 | a\n"
                        "    | ^ here\n"
                        "  2 | b\n");
}

TEST(overlapping_labels_in_either_order) {
    static const struct {
        const char *word, *caption;
    } labels[] = {
        {.word = "abs", .caption = "takes one argument"},
        {.word = "abs(x, y)", .caption = "in this call"},
    };
    for (size_t first = 0; first < 2; first++) {
        diag_report *r = diag_error(engine, at(source_of("abs(x, y)\n"), "abs"), "m");
        for (size_t i = first; i < first + 2; i++)
            add_mark(r, labels[i % 2].word, labels[i % 2].caption);
        assert_string_equal(drawn(r, NULL), "t:1:1: error: m\n"
                                            "  1 | abs(x, y)\n"
                                            "    | ^^^------\n"
                                            "    | |\n"
                                            "    | takes one argument\n"
                                            "    | in this call\n");
    }
}

TEST(nested_rails_do_not_cross) {
    diag_report *r = marked("outer {\n inner (\n  1\n )\n}\n", "(\n  1\n )");
    add_mark(r, "{\n inner (\n  1\n )\n}", "block");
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
    diag_source *s =
        source_of(repeated(repeated("<a\n<b\n", ".\n", 20, "a>\n"), ".\n", 20, "b>\n"));
    diag_report *r = error_here(diag_loc_cover(at(s, "<a"), at(s, "a>")));
    diag_label(r, diag_loc_cover(at(s, "<b"), at(s, "b>")), "second");
    const char *text = drawn(r, NULL);
    assert_contains(text, "   4 | || .\n"
                          " ... | ||\n"
                          "  22 | || .\n");
    assert_contains(text, "     | ||__^ here\n"
                          " ... |  |\n"
                          "  43 |  | .\n");
}

TEST(the_primary_span_always_gets_a_rail) {
    /* Twelve nested pairs, a bracket to a line. The innermost is the primary span. */
    diag_report *r = marked_bytes(repeated(repeated("", "(\n", 12, ""), ")\n", 12, ""),
                                  (bytes){.start = 22, .end = 25});
    for (size_t i = 0; i < 11; i++)
        add_mark_bytes(r, (bytes){.start = 2 * i, .end = 47 - 2 * i}, "outer");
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
    diag_report *r =
        marked_bytes(repeated("", "[ ", 3000, ""), (bytes){.start = 6000, .end = 6000});
    for (size_t i = 0; i < 3000; i++)
        add_mark_bytes(r, (bytes){.start = 2 * i, .end = 2 * i + 1}, "opened here");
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
    diag_report *r =
        marked_bytes(repeated("", "0123456789", 1000, ""), (bytes){.start = 0, .end = 1});
    for (size_t i = 1; i < 20; i++)
        add_mark_bytes(r, (bytes){.start = 500 * i, .end = 500 * i + 3}, "far");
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
    assert_string_equal(drawn(r, NULL), "n:3:1: error: m\n"
                                        "    = note: own\n"
                                        "n:4:2: note: other\n"
                                        "    = note: nowhere\n"
                                        "t:1:1: note: related code\n"
                                        "  1 | x\n"
                                        "    | - text\n");
}

TEST(the_last_surrogate_is_shown_as_invalid_bytes) {
    assert_picture(marked("\xED\xBF\xBF bad", "bad"), "t:1:5: error: m\n"
                                                      "  1 | <ED><BF><BF> bad\n"
                                                      "    |              ^^^ here\n");
}

RUN_TESTS(CASE(spans_at_the_edges), CASE(line_endings_and_the_bom), CASE(carets_follow_cells),
          CASE(the_width_of_each_kind_of_cluster), CASE(controls_and_bad_bytes_are_shown),
          CASE(a_huge_span_shows_its_head_and_tail), CASE(a_long_line_is_cut_between_clusters),
          CASE(invisible_text_cannot_flood_the_output), CASE(the_gutter_fits_context_lines),
          CASE(overlapping_labels_in_either_order), CASE(nested_rails_do_not_cross),
          CASE(a_gap_shows_the_rails_that_are_open), CASE(the_primary_span_always_gets_a_rail),
          CASE(a_caption_of_several_rows), CASE(thousands_of_labels_are_capped),
          CASE(far_labels_that_do_not_fit_get_the_line_again),
          CASE(labels_with_no_text_to_underline_are_notes),
          CASE(the_last_surrogate_is_shown_as_invalid_bytes))
