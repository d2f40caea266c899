/* Each item of a set of names is in both a hash table, for look-up, and an array, for the order. */
#include "base/names.h"

static bool has_name(const void *item, const void *name) {
    return diag_slice_equals(*(const diag_slice *)item, *(const diag_slice *)name);
}

void *diag_find_name(const diag_names *names, diag_slice name) {
    return diag_table_find(&names->table, diag_hash_slice(0, name), has_name, &name);
}

void *diag_intern(diag_arena *arena, diag_names *names, diag_slice name, size_t item_size) {
    void *item = diag_find_name(names, name);
    if (item)
        return item;
    item = diag_arena_array(arena, 1, item_size);
    if (!item || !diag_arena_copy(arena, name, item) ||
        !diag_arena_push(arena, &names->items, &item, sizeof item))
        return NULL;
    if (diag_arena_table_add(arena, &names->table, diag_hash_slice(0, name), item))
        return item;
    names->items.count--;
    return NULL;
}
