/* The one walk over a report. It decides the order of the parts and keeps to the style's budgets;
 * the format's table draws each part. */
#include "render/render.h"

#include "render/chains.h"
#include "render/format.h"

enum { NESTING_INDENT = 2 };

typedef struct renderer {
    diag_canvas canvas;
    const diag_text_format *format;
    bool repeats_frames, repeats_includes; /* of the report before, so they are left out */
    bool leaves_frames; /* it has none, and must not seem to repeat those of the report before */
    diag_plan plan;     /* of the node being drawn; it is large, so the recursion shares one */
} renderer;

static void draw_remark(renderer *r, const diag_outline *at, diag_slice text) {
    diag_draw_note(&r->canvas, text, r->format->begin_note(&r->canvas, at, DIAG_NOTE, false));
}

/* Says how many of `noun` a budget left out, if any. */
static void draw_count(renderer *r, const diag_outline *at, size_t count, const char *noun) {
    diag_count_text text;
    if (count > 0)
        draw_remark(r, at, diag_say_left_out(&text, "", count, noun));
}

static void draw_title(renderer *r, const diag_report *node, const diag_outline *at) {
    bool is_cause = node->role == DIAG_ROLE_CAUSE;
    size_t indent = r->plan.primary || at->depth == 0
                        ? diag_draw_header(&r->canvas, at, node->severity, is_cause)
                        : r->format->begin_note(&r->canvas, at, node->severity, is_cause);
    diag_draw_message(&r->canvas, node->message, node->rule,
                      at->depth == 0 ? DIAG_HIGHLIGHT_EMPHASIS : DIAG_HIGHLIGHT_PLAIN, indent);
    diag_end_row(&r->canvas);
}

/* Returns the indent of the node's children. The stable layout sets in only those of a note that
 * has no location. The latest sets in all, up to a quarter of the width. */
static size_t indent_below(const renderer *r, const diag_report *node, const diag_outline *at) {
    if (at->depth == 0)
        return 0;
    if (diag_is_latest(&r->canvas))
        return diag_min(at->indent, diag_style_of(&r->canvas)->width / 4) + NESTING_INDENT;
    if (r->plan.primary)
        return 0;
    return at->indent + (node->role == DIAG_ROLE_CAUSE ? 0 : NESTING_INDENT);
}

/* Draws the node without its children, and returns where those go. */
static diag_outline draw_node(renderer *r, const diag_report *node, diag_outline at) {
    const diag_style *style = diag_style_of(&r->canvas);
    diag_plan_marks(&r->plan, node, style);
    if (r->plan.primary)
        at.header = diag_mark_position(r->plan.primary, style->column_unit);
    at.drawn_fix = r->format->prepare ? r->format->prepare(&r->canvas, &r->plan, node) : NULL;
    r->canvas.primary = diag_highlight_of(node->severity);
    draw_title(r, node, &at);
    at.indent = indent_below(r, node, &at);
    at.depth++;
    if (r->plan.count > 0)
        draw_count(r, &at, r->format->draw_marks(&r->canvas, &at, &r->plan), "label");
    return at;
}

static void draw_fixes(renderer *r, const diag_report *node, const diag_outline *at) {
    size_t most = diag_style_of(&r->canvas)->max_labels;
    size_t count = 0;
    for (const diag_fix *fix = NULL; (fix = diag_report_next_fix(node, fix)) != NULL;)
        if (count++ < most)
            fix->drawing->draw[r->format->id](&r->canvas, at, fix);
    draw_count(r, at, count - diag_min(count, most), "alternative");
}

/* ---- Chains ---- */

static void draw_cycle(renderer *r, const diag_report *step, diag_cycle cycle,
                       const diag_outline *at) {
    for (size_t i = 0; i < cycle.steps; i++, step = step->next_sibling)
        draw_node(r, step, *at);
    if (cycle.times == 1)
        return;
    diag_count_text count;
    diag_text text = DIAG_TEXT_IN(count.bytes);
    if (cycle.steps > 1)
        diag_text_printf(&text, "the last %zu steps, ", cycle.steps);
    diag_text_printf(&text, "%zu times in a row", cycle.times);
    draw_remark(r, at, diag_text_slice(&text));
}

/* Draws `budget` steps, from both ends, and counts the rest as so many of `noun` where they belong.
 * Returns the sibling after the chain. */
static const diag_report *draw_chain(renderer *r, diag_chain chain, size_t budget, const char *noun,
                                     const diag_outline *at) {
    size_t tail = diag_min(diag_max(budget / 2, 1), chain.tail);
    size_t head = diag_max(budget - tail, 1);
    size_t index = 0;
    size_t left_out = 0;
    for (const diag_report *step = chain.first; step != chain.end;) {
        diag_cycle cycle = diag_cycle_at(&chain, step);
        left_out += step->omitted_before;
        if (index < head || index + cycle.steps + tail > chain.length) {
            draw_count(r, at, left_out, noun);
            draw_cycle(r, step, cycle, at);
            left_out = 0;
        } else {
            left_out += cycle.steps * cycle.times;
        }
        index += cycle.steps;
        step = cycle.after;
    }
    return chain.end;
}

/* A node's first children are the macros that its location came from, and then its steps. */
static DIAG_NOINLINE void draw_origin(renderer *r, const diag_report *node,
                                      const diag_outline *at) {
    const diag_expansion *macro = diag_expansion_of(node->loc);
    size_t macros = macro ? diag_min(macro->depth, DIAG_MAX_STEPS) : 0;
    size_t budget = diag_style_of(&r->canvas)->max_depth;
    bool folds = diag_is_latest(&r->canvas);
    const diag_report *steps = draw_chain(
        r, diag_chain_at(node->first_child, DIAG_ROLE_VIA, macros, folds), budget, "macro", at);
    draw_chain(r, diag_chain_at(steps, DIAG_ROLE_VIA, SIZE_MAX, folds), budget, "location", at);
}

static DIAG_NOINLINE void draw_frames(renderer *r, const diag_report *first,
                                      const diag_outline *at) {
    diag_chain chain =
        diag_chain_at(first, DIAG_ROLE_CONTEXT, SIZE_MAX, diag_is_latest(&r->canvas));
    bool is_fatal = first->parent->severity == DIAG_FATAL;
    draw_chain(r, chain, is_fatal ? SIZE_MAX : diag_style_of(&r->canvas)->max_depth,
               "enclosing context", at);
}

/* ---- The tree ---- */

static void draw_tree(renderer *r, const diag_report *node, const diag_outline *place);

static const diag_report *first_cause(const diag_report *sibling) {
    while (sibling && sibling->role != DIAG_ROLE_CAUSE)
        sibling = sibling->next_sibling;
    return sibling;
}

/* In the latest layout a chain of causes stays at one indent, as long as it does not fork. */
static void draw_below(renderer *r, const diag_report *node, diag_outline at) {
    const diag_report *parent = node->parent;
    if (diag_is_latest(&r->canvas) && parent->role == DIAG_ROLE_CAUSE &&
        node == parent->last_added && node == first_cause(parent->first_child) &&
        !first_cause(parent->next_sibling))
        at.indent -= NESTING_INDENT;
    draw_tree(r, node, &at);
}

/* Counts what is below the node, but shows where it ends: a root cause matters most. */
static void draw_too_deep(renderer *r, const diag_report *node, const diag_outline *at) {
    diag_depths depths = diag_survey_below(node);
    draw_count(r, at, depths.helps, "help message");
    draw_count(r, at, depths.notes, "note");
    draw_count(r, at, depths.causes, "cause");
    if (depths.end)
        draw_below(r, depths.end, *at);
}

/* True for a help that only repeats the title of the fix beside its parent's span. */
static bool is_drawn_already(const diag_report *child, const diag_outline *at) {
    return child->role == DIAG_ROLE_HELP && at->drawn_fix &&
           diag_slice_equals(child->message, at->drawn_fix->title);
}

/* Draws a child, unless draw_origin or draw_too_deep has it. Returns the next one to draw.
 * It is inline, and the drawing of chains is not, so that each level of a tree takes little stack.
 */
static inline const diag_report *draw_child(renderer *r, const diag_report *child,
                                            const diag_outline *at) {
    bool is_too_deep = at->depth > diag_style_of(&r->canvas)->max_depth;
    if (child->role == DIAG_ROLE_INCLUDE) {
        if (at->depth > 1 || !r->repeats_includes)
            draw_node(r, child, *at);
    } else if (child->role == DIAG_ROLE_MISMATCH && !is_too_deep) {
        child->drawing->draw[r->format->id](&r->canvas, at, child);
        child = child->next_sibling;
    } else if (child->role != DIAG_ROLE_VIA && !is_too_deep && !is_drawn_already(child, at)) {
        draw_below(r, child, *at);
    }
    return child->next_sibling;
}

static bool stays_under_excerpt(const diag_report *child) {
    return child->role == DIAG_ROLE_VIA ||
           (child->role != DIAG_ROLE_CONTEXT && !diag_source_of(child->loc));
}

/* The first notes and the fixes stay right under the node's own excerpt; in the latest layout all
 * its help does. The recursion goes to max_depth, and from there to at most a cause and a note. */
static void draw_tree(renderer *r, const diag_report *node, const diag_outline *place) {
    diag_outline at = draw_node(r, node, *place);
    bool lifts_help = diag_is_latest(&r->canvas);
    const diag_report *child = node->first_child;
    while (child && stays_under_excerpt(child))
        child = draw_child(r, child, &at);
    for (const diag_report *later = child; later && lifts_help; later = later->next_sibling)
        if (later->role == DIAG_ROLE_HELP)
            draw_child(r, later, &at);
    if (node->first_fix && node->first_fix->drawing->draw[r->format->id] && !at.drawn_fix)
        draw_fixes(r, node, &at);
    if (node->first_child && node->first_child->role == DIAG_ROLE_VIA)
        draw_origin(r, node, &at);
    while (child && child->role != DIAG_ROLE_CONTEXT)
        child = lifts_help && child->role == DIAG_ROLE_HELP ? child->next_sibling
                                                            : draw_child(r, child, &at);
    if (at.depth > diag_style_of(&r->canvas)->max_depth)
        draw_too_deep(r, node, &at);
    if (child && (at.depth > 1 || !r->repeats_frames))
        draw_frames(r, child, &at);
    if (at.depth == 1 && r->leaves_frames)
        draw_remark(r, &at, diag_string("outside the context of the report before"));
}

/* ---- A whole report ---- */

/* A fatal report always has its context: it may be all that a user sends in. The file counts too,
 * since a frame may have no location, and each file may have a function of that name. */
static void compare_with_previous(renderer *r, const diag_report *report, diag_history *previous) {
    const char *file = diag_source_name(diag_outermost_source(diag_source_of(report->loc)));
    diag_history now = {diag_hash_slice(0, diag_string(file)),
                        diag_chain_hash(report, DIAG_ROLE_CONTEXT),
                        diag_chain_hash(report, DIAG_ROLE_INCLUDE)};
    bool may_repeat = report->severity != DIAG_FATAL && now.file == previous->file;
    r->repeats_frames = may_repeat && now.frames == previous->frames;
    r->repeats_includes = may_repeat && now.includes == previous->includes;
    r->leaves_frames = may_repeat && now.frames == 0 && previous->frames != 0;
    *previous = now;
}

/* One gutter serves the whole report. To size it, the report is walked once with the short format's
 * table, this format's `prepare`, and a text that holds nothing. */
static void size_one_gutter(renderer *r, const diag_report *report) {
    const diag_text_format *format = r->format;
    diag_text_format sizing = diag_short_format;
    diag_text nothing = {0};
    sizing.prepare = format->prepare;
    r->format = &sizing;
    r->canvas.out = &nothing;
    draw_tree(r, report, &(diag_outline){0});
    r->format = format;
    r->canvas.out = NULL; /* `nothing` ends here */
}

static void draw_latest(renderer *r, const diag_report *report, diag_history *previous) {
    diag_text *out = r->canvas.out;
    compare_with_previous(r, report, previous);
    if (r->format->prepare)
        size_one_gutter(r, report);
    diag_guard guard;
    diag_guard_init(&guard, out, r->canvas.digits);
    r->canvas.guard = &guard;
    r->canvas.out = &guard.row;
    draw_tree(r, report, &(diag_outline){0});
}

/* A format that this release does not know is drawn as the rich one. */
static const diag_text_format *format_of(const diag_theme *theme) {
    if (theme->style.format == DIAG_FORMAT_CLASSIC)
        return &diag_classic_format;
    return theme->style.format == DIAG_FORMAT_SHORT ? &diag_short_format : &diag_rich_format;
}

void diag_render_report(diag_text *out, const diag_report *report, diag_theme *theme,
                        const char *tool_name) {
    renderer r; /* an initializer would zero the whole plan */
    r.format = format_of(theme);
    r.canvas = (diag_canvas){out, theme, tool_name, .digits = 1};
    r.repeats_frames = r.repeats_includes = r.leaves_frames = false;
    if (diag_is_latest(&r.canvas))
        draw_latest(&r, report, &theme->previous);
    else
        draw_tree(&r, report, &(diag_outline){0});
}

void diag_render_notice(diag_text *out, const char *text, const diag_theme *theme) {
    diag_canvas canvas = {.out = out, .theme = theme};
    diag_draw_message(&canvas, diag_string(text), NULL, DIAG_HIGHLIGHT_EMPHASIS, 0);
    diag_end_row(&canvas);
}
