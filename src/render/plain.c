/* A short cut for the commonest report: one span on one line, nothing else, and all of it printable
 * ASCII with no colour. It draws what the general path would, with one check for room. */
#include "render/canvas.h"

/* More than the numbers, the severity, the gutters and the punctuation can take. */
enum { FIXED_PARTS = 96 };

static char *write_slice(char *to, diag_slice text) {
    memcpy(to, text.bytes, text.size);
    return to + text.size;
}

static char *write_repeated(char *to, char c, size_t count) {
    memset(to, c, count);
    return to + count;
}

#define WRITE_LITERAL(to, literal) write_slice(to, (diag_slice){literal, sizeof(literal) - 1})

static bool is_bare(const diag_report *report, const diag_source *source, const diag_style *style) {
    return source && source->has_plain_name && source->mappings.count == 0 &&
           !report->first_child && !report->first_fix && !report->parent &&
           report->labels.count == 0 && !style->color && !style->unicode && !style->links &&
           style->context_lines == 0 &&
           (style->format == DIAG_FORMAT_RICH || style->format == DIAG_FORMAT_CLASSIC);
}

static char *write_title(char *to, const diag_report *report, diag_slice rule) {
    to = WRITE_LITERAL(to, ": ");
    to = WRITE_LITERAL(write_slice(to, diag_severity_word(report->severity)), ": ");
    to = write_slice(to, report->message);
    if (diag_rule_id(report))
        to = WRITE_LITERAL(write_slice(WRITE_LITERAL(to, " ["), rule), "]");
    return WRITE_LITERAL(to, "\n");
}

bool diag_draw_plain_report(diag_text *out, const diag_report *report, const diag_style *style) {
    const diag_source *source = diag_text_source_of(report->loc);
    if (!is_bare(report, source, style))
        return false;
    diag_loc loc = diag_loc_repair(report->loc);
    diag_line line = diag_line_at(source, loc.start);
    diag_slice text = diag_source_slice(source, line.start, line.end);
    diag_slice rule = diag_string(diag_rule_id(report));
    size_t size =
        source->name.size + report->message.size + rule.size + 2 * text.size + FIXED_PARTS;
    if (!line.is_plain || loc.end > line.end || text.size == 0 || text.size + 16 > style->width ||
        size >= out->capacity - out->size || !diag_is_plain(report->message) ||
        (rule.size > 0 && !diag_is_plain(rule)))
        return false;

    bool is_rich = style->format == DIAG_FORMAT_RICH;
    size_t x = loc.start - line.start;
    char *number = WRITE_LITERAL(write_slice(out->bytes + out->size, source->name), ":");
    char *to = diag_write_number(number, line.number);
    diag_slice digits = {number, (size_t)(to - number)};
    to = write_title(diag_write_number(WRITE_LITERAL(to, ":"), x + 1), report, rule);
    if (is_rich)
        to = WRITE_LITERAL(write_slice(WRITE_LITERAL(to, "  "), digits), " | ");
    char *underline = WRITE_LITERAL(write_slice(to, text), "\n");
    to = write_repeated(underline, ' ', is_rich ? digits.size + 5 + x : x);
    if (is_rich)
        underline[digits.size + 3] = '|';
    to = write_repeated(WRITE_LITERAL(to, "^"), is_rich ? '^' : '~',
                        diag_max(loc.end - loc.start, 1) - 1);
    out->size = (size_t)(WRITE_LITERAL(to, "\n") - out->bytes);
    return true;
}
