/* Makes forks, and moves what a fork has collected into its parent at the join. A fork is an engine
 * for another thread, which holds its reports until then. It shares only data that never changes
 * with its parent, so there is no lock. */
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
    fork->numbering = diag_numbering_for_fork(&parent->numbering);
    /* The fork's sources point to this string and outlive the fork, so they get the parent's. */
    fork->options.source_root = parent->options.source_root;
    fork->run.was_stopped = diag_should_stop(parent);
    diag_list_append(&parent->run.forks, &fork->link);
    diag_fork_policy(&fork->policy, &parent->policy);
    fork->accepts_option = parent->accepts_option;
    diag_copy_frames(fork, parent);
    return fork;
}

/* Makes the parent the owner of the fork's sources, trackers, pragmas, ranges and locations.
 * Other tasks may be reading those sources, so only a source's `link` and `arena` may change. */
static void adopt_belongings(diag_engine *parent, diag_engine *fork) {
    for (diag_source *source; (source = diag_list_take(&fork->run.sources)) != NULL;) {
        source->arena.heap = &parent->heap;
        diag_list_append(&parent->run.sources, &source->link);
        parent->needs_closing = true;
    }
    for (diag_plugin *plugin; (plugin = diag_list_take(&fork->plugins)) != NULL;) {
        plugin->engine = parent;
        diag_list_append(&parent->plugins, &plugin->link);
    }
    diag_join_policy(&parent->policy, &fork->policy, parent->run.forks.count == 1);
    diag_arena_adopt(&parent->run_arena, &fork->run_arena);
}

/* Adds the fork's failures to the parent's: failed writes, failed allocations, and the reports that
 * the fork wrote to stderr because it could not hold them. */
static void adopt_failures(diag_engine *parent, diag_engine *fork) {
    for (size_t severity = 0; severity <= DIAG_FATAL; severity++) {
        DIAG_EACH (diag_plugin, output, parent->outputs)
            output->has_missed_reports |= fork->run.shown[severity] > 0;
        parent->run.counts[severity] += fork->run.shown[severity];
        parent->run.shown[severity] += fork->run.shown[severity];
        fork->run.shown[severity] = 0;
    }
    parent->run.lost_writes += fork->run.lost_writes;
    parent->heap.failed |= fork->heap.failed;
}

/* The fork is emptied before any handler runs, and freed only after they have all returned. So if a
 * handler calls longjmp, the fork is still valid, and joining it again does no harm. */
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
