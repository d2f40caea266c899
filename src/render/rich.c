/* The rich format: excerpts with a gutter, and footers ("= note: ...") under them. This file
 * splits a node's marks into excerpts, and excerpt.c draws each one. */
#include "render/format.h"

size_t diag_begin_rich_note(diag_canvas *canvas, const diag_outline *at, diag_severity severity,
                            bool is_cause) {
    diag_slice title = is_cause ? diag_string(DIAG_CAUSED_BY) : diag_severity_word(severity);
    size_t indent = diag_begin_footer(canvas, at->indent, diag_highlight_of(severity));
    diag_put(canvas->out, title);
    DIAG_PUT(canvas->out, ": ");
    return indent + title.size + strlen(": ");
}

/* Lets the node's fixes add to the plan, and sizes the gutter for the highest line number in its
 * excerpts and fixes. A node that shows no lines keeps the previous width, so that its footer
 * lines up. With one_gutter the width never shrinks. Returns the fix that became a caption, or
 * NULL. */
static const diag_fix *prepare_rich(diag_canvas *canvas, diag_plan *plan, const diag_report *node) {
    const diag_fix *fix = node->first_fix;
    if (fix)
        fix = fix->drawing->plan(canvas, plan, node);
    if (plan->last_number > 0)
        canvas->digits = diag_max(diag_digits(plan->last_number),
                                  diag_features_of(canvas)->one_gutter ? canvas->digits : 0);
    return fix;
}

/* Draws a mark that has no source text to underline as a note. A secondary label that has a
 * position gets a header, and any other caption gets a footer. */
static void draw_mark_without_text(diag_canvas *canvas, const diag_outline *at,
                                   const diag_mark *mark) {
    diag_outline own = {diag_mark_position(mark, DIAG_UNIT_DEFAULT), .indent = at->indent};
    if (mark->source && !mark->is_primary)
        diag_draw_note(canvas, mark->caption, diag_draw_header(canvas, &own, DIAG_NOTE, false));
    else if (mark->caption.size > 0)
        diag_draw_note(canvas, mark->caption, diag_begin_rich_note(canvas, at, DIAG_NOTE, false));
}

/* Draws the note that introduces an excerpt other than the main one. In the latest layout, the
 * first caption becomes the text of that note. The caption is then removed from its mark, unless
 * the excerpt has other marks from which the reader must tell it apart. */
static void draw_excerpt_header(diag_canvas *canvas, const diag_outline *at, diag_excerpt excerpt) {
    bool uses_caption = diag_features_of(canvas)->caption_in_header;
    diag_mark *mark = excerpt.marks;
    while (uses_caption && mark->caption.size == 0 && mark < excerpt.marks + excerpt.count - 1)
        mark++;
    diag_draw_elsewhere(canvas, diag_mark_position(mark, diag_style_of(canvas)->column_unit),
                        at->indent, uses_caption ? mark->caption : diag_string(""));
    if (uses_caption && excerpt.count == 1)
        mark->caption.size = 0;
}

/* Draws all marks of the plan, grouped into excerpts. Returns the number of labels over the
 * budget. */
static size_t draw_rich_marks(diag_canvas *canvas, const diag_outline *at, diag_plan *plan) {
    /* Rails may take the cells that the text can spare, less one to set them off and one for a
     * mark after the end of a line. */
    size_t spare = diag_room_after(canvas, diag_gutter_width(canvas)) - DIAG_MIN_ROOM;
    size_t max_rails = diag_min(diag_max(spare, 3) - 2, DIAG_MAX_RAILS);
    for (size_t index = 0; index < plan->count;) {
        const diag_mark *mark = &plan->marks[index];
        if (mark->first.number == 0) {
            draw_mark_without_text(canvas, at, mark);
            index++;
            continue;
        }
        diag_excerpt excerpt =
            diag_plan_excerpt(plan, index, max_rails, diag_style_of(canvas)->context_lines);
        if (!mark->is_in_main_excerpt)
            draw_excerpt_header(canvas, at, excerpt);
        else if (diag_features_of(canvas)->code_before_end)
            excerpt.last_code_line = diag_last_code_line(plan->primary).number;
        diag_draw_excerpt(canvas, &excerpt);
        index += excerpt.count;
    }
    return plan->left_out;
}

const diag_text_format diag_rich_format = {DIAG_FORMAT_RICH, diag_begin_rich_note, draw_rich_marks,
                                           prepare_rich};
