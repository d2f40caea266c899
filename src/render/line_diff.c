/* A greedy line diff that needs no memory: after a difference, it continues from the nearest line
 * that both texts have. */
#include "render/line_diff.h"

/* How many lines of each text are searched for one that the other text has too. */
enum { SEARCHED_LINES = 64 };

void diag_begin_line_diff(diag_line_reader readers[2], const diag_slice texts[2]) {
    const diag_slice newline = DIAG_LITERAL("\n");
    bool both_end_line = diag_ends_with(texts[0], newline) && diag_ends_with(texts[1], newline);
    for (size_t i = 0; i < 2; i++) {
        readers[i] = (diag_line_reader){texts[i], both_end_line ? 0 : 1};
        for (size_t at = 0; at < texts[i].size; at++)
            readers[i].left += texts[i].bytes[at] == '\n';
    }
}

diag_slice diag_read_diff_line(diag_line_reader *reader) {
    reader->left--;
    return diag_take_until(&reader->text, "\n");
}

size_t diag_count_equal_lines(const diag_line_reader readers[2]) {
    diag_line_reader a = readers[0];
    diag_line_reader b = readers[1];
    size_t count = 0;
    while (a.left > 0 && b.left > 0 &&
           diag_slice_equals(diag_read_diff_line(&a), diag_read_diff_line(&b)))
        count++;
    return count;
}

void diag_count_differing_lines(const diag_line_reader readers[2], size_t counts[2]) {
    diag_slice lines[2][SEARCHED_LINES];
    for (size_t i = 0; i < 2; i++) {
        diag_line_reader reader = readers[i];
        for (counts[i] = 0; reader.left > 0 && counts[i] < SEARCHED_LINES; counts[i]++)
            lines[i][counts[i]] = diag_read_diff_line(&reader);
    }

    /* Find the pair of equal lines that skips the fewest lines in total. */
    for (size_t skipped = 1; skipped < counts[0] + counts[1]; skipped++) {
        for (size_t a = 0; a <= skipped && a < counts[0]; a++) {
            size_t b = skipped - a;
            if (b < counts[1] && diag_slice_equals(lines[0][a], lines[1][b])) {
                counts[0] = a;
                counts[1] = b;
                return;
            }
        }
    }

    /* There is none nearby. The longer text may have all of its extra lines here. */
    diag_line_reader after[2] = {readers[0], readers[1]};
    size_t longer = after[1].left > after[0].left;
    while (after[longer].left > after[1 - longer].left)
        diag_read_diff_line(&after[longer]);
    if (diag_count_equal_lines(after) > 0) {
        counts[0] = readers[0].left - after[0].left;
        counts[1] = readers[1].left - after[1].left;
    }
}
