/* Pairs each unmet directive with an unassigned actual that almost matched it. The pair is then
 * shown as one error, such as "the expected error came on another line", instead of two. The update
 * corrects such a directive instead of replacing it. */
#include "verify/verifier.h"

enum {
    TRIED_ON_A_LINE = 64, /* so that thousands of reports on one line do not take quadratic time */
    LEAST_LIKENESS = 40,  /* of an optional actual's message; see diag_likeness */
    MAX_LINE_DISTANCE = 3
};

/* The actuals that were assigned to no directive, in the order of compare_actuals. */
typedef struct leftovers {
    const diag_verifier *v;
    diag_actual **sorted;
    size_t count;
} leftovers;

/* Orders pointers to actuals for qsort: by file and line, then required before optional, then by
 * severity and text. */
static int compare_actuals(const void *left, const void *right) {
    const diag_actual *a = *(diag_actual *const *)left;
    const diag_actual *b = *(diag_actual *const *)right;
    int order = diag_file_line_compare(&a->where, &b->where);
    order = order != 0 ? order : b->is_required - a->is_required;
    order = order != 0 ? order : diag_order(a->severity, b->severity);
    return order != 0 ? order : diag_slice_compare(a->text, b->text);
}

/* Sorts the leftovers. Of several equal actuals it keeps only the one that was captured first, and
 * stores their number in its `repeats`. */
static void merge_equal_actuals(leftovers *left) {
    diag_actual **sorted = left->sorted;
    size_t kept = 0;
    qsort(sorted, left->count, sizeof(diag_actual *), compare_actuals);
    for (size_t first = 0, end; first < left->count; first = end) {
        diag_actual *earliest = sorted[first];
        for (end = first; end < left->count && compare_actuals(&sorted[first], &sorted[end]) == 0;
             end++)
            earliest = sorted[end] < earliest ? sorted[end] : earliest;
        earliest->repeats = end - first;
        sorted[kept++] = earliest;
    }
    left->count = kept;
}

/* The predicate for a binary search of the leftovers by file and line. */
static bool is_before_line(const void *actual, const void *where) {
    return diag_file_line_compare(&(*(const diag_actual *const *)actual)->where, where) < 0;
}

/* The one respect in which an actual differs from a directive. */
typedef enum miss_kind { OTHER_SEVERITY, OTHER_LINE, OTHER_TEXT } miss_kind;

/* Scores the actual as a near miss of the given kind; 0 means that it is not one. The caller has
 * already checked the line. A required actual with other words always scores, but an optional one,
 * such as a help, must resemble the directive's text. */
static unsigned nearness(const leftovers *left, miss_kind kind, const diag_directive *d,
                         const diag_actual *actual) {
    if (actual->is_near_miss || (actual->severity == d->severity) == (kind == OTHER_SEVERITY))
        return 0;
    if (kind != OTHER_TEXT)
        return diag_text_matches(left->v, d, actual);
    unsigned likeness = diag_likeness(d->text, actual->text);
    return actual->is_required || likeness >= LEAST_LIKENESS ? likeness + 1 : 0;
}

/* Pairs the directive with the best near miss of the given kind, if there is one on the line that
 * is `distance` lines below the expected line. A negative distance is above it. */
static void pair_on_line(const leftovers *left, miss_kind kind, diag_directive *d, int distance) {
    diag_file_line where = d->where;
    where.line += (uint32_t)distance;
    if (distance != 0 && where.line == 0) /* 0 is for a report that has a file but no line */
        return;
    size_t first = diag_partition_point(left->sorted, left->count, sizeof(diag_actual *),
                                        is_before_line, &where);
    diag_actual *nearest = NULL;
    unsigned best = 0;
    for (size_t i = first; i < diag_min(left->count, first + TRIED_ON_A_LINE) &&
                           diag_file_line_compare(&left->sorted[i]->where, &where) == 0;
         i++) {
        unsigned score = nearness(left, kind, d, left->sorted[i]);
        nearest = score > best ? left->sorted[i] : nearest;
        best = score > best ? score : best;
    }
    d->near_miss = nearest;
    if (nearest)
        nearest->is_near_miss = true;
}

/* Looks for a near miss for each directive that matched nothing and has no near miss yet. */
static void pair_directives(const leftovers *left, miss_kind kind, int distance) {
    DIAG_ITEMS (diag_directive, d, left->v->directives)
        if (!d->fault && !d->near_miss && d->matched == 0 && diag_is_unmet(d))
            pair_on_line(left, kind, d, distance);
}

void diag_pair_near_misses(diag_verifier *v) {
    leftovers left = {v, diag_arena_array(v->arena, v->actuals.count, sizeof(diag_actual *)), 0};
    if (!left.sorted)
        return;
    DIAG_ITEMS (diag_actual, actual, v->actuals)
        if (!actual->group)
            left.sorted[left.count++] = actual;
    merge_equal_actuals(&left);

    /* An actual is paired only once, so the most convincing kinds of miss are tried first. */
    pair_directives(&left, OTHER_SEVERITY, 0);
    for (int distance = 1; distance <= MAX_LINE_DISTANCE; distance++) {
        pair_directives(&left, OTHER_LINE, distance);
        pair_directives(&left, OTHER_LINE, -distance);
    }
    pair_directives(&left, OTHER_TEXT, 0);
}
