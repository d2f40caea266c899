/* A heap wraps the caller's allocator, and all of the library's memory comes through one. It
 * records whether any allocation has failed, so that diag_engine_finish can return false. It also
 * keeps a few free chunks for arenas to reuse. This header has the growing array as well. */
#ifndef DIAG_BASE_HEAP_H
#define DIAG_BASE_HEAP_H

#include "base/spares.h"

/* A type with the strictest alignment. It replaces max_align_t, which some compilers' headers
 * lack. */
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

/* Returns a heap that uses `allocator`, or realloc and free if `allocator.resize` is NULL. */
diag_heap diag_heap_make(diag_allocator allocator);

/* Returns `size` zeroed bytes, or NULL if allocation fails. */
void *diag_alloc(diag_heap *heap, size_t size);

/* Resizes a block as realloc does, or allocates one if `block` is NULL. `new_size` must not be 0.
 * If allocation fails, it sets `heap->failed`, leaves the block alone and returns NULL. */
void *diag_resize(diag_heap *heap, void *block, size_t old_size, size_t new_size);

/* Frees a block of `size` bytes. It does nothing if `block` is NULL. */
void diag_release(diag_heap *heap, void *block, size_t size);

/* Returns an uninitialized chunk of diag_spare_size(size) bytes, or NULL if allocation fails. It
 * reuses a spare chunk if there is one of that size. */
void *diag_take_chunk(diag_heap *heap, size_t size);

/* Takes back a chunk from diag_take_chunk. The heap keeps it as a spare if it has room for one, and
 * otherwise frees it. */
void diag_return_chunk(diag_heap *heap, void *chunk, size_t size);

/* Frees all the spare chunks. */
void diag_heap_trim(diag_heap *heap);

/* Returns the size of an array. If that overflows it returns SIZE_MAX, which every heap refuses. */
static inline size_t diag_array_bytes(size_t count, size_t item_size) {
    return count > SIZE_MAX / item_size ? SIZE_MAX : count * item_size;
}

/* An array that grows. A zeroed one is empty. Adding an item may move all the items. */
typedef struct diag_array {
    void *items;
    size_t count, capacity;
} diag_array;

/* Loops over an array, with `item` pointing to each element. Do not add items during the loop.
 *
 *     DIAG_ITEMS (const diag_label_info, label, report->labels)
 *         puts(label->text);
 */
#define DIAG_ITEMS(type, item, array)                                                  \
    for (type *item = (array).items, *item##_end = item ? item + (array).count : NULL; \
         item != item##_end; item++)

/* Appends a copy of `*item`. Returns a pointer to the copy, or NULL if allocation fails. */
void *diag_array_push(diag_heap *heap, diag_array *array, const void *item, size_t item_size);

/* Inserts a copy of `*item` at `index`. Returns a pointer to the copy, or NULL if allocation
 * fails. */
void *diag_array_insert(diag_heap *heap, diag_array *array, size_t index, const void *item,
                        size_t item_size);

/* Frees the items, and leaves the array empty. */
void diag_array_free(diag_heap *heap, diag_array *array, size_t item_size);

#endif
