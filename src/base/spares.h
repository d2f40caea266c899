/* A free list: blocks that are kept to be used again, so that steady work allocates nothing. Their
 * sizes are the powers of two from 64 to 8,192 bytes. */
#ifndef DIAG_BASE_SPARES_H
#define DIAG_BASE_SPARES_H

#include "base/common.h"

enum { DIAG_SMALLEST_SPARE = 64, DIAG_LARGEST_SPARE = 8192, DIAG_SPARE_SIZES = 8 };

/* All zeroes is empty. */
typedef struct diag_spares {
    void *first[DIAG_SPARE_SIZES]; /* for each size; a block starts with a pointer to the next */
    size_t bytes;                  /* of all the blocks */
} diag_spares;

/* The size to give a block for `size` bytes, so that it can become a spare. */
size_t diag_spare_size(size_t size);

/* A block of diag_spare_size(size) bytes, or NULL if there is none. */
void *diag_spares_take(diag_spares *spares, size_t size);
/* `size` is at most DIAG_LARGEST_SPARE. AddressSanitizer reports any use of the block until it is
 * taken again. */
void diag_spares_put(diag_spares *spares, void *block, size_t size);
/* Call it before memory that may have spares inside it goes back to an allocator. */
void diag_unpoison(void *block, size_t size);

#endif
