/* Finds where an old and a new text differ, and reads either text row by row.
 *
 * A change is a stretch of the old text together with the new text that replaces it; either may be
 * empty. The text between changes is kept. A piece is kept or changed text within one row. A side
 * is a reader of one of the two texts. For "let a = 1;" and "let mut a = 2;" the pieces are:
 *
 *     old side:  "let "   ""       "a = "   "1"       ";"
 *     new side:  "let "   "mut "   "a = "   "2"       ";"
 *                kept     changed  kept     changed   kept
 *
 * The new text of a fix is never built in memory. It is read from the source and the edits. */
#ifndef DIAG_RENDER_CHANGES_H
#define DIAG_RENDER_CHANGES_H

#include "diag/reports.h"

/* What ends a row. A lone CR in inserted text does so only in a file whose lines end that way. */
typedef enum diag_breaks {
    DIAG_BREAK_NEVER, /* nothing: the whole text is one row */
    DIAG_BREAK_AT_LF, /* LF or CRLF */
    DIAG_BREAK_AT_CR  /* LF, CRLF or a lone CR */
} diag_breaks;

/* A reader of the old or the new text. It is a plain value, so a copy reads the same rows again.
 *
 * To read a fix, set `unread` to source text that contains the edits from `edit` up to `end_edit`,
 * and make `old_text` and `new_text` empty. To compare two strings, leave `fix` NULL, set `unread`
 * and `old_text` to the first string, and set `new_text` to the second. */
typedef struct diag_side {
    /* The caller sets these fields. */
    bool is_new;                   /* it reads the new text, not the old */
    diag_breaks breaks;            /* what ends a row in inserted text */
    diag_slice unread;             /* the old text after the current change */
    const diag_fix *fix;           /* the fix that has the edits, or NULL */
    size_t edit, end_edit;         /* the indexes of the edits that have not been started */
    diag_slice old_text, new_text; /* the part of the current edit after the current change */

    /* These fields start as zero. */
    bool is_trimmed;              /* the common end of `old_text` and `new_text` has been removed */
    bool has_change;              /* the current change has yet to be read, after `kept` */
    diag_slice kept;              /* the unread text before the current change */
    diag_slice removed, inserted; /* the old and the new text of the current change */
    size_t taken;                 /* the bytes of this side's half of it that have been read */
} diag_side;

/* Text within one row that is either all kept or all changed. */
typedef struct diag_side_piece {
    diag_slice text;
    diag_slice ending; /* the line break after the text; empty if the row goes on */
    bool is_changed;   /* it belongs to the side's current change; the text may then be empty */
} diag_side_piece;

/* Reads the side's next piece into `*piece`. Returns false at the end of the text. */
bool diag_next_piece(diag_side *side, diag_side_piece *piece);

/* A summary of one row. Two rows with equal `look` but different `hash` differ in a way that a
 * reader cannot see, such as a tab in place of spaces. */
typedef struct diag_row {
    diag_side side;    /* a reader that is positioned at the start of the row */
    uint64_t hash;     /* a hash of all of its characters */
    uint64_t look;     /* a hash of its visible characters and the cells that they are in */
    diag_slice ending; /* its line break; empty on a last row that has none */
    size_t size;       /* in bytes, without the ending */
    size_t width;      /* in cells */
    size_t indent;     /* how many times `blank` is repeated at its start */
    char blank;        /* its first byte, which is a space or a tab if `indent` is not 0 */
    size_t first_code; /* the offset after all leading spaces and tabs */
    size_t changes;    /* the number of its changed pieces */
    bool ends_with_space;
    bool keeps_code; /* one of its kept pieces has more than blanks */
} diag_row;

/* Reads the side's next row and summarises it in `*row`. Returns false at the end of the text. If
 * `tab_width` is 0, a tab is measured as its escape, and does not count as a blank. */
bool diag_next_row(diag_side *side, uint32_t tab_width, diag_row *row);

#endif
