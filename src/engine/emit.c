/* The three ways in which a program ends an open report: diag_emit, diag_discard and diag_cause. */
#include "engine/engine.h"

/* Returns the report's tree if `report` is the root of an open report. Returns NULL for a note, an
 * inert report, or a report that has already been ended. */
static diag_tree *tree_if_open(diag_report *report) {
    diag_tree *tree = report ? report->tree : NULL;
    return tree && tree->state == DIAG_TREE_OPEN && report == &tree->root ? tree : NULL;
}

static bool is_detached_root(const diag_report *report) {
    return report && report->tree->detached && report == &report->tree->root;
}

/* Appends the report to the capture's list. The caller sets the report's state. */
static void add_to_capture(diag_capture *capture, diag_tree *tree) {
    *(capture->last ? &capture->last->next_captured : &capture->first) = tree;
    capture->last = tree;
    capture->counts[tree->root.severity]++;
    capture->has_keys |= tree->once_key != 0;
    tree->next_captured = NULL;
    tree->is_captured = true;
}

void diag_hold_or_write(diag_engine *engine, diag_list reports) {
    diag_run *run = &engine->run;
    for (diag_tree *tree = diag_list_first(&reports), *next; tree; tree = next) {
        next = (diag_tree *)tree->link.next;
        if (!diag_claim_once_key(tree)) {
            diag_mark_done(tree, &reports);
        } else if (run->capture) {
            add_to_capture(run->capture, tree);
            tree->state = DIAG_TREE_HELD;
            run->counts[tree->root.severity]++;
        } else if (run->fatal_capture && !tree->is_captured) {
            add_to_capture(run->fatal_capture, tree); /* it is written too, below */
        }
    }
    if (!run->capture)
        diag_make_pending(engine, reports);
}

bool diag_emit(diag_report *report) {
    bool is_not_error = report && !diag_tree_of(report)->began_as_error;
    diag_tree *tree = tree_if_open(report);
    if (is_detached_root(report)) {
        report->tree->detached->end(report->tree, true);
    } else if (tree) {
        diag_list alone = {0};
        diag_list_remove(&tree->engine->run.open, &tree->link);
        diag_list_append(&alone, &tree->link);
        diag_hold_or_write(tree->engine, alone);
    }
    return is_not_error;
}

void diag_emit_now(diag_report *report) {
    diag_write_now(tree_if_open(report));
}

void diag_discard(diag_report *report) {
    diag_tree *tree = tree_if_open(report);
    if (is_detached_root(report)) {
        report->tree->detached->end(report->tree, false);
    } else if (tree) {
        diag_list_remove(&tree->engine->run.open, &tree->link);
        diag_tree_destroy(tree);
    }
}

bool diag_can_take_cause(const diag_report *report, const diag_tree *cause) {
    const diag_arena *arena = diag_arena_if_open(report);
    diag_allocator own = cause->engine->heap.allocator;
    if (arena && diag_tree_of(report)->detached)
        return true; /* it takes a copy */
    return arena && arena->heap->allocator.resize == own.resize &&
           arena->heap->allocator.context == own.context;
}

void diag_cause(diag_report *report, diag_report *cause) {
    if (is_detached_root(cause) && cause->tree != diag_tree_of(report)) {
        cause->tree->detached->become_cause(cause->tree, report);
        return;
    }
    diag_tree *tree = tree_if_open(cause);
    if (!tree || tree == diag_tree_of(report))
        return;
    if (diag_can_take_cause(report, tree)) {
        diag_list_remove(&tree->engine->run.open, &tree->link);
        diag_merge_cause(report, tree);
    } else if (cause->severity == DIAG_ERROR) {
        diag_emit(cause);
    } else {
        diag_discard(cause);
    }
}
