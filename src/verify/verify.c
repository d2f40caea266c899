/* diag_verify: gathers what came and what is to be read, and runs the steps. */
#include "verify/verifier.h"

static bool is_prefix(diag_slice prefix) {
    for (size_t i = 0; i < prefix.size; i++) {
        char c = prefix.bytes[i];
        if (!diag_is_letter(c) && (i == 0 || (!diag_is_digit(c) && c != '_' && c != '-')))
            return false;
    }
    return prefix.size > 0;
}

static bool split_prefixes(diag_verifier *v) {
    const char *list = v->options.prefix && *v->options.prefix ? v->options.prefix : "expected";
    for (const char *rest = list;; rest++) {
        size_t size = strcspn(rest, ",");
        diag_slice prefix = diag_trim((diag_slice){rest, size});
        if (v->prefix_count == DIAG_MAX_PREFIXES || !is_prefix(prefix))
            return diag_fail(
                v->engine, diag_nowhere(),
                "cannot verify: '%s' is not a list of at most 8 words that start with a letter",
                list);
        v->prefixes[v->prefix_count++] = prefix;
        rest += size;
        if (*rest == '\0')
            return true;
    }
}

/* A cause is matched as it is shown. */
static bool set_shown_text(diag_verifier *v, diag_actual *actual) {
    static const char lead[] = DIAG_CAUSED_BY ": ";
    diag_slice message = actual->text = actual->node->message;
    if (actual->node->role != DIAG_ROLE_CAUSE)
        return true;
    char *text = diag_arena_alloc(v->arena, sizeof lead + message.size);
    if (!text)
        return false;
    memcpy(text, lead, sizeof lead - 1);
    memcpy(text + sizeof lead - 1, message.bytes, message.size + 1);
    actual->text = (diag_slice){text, sizeof lead - 1 + message.size};
    return true;
}

static bool add_actual(diag_verifier *v, const diag_report *node) {
    size_t parent = node->parent ? v->actuals.count - 1 : DIAG_NONE;
    diag_actual *actual = diag_arena_push(v->arena, &v->actuals, sizeof *actual);
    if (!actual)
        return false;
    const diag_actual *all = v->actuals.items;
    while (parent != DIAG_NONE && all[parent].node != node->parent)
        parent = all[parent].parent;
    bool is_placed = diag_source_of(node->loc) != NULL;
    actual->node = node;
    actual->parent = parent;
    actual->loc = is_placed || !node->parent ? node->loc : all[parent].loc;
    actual->where = diag_file_line_of(actual->loc);
    actual->severity = node->severity == DIAG_FATAL ? DIAG_ERROR : node->severity;
    actual->is_required =
        !node->parent ||
        (is_placed && (node->role == DIAG_ROLE_NOTE || node->role == DIAG_ROLE_CAUSE));
    return set_shown_text(v, actual);
}

static bool gather_actuals(diag_verifier *v, const diag_capture *capture) {
    DIAG_EACH_CAPTURED (tree, capture)
        for (const diag_report *node = &tree->root; node;
             node = diag_report_next(&tree->root, node))
            if (!add_actual(v, node))
                return false;
    return true;
}

static bool add_input(diag_verifier *v, diag_loc range) {
    diag_input *input = diag_arena_push(v->arena, &v->inputs, sizeof *input);
    if (!input)
        return false;
    range = diag_loc_repair(range);
    *input = (diag_input){.source = diag_source_of(range), .start = range.start, .end = range.end};
    return diag_scan_input(v, input);
}

/* Each name is read once: a host may load a header twice, or copy a section into its own source. */
static bool add_included(diag_verifier *v, diag_names *seen, const diag_source *source) {
    if (!source || !source->has_text || diag_find_name(seen, source->name) ||
        diag_slice_equals(source->name, diag_main_input(v)->source->name))
        return true;
    return diag_intern(v->arena, seen, source->name, sizeof(diag_slice)) &&
           add_input(v, diag_span(source, 0, source->text.size));
}

static bool read_inputs(diag_verifier *v, const diag_capture *capture, diag_loc range) {
    diag_names seen = {0};
    bool has_memory = add_input(v, range);
    const diag_link *link = capture->last_older_source ? capture->last_older_source->next
                                                       : v->engine->run.sources.first;
    for (; link && has_memory; link = link->next)
        has_memory = add_included(v, &seen, (const diag_source *)link);
    DIAG_ITEMS (const diag_actual, actual, v->actuals)
        has_memory = has_memory && add_included(v, &seen, diag_source_of(actual->loc));
    DIAG_ITEMS (const diag_directive, d, v->directives)
        v->expects_some |= d->severity != 0;
    return has_memory;
}

static bool compare_with_directives(diag_verifier *v, const diag_capture *capture, diag_loc range) {
    if (!diag_text_source_of(range))
        return diag_fail(v->engine, range,
                         "cannot verify: there is no text to read directives from");
    if (!split_prefixes(v))
        return false;
    if (diag_list_keywords(v) && gather_actuals(v, capture) && read_inputs(v, capture, range) &&
        diag_resolve_places(v) && diag_match_directives(v) && diag_pair_near_misses(v) &&
        diag_plan_update(v))
        return true;
    return diag_fail(v->engine, diag_nowhere(), "cannot verify: out of memory");
}

/* The scratch memory is the capture's, so a longjmp out of an output leaks nothing. */
bool diag_verify(diag_capture *capture, diag_loc range, const diag_verify_options *options) {
    if (!capture)
        return false;
    diag_verifier v = {.engine = capture->engine, .arena = &capture->scratch};
    if (options)
        v.options = *options;
    diag_capture_stop(capture);
    if (!compare_with_directives(&v, capture, range)) {
        diag_capture_commit(capture); /* unchecked errors are not lost */
        return false;
    }
    /* All the differences are made before any is written, in case a handler jumps out. */
    diag_capture *held = diag_capture_begin(v.engine);
    size_t differences = diag_report_differences(&v);
    diag_capture_drop(capture);
    diag_capture_commit(held);
    return differences == 0 && !v.engine->heap.failed;
}
