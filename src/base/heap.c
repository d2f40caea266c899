#include "base/heap.h"

#include <errno.h>
#include <stdlib.h>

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

/* Keeps errno, which a host may be about to give as the cause of the report it is building. */
void *diag_resize(diag_heap *heap, void *block, size_t old_size, size_t new_size) {
    void *resized = NULL;
    int error = errno;
    if (new_size <= PTRDIFF_MAX)
        resized = heap->allocator.resize(heap->allocator.context, block, old_size, new_size);
    errno = error;
    if (!resized)
        heap->failed = true;
    return resized;
}

void *diag_alloc(diag_heap *heap, size_t size) {
    void *block = diag_resize(heap, NULL, 0, size);
    return block ? memset(block, 0, size) : NULL;
}

void diag_release(diag_heap *heap, void *block, size_t size) {
    if (block)
        heap->allocator.resize(heap->allocator.context, block, size, 0);
}

void *diag_array_insert(diag_heap *heap, diag_array *array, size_t index, size_t item_size) {
    if (array->count == array->capacity) {
        size_t capacity = diag_max(4, array->capacity * 2);
        void *items = diag_resize(heap, array->items, array->capacity * item_size,
                                  diag_array_bytes(capacity, item_size));
        if (!items)
            return NULL;
        array->items = items;
        array->capacity = capacity;
    }
    char *item = (char *)array->items + index * item_size;
    memmove(item + item_size, item, (array->count++ - index) * item_size);
    return memset(item, 0, item_size);
}

void *diag_array_push(diag_heap *heap, diag_array *array, size_t item_size) {
    return diag_array_insert(heap, array, array->count, item_size);
}

void diag_array_free(diag_heap *heap, diag_array *array, size_t item_size) {
    diag_release(heap, array->items, array->capacity * item_size);
    *array = (diag_array){0};
}
