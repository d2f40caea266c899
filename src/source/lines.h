/* Finds lines and columns in a source that has text.
 *
 * The text is divided into blocks of 256 bytes, and no look-up scans more than two of them, however
 * long the file or the line is. Columns are counted in the real text, so hiding a secret does not
 * change them. */
#ifndef DIAG_SOURCE_LINES_H
#define DIAG_SOURCE_LINES_H

#include "base/search.h"
#include "source/locations.h"

enum { DIAG_BLOCK_SIZE = 256 };

/* One line of a source. */
typedef struct diag_line {
    uint32_t number;     /* from 1, in the source's own text, so without any remapping */
    uint32_t start, end; /* offsets, which leave out a byte order mark and the line ending */
    bool is_plain;       /* known to be printable ASCII, so each byte is one column and one cell */
} diag_line;

/* A point in a long line whose column is known, so that a look-up can count from there and not from
 * the start of the line. It is always at a boundary between grapheme clusters. */
typedef struct diag_milestone {
    uint32_t offset; /* this must be the first member, for diag_count_up_to */
    uint32_t line_start, line_end;
    uint32_t code_points, utf16_units, cells; /* how many are before `offset` in the line */
} diag_milestone;

/* ---- lines.c ---- */

/* Builds the line table and the milestones of a new source. Returns false if allocation fails. */
bool diag_index_lines(diag_source *source);

/* Returns the line that contains `offset`, which must be the start or end of a repaired span. */
diag_line diag_line_at(const diag_source *source, uint32_t offset);
/* Returns line `number`. For 0 it returns the first line, and for too large a number the last. */
diag_line diag_line_by_number(const diag_source *source, uint32_t number);
/* Returns the line after `line`, which must not be the last. */
diag_line diag_line_after(const diag_source *source, diag_line line);
/* Returns the offset after the line's ending: the start of the next line, or the end of the text.
 */
uint32_t diag_line_limit(const diag_source *source, diag_line line);

/* Returns "\n", "\r\n" or "\r"; or an empty slice for the last line. */
static inline diag_slice diag_line_ending(const diag_source *source, diag_line line) {
    return diag_source_slice(source, line.end, diag_line_limit(source, line));
}

/* ---- columns.c ---- */

/* Appends the milestones of one long line: one at its start, and then one about every block.
 * Returns false if allocation fails. */
bool diag_add_milestones(diag_source *source, uint32_t line_start, uint32_t line_end);
/* Returns the last milestone at or before `offset` in the same line, or NULL if that line has none.
 */
const diag_milestone *diag_milestone_at(const diag_source *source, uint32_t offset);

/* Returns the column of `offset`, which is in `line`. Columns count from 1. */
uint32_t diag_column_at(const diag_source *source, diag_line line, uint32_t offset, diag_unit unit);
/* Returns the offset of `column` in `line`, or the end of the line if it is shorter. A column in
 * the middle of a character, such as the second cell of a wide one, gives the start of it. */
uint32_t diag_offset_at(const diag_source *source, diag_line line, uint32_t column, diag_unit unit);
/* Returns the start of the grapheme cluster that contains `offset`, in the text as it is shown. */
uint32_t diag_cluster_start(const diag_source *source, diag_line line, uint32_t offset);

/* ---- Remapped text: remap.c makes the mappings, and loc.c applies them ---- */

/* Says which positions to report for the text from `offset` up to the next mapping. For example, if
 * line 7 is `#line 100 "a.y"`, there is a mapping at the start of line 8, with a `stored_line` of
 * 8, a `line` of 100 and the `file` "a.y". */
typedef struct diag_mapping {
    uint32_t offset;      /* this must be the first member, for diag_count_up_to */
    uint32_t stored_line; /* the number of the line at `offset` in the source's own text */
    uint32_t line;        /* the number to report for that line; 0 if it is unknown */
    diag_slice file;
    /* For each diag_unit, what to add to the columns of that first line. See diag_source_embed. */
    int64_t column_shift[DIAG_UNIT_CELL + 1];
} diag_mapping;

/* Returns the mapping that holds at `offset`, or NULL if the text there is not remapped. */
static inline const diag_mapping *diag_mapping_at(const diag_source *source, uint32_t offset) {
    const diag_mapping *all = source->mappings.items;
    size_t count = diag_count_up_to(all, source->mappings.count, sizeof *all, offset);
    return count > 0 ? &all[count - 1] : NULL;
}

/* Returns the number to report for the source's own line `number`, or 0 if that is unknown.
 * `mapping` may be NULL, and must not start after that line. */
static inline uint32_t diag_mapped_line(const diag_mapping *mapping, uint32_t number) {
    if (!mapping)
        return number;
    return mapping->line ? diag_clamp32((uint64_t)mapping->line + (number - mapping->stored_line))
                         : 0;
}

/* Returns the position to report for `offset`, which is in `line`. `mapping` may be NULL. */
diag_position diag_mapped_position(const diag_source *source, const diag_mapping *mapping,
                                   diag_line line, uint32_t offset, diag_unit unit);

#endif
