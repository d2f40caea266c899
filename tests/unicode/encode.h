/* Encodes UTF-8, for tests that go through many code points. */
#ifndef ENCODE_H
#define ENCODE_H

#include <stddef.h>

/* Writes one code point, and returns its size in bytes. */
static inline size_t encode(char *to, unsigned long code) {
    size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, code >>= 6)
        to[i] = (char)(0x80 | (code & 0x3F));
    to[0] = (char)(size == 1 ? code : (0xF00U >> size | code));
    return size;
}

#endif
