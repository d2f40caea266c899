/* The fixes that add, correct and remove directives, as update.c planned. */
#include "verify/verifier.h"

static void put_relative_place(diag_text *out, int64_t distance) {
    if (distance != 0) {
        diag_put_string(out, distance > 0 ? "@+" : "@-");
        diag_put_number(out, (uint64_t)(distance > 0 ? distance : -distance));
    }
}

static void put_named_place(diag_text *out, const diag_source *from, diag_file_line where) {
    diag_slice folder = diag_folder_of(from->name);
    diag_put_char(out, '@');
    diag_put(out,
             diag_slice_from(where.file, diag_starts_with(where.file, folder) ? folder.size : 0));
    diag_put_char(out, ':');
    if (where.line > 0)
        diag_put_number(out, where.line);
    else
        diag_put_char(out, '*');
}

static void put_word(diag_text *out, diag_slice prefix, diag_severity severity, bool is_regex) {
    diag_put(out, prefix);
    diag_put_char(out, '-');
    diag_put_string(out, severity != 0 ? diag_severity_name(severity) : "no-diagnostics");
    diag_put_string(out, is_regex ? "-re" : "");
}

static void put_count(diag_text *out, size_t count) {
    if (count != 1)
        diag_text_printf(out, " %zu", count);
    diag_put_char(out, ' ');
}

static void put_corrected_place(diag_text *out, const diag_directive *d) {
    if (!d->needs_number)
        diag_put(out, diag_source_slice(d->source, d->word_end, d->place_end));
    else if (d->form == DIAG_PLACE_NAMED && d->near_miss)
        put_named_place(out, d->source, d->near_miss->where);
    else
        put_relative_place(out, diag_new_target(d) - d->line.number);
}

/* What is right in it stays as its author wrote it. */
static void put_corrected(diag_text *out, const diag_verifier *v, const diag_directive *d) {
    const diag_actual *miss = d->near_miss;
    bool has_new_text = miss && !diag_says(v, d, miss);
    put_word(out, d->prefix, miss ? miss->severity : d->severity, d->is_regex && !has_new_text);
    if (d->severity == 0)
        return;
    put_corrected_place(out, d);
    if (diag_is_unmet(d))
        put_count(out, miss ? miss->repeats : d->matched);
    else
        diag_put(out, diag_source_slice(d->source, d->place_end, d->braces_start));
    if (has_new_text)
        diag_put_braces(out, miss->text, v->comment_close);
    else
        diag_put(out, diag_source_slice(d->source, d->braces_start, d->end));
}

static void put_new_directive(diag_text *out, const diag_verifier *v, const diag_actual *actual,
                              diag_line home) {
    const diag_source *source = diag_main_input(v)->source;
    put_word(out, v->prefixes[0], actual ? actual->severity : (diag_severity)0, false);
    if (!actual)
        return;
    uint32_t number = diag_line_in(source, actual);
    if (actual->where.kind == DIAG_UNLOCATED)
        DIAG_PUT(out, "@unknown");
    else if (number > 0)
        put_relative_place(out, (int64_t)number - home.number);
    else
        put_named_place(out, source, actual->where);
    put_count(out, actual->repeats);
    diag_put_braces(out, actual->text, v->comment_close);
}

/* Frees the text. One that was cut short drops the fix. */
static void replace_with(diag_fix *fix, diag_loc loc, diag_text *text) {
    diag_fix_replace(fix, text->failed ? diag_nowhere() : loc, text->bytes, text->size);
    diag_text_free(text);
}

static void add_directive(const diag_verifier *v, diag_fix *fix, const diag_actual *actual) {
    const diag_input *input = diag_main_input(v);
    diag_line home = diag_home_of(v, actual);
    uint32_t offset = (uint32_t)diag_min(home.end, input->end);
    diag_text text = {.heap = v->arena->heap};
    diag_put_string(&text, offset > home.start ? " " : "");
    diag_put(&text, v->comment_open);
    diag_put_char(&text, ' ');
    put_new_directive(&text, v, actual, home);
    diag_put_string(&text, v->comment_close.size > 0 ? " " : "");
    diag_put(&text, v->comment_close);
    replace_with(fix, diag_span(input->source, offset, offset), &text);
}

static void edit_directive(const diag_verifier *v, diag_fix *fix, const diag_directive *d) {
    diag_text text = {.heap = v->arena->heap};
    diag_loc loc = d->is_removed ? diag_removal_of(v, d) : diag_span(d->source, d->start, d->end);
    if (!d->is_removed)
        put_corrected(&text, v, d);
    else if (diag_deletes_line(v, d))
        loc.end = diag_line_limit(d->source, d->line);
    replace_with(fix, loc, &text);
}

/* The first fix also carries the edits that the others make necessary. */
static diag_fix *begin_fix(diag_verifier *v, diag_report *report, const char *title) {
    if (v->is_malformed)
        return NULL;
    diag_fix *fix = diag_fix_add(report, DIAG_FIX_SAFE, "%s", title);
    if (v->has_fixed)
        return fix;
    v->has_fixed = true;
    DIAG_ITEMS (const diag_directive, d, v->directives)
        if ((d->needs_number || d->is_removed) && !diag_is_wrong(v, d))
            edit_directive(v, fix, d);
    if (v->needs_no_diagnostics)
        add_directive(v, fix, NULL);
    return fix;
}

void diag_fix_directive(diag_verifier *v, diag_report *report, const diag_directive *directive) {
    diag_fix *fix = begin_fix(
        v, report, directive->is_removed ? "remove the directive" : "correct the directive");
    if (fix)
        edit_directive(v, fix, directive);
}

void diag_fix_actual(diag_verifier *v, diag_report *report, const diag_actual *actual) {
    diag_fix *fix = begin_fix(v, report, actual ? "expect it" : "say that nothing is expected");
    if (fix && actual)
        add_directive(v, fix, actual);
}
