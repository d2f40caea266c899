/* The engine: outputs, limits, finishing, resetting, and fatal reports. */
#include "support.h"

static jmp_buf escape;

static void leave(void *context) {
    (void)context;
    longjmp(escape, 1);
}

static void count_reports(void *count, const diag_report *report) {
    *(size_t *)count += diag_report_role(report) == DIAG_ROLE_REPORT;
}

TEST(a_report_is_one_write_and_one_flush_to_each_output) {
    sink *second = new_sink();
    size_t handled = 0;
    diag_output_add_text(engine, writer_to(second), &(diag_style){.format = DIAG_FORMAT_SHORT});
    diag_output_add_handler(engine, count_reports, &handled);
    diag_report *r =
        diag_error(engine, at(source_of("x"), "x"), "%s", repeated("", "m", 50000, ""));
    diag_note(r, diag_nowhere(), "n");
    diag_emit(r);
    assert_int_equal(output->writes, 1);
    assert_int_equal(output->flushes, 1);
    assert_int_equal(second->writes, 1);
    assert_int_equal(handled, 1);
    assert_false(diag_engine_finish(engine));
    assert_int_equal(output->flushes, 2);
}

TEST(finish_emits_what_was_forgotten) {
    remake_engine((diag_engine_options){.tool_name = "cc"}, NULL);
    diag_error(engine, diag_nowhere(), "forgotten");
    diag_capture_begin(engine);
    diag_fail(engine, diag_nowhere(), "captured");
    assert_false(diag_engine_finish(engine));
    assert_false(diag_engine_finish(engine));
    assert_string_equal(output->text, "cc: error: captured\n"
                                      "cc: error: forgotten\n");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 2);
    diag_error(engine, diag_nowhere(), "late");
    diag_engine_free(engine);
    engine = NULL;
    assert_contains(output->text, "cc: error: late\n");
}

TEST(the_error_limit_is_announced_once) {
    size_t handled = 0;
    remake_engine((diag_engine_options){.max_errors = 2, .summarize = true}, NULL);
    diag_output_add_handler(engine, count_reports, &handled);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(diag_should_stop(engine), i >= 2);
        diag_emit(diag_warning(engine, diag_nowhere(), "w%d", i));
        assert_false(diag_fail(engine, diag_nowhere(), "e%d", i));
    }
    diag_engine_finish(engine);
    assert_string_equal(output->text, "warning: w0\n"
                                      "error: e0\n"
                                      "warning: w1\n"
                                      "error: e1\n"
                                      "stopping at the limit of 2 errors\n"
                                      "2 errors, 2 warnings\n");
    assert_int_equal(handled, 4);
    assert_int_equal(diag_count(engine, DIAG_ERROR), 4);
}

TEST(a_clean_run_has_no_summary) {
    remake_engine((diag_engine_options){.summarize = true}, NULL);
    assert_true(diag_engine_finish(engine));
    diag_engine_reset(engine);
    diag_emit(diag_warning(engine, diag_nowhere(), "w"));
    assert_true(diag_engine_finish(engine));
    assert_string_equal(output->text, "warning: w\n"
                                      "1 warning\n");
}

typedef struct variant {
    const char *word, *message, *label, *note, *fix;
} variant;

static void emit_variant(const char *text, variant v) {
    diag_source *s = source_of(text);
    diag_report *r = diag_error(engine, at(s, v.word), "%s", v.message);
    diag_label(r, at(s, "b"), "%s", v.label);
    diag_note(r, diag_nowhere(), "%s", v.note);
    diag_fix_replace(diag_fix_add(r, DIAG_FIX_SAFE, "f"), at(s, "b"), v.fix, strlen(v.fix));
    diag_emit(r);
}

TEST(only_whole_duplicates_are_dropped) {
    /* Each differs from the first in one part. */
    static const variant variants[] = {
        {.word = "a", .message = "e", .label = "l", .note = "n", .fix = "c"},
        {.word = "b", .message = "e", .label = "l", .note = "n", .fix = "c"},
        {.word = "a", .message = "f", .label = "l", .note = "n", .fix = "c"},
        {.word = "a", .message = "e", .label = "m", .note = "n", .fix = "c"},
        {.word = "a", .message = "e", .label = "l", .note = "o", .fix = "c"},
        {.word = "a", .message = "e", .label = "l", .note = "n", .fix = "d"},
    };
    remake_engine((diag_engine_options){.deduplicate = true}, NULL);
    for (int round = 0; round < 2; round++)
        for (size_t i = 0; i < COUNT_OF(variants); i++)
            emit_variant("a b", variants[i]);
    emit_variant("a b c", variants[0]);
    assert_int_equal(output->writes, 7);
    assert_int_equal(diag_count(engine, DIAG_ERROR), 7);
}

TEST(reports_whose_fixes_differ_only_in_title_are_not_duplicates) {
    static const char *const titles[] = {"remove it", "delete it", "remove it"};
    remake_engine((diag_engine_options){.deduplicate = true}, NULL);
    diag_loc loc = at(source_of("a b"), "a");
    for (size_t i = 0; i < COUNT_OF(titles); i++) {
        diag_report *report = diag_error(engine, loc, "e");
        diag_fix_delete(diag_fix_add(report, DIAG_FIX_SAFE, "%s", titles[i]), loc);
        diag_emit(report);
    }
    assert_int_equal(diag_count(engine, DIAG_ERROR), 2);
    assert_int_equal(occurrences(output->text, "remove it"), 1);
    assert_int_equal(occurrences(output->text, "delete it"), 1);
}

TEST(reports_whose_notes_have_different_parents_are_not_duplicates) {
    remake_engine((diag_engine_options){.deduplicate = true}, NULL);
    for (int is_nested = 0; is_nested < 2; is_nested++) {
        diag_report *report = diag_error(engine, diag_nowhere(), "e");
        diag_report *first = diag_note(report, diag_nowhere(), "first");
        diag_note(is_nested ? first : report, diag_nowhere(), "second");
        diag_emit(report);
    }
    assert_int_equal(diag_count(engine, DIAG_ERROR), 2);
}

TEST(finding_duplicates_takes_bounded_memory) {
    size_t handled = 0;
    remake_bare_engine((diag_engine_options){.deduplicate = true});
    diag_output_add_handler(engine, count_reports, &handled);
    for (int i = 0; i < 400000; i++)
        diag_fail(engine, diag_nowhere(), "%d", i / 2);
    assert_int_equal(handled, 200000);
    assert_in_range(memory.peak, 1, 1700000);
}

TEST(a_failed_write_is_remembered_and_the_next_is_tried) {
    output->fail_from = output->fail_until = 1;
    diag_emit(diag_warning(engine, diag_nowhere(), "lost"));
    diag_emit(diag_warning(engine, diag_nowhere(), "kept"));
    assert_string_equal(output->text, "warning: kept\n");
    assert_false(diag_engine_finish(engine));
    diag_engine_reset(engine);
    assert_true(diag_engine_finish(engine));
    diag_engine_reset(engine);
    diag_output_add_text(engine, diag_file_writer(NULL), NULL);
    assert_false(diag_engine_finish(engine));
}

static void check_a_document(diag_tracker *tracker) {
    diag_source *s = source_of(repeated("", "x y\n", 100, ""));
    diag_loc loc = diag_loc_via(engine, at(s, "x"), at(s, "y"), "via");
    diag_suppress(engine, "w", loc);
    diag_context_enter(engine, loc, "in", "f");
    diag_match_begin(tracker, "P", s, loc);
    diag_match_end(tracker, DIAG_DECLINE(tracker, "no"));
    diag_fail(diag_engine_fork(engine), loc, "forked");
    diag_capture_begin(engine);
    diag_fail(engine, loc, "captured");
    diag_error(engine, loc, "open");
}

TEST(resetting_keeps_memory_flat) {
    diag_output_add_lsp(engine, writer_to(output), DIAG_UNIT_UTF16);
    diag_tracker *tracker = diag_tracker_new(engine, NULL);
    size_t settled = 0;
    for (int round = 0; round < 500; round++) {
        check_a_document(tracker);
        if (round % 2 == 0) {
            assert_false(diag_engine_finish(engine));
            assert_int_equal(diag_count(engine, DIAG_ERROR), 3);
        }
        diag_engine_reset(engine);
        settled = round < 2 ? memory.live : settled;
        assert_int_equal(memory.live, settled);
    }
    assert_null(diag_match_pattern(tracker, "P"));
    assert_true(diag_engine_finish(engine));
}

TEST(the_steady_state_allocates_nothing) {
    diag_source *s = source_of("a b\nc\n");
    size_t calls = 0;
    for (int i = 0; i < 100; i++) {
        calls = i == 1 ? memory.calls : calls;
        diag_report *r = diag_error(engine, at(s, "a"), "%900d", i);
        diag_label(r, at(s, "b\nc"), "label");
        diag_cause(diag_note(r, diag_nowhere(), "note"),
                   diag_error(engine, diag_nowhere(), "cause"));
        diag_emit(r);
    }
    assert_int_equal(memory.calls, calls);
}

static void echo_errors(void *context, const diag_report *report) {
    (void)context;
    if (diag_report_severity(report) == DIAG_ERROR)
        diag_emit(diag_remark(engine, diag_nowhere(), "saw %s", diag_report_message(report)));
}

TEST(a_handler_may_report) {
    diag_output_add_handler(engine, echo_errors, NULL);
    diag_error(engine, diag_nowhere(), "e");
    diag_engine_finish(engine);
    assert_string_equal(output->text, "error: e\n"
                                      "remark: saw e\n");
}

static void leave_at_first(void *context, const diag_report *report) {
    if (strcmp(diag_report_message(report), "first") == 0)
        leave(context);
}

TEST(a_handler_may_longjmp_out_of_a_commit) {
    diag_output_add_handler(engine, leave_at_first, NULL);
    if (setjmp(escape) == 0) {
        diag_capture *capture = diag_capture_begin(engine);
        diag_fail(engine, diag_nowhere(), "first");
        diag_fail(engine, diag_nowhere(), "second");
        diag_capture_commit(capture);
    }
    assert_false(diag_engine_finish(engine));
    assert_string_equal(output->text, "error: first\n"
                                      "error: second\n");
}

static void emit_fatally(diag_report *report) {
    if (setjmp(escape) == 0)
        diag_emit_fatal(report);
}

TEST(a_fatal_report_passes_captures_and_limits) {
    remake_engine((diag_engine_options){.on_fatal = leave, .max_errors = 2}, NULL);
    diag_capture *outer = diag_capture_begin(engine);
    diag_fail(engine, diag_nowhere(), "outer");
    diag_capture_begin(engine);
    diag_fail(engine, diag_nowhere(), "inner");
    emit_fatally(diag_warning(engine, diag_nowhere(), "the end"));
    const char *all = "error: outer\n"
                      "error: inner\n"
                      "stopping at the limit of 2 errors\n"
                      "fatal error: the end\n";
    assert_string_equal(output->text, all);
    assert_int_equal(diag_capture_count(outer), 3);
    assert_int_equal(diag_report_severity(diag_capture_at(outer, 2)), DIAG_FATAL);
    diag_capture_commit(outer);
    assert_false(diag_engine_finish(engine));
    assert_string_equal(output->text, all);
    assert_int_equal(diag_count(engine, DIAG_ERROR), 2);
    assert_int_equal(diag_count(engine, DIAG_FATAL), 1);
}

TEST(a_fatal_report_shows_every_frame) {
    remake_engine((diag_engine_options){.on_fatal = leave}, NULL);
    for (int i = 0; i < 130; i++)
        diag_context_enter(engine, diag_nowhere(), "in frame", NULL);
    const char *plain = drawn(diag_error(engine, diag_nowhere(), "e"), NULL);
    assert_int_equal(occurrences(plain, "in frame"), 16);
    assert_contains(plain, "114 more enclosing contexts not shown");
    emit_fatally(diag_error(engine, diag_nowhere(), "e"));
    assert_int_equal(occurrences(output->text, "in frame"), 128);
    assert_contains(output->text, "2 more enclosing contexts not shown");
    assert_true(diag_should_stop(engine));
}

TEST(with_no_memory_an_error_is_still_written) {
    remake_engine((diag_engine_options){.on_fatal = leave}, NULL);
    diag_loc loc = at(source_of("x"), "x");
    memory.fail_from = 1;
    memory.fail_until = SIZE_MAX;
    diag_report *r = diag_error(engine, loc, "bad %d", 1);
    assert_false(diag_is_live(r));
    emit_fatally(r);
    assert_string_equal(output->text, "t:1:1: error: bad 1\n"
                                      "  1 | x\n"
                                      "    | ^\n"
                                      "fatal error: cannot continue\n");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1);
}

TEST(an_engine_lives_in_a_fixed_buffer) {
    static char buffer[24000];
    assert_null(
        diag_engine_new(&(diag_engine_options){.allocator = diag_fixed_allocator(buffer, 8)}));
    diag_allocator fixed = diag_fixed_allocator(buffer + 1, sizeof buffer - 1);
    diag_engine *small = diag_engine_new(&(diag_engine_options){.allocator = fixed});
    diag_output_add_text(small, writer_to(output), NULL);
    for (int round = 0; round < 300; round++) {
        diag_source *s = diag_source_add(small, "s", repeated("x", " ", random_below(2000), ""), 1);
        diag_capture *capture = diag_capture_begin(small);
        for (int i = 0; i < 9; i++)
            diag_emit(diag_warning(small, at(s, "x"), "%*d", (int)random_below(300), i));
        diag_capture_commit(capture);
        assert_true(diag_engine_finish(small));
        diag_engine_reset(small);
    }
    assert_int_equal(output->writes, 2700);
    diag_engine_free(small);
    assert_non_null(fixed.resize(fixed.context, NULL, 0, sizeof buffer - 64)); /* all came back */
}

TEST(finish_completes_what_a_handler_cut_short) {
    sink *later = new_sink();
    diag_output_add_handler(engine, leave_at_first, NULL);
    diag_output_add_text(engine, writer_to(later), NULL);
    diag_capture_begin(engine);
    diag_emit(diag_warning(engine, diag_nowhere(), "first"));
    emit_fatally(diag_error(engine, diag_nowhere(), "the end"));
    assert_false(diag_engine_finish(engine));
    assert_string_equal(output->text, "warning: first\n"
                                      "fatal error: the end\n");
    assert_string_equal(later->text, output->text);
}

TEST(a_suppressed_report_made_fatal_still_has_its_frames) {
    remake_engine((diag_engine_options){.on_fatal = leave}, NULL);
    diag_configure(engine, "no-everything");
    diag_context_enter(engine, diag_nowhere(), "in", "p");
    emit_fatally(diag_warning(engine, diag_nowhere(), "never formatted"));
    assert_string_equal(output->text, "fatal error: cannot continue\n"
                                      "    = note: in 'p'\n");
}

TEST(equal_text_embedded_in_two_places_is_no_duplicate) {
    remake_engine((diag_engine_options){.deduplicate = true}, NULL);
    diag_source *host = source_of("a b");
    for (int i = 0; i < 4; i++) {
        diag_source *query = source_of("x");
        diag_source_embed(query, 0, at(host, i % 2 ? "a" : "b"));
        diag_fail(engine, at(query, "x"), "e");
    }
    assert_int_equal(output->writes, 2);
}

TEST(a_fatal_report_in_a_fork_counts_in_its_parent) {
    remake_engine((diag_engine_options){.on_fatal = leave}, NULL);
    diag_engine *fork = diag_engine_fork(engine);
    diag_fail(fork, diag_nowhere(), "this goes to stderr");
    emit_fatally(diag_error(fork, diag_nowhere(), "and so does this"));
    diag_engine_join(engine, fork);
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1);
    assert_int_equal(diag_count(engine, DIAG_FATAL), 1);
    assert_int_equal(output->size, 0);
    assert_true(diag_should_stop(engine));
    assert_false(diag_engine_finish(engine));
}

TEST(a_format_that_fails_stands_for_itself) {
    static const wchar_t unencodable[] = {0xD800, 0};
    char probe[8];
    if (snprintf(probe, sizeof probe, "%ls", unencodable) >= 0)
        skip_case();
    diag_fail(engine, diag_nowhere(), "bad name %ls", unencodable);
    assert_string_equal(output->text, "error: bad name %ls\n");
}

RUN_TESTS(CASE(a_report_is_one_write_and_one_flush_to_each_output),
          CASE(finish_emits_what_was_forgotten), CASE(the_error_limit_is_announced_once),
          CASE(a_clean_run_has_no_summary), CASE(only_whole_duplicates_are_dropped),
          CASE(reports_whose_fixes_differ_only_in_title_are_not_duplicates),
          CASE(reports_whose_notes_have_different_parents_are_not_duplicates),
          CASE(finding_duplicates_takes_bounded_memory),
          CASE(a_failed_write_is_remembered_and_the_next_is_tried),
          CASE(resetting_keeps_memory_flat), CASE(the_steady_state_allocates_nothing),
          CASE(a_handler_may_report), CASE(a_handler_may_longjmp_out_of_a_commit),
          CASE(a_fatal_report_passes_captures_and_limits), CASE(a_fatal_report_shows_every_frame),
          CASE(with_no_memory_an_error_is_still_written), CASE(an_engine_lives_in_a_fixed_buffer),
          CASE(finish_completes_what_a_handler_cut_short),
          CASE(a_suppressed_report_made_fatal_still_has_its_frames),
          CASE(equal_text_embedded_in_two_places_is_no_duplicate),
          CASE(a_fatal_report_in_a_fork_counts_in_its_parent),
          CASE(a_format_that_fails_stands_for_itself))
