/* Checks read the real text of a source, but never show what diag_source_hide has hidden. */
#include "verify_host.h"

/* Returns a source in which everything from the first `word` to the end is hidden. */
static diag_source *hidden_from(const char *text, const char *word) {
    diag_source *source = source_of(text);
    assert_true(diag_source_hide(source, at(source, word).start, strlen(text)));
    return source;
}

static diag_capture *capture_error_at_secret(diag_source *source) {
    diag_capture *capture = diag_capture_begin(engine);
    diag_fail(engine, at(source, "hunter2"), "weak");
    return capture;
}

TEST(underlined_is_compared_with_the_real_text) {
    diag_capture *capture = capture_error_at_secret(hidden_from("pass = hunter2", "hunter2"));
    assert_string_equal(DIAG_CAPTURE_CHECK(capture, {.underlined = "hunter2"}), "");
    assert_null(diag_capture_find(capture, &(diag_expectation){.underlined = "*******"}));
    diag_capture_drop(capture);
}

TEST(a_failure_does_not_show_the_underlined_secret) {
    diag_capture *capture = capture_error_at_secret(hidden_from("pass = hunter2", "ter2"));
    const char *text = DIAG_CAPTURE_CHECK(capture, {.underlined = "other"});
    assert_contains(text, "pass = hun****\n");
    assert_contains(text, "its underlined text differs, but is hidden\n");
    assert_lacks(text, "ter2");
    assert_false(diag_capture_expect_report(capture, &(diag_expectation){.underlined = "other"}));
    assert_false(diag_capture_expect_none(capture));
    assert_lacks(output->text, "ter2");
    diag_capture_drop(capture);
}

TEST(a_hidden_directive_is_still_checked) {
    diag_source *source = hidden_from("pass = hunter2 # expected-error {{weak}}", "hunter2");
    assert_true(verify_source(source, REPORTS(ERROR_ON_LINE(1, "weak")), NULL));
    assert_false(verify_source(source, NO_REPORTS, NULL));
    assert_contains(output->text, "the expected error ******** was not reported");
}

/* Each input is tried with its secret masked, and after diag_source_hide has failed. */
TEST(no_difference_shows_a_hidden_byte) {
    static const char *const inputs[] = {
        "pass = QQQ",
        "pass = QQQ # expected-error {{weak QQQ}}",
        "pass = QQQ # expected-warning {{QQQ}}",
        "pass = QQQ # expected-note@QQQ.h:1 {{weak}}",
        "pass = QQQ # expected-error@#QQQ 2 {{weak}} #QQQ",
        "pass = QQQ # expected-errorQ {{weak QQQ}}",
        "pass = QQQ # expected-error {{QQQ",
    };
    for (size_t i = 0; i < 2 * COUNT_OF(inputs); i++) {
        remake_engine((diag_engine_options){0}, NULL);
        diag_output_add_json(engine, writer_to(output));
        const char *text = repeated(inputs[i / 2], "\n", 20000, "");
        diag_source *source = source_of(text);
        bool hiding_fails = i % 2 == 1;
        memory.fail_from = memory.fail_until = hiding_fails ? memory.calls + 1 : 0;
        assert_int_equal(diag_source_hide(source, 7, strlen(text)), !hiding_fails);
        assert_false(verify_source(
            source, REPORTS(ERROR_ON_LINE(1, "weak password"), ERROR_ON_LINE(2, "more")), NULL));
        assert_lacks(output->text, "Q");
        assert_lacks(output->text, "did you mean");
    }
}

TEST(an_update_keeps_the_secret_and_writes_no_mask) {
    static const char *const cases[][2] = {
        {"pass = hunter2", "pass = hunter2 // expected-error {{weak}}"},
        {"pass = hunter2 # expected-warning {{weak}}",
         "pass = hunter2 # expected-warning {{weak}}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        diag_source *source = hidden_from(cases[i][0], "hunter2");
        diag_capture *found = diag_capture_begin(engine);
        assert_false(diag_verify(capture_error_at_secret(source), whole(source), NULL));
        sink *result = new_sink();
        diag_apply_fixes(found, source, DIAG_FIX_SAFE, writer_to(result));
        assert_string_equal(result->text, cases[i][1]);
        diag_capture_drop(found);
    }
}

RUN_TESTS(CASE(underlined_is_compared_with_the_real_text),
          CASE(a_failure_does_not_show_the_underlined_secret),
          CASE(a_hidden_directive_is_still_checked), CASE(no_difference_shows_a_hidden_byte),
          CASE(an_update_keeps_the_secret_and_writes_no_mask))
