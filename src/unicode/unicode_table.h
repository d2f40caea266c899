/* The properties of each code point. tests/tools/unicode_table.py generates the tables from the
 * Unicode Character Database. */
#ifndef DIAG_UNICODE_UNICODE_TABLE_H
#define DIAG_UNICODE_UNICODE_TABLE_H

#include <stddef.h>
#include <stdint.h>

/* The property Grapheme_Cluster_Break, which says how a character joins its neighbours in a
 * cluster. L, V and T are the leading consonant, vowel and trailing consonant of a Hangul syllable.
 * The last three values come from other properties. */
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

/* Divides all code points into ranges that have one break class and one width, in ascending order.
 * Each entry is `first_code_point << 8 | break_class << 2 | width`. Every Hangul syllable is stored
 * as DIAG_BREAK_LVT, because the LV ones can be picked out by arithmetic. */
extern const uint32_t diag_unicode_runs[];
extern const size_t diag_unicode_run_count;

/* A faster table for common text. It has two bits for each block of 16 code points below U+10000.
 * They hold the width of the block's characters if all have the same width, none needs an escape,
 * and none forms a cluster with another such character. Otherwise they are 0. */
extern const uint32_t diag_unicode_blocks[];

/* The rest is in composition_table.c, so that a program links it only if it compares letters. */

/* The composed letters below U+10000, in ascending order, without Hangul syllables and ideographs.
 * Each entry is `letter << 16 | base`. The mark that is added to the base has the same index in
 * diag_unicode_composition_marks. The mark is 0 if the letter is only another code for its base, as
 * the Kelvin sign is for K. */
extern const uint32_t diag_unicode_compositions[];
extern const uint16_t diag_unicode_composition_marks[];
extern const size_t diag_unicode_composition_count;

/* The marks that occur in those letters and have a combining class other than 0, in ascending
 * order. Each entry is `mark << 16 | combining_class`. */
extern const uint32_t diag_unicode_marks[];
extern const size_t diag_unicode_mark_count;

#endif
