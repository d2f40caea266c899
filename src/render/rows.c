#include "render/rows.h"

#include "unicode/cells.h"

enum { LONGEST_SCHEME = 16 };

/* Breaks at the last space that fits, or else inside the word. */
static diag_slice wrap_row(diag_slice *text, size_t fitting) {
    size_t space = fitting;
    while (space > 0 && text->bytes[space] != ' ')
        space--;
    size_t size = space > 0 ? space : diag_max(fitting, diag_next_cluster(*text).size);
    diag_slice row = {text->bytes, size};
    *text = diag_slice_from(*text, size + (space > 0));
    return row;
}

static bool is_short_and_plain(diag_slice text, size_t width) {
    return text.size <= width && diag_is_plain(text);
}

static bool is_in_word(char c) {
    return (unsigned char)c > ' ';
}

/* Returns where the first row may end, given that `fitting` bytes fit. A word that must stay whole
 * gets a row of its own, and may overflow it. In text with no spaces, such a word is the run of
 * ASCII that starts it. */
static size_t keep_word_whole(diag_slice text, size_t fitting, bool keeps_all) {
    size_t start = fitting;
    while (start > 0 && is_in_word(text.bytes[start - 1]))
        start--;
    if (start > 0 || fitting == text.size || !is_in_word(text.bytes[fitting]))
        return fitting;
    diag_slice ahead = {text.bytes, fitting};
    while (ahead.size < diag_min(text.size, fitting + LONGEST_SCHEME) &&
           is_in_word(text.bytes[ahead.size]))
        ahead.size++;
    size_t scheme_end = diag_slice_find(ahead, diag_string("://"));
    if (scheme_end == DIAG_NONE && !(keeps_all && diag_is_printable_ascii(text.bytes[fitting])))
        return fitting;
    start = diag_min(scheme_end, fitting);
    while (start > 0 && diag_is_printable_ascii(text.bytes[start - 1]))
        start--;
    while (start == 0 && fitting < text.size && is_in_word(text.bytes[fitting]))
        fitting++;
    return start > 0 ? start : fitting;
}

diag_slice diag_take_line(diag_slice *text) {
    const char *newline = memchr(text->bytes, '\n', text->size);
    diag_slice line = {text->bytes, newline ? (size_t)(newline - text->bytes) : text->size};
    *text = diag_slice_from(*text, line.size + (newline != NULL));
    line.size -= newline && line.size > 0 && newline[-1] == '\r';
    return line;
}

diag_slice diag_take_row(diag_slice *text, size_t width, bool keeps_words) {
    if (width == SIZE_MAX || is_short_and_plain(*text, width))
        return diag_take_line(text);
    size_t fitting =
        keep_word_whole(*text, diag_fit(*text, 0, width, (diag_tabs){0}).size, keeps_words);
    /* A CR LF may follow the last byte that fits. */
    diag_slice ahead = {text->bytes, diag_min(text->size, fitting + 2)};
    diag_slice row = diag_take_line(&ahead);
    if (row.size > fitting)
        return wrap_row(text, fitting);
    *text = diag_slice_from(*text, (size_t)(ahead.bytes - text->bytes));
    return row;
}

size_t diag_count_rows(diag_slice text, size_t width) {
    size_t count = 0;
    for (; text.size > 0; count++)
        diag_take_row(&text, width, false);
    return count;
}

size_t diag_widest_row(diag_slice text, size_t width, size_t limit) {
    if (is_short_and_plain(text, diag_min(width, limit)))
        return text.size;
    size_t widest = 0;
    while (text.size > 0) {
        diag_slice row = diag_take_row(&text, width, false);
        diag_extent fitting = diag_fit(row, 0, limit, (diag_tabs){0});
        if (fitting.size < row.size)
            return limit + 1;
        widest = diag_max(widest, fitting.x);
    }
    return widest;
}
