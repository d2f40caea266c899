/* Binary search. It is inline so that the compiler can inline the predicate too. */
#ifndef DIAG_BASE_SEARCH_H
#define DIAG_BASE_SEARCH_H

#include "base/common.h"

/* How many items `is_before` holds for. Those must all come before the others. */
static inline size_t diag_partition_point(const void *items, size_t count, size_t item_size,
                                          bool (*is_before)(const void *item, const void *key),
                                          const void *key) {
    size_t low = 0;
    while (count > 0) {
        size_t half = count / 2;
        if (is_before((const char *)items + (low + half) * item_size, key))
            low += count - half;
        count = half;
    }
    return low;
}

static inline bool diag_is_at_most(const void *item, const void *key) {
    return *(const uint32_t *)item <= *(const uint32_t *)key;
}

/* For items in the order of their first member, a uint32_t: how many are at most `key`. */
static inline size_t diag_count_up_to(const void *items, size_t count, size_t item_size,
                                      uint32_t key) {
    return diag_partition_point(items, count, item_size, diag_is_at_most, &key);
}

#endif
