/* Draws colours, gutters, headers, footers and messages. canvas.h names these parts. */
#include "render/canvas.h"

#include "render/rows.h"
#include "source/path.h"

/* In the stable layout, the indent of the second and later lines of a header's message. */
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
    if (number == 0) {
        diag_put_repeated(out, ' ', cells + 1);
        return;
    }
    diag_put_repeated(out, ' ', cells - diag_min(cells, diag_digits(number)));
    diag_put_number(out, number);
    diag_put_char(out, ' ');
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
        const diag_window_part *part = &window->parts[i];
        diag_slice text = diag_source_slice(window->source, part->start, part->end);
        if (i > 0)
            diag_draw_cut(canvas);
        diag_set_highlight(canvas, DIAG_HIGHLIGHT_PLAIN);
        if (window->line.is_plain)
            diag_put(canvas->out, text);
        else
            x = diag_reveal(canvas->out, text, x, SIZE_MAX, window->tabs, window->reveal).x;
    }
}

/* Not inlined, because a diag_path takes 4 KB of stack. */
DIAG_NOINLINE void diag_put_relative_name(diag_text *out, const char *root, diag_slice name) {
    diag_path path;
    if (diag_is_file_name(name)) {
        diag_find_path(&path, NULL, name);
        if (path.is_absolute) {
            diag_find_path(&path, root, name);
            name = path.relative.size > 0 ? path.relative : name;
        }
    }
    diag_put_escaped(out, name);
}

void diag_draw_position(diag_canvas *canvas, diag_position position) {
    if (canvas->source_root)
        diag_put_relative_name(canvas->out, canvas->source_root, diag_string(position.file));
    else
        diag_put_escaped(canvas->out, diag_string(position.file));
    uint32_t numbers[] = {position.line, position.column};
    for (size_t i = 0; i < 2 && numbers[i] > 0; i++) {
        diag_put_char(canvas->out, ':');
        diag_put_number(canvas->out, numbers[i]);
    }
}

/* Emacs counts a header as an error unless it says "warning" or "note". For that reason the
 * latest layout writes "note: help: " and "note: remark: ". It also puts the indent of a nested
 * note after the severity, since editors expect the position at the start of the row. */
size_t diag_draw_header(diag_canvas *canvas, const diag_outline *at, diag_severity severity,
                        bool is_cause) {
    diag_position position = at->header;
    bool indents = diag_features_of(canvas)->indent_all_notes;
    bool needs_note = diag_features_of(canvas)->help_as_note && position.file &&
                      (severity == DIAG_HELP || severity == DIAG_REMARK);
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
    if (indents)
        diag_put_repeated(canvas->out, ' ', at->indent);
    if (needs_note)
        diag_text_printf(canvas->out, "%s: ", diag_severity_name(severity));
    if (is_cause)
        DIAG_PUT(canvas->out, DIAG_CAUSED_BY ": ");
    canvas->wraps = false;
    return indents ? diag_gutter_width(canvas) + at->indent : LATER_ROW_INDENT;
}

/* The stable layout indents the "=" too. The latest keeps the "=" in the gutter, and puts the
 * indent after it. */
size_t diag_begin_footer(diag_canvas *canvas, size_t indent, diag_highlight highlight) {
    canvas->wraps = diag_features_of(canvas)->wrap_notes;
    size_t before = diag_features_of(canvas)->indent_all_notes ? 0 : indent;
    diag_set_highlight(canvas, DIAG_HIGHLIGHT_SECONDARY);
    diag_put_repeated(canvas->out, ' ', diag_gutter_width(canvas) - 2 + before);
    diag_put_char(canvas->out, '=');
    diag_put_repeated(canvas->out, ' ', 1 + indent - before);
    diag_set_highlight(canvas, highlight);
    return diag_gutter_width(canvas) + indent;
}

/* Starts an OSC 8 hyperlink, or ends one if `url` is empty. The URL is percent-encoded, so that
 * none of its bytes can end the escape sequence early. */
static void put_link(diag_text *out, const char *url) {
    diag_put_string(out, "\033]8;;");
    diag_put_url(out, diag_string(url));
    diag_put_string(out, "\033\\");
}

/* Draws " [id]". If the style asks for links, the id links to the rule's URL. */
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

/* Draws `line` wrapped at the style's width, with `spare` cells left free at the right. Each row
 * after the first starts with `indent` spaces. The last row is left open. */
static void draw_wrapped(diag_canvas *canvas, diag_slice line, diag_highlight highlight,
                         size_t indent, size_t spare) {
    diag_wrapper wrapper = {canvas->theme, line, diag_room_after(canvas, indent + spare),
                            .keeps_words = true};
    for (;;) {
        diag_slice row = diag_take_row(&wrapper);
        diag_draw_text_row(canvas, row, wrapper.indent);
        if (wrapper.text.size == 0)
            return;
        diag_end_row(canvas);
        diag_put_repeated(canvas->out, ' ', indent);
        diag_set_highlight(canvas, highlight);
    }
}

/* Draws one line of a message, and leaves the row open. It wraps only if `canvas->wraps` is set. */
static inline void draw_message_line(diag_canvas *canvas, diag_slice line, diag_highlight highlight,
                                     size_t indent, size_t spare) {
    diag_set_highlight(canvas, highlight);
    if (canvas->wraps)
        draw_wrapped(canvas, line, highlight, indent, spare);
    else
        diag_draw_text_row(canvas, line, 0);
}

/* Draws the lines of a message after its first, each on a new row. Past max_rows lines, it says
 * how many remain. That budget counts lines and not wrapped rows, so a narrow terminal never
 * hides more of a message than a wide one. */
static void draw_later_lines(diag_canvas *canvas, diag_slice text, diag_highlight highlight,
                             size_t indent) {
    for (size_t rows = 1; text.size > 0; rows++) {
        diag_count_text count;
        bool is_over = rows == diag_style_of(canvas)->max_rows;
        diag_slice line = is_over ? diag_say_left_out(&count, "... ", diag_count_lines(text), "row")
                                  : diag_take_line(&text);
        diag_end_row(canvas);
        diag_put_repeated(canvas->out, ' ', line.size > 0 ? indent : 0);
        draw_message_line(canvas, line, is_over ? DIAG_HIGHLIGHT_SECONDARY : highlight, indent, 0);
        if (is_over)
            return;
    }
}

void diag_draw_message(diag_canvas *canvas, diag_slice text, const diag_rule *rule,
                       diag_highlight highlight, size_t indent) {
    size_t rule_width = rule && rule->id ? strlen(rule->id) + strlen(" []") : 0;
    draw_message_line(canvas, diag_escapes_newlines(canvas) ? text : diag_take_line(&text),
                      highlight, indent, rule_width);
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
