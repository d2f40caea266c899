/* Compares the text that a test expected with the text that came. */
#include "verify/verifier.h"

/* A match of fewer than RUN bytes is taken for chance. */
enum { RUN = 3, LONGEST_ANCHOR = 64, COMPARED_BYTES = 256 };

unsigned diag_likeness(diag_slice wanted, diag_slice text) {
    wanted.size = diag_min(wanted.size, COMPARED_BYTES);
    text.size = diag_min(text.size, 4 * (size_t)COMPARED_BYTES);
    size_t run = diag_min(RUN, wanted.size);
    size_t runs = wanted.size - run + 1;
    size_t found = 0;
    for (size_t at = 0; at < runs; at++)
        found += diag_slice_find(text, (diag_slice){wanted.bytes + at, run}) != DIAG_NONE;
    return (unsigned)(found * 100 / runs);
}

/* From the longest start of `wanted` that is in `text` to the longest end of it after that. */
static diag_slice part_like(diag_slice wanted, diag_slice text) {
    size_t at = DIAG_NONE;
    for (size_t size = diag_min(wanted.size, LONGEST_ANCHOR); size >= RUN && at == DIAG_NONE;
         size--)
        at = diag_slice_find(text, (diag_slice){wanted.bytes, size});
    text = diag_slice_from(text, at == DIAG_NONE ? 0 : at);
    for (size_t size = diag_min(wanted.size, LONGEST_ANCHOR); size >= RUN; size--) {
        at = diag_slice_find(text, diag_slice_from(wanted, wanted.size - size));
        if (at != DIAG_NONE)
            return (diag_slice){text.bytes, at + size};
    }
    return text;
}

void diag_add_difference(diag_report *report, diag_slice wanted, diag_slice text, bool is_whole) {
    diag_arena *arena = diag_arena_of(report);
    if (arena)
        diag_mismatch(report, "expected", diag_arena_string(arena, wanted), "found",
                      diag_arena_string(arena, is_whole ? text : part_like(wanted, text)));
}
