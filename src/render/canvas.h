/* The drawing operations that all text formats share. These are the names of the parts:
 *
 *     a.c:3:9: error: unknown name      a header, then the message
 *       3 | int x = y;                  the gutter ("  3 | "), then a source line
 *         |         ^ not declared      an underline, then its caption
 *         = note: did you forget it?    a footer ("    = "), then a title and a message
 *
 * A row is one line of output, and a cell is one column of the terminal. A row is "open" until
 * diag_end_row has written its newline. */
#ifndef DIAG_RENDER_CANVAS_H
#define DIAG_RENDER_CANVAS_H

#include "render/window.h"
#include "unicode/cells.h"

/* The state of the output while one report is drawn. */
typedef struct diag_canvas {
    diag_text *out;           /* where the text goes */
    const diag_theme *theme;  /* the style and its colours */
    const char *tool_name;    /* replaces the position if there is none; may be NULL */
    const char *source_root;  /* file names are shown relative to this folder; may be NULL */
    diag_highlight highlight; /* the colour that the terminal is using now */
    diag_highlight primary;   /* for the "^" marks of the node being drawn */
    size_t digits;            /* the width of the line numbers in the gutter */
    bool wraps;               /* the next message wraps; set by each header and footer */
} diag_canvas;

/* The position of a node in the drawn report. A node is the report itself, or a note, help or
 * cause anywhere below it. */
typedef struct diag_outline {
    diag_position header;      /* the nearest location at or above the node */
    size_t depth;              /* 0 for the report itself */
    size_t indent;             /* the cells by which it is indented under its parent */
    const diag_fix *drawn_fix; /* the parent's fix that was drawn as a caption, or NULL */
} diag_outline;

static inline const diag_style *diag_style_of(const diag_canvas *canvas) {
    return &canvas->theme->style;
}

static inline const diag_features *diag_features_of(const diag_canvas *canvas) {
    return &canvas->theme->features;
}

/* Returns true in the short format, where each message must stay on one row. */
static inline bool diag_escapes_newlines(const diag_canvas *canvas) {
    return canvas->theme->style.format == DIAG_FORMAT_SHORT;
}

/* Returns the vertical line of the gutter: "|", or its box-drawing form. */
static inline const char *diag_bar(const diag_canvas *canvas) {
    return canvas->theme->style.unicode ? "\xE2\x94\x82" : "|";
}

/* Returns the cells that come before a row's source text, as in "  12 | ". */
static inline size_t diag_gutter_width(const diag_canvas *canvas) {
    return canvas->digits + 5;
}

/* Returns the cells of a row that remain after the first `used`, but at least DIAG_MIN_ROOM. */
static inline size_t diag_room_after(const diag_canvas *canvas, size_t used) {
    return diag_max(diag_style_of(canvas)->width, used + DIAG_MIN_ROOM) - used;
}

/* Returns the colour of a mark's underline and caption. */
static inline diag_highlight diag_highlight_of_mark(const diag_canvas *canvas,
                                                    const diag_mark *mark) {
    return mark->is_primary ? canvas->primary : DIAG_HIGHLIGHT_SECONDARY;
}

/* Writes the escape sequences that switch to `highlight`. Call diag_set_highlight instead. */
void diag_change_highlight(diag_canvas *canvas, diag_highlight highlight);

/* Sets the colour of the text that follows. It does nothing if the style has no colour. */
static inline void diag_set_highlight(diag_canvas *canvas, diag_highlight highlight) {
    if (canvas->theme->style.color && highlight != canvas->highlight)
        diag_change_highlight(canvas, highlight);
}

/* Resets the colour and writes a newline. */
static inline void diag_end_row(diag_canvas *canvas) {
    diag_set_highlight(canvas, DIAG_HIGHLIGHT_PLAIN);
    diag_put_char(canvas->out, '\n');
}

/* Draws one row of a message or a caption, after `indent` spaces. Control characters are escaped.
 */
static inline void diag_draw_text_row(diag_canvas *canvas, diag_slice row, size_t indent) {
    if (indent > 0 && row.size > 0)
        diag_put_many(canvas->out, ' ', indent);
    if (diag_features_of(canvas)->expand_tabs)
        diag_put_expanded(canvas->out, row, indent, diag_style_of(canvas)->tab_width);
    else
        diag_put_escaped(canvas->out, row);
}

/* Writes a file's name to `out`, escaped. An absolute name under `root` is written relative to
 * `root`, and any other name as it is. A NUL must follow somewhere after `name`. */
void diag_put_relative_name(diag_text *out, const char *root, diag_slice name);

/* Draws the start of the gutter, as in "  12 ". If `number` is 0, it draws only spaces. */
void diag_draw_line_number(diag_canvas *canvas, uint32_t number);

/* Draws the whole gutter, as in "  12 | ". */
void diag_begin_gutter_row(diag_canvas *canvas, uint32_t number);

/* Draws the "..." that replaces text which is left out. */
void diag_draw_cut(diag_canvas *canvas);

/* Draws the parts of a source line that `window` shows, with "..." between them. */
void diag_draw_window(diag_canvas *canvas, const diag_window *window);

/* Draws "file:line:column", without a line or column that is unknown. */
void diag_draw_position(diag_canvas *canvas, diag_position position);

/* Draws a header, "file:line:column: severity: ", at the position `at->header`. With `is_cause`
 * it adds "caused by: ". Returns the indent to pass to diag_draw_message. */
size_t diag_draw_header(diag_canvas *canvas, const diag_outline *at, diag_severity severity,
                        bool is_cause);

/* Draws the start of a footer, "    = ", moved right by `indent`, and then switches to
 * `highlight`. Returns the cell at which the footer's text starts. */
size_t diag_begin_footer(diag_canvas *canvas, size_t indent, diag_highlight highlight);

/* Draws a message after a header or a footer. Rows after the first start with `indent` spaces.
 * If `rule` has an id, " [id]" follows the first line. The last row is left open. */
void diag_draw_message(diag_canvas *canvas, diag_slice text, const diag_rule *rule,
                       diag_highlight highlight, size_t indent);

/* Draws a message that has no colour and no rule, and ends its last row. */
void diag_draw_note(diag_canvas *canvas, diag_slice text, size_t indent);

/* Draws the note that introduces code from another file. If `text` is empty, the note says
 * "related code". */
void diag_draw_elsewhere(diag_canvas *canvas, diag_position position, size_t indent,
                         diag_slice text);

/* A buffer for diag_say_left_out. */
typedef struct diag_count_text {
    char bytes[80];
} diag_count_text;

/* Writes `prefix` and a text such as "3 more labels not shown" into `buffer`, and returns it. */
diag_slice diag_say_left_out(diag_count_text *buffer, const char *prefix, size_t count,
                             const char *noun);

/* Draws the text of diag_say_left_out as a footer, unless `count` is 0. */
void diag_draw_left_out(diag_canvas *canvas, size_t indent, const char *prefix, size_t count,
                        const char *noun);

#endif
