/* Emits an error for each difference between the directives and the captured reports. Each report_*
 * function begins one kind of error, and returns it without emitting it. */
#include "verify/verifier.h"

/* Returns the span to underline for a directive, such as "expected-error@+1". */
static diag_loc keyword_and_place(const diag_directive *d) {
    return diag_span(d->input->source, d->start, d->place_end);
}

/* Begins the error for a keyword such as "expcted-error". */
static diag_report *report_misspelt(diag_engine *engine, const diag_directive *d) {
    diag_loc word = diag_span(d->input->source, d->start, d->word_end);
    diag_report *report = diag_error(engine, word, "'%.*s' looks like a misspelt directive",
                                     DIAG_SLICE_ARGS(diag_loc_text(word)));
    if (!diag_is_hidden(word))
        diag_help(report, "did you mean '%s'?", d->intended_keyword);
    if (d->fault)
        diag_note(report, diag_nowhere(), "it is also malformed: %s", d->fault);
    return report;
}

/* Begins the error for a directive that has a fault. If the directive names a marker that is
 * written twice, both occurrences are labelled. */
static diag_report *report_malformed(diag_engine *engine, const diag_directive *d) {
    diag_report *report =
        diag_error(engine, keyword_and_place(d), "malformed directive: %s", d->fault);
    for (size_t i = 0; d->marker && i < DIAG_COUNT_OF(d->marker->written); i++)
        diag_label(report, d->marker->written[i], i == 0 ? "here" : "and here");
    return report;
}

/* Begins the one error that shows an unmet directive together with the actual that almost matched
 * it. */
static diag_report *report_near_miss(const diag_verifier *v, const diag_directive *d) {
    const diag_actual *miss = d->near_miss;
    const char *came = diag_severity_name(miss->severity);
    const char *how = miss->severity != d->severity       ? "with another severity"
                      : miss->where.line != d->where.line ? "on another line"
                                                          : "with other words";
    diag_report *report = diag_error(v->engine, keyword_and_place(d), "the expected %s came %s",
                                     diag_severity_name(d->severity), how);
    if (miss->severity == d->severity && miss->where.line == d->where.line && !d->is_regex &&
        !diag_is_directive_hidden(d))
        diag_add_text_mismatch(report, d->text, miss->text, v->options.exact);
    diag_label(report, diag_bare_loc(miss->loc), "this %s came: %s", came, miss->text.bytes);
    return report;
}

/* Begins the error for a directive that matched no report, or too few. */
static diag_report *report_unmet(diag_engine *engine, const diag_directive *d) {
    const char *severity = diag_severity_name(d->severity);
    diag_slice braces = diag_loc_text(diag_span(d->input->source, d->braces_start, d->end));
    if (d->matched == 0)
        return diag_error(engine, keyword_and_place(d), "the expected %s %.*s was not reported",
                          severity, DIAG_SLICE_ARGS(braces));
    return diag_error(engine, keyword_and_place(d), "the expected %s %.*s came %zu time%s, not %zu",
                      severity, DIAG_SLICE_ARGS(braces), d->matched, diag_plural(d->matched),
                      d->min_count);
}

/* Begins the right kind of error for a directive for which diag_needs_error is true. */
static diag_report *report_directive(const diag_verifier *v, const diag_directive *d) {
    diag_engine *engine = v->engine;
    if (d->intended_keyword)
        return report_misspelt(engine, d);
    if (d->fault)
        return report_malformed(engine, d);
    if (d->severity == 0)
        return diag_error(engine, keyword_and_place(d),
                          "this expects no diagnostics, but other directives expect some");
    return d->near_miss ? report_near_miss(v, d) : report_unmet(engine, d);
}

/* Begins the error for an actual that was assigned to no directive. */
static diag_report *report_unexpected(diag_engine *engine, const diag_actual *actual) {
    diag_report *report = diag_error(engine, diag_bare_loc(actual->loc), "unexpected %s: %s",
                                     diag_severity_name(actual->severity), actual->text.bytes);
    if (actual->repeats > 1)
        diag_note(report, diag_nowhere(), "it came %zu times", actual->repeats);
    if (actual->matched_by)
        diag_label(report, keyword_and_place(actual->matched_by),
                   "this matches it, but its count is used up");
    return report;
}

/* Adds the fix for `d` or `actual` to the error, emits the error, and marks the test as failed. */
static void emit_difference(diag_verifier *v, diag_report *report, const diag_directive *d,
                            const diag_actual *actual) {
    diag_add_update_fix(v, report, d, actual);
    diag_emit(report);
    v->differs = true;
}

void diag_report_differences(diag_verifier *v) {
    DIAG_ITEMS (const diag_directive, d, v->directives)
        if (diag_needs_error(v, d))
            emit_difference(v, report_directive(v, d), d, NULL);
    DIAG_ITEMS (const diag_actual, actual, v->actuals)
        if (diag_is_unexpected(actual))
            emit_difference(v, report_unexpected(v->engine, actual), NULL, actual);
    diag_loc start = diag_span(v->range.source, v->range.start, v->range.start);
    if (!v->differs && v->needs_no_diagnostics)
        emit_difference(
            v, diag_error(v->engine, start, "no directive was found, so nothing was checked"), NULL,
            NULL);
}
