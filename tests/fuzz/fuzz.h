/* What the fuzz targets share. Each turns bytes into a scenario and checks its invariants. */
#ifndef FUZZ_H
#define FUZZ_H

#include <diag/diag.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fail_invariant(#condition, __FILE__, __LINE__))
DIAG_NORETURN void fail_invariant(const char *condition, const char *file, int line);

typedef struct input {
    const uint8_t *data;
    size_t size;
} input;

/* From 0 to `bound` - 1, for a bound of up to 65536. Zero once the input is used up. */
size_t pick(input *in, size_t bound);

/* All zeroes is empty. */
typedef struct buffer {
    char *text; /* ends in a NUL once anything was appended, even nothing */
    size_t size, capacity;
} buffer;

void append(buffer *to, const char *bytes, size_t size);
void append_string(buffer *to, const char *text);
diag_writer buffer_writer(buffer *to);
void free_buffer(buffer *b);

typedef struct memory_use {
    size_t held, most_held; /* bytes */
} memory_use;

diag_allocator measured_allocator(memory_use *use);

/* Valid UTF-8, with no control or bidi character but LF. */
bool is_safe_text(const char *text, size_t size);

#endif
