/* The only file that calls an allocator. It also implements the growing array. */
#include "base/heap.h"

#include <errno.h>
#include <stdlib.h>

/* The most that a heap keeps in spare chunks. It is enough to build and emit typical reports
 * without allocating, and too little to use up the buffer of a fixed allocator. */
enum { MAX_SPARE_BYTES = 16 * 1024 };

static void *resize_with_libc(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context;
    (void)old_size;
    if (new_size > 0)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

diag_heap diag_heap_make(diag_allocator allocator) {
    if (!allocator.resize)
        allocator.resize = resize_with_libc;
    return (diag_heap){.allocator = allocator};
}

/* Calls the allocator and restores errno, because the caller may be about to pass errno to
 * diag_cause_errno for the report that it is building. */
static void *call_allocator(const diag_heap *heap, void *block, size_t old_size, size_t new_size) {
    int error = errno;
    void *resized = heap->allocator.resize(heap->allocator.context, block, old_size, new_size);
    errno = error;
    return resized;
}

/* Before it asks for a large block, this frees the spare chunks. In a fixed buffer, they may be
 * what splits the free space into parts that are too small. */
void *diag_resize(diag_heap *heap, void *block, size_t old_size, size_t new_size) {
    if (new_size > DIAG_LARGEST_SPARE)
        diag_heap_trim(heap);
    bool had_failed = heap->failed;
    heap->failed = true; /* set beforehand, in case the allocator throws an exception */
    void *resized =
        new_size <= PTRDIFF_MAX ? call_allocator(heap, block, old_size, new_size) : NULL;
    heap->failed = had_failed || !resized;
    return resized;
}

void *diag_alloc(diag_heap *heap, size_t size) {
    void *block = diag_resize(heap, NULL, 0, size);
    return block ? memset(block, 0, size) : NULL;
}

void diag_release(diag_heap *heap, void *block, size_t size) {
    if (block)
        call_allocator(heap, block, size, 0);
}

void *diag_take_chunk(diag_heap *heap, size_t size) {
    void *spare = diag_spares_take(&heap->spares, size);
    return spare ? spare : diag_resize(heap, NULL, 0, diag_spare_size(size));
}

void diag_return_chunk(diag_heap *heap, void *chunk, size_t size) {
    if (size <= DIAG_LARGEST_SPARE && heap->spares.bytes + size <= MAX_SPARE_BYTES) {
        diag_spares_put(&heap->spares, chunk, size);
    } else {
        diag_unpoison(chunk, size);
        diag_release(heap, chunk, size);
    }
}

void diag_heap_trim(diag_heap *heap) {
    for (size_t size = DIAG_SMALLEST_SPARE; size <= DIAG_LARGEST_SPARE; size *= 2)
        for (void *spare; (spare = diag_spares_take(&heap->spares, size)) != NULL;)
            diag_release(heap, spare, size);
}

void *diag_array_insert(diag_heap *heap, diag_array *array, size_t index, const void *item,
                        size_t item_size) {
    if (array->count == array->capacity) {
        size_t capacity = diag_max(4, array->capacity * 2);
        void *items = diag_resize(heap, array->items, array->capacity * item_size,
                                  diag_array_bytes(capacity, item_size));
        if (!items)
            return NULL;
        array->items = items;
        array->capacity = capacity;
    }
    char *place = (char *)array->items + index * item_size;
    memmove(place + item_size, place, (array->count++ - index) * item_size);
    return memcpy(place, item, item_size);
}

void *diag_array_push(diag_heap *heap, diag_array *array, const void *item, size_t item_size) {
    return diag_array_insert(heap, array, array->count, item, item_size);
}

void diag_array_free(diag_heap *heap, diag_array *array, size_t item_size) {
    diag_release(heap, array->items, array->capacity * item_size);
    *array = (diag_array){0};
}
