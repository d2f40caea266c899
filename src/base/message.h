/* The text of a message before it is stored. Each public call has a printf form, a va_list form and
 * a form that takes bytes; this lets one function serve all three. */
#ifndef DIAG_BASE_MESSAGE_H
#define DIAG_BASE_MESSAGE_H

#include "base/common.h"

typedef struct diag_message {
    diag_slice text; /* the bytes, or a format that ends in a NUL */
    va_list *args;   /* the format's arguments; NULL if `text` is not a format */
} diag_message;

static inline diag_message diag_plain_message(diag_slice text) {
    return (diag_message){text, NULL};
}

static inline diag_message diag_verbatim(const char *text, size_t size) {
    return diag_plain_message(diag_slice_of(text, size));
}

static inline diag_message diag_formatted(const char *format, va_list *args) {
    return (diag_message){diag_slice_of(format, 0), args};
}

/* The body of a _v function: runs `statement` with `message` in scope. A va_list parameter may be
 * an array that has decayed to a pointer, so only a copy has an address of the right type. */
#define DIAG_WITH_MESSAGE(format, args, statement)            \
    do {                                                      \
        va_list copy;                                         \
        va_copy(copy, args);                                  \
        diag_message message = diag_formatted(format, &copy); \
        statement;                                            \
        va_end(copy);                                         \
    } while (0)

/* Both work like snprintf, for a `capacity` of at least 1. If vsnprintf refuses a format, the
 * format itself is the text. */
size_t diag_copy_what_fits(diag_slice text, char *buffer, size_t capacity);
size_t diag_message_print(diag_message message, char *buffer, size_t capacity);

#endif
