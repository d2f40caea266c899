/* What differs between the text formats. render.c walks a report and calls one of these tables. */
#ifndef DIAG_RENDER_FORMAT_H
#define DIAG_RENDER_FORMAT_H

#include "render/canvas.h"

/* Where a node stands in its report. A node is the report itself, or a note, help or cause. */
typedef struct diag_outline {
    diag_position header; /* the nearest location at or above the node */
    size_t depth;         /* 0 for the report itself */
    size_t indent;        /* the cells by which a footer is set in */
} diag_outline;

/* A format leaves NULL for what it does not draw. */
typedef struct diag_text_format {
    /* Starts a note that has no location of its own. Returns the indent of its later rows. */
    size_t (*begin_note)(diag_canvas *, const diag_outline *, diag_severity, bool is_cause);
    /* Is called before anything of a node is drawn. */
    void (*size_gutter)(diag_canvas *, const diag_plan *, const diag_report *);
    /* Draws a node's source lines and labels. */
    void (*draw_marks)(diag_canvas *, const diag_outline *, diag_plan *);
    void (*draw_fix)(diag_canvas *, const diag_outline *, const diag_fix *);
    /* Draws a node and its next sibling as a pair. Without it they are two notes. */
    void (*draw_mismatch)(diag_canvas *, const diag_report *, size_t indent);
    bool escapes_newlines; /* so that each message is one line */
} diag_text_format;

extern const diag_text_format diag_rich_format, diag_classic_format, diag_short_format;

#endif
