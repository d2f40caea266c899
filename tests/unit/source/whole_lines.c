/* diag_loc_line, for parsers that know only line numbers. */
#include "support.h"

static void check_line(const char *text, uint32_t line, size_t start, size_t end) {
    diag_loc loc = diag_loc_line(source_of(text), line);
    assert_int_equal(loc.start, start);
    assert_int_equal(loc.end, end);
}

TEST(the_span_leaves_out_blanks_and_the_line_ending) {
    check_line("a\n \tb c\t \nd", 2, 4, 7);
    check_line("a\r\n \tb c\t \r\nd", 2, 5, 8);
    check_line("a\r \tb c\t \rd", 2, 4, 7);
    check_line("\xEF\xBB\xBF a\n", 1, 4, 5);
    check_line(repeated("a\n  ", "b", 1000, "  \n"), 2, 4, 1004);
}

/* Lines of every length up to 600 bytes end at many different places in the line table's blocks.
 * Some have their CR in one block and their LF in the next. */
TEST(every_line_of_a_long_text_is_found_by_its_number) {
    sink *text = new_sink();
    diag_writer out = writer_to(text);
    const char *longest = repeated("", "x", 600, "\r\n");
    for (size_t length = 1; length <= 600; length++)
        out.write(out.context, longest + 600 - length, length + 2);
    diag_source *source = source_of(text->text);
    for (uint32_t number = 1, start = 0; number <= 600; start += number + 2, number++) {
        diag_loc line = diag_loc_line(source, number);
        assert_int_equal(line.start, start);
        assert_int_equal(line.end, start + number);
    }
}

TEST(a_blank_line_is_the_empty_span_at_its_start) {
    check_line("a\n \t \nb", 2, 2, 2);
    check_line("", 1, 0, 0);
}

TEST(the_line_is_clamped) {
    check_line("a\nbc", 0, 0, 1);
    check_line("a\nbc", UINT32_MAX, 2, 4);
    check_line("a\nbc\n", 9, 5, 5);
}

TEST(with_no_text_the_column_is_unknown) {
    diag_loc loc = diag_loc_line(diag_source_named(engine, "n"), 7);
    assert_string_equal(drawn(diag_error(engine, loc, "bad"), NULL), "n:7: error: bad\n");
    assert_null(diag_loc_source(diag_loc_line(NULL, 1)));
}

RUN_TESTS(CASE(the_span_leaves_out_blanks_and_the_line_ending),
          CASE(every_line_of_a_long_text_is_found_by_its_number),
          CASE(a_blank_line_is_the_empty_span_at_its_start), CASE(the_line_is_clamped),
          CASE(with_no_text_the_column_is_unknown))
