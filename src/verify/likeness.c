/* Compares the text that a test expected with the text that was reported, to choose the nearest
 * report and to show how it differs. */
#include "verify/verifier.h"

/* A common substring of fewer than SHORTEST_LIKENESS bytes is treated as a coincidence. */
enum { SHORTEST_LIKENESS = 3, LONGEST_ANCHOR = 64, COMPARED_BYTES = 256 };

/* Slides a window of three bytes along `wanted`, and returns the percentage of the windows that
 * occur anywhere in `text`. */
unsigned diag_likeness(diag_slice wanted, diag_slice text) {
    wanted.size = diag_min(wanted.size, COMPARED_BYTES);
    text.size = diag_min(text.size, 4 * (size_t)COMPARED_BYTES);
    size_t window = diag_min(SHORTEST_LIKENESS, wanted.size);
    size_t window_count = wanted.size - window + 1;
    size_t found = 0;
    for (size_t at = 0; at < window_count; at++)
        found += diag_slice_find(text, (diag_slice){wanted.bytes + at, window}) != DIAG_NONE;
    return (unsigned)(found * 100 / window_count);
}

/* Returns the part of `text` that `wanted` was probably meant to match. That part starts at the
 * longest prefix of `wanted` that occurs in `text`, and ends after the longest suffix that occurs
 * from there on. If either is missing, that end of `text` is kept.
 *
 *     wanted   name 'count' here
 *     text     unknown name 'cuont' here, in main
 *     result           name 'cuont' here */
static diag_slice part_resembling(diag_slice wanted, diag_slice text) {
    size_t at = DIAG_NONE;
    for (size_t size = diag_min(wanted.size, LONGEST_ANCHOR);
         size >= SHORTEST_LIKENESS && at == DIAG_NONE; size--)
        at = diag_slice_find(text, (diag_slice){wanted.bytes, size});
    text = diag_slice_from(text, at == DIAG_NONE ? 0 : at);
    for (size_t size = diag_min(wanted.size, LONGEST_ANCHOR); size >= SHORTEST_LIKENESS; size--) {
        at = diag_slice_find(text, diag_slice_from(wanted, wanted.size - size));
        if (at != DIAG_NONE)
            return (diag_slice){text.bytes, at + size};
    }
    return text;
}

void diag_add_text_mismatch(diag_report *report, diag_slice wanted, diag_slice text,
                            bool is_whole) {
    diag_arena *arena = diag_arena_if_open(report);
    if (arena)
        diag_mismatch(report, "expected", diag_arena_string(arena, wanted), "found",
                      diag_arena_string(arena, is_whole ? text : part_resembling(wanted, text)));
}
