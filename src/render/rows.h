/* Planning text: its rows, broken at newlines and wrapped to a width. */
#ifndef DIAG_RENDER_ROWS_H
#define DIAG_RENDER_ROWS_H

#include "base/common.h"

/* Takes the first row off `*text`. With a `width` of SIZE_MAX nothing is wrapped. */
diag_slice diag_take_row(diag_slice *text, size_t width);
size_t diag_count_rows(diag_slice text, size_t width);
/* The cells of the widest row, or more than `limit`. */
size_t diag_widest_row(diag_slice text, size_t limit);

#endif
