/* Forks. One shares nothing that changes with its parent, so there is no lock. */
#include "engine/engine.h"

diag_engine *diag_engine_fork(diag_engine *parent) {
    if (!parent)
        return NULL;
    diag_engine *fork = diag_engine_new(&parent->options);
    if (!fork) {
        parent->heap.failed = true;
        return NULL;
    }
    fork->parent = parent;
    fork->run.is_stopped = diag_should_stop(parent);
    diag_policy_copy(fork, parent);
    diag_copy_frames(fork, parent);
    diag_list_append(&parent->run.forks, &fork->link);
    return fork;
}

static void adopt_belongings(diag_engine *parent, diag_engine *fork) {
    for (diag_source *source; (source = diag_list_take(&fork->run.sources)) != NULL;) {
        source->arena.heap = &parent->heap;
        diag_list_append(&parent->run.sources, &source->link);
        parent->has_news = true;
    }
    for (diag_plugin *plugin; (plugin = diag_list_take(&fork->plugins)) != NULL;) {
        plugin->engine = parent;
        diag_list_append(&parent->plugins, &plugin->link);
    }
    diag_copy_ranges(parent, fork);
    diag_arena_adopt(&parent->run_arena, &fork->run_arena);
}

/* What the fork had to write to stderr still counts. */
static void adopt_failures(diag_engine *parent, diag_engine *fork) {
    for (size_t severity = 0; severity <= DIAG_FATAL; severity++) {
        parent->run.counts[severity] += fork->run.written[severity];
        parent->run.written[severity] += fork->run.written[severity];
        fork->run.written[severity] = 0;
    }
    parent->run.is_stopped |= fork->run.is_cut_off;
    parent->run.has_failed_write |= fork->run.has_failed_write;
    parent->heap.failed |= fork->heap.failed;
}

/* The fork stays its parent's until it is empty, in case a handler longjmps. */
void diag_engine_join(diag_engine *parent, diag_engine *fork) {
    if (!parent || !fork || fork->parent != parent)
        return;
    diag_settle(fork);
    adopt_belongings(parent, fork);
    adopt_failures(parent, fork);
    for (diag_tree *tree; (tree = diag_list_take(&fork->run.queue)) != NULL;) {
        tree->engine = parent;
        tree->arena.heap = &parent->heap;
        diag_list_append(&parent->run.trees, &tree->link);
        diag_pass_on(tree);
    }
    diag_list_remove(&parent->run.forks, &fork->link);
    diag_engine_destroy(fork);
    diag_heap_trim(&parent->heap); /* or the chunks of every fork's reports would pile up there */
}
