/* Binary search. The functions are inline so that the compiler can inline the predicate too. */
#ifndef DIAG_BASE_SEARCH_H
#define DIAG_BASE_SEARCH_H

#include "base/common.h"

/* Returns the number of items for which `is_before(item, key)` is true. The array must be sorted so
 * that all of those items come first. The result is thus also the index of the first other item. */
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

/* Returns how many items have a first member that is at most `key`. That member must be a uint32_t,
 * and the array must be sorted by it. For {2, 5, 5, 9} and the key 5, the result is 3. */
static inline size_t diag_count_up_to(const void *items, size_t count, size_t item_size,
                                      uint32_t key) {
    return diag_partition_point(items, count, item_size, diag_is_at_most, &key);
}

#endif
