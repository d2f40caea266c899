/* Sources, positions in every unit, and remapping. */
#include "support.h"

#include <errno.h>

#define assert_position(position, ...)                  \
    do {                                                \
        diag_position actual = position;                \
        struct {                                        \
            size_t line, column;                        \
        } wanted = {__VA_ARGS__};                       \
        assert_int_equal(actual.line, wanted.line);     \
        assert_int_equal(actual.column, wanted.column); \
    } while (0)

static diag_position position_at(const diag_source *source, size_t offset, diag_unit unit) {
    return diag_loc_start(diag_span(source, offset, offset), unit);
}

TEST(add_copies_and_borrow_does_not) {
    char text[] = {'a', 'b'};
    char name[] = "n";
    diag_source *copied = diag_source_add(engine, name, text, 2);
    diag_source *borrowed = diag_source_borrow(engine, NULL, text, 2);
    assert_ptr_equal(diag_source_text(borrowed), text);
    text[0] = name[0] = 'x';
    assert_string_equal(diag_source_text(copied), "ab");
    assert_string_equal(diag_source_name(copied), "n");
    assert_string_equal(diag_source_name(borrowed), "<input>");
    assert_int_equal(diag_source_size(copied), 2);
    assert_ptr_equal(diag_source_next(engine, NULL), copied);
    assert_ptr_equal(diag_source_next(engine, copied), borrowed);
    assert_null(diag_source_next(engine, borrowed));
    assert_string_equal(diag_source_text(diag_source_add(engine, "empty", NULL, 0)), "");
}

TEST(a_file_is_read_whole) {
    const char *text = repeated("\xEF\xBB\xBF", "line\r\n", 3000, "\x1A end");
    FILE *file = fopen("sources.tmp", "wb");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
    diag_source *source = diag_source_load(engine, "sources.tmp");
    assert_int_equal(remove("sources.tmp"), 0);
    assert_string_equal(diag_source_text(source), text);
    assert_position(diag_loc_start(at(source, "end"), DIAG_UNIT_DEFAULT), .line = 3001,
                    .column = 3);
}

TEST(a_failed_load_says_why) {
    assert_null(diag_source_load(engine, "no/such/file"));
    assert_int_equal(errno, ENOENT);
    assert_null(diag_source_load(engine, NULL));
    assert_null(diag_source_read(engine, "x", NULL));
    assert_null(diag_source_read(NULL, "x", stdin));
    assert_true(diag_engine_finish(engine));
}

TEST(four_gibibytes_are_refused_unread) {
    size_t size = (size_t)UINT32_MAX + 1;
    if (size == 0)
        skip_case();
    assert_null(diag_source_borrow(engine, "huge", "", size));
    assert_int_equal(errno, EFBIG);
    assert_null(diag_source_add(engine, "huge", "", SIZE_MAX));
}

TEST(columns_in_each_unit) {
    /* A tab, u with diaeresis, a package emoji, an ideograph, e with an accent, a bad byte. */
    diag_source *source = source_of("\xEF\xBB\xBF"
                                    "a\t\xC3\xBC\xF0\x9F\x93\xA6\xE5\x90\x8D"
                                    "e\xCC\x81\xFF!");
    const uint32_t columns[] = {[DIAG_UNIT_DEFAULT] = 9,
                                [DIAG_UNIT_BYTE] = 16,
                                [DIAG_UNIT_CODE_POINT] = 9,
                                [DIAG_UNIT_UTF16] = 10,
                                [DIAG_UNIT_CELL] = 16};
    diag_loc bang = at(source, "!");
    for (diag_unit unit = DIAG_UNIT_DEFAULT; unit <= DIAG_UNIT_CELL; unit++) {
        assert_position(diag_loc_start(bang, unit), .line = 1, .column = columns[unit]);
        assert_position(diag_loc_end(bang, unit), .line = 1, .column = columns[unit] + 1);
        assert_position(position_at(source, 0, unit), .line = 1, .column = 1);
        assert_int_equal(diag_loc_at(source, 1, columns[unit], unit).start, bang.start);
    }
}

TEST(lines_end_at_lf_crlf_or_cr) {
    diag_source *source = source_of("a\nb\r\nc\rd\r");
    assert_position(diag_loc_start(at(source, "c"), DIAG_UNIT_BYTE), .line = 3, .column = 1);
    assert_position(diag_loc_start(at(source, "d"), DIAG_UNIT_BYTE), .line = 4, .column = 1);
    assert_position(position_at(source, 4, DIAG_UNIT_BYTE), .line = 2,
                    .column = 2); /* not inside the CRLF */
    assert_position(position_at(source, 9, DIAG_UNIT_BYTE), .line = 5, .column = 1);
    assert_position(position_at(source_of(""), 0, DIAG_UNIT_BYTE), .line = 1, .column = 1);
}

TEST(a_line_and_column_are_clamped) {
    diag_source *source = source_of("ab\r\n\xE5\x90\x8D"
                                    "d");
    assert_int_equal(diag_loc_at(source, 1, 99, DIAG_UNIT_BYTE).start, 2);
    assert_int_equal(diag_loc_at(source, 0, 0, DIAG_UNIT_BYTE).start, 0);
    assert_int_equal(diag_loc_at(source, 9, 1, DIAG_UNIT_BYTE).start, 8);
    assert_int_equal(diag_loc_at(source, 2, 2, DIAG_UNIT_CELL).start, 4);
    assert_null(diag_loc_at(NULL, 1, 1, DIAG_UNIT_BYTE).origin);
}

enum { TO_TAB_STOP = 0 };

typedef struct piece {
    const char *text;
    uint32_t bytes, code_points, utf16, cells;
} piece;

static const piece pieces[] = {
    {.text = "a", .bytes = 1, .code_points = 1, .utf16 = 1, .cells = 1},
    {.text = "plain words", .bytes = 11, .code_points = 11, .utf16 = 11, .cells = 11},
    {.text = "\t", .bytes = 1, .code_points = 1, .utf16 = 1, .cells = TO_TAB_STOP},
    {.text = "\xC3\xA9", .bytes = 2, .code_points = 1, .utf16 = 1, .cells = 1},
    {.text = "\xE6\x9D\xB1", .bytes = 3, .code_points = 1, .utf16 = 1, .cells = 2},
    {.text = "\xF0\x9F\x87\xAB\xF0\x9F\x87\xB7",
     .bytes = 8,
     .code_points = 2,
     .utf16 = 4,
     .cells = 2},
    {.text = "o\xCC\x88", .bytes = 3, .code_points = 2, .utf16 = 2, .cells = 1},
    {.text = "\xFE", .bytes = 1, .code_points = 1, .utf16 = 1, .cells = 1},
};

static uint32_t width_of(const piece *p, diag_unit unit, uint32_t column) {
    const uint32_t widths[] = {[DIAG_UNIT_BYTE] = p->bytes,
                               [DIAG_UNIT_CODE_POINT] = p->code_points,
                               [DIAG_UNIT_UTF16] = p->utf16,
                               [DIAG_UNIT_CELL] = p->cells};
    return widths[unit] == TO_TAB_STOP ? 8 - column % 8 : widths[unit];
}

/* Writes random lines, or with `source`, checks each position in them. */
static void walk_random_text(sink *text, const diag_source *source, const size_t *choices,
                             size_t count, size_t endings) {
    static const char *const newlines[] = {"\n", "\r\n", "\r"};
    uint32_t line = 1;
    uint32_t columns[DIAG_UNIT_CELL + 1] = {0};
    clear_sink(text);
    for (size_t i = 0; i < count; i++) {
        const piece *next = &pieces[choices[i] % COUNT_OF(pieces)];
        for (diag_unit unit = DIAG_UNIT_BYTE; unit <= DIAG_UNIT_CELL; unit++) {
            if (source) {
                assert_position(position_at(source, text->size, unit), .line = line,
                                .column = columns[unit] + 1);
                assert_int_equal(diag_loc_at(source, line, columns[unit] + 1, unit).start,
                                 text->size);
            }
            columns[unit] += width_of(next, unit, columns[unit]);
        }
        writer_to(text).write(text, next->text, strlen(next->text));
        if (choices[i] >= COUNT_OF(pieces)) {
            const char *newline = newlines[i % endings];
            writer_to(text).write(text, newline, strlen(newline));
            memset(columns, 0, sizeof columns);
            line++;
        }
    }
}

TEST(positions_agree_with_counting_from_the_start) {
    size_t choices[1200];
    sink *text = new_sink();
    for (size_t round = 0; round < 18; round++) {
        size_t line_length = (size_t)3 << round % 9;
        for (size_t i = 0; i < COUNT_OF(choices); i++)
            choices[i] = random_below(round % 2 ? COUNT_OF(pieces) : 2) +
                         (random_below(line_length) == 0 ? COUNT_OF(pieces) : 0);
        walk_random_text(text, NULL, choices, COUNT_OF(choices), 1 + round % 3);
        walk_random_text(text, source_of(text->text), choices, COUNT_OF(choices), 1 + round % 3);
    }
}

/* It would not end in time if a look-up scanned the line. */
TEST(many_columns_on_one_long_line) {
    diag_source *source = source_of(repeated("", "\xC3\xA9,", 1000000, "\n"));
    for (size_t i = 0; i < 20000; i++) {
        size_t index = i == 0 ? 999999 : random_below(1000000);
        diag_unit unit = (diag_unit)(DIAG_UNIT_CODE_POINT + i % 3);
        assert_position(position_at(source, 3 * index, unit), .line = 1, .column = 2 * index + 1);
    }
}

TEST(a_source_with_no_text) {
    diag_source *source = diag_source_named(engine, "gen.ir");
    assert_null(diag_source_text(source));
    diag_fail(engine, diag_loc_at(source, 12, 5, DIAG_UNIT_DEFAULT), "a");
    diag_fail(engine, diag_loc_at(source, 12, 0, DIAG_UNIT_DEFAULT), "b");
    diag_fail(engine, diag_loc_after(diag_span(source, 3, 4)), "c");
    assert_string_equal(output->text, "gen.ir:12:5: error: a\n"
                                      "gen.ir:12: error: b\n"
                                      "gen.ir: error: c\n");
    assert_false(diag_source_remap(source, 0, "x", 1));
}

TEST(line_directives) {
    diag_source *source = source_of("a\n#line 40 \"p.y\"\nb\nc\n#line 7\nd\n");
    assert_true(diag_source_remap(source, at(source, "b").start, "p.y", 39));
    assert_true(diag_source_remap(source, at(source, "d").start, NULL, 7));
    assert_true(diag_source_remap(source, at(source, "b").start, "p.y", 40));
    assert_false(diag_source_remap(source, 99, "x", 1));
    assert_string_equal(diag_loc_start(at(source, "a"), DIAG_UNIT_BYTE).file, "t");
    diag_report *r = diag_error(engine, at(source, "c"), "bad");
    diag_label(r, at(source, "d"), "later");
    assert_string_equal(drawn(r, &(diag_style){.context_lines = 5}), "p.y:41:1: error: bad\n"
                                                                     "  40 | b\n"
                                                                     "  41 | c\n"
                                                                     "     | ^\n"
                                                                     "  42 | #line 7\n"
                                                                     "p.y:7:1: note: related code\n"
                                                                     "   7 | d\n"
                                                                     "     | - later\n");
}

TEST(embedded_text_starts_mid_line) {
    diag_source *host = diag_source_add(engine, "host.py", "\n\xC3\xA9 = \"x y\nz\"", 13);
    diag_source *inner = source_of("x y\nz");
    assert_true(diag_source_embed(inner, 0, at(host, "x")));
    assert_false(diag_source_embed(inner, 0, diag_nowhere()));
    assert_string_equal(diag_loc_start(at(inner, "y"), DIAG_UNIT_BYTE).file, "host.py");
    assert_position(diag_loc_start(at(inner, "y"), DIAG_UNIT_CODE_POINT), .line = 2, .column = 8);
    assert_position(diag_loc_start(at(inner, "y"), DIAG_UNIT_BYTE), .line = 2, .column = 9);
    assert_position(diag_loc_end(at(inner, "y\nz"), DIAG_UNIT_BYTE), .line = 3, .column = 2);
}

TEST(a_line_directive_on_the_last_line_remaps_the_end_of_the_text) {
    const char *text = "#line 40 \"p.y\"\n";
    size_t end = strlen(text);
    diag_source *source = source_of(text);
    assert_false(diag_source_remap(source, end + 1, "p.y", 40));
    assert_true(diag_source_remap(source, end, "p.y", 40));
    diag_position position = diag_loc_start(diag_span(source, end, end), DIAG_UNIT_BYTE);
    assert_string_equal(position.file, "p.y");
    assert_int_equal(position.line, 40);
}

RUN_TESTS(CASE(add_copies_and_borrow_does_not), CASE(a_file_is_read_whole),
          CASE(a_failed_load_says_why), CASE(four_gibibytes_are_refused_unread),
          CASE(columns_in_each_unit), CASE(lines_end_at_lf_crlf_or_cr),
          CASE(a_line_and_column_are_clamped), CASE(positions_agree_with_counting_from_the_start),
          CASE(many_columns_on_one_long_line), CASE(a_source_with_no_text), CASE(line_directives),
          CASE(embedded_text_starts_mid_line),
          CASE(a_line_directive_on_the_last_line_remaps_the_end_of_the_text))
