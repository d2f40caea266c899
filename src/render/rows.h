/* Breaks a message or a caption into rows, at its newlines and to fit a width. */
#ifndef DIAG_RENDER_ROWS_H
#define DIAG_RENDER_ROWS_H

#include "base/common.h"

/* Takes the first line off `*text`, and returns it without its LF or CRLF. */
diag_slice diag_take_line(diag_slice *text);
/* The same for a row of at most `width` cells; with SIZE_MAX nothing is wrapped. A word that is
 * wider is split, unless it is a URL, or is ASCII and `keeps_words` is set. */
diag_slice diag_take_row(diag_slice *text, size_t width, bool keeps_words);
size_t diag_count_rows(diag_slice text, size_t width);
/* Returns the cells of the widest row at that `width`, or `limit` + 1 if one is wider than that. */
size_t diag_widest_row(diag_slice text, size_t width, size_t limit);

#endif
