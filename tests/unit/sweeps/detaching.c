/* Fails each allocation of diag_detach, of diag_attach and of additions to a detached report. The
 * build makes the library call failing_realloc instead of realloc. */
#undef realloc
#include "support.h"

#include <errno.h>

static memory_log libc; /* only `calls`, `fail_from` and `fail_until` are used */

void *failing_realloc(void *block, size_t size);
void *failing_realloc(void *block, size_t size) {
    libc.calls++;
    if (libc.calls < libc.fail_from || libc.calls > libc.fail_until)
        return realloc(block, size);
    errno = ENOMEM;
    return NULL;
}

static const diag_style brief = {.format = DIAG_FORMAT_SHORT};

/* Makes allocation number `turn / 2 + 1` from now fail. On odd turns, all later ones fail too. */
static void fail_at_turn(memory_log *log, size_t turn) {
    log->fail_from = log->calls + turn / 2 + 1;
    log->fail_until = turn % 2 ? SIZE_MAX : log->fail_from;
}

/* Ends the failures, and returns whether there was any. */
static bool stop_failing(memory_log *log) {
    log->fail_until = 0;
    return log->calls >= log->fail_from;
}

/* Its texts are long, so that nearly every part needs an allocation of its own. */
static diag_report *report_with_every_part(diag_severity severity) {
    static const char *const names[] = {"ward", "other"};
    const char *long_text = repeated("", "long ", 2000, "");
    diag_source *outer = source_of("include secret");
    diag_source *source = source_of(repeated("word x\n", long_text, 1, ""));
    diag_source_hide(outer, 8, 14);
    diag_source_set_includer(source, at(outer, "include"));
    diag_source_remap(source, 7, long_text, 9);
    diag_loc word = at(source, "word");
    diag_loc chain = diag_loc_expanded(engine, word, word, long_text, strlen(long_text));
    diag_report *report = diag_begin_n(engine, severity, NULL, word, "bad word", 8);
    diag_label(report, at(source, "x"), "%s", long_text);
    diag_note(report, diag_loc_via(engine, chain, word, "%s", long_text), "note");
    diag_fix_replace(diag_fix_add(report, DIAG_FIX_SAFE, "%s", long_text), word, long_text, 9000);
    diag_allowed(report, "names", "word", 4, names, 2);
    diag_cause(report, diag_error(engine, at(outer, "secret"), "cause"));
    return report;
}

TEST(detaching_gives_the_whole_report_or_out_of_memory) {
    const char *whole = drawn(report_with_every_part(DIAG_ERROR), NULL);
    size_t turn = 0;
    for (bool has_failed = true; has_failed; turn++) {
        remake_engine((diag_engine_options){.source_root = "/"}, NULL);
        diag_report *report = report_with_every_part(DIAG_ERROR);
        fail_at_turn(&libc, turn);
        errno = EDOM;
        report = diag_detach(report);
        assert_int_equal(errno, EDOM);
        has_failed = stop_failing(&libc);
        assert_string_equal(drawn(report, NULL), has_failed ? "error: out of memory\n" : whole);
        assert_true(diag_engine_finish(engine));
    }
    assert_true(turn > 40);
}

TEST(every_call_accepts_out_of_memory) {
    diag_report *error = diag_detach(diag_error(NULL, diag_nowhere(), "lost"));
    assert_int_equal(diag_report_severity(error), DIAG_ERROR);
    assert_ptr_equal(diag_detach(error), error);
    diag_loc loc = at(source_of("a"), "a");
    diag_append_printf(error, "more");
    diag_label(diag_note(error, loc, "note"), loc, "label");
    diag_once(error, "key", 3);
    diag_mismatch(error, "a", "1", "b", "2");
    diag_allowed(error, "names", "a", 1, (const char *[]){"A"}, 1);
    diag_fix_delete(diag_fix_add(error, DIAG_FIX_SAFE, "fix"), loc);
    diag_cause_errno(error, EDOM);
    diag_cause(error, diag_detach(diag_error(engine, loc, "dropped")));
    diag_cause(error, error);
    assert_string_equal(drawn(error, NULL), "error: out of memory\n");
    diag_report *outer = diag_detach(diag_error(engine, diag_nowhere(), "outer"));
    diag_cause(outer, error);
    assert_false(diag_emit(diag_attach(engine, outer)));
    assert_false(diag_emit(diag_attach(engine, error)));
    assert_string_equal(output->text, "error: outer\n"
                                      "    = caused by: out of memory\n"
                                      "error: out of memory\n");
}

/* An error is never lost, and a run that lost a warning does not look clean. */
static void fail_each_allocation_of_attaching(diag_severity severity, bool is_cause) {
    size_t turn = 0;
    for (bool has_failed = true; has_failed; turn++) {
        diag_report *detached = diag_detach(report_with_every_part(severity));
        remake_engine((diag_engine_options){.source_root = "/"}, &brief);
        clear_sink(output);
        diag_report *outer = is_cause ? diag_warning(engine, diag_nowhere(), "outer") : NULL;
        fail_at_turn(&memory, turn);
        if (is_cause)
            diag_cause(outer, detached);
        else
            outer = diag_attach(engine, detached);
        has_failed = stop_failing(&memory);
        assert_int_equal(diag_emit(outer), is_cause || severity != DIAG_ERROR);
        if (!has_failed)
            assert_contains(output->text, "bad word\n");
        else if (severity == DIAG_ERROR)
            assert_int_equal(occurrences(output->text, "error: t:1: bad word\n"), 1);
        assert_int_equal(diag_engine_finish(engine),
                         !has_failed && (is_cause || severity != DIAG_ERROR));
    }
    assert_true(turn > 40);
}

TEST(attaching_loses_no_error) {
    for (int is_cause = 0; is_cause < 2; is_cause++) {
        fail_each_allocation_of_attaching(DIAG_ERROR, is_cause);
        fail_each_allocation_of_attaching(DIAG_WARNING, is_cause);
    }
}

TEST(an_addition_that_was_lost_fails_the_run_of_the_next_engine) {
    size_t turn = 0;
    for (bool has_failed = true; has_failed; turn++) {
        remake_engine((diag_engine_options){0}, &brief);
        diag_report *report = diag_detach(diag_warning(engine, diag_nowhere(), "outer"));
        diag_report *cause = report_with_every_part(DIAG_WARNING);
        diag_loc loc = diag_report_loc(cause);
        fail_at_turn(&libc, turn);
        diag_label(diag_note(report, loc, "note"), loc, "label");
        diag_fix_delete(diag_fix_add(report, DIAG_FIX_SAFE, "fix"), loc);
        diag_append_printf(report, "%9000s", "");
        diag_cause(report, cause);
        has_failed = stop_failing(&libc);
        diag_emit(diag_attach(engine, report));
        assert_int_equal(diag_engine_finish(engine), !has_failed);
    }
    assert_true(turn > 40);
}

RUN_TESTS(CASE(detaching_gives_the_whole_report_or_out_of_memory),
          CASE(every_call_accepts_out_of_memory), CASE(attaching_loses_no_error),
          CASE(an_addition_that_was_lost_fails_the_run_of_the_next_engine))
