/* A fatal report: everything that is held goes out, and then the process ends. */
#include "engine/engine.h"

#include <stdlib.h>

/* A fork may not touch its parent's outputs, and has none of its own: it writes to stderr. */
static void cut_off_fork(diag_engine *fork) {
    fork->run.is_cut_off = true;
    while (fork->run.queue.first) {
        diag_tree *tree = diag_list_take(&fork->run.queue);
        diag_write_report(fork, &tree->root);
        diag_tree_destroy(tree);
    }
}

/* The captures keep what is written, for a test whose on_fatal longjmps. */
static void write_captures(diag_engine *engine) {
    DIAG_EACH (diag_capture, capture, engine->run.captures) {
        for (size_t i = 0; i < diag_capture_count(capture); i++) {
            diag_tree *tree = diag_capture_at(capture, i)->tree;
            if (tree->state != DIAG_TREE_WRITTEN) {
                tree->state = DIAG_TREE_WRITTEN;
                diag_deliver(tree);
            }
        }
    }
}

/* It stays open, as the last report begun: if a handler longjmps, finish still writes it. */
static void make_fatal(diag_engine *engine, diag_tree *tree) {
    tree->root.severity = DIAG_FATAL;
    engine->run.counts[DIAG_FATAL]++;
    diag_list_remove(&engine->run.trees, &tree->link);
    diag_list_append(&engine->run.trees, &tree->link);
}

/* An inert report has no words, so it gets these. */
static void end_run(diag_engine *engine, diag_tree *fatal) {
    diag_message stand_in = {diag_string("cannot continue"), NULL};
    if (fatal->state != DIAG_TREE_OPEN)
        fatal = diag_open_tree(engine, DIAG_ERROR, NULL, diag_nowhere(), stand_in);
    if (fatal)
        make_fatal(engine, fatal);
    engine->run.is_stopped = true;
    diag_capture *outermost = diag_stop_captures(engine);
    if (engine->parent)
        cut_off_fork(engine);
    write_captures(engine);
    diag_emit_forgotten(engine);
    if (!fatal)
        diag_write_unkept(engine, DIAG_FATAL, NULL, diag_nowhere(), stand_in);
    else if (outermost)
        diag_capture_hold(outermost, fatal);
    diag_close_outputs(engine);
}

void diag_emit_fatal(diag_report *report) {
    diag_tree *tree = diag_tree_of(report);
    diag_engine *engine = tree ? tree->engine : NULL;
    if (engine) {
        end_run(engine, tree);
        if (engine->options.on_fatal)
            engine->options.on_fatal(engine->options.on_fatal_context);
    } else {
        (void)fputs("fatal error: cannot continue\n", stderr);
    }
    abort();
}
