/* Pairs each unmet directive with the report that it nearly matched, to show them as one error. */
#include "verify/verifier.h"

#include <stdlib.h>

enum { NEARBY_LINES = 3, TRIED_ON_A_LINE = 64, LEAST_LIKENESS = 40 };

/* The reports that no directive took, by place, severity and text. */
typedef struct leftovers {
    const diag_verifier *v;
    diag_actual **sorted;
    size_t count;
} leftovers;

static int compare_actual_contents(const diag_actual *a, const diag_actual *b) {
    int order = diag_file_line_compare(&a->where, &b->where);
    if (order == 0)
        order = b->is_required - a->is_required;
    if (order == 0)
        order = diag_order(a->severity, b->severity);
    return order != 0 ? order : diag_slice_compare(a->text, b->text);
}

static int compare_actuals(const void *left, const void *right) {
    const diag_actual *a = *(diag_actual *const *)left;
    const diag_actual *b = *(diag_actual *const *)right;
    int order = compare_actual_contents(a, b);
    return order != 0 ? order : (a > b) - (a < b);
}

/* The first of equal reports stands for them all. */
static void merge_equal_actuals(leftovers *left) {
    size_t kept = 0;
    qsort(left->sorted, left->count, sizeof(diag_actual *), compare_actuals);
    for (size_t i = 0; i < left->count; i++) {
        if (kept == 0 || compare_actual_contents(left->sorted[kept - 1], left->sorted[i]) != 0)
            left->sorted[kept++] = left->sorted[i];
        left->sorted[kept - 1]->repeats++;
    }
    left->count = kept;
}

static bool is_before_line(const void *actual, const void *where) {
    return diag_file_line_compare(&(*(const diag_actual *const *)actual)->where, where) < 0;
}

static size_t first_on_line(const leftovers *left, const diag_file_line *where) {
    return diag_partition_point(left->sorted, left->count, sizeof(diag_actual *), is_before_line,
                                where);
}

/* In the order tried, surest first. */
typedef enum miss_kind { OTHER_SEVERITY, OTHER_LINE, OTHER_TEXT } miss_kind;

/* 0 if it is no such miss. A note that need not be expected must at least be alike. */
static unsigned nearness(const leftovers *left, miss_kind kind, const diag_directive *d,
                         const diag_actual *actual) {
    if (actual->is_near_miss || (actual->severity == d->severity) == (kind == OTHER_SEVERITY))
        return 0;
    if (kind != OTHER_TEXT)
        return diag_says(left->v, d, actual);
    unsigned likeness = diag_likeness(d->text, actual->text);
    return actual->is_required || likeness >= LEAST_LIKENESS ? likeness + 1 : 0;
}

static void pair_on_line(const leftovers *left, miss_kind kind, diag_directive *d,
                         diag_file_line where) {
    size_t first = first_on_line(left, &where);
    diag_actual *nearest = NULL;
    unsigned best = 0;
    for (size_t i = first; i < diag_min(left->count, first + TRIED_ON_A_LINE); i++) {
        if (diag_file_line_compare(&left->sorted[i]->where, &where) != 0)
            break;
        unsigned score = nearness(left, kind, d, left->sorted[i]);
        if (score > best) {
            best = score;
            nearest = left->sorted[i];
        }
    }
    d->near_miss = nearest;
    if (nearest)
        nearest->is_near_miss = true;
}

static void pair_on_nearby_lines(const leftovers *left, diag_directive *d) {
    for (int64_t step = 2; step < 2 * NEARBY_LINES + 2 && !d->near_miss; step++) {
        int64_t line = d->where.line + (step % 2 == 0 ? step / 2 : -(step / 2));
        if (d->where.kind == DIAG_ON_LINE && line > 0)
            pair_on_line(left, OTHER_LINE, d,
                         (diag_file_line){DIAG_ON_LINE, d->where.file, (uint32_t)line});
    }
}

bool diag_pair_near_misses(diag_verifier *v) {
    leftovers left = {v, diag_arena_array(v->arena, v->actuals.count, sizeof(diag_actual *)), 0};
    if (!left.sorted)
        return false;
    DIAG_ITEMS (diag_actual, actual, v->actuals)
        if (!actual->group)
            left.sorted[left.count++] = actual;
    merge_equal_actuals(&left);
    for (miss_kind kind = OTHER_SEVERITY; kind <= OTHER_TEXT; kind++) {
        DIAG_ITEMS (diag_directive, d, v->directives) {
            if (d->fault || d->near_miss || d->matched > 0 || !diag_is_unmet(d))
                continue;
            if (kind == OTHER_LINE)
                pair_on_nearby_lines(&left, d);
            else
                pair_on_line(&left, kind, d, d->where);
        }
    }
    return true;
}
