/* diag_verify: collects the captured reports, and runs the steps that verifier.h lists. */
#include "verify/verifier.h"

/* Splits options.prefix, such as "expected,c99", into v->prefixes. If the list is malformed, it
 * emits an error and returns false. */
static bool split_prefixes(diag_verifier *v) {
    const char *list = v->options.prefix && *v->options.prefix ? v->options.prefix : "expected";
    for (const char *rest = list;; rest++) {
        diag_slice item = diag_trim((diag_slice){rest, strcspn(rest, ",")});
        diag_slice after = item;
        if (v->prefix_count == DIAG_MAX_PREFIXES || !diag_is_letter(item.bytes[0]) ||
            diag_next_word(&after).size < item.size)
            return diag_fail(
                v->engine, diag_nowhere(),
                "cannot verify: '%s' is not a list of at most 8 words that start with a letter",
                list);
        const char *prefix = diag_arena_string(v->arena, item);
        v->prefixes[v->prefix_count++] = prefix ? prefix : "";
        if ((rest = strchr(rest, ',')) == NULL)
            return true;
    }
}

/* Adds a node to v->actuals. Nodes must be added in the order of diag_report_next, so that a node's
 * parent is the previous actual or one of that actual's ancestors. */
static void add_actual(diag_verifier *v, const diag_report *node) {
    size_t parent = node->parent ? v->actuals.count - 1 : DIAG_NONE;
    diag_actual *actual =
        diag_arena_push(v->arena, &v->actuals, &(diag_actual){.node = node}, sizeof *actual);
    if (!actual)
        return;
    const diag_actual *all = v->actuals.items;
    while (parent != DIAG_NONE && all[parent].node != node->parent)
        parent = all[parent].parent;
    bool has_location = diag_source_of(node->loc) != NULL;
    actual->parent = parent;
    actual->loc = has_location || !node->parent ? node->loc : all[parent].loc;
    actual->where = diag_file_line_of(v, actual->loc);
    actual->severity = node->severity == DIAG_FATAL ? DIAG_ERROR : node->severity;
    actual->is_required =
        !node->parent ||
        (has_location && (node->role == DIAG_ROLE_NOTE || node->role == DIAG_ROLE_CAUSE));
    actual->text = node->message;
    if (node->role == DIAG_ROLE_CAUSE) { /* it is matched as it is shown */
        diag_text *shown = diag_scratch_text(v);
        DIAG_PUT(shown, DIAG_CAUSED_BY ": ");
        diag_put(shown, node->message);
        diag_arena_copy(v->arena, diag_text_slice(shown), &actual->text);
    }
}

/* Runs every step except reporting the differences. If the comparison cannot be made, it emits an
 * error and returns false. That includes an allocation that failed earlier in the run, because an
 * error may have been lost then. */
static bool compare_with_directives(diag_verifier *v, const diag_capture *capture, diag_loc range) {
    static void (*const steps[])(diag_verifier *) = {diag_resolve_places, diag_find_candidates,
                                                     diag_match_directives, diag_pair_near_misses,
                                                     diag_plan_update};
    const bool *has_failed = &v->engine->heap.failed;
    if (!diag_text_source_of(range))
        return diag_fail(v->engine, range,
                         "cannot verify: there is no text to read directives from");
    if (capture->had_reports)
        return diag_fail(v->engine, diag_nowhere(),
                         "cannot verify: the capture was emptied by diag_engine_finish or by an "
                         "outer capture");
    if (!split_prefixes(v))
        return false;
    diag_list_keywords(v);
    DIAG_EACH_CAPTURED (tree, capture)
        for (const diag_report *node = &tree->root; node && !*has_failed;
             node = diag_report_next(&tree->root, node))
            add_actual(v, node);
    if (!*has_failed)
        diag_read_inputs(v, capture, range);
    for (size_t i = 0; i < DIAG_COUNT_OF(steps) && !*has_failed; i++)
        steps[i](v);
    return !*has_failed || diag_fail(v->engine, diag_nowhere(), "cannot verify: out of memory");
}

/* The verifier's memory belongs to the capture, so nothing leaks if an output calls longjmp. */
bool diag_verify(diag_capture *capture, diag_loc range, const diag_verify_options *options) {
    if (!capture)
        return false;
    diag_verifier v = {capture->engine, &capture->scratch, &capture->text,
                       .options = options ? *options : (diag_verify_options){0}};
    diag_capture_stop(capture);
    if (!compare_with_directives(&v, capture, range)) {
        diag_capture_commit(capture); /* so that the unchecked errors are not lost */
        return false;
    }
    /* Hold the differences until all are built, so none is lost if a handler calls longjmp. */
    diag_capture *held = diag_capture_begin(v.engine);
    diag_report_differences(&v);
    diag_capture_drop(capture);
    diag_capture_commit(held);
    return !v.differs && !v.engine->heap.failed;
}
