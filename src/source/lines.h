/* Lines and columns of a source with text. No look-up scans more than two blocks. */
#ifndef DIAG_DIAG_LINES_H
#define DIAG_DIAG_LINES_H

#include "base/search.h"
#include "source/locations.h"

typedef struct diag_line {
    uint32_t number;
    uint32_t start, end; /* without a BOM or the line's ending */
    bool is_plain;       /* known to be printable ASCII: a byte is a column and a cell */
} diag_line;

/* A cluster boundary in a long line, from which to count instead of from the line's start. */
typedef struct diag_milestone {
    uint32_t offset; /* first, for diag_count_up_to */
    uint32_t line_start, line_end;
    uint32_t code_points, utf16_units, cells; /* before it in the line */
} diag_milestone;

enum { DIAG_BLOCK_SIZE = 256 };

/* ---- lines.c ---- */

/* False if there is no memory. */
bool diag_index_lines(diag_source *source);

/* `offset` is an end of a repaired span. */
diag_line diag_line_at(const diag_source *source, uint32_t offset);
/* `number` is clamped to the source. */
diag_line diag_line_numbered(const diag_source *source, uint32_t number);
/* `line` is not the last. */
diag_line diag_line_after(const diag_source *source, diag_line line);
/* The offset after the line's ending. */
uint32_t diag_line_limit(const diag_source *source, diag_line line);

static inline diag_slice diag_line_ending(const diag_source *source, diag_line line) {
    return diag_source_slice(source, line.end, diag_line_limit(source, line));
}

/* ---- columns.c ---- */

bool diag_add_milestones(diag_source *source, uint32_t line_start, uint32_t line_end);
/* The last one at or before `offset` in its line; NULL if the line has none. */
const diag_milestone *diag_milestone_at(const diag_source *source, uint32_t offset);

/* Columns count from 1. */
uint32_t diag_column_at(const diag_source *source, diag_line line, uint32_t offset, diag_unit unit);
uint32_t diag_offset_at(const diag_source *source, diag_line line, uint32_t column, diag_unit unit);
/* The start of the cluster that holds `offset`. */
uint32_t diag_cluster_start(const diag_source *source, diag_line line, uint32_t offset);

/* ---- Remapped text: remap.c makes the mappings, and loc.c applies them ---- */

typedef struct diag_mapping {
    uint32_t offset; /* first, for diag_count_up_to */
    uint32_t stored_line;
    uint32_t line; /* 0: unknown */
    diag_slice file;
    int64_t column_shift[DIAG_UNIT_CELL + 1]; /* on the first line, by unit */
} diag_mapping;

/* NULL where positions are the source's own. */
static inline const diag_mapping *diag_mapping_at(const diag_source *source, uint32_t offset) {
    const diag_mapping *all = source->mappings.items;
    size_t count = diag_count_up_to(all, source->mappings.count, sizeof *all, offset);
    return count > 0 ? &all[count - 1] : NULL;
}

/* The number to show for a stored line that is not before the mapping. */
static inline uint32_t diag_mapped_line(const diag_mapping *mapping, uint32_t number) {
    if (!mapping)
        return number;
    return mapping->line ? diag_clamp32((uint64_t)mapping->line + (number - mapping->stored_line))
                         : 0;
}

diag_position diag_mapped_position(const diag_source *source, const diag_mapping *mapping,
                                   diag_line line, uint32_t offset, diag_unit unit);

#endif
