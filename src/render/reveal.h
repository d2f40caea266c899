/* Shows characters that cannot be seen, where they are the point: under a caret, or where two rows
 * differ. Everywhere else they stay as they are, since emoji and many scripts need them. */
#ifndef DIAG_RENDER_REVEAL_H
#define DIAG_RENDER_REVEAL_H

#include "unicode/cells.h"

/* What to spell out. These combine. */
enum {
    DIAG_REVEAL_INVISIBLE = 1, /* <U+200B>: invisible ones that stand alone, or after ASCII */
    DIAG_REVEAL_JOINERS = 2,   /* <U+200D>: those inside an emoji or another script's letter */
    DIAG_REVEAL_NON_ASCII = 4, /* <U+0441>: all that is not ASCII */
    DIAG_REVEAL_TABS = 8       /* <TAB> */
};

/* True for what a terminal draws as nothing or as a blank, other than a space or a control. */
bool diag_is_invisible(uint32_t code);
/* Returns what has to be revealed for a reader to see all of `text`, which is pointed at. */
unsigned diag_reveal_needed(diag_slice text);

/* As diag_fit, with `reveal` spelt out. It also writes what fits, unless `out` is NULL. */
diag_extent diag_reveal(diag_text *out, diag_slice text, size_t x, size_t limit, diag_tabs tabs,
                        unsigned reveal);
/* As diag_fit_tail, with `reveal` spelt out. */
diag_slice diag_reveal_tail(diag_slice text, size_t cells, uint32_t tab_width, unsigned reveal);

#endif
