/* Assigns each actual to one of its candidates, which are the groups of directives that match it.
 *
 * Taking the first candidate would make the result depend on the order of the directives. Suppose
 * that the directives are {{o}} and {{boom}}, and the reports are "boom" and "other". If "boom" is
 * assigned to {{o}}, then "other" finds its only candidate full. The test should still pass, by
 * moving "boom" to {{boom}} to make room.
 *
 * This is maximum bipartite matching, and such a chain of moves is called an augmenting path. */
#include "verify/verifier.h"

/* The state of the breadth-first searches for augmenting paths. */
typedef struct matcher {
    size_t search;     /* the current search has visited the groups with this last_search */
    bool fills_to_max; /* a group is full at its max_count; if false, at its min_count */
    diag_group queue;  /* a dummy head for the queue of full groups that are still to be explored */
    diag_group *queue_end;
} matcher;

/* Visits the actual's candidates that this search has not reached yet. Returns the first that has
 * room, or NULL. The full ones that it passes are added to the queue. */
static diag_group *visit_candidates(matcher *m, diag_actual *actual) {
    for (size_t i = 0; i < actual->candidates.count; i++) {
        diag_group *group = ((diag_group **)actual->candidates.items)[i];
        if (group->last_search == m->search)
            continue;
        group->last_search = m->search;
        group->reached_from = actual;
        if (group->assigned.count < (m->fills_to_max ? group->max_count : group->min_count))
            return group;
        group->next_in_queue = NULL;
        m->queue_end->next_in_queue = group;
        m->queue_end = group;
    }
    return NULL;
}

/* Searches for a group with room that `actual` can reach: either one of its own candidates, or a
 * candidate of an actual that could move out of the way. Returns NULL if there is none. The path
 * back to `actual` is left in the `reached_from` of each group. */
static diag_group *find_group_with_room(matcher *m, diag_actual *actual) {
    m->queue.next_in_queue = NULL;
    m->queue_end = &m->queue;
    diag_group *found = visit_candidates(m, actual);
    for (diag_group *full = m->queue.next_in_queue; full && !found; full = full->next_in_queue) {
        for (size_t i = 0; i < full->assigned.count && !found; i++) {
            /* Rotate the list, so that the next search starts with an actual that was not tried. */
            diag_actual *occupant = diag_list_take(&full->assigned);
            diag_list_append(&full->assigned, &occupant->link);
            found = visit_candidates(m, occupant);
        }
    }
    return found;
}

/* Makes the moves of the path that ends at `group`, which has room. The actual that reached `group`
 * moves into it, which makes room in the group that it left, and so on back to the actual that had
 * no group. */
static void move_actuals_along_path(diag_group *group) {
    while (group) {
        diag_actual *actual = group->reached_from;
        diag_group *vacated = actual->group;
        if (vacated)
            diag_list_remove(&vacated->assigned, &actual->link);
        diag_list_append(&group->assigned, &actual->link);
        actual->group = group;
        group = vacated;
    }
}

/* Assigns as many as possible of the unassigned actuals whose is_required equals `are_required`.
 * An actual that has a group may be moved to another, but never loses it. */
static void assign_actuals(const diag_verifier *v, matcher *m, bool are_required,
                           bool fills_to_max) {
    m->search++;
    m->fills_to_max = fills_to_max;
    DIAG_ITEMS (diag_actual, actual, v->actuals) {
        if (actual->group || actual->is_required != are_required)
            continue;
        /* After a failed search, the groups that it visited still lead to no room. Keeping the
         * number of the search saves the next one from visiting them again. */
        diag_group *found = find_group_with_room(m, actual);
        if (found) {
            move_actuals_along_path(found);
            m->search++;
        }
    }
}

void diag_match_directives(diag_verifier *v) {
    /* Required actuals first meet the minimum counts, and then use any room that is left. Optional
     * actuals, such as helps, are needed only where a minimum is still not met. */
    matcher m = {0};
    assign_actuals(v, &m, true, false);
    assign_actuals(v, &m, true, true);
    assign_actuals(v, &m, false, false);

    /* Share each group's actuals among its directives, in order, giving each up to its minimum. */
    DIAG_ITEMS (diag_directive, d, v->directives) {
        if (d->group) {
            d->matched = diag_min(d->group->assigned.count - d->group->credited, d->min_count);
            d->group->credited += d->matched;
        }
    }
}
