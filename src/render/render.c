/* The one walk over a report. It decides the order of the parts and keeps to the style's budgets;
 * the format's table draws each part. */
#include "render/render.h"

#include "render/format.h"

enum { NESTING_INDENT = 2 };

typedef struct renderer {
    diag_canvas canvas;
    const diag_text_format *format;
    diag_plan plan; /* of the node being drawn; it is large, so the recursion shares one */
} renderer;

/* Says how many of `noun` a budget left out, if any. */
static void draw_count(renderer *r, const diag_outline *at, size_t count, const char *noun) {
    diag_count_text text;
    if (count > 0)
        diag_draw_note(&r->canvas, diag_say_left_out(&text, "", count, noun),
                       r->format->begin_note(&r->canvas, at, DIAG_NOTE, false));
}

static void draw_title(renderer *r, const diag_report *node, const diag_outline *at) {
    bool is_cause = node->role == DIAG_ROLE_CAUSE;
    size_t indent = r->plan.primary || at->depth == 0
                        ? diag_draw_header(&r->canvas, at->header, node->severity, is_cause)
                        : r->format->begin_note(&r->canvas, at, node->severity, is_cause);
    diag_draw_message(&r->canvas, node->message, node->rule,
                      at->depth == 0 ? DIAG_HIGHLIGHT_EMPHASIS : DIAG_HIGHLIGHT_PLAIN, indent);
    diag_end_row(&r->canvas);
}

/* Draws the node without its children, and returns where those go. */
static diag_outline draw_node(renderer *r, const diag_report *node, diag_outline at) {
    const diag_style *style = diag_style_of(&r->canvas);
    diag_plan_marks(&r->plan, node, style->max_labels);
    if (r->plan.primary)
        at = (diag_outline){diag_mark_position(r->plan.primary, style->column_unit), at.depth, 0};
    if (r->format->size_gutter)
        r->format->size_gutter(&r->canvas, &r->plan, node);
    r->canvas.primary = diag_highlight_of(node->severity);
    draw_title(r, node, &at);
    if (!r->plan.primary && at.depth > 0 && node->role != DIAG_ROLE_CAUSE)
        at.indent += NESTING_INDENT;
    if (r->format->draw_marks && r->plan.count > 0) {
        r->format->draw_marks(&r->canvas, &at, &r->plan);
        draw_count(r, &at, r->plan.left_out, "label");
    }
    at.depth++;
    return at;
}

static void draw_fixes(renderer *r, const diag_report *node, const diag_outline *at) {
    size_t most = diag_style_of(&r->canvas)->max_labels;
    size_t count = 0;
    for (const diag_fix *fix = NULL; (fix = diag_report_next_fix(node, fix)) != NULL;)
        if (count++ < most)
            r->format->draw_fix(&r->canvas, at, fix);
    draw_count(r, at, count - diag_min(count, most), "alternative");
}

/* Counts all that is below the node, but shows the last cause: the root cause matters most. */
static void draw_too_deep(renderer *r, const diag_report *node, const diag_outline *at) {
    const diag_report *last_cause = NULL;
    size_t count = 0;
    for (const diag_report *below = node; (below = diag_report_next(node, below)) != NULL; count++)
        if (below->role == DIAG_ROLE_CAUSE)
            last_cause = below;
    draw_count(r, at, count - (last_cause != NULL), last_cause ? "cause" : "note");
    if (last_cause)
        draw_node(r, last_cause, *at);
}

/* Draws the location steps or context frames that start at `node`. Returns the next sibling. */
static const diag_report *draw_chain(renderer *r, const diag_report *node, const diag_outline *at) {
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

static void draw_tree(renderer *r, const diag_report *node, const diag_outline *place);

/* Draws `child`, with any siblings that belong with it. Returns the next sibling. */
static const diag_report *draw_child(renderer *r, const diag_report *child,
                                     const diag_outline *at) {
    if (child->role == DIAG_ROLE_CONTEXT)
        return draw_chain(r, child, at);
    if (child->role == DIAG_ROLE_MISMATCH && r->format->draw_mismatch) {
        r->format->draw_mismatch(&r->canvas, child, at->indent);
        return child->next_sibling->next_sibling;
    }
    draw_tree(r, child, at);
    return child->next_sibling;
}

/* Recurses no deeper than max_depth. A node's first children are the steps of its location. They
 * are drawn later, so that its first notes and its fixes stay right under its own excerpt. */
static void draw_tree(renderer *r, const diag_report *node, const diag_outline *place) {
    diag_outline at = draw_node(r, node, *place);
    bool is_too_deep = at.depth > diag_style_of(&r->canvas)->max_depth;
    const diag_report *first = is_too_deep ? NULL : node->first_child;
    const diag_report *child = first;
    while (child && child->role == DIAG_ROLE_VIA)
        child = child->next_sibling;
    while (child && !diag_source_of(child->loc) && child->role != DIAG_ROLE_CONTEXT)
        child = draw_child(r, child, &at);
    if (node->first_fix && r->format->draw_fix)
        draw_fixes(r, node, &at);
    if (first && first->role == DIAG_ROLE_VIA)
        draw_chain(r, first, &at);
    while (child)
        child = draw_child(r, child, &at);
    if (is_too_deep)
        draw_too_deep(r, node, &at);
}

/* A format that this release does not know is drawn as the rich one. */
static const diag_text_format *format_of(const diag_theme *theme) {
    if (theme->style.format == DIAG_FORMAT_CLASSIC)
        return &diag_classic_format;
    return theme->style.format == DIAG_FORMAT_SHORT ? &diag_short_format : &diag_rich_format;
}

void diag_render_report(diag_text *out, const diag_report *report, const diag_theme *theme,
                        const char *tool_name) {
    renderer r; /* an initializer would zero the whole plan */
    r.format = format_of(theme);
    r.canvas = (diag_canvas){out, theme, tool_name, r.format->escapes_newlines, .digits = 1};
    draw_tree(&r, report, &(diag_outline){0});
}

void diag_render_notice(diag_text *out, const char *text, const diag_theme *theme) {
    diag_canvas canvas = {out, theme, .escapes_newlines = format_of(theme)->escapes_newlines};
    diag_draw_message(&canvas, diag_string(text), NULL, DIAG_HIGHLIGHT_EMPHASIS, 0);
    diag_end_row(&canvas);
}
