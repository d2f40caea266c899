#include "diag/lines.h"

static bool can_remap(const diag_source *source, size_t offset) {
    return source && source->has_text && offset <= source->text.size;
}

/* Puts a mapping at `offset`, in place of any that starts there. */
static diag_mapping *add_mapping(diag_source *source, size_t offset, const char *file,
                                 uint32_t line) {
    uint32_t start = diag_loc_repair(diag_span(source, offset, offset)).start;
    const diag_mapping *current = diag_mapping_at(source, start);
    diag_slice name = current ? current->file : source->name;
    bool is_new_name = file && strcmp(file, name.bytes) != 0;
    if (is_new_name &&
        !diag_arena_words(&source->arena, (diag_words){diag_string(file), NULL}, &name))
        return NULL;
    diag_mapping *all = source->mappings.items;
    size_t index = current ? (size_t)(current - all) + 1 : 0;
    diag_mapping *mapping =
        current && current->offset == start
            ? &all[index - 1]
            : diag_array_insert(source->arena.heap, &source->mappings, index, sizeof *mapping);
    if (mapping)
        *mapping = (diag_mapping){start, diag_line_at(source, start).number, line, name, {0}};
    return mapping;
}

bool diag_source_remap(diag_source *source, size_t offset, const char *file, uint32_t line) {
    return can_remap(source, offset) && add_mapping(source, offset, file, line) != NULL;
}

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

diag_position diag_mapped_position(const diag_source *source, const diag_mapping *mapping,
                                   diag_line line, uint32_t offset, diag_unit unit) {
    int64_t column = diag_column_at(source, line, offset, unit);
    if (!mapping)
        return (diag_position){source->name.bytes, line.number, (uint32_t)column};
    if (line.number == mapping->stored_line)
        column +=
            mapping->column_shift[(unsigned)unit <= DIAG_UNIT_CELL ? unit : DIAG_UNIT_DEFAULT];
    uint32_t number = diag_mapped_line(mapping, line.number);
    return (diag_position){mapping->file.bytes, number,
                           number > 0 ? diag_clamp32(column > 0 ? (uint64_t)column : 1) : 0};
}
