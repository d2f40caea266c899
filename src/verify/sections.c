/* Splits a test file at its separator lines, such as "// -----", into sections that are verified
 * one by one. */
#include "source/lines.h"

#include <diag/verify.h>

/* Returns the start of the first separator line, searching from the line that holds `offset`. If
 * `is_separator` is false, it looks for the first line that is not a separator instead. Returns the
 * size of the source if there is no such line. */
static uint32_t seek_separator(const diag_source *source, uint32_t offset, diag_slice separator,
                               bool is_separator) {
    diag_line line = diag_line_at(source, offset);
    while (diag_slice_equals(diag_trim(diag_real_slice(source, line.start, line.end)), separator) !=
           is_separator) {
        if (line.number == source->line_count)
            return (uint32_t)source->text.size;
        line = diag_line_after(source, line);
    }
    return line.start;
}

/* Consecutive separators are skipped together, because a section with no lines could not hold a
 * directive. A source that has only separators, or is empty, is one section. */
bool diag_next_section(const diag_source *source, const char *separator, diag_loc *section) {
    if (!source || !source->has_text || !section)
        return false;
    diag_slice separator_line = diag_string(separator && *separator ? separator : "// -----");
    bool is_first = diag_source_of(*section) != source;
    uint32_t start = is_first ? (uint32_t)source->bom_size : diag_loc_repair(*section).end;
    if (start < source->text.size)
        start = (uint32_t)diag_max(start, seek_separator(source, start, separator_line, false));
    if (start < source->text.size)
        *section = diag_span(source, start, seek_separator(source, start, separator_line, true));
    else if (is_first)
        *section = diag_span(source, 0, source->text.size);
    return is_first || start < source->text.size;
}
