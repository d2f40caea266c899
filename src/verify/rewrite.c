/* Makes the fixes that add, correct and remove directives, as update.c planned. */
#include "verify/verifier.h"

static void put_relative_place(diag_text *out, int64_t distance) {
    if (distance != 0)
        diag_text_printf(out, "@%+" PRId64, distance);
}

static void put_named_place(diag_text *out, const diag_source *from, diag_file_line where) {
    diag_slice folder = diag_folder_of(from->name);
    size_t shared = diag_starts_with(where.file, folder) ? folder.size : 0;
    diag_text_printf(out, "@%.*s:", DIAG_SLICE_ARGS(diag_slice_from(where.file, shared)));
    if (where.line > 0)
        diag_put_number(out, where.line);
    else
        diag_put_char(out, '*');
}

static void put_word(diag_text *out, const char *prefix, diag_severity severity, bool is_regex) {
    diag_text_printf(out, "%s-%s%s", prefix,
                     severity != 0 ? diag_severity_name(severity) : "no-diagnostics",
                     is_regex ? "-re" : "");
}

static void put_count(diag_text *out, size_t count) {
    if (count != 1)
        diag_text_printf(out, " %zu", count);
    diag_put_char(out, ' ');
}

/* What is right in the directive stays as its author wrote it. */
static void put_corrected(diag_text *out, const diag_verifier *v, const diag_directive *d) {
    const diag_source *source = d->input->source;
    const diag_actual *miss = d->near_miss;
    bool has_new_text = miss && !diag_says(v, d, miss);
    put_word(out, d->prefix, miss ? miss->severity : d->severity, d->is_regex && !has_new_text);
    if (!d->needs_number)
        diag_put(out, diag_source_slice(source, d->word_end, d->place_end));
    else if (d->form == DIAG_PLACE_NAMED && miss)
        put_named_place(out, source, miss->where);
    else
        put_relative_place(out, diag_new_target(d) - d->line.number);
    if (diag_is_unmet(d))
        put_count(out, miss ? miss->repeats : d->matched);
    else
        diag_put(out, diag_source_slice(source, d->place_end, d->braces_start));
    if (has_new_text)
        diag_put_braces(out, v, miss->text);
    else
        diag_put(out, diag_source_slice(source, d->braces_start, d->end));
}

static void put_expectation(diag_text *out, const diag_verifier *v, const diag_actual *actual) {
    uint32_t number = diag_line_in(v->range.source, actual);
    if (actual->where.kind == DIAG_UNLOCATED)
        DIAG_PUT(out, "@unknown");
    else if (number > 0)
        put_relative_place(out, (int64_t)number - diag_home_of(v, actual));
    else
        put_named_place(out, v->range.source, actual->where);
    put_count(out, actual->repeats);
    diag_put_braces(out, v, actual->text);
}

/* These two write the text of an edit, and return the span that it replaces. */

static diag_loc put_addition(diag_text *out, const diag_verifier *v, const diag_actual *actual) {
    diag_line home = diag_line_numbered(v->range.source, diag_home_of(v, actual));
    uint32_t offset = (uint32_t)diag_min(home.end, v->range.end);
    out->failed |= diag_home_of(v, actual) == 0;
    diag_text_printf(out, "%s%s ", offset > home.start ? " " : "", v->comment_open.bytes);
    put_word(out, v->prefixes[0], actual ? actual->severity : (diag_severity)0, false);
    if (actual)
        put_expectation(out, v, actual);
    if (v->comment_close.size > 0)
        diag_text_printf(out, " %s", v->comment_close.bytes);
    return diag_span(v->range.source, offset, offset);
}

static diag_loc put_change(diag_text *out, const diag_verifier *v, const diag_directive *d) {
    out->failed |= d->spans_lines;
    if (!d->is_removed) {
        put_corrected(out, v, d);
        return diag_span(d->input->source, d->start, d->end);
    }
    diag_loc loc = diag_removal_of(v, d);
    if (diag_plan_of(d->input, d->line.number)->is_deleted)
        loc.end = diag_line_limit(d->input->source, d->line);
    return loc;
}

/* Adds one edit, to a new fix if `fix` is NULL. What cannot be written starts no fix, and drops one
 * that was started. */
static diag_fix *add_edit(const diag_verifier *v, diag_report *report, diag_fix *fix,
                          const diag_directive *d, const diag_actual *actual) {
    diag_text *text = diag_scratch_text(v);
    diag_loc loc = d ? put_change(text, v, d) : put_addition(text, v, actual);
    const char *title = d ? (d->is_removed ? "remove the directive" : "correct the directive")
                        : actual ? "expect it"
                                 : "say that nothing is expected";
    if (!fix && !text->failed)
        fix = diag_fix_add(report, DIAG_FIX_SAFE, "%s", title);
    diag_fix_replace(fix, text->failed ? diag_nowhere() : loc, text->bytes, text->size);
    return fix;
}

/* The first fix also carries the edits that the others make necessary. */
void diag_add_update(diag_verifier *v, diag_report *report, const diag_directive *directive,
                     const diag_actual *actual) {
    diag_fix *fix = v->is_update_unsafe ? NULL : add_edit(v, report, NULL, directive, actual);
    if (!fix || v->has_fixed)
        return;
    v->has_fixed = true;
    DIAG_ITEMS (const diag_directive, d, v->directives)
        if ((d->needs_number || d->is_removed) && !diag_is_wrong(v, d))
            add_edit(v, report, fix, d, NULL);
    if (v->needs_no_diagnostics && directive)
        add_edit(v, report, fix, NULL, NULL);
}
