/* A set of named items that lives in an arena, and keeps the order in which they were added. The
 * first member of an item is a diag_slice: its name. */
#ifndef DIAG_BASE_NAMES_H
#define DIAG_BASE_NAMES_H

#include "base/arena.h"

/* All zeroes is empty. */
typedef struct diag_names {
    diag_table table;
    diag_array items; /* of pointers, in the order added */
} diag_names;

/* NULL if there is none. */
void *diag_find_name(const diag_names *names, diag_slice name);
/* Finds the item, or else adds a zeroed one with a copy of the name. NULL if there is no memory. */
void *diag_intern(diag_arena *arena, diag_names *names, diag_slice name, size_t item_size);

/* NULL past the last. */
static inline void *diag_name_at(const diag_names *names, size_t index) {
    return index < names->items.count ? ((void **)names->items.items)[index] : NULL;
}

#endif
