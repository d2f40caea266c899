/* Decodes UTF-8 that may be invalid. Decoding never fails: each byte that is not part of a valid
 * sequence becomes a character of its own. */
#ifndef DIAG_UNICODE_UTF8_H
#define DIAG_UNICODE_UTF8_H

#include "base/common.h"

/* An invalid byte decodes to DIAG_INVALID_BYTE plus its value, which is above every code point. */
enum { DIAG_INVALID_BYTE = 0x110000 };

typedef struct diag_char {
    uint32_t code; /* a code point, or DIAG_INVALID_BYTE plus a byte */
    uint32_t size; /* in bytes, from 1 to 4 */
} diag_char;

/* Decodes the first character of `text`, which must not be empty. */
diag_char diag_decode(diag_slice text);

/* Removes the first character from `*text`, which must not be empty, and returns its code. */
static inline uint32_t diag_take_char(diag_slice *text) {
    diag_char c = diag_decode(*text);
    *text = diag_slice_from(*text, c.size);
    return c.code;
}

/* Returns the offset of the first byte of the character that contains `offset`. An offset at or
 * past the end of the text is returned unchanged. */
size_t diag_char_start(diag_slice text, size_t offset);

/* Returns true for the characters from ' ' to '~'. */
static inline bool diag_is_printable_ascii(char c) {
    return (unsigned char)(c - ' ') < 0x7F - ' ';
}

/* Returns how many bytes at the start of `text` are printable ASCII. */
size_t diag_printable_prefix(diag_slice text);

/* Returns true if all of `text` is printable ASCII, so that each byte takes one cell. */
static inline bool diag_is_plain_ascii(diag_slice text) {
    return diag_printable_prefix(text) == text.size;
}

#endif
