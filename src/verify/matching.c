/* Matches reports with directives: a full matching, by augmenting paths, so that a vague directive
 * never takes the report that a precise one needs. */
#include "verify/verifier.h"

#include <stdlib.h>

/* Equal directives, as one with their counts added. */
typedef struct diag_group {
    diag_directive **members;
    size_t member_count;
    uint64_t least, most;
    diag_list taken;
    size_t taken_count;
    const diag_actual *last_linked;
    /* The search that last reached it. */
    size_t search;
    diag_actual *reached_from;
    struct diag_group *next_in_queue;
} diag_group;

typedef struct matcher {
    diag_verifier *v;
    diag_group *groups; /* by place, severity, is_regex and text */
    size_t group_count;
    diag_array edges; /* of diag_group *, for each actual report in turn */
    size_t search;
    bool has_memory;
} matcher;

bool diag_says(const diag_verifier *v, const diag_directive *directive, const diag_actual *actual) {
    if (directive->is_regex)
        return v->options.regex_match(v->options.regex_context, directive->text.bytes,
                                      actual->text.bytes);
    return diag_slice_find(actual->text, directive->text) != DIAG_NONE;
}

/* ---- Groups ---- */

static int compare_buckets(const diag_directive *a, const diag_directive *b) {
    int order = diag_file_line_compare(&a->where, &b->where);
    if (order == 0)
        order = diag_order(a->severity, b->severity);
    return order != 0 ? order : a->is_regex - b->is_regex;
}

static int compare_contents(const diag_directive *a, const diag_directive *b) {
    int order = compare_buckets(a, b);
    return order != 0 ? order : diag_slice_compare(a->text, b->text);
}

static int compare_directives(const void *left, const void *right) {
    const diag_directive *a = *(diag_directive *const *)left;
    const diag_directive *b = *(diag_directive *const *)right;
    int order = compare_contents(a, b);
    return order != 0 ? order : (a > b) - (a < b);
}

static bool make_groups(matcher *m) {
    diag_verifier *v = m->v;
    diag_directive **sorted =
        diag_arena_array(v->arena, v->directives.count, sizeof(diag_directive *));
    m->groups = diag_arena_array(v->arena, v->directives.count, sizeof(diag_group));
    if (!sorted || !m->groups)
        return false;
    size_t count = 0;
    DIAG_ITEMS (diag_directive, d, v->directives) {
        if (v->options.lenient && !d->has_count)
            d->most = UINT32_MAX;
        if (d->severity != 0 && !d->fault)
            sorted[count++] = d;
    }
    qsort(sorted, count, sizeof(diag_directive *), compare_directives);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_contents(sorted[i - 1], sorted[i]) != 0)
            m->groups[m->group_count++].members = &sorted[i];
        diag_group *group = &m->groups[m->group_count - 1];
        group->member_count++;
        group->least += sorted[i]->least;
        group->most += sorted[i]->most;
    }
    return true;
}

/* ---- Edges: which groups each actual report could go to ---- */

typedef struct group_range {
    diag_group *first, *end;
} group_range;

/* `compare` orders a group against `key`. */
typedef struct group_key {
    int (*compare)(const diag_group *group, const void *key);
    const void *key;
} group_key;

static bool is_group_before(const void *group, const void *key) {
    const group_key *wanted = key;
    return wanted->compare(group, wanted->key) < 0;
}

static bool is_group_not_after(const void *group, const void *key) {
    const group_key *wanted = key;
    return wanted->compare(group, wanted->key) <= 0;
}

/* The groups that equal `key`. */
static group_range equal_range(group_range range, int (*compare)(const diag_group *, const void *),
                               const void *key) {
    group_key wanted = {compare, key};
    size_t count = (size_t)(range.end - range.first);
    size_t size = sizeof(diag_group);
    return (group_range){
        range.first + diag_partition_point(range.first, count, size, is_group_before, &wanted),
        range.first + diag_partition_point(range.first, count, size, is_group_not_after, &wanted)};
}

static int compare_to_bucket(const diag_group *group, const void *bucket) {
    return compare_buckets(group->members[0], bucket);
}

/* By the last byte of `key`; the groups all start with the bytes before it. */
static int compare_to_next_byte(const diag_group *group, const void *key) {
    const diag_slice *start = key;
    size_t at = start->size - 1;
    return diag_order((unsigned char)group->members[0]->text.bytes[at],
                      (unsigned char)start->bytes[at]);
}

static void add_edge(matcher *m, diag_actual *actual, diag_group *group) {
    if (group->last_linked == actual)
        return;
    group->last_linked = actual;
    diag_group **edge = diag_arena_push(m->v->arena, &m->edges, sizeof(diag_group *));
    m->has_memory &= edge != NULL;
    if (edge) {
        *edge = group;
        actual->edge_count++;
    }
}

/* Sorted texts are a trie: each byte narrows the range. So thousands of directives for one place
 * are not tried one by one. */
static void link_texts_that_start(matcher *m, diag_actual *actual, group_range range,
                                  diag_slice text) {
    for (size_t size = 0; range.first < range.end; size++) {
        if (range.first->members[0]->text.size == size)
            add_edge(m, actual, range.first++);
        if (size == text.size)
            return;
        range = equal_range(range, compare_to_next_byte, &(diag_slice){text.bytes, size + 1});
    }
}

static void link_bucket(matcher *m, diag_actual *actual, const diag_directive *bucket) {
    enum { FEW = 8 };
    group_range range = equal_range((group_range){m->groups, m->groups + m->group_count},
                                    compare_to_bucket, bucket);
    if (bucket->is_regex || range.end - range.first <= FEW) {
        for (diag_group *group = range.first; group < range.end; group++)
            if (diag_says(m->v, group->members[0], actual))
                add_edge(m, actual, group);
        return;
    }
    for (size_t at = 0; at <= actual->text.size; at++)
        link_texts_that_start(m, actual, range, diag_slice_from(actual->text, at));
}

static void link_actual(matcher *m, diag_actual *actual) {
    diag_file_line file = {DIAG_IN_FILE, actual->where.file, 0};
    diag_file_line anywhere = {DIAG_ANYWHERE, {"", 0}, 0};
    const diag_file_line *wheres[] = {&actual->where, &file, &anywhere};
    actual->first_edge = m->edges.count;
    for (size_t i = 0; i < 2 * DIAG_COUNT_OF(wheres); i++)
        link_bucket(m, actual,
                    &(diag_directive){.where = *wheres[i / 2],
                                      .severity = actual->severity,
                                      .is_regex = i % 2 == 1});
}

/* ---- Augmenting paths ---- */

/* Each report on the path moves one group on. */
static void shift_along_path(diag_group *group) {
    group->taken_count++;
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

/* Returns a group of the report's that has room, and queues the others after `*last`. */
static diag_group *visit_groups(const matcher *m, diag_actual *actual, bool up_to_most,
                                diag_group **last) {
    for (size_t i = 0; i < actual->edge_count; i++) {
        diag_group *group = ((diag_group **)m->edges.items)[actual->first_edge + i];
        if (group->search == m->search)
            continue;
        group->search = m->search;
        group->reached_from = actual;
        if (group->taken_count < (up_to_most ? group->most : group->least))
            return group;
        group->next_in_queue = NULL;
        *last = (*last)->next_in_queue = group;
    }
    return NULL;
}

/* Those that were tried go to the back, so that the next search does not try them first. */
static diag_group *visit_taken(const matcher *m, diag_group *group, bool up_to_most,
                               diag_group **last) {
    diag_group *found = NULL;
    for (size_t i = 0; i < group->taken_count && !found; i++) {
        diag_actual *actual = diag_list_take(&group->taken);
        diag_list_append(&group->taken, &actual->link);
        found = visit_groups(m, actual, up_to_most, last);
    }
    return found;
}

/* Breadth first. After a failure the marks stay: those groups still lead nowhere. */
static void place_actual(matcher *m, diag_actual *actual, bool up_to_most) {
    diag_group head = {0};
    diag_group *last = &head;
    diag_group *found = visit_groups(m, actual, up_to_most, &last);
    for (diag_group *group = head.next_in_queue; group && !found; group = group->next_in_queue)
        found = visit_taken(m, group, up_to_most, &last);
    if (found) {
        shift_along_path(found);
        m->search++;
    }
}

static void place_actuals(matcher *m, bool are_required, bool up_to_most) {
    m->search++;
    DIAG_ITEMS (diag_actual, actual, m->v->actuals)
        if (!actual->group && actual->is_required == are_required)
            place_actual(m, actual, up_to_most);
}

/* Only whether a member got its least matters. */
static void share_out(const diag_group *group) {
    size_t left = group->taken_count;
    for (size_t i = 0; i < group->member_count; i++) {
        group->members[i]->matched = diag_min(left, group->members[i]->least);
        left -= group->members[i]->matched;
    }
}

bool diag_match_directives(diag_verifier *v) {
    matcher m = {.v = v, .has_memory = true};
    if (!make_groups(&m))
        return false;
    DIAG_ITEMS (diag_actual, actual, v->actuals)
        link_actual(&m, actual);
    if (!m.has_memory)
        return false;
    /* Required reports meet the least counts, then use any room left; optional ones fill gaps. */
    place_actuals(&m, true, false);
    place_actuals(&m, true, true);
    place_actuals(&m, false, false);
    for (size_t i = 0; i < m.group_count; i++)
        share_out(&m.groups[i]);
    DIAG_ITEMS (diag_actual, actual, v->actuals)
        if (!actual->group && actual->edge_count > 0)
            actual->used_up = ((diag_group **)m.edges.items)[actual->first_edge]->members[0];
    return true;
}
