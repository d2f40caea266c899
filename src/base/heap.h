/* All memory comes through a heap, which remembers that an allocation failed. */
#ifndef DIAG_BASE_HEAP_H
#define DIAG_BASE_HEAP_H

#include "base/spares.h"

/* C11's max_align_t, which some compilers' headers lack. */
typedef union diag_aligned {
    void *pointer;
    uint64_t number;
    long double real;
} diag_aligned;

typedef struct diag_heap {
    diag_allocator allocator;
    bool failed;        /* an allocation has failed */
    diag_spares spares; /* chunks that arenas have given back; at most 16 KiB */
} diag_heap;

/* An allocator with no function is the C library's. */
diag_heap diag_heap_make(diag_allocator allocator);

/* Zeroed memory, or NULL. */
void *diag_alloc(diag_heap *heap, size_t size);
void *diag_resize(diag_heap *heap, void *block, size_t old_size, size_t new_size);
void diag_release(diag_heap *heap, void *block, size_t size);

/* A block of diag_spare_size(size) bytes: a spare if there is one. Not zeroed; or NULL. */
void *diag_take_chunk(diag_heap *heap, size_t size);
/* Keeps the block as a spare, or else releases it. */
void diag_return_chunk(diag_heap *heap, void *chunk, size_t size);
/* Gives the spares back to the allocator. */
void diag_heap_trim(diag_heap *heap);

/* SIZE_MAX, which no heap gives, if the product overflows. */
static inline size_t diag_array_bytes(size_t count, size_t item_size) {
    return count > SIZE_MAX / item_size ? SIZE_MAX : count * item_size;
}

/* A growing array; all zeroes is empty. */
typedef struct diag_array {
    void *items;
    size_t count, capacity;
} diag_array;

#define DIAG_ITEMS(type, item, array)                                                  \
    for (type *item = (array).items, *item##_end = item ? item + (array).count : NULL; \
         item != item##_end; item++)

/* Both add a copy of `item` and return it, or NULL. */
void *diag_array_push(diag_heap *heap, diag_array *array, const void *item, size_t item_size);
void *diag_array_insert(diag_heap *heap, diag_array *array, size_t index, const void *item,
                        size_t item_size);
void diag_array_free(diag_heap *heap, diag_array *array, size_t item_size);

#endif
