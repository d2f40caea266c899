/* Word wrapping. A message or a caption consists of lines, which end at its own newlines. A line
 * that is too wide is broken into several rows of output. */
#ifndef DIAG_RENDER_ROWS_H
#define DIAG_RENDER_ROWS_H

#include "render/theme.h"

/* Reads a text row by row. Set the first four fields, leave the others zero, and call
 * diag_take_row until `text` is empty. */
typedef struct diag_wrapper {
    const diag_theme *theme;
    diag_slice text;  /* what has not been read yet */
    size_t width;     /* the most cells in a row; SIZE_MAX turns wrapping off */
    bool keeps_words; /* an ASCII word that is wider than a row overflows instead of being split */
    bool is_mid_line; /* the last row was not the end of its line */
    size_t indent;    /* the spaces that the caller must write before the last row */
} diag_wrapper;

/* Removes the first line from `*text`, and returns that line without its LF or CRLF. */
diag_slice diag_take_line(diag_slice *text);

/* Removes the next row from `wrapper->text` and returns it. A row ends between words if it can. A
 * word that is wider than a row is split, unless it is a URL, a path (in the latest layout) or
 * covered by `keeps_words`. */
diag_slice diag_take_row(diag_wrapper *wrapper);

/* Returns the number of rows that `wrapper` has still to read. */
size_t diag_count_rows(diag_wrapper wrapper);

/* Returns the number of lines in `text`. A newline at the very end does not start another. */
static inline size_t diag_count_lines(diag_slice text) {
    return diag_count_rows((diag_wrapper){.text = text, .width = SIZE_MAX});
}

/* Returns the cells in the widest row of `text` when it is wrapped at `width`. If a row is wider
 * than `limit`, it stops measuring and returns `limit` + 1. */
size_t diag_widest_row(const diag_theme *theme, diag_slice text, size_t width, size_t limit);

#endif
