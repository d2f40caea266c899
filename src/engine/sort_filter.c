/* Sorts and filters the reports that a capture holds.
 *
 * The program's callbacks may read the capture, and may leave by longjmp. So the capture is
 * complete and consistent during each call, and all temporary memory is in the capture's scratch
 * arena. */
#include "engine/engine.h"

/* ---- Sorting ---- */

typedef struct report_order {
    int (*compare)(void *context, const diag_report *a, const diag_report *b);
    void *context;
} report_order;

/* Sorts `count` trees, using `spare` as room for as many again. This is a merge sort, because qsort
 * is not stable, has no context argument, and leaks its buffer if the comparison calls longjmp. */
static void merge_sort_trees(diag_tree **trees, diag_tree **spare, size_t count,
                             const report_order *order) {
    if (count < 2)
        return;
    size_t half = count / 2;
    merge_sort_trees(trees, spare, half, order);
    merge_sort_trees(trees + half, spare, count - half, order);
    for (size_t left = 0, right = half, out = 0; out < count; out++) {
        bool takes_left =
            right == count || (left < half && order->compare(order->context, &trees[left]->root,
                                                             &trees[right]->root) <= 0);
        spare[out] = takes_left ? trees[left++] : trees[right++];
    }
    memcpy(trees, spare, count * sizeof(diag_tree *));
}

void diag_capture_sort_by(diag_capture *capture,
                          int (*compare)(void *context, const diag_report *a, const diag_report *b),
                          void *context) {
    size_t count = diag_capture_count(capture);
    if (count < 2 || !compare)
        return;
    diag_arena mark = capture->scratch;
    diag_tree **trees = diag_arena_array(&capture->scratch, count, 2 * sizeof(diag_tree *));
    if (!trees)
        return;
    diag_tree **next = trees;
    DIAG_EACH_CAPTURED (tree, capture)
        *next++ = tree;
    merge_sort_trees(trees, trees + count, count, &(report_order){compare, context});
    for (size_t i = 0; i < count; i++)
        trees[i]->next_captured = i + 1 < count ? trees[i + 1] : NULL;
    capture->first = trees[0];
    capture->last = trees[count - 1];
    capture->index.count = 0;
    diag_forget_fix_choices(capture);
    diag_arena_rewind(&capture->scratch, mark);
}

static int compare_report_locations(void *context, const diag_report *a, const diag_report *b) {
    (void)context;
    return diag_compare_in_reading_order(a->loc, b->loc);
}

void diag_capture_sort(diag_capture *capture) {
    diag_capture_sort_by(capture, compare_report_locations, NULL);
}

/* ---- Filtering ---- */

/* Removes `tree` from the capture and discards it. `previous` is the report before it, or NULL. */
static void discard_captured(diag_capture *capture, diag_tree *previous, diag_tree *tree) {
    *(previous ? &previous->next_captured : &capture->first) = tree->next_captured;
    if (capture->last == tree)
        capture->last = previous;
    diag_forget_fix_choices(capture);
    capture->counts[tree->root.severity]--;
    if (capture->is_running) { /* diag_capture_stop has done both for a stopped capture */
        capture->engine->run.counts[tree->root.severity]--;
        diag_release_once_key(tree);
    }
    tree->is_captured = false;
    if (tree->state == DIAG_TREE_HELD)
        diag_tree_destroy(tree);
    else /* a fatal report has already sent it to the outputs */
        diag_free_if_unused(tree);
}

void diag_capture_filter(diag_capture *capture,
                         bool (*keep)(void *context, const diag_report *report), void *context) {
    if (!capture || !keep)
        return;
    diag_tree *last_kept = NULL;
    size_t kept_count = 0;
    for (diag_tree *tree = capture->first, *next; tree; tree = next) {
        next = tree->next_captured;
        if (keep(context, &tree->root)) {
            last_kept = tree;
            kept_count++;
        } else {
            discard_captured(capture, last_kept, tree);
            /* The cache of diag_capture_at is still right for the reports before this one. */
            capture->index.count = diag_min(capture->index.count, kept_count);
        }
    }
}
