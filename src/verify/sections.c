#include "diag/lines.h"

#include <diag/verify.h>

static bool is_separator_line(const diag_source *source, diag_line line, diag_slice separator) {
    return diag_slice_equals(diag_trim(diag_source_slice(source, line.start, line.end)), separator);
}

/* A section that ends before the source does ends at a separator. */
bool diag_next_section(const diag_source *source, const char *separator, diag_loc *section) {
    if (!source || !source->has_text || !section)
        return false;
    diag_slice marker = diag_string(separator && *separator ? separator : "// -----");
    uint32_t start = 0;
    if (diag_source_of(*section) == source) {
        if (section->end >= source->text.size)
            return false;
        start = diag_line_limit(source, diag_line_at(source, diag_loc_repair(*section).end));
    }
    diag_line line = diag_line_at(source, (uint32_t)diag_max(start, source->bom_size));
    while (line.number < source->line_count && !is_separator_line(source, line, marker))
        line = diag_line_after(source, line);
    bool is_cut = line.start >= start && is_separator_line(source, line, marker);
    *section = diag_span(source, start, is_cut ? line.start : source->text.size);
    return true;
}
