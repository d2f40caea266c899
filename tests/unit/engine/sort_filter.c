/* diag_capture_filter and diag_capture_sort_by. Each report's message is one letter, and a capital
 * letter is an error. */
#include "support.h"

static void emit_letters(const char *letters) {
    for (; *letters != '\0'; letters++) {
        diag_severity severity = *letters < 'a' ? DIAG_ERROR : DIAG_WARNING;
        diag_report *report = diag_begin_n(engine, severity, NULL, diag_nowhere(), letters, 1);
        diag_once(report, letters, 1);
        diag_emit(report);
    }
}

static diag_capture *capture_of(const char *letters) {
    diag_capture *capture = diag_capture_begin(engine);
    emit_letters(letters);
    return capture;
}

static const char *letters_in(const diag_capture *capture) {
    static char letters[64];
    size_t count = diag_capture_count(capture);
    for (size_t i = 0; i < count; i++)
        letters[i] = *diag_report_message(diag_capture_at(capture, i));
    letters[count] = '\0';
    return letters;
}

static bool is_not_listed(void *letters, const diag_report *report) {
    return !strchr(letters, *diag_report_message(report));
}

static void remove_letters(diag_capture *capture, const char *letters) {
    diag_capture_filter(capture, is_not_listed, (void *)letters);
}

static int errors_last(void *context, const diag_report *a, const diag_report *b) {
    (void)context;
    return (int)diag_report_severity(a) - (int)diag_report_severity(b);
}

TEST(a_filtered_report_is_not_counted_or_written) {
    diag_capture *capture = capture_of("AbCdE");
    assert_string_equal(letters_in(capture), "AbCdE");
    remove_letters(capture, "CE");
    emit_letters("e");
    assert_string_equal(letters_in(capture), "Abde");
    remove_letters(capture, "Abe");
    emit_letters("f");
    assert_string_equal(letters_in(capture), "df");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 0);
    assert_int_equal(diag_count(engine, DIAG_WARNING), 2);
    diag_capture_commit(capture);
    assert_string_equal(output->text, "warning: d\nwarning: f\n");
    assert_true(diag_engine_finish(engine));
}

TEST(a_filtered_report_gives_up_its_once_key) {
    diag_capture *capture = capture_of("ab");
    remove_letters(capture, "ab");
    emit_letters("bb");
    assert_string_equal(letters_in(capture), "b");
}

TEST(filtering_a_stopped_capture_leaves_the_counts_and_keys_of_other_reports) {
    diag_capture *stopped = capture_of("AB");
    diag_capture_stop(stopped);
    emit_letters("A");
    remove_letters(stopped, "A");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1);
    emit_letters("A");
    diag_capture_commit(stopped);
    assert_string_equal(output->text, "error: A\nerror: B\n");
}

TEST(filtering_an_outer_capture_leaves_the_inner_one) {
    diag_capture *outer = capture_of("AB");
    diag_capture *inner = capture_of("C");
    remove_letters(outer, "BC");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 2);
    diag_capture_commit(inner);
    assert_string_equal(letters_in(outer), "AC");
}

static jmp_buf landing;

static void jump_to_landing(void *context) {
    (void)context;
    longjmp(landing, 1);
}

TEST(a_report_that_a_fatal_report_has_written_still_counts) {
    remake_engine((diag_engine_options){.on_fatal = jump_to_landing}, NULL);
    diag_capture *capture = capture_of("Ab");
    if (setjmp(landing) == 0)
        diag_emit_fatal(diag_error(engine, diag_nowhere(), "Z"));
    remove_letters(capture, "AZ");
    assert_string_equal(letters_in(capture), "b");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1);
}

TEST(sorting_is_stable_and_later_reports_follow) {
    diag_capture *capture = capture_of("ZyXwvUtsRqP");
    assert_string_equal(letters_in(capture), "ZyXwvUtsRqP");
    diag_capture_sort_by(capture, errors_last, NULL);
    emit_letters("a");
    assert_string_equal(letters_in(capture), "ywvtsqZXURPa");
}

static const char *fixed_text(const diag_capture *capture, const diag_source *source) {
    sink *to = new_sink();
    diag_apply_fixes(capture, source, DIAG_FIX_SAFE, writer_to(to));
    return to->text;
}

/* The two fixes overlap, so only that of the first report applies. */
TEST(the_fixes_that_apply_follow_a_sort_and_a_filter) {
    diag_source *source = source_of("x");
    diag_loc x = at(source, "x");
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *error = diag_error(engine, x, "A"), *warning = diag_warning(engine, x, "b");
    diag_fix_replace(diag_fix_add(error, DIAG_FIX_SAFE, "f"), x, "A", 1);
    diag_fix_replace(diag_fix_add(warning, DIAG_FIX_SAFE, "f"), x, "b", 1);
    diag_emit(error);
    diag_emit(warning);
    assert_string_equal(fixed_text(capture, source), "A");
    diag_capture_sort_by(capture, errors_last, NULL);
    assert_string_equal(fixed_text(capture, source), "b");
    remove_letters(capture, "b");
    emit_letters("c"); /* so that the number of reports is as before */
    assert_string_equal(fixed_text(capture, source), "A");
}

static int random_order(void *context, const diag_report *a, const diag_report *b) {
    (void)context;
    (void)a;
    (void)b;
    return (int)random_below(3) - 1;
}

TEST(an_inconsistent_order_loses_no_report) {
    diag_capture *capture = capture_of("abcdefghijklmnopqrstuvwxyz");
    diag_capture_sort_by(capture, random_order, NULL);
    for (const char *letter = "abcdefghijklmnopqrstuvwxyz"; *letter != '\0'; letter++)
        assert_non_null(strchr(letters_in(capture), *letter));
}

TEST(the_order_stays_if_allocation_fails) {
    diag_capture *capture = capture_of("A");
    for (int i = 0; i < 5000; i++) /* too many for any spare block */
        diag_emit(diag_warning(engine, diag_nowhere(), "w"));
    memory.fail_from = 1;
    memory.fail_until = SIZE_MAX;
    diag_capture_sort_by(capture, errors_last, NULL);
    assert_string_equal(diag_report_message(diag_capture_at(capture, 0)), "A");
    remove_letters(capture, "w");
    assert_string_equal(letters_in(capture), "A");
}

TEST(a_null_capture_or_callback_does_nothing) {
    diag_capture *capture = capture_of("Ab");
    remove_letters(NULL, "A");
    diag_capture_sort_by(NULL, errors_last, NULL);
    diag_capture_filter(capture, NULL, NULL);
    diag_capture_sort_by(capture, NULL, NULL);
    assert_string_equal(letters_in(capture), "Ab");
}

RUN_TESTS(CASE(a_filtered_report_is_not_counted_or_written),
          CASE(a_filtered_report_gives_up_its_once_key),
          CASE(filtering_a_stopped_capture_leaves_the_counts_and_keys_of_other_reports),
          CASE(filtering_an_outer_capture_leaves_the_inner_one),
          CASE(a_report_that_a_fatal_report_has_written_still_counts),
          CASE(sorting_is_stable_and_later_reports_follow),
          CASE(the_fixes_that_apply_follow_a_sort_and_a_filter),
          CASE(an_inconsistent_order_loses_no_report), CASE(the_order_stays_if_allocation_fails),
          CASE(a_null_capture_or_callback_does_nothing))
