/* Writes the fixes that add, correct and remove directives, following the plan from update.c. A
 * put_* function sets out->failed if the edit cannot be written. */
#include "verify/verifier.h"

/* Writes "@+N" or "@-N". A distance of 0 needs no place, so it writes nothing. */
static void put_relative_place(diag_text *out, int64_t distance) {
    if (distance != 0)
        diag_text_printf(out, "@%+" PRId64, distance);
}

/* Writes "@file:N", or "@file:*" if the line is unknown. The folder of `from`, the source that will
 * hold the directive, is left off the start of the file name. */
static void put_named_place(diag_text *out, const diag_source *from, diag_file_line where) {
    diag_slice folder = diag_folder_of(from->name);
    size_t shared = diag_starts_with(where.file, folder) ? folder.size : 0;
    diag_text_printf(out, "@%.*s:", DIAG_SLICE_ARGS(diag_slice_from(where.file, shared)));
    if (where.line > 0)
        diag_put_number(out, where.line);
    else
        diag_put_char(out, '*');
}

/* Writes a keyword such as "expected-error-re". A severity of 0 gives "expected-no-diagnostics". */
static void put_keyword(diag_text *out, const char *prefix, diag_severity severity, bool is_regex) {
    diag_text_printf(out, "%s-%s%s", prefix,
                     severity != 0 ? diag_severity_name(severity) : "no-diagnostics",
                     is_regex ? "-re" : "");
}

/* Writes the count with a space on each side. A count of 1 is the default, so it is one space. */
static void put_count(diag_text *out, size_t count) {
    if (count != 1)
        diag_text_printf(out, " %zu", count);
    diag_put_char(out, ' ');
}

/* Writes the directive so that it matches what was reported. Each of its place, count and text is
 * copied from the source, as its author wrote it, unless that part has to change:
 *
 *     expected-error 3 {{x}}  with only two matches                 expected-error 2 {{x}}
 *     expected-error {{x}}    whose near miss is the warning "x"    expected-warning {{x}}
 *
 * Only a directive that matched nothing can have a near miss. */
static void put_corrected_directive(diag_text *out, const diag_verifier *v,
                                    const diag_directive *d) {
    const diag_source *source = d->input->source;
    const diag_actual *near_miss = d->near_miss;
    bool has_new_text = near_miss && !diag_text_matches(v, d, near_miss);
    put_keyword(out, d->prefix, near_miss ? near_miss->severity : d->severity,
                d->is_regex && !has_new_text);
    if (!d->needs_new_place)
        diag_put(out, diag_source_slice(source, d->word_end, d->place_end));
    else if (d->form == DIAG_PLACE_NAMED && near_miss)
        put_named_place(out, source, near_miss->where);
    else
        put_relative_place(out, diag_updated_target(d) - d->line.number);
    if (diag_is_unmet(d))
        put_count(out, near_miss ? near_miss->repeats : d->matched);
    else
        diag_put(out, diag_source_slice(source, d->place_end, d->braces_start));
    if (has_new_text)
        diag_put_braces(out, v, near_miss->text);
    else
        diag_put(out, diag_source_slice(source, d->braces_start, d->end));
}

/* Writes everything after the keyword of a new directive that expects `actual`. */
static void put_place_count_and_braces(diag_text *out, const diag_verifier *v,
                                       const diag_actual *actual) {
    uint32_t number = diag_stored_line_in(&v->range, actual);
    if (actual->where.kind == DIAG_UNLOCATED)
        DIAG_PUT(out, "@unknown");
    else if (number > 0)
        put_relative_place(out, (int64_t)number - diag_insertion_line(v, actual));
    else
        put_named_place(out, v->range.source, actual->where);
    put_count(out, actual->repeats);
    diag_put_braces(out, v, actual->text);
}

/* Writes a new comment with a directive for `actual`, or with no-diagnostics if `actual` is NULL.
 * Returns the empty span at which to insert the comment. */
static diag_loc put_addition(diag_text *out, const diag_verifier *v, const diag_actual *actual) {
    diag_line line = diag_line_by_number(v->range.source, diag_insertion_line(v, actual));
    uint32_t offset = (uint32_t)diag_min(line.end, v->range.end);
    out->failed |= diag_insertion_line(v, actual) == 0;
    diag_text_printf(out, "%s%s ", offset > line.start ? " " : "", v->comment_open.bytes);
    put_keyword(out, v->prefixes[0], actual ? actual->severity : (diag_severity)0, false);
    if (actual)
        put_place_count_and_braces(out, v, actual);
    if (v->comment_close.size > 0)
        diag_text_printf(out, " %s", v->comment_close.bytes);
    return diag_span(v->range.source, offset, offset);
}

/* Writes the replacement for an existing directive, which is nothing if the directive is removed.
 * Returns the span to replace. */
static diag_loc put_change(diag_text *out, const diag_verifier *v, const diag_directive *d) {
    out->failed |= d->spans_lines;
    if (!d->is_removed) {
        out->failed |= diag_is_directive_hidden(d); /* a correction would copy from it */
        put_corrected_directive(out, v, d);
        return diag_span(d->input->source, d->start, d->end);
    }
    diag_loc loc = diag_removal_span(v, d);
    if (diag_plan_for_line(d->input, d->line.number)->is_deleted)
        loc.end = diag_line_limit(d->input->source, d->line);
    return loc;
}

/* Adds the edit for `d` or `actual` to `fix`, and returns the fix. If `fix` is NULL, it starts a
 * new fix on `report`. If the edit cannot be written, no fix is started, and an existing fix is
 * dropped by giving it an edit with no location. */
static diag_fix *add_directive_edit(const diag_verifier *v, diag_report *report, diag_fix *fix,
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

/* Some edits belong to no error of their own. For example, a correct "@below" needs a new place if
 * the line below gains a directive. The first fix that is made carries all such edits. */
void diag_add_update_fix(diag_verifier *v, diag_report *report, const diag_directive *directive,
                         const diag_actual *actual) {
    diag_fix *fix =
        v->is_update_unsafe ? NULL : add_directive_edit(v, report, NULL, directive, actual);
    if (!fix || v->has_shared_edits)
        return;
    v->has_shared_edits = true;
    DIAG_ITEMS (const diag_directive, d, v->directives)
        if ((d->needs_new_place || d->is_removed) && !diag_needs_error(v, d))
            add_directive_edit(v, report, fix, d, NULL);
    if (v->needs_no_diagnostics && directive)
        add_directive_edit(v, report, fix, NULL, NULL);
}
