/* Walks a report within the style's budgets, and lays each node out in the style's format. */
#include "render/render.h"

#include "render/canvas.h"

enum { LATER_ROW_INDENT = 4, NESTING_INDENT = 2 };

typedef struct renderer {
    diag_canvas canvas;
    diag_plan plan; /* of the node that is being drawn; one for all, to spare the stack */
} renderer;

/* Where a node's children go. */
typedef struct outline {
    diag_position header; /* for those with no location of their own */
    size_t depth, indent;
} outline;

static bool is_rich(const renderer *r) {
    diag_format format = diag_style_of(&r->canvas)->format;
    return format != DIAG_FORMAT_CLASSIC && format != DIAG_FORMAT_SHORT;
}

/* Starts something with no location of its own. Returns the indent for its later rows. */
static size_t begin_unplaced(renderer *r, const outline *at, diag_severity severity) {
    if (is_rich(r))
        return diag_begin_footer(&r->canvas, at->indent, diag_severity_name(severity),
                                 diag_highlight_of(severity));
    diag_draw_header(&r->canvas, at->header, severity);
    return LATER_ROW_INDENT;
}

static void draw_remark(renderer *r, const outline *at, diag_slice text) {
    diag_draw_message(&r->canvas, text, NULL, DIAG_HIGHLIGHT_PLAIN,
                      begin_unplaced(r, at, DIAG_NOTE));
    diag_end_row(&r->canvas);
}

static void draw_count(renderer *r, const outline *at, size_t count, const char *noun) {
    diag_count_text text;
    if (count > 0)
        draw_remark(r, at, diag_say_left_out(&text, count, noun));
}

/* ---- One node ---- */

static void draw_title(renderer *r, const diag_report *node, const outline *at, bool is_placed) {
    diag_canvas *canvas = &r->canvas;
    bool is_cause = node->role == DIAG_ROLE_CAUSE;
    size_t indent = LATER_ROW_INDENT;
    if (is_placed || at->depth == 0 || !is_rich(r)) {
        diag_draw_header(canvas, at->header, node->severity);
        if (is_cause)
            diag_put_string(canvas->out, "caused by: ");
    } else if (is_cause) {
        indent = diag_begin_footer(canvas, at->indent, "caused by", DIAG_HIGHLIGHT_NOTE);
    } else {
        indent = begin_unplaced(r, at, node->severity);
    }
    diag_draw_message(canvas, node->message, node->rule,
                      at->depth == 0 ? DIAG_HIGHLIGHT_EMPHASIS : DIAG_HIGHLIGHT_PLAIN, indent);
    diag_end_row(canvas);
}

/* Marks with no text to underline are notes. */
static void draw_bare_marks(renderer *r, const diag_excerpt *excerpt, const outline *at) {
    for (const diag_mark *mark = excerpt->marks; mark < excerpt->marks + excerpt->count; mark++) {
        if (mark->source && !mark->is_primary) {
            diag_draw_header(&r->canvas, diag_mark_position(mark, DIAG_UNIT_DEFAULT), DIAG_NOTE);
            diag_draw_message(&r->canvas, mark->caption, NULL, DIAG_HIGHLIGHT_PLAIN,
                              LATER_ROW_INDENT);
            diag_end_row(&r->canvas);
        } else if (mark->caption.size > 0) {
            draw_remark(r, at, mark->caption);
        }
    }
}

static void draw_excerpts(renderer *r, const outline *at) {
    diag_canvas *canvas = &r->canvas;
    size_t spare = diag_room_after(canvas, diag_gutter_width(canvas)) - DIAG_MIN_ROOM;
    size_t max_rails = diag_min(diag_max(spare, 3) - 2, DIAG_MAX_RAILS);
    for (size_t index = 0; index < r->plan.count;) {
        diag_excerpt excerpt = diag_plan_excerpt(&r->plan, index, max_rails);
        index += excerpt.count;
        if (excerpt.marks->first.number == 0) {
            draw_bare_marks(r, &excerpt, at);
            continue;
        }
        if (!excerpt.marks->is_at_home)
            diag_draw_elsewhere(
                canvas, diag_mark_position(excerpt.marks, diag_style_of(canvas)->column_unit));
        diag_draw_excerpt(canvas, &excerpt);
    }
}

/* One gutter serves the node's excerpts, its fixes and the notes below them. */
static void size_gutter(renderer *r, const diag_report *node) {
    size_t highest = diag_plan_last_number(&r->plan, diag_style_of(&r->canvas)->context_lines);
    if (node->first_fix)
        for (const diag_fix *fix = NULL; (fix = diag_report_next_fix(node, fix)) != NULL;)
            highest = diag_max(highest, diag_patch_last_number(fix));
    if (highest > 0)
        r->canvas.digits = diag_digits(highest);
}

static void draw_classic_line(diag_canvas *canvas, const diag_mark *mark) {
    diag_segment segment = diag_whole_segment(mark);
    diag_window window;
    window.source = mark->source;
    window.line = mark->first;
    window.tab_width = diag_style_of(canvas)->tab_width;
    window.room = diag_room_after(canvas, 0);
    diag_window_choose(&window, &segment, 1);
    diag_draw_window(canvas, &window);
    diag_end_row(canvas);
    diag_put_repeated(canvas->out, ' ', segment.x);
    diag_set_highlight(canvas, canvas->primary);
    diag_put_char(canvas->out, '^');
    diag_put_repeated(canvas->out, '~', segment.x_end - segment.x - 1);
    diag_end_row(canvas);
}

/* A caption takes its report's header, so it says itself where it belongs. */
static void draw_classic_caption(renderer *r, const diag_mark *mark, const outline *at) {
    diag_canvas *canvas = &r->canvas;
    diag_draw_message(canvas, mark->caption, NULL, DIAG_HIGHLIGHT_PLAIN,
                      begin_unplaced(r, at, DIAG_NOTE));
    if (mark->source && !mark->is_primary) {
        diag_put_string(canvas->out, " (at ");
        diag_put_position(canvas->out,
                          diag_mark_position(mark, diag_style_of(canvas)->column_unit));
        diag_put_string(canvas->out, ")");
    }
    diag_end_row(canvas);
}

static void draw_classic_marks(renderer *r, const outline *at) {
    if (r->plan.primary && r->plan.primary->first.number > 0)
        draw_classic_line(&r->canvas, r->plan.primary);
    for (const diag_mark *mark = r->plan.marks; mark < r->plan.marks + r->plan.count; mark++)
        if (mark->caption.size > 0)
            draw_classic_caption(r, mark, at);
}

/* Draws the node without its children, and returns where those go. */
static DIAG_NOINLINE outline draw_node(renderer *r, const diag_report *node, outline at) {
    const diag_style *style = diag_style_of(&r->canvas);
    diag_plan_marks(&r->plan, node, style->max_labels);
    bool is_placed = r->plan.primary != NULL;
    if (is_placed)
        at = (outline){diag_mark_position(r->plan.primary, style->column_unit), at.depth, 0};
    if (is_rich(r) && (r->plan.count > 0 || node->first_fix))
        size_gutter(r, node);
    r->canvas.primary = diag_highlight_of(node->severity);
    draw_title(r, node, &at, is_placed);
    if (!is_placed && at.depth > 0 && node->role != DIAG_ROLE_CAUSE)
        at.indent += NESTING_INDENT;
    if (is_rich(r) && r->plan.count > 0)
        draw_excerpts(r, &at);
    else if (style->format == DIAG_FORMAT_CLASSIC)
        draw_classic_marks(r, &at);
    if (r->plan.left_out > 0 && style->format != DIAG_FORMAT_SHORT)
        draw_count(r, &at, r->plan.left_out, "label");
    at.depth++;
    return at;
}

/* ---- Fixes ---- */

static bool is_word(diag_slice text) {
    for (size_t i = 0; i < text.size; i++) {
        char c = text.bytes[i];
        if (!diag_is_letter(c) && !diag_is_digit(c) && (unsigned char)c < 0x80 &&
            (c == '\0' || !strchr("_-.$%@", c)))
            return false;
    }
    return text.size > 0;
}

/* The new word, if the fix only swaps the underlined one; else empty. */
static diag_slice swapped_word(const diag_fix *fix) {
    const diag_edit *edit = diag_fix_edit(fix, 0);
    diag_slice word = {edit->text, edit->size};
    bool is_swap = fix->edits.count == 1 && diag_loc_equals(edit->loc, fix->report->loc) &&
                   is_word(word) && is_word(diag_loc_text(edit->loc));
    return is_swap ? word : diag_string("");
}

static void draw_fix(renderer *r, const diag_fix *fix, const outline *at) {
    diag_canvas *canvas = &r->canvas;
    diag_slice word = swapped_word(fix);
    if (diag_has_own_title(fix)) {
        diag_draw_message(canvas, fix->title, NULL, DIAG_HIGHLIGHT_PLAIN,
                          begin_unplaced(r, at, DIAG_HELP));
        if (diag_slice_find(fix->title, word) == DIAG_NONE) {
            diag_put_string(canvas->out, ": '");
            diag_put_escaped(canvas->out, word);
            diag_put_string(canvas->out, "'");
        }
        diag_end_row(canvas);
    }
    if (word.size == 0 && is_rich(r))
        diag_draw_patch(canvas, fix);
}

static DIAG_NOINLINE void draw_fixes(renderer *r, const diag_report *node, const outline *at) {
    const diag_style *style = diag_style_of(&r->canvas);
    size_t count = 0;
    if (style->format == DIAG_FORMAT_SHORT)
        return;
    for (const diag_fix *fix = NULL; (fix = diag_report_next_fix(node, fix)) != NULL;)
        if (count++ < style->max_labels)
            draw_fix(r, fix, at);
    draw_count(r, at, count - diag_min(count, style->max_labels), "alternative");
}

/* ---- The tree ---- */

/* Counts all that is below the node, but shows the last cause: the root cause matters most. */
static void draw_too_deep(renderer *r, const diag_report *node, const outline *at) {
    const diag_report *last_cause = NULL;
    size_t count = 0;
    for (const diag_report *below = node; (below = diag_report_next(node, below)) != NULL; count++)
        if (below->role == DIAG_ROLE_CAUSE)
            last_cause = below;
    draw_count(r, at, count - (last_cause != NULL), last_cause ? "cause" : "note");
    if (last_cause)
        draw_node(r, last_cause, *at);
}

/* Draws the location steps or context frames that start at `node`; returns the sibling after. */
static const diag_report *draw_run(renderer *r, const diag_report *node, const outline *at) {
    const diag_report *parent = node->parent;
    bool is_context = node->role == DIAG_ROLE_CONTEXT;
    size_t budget = is_context && parent->severity == DIAG_FATAL
                        ? SIZE_MAX
                        : diag_style_of(&r->canvas)->max_depth;
    size_t left_out = is_context ? parent->omitted_frames : diag_omitted_steps(parent);
    diag_role role = node->role;
    for (size_t drawn = 0; node && node->role == role; node = node->next_sibling) {
        if (drawn++ < budget)
            draw_node(r, node, *at);
        else
            left_out++;
    }
    draw_count(r, at, left_out, is_context ? "enclosing context" : "location");
    return node;
}

static const diag_report *skip_steps(const diag_report *child) {
    while (child && child->role == DIAG_ROLE_VIA)
        child = child->next_sibling;
    return child;
}

static void draw_tree(renderer *r, const diag_report *node, const outline *place);

/* Returns the sibling after what it drew. */
static const diag_report *draw_child(renderer *r, const diag_report *child, const outline *at) {
    if (child->role == DIAG_ROLE_CONTEXT)
        return draw_run(r, child, at);
    if (child->role == DIAG_ROLE_MISMATCH && is_rich(r)) {
        r->canvas.primary = diag_highlight_of(child->parent->severity);
        diag_draw_mismatch(&r->canvas, child, at->indent);
        return child->next_sibling->next_sibling;
    }
    draw_tree(r, child, at);
    return child->next_sibling;
}

/* Recurses no deeper than max_depth. The first notes and the fixes stay under the node's own
 * excerpt, so the steps of its location come after them. */
static void draw_tree(renderer *r, const diag_report *node, const outline *place) {
    outline at = draw_node(r, node, *place);
    bool is_too_deep = at.depth > diag_style_of(&r->canvas)->max_depth;
    const diag_report *first = is_too_deep ? NULL : node->first_child;
    const diag_report *child = skip_steps(first);
    while (child && !diag_source_of(child->loc) && child->role != DIAG_ROLE_CONTEXT)
        child = draw_child(r, child, &at);
    if (node->first_fix)
        draw_fixes(r, node, &at);
    if (first && first->role == DIAG_ROLE_VIA)
        draw_run(r, first, &at);
    while (child)
        child = draw_child(r, child, &at);
    if (is_too_deep)
        draw_too_deep(r, node, &at);
}

void diag_render_report(diag_text *out, const diag_report *report, const diag_theme *theme,
                        const char *tool_name) {
    renderer r;
    r.canvas = (diag_canvas){.out = out, .theme = theme, .tool_name = tool_name, .digits = 1};
    draw_tree(&r, report, &(outline){0});
}

void diag_render_notice(diag_text *out, const char *text, const diag_theme *theme) {
    diag_canvas canvas = {.out = out, .theme = theme};
    diag_draw_message(&canvas, diag_string(text), NULL, DIAG_HIGHLIGHT_EMPHASIS, 0);
    diag_end_row(&canvas);
}
