/* Reads reports: the functions of <diag/inspect.h>, and the helpers that outputs use to walk a
 * tree. */
#include "diag/reports.h"

diag_slice diag_severity_word(diag_severity severity) {
    static const diag_slice names[] = {[0] = DIAG_LITERAL("report"),
                                       [DIAG_NOTE] = DIAG_LITERAL("note"),
                                       [DIAG_HELP] = DIAG_LITERAL("help"),
                                       [DIAG_REMARK] = DIAG_LITERAL("remark"),
                                       [DIAG_WARNING] = DIAG_LITERAL("warning"),
                                       [DIAG_ERROR] = DIAG_LITERAL("error"),
                                       [DIAG_FATAL] = DIAG_LITERAL("fatal error")};
    return names[(unsigned)severity <= DIAG_FATAL ? severity : 0];
}

const char *diag_rule_id(const diag_report *report) {
    return report->rule ? report->rule->id : NULL;
}

bool diag_take_group(diag_slice *groups, diag_slice *group) {
    for (group->size = 0; group->size == 0 && groups->size > 0;)
        *group = diag_trim(diag_take_until(groups, ","));
    return group->size > 0;
}

bool diag_lists_group(diag_slice groups, diag_slice name) {
    for (diag_slice group; diag_take_group(&groups, &group);)
        if (diag_slice_equals(group, name))
            return true;
    return false;
}

/* Replaces NULL by an inert report, so that every accessor has empty values to return. */
static const diag_report *or_inert(const diag_report *report) {
    return report ? report : diag_inert_report(false);
}

diag_role diag_report_role(const diag_report *report) {
    return or_inert(report)->role;
}

diag_severity diag_report_severity(const diag_report *report) {
    return or_inert(report)->severity;
}

bool diag_report_is_promoted(const diag_report *report) {
    return diag_report_role(report) == DIAG_ROLE_REPORT && report->tree->is_promoted;
}

const diag_rule *diag_report_rule(const diag_report *report) {
    return or_inert(report)->rule;
}

diag_loc diag_report_loc(const diag_report *report) {
    return or_inert(report)->loc;
}

const char *diag_report_message(const diag_report *report) {
    return or_inert(report)->message.bytes;
}

size_t diag_report_message_size(const diag_report *report) {
    return or_inert(report)->message.size;
}

size_t diag_report_omitted(const diag_report *report) {
    const diag_origin *origin = or_inert(report)->loc.origin;
    size_t steps = origin ? origin->step_count : 0;
    size_t macros = origin && origin->expansion ? origin->expansion->depth : 0;
    return or_inert(report)->omitted_frames + (steps - diag_min(steps, DIAG_MAX_STEPS)) +
           (macros - diag_min(macros, DIAG_MAX_STEPS));
}

const diag_report *diag_report_parent(const diag_report *node) {
    return or_inert(node)->parent;
}

const diag_report *diag_report_after(const diag_report *root, const diag_report *node) {
    for (; node && node != root; node = node->parent)
        if (node->next_sibling)
            return node->next_sibling;
    return NULL;
}

const diag_report *diag_report_next(const diag_report *root, const diag_report *node) {
    return node && node->first_child ? node->first_child : diag_report_after(root, node);
}

/* The next node is a child of `node` or of one of its ancestors. So the depth goes up by one, and
 * down by one for each step from `node` up to the parent of the next node. */
const diag_report *diag_next_with_depth(const diag_report *root, const diag_report *node,
                                        size_t *depth) {
    const diag_report *next = diag_report_next(root, node);
    if (!next)
        return NULL;
    for (++*depth; node != next->parent; node = node->parent)
        --*depth;
    return next;
}

const diag_label_info *diag_report_label(const diag_report *report, size_t index) {
    const diag_array *labels = &or_inert(report)->labels;
    return index < labels->count ? (const diag_label_info *)labels->items + index : NULL;
}

/* A fix's edits are sorted and checked when it is first read, which may drop the fix. */
const diag_fix *diag_report_next_fix(const diag_report *report, const diag_fix *fix) {
    diag_fix *next = fix ? fix->next : or_inert(report)->first_fix;
    while (next && !next->settle(next))
        next = next->next;
    return next;
}

const diag_fix *diag_next_fix_in_tree(const diag_report *root, const diag_fix *fix) {
    for (const diag_report *node = fix ? fix->report : root; node;
         node = diag_report_next(root, node)) {
        fix = diag_report_next_fix(node, fix);
        if (fix)
            return fix;
    }
    return NULL;
}

/* Only the first children are searched, or a node with many notes and many fixes would take
 * quadratic time. The limit leaves room for the notes of the longest chains of macros and steps. */
bool diag_has_own_title(const diag_fix *fix) {
    const diag_report *child = fix->report->first_child;
    for (size_t i = 0; child && i < 4 * (size_t)DIAG_MAX_STEPS; i++, child = child->next_sibling)
        if (child->role == DIAG_ROLE_HELP && diag_slice_equals(child->message, fix->title))
            return false;
    return !fix->is_in_help;
}

const char *diag_fix_title(const diag_fix *fix) {
    return fix ? fix->title.bytes : "";
}

diag_confidence diag_fix_confidence(const diag_fix *fix) {
    return fix ? fix->confidence : (diag_confidence)0;
}

const diag_edit *diag_fix_edit(const diag_fix *fix, size_t index) {
    if (!fix || index >= fix->edits.count)
        return NULL;
    return &((const diag_numbered_edit *)fix->edits.items)[index].edit;
}
