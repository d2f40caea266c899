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
    const diag_arrival *last_linked;
    /* The search that last reached it. */
    size_t search;
    diag_arrival *reached_from;
    struct diag_group *next_in_queue;
} diag_group;

typedef struct matcher {
    diag_verifier *v;
    diag_group *groups; /* by spot, severity, is_regex and text */
    size_t group_count;
    diag_array edges; /* of diag_group *, for each arrival in turn */
    size_t search;
    bool has_memory;
} matcher;

bool diag_says(const diag_verifier *v, const diag_directive *directive,
               const diag_arrival *arrival) {
    if (directive->is_regex)
        return v->options.regex_match(v->options.regex_context, directive->text.bytes,
                                      arrival->text.bytes);
    return diag_slice_find(arrival->text, directive->text) != DIAG_NONE;
}

/* ---- Groups ---- */

static int compare_buckets(const diag_directive *a, const diag_directive *b) {
    int order = diag_spot_compare(&a->spot, &b->spot);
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

/* ---- Edges: which groups each arrival could go to ---- */

typedef struct group_range {
    diag_group *first, *end;
} group_range;

/* `compare` orders a group against `key`. Returns those that equal it. */
static group_range equal_range(group_range range, int (*compare)(const diag_group *, const void *),
                               const void *key) {
    diag_group *bounds[2];
    for (int is_upper = 0; is_upper < 2; is_upper++) {
        group_range part = range;
        while (part.first < part.end) {
            diag_group *middle = part.first + (part.end - part.first) / 2;
            if (compare(middle, key) < is_upper)
                part.first = middle + 1;
            else
                part.end = middle;
        }
        bounds[is_upper] = range.first = part.first;
    }
    return (group_range){bounds[0], bounds[1]};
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

static void add_edge(matcher *m, diag_arrival *arrival, diag_group *group) {
    if (group->last_linked == arrival)
        return;
    group->last_linked = arrival;
    diag_group **edge = diag_arena_push(m->v->arena, &m->edges, sizeof(diag_group *));
    m->has_memory &= edge != NULL;
    if (edge) {
        *edge = group;
        arrival->edge_count++;
    }
}

/* Sorted texts are a trie: each byte narrows the range. So thousands of directives for one spot
 * are not tried one by one. */
static void link_texts_that_start(matcher *m, diag_arrival *arrival, group_range range,
                                  diag_slice text) {
    for (size_t size = 0; range.first < range.end; size++) {
        if (range.first->members[0]->text.size == size)
            add_edge(m, arrival, range.first++);
        if (size == text.size)
            return;
        range = equal_range(range, compare_to_next_byte, &(diag_slice){text.bytes, size + 1});
    }
}

static void link_bucket(matcher *m, diag_arrival *arrival, const diag_directive *bucket) {
    enum { FEW = 8 };
    group_range range = equal_range((group_range){m->groups, m->groups + m->group_count},
                                    compare_to_bucket, bucket);
    if (bucket->is_regex || range.end - range.first <= FEW) {
        for (diag_group *group = range.first; group < range.end; group++)
            if (diag_says(m->v, group->members[0], arrival))
                add_edge(m, arrival, group);
        return;
    }
    for (size_t at = 0; at <= arrival->text.size; at++)
        link_texts_that_start(m, arrival, range, diag_slice_from(arrival->text, at));
}

static void link_arrival(matcher *m, diag_arrival *arrival) {
    diag_spot file = {DIAG_IN_FILE, arrival->spot.file, 0};
    diag_spot anywhere = {DIAG_ANYWHERE, {"", 0}, 0};
    const diag_spot *spots[] = {&arrival->spot, &file, &anywhere};
    arrival->first_edge = m->edges.count;
    for (size_t i = 0; i < 2 * DIAG_COUNT_OF(spots); i++)
        link_bucket(m, arrival,
                    &(diag_directive){.spot = *spots[i / 2],
                                      .severity = arrival->severity,
                                      .is_regex = i % 2 == 1});
}

/* ---- Augmenting paths ---- */

/* Each arrival on the path moves one group on. */
static void shift_along_path(diag_group *group) {
    group->taken_count++;
    while (group) {
        diag_arrival *arrival = group->reached_from;
        diag_group *left = arrival->group;
        if (left)
            diag_list_remove(&left->taken, &arrival->link);
        diag_list_append(&group->taken, &arrival->link);
        arrival->group = group;
        group = left;
    }
}

/* Returns a group of the arrival's that has room, and queues the others after `*last`. */
static diag_group *visit_groups(const matcher *m, diag_arrival *arrival, bool up_to_most,
                                diag_group **last) {
    for (size_t i = 0; i < arrival->edge_count; i++) {
        diag_group *group = ((diag_group **)m->edges.items)[arrival->first_edge + i];
        if (group->search == m->search)
            continue;
        group->search = m->search;
        group->reached_from = arrival;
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
        diag_arrival *arrival = diag_list_take(&group->taken);
        diag_list_append(&group->taken, &arrival->link);
        found = visit_groups(m, arrival, up_to_most, last);
    }
    return found;
}

/* Breadth first. After a failure the marks stay: those groups still lead nowhere. */
static void place_arrival(matcher *m, diag_arrival *arrival, bool up_to_most) {
    diag_group head = {0};
    diag_group *last = &head;
    diag_group *found = visit_groups(m, arrival, up_to_most, &last);
    for (diag_group *group = head.next_in_queue; group && !found; group = group->next_in_queue)
        found = visit_taken(m, group, up_to_most, &last);
    if (found) {
        shift_along_path(found);
        m->search++;
    }
}

static void place_arrivals(matcher *m, bool are_required, bool up_to_most) {
    m->search++;
    DIAG_ITEMS (diag_arrival, arrival, m->v->arrivals)
        if (!arrival->group && arrival->is_required == are_required)
            place_arrival(m, arrival, up_to_most);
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
    DIAG_ITEMS (diag_arrival, arrival, v->arrivals)
        link_arrival(&m, arrival);
    if (!m.has_memory)
        return false;
    /* Required reports meet the least counts, then use any room left; optional ones fill gaps. */
    place_arrivals(&m, true, false);
    place_arrivals(&m, true, true);
    place_arrivals(&m, false, false);
    for (size_t i = 0; i < m.group_count; i++)
        share_out(&m.groups[i]);
    DIAG_ITEMS (diag_arrival, arrival, v->arrivals)
        if (!arrival->group && arrival->edge_count > 0)
            arrival->rival = ((diag_group **)m.edges.items)[arrival->first_edge]->members[0];
    return true;
}
