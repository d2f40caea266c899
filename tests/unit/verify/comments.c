/* Directives in the comments that a host gives, markers, and exact texts. */
#include "verify_host.h"

static const diag_verify_options in_comments = {.comments = lexed};
static const diag_verify_options exact = {.exact = true};

#define assert_lexed_differs(text, reports, wanted) \
    assert_string_equal(differences(text, reports, &in_comments), wanted)
#define assert_lexed_passes(text, reports) assert_lexed_differs(text, reports, "")

static diag_source *named(const char *name, const char *text) {
    return diag_source_add(engine, name, text, strlen(text));
}

TEST(only_the_given_comments_are_read) {
    const char *text = "~ // expected-error {{dead}}\n"
                       "\"// expcted-error {{quoted}}\"\n"
                       "x /* expected-error {{a}} */ expected-error {{code}}";
    assert_lexed_passes(text, REPORTS(ERROR_ON_LINE(3, "a")));
    assert_lexed_passes("expected-error {{there is no comment}}", NO_REPORTS);
    assert_lexed_differs("x /* expected-error {{a */ }}", NO_REPORTS,
                         "t:1:6: malformed directive: its braces are not closed in this comment, "
                         "within 16 KiB\n");
}

TEST(a_directive_belongs_to_the_line_where_its_comment_starts) {
    assert_lexed_passes("x /* expected-error {{a}}\n"
                        "     expected-note@+2\n"
                        "       {{b}} */\n",
                        REPORTS(ERROR_ON_LINE(1, "a"), NOTE_ON_LINE(3, "b")));
    assert_lexed_passes(
        "x // expected-error {{a}} \\\n"
        "  // expected-warning {{b}} \\\n"
        "     expected-note@+3 {{c}}\n"
        "y",
        REPORTS(ERROR_ON_LINE(1, "a"), WARNING_ON_LINE(1, "b"), NOTE_ON_LINE(4, "c")));
    assert_lexed_differs("x // \\\n"
                         "  // expected-error {{a}}",
                         NO_REPORTS, "t:2:6: the expected error {{a}} was not reported\n");
}

TEST(a_backslash_joins_lines_anywhere_in_a_directive) {
    assert_lexed_passes("x // expected-error \\\n"
                        "     {{unknown \\\n"
                        "name}} expec\\\n"
                        "ted-warning {{b}}",
                        REPORTS(ERROR_ON_LINE(1, "unknown name"), WARNING_ON_LINE(1, "b")));
    assert_lexed_passes("\xEF\xBB\xBFx // expected-error {{unknown \\\r\n"
                        "name}}\r\n"
                        "y /* expected-error {{two\r\n"
                        "lines}} */\r\n",
                        REPORTS(ERROR_ON_LINE(1, "unknown name"), ERROR_ON_LINE(3, "two\nlines")));
}

TEST(braces_and_the_star_are_read_as_clang_reads_them) {
    assert_lexed_passes("// expected-error {{text}}}", REPORTS(ERROR_ON_LINE(1, "text")));
    assert_lexed_passes("// expected-error {{a {{b}} c}}", REPORTS(ERROR_ON_LINE(1, "a {{b}} c")));
    assert_lexed_passes("// expected-error {{{a }} b}}}", REPORTS(ERROR_ON_LINE(1, "a }} b")));
    assert_lexed_passes("// expected-error@* {{a}}", REPORTS(ERROR_ON_LINE(NO_LINE, "a")));
    assert_differs("// expected-error {{text}}}", REPORTS(ERROR_ON_LINE(1, "text")),
                   "t:1:4: the expected error came with other words\n");
}

TEST(a_space_for_the_hyphen_counts_only_where_a_comment_starts) {
    assert_lexed_differs("x /*\n * expected error {{a}} */", NO_REPORTS,
                         "t:2:4: 'expected error' looks like a misspelt directive\n");
    assert_lexed_differs("x // why \\\n  // expected error {{a}}", NO_REPORTS,
                         "t:2:6: 'expected error' looks like a misspelt directive\n");
    assert_lexed_passes("x // wait -- expected error {{a}} # expected error {{a}}", NO_REPORTS);
}

TEST(each_comment_is_read_once_in_any_order_and_source) {
    diag_source *source = source_of("x // expected-error {{a}} expected-note@#decl {{b}}\n");
    const char *text = "y // #decl\n"
                       "z // expected-warning {{c}}\n"
                       "~ // expected-warning {{dead}}\n";
    diag_capture *capture = diag_capture_begin(engine);
    diag_source *header = named("h", text);
    diag_source *again = named("h", text);
    diag_report *report = diag_error(engine, at(source, "x"), "a");
    diag_note(report, at(header, "y"), "b");
    diag_emit(report);
    diag_emit(diag_warning(engine, at(again, "z"), "c"));
    const diag_loc comments[8] = {
        at(again, "// expected-warning {{c}}"),
        at(source, "// expected-error {{a}}"),
        diag_nowhere(),
        at(header, "// #decl\n"),
        diag_span(source, 2, 1000),
        diag_span(diag_source_named(engine, "no text"), 0, 0),
        at(header, "// expected-warning {{c}}"),
        at(again, "// #decl"),
    };
    diag_verify_options options = {.comments = comments, .comment_count = COUNT_OF(comments)};
    assert_true(diag_verify(capture, whole(source), &options));
}

TEST(a_section_reads_only_its_own_comments) {
    diag_source *source = source_of("x // expected-error {{a}}\n"
                                    "// -----\n"
                                    "y // expected-error {{b}}\n");
    diag_loc comments[3];
    diag_verify_options options = {.comments = comments,
                                   .comment_count = lex_comments(source, comments)};
    const host_report *reports[] = {REPORTS(ERROR_ON_LINE(1, "a")), REPORTS(ERROR_ON_LINE(3, "b"))};
    diag_loc section = diag_nowhere();
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        assert_true(diag_next_section(source, NULL, &section));
        diag_capture *capture = diag_capture_begin(engine);
        emit_reports(source, reports[i]);
        assert_true(diag_verify(capture, section, &options));
    }
}

TEST(a_marker_names_its_line) {
    const char *text = "// expected-error@#later-on {{a}}\n"
                       "x //#1\n"
                       "y /* why: #later-on */\n"
                       "// expected-note@#1 2 {{candidate #1}}\n";
    const host_report *reports = REPORTS(ERROR_ON_LINE(3, "a"), NOTE_ON_LINE(2, "candidate #1"),
                                         NOTE_ON_LINE(2, "candidate #1"));
    assert_lexed_passes(text, reports);
    assert_passes(text, reports);
    assert_lexed_passes("x /* first\n"
                        "     #m */\n"
                        "// expected-error@#m {{a}}",
                        REPORTS(ERROR_ON_LINE(1, "a")));
}

TEST(a_marker_that_is_used_must_be_there_once) {
    assert_lexed_differs("~ // #m\n"
                         "// issue#m expected-error@#m {{a}}",
                         NO_REPORTS, "t:2:12: malformed directive: no comment has its marker\n");
    assert_lexed_differs("// #m\n"
                         "// #m\n"
                         "// expected-error@#m {{a}}",
                         NO_REPORTS,
                         "t:3:4: malformed directive: its marker is written more than once\n");
    assert_lexed_passes("// #unused\n"
                        "// #unused\n",
                        NO_REPORTS);
}

TEST(exact_needs_the_whole_message) {
    const char *text = "// expected-error {{unknown name}}";
    assert_string_equal(differences(text, REPORTS(ERROR_ON_LINE(1, "unknown name")), &exact), "");
    assert_false(
        verify_source(source_of(text), REPORTS(ERROR_ON_LINE(1, "unknown name 'x'")), &exact));
    assert_contains(output->text, "    = expected: unknown name\n"
                                  "    =    found: unknown name 'x'\n");
    const char *many = "expected-error 0+ {{1}} expected-error 0+ {{2}} expected-error 0+ {{3}} "
                       "expected-error 0+ {{4}} expected-error 0+ {{5}} expected-error 0+ {{6}} "
                       "expected-error 0+ {{7}} expected-error 0+ {{8}} expected-error 0+ {{9}}";
    assert_string_equal(
        differences(many, REPORTS(ERROR_ON_LINE(1, "9"), ERROR_ON_LINE(1, "99")), &exact),
        "t:1:1: unexpected error: 99\n");
}

TEST(an_exact_update_writes_the_whole_message_or_nothing) {
    assert_update(.before = "x // expected-error {{name}}", .options = &exact,
                  .reports = REPORTS(ERROR_ON_LINE(1, "unknown name")),
                  .after = "x // expected-error {{unknown name}}");
    assert_string_equal(
        updated("x\ny", REPORTS(ERROR_ON_LINE(1, "{a}"), ERROR_ON_LINE(2, "b")), &exact),
        "x\ny // expected-error {{b}}");
}

TEST(an_update_adds_nothing_to_a_comment_of_several_lines) {
    assert_update(.before = "x /* one\n"
                            "     two */ y\n"
                            "z // three \\\n"
                            "     four\n"
                            "w\n",
                  .reports = REPORTS(ERROR_ON_LINE(1, "a"), ERROR_ON_LINE(4, "b}")),
                  .options = &in_comments,
                  .after = "x /* one\n"
                           "     two */ y // expected-error@-1 {{a}}\n"
                           "z // three \\\n"
                           "     four\n"
                           "w // expected-error@-1 {{b}}\n");
    const char *no_room = "x /* one\n two */";
    assert_string_equal(updated(no_room, REPORTS(ERROR_ON_LINE(1, "a")), &in_comments), no_room);
}

TEST(an_update_keeps_the_lines_of_a_comment) {
    assert_update(.before = "x // expected-error {{stale}} \\\n"
                            "  // expected-warning {{old}} \\\n"
                            "  // expected-remark {{stale}}\n"
                            "y\n",
                  .reports = REPORTS(WARNING_ON_LINE(1, "new")), .options = &in_comments,
                  .after = "x // \\\n"
                           "  // expected-warning {{new}} \\\n"
                           "  // \n"
                           "y\n");
    assert_update(.before = "x // expected-error {{a}}\n"
                            "/*\n"
                            " expected-note {{b}} */ /* expected-warning {{old}} */\n"
                            "y",
                  .reports = REPORTS(ERROR_ON_LINE(1, "a"), NOTE_ON_LINE(4, "b"),
                                     WARNING_ON_LINE(3, "a stray */")),
                  .options = &in_comments,
                  .after = "x // expected-error {{a}}\n"
                           "/*\n"
                           " expected-note@+2 {{b}} */ /* expected-warning {{a stray }} */\n"
                           "y");
}

TEST(an_update_leaves_a_directive_of_several_lines_alone) {
    assert_string_equal(updated("x // expected-error {{stale \\\n"
                                "text}}\n"
                                "y",
                                REPORTS(WARNING_ON_LINE(3, "b")), &in_comments),
                        "x // expected-error {{stale \\\n"
                        "text}}\n"
                        "y // expected-warning {{b}}");
}

TEST(an_update_keeps_markers) {
    assert_update(.before = "x // #m expected-note {{stale}}\n"
                            "// expected-remark {{stale}}\n"
                            "// expected-error@#m {{old}}\n",
                  .reports = REPORTS(ERROR_ON_LINE(1, "new")), .options = &in_comments,
                  .after = "x // #m\n"
                           "// expected-error@#m {{new}}\n");
    assert_update(.before = "x // #m\n"
                            "y\n"
                            "// expected-error@#m {{a}}\n",
                  .reports = REPORTS(ERROR_ON_LINE(2, "a")), .options = &in_comments,
                  .after = "x // #m\n"
                           "y\n"
                           "// expected-error@-1 {{a}}\n");
}

TEST(it_never_passes_after_a_failed_allocation) {
    bool has_failed = true;
    for (size_t call = 1; has_failed; call++) {
        remake_engine((diag_engine_options){0}, NULL);
        diag_source *source = source_of(repeated("x /* #m ", "expected-note@#m 0+ {{z}}\n", 300,
                                                 "expected-error@t:1 {{a}} */"));
        memory.fail_from = memory.fail_until = memory.calls + call;
        bool passes = verify_source(source, REPORTS(ERROR_ON_LINE(1, "a")), &in_comments);
        has_failed = memory.calls >= memory.fail_from;
        memory.fail_from = memory.fail_until = 0;
        assert_int_equal(passes, !has_failed);
    }
}

TEST(a_wrong_marker_is_explained) {
    assert_lexed_differs(
        "// #a.b expected-error@#a.b {{a}}", NO_REPORTS,
        "t:1:9: malformed directive: a marker's name has only letters, digits, '_' and '-'\n");
    assert_false(verify_source(source_of("x // #m\n"
                                         "// see #m; expected-error@#m {{a}}\n"),
                               NO_REPORTS, NULL));
    assert_contains(output->text, "  1 | x // #m\n"
                                  "    |      -- here\n"
                                  "  2 | // see #m; expected-error@#m {{a}}\n"
                                  "    |        --  ^^^^^^^^^^^^^^^^^\n"
                                  "    |        |\n"
                                  "    |        and here\n");
}

RUN_TESTS(CASE(only_the_given_comments_are_read),
          CASE(a_directive_belongs_to_the_line_where_its_comment_starts),
          CASE(a_backslash_joins_lines_anywhere_in_a_directive),
          CASE(braces_and_the_star_are_read_as_clang_reads_them),
          CASE(a_space_for_the_hyphen_counts_only_where_a_comment_starts),
          CASE(each_comment_is_read_once_in_any_order_and_source),
          CASE(a_section_reads_only_its_own_comments), CASE(a_marker_names_its_line),
          CASE(a_marker_that_is_used_must_be_there_once), CASE(exact_needs_the_whole_message),
          CASE(an_exact_update_writes_the_whole_message_or_nothing),
          CASE(an_update_adds_nothing_to_a_comment_of_several_lines),
          CASE(an_update_keeps_the_lines_of_a_comment),
          CASE(an_update_leaves_a_directive_of_several_lines_alone), CASE(an_update_keeps_markers),
          CASE(it_never_passes_after_a_failed_allocation), CASE(a_wrong_marker_is_explained))
