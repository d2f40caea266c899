/* Begins reports: diag_error, diag_warning and their relatives. The policy is asked first, so a
 * warning that is switched off formats and allocates nothing. The caller then gets an inert report,
 * which accepts every call and ignores it. */
#include "engine/engine.h"

diag_tree *diag_open_tree(diag_engine *engine, diag_severity severity, const diag_rule *rule,
                          diag_loc loc, diag_message message) {
    diag_tree *tree = diag_tree_make(&engine->heap, severity, loc, message);
    if (!tree)
        return NULL;
    tree->engine = engine;
    tree->root.rule = rule;
    diag_list_append(&engine->run.open, &tree->link);
    if (engine->frames.count > 0)
        diag_add_frames(engine, &tree->root);
    return tree;
}

/* Opens an error. An error must never be lost, so if allocation fails, a short form of it is
 * counted and written at once, and the result is NULL. */
static inline diag_tree *open_error(diag_engine *engine, const diag_rule *rule, diag_loc loc,
                                    diag_message message) {
    diag_tree *tree = diag_open_tree(engine, DIAG_ERROR, rule, loc, message);
    if (tree)
        return tree;
    if (!message.args && message.text.size == 0) /* the caller meant to append the text */
        message.text = diag_string("out of memory: this error's text is lost");
    diag_write_now(diag_open_emergency(engine, DIAG_ERROR, rule, loc, message));
    return NULL;
}

void diag_note_promotion(diag_tree *tree, diag_severity from, const diag_verdict *verdict) {
    diag_slice name = verdict->promoted_as;
    tree->is_promoted = true;
    diag_note(&tree->root, diag_nowhere(), "-Werror%s%.*s%s makes this %s an error",
              name.size > 0 ? "=" : "", (int)name.size, name.bytes,
              verdict->is_by_pragma ? ", from a pragma," : "", diag_severity_name(from));
}

/* Begins an error, or returns an inert one. This is separate from begin_report because no option
 * affects an error, so a program that reports only errors need not link the policy. */
static diag_report *begin_error(diag_engine *engine, const diag_rule *rule, diag_loc loc,
                                diag_message message) {
    if (!engine)
        return diag_inert_report(true);
    diag_tree *tree = open_error(engine, rule, loc, message);
    if (!tree)
        return &engine->inert[true].root;
    tree->began_as_error = true;
    return &tree->root;
}

/* Begins a report of any severity, or of its rule's severity if `severity` is 0. Returns an inert
 * report if the policy hides it, if the engine is NULL, or if allocation fails. */
static diag_report *begin_report(diag_engine *engine, diag_severity severity, const diag_rule *rule,
                                 diag_loc loc, diag_message message) {
    severity = diag_severity_of(severity, rule);
    if (severity == DIAG_ERROR)
        return begin_error(engine, rule, loc, message);
    if (!engine)
        return diag_inert_report(false);
    diag_verdict verdict = diag_policy_judge(&engine->policy, severity, rule, loc);
    if (!verdict.is_shown)
        return &engine->inert[false].root;
    diag_tree *tree = verdict.is_promoted ? open_error(engine, rule, loc, message)
                                          : diag_open_tree(engine, severity, rule, loc, message);
    if (!tree)
        return &engine->inert[false].root;
    if (verdict.is_promoted)
        diag_note_promotion(tree, severity, &verdict);
    return &tree->root;
}

diag_report *diag_begin_v(diag_engine *engine, diag_severity severity, const diag_rule *rule,
                          diag_loc loc, const char *format, va_list args) {
    diag_report *report;
    DIAG_WITH_MESSAGE(format, args, report = begin_report(engine, severity, rule, loc, message));
    return report;
}

diag_report *diag_begin_n(diag_engine *engine, diag_severity severity, const diag_rule *rule,
                          diag_loc loc, const char *text, size_t size) {
    return begin_report(engine, severity, rule, loc, diag_verbatim(text, size));
}

diag_report *diag_error(diag_engine *engine, diag_loc loc, const char *format, ...) {
    diag_report *report;
    DIAG_WITH_ARGS(format, report = begin_error(engine, NULL, loc, diag_formatted(format, &args)));
    return report;
}

diag_report *diag_warning(diag_engine *engine, diag_loc loc, const char *format, ...) {
    diag_report *report;
    DIAG_WITH_ARGS(format, report = diag_begin_v(engine, DIAG_WARNING, NULL, loc, format, args));
    return report;
}

diag_report *diag_remark(diag_engine *engine, diag_loc loc, const char *format, ...) {
    diag_report *report;
    DIAG_WITH_ARGS(format, report = diag_begin_v(engine, DIAG_REMARK, NULL, loc, format, args));
    return report;
}

diag_report *diag_report_begin(diag_engine *engine, const diag_rule *rule, diag_loc loc,
                               const char *format, ...) {
    diag_report *report;
    DIAG_WITH_ARGS(format,
                   report = diag_begin_v(engine, (diag_severity)0, rule, loc, format, args));
    return report;
}

bool diag_fail(diag_engine *engine, diag_loc loc, const char *format, ...) {
    DIAG_WITH_ARGS(format,
                   diag_emit(begin_error(engine, NULL, loc, diag_formatted(format, &args))));
    return false;
}
