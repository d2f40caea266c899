/* Keeps an editor from taking quoted text for a header. Emacs's compilation mode and VS Code's $gcc
 * matcher find a position such as "12:30:45:" anywhere in a row, so a source line or a caption can
 * count as one more error. In the latest layout each row passes through here, and one that holds a
 * position is changed as little as it can be, with every character left in its cell:
 *
 *     "  3 | 12:30:45: go"        " 3: | 12:30:45: go"       Emacs gives up at a colon and a space
 *     "a.c:1:2: error: quoted"    "a.c:1:2: error:_quoted"   VS Code needs that space
 */
#ifndef DIAG_RENDER_GUARD_H
#define DIAG_RENDER_GUARD_H

#include "base/text.h"

typedef struct diag_guard {
    diag_text row;  /* is drawn into, and is flushed at the end of each row */
    diag_text *out; /* where the rows go */
    size_t digits;  /* of the gutter's line numbers */
    size_t header;  /* the bytes at the start of this row that are a true header */
    bool is_begun;  /* the start of this row has gone out already, since it is very long */
    char buffer[1024];
} diag_guard;

void diag_guard_init(diag_guard *guard, diag_text *out, size_t digits);
/* Whether Emacs would find a position in this row. */
bool diag_misleads_emacs(diag_slice row);

#endif
