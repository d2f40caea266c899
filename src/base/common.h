/* Small things that every layer uses. */
#ifndef DIAG_BASE_COMMON_H
#define DIAG_BASE_COMMON_H

#include <diag/base.h>
#include <string.h>

#define DIAG_DIGITS "0123456789"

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

/* For "%.*s". */
#define DIAG_SLICE_ARGS(slice) (int)diag_min((slice).size, 1 << 20), (slice).bytes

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

static inline bool diag_slice_is(diag_slice text, const char *string) {
    return diag_slice_equals(text, diag_string(string));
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

static inline bool diag_is_line_break(char c) {
    return c == '\n' || c == '\r';
}

/* Unlike strchr, it finds a NUL in no set. Sets are so small that a call would cost more. */
static inline bool diag_is_one_of(char c, const char *set) {
    while (*set != '\0' && *set != c)
        set++;
    return *set != '\0';
}

/* The ending of a regular noun. */
static inline const char *diag_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

/* What goes before an item of a list such as "a, b or c", where `last` is " or ". */
static inline const char *diag_list_separator(size_t index, size_t count, const char *last) {
    return index == 0 ? "" : index + 1 < count ? ", " : last;
}

int diag_slice_compare(diag_slice a, diag_slice b);
/* As strspn and strcspn: how many bytes at the start are in the set, or are not. */
size_t diag_run_of(diag_slice text, const char *set);
size_t diag_run_without(diag_slice text, const char *set);
/* Takes `prefix` off `*text`, if that starts with it. */
bool diag_take_prefix(diag_slice *text, const char *prefix);
/* Takes the text up to the first of `separators`, or to its end, and drops that separator. */
diag_slice diag_take_until(diag_slice *text, const char *separators);
/* Without the bytes at its end that are in the set. */
diag_slice diag_trim_end(diag_slice text, const char *set);
/* Without blanks at either end. */
diag_slice diag_trim(diag_slice text);
/* The offset of the first `part` in `text`, or DIAG_NONE. */
size_t diag_slice_find(diag_slice text, diag_slice part);
/* Whether `tail` is `path` or its last components. */
bool diag_path_ends_with(diag_slice path, diag_slice tail);
diag_slice diag_without_dot_slash(diag_slice path);

#endif
