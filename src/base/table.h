/* A hash table of pointers. The items hold their own keys. */
#ifndef DIAG_BASE_TABLE_H
#define DIAG_BASE_TABLE_H

#include "base/heap.h"

typedef struct diag_slot {
    uint64_t hash;
    void *item; /* NULL: empty */
} diag_slot;

/* All zeroes is empty. */
typedef struct diag_table {
    diag_slot *slots;
    size_t count, capacity;
} diag_table;

/* One to one for a given `hash`, so equal results mean equal numbers. */
static inline uint64_t diag_hash_number(uint64_t hash, uint64_t number) {
    hash = (hash ^ number) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

static inline uint64_t diag_hash_address(const void *address) {
    return diag_hash_number(0, (uintptr_t)address);
}

uint64_t diag_hash_slice(uint64_t hash, diag_slice text);

/* The item with this hash for which `matches` holds, or NULL. */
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

/* The same in a table whose hashes are its keys. */
static inline void *diag_table_at(const diag_table *table, uint64_t hash) {
    return diag_table_find(table, hash, NULL, NULL);
}

bool diag_table_add(diag_heap *heap, diag_table *table, uint64_t hash, void *item);
/* The item must be in the table. */
void diag_table_remove(diag_table *table, uint64_t hash, const void *item);
void diag_table_free(diag_heap *heap, diag_table *table);

#endif
