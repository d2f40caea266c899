/* Finds the repetitions in a chain, and summarises deep nesting. chains.h explains the terms. */
#include "render/chains.h"

/* The most steps in a cycle that is recognised. */
enum { LONGEST_CYCLE = 4 };

/* Returns true if `step` is in the chain, and no steps were dropped between it and the one
 * before. */
static bool follows_directly(const diag_chain *chain, const diag_report *step) {
    return step != chain->end && step->omitted_before == 0;
}

static bool is_same_step(const diag_report *a, const diag_report *b) {
    return diag_loc_equals(a->loc, b->loc) && diag_slice_equals(a->message, b->message);
}

/* For each possible length, `again` is the step that far after `step`. Two cursors then move on
 * from `step` and `again` while their steps are the same. Each time they have covered the whole
 * length, the cycle has occurred once more. */
diag_cycle diag_cycle_at(const diag_chain *chain, const diag_report *step) {
    const diag_report *again = step->next_sibling;
    for (size_t steps = 1; chain->folds && steps <= LONGEST_CYCLE && follows_directly(chain, again);
         steps++) {
        diag_cycle cycle = {steps, 1, again};
        const diag_report *earlier = step;
        const diag_report *later = again;
        for (size_t same = 1; follows_directly(chain, later) && is_same_step(earlier, later);
             same++) {
            earlier = earlier->next_sibling;
            later = later->next_sibling;
            if (same % steps == 0)
                cycle = (diag_cycle){steps, cycle.times + 1, later};
        }
        if (cycle.times > 1)
            return cycle;
        again = again->next_sibling;
    }
    return (diag_cycle){1, 1, step->next_sibling};
}

diag_chain diag_chain_at(const diag_report *first, diag_role role, size_t most, bool folds) {
    diag_chain chain = {first, first, folds, 0, 0};
    for (; chain.end && chain.end->role == role && most > 0; most--)
        chain.end = chain.end->next_sibling;
    for (const diag_report *step = first; step != chain.end;) {
        diag_cycle cycle = diag_cycle_at(&chain, step);
        chain.length += cycle.steps;
        chain.tail = (step->omitted_before > 0 ? 0 : chain.tail) + cycle.steps;
        step = cycle.after;
    }
    return chain;
}

/* Returns the last cause below `root`. If there is no cause, returns the note that is deeper
 * than all other notes, or NULL if several are equally deep. */
static const diag_report *descendant_to_draw(const diag_report *root) {
    const diag_report *last_cause = NULL;
    const diag_report *deepest_note = NULL;
    size_t deepest = 0;
    size_t depth = 0;
    const diag_report *next = root;
    while ((next = diag_next_with_depth(root, next, &depth)) != NULL) {
        if (next->role == DIAG_ROLE_CAUSE)
            last_cause = next;
        if (next->role == DIAG_ROLE_NOTE && depth >= deepest) {
            deepest_note = depth > deepest ? next : NULL;
            deepest = depth;
        }
    }
    return last_cause ? last_cause : deepest_note;
}

diag_survey diag_survey_below(const diag_report *node) {
    diag_survey survey = {.to_draw = descendant_to_draw(node)};
    for (const diag_report *below = node->first_child; below;) {
        if (below == survey.to_draw) {
            below = diag_report_after(node, below);
            continue;
        }
        survey.causes += below->role == DIAG_ROLE_CAUSE;
        survey.notes += below->role == DIAG_ROLE_NOTE || below->role == DIAG_ROLE_MISMATCH;
        survey.helps += below->role == DIAG_ROLE_HELP;
        below = diag_report_next(node, below);
    }
    return survey;
}
