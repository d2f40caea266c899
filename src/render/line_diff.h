/* Compares two texts line by line, for a mismatch whose values have several lines. The texts are
 * read as runs of equal lines that alternate with runs of differing lines. */
#ifndef DIAG_RENDER_LINE_DIFF_H
#define DIAG_RENDER_LINE_DIFF_H

#include "base/common.h"

/* The unread lines of one text. LF separates lines, so "a\n" has two lines, of which the second is
 * empty. A CR stays in its line. Copy the struct to read ahead. */
typedef struct diag_line_reader {
    diag_slice text;
    size_t left; /* the number of unread lines */
} diag_line_reader;

/* Starts a reader on each of the two texts. If both end with a newline, the empty line after that
 * newline is left out. */
void diag_begin_line_diff(diag_line_reader readers[2], const diag_slice texts[2]);

/* Returns the next line. `reader->left` must not be 0. */
diag_slice diag_read_diff_line(diag_line_reader *reader);

/* Returns how many of the next lines are the same in both texts. */
size_t diag_count_equal_lines(const diag_line_reader readers[2]);

/* Given that the next lines differ, sets `counts` to the number of lines that each reader must pass
 * before the texts agree again. A very long difference may be reported in several steps. */
void diag_count_differing_lines(const diag_line_reader readers[2], size_t counts[2]);

#endif
