/* Resolves the place of each directive, such as "@below", "@#decl" or "@lib.h:12", to the file and
 * line on which the report is expected. */
#include "verify/verifier.h"

diag_file_line diag_file_line_of(diag_verifier *v, diag_loc loc) {
    diag_position start = diag_loc_start(loc, DIAG_UNIT_BYTE);
    if (!start.file)
        return (diag_file_line){.kind = DIAG_UNLOCATED, .file = {"", 0}};

    /* Normalising a path is slow, and most locations are in the same file as the one before. */
    if (start.file != v->latest_file.file.bytes) {
        v->latest_file.file = diag_string(start.file);
        v->latest_file.path = diag_path_hash(diag_source_of(loc)->root, v->latest_file.file);
    }
    return (diag_file_line){DIAG_ON_LINE, v->latest_file.file, start.line, v->latest_file.path};
}

int diag_file_line_compare(const diag_file_line *a, const diag_file_line *b) {
    int order = diag_order(a->kind, b->kind);
    if (order == 0)
        order = diag_order(a->line, b->line);
    return order != 0 ? order : diag_order(a->path, b->path);
}

diag_slice diag_folder_of(diag_slice name) {
    while (name.size > 0 && name.bytes[name.size - 1] != '/' && name.bytes[name.size - 1] != '\\')
        name.size--;
    return name;
}

/* Sets the target of each @above and @below. Consecutive lines that all have directives form a
 * block. In a block, @above means the line before the block, and @below the line after it. */
static void resolve_above_and_below(diag_directive *all, size_t count) {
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

/* One way in which a directive can name a file. The name "a/b/c.h" has the suffixes "a/b/c.h",
 * "b/c.h" and "c.h". */
typedef struct name_suffix {
    diag_slice suffix;
    const diag_file_line *where; /* of an actual in the file that the suffix names */
} name_suffix;

/* The files that have reports, which are those that "@file:N" can usefully name. */
typedef struct file_index {
    diag_names suffixes; /* of name_suffix */
    diag_table paths;    /* of diag_file_line, by `path` */
} file_index;

/* Adds the file of an actual to the index, under its path and under each suffix of its name. If two
 * names share a suffix, it means the name that equals it, or else the name that was added first. */
static void index_file(diag_verifier *v, file_index *index, diag_file_line *where) {
    if (!diag_table_at(&index->paths, where->path))
        diag_arena_table_add(v->arena, &index->paths, where->path, where);
    diag_slice name = where->file;
    for (size_t at = 0; at < name.size; at++) {
        if (at > 0 && name.bytes[at - 1] != '/' && name.bytes[at - 1] != '\\')
            continue;
        name_suffix *known =
            diag_intern(v->arena, &index->suffixes, diag_slice_from(name, at), sizeof *known);
        if (!known || (known->where && known->where->file.size == known->suffix.size))
            return; /* this suffix is a known name, so its own suffixes are indexed already */
        if (at == 0 || !known->where)
            known->where = where;
    }
}

/* Replaces the name that is written in "@file:N" with the file that it means. It prefers a file of
 * that name in the directive's own folder, then any file whose name ends in it. Failing those, it
 * takes it as another spelling of a path, counted from that folder or else from source_root. */
static void resolve_file_name(const diag_verifier *v, diag_directive *d, const file_index *index) {
    const diag_source *source = d->input->source;
    diag_slice written = diag_without_dot_slash(d->where.file);
    diag_text *text = diag_scratch_text(v);
    diag_put(text, diag_folder_of(source->name));
    size_t folder_size = text->size;
    diag_put(text, written);
    if (text->failed)
        return;
    diag_slice beside = {diag_text_string(text), text->size};

    const name_suffix *known = diag_find_name(&index->suffixes, beside);
    if (!known || known->where->file.size != beside.size)
        known = diag_find_name(&index->suffixes, written);
    const diag_file_line *found =
        known ? known->where : diag_table_at(&index->paths, diag_path_hash(source->root, beside));
    if (found) {
        d->where.file = found->file;
        d->where.path = found->path;
    } else {
        d->where.file = written;
        d->where.path = diag_path_hash(source->root, diag_slice_from(beside, folder_size));
    }
}

/* Returns the file and line that users see for a stored line. It looks at the end of the line,
 * because the remapping of embedded text may start in the middle of the line. */
static diag_file_line remapped_line(diag_verifier *v, const diag_source *source, uint32_t number) {
    uint32_t end = diag_line_by_number(source, number).end;
    return diag_file_line_of(v, diag_span(source, end, end));
}

/* Resolves "@#name" to the line of that marker. It is a fault if the marker is missing, or is
 * written twice. */
static void resolve_marker(diag_verifier *v, diag_directive *d) {
    const diag_marker *marker = d->marker = diag_find_name(&v->markers, d->where.file);
    if (!marker || marker->written[1].origin) {
        d->fault = marker ? "its marker is written more than once" : "no comment has its marker";
        return;
    }
    const diag_source *source = diag_source_of(marker->written[0]);
    d->where = remapped_line(v, source, marker->line);
    if (source == d->input->source)
        d->target = marker->line;
    else
        d->form = DIAG_PLACE_NAMED; /* an update treats it as @file:N */
}

/* Completes d->where, or sets d->fault. The places "@*:*" and "@unknown" are complete already. */
static void resolve_place(diag_verifier *v, diag_directive *d, const file_index *index) {
    const diag_source *source = d->input->source;
    if (d->form == DIAG_PLACE_MARKER) {
        resolve_marker(v, d);
    } else if (d->form == DIAG_PLACE_NAMED && d->where.file.size > 0) {
        resolve_file_name(v, d, index);
    } else if (d->where.kind == DIAG_IN_FILE) { /* "@*" means the directive's own file */
        diag_file_line own = remapped_line(v, source, d->line.number);
        d->where = (diag_file_line){DIAG_IN_FILE, own.file, 0, own.path};
    } else if (d->target < 1 || d->target > source->line_count) {
        d->fault = "the line that it names is outside the file";
    } else if (d->where.kind == DIAG_ON_LINE) {
        d->where = remapped_line(v, source, (uint32_t)d->target);
    }
}

void diag_resolve_places(diag_verifier *v) {
    file_index index = {0};
    DIAG_ITEMS (diag_actual, actual, v->actuals)
        index_file(v, &index, &actual->where);
    resolve_above_and_below(v->directives.items, v->directives.count);
    DIAG_ITEMS (diag_directive, d, v->directives)
        if (!d->fault && d->severity != 0)
            resolve_place(v, d, &index);
}
