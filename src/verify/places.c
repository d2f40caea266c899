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
static bool list_files(diag_verifier *v, diag_names *files) {
    DIAG_ITEMS (diag_actual, actual, v->actuals)
        if (!diag_intern(v->arena, files, actual->where.file, sizeof(diag_slice)))
            return false;
    return true;
}

/* The file beside the directive's own, else the one of that very name, else one that ends so. */
static diag_slice file_meant(const diag_directive *d, const diag_names *files) {
    diag_slice folder = diag_folder_of(d->source->name);
    diag_slice written = diag_without_dot_slash(d->where.file);
    diag_slice meant = written;
    int best = 0;
    const diag_slice *name;
    for (size_t i = 0; (name = diag_name_at(files, i)) != NULL; i++) {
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
static diag_file_line file_line_numbered(const diag_source *source, uint32_t number) {
    uint32_t end = diag_line_numbered(source, number).end;
    return diag_file_line_of(diag_span(source, end, end));
}

static void resolve_place(diag_directive *d, const diag_names *files) {
    if (d->form == DIAG_PLACE_NAMED)
        d->where.file = file_meant(d, files);
    else if (d->form == DIAG_PLACE_VAGUE && d->where.kind == DIAG_IN_FILE)
        d->where.file = file_line_numbered(d->source, d->line.number).file;
    else if (d->form != DIAG_PLACE_VAGUE && (d->target < 1 || d->target > d->source->line_count))
        d->fault = "the line that it names is outside the file";
    else if (d->form != DIAG_PLACE_VAGUE)
        d->where = file_line_numbered(d->source, (uint32_t)d->target);
}

bool diag_resolve_places(diag_verifier *v) {
    diag_names files = {0};
    if (!list_files(v, &files))
        return false;
    DIAG_ITEMS (const diag_input, input, v->inputs)
        if (input->end_directive > input->first_directive)
            skip_directive_lines((diag_directive *)v->directives.items + input->first_directive,
                                 input->end_directive - input->first_directive);
    DIAG_ITEMS (diag_directive, d, v->directives) {
        if (!d->fault)
            resolve_place(d, &files);
        v->is_malformed |= d->fault != NULL;
    }
    return true;
}
