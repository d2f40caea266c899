/* Cluster boundaries, against GraphemeBreakTest.txt. */
#include "base/cells.h"
#include "base/unicode_table.h"
#include "support.h"

static size_t encode(char *to, unsigned long code) {
    size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, code >>= 6)
        to[i] = (char)(0x80 | (code & 0x3F));
    to[0] = (char)(size == 1 ? code : (0xF00U >> size | code));
    return size;
}

/* A case is code points in hex, with a division sign at each boundary. */
static void check_case(char *line) {
    char text[200];
    bool is_boundary[sizeof text] = {false};
    size_t size = 0;
    line[strcspn(line, "#")] = '\0';
    for (const char *word = strtok(line, " \t"); word; word = strtok(NULL, " \t")) {
        if ((unsigned char)*word < 0x80)
            size += encode(text + size, strtoul(word, NULL, 16));
        else
            is_boundary[size] = strcmp(word, "\xC3\xB7") == 0;
    }
    for (size_t start = 0, end = 1; end <= size; end++) {
        /* CR LF is a line ending, which never reaches the clusters. */
        if (is_boundary[end] || text[end - 1] == '\r') {
            assert_int_equal(diag_next_cluster((diag_slice){text + start, size - start}).size,
                             end - start);
            start = end;
        }
    }
}

TEST(every_case_of_the_standard) {
    char line[2000];
    size_t cases = 0;
    FILE *file = fopen(GRAPHEME_BREAK_TEST, "rb");
    assert_non_null(file);
    while (fgets(line, sizeof line, file)) {
        cases += line[0] != '#';
        check_case(line);
    }
    assert_int_equal(fclose(file), 0);
    assert_in_range(cases, 600, 5000);
}

TEST(the_short_cuts_agree_with_the_table) {
    size_t run = 0;
    for (unsigned long code = 0; code < 0x110000; code++) {
        char text[5] = "a";
        run += run + 1 < diag_unicode_run_count && diag_unicode_runs[run + 1] >> 8 == code;
        size_t size = encode(text + 1, code);
        diag_cluster alone = diag_next_cluster((diag_slice){text + 1, size});
        uint32_t kind = diag_unicode_runs[run] >> 2 & 15;
        bool extends =
            kind == DIAG_BREAK_EXTEND || kind == DIAG_BREAK_ZWJ || kind == DIAG_BREAK_SPACING_MARK;
        assert_true(alone.is_escaped || alone.width == (diag_unicode_runs[run] & 3));
        assert_true(alone.size < size || diag_width((diag_slice){text + 1, size}) == alone.width);
        assert_true(!diag_parts_simple_chars((diag_slice){text, 1 + size}, 1) ||
                    !(extends || alone.is_escaped));
        assert_int_equal(diag_next_cluster((diag_slice){text, 1 + size}).size,
                         extends ? 1 + size : 1);
    }
}

RUN_TESTS(CASE(every_case_of_the_standard), CASE(the_short_cuts_agree_with_the_table))
