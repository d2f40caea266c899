/* A diag_text builds a string piece by piece. If a piece is lost, the text remembers that in
 * `failed`, so callers append without checking and test for failure once, at the end.
 *
 *     char buffer[80];
 *     diag_text line = DIAG_TEXT_IN(buffer);
 *     diag_put_number(&line, count);
 *     DIAG_PUT(&line, " errors");
 *     puts(diag_text_string(&line));
 */
#ifndef DIAG_BASE_TEXT_H
#define DIAG_BASE_TEXT_H

#include "base/heap.h"

/* When the buffer is full, the text grows in `heap`. If it has no heap or allocation fails, it
 * writes its contents to `drain` and starts again. If it has no drain either, the rest is cut off.
 * An output has a drain, so it can write a report of any size even if every allocation fails. */
struct diag_text {
    char *bytes;
    size_t size, capacity;
    diag_heap *heap;   /* optional */
    diag_writer drain; /* optional */
    bool is_on_heap;   /* `bytes` was allocated from `heap` */
    bool failed;       /* some text was cut off, or a write to the drain failed */
};

/* Initializes a text that is stored in `array`, and is cut off if it does not fit. */
#define DIAG_TEXT_IN(array) \
    { .bytes = (array), .capacity = sizeof(array) }

/* Initializes a text that uses `array` as a buffer for `writer`. End it with diag_text_flush. */
#define DIAG_TEXT_TO(writer, array) \
    { .bytes = (array), .capacity = sizeof(array), .drain = (writer) }

static inline diag_slice diag_text_slice(const diag_text *text) {
    return diag_slice_of(text->bytes, text->size);
}

/* Appends a slice. This is diag_text_append with the common case inline. */
static inline void diag_put(diag_text *out, diag_slice text) {
    if (text.size < out->capacity - out->size) {
        char *end = out->bytes + out->size;
        out->size += text.size;
        memcpy(end, text.bytes, text.size);
    } else {
        diag_text_append(out, text.bytes, text.size);
    }
}

/* Appends a string literal. */
#define DIAG_PUT(out, literal) diag_put(out, (diag_slice)DIAG_LITERAL(literal))

/* Appends `count` copies of `c`. This is the general case of the next two functions. */
void diag_put_many(diag_text *out, char c, size_t count);

static inline void diag_put_char(diag_text *out, char c) {
    if (out->size + 1 < out->capacity)
        out->bytes[out->size++] = c;
    else
        diag_put_many(out, c, 1);
}

/* Appends `count` copies of `c`. For a short run it fills 64 bytes and keeps only `count` of them,
 * because a memset of constant size compiles to a few stores instead of a call. */
static inline void diag_put_repeated(diag_text *out, char c, size_t count) {
    if (count <= 64 && out->size + 64 < out->capacity) {
        char *end = out->bytes + out->size;
        out->size += count;
        memset(end, c, 64);
    } else {
        diag_put_many(out, c, count);
    }
}

/* Appends a C string. NULL counts as empty. */
void diag_put_string(diag_text *out, const char *string);

/* Returns how many decimal digits `number` has. */
static inline size_t diag_digits(uint64_t number) {
    size_t digits = 1;
    for (; number >= 100000; number /= 100000)
        digits += 5;
    if (number < 100)
        return digits + (number >= 10);
    return digits + 2 + (number >= 1000) + (number >= 10000);
}

/* Appends a number in decimal. */
void diag_put_number(diag_text *out, uint64_t number);

/* Appends `lead`, and then the last `digits` hexadecimal digits of `number` in upper case, as in
 * "U+00E9". It avoids printf, which takes five times as long, because a text may be all escapes. */
void diag_put_hex(diag_text *out, const char *lead, uint32_t number, unsigned digits);

/* Appends `text` with each byte written as "%XX", except ASCII letters, digits and those in
 * `kept`. */
void diag_put_percent_encoded(diag_text *out, diag_slice text, const char *kept);

/* Appends text that is already a URI. It encodes only the bytes that no URI may contain. */
void diag_put_url(diag_text *out, diag_slice url);

/* Makes room for `more` bytes and a NUL. Returns false if the text would have to grow and
 * cannot. */
bool diag_text_reserve(diag_text *text, size_t more);

/* Returns the text as a C string, which is valid until the text changes. */
const char *diag_text_string(diag_text *text);

/* Writes the text to its drain, flushes the drain, and leaves the text empty. Returns false if any
 * part was lost since the last flush. */
bool diag_text_flush(diag_text *text);

/* Frees the text's memory. The text is then empty and keeps only its heap. */
void diag_text_free(diag_text *text);

#endif
