/* Implements diag_fixed_allocator, which allocates inside a buffer that the caller supplies. The
 * free parts of the buffer, called holes, form a list in address order, and an allocation uses the
 * first hole that is large enough. A block needs no header, because its size is passed in when it
 * is resized or freed. */
#include "base/heap.h"

/* The header of a hole, stored in its first bytes. All sizes are counted in units of this type. The
 * first unit of the buffer is a hole of size 0 that serves as the head of the list. */
typedef union hole {
    struct {
        union hole *next;
        size_t units;
    };
    diag_aligned alignment;
} hole;

static size_t units_for(size_t size) {
    return size / sizeof(hole) + (size % sizeof(hole) != 0);
}

/* Cuts a block from the end of the first hole that is large enough, so that the hole's header stays
 * where it is. Returns NULL if there is no such hole. */
static void *take_units(hole *head, size_t units) {
    for (hole *before = head; before->next; before = before->next) {
        hole *found = before->next;
        if (found->units < units)
            continue;
        found->units -= units;
        if (found->units == 0)
            before->next = found->next;
        return found + found->units;
    }
    return NULL;
}

/* Joins a hole with the next one if they touch. */
static void merge_with_next(hole *first) {
    hole *next = first->next;
    if (next && first + first->units == next) {
        first->units += next->units;
        first->next = next->next;
    }
}

/* Turns a block into a hole, inserts that into the list, and joins it with the holes that it
 * touches. */
static void return_units(hole *head, hole *block, size_t units) {
    hole *before = head;
    while (before->next && before->next < block)
        before = before->next;
    block->next = before->next;
    block->units = units;
    before->next = block;
    merge_with_next(block);
    merge_with_next(before);
}

/* The allocator's function. `context` is the head of the list, or NULL if the buffer was too small
 * to use. A resize always moves the block, and keeps the old block if there is no room for the
 * new. */
static void *resize_in_buffer(void *context, void *block, size_t old_size, size_t new_size) {
    void *resized = context && new_size > 0 ? take_units(context, units_for(new_size)) : NULL;
    if (block && resized)
        memcpy(resized, block, diag_min(old_size, new_size));
    if (context && block && (resized || new_size == 0))
        return_units(context, block, units_for(old_size));
    return resized;
}

diag_allocator diag_fixed_allocator(void *buffer, size_t size) {
    size_t padding = (0 - (uintptr_t)buffer) % sizeof(hole);
    if (!buffer || size < padding + 2 * sizeof(hole))
        return (diag_allocator){resize_in_buffer, NULL};
    hole *head = (void *)((char *)buffer + padding);
    head->next = NULL;
    head->units = 0;
    return_units(head, head + 1, (size - padding) / sizeof(hole) - 1);
    return (diag_allocator){resize_in_buffer, head};
}
