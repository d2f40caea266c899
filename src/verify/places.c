/* Turns the place that each directive names into a file and line. */
#include "verify/verifier.h"

diag_file_line diag_file_line_of(diag_loc loc) {
    diag_position start = diag_loc_start(loc, DIAG_UNIT_BYTE);
    return (diag_file_line){start.file ? DIAG_ON_LINE : DIAG_UNLOCATED, diag_string(start.file),
                            start.line};
}

int diag_file_line_compare(const diag_file_line *a, const diag_file_line *b) {
    int order = diag_order(a->kind, b->kind);
    if (order == 0)
        order = diag_order(a->line, b->line);
    return order != 0 ? order : diag_slice_compare(a->file, b->file);
}

diag_slice diag_folder_of(diag_slice name) {
    while (name.size > 0 && name.bytes[name.size - 1] != '/' && name.bytes[name.size - 1] != '\\')
        name.size--;
    return name;
}

/* @above and @below skip the run of lines with directives that they are in. */
static void skip_directive_lines(diag_directive *all, size_t count) {
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && all[end].input == all[first].input; end++)
            if (all[end].line.number - all[end - 1].line.number > 1)
                break;
        for (diag_directive *d = all + first; d < all + end; d++) {
            if (d->form == DIAG_PLACE_ABOVE)
                d->target = (int64_t)all[first].line.number - 1;
            else if (d->form == DIAG_PLACE_BELOW)
                d->target = (int64_t)all[end - 1].line.number + 1;
        }
    }
}

/* One way to name a file that a report stands in: its path, or the last components of that. */
typedef struct path_tail {
    diag_slice tail, path;
} path_tail;

/* Where paths share a tail, it means the file of that very name, or else the first. */
static void index_path(diag_verifier *v, diag_names *tails, diag_slice path) {
    for (size_t at = 0; at < path.size; at++) {
        if (at > 0 && path.bytes[at - 1] != '/' && path.bytes[at - 1] != '\\')
            continue;
        path_tail *known = diag_intern(v->arena, tails, diag_slice_from(path, at), sizeof *known);
        if (!known || known->path.size == known->tail.size)
            return;
        if (at == 0 || known->path.size == 0)
            known->path = path;
    }
}

/* The file beside the directive's own comes before any other. */
static diag_slice file_meant(const diag_verifier *v, const diag_directive *d,
                             const diag_names *tails) {
    diag_slice written = diag_without_dot_slash(d->where.file);
    diag_text *beside = diag_scratch_text(v);
    diag_put(beside, diag_folder_of(d->input->source->name));
    diag_put(beside, written);
    const path_tail *known = diag_find_name(tails, diag_text_slice(beside));
    if (!known || known->path.size != beside->size)
        known = diag_find_name(tails, written);
    return known ? known->path : written;
}

/* It takes the end of the line, since embedded text may start inside it. */
static diag_file_line file_line_numbered(const diag_source *source, uint32_t number) {
    uint32_t end = diag_line_numbered(source, number).end;
    return diag_file_line_of(diag_span(source, end, end));
}

static void resolve_marker(const diag_verifier *v, diag_directive *d) {
    const diag_marker *marker = d->marker = diag_find_name(&v->markers, d->where.file);
    if (!marker || marker->written[1].origin) {
        d->fault = marker ? "its marker is written more than once" : "no comment has its marker";
        return;
    }
    const diag_source *source = diag_source_of(marker->written[0]);
    d->where = file_line_numbered(source, marker->line);
    if (source == d->input->source)
        d->target = marker->line;
    else
        d->form = DIAG_PLACE_NAMED; /* an update treats it as @file:N */
}

static void resolve_place(const diag_verifier *v, diag_directive *d, const diag_names *tails) {
    const diag_source *source = d->input->source;
    if (d->form == DIAG_PLACE_MARKER)
        resolve_marker(v, d);
    else if (d->form == DIAG_PLACE_NAMED && d->where.file.size > 0)
        d->where.file = file_meant(v, d, tails);
    else if (d->where.kind == DIAG_IN_FILE)
        d->where.file = file_line_numbered(source, d->line.number).file;
    else if (d->target < 1 || d->target > source->line_count)
        d->fault = "the line that it names is outside the file";
    else if (d->where.kind == DIAG_ON_LINE)
        d->where = file_line_numbered(source, (uint32_t)d->target);
}

void diag_resolve_places(diag_verifier *v) {
    diag_names tails = {0};
    DIAG_ITEMS (const diag_actual, actual, v->actuals)
        index_path(v, &tails, actual->where.file);
    skip_directive_lines(v->directives.items, v->directives.count);
    DIAG_ITEMS (diag_directive, d, v->directives)
        if (!d->fault && d->severity != 0)
            resolve_place(v, d, &tails);
}
