/* Spares are free blocks that are kept for reuse, so that repeated work stops calling the
 * allocator. There is one list for each size, and the sizes are the powers of two from 64 to 8,192
 * bytes. */
#ifndef DIAG_BASE_SPARES_H
#define DIAG_BASE_SPARES_H

#include "base/common.h"

enum { DIAG_SMALLEST_SPARE = 64, DIAG_LARGEST_SPARE = 8192, DIAG_SPARE_SIZES = 8 };

/* A zeroed struct has no spares. */
typedef struct diag_spares {
    void *first[DIAG_SPARE_SIZES]; /* by size; each block starts with a pointer to the next */
    size_t bytes;                  /* the total size of the blocks */
} diag_spares;

/* Rounds `size` up to the next size of spare. A size above DIAG_LARGEST_SPARE is left as it is. */
size_t diag_spare_size(size_t size);

/* Removes and returns a spare of diag_spare_size(size) bytes, or NULL if there is none. */
void *diag_spares_take(diag_spares *spares, size_t size);

/* Keeps a block of diag_spare_size(size) bytes as a spare. `size` must be at most
 * DIAG_LARGEST_SPARE. The block is poisoned: AddressSanitizer reports any use of it until it is
 * taken again. */
void diag_spares_put(diag_spares *spares, void *block, size_t size);

/* Tells AddressSanitizer that a block may be used again. Call it before you give an allocator
 * memory that may contain spares. */
void diag_unpoison(void *block, size_t size);

#endif
