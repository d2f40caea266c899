/* Captures, which hold emitted reports until the program commits or drops them.
 *
 * The running captures form a stack: `run.capture` is the innermost, and each points to its
 * `outer`. The reports in a running capture are included in `run.counts`, and those in a stopped
 * capture are not. A capture links its reports through `next_captured`, so holding or committing
 * them never allocates and cannot fail. */
#include "engine/engine.h"

diag_capture *diag_capture_begin(diag_engine *engine) {
    diag_capture *capture = engine ? diag_alloc(&engine->heap, sizeof *capture) : NULL;
    if (!capture)
        return NULL;
    capture->engine = engine;
    capture->outer = engine->run.capture;
    capture->is_running = true;
    capture->last_older_source = engine->run.sources.last;
    capture->text.heap = capture->scratch.heap = capture->fix_cache.heap = &engine->heap;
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

/* The reports are a linked list, so `capture->index` caches the first few as an array, which grows
 * up to the highest index asked for. If the array cannot grow, the walk along the list still finds
 * the report. */
const diag_report *diag_capture_at(const diag_capture *capture, size_t index) {
    if (index >= diag_capture_count(capture))
        return NULL;
    diag_array *known = &((diag_capture *)capture)->index;
    diag_tree **trees = known->items;
    if (index < known->count)
        return &trees[index]->root;
    diag_tree *tree = known->count > 0 ? trees[known->count - 1]->next_captured : capture->first;
    for (size_t at = known->count;; at++, tree = tree->next_captured) {
        if (at == known->count) /* no earlier push has failed */
            diag_array_push(&capture->engine->heap, known, &tree, sizeof(diag_tree *));
        if (at == index)
            return &tree->root;
    }
}

/* Empties the capture without touching the reports, which the caller has moved elsewhere. */
static void forget_reports(diag_capture *capture) {
    capture->had_reports |= capture->first != NULL;
    capture->first = capture->last = NULL;
    capture->was_emptied = true;
    memset(capture->counts, 0, sizeof capture->counts);
    diag_array_free(&capture->engine->heap, &capture->index, sizeof(diag_tree *));
    diag_forget_fix_choices(capture);
}

void diag_capture_release(diag_capture *capture, diag_list *reports) {
    for (diag_tree *tree = capture->first, *next; tree; tree = next) {
        next = tree->next_captured;
        tree->is_captured = false;
        if (tree->state == DIAG_TREE_HELD)
            diag_list_append(reports, &tree->link);
        else /* a fatal report has already sent it to the outputs */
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

/* Appends all the reports of the stopped capture `from` to the innermost running capture, where
 * they count again. It splices the list in constant time, so deeply nested captures cost no more
 * than one. */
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

/* Pops the innermost running capture off the stack and returns it. Its reports leave
 * `run->counts`. */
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
    while (run->capture != capture) /* commit the inner captures that are still running */
        move_to_running_capture(stop_innermost(run));
    stop_innermost(run);
    /* These reports may never be committed, so they must not hide later reports with their keys. */
    if (capture->has_keys)
        DIAG_EACH_CAPTURED (tree, capture)
            diag_release_once_key(tree);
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

/* The emptied capture is freed only after the handlers have returned. So if a handler calls
 * longjmp, the program can still drop the capture. */
void diag_capture_as_causes(diag_capture *capture, diag_report *report) {
    if (!capture)
        return;
    diag_list reports = take_reports(capture);
    diag_list rest = {0};
    for (diag_tree *tree; (tree = diag_list_take(&reports)) != NULL;) {
        if (tree->root.severity == DIAG_ERROR && diag_can_take_cause(report, tree))
            diag_merge_cause(report, tree);
        else
            diag_list_append(&rest, &tree->link);
    }
    diag_hold_or_write(capture->engine, rest);
    diag_capture_drop(capture);
}

/* If there is an outer capture, the reports are spliced into it in constant time. That is not
 * possible if they have to claim their diag_once keys again, or if a fatal report has already
 * written some of them. Whatever is not spliced is emitted one by one by diag_capture_as_causes,
 * which also frees the capture. */
void diag_capture_commit(diag_capture *capture) {
    if (!capture)
        return;
    diag_run *run = &capture->engine->run;
    /* A running capture still has its keys, so it and those inside it can always be spliced. */
    while (capture->is_running && capture->outer)
        move_to_running_capture(stop_innermost(run));
    diag_capture_stop(capture);
    if (run->capture && !capture->has_keys && !capture->has_written)
        move_to_running_capture(capture);
    diag_capture_as_causes(capture, NULL);
}
