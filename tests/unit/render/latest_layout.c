/* DIAG_LAYOUT_LATEST. These pictures may change in any release. */
#include "exports.h"

static const diag_style latest = {.width = 60, .layout = DIAG_LAYOUT_LATEST};
static const diag_style classic = {.format = DIAG_FORMAT_CLASSIC, .layout = DIAG_LAYOUT_LATEST};
static const diag_style brief = {.format = DIAG_FORMAT_SHORT, .layout = DIAG_LAYOUT_LATEST};

static diag_report *with_fix(diag_loc loc, const char *title, diag_loc edited, const char *text) {
    diag_report *r = diag_error(engine, loc, "m");
    replace(diag_fix_add(r, DIAG_FIX_LIKELY, "%s", title), edited, text);
    return r;
}

TEST(a_short_fix_stands_beside_its_span) {
    diag_source *s = source_of("y = gren\n");
    diag_loc word = at(s, "gren");
    diag_loc end = diag_loc_after(word);
    assert_string_equal(drawn(with_fix(end, "add ';'", end, ";"), &latest),
                        "t:1:9: error: m\n"
                        "  1 | y = gren\n"
                        "    |         ^ help: add ';'\n");
    assert_contains(drawn(with_fix(word, "use a number", word, "a"), &latest),
                    "    |     ^^^^ help: use a number: 'a'\n");
    diag_report *r = diag_error(engine, word, "m");
    diag_allowed(r, NULL, "gren", 4, (const char *[]){"green"}, 1);
    assert_string_equal(drawn(r, &latest), "t:1:5: error: m\n"
                                           "  1 | y = gren\n"
                                           "    |     ^^^^ help: did you mean 'green'?\n");
}

TEST(a_longer_fix_marks_what_changes) {
    diag_source *s = source_of("let v = f(a, b);\n");
    diag_loc call = at(s, "f");
    assert_contains(drawn(with_fix(call, "make it mutable", at(s, "v"), "mut v"), &latest),
                    "    = help: make it mutable\n"
                    "  1 | let mut v = f(a, b);\n"
                    "    |     +++\n");
    assert_contains(drawn(with_fix(call, "drop it", at(s, ", b"), ""), &latest),
                    "  1 - let v = f(a, b);\n"
                    "    |            ---\n"
                    "  1 + let v = f(a);\n");
    assert_contains(drawn(with_fix(call, "use const", at(s, "let"), "const"), &latest),
                    "  1 - let v = f(a, b);\n"
                    "  1 + const v = f(a, b);\n"
                    "    | ~~~~\n");
}

TEST(notes_show_whose_they_are_in_one_gutter) {
    diag_source *s = source_of(repeated("void f(T t) { g(t); }\n", "\n", 10, "f(1);\n"));
    diag_report *r = diag_error(engine, at(s, "f(1)"), "no match");
    diag_report *candidate = diag_note(r, at(s, "f(T t)"), "candidate");
    diag_note(candidate, at(s, "g(t)"), "substitution failed");
    diag_note(candidate, diag_nowhere(),
              "'int' has no member 'foo', and this note is long enough to wrap");
    diag_note(r, diag_nowhere(), "of the report");
    diag_help(r, "pass a Foo");
    assert_string_equal(drawn(r, &latest),
                        "t:12:1: error: no match\n"
                        "  12 | f(1);\n"
                        "     | ^^^^\n"
                        "     = help: pass a Foo\n"
                        "t:1:6: note: candidate\n"
                        "   1 | void f(T t) { g(t); }\n"
                        "     |      ^^^^^^\n"
                        "t:1:15: note:   substitution failed\n"
                        "   1 | void f(T t) { g(t); }\n"
                        "     |               ^^^^\n"
                        "     =   note: 'int' has no member 'foo', and this note is\n"
                        "               long enough to wrap\n"
                        "     = note: of the report\n");
}

TEST(a_chain_of_causes_stays_at_one_indent) {
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_report *outer = diag_error(engine, diag_nowhere(), "outer");
    diag_note(outer, diag_nowhere(), "of the outer cause");
    diag_cause(outer, diag_error(engine, diag_nowhere(), "inner"));
    diag_cause(r, outer);
    assert_string_equal(drawn(r, &latest), "error: m\n"
                                           "    = caused by: outer\n"
                                           "    =   note: of the outer cause\n"
                                           "    = caused by: inner\n");
}

TEST(a_header_and_a_word_never_wrap) {
    const char *words = repeated("", "word ", 30, "end");
    const char *name = repeated("", "long::", 20, "name");
    diag_report *r = diag_error(engine, diag_nowhere(), "%s", words);
    diag_note(r, diag_nowhere(), "see %s", name);
    const char *text = drawn(r, &latest);
    assert_contains(text, words);
    assert_contains(text, name);
}

TEST(a_long_caption_wraps_beside_its_span) {
    diag_source *s = source_of("let a = b;\n");
    diag_report *r = diag_error(engine, at(s, "a"), "m");
    diag_label(r, at(s, "a"), "it moves, because its type does not implement the trait 'Copy'");
    assert_contains(drawn(r, &latest), "    |     ^ it moves, because its type does not implement\n"
                                       "    |       the trait 'Copy'\n");
}

static diag_report *with_label_elsewhere(void) {
    diag_report *r = diag_error(engine, at(source_of("area(x)\n"), "x"), "m");
    diag_label(r, at(file_of("lib.h", "area(int)\n"), "int"), "declared here");
    return r;
}

TEST(a_label_in_another_file_has_its_caption_in_the_header) {
    assert_contains(drawn(with_label_elsewhere(), &latest), "lib.h:1:6: note: declared here\n"
                                                            "  1 | area(int)\n"
                                                            "    |      ---\n");
    assert_contains(drawn(with_label_elsewhere(), &classic), "lib.h:1:6: note: declared here\n"
                                                             "area(int)\n"
                                                             "     ^~~\n");
    assert_string_equal(drawn(with_label_elsewhere(), &brief), "t:1:6: error: m\n"
                                                               "lib.h:1:6: note: declared here\n");
}

TEST(each_report_shows_its_own_includes_and_context) {
    remake_engine((diag_engine_options){0}, &brief);
    diag_source *header = file_of("a.h", "x y\n");
    diag_source_set_includer(header, at(source_of("include"), "include"));
    size_t mark = diag_context_enter(engine, diag_nowhere(), "in", "f");
    diag_fail(engine, at(header, "x"), "first");
    diag_fail(engine, at(header, "y"), "second");
    diag_context_leave(engine, mark);
    diag_fail(engine, at(header, "y"), "third");
    assert_string_equal(output->text, "a.h:1:1: error: first\n"
                                      "a.h:1:1: note: included from t:1\n"
                                      "a.h:1:1: note: in 'f'\n"
                                      "a.h:1:3: error: second\n"
                                      "a.h:1:3: note: included from t:1\n"
                                      "a.h:1:3: note: in 'f'\n"
                                      "a.h:1:3: error: third\n"
                                      "a.h:1:3: note: included from t:1\n");
}

TEST(a_recursion_is_drawn_once_with_a_count) {
    diag_source *s = source_of("main f even odd");
    diag_loc loc = at(s, "odd");
    for (int i = 0; i < 20; i++)
        loc = diag_loc_via(engine, loc, at(s, i % 2 == 0 ? "even" : "odd"), "called from");
    for (int i = 0; i < 40; i++)
        loc = diag_loc_via(engine, loc, at(s, "f"), "called from");
    loc = diag_loc_via(engine, loc, at(s, "main"), "called from");
    assert_string_equal(drawn(diag_error(engine, loc, "m"), &brief),
                        "t:1:13: error: m\n"
                        "t:1:8: note: called from\n"
                        "t:1:13: note: called from\n"
                        "t:1:13: note: the last 2 steps, 10 times in a row\n"
                        "t:1:6: note: called from\n"
                        "t:1:13: note: 40 times in a row\n"
                        "t:1:1: note: called from\n");
}

TEST(a_span_that_starts_a_line_has_a_short_rail) {
    diag_source *s = source_of("  if a {\n    b\n  }\n");
    diag_report *r = diag_error(engine, diag_loc_cover(at(s, "if"), at(s, "}")), "m");
    diag_label(r, at(s, "a"), "never true");
    assert_string_equal(drawn(r, &latest), "t:1:3: error: m\n"
                                           "  1 | /   if a {\n"
                                           "    | |      - never true\n"
                                           "  2 | |     b\n"
                                           "  3 | |   }\n"
                                           "    | |___^\n");
}

TEST(help_and_remarks_are_notes_to_an_editor) {
    diag_report *r = diag_remark(engine, at(source_of("x"), "x"), "m");
    diag_help(r, "h");
    assert_string_equal(drawn(r, &brief), "t:1:1: note: remark: m\n"
                                          "t:1:1: note: help: h\n");
}

TEST(code_that_looks_like_a_header_is_quoted_unchanged) {
    diag_source *s = source_of("b.c:1:2: error: bad\n");
    assert_string_equal(drawn(diag_error(engine, at(s, "bad"), "m"), &latest),
                        "t:1:17: error: m\n"
                        "  1 | b.c:1:2: error: bad\n"
                        "    |                 ^^^\n");
    assert_string_equal(drawn(diag_error(engine, at(s, "bad"), "m"), &classic),
                        "t:1:17: error: m\n"
                        "b.c:1:2: error: bad\n"
                        "                ^~~\n");
}

RUN_TESTS(CASE(a_short_fix_stands_beside_its_span), CASE(a_longer_fix_marks_what_changes),
          CASE(notes_show_whose_they_are_in_one_gutter),
          CASE(a_chain_of_causes_stays_at_one_indent), CASE(a_header_and_a_word_never_wrap),
          CASE(a_long_caption_wraps_beside_its_span),
          CASE(a_label_in_another_file_has_its_caption_in_the_header),
          CASE(each_report_shows_its_own_includes_and_context),
          CASE(a_recursion_is_drawn_once_with_a_count),
          CASE(a_span_that_starts_a_line_has_a_short_rail),
          CASE(help_and_remarks_are_notes_to_an_editor),
          CASE(code_that_looks_like_a_header_is_quoted_unchanged))
