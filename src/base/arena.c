/* An arena is a list of chunks, newest first. Blocks are cut from the front of the unused part of
 * the newest chunk. */
#include "base/arena.h"

enum { SMALLEST_CHUNK = 512, ARENA_ALIGNMENT = 8, USUAL_MESSAGE = 64 };

/* The header of a chunk. The blocks follow it. */
typedef struct diag_chunk {
    struct diag_chunk *next;
    size_t size; /* including this header */
} diag_chunk;

static size_t align_size(size_t size) {
    return (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
}

/* Starts a new chunk with at least `room` free bytes, and returns false if allocation fails. Each
 * chunk is twice the size of the one before, up to 8 KiB, so a small report stays small and a large
 * arena wastes little. An impossible size becomes SIZE_MAX, which the heap refuses. */
static bool add_chunk(diag_arena *arena, size_t room) {
    size_t usual =
        arena->newest ? diag_min(arena->newest->size, DIAG_LARGEST_SPARE / 2) * 2 : SMALLEST_CHUNK;
    size_t needed = room > PTRDIFF_MAX ? SIZE_MAX : align_size(room) + sizeof(diag_chunk);
    size_t size = diag_spare_size(diag_max(usual, needed));
    diag_chunk *chunk = diag_take_chunk(arena->heap, size);
    if (!chunk)
        return false;
    *chunk = (diag_chunk){arena->newest, size};
    arena->newest = chunk;
    if (!arena->oldest)
        arena->oldest = chunk;
    arena->free = (char *)(chunk + 1);
    arena->room = chunk->size - sizeof *chunk;
    return true;
}

void *diag_arena_alloc(diag_arena *arena, size_t size) {
    if ((size > arena->room || !arena->free) && !add_chunk(arena, size))
        return NULL;
    void *block = arena->free;
    arena->free += align_size(size);
    arena->room -= align_size(size);
    return block;
}

void *diag_arena_array(diag_arena *arena, size_t count, size_t item_size) {
    void *items = diag_arena_alloc(arena, diag_array_bytes(count, item_size));
    return items ? memset(items, 0, count * item_size) : NULL;
}

/* The size of a formatted message is not known in advance, so this formats it straight into the
 * free part of the chunk and then allocates the bytes that it used. Only a message that did not fit
 * is formatted a second time, into a new chunk. */
bool diag_arena_print(diag_arena *arena, diag_message message, diag_slice *stored) {
    if (arena->room < (message.args ? USUAL_MESSAGE : 1) && !add_chunk(arena, USUAL_MESSAGE))
        return false;
    size_t room = arena->room;
    size_t size = diag_message_print(message, arena->free, room);
    char *bytes = diag_arena_alloc(arena, size < SIZE_MAX ? size + 1 : size);
    if (!bytes)
        return false;
    if (size >= room)
        diag_message_print(message, bytes, size + 1);
    *stored = (diag_slice){bytes, size};
    return true;
}

bool diag_arena_copy(diag_arena *arena, diag_slice text, diag_slice *stored) {
    return diag_arena_print(arena, diag_plain_message(text), stored);
}

const char *diag_arena_string(diag_arena *arena, diag_slice text) {
    return diag_arena_copy(arena, text, &text) ? text.bytes : NULL;
}

/* The allocator behind diag_arena_heap. It grows a block by copying it, and never frees one. */
static void *resize_in_arena(void *arena, void *block, size_t old_size, size_t new_size) {
    void *resized = new_size > 0 ? diag_arena_alloc(arena, new_size) : NULL;
    return block && resized ? memcpy(resized, block, diag_min(old_size, new_size)) : resized;
}

diag_heap diag_arena_heap(diag_arena *arena) {
    return diag_heap_make((diag_allocator){resize_in_arena, arena});
}

void *diag_arena_push(diag_arena *arena, diag_array *array, const void *item, size_t item_size) {
    diag_heap heap = diag_arena_heap(arena);
    return diag_array_push(&heap, array, item, item_size);
}

bool diag_arena_table_add(diag_arena *arena, diag_table *table, uint64_t hash, void *item) {
    diag_heap heap = diag_arena_heap(arena);
    return diag_table_add(&heap, table, hash, item);
}

/* The chunks of `from` go at the old end of the list, so `into` keeps filling its newest chunk. */
void diag_arena_adopt(diag_arena *into, diag_arena *from) {
    if (!from->newest)
        return;
    *(into->oldest ? &into->oldest->next : &into->newest) = from->newest;
    into->oldest = from->oldest;
    *from = (diag_arena){.heap = from->heap};
}

void diag_arena_rewind(diag_arena *arena, diag_arena mark) {
    while (arena->newest != mark.newest) {
        diag_chunk *chunk = arena->newest;
        arena->newest = chunk->next;
        diag_return_chunk(arena->heap, chunk, chunk->size);
    }
    *arena = mark;
}

void diag_arena_clear(diag_arena *arena) {
    diag_arena_rewind(arena, (diag_arena){.heap = arena->heap});
}

void diag_arena_free(diag_arena arena) {
    diag_arena_clear(&arena);
}
