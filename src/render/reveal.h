/* Spells out characters that cannot be seen, such as a zero-width space as "<U+200B>". This is
 * done only where such a character is the point of a report: under an underline, or where two
 * compared rows differ. Elsewhere they stay as they are, because emoji and many scripts need
 * them. */
#ifndef DIAG_RENDER_REVEAL_H
#define DIAG_RENDER_REVEAL_H

#include "unicode/cells.h"

/* The kinds of character to spell out. A `reveal` argument is a combination of these flags. */
enum {
    DIAG_REVEAL_INVISIBLE = 1, /* <U+200B>: invisible ones that stand alone, or after ASCII */
    DIAG_REVEAL_JOINERS = 2,   /* <U+200D>: those inside an emoji or another script's letter */
    DIAG_REVEAL_NON_ASCII = 4, /* <U+0441>: all that is not ASCII */
    DIAG_REVEAL_TABS = 8       /* <TAB> */
};

/* Returns DIAG_REVEAL_INVISIBLE if the first kilobyte of `text` has an invisible character that
 * a reader would not expect there, and 0 otherwise. */
unsigned diag_reveal_needed(diag_slice text);

/* Measures how much of `text` fits from cell `x` up to cell `limit`, as diag_fit does, when the
 * characters chosen by `reveal` are spelled out. Unless `out` is NULL, it also writes the part
 * that fits. */
diag_extent diag_reveal(diag_text *out, diag_slice text, size_t x, size_t limit, diag_tabs tabs,
                        unsigned reveal);

/* Returns the end of `text` that fits in `cells`, as diag_fit_tail does, when the characters
 * chosen by `reveal` are spelled out. */
diag_slice diag_reveal_tail(diag_slice text, size_t cells, uint32_t tab_width, unsigned reveal);

#endif
