/* Captures, and forks on one thread. */
#include "support.h"

static void say(diag_engine *to, const char *text) {
    diag_fail(to, diag_nowhere(), "%s", text);
}

TEST(a_capture_holds_and_counts) {
    remake_engine((diag_engine_options){.max_errors = 1}, NULL);
    diag_capture *capture = diag_capture_begin(engine);
    say(engine, "a");
    assert_int_equal(output->size, 0);
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1);
    assert_true(diag_should_stop(engine));
    assert_string_equal(diag_report_message(diag_capture_at(capture, 0)), "a");
    assert_null(diag_capture_at(capture, 1));
    assert_string_equal(diag_capture_text(capture, NULL), "error: a\n");
    diag_capture_drop(capture);
    assert_false(diag_should_stop(engine));
    assert_true(diag_engine_finish(engine));
}

TEST(an_inner_capture_feeds_the_outer) {
    diag_capture *outer = diag_capture_begin(engine);
    diag_capture *inner = diag_capture_begin(engine);
    say(engine, "a");
    diag_capture_commit(inner);
    diag_capture *abandoned = diag_capture_begin(engine);
    say(engine, "b");
    assert_int_equal(diag_capture_count(outer), 1);
    assert_int_equal(diag_count(engine, DIAG_ERROR), 2);
    diag_capture_commit(outer);
    assert_int_equal(diag_capture_count(abandoned), 0);
    diag_capture_drop(abandoned);
    assert_string_equal(output->text, "error: a\n"
                                      "error: b\n");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 2);
}

TEST(stopped_captures_are_decided_in_any_order) {
    diag_capture *tries[3];
    for (int i = 0; i < 3; i++) {
        tries[i] = diag_capture_begin(engine);
        diag_fail(engine, diag_nowhere(), "try %d", i);
        diag_capture_stop(tries[i]);
    }
    assert_int_equal(diag_count(engine, DIAG_ERROR), 0);
    diag_capture_commit(tries[2]);
    diag_capture_drop(tries[0]);
    diag_engine_finish(engine);
    assert_string_equal(output->text, "error: try 2\n"
                                      "error: try 1\n");
}

TEST(errors_become_causes_and_the_rest_commit) {
    diag_capture *capture = diag_capture_begin(engine);
    say(engine, "a");
    diag_emit(diag_warning(engine, diag_nowhere(), "w"));
    diag_report *r = diag_error(engine, diag_nowhere(), "outer");
    diag_capture_as_causes(capture, r);
    diag_emit(r);
    assert_string_equal(output->text, "warning: w\n"
                                      "error: outer\n"
                                      "    = caused by: a\n");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1);
}

TEST(the_order_of_the_joins_is_the_order_of_the_output) {
    diag_context_enter(engine, diag_nowhere(), "in", "p");
    diag_configure(engine, "no-everything");
    diag_engine *a = diag_engine_fork(engine);
    diag_engine *b = diag_engine_fork(engine);
    diag_context_leave(engine, 0);
    assert_false(diag_output_add_text(a, writer_to(output), NULL));
    say(a, "a");
    diag_emit(diag_warning(a, diag_nowhere(), "off"));
    diag_capture_begin(b);
    say(diag_engine_fork(b), "b");
    diag_engine_join(a, b);
    assert_int_equal(output->size, 0);
    assert_int_equal(diag_count(a, DIAG_ERROR), 1);
    assert_int_equal(diag_count(engine, DIAG_ERROR), 0);
    diag_engine_join(engine, b);
    diag_engine_free(a);
    assert_false(diag_engine_finish(engine));
    assert_string_equal(output->text, "error: b\n"
                                      "    = note: in 'p'\n"
                                      "error: a\n"
                                      "    = note: in 'p'\n");
}

TEST(a_parent_adopts_what_its_fork_made) {
    static const diag_rule rule = {.id = "r", .severity = DIAG_WARNING};
    diag_engine *fork = diag_engine_fork(engine);
    diag_source *s = diag_source_add(fork, "f", "a b", 3);
    diag_loc loc = diag_loc_via(fork, at(s, "a"), at(s, "b"), "via");
    diag_suppress(fork, "r", at(s, "a"));
    say(fork, "held");
    diag_capture *capture = diag_capture_begin(engine);
    diag_engine_join(engine, fork);
    assert_true(diag_source_remap(s, 2, "g", 9));
    assert_false(diag_rule_is_enabled(engine, &rule, loc));
    diag_report *r = diag_error(engine, loc, "e");
    diag_capture_as_causes(capture, r);
    assert_string_equal(drawn(r, &(diag_style){.format = DIAG_FORMAT_SHORT}),
                        "f:1:1: error: e\n"
                        "f:1:1: note: caused by: held\n"
                        "g:9:3: note: via\n");
}

TEST(a_fork_that_found_no_memory_fails_the_run) {
    memory.fail_from = memory.fail_until = memory.calls + 1;
    diag_engine *fork = diag_engine_fork(engine);
    assert_null(fork);
    diag_engine_join(engine, fork);
    assert_false(diag_engine_finish(engine));
}

static void emit_with_key(const char *message) {
    diag_report *report = diag_error(engine, diag_nowhere(), "%s", message);
    diag_once(report, "key", 3);
    diag_emit(report);
}

TEST(dropping_a_capture_frees_the_keys_that_an_inner_one_committed) {
    diag_capture *outer = diag_capture_begin(engine);
    diag_capture *inner = diag_capture_begin(engine);
    emit_with_key("dropped");
    diag_capture_commit(inner);
    diag_capture_drop(outer);
    emit_with_key("shown");
    assert_string_equal(output->text, "error: shown\n");
}

TEST(a_write_that_failed_in_a_fork_fails_the_run) {
    diag_source *source = source_of("a");
    for (int fails = 0; fails < 2; fails++) {
        sink *fixed = new_sink();
        fixed->fail_until = fails ? SIZE_MAX : 0;
        diag_engine *fork = diag_engine_fork(engine);
        diag_capture *capture = diag_capture_begin(fork);
        diag_apply_fixes(capture, source, DIAG_FIX_SAFE, writer_to(fixed));
        diag_capture_drop(capture);
        diag_engine_join(engine, fork);
        assert_int_equal(diag_engine_finish(engine), !fails);
    }
}

RUN_TESTS(CASE(dropping_a_capture_frees_the_keys_that_an_inner_one_committed),
          CASE(a_capture_holds_and_counts), CASE(an_inner_capture_feeds_the_outer),
          CASE(stopped_captures_are_decided_in_any_order),
          CASE(errors_become_causes_and_the_rest_commit),
          CASE(the_order_of_the_joins_is_the_order_of_the_output),
          CASE(a_parent_adopts_what_its_fork_made), CASE(a_fork_that_found_no_memory_fails_the_run),
          CASE(a_write_that_failed_in_a_fork_fails_the_run))
