/* The fixes that update a test file. */
#include "verify_host.h"

static const char *updated(const char *text, const char *script,
                           const diag_verify_options *options) {
    diag_source *source = source_of(text);
    sink *result = new_sink();
    diag_capture *capture = diag_capture_begin(engine);
    verify_source(source, script, options);
    diag_apply_fixes(capture, source, DIAG_FIX_SAFE, writer_to(result));
    assert_int_equal(diag_skipped_fixes(capture, DIAG_FIX_SAFE, NULL, NULL), 0);
    diag_capture_drop(capture);
    return result->text;
}

/* `moved` is the script for the new text, where lines were deleted. */
#define assert_moves(text, script, options, wanted, moved)            \
    do {                                                              \
        assert_string_equal(updated(text, script, options), wanted);  \
        assert_string_equal(differences(wanted, moved, options), ""); \
        assert_string_equal(updated(wanted, moved, options), wanted); \
    } while (0)
#define assert_updates(text, script, wanted) assert_moves(text, script, NULL, wanted, script)

TEST(new_directives_go_at_the_ends_of_lines) {
    assert_updates(
        "x\ny\n", "e1 a|n2 b|n0 optional|w2 c",
        "x // expected-error {{a}}\ny // expected-note {{b}} // expected-warning {{c}}\n");
    assert_updates("x", "e1 a|e1 a", "x // expected-error 2 {{a}}");
    assert_updates("", "e0 a", "// expected-error@unknown {{a}}");
    assert_updates("\xEF\xBB\xBFx\r\n", "r1 a", "\xEF\xBB\xBFx // expected-remark {{a}}\r\n");
}

TEST(a_continued_line_stays_continued) {
    assert_updates("x \\\ny\n", "e1 a", "x \\\ny // expected-error@-1 {{a}}\n");
}

TEST(new_comments_are_like_the_first_or_as_asked) {
    assert_updates("x # expected-error {{a}}\ny", "e1 a|e2 b",
                   "x # expected-error {{a}}\ny # expected-error {{b}}");
    assert_updates("/* expected-error {{a}} */\ny", "e1 a|e2 b */ longer",
                   "/* expected-error {{a}} */\ny /* expected-error {{/ longer}} */");
    diag_verify_options options = {
        .prefix = "c99,c11", .comment_open = "(*", .comment_close = "*)"};
    assert_moves("x", "e1 a", &options, "x (* c99-error {{a}} *)", "e1 a");
}

TEST(any_message_can_be_written) {
    assert_updates("x", "e1 a }} b", "x // expected-error {{{a }} b}}}");
    assert_updates("x", "e1 {a}", "x // expected-error {{a}}}");
    assert_updates("x", "e1 a\nb", "x // expected-error {{a\\nb}}");
    assert_updates("x", "e1 a\033long\xFFz", "x // expected-error {{long}}");
    assert_updates("x", "e1 long '\\n'", "x // expected-error {{long '}}");
    assert_updates("x", repeated("e1 ", "a", 20000, ""),
                   repeated("x // expected-error {{", "a", 1000, "}}"));
}

TEST(a_near_miss_is_corrected_and_the_rest_of_it_kept) {
    assert_updates("x // expected-error @+0 {{old}} why", "e1 new",
                   "x // expected-error @+0 {{new}} why");
    assert_updates("x // expected-error {{a}}", "w1 a b", "x // expected-warning {{a}}");
    assert_updates("// expected-error {{a}}\nx", "e2 a b", "// expected-error@+1 {{a}}\nx");
    assert_updates("// expected-error@t:1 {{a}}\nx", "e2 a", "// expected-error@t:2 {{a}}\nx");
    assert_updates("x // expected-error 3 {{a}}", "e1 a|e1 a", "x // expected-error 2 {{a}}");
    assert_updates("x // expcted-error + {{a}}", "e1 a", "x // expected-error + {{a}}");
}

TEST(a_stale_directive_goes_with_its_comment) {
    assert_updates("x // expected-error {{a}}\n", "", "x\n");
    assert_updates("x /* expected-error {{a}} */ y", "", "x y");
    assert_updates("x;; expected-error {{a}}\ny ;; expected-error {{a}}", "", "x;\ny");
    assert_updates("x // see expected-error {{a}} here", "", "x // see here");
    assert_updates("x // expected-error {{a}} expected-note {{b}}", "e1 a",
                   "x // expected-error {{a}}");
}

TEST(its_line_goes_unless_a_place_counts_across_it) {
    assert_updates("x\r\n  // expected-error {{a}}\r\ny", "", "x\r\ny");
    assert_moves("// expected-note@below {{a}}\n// expected-error@below {{b}}\nx", "e3 b", NULL,
                 "// expected-error@below {{b}}\nx", "e2 b");
    assert_updates("// expected-error@+2 {{b}}\n// expected-note@+1 {{a}}\nx", "e3 b",
                   "// expected-error@+2 {{b}}\n\nx");
    assert_updates("// expected-note {{a}}\nx // expected-error@2 {{b}}", "e2 b",
                   "\nx // expected-error@2 {{b}}");
}

TEST(below_gets_a_number_if_its_line_gains_a_directive) {
    assert_updates("// expected-error@below {{a}}\nx\n", "e2 a|w2 b",
                   "// expected-error@+1 {{a}}\nx // expected-warning {{b}}\n");
}

TEST(no_diagnostics_comes_and_goes) {
    const diag_verify_options strict = {.strict = true};
    assert_moves("x\n", "", &strict, "x // expected-no-diagnostics\n", "");
    assert_moves("x // expected-error {{a}}", "", &strict, "x // expected-no-diagnostics", "");
    assert_moves("// expected-no-diagnostics\nx", "e2 a", &strict, "x // expected-error {{a}}",
                 "e1 a");
}

TEST(nothing_is_fixed_while_a_directive_is_malformed) {
    const char *text = "x // expected-error {{a\ny // expected-note {{stale}}";
    assert_string_equal(updated(text, "e1 a", NULL), text);
}

TEST(an_included_file_is_corrected_but_gains_no_directive) {
    diag_source *source = diag_source_add(engine, "dir/t", "x", 1);
    const char *text = "y // expected-error {{old}}\nz\n// expected-note {{stale}}\n";
    diag_capture *all = diag_capture_begin(engine);
    diag_capture *capture = diag_capture_begin(engine);
    diag_source *header = diag_source_add(engine, "dir/h", text, strlen(text));
    play(header, "e1 new|w2 more");
    diag_fail(engine, diag_span(diag_source_named(engine, "lib.a"), 0, 0), "no line");
    assert_false(diag_verify(capture, whole(source), NULL));
    diag_apply_fixes(all, source, DIAG_FIX_SAFE, writer_to(output));
    diag_apply_fixes(all, header, DIAG_FIX_SAFE, writer_to(output));
    diag_capture_drop(all);
    assert_string_equal(output->text, "x // expected-warning@h:2 {{more}}"
                                      " // expected-error@lib.a:* {{no line}}"
                                      "y // expected-error {{new}}\nz\n\n");
}

/* The first section has a stale line; `rest` follows it. */
static const char *first_section_updated(const char *rest) {
    diag_source *source =
        source_of(repeated("// expected-error {{a}}\nx\n// -----\n", "", 0, rest));
    diag_loc section = diag_nowhere();
    assert_true(diag_next_section(source, NULL, &section));
    diag_capture *all = diag_capture_begin(engine);
    assert_false(diag_verify(diag_capture_begin(engine), section, NULL));
    sink *result = new_sink();
    diag_apply_fixes(all, source, DIAG_FIX_SAFE, writer_to(result));
    diag_capture_drop(all);
    *strchr(result->text, '/') = '\0';
    return result->text;
}

TEST(a_line_stays_if_another_section_may_count_on_it) {
    assert_string_equal(first_section_updated("y // expected-error@+0 {{b}}"), "x\n");
    assert_string_equal(first_section_updated("y // expected-error@4 {{b}}"), "\nx\n");
    assert_string_equal(first_section_updated("y // expected-error@t:4 {{b}}"), "\nx\n");
    assert_string_equal(first_section_updated(repeated("", "y\n", 150000, "")), "\nx\n");
}

RUN_TESTS(CASE(new_directives_go_at_the_ends_of_lines), CASE(a_continued_line_stays_continued),
          CASE(new_comments_are_like_the_first_or_as_asked), CASE(any_message_can_be_written),
          CASE(a_near_miss_is_corrected_and_the_rest_of_it_kept),
          CASE(a_stale_directive_goes_with_its_comment),
          CASE(its_line_goes_unless_a_place_counts_across_it),
          CASE(below_gets_a_number_if_its_line_gains_a_directive),
          CASE(no_diagnostics_comes_and_goes),
          CASE(nothing_is_fixed_while_a_directive_is_malformed),
          CASE(an_included_file_is_corrected_but_gains_no_directive),
          CASE(a_line_stays_if_another_section_may_count_on_it))
