/* Breaks a message or a caption into rows, at its newlines and to fit a width. */
#ifndef DIAG_RENDER_ROWS_H
#define DIAG_RENDER_ROWS_H

#include "base/common.h"

/* Takes the first row off `*text`. With a `width` of SIZE_MAX nothing is wrapped. A word that is
 * wider than `width` is split, unless it is a URL. */
diag_slice diag_take_row(diag_slice *text, size_t width);
/* The same, but it splits no word of ASCII. */
diag_slice diag_take_words(diag_slice *text, size_t width);
size_t diag_count_rows(diag_slice text, size_t width);
/* Returns the cells of the widest row at that `width`, or `limit` + 1 if one is wider than that. */
size_t diag_widest_row(diag_slice text, size_t width, size_t limit);

#endif
