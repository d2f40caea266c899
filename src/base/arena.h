/* Arenas: memory that is freed all at once, in chunks that the heap uses again. */
#ifndef DIAG_BASE_ARENA_H
#define DIAG_BASE_ARENA_H

#include "base/message.h"
#include "base/table.h"

/* With a heap and otherwise zeroed, it is empty. */
typedef struct diag_arena {
    diag_heap *heap;
    struct diag_chunk *newest, *oldest; /* the ends of its list of chunks */
    char *free;                         /* in the newest chunk */
    size_t room;                        /* bytes at `free` */
} diag_arena;

/* Memory aligned for pointers and 64-bit numbers, not zeroed; or NULL. */
void *diag_arena_alloc(diag_arena *arena, size_t size);
/* Zeroed. */
void *diag_arena_array(diag_arena *arena, size_t count, size_t item_size);
/* As diag_array_push and diag_table_add, for an array or a table that lives in the arena. */
void *diag_arena_push(diag_arena *arena, diag_array *array, const void *item, size_t item_size);
bool diag_arena_enter(diag_arena *arena, diag_table *table, uint64_t hash, void *item);

/* These store a copy that ends in a NUL. False or NULL if there is no memory. */
bool diag_arena_print(diag_arena *arena, diag_message message, diag_slice *stored);
bool diag_arena_copy(diag_arena *arena, diag_slice text, diag_slice *stored);
const char *diag_arena_string(diag_arena *arena, diag_slice text);

/* A heap that allocates in the arena, for tables and text that need no freeing of their own. */
diag_heap diag_arena_heap(diag_arena *arena);

/* Frees what was allocated since `mark`, an earlier copy of the arena. */
void diag_arena_rewind(diag_arena *arena, diag_arena mark);
/* Moves all of `from` into `into`, whose heap must share its allocator. */
void diag_arena_adopt(diag_arena *into, diag_arena *from);
/* The arena may live inside itself, so this takes a copy and the original is invalid. */
void diag_arena_free(diag_arena arena);
/* Frees what the arena holds and leaves it empty. */
void diag_arena_clear(diag_arena *arena);

#endif
