/* Draws a row of a fix or of a mismatch so that what differs is in view and can be seen:
 *
 *     = expected: ...tensor<4x8xf32>, ...) -> tensor<4x8xf32, ...
 *     =    found: ...tensor<4x8xf16>, ...) -> tensor<4x8xf16, ...
 *                                ^^                       ^^
 */
#ifndef DIAG_RENDER_COMPARE_H
#define DIAG_RENDER_COMPARE_H

#include "render/canvas.h"
#include "render/changes.h"

/* How the rows of one comparison are drawn. */
typedef struct diag_comparison {
    diag_canvas *canvas;
    size_t room;        /* the cells for a row, without a cut mark at its end */
    uint32_t tab_width; /* 0: a tab is an escape */
    const char *from;   /* the first row is cut before this byte of the old text, unless narrowed */
    size_t indent;      /* the bytes of common indentation that are cut from each row */
    size_t context;     /* once narrowed, the cells that are shown on each side of a change */
    diag_highlight kept, changed; /* the colours of the text */
    diag_highlight first_cut;     /* and of a cut mark that starts a row */
    bool is_value;     /* of a mismatch: changes are marked with "^", not "-", "+" and "~" */
    bool is_alike;     /* this row would look like one on the other side */
    bool shows_ending; /* and its line ending is what differs */
} diag_comparison;

/* What became of a row. */
typedef struct diag_row_fit {
    size_t hidden;    /* the changes that are past its room */
    bool is_cut;      /* its end is not shown */
    bool has_marks;   /* it has text for DIAG_PASS_MARKS to mark */
    bool needs_marks; /* up to its cut it repeats a change, or is blank, so the text cannot show it
                       */
} diag_row_fit;

/* Measures a row, or draws its text or the marks that go under it. */
typedef enum diag_pass { DIAG_PASS_MEASURE, DIAG_PASS_TEXT, DIAG_PASS_MARKS } diag_pass;

/* What it draws is left open, with no end of row. */
diag_row_fit diag_pass_over_row(const diag_comparison *how, const diag_row *row, diag_pass pass);
/* Narrows the context as far as that brings more of the row's changes into view. */
void diag_narrow_to_changes(diag_comparison *how, const diag_row *row);

#endif
