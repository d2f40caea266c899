/* A capture keeps its choice of fixes between calls, and chooses again when its reports change. */
#include "exports.h"

static diag_capture *capture;
static diag_source *source;

static const char *fixed_text(diag_confidence at_least) {
    sink *to = new_sink();
    diag_apply_fixes(capture, source, at_least, writer_to(to));
    return to->text;
}

static void begin_with(const char *text) {
    capture = diag_capture_begin(engine);
    source = file_of("f", text);
}

/* Choosing again would need many blocks that are too large for the engine to keep as spares. */
TEST(only_the_first_file_pays_for_the_choice) {
    enum { FILES = 500 };
    capture = diag_capture_begin(engine);
    for (int i = 0; i < FILES; i++) {
        char name[20];
        (void)snprintf(name, sizeof name, "f%d", i);
        emit_fix(at(source = file_of(name, "x"), "x"), name);
    }
    assert_string_equal(fixed_text(DIAG_FIX_SAFE), "f499");
    assert_string_equal(fixed_text(DIAG_FIX_LIKELY), "f499");
    size_t calls = memory.calls;
    for (const diag_source *each = NULL; (each = diag_source_next(engine, each)) != NULL;) {
        clear_sink(output);
        assert_int_equal(diag_apply_fixes(capture, each, DIAG_FIX_SAFE, writer_to(output)), 1);
        assert_string_equal(output->text, diag_source_name(each));
        assert_int_equal(diag_diff_fixes(capture, each, DIAG_FIX_LIKELY, writer_to(output)), 1);
    }
    assert_true(memory.calls - calls < FILES / 10);
    diag_capture_drop(capture);
}

TEST(each_confidence_has_its_own_choice) {
    begin_with("a");
    diag_report *report = diag_error(engine, at(source, "a"), "m");
    replace(diag_fix_add(report, DIAG_FIX_LIKELY, "guess"), at(source, "a"), "likely");
    offer(report, at(source, "a"), "safe");
    diag_emit(report);
    for (int round = 0; round < 2; round++) {
        assert_string_equal(fixed_text(DIAG_FIX_SAFE), "safe");
        assert_string_equal(fixed_text(DIAG_FIX_LIKELY), "likely");
    }
    diag_capture_drop(capture);
}

TEST(the_choice_follows_the_captures_reports) {
    begin_with("abc");
    assert_string_equal(fixed_text(DIAG_FIX_SAFE), "abc");
    emit_fix(at(source, "bc"), "2");
    assert_string_equal(fixed_text(DIAG_FIX_SAFE), "a2");
    diag_capture *inner = diag_capture_begin(engine);
    emit_fix(at(source, "ab"), "1");
    diag_capture_commit(inner);
    assert_int_equal(diag_skipped_fixes(capture, DIAG_FIX_SAFE, NULL, NULL), 1);
    diag_capture_sort(capture);
    assert_string_equal(fixed_text(DIAG_FIX_SAFE), "1c");
    diag_engine_finish(engine);
    assert_string_equal(fixed_text(DIAG_FIX_SAFE), "abc");
    diag_capture_drop(capture);
}

TEST(the_capture_does_not_remember_a_source_that_it_was_asked_for) {
    begin_with("a");
    emit_fix(at(source, "a"), "b");
    for (int i = 0; i < 4; i++) {
        diag_engine *other = diag_engine_new(NULL);
        source = diag_source_add(other, i % 2 ? "./f" : "g", "a", 1);
        assert_string_equal(fixed_text(DIAG_FIX_SAFE), i % 2 ? "b" : "a");
        diag_engine_free(other);
    }
    diag_capture_drop(capture);
}

/* Makes the capture choose again while the caller is still using the previous choice. */
static void change_the_capture(void) {
    diag_fail(engine, diag_nowhere(), "one more");
    diag_capture_sort(capture);
    diag_skipped_fixes(capture, DIAG_FIX_SKETCH, NULL, NULL);
}

static bool write_after_changing(void *to, const char *bytes, size_t size) {
    change_the_capture();
    return writer_to(to).write(to, bytes, size);
}

static void count_after_changing(void *count, const diag_report *report, const diag_fix *fix) {
    change_the_capture();
    assert_ptr_equal(diag_report_next_fix(report, NULL), fix);
    ++*(size_t *)count;
}

TEST(a_callback_may_change_the_capture) {
    begin_with(repeated("a", "-", 5000, "b"));
    emit_fix(at(source, "b"), "2");
    emit_fix(at(source, "b"), "3");
    emit_fix(at(source, "b"), "4");
    emit_fix(at(source, "a"), "1");
    diag_writer writer = {.write = write_after_changing, .context = output};
    assert_int_equal(diag_apply_fixes(capture, source, DIAG_FIX_SAFE, writer), 2);
    assert_string_equal(output->text, repeated("1", "-", 5000, "2"));
    size_t count = 0;
    assert_int_equal(diag_skipped_fixes(capture, DIAG_FIX_SAFE, count_after_changing, &count), 2);
    assert_int_equal(count, 2);
    diag_capture_drop(capture);
}

static bool is_not_first(void *count, const diag_report *report) {
    (void)report;
    return ++*(int *)count > 1;
}

TEST(the_choice_follows_a_filter_even_if_the_count_is_the_same_again) {
    begin_with("a");
    emit_fix(at(source, "a"), "1");
    assert_string_equal(fixed_text(DIAG_FIX_SAFE), "1");
    diag_capture_filter(capture, is_not_first, &(int){0});
    emit_fix(at(source, "a"), "2");
    assert_string_equal(fixed_text(DIAG_FIX_SAFE), "2");
    diag_capture_drop(capture);
}

RUN_TESTS(CASE(only_the_first_file_pays_for_the_choice), CASE(each_confidence_has_its_own_choice),
          CASE(the_choice_follows_the_captures_reports),
          CASE(the_capture_does_not_remember_a_source_that_it_was_asked_for),
          CASE(a_callback_may_change_the_capture),
          CASE(the_choice_follows_a_filter_even_if_the_count_is_the_same_again))
