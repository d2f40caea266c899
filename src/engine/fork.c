/* Forks. One shares nothing that changes with its parent, so there is no lock. */
#include "engine/engine.h"

static void share_policy(diag_engine *fork, diag_policy *parent) {
    diag_policy *policy = &fork->policy;
    diag_copy_settings(&fork->lasting, &policy->settings, &parent->settings);
    policy->ranges = diag_map_snapshot(&parent->ranges);
    policy->pragmas = diag_map_snapshot(&parent->pragmas);
    policy->accepts = parent->accepts;
    /* The parent only appends to its rules. With no spare capacity, the fork would copy them first.
     */
    policy->rules = (diag_array){parent->rules.items, parent->rules.count, parent->rules.count};
}

diag_engine *diag_engine_fork(diag_engine *parent) {
    if (!parent)
        return NULL;
    diag_engine *fork = diag_engine_new(&parent->options);
    if (!fork) {
        parent->heap.failed = true;
        return NULL;
    }
    fork->parent = parent;
    fork->run.was_stopped = diag_should_stop(parent);
    diag_list_append(&parent->run.forks, &fork->link);
    share_policy(fork, &parent->policy);
    diag_copy_frames(fork, parent);
    return fork;
}

static void adopt_belongings(diag_engine *parent, diag_engine *fork) {
    for (diag_source *source; (source = diag_list_take(&fork->run.sources)) != NULL;) {
        source->arena.heap = &parent->heap;
        source->root = parent->options.source_root;
        diag_list_append(&parent->run.sources, &source->link);
        parent->needs_closing = true;
    }
    for (diag_plugin *plugin; (plugin = diag_list_take(&fork->plugins)) != NULL;) {
        plugin->engine = parent;
        diag_list_append(&parent->plugins, &plugin->link);
    }
    diag_adopt_local_policy(parent, fork);
    diag_arena_adopt(&parent->run_arena, &fork->run_arena);
}

/* What the fork had to write to stderr still counts. */
static void adopt_failures(diag_engine *parent, diag_engine *fork) {
    for (size_t severity = 0; severity <= DIAG_FATAL; severity++) {
        parent->run.counts[severity] += fork->run.shown[severity];
        parent->run.shown[severity] += fork->run.shown[severity];
        fork->run.shown[severity] = 0;
    }
    parent->run.lost_writes += fork->run.lost_writes;
    parent->heap.failed |= fork->heap.failed;
}

/* The fork is empty before any handler runs, and is freed after. So if one jumps out, to join it
 * again is harmless. */
void diag_absorb_fork(diag_engine *parent, diag_engine *fork) {
    adopt_belongings(parent, fork);
    adopt_failures(parent, fork);
    diag_list reports = fork->run.backlog;
    fork->run.backlog = (diag_list){0};
    DIAG_EACH (diag_tree, tree, reports) {
        tree->engine = parent;
        tree->arena.heap = &parent->heap;
    }
    diag_hold_or_write(parent, reports);
    diag_list_remove(&parent->run.forks, &fork->link);
    diag_engine_destroy(fork);
}
