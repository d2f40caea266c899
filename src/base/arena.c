#include "base/arena.h"

enum { SMALLEST_CHUNK = 512, ARENA_ALIGNMENT = 8, USUAL_MESSAGE = 64 };

typedef struct diag_chunk {
    struct diag_chunk *next;
    size_t size; /* with this header */
} diag_chunk;

/* DIAG_CHUNK_CLASSES for a chunk too large to keep as a spare. */
static size_t chunk_class(size_t size) {
    size_t index = 0;
    while (index < DIAG_CHUNK_CLASSES && size > (size_t)SMALLEST_CHUNK << index)
        index++;
    return index;
}

static diag_chunk *take_chunk(diag_heap *heap, size_t size) {
    size_t index = chunk_class(size);
    if (index < DIAG_CHUNK_CLASSES) {
        diag_chunk *spare = heap->spare[index];
        if (spare) {
            heap->spare[index] = spare->next;
            return spare;
        }
        size = (size_t)SMALLEST_CHUNK << index;
    }
    diag_chunk *chunk = diag_resize(heap, NULL, 0, size);
    if (chunk)
        chunk->size = size;
    return chunk;
}

static size_t align_size(size_t size) {
    return (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
}

/* Chunks double up to 8 KiB: a small report stays small, and a large arena wastes little. */
static bool add_chunk(diag_arena *arena, size_t room) {
    size_t usual = arena->newest ? diag_min(arena->newest->size, 4096) * 2 : 0;
    size_t needed = room > PTRDIFF_MAX ? SIZE_MAX : align_size(room) + sizeof(diag_chunk);
    diag_chunk *chunk = take_chunk(arena->heap, diag_max(usual, needed));
    if (!chunk)
        return false;
    chunk->next = arena->newest;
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

void *diag_arena_push(diag_arena *arena, diag_array *array, size_t item_size) {
    if (array->count == array->capacity) {
        size_t capacity = diag_max(4, array->capacity * 2);
        void *items = diag_arena_alloc(arena, diag_array_bytes(capacity, item_size));
        if (!items)
            return NULL;
        if (array->count > 0)
            memcpy(items, array->items, array->count * item_size);
        array->items = items;
        array->capacity = capacity;
    }
    return memset((char *)array->items + array->count++ * item_size, 0, item_size);
}

size_t diag_copy_what_fits(diag_slice text, char *buffer, size_t capacity) {
    size_t kept = diag_min(text.size, capacity - 1);
    memcpy(buffer, text.bytes, kept);
    buffer[kept] = '\0';
    return text.size;
}

DIAG_PRINTF(1, 0)
size_t diag_print_format(const char *format, va_list *args, char *buffer, size_t capacity) {
    va_list copy;
    va_copy(copy, *args);
    int size = vsnprintf(buffer, capacity, format, copy);
    va_end(copy);
    return size >= 0 ? (size_t)size : diag_copy_what_fits(diag_string(format), buffer, capacity);
}

/* Prints straight into the free room, and a second time only if that was too small. */
bool diag_arena_words(diag_arena *arena, diag_words words, diag_slice *stored) {
    if (arena->room < (words.args ? USUAL_MESSAGE : 1) && !add_chunk(arena, USUAL_MESSAGE))
        return false;
    size_t room = arena->room;
    size_t size = diag_words_print(words, arena->free, room);
    char *bytes = diag_arena_alloc(arena, size < SIZE_MAX ? size + 1 : size);
    if (!bytes)
        return false;
    if (size >= room)
        diag_words_print(words, bytes, size + 1);
    *stored = (diag_slice){bytes, size};
    return true;
}

const char *diag_arena_string(diag_arena *arena, diag_slice text) {
    return diag_arena_words(arena, (diag_words){text, NULL}, &text) ? text.bytes : NULL;
}

void diag_arena_adopt(diag_arena *into, diag_arena *from) {
    if (!from->newest)
        return;
    *(into->oldest ? &into->oldest->next : &into->newest) = from->newest;
    into->oldest = from->oldest;
    *from = (diag_arena){.heap = from->heap};
}

void diag_arena_free(diag_arena arena) {
    for (diag_chunk *chunk = arena.newest, *next; chunk; chunk = next) {
        size_t index = chunk_class(chunk->size);
        next = chunk->next;
        if (index < DIAG_CHUNK_CLASSES) {
            chunk->next = arena.heap->spare[index];
            arena.heap->spare[index] = chunk;
        } else {
            diag_release(arena.heap, chunk, chunk->size);
        }
    }
}

void diag_arena_clear(diag_arena *arena) {
    diag_arena_free(*arena);
    *arena = (diag_arena){.heap = arena->heap};
}

void diag_heap_trim(diag_heap *heap) {
    for (size_t index = 0; index < DIAG_CHUNK_CLASSES; index++) {
        while (heap->spare[index]) {
            diag_chunk *chunk = heap->spare[index];
            heap->spare[index] = chunk->next;
            diag_release(heap, chunk, chunk->size);
        }
    }
}
