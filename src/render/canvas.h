/* Drawing: colour, headers, gutters and messages, for all the text formats. */
#ifndef DIAG_RENDER_CANVAS_H
#define DIAG_RENDER_CANVAS_H

#include "base/cells.h"
#include "render/render.h"
#include "render/window.h"

typedef struct diag_canvas {
    diag_text *out;
    const diag_theme *theme;
    const char *tool_name;
    diag_highlight highlight; /* in effect */
    diag_highlight primary;   /* of the report that is being drawn */
    size_t digits;            /* of the gutter's line numbers */
} diag_canvas;

static inline const diag_style *diag_style_of(const diag_canvas *canvas) {
    return &canvas->theme->style;
}

/* The cells up to a row's text: "  12 | ". */
static inline size_t diag_gutter_width(const diag_canvas *canvas) {
    return canvas->digits + 5;
}

/* The cells that are left for text after `used`; never less than DIAG_MIN_ROOM. */
static inline size_t diag_room_after(const diag_canvas *canvas, size_t used) {
    return diag_max(diag_style_of(canvas)->width, used + DIAG_MIN_ROOM) - used;
}

void diag_change_highlight(diag_canvas *canvas, diag_highlight highlight);

static inline void diag_set_highlight(diag_canvas *canvas, diag_highlight highlight) {
    if (canvas->theme->style.color && highlight != canvas->highlight)
        diag_change_highlight(canvas, highlight);
}

static inline void diag_end_row(diag_canvas *canvas) {
    diag_set_highlight(canvas, DIAG_HIGHLIGHT_PLAIN);
    diag_put_char(canvas->out, '\n');
}

/* "  12 ", or blanks for line 0. */
void diag_draw_line_number(diag_canvas *canvas, uint32_t number);
void diag_draw_cut(diag_canvas *canvas);
/* The shown parts of a line. */
void diag_draw_window(diag_canvas *canvas, const diag_window *window);

/* "file:line:column: severity: ", or "tool: severity: " for a position with no file. */
void diag_draw_header(diag_canvas *canvas, diag_position position, diag_severity severity);
/* "    = title: ", `indent` cells further in. Returns the cells it took. */
size_t diag_begin_footer(diag_canvas *canvas, size_t indent, const char *title,
                         diag_highlight highlight);
/* A message in `highlight`, with the rule after its first row and later rows `indent` cells in. The
 * last row is left open. */
void diag_draw_message(diag_canvas *canvas, diag_slice text, const diag_rule *rule,
                       diag_highlight highlight, size_t indent);

/* "3 more labels not shown". Rows get a cut mark first, to set the count off from the text. */
typedef struct diag_count_text {
    char bytes[80];
} diag_count_text;

diag_slice diag_say_left_out(diag_count_text *buffer, size_t count, const char *noun);

/* ---- The parts of the rich format ---- */

/* excerpt.c */
void diag_draw_excerpt(diag_canvas *canvas, const diag_excerpt *excerpt);
/* The header before code from another file than the report's. */
void diag_draw_elsewhere(diag_canvas *canvas, diag_position position);

/* patch.c */
void diag_draw_patch(diag_canvas *canvas, const diag_fix *fix);
/* No line number in the fix's rows is higher. */
uint32_t diag_patch_last_number(const diag_fix *fix);

/* mismatch.c: `above` and its next sibling are the pair. */
void diag_draw_mismatch(diag_canvas *canvas, const diag_report *above, size_t indent);

#endif
