#include "engine/engine.h"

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
    return capture ? capture->trees.count - capture->taken : 0;
}

static diag_tree *held_tree(const diag_capture *capture, size_t index) {
    if (index >= diag_capture_count(capture))
        return NULL;
    return ((diag_tree **)capture->trees.items)[capture->taken + index];
}

const diag_report *diag_capture_at(const diag_capture *capture, size_t index) {
    const diag_tree *tree = held_tree(capture, index);
    return tree ? &tree->root : NULL;
}

bool diag_capture_hold(diag_capture *capture, diag_tree *tree) {
    diag_tree **slot =
        diag_array_push(&capture->engine->heap, &capture->trees, sizeof(diag_tree *));
    if (slot)
        *slot = tree;
    return slot != NULL;
}

static diag_tree *take_tree(diag_capture *capture) {
    diag_tree *tree = held_tree(capture, 0);
    capture->taken += tree != NULL;
    return tree;
}

/* Empties a stopped capture. Errors go to `report` as causes, if it can take them. */
static void pass_all_on(diag_capture *capture, diag_report *report) {
    for (diag_tree *tree; (tree = take_tree(capture)) != NULL;) {
        if (tree->state == DIAG_TREE_WRITTEN) {
            diag_write_from(tree, tree->next_output);
            diag_free_tree(tree);
        } else if (tree->root.severity != DIAG_ERROR || !diag_try_cause(report, tree)) {
            diag_pass_on(tree);
        }
    }
}

static void stop_innermost(diag_engine *engine) {
    diag_capture *capture = engine->run.capture;
    engine->run.capture = capture->outer;
    capture->is_running = false;
    for (size_t i = 0; i < diag_capture_count(capture); i++)
        engine->run.counts[diag_capture_at(capture, i)->severity]--;
}

void diag_capture_stop(diag_capture *capture) {
    while (capture && capture->is_running) {
        diag_capture *innermost = capture->engine->run.capture;
        stop_innermost(capture->engine);
        if (innermost != capture)
            pass_all_on(innermost, NULL);
    }
}

diag_capture *diag_stop_captures(diag_engine *engine) {
    diag_capture *outermost = engine->run.capture;
    while (outermost && outermost->outer)
        outermost = outermost->outer;
    diag_capture_stop(outermost);
    return outermost;
}

void diag_commit_captures(diag_engine *engine) {
    diag_stop_captures(engine);
    DIAG_EACH (diag_capture, capture, engine->run.captures)
        pass_all_on(capture, NULL);
}

void diag_capture_destroy(diag_capture *capture) {
    diag_engine *engine = capture->engine;
    for (diag_tree *tree; (tree = take_tree(capture)) != NULL;)
        diag_free_tree(tree);
    diag_list_remove(&engine->run.captures, &capture->link);
    diag_array_free(&engine->heap, &capture->trees, sizeof(diag_tree *));
    diag_text_free(&capture->text);
    diag_arena_free(capture->scratch);
    diag_release(&engine->heap, capture, sizeof *capture);
}

void diag_capture_as_causes(diag_capture *capture, diag_report *report) {
    if (!capture)
        return;
    diag_capture_stop(capture);
    pass_all_on(capture, report);
    diag_capture_destroy(capture);
}

void diag_capture_commit(diag_capture *capture) {
    diag_capture_as_causes(capture, NULL);
}

void diag_capture_drop(diag_capture *capture) {
    if (!capture)
        return;
    diag_capture_stop(capture);
    diag_capture_destroy(capture);
}
