/* Captures. Their reports are linked, so to hold one or to hand all on needs no memory. */
#include "engine/engine.h"

#include <stdlib.h>

diag_capture *diag_capture_begin(diag_engine *engine) {
    diag_capture *capture = engine ? diag_alloc(&engine->heap, sizeof *capture) : NULL;
    if (!capture)
        return NULL;
    capture->engine = engine;
    capture->outer = engine->run.capture;
    capture->is_running = true;
    capture->last_older_source = engine->run.sources.last;
    capture->text.heap = capture->scratch.heap = &engine->heap;
    diag_list_append(&engine->run.captures, &capture->link);
    engine->run.capture = capture;
    return capture;
}

size_t diag_capture_count(const diag_capture *capture) {
    size_t count = 0;
    for (size_t severity = 0; capture && severity <= DIAG_FATAL; severity++)
        count += capture->counts[severity];
    return count;
}

/* The index is filled as far as it is asked for. With no memory the rest is found by walking. */
const diag_report *diag_capture_at(const diag_capture *capture, size_t index) {
    if (index >= diag_capture_count(capture))
        return NULL;
    diag_array *known = &((diag_capture *)capture)->index;
    diag_tree **trees = known->items;
    if (index < known->count)
        return &trees[index]->root;
    diag_tree *tree = known->count > 0 ? trees[known->count - 1]->next_captured : capture->first;
    for (size_t at = known->count;; at++, tree = tree->next_captured) {
        if (at == known->count)
            diag_array_push(&capture->engine->heap, known, &tree, sizeof(diag_tree *));
        if (at == index)
            return &tree->root;
    }
}

typedef struct numbered_tree {
    diag_tree *tree;
    size_t number; /* its place before sorting, since qsort is not stable */
} numbered_tree;

static int compare_numbered_trees(const void *left, const void *right) {
    const numbered_tree *a = left;
    const numbered_tree *b = right;
    int order = diag_reading_order(a->tree->root.loc, b->tree->root.loc);
    return order != 0 ? order : diag_order(a->number, b->number);
}

void diag_capture_sort(diag_capture *capture) {
    if (diag_capture_count(capture) < 2)
        return;
    diag_arena mark = capture->scratch;
    numbered_tree *all =
        diag_arena_array(&capture->scratch, diag_capture_count(capture), sizeof *all);
    if (!all)
        return;
    size_t count = 0;
    DIAG_EACH_CAPTURED (tree, capture) {
        all[count] = (numbered_tree){tree, count};
        count++;
    }
    qsort(all, count, sizeof *all, compare_numbered_trees);
    for (size_t i = 0; i < count; i++)
        all[i].tree->next_captured = i + 1 < count ? all[i + 1].tree : NULL;
    capture->first = all[0].tree;
    capture->last = all[count - 1].tree;
    capture->index.count = 0;
    diag_arena_rewind(&capture->scratch, mark);
}

static void forget_reports(diag_capture *capture) {
    capture->first = capture->last = NULL;
    memset(capture->counts, 0, sizeof capture->counts);
    diag_array_free(&capture->engine->heap, &capture->index, sizeof(diag_tree *));
}

void diag_capture_release(diag_capture *capture, diag_list *reports) {
    for (diag_tree *tree = capture->first, *next; tree; tree = next) {
        next = tree->next_captured;
        tree->is_captured = false;
        if (tree->state == DIAG_TREE_HELD)
            diag_list_append(reports, &tree->link);
        else
            diag_free_if_unused(tree);
    }
    forget_reports(capture);
}

void diag_capture_lend(diag_capture *capture, diag_list *reports) {
    DIAG_EACH_CAPTURED (tree, capture)
        if (tree->state == DIAG_TREE_HELD)
            diag_list_append(reports, &tree->link);
    capture->has_written = true;
}

/* Takes one step however many reports there are, so nested captures cost no more than one. */
static void move_to_running_capture(diag_capture *from) {
    diag_capture *into = from->engine->run.capture;
    if (!from->first)
        return;
    *(into->last ? &into->last->next_captured : &into->first) = from->first;
    into->last = from->last;
    into->has_keys |= from->has_keys;
    for (size_t severity = 0; severity <= DIAG_FATAL; severity++) {
        into->counts[severity] += from->counts[severity];
        into->engine->run.counts[severity] += from->counts[severity];
    }
    forget_reports(from);
}

static diag_capture *stop_innermost(diag_run *run) {
    diag_capture *capture = run->capture;
    run->capture = capture->outer;
    capture->is_running = false;
    for (size_t severity = 0; severity <= DIAG_FATAL; severity++)
        run->counts[severity] -= capture->counts[severity];
    return capture;
}

void diag_capture_stop(diag_capture *capture) {
    if (!capture || !capture->is_running)
        return;
    diag_run *run = &capture->engine->run;
    while (run->capture != capture)
        move_to_running_capture(stop_innermost(run));
    stop_innermost(run);
    if (capture->has_keys)
        DIAG_EACH_CAPTURED (tree, capture)
            diag_return_key(tree);
}

diag_capture *diag_stop_captures(diag_engine *engine) {
    diag_capture *outermost = engine->run.capture;
    while (outermost && outermost->outer)
        outermost = outermost->outer;
    diag_capture_stop(outermost);
    return outermost;
}

/* Stops and empties the capture, and returns the reports that it held. */
static diag_list take_reports(diag_capture *capture) {
    diag_list reports = {0};
    diag_capture_stop(capture);
    diag_capture_release(capture, &reports);
    return reports;
}

void diag_capture_drop(diag_capture *capture) {
    if (!capture)
        return;
    diag_engine *engine = capture->engine;
    for (diag_list reports = take_reports(capture); reports.first;)
        diag_tree_destroy(diag_list_take(&reports));
    if (engine->run.fatal_capture == capture)
        engine->run.fatal_capture = NULL;
    diag_list_remove(&engine->run.captures, &capture->link);
    diag_text_free(&capture->text);
    diag_arena_free(capture->scratch);
    diag_release(&engine->heap, capture, sizeof *capture);
}

/* The empty capture outlives the handlers, so a host may still drop it if one jumps out. */
void diag_capture_as_causes(diag_capture *capture, diag_report *report) {
    if (!capture)
        return;
    diag_list reports = take_reports(capture);
    diag_list rest = {0};
    for (diag_tree *tree; (tree = diag_list_take(&reports)) != NULL;) {
        if (tree->root.severity == DIAG_ERROR && diag_can_take_cause(report, tree))
            diag_attach_cause(report, tree);
        else
            diag_list_append(&rest, &tree->link);
    }
    diag_hold_or_write(capture->engine, rest);
    diag_capture_drop(capture);
}

/* Into an outer capture all the reports move in one step, unless they must take their keys again or
 * were written already. What is left goes one by one. */
void diag_capture_commit(diag_capture *capture) {
    if (!capture)
        return;
    diag_run *run = &capture->engine->run;
    while (capture->is_running && capture->outer)
        move_to_running_capture(stop_innermost(run));
    diag_capture_stop(capture);
    if (run->capture && !capture->has_keys && !capture->has_written)
        move_to_running_capture(capture);
    diag_capture_as_causes(capture, NULL);
}
