/* What all the text formats draw with: colour, headers, gutters and messages. */
#ifndef DIAG_RENDER_CANVAS_H
#define DIAG_RENDER_CANVAS_H

#include "unicode/cells.h"
#include "render/guard.h"
#include "render/window.h"

typedef struct diag_canvas {
    diag_text *out;           /* where the text goes */
    const diag_theme *theme;  /* the style and its colours */
    const char *tool_name;    /* heads a report that has no location; may be NULL */
    diag_highlight highlight; /* the one that the terminal is showing now */
    diag_highlight primary;   /* for the "^" marks of the node being drawn */
    size_t digits;            /* the width of the line numbers in the gutter */
    diag_guard *guard;        /* in the latest layout, `out` is its row; else NULL */
    bool wraps;               /* the message to come is in a footer that wraps at the width */
} diag_canvas;

/* Where a node stands in its report. A node is the report itself, or a note, help or cause. */
typedef struct diag_outline {
    diag_position header;      /* the nearest location at or above the node */
    size_t depth;              /* 0 for the report itself */
    size_t indent;             /* the cells by which it is set in, to show whose note it is */
    const diag_fix *drawn_fix; /* the one that stands beside its parent's span, or NULL */
} diag_outline;

static inline const diag_style *diag_style_of(const diag_canvas *canvas) {
    return &canvas->theme->style;
}

static inline bool diag_is_latest(const diag_canvas *canvas) {
    return canvas->theme->style.layout == DIAG_LAYOUT_LATEST;
}

/* In the short format each message is one line. */
static inline bool diag_escapes_newlines(const diag_canvas *canvas) {
    return canvas->theme->style.format == DIAG_FORMAT_SHORT;
}

/* The upright line of the gutter, of rails and of connectors. */
static inline const char *diag_bar(const diag_canvas *canvas) {
    return canvas->theme->style.unicode ? "\xE2\x94\x82" : "|";
}

/* The gutter is all that stands before a row's source text: "  12 | ". */
static inline size_t diag_gutter_width(const diag_canvas *canvas) {
    return canvas->digits + 5;
}

/* The cells that are left for text after `used`; never less than DIAG_MIN_ROOM. */
static inline size_t diag_room_after(const diag_canvas *canvas, size_t used) {
    return diag_max(diag_style_of(canvas)->width, used + DIAG_MIN_ROOM) - used;
}

static inline diag_highlight diag_highlight_of_mark(const diag_canvas *canvas,
                                                    const diag_mark *mark) {
    return mark->is_primary ? canvas->primary : DIAG_HIGHLIGHT_SECONDARY;
}

void diag_change_highlight(diag_canvas *canvas, diag_highlight highlight);

static inline void diag_set_highlight(diag_canvas *canvas, diag_highlight highlight) {
    if (canvas->theme->style.color && highlight != canvas->highlight)
        diag_change_highlight(canvas, highlight);
}

static inline void diag_end_row(diag_canvas *canvas) {
    diag_set_highlight(canvas, DIAG_HIGHLIGHT_PLAIN);
    diag_put_char(canvas->out, '\n');
    if (canvas->guard)
        diag_text_flush(canvas->out);
}

/* Draws "  12 ", or blanks for line 0. */
void diag_draw_line_number(diag_canvas *canvas, uint32_t number);
/* Draws "  12 | ". */
void diag_begin_gutter_row(diag_canvas *canvas, uint32_t number);
/* Draws the "..." that stands for text which is left out. */
void diag_draw_cut(diag_canvas *canvas);
/* Draws the pieces of a line that the window shows. */
void diag_draw_window(diag_canvas *canvas, const diag_window *window);
/* Draws "file:line:column", as far as they are known. */
void diag_draw_position(diag_canvas *canvas, diag_position position);

/* A message follows a header, "file:line:column: severity: ", or a footer, "    = ". These
 * draw one of them, and return the indent for the message's later rows. */
size_t diag_draw_header(diag_canvas *canvas, const diag_outline *at, diag_severity severity,
                        bool is_cause);
size_t diag_begin_footer(diag_canvas *canvas, size_t indent, diag_highlight highlight);
/* Draws a message, with the rule's id at the end of its first row. The last row is left open. */
void diag_draw_message(diag_canvas *canvas, diag_slice text, const diag_rule *rule,
                       diag_highlight highlight, size_t indent);
/* Draws a plain message, and ends its last row. */
void diag_draw_note(diag_canvas *canvas, diag_slice text, size_t indent);
/* Draws the header before code from another file. An empty `text` is "related code". */
void diag_draw_elsewhere(diag_canvas *canvas, diag_position position, size_t indent,
                         diag_slice text);

typedef struct diag_count_text {
    char bytes[80];
} diag_count_text;

/* Writes `prefix` and, say, "3 more labels not shown" into the buffer. */
diag_slice diag_say_left_out(diag_count_text *buffer, const char *prefix, size_t count,
                             const char *noun);
/* Draws that as a footer with no title, unless `count` is 0. */
void diag_draw_left_out(diag_canvas *canvas, size_t indent, const char *prefix, size_t count,
                        const char *noun);

#endif
