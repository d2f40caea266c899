/* Handlers that call the engine, and what reporting leaves alone. */
#include "support.h"

#include <errno.h>

static void reply_to_errors(void *context, const diag_report *report) {
    (void)context;
    if (diag_report_severity(report) != DIAG_ERROR)
        return;
    diag_emit(diag_remark(engine, diag_nowhere(), "saw %s", diag_report_message(report)));
    assert_int_equal(diag_report_severity(report), DIAG_ERROR); /* it is still there to read */
}

TEST(a_reply_follows_its_report_in_every_output) {
    sink *later = new_sink();
    diag_output_add_handler(engine, reply_to_errors, NULL);
    diag_output_add_text(engine, writer_to(later), NULL);
    diag_capture *capture = diag_capture_begin(engine);
    diag_fail(engine, diag_nowhere(), "a");
    diag_fail(engine, diag_nowhere(), "b");
    diag_capture_commit(capture);
    assert_string_equal(output->text, "error: a\n"
                                      "remark: saw a\n"
                                      "error: b\n"
                                      "remark: saw b\n");
    assert_string_equal(later->text, output->text);
}

TEST(replies_to_a_large_commit_take_little_stack) {
    diag_output_add_handler(engine, reply_to_errors, NULL);
    diag_capture *capture = diag_capture_begin(engine);
    for (int i = 0; i < 100000; i++)
        diag_fail(engine, diag_nowhere(), "e");
    diag_capture_commit(capture);
    assert_int_equal(output->writes, 200000);
}

/* Each report makes it leave the next one behind, in another way. */
static void leave_reports_behind(void *context, const diag_report *report) {
    const char *message = diag_report_message(report);
    (void)context;
    if (strcmp(message, "forgotten") == 0)
        diag_warning(engine, diag_nowhere(), "open");
    if (strcmp(message, "open") == 0)
        diag_warning(diag_engine_fork(engine), diag_nowhere(), "in a fork");
    if (strcmp(message, "in a fork") == 0) {
        diag_capture_begin(engine);
        diag_fail(engine, diag_nowhere(), "held");
    }
}

TEST(finish_writes_what_a_handler_leaves_behind_meanwhile) {
    remake_engine((diag_engine_options){.summarize = true}, NULL);
    diag_output_add_handler(engine, leave_reports_behind, NULL);
    diag_warning(engine, diag_nowhere(), "forgotten");
    assert_false(diag_engine_finish(engine));
    assert_string_equal(output->text, "warning: forgotten\n"
                                      "warning: open\n"
                                      "warning: in a fork\n"
                                      "error: held\n"
                                      "1 error, 3 warnings\n");
}

static void always_leave_one_open(void *context, const diag_report *report) {
    (void)context;
    (void)report;
    diag_remark(engine, diag_nowhere(), "again");
}

TEST(a_handler_that_always_leaves_a_report_open_fails_the_run) {
    diag_output_add_handler(engine, always_leave_one_open, NULL);
    diag_output_add_handler(engine, always_leave_one_open, NULL);
    diag_remark(engine, diag_nowhere(), "first");
    assert_false(diag_engine_finish(engine));
    assert_in_range(output->writes, 1000, 3000);
}

static bool write_and_set_errno(void *context, const char *bytes, size_t size) {
    (void)context;
    (void)bytes;
    errno = EDOM;
    return size > 0;
}

static void print_and_set_errno(diag_text *out, const void *value) {
    diag_text_printf(out, "%s", (const char *)value);
    errno = EDOM;
}

TEST(reporting_leaves_errno_as_it_was) {
    static const wchar_t unencodable[] = {0xD800, 0};
    diag_output_add_sarif(engine, (diag_writer){.write = write_and_set_errno});
    errno = ERANGE;
    diag_report *r = diag_error(engine, diag_nowhere(), "%s %ls",
                                diag_show(engine, print_and_set_errno, "x"), unencodable);
    diag_cause_errno(r, -12345);
    diag_emit(r);
    assert_int_equal(errno, ERANGE);
    diag_engine_finish(engine);
    assert_int_equal(errno, ERANGE);
}

TEST(the_same_word_in_another_line_is_no_duplicate) {
    static const char *const inputs[] = {"x = foo + 1", "y = foo + 1", "x = foo * 2",
                                         "x = foo + 1"};
    remake_engine((diag_engine_options){.deduplicate = true}, NULL);
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        diag_fail(engine, at(source_of(inputs[i]), "foo"), "unknown name");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 3);
}

RUN_TESTS(CASE(a_reply_follows_its_report_in_every_output),
          CASE(replies_to_a_large_commit_take_little_stack),
          CASE(finish_writes_what_a_handler_leaves_behind_meanwhile),
          CASE(a_handler_that_always_leaves_a_report_open_fails_the_run),
          CASE(reporting_leaves_errno_as_it_was),
          CASE(the_same_word_in_another_line_is_no_duplicate))
