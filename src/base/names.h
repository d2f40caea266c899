/* A set of items that are looked up by name, and listed in the order in which they were added. All
 * of its memory is in an arena. An item is any struct whose first member is its name, a
 * diag_slice. */
#ifndef DIAG_BASE_NAMES_H
#define DIAG_BASE_NAMES_H

#include "base/arena.h"

/* A zeroed set is empty. */
typedef struct diag_names {
    diag_table table;
    diag_array items; /* of pointers, in the order added */
} diag_names;

/* Returns the item with this name, or NULL if there is none. */
void *diag_find_name(const diag_names *names, diag_slice name);

/* Returns the item with this name. If there is none, it adds an item of `item_size` bytes that has
 * a copy of the name and is otherwise zeroed. Returns NULL if allocation fails. */
void *diag_intern(diag_arena *arena, diag_names *names, diag_slice name, size_t item_size);

/* Returns the item that was added at `index`, counting from 0, or NULL if there are not that
 * many. */
static inline void *diag_name_at(const diag_names *names, size_t index) {
    return index < names->items.count ? ((void **)names->items.items)[index] : NULL;
}

#endif
