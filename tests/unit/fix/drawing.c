/* Fixes drawn as - and + rows. */
#include "exports.h"

static diag_report *report;

static diag_fix *begin_fix(diag_loc loc, const char *text) {
    report = diag_error(engine, loc, "m");
    return offer(report, loc, text);
}

/* What follows the fix's title. */
static const char *rows_in(diag_style style) {
    const char *text = drawn(report, &style);
    assert_contains(text, "help: fix\n");
    return strstr(text, "help: fix\n") + strlen("help: fix\n");
}

static const char *rows(void) {
    return rows_in((diag_style){0});
}

static const char *rows_of(const char *text, edit change) {
    begin_fix(span_of(source_of(text), change), or_empty(change.inserts));
    return rows();
}

TEST(edits_on_one_line_share_rows) {
    diag_source *source = source_of("\tf(a, b)\n");
    replace(begin_fix(at(source, "b"), "*b"), at(source, "a"), "&a");
    assert_string_equal(rows(), "  1 -     f(a, b)\n"
                                "  1 +     f(&a, *b)\n");
}

TEST(new_rows_have_the_numbers_they_will_get) {
    diag_source *source = source_of("a\nb\nc\nd\n");
    replace(begin_fix(at(source, "a"), "x\n\ny"), at(source, "c\nd"), "z");
    assert_string_equal(rows(), "  1 - a\n"
                                "  1 + x\n"
                                "  2 +\n"
                                "  3 + y\n"
                                "  3 - c\n"
                                "  4 - d\n"
                                "  5 + z\n");
}

TEST(whole_lines_come_and_go_alone) {
    assert_string_equal(rows_of("a\nb\n", (edit){.after = "a\n", .inserts = "x\ny\n"}),
                        "  2 + x\n"
                        "  3 + y\n");
    assert_string_equal(rows_of("a\nb\nc\nd\n", (edit){.after = "a\n", .removes = "b\nc\n"}),
                        "  2 - b\n"
                        "  3 - c\n");
    assert_string_equal(
        rows_of("a\nb\nc\n", (edit){.after = "a\n", .removes = "b\n", .inserts = "x\n"}),
        "  2 - b\n"
        "  2 + x\n");
}

TEST(lines_are_emptied_joined_and_split) {
    assert_string_equal(rows_of("a\nb\n", (edit){.removes = "a"}), "  1 - a\n"
                                                                   "  1 +\n");
    assert_string_equal(rows_of("a\nb\n", (edit){.after = "a", .removes = "\n"}), "  1 - a\n"
                                                                                  "  2 - b\n"
                                                                                  "  1 + ab\n");
    assert_string_equal(rows_of("ab\n", (edit){.after = "a", .inserts = "\n"}), "  1 - ab\n"
                                                                                "  1 + a\n"
                                                                                "  2 + b\n");
}

TEST(a_deleted_line_shows_what_an_earlier_edit_joins) {
    diag_source *source = source_of("a\nb\nc\n");
    replace(begin_fix(diag_span(source, 0, 0), "x"), at(source, "a\n"), "");
    assert_string_equal(rows(), "  1 - a\n"
                                "  2 - b\n"
                                "  1 + xb\n");
    replace(begin_fix(at(source, "\n"), ""), at(source, "b\n"), "");
    assert_string_equal(rows(), "  1 - a\n"
                                "  2 - b\n"
                                "  3 - c\n"
                                "  1 + ac\n");
}

TEST(there_is_no_line_after_the_last) {
    assert_string_equal(rows_of("a\n", (edit){.after = "a\n", .inserts = "x"}), "  2 + x\n");
    assert_string_equal(rows_of("a\nb", (edit){.after = "a\n", .removes = "b"}), "  2 - b\n");
    assert_string_equal(rows_of("", (edit){.inserts = "x"}), "  1 + x\n");
    assert_string_equal(rows_of("a\n", (edit){.after = "a", .removes = "\n", .inserts = ";"}),
                        "  1 - a\n"
                        "  1 + a;\n");
    assert_string_equal(rows_of("a", (edit){.after = "a", .inserts = ";"}), "  1 - a\n"
                                                                            "  1 + a;\n");
}

TEST(crlf_and_a_bom_are_not_drawn) {
    assert_string_equal(
        rows_of("a\r\nb\r\n", (edit){.after = "a\r\n", .removes = "b", .inserts = "x\r\ny"}),
        "  2 - b\n"
        "  2 + x\n"
        "  3 + y\n");
    assert_string_equal(rows_of("\xEF\xBB\xBFx\r\n", (edit){.inserts = "y\r\n"}), "  1 + y\n");
}

TEST(controls_are_escaped) {
    assert_string_equal(
        rows_of("\x1B;\n", (edit){.after = "\x1B", .removes = ";", .inserts = "\b\xFF"}),
        "  1 - <U+001B>;\n"
        "  1 + <U+001B><U+0008><FF>\n");
}

TEST(a_leading_mark_adds_no_space) {
    assert_string_equal(
        rows_of("\xCC\x81;\n", (edit){.after = "\xCC\x81", .removes = ";", .inserts = "."}),
        "  1 - \xCC\x81;\n"
        "  1 + \xCC\x81.\n");
}

TEST(the_gutter_fits_the_new_numbers) {
    assert_string_equal(
        rows_of("\n\n\n\n\n\n\n\na",
                (edit){.after = "\n\n\n\n\n\n\n\n", .removes = "a", .inserts = "x\ny"}),
        "   9 - a\n"
        "   9 + x\n"
        "  10 + y\n");
}

TEST(another_source_is_named) {
    diag_source *first = file_of("a", "x\n");
    replace(begin_fix(at(first, "x"), "1\n2"), at(file_of("b", "\n y\n"), "y"), "3");
    assert_string_equal(rows(), "  1 - x\n"
                                "  1 + 1\n"
                                "  2 + 2\n"
                                "b:2:2: note: related code\n"
                                "  2 -  y\n"
                                "  2 +  3\n");
}

TEST(a_remapped_file_is_named) {
    diag_source *source = source_of("x\ny\n");
    diag_source_remap(source, 2, "inc", 7);
    replace(begin_fix(at(source, "x"), "1\n2"), at(source, "y"), "3");
    assert_string_equal(rows(), "  1 - x\n"
                                "  1 + 1\n"
                                "  2 + 2\n"
                                "inc:7:1: note: related code\n"
                                "  7 - y\n"
                                "  7 + 3\n");
}

TEST(a_long_line_is_cut_around_each_edit) {
    diag_source *source =
        source_of(repeated(repeated(repeated("", "a", 99, "X"), "-", 99, "Y"), "_", 99, ""));
    replace(begin_fix(at(source, "X"), "(x)"), at(source, "Y"), "(y)");
    assert_string_equal(rows_in((diag_style){.width = 40}),
                        "  1 - ...aaaaaaaaaaX-----------------...\n"
                        "  1 + ...aaaaaaaaaa(x)---------------...\n"
                        "  1 - ...----------Y_________________...\n"
                        "  1 + ...----------(y)_______________...\n");
}

TEST(rows_and_edits_have_budgets) {
    diag_source *source = source_of("a\nb\nc\nd\ne\nf\n");
    diag_fix *fix = begin_fix(at(source, "a\nb\nc"), "1\n2\n3\n4");
    replace(fix, at(source, "e"), "5");
    replace(fix, at(source, "f"), "6");
    assert_string_equal(rows_in((diag_style){.max_rows = 2, .max_labels = 2}),
                        "  1 - a\n"
                        "  2 - b\n"
                        "    = ... 1 more row not shown\n"
                        "  1 + 1\n"
                        "  2 + 2\n"
                        "    = ... 2 more rows not shown\n"
                        "  5 - e\n"
                        "  6 + 5\n"
                        "    = 1 more edit not shown\n");
}

TEST(sides_have_their_colours) {
    begin_fix(at(source_of("a;"), ";"), ".");
    diag_palette palette = {.secondary = "", .removed = "31", .added = "32"};
    assert_contains(drawn(report, &(diag_style){.color = true, .palette = &palette}),
                    "  1 \x1B[31m- a;\x1B[0m\n"
                    "  1 \x1B[32m+ a.\x1B[0m\n");
}

static const char *random_text(size_t most) {
    sink *to = new_sink();
    for (size_t count = random_below(most); count > 0; count--)
        writer_to(to).write(to, &"();\n\n"[random_below(5)], 1);
    return to->text;
}

/* The lines of `text` that have no row with `sign`. Each row must show the line of its number. */
static const char *lines_without_rows(const char *text, const char *drawing, char sign) {
    sink *rest = new_sink();
    size_t found = 0;
    for (int number = 1; *text != '\0'; number++) {
        size_t size = strcspn(text, "\n");
        char row[80];
        (void)snprintf(row, sizeof row, " %d %c%s%.*s\n", number, sign, size > 0 ? " " : "",
                       (int)size, text);
        if (strstr(drawing, row)) {
            found++;
        } else {
            writer_to(rest).write(rest, text, size);
            writer_to(rest).write(rest, "\n", 1);
        }
        text += size + (text[size] == '\n');
    }
    assert_int_equal(occurrences(drawing, sign == '-' ? " -" : " +"), found);
    return rest->text;
}

TEST(the_rows_are_the_difference_that_the_fix_makes) {
    for (int round = 0; round < 1000; round++) {
        diag_source *source = source_of(random_text(14));
        diag_capture *capture = diag_capture_begin(engine);
        diag_report *r = diag_error(engine, diag_nowhere(), "m");
        diag_fix *fix = diag_fix_add(r, DIAG_FIX_SAFE, "fix");
        for (size_t i = 0, end = 0; i < 3; i++) {
            diag_loc loc = diag_span(source, end + random_below(4), end + random_below(4));
            loc = diag_loc_repair(loc);
            replace(fix, loc, random_text(3));
            end = loc.end;
        }
        diag_emit(r);
        sink *fixed = new_sink();
        assert_int_equal(diag_apply_fixes(capture, source, DIAG_FIX_SAFE, writer_to(fixed)), 1);
        const char *drawing = diag_capture_text(capture, NULL);
        assert_string_equal(lines_without_rows(diag_source_text(source), drawing, '-'),
                            lines_without_rows(fixed->text, drawing, '+'));
        diag_capture_drop(capture);
    }
}

TEST(one_more_in_a_run_that_is_cut_is_marked_however_it_is_spelt) {
    const char *space = "\xE2\x80\x8B";
    diag_source *source = source_of(repeated("", space, 10, "a\n"));
    begin_fix(diag_span(source, 0, 0), space);
    assert_string_equal(rows_in((diag_style){.width = 40}), "  1 - <U+200B><U+200B><U+200B>...\n"
                                                            "  1 + <U+200B><U+200B><U+200B>...\n"
                                                            "    | ++++++++\n");
    begin_fix(diag_span(source, 0, 0), repeated("", space, 5, ""));
    assert_contains(rows_in((diag_style){.width = 40}), "...\n    | +");
}

TEST(a_tab_that_becomes_a_space_is_named_beside_another_change) {
    assert_string_equal(rows_of("int\tcount = 1\n", (edit){"int", "\tcount = 1", " count = 2"}),
                        "  1 - int<TAB>count = 1\n"
                        "  1 + int count = 2\n");
}

TEST(cutting_indentation_hides_no_row) {
    const diag_style narrow = {.width = 40};
    begin_fix(diag_span(source_of(repeated("", " ", 40, "")), 0, 1), "");
    assert_string_equal(rows_in(narrow), "  1 - ...  <SPACE>\n"
                                         "  1 + ... <SPACE>\n");
    begin_fix(diag_span(source_of("\xE2\x80\x8B\n"), 0, 3), repeated("", " ", 40, "x"));
    assert_contains(rows_in(narrow), "  1 - <U+200B>\n");
}

TEST(a_change_among_blanks_that_are_cut_is_marked) {
    diag_source *source = source_of(repeated("a\t", " ", 40, "b\n"));
    begin_fix(at(source, "\t"), "");
    assert_string_equal(rows_in((diag_style){.width = 30}), "  1 - a                    ...\n"
                                                            "    |  ---\n"
                                                            "  1 + a                    ...\n");
}

RUN_TESTS(CASE(edits_on_one_line_share_rows), CASE(new_rows_have_the_numbers_they_will_get),
          CASE(whole_lines_come_and_go_alone), CASE(lines_are_emptied_joined_and_split),
          CASE(a_deleted_line_shows_what_an_earlier_edit_joins),
          CASE(there_is_no_line_after_the_last), CASE(crlf_and_a_bom_are_not_drawn),
          CASE(controls_are_escaped), CASE(a_leading_mark_adds_no_space),
          CASE(the_gutter_fits_the_new_numbers), CASE(another_source_is_named),
          CASE(a_remapped_file_is_named), CASE(a_long_line_is_cut_around_each_edit),
          CASE(rows_and_edits_have_budgets), CASE(sides_have_their_colours),
          CASE(the_rows_are_the_difference_that_the_fix_makes),
          CASE(one_more_in_a_run_that_is_cut_is_marked_however_it_is_spelt),
          CASE(a_tab_that_becomes_a_space_is_named_beside_another_change),
          CASE(cutting_indentation_hides_no_row),
          CASE(a_change_among_blanks_that_are_cut_is_marked))
