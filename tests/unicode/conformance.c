/* Runs Unicode's own test files, from the folder that the variable UNICODE_DIR names. */
#include "encode.h"
#include "support.h"
#include "unicode/decompose.h"
#include "unicode/lookalike.h"

/* Calls `check` for each line of a file that holds a case, and returns how many there were. */
static size_t check_each_line(const char *name, void (*check)(char *line)) {
    const char *folder = getenv("UNICODE_DIR");
    FILE *file = folder ? fopen(repeated(folder, "/", 1, name), "rb") : NULL;
    if (!file) { /* Debian's package, for one, has only a compressed NormalizationTest.txt */
        skip_case();
        return 0;
    }
    size_t cases = 0;
    for (char line[2000]; fgets(line, sizeof line, file);) {
        if (line[0] != '#' && line[0] != '@') {
            check(line);
            cases++;
        }
    }
    assert_int_equal(fclose(file), 0);
    return cases;
}

/* A case is code points in hex, with a division sign at each boundary. */
static void check_boundaries(char *line) {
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

TEST(clusters_end_where_the_standard_says) {
    assert_in_range(check_each_line("auxiliary/GraphemeBreakTest.txt", check_boundaries), 600,
                    5000);
}

static size_t letters_checked;

/* The first field of a case is some text, and the third is its decomposition. This checks the cases
 * whose text is one character that the table covers. */
static void check_decomposition(char *line) {
    char *end;
    unsigned long code = strtoul(line, &end, 16);
    bool is_ideograph = code >= 0xF900 && code <= 0xFAFF;
    if (*end != ';' || code > 0xFFFF || is_ideograph)
        return;
    char composed[4];
    diag_slice letter = {composed, encode(composed, code)};
    diag_decomposed found;
    diag_decompose(&found, letter);
    char parts[20];
    size_t size = 0;
    size_t count = 0;
    for (end = strchr(end + 1, ';') + 1; *end != ';'; count++) {
        unsigned long part = strtoul(end, &end, 16);
        assert_true(count < found.count);
        assert_int_equal(found.codes[count], part);
        size += encode(parts + size, part);
    }
    assert_int_equal(found.count, count);
    if (found.codes[0] != code)
        assert_true(diag_look_the_same(letter, (diag_slice){parts, size}));
    letters_checked++;
}

TEST(letters_decompose_as_the_standard_says) {
    check_each_line("NormalizationTest.txt", check_decomposition);
    assert_in_range(letters_checked, 12000, 20000);
}

RUN_TESTS(CASE(clusters_end_where_the_standard_says), CASE(letters_decompose_as_the_standard_says))
