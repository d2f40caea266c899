/* Pairs each unmet directive with the report that it nearly matched, to show them as one error. */
#include "verify/verifier.h"

#include <stdlib.h>

enum { NEARBY_LINES = 3, TRIED_ON_A_LINE = 64, LEAST_LIKENESS = 40 };

/* The arrivals that no directive took, by spot, severity and text. */
typedef struct leftovers {
    const diag_verifier *v;
    diag_arrival **sorted;
    size_t count;
} leftovers;

static int compare_arrival_contents(const diag_arrival *a, const diag_arrival *b) {
    int order = diag_spot_compare(&a->spot, &b->spot);
    if (order == 0)
        order = b->is_required - a->is_required;
    if (order == 0)
        order = diag_order(a->severity, b->severity);
    return order != 0 ? order : diag_slice_compare(a->text, b->text);
}

static int compare_arrivals(const void *left, const void *right) {
    const diag_arrival *a = *(diag_arrival *const *)left;
    const diag_arrival *b = *(diag_arrival *const *)right;
    int order = compare_arrival_contents(a, b);
    return order != 0 ? order : (a > b) - (a < b);
}

/* The first of equal arrivals stands for them all. */
static void merge_equal_arrivals(leftovers *left) {
    size_t kept = 0;
    qsort(left->sorted, left->count, sizeof(diag_arrival *), compare_arrivals);
    for (size_t i = 0; i < left->count; i++) {
        if (kept == 0 || compare_arrival_contents(left->sorted[kept - 1], left->sorted[i]) != 0)
            left->sorted[kept++] = left->sorted[i];
        left->sorted[kept - 1]->repeats++;
    }
    left->count = kept;
}

static size_t first_at_spot(const leftovers *left, const diag_spot *spot) {
    size_t low = 0;
    for (size_t high = left->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (diag_spot_compare(&left->sorted[middle]->spot, spot) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* In the order tried, surest first. */
typedef enum miss_kind { OTHER_SEVERITY, OTHER_LINE, OTHER_WORDS } miss_kind;

/* 0 if it is no such miss. A note that need not be expected must at least be alike. */
static unsigned nearness(const leftovers *left, miss_kind kind, const diag_directive *d,
                         const diag_arrival *arrival) {
    if (arrival->is_near_miss || (arrival->severity == d->severity) == (kind == OTHER_SEVERITY))
        return 0;
    if (kind != OTHER_WORDS)
        return diag_says(left->v, d, arrival);
    unsigned likeness = diag_likeness(d->text, arrival->text);
    return arrival->is_required || likeness >= LEAST_LIKENESS ? likeness + 1 : 0;
}

static void pair_at_spot(const leftovers *left, miss_kind kind, diag_directive *d, diag_spot spot) {
    size_t first = first_at_spot(left, &spot);
    diag_arrival *nearest = NULL;
    unsigned best = 0;
    for (size_t i = first; i < diag_min(left->count, first + TRIED_ON_A_LINE); i++) {
        if (diag_spot_compare(&left->sorted[i]->spot, &spot) != 0)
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
        int64_t line = d->spot.line + (step % 2 == 0 ? step / 2 : -(step / 2));
        if (d->spot.kind == DIAG_ON_LINE && line > 0)
            pair_at_spot(left, OTHER_LINE, d,
                         (diag_spot){DIAG_ON_LINE, d->spot.file, (uint32_t)line});
    }
}

bool diag_pair_near_misses(diag_verifier *v) {
    leftovers left = {v, diag_arena_array(v->arena, v->arrivals.count, sizeof(diag_arrival *)), 0};
    if (!left.sorted)
        return false;
    DIAG_ITEMS (diag_arrival, arrival, v->arrivals)
        if (!arrival->group)
            left.sorted[left.count++] = arrival;
    merge_equal_arrivals(&left);
    for (miss_kind kind = OTHER_SEVERITY; kind <= OTHER_WORDS; kind++) {
        DIAG_ITEMS (diag_directive, d, v->directives) {
            if (d->fault || d->near_miss || d->matched > 0 || !diag_is_unmet(d))
                continue;
            if (kind == OTHER_LINE)
                pair_on_nearby_lines(&left, d);
            else
                pair_at_spot(&left, kind, d, d->spot);
        }
    }
    return true;
}
