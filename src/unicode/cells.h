/* Measures text as a terminal shows it, and escapes what a terminal must not receive.
 *
 * A cell is one column of the screen. A cluster is what a reader takes for one character, such as a
 * letter with its accents, or a flag. For example, "e" followed by U+0301 is one cluster of 3 bytes
 * and 1 cell, and a Chinese character is one cluster of 3 bytes and 2 cells. */
#ifndef DIAG_UNICODE_CELLS_H
#define DIAG_UNICODE_CELLS_H

#include "base/text.h"
#include "unicode/utf8.h"

/* Limits that keep the cost of measuring in proportion to what is shown. A cluster that is longer
 * than DIAG_MAX_CLUSTER_BYTES is split. diag_fit explains the other limit. */
enum { DIAG_MAX_CLUSTER_BYTES = 128, DIAG_MAX_BYTES_PER_CELL = 32 };

typedef struct diag_cluster {
    uint32_t size;   /* in bytes */
    uint16_t width;  /* in cells; for an escaped cluster, the width of the escape */
    bool is_escaped; /* it is shown as <U+001B> or <E9> */
} diag_cluster;

/* Returns the first extended grapheme cluster (UAX #29) of `text`, which must not be empty. Unlike
 * in the standard, CR LF is two clusters, because callers remove line endings first. */
diag_cluster diag_next_cluster(diag_slice text);

/* A quick test for a cluster boundary at `offset`, where 0 < offset < text.size. True means that
 * there is a boundary. False means that only diag_next_cluster can tell. */
bool diag_is_simple_boundary(diag_slice text, size_t offset);

/* Returns how many bytes at the start of `text` are clusters of one byte and one cell. The last
 * printable byte does not count if a non-ASCII character follows, since that may be its accent. */
static inline size_t diag_simple_prefix(diag_slice text) {
    size_t size = diag_printable_prefix(text);
    bool may_combine = size > 0 && size < text.size && (unsigned char)text.bytes[size] >= 0x80;
    return size - may_combine;
}

/* How to measure a tab. */
typedef struct diag_tabs {
    uint32_t width;   /* the cells between tab stops; 0 if a tab is shown as an escape */
    bool is_at_worst; /* each tab counts in full, for text whose cell is not known yet */
} diag_tabs;

/* How far a measurement got. */
typedef struct diag_extent {
    size_t size; /* the bytes that fitted */
    size_t x;    /* the cell after them */
} diag_extent;

/* Measures as many whole clusters of `text` as fit between cell `x` and cell `limit`. Pass SIZE_MAX
 * to measure all of it. It also stops after DIAG_MAX_BYTES_PER_CELL bytes for each cell, so that a
 * long stretch of zero-width characters cannot make it slow. */
diag_extent diag_fit(diag_slice text, size_t x, size_t limit, diag_tabs tabs);

/* Returns true if `size` bytes are more than diag_fit would ever fit in `cells`, so that the caller
 * need not measure them. */
static inline bool diag_is_surely_wider(size_t size, size_t cells) {
    return size / DIAG_MAX_BYTES_PER_CELL >
           cells + 1 + DIAG_MAX_CLUSTER_BYTES / DIAG_MAX_BYTES_PER_CELL;
}

/* Returns true if all of `text` fits in `limit` cells. */
static inline bool diag_fits(diag_slice text, size_t limit, diag_tabs tabs) {
    return !diag_is_surely_wider(text.size, limit) &&
           diag_fit(text, 0, limit, tabs).size == text.size;
}

/* Returns the last clusters of `text` that fit in `cells`, with each tab counted in full. It reads
 * all of the text. */
diag_slice diag_fit_tail(diag_slice text, size_t cells, uint32_t tab_width);

/* Returns the width in cells of what diag_put_escaped writes for `text`. */
size_t diag_width(diag_slice text);

/* Returns true for a character that a terminal might act on instead of showing: a control, a
 * bidirectional control, a line or paragraph separator, a byte order mark, or an invalid byte. */
bool diag_needs_escape(uint32_t code);

/* Returns true for a character that a terminal draws as nothing or as a blank, such as U+200B. The
 * ASCII space does not count, nor does a character for which diag_needs_escape is true. */
bool diag_is_invisible(uint32_t code);

/* Writes `text` so that it is safe for a terminal. A character that needs an escape is written like
 * <U+001B>, and an invalid byte like <E9>. The result is valid UTF-8. */
void diag_put_escaped(diag_text *out, diag_slice text);

/* Like diag_put_escaped, but writes spaces for each tab, up to the next tab stop. `x` is the cell
 * where the text starts. If `tab_width` is 0, tabs are escaped. */
void diag_put_expanded(diag_text *out, diag_slice text, size_t x, uint32_t tab_width);

#endif
