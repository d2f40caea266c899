/* Comparing what a test expected with what came. */
#ifndef DIAG_VERIFY_LIKENESS_H
#define DIAG_VERIFY_LIKENESS_H

#include "diag/reports.h"

/* From 0 to 100: how much of `wanted` is in `text`. Looks at the start of each. */
unsigned diag_likeness(diag_slice wanted, diag_slice text);

/* Adds the two as a mismatch. Unless `is_whole`, only the part of `text` that is like `wanted`. */
void diag_add_difference(diag_report *report, diag_slice wanted, diag_slice text, bool is_whole);

/* For "%.*s". */
#define DIAG_SLICE_ARGS(slice) (int)diag_min((slice).size, 1 << 20), (slice).bytes

#endif
