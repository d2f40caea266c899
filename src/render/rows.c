/* Decides where the rows of a wrapped message or caption end. */
#include "render/rows.h"

#include "unicode/cells.h"

/* How many bytes past the end of a row are searched for the "://" of a URL, and for the separator
 * that shows a word to be a path. */
enum { LONGEST_SCHEME = 16, LONGEST_FILE_NAME = 256 };

/* Returns true if `text` is printable ASCII that fits in `width` cells. */
static bool is_short_and_plain(diag_slice text, size_t width) {
    return text.size <= width && diag_is_plain_ascii(text);
}

static bool is_in_word(char c) {
    return (unsigned char)c > ' ';
}

/* Given that the first `fitting` bytes of `text` fit in a row, returns the furthest offset at which
 * that row may end. The result differs from `fitting` only if the row is one long word that must
 * not be split: a URL, or with `keeps_all` any ASCII word. The row then overflows to the end of the
 * word. If other characters come directly before the ASCII, as they do in Chinese or Japanese, the
 * row ends before the ASCII instead. */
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
    /* Find where the run of ASCII starts. */
    start = diag_min(scheme_end, fitting);
    while (start > 0 && diag_is_printable_ascii(text.bytes[start - 1]))
        start--;
    while (start == 0 && fitting < text.size && is_in_word(text.bytes[fitting]))
        fitting++;
    return start > 0 ? start : fitting;
}

/* Returns the offset after the word that starts at `start`. A quotation that closes on the same
 * line counts as one word, so that 'My Files/a.txt' can be recognised as a path. */
static size_t end_of_word(diag_slice text, size_t start) {
    size_t end = start;
    if (diag_is_one_of(text.bytes[start], "'\"`")) {
        const char stops[] = {text.bytes[start], '\n', '\0'};
        size_t close = start + 1 + diag_count_until(diag_slice_from(text, start + 1), stops);
        if (close < text.size && text.bytes[close] != '\n')
            end = close;
    }
    while (end < text.size && is_in_word(text.bytes[end]))
        end++;
    return end;
}

/* Returns true if `word` is really Chinese or Japanese prose, which has no spaces. It recognises
 * such prose by its commas and full stops (U+3001, U+3002 and U+FF0C), which paths seldom have. */
static bool is_unspaced_prose(diag_slice word) {
    return diag_slice_find(word, diag_string("\xE3\x80\x81")) != DIAG_NONE ||
           diag_slice_find(word, diag_string("\xE3\x80\x82")) != DIAG_NONE ||
           diag_slice_find(word, diag_string("\xEF\xBC\x8C")) != DIAG_NONE;
}

/* Returns the run of ASCII in `word` that continues on both sides of `offset`. The result is empty
 * if there is none. */
static diag_slice ascii_around(diag_slice word, size_t offset) {
    size_t start = offset;
    size_t end = offset;
    while (start > 0 && diag_is_printable_ascii(word.bytes[start - 1]))
        start--;
    while (start < offset && end < word.size && diag_is_printable_ascii(word.bytes[end]))
        end++;
    return (diag_slice){word.bytes + start, end > offset ? end - start : 0};
}

/* If ending a row of `text` after `fitting` bytes would split a path, returns where to end the row
 * instead: before the path, or after it if the path starts the row. Otherwise returns DIAG_NONE.
 * Any word with a slash or a backslash counts as a path. URLs are left to keep_word_whole. */
static size_t keep_path_whole(diag_slice text, size_t fitting) {
    diag_slice ahead = {text.bytes, diag_min(text.size, fitting + LONGEST_FILE_NAME)};
    for (size_t start = 0, end; start < fitting; start = end + 1) {
        end = end_of_word(ahead, start);
        if (end <= fitting)
            continue;
        diag_slice word = {text.bytes + start, end - start};
        bool is_prose = is_unspaced_prose(word);
        diag_slice path = is_prose ? ascii_around(word, fitting - start) : word;
        if (diag_count_until(path, "/\\") == path.size ||
            diag_slice_find(path, diag_string("://")) != DIAG_NONE)
            break;
        if (path.bytes > text.bytes)
            return (size_t)(path.bytes - text.bytes);
        return is_prose ? path.size
                        : end_of_word(text, 0); /* `ahead` may have cut the word short */
    }
    return DIAG_NONE;
}

/* Removes the blanks at the start of the wrapper's text, if the row that starts there is part of a
 * line that has to wrap. The blanks that start such a line become the indent of all of its rows, up
 * to half of the width. */
static void take_indent(diag_wrapper *wrapper, diag_tabs tabs) {
    diag_slice blanks = {wrapper->text.bytes, diag_count_leading(wrapper->text, " \t")};
    if (!wrapper->is_mid_line) {
        diag_slice rest = wrapper->text;
        if (diag_fits(diag_take_line(&rest), wrapper->width, tabs))
            return;
        wrapper->indent = diag_fit(blanks, 0, wrapper->width / 2, tabs).x;
    }
    wrapper->text = diag_slice_from(wrapper->text, blanks.size);
}

diag_slice diag_take_line(diag_slice *text) {
    const char *newline = memchr(text->bytes, '\n', text->size);
    diag_slice line = {text->bytes, newline ? (size_t)(newline - text->bytes) : text->size};
    *text = diag_slice_from(*text, line.size + (newline != NULL));
    line.size -= newline && line.size > 0 && newline[-1] == '\r';
    return line;
}

/* Does the work of diag_take_row for text that has to be measured. */
static DIAG_NOINLINE diag_slice take_measured_row(diag_wrapper *wrapper) {
    const diag_features *features = &wrapper->theme->features;
    diag_tabs tabs = {diag_message_tab_width(wrapper->theme), false};
    if (features->wrap_with_indent)
        take_indent(wrapper, tabs);
    diag_slice text = wrapper->text;
    size_t fitting = diag_fit(text, wrapper->indent, wrapper->width, tabs).size;
    size_t most = features->keep_paths_whole ? keep_path_whole(text, fitting) : DIAG_NONE;
    if (most == DIAG_NONE)
        most = keep_word_whole(text, fitting, wrapper->keeps_words);

    /* The line may end within the row. Look two bytes further, for a CRLF after a full row. */
    diag_slice ahead = {text.bytes, diag_min(text.size, most + 2)};
    diag_slice row = diag_take_line(&ahead);
    size_t taken = (size_t)(ahead.bytes - text.bytes);
    wrapper->is_mid_line = row.size > most;
    if (wrapper->is_mid_line) {
        /* Break at the last blank. If there is none, split the word after at least one cluster. */
        size_t blank = most;
        while (blank > 0 && !diag_is_one_of(text.bytes[blank], tabs.width > 0 ? " \t" : " "))
            blank--;
        row.size = blank > 0 ? blank : diag_max(most, diag_next_cluster(text).size);
        taken = row.size + (blank > 0);
    }
    wrapper->text = diag_slice_from(text, taken);
    return row;
}

diag_slice diag_take_row(diag_wrapper *wrapper) {
    if (!wrapper->is_mid_line) {
        wrapper->indent = 0;
        if (wrapper->width == SIZE_MAX)
            return diag_take_line(&wrapper->text);
        diag_slice text = wrapper->text;
        if (is_short_and_plain(text, wrapper->width)) { /* then it has no newline either */
            wrapper->text.size = 0;
            return text;
        }
    }
    return take_measured_row(wrapper);
}

size_t diag_count_rows(diag_wrapper wrapper) {
    size_t count = 0;
    for (; wrapper.text.size > 0; count++)
        diag_take_row(&wrapper);
    return count;
}

size_t diag_widest_row(const diag_theme *theme, diag_slice text, size_t width, size_t limit) {
    if (is_short_and_plain(text, diag_min(width, limit)))
        return text.size;
    diag_tabs tabs = {diag_message_tab_width(theme), false};
    size_t widest = 0;
    for (diag_wrapper wrapper = {theme, text, .width = width}; wrapper.text.size > 0;) {
        diag_slice row = diag_take_row(&wrapper);
        diag_extent fitting = diag_fit(row, wrapper.indent, limit, tabs);
        if (fitting.size < row.size)
            return limit + 1;
        widest = diag_max(widest, fitting.x);
    }
    return widest;
}
