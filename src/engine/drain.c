/* The output loop. It takes each pending report through two queues:
 *
 *   run.backlog --admit_next--> run.outgoing --write_next, once for each output--> run.done
 *
 * admit_next counts a report, and withholds it if it is a duplicate or is past the error limit.
 * write_next passes it to one output. The loop keeps all of its progress in the engine, so an
 * output may emit more reports, or leave by longjmp. */
#include "engine/engine.h"

void diag_free_if_unused(diag_tree *tree) {
    if (tree->state == DIAG_TREE_DONE && tree->readers == 0 && !tree->is_captured &&
        !tree->is_leftover) {
        diag_list_remove(&tree->engine->run.done, &tree->link);
        diag_tree_destroy(tree);
    }
}

void diag_mark_done(diag_tree *tree, diag_list *from) {
    diag_list_remove(from, &tree->link);
    diag_list_append(&tree->engine->run.done, &tree->link);
    tree->state = DIAG_TREE_DONE;
    diag_free_if_unused(tree);
}

/* Moves a report from the list `from` to the end of `run.outgoing`. Unless the report is withheld,
 * it counts as shown from now on. */
static void make_outgoing(diag_tree *tree, diag_list *from) {
    diag_engine *engine = tree->engine;
    diag_list_remove(from, &tree->link);
    diag_list_append(&engine->run.outgoing, &tree->link);
    tree->state = DIAG_TREE_PENDING;
    engine->run.shown[tree->root.severity] += !tree->is_withheld;
    engine->needs_closing |= !tree->is_withheld;
}

/* ---- Emergency reports ---- */

/* Copies an emergency report, redirects the copy's internal pointers to the copy itself, and
 * returns its tree. */
static diag_tree *copy_emergency(diag_emergency_report *copy,
                                 const diag_emergency_report *original) {
    *copy = *original;
    copy->tree.root.tree = &copy->tree;
    copy->tree.root.message.bytes = copy->message;
    return &copy->tree;
}

DIAG_NOINLINE diag_tree *diag_open_emergency(diag_engine *engine, diag_severity severity,
                                             const diag_rule *rule, diag_loc loc,
                                             diag_message message) {
    diag_emergency_report draft = {.tree = {.engine = engine, .state = DIAG_TREE_OPEN}};
    size_t size = diag_message_print(message, draft.message, sizeof draft.message);
    draft.tree.root =
        (diag_report){.tree = &draft.tree,
                      .rule = rule,
                      .loc = loc,
                      .message = {draft.message, diag_min(size, sizeof draft.message - 1)},
                      .role = DIAG_ROLE_REPORT,
                      .severity = severity};
    for (size_t i = 0; i < DIAG_EMERGENCY_REPORTS; i++) {
        diag_tree_state state = engine->run.emergency[i].tree.state;
        if (state == DIAG_TREE_INERT || state == DIAG_TREE_ENDED) { /* never used, or free again */
            diag_tree *tree = copy_emergency(&engine->run.emergency[i], &draft);
            diag_list_append(&engine->run.open, &tree->link);
            return tree;
        }
    }
    /* Every slot is in use, so the report cannot wait for the outputs. */
    int error = errno;
    engine->run.counts[severity]++;
    engine->run.shown[severity]++;
    diag_write_to_stderr(engine, &draft.tree.root);
    errno = error;
    return NULL;
}

/* Writes an emergency report. The output gets a copy on the stack, so the slot needs no reader
 * count. Otherwise a handler that leaves by longjmp would keep one of the few slots in use. */
static DIAG_NOINLINE void write_emergency(diag_plugin *output, const diag_tree *tree) {
    diag_emergency_report copy;
    diag_output_write(output, &copy_emergency(&copy, (const diag_emergency_report *)tree)->root);
}

/* ---- Counting ---- */

/* Adds the report to `run.counts`, and returns true. Returns false without counting if the report
 * is a duplicate. A fatal report is never a duplicate, and diag_emit_fatal has counted it
 * already. */
static bool count_report(diag_tree *tree) {
    diag_engine *engine = tree->engine;
    diag_severity severity = tree->root.severity;
    if (severity == DIAG_FATAL)
        return true;
    if (engine->options.deduplicate && diag_is_duplicate(engine, &tree->root))
        return false;
    engine->run.counts[severity]++;
    return true;
}

static bool is_at_limit(const diag_engine *engine) {
    size_t limit = engine->options.max_errors;
    return limit > 0 && engine->run.shown[DIAG_ERROR] >= limit;
}

/* Queues the notice "stopping at the limit of N errors" behind the error that reached the limit. */
static DIAG_NOINLINE void announce_limit(diag_engine *engine) {
    char line[80];
    size_t limit = engine->options.max_errors;
    (void)snprintf(line, sizeof line, "stopping at the limit of %zu error%s", limit,
                   diag_plural(limit));
    diag_tree *notice = diag_open_emergency(engine, DIAG_NOTICE, NULL, diag_nowhere(),
                                            diag_plain_message(diag_string(line)));
    if (notice)
        make_outgoing(notice, &engine->run.open);
}

/* Counts the first report of the backlog, decides whether it is shown, and makes it outgoing.
 * Warnings are withheld after the error limit too, because a serial program would have stopped
 * there, and one that uses forks must give the same output. */
static void admit_next(diag_engine *engine) {
    diag_tree *tree = diag_list_first(&engine->run.backlog);
    diag_severity severity = tree->root.severity;
    tree->is_duplicate = !count_report(tree);
    tree->is_withheld = tree->is_duplicate || (is_at_limit(engine) && severity != DIAG_FATAL);
    make_outgoing(tree, &engine->run.backlog);
    if (severity == DIAG_ERROR && !tree->is_withheld && is_at_limit(engine))
        announce_limit(engine);
}

/* ---- Writing ---- */

/* Returns false for an output whose document is complete, such as a SARIF log after
 * diag_engine_finish. An output with no `close` callback, such as text, always takes reports. */
static bool takes_reports(const diag_plugin *output) {
    return !output->is_closed || !output->methods->close;
}

/* Returns false if the report would be lost unless it goes to stderr. A notice is not needed in a
 * closed document, so it goes to stderr only if the engine has no outputs at all. */
static bool has_output_for(const diag_engine *engine, const diag_tree *tree) {
    bool is_notice = tree->root.severity == DIAG_NOTICE;
    DIAG_EACH (const diag_plugin, output, engine->outputs)
        if (is_notice || takes_reports(output))
            return true;
    return false;
}

/* Calls the output. A handler may emit, and the nested loop would then finish this very report and
 * free it. So `readers` keeps the report alive until the handler returns. */
static void write_to_output(diag_plugin *output, diag_tree *tree) {
    size_t handlers = diag_is_handler(output) ? 1 : 0;
    tree->readers += handlers;
    diag_output_write(output, &tree->root);
    tree->readers -= handlers;
    diag_free_if_unused(tree);
}

/* Passes the report to the callback that suits it: `withheld` if the report is not to be shown. */
static void give_to_output(diag_plugin *output, diag_tree *tree) {
    if (tree->is_withheld) {
        if (output->methods->withheld)
            output->methods->withheld(output, &tree->root);
    } else if (diag_is_emergency(tree)) {
        write_emergency(output, tree);
    } else {
        write_to_output(output, tree);
    }
}

/* Gives the first outgoing report to the next output. When no output is left, the report is done.
 * The cursor moves before the call, so an output that emits or calls longjmp never gets a report
 * twice. */
static void write_next(diag_engine *engine) {
    diag_run *run = &engine->run;
    diag_tree *tree = diag_list_first(&run->outgoing);
    run->output_cursor = run->output_cursor ? run->output_cursor->next : engine->outputs.first;
    diag_plugin *output = (diag_plugin *)run->output_cursor;
    if (!output) {
        if (!tree->is_withheld && !has_output_for(engine, tree))
            diag_write_to_stderr(engine, &tree->root);
        diag_mark_done(tree, &run->outgoing);
    } else if (takes_reports(output)) {
        give_to_output(output, tree);
    } else if (tree->root.severity != DIAG_NOTICE) {
        output->has_missed_reports = true;
    }
}

/* Returns true for a fork, which keeps its reports in its backlog, unless it has had a fatal
 * report. */
static bool waits_for_join(const diag_engine *engine) {
    return engine->parent && !engine->run.is_cut_off;
}

/* The only loop that writes reports. It runs until nothing is outgoing and only the last
 * `left_alone` reports remain in the backlog.
 *
 * Those reports are the rest of an earlier commit or join. For example, suppose that A, B and C are
 * committed, and a handler emits X when it sees A. The nested loop writes X and leaves B and C to
 * the outer loop. So X directly follows A, and the stack does not grow with the size of the commit.
 * If the handler calls longjmp instead, B and C wait for diag_engine_finish. */
static void drain(diag_engine *engine, size_t left_alone) {
    int error = errno;
    for (;;) {
        if (engine->run.outgoing.first)
            write_next(engine);
        else if (engine->run.backlog.count > left_alone && !waits_for_join(engine))
            admit_next(engine);
        else
            break;
    }
    errno = error;
}

void diag_drain_all(diag_engine *engine) {
    drain(engine, 0);
}

void diag_write_now(diag_tree *tree) {
    if (!tree)
        return;
    diag_engine *engine = tree->engine;
    engine->run.counts[tree->root.severity]++;
    make_outgoing(tree, &engine->run.open);
    drain(engine, engine->run.backlog.count);
}

/* Appends reports to a fork's backlog, and counts them for diag_count. Duplicates are not counted
 * but are kept, because a capture in the parent would have seen them in a serial run. */
static void keep_for_join(diag_engine *fork, diag_list reports) {
    for (diag_tree *tree; (tree = diag_list_take(&reports)) != NULL;) {
        diag_list_append(&fork->run.backlog, &tree->link);
        count_report(tree);
    }
}

void diag_make_pending(diag_engine *engine, diag_list reports) {
    DIAG_EACH (diag_tree, tree, reports)
        tree->state = DIAG_TREE_PENDING;
    if (waits_for_join(engine)) {
        keep_for_join(engine, reports);
    } else if (reports.first) {
        size_t older = engine->run.backlog.count;
        diag_list_prepend_all(&engine->run.backlog, reports);
        /* Count the first report now. The loop first finishes any older outgoing report. If a
         * handler called longjmp there, the report just emitted would be missing from diag_count.
         */
        admit_next(engine);
        drain(engine, older);
    }
}
