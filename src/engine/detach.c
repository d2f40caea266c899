/* Detached reports: error values that do not depend on the engine that they were begun in.
 *
 *     library's engine --diag_detach--> private engine --diag_attach--> application's engine
 *
 * A detached report is an ordinary open report. It is the only report of a private engine, which
 * owns the copies of its sources and is freed with it. That engine has no outputs, so it writes to
 * stderr. Each arrow above imports a copy (see import.h) and then frees the original.
 *
 * The rest of the library reaches this file only through the tree's `detached` pointer, so a
 * program that never calls diag_detach links none of it. */
#include "engine/import.h"

#include <inttypes.h>

static void end_detached(diag_tree *tree, bool should_write);
static void become_cause(diag_tree *cause, diag_report *parent);
static diag_tree *import_cause(diag_tree *tree, diag_tree *cause);
static diag_loc import_added_loc(diag_tree *tree, diag_loc loc);

static const diag_detached_methods detached_methods = {end_detached, become_cause, import_cause,
                                                       import_added_loc};

/* What diag_detach returns if allocation fails. It is not open, so nothing writes to it. */
static const diag_tree out_of_memory = {.state = DIAG_TREE_DONE,
                                        .detached = &detached_methods,
                                        .began_as_error = true,
                                        .root = {.tree = (diag_tree *)&out_of_memory,
                                                 .message = DIAG_LITERAL("out of memory"),
                                                 .role = DIAG_ROLE_REPORT,
                                                 .severity = DIAG_ERROR}};

/* ---- Detaching ---- */

/* Returns whether `report` is the root of a report that its owner can still consume. */
static bool can_consume(const diag_report *report) {
    return report && report == &report->tree->root &&
           (report->tree->state == DIAG_TREE_OPEN || report->tree == &out_of_memory);
}

/* Returns an open copy of `original` that belongs to `engine`, or NULL if allocation fails. If a
 * detached original lost some part to a failed allocation, the engine's run fails too. */
static diag_tree *open_copy(diag_engine *engine, const diag_tree *original) {
    diag_tree *copy = diag_import_tree(engine, original);
    if (copy)
        diag_list_append(&engine->run.open, &copy->link);
    if (original->detached && original->engine)
        engine->heap.failed |= original->engine->heap.failed;
    return copy;
}

/* Returns a copy of `original` in a new private engine, or NULL if allocation fails. That engine
 * gets the options that affect how a report is rendered. */
static diag_tree *make_detached_copy(const diag_tree *original) {
    const diag_engine_options *options = &original->engine->options;
    diag_engine *engine = diag_engine_new(&(diag_engine_options){
        .tool_name = options->tool_name, .source_root = options->source_root});
    if (!engine)
        return NULL;
    diag_tree *copy = open_copy(engine, original);
    if (!copy) {
        diag_engine_destroy(engine);
        return NULL;
    }
    diag_heap_trim(&engine->heap);
    copy->detached = &detached_methods;
    return copy;
}

diag_report *diag_detach(diag_report *report) {
    if (!report)
        return diag_inert_report(true);
    if (!can_consume(report)) {
        /* An error is inert only if it could not be allocated. */
        bool is_lost_error = !diag_is_live(report) && report->tree->began_as_error;
        return is_lost_error ? (diag_report *)&out_of_memory.root : diag_inert_report(false);
    }
    if (report->tree->detached)
        return report;
    diag_tree *copy = make_detached_copy(report->tree);
    diag_discard(report);
    return copy ? &copy->root : (diag_report *)&out_of_memory.root;
}

/* ---- Attaching ---- */

/* Returns an emergency report with the given message and no location. */
DIAG_PRINTF(3, 4)
static diag_tree *open_emergency_error(diag_engine *engine, const diag_rule *rule,
                                       const char *format, ...) {
    diag_tree *tree;
    DIAG_WITH_ARGS(format, tree = diag_open_emergency(engine, DIAG_ERROR, rule, diag_nowhere(),
                                                      diag_formatted(format, &args)));
    return tree;
}

/* Consumes an error that could not be copied into `engine`, and writes its first line there at
 * once. The engine lacks the source, so the position becomes part of the message. The error is
 * freed before the write, because a handler may longjmp out of the write. */
static void write_first_line(diag_engine *engine, diag_report *error) {
    diag_position at = diag_loc_start(error->loc, DIAG_UNIT_DEFAULT);
    const char *message = error->message.bytes;
    diag_tree *line =
        at.line > 0 ? open_emergency_error(engine, error->rule, "%s:%" PRIu32 ": %s", at.file,
                                           at.line, message)
                    : open_emergency_error(engine, error->rule, "%s%s%s", at.file ? at.file : "",
                                           at.file ? ": " : "", message);
    diag_discard(error);
    diag_write_now(line);
}

diag_report *diag_attach(diag_engine *engine, diag_report *detached) {
    /* The engine's own inert report lets diag_emit_fatal find the engine and its on_fatal. */
    if (engine && !diag_is_live(detached))
        return &engine->inert[detached && detached->tree->began_as_error].root;
    if (!can_consume(detached))
        return detached ? detached : diag_inert_report(false);
    const diag_tree *original = detached->tree;
    bool began_as_error = original->began_as_error;
    if (!engine) {
        diag_discard(detached);
        return diag_inert_report(began_as_error);
    }
    if (original->engine == engine)
        return detached;

    /* No pragma or suppressed range covers "nowhere", so only the options decide. */
    diag_severity severity = detached->severity;
    diag_verdict verdict =
        diag_policy_judge(&engine->policy, severity, detached->rule, diag_nowhere());
    diag_tree *copy = verdict.is_shown ? open_copy(engine, original) : NULL;
    if (!copy && (severity == DIAG_ERROR || verdict.is_promoted))
        write_first_line(engine, detached);
    else
        diag_discard(detached);
    if (!copy)
        return &engine->inert[began_as_error].root;
    if (verdict.is_promoted) {
        copy->root.severity = DIAG_ERROR;
        diag_note_promotion(copy, severity, &verdict);
    }
    return &copy->root;
}

/* ---- The methods of a detached report, which diag/reports.h describes ---- */

static void end_detached(diag_tree *tree, bool should_write) {
    int error = errno;
    if (tree == &out_of_memory) {
        if (should_write)
            (void)fputs("error: out of memory\n", stderr);
    } else {
        if (should_write)
            diag_write_to_stderr(tree->engine, &tree->root);
        diag_engine_destroy(tree->engine);
    }
    errno = error;
}

static void become_cause(diag_tree *cause, diag_report *parent) {
    diag_tree *tree = diag_tree_of(parent);
    if (tree && tree->detached) {
        diag_tree *copy = tree == &out_of_memory ? NULL : open_copy(tree->engine, cause);
        end_detached(cause, false);
        diag_cause(parent, copy ? &copy->root : NULL);
    } else if (tree && tree->engine) {
        diag_cause(parent, diag_attach(tree->engine, &cause->root));
    } else { /* there is no engine to emit an error in, so it goes to stderr */
        end_detached(cause, cause->root.severity == DIAG_ERROR);
    }
}

static diag_tree *import_cause(diag_tree *tree, diag_tree *cause) {
    if (cause->engine == tree->engine)
        return cause;
    diag_tree *copy = diag_import_tree(tree->engine, cause);
    diag_tree_destroy(cause);
    return copy;
}

static diag_loc import_added_loc(diag_tree *tree, diag_loc loc) {
    return diag_import_loc(tree->engine, loc);
}
