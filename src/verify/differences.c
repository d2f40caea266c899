/* Each difference between the directives and what came, as an error. */
#include "verify/verifier.h"

static diag_loc head_of(const diag_directive *d) {
    return diag_span(d->source, d->start, d->place_end);
}

static diag_report *report_misspelt(diag_engine *engine, const diag_directive *d) {
    diag_slice word = diag_source_slice(d->source, d->start, d->word_end);
    diag_report *report =
        diag_error(engine, diag_span(d->source, d->start, d->word_end),
                   "'%.*s' looks like a misspelt directive", DIAG_SLICE_ARGS(word));
    diag_help(report, "did you mean '%s'?", d->spelling.bytes);
    if (d->fault)
        diag_note(report, diag_nowhere(), "it is also malformed: %s", d->fault);
    return report;
}

static diag_report *report_near_miss(diag_engine *engine, const diag_directive *d) {
    const diag_actual *miss = d->near_miss;
    const char *came = diag_severity_name(miss->severity);
    const char *how = miss->severity != d->severity       ? "with another severity"
                      : miss->where.line != d->where.line ? "on another line"
                                                          : "with other words";
    diag_report *report = diag_error(engine, head_of(d), "the expected %s came %s",
                                     diag_severity_name(d->severity), how);
    if (miss->severity == d->severity && miss->where.line == d->where.line && !d->is_regex)
        diag_add_difference(report, d->text, miss->text, false);
    diag_label(report, diag_bare_loc(miss->loc), "this %s came: %s", came, miss->text.bytes);
    return report;
}

static diag_report *report_unmet(diag_engine *engine, const diag_directive *d) {
    const char *severity = diag_severity_name(d->severity);
    diag_slice braces = diag_source_slice(d->source, d->braces_start, d->end);
    if (d->matched == 0)
        return diag_error(engine, head_of(d), "the expected %s %.*s was not reported", severity,
                          DIAG_SLICE_ARGS(braces));
    return diag_error(engine, head_of(d), "the expected %s %.*s came %zu time%s, not %zu", severity,
                      DIAG_SLICE_ARGS(braces), d->matched, diag_plural(d->matched), d->least);
}

static diag_report *report_directive(diag_engine *engine, const diag_directive *d) {
    if (d->spelling.size > 0)
        return report_misspelt(engine, d);
    if (d->fault)
        return diag_error(engine, head_of(d), "malformed directive: %s", d->fault);
    if (d->severity == 0)
        return diag_error(engine, head_of(d),
                          "this expects no diagnostics, but other directives expect some");
    return d->near_miss ? report_near_miss(engine, d) : report_unmet(engine, d);
}

static diag_report *report_unexpected(diag_engine *engine, const diag_actual *actual) {
    diag_report *report = diag_error(engine, diag_bare_loc(actual->loc), "unexpected %s: %s",
                                     diag_severity_name(actual->severity), actual->text.bytes);
    if (actual->repeats > 1)
        diag_note(report, diag_nowhere(), "it came %zu times", actual->repeats);
    if (actual->used_up)
        diag_label(report, head_of(actual->used_up), "this matches it, but its count is used up");
    return report;
}

size_t diag_report_differences(diag_verifier *v) {
    size_t count = 0;
    DIAG_ITEMS (const diag_directive, d, v->directives) {
        if (!diag_is_wrong(v, d))
            continue;
        diag_report *report = report_directive(v->engine, d);
        diag_fix_directive(v, report, d);
        diag_emit(report);
        count++;
    }
    DIAG_ITEMS (const diag_actual, actual, v->actuals) {
        if (!diag_is_unexpected(actual))
            continue;
        diag_report *report = report_unexpected(v->engine, actual);
        diag_fix_actual(v, report, actual);
        diag_emit(report);
        count++;
    }
    if (count > 0 || !v->needs_no_diagnostics)
        return count;
    const diag_input *input = diag_main_input(v);
    diag_report *report =
        diag_error(v->engine, diag_span(input->source, input->start, input->start),
                   "no directive was found, so nothing was checked");
    diag_fix_actual(v, report, NULL);
    diag_emit(report);
    return 1;
}
