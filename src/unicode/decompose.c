/* Decomposes Hangul syllables by formula, and other letters with the generated table. */
#include "unicode/decompose.h"

#include "base/search.h"
#include "unicode/unicode_table.h"

/* The Hangul syllables are every combination of a leading consonant, a vowel and an optional
 * trailing consonant, in that order. Trailing consonant 0 stands for none. */
enum {
    SYLLABLE_BASE = 0xAC00,
    LEADING_BASE = 0x1100,
    VOWEL_BASE = 0x1161,
    TRAILING_BASE = 0x11A7,
    VOWEL_COUNT = 21,
    TRAILING_COUNT = 28,
    SYLLABLE_COUNT = 19 * VOWEL_COUNT * TRAILING_COUNT
};

/* Searches a sorted table whose entries are `code << 16 | value`. Returns the index of the entry
 * for `code`, or DIAG_NONE. */
static size_t find_code(const uint32_t *table, size_t count, uint32_t code) {
    size_t end =
        code > 0xFFFF ? 0 : diag_count_up_to(table, count, sizeof *table, code << 16 | 0xFFFF);
    return end > 0 && table[end - 1] >> 16 == code ? end - 1 : DIAG_NONE;
}

/* Returns a mark's canonical combining class, which says where on the letter the mark goes. It is 0
 * for a character that must not be moved. */
static uint32_t combining_class(uint32_t code) {
    size_t index = find_code(diag_unicode_marks, diag_unicode_mark_count, code);
    return index == DIAG_NONE ? 0 : diag_unicode_marks[index] & 0xFFFF;
}

/* Appends a code point that cannot be decomposed further. A dot below and a circumflex above look
 * the same in either order, so adjacent marks are kept sorted by their combining class. */
static void append_in_order(diag_decomposed *result, uint32_t code) {
    uint32_t own = combining_class(code);
    size_t at = result->count++;
    for (; own > 0 && at > 0 && combining_class(result->codes[at - 1]) > own; at--)
        result->codes[at] = result->codes[at - 1];
    result->codes[at] = code;
}

/* Appends the parts of `code`. The base of a letter may be composed too, so this recurses, at most
 * three levels deep. */
static void append_decomposed(diag_decomposed *result, uint32_t code) {
    uint32_t syllable = code - SYLLABLE_BASE;
    size_t index = find_code(diag_unicode_compositions, diag_unicode_composition_count, code);
    if (syllable < SYLLABLE_COUNT) {
        append_in_order(result, LEADING_BASE + syllable / (VOWEL_COUNT * TRAILING_COUNT));
        append_in_order(result, VOWEL_BASE + syllable / TRAILING_COUNT % VOWEL_COUNT);
        if (syllable % TRAILING_COUNT > 0)
            append_in_order(result, TRAILING_BASE + syllable % TRAILING_COUNT);
    } else if (index != DIAG_NONE) {
        append_decomposed(result, diag_unicode_compositions[index] & 0xFFFF);
        if (diag_unicode_composition_marks[index] != 0)
            append_in_order(result, diag_unicode_composition_marks[index]);
    } else {
        append_in_order(result, code);
    }
}

void diag_decompose(diag_decomposed *result, diag_slice cluster) {
    result->count = 0;
    while (cluster.size > 0)
        append_decomposed(result, diag_take_char(&cluster));
}
