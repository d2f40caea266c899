/* diag_fix_delete_statement takes a statement's lines only if nothing else is on them. */
#include "exports.h"

#define BOM "\xEF\xBB\xBF"

/* Returns the source's text after a fix deletes the statements at `locs`. */
static const char *fixed(const diag_source *source, const diag_loc *locs, size_t count) {
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *report = diag_warning(engine, diag_nowhere(), "no effect");
    diag_fix *fix = diag_fix_add(report, DIAG_FIX_SAFE, "remove it");
    for (size_t i = 0; i < count; i++)
        diag_fix_delete_statement(fix, locs[i]);
    diag_emit(report);
    sink *to = new_sink();
    diag_apply_fixes(capture, source, DIAG_FIX_SAFE, writer_to(to));
    diag_capture_drop(capture);
    return to->text;
}

static const char *without(const char *text, const char *statement) {
    diag_source *source = source_of(text);
    return fixed(source, (diag_loc[1]){at(source, statement)}, 1);
}

TEST(a_statement_that_is_alone_takes_its_lines) {
    assert_string_equal(without("a;\n \tx; \t\nb;\n", "x;"), "a;\nb;\n");
    assert_string_equal(without("a;\n\n  x(1,\n    2);\n\nb;\n", "x(1,\n    2);"), "a;\n\n\nb;\n");
    assert_string_equal(without("x;\n", "x;"), "");
}

TEST(other_text_keeps_the_lines) {
    assert_string_equal(without("  a; x;\nb;\n", "x;"), "  a; \nb;\n");
    assert_string_equal(without("  x; // why\n", "x;"), "   // why\n");
    assert_string_equal(without("  x(1,\n 2); b;\n", "x(1,\n 2);"), "   b;\n");
}

TEST(a_span_with_its_line_ending_does_not_take_the_next_line) {
    assert_string_equal(without("a;\n  x;\n  b;\n", "x;\n"), "a;\n  b;\n");
    assert_string_equal(without("a;\n  x;\n\nb;\n", "x;\n"), "a;\n\nb;\n");
    assert_string_equal(without("a;\r\n  x;\r\n\r\n", "x;\r\n"), "a;\r\n\r\n");
}

TEST(a_file_may_be_saved_in_any_way) {
    assert_string_equal(without("a;\r\n  x; \r\nb;\r\n", "x;"), "a;\r\nb;\r\n");
    assert_string_equal(without("a;\r  x;\rb;\r", "x;"), "a;\rb;\r");
    assert_string_equal(without(BOM "  x;\nb;\n", "x;"), BOM "b;\n");
    assert_string_equal(without(BOM "x;\nb;\n", BOM "x;"), BOM "b;\n");
    assert_string_equal(without("a;\n  x; ", "x;"), "a;\n");
    assert_string_equal(without("  x;", "x;"), "");
}

TEST(a_continued_line_is_kept) {
    assert_string_equal(without("#define M \\\n  x;\nb;\n", "x;"), "#define M \\\n  \nb;\n");
    assert_string_equal(without("#define M \\ \r\nx;\r\nb;\r\n", "x;"),
                        "#define M \\ \r\n\r\nb;\r\n");
    assert_string_equal(without("a; \\\nb;\nx;\nc;\n", "x;"), "a; \\\nb;\nc;\n");
}

TEST(one_fix_may_delete_neighbouring_statements) {
    diag_source *source = source_of("a;\n  x;\n  y;");
    assert_string_equal(fixed(source, (diag_loc[2]){at(source, "y;"), at(source, "x;")}, 2),
                        "a;\n");
}

TEST(a_span_that_no_edit_may_have_drops_the_fix) {
    diag_source *source = source_of(" x;\r\n");
    diag_loc x = at(source, "x;");
    const diag_loc bad[6] = {diag_nowhere(),
                             diag_span(source, 3, 1),
                             diag_span(source, 1, 4),
                             diag_span(source, 1, 99),
                             diag_loc_expanded(engine, x, x, "M", 1),
                             diag_loc_at(diag_source_named(engine, "n"), 2, 1, DIAG_UNIT_BYTE)};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_string_equal(fixed(source, (diag_loc[2]){x, bad[i]}, 2), " x;\r\n");
    diag_fix_delete_statement(NULL, x);
}

RUN_TESTS(CASE(a_statement_that_is_alone_takes_its_lines), CASE(other_text_keeps_the_lines),
          CASE(a_span_with_its_line_ending_does_not_take_the_next_line),
          CASE(a_file_may_be_saved_in_any_way), CASE(a_continued_line_is_kept),
          CASE(one_fix_may_delete_neighbouring_statements),
          CASE(a_span_that_no_edit_may_have_drops_the_fix))
