/* Forks. One shares nothing that changes with its parent, so there is no lock. */
#include "engine/engine.h"

static void share_policy(diag_policy *fork, diag_policy *parent) {
    fork->settings =
        (diag_settings){diag_map_snapshot(&parent->settings.switches), parent->settings.clock};
    fork->ranges = diag_map_snapshot(&parent->ranges);
    fork->pragmas = diag_map_snapshot(&parent->pragmas);
    fork->accepts = parent->accepts;
    /* The parent only appends to its rules. The fork's array is full, so it would move them first.
     */
    fork->rules = (diag_array){parent->rules.items, parent->rules.count, parent->rules.count};
}

static void stop_sharing_policy(diag_policy *parent) {
    diag_map_thaw(&parent->settings.switches);
    diag_map_thaw(&parent->ranges);
    diag_map_thaw(&parent->pragmas);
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
    fork->run.is_stopped = diag_should_stop(parent);
    diag_list_append(&parent->run.forks, &fork->link);
    share_policy(&fork->policy, &parent->policy);
    diag_copy_frames(fork, parent);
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
    diag_adopt_local_policy(parent, fork);
    diag_arena_adopt(&parent->run_arena, &fork->run_arena);
}

/* What the fork had to write to stderr still counts. */
static void adopt_failures(diag_engine *parent, const diag_engine *fork) {
    for (size_t severity = 0; severity <= DIAG_FATAL; severity++) {
        parent->run.counts[severity] += fork->run.shown[severity];
        parent->run.shown[severity] += fork->run.shown[severity];
    }
    parent->run.is_stopped |= fork->run.counts[DIAG_FATAL] > 0;
    parent->run.lost_writes += fork->run.lost_writes;
    parent->heap.failed |= fork->heap.failed;
}

/* The fork is gone before any handler runs, so a jump leaves no join half done. */
void diag_absorb_fork(diag_engine *parent, diag_engine *fork) {
    diag_list_remove(&parent->run.forks, &fork->link);
    if (parent->run.forks.count == 0)
        stop_sharing_policy(&parent->policy);
    adopt_belongings(parent, fork);
    adopt_failures(parent, fork);
    diag_list reports = fork->run.backlog;
    fork->run.backlog = (diag_list){0};
    DIAG_EACH (diag_tree, tree, reports) {
        tree->engine = parent;
        tree->arena.heap = &parent->heap;
    }
    diag_engine_destroy(fork);
    diag_submit(parent, reports);
}
