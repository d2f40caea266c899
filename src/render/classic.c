/* The classic and short formats. In the classic format, every note has a header, and a location
 * shows its source line without a gutter, as LLVM does:
 *
 *     a.c:3:9: error: unknown name
 *     int x = name;
 *             ^~~~
 *
 * The short format has the headers alone. */
#include "render/format.h"

/* Draws the first source line of `mark`, and a row with "^~~~" under its span. */
static void draw_classic_line(diag_canvas *canvas, const diag_mark *mark) {
    diag_segment segment = diag_whole_segment(mark);
    diag_window window;
    diag_window_init(&window, mark->source, mark->first, diag_style_of(canvas)->tab_width, &segment,
                     1);
    diag_window_choose(&window, diag_room_after(canvas, 0), &segment, 1);
    diag_draw_window(canvas, &window);
    diag_end_row(canvas);
    diag_put_repeated(canvas->out, ' ', segment.x);
    diag_set_highlight(canvas, diag_highlight_of_mark(canvas, mark));
    diag_put_char(canvas->out, '^');
    diag_put_repeated(canvas->out, '~', segment.x_end - segment.x - 1);
    diag_end_row(canvas);
}

/* If `mark` is on a blank line at the end of the input, draws the last line that has code. */
static void draw_last_code_line(diag_canvas *canvas, const diag_mark *mark) {
    diag_line line = diag_last_code_line(mark);
    if (line.number == 0)
        return;
    diag_segment none = {0};
    diag_window window;
    diag_window_init(&window, mark->source, line, diag_style_of(canvas)->tab_width, &none, 0);
    window.shows_end = true;
    diag_window_measure(&window, diag_room_after(canvas, 0), &none, 0);
    diag_draw_window(canvas, &window);
    diag_end_row(canvas);
}

/* In the latest layout, gives a label that is outside the main excerpt a note with its own
 * position and caption. Returns true if it drew that note. */
static bool draw_own_header(diag_canvas *canvas, const diag_outline *at, const diag_mark *mark) {
    if (!diag_features_of(canvas)->caption_in_header || !mark->source || mark->is_in_main_excerpt)
        return false;
    diag_draw_elsewhere(canvas, diag_mark_position(mark, diag_style_of(canvas)->column_unit),
                        at->indent, mark->caption);
    return true;
}

/* Draws a label's caption as a note. The note's header has the position of the node, so a
 * secondary label adds its own position as " (at file:line:column)". */
static void draw_classic_caption(diag_canvas *canvas, const diag_outline *at,
                                 const diag_mark *mark) {
    diag_draw_message(canvas, mark->caption, NULL, DIAG_HIGHLIGHT_PLAIN,
                      diag_draw_header(canvas, at, DIAG_NOTE, false));
    if (mark->source && !mark->is_primary) {
        DIAG_PUT(canvas->out, " (at ");
        diag_draw_position(canvas, diag_mark_position(mark, diag_style_of(canvas)->column_unit));
        DIAG_PUT(canvas->out, ")");
    }
    diag_end_row(canvas);
}

/* Underlines the primary span, and turns the labels into notes. */
static size_t draw_classic_marks(diag_canvas *canvas, const diag_outline *at, diag_plan *plan) {
    if (plan->primary && plan->primary->first.number > 0) {
        if (diag_features_of(canvas)->code_before_end)
            draw_last_code_line(canvas, plan->primary);
        draw_classic_line(canvas, plan->primary);
    }
    for (const diag_mark *mark = plan->marks; mark < plan->marks + plan->count; mark++) {
        bool is_shown_apart = draw_own_header(canvas, at, mark);
        if (is_shown_apart && mark->first.number > 0)
            draw_classic_line(canvas, mark);
        else if (!is_shown_apart && mark->caption.size > 0)
            draw_classic_caption(canvas, at, mark);
    }
    return plan->left_out;
}

/* Draws no source lines, and only the labels that draw_own_header takes. The primary caption is
 * normally part of the header's row; if omit_header removed that row, it becomes a note here.
 * Returns 0, because this format does not count the labels that it leaves out. */
static size_t draw_short_marks(diag_canvas *canvas, const diag_outline *at, diag_plan *plan) {
    bool is_root = at->depth == 1; /* `at` is the outline of the node's children */
    bool notes_caption =
        is_root && diag_features_of(canvas)->short_captions && diag_style_of(canvas)->omit_header;
    for (const diag_mark *mark = plan->marks; mark < plan->marks + plan->count; mark++) {
        if (notes_caption && mark->is_primary && mark->caption.size > 0)
            draw_classic_caption(canvas, at, mark);
        draw_own_header(canvas, at, mark);
    }
    return 0;
}

const diag_text_format diag_classic_format = {DIAG_FORMAT_CLASSIC, diag_draw_header,
                                              draw_classic_marks, NULL};
const diag_text_format diag_short_format = {DIAG_FORMAT_SHORT, diag_draw_header, draw_short_marks,
                                            NULL};
