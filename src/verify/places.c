/* Turns the place that each directive names into a spot. */
#include "verify/verifier.h"

diag_spot diag_spot_of(diag_loc loc) {
    diag_position start = diag_loc_start(loc, DIAG_UNIT_BYTE);
    return (diag_spot){start.file ? DIAG_ON_LINE : DIAG_UNLOCATED, diag_string(start.file),
                       start.line};
}

int diag_spot_compare(const diag_spot *a, const diag_spot *b) {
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
static void skip_directive_lines(diag_directive *directives, size_t count) {
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count; end++)
            if (directives[end].line.number - directives[end - 1].line.number > 1)
                break;
        for (diag_directive *d = directives + first; d < directives + end; d++) {
            if (d->form == DIAG_PLACE_ABOVE)
                d->target = (int64_t)directives[first].line.number - 1;
            else if (d->form == DIAG_PLACE_BELOW)
                d->target = (int64_t)directives[end - 1].line.number + 1;
        }
    }
}

/* The names of the files that reports stand in, each once. */
static bool list_files(diag_verifier *v, diag_array *files) {
    diag_table seen = {0};
    bool has_memory = true;
    DIAG_ITEMS (diag_arrival, arrival, v->arrivals) {
        if (!has_memory || diag_table_find_name(&seen, arrival->spot.file))
            continue;
        diag_slice *name = diag_arena_push(v->arena, files, sizeof *name);
        has_memory = name && diag_table_add_name(v->arena->heap, &seen, &arrival->spot.file);
        if (name)
            *name = arrival->spot.file;
    }
    diag_table_free(v->arena->heap, &seen);
    return has_memory;
}

/* The file beside the directive's own, else the one of that very name, else one that ends so. */
static diag_slice file_meant(const diag_directive *d, const diag_array *files) {
    diag_slice folder = diag_folder_of(d->source->name);
    diag_slice written = diag_without_dot_slash(d->spot.file);
    diag_slice meant = written;
    int best = 0;
    DIAG_ITEMS (const diag_slice, name, *files) {
        bool is_beside =
            name->size == folder.size + written.size && diag_starts_with(*name, folder);
        int rank = !diag_path_ends_with(*name, written) ? 0
                   : is_beside                          ? 3
                   : name->size == written.size         ? 2
                                                        : 1;
        if (rank > best) {
            best = rank;
            meant = *name;
        }
    }
    return meant;
}

/* The end of the line, since embedded text may start inside it. */
static diag_spot spot_of_line(const diag_source *source, uint32_t number) {
    uint32_t end = diag_line_numbered(source, number).end;
    return diag_spot_of(diag_span(source, end, end));
}

static void resolve_place(diag_directive *d, const diag_array *files) {
    if (d->form == DIAG_PLACE_NAMED)
        d->spot.file = file_meant(d, files);
    else if (d->form == DIAG_PLACE_VAGUE && d->spot.kind == DIAG_IN_FILE)
        d->spot.file = spot_of_line(d->source, d->line.number).file;
    else if (d->form != DIAG_PLACE_VAGUE && (d->target < 1 || d->target > d->source->line_count))
        d->fault = "the line that it names is outside the file";
    else if (d->form != DIAG_PLACE_VAGUE)
        d->spot = spot_of_line(d->source, (uint32_t)d->target);
}

bool diag_resolve_places(diag_verifier *v) {
    diag_array files = {0};
    if (!list_files(v, &files))
        return false;
    DIAG_ITEMS (const diag_sheet, sheet, v->sheets)
        if (sheet->end_directive > sheet->first_directive)
            skip_directive_lines((diag_directive *)v->directives.items + sheet->first_directive,
                                 sheet->end_directive - sheet->first_directive);
    DIAG_ITEMS (diag_directive, d, v->directives) {
        if (!d->fault)
            resolve_place(d, &files);
        v->is_malformed |= d->fault != NULL;
    }
    return true;
}
