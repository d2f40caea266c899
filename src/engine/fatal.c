/* diag_emit_fatal. It writes every report that is held or open, then the fatal report itself, and
 * closes the outputs. Then it calls `on_fatal`, and aborts if that returns. */
#include "engine/engine.h"

#include <stdlib.h>

/* Makes a fork write to stderr from now on, since it has no outputs and may not touch its parent's.
 * The output loop will count the fork's backlog a second time, so this undoes the first count and
 * forgets the duplicates seen. */
static void cut_off_fork(diag_engine *fork) {
    fork->run.is_cut_off = true;
    memcpy(fork->run.counts, fork->run.shown, sizeof fork->run.counts);
    diag_table_free(&fork->heap, &fork->run.seen);
}

/* Turns `tree` into a fatal report, and counts it. If `tree` is not open, such as an inert report,
 * a new report "cannot continue" takes its place. The report stays open but moves to the end of
 * `run.open`. So it is written after all the others, and diag_engine_finish still writes it if a
 * handler calls longjmp first. */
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

/* Ends the run with `tree` as its fatal report. The outermost capture also keeps every report that
 * is written, so that a test whose `on_fatal` calls longjmp can check them afterwards. */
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
        tree->detached = NULL; /* or emitting the report would free its engine */
        end_fatally(engine, tree);
        if (engine->options.on_fatal)
            engine->options.on_fatal(engine->options.on_fatal_context);
    } else {
        (void)fputs("fatal error: cannot continue\n", stderr);
    }
    abort();
}
