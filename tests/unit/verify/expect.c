/* Assertions on a capture. */
#include "verify_host.h"

static const diag_rule unknown_name = {.id = "unknown-name"};

static diag_capture *capture_sample(void) {
    diag_source *source = source_of("let count\n\xC3\xA9 = cuont");
    diag_capture *capture = diag_capture_begin(engine);
    diag_emit(diag_warning(engine, at(source, "count"), "unused variable"));
    diag_report *r =
        diag_report_begin(engine, &unknown_name, at(source, "cuont"), "unknown name 'cuont'");
    diag_help(r, "did you mean 'count'?");
    diag_cause(r, diag_error(engine, diag_nowhere(), "the scope is closed"));
    diag_emit(r);
    return capture;
}

TEST(a_part_of_a_message_is_found_at_any_depth) {
    diag_capture *capture = capture_sample();
    assert_true(diag_capture_expect(capture, DIAG_ERROR, "unknown name"));
    assert_true(diag_capture_expect(capture, DIAG_WARNING, "unused"));
    assert_true(diag_capture_expect(capture, DIAG_HELP, "'count'"));
    assert_true(diag_capture_expect(capture, DIAG_NOTE, "scope"));
    assert_int_equal(diag_capture_count(capture), 2);
    assert_string_equal(output->text, "");
    diag_capture_drop(capture);
}

TEST(every_field_holds_of_one_report) {
    diag_capture *capture = capture_sample();
    assert_true(diag_capture_expect_report(capture, &(diag_expectation){
                                                        .severity = DIAG_ERROR,
                                                        .text = "name",
                                                        .message = "unknown name 'cuont'",
                                                        .rule = "unknown-name",
                                                        .line = 2,
                                                        .column = 5,
                                                        .underlined = "cuont",
                                                        .note = "did you mean",
                                                        .cause = "closed",
                                                    }));
    assert_false(
        diag_capture_expect_report(capture, &(diag_expectation){.text = "unused", .line = 2}));
    diag_capture_drop(capture);
}

TEST(a_failure_shows_the_nearest_and_where_it_differs) {
    diag_capture *capture = capture_sample();
    assert_false(diag_capture_expect(capture, DIAG_ERROR, "unknown name 'count'"));
    assert_string_equal(output->text,
                        "error: expected an error containing 'unknown name 'count''\n"
                        "t:2:5: note: the nearest is this error: unknown name 'cuont'\n"
                        "  2 | \xC3\xA9 = cuont\n"
                        "    |     ^^^^^\n"
                        "    = note: its message differs\n"
                        "      = expected: unknown name 'count'\n"
                        "      =    found: unknown name 'cuont'\n"
                        "                                 ^^\n"
                        "    = note: 2 reports were captured\n");
    diag_capture_drop(capture);
}

TEST(each_field_explains_itself) {
    static const struct {
        diag_expectation expected;
        const char *head, *reason;
    } cases[] = {
        {.expected = {.severity = DIAG_REMARK, .text = "unused"},
         .head = "expected a remark containing 'unused'\n",
         .reason = "its severity is 'warning', not 'remark'\n"},
        {.expected = {.message = "unknown name"},
         .head = "expected a report that reads 'unknown name'\n",
         .reason = "found: unknown name 'cuont'\n"},
        {.expected = {.rule = "unknown-names"},
         .head = "of the rule 'unknown-names'\n",
         .reason = "its rule differs\n"},
        {.expected = {.text = "name", .line = 1},
         .head = "'name' on line 1\n",
         .reason = "its line is 2, not 1\n"},
        {.expected = {.text = "name", .column = 6},
         .head = "'name' in column 6\n",
         .reason = "its column is 5, not 6\n"},
        {.expected = {.underlined = "cuon"},
         .head = "that underlines 'cuon'\n",
         .reason = "its underlined text differs\n"},
        {.expected = {.note = "you meant"},
         .head = "with the note 'you meant'\n",
         .reason = "its nearest note differs\n"},
        {.expected = {.cause = "scope is open"},
         .head = "cause 'scope is open'\n",
         .reason = "its nearest cause differs\n"},
        {.expected = {.text = "unused", .note = "x"},
         .head = "with the note 'x'\n",
         .reason = "it has no note\n"},
        {.expected = {.text = "unused", .cause = "x"},
         .head = "with the cause 'x'\n",
         .reason = "it has no cause\n"},
    };
    diag_capture *capture = capture_sample();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        clear_sink(output);
        assert_false(diag_capture_expect_report(capture, &cases[i].expected));
        assert_contains(output->text, cases[i].head);
        assert_contains(output->text, cases[i].reason);
    }
    diag_capture_drop(capture);
}

TEST(nothing_was_reported) {
    diag_capture *capture = diag_capture_begin(engine);
    assert_true(diag_capture_expect_none(capture));
    assert_false(diag_capture_expect(capture, DIAG_ERROR, "a"));
    assert_string_equal(output->text, "error: expected an error containing 'a'\n"
                                      "    = note: nothing was reported\n");
    clear_sink(output);
    diag_emit(diag_warning(engine, diag_span(source_of("x"), 0, 0), "first"));
    for (int i = 0; i < 11; i++)
        diag_emit(diag_remark(engine, diag_nowhere(), "more"));
    assert_false(diag_capture_expect_none(capture));
    assert_contains(output->text, "error: expected no report, but 12 came\n"
                                  "t:1:1: note: this warning: first\n");
    assert_int_equal(occurrences(output->text, "this remark: more\n"), 9);
    assert_contains(output->text, "note: and 2 more\n");
    diag_capture_drop(capture);
}

TEST(no_capture_meets_no_expectation) {
    assert_false(diag_capture_expect(NULL, DIAG_ERROR, ""));
    assert_false(diag_capture_expect_none(NULL));
    assert_false(diag_capture_expect_report(diag_capture_begin(engine), NULL));
}

TEST(a_failure_passes_outer_captures_and_the_error_limit) {
    remake_engine((diag_engine_options){.max_errors = 1}, NULL);
    diag_fail(engine, diag_nowhere(), "the limit is reached");
    diag_capture *outer = diag_capture_begin(engine);
    assert_false(diag_capture_expect(diag_capture_begin(engine), DIAG_ERROR, "a"));
    assert_contains(output->text, "expected an error containing 'a'");
    assert_int_equal(diag_capture_count(outer), 0);
}

static jmp_buf escape;

static void jump_back(void *context) {
    (void)context;
    longjmp(escape, 1);
}

static void jump_from_output(void *context, const diag_report *report) {
    (void)report;
    jump_back(context);
}

/* A framework's assertion jumps after the call; an output may jump from inside it. */
TEST(a_longjmp_leaks_nothing) {
    diag_output_add_handler(engine, jump_from_output, NULL);
    if (setjmp(escape) == 0) {
        diag_capture_expect(capture_sample(), DIAG_ERROR, repeated("", "long ", 2000, ""));
        fail();
    }
    remake_bare_engine((diag_engine_options){0});
    diag_output_add_handler(engine, jump_from_output, NULL);
    if (setjmp(escape) == 0) {
        verify_source(source_of("x // expected-note {{a}}\ny"), REPORTS(ERROR_ON_LINE(2, "b")),
                      NULL);
        fail();
    }
    if (setjmp(escape) == 0)
        diag_engine_reset(engine);
    diag_engine_free(engine);
    engine = NULL;
    assert_int_equal(memory.live, 0);
}

static diag_capture *capture_fatal(const char *text, diag_loc *range) {
    remake_engine((diag_engine_options){.on_fatal = jump_back}, NULL);
    diag_source *source = source_of(text);
    *range = whole(source);
    diag_capture *capture = diag_capture_begin(engine);
    if (setjmp(escape) == 0) {
        diag_capture_begin(engine);
        diag_emit(diag_warning(engine, at(source, "x"), "before"));
        diag_emit_fatal(diag_error(engine, at(source, "x"), "no way on"));
    }
    clear_sink(output);
    return capture;
}

TEST(a_fatal_report_can_be_expected) {
    diag_loc range;
    diag_capture *capture = capture_fatal("x", &range);
    assert_true(diag_capture_expect(capture, DIAG_FATAL, "no way on"));
    assert_true(diag_capture_expect(capture, DIAG_WARNING, "before"));
    assert_false(diag_capture_expect(capture, DIAG_ERROR, "no way on"));
    assert_contains(output->text, "its severity is 'fatal error', not 'error'");
}

TEST(a_fatal_report_is_verified_as_an_error) {
    diag_loc range;
    diag_capture *capture =
        capture_fatal("x // expected-error {{no way}} expected-warning {{before}}", &range);
    assert_true(diag_verify(capture, range, NULL));
    assert_string_equal(output->text, "");
    capture = capture_fatal("x // expected-warning {{before}}", &range);
    assert_false(diag_verify(capture, range, NULL));
    assert_contains(output->text, "t:1:1: error: unexpected error: no way on\n");
}

TEST(an_error_that_is_open_at_a_fatal_report_is_captured) {
    remake_engine((diag_engine_options){.on_fatal = jump_back}, NULL);
    diag_source *source = source_of("x\n"
                                    "y // expected-error {{no way on}}");
    diag_capture *capture = diag_capture_begin(engine);
    if (setjmp(escape) == 0) {
        diag_capture_begin(engine);
        diag_error(engine, at(source, "x"), "still open");
        diag_emit_fatal(diag_error(engine, at(source, "y"), "no way on"));
    }
    assert_int_equal(diag_capture_count(capture), 2);
    assert_true(diag_capture_expect(capture, DIAG_ERROR, "still open"));
    assert_false(diag_verify(capture, whole(source), NULL));
    assert_contains(output->text, "t:1:1: error: unexpected error: still open\n");
}

TEST(an_error_that_was_lost_for_want_of_memory_is_not_nothing) {
    diag_capture *capture = diag_capture_begin(engine);
    memory.fail_from = memory.fail_until = memory.calls + 1;
    diag_fail(engine, diag_nowhere(), "lost");
    assert_false(diag_capture_expect_none(capture));
    assert_string_equal(output->text,
                        "error: lost\n"
                        "error: expected no report, but one may have been lost: out of memory\n");
}

TEST(a_cause_is_looked_for_below_the_node_that_is_right) {
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *root = diag_error(engine, diag_nowhere(), "root");
    diag_note(root, diag_nowhere(), "step one");
    diag_cause(diag_note(root, diag_nowhere(), "step two"),
               diag_error(engine, diag_nowhere(), "the disk is full"));
    diag_emit(root);
    assert_true(
        diag_capture_expect_report(capture, &(diag_expectation){.text = "step", .cause = "disk"}));
    assert_false(
        diag_capture_expect_report(capture, &(diag_expectation){.text = "one", .cause = "disk"}));
    assert_contains(output->text, "it has no cause\n");
    diag_capture_drop(capture);
}

TEST(a_capture_whose_reports_were_taken_is_not_clean) {
    diag_source *source = source_of("x // expected-no-diagnostics");
    diag_capture *outer = diag_capture_begin(engine);
    diag_capture *inner = diag_capture_begin(engine);
    diag_emit(diag_warning(engine, at(source, "x"), "bad"));
    diag_capture_stop(outer);
    assert_false(diag_capture_expect_none(inner));
    diag_engine_finish(engine);
    assert_false(diag_capture_expect_none(outer));
    assert_int_equal(occurrences(output->text, "expected no report, but some came before"), 2);
    assert_false(diag_verify(outer, diag_loc_line(source, 1), NULL));
    assert_contains(output->text, "cannot verify: the capture was emptied");
}

TEST(a_capture_that_never_held_a_report_is_clean_after_the_run) {
    diag_source *source = source_of("x // expected-no-diagnostics");
    diag_capture *capture = diag_capture_begin(engine);
    assert_true(diag_engine_finish(engine));
    assert_true(diag_capture_expect_none(capture));
    assert_true(diag_verify(capture, diag_loc_line(source, 1), NULL));
}

RUN_TESTS(CASE(a_part_of_a_message_is_found_at_any_depth), CASE(every_field_holds_of_one_report),
          CASE(a_failure_shows_the_nearest_and_where_it_differs), CASE(each_field_explains_itself),
          CASE(nothing_was_reported), CASE(no_capture_meets_no_expectation),
          CASE(a_failure_passes_outer_captures_and_the_error_limit), CASE(a_longjmp_leaks_nothing),
          CASE(a_fatal_report_can_be_expected), CASE(a_fatal_report_is_verified_as_an_error),
          CASE(an_error_that_is_open_at_a_fatal_report_is_captured),
          CASE(an_error_that_was_lost_for_want_of_memory_is_not_nothing),
          CASE(a_cause_is_looked_for_below_the_node_that_is_right),
          CASE(a_capture_whose_reports_were_taken_is_not_clean),
          CASE(a_capture_that_never_held_a_report_is_clean_after_the_run))
