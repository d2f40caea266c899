/* A style with its defaults filled in and its palette copied. */
#ifndef DIAG_RENDER_LOOK_H
#define DIAG_RENDER_LOOK_H

#include "base/common.h"

#include <diag/output.h>

enum { DIAG_MAX_LABELS = 128, DIAG_MAX_DEPTH = 64 };

typedef enum diag_ink {
    DIAG_INK_PLAIN,
    DIAG_INK_ERROR,
    DIAG_INK_WARNING,
    DIAG_INK_REMARK,
    DIAG_INK_NOTE,
    DIAG_INK_HELP,
    DIAG_INK_SECONDARY,
    DIAG_INK_EMPHASIS,
    DIAG_INK_REMOVED,
    DIAG_INK_ADDED,
    DIAG_INK_COUNT
} diag_ink;

typedef struct diag_look {
    diag_style style;
    char codes[DIAG_INK_COUNT][40]; /* SGR parameters; set only with colour */
} diag_look;

void diag_look_init(diag_look *look, const diag_style *given);
diag_ink diag_ink_of(diag_severity severity);

#endif
