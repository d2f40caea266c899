/* The fixes that update a test file. */
#include "verify_host.h"

TEST(new_directives_go_at_the_ends_of_lines) {
    assert_update(.before = "x\ny\n",
                  .reports = REPORTS(ERROR_ON_LINE(1, "a"), NOTE_ON_LINE(2, "b"),
                                     NOTE_ON_LINE(NO_LINE, "optional"), WARNING_ON_LINE(2, "c")),
                  .after = "x // expected-error {{a}}\n"
                           "y // expected-note {{b}} // expected-warning {{c}}\n");
    assert_update(.before = "x", .reports = REPORTS(ERROR_ON_LINE(1, "a"), ERROR_ON_LINE(1, "a")),
                  .after = "x // expected-error 2 {{a}}");
    assert_update(.before = "", .reports = REPORTS(ERROR_ON_LINE(NO_LINE, "a")),
                  .after = "// expected-error@unknown {{a}}");
    assert_update(.before = "\xEF\xBB\xBFx\r\n", .reports = REPORTS(REMARK_ON_LINE(1, "a")),
                  .after = "\xEF\xBB\xBFx // expected-remark {{a}}\r\n");
}

TEST(a_continued_line_stays_continued) {
    assert_update(.before = "x \\\ny\n", .reports = REPORTS(ERROR_ON_LINE(1, "a")),
                  .after = "x \\\n"
                           "y // expected-error@-1 {{a}}\n");
}

TEST(a_line_that_continues_another_is_not_deleted) {
    assert_update(.before = "#define X \\\n"
                            "  // expected-error {{stale}}\n"
                            "y\n",
                  .reports = NO_REPORTS,
                  .after = "#define X \\\n"
                           "\n"
                           "y\n");
}

TEST(a_space_for_the_hyphen_is_corrected) {
    assert_update(.before = "x // expected error2 {{a}}",
                  .reports = REPORTS(ERROR_ON_LINE(1, "a"), ERROR_ON_LINE(1, "a")),
                  .after = "x // expected-error2 {{a}}");
}

TEST(new_comments_are_like_the_first_or_as_asked) {
    assert_update(.before = "x # expected-error {{a}}\n"
                            "y",
                  .reports = REPORTS(ERROR_ON_LINE(1, "a"), ERROR_ON_LINE(2, "b")),
                  .after = "x # expected-error {{a}}\n"
                           "y # expected-error {{b}}");
    assert_update(.before = "/* expected-error {{a}} */\n"
                            "y",
                  .reports = REPORTS(ERROR_ON_LINE(1, "a"), ERROR_ON_LINE(2, "b */ longer")),
                  .after = "/* expected-error {{a}} */\n"
                           "y /* expected-error {{/ longer}} */");
    diag_verify_options options = {
        .prefix = "c99,c11", .comment_open = "(*", .comment_close = "*)"};
    assert_update(.before = "x", .reports = REPORTS(ERROR_ON_LINE(1, "a")), .options = &options,
                  .after = "x (* c99-error {{a}} *)");
}

TEST(any_message_can_be_written) {
    assert_update(.before = "x", .reports = REPORTS(ERROR_ON_LINE(1, "a }} b")),
                  .after = "x // expected-error {{{a }} b}}}");
    assert_update(.before = "x", .reports = REPORTS(ERROR_ON_LINE(1, "{a}")),
                  .after = "x // expected-error {{a}}}");
    assert_update(.before = "x", .reports = REPORTS(ERROR_ON_LINE(1, "a\nb")),
                  .after = "x // expected-error {{a\\nb}}");
    assert_update(.before = "x", .reports = REPORTS(ERROR_ON_LINE(1, "a\033long\xFFz")),
                  .after = "x // expected-error {{long}}");
    assert_update(.before = "x", .reports = REPORTS(ERROR_ON_LINE(1, "long '\\n'")),
                  .after = "x // expected-error {{long '}}");
    assert_update(.before = "x", .reports = REPORTS(ERROR_ON_LINE(1, repeated("", "a", 20000, ""))),
                  .after = repeated("x // expected-error {{", "a", 1000, "}}"));
}

TEST(a_near_miss_is_corrected_and_the_rest_of_it_kept) {
    assert_update(.before = "x // expected-error @+0 {{old}} why",
                  .reports = REPORTS(ERROR_ON_LINE(1, "new")),
                  .after = "x // expected-error @+0 {{new}} why");
    assert_update(.before = "x // expected-error {{a}}",
                  .reports = REPORTS(WARNING_ON_LINE(1, "a b")),
                  .after = "x // expected-warning {{a}}");
    assert_update(.before = "// expected-error {{a}}\n"
                            "x",
                  .reports = REPORTS(ERROR_ON_LINE(2, "a b")),
                  .after = "// expected-error@+1 {{a}}\n"
                           "x");
    assert_update(.before = "// expected-error@t:1 {{a}}\n"
                            "x",
                  .reports = REPORTS(ERROR_ON_LINE(2, "a")),
                  .after = "// expected-error@t:2 {{a}}\n"
                           "x");
    assert_update(.before = "x // expected-error 3 {{a}}",
                  .reports = REPORTS(ERROR_ON_LINE(1, "a"), ERROR_ON_LINE(1, "a")),
                  .after = "x // expected-error 2 {{a}}");
    assert_update(.before = "x // expcted-error + {{a}}", .reports = REPORTS(ERROR_ON_LINE(1, "a")),
                  .after = "x // expected-error + {{a}}");
}

TEST(a_stale_directive_goes_with_its_comment) {
    assert_update(.before = "x // expected-error {{a}}\n", .reports = NO_REPORTS, .after = "x\n");
    assert_update(.before = "x /* expected-error {{a}} */ y", .reports = NO_REPORTS,
                  .after = "x y");
    assert_update(.before = "x;; expected-error {{a}}\n"
                            "y ;; expected-error {{a}}",
                  .reports = NO_REPORTS, .after = "x;\ny");
    assert_update(.before = "x // see expected-error {{a}} here", .reports = NO_REPORTS,
                  .after = "x // see here");
    assert_update(.before = "x // expected-error {{a}} expected-note {{b}}",
                  .reports = REPORTS(ERROR_ON_LINE(1, "a")), .after = "x // expected-error {{a}}");
}

TEST(its_line_goes_unless_a_place_counts_across_it) {
    assert_update(.before = "x\r\n"
                            "  // expected-error {{a}}\r\n"
                            "y",
                  .reports = NO_REPORTS, .after = "x\r\ny");
    assert_update(.before = "// expected-note@below {{a}}\n"
                            "// expected-error@below {{b}}\n"
                            "x",
                  .reports = REPORTS(ERROR_ON_LINE(3, "b")),
                  .after = "// expected-error@below {{b}}\n"
                           "x",
                  .reports_after = REPORTS(ERROR_ON_LINE(2, "b")));
    assert_update(.before = "// expected-error@+2 {{b}}\n"
                            "// expected-note@+1 {{a}}\n"
                            "x",
                  .reports = REPORTS(ERROR_ON_LINE(3, "b")),
                  .after = "// expected-error@+2 {{b}}\n"
                           "\n"
                           "x");
    assert_update(.before = "// expected-note {{a}}\n"
                            "x // expected-error@2 {{b}}",
                  .reports = REPORTS(ERROR_ON_LINE(2, "b")),
                  .after = "\n"
                           "x // expected-error@2 {{b}}");
}

TEST(below_gets_a_number_if_its_line_gains_a_directive) {
    assert_update(.before = "// expected-error@below {{a}}\n"
                            "x\n",
                  .reports = REPORTS(ERROR_ON_LINE(2, "a"), WARNING_ON_LINE(2, "b")),
                  .after = "// expected-error@+1 {{a}}\n"
                           "x // expected-warning {{b}}\n");
}

TEST(no_diagnostics_comes_and_goes) {
    const diag_verify_options strict = {.strict = true};
    assert_update(.before = "x\n", .reports = NO_REPORTS, .options = &strict,
                  .after = "x // expected-no-diagnostics\n");
    assert_update(.before = "x // expected-error {{a}}", .reports = NO_REPORTS, .options = &strict,
                  .after = "x // expected-no-diagnostics");
    assert_update(.before = "// expected-no-diagnostics\n"
                            "x",
                  .reports = REPORTS(ERROR_ON_LINE(2, "a")), .options = &strict,
                  .after = "x // expected-error {{a}}",
                  .reports_after = REPORTS(ERROR_ON_LINE(1, "a")));
}

TEST(nothing_is_fixed_while_a_directive_is_malformed) {
    const char *text = "x // expected-error {{a\n"
                       "y // expected-note {{stale}}";
    assert_string_equal(updated(text, REPORTS(ERROR_ON_LINE(1, "a")), NULL), text);
}

TEST(an_included_file_is_corrected_but_gains_no_directive) {
    diag_source *source = diag_source_add(engine, "dir/t", "x", 1);
    const char *text = "y // expected-error {{old}}\n"
                       "z\n"
                       "// expected-note {{stale}}\n";
    diag_capture *all = diag_capture_begin(engine);
    diag_capture *capture = diag_capture_begin(engine);
    diag_source *header = diag_source_add(engine, "dir/h", text, strlen(text));
    emit_reports(header, REPORTS(ERROR_ON_LINE(1, "new"), WARNING_ON_LINE(2, "more")));
    diag_fail(engine, diag_span(diag_source_named(engine, "lib.a"), 0, 0), "no line");
    assert_false(diag_verify(capture, whole(source), NULL));
    diag_apply_fixes(all, source, DIAG_FIX_SAFE, writer_to(output));
    diag_apply_fixes(all, header, DIAG_FIX_SAFE, writer_to(output));
    diag_capture_drop(all);
    assert_string_equal(output->text,
                        "x // expected-warning@h:2 {{more}} // expected-error@lib.a:* {{no line}}y "
                        "// expected-error {{new}}\n"
                        "z\n"
                        "\n");
}

/* The first section has a stale line; `rest` follows it. */
static const char *first_section_updated(const char *rest) {
    diag_source *source = source_of(joined("// expected-error {{a}}\n"
                                           "x\n"
                                           "// -----\n",
                                           rest));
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

TEST(the_line_that_a_place_refers_to_is_left_blank) {
    assert_update(.before = "// expected-error@+1 {{a}}\n// expected-warning {{stale}}\nx\n",
                  .after = "// expected-error@+1 {{a}}\n\nx\n",
                  .reports = REPORTS(ERROR_ON_LINE(2, "a")));
}

RUN_TESTS(CASE(the_line_that_a_place_refers_to_is_left_blank),
          CASE(new_directives_go_at_the_ends_of_lines), CASE(a_continued_line_stays_continued),
          CASE(a_line_that_continues_another_is_not_deleted),
          CASE(a_space_for_the_hyphen_is_corrected),
          CASE(new_comments_are_like_the_first_or_as_asked), CASE(any_message_can_be_written),
          CASE(a_near_miss_is_corrected_and_the_rest_of_it_kept),
          CASE(a_stale_directive_goes_with_its_comment),
          CASE(its_line_goes_unless_a_place_counts_across_it),
          CASE(below_gets_a_number_if_its_line_gains_a_directive),
          CASE(no_diagnostics_comes_and_goes),
          CASE(nothing_is_fixed_while_a_directive_is_malformed),
          CASE(an_included_file_is_corrected_but_gains_no_directive),
          CASE(a_line_stays_if_another_section_may_count_on_it))
