/* Cuts a test file into the sections that are verified one by one. */
#include "source/lines.h"

#include <diag/verify.h>

/* The start of the first line from `offset` on that is, or is not, a separator; else the end. */
static uint32_t seek_separator(const diag_source *source, uint32_t offset, diag_slice separator,
                               bool is_separator) {
    diag_line line = diag_line_at(source, offset);
    while (diag_slice_equals(diag_trim(diag_source_slice(source, line.start, line.end)),
                             separator) != is_separator) {
        if (line.number == source->line_count)
            return (uint32_t)source->text.size;
        line = diag_line_after(source, line);
    }
    return line.start;
}

/* A section with no line is skipped: it could not hold a directive. */
bool diag_next_section(const diag_source *source, const char *separator, diag_loc *section) {
    if (!source || !source->has_text || !section)
        return false;
    diag_slice marker = diag_string(separator && *separator ? separator : "// -----");
    bool is_first = diag_source_of(*section) != source;
    uint32_t start = is_first ? (uint32_t)source->bom_size : diag_loc_repair(*section).end;
    if (start < source->text.size)
        start = (uint32_t)diag_max(start, seek_separator(source, start, marker, false));
    if (start < source->text.size)
        *section = diag_span(source, start, seek_separator(source, start, marker, true));
    else if (is_first)
        *section = diag_span(source, 0, source->text.size);
    return is_first || start < source->text.size;
}
