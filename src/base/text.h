/* Text that is being written. A failure sticks to it, so callers check nothing in between. */
#ifndef DIAG_BASE_TEXT_H
#define DIAG_BASE_TEXT_H

#include "base/heap.h"

/* When it is full it grows in `heap`; failing that it empties into `drain`; failing that it is
 * cut. So an output needs no memory to write a whole report. */
struct diag_text {
    char *bytes;
    size_t size, capacity;
    diag_heap *heap;   /* optional */
    diag_writer drain; /* optional */
    bool is_on_heap;
    bool failed; /* it was cut, or the drain refused it */
};

/* Initializes a text that has only this array, and perhaps a drain. */
#define DIAG_TEXT_IN(array) \
    { .bytes = (array), .capacity = sizeof(array) }
#define DIAG_TEXT_TO(writer, array) \
    { .bytes = (array), .capacity = sizeof(array), .drain = (writer) }

static inline diag_slice diag_text_slice(const diag_text *text) {
    return diag_slice_of(text->bytes, text->size);
}

static inline void diag_put(diag_text *out, diag_slice text) {
    if (text.size < out->capacity - out->size) {
        char *end = out->bytes + out->size;
        out->size += text.size;
        memcpy(end, text.bytes, text.size);
    } else {
        diag_text_append(out, text.bytes, text.size);
    }
}

#define DIAG_PUT(out, literal) diag_put(out, (diag_slice)DIAG_LITERAL(literal))

void diag_put_many(diag_text *out, char c, size_t count);

static inline void diag_put_char(diag_text *out, char c) {
    if (out->size + 1 < out->capacity)
        out->bytes[out->size++] = c;
    else
        diag_put_many(out, c, 1);
}

/* Fills 64 bytes and keeps `count` of them: a fixed size compiles to a few stores, with no call. */
static inline void diag_put_repeated(diag_text *out, char c, size_t count) {
    if (count <= 64 && out->size + 64 < out->capacity) {
        char *end = out->bytes + out->size;
        out->size += count;
        memset(end, c, 64);
    } else {
        diag_put_many(out, c, count);
    }
}

void diag_put_string(diag_text *out, const char *string);

static inline size_t diag_digits(uint64_t number) {
    size_t digits = 1;
    for (; number >= 100000; number /= 100000)
        digits += 5;
    if (number < 100)
        return digits + (number >= 10);
    return digits + 2 + (number >= 1000) + (number >= 10000);
}

void diag_put_number(diag_text *out, uint64_t number);

/* Upper case, with leading zeroes. A text may be all escapes, and printf takes five times as long.
 */
void diag_put_hex(diag_text *out, const char *lead, uint32_t number, unsigned digits);
/* Encodes all but letters, digits and the characters in `kept`. */
void diag_put_percent_encoded(diag_text *out, diag_slice text, const char *kept);
/* Something that is a URI already: encodes only the bytes that none may hold. */
void diag_put_url(diag_text *out, diag_slice url);

/* Makes room for `more` bytes and a NUL; false if it cannot grow. */
bool diag_text_reserve(diag_text *text, size_t more);
/* The text with a NUL after it, cut if there is no room for one. */
const char *diag_text_string(diag_text *text);
/* Empties the text into its drain and flushes that. False if any of it was lost. */
bool diag_text_flush(diag_text *text);
/* Leaves it empty, with its heap. */
void diag_text_free(diag_text *text);

#endif
