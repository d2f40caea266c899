/* A style with its defaults filled in and its palette copied. */
#ifndef DIAG_RENDER_THEME_H
#define DIAG_RENDER_THEME_H

#include "base/common.h"

#include <diag/output.h>

enum { DIAG_MAX_LABELS = 128, DIAG_MAX_DEPTH = 64 };

typedef enum diag_highlight {
    DIAG_HIGHLIGHT_PLAIN,
    DIAG_HIGHLIGHT_ERROR,
    DIAG_HIGHLIGHT_WARNING,
    DIAG_HIGHLIGHT_REMARK,
    DIAG_HIGHLIGHT_NOTE,
    DIAG_HIGHLIGHT_HELP,
    DIAG_HIGHLIGHT_SECONDARY,
    DIAG_HIGHLIGHT_EMPHASIS,
    DIAG_HIGHLIGHT_REMOVED,
    DIAG_HIGHLIGHT_ADDED,
    DIAG_HIGHLIGHT_COUNT
} diag_highlight;

typedef struct diag_theme {
    diag_style style;
    char codes[DIAG_HIGHLIGHT_COUNT][40]; /* SGR parameters; set only with colour */
} diag_theme;

void diag_theme_init(diag_theme *theme, const diag_style *given);
diag_highlight diag_highlight_of(diag_severity severity);

#endif
