/* Reports each difference between the directives and what came as an error. */
#include "verify/verifier.h"

static diag_loc head_of(const diag_directive *d) {
    return diag_span(d->input->source, d->start, d->place_end);
}

static diag_report *report_misspelt(diag_engine *engine, const diag_directive *d) {
    diag_slice word = diag_source_slice(d->input->source, d->start, d->word_end);
    diag_report *report =
        diag_error(engine, diag_span(d->input->source, d->start, d->word_end),
                   "'%.*s' looks like a misspelt directive", DIAG_SLICE_ARGS(word));
    diag_help(report, "did you mean '%s'?", d->spelling);
    if (d->fault)
        diag_note(report, diag_nowhere(), "it is also malformed: %s", d->fault);
    return report;
}

static diag_report *report_malformed(diag_engine *engine, const diag_directive *d) {
    diag_report *report = diag_error(engine, head_of(d), "malformed directive: %s", d->fault);
    for (size_t i = 0; d->marker && i < DIAG_COUNT_OF(d->marker->written); i++)
        diag_label(report, d->marker->written[i], i == 0 ? "here" : "and here");
    return report;
}

static diag_report *report_near_miss(const diag_verifier *v, const diag_directive *d) {
    const diag_actual *miss = d->near_miss;
    const char *came = diag_severity_name(miss->severity);
    const char *how = miss->severity != d->severity       ? "with another severity"
                      : miss->where.line != d->where.line ? "on another line"
                                                          : "with other words";
    diag_report *report = diag_error(v->engine, head_of(d), "the expected %s came %s",
                                     diag_severity_name(d->severity), how);
    if (miss->severity == d->severity && miss->where.line == d->where.line && !d->is_regex)
        diag_add_difference(report, d->text, miss->text, v->options.exact);
    diag_label(report, diag_bare_loc(miss->loc), "this %s came: %s", came, miss->text.bytes);
    return report;
}

static diag_report *report_unmet(diag_engine *engine, const diag_directive *d) {
    const char *severity = diag_severity_name(d->severity);
    diag_slice braces = diag_source_slice(d->input->source, d->braces_start, d->end);
    if (d->matched == 0)
        return diag_error(engine, head_of(d), "the expected %s %.*s was not reported", severity,
                          DIAG_SLICE_ARGS(braces));
    return diag_error(engine, head_of(d), "the expected %s %.*s came %zu time%s, not %zu", severity,
                      DIAG_SLICE_ARGS(braces), d->matched, diag_plural(d->matched), d->least);
}

static diag_report *report_directive(const diag_verifier *v, const diag_directive *d) {
    diag_engine *engine = v->engine;
    if (d->spelling)
        return report_misspelt(engine, d);
    if (d->fault)
        return report_malformed(engine, d);
    if (d->severity == 0)
        return diag_error(engine, head_of(d),
                          "this expects no diagnostics, but other directives expect some");
    return d->near_miss ? report_near_miss(v, d) : report_unmet(engine, d);
}

static diag_report *report_unexpected(diag_engine *engine, const diag_actual *actual) {
    diag_report *report = diag_error(engine, diag_bare_loc(actual->loc), "unexpected %s: %s",
                                     diag_severity_name(actual->severity), actual->text.bytes);
    if (actual->repeats > 1)
        diag_note(report, diag_nowhere(), "it came %zu times", actual->repeats);
    if (actual->matched_by)
        diag_label(report, head_of(actual->matched_by),
                   "this matches it, but its count is used up");
    return report;
}

static void emit_difference(diag_verifier *v, diag_report *report, const diag_directive *d,
                            const diag_actual *actual) {
    diag_add_update(v, report, d, actual);
    diag_emit(report);
    v->differs = true;
}

void diag_report_differences(diag_verifier *v) {
    DIAG_ITEMS (const diag_directive, d, v->directives)
        if (diag_is_wrong(v, d))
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
