/* Turns offsets into columns and back, in each diag_unit.
 *
 * A column is found by counting characters from the start of the line. So that this stays quick in
 * a long line, such as minified JSON, that line has a milestone about every 256 bytes. A milestone
 * holds its own column in each unit, and counting starts from the nearest one.
 *
 * The static functions count columns from 0. Their results are diag_extent values, in which `size`
 * is the number of bytes passed, and `x` is the column reached. */
#include "source/lines.h"
#include "unicode/cells.h"

/* Steps over the first character of `text`, which is in `column`. If the unit is cells, it steps
 * over a whole grapheme cluster, and a character that is shown as an escape counts as one cell. */
static diag_extent step_in_unit(diag_slice text, size_t column, diag_unit unit) {
    if (unit != DIAG_UNIT_CELL) {
        diag_char c = diag_decode(text);
        size_t width = unit == DIAG_UNIT_BYTE                   ? c.size
                       : unit == DIAG_UNIT_UTF16 && c.size == 4 ? 2
                                                                : 1;
        return (diag_extent){c.size, column + width};
    }
    if (text.bytes[0] == '\t') /* GNU tools and Emacs put a tab stop every 8 cells */
        return (diag_extent){1, column + 8 - column % 8};
    diag_cluster cluster = diag_next_cluster(text);
    return (diag_extent){cluster.size, column + (cluster.is_escaped ? 1U : cluster.width)};
}

/* Steps through `text`, which starts in `column`, until its end or until the next character would
 * pass the column `limit`. A run of printable ASCII is taken in one step. */
static diag_extent count_columns(diag_slice text, size_t column, size_t limit, diag_unit unit) {
    size_t at = 0;
    while (at < text.size && column < limit) {
        diag_slice rest = diag_slice_from(text, at);
        size_t run = diag_is_printable_ascii(rest.bytes[0]) ? diag_simple_prefix(rest) : 0;
        run = diag_min(run, limit - column);
        diag_extent step =
            run ? (diag_extent){run, column + run} : step_in_unit(rest, column, unit);
        if (step.x > limit)
            break;
        at += step.size;
        column = step.x;
    }
    return (diag_extent){at, column};
}

/* Returns the column after all of `text`, which starts in `column`. */
static uint32_t column_after(diag_slice text, uint32_t column, diag_unit unit) {
    return diag_clamp32(count_columns(text, column, SIZE_MAX, unit).x);
}

/* Returns the last boundary between grapheme clusters that is at or before `offset`. `text` must
 * start at such a boundary. */
static size_t boundary_before(diag_slice text, size_t offset) {
    size_t at = 0;
    while (at < offset) {
        /* This includes the byte at `offset`, which may be an accent on the letter before it. */
        diag_slice ahead = {text.bytes + at, diag_min(text.size, offset + 1) - at};
        size_t size = diag_min(diag_simple_prefix(ahead), offset - at);
        if (size == 0)
            size = diag_next_cluster(diag_slice_from(text, at)).size;
        if (size > offset - at)
            break;
        at += size;
    }
    return at;
}

bool diag_add_milestones(diag_source *source, uint32_t line_start, uint32_t line_end) {
    diag_milestone next = {line_start, line_start, line_end, 0, 0, 0};
    for (;;) {
        if (!diag_array_push(source->arena.heap, &source->milestones, &next, sizeof next))
            return false;
        diag_slice stretch = diag_real_slice(source, next.offset, line_end);
        if (stretch.size <= DIAG_BLOCK_SIZE)
            return true;
        stretch.size = boundary_before(stretch, DIAG_BLOCK_SIZE);
        next.offset += (uint32_t)stretch.size;
        next.code_points = column_after(stretch, next.code_points, DIAG_UNIT_CODE_POINT);
        next.utf16_units = column_after(stretch, next.utf16_units, DIAG_UNIT_UTF16);
        next.cells = column_after(stretch, next.cells, DIAG_UNIT_CELL);
    }
}

const diag_milestone *diag_milestone_at(const diag_source *source, uint32_t offset) {
    const diag_milestone *all = source->milestones.items;
    size_t count = diag_count_up_to(all, source->milestones.count, sizeof *all, offset);
    return count > 0 && offset <= all[count - 1].line_end ? &all[count - 1] : NULL;
}

/* Returns the point to count from to reach `offset`: the last milestone at or before it, or the
 * start of the line if the line has no milestones. */
static diag_milestone milestone_or_start(const diag_source *source, diag_line line,
                                         uint32_t offset) {
    const diag_milestone *milestone = diag_milestone_at(source, offset);
    return milestone ? *milestone : (diag_milestone){line.start, line.start, line.end, 0, 0, 0};
}

/* Returns how many columns of its line are before the milestone. */
static uint32_t columns_before(const diag_milestone *milestone, diag_unit unit) {
    switch (unit) {
    case DIAG_UNIT_BYTE:
        return milestone->offset - milestone->line_start;
    case DIAG_UNIT_UTF16:
        return milestone->utf16_units;
    case DIAG_UNIT_CELL:
        return milestone->cells;
    default:
        return milestone->code_points;
    }
}

uint32_t diag_column_at(const diag_source *source, diag_line line, uint32_t offset,
                        diag_unit unit) {
    if (line.is_plain)
        return offset - line.start + 1;
    diag_milestone from = milestone_or_start(source, line, offset);
    diag_slice text = diag_real_slice(source, from.offset, offset);
    return diag_clamp32((uint64_t)column_after(text, columns_before(&from, unit), unit) + 1);
}

/* What diag_offset_at searches the milestones for. */
typedef struct column_key {
    size_t columns;
    diag_unit unit;
} column_key;

static bool is_before_column(const void *milestone, const void *key) {
    const column_key *wanted = key;
    return columns_before(milestone, wanted->unit) < wanted->columns;
}

/* In a long line, a binary search first narrows the text to the stretch between two milestones. */
uint32_t diag_offset_at(const diag_source *source, diag_line line, uint32_t column,
                        diag_unit unit) {
    size_t wanted = column > 0 ? column - 1 : 0;
    diag_milestone from = milestone_or_start(source, line, line.start);
    uint32_t end = line.end;
    const diag_milestone *first = diag_milestone_at(source, line.start);
    if (first) {
        size_t later_count = (size_t)(diag_milestone_at(source, line.end) - first);
        size_t passed = diag_partition_point(first + 1, later_count, sizeof *first,
                                             is_before_column, &(column_key){wanted, unit});
        from = first[passed];
        end = passed < later_count ? first[passed + 1].offset : line.end;
    }
    diag_slice text = diag_real_slice(source, from.offset, end);
    return from.offset +
           (uint32_t)count_columns(text, columns_before(&from, unit), wanted, unit).size;
}

/* Two quick tests come first, because two ASCII characters are never one cluster, and nor are most
 * other pairs. Otherwise the clusters are read from the last milestone or the start of the line. */
uint32_t diag_cluster_start(const diag_source *source, diag_line line, uint32_t offset) {
    const unsigned char *bytes = (const unsigned char *)source->text.bytes;
    if (offset == line.start || offset == line.end || (bytes[offset - 1] | bytes[offset]) < 0x80)
        return offset;
    offset = (uint32_t)diag_char_start(source->text, offset);
    if (offset == line.start || diag_is_simple_boundary(source->text, offset))
        return offset;
    uint32_t from = milestone_or_start(source, line, offset).offset;
    return from +
           (uint32_t)boundary_before(diag_source_slice(source, from, line.end), offset - from);
}
