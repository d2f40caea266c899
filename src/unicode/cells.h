/* Text as a terminal shows it. A cluster is what a reader takes for one character, such as a letter
 * with its accents; a cell is one column of the screen. The one escaper is here too. */
#ifndef DIAG_BASE_CELLS_H
#define DIAG_BASE_CELLS_H

#include "base/text.h"
#include "unicode/utf8.h"

/* A longer cluster is split, so that no step over text is unbounded. */
enum { DIAG_MAX_CLUSTER_BYTES = 128, DIAG_MAX_BYTES_PER_CELL = 32 };

typedef struct diag_cluster {
    uint32_t size;   /* in bytes */
    uint16_t width;  /* in cells; that of its escape, if it is escaped */
    bool is_escaped; /* it is shown as <U+001B> or <E9> */
} diag_cluster;

/* The first extended grapheme cluster (UAX #29) of text that is not empty. CR LF is two: line
 * ends are dealt with before text gets here. */
diag_cluster diag_next_cluster(diag_slice text);

/* A quick test for a cluster boundary at `offset`, which is inside the text. True means that there
 * is one. False means that the characters on either side need the full rules. */
bool diag_parts_simple_chars(diag_slice text, size_t offset);

/* Returns how many bytes at the start are clusters of one byte and one cell. The last printable
 * byte does not count if an accent might follow it. */
static inline size_t diag_simple_run(diag_slice text) {
    size_t run = diag_printable_run(text);
    bool may_combine = run > 0 && run < text.size && (unsigned char)text.bytes[run] >= 0x80;
    return run - may_combine;
}

/* How to measure a tab. */
typedef struct diag_tabs {
    uint32_t width;   /* the cells between tab stops; 0 if a tab is shown as an escape */
    bool is_at_worst; /* each tab counts in full, for text whose cell is not known yet */
} diag_tabs;

typedef struct diag_extent {
    size_t size; /* bytes */
    size_t x;    /* the cell after them */
} diag_extent;

/* Measures as many whole clusters of `text` as fit from cell `x` up to cell `limit`. It also stops
 * after 32 bytes for each cell, so that invisible text cannot make it slow. */
diag_extent diag_fit(diag_slice text, size_t x, size_t limit, diag_tabs tabs);

/* Whether text of this size is too long for the cells, whatever it holds. */
static inline bool diag_is_surely_wider(size_t size, size_t cells) {
    return size / DIAG_MAX_BYTES_PER_CELL >
           cells + 1 + DIAG_MAX_CLUSTER_BYTES / DIAG_MAX_BYTES_PER_CELL;
}

/* Whether all of it fits, from cell 0. */
static inline bool diag_fits(diag_slice text, size_t limit, diag_tabs tabs) {
    return !diag_is_surely_wider(text.size, limit) &&
           diag_fit(text, 0, limit, tabs).size == text.size;
}

/* Returns the last clusters of `text` that fit in `cells`, with each tab counted in full. It reads
 * all of the text. */
diag_slice diag_fit_tail(diag_slice text, size_t cells, uint32_t tab_width);

/* Returns the cells that diag_put_escaped takes. */
size_t diag_width(diag_slice text);

/* True for what a terminal might obey: controls, bidi controls, line and paragraph separators, a
 * BOM inside the text, and invalid bytes. */
bool diag_needs_escape(uint32_t code);

/* Writes valid UTF-8 that a terminal shows and does not obey: control and bidi characters become
 * <U+001B>, and invalid bytes <E9>. */
void diag_put_escaped(diag_text *out, diag_slice text);

/* The same with tabs as spaces, starting in cell `x`. With a `tab_width` of 0 they are escaped. */
void diag_put_expanded(diag_text *out, diag_slice text, size_t x, uint32_t tab_width);

#endif
