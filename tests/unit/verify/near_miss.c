/* Which report an unmet directive is paired with. */
#include "verify_host.h"

/* The directive is on line 6, in the middle of 11 lines. */
static const char input[] = "\n\n\n\n\nexpected-error {{boom}}\n\n\n\n\n";

/* Returns the line of the report that is labelled in the directive's error, or 0 if none is. */
static uint32_t paired_line(const host_report *reports) {
    diag_capture *capture = diag_capture_begin(engine);
    assert_false(verify_source(source_of(input), reports, NULL));
    const diag_label_info *label = diag_report_label(diag_capture_at(capture, 0), 0);
    uint32_t line = label ? diag_loc_start(label->loc, DIAG_UNIT_BYTE).line : 0;
    diag_capture_drop(capture);
    return line;
}

TEST(a_report_is_paired_up_to_three_lines_away) {
    static const uint32_t near[] = {3, 4, 5, 7, 8, 9};
    for (size_t i = 0; i < COUNT_OF(near); i++)
        assert_int_equal(paired_line(REPORTS(ERROR_ON_LINE(near[i], "boom"))), near[i]);
    assert_int_equal(paired_line(REPORTS(ERROR_ON_LINE(2, "boom"))), 0);
    assert_int_equal(paired_line(REPORTS(ERROR_ON_LINE(10, "boom"))), 0);
}

TEST(the_nearer_line_wins_and_then_the_line_below) {
    assert_int_equal(paired_line(REPORTS(ERROR_ON_LINE(8, "boom"), ERROR_ON_LINE(5, "boom"))), 5);
    assert_int_equal(paired_line(REPORTS(ERROR_ON_LINE(5, "boom"), ERROR_ON_LINE(7, "boom"))), 7);
}

TEST(another_severity_beats_another_line_which_beats_other_words) {
    assert_int_equal(paired_line(REPORTS(ERROR_ON_LINE(7, "boom"), WARNING_ON_LINE(6, "boom"))), 6);
    assert_int_equal(paired_line(REPORTS(ERROR_ON_LINE(6, "bang"), ERROR_ON_LINE(9, "boom"))), 9);
}

/* Returns the differences when the directive expects a help with the given text. */
static const char *with_help_expected(const char *text) {
    const char *directives = repeated("expected-error {{a}} expected-help {{", text, 1, "}}");
    return differences(
        directives, REPORTS(ERROR_ON_LINE(1, "a"), HELP_WITH_NO_LINE("add the missing semicolon")),
        NULL);
}

TEST(an_optional_report_is_paired_only_if_its_words_are_alike) {
    assert_contains(with_help_expected("add the missing comma"), "came with other words");
    assert_contains(with_help_expected("rename the variable"), "was not reported");
}

RUN_TESTS(CASE(an_optional_report_is_paired_only_if_its_words_are_alike),
          CASE(a_report_is_paired_up_to_three_lines_away),
          CASE(the_nearer_line_wins_and_then_the_line_below),
          CASE(another_severity_beats_another_line_which_beats_other_words))
