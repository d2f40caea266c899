/* Decoding UTF-8 that may be invalid. */
#ifndef DIAG_BASE_UTF8_H
#define DIAG_BASE_UTF8_H

#include "base/common.h"

/* An invalid byte decodes alone, to this plus its value. */
enum { DIAG_INVALID_BYTE = 0x110000 };

typedef struct diag_char {
    uint32_t code;
    uint32_t size;
} diag_char;

/* The first character of text that is not empty. */
diag_char diag_decode(diag_slice text);

/* Takes that character off `*text`, and returns its code. */
static inline uint32_t diag_take_char(diag_slice *text) {
    diag_char c = diag_decode(*text);
    *text = diag_slice_from(*text, c.size);
    return c.code;
}

/* The start of the character that holds `offset`, which may be the end. */
size_t diag_char_start(diag_slice text, size_t offset);

static inline bool diag_is_printable_ascii(char c) {
    return (unsigned char)(c - ' ') < 0x7F - ' ';
}

/* How many bytes at the start are printable ASCII. */
size_t diag_printable_run(diag_slice text);

static inline bool diag_is_plain(diag_slice text) {
    return diag_printable_run(text) == text.size;
}

#endif
