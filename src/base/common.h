/* Small helpers that every layer uses: arithmetic, ASCII character classes, and diag_slice, which
 * is a string with a size. */
#ifndef DIAG_BASE_COMMON_H
#define DIAG_BASE_COMMON_H

#include <diag/base.h>
#include <string.h>

#define DIAG_DIGITS "0123456789"

#define DIAG_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Prevents inlining, to keep a function's large local variables out of its caller's stack frame.
 * Use it where that caller is recursive, or goes on to make the library's deepest calls. */
#ifdef __GNUC__
#define DIAG_NOINLINE __attribute__((noinline))
#else
#define DIAG_NOINLINE
#endif

/* Runs `statement` with the variable arguments of the enclosing function in a va_list called
 * `args`. `last` is that function's last named parameter:
 *
 *     DIAG_WITH_ARGS(format, diag_help_v(report, format, args));
 */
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

/* Compares two numbers for sorting: returns -1 if `a` is less, 0 if they are equal, and else 1. */
static inline int diag_order(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static inline uint32_t diag_clamp32(uint64_t value) {
    return value > UINT32_MAX ? UINT32_MAX : (uint32_t)value;
}

/* A view of bytes that someone else owns. `bytes` is never NULL, and need not end in a NUL. */
typedef struct diag_slice {
    const char *bytes;
    size_t size;
} diag_slice;

/* Initializes a slice with a string literal. */
#define DIAG_LITERAL(literal) \
    { "" literal, sizeof(literal) - 1 }

/* Expands to the two printf arguments for "%.*s". At most 1 MiB of the slice is printed. */
#define DIAG_SLICE_ARGS(slice) (int)diag_min((slice).size, 1 << 20), (slice).bytes

/* Makes a slice. A NULL pointer gives an empty one. */
static inline diag_slice diag_slice_of(const char *bytes, size_t size) {
    return bytes ? (diag_slice){bytes, size} : (diag_slice){"", 0};
}

/* Makes a slice of a C string. A NULL pointer gives an empty one. */
static inline diag_slice diag_string(const char *string) {
    return diag_slice_of(string, string ? strlen(string) : 0);
}

/* Returns the slice without its first `offset` bytes. It must have at least that many. */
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

/* Returns whether `c` is one of the characters of `set`. Unlike strchr, it never finds a NUL. The
 * sets are so short that this loop is faster than a call. */
static inline bool diag_is_one_of(char c, const char *set) {
    while (*set != '\0' && *set != c)
        set++;
    return *set != '\0';
}

/* Returns the ending of a regular noun, as in: "%zu error%s", count, diag_plural(count). */
static inline const char *diag_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

/* Returns the text that goes before item `index` in a list of `count` items. If `last` is " or ",
 * the list reads "a, b or c". */
static inline const char *diag_list_separator(size_t index, size_t count, const char *last) {
    return index == 0 ? "" : index + 1 < count ? ", " : last;
}

/* Compares two slices byte by byte, as strcmp compares strings. */
int diag_slice_compare(diag_slice a, diag_slice b);

/* Returns how many bytes at the start of `text` are in `set`, as strspn does. */
size_t diag_count_leading(diag_slice text, const char *set);

/* Returns how many bytes come before the first one that is in `set`, as strcspn does. */
size_t diag_count_until(diag_slice text, const char *set);

/* If `*text` starts with `prefix`, removes the prefix from it and returns true. */
bool diag_take_prefix(diag_slice *text, const char *prefix);

/* Removes and returns the part of `*text` before the first of the `separators`, or all of it if
 * there is no separator. The separator is removed too: "a,b" returns "a" and leaves "b". */
diag_slice diag_take_until(diag_slice *text, const char *separators);

/* Returns `text` without the bytes at its end that are in `set`. */
diag_slice diag_trim_end(diag_slice text, const char *set);

/* Returns `text` without the spaces and tabs at either end. */
diag_slice diag_trim(diag_slice text);

/* Returns the offset of the first `part` in `text`, or DIAG_NONE. An empty part is found at 0. */
size_t diag_slice_find(diag_slice text, diag_slice part);

/* Returns whether `tail` is the whole of `path` or its last components. For example, "src/a.c" ends
 * with "a.c" and with "./a.c", but not with "c/a.c". */
bool diag_path_ends_with(diag_slice path, diag_slice tail);

/* Returns `path` without any leading "./". A "./" is kept if nothing or a "/" follows it. */
diag_slice diag_without_dot_slash(diag_slice path);

#endif
