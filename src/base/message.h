/* A diag_message is text that may still have to be formatted. Most public calls come in three forms
 * (diag_note, diag_note_v and diag_note_n). Each form wraps its arguments in a diag_message, so
 * that one function can do the work of all three. */
#ifndef DIAG_BASE_MESSAGE_H
#define DIAG_BASE_MESSAGE_H

#include "base/common.h"

typedef struct diag_message {
    diag_slice text; /* the bytes, or a format that ends in a NUL */
    va_list *args;   /* the format's arguments; NULL if `text` is not a format */
} diag_message;

/* Makes a message of text that is not a format. */
static inline diag_message diag_plain_message(diag_slice text) {
    return (diag_message){text, NULL};
}

/* Makes a message from the arguments of an _n function. A NULL `text` counts as empty. */
static inline diag_message diag_verbatim(const char *text, size_t size) {
    return diag_plain_message(diag_slice_of(text, size));
}

/* Makes a message from a printf format and its arguments. A NULL `format` counts as empty. */
static inline diag_message diag_formatted(const char *format, va_list *args) {
    return (diag_message){diag_slice_of(format, 0), args};
}

/* The body of a _v function: runs `statement` with a diag_message called `message`. It copies
 * `args` first. On some platforms va_list is an array type, so a parameter of that type is really a
 * pointer, and its address is not a `va_list *`. */
#define DIAG_WITH_MESSAGE(format, args, statement)            \
    do {                                                      \
        va_list copy;                                         \
        va_copy(copy, args);                                  \
        diag_message message = diag_formatted(format, &copy); \
        statement;                                            \
        va_end(copy);                                         \
    } while (0)

/* Copies as much of `text` as fits into `buffer`, followed by a NUL. Like snprintf, it returns the
 * size of the whole text. `capacity` must be at least 1. */
size_t diag_copy_what_fits(diag_slice text, char *buffer, size_t capacity);

/* Formats a message into `buffer`, with the same result and limits as diag_copy_what_fits. It can
 * be called again with the same message. If vsnprintf rejects a format, the format itself is
 * written. */
size_t diag_message_print(diag_message message, char *buffer, size_t capacity);

#endif
