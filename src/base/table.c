/* The table uses linear probing: an item is in the first empty slot at or after the one that its
 * hash selects. The capacity is a power of two, and the table is at most half full. */
#include "base/table.h"

uint64_t diag_hash_slice(uint64_t hash, diag_slice text) {
    uint64_t word;
    hash = diag_hash_number(hash, text.size);
    for (; text.size >= sizeof word; text = diag_slice_from(text, sizeof word)) {
        memcpy(&word, text.bytes, sizeof word);
        hash = diag_hash_number(hash, word);
    }
    word = 0;
    for (size_t i = 0; i < text.size; i++)
        word = word << 8 | (unsigned char)text.bytes[i];
    /* The extra round spreads the last word over the whole hash. */
    return diag_hash_number(diag_hash_number(hash, word), 0);
}

/* Stores an item in a table that has room for it. */
static void place_slot(diag_table *table, diag_slot slot) {
    size_t mask = table->capacity - 1;
    size_t at = (size_t)slot.hash & mask;
    while (table->slots[at].item)
        at = (at + 1) & mask;
    table->slots[at] = slot;
    table->count++;
}

/* Moves the items to a table of twice the capacity. Returns false if allocation fails. */
static bool grow_table(diag_heap *heap, diag_table *table) {
    diag_table grown = {.capacity = diag_max(8, table->capacity * 2)};
    grown.slots = diag_alloc(heap, diag_array_bytes(grown.capacity, sizeof(diag_slot)));
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].item)
            place_slot(&grown, table->slots[i]);
    diag_table_free(heap, table);
    *table = grown;
    return true;
}

bool diag_table_add(diag_heap *heap, diag_table *table, uint64_t hash, void *item) {
    if (table->count >= table->capacity / 2 && !grow_table(heap, table))
        return false;
    place_slot(table, (diag_slot){hash, item});
    return true;
}

/* A look-up stops at an empty slot, so emptying one could hide the items after it. This takes out
 * every item from the removed one up to the next empty slot, and inserts the others again. */
void diag_table_remove(diag_table *table, uint64_t hash, const void *item) {
    size_t mask = table->capacity - 1;
    size_t at = (size_t)hash & mask;
    while (table->slots[at].item != item || table->slots[at].hash != hash)
        at = (at + 1) & mask;
    for (; table->slots[at].item; at = (at + 1) & mask) {
        diag_slot slot = table->slots[at];
        table->slots[at].item = NULL;
        table->count--;
        if (slot.item != item || slot.hash != hash)
            place_slot(table, slot);
    }
}

void diag_table_free(diag_heap *heap, diag_table *table) {
    diag_release(heap, table->slots, table->capacity * sizeof(diag_slot));
    *table = (diag_table){0};
}
