/* What a text output keeps: its style, with the defaults filled in and the palette copied, and what
 * it must know of the report before. */
#ifndef DIAG_RENDER_THEME_H
#define DIAG_RENDER_THEME_H

#include "base/common.h"

#include <diag/output.h>

enum { DIAG_MAX_LABELS = 128, DIAG_MAX_DEPTH = 64 };

/* What a piece of text is, which decides its colour. */
typedef enum diag_highlight {
    DIAG_HIGHLIGHT_PLAIN,
    DIAG_HIGHLIGHT_NOTE = DIAG_NOTE,
    DIAG_HIGHLIGHT_HELP = DIAG_HELP,
    DIAG_HIGHLIGHT_REMARK = DIAG_REMARK,
    DIAG_HIGHLIGHT_WARNING = DIAG_WARNING,
    DIAG_HIGHLIGHT_ERROR = DIAG_ERROR,
    DIAG_HIGHLIGHT_SECONDARY,
    DIAG_HIGHLIGHT_EMPHASIS,
    DIAG_HIGHLIGHT_REMOVED,
    DIAG_HIGHLIGHT_ADDED,
    DIAG_HIGHLIGHT_COUNT
} diag_highlight;

/* Hashes of the last report's outermost file, and of its context frames and include chain, which
 * are 0 where it had none. */
typedef struct diag_history {
    uint64_t file, frames, includes;
} diag_history;

typedef struct diag_theme {
    diag_style style;                     /* no setting is 0, and `palette` is not used */
    char codes[DIAG_HIGHLIGHT_COUNT][40]; /* as "1;31", by highlight; set only with colour */
    diag_history previous;                /* set only in the latest layout */
} diag_theme;

/* `given` may be NULL. */
void diag_theme_init(diag_theme *theme, const diag_style *given);

static inline diag_highlight diag_highlight_of(diag_severity severity) {
    bool has_own = severity >= DIAG_NOTE && severity <= DIAG_WARNING;
    return has_own ? (diag_highlight)severity : DIAG_HIGHLIGHT_ERROR;
}

#endif
