/* Walks a report's tree and draws it. This file decides the order of the parts and enforces the
 * style's budgets. The format's table (see format.h) draws each part. For each node the order
 * is:
 *
 *     the node's header, message and excerpt
 *     its first notes, up to the first one that has a location
 *     its fixes
 *     the macros and other steps that its location came through
 *     its remaining notes, help and causes, each with its own subtree
 *     its context frames
 */
#include "render/render.h"

#include "render/chains.h"
#include "render/format.h"

/* The cells by which a note is indented under the note that it belongs to. */
enum { NESTING_INDENT = 2 };

typedef struct renderer {
    diag_canvas canvas;
    const diag_text_format *format;
    diag_plan plan; /* of the node being drawn; it is large, so the recursion shares one */
} renderer;

/* Draws a note that the renderer itself adds, such as "3 more labels not shown". */
static void draw_own_note(renderer *r, const diag_outline *at, diag_slice text) {
    diag_draw_note(&r->canvas, text, r->format->begin_note(&r->canvas, at, DIAG_NOTE, false));
}

/* Draws the note "`count` more `noun`s not shown", unless `count` is 0. */
static void draw_omitted_count(renderer *r, const diag_outline *at, size_t count,
                               const char *noun) {
    diag_count_text text;
    if (count > 0)
        draw_own_note(r, at, diag_say_left_out(&text, "", count, noun));
}

/* Draws the message of an "included from a.h:1, from main.c:2" note, with each name relative to
 * source_root. A message that does not fit in the buffer is drawn as it is. */
static DIAG_NOINLINE void draw_relative_includes(diag_canvas *canvas, diag_slice message,
                                                 size_t indent) {
    const diag_slice from = DIAG_LITERAL(" from ");
    char buffer[2048];
    diag_text text = DIAG_TEXT_IN(buffer);
    diag_slice rest = message;
    for (size_t at; (at = diag_slice_find(rest, from)) != DIAG_NONE;) {
        diag_put_relative_name(&text, canvas->source_root, (diag_slice){rest.bytes, at});
        diag_put(&text, from);
        rest = diag_slice_from(rest, at + from.size);
    }
    diag_put_relative_name(&text, canvas->source_root, rest);
    diag_draw_message(canvas, text.failed ? message : diag_text_slice(&text), NULL,
                      DIAG_HIGHLIGHT_PLAIN, indent);
}

/* Draws the message of the short format, followed by the captions of the node's own span:
 * "wrong type: wanted an int [rule]". A caption that only repeats the message is left out. */
static DIAG_NOINLINE void draw_message_and_captions(renderer *r, const diag_report *node,
                                                    diag_highlight highlight) {
    const char *separator = node->message.size > 0 ? ": " : "";
    diag_draw_message(&r->canvas, node->message, NULL, highlight, 0);
    for (const diag_mark *mark = r->plan.marks; mark < r->plan.marks + r->plan.count; mark++) {
        if (!mark->is_primary || mark->caption.size == 0 ||
            diag_slice_equals(mark->caption, node->message))
            continue;
        diag_put_string(r->canvas.out, separator);
        diag_draw_text_row(&r->canvas, mark->caption, 0);
        separator = "; ";
    }
    diag_draw_message(&r->canvas, diag_string(""), node->rule, highlight, 0);
}

/* Draws the node's message, after a header or, for a note with no location, after whatever the
 * format starts such a note with. `r->plan` must be the plan of `node`. */
static void draw_title(renderer *r, const diag_report *node, const diag_outline *at) {
    diag_canvas *canvas = &r->canvas;
    bool is_cause = node->role == DIAG_ROLE_CAUSE;
    size_t indent = r->plan.primary || at->depth == 0
                        ? diag_draw_header(canvas, at, node->severity, is_cause)
                        : r->format->begin_note(canvas, at, node->severity, is_cause);
    diag_highlight highlight = at->depth == 0 ? DIAG_HIGHLIGHT_EMPHASIS : DIAG_HIGHLIGHT_PLAIN;
    if (canvas->source_root && node->role == DIAG_ROLE_INCLUDE)
        draw_relative_includes(canvas, node->message, indent);
    else if (diag_features_of(canvas)->short_captions && r->format->id == DIAG_FORMAT_SHORT)
        draw_message_and_captions(r, node, highlight);
    else
        diag_draw_message(canvas, node->message, node->rule, highlight, indent);
    diag_end_row(canvas);
}

/* Returns the indent for the children of `node`, which was drawn at `at` and is described by
 * `r->plan`. The children of the root are not indented. The latest layout indents all deeper
 * levels, up to about a quarter of the width. The stable layout indents only the children of a
 * note that has no location. */
static size_t indent_of_children(const renderer *r, const diag_report *node,
                                 const diag_outline *at) {
    if (at->depth == 0)
        return 0;
    if (diag_features_of(&r->canvas)->indent_all_notes)
        return diag_min(at->indent, diag_style_of(&r->canvas)->width / 4) + NESTING_INDENT;
    if (r->plan.primary)
        return 0;
    return at->indent + (node->role == DIAG_ROLE_CAUSE ? 0 : NESTING_INDENT);
}

/* Draws the header, message and excerpt of `node`, but not its children. Returns the outline at
 * which those children are to be drawn. */
static diag_outline draw_node(renderer *r, const diag_report *node, diag_outline at) {
    const diag_style *style = diag_style_of(&r->canvas);
    diag_plan_marks(&r->plan, node, style);
    if (r->plan.primary)
        at.header = diag_mark_position(r->plan.primary, style->column_unit);
    at.drawn_fix = r->format->prepare ? r->format->prepare(&r->canvas, &r->plan, node) : NULL;
    r->canvas.primary = diag_highlight_of(node->severity);
    if (at.depth > 0 || !style->omit_header)
        draw_title(r, node, &at);
    at.indent = indent_of_children(r, node, &at);
    at.depth++;
    if (r->plan.count > 0)
        draw_omitted_count(r, &at, r->format->draw_marks(&r->canvas, &at, &r->plan), "label");
    return at;
}

/* Draws up to max_labels of the node's fixes, and says how many others there are. */
static void draw_fixes(renderer *r, const diag_report *node, const diag_outline *at) {
    size_t most = diag_style_of(&r->canvas)->max_labels;
    size_t count = 0;
    for (const diag_fix *fix = NULL; (fix = diag_report_next_fix(node, fix)) != NULL;)
        if (count++ < most)
            fix->drawing->draw[r->format->id](&r->canvas, at, fix);
    draw_omitted_count(r, at, count - diag_min(count, most), "alternative");
}

/* ---- Chains ---- */

/* Draws the steps of `cycle` once, starting with `step`. If they repeat, a note says how often. */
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
    draw_own_note(r, at, diag_text_slice(&text));
}

/* Draws about `budget` steps of `chain`, half from each end. The steps in between are replaced
 * by "N more `noun`s not shown". That count includes the steps that the report never stored.
 * Returns the sibling after the chain. */
static const diag_report *draw_chain(renderer *r, diag_chain chain, size_t budget, const char *noun,
                                     const diag_outline *at) {
    /* The first and the last step are drawn even if the budget is 1. */
    size_t tail = diag_min(diag_max(budget / 2, 1), chain.tail);
    size_t head = diag_max(budget - tail, 1);
    size_t index = 0;
    size_t left_out = 0;
    for (const diag_report *step = chain.first; step != chain.end;) {
        diag_cycle cycle = diag_cycle_at(&chain, step);
        left_out += step->omitted_before;
        if (index < head || index + cycle.steps + tail > chain.length) {
            draw_omitted_count(r, at, left_out, noun);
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

/* Draws where the node's location came from: first the macros that were expanded, then the steps
 * that diag_loc_via added. Both are the node's first children, and have the same role, so the
 * depth of the expansion tells where the macros end. */
static DIAG_NOINLINE void draw_origin(renderer *r, const diag_report *node,
                                      const diag_outline *at) {
    const diag_expansion *macro = diag_expansion_of(node->loc);
    size_t macros = macro ? diag_min(macro->depth, DIAG_MAX_STEPS) : 0;
    size_t budget = diag_style_of(&r->canvas)->max_depth;
    bool folds = diag_features_of(&r->canvas)->fold_repeats;
    const diag_report *steps = draw_chain(
        r, diag_chain_at(node->first_child, DIAG_ROLE_VIA, macros, folds), budget, "macro", at);
    draw_chain(r, diag_chain_at(steps, DIAG_ROLE_VIA, SIZE_MAX, folds), budget, "location", at);
}

/* Draws the context frames, of which `first` is the innermost. A fatal report shows all of them,
 * because that report may be all that a user sends in. */
static DIAG_NOINLINE void draw_frames(renderer *r, const diag_report *first,
                                      const diag_outline *at) {
    diag_chain chain = diag_chain_at(first, DIAG_ROLE_CONTEXT, SIZE_MAX,
                                     diag_features_of(&r->canvas)->fold_repeats);
    bool is_fatal = first->parent->severity == DIAG_FATAL;
    draw_chain(r, chain, is_fatal ? SIZE_MAX : diag_style_of(&r->canvas)->max_depth,
               "enclosing context", at);
}

/* ---- The tree ---- */

static void draw_tree(renderer *r, const diag_report *node, const diag_outline *outline);

/* Returns the first cause among `sibling` and the siblings after it, or NULL. */
static const diag_report *first_cause(const diag_report *sibling) {
    while (sibling && sibling->role != DIAG_ROLE_CAUSE)
        sibling = sibling->next_sibling;
    return sibling;
}

/* Draws `node`, which is not the root, with everything below it.
 *
 * The latest layout indents each level, but a plain chain of causes reads better as a flat list.
 * So the indent is taken back for a cause that is the only cause and the last child of another
 * cause, which itself has no cause after it. At depth 1 nothing has been indented yet. */
static void draw_subtree(renderer *r, const diag_report *node, diag_outline at) {
    const diag_report *parent = node->parent;
    if (diag_features_of(&r->canvas)->indent_all_notes && at.depth > 1 &&
        parent->role == DIAG_ROLE_CAUSE && node == parent->last_added &&
        node == first_cause(parent->first_child) && !first_cause(parent->next_sibling))
        at.indent -= NESTING_INDENT;
    draw_tree(r, node, &at);
}

/* Stands in for the children of a node at max_depth. It says how many there are, and still draws
 * the innermost cause or note, since that usually matters most. */
static void draw_too_deep(renderer *r, const diag_report *node, const diag_outline *at) {
    diag_survey survey = diag_survey_below(node);
    draw_omitted_count(r, at, survey.helps, "help message");
    draw_omitted_count(r, at, survey.notes, "note");
    draw_omitted_count(r, at, survey.causes, "cause");
    if (survey.to_draw)
        draw_subtree(r, survey.to_draw, *at);
}

/* Returns true for a help whose message is the title of the fix that was drawn as a caption. */
static bool repeats_drawn_fix(const diag_report *child, const diag_outline *at) {
    return child->role == DIAG_ROLE_HELP && at->drawn_fix &&
           diag_slice_equals(child->message, at->drawn_fix->title);
}

/* Draws `child` and returns the next sibling to draw. A mismatch is two siblings, so both are
 * consumed. This skips the children that draw_origin or draw_too_deep deals with.
 *
 * It is inline, and the functions that draw chains are not, so that each level of the recursion
 * uses little stack. */
static inline const diag_report *draw_child(renderer *r, const diag_report *child,
                                            const diag_outline *at) {
    bool is_too_deep = at->depth > diag_style_of(&r->canvas)->max_depth;
    if (child->role == DIAG_ROLE_INCLUDE) {
        draw_node(r, child, *at);
    } else if (child->role == DIAG_ROLE_MISMATCH && !is_too_deep) {
        child->drawing->draw[r->format->id](&r->canvas, at, child);
        child = child->next_sibling;
    } else if (child->role != DIAG_ROLE_VIA && !is_too_deep && !repeats_drawn_fix(child, at)) {
        draw_subtree(r, child, *at);
    }
    return child->next_sibling;
}

/* Returns true for a child that brings no excerpt of its own at this point, so that whatever is
 * drawn after it still appears to belong to the parent's excerpt. */
static bool stays_under_excerpt(const diag_report *child) {
    return child->role == DIAG_ROLE_VIA ||
           (child->role != DIAG_ROLE_CONTEXT && !diag_source_of(child->loc));
}

/* Draws `node` and everything below it, in the order given at the top of this file. The
 * recursion goes down to max_depth, and from there to at most one cause and one note. */
static void draw_tree(renderer *r, const diag_report *node, const diag_outline *outline) {
    diag_outline at = draw_node(r, node, *outline);
    bool lifts_help = diag_features_of(&r->canvas)->help_first;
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
    if (child)
        draw_frames(r, child, &at);
}

/* ---- A whole report ---- */

/* Sets the width of the gutter to fit the highest line number anywhere in the report. To find
 * that number, it walks the report once without output, using the cheap short format together
 * with the real format's `prepare`, which widens the gutter as it goes. */
static void size_one_gutter(renderer *r, const diag_report *report) {
    const diag_text_format *format = r->format;
    diag_text_format sizing = diag_short_format;
    diag_text *out = r->canvas.out;
    diag_text nothing = {0};
    sizing.prepare = format->prepare;
    r->format = &sizing;
    r->canvas.out = &nothing;
    draw_tree(r, report, &(diag_outline){0});
    r->format = format;
    r->canvas.out = out;
}

/* Returns the table of the theme's format. An unknown format is drawn as the rich one. */
static const diag_text_format *format_of(const diag_theme *theme) {
    if (theme->style.format == DIAG_FORMAT_CLASSIC)
        return &diag_classic_format;
    return theme->style.format == DIAG_FORMAT_SHORT ? &diag_short_format : &diag_rich_format;
}

void diag_render_report(diag_text *out, const diag_report *report, const diag_theme *theme,
                        const diag_engine_options *options) {
    renderer r; /* an initializer would zero the whole plan */
    r.format = format_of(theme);
    r.canvas = (diag_canvas){out, theme, options->tool_name, .digits = 1};
    if (theme->features.relative_names)
        r.canvas.source_root = options->source_root;
    if (theme->features.one_gutter && r.format->prepare)
        size_one_gutter(&r, report);
    draw_tree(&r, report, &(diag_outline){0});
}

void diag_render_notice(diag_text *out, const char *text, const diag_theme *theme) {
    diag_canvas canvas = {.out = out, .theme = theme};
    diag_draw_message(&canvas, diag_string(text), NULL, DIAG_HIGHLIGHT_EMPHASIS, 0);
    diag_end_row(&canvas);
}
