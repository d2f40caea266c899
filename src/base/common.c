/* The library's version, and the slice functions of common.h that are not inline. */
#include "base/common.h"

const char *diag_version(void) {
    return DIAG_VERSION;
}

int diag_slice_compare(diag_slice a, diag_slice b) {
    int order = memcmp(a.bytes, b.bytes, diag_min(a.size, b.size));
    return order != 0 ? order : diag_order(a.size, b.size);
}

size_t diag_slice_find(diag_slice text, diag_slice part) {
    if (part.size == 0)
        return 0;
    for (size_t at = 0; text.size - at >= part.size; at++) {
        const char *first = memchr(text.bytes + at, part.bytes[0], text.size - at - part.size + 1);
        if (!first)
            break;
        at = (size_t)(first - text.bytes);
        if (memcmp(first, part.bytes, part.size) == 0)
            return at;
    }
    return DIAG_NONE;
}

bool diag_path_ends_with(diag_slice path, diag_slice tail) {
    tail = diag_without_dot_slash(tail);
    if (!diag_ends_with(path, tail))
        return false;
    size_t start = path.size - tail.size;
    return start == 0 || path.bytes[start - 1] == '/' || path.bytes[start - 1] == '\\';
}

diag_slice diag_without_dot_slash(diag_slice path) {
    while (path.size > 2 && diag_starts_with(path, diag_string("./")) && path.bytes[2] != '/')
        path = diag_slice_from(path, 2);
    return path;
}

size_t diag_count_leading(diag_slice text, const char *set) {
    size_t size = 0;
    while (size < text.size && diag_is_one_of(text.bytes[size], set))
        size++;
    return size;
}

size_t diag_count_until(diag_slice text, const char *set) {
    size_t size = 0;
    while (size < text.size && !diag_is_one_of(text.bytes[size], set))
        size++;
    return size;
}

bool diag_take_prefix(diag_slice *text, const char *prefix) {
    bool is_there = diag_starts_with(*text, diag_string(prefix));
    *text = diag_slice_from(*text, is_there ? strlen(prefix) : 0);
    return is_there;
}

diag_slice diag_take_until(diag_slice *text, const char *separators) {
    diag_slice taken = {text->bytes, diag_count_until(*text, separators)};
    *text = diag_slice_from(*text, diag_min(taken.size + 1, text->size));
    return taken;
}

diag_slice diag_trim_end(diag_slice text, const char *set) {
    while (text.size > 0 && diag_is_one_of(text.bytes[text.size - 1], set))
        text.size--;
    return text;
}

diag_slice diag_trim(diag_slice text) {
    return diag_trim_end(diag_slice_from(text, diag_count_leading(text, " \t")), " \t");
}
