/* Finds where an old and a new text differ, and reads either of them row by row in pieces that are
 * kept or changed. The new text of a fix is never built: it is read from the source and the edits.
 * A reader is a plain value, so a copy of one reads the same rows again. */
#ifndef DIAG_RENDER_CHANGES_H
#define DIAG_RENDER_CHANGES_H

#include "diag/reports.h"

/* What starts a new row. A lone CR in new text does so only in a file whose lines end that way. */
typedef enum diag_breaks { DIAG_BREAK_NEVER, DIAG_BREAK_AT_LF, DIAG_BREAK_AT_CR } diag_breaks;

typedef struct diag_side {
    /* What to read. Two values are compared as one edit that is already in the two texts. */
    bool is_new;                   /* it reads the new text, not the old */
    diag_breaks breaks;            /* in the new text */
    diag_slice unread;             /* the old text after the current change */
    const diag_fix *fix;           /* has the edits; may be NULL */
    size_t edit, end_edit;         /* those that are still to come */
    diag_slice old_text, new_text; /* the rest of the current edit */

    /* Where it stands. */
    bool has_begun;               /* the current edit has lost the ends that do not differ */
    bool has_change;              /* the current change is still to be read, after `kept` */
    diag_slice kept;              /* the unread text before the current change */
    diag_slice removed, inserted; /* the current change */
    size_t taken;                 /* the bytes of it that have been read */
} diag_side;

/* A part of one row. */
typedef struct diag_side_piece {
    diag_slice text;
    diag_slice ending; /* the line break after it, if any */
    bool is_changed;   /* it is of the side's current change, and may then be empty */
} diag_side_piece;

/* False at the end of the text. */
bool diag_next_piece(diag_side *side, diag_side_piece *piece);

/* A row, as a whole. */
typedef struct diag_row {
    diag_side side;    /* reads it from its start */
    uint64_t hash;     /* of its bytes */
    uint64_t look;     /* of its visible characters and their cells */
    diag_slice ending; /* empty on a last row with no newline */
    size_t size;       /* in bytes, without its ending */
    size_t width;      /* in cells */
    size_t indent;     /* how often `blank` is repeated at its start */
    char blank;        /* a space or a tab, if it has an indent */
    size_t first_code; /* the offset after its leading blanks */
    size_t changes;    /* its changed pieces */
    bool ends_with_space;
    bool keeps_code; /* a kept piece has more than blanks */
} diag_row;

/* False at the end of the text. With a `tab_width` of 0, a tab is an escape. */
bool diag_next_row(diag_side *side, uint32_t tab_width, diag_row *row);

#endif
