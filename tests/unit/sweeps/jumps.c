/* Callbacks that leave by longjmp. */
#include "jump_sweep.h"

static jmp_buf escape;

static void jump(void) {
    longjmp(escape, 1);
}

static bool attempt(void (*step)(void)) {
    if (setjmp(escape) != 0)
        return false;
    step();
    return true;
}

static void always_jump(void *context, const diag_report *report) {
    (void)context;
    (void)report;
    jump();
}

static void add_two_handlers_that_jump_before_the_text(void) {
    remake_bare_engine((diag_engine_options){0});
    diag_output_add_handler(engine, always_jump, NULL);
    diag_output_add_handler(engine, always_jump, NULL);
    diag_output_add_text(engine, writer_to(output), &(diag_style){.format = DIAG_FORMAT_SHORT});
}

static void finish_despite_jumps(void) {
    while (!attempt(finish_step)) {
    }
}

static void number_step(void) {
    diag_fail(engine, diag_nowhere(), "%zu", diag_count(engine, DIAG_ERROR));
}

TEST(reports_keep_their_order_and_count_when_every_handler_jumps) {
    add_two_handlers_that_jump_before_the_text();
    for (int i = 0; i < 4; i++)
        assert_false(attempt(number_step));
    finish_despite_jumps();
    assert_string_equal(output->text, "error: 0\n"
                                      "error: 1\n"
                                      "error: 2\n"
                                      "error: 3\n");
}

TEST(any_number_of_errors_with_no_memory_survive_a_handler_that_always_jumps) {
    remake_bare_engine((diag_engine_options){0});
    diag_output_add_handler(engine, always_jump, NULL);
    diag_output_add_text(engine, writer_to(output), NULL);
    memory.fail_from = 1;
    memory.fail_until = SIZE_MAX;
    for (int i = 0; i < 50; i++)
        assert_false(attempt(number_step));
    finish_despite_jumps();
    assert_int_equal(occurrences(output->text, "error: "), 50);
}

static void verify_step(void) {
    diag_source *test = source_of("// expected-error {{one}}\n// expected-error {{two}}\n");
    diag_verify(diag_capture_begin(engine), diag_span(test, 0, diag_source_size(test)), NULL);
}

TEST(the_verifier_loses_no_difference_to_a_jump) {
    add_two_handlers_that_jump_before_the_text();
    assert_false(attempt(verify_step));
    finish_despite_jumps();
    assert_string_equal(output->text,
                        "t:1:4: error: the expected error {{one}} was not reported\n"
                        "t:2:4: error: the expected error {{two}} was not reported\n");
}

static void failing_check_step(void) {
    diag_capture *capture = diag_capture_begin(engine);
    warn(engine, "captured");
    assert_string_not_equal(DIAG_CAPTURE_CHECK(capture, {.text = "absent"}), "");
    assert_null(diag_capture_find(capture, &(diag_expectation){.text = "absent"}));
    diag_capture_drop(capture);
}

TEST(a_failing_check_calls_no_handler_that_could_jump) {
    add_two_handlers_that_jump_before_the_text();
    assert_true(attempt(failing_check_step));
}

static diag_capture *interrupted_capture;
static diag_engine *interrupted_fork;

static void commit_and_jump(void) {
    diag_capture_commit(interrupted_capture);
}

static void join_and_jump(void) {
    diag_engine_join(engine, interrupted_fork);
}

TEST(a_host_may_still_clean_up_what_a_jump_interrupted) {
    add_two_handlers_that_jump_before_the_text();
    interrupted_capture = diag_capture_begin(engine);
    warn(engine, "committed");
    assert_false(attempt(commit_and_jump));
    diag_capture_drop(interrupted_capture);
    interrupted_fork = diag_engine_fork(engine);
    warn(interrupted_fork, "joined");
    assert_false(attempt(join_and_jump));
    assert_true(attempt(join_and_jump));
    assert_false(attempt(fatal_step));
    assert_int_equal(diag_count(engine, DIAG_FATAL), 1);
    finish_despite_jumps();
    assert_string_equal(output->text, "warning: committed\n"
                                      "warning: joined\n"
                                      "fatal error: the end;\n");
}

TEST(finish_frees_the_reports_that_handlers_jumped_from) {
    add_two_handlers_that_jump_before_the_text();
    for (int i = 0; i < 1000; i++)
        attempt(number_step);
    finish_despite_jumps();
    assert_in_range(memory.live, 1, 32 * 1024);
}

RUN_TESTS(JUMP_SWEEP_CASES, CASE(reports_keep_their_order_and_count_when_every_handler_jumps),
          CASE(any_number_of_errors_with_no_memory_survive_a_handler_that_always_jumps),
          CASE(the_verifier_loses_no_difference_to_a_jump),
          CASE(a_failing_check_calls_no_handler_that_could_jump),
          CASE(a_host_may_still_clean_up_what_a_jump_interrupted),
          CASE(finish_frees_the_reports_that_handlers_jumped_from))
