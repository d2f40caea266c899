/* Makes plain locations, repairs their offsets, and turns them into positions. */
#include "source/lines.h"
#include "unicode/utf8.h"

diag_loc diag_nowhere(void) {
    return (diag_loc){0};
}

/* The offsets are not repaired here, so that a fix that is made from a bad span can be refused. */
diag_loc diag_span(const diag_source *source, size_t start, size_t end) {
    if (!source)
        return diag_nowhere();
    if (!source->has_text)
        return (diag_loc){&source->origin, 0, 0};
    return (diag_loc){&source->origin, diag_clamp32(start), diag_clamp32(end)};
}

diag_loc diag_loc_at(const diag_source *source, uint32_t line, uint32_t column, diag_unit unit) {
    if (!source)
        return diag_nowhere();
    if (!source->has_text)
        return (diag_loc){&source->origin, line, line > 0 ? column : 0};
    size_t offset = line > source->line_count
                        ? source->text.size
                        : diag_offset_at(source, diag_line_by_number(source, line), column, unit);
    return diag_span(source, offset, offset);
}

diag_loc diag_loc_line(const diag_source *source, uint32_t line) {
    if (!source || !source->has_text)
        return diag_loc_at(source, line, 0, DIAG_UNIT_DEFAULT);
    diag_line whole = diag_line_by_number(source, line);
    diag_slice text = diag_trim_end(diag_real_slice(source, whole.start, whole.end), " \t");
    return diag_span(source, whole.start + diag_count_leading(text, " \t"),
                     whole.start + text.size);
}

/* Either span may be reversed. The result takes the macros and steps of `first`, unless only `last`
 * came from a macro: the result must then count as expanded, so that no fix edits it. */
diag_loc diag_loc_cover(diag_loc first, diag_loc last) {
    if (!diag_source_of(first))
        return diag_source_of(last) ? last : first;
    if (diag_text_source_of(first) != diag_source_of(last) || !diag_source_of(last))
        return first;
    size_t start = diag_min(diag_min(first.start, first.end), diag_min(last.start, last.end));
    size_t end = diag_max(diag_max(first.start, first.end), diag_max(last.start, last.end));
    bool is_last_expanded = diag_expansion_of(last) && !diag_expansion_of(first);
    return (diag_loc){is_last_expanded ? last.origin : first.origin, (uint32_t)start,
                      (uint32_t)end};
}

diag_loc diag_loc_after(diag_loc loc) {
    if (diag_text_source_of(loc))
        loc.start = loc.end = (uint32_t)diag_max(loc.start, loc.end);
    return loc;
}

const diag_source *diag_loc_source(diag_loc loc) {
    return diag_source_of(loc);
}

static bool is_inside_crlf(diag_slice text, size_t at) {
    return at > 0 && at < text.size && text.bytes[at] == '\n' && text.bytes[at - 1] == '\r';
}

/* Returns true if a span may always start or end just before the byte `c`: it cannot be inside a
 * character, a byte order mark or a CRLF. */
static bool is_sure_boundary(char c) {
    return (unsigned char)c < 0x80 && c != '\n';
}

/* Moves `offset` into the text, and past a byte order mark. */
static size_t clamp_offset(const diag_source *source, size_t offset) {
    return diag_min(diag_max(offset, source->bom_size), source->text.size);
}

/* Puts the ends in order, clamps them, and widens the span to whole characters. An offset between
 * CR and LF moves before the CR, even if it is the end. That is because a lexer that splits lines
 * at LF leaves the CR on its last token, which should look the same as in a file with LF alone. */
diag_loc diag_loc_repair(diag_loc loc) {
    const diag_source *source = diag_text_source_of(loc);
    if (!source)
        return loc;
    diag_slice text = source->real_text;
    if (loc.start <= loc.end && loc.end < text.size && is_sure_boundary(text.bytes[loc.start]) &&
        is_sure_boundary(text.bytes[loc.end]))
        return loc; /* the common case, which needs no repair */
    size_t start = clamp_offset(source, diag_min(loc.start, loc.end));
    size_t end = clamp_offset(source, diag_max(loc.start, loc.end));
    size_t last_char = diag_char_start(text, end);
    if (last_char < end)
        end = last_char + diag_decode(diag_slice_from(text, last_char)).size;
    start = diag_char_start(text, start) - is_inside_crlf(text, start);
    end -= is_inside_crlf(text, end);
    return (diag_loc){loc.origin, (uint32_t)start, (uint32_t)end};
}

diag_slice diag_loc_text(diag_loc loc) {
    const diag_source *source = diag_text_source_of(loc);
    loc = diag_loc_repair(loc);
    return diag_may_quote(source) ? diag_source_slice(source, loc.start, loc.end) : diag_string("");
}

diag_slice diag_loc_real_text(diag_loc loc) {
    const diag_source *source = diag_text_source_of(loc);
    loc = diag_loc_repair(loc);
    return source ? diag_real_slice(source, loc.start, loc.end) : diag_string("");
}

bool diag_is_hidden(diag_loc loc) {
    const diag_source *source = diag_source_of(loc);
    if (!source || !source->hidden_bits)
        return source && source->is_unmaskable;
    loc = diag_loc_repair(loc);
    for (size_t at = loc.start; at < loc.end || at == loc.start; at++)
        if (source->hidden_bits[at / 8] >> at % 8 & 1)
            return true;
    return false;
}

bool diag_loc_equals(diag_loc a, diag_loc b) {
    if (diag_source_of(a) != diag_source_of(b))
        return false;
    a = diag_loc_repair(a);
    b = diag_loc_repair(b);
    return a.start == b.start && a.end == b.end;
}

diag_position diag_mapped_position(const diag_source *source, const diag_mapping *mapping,
                                   diag_line line, uint32_t offset, diag_unit unit) {
    int64_t column = diag_column_at(source, line, offset, unit);
    if (!mapping)
        return (diag_position){source->name.bytes, line.number, (uint32_t)column};
    bool is_known_unit = (unsigned)unit <= DIAG_UNIT_CELL;
    if (line.number == mapping->stored_line)
        column += mapping->column_shift[is_known_unit ? unit : DIAG_UNIT_DEFAULT];
    uint32_t number = diag_mapped_line(mapping, line.number);
    if (number == 0) /* an unknown line has an unknown column */
        return (diag_position){mapping->file.bytes, 0, 0};
    return (diag_position){mapping->file.bytes, number,
                           diag_clamp32(column > 0 ? (uint64_t)column : 1)};
}

/* Returns the position of one end of `loc`. Both ends use the mapping that holds at the start, so
 * that a span never ends in another file. */
static diag_position position_of(diag_loc loc, bool at_end, diag_unit unit) {
    const diag_source *source = diag_source_of(loc);
    if (!source)
        return (diag_position){0};
    if (!source->has_text)
        return (diag_position){source->name.bytes, loc.start, loc.end};
    loc = diag_loc_repair(loc);
    uint32_t offset = at_end ? loc.end : loc.start;
    return diag_mapped_position(source, diag_mapping_at(source, loc.start),
                                diag_line_at(source, offset), offset, unit);
}

diag_position diag_loc_start(diag_loc loc, diag_unit unit) {
    return position_of(loc, false, unit);
}

diag_position diag_loc_end(diag_loc loc, diag_unit unit) {
    return position_of(loc, true, unit);
}
