/* Records the mappings of diag_source_remap (#line) and diag_source_embed. A source keeps them in
 * an array that is sorted by offset. lines.h describes a mapping, and loc.c applies them. */
#include "source/lines.h"

static bool can_remap(const diag_source *source, size_t offset) {
    return source && source->has_text && offset <= source->text.size;
}

/* Adds a mapping with no column shift at `offset`, or replaces the one that starts there. A NULL
 * `file` keeps the name that holds at `offset`. Returns the mapping, or NULL if allocation fails.
 */
static diag_mapping *add_mapping(diag_source *source, size_t offset, const char *file,
                                 uint32_t line) {
    uint32_t start = diag_loc_repair(diag_span(source, offset, offset)).start;
    const diag_mapping *current = diag_mapping_at(source, start);
    diag_slice name = current ? current->file : source->name;
    bool is_new_name = file && strcmp(file, name.bytes) != 0;
    if (is_new_name && !diag_arena_copy(&source->arena, diag_string(file), &name))
        return NULL;
    diag_mapping mapping = {start, diag_line_at(source, start).number, line, name, {0}};
    diag_mapping *all = source->mappings.items;
    size_t index = current ? (size_t)(current - all) + 1 : 0;
    if (current && current->offset == start)
        return memcpy(&all[index - 1], &mapping, sizeof mapping);
    return diag_array_insert(source->arena.heap, &source->mappings, index, &mapping,
                             sizeof mapping);
}

bool diag_source_remap(diag_source *source, size_t offset, const char *file, uint32_t line) {
    return can_remap(source, offset) && add_mapping(source, offset, file, line) != NULL;
}

/* If the text at `offset` is in column 1 here and `host` is in column 18, the columns of that line
 * are shifted by 17. The shift is kept for each unit, since it differs after a tab or an accent. */
bool diag_source_embed(diag_source *source, size_t offset, diag_loc host) {
    if (!can_remap(source, offset) || !diag_source_of(host))
        return false;
    diag_position at[DIAG_UNIT_CELL + 1];
    for (size_t unit = 0; unit < DIAG_COUNT_OF(at); unit++)
        at[unit] = diag_loc_start(host, (diag_unit)unit);
    diag_mapping *mapping = add_mapping(source, offset, at[0].file, at[0].line);
    if (!mapping)
        return false;
    diag_line line = diag_line_at(source, mapping->offset);
    for (size_t unit = 0; unit < DIAG_COUNT_OF(at); unit++)
        mapping->column_shift[unit] =
            (int64_t)diag_max(at[unit].column, 1) -
            diag_column_at(source, line, mapping->offset, (diag_unit)unit);
    return true;
}
