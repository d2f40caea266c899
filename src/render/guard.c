#include "render/guard.h"

/* Whether `text` starts with a line number between colons (":12:", ": 12.5:") or as "(12):". Emacs
 * passes over the time of day, which has just two digits after that. */
static bool starts_with_position(diag_slice text) {
    size_t at = text.size > 1 && text.bytes[1] == ' ' ? 2 : 1;
    if ((text.bytes[0] != ':' && text.bytes[0] != '(') || at >= text.size ||
        !diag_is_digit(text.bytes[at]))
        return false;
    at += diag_run_of(diag_slice_from(text, at), DIAG_DIGITS ".-");
    diag_slice rest = diag_slice_from(text, at);
    size_t digits = rest.size > 0 ? diag_run_of(diag_slice_from(rest, 1), DIAG_DIGITS) : 0;
    return diag_starts_with(rest, diag_string(text.bytes[0] == '(' ? "):" : ":")) && digits != 2;
}

/* To Emacs, all that comes before the position is a file's name. That cannot go on past the title
 * of a footer, as in "= note: ", unless a number follows it. */
bool diag_misleads_emacs(diag_slice row) {
    bool is_footer = false;
    for (size_t at = 0; at < row.size; at++) {
        diag_slice rest = diag_slice_from(row, at);
        if (starts_with_position(rest))
            return true;
        is_footer |= diag_starts_with(rest, diag_string("    = "));
        if (is_footer && diag_starts_with(rest, diag_string(": ")) &&
            diag_is_letter(row.bytes[at - 1]) &&
            !diag_is_digit(rest.bytes[diag_min(2, rest.size - 1)]))
            break;
    }
    return false;
}

/* Whether `text` ends as "a.c:1:2: error:" does, where only VS Code's pattern looks for a space. */
static bool ends_with_severity(diag_slice text) {
    static const char *const words[] = {" fatal error:", " error:", " warning:"};
    for (size_t i = 0; i < DIAG_COUNT_OF(words); i++) {
        if (!diag_ends_with(text, diag_string(words[i])))
            continue;
        text.size -= strlen(words[i]);
        text = diag_trim_end(text, " ");
        diag_slice numbers = diag_slice_from(text, diag_trim_end(text, DIAG_DIGITS ":").size);
        diag_take_until(&numbers, ":");
        return memchr(numbers.bytes, ':', numbers.size) != NULL; /* a second colon */
    }
    return false;
}

/* Every row that has no header starts with a gutter, or with as many blanks; colour may come first.
 * A line number moves left to make room for a colon; with none, the colon takes the second cell,
 * where Emacs stops at it too. Returns the rest of the row. */
static diag_slice put_guarded_gutter(diag_guard *guard, diag_slice row) {
    size_t start = diag_slice_find(row, diag_string(" "));
    size_t end = start + guard->digits + 2;
    if (start == DIAG_NONE || end > row.size)
        return row;
    if (row.bytes[end - 1] == ' ')
        end = start + 2;
    diag_put(guard->out, (diag_slice){row.bytes, start});
    diag_put(guard->out, (diag_slice){row.bytes + start + 1, end - start - 1});
    diag_put_char(guard->out, ':');
    return diag_slice_from(row, end);
}

static bool pass_row(void *context, const char *bytes, size_t size) {
    diag_guard *guard = context;
    diag_slice row = {bytes, size};
    if (!guard->is_begun && guard->header == 0 && diag_misleads_emacs(row))
        row = put_guarded_gutter(guard, row);
    for (size_t at = diag_max(guard->header, 1); at < row.size; at++) {
        if (row.bytes[at] == ' ' && row.bytes[at - 1] == ':' &&
            ends_with_severity((diag_slice){row.bytes, at})) {
            diag_put(guard->out, (diag_slice){row.bytes, at});
            diag_put_char(guard->out, '_');
            row = diag_slice_from(row, at + 1);
            at = 0;
        }
    }
    diag_put(guard->out, row);
    guard->is_begun = bytes[size - 1] != '\n';
    guard->header = guard->is_begun && guard->header == SIZE_MAX ? SIZE_MAX : 0;
    return true;
}

void diag_guard_init(diag_guard *guard, diag_text *out, size_t digits) {
    guard->row = (diag_text)DIAG_TEXT_TO(((diag_writer){pass_row, NULL, guard}), guard->buffer);
    guard->out = out;
    guard->digits = digits;
    guard->header = 0;
    guard->is_begun = false;
}
