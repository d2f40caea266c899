/* What the library knows of each code point. */
#ifndef DIAG_BASE_UNICODE_TABLE_H
#define DIAG_BASE_UNICODE_TABLE_H

#include <stddef.h>
#include <stdint.h>

/* Grapheme_Cluster_Break, with three more values from other properties. */
typedef enum diag_break_class {
    DIAG_BREAK_OTHER,
    DIAG_BREAK_CONTROL,
    DIAG_BREAK_EXTEND,
    DIAG_BREAK_ZWJ,
    DIAG_BREAK_REGIONAL,
    DIAG_BREAK_PREPEND,
    DIAG_BREAK_SPACING_MARK,
    DIAG_BREAK_L,
    DIAG_BREAK_V,
    DIAG_BREAK_T,
    DIAG_BREAK_LV,
    DIAG_BREAK_LVT,
    DIAG_BREAK_PICTOGRAPH, /* Extended_Pictographic */
    DIAG_BREAK_CONSONANT,  /* Indic_Conjunct_Break=Consonant */
    DIAG_BREAK_LINKER      /* Indic_Conjunct_Break=Linker: a virama, which also extends */
} diag_break_class;

/* Runs of like code points, in order: first << 8 | break class << 2 | cells. */
extern const uint32_t diag_unicode_runs[];
extern const size_t diag_unicode_run_count;

/* Two bits for each 16 code points below U+10000: the width that they all have, if none of them
 * joins another such or needs an escape; else 0. */
extern const uint32_t diag_unicode_blocks[];

#endif
