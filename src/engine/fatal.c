/* A fatal report: everything that is held goes out, and then the process ends. */
#include "engine/engine.h"

#include <stdlib.h>

/* A fork may not touch its parent's outputs, and has none of its own, so from here on it drains to
 * stderr. The loop counts the backlog again, so the fork forgets that it has counted and seen it.
 */
static void cut_off_fork(diag_engine *fork) {
    fork->run.is_cut_off = true;
    memcpy(fork->run.counts, fork->run.shown, sizeof fork->run.counts);
    diag_table_free(&fork->heap, &fork->run.seen);
}

/* The fatal report stays open, as the last one begun. So it is written after all the others, and by
 * finish if a handler jumps out before that. An inert report has no message, and gets a stand-in.
 */
static void make_fatal(diag_engine *engine, diag_tree *tree) {
    diag_message stand_in = diag_plain_message(diag_string("cannot continue"));
    if (tree->state != DIAG_TREE_OPEN)
        tree = diag_open_tree(engine, DIAG_FATAL, NULL, diag_nowhere(), stand_in);
    if (!tree)
        tree = diag_open_emergency(engine, DIAG_FATAL, NULL, diag_nowhere(), stand_in);
    if (!tree)
        return;
    tree->root.severity = DIAG_FATAL;
    engine->run.counts[DIAG_FATAL]++;
    diag_list_remove(&engine->run.open, &tree->link);
    diag_list_append(&engine->run.open, &tree->link);
}

/* The outermost capture keeps what is written, for a test whose on_fatal jumps out. */
static void end_fatally(diag_engine *engine, diag_tree *tree) {
    diag_capture *outermost = diag_stop_captures(engine);
    if (outermost) {
        outermost->has_written = true;
        engine->run.fatal_capture = outermost;
    }
    if (engine->parent && !engine->run.is_cut_off)
        cut_off_fork(engine);
    make_fatal(engine, tree);
    diag_end_run(engine, true);
    engine->run.fatal_capture = NULL;
}

void diag_emit_fatal(diag_report *report) {
    diag_tree *tree = diag_tree_of(report);
    diag_engine *engine = tree ? tree->engine : NULL;
    if (engine) {
        end_fatally(engine, tree);
        if (engine->options.on_fatal)
            engine->options.on_fatal(engine->options.on_fatal_context);
    } else {
        (void)fputs("fatal error: cannot continue\n", stderr);
    }
    abort();
}
