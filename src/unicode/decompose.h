/* Unicode can store many letters in two ways: composed, as U+00E9 for an e with an acute accent, or
 * decomposed, as U+0065 U+0301. macOS decomposes file names, for example. Decomposing both forms
 * shows whether they are the same letter. */
#ifndef DIAG_UNICODE_DECOMPOSE_H
#define DIAG_UNICODE_DECOMPOSE_H

#include "unicode/cells.h"

/* A cluster as code points. Decomposing gives at most two for each byte. */
typedef struct diag_decomposed {
    size_t count;
    uint32_t codes[2 * DIAG_MAX_CLUSTER_BYTES];
} diag_decomposed;

/* Writes the canonical decomposition (NFD) of `cluster`, which has at most DIAG_MAX_CLUSTER_BYTES.
 * To keep the tables small, code points above U+FFFF and compatibility ideographs are left as they
 * are, and only marks that occur in composed letters are put in canonical order. */
void diag_decompose(diag_decomposed *result, diag_slice cluster);

#endif
