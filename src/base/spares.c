/* The lists of spare blocks. Under AddressSanitizer a spare is poisoned, so that reusing memory
 * does not hide a use after free. */
#include "base/spares.h"

/* gcc defines this macro under AddressSanitizer, and clang has a feature to ask for. */
#if defined(__SANITIZE_ADDRESS__)
#define DIAG_HAS_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define DIAG_HAS_ASAN
#endif
#endif

#ifdef DIAG_HAS_ASAN
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(block, size) ((void)(block), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(block, size) ((void)(block), (void)(size))
#endif

_Static_assert(DIAG_SMALLEST_SPARE << (DIAG_SPARE_SIZES - 1) == DIAG_LARGEST_SPARE,
               "each size has a list");

/* Returns the list for blocks of `size` bytes: 0 for up to 64 bytes, 1 for up to 128, and so on.
 * That index is the number of significant bits in (size - 1) / 64. The table has that number for
 * the values below 16. */
static size_t spare_index(size_t size) {
    static const uint8_t bits[16] = {0, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4};
    size_t units = (size - (size > 0)) / DIAG_SMALLEST_SPARE;
    return units < 16 ? bits[units] : 4U + bits[units / 16];
}

size_t diag_spare_size(size_t size) {
    return size > DIAG_LARGEST_SPARE ? size : (size_t)DIAG_SMALLEST_SPARE << spare_index(size);
}

void diag_unpoison(void *block, size_t size) {
    ASAN_UNPOISON_MEMORY_REGION(block, size);
}

void *diag_spares_take(diag_spares *spares, size_t size) {
    if (size > DIAG_LARGEST_SPARE)
        return NULL;
    void **first = &spares->first[spare_index(size)];
    void *block = *first;
    size = diag_spare_size(size);
    if (block) {
        diag_unpoison(block, size);
        memcpy(first, block, sizeof *first);
        spares->bytes -= size;
    }
    return block;
}

/* The pointer to the next spare is not poisoned, or LeakSanitizer could not follow it and would
 * report the rest of the list as leaked. */
void diag_spares_put(diag_spares *spares, void *block, size_t size) {
    void **first = &spares->first[spare_index(size)];
    size = diag_spare_size(size);
    diag_unpoison(block, sizeof *first);
    memcpy(block, first, sizeof *first);
    *first = block;
    spares->bytes += size;
    ASAN_POISON_MEMORY_REGION((char *)block + sizeof *first, size - sizeof *first);
}
