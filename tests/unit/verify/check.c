/* diag_capture_check, diag_capture_find, and expectations about labels. */
#include "verify_host.h"

/* Captures an error with a note on line 1, and a warning with two labels on line 3. */
static diag_capture *capture_sample(void) {
    diag_source *source = source_of("prot = 1\nhost = a\nhost = b\n");
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *report = diag_error(engine, at(source, "prot"), "unknown key");
    diag_note(report, diag_nowhere(), "keys are fixed");
    diag_emit(report);
    report = diag_warning(engine, at(source, "host = b"), "set twice");
    diag_label(report, at(source, "b"), "this value wins");
    diag_label(report, at(source, "host = a"), "first set here");
    diag_emit(report);
    return capture;
}

TEST(the_right_reports_in_order_give_an_empty_text) {
    assert_string_equal(diag_capture_check(diag_capture_begin(engine), NULL, 0), "");
    diag_capture *capture = capture_sample();
    assert_string_not_equal(diag_capture_check(capture, NULL, 0), "");
    assert_string_equal(DIAG_CAPTURE_CHECK(capture, {.text = "unknown", .note = "fixed"},
                                           {.severity = DIAG_WARNING, .label = "first set"}),
                        "");
    diag_capture_drop(capture);
}

TEST(a_failed_check_prints_and_counts_nothing) {
    diag_capture *capture = capture_sample();
    assert_string_not_equal(DIAG_CAPTURE_CHECK(capture, {.text = "other"}), "");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1);
    assert_int_equal(diag_capture_count(capture), 2);
    diag_capture_drop(capture);
    assert_true(diag_engine_finish(engine));
    assert_string_equal(output->text, "");
}

TEST(a_report_that_differs_is_shown_with_each_difference) {
    diag_capture *capture = capture_sample();
    assert_string_equal(
        DIAG_CAPTURE_CHECK(capture, {.message = "unknown kex", .line = 2}, {.text = "twice"}),
        "error: expectation 1 is not met: a report that reads 'unknown kex' on line 2\n"
        "t:1:1: note: found this error: unknown key\n"
        "  1 | prot = 1\n"
        "    | ^^^^\n"
        "    = note: its message differs\n"
        "      = expected: unknown kex\n"
        "      =    found: unknown key\n"
        "                            ^\n"
        "    = note: its line is 1, not 2\n");
    diag_capture_drop(capture);
}

TEST(one_extra_report_is_one_difference) {
    diag_capture *capture = capture_sample();
    assert_string_equal(DIAG_CAPTURE_CHECK(capture, {.text = "twice"}),
                        "expected 1 report, but the capture holds 2\n"
                        "error: report 1 was not expected\n"
                        "t:1:1: note: found this error: unknown key\n"
                        "  1 | prot = 1\n"
                        "    | ^^^^\n");
    const char *text = DIAG_CAPTURE_CHECK(capture, {.text = "unknown"});
    assert_contains(text, "report 2 was not expected\nt:3:1: note: found this warning: set twice");
    assert_lacks(text, "is not met");
    diag_capture_drop(capture);
}

TEST(one_missing_report_is_one_difference) {
    diag_capture *capture = capture_sample();
    assert_string_equal(DIAG_CAPTURE_CHECK(capture, {.text = "unknown"},
                                           {.severity = DIAG_ERROR, .text = "absent"},
                                           {.text = "twice"}),
                        "expected 3 reports, but the capture holds 2\n"
                        "error: expectation 2 is not met: an error containing 'absent'\n");
    assert_contains(DIAG_CAPTURE_CHECK(capture, {.text = "unknown"}, {.text = "twice"}, {0}),
                    "expectation 3 is not met: a report\n");
    diag_capture_drop(capture);
}

TEST(the_wrong_order_and_a_note_listed_as_a_report_are_pointed_out) {
    diag_capture *capture = capture_sample();
    assert_string_equal(DIAG_CAPTURE_CHECK(capture, {.text = "twice"}, {.text = "unknown"}),
                        "error: expectation 1 is not met: a report containing 'twice'\n"
                        "    = note: report 2 matches it; check the order of the reports\n"
                        "error: expectation 2 is not met: a report containing 'unknown'\n"
                        "    = note: report 1 matches it; check the order of the reports\n");
    assert_contains(
        DIAG_CAPTURE_CHECK(capture, {.text = "unknown"}, {.text = "fixed"}, {.text = "twice"}),
        "notes do not count as reports; use the field 'note'");
    diag_report *report = diag_error(engine, diag_nowhere(), "outer");
    diag_cause(report, diag_error(engine, diag_nowhere(), "inner"));
    diag_emit(report);
    assert_contains(DIAG_CAPTURE_CHECK(capture, {0}, {0}, {.text = "inner"}),
                    "use the field 'cause'");
    diag_capture_drop(capture);
}

TEST(many_differences_are_cut_short_and_take_little_memory) {
    diag_capture *capture = diag_capture_begin(engine);
    for (int i = 0; i < 1000; i++)
        diag_fail(engine, diag_nowhere(), "number \033[%d", i);
    const char *text = diag_capture_check(capture, NULL, 0);
    assert_int_equal(occurrences(text, "was not expected"), 10);
    assert_contains(text, "more differences are not shown\n");
    assert_lacks(text, "\033");
    size_t live = memory.live;
    for (int i = 0; i < 100; i++)
        diag_capture_check(capture, NULL, 0);
    assert_int_equal(memory.live, live);
    diag_capture_drop(capture);
}

TEST(a_check_fails_if_reports_may_be_missing) {
    assert_contains(diag_capture_check(NULL, NULL, 0), "the capture is NULL");
    diag_capture *outer = diag_capture_begin(engine);
    assert_contains(diag_capture_check(outer, NULL, 1), "expectations is NULL");
    diag_capture *inner = capture_sample();
    diag_capture_stop(outer);
    assert_contains(diag_capture_check(inner, NULL, 0), "was emptied");
    assert_string_equal(DIAG_CAPTURE_CHECK(outer, {.text = "unknown"}, {.text = "twice"}), "");
    diag_engine_finish(engine);
    assert_contains(diag_capture_check(outer, NULL, 0), "was emptied");

    diag_engine_reset(engine);
    diag_capture *capture = diag_capture_begin(engine);
    memory.fail_from = memory.fail_until = memory.calls + 1;
    diag_emit(diag_warning(engine, diag_nowhere(), "lost"));
    assert_int_equal(diag_capture_count(capture), 0);
    assert_contains(diag_capture_check(capture, NULL, 0), "out of memory");
}

TEST(find_returns_the_first_match_in_silence) {
    diag_capture *capture = capture_sample();
    const diag_report *first = diag_capture_at(capture, 0);
    size_t calls = memory.calls;
    assert_ptr_equal(diag_capture_find(capture, &(diag_expectation){0}), first);
    assert_ptr_equal(diag_capture_find(capture, &(diag_expectation){.text = "fixed"}),
                     diag_report_next(first, first));
    assert_null(diag_capture_find(capture, &(diag_expectation){.text = "absent"}));
    assert_null(diag_capture_find(capture, NULL));
    assert_null(diag_capture_find(NULL, &(diag_expectation){0}));
    assert_int_equal(memory.calls, calls);
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1);
    assert_string_equal(output->text, "");
    diag_capture_drop(capture);
}

TEST(a_label_is_matched_by_part_of_its_caption) {
    diag_capture *capture = capture_sample();
    const diag_report *warning = diag_capture_at(capture, 1);
    assert_ptr_equal(diag_capture_find(capture, &(diag_expectation){.label = "wins"}), warning);
    assert_ptr_equal(diag_capture_find(capture, &(diag_expectation){.label = "first"}), warning);
    assert_ptr_equal(diag_capture_find(capture, &(diag_expectation){.label = ""}), warning);
    assert_null(diag_capture_find(capture, &(diag_expectation){.label = "twice"}));
    const char *text = DIAG_CAPTURE_CHECK(capture, {.label = "x"}, {.label = "first put here"});
    assert_contains(text, "with the label 'x'\n");
    assert_contains(text, "it has no label\n");
    assert_contains(text, "its nearest label differs\n");
    assert_contains(text, "found: first set here\n");
    diag_capture_drop(capture);
}

TEST(a_label_of_a_note_belongs_to_the_note) {
    diag_loc x = at(source_of("x"), "x");
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *report = diag_error(engine, x, "error");
    diag_report *note = diag_note(report, x, "note");
    diag_label(note, x, "caption");
    diag_emit(report);
    assert_ptr_equal(diag_capture_find(capture, &(diag_expectation){.label = "caption"}), note);
    diag_capture_drop(capture);
}

TEST(a_note_that_differs_is_shown_whole) {
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *report = diag_error(engine, diag_nowhere(), "bad version");
    diag_note(report, diag_nowhere(), "a version looks like 1.2.3");
    diag_emit(report);
    assert_contains(DIAG_CAPTURE_CHECK(capture, {.note = "semver"}),
                    "found: a version looks like 1.2.3\n");
    diag_capture_drop(capture);
}

TEST(a_report_that_fits_two_expectations_equally_badly_is_compared_with_the_first) {
    diag_capture *capture = diag_capture_begin(engine);
    diag_fail(engine, at(source_of("x"), "x"), "bad");
    assert_string_equal(DIAG_CAPTURE_CHECK(capture, {.line = 2}, {.line = 3}),
                        "expected 2 reports, but the capture holds 1\n"
                        "error: expectation 1 is not met: a report on line 2\n"
                        "t:1:1: note: found this error: bad\n"
                        "  1 | x\n"
                        "    | ^\n"
                        "    = note: its line is 1, not 2\n"
                        "error: expectation 2 is not met: a report on line 3\n");
    diag_capture_drop(capture);
}

RUN_TESTS(CASE(the_right_reports_in_order_give_an_empty_text),
          CASE(a_failed_check_prints_and_counts_nothing),
          CASE(a_report_that_differs_is_shown_with_each_difference),
          CASE(one_extra_report_is_one_difference), CASE(one_missing_report_is_one_difference),
          CASE(the_wrong_order_and_a_note_listed_as_a_report_are_pointed_out),
          CASE(many_differences_are_cut_short_and_take_little_memory),
          CASE(a_check_fails_if_reports_may_be_missing),
          CASE(find_returns_the_first_match_in_silence),
          CASE(a_label_is_matched_by_part_of_its_caption),
          CASE(a_label_of_a_note_belongs_to_the_note), CASE(a_note_that_differs_is_shown_whole),
          CASE(a_report_that_fits_two_expectations_equally_badly_is_compared_with_the_first))
