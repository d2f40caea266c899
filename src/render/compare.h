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

/* The settings for drawing rows that are compared with each other. A comparison is "narrowed" when
 * `context` is not 0: the text between changes is then cut, so that more changes fit in a row. */
typedef struct diag_comparison {
    diag_canvas *canvas;
    size_t room;        /* the cells for a row, not counting a "..." at its end */
    uint32_t tab_width; /* 0 if a tab is drawn as an escape */
    const char *from;   /* unless narrowed, the old text before this byte is left out */
    size_t indent;      /* the bytes of common indentation that are left out of each row */
    size_t context;     /* if narrowed, the cells that are shown on each side of a change */
    diag_highlight kept, changed; /* the colours of unchanged and changed text */
    diag_highlight first_cut;     /* the colour of a "..." that starts a row */
    bool is_value;     /* the rows are a mismatch, so the mark is "^", and not "-", "+" or "~" */
    bool is_alike;     /* the row differs from one on the other side, but would look the same */
    bool shows_ending; /* the row differs from one on the other side only in its line ending */
} diag_comparison;

/* How well a row fits in its room. */
typedef struct diag_row_fit {
    size_t hidden;    /* the number of changes that are not shown */
    bool is_cut;      /* the end of the row is not shown */
    bool has_marks;   /* DIAG_PASS_MARKS would draw at least one mark */
    bool needs_marks; /* without the marks, a reader could not find the last change that is shown */
} diag_row_fit;

typedef enum diag_pass {
    DIAG_PASS_MEASURE, /* draws nothing */
    DIAG_PASS_TEXT,    /* draws the row's text */
    DIAG_PASS_MARKS    /* draws the marks that go under the changes in that text */
} diag_pass;

/* Lays out `row`, draws what `pass` asks for, and returns how well the row fits. The caller draws
 * the gutter before it, and ends the row of output after it. */
diag_row_fit diag_pass_over_row(const diag_comparison *how, const diag_row *row, diag_pass pass);

/* Reduces `how->context`, if that brings more of the row's changes into view. */
void diag_narrow_to_changes(diag_comparison *how, const diag_row *row);

#endif
