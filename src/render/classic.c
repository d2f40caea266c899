/* The classic format: every note has a header, and a location gets its bare line and "^~~~". The
 * short format is the same with the headers alone. */
#include "render/format.h"

static size_t begin_classic_note(diag_canvas *canvas, const diag_outline *at,
                                 diag_severity severity, bool is_cause) {
    return diag_draw_header(canvas, at->header, severity, is_cause);
}

static void draw_classic_line(diag_canvas *canvas, const diag_mark *mark) {
    diag_segment segment = diag_whole_segment(mark);
    diag_window window;
    diag_window_init(&window, mark->source, mark->first, diag_style_of(canvas)->tab_width);
    diag_window_choose(&window, diag_room_after(canvas, 0), &segment, 1);
    diag_draw_window(canvas, &window);
    diag_end_row(canvas);
    diag_put_repeated(canvas->out, ' ', segment.x);
    diag_set_highlight(canvas, canvas->primary);
    diag_put_char(canvas->out, '^');
    diag_put_repeated(canvas->out, '~', segment.x_end - segment.x - 1);
    diag_end_row(canvas);
}

/* A caption becomes a note under its report's header, so it adds where its own span is. */
static void draw_classic_caption(diag_canvas *canvas, const diag_outline *at,
                                 const diag_mark *mark) {
    diag_draw_message(canvas, mark->caption, NULL, DIAG_HIGHLIGHT_PLAIN,
                      begin_classic_note(canvas, at, DIAG_NOTE, false));
    if (mark->source && !mark->is_primary) {
        DIAG_PUT(canvas->out, " (at ");
        diag_draw_position(canvas, diag_mark_position(mark, diag_style_of(canvas)->column_unit));
        DIAG_PUT(canvas->out, ")");
    }
    diag_end_row(canvas);
}

static void draw_classic_marks(diag_canvas *canvas, const diag_outline *at, diag_plan *plan) {
    if (plan->primary && plan->primary->first.number > 0)
        draw_classic_line(canvas, plan->primary);
    for (const diag_mark *mark = plan->marks; mark < plan->marks + plan->count; mark++)
        if (mark->caption.size > 0)
            draw_classic_caption(canvas, at, mark);
}

static void draw_classic_fix(diag_canvas *canvas, const diag_outline *at, const diag_fix *fix) {
    if (diag_has_own_title(fix))
        diag_draw_fix_title(canvas, fix, begin_classic_note(canvas, at, DIAG_HELP, false));
}

const diag_text_format diag_classic_format = {.begin_note = begin_classic_note,
                                              .draw_marks = draw_classic_marks,
                                              .draw_fix = draw_classic_fix};
const diag_text_format diag_short_format = {.begin_note = begin_classic_note,
                                            .escapes_newlines = true};
