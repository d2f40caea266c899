/* A hash table of pointers, and hash functions for it. The table stores only each item's hash and
 * address. Keys are part of the items, which the caller owns. */
#ifndef DIAG_BASE_TABLE_H
#define DIAG_BASE_TABLE_H

#include "base/heap.h"

typedef struct diag_slot {
    uint64_t hash;
    void *item; /* NULL if the slot is empty */
} diag_slot;

/* A zeroed table is empty. */
typedef struct diag_table {
    diag_slot *slots;
    size_t count, capacity;
} diag_table;

/* Mixes `number` into `hash`. For a given `hash`, different numbers always give different results,
 * so the hash of a single number or address can serve as the key itself (see diag_table_at). */
static inline uint64_t diag_hash_number(uint64_t hash, uint64_t number) {
    hash = (hash ^ number) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

static inline uint64_t diag_hash_address(const void *address) {
    return diag_hash_number(0, (uintptr_t)address);
}

/* Mixes the size and the bytes of `text` into `hash`. Pass 0 to start a new hash. */
uint64_t diag_hash_slice(uint64_t hash, diag_slice text);

/* Returns an item that has this hash and for which `matches(item, key)` is true, or NULL if there
 * is none. If `matches` is NULL, the hash alone decides. */
static inline void *diag_table_find(const diag_table *table, uint64_t hash,
                                    bool (*matches)(const void *item, const void *key),
                                    const void *key) {
    if (table->count == 0)
        return NULL;
    size_t mask = table->capacity - 1;
    for (size_t at = (size_t)hash & mask; table->slots[at].item; at = (at + 1) & mask) {
        const diag_slot *slot = &table->slots[at];
        if (slot->hash == hash && (!matches || matches(slot->item, key)))
            return slot->item;
    }
    return NULL;
}

/* Returns an item that has this hash, or NULL. Use it where the hash itself is the key. */
static inline void *diag_table_at(const diag_table *table, uint64_t hash) {
    return diag_table_find(table, hash, NULL, NULL);
}

/* Adds an item, which must not be NULL, even if the table has another with the same hash. Returns
 * false if allocation fails. */
bool diag_table_add(diag_heap *heap, diag_table *table, uint64_t hash, void *item);

/* Removes an item, which must be in the table with this hash. */
void diag_table_remove(diag_table *table, uint64_t hash, const void *item);

/* Frees the table's own memory but not the items, and leaves the table empty. */
void diag_table_free(diag_heap *heap, diag_table *table);

#endif
