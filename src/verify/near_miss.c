/* Pairs each unmet directive with the report that it nearly matched, to show them as one error. */
#include "verify/verifier.h"

enum { TRIED_ON_A_LINE = 64, LEAST_LIKENESS = 40 };

/* The reports that no directive took, by place, severity and text. */
typedef struct leftovers {
    const diag_verifier *v;
    diag_actual **sorted;
    size_t count;
} leftovers;

static int compare_actuals(const void *left, const void *right) {
    const diag_actual *a = *(diag_actual *const *)left;
    const diag_actual *b = *(diag_actual *const *)right;
    int order = diag_file_line_compare(&a->where, &b->where);
    order = order != 0 ? order : b->is_required - a->is_required;
    order = order != 0 ? order : diag_order(a->severity, b->severity);
    return order != 0 ? order : diag_slice_compare(a->text, b->text);
}

/* Of equal reports, the one that came first stands for them all. */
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

static bool is_before_line(const void *actual, const void *where) {
    return diag_file_line_compare(&(*(const diag_actual *const *)actual)->where, where) < 0;
}

typedef enum miss_kind { OTHER_SEVERITY, OTHER_LINE, OTHER_TEXT } miss_kind;

/* It is 0 for no such miss. A note that need not be expected must at least be alike. */
static unsigned nearness(const leftovers *left, miss_kind kind, const diag_directive *d,
                         const diag_actual *actual) {
    if (actual->is_near_miss || (actual->severity == d->severity) == (kind == OTHER_SEVERITY))
        return 0;
    if (kind != OTHER_TEXT)
        return diag_says(left->v, d, actual);
    unsigned likeness = diag_likeness(d->text, actual->text);
    return actual->is_required || likeness >= LEAST_LIKENESS ? likeness + 1 : 0;
}

static void pair_on_line(const leftovers *left, miss_kind kind, diag_directive *d, int distance) {
    diag_file_line where = {d->where.kind, d->where.file, d->where.line + (uint32_t)distance};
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

/* The surest misses are tried first: another severity, a line nearby, and then other words. */
void diag_pair_near_misses(diag_verifier *v) {
    static const int distances[] = {0, 1, -1, 2, -2, 3, -3, 0};
    leftovers left = {v, diag_arena_array(v->arena, v->actuals.count, sizeof(diag_actual *)), 0};
    if (!left.sorted)
        return;
    DIAG_ITEMS (diag_actual, actual, v->actuals)
        if (!actual->group)
            left.sorted[left.count++] = actual;
    merge_equal_actuals(&left);
    for (size_t i = 0; i < DIAG_COUNT_OF(distances); i++) {
        miss_kind kind = i == 0 ? OTHER_SEVERITY : distances[i] != 0 ? OTHER_LINE : OTHER_TEXT;
        DIAG_ITEMS (diag_directive, d, v->directives)
            if (!d->fault && !d->near_miss && d->matched == 0 && diag_is_unmet(d))
                pair_on_line(&left, kind, d, distances[i]);
    }
}
