#include "render/canvas.h"

#include "render/rows.h"

enum { LATER_ROW_INDENT = 4 };

void diag_change_highlight(diag_canvas *canvas, diag_highlight highlight) {
    const char *code = canvas->theme->codes[highlight];
    if (canvas->theme->codes[canvas->highlight][0] != '\0')
        diag_put_string(canvas->out, "\033[0m");
    if (*code != '\0') {
        diag_put_string(canvas->out, "\033[");
        diag_put_string(canvas->out, code);
        diag_put_string(canvas->out, "m");
    }
    canvas->highlight = highlight;
}

void diag_draw_line_number(diag_canvas *canvas, uint32_t number) {
    diag_set_highlight(canvas, DIAG_HIGHLIGHT_SECONDARY);
    diag_text *out = canvas->out;
    size_t cells = canvas->digits + 2;
    if (number > 0) {
        diag_put_repeated(out, ' ', cells - diag_min(cells, diag_digits(number)));
        diag_put_number(out, number);
    }
    diag_put_repeated(out, ' ', number > 0 ? 1 : cells + 1);
}

void diag_begin_gutter_row(diag_canvas *canvas, uint32_t number) {
    diag_draw_line_number(canvas, number);
    diag_put_string(canvas->out, diag_bar(canvas));
    diag_put_char(canvas->out, ' ');
}

void diag_draw_cut(diag_canvas *canvas) {
    diag_set_highlight(canvas, DIAG_HIGHLIGHT_SECONDARY);
    diag_put_string(canvas->out, DIAG_CUT_MARK);
}

void diag_draw_window(diag_canvas *canvas, const diag_window *window) {
    size_t x = diag_window_lead(window);
    if (x > 0) {
        diag_draw_cut(canvas);
        diag_put_char(canvas->out, ' ');
    }
    for (size_t i = 0; i < window->count; i++, x += DIAG_CUT_WIDTH) {
        const diag_piece *piece = &window->pieces[i];
        diag_slice text = diag_source_slice(window->source, piece->start, piece->end);
        if (i > 0)
            diag_draw_cut(canvas);
        diag_set_highlight(canvas, DIAG_HIGHLIGHT_PLAIN);
        if (window->line.is_plain)
            diag_put(canvas->out, text);
        else
            x = diag_reveal(canvas->out, text, x, SIZE_MAX, window->tabs, window->reveal).x;
    }
}

void diag_draw_position(diag_canvas *canvas, diag_position position) {
    diag_put_escaped(canvas->out, diag_string(position.file));
    uint32_t numbers[] = {position.line, position.column};
    for (size_t i = 0; i < 2 && numbers[i] > 0; i++) {
        diag_put_char(canvas->out, ':');
        diag_put_number(canvas->out, numbers[i]);
    }
}

/* Emacs counts a header as an error unless it says "warning" or "note". So in the latest layout a
 * help or a remark says "note" first. */
size_t diag_draw_header(diag_canvas *canvas, const diag_outline *at, diag_severity severity,
                        bool is_cause) {
    diag_position position = at->header;
    bool is_latest = diag_is_latest(canvas);
    bool needs_note =
        is_latest && position.file && (severity == DIAG_HELP || severity == DIAG_REMARK);
    if (canvas->guard) /* a long name goes out before the header is whole */
        canvas->guard->header = SIZE_MAX;
    if (!position.file)
        position.file = canvas->tool_name;
    if (position.file) {
        diag_set_highlight(canvas, DIAG_HIGHLIGHT_EMPHASIS);
        diag_draw_position(canvas, position);
        DIAG_PUT(canvas->out, ": ");
    }
    diag_set_highlight(canvas, diag_highlight_of(severity));
    diag_put(canvas->out, diag_severity_word(needs_note ? DIAG_NOTE : severity));
    DIAG_PUT(canvas->out, ": ");
    if (is_latest)
        diag_put_repeated(canvas->out, ' ', at->indent);
    if (needs_note)
        diag_text_printf(canvas->out, "%s: ", diag_severity_name(severity));
    if (is_cause)
        DIAG_PUT(canvas->out, DIAG_CAUSED_BY ": ");
    if (canvas->guard && severity < DIAG_WARNING)
        canvas->guard->header = canvas->out->size;
    canvas->wraps = false;
    return is_latest ? diag_gutter_width(canvas) + at->indent : LATER_ROW_INDENT;
}

/* In the latest layout the "=" stays in the gutter, and the indent comes after it. */
size_t diag_begin_footer(diag_canvas *canvas, size_t indent, diag_highlight highlight) {
    canvas->wraps = diag_is_latest(canvas);
    size_t before = diag_is_latest(canvas) ? 0 : indent;
    diag_set_highlight(canvas, DIAG_HIGHLIGHT_SECONDARY);
    diag_put_repeated(canvas->out, ' ', diag_gutter_width(canvas) - 2 + before);
    diag_put_char(canvas->out, '=');
    diag_put_repeated(canvas->out, ' ', 1 + indent - before);
    diag_set_highlight(canvas, highlight);
    return diag_gutter_width(canvas) + indent;
}

/* Starts an OSC 8 link, or ends one if the URL is empty. Encoding keeps the URL from ending the
 * escape sequence early. */
static void put_link(diag_text *out, const char *url) {
    diag_put_string(out, "\033]8;;");
    diag_put_url(out, diag_string(url));
    diag_put_string(out, "\033\\");
}

static void draw_rule(diag_canvas *canvas, const diag_rule *rule) {
    bool is_link = diag_style_of(canvas)->links && rule->url;
    diag_set_highlight(canvas, DIAG_HIGHLIGHT_PLAIN);
    diag_put_string(canvas->out, " [");
    if (is_link)
        put_link(canvas->out, rule->url);
    diag_put_escaped(canvas->out, diag_string(rule->id));
    if (is_link)
        put_link(canvas->out, "");
    diag_put_string(canvas->out, "]");
}

diag_slice diag_say_left_out(diag_count_text *buffer, const char *prefix, size_t count,
                             const char *noun) {
    (void)snprintf(buffer->bytes, sizeof buffer->bytes, "%s%zu more %s%s not shown", prefix, count,
                   noun, diag_plural(count));
    return diag_string(buffer->bytes);
}

void diag_draw_left_out(diag_canvas *canvas, size_t indent, const char *prefix, size_t count,
                        const char *noun) {
    diag_count_text text;
    if (count == 0)
        return;
    diag_begin_footer(canvas, indent, DIAG_HIGHLIGHT_SECONDARY);
    diag_put(canvas->out, diag_say_left_out(&text, prefix, count, noun));
    diag_end_row(canvas);
}

/* Draws one line of a message, in several rows if the canvas wraps. They leave `spare` cells. */
static inline void draw_wrapped(diag_canvas *canvas, diag_slice line, diag_highlight highlight,
                                size_t indent, size_t spare) {
    for (;;) {
        size_t room = canvas->wraps ? diag_room_after(canvas, indent + spare) : 0;
        diag_set_highlight(canvas, highlight);
        diag_put_escaped(canvas->out, canvas->wraps ? diag_take_row(&line, room, true) : line);
        if (!canvas->wraps || line.size == 0)
            return;
        diag_end_row(canvas);
        diag_put_repeated(canvas->out, ' ', indent);
    }
}

/* The budget counts the message's own lines, so wrapping never hides anything. */
static void draw_later_lines(diag_canvas *canvas, diag_slice text, diag_highlight highlight,
                             size_t indent) {
    for (size_t rows = 1; text.size > 0; rows++) {
        diag_count_text count;
        bool is_over = rows == diag_style_of(canvas)->max_rows;
        diag_slice line =
            is_over ? diag_say_left_out(&count, "... ", diag_count_rows(text, SIZE_MAX), "row")
                    : diag_take_line(&text);
        diag_end_row(canvas);
        diag_put_repeated(canvas->out, ' ', line.size > 0 ? indent : 0);
        draw_wrapped(canvas, line, is_over ? DIAG_HIGHLIGHT_SECONDARY : highlight, indent, 0);
        if (is_over)
            return;
    }
}

void diag_draw_message(diag_canvas *canvas, diag_slice text, const diag_rule *rule,
                       diag_highlight highlight, size_t indent) {
    size_t rule_width = rule && rule->id ? strlen(rule->id) + strlen(" []") : 0;
    draw_wrapped(canvas, diag_escapes_newlines(canvas) ? text : diag_take_line(&text), highlight,
                 indent, rule_width);
    if (rule_width > 0)
        draw_rule(canvas, rule);
    if (!diag_escapes_newlines(canvas))
        draw_later_lines(canvas, text, highlight, indent);
}

void diag_draw_note(diag_canvas *canvas, diag_slice text, size_t indent) {
    diag_draw_message(canvas, text, NULL, DIAG_HIGHLIGHT_PLAIN, indent);
    diag_end_row(canvas);
}

void diag_draw_elsewhere(diag_canvas *canvas, diag_position position, size_t indent,
                         diag_slice text) {
    diag_outline at = {position, .indent = indent};
    diag_draw_note(canvas, text.size > 0 ? text : diag_string("related code"),
                   diag_draw_header(canvas, &at, DIAG_NOTE, false));
}
