/* Small things that every layer uses. */
#ifndef DIAG_BASE_COMMON_H
#define DIAG_BASE_COMMON_H

#include <diag/base.h>
#include <string.h>

#define DIAG_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Keeps a function's large locals out of its caller's frame, where that caller recurses or is on
 * the way to the deepest calls. */
#ifdef __GNUC__
#define DIAG_NOINLINE __attribute__((noinline))
#else
#define DIAG_NOINLINE
#endif

/* The body of a variadic function that hands `args` to its va_list form. */
#define DIAG_WITH_ARGS(last, statement) \
    do {                                \
        va_list args;                   \
        va_start(args, last);           \
        statement;                      \
        va_end(args);                   \
    } while (0)

static inline size_t diag_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t diag_max(size_t a, size_t b) {
    return a > b ? a : b;
}

/* For sorting: -1, 0 or 1. */
static inline int diag_order(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static inline uint32_t diag_clamp32(uint64_t value) {
    return value > UINT32_MAX ? UINT32_MAX : (uint32_t)value;
}

/* Bytes that someone else owns. `bytes` is never NULL. */
typedef struct diag_slice {
    const char *bytes;
    size_t size;
} diag_slice;

/* Initializes a slice with a string literal. */
#define DIAG_LITERAL(literal) \
    { "" literal, sizeof(literal) - 1 }

static inline diag_slice diag_slice_of(const char *bytes, size_t size) {
    return bytes ? (diag_slice){bytes, size} : (diag_slice){"", 0};
}

static inline diag_slice diag_string(const char *string) {
    return diag_slice_of(string, string ? strlen(string) : 0);
}

static inline diag_slice diag_slice_from(diag_slice slice, size_t offset) {
    return (diag_slice){slice.bytes + offset, slice.size - offset};
}

static inline bool diag_slice_equals(diag_slice a, diag_slice b) {
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

static inline bool diag_starts_with(diag_slice text, diag_slice start) {
    return text.size >= start.size && memcmp(text.bytes, start.bytes, start.size) == 0;
}

static inline bool diag_ends_with(diag_slice text, diag_slice end) {
    return text.size >= end.size &&
           diag_slice_equals(diag_slice_from(text, text.size - end.size), end);
}

static inline bool diag_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool diag_is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool diag_is_blank(char c) {
    return c == ' ' || c == '\t';
}

/* The ending of a regular noun. */
static inline const char *diag_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

int diag_slice_compare(diag_slice a, diag_slice b);
/* Without blanks at either end. */
diag_slice diag_trim(diag_slice text);
/* The offset of the first `part` in `text`, or DIAG_NONE. */
size_t diag_slice_find(diag_slice text, diag_slice part);
/* Whether `tail` is `path` or its last components. */
bool diag_path_ends_with(diag_slice path, diag_slice tail);
diag_slice diag_without_dot_slash(diag_slice path);

#endif
