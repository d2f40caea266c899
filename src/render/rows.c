#include "render/rows.h"

#include "base/cells.h"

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

diag_slice diag_take_row(diag_slice *text, size_t width) {
    diag_slice row = *text;
    size_t fitting = width == SIZE_MAX ? row.size : diag_fit(row, 0, width, (diag_tabs){0}).size;
    /* A CR LF may follow the last byte that fits. */
    const char *newline = memchr(text->bytes, '\n', diag_min(text->size, fitting + 2));
    row.size = newline ? (size_t)(newline - row.bytes) : row.size;
    size_t taken = row.size + (newline != NULL);
    if (newline && row.size > 0 && newline[-1] == '\r')
        row.size--;
    if (row.size > fitting)
        return wrap_row(text, fitting);
    *text = diag_slice_from(*text, taken);
    return row;
}

size_t diag_count_rows(diag_slice text, size_t width) {
    size_t count = 0;
    for (; text.size > 0; count++)
        diag_take_row(&text, width);
    return count;
}

size_t diag_widest_row(diag_slice text, size_t limit) {
    if (text.size <= limit && diag_is_plain(text))
        return text.size;
    size_t widest = 0;
    while (text.size > 0) {
        diag_slice row = diag_take_row(&text, SIZE_MAX);
        diag_extent fitting = diag_fit(row, 0, limit, (diag_tabs){0});
        if (fitting.size < row.size)
            return limit + 1;
        widest = diag_max(widest, fitting.x);
    }
    return widest;
}
