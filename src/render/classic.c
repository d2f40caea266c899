/* The classic format: every note has a header, and a location gets its bare line and "^~~~". The
 * short format is the same with the headers alone. */
#include "render/format.h"

/* In the latest layout, a line that an editor would take for a header gets a gutter to guard it. */
static void draw_classic_line(diag_canvas *canvas, const diag_mark *mark) {
    diag_segment segment = diag_whole_segment(mark);
    diag_window window;
    diag_window_init(&window, mark->source, mark->first, diag_style_of(canvas)->tab_width, &segment,
                     1);
    diag_window_choose(&window, diag_room_after(canvas, 0), &segment, 1);
    bool has_gutter = false;
    for (const diag_piece *piece = window.pieces;
         canvas->guard && piece < window.pieces + window.count; piece++)
        has_gutter |=
            diag_misleads_emacs(diag_source_slice(mark->source, piece->start, piece->end));
    if (has_gutter) {
        diag_window_choose(&window, diag_room_after(canvas, diag_gutter_width(canvas)), &segment,
                           1);
        diag_begin_gutter_row(canvas, 0);
    }
    diag_draw_window(canvas, &window);
    diag_end_row(canvas);
    diag_put_repeated(canvas->out, ' ', segment.x + (has_gutter ? diag_gutter_width(canvas) : 0));
    diag_set_highlight(canvas, diag_highlight_of_mark(canvas, mark));
    diag_put_char(canvas->out, '^');
    diag_put_repeated(canvas->out, '~', segment.x_end - segment.x - 1);
    diag_end_row(canvas);
}

/* In the latest layout a label in another file has a header of its own. True if it drew one. */
static bool draw_own_header(diag_canvas *canvas, const diag_outline *at, const diag_mark *mark) {
    if (!diag_is_latest(canvas) || !mark->source || mark->is_in_main_excerpt)
        return false;
    diag_draw_elsewhere(canvas, diag_mark_position(mark, diag_style_of(canvas)->column_unit),
                        at->indent, mark->caption);
    return true;
}

/* A caption becomes a note under its report's header, so it adds where its own span is. */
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

static size_t draw_classic_marks(diag_canvas *canvas, const diag_outline *at, diag_plan *plan) {
    if (plan->primary && plan->primary->first.number > 0)
        draw_classic_line(canvas, plan->primary);
    for (const diag_mark *mark = plan->marks; mark < plan->marks + plan->count; mark++) {
        bool has_header = draw_own_header(canvas, at, mark);
        if (has_header && mark->first.number > 0)
            draw_classic_line(canvas, mark);
        else if (!has_header && mark->caption.size > 0)
            draw_classic_caption(canvas, at, mark);
    }
    return plan->left_out;
}

static size_t draw_short_marks(diag_canvas *canvas, const diag_outline *at, diag_plan *plan) {
    for (const diag_mark *mark = plan->marks; mark < plan->marks + plan->count; mark++)
        draw_own_header(canvas, at, mark);
    return 0;
}

const diag_text_format diag_classic_format = {DIAG_FORMAT_CLASSIC, diag_draw_header,
                                              draw_classic_marks, NULL};
const diag_text_format diag_short_format = {DIAG_FORMAT_SHORT, diag_draw_header, draw_short_marks,
                                            NULL};
