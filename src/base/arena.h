/* Arenas: memory that is freed all at once, in chunks that the heap uses again. */
#ifndef DIAG_BASE_ARENA_H
#define DIAG_BASE_ARENA_H

#include "base/heap.h"

typedef struct diag_arena {
    diag_heap *heap;
    struct diag_chunk *newest, *oldest;
    char *free;  /* in the newest chunk */
    size_t room; /* bytes at `free` */
} diag_arena;

/* Memory aligned for pointers and 64-bit numbers, not zeroed; or NULL. */
void *diag_arena_alloc(diag_arena *arena, size_t size);
/* Zeroed. */
void *diag_arena_array(diag_arena *arena, size_t count, size_t item_size);
/* As diag_array_push, for an array that lives in the arena. */
void *diag_arena_push(diag_arena *arena, diag_array *array, size_t item_size);

/* A string to be stored: a format with its arguments, or else bytes. */
typedef struct diag_words {
    diag_slice text;
    va_list *args; /* NULL: `text` is not a format */
} diag_words;

static inline diag_words diag_verbatim(const char *text, size_t size) {
    return (diag_words){diag_slice_of(text, size), NULL};
}

static inline diag_words diag_formatted(const char *format, va_list *args) {
    return (diag_words){diag_slice_of(format, 0), args};
}

/* The body of a _v function that hands `words` on. A va_list parameter may be an array that has
 * decayed, so only a copy has an address of the right type. */
#define DIAG_WITH_WORDS(format, args, statement)          \
    do {                                                  \
        va_list copy;                                     \
        va_copy(copy, args);                              \
        diag_words words = diag_formatted(format, &copy); \
        statement;                                        \
        va_end(copy);                                     \
    } while (0)

/* Both are like snprintf, for a `capacity` of at least 1. A format that fails stands for itself. */
size_t diag_copy_what_fits(diag_slice text, char *buffer, size_t capacity);
size_t diag_print_format(const char *format, va_list *args, char *buffer, size_t capacity);

static inline size_t diag_words_print(diag_words words, char *buffer, size_t capacity) {
    return words.args ? diag_print_format(words.text.bytes, words.args, buffer, capacity)
                      : diag_copy_what_fits(words.text, buffer, capacity);
}

/* These store a copy that ends in a NUL. False or NULL if there is no memory. */
bool diag_arena_words(diag_arena *arena, diag_words words, diag_slice *stored);
const char *diag_arena_string(diag_arena *arena, diag_slice text);

/* Moves all of `from` into `into`, whose heap must share its allocator. */
void diag_arena_adopt(diag_arena *into, diag_arena *from);
/* The arena may live inside itself, so this takes a copy and the original is invalid. */
void diag_arena_free(diag_arena arena);
/* Frees what the arena holds and leaves it empty. */
void diag_arena_clear(diag_arena *arena);
/* Gives the heap's spare chunks back to its allocator. */
void diag_heap_trim(diag_heap *heap);

#endif
