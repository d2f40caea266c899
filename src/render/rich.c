/* The rich format: excerpts with a gutter, and footers ("= note: ...") under them. */
#include "render/format.h"

size_t diag_begin_rich_note(diag_canvas *canvas, const diag_outline *at, diag_severity severity,
                            bool is_cause) {
    diag_slice title = is_cause ? diag_string(DIAG_CAUSED_BY) : diag_severity_word(severity);
    size_t indent = diag_begin_footer(canvas, at->indent, diag_highlight_of(severity));
    diag_put(canvas->out, title);
    DIAG_PUT(canvas->out, ": ");
    return indent + title.size + strlen(": ");
}

/* One gutter serves the node's excerpts, its fixes and the footers below them. In the latest layout
 * it serves the whole report, so it only grows. */
static const diag_fix *prepare_rich(diag_canvas *canvas, diag_plan *plan, const diag_report *node) {
    const diag_fix *fix = node->first_fix;
    if (fix)
        fix = fix->drawing->plan(canvas, plan, node);
    if (plan->last_number > 0)
        canvas->digits =
            diag_max(diag_digits(plan->last_number), diag_is_latest(canvas) ? canvas->digits : 0);
    return fix;
}

/* A mark with no source text to underline becomes a note. */
static void draw_bare_mark(diag_canvas *canvas, const diag_outline *at, const diag_mark *mark) {
    diag_outline own = {diag_mark_position(mark, DIAG_UNIT_DEFAULT), .indent = at->indent};
    if (mark->source && !mark->is_primary)
        diag_draw_note(canvas, mark->caption, diag_draw_header(canvas, &own, DIAG_NOTE, false));
    else if (mark->caption.size > 0)
        diag_draw_note(canvas, mark->caption, diag_begin_rich_note(canvas, at, DIAG_NOTE, false));
}

/* In the latest layout the first caption is the header's text. It stays at its mark too if there
 * are others to tell that from. */
static void draw_excerpt_header(diag_canvas *canvas, const diag_outline *at, diag_excerpt excerpt) {
    bool is_latest = diag_is_latest(canvas);
    diag_mark *mark = excerpt.marks;
    while (is_latest && mark->caption.size == 0 && mark < excerpt.marks + excerpt.count - 1)
        mark++;
    diag_draw_elsewhere(canvas, diag_mark_position(mark, diag_style_of(canvas)->column_unit),
                        at->indent, is_latest ? mark->caption : diag_string(""));
    if (is_latest && excerpt.count == 1)
        mark->caption.size = 0;
}

static size_t draw_rich_marks(diag_canvas *canvas, const diag_outline *at, diag_plan *plan) {
    /* Rails may take the cells that the text can spare, less one to set them off and one for a
     * mark after the end of a line. */
    size_t spare = diag_room_after(canvas, diag_gutter_width(canvas)) - DIAG_MIN_ROOM;
    size_t max_rails = diag_min(diag_max(spare, 3) - 2, DIAG_MAX_RAILS);
    for (size_t index = 0; index < plan->count;) {
        const diag_mark *mark = &plan->marks[index];
        if (mark->first.number == 0) {
            draw_bare_mark(canvas, at, mark);
            index++;
            continue;
        }
        diag_excerpt excerpt =
            diag_plan_excerpt(plan, index, max_rails, diag_style_of(canvas)->context_lines);
        if (!mark->is_in_main_excerpt)
            draw_excerpt_header(canvas, at, excerpt);
        diag_draw_excerpt(canvas, &excerpt);
        index += excerpt.count;
    }
    return plan->left_out;
}

const diag_text_format diag_rich_format = {DIAG_FORMAT_RICH, diag_begin_rich_note, draw_rich_marks,
                                           prepare_rich};
