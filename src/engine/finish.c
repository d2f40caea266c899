/* Ends a run, or a fork's task: diag_engine_finish, diag_engine_join and diag_engine_free. Each
 * first writes the "leftovers", which are the reports that the program left open, held in a
 * capture, or waiting in a fork. */
#include "engine/engine.h"

/* Stops all captures, and emits the reports that they hold and then those that are open. After a
 * fatal report, the captures keep their reports too. Returns how many reports there were. */
static size_t write_held_and_open(diag_engine *engine, bool is_fatal) {
    diag_run *run = &engine->run;
    diag_list held = {0};
    diag_stop_captures(engine);
    DIAG_EACH (diag_capture, capture, run->captures) {
        if (is_fatal)
            diag_capture_lend(capture, &held);
        else
            diag_capture_release(capture, &held);
    }
    diag_hold_or_write(engine, held);
    size_t open = run->open.count;
    /* The first report is looked up each time, since a handler may end any open report. The
     * program may still have a pointer to a leftover, unless that is an emergency report. */
    for (size_t i = 0; i < open && run->open.first; i++) {
        diag_tree *tree = diag_list_first(&run->open);
        tree->is_leftover = !diag_is_emergency(tree);
        diag_emit(&tree->root);
    }
    return held.count + open;
}

/* Writes the leftovers that exist now: pending reports, then forks (unless `is_fatal`), then held
 * and open reports. Returns the number of forks and of held and open reports. */
static size_t write_one_round(diag_engine *engine, bool is_fatal) {
    diag_drain_all(engine);
    size_t forks = is_fatal ? 0 : engine->run.forks.count;
    for (size_t i = 0; i < forks && engine->run.forks.first; i++)
        diag_engine_join(engine, diag_list_first(&engine->run.forks));
    return forks + write_held_and_open(engine, is_fatal);
}

/* Writes rounds of leftovers until none remain, since a handler may begin reports or make forks
 * while it is called. A handler that did so for every report would never let this end. So the
 * rounds after the first share a budget, and exceeding it counts as a failed write. */
static void write_leftovers(diag_engine *engine, bool is_fatal) {
    write_one_round(engine, is_fatal);
    size_t count = write_one_round(engine, is_fatal);
    for (size_t budget = 1000 + 10 * count; count > 0; count = write_one_round(engine, is_fatal)) {
        if (count > budget) {
            engine->run.lost_writes++;
            return;
        }
        budget -= count;
    }
}

/* Writes a notice such as "2 errors, 1 warning", if any error or warning was shown. */
static void write_summary(diag_engine *engine) {
    size_t errors = engine->run.shown[DIAG_ERROR] + engine->run.shown[DIAG_FATAL];
    size_t warnings = engine->run.shown[DIAG_WARNING];
    char buffer[80];
    diag_text line = DIAG_TEXT_IN(buffer);
    if (errors > 0)
        diag_text_printf(&line, "%zu error%s%s", errors, diag_plural(errors),
                         warnings > 0 ? ", " : "");
    if (warnings > 0)
        diag_text_printf(&line, "%zu warning%s", warnings, diag_plural(warnings));
    if (line.size > 0)
        diag_write_now(diag_open_emergency(engine, DIAG_NOTICE, NULL, diag_nowhere(),
                                           diag_plain_message(diag_text_slice(&line))));
}

/* Writes the summary, at most once in a run and never in a fork, and closes the outputs. */
static void summarize_and_close(diag_engine *engine) {
    int error = errno;
    bool needs_summary = engine->options.summarize && !engine->run.is_summarized && !engine->parent;
    engine->run.is_summarized = true;
    if (needs_summary)
        write_summary(engine);
    diag_close_outputs(engine);
    errno = error;
}

void diag_end_run(diag_engine *engine, bool is_fatal) {
    write_leftovers(engine, is_fatal);
    summarize_and_close(engine);
}

/* Frees the reports that were kept for handlers that never returned. A handler may not call
 * diag_engine_finish, so any that is still counted as a reader has left by longjmp. */
static void free_abandoned_reports(diag_engine *engine) {
    for (diag_link *link = engine->run.done.first, *next; link; link = next) {
        next = link->next;
        ((diag_tree *)link)->readers = 0;
        diag_free_if_unused((diag_tree *)link);
    }
}

bool diag_engine_finish(diag_engine *engine) {
    if (!engine)
        return false;
    engine->run.fatal_capture = NULL; /* in case a handler jumped out of a fatal report */
    diag_end_run(engine, false);
    free_abandoned_reports(engine);
    return engine->run.counts[DIAG_ERROR] == 0 && engine->run.counts[DIAG_FATAL] == 0 &&
           engine->run.lost_writes == 0 && !engine->heap.failed;
}

void diag_engine_join(diag_engine *parent, diag_engine *fork) {
    if (!parent || !fork || fork->parent != parent)
        return;
    write_leftovers(fork, false);
    diag_absorb_fork(parent, fork);
}

/* The outputs are closed only if something has happened since they were last closed. Otherwise the
 * sequence finish, reset, free would write a second, empty document. */
void diag_engine_free(diag_engine *engine) {
    if (!engine)
        return;
    write_leftovers(engine, false);
    if (engine->parent) /* a fork is freed by its parent */
        return;
    if (engine->needs_closing)
        summarize_and_close(engine);
    diag_engine_destroy(engine);
}
