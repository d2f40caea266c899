/* Ending a report: it is emitted, discarded, or made a cause. */
#include "engine/engine.h"

/* The report's tree, if it is a root that the host still holds. */
static diag_tree *open_tree(diag_report *report) {
    diag_tree *tree = report ? report->tree : NULL;
    return tree && tree->state == DIAG_TREE_OPEN && report == &tree->root ? tree : NULL;
}

void diag_free_tree(diag_tree *tree) {
    diag_list_remove(&tree->engine->run.trees, &tree->link);
    diag_tree_destroy(tree);
}

static bool is_at_limit(const diag_engine *engine) {
    size_t limit = engine->options.max_errors;
    return limit > 0 && engine->run.written[DIAG_ERROR] >= limit;
}

/* False for a duplicate. */
static bool count_report(diag_tree *tree) {
    diag_engine *engine = tree->engine;
    if (engine->options.deduplicate && diag_is_duplicate(engine, &tree->root))
        return false;
    engine->run.counts[tree->root.severity]++;
    return true;
}

static DIAG_NOINLINE void announce_limit(diag_engine *engine) {
    char line[80];
    size_t limit = engine->options.max_errors;
    (void)snprintf(line, sizeof line, "stopping at the limit of %zu error%s", limit,
                   diag_plural(limit));
    diag_write_notice(engine, line);
}

/* Warnings stop at the limit too. A serial run would have ended there, so this keeps the output
 * of forks the same. */
void diag_deliver(diag_tree *tree) {
    diag_engine *engine = tree->engine;
    if (!count_report(tree) || is_at_limit(engine))
        return;
    bool is_last = tree->root.severity == DIAG_ERROR &&
                   engine->run.written[DIAG_ERROR] + 1 == engine->options.max_errors;
    diag_write_report(engine, &tree->root);
    if (is_last)
        announce_limit(engine);
}

/* A fork queues its duplicates as well: a capture in its parent would see them. */
void diag_pass_on(diag_tree *tree) {
    diag_engine *engine = tree->engine;
    tree->state = DIAG_TREE_EMITTED;
    if (engine->run.capture && diag_capture_hold(engine->run.capture, tree)) {
        engine->run.counts[tree->root.severity]++;
    } else if (engine->parent && !engine->run.is_cut_off) {
        count_report(tree);
        diag_list_remove(&engine->run.trees, &tree->link);
        diag_list_append(&engine->run.queue, &tree->link);
    } else {
        diag_deliver(tree);
        diag_free_tree(tree);
    }
}

bool diag_emit(diag_report *report) {
    bool is_fine = report && !diag_tree_of(report)->began_as_error;
    diag_tree *tree = open_tree(report);
    if (tree)
        diag_pass_on(tree);
    return is_fine;
}

void diag_emit_now(diag_report *report) {
    diag_tree *tree = open_tree(report);
    if (!tree)
        return;
    tree->state = DIAG_TREE_EMITTED;
    tree->engine->run.counts[report->severity]++;
    diag_write_report(tree->engine, report);
    diag_free_tree(tree);
}

void diag_discard(diag_report *report) {
    diag_tree *tree = open_tree(report);
    if (tree)
        diag_free_tree(tree);
}

/* It was counted when the host gave it. */
static void write_fatal(diag_tree *tree) {
    tree->state = DIAG_TREE_WRITTEN;
    diag_write_report(tree->engine, &tree->root);
}

/* A handler may end other reports, so no pointer into the list is held across one: the list is
 * rotated, and its first report taken each time. */
void diag_emit_forgotten(diag_engine *engine) {
    diag_list *trees = &engine->run.trees;
    size_t count = 0;
    DIAG_EACH (diag_tree, tree, *trees)
        count++;
    for (; count > 0 && trees->first; count--) {
        diag_tree *tree = diag_list_take(trees);
        diag_list_append(trees, &tree->link);
        if (tree->state == DIAG_TREE_OPEN && tree->root.severity == DIAG_FATAL)
            write_fatal(tree);
        else if (tree->state == DIAG_TREE_OPEN)
            diag_pass_on(tree);
        else
            diag_write_from(tree, tree->next_output);
    }
}

bool diag_try_cause(diag_report *report, diag_tree *cause) {
    const diag_arena *arena = diag_arena_of(report);
    diag_allocator own = cause->arena.heap->allocator;
    if (!arena || arena->heap->allocator.resize != own.resize ||
        arena->heap->allocator.context != own.context)
        return false;
    diag_list_remove(&cause->engine->run.trees, &cause->link);
    diag_attach_cause(report, cause);
    return true;
}

void diag_cause(diag_report *report, diag_report *cause) {
    diag_tree *tree = open_tree(cause);
    if (!tree || tree == diag_tree_of(report) || diag_try_cause(report, tree))
        return;
    if (cause->severity == DIAG_ERROR)
        diag_pass_on(tree);
    else
        diag_free_tree(tree);
}
