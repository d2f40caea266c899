/* Matches reports with directives: a full matching, by augmenting paths, so that a vague directive
 * never takes the report that a precise one needs. */
#include "verify/verifier.h"

/* Equal directives, as one with their counts added. */
typedef struct diag_group {
    const diag_directive *first;
    uint64_t least, most;
    size_t shared;   /* how many of those it took are credited to its directives so far */
    diag_list taken; /* of diag_actual */
    const diag_actual *last_linked; /* so that no report lists the group twice */
    size_t search;                  /* the number of the search that last reached it */
    diag_actual *reached_from;      /* in that search */
    struct diag_group *next_in_queue;
    struct diag_group *shorter; /* in its bucket, the one with the longest start of its text */
} diag_group;

typedef struct matcher {
    diag_verifier *v;
    diag_group *groups, *groups_end; /* by place, severity, is_regex and text */
    size_t search;                   /* the number of the current search */
    bool up_to_most;         /* a group has room until it has its most, and else its least */
    diag_group queue, *last; /* the head and the end of the groups that the search has to visit */
} matcher;

bool diag_says(const diag_verifier *v, const diag_directive *directive, const diag_actual *actual) {
    if (directive->is_regex)
        return v->options.regex_match(v->options.regex_context, directive->text.bytes,
                                      actual->text.bytes);
    return v->options.exact ? diag_slice_equals(actual->text, directive->text)
                            : diag_slice_find(actual->text, directive->text) != DIAG_NONE;
}

/* ---- Groups ---- */

/* A bucket is all the directives that differ only in their text and count. */
static int compare_buckets(const diag_directive *a, const diag_directive *b) {
    int order = diag_file_line_compare(&a->where, &b->where);
    if (order == 0)
        order = diag_order(a->severity, b->severity);
    return order != 0 ? order : a->is_regex - b->is_regex;
}

static int compare_directives(const void *left, const void *right) {
    const diag_directive *a = *(const diag_directive *const *)left;
    const diag_directive *b = *(const diag_directive *const *)right;
    int order = compare_buckets(a, b);
    return order != 0 ? order : diag_slice_compare(a->text, b->text);
}

/* Of `group` and those shorter than it, the first whose text starts that of `d`; or NULL. */
static diag_group *longest_start(diag_group *group, const diag_directive *d) {
    while (group && !diag_starts_with(d->text, group->first->text))
        group = group->shorter;
    return group && compare_buckets(group->first, d) == 0 ? group : NULL;
}

static void make_groups(matcher *m, diag_directive **sorted) {
    size_t count = 0;
    DIAG_ITEMS (diag_directive, d, m->v->directives)
        if (d->severity != 0 && !d->fault)
            sorted[count++] = d;
    qsort(sorted, count, sizeof(diag_directive *), compare_directives);
    diag_group *group = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!group || compare_directives(&sorted[i - 1], &sorted[i]) != 0) {
            *m->groups_end = (diag_group){sorted[i], .shorter = longest_start(group, sorted[i])};
            group = m->groups_end++;
        }
        sorted[i]->group = group;
        group->first = sorted[i] < group->first ? sorted[i] : group->first;
        group->least += sorted[i]->least;
        group->most += sorted[i]->most;
    }
}

/* ---- Which groups each report could go to ---- */

static bool is_before(const void *group, const void *directive) {
    return compare_directives(&((const diag_group *)group)->first, &directive) < 0;
}

static diag_group *first_not_before(const matcher *m, const diag_directive *key) {
    size_t count = (size_t)(m->groups_end - m->groups);
    return m->groups + diag_partition_point(m->groups, count, sizeof(diag_group), is_before, key);
}

static void link_if_said(const diag_verifier *v, diag_actual *actual, diag_group *group) {
    if (group->last_linked == actual || !diag_says(v, group->first, actual))
        return;
    group->last_linked = actual;
    actual->matched_by = actual->matched_by ? actual->matched_by : group->first;
    diag_arena_push(v->arena, &actual->groups, &group, sizeof(diag_group *));
}

/* The first few texts are tried one by one, as all expressions must be. If there are more, each
 * tail of the message is looked up: a text that starts it also starts the last text before it. */
static void link_bucket(const matcher *m, diag_actual *actual, diag_file_line where,
                        bool is_regex) {
    enum { FEW = 8 };
    diag_directive key = {
        .where = where, .severity = actual->severity, .is_regex = is_regex, .text = {"", 0}};
    diag_group *group = first_not_before(m, &key);
    for (size_t tried = 0; is_regex || tried < FEW; tried++, group++) {
        if (group == m->groups_end || compare_buckets(group->first, &key) != 0)
            return;
        link_if_said(m->v, actual, group);
    }
    for (size_t at = 0; at < actual->text.size; at++) {
        /* With its NUL, the tail comes after a text that equals it. */
        key.text = (diag_slice){actual->text.bytes + at, actual->text.size - at + 1};
        group = first_not_before(m, &key);
        for (group = group > m->groups ? longest_start(group - 1, &key) : NULL; group;
             group = group->shorter)
            link_if_said(m->v, actual, group);
    }
}

static void link_actual(const matcher *m, diag_actual *actual) {
    for (int is_regex = 0; is_regex < 2; is_regex++) {
        link_bucket(m, actual, actual->where, is_regex);
        link_bucket(m, actual, (diag_file_line){DIAG_IN_FILE, actual->where.file, 0}, is_regex);
        link_bucket(m, actual, (diag_file_line){DIAG_ANYWHERE, {"", 0}, 0}, is_regex);
    }
}

/* ---- Augmenting paths ---- */

/* Each report on the path moves one group on. */
static void shift_along_path(diag_group *group) {
    while (group) {
        diag_actual *actual = group->reached_from;
        diag_group *left = actual->group;
        if (left)
            diag_list_remove(&left->taken, &actual->link);
        diag_list_append(&group->taken, &actual->link);
        actual->group = group;
        group = left;
    }
}

/* Returns a group of the report's that has room, and queues the others. */
static diag_group *visit_groups(matcher *m, diag_actual *actual) {
    for (size_t i = 0; i < actual->groups.count; i++) {
        diag_group *group = ((diag_group **)actual->groups.items)[i];
        if (group->search == m->search)
            continue;
        group->search = m->search;
        group->reached_from = actual;
        if (group->taken.count < (m->up_to_most ? group->most : group->least))
            return group;
        group->next_in_queue = NULL;
        m->last = m->last->next_in_queue = group;
    }
    return NULL;
}

/* The search is breadth first. After a failure its marks stay, since those groups still lead
 * nowhere. A report that was tried goes to the back, so that the next search tries others first. */
static void place_actual(matcher *m, diag_actual *actual) {
    m->queue.next_in_queue = NULL;
    m->last = &m->queue;
    diag_group *found = visit_groups(m, actual);
    for (diag_group *group = m->queue.next_in_queue; group && !found;
         group = group->next_in_queue) {
        for (size_t i = 0; i < group->taken.count && !found; i++) {
            diag_actual *taken = diag_list_take(&group->taken);
            diag_list_append(&group->taken, &taken->link);
            found = visit_groups(m, taken);
        }
    }
    shift_along_path(found);
    m->search += found != NULL;
}

static void place_actuals(matcher *m, bool are_required, bool up_to_most) {
    m->search++;
    m->up_to_most = up_to_most;
    DIAG_ITEMS (diag_actual, actual, m->v->actuals)
        if (!actual->group && actual->is_required == are_required)
            place_actual(m, actual);
}

void diag_match_directives(diag_verifier *v) {
    size_t count = v->directives.count;
    diag_directive **sorted = diag_arena_array(v->arena, count, sizeof(diag_directive *));
    diag_group *groups = diag_arena_array(v->arena, count, sizeof(diag_group));
    if (!sorted || !groups)
        return;
    matcher m = {.v = v, .groups = groups, .groups_end = groups};
    make_groups(&m, sorted);
    DIAG_ITEMS (diag_actual, actual, v->actuals)
        link_actual(&m, actual);
    /* Required reports meet the least counts, then use any room left; optional ones fill gaps. */
    place_actuals(&m, true, false);
    place_actuals(&m, true, true);
    place_actuals(&m, false, false);
    DIAG_ITEMS (diag_directive, d, v->directives) {
        if (d->group) { /* only whether each got its least matters */
            d->matched = diag_min(d->group->taken.count - d->group->shared, d->least);
            d->group->shared += d->matched;
        }
    }
}
