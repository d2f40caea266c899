/* An arena hands out many small blocks of memory and frees them all at once. It cuts the blocks
 * from larger chunks, which it gets from a heap and later returns to that heap for reuse.
 *
 *     diag_arena arena = {.heap = &engine->heap};
 *     node *n = diag_arena_alloc(&arena, sizeof *n);
 *     diag_arena_free(arena);
 */
#ifndef DIAG_BASE_ARENA_H
#define DIAG_BASE_ARENA_H

#include "base/message.h"
#include "base/table.h"

/* An arena that has its `heap` set and is otherwise zeroed is empty. */
typedef struct diag_arena {
    diag_heap *heap;
    struct diag_chunk *newest, *oldest; /* the ends of its list of chunks */
    char *free;                         /* the unused part of the newest chunk */
    size_t room;                        /* the size of that part */
} diag_arena;

/* Returns `size` uninitialized bytes, aligned for pointers and 64-bit numbers, or NULL if
 * allocation fails. */
void *diag_arena_alloc(diag_arena *arena, size_t size);

/* Returns a zeroed array, or NULL if allocation fails or the size overflows. */
void *diag_arena_array(diag_arena *arena, size_t count, size_t item_size);

/* Does diag_array_push for an array whose memory is in the arena. Do not free that array. */
void *diag_arena_push(diag_arena *arena, diag_array *array, const void *item, size_t item_size);

/* Does diag_table_add for a table whose memory is in the arena. Do not free that table. */
bool diag_arena_table_add(diag_arena *arena, diag_table *table, uint64_t hash, void *item);

/* Formats `message` into the arena, followed by a NUL, and sets `*stored` to the result. Returns
 * false if allocation fails. */
bool diag_arena_print(diag_arena *arena, diag_message message, diag_slice *stored);

/* Copies `text` into the arena, followed by a NUL, and sets `*stored` to the copy. Returns false if
 * allocation fails. */
bool diag_arena_copy(diag_arena *arena, diag_slice text, diag_slice *stored);

/* Copies `text` into the arena as a C string. Returns NULL if allocation fails. */
const char *diag_arena_string(diag_arena *arena, diag_slice text);

/* Returns a heap that allocates from the arena, for code that expects a heap. Releasing a block of
 * that heap does nothing; the memory is freed with the arena. */
diag_heap diag_arena_heap(diag_arena *arena);

/* Frees everything that was allocated since `mark`, which is an earlier copy of `*arena`. */
void diag_arena_rewind(diag_arena *arena, diag_arena mark);

/* Makes `into` the owner of all the blocks of `from`, and leaves `from` empty. The blocks do not
 * move. The heaps of the two arenas must use the same allocator. */
void diag_arena_adopt(diag_arena *into, diag_arena *from);

/* Frees all of the arena's memory. The arena is passed by value because it may be stored in one of
 * its own blocks. The caller's copy must not be used afterwards. */
void diag_arena_free(diag_arena arena);

/* Frees all of the arena's memory, and leaves the arena empty and ready for use. */
void diag_arena_clear(diag_arena *arena);

#endif
