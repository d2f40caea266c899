#include "suggest/distance.h"

#include "base/table.h"
#include "base/utf8.h"

/* People drop, double and swap letters, and confuse vowels, more often than they hit a wrong key;
 * and they seldom get the first letter wrong. */
enum { SLIP_COST = 7, VOWEL_COST = 8, FIRST_LETTER_COST = 2 };

static bool is_separator(uint32_t code) {
    return code == '_' || code == '-' || code == ' ';
}

/* ASCII, Latin-1, Greek and Cyrillic. */
static uint32_t fold_case(uint32_t code) {
    if (code < 0xC0)
        return code >= 'A' && code <= 'Z' ? code + 32 : code;
    if ((code <= 0xDE && code != 0xD7) || (code >= 0x391 && code <= 0x3A9) ||
        (code >= 0x410 && code <= 0x42F))
        return code + 32;
    return code >= 0x400 && code <= 0x40F ? code + 80 : code;
}

static uint32_t kind_of(uint32_t folded) {
    return (uint32_t)1 << (folded & 31);
}

static diag_letters letters_of_any_script(diag_slice name) {
    diag_letters letters = {0, 0};
    while (name.size > 0) {
        diag_char c = diag_decode(name);
        name = diag_slice_from(name, c.size);
        if (!is_separator(c.code)) {
            letters.kinds |= kind_of(fold_case(c.code));
            letters.count++;
        }
    }
    return letters;
}

/* This runs for every candidate, so ASCII has a loop with no branch. Case is bit 5 there, which
 * kind_of ignores. */
diag_letters diag_letters_of(diag_slice name) {
    static const uint8_t is_dropped[256] = {['_'] = 1, ['-'] = 1, [' '] = 1};
    diag_letters letters = {0, 0};
    unsigned all_bits = 0;
    for (size_t i = 0; i < name.size; i++) {
        unsigned char byte = (unsigned char)name.bytes[i];
        uint32_t is_kept = is_dropped[byte] ^ 1U;
        letters.kinds |= is_kept << (byte & 31);
        letters.count += is_kept;
        all_bits |= byte;
    }
    return all_bits < 0x80 ? letters : letters_of_any_script(name);
}

static unsigned count_bits(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555U;
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
    return ((bits + (bits >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24;
}

/* A typed letter that the name lacks is replaced or removed, and a letter that was not typed is
 * put in its place or added. Beyond those, the lengths must still meet. */
unsigned diag_least_cost(diag_letters typed, diag_letters name) {
    unsigned foreign = count_bits(typed.kinds & ~name.kinds);
    unsigned missing = count_bits(name.kinds & ~typed.kinds);
    unsigned longer = (unsigned)(diag_max(typed.count, name.count) - name.count);
    unsigned shorter = (unsigned)(diag_max(typed.count, name.count) - typed.count);
    return SLIP_COST * (unsigned)diag_max(foreign + shorter, missing + longer);
}

bool diag_spell(diag_spelling *spelling, diag_slice name, bool is_folded) {
    spelling->size = 0;
    for (size_t count = 0; name.size > 0; count++) {
        diag_char c = diag_decode(name);
        name = diag_slice_from(name, c.size);
        if (count == DIAG_MAX_NAME)
            return false;
        if (!is_folded || !is_separator(c.code))
            spelling->codes[spelling->size++] = is_folded ? fold_case(c.code) : c.code;
    }
    return true;
}

static bool is_vowel(uint32_t code) {
    return code == 'a' || code == 'e' || code == 'i' || code == 'o' || code == 'u' || code == 'y';
}

static unsigned extra_letter_cost(const diag_spelling *typed, size_t at) {
    if (at > 0 && typed->codes[at] == typed->codes[at - 1])
        return SLIP_COST;
    return DIAG_EDIT_COST;
}

static unsigned wrong_letter_cost(uint32_t typed, uint32_t meant) {
    if (typed == meant)
        return 0;
    return is_vowel(typed) && is_vowel(meant) ? VOWEL_COST : DIAG_EDIT_COST;
}

static unsigned lower(unsigned a, unsigned b) {
    return a < b ? a : b;
}

/* The restricted Damerau distance, with weights. A swap reaches back two rows, so the search is
 * over only when two rows in turn are past the limit. */
unsigned diag_typing_cost(const diag_spelling *typed, const diag_spelling *name, unsigned limit) {
    uint16_t rows[3][DIAG_MAX_NAME + 1] = {{0}};
    const uint32_t *a = typed->codes;
    const uint32_t *b = name->codes;
    for (size_t j = 0; j <= name->size; j++)
        rows[0][j] = (uint16_t)(j * SLIP_COST);
    unsigned least_above = 0;
    for (size_t i = 1; i <= typed->size; i++) {
        uint16_t *row = rows[i % 3];
        const uint16_t *above = rows[(i + 2) % 3];
        unsigned extra = extra_letter_cost(typed, i - 1);
        unsigned least = row[0] = (uint16_t)(above[0] + extra);
        for (size_t j = 1; j <= name->size; j++) {
            unsigned cost = lower(above[j - 1] + wrong_letter_cost(a[i - 1], b[j - 1]),
                                  lower(above[j] + extra, row[j - 1] + (unsigned)SLIP_COST));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost = lower(cost, rows[(i + 1) % 3][j - 2] + (unsigned)SLIP_COST);
            row[j] = (uint16_t)cost;
            least = lower(least, cost);
        }
        if (least > limit && least_above + SLIP_COST > limit)
            return least;
        least_above = least;
    }
    return rows[typed->size % 3][name->size];
}

/* A word ends at a separator, where lower case turns upper, and before the last capital of a run
 * that lower case follows: "parseHTTPHeader". */
uint64_t diag_hash_words(diag_slice name) {
    diag_spelling s;
    diag_spell(&s, name, false);
    uint64_t sum = 0;
    uint64_t word = 0;
    for (size_t i = 0; i < s.size; i++) {
        uint32_t code = s.codes[i];
        bool follows_lower = i > 0 && fold_case(s.codes[i - 1]) == s.codes[i - 1];
        bool precedes_lower = i + 1 < s.size && s.codes[i + 1] >= 'a' && s.codes[i + 1] <= 'z';
        bool follows_digit = i > 0 && s.codes[i - 1] >= '0' && s.codes[i - 1] <= '9';
        bool is_capital = fold_case(code) != code;
        if (is_separator(code) ||
            (is_capital && (precedes_lower || (follows_lower && !follows_digit)))) {
            sum += word;
            word = 0;
        }
        if (!is_separator(code))
            word = diag_hash_number(word, fold_case(code));
    }
    return sum + word;
}
