/* All memory comes through a heap, which remembers that an allocation failed. */
#ifndef DIAG_BASE_HEAP_H
#define DIAG_BASE_HEAP_H

#include "base/common.h"

enum { DIAG_CHUNK_CLASSES = 8 };

/* C11's max_align_t, which some compilers' headers lack. */
typedef union diag_aligned {
    void *pointer;
    uint64_t number;
    long double real;
} diag_aligned;

typedef struct diag_heap {
    diag_allocator allocator;
    bool failed;
    struct diag_chunk *spare[DIAG_CHUNK_CLASSES]; /* arena chunks to use again, by size */
} diag_heap;

/* An allocator with no function is the C library's. */
diag_heap diag_heap_make(diag_allocator allocator);

/* Zeroed memory, or NULL. */
void *diag_alloc(diag_heap *heap, size_t size);
void *diag_resize(diag_heap *heap, void *block, size_t old_size, size_t new_size);
void diag_release(diag_heap *heap, void *block, size_t size);

/* SIZE_MAX, which no heap gives, if the product overflows. */
static inline size_t diag_array_bytes(size_t count, size_t item_size) {
    return count > SIZE_MAX / item_size ? SIZE_MAX : count * item_size;
}

/* A growing array; all zeroes is empty. */
typedef struct diag_array {
    void *items;
    size_t count, capacity;
} diag_array;

/* A new, zeroed last item, or NULL. */
void *diag_array_push(diag_heap *heap, diag_array *array, size_t item_size);
/* The same, at `index`. */
void *diag_array_insert(diag_heap *heap, diag_array *array, size_t index, size_t item_size);
void diag_array_free(diag_heap *heap, diag_array *array, size_t item_size);

/* Of `count` items in the order of their first member, a uint32_t: how many are at most `key`. */
static inline size_t diag_count_up_to(const void *items, size_t count, size_t item_size,
                                      uint32_t key) {
    size_t low = 0;
    while (count > 0) {
        size_t half = count / 2;
        uint32_t middle;
        memcpy(&middle, (const char *)items + (low + half) * item_size, sizeof middle);
        low += middle <= key ? count - half : 0;
        count = half;
    }
    return low;
}

#endif
