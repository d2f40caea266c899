/* The weighted edit distance between two names, and a quick lower bound for it. */
#include "suggest/distance.h"

#include "unicode/utf8.h"

/* The costs of typing one vowel for another, and of hitting the next key in the same row. People do
 * these less often than the cheapest edits, but more often than any other. */
enum { VOWEL_COST = 8, NEIGHBOUR_COST = 9 };

uint32_t diag_fold_case(uint32_t code) {
    if (code < 0xC0)
        return code >= 'A' && code <= 'Z' ? code + 32 : code;
    if ((code <= 0xDE && code != 0xD7) || (code >= 0x391 && code <= 0x3A9) ||
        (code >= 0x410 && code <= 0x42F))
        return code + 32;
    return code >= 0x400 && code <= 0x40F ? code + 80 : code;
}

/* Returns a character's bit in diag_letters.kinds. */
static uint32_t kind_bit(uint32_t folded) {
    return (uint32_t)1 << (folded & 31);
}

/* The slow path of diag_letters_of, for a name that is not all ASCII. */
static diag_letters letters_of_any_script(diag_slice name) {
    diag_letters letters = {0, 0};
    while (name.size > 0) {
        uint32_t code = diag_take_char(&name);
        if (!diag_is_separator(code)) {
            letters.kinds |= kind_bit(diag_fold_case(code));
            letters.count++;
        }
    }
    return letters;
}

/* This runs for every candidate, so its loop has no branch. An ASCII letter's two cases have the
 * same low five bits, so they need no folding. The separators' bits are cleared at the end, which
 * only makes the summary blind to the few characters that share them. */
diag_letters diag_letters_of(diag_slice name, bool *is_ascii) {
    static const uint8_t is_dropped[256] = {['_'] = 1, ['-'] = 1, [' '] = 1};
    diag_letters letters = {0, (uint32_t)name.size};
    unsigned all_bits = 0;
    for (size_t i = 0; i < name.size; i++) {
        unsigned byte = (unsigned char)name.bytes[i];
        letters.kinds |= kind_bit(byte);
        letters.count -= is_dropped[byte];
        all_bits |= byte;
    }
    *is_ascii = all_bits < 0x80;
    if (!*is_ascii)
        letters = letters_of_any_script(name);
    letters.kinds &= ~(kind_bit('_') | kind_bit('-') | kind_bit(' '));
    return letters;
}

/* Counts the bits that are set, by adding them in pairs, then in fours, then in bytes. */
static unsigned count_bits(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555U;
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
    return ((bits + (bits >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24;
}

/* Each kind of letter that only the typed word has takes an edit, and so does each letter by which
 * the typed word is too short. The same holds with the two names exchanged, so the larger count
 * wins. */
unsigned diag_least_cost(diag_letters typed, diag_letters name) {
    unsigned foreign = count_bits(typed.kinds & ~name.kinds);
    unsigned missing = count_bits(name.kinds & ~typed.kinds);
    unsigned longer = (unsigned)(diag_max(typed.count, name.count) - name.count);
    unsigned shorter = (unsigned)(diag_max(typed.count, name.count) - typed.count);
    return DIAG_LEAST_EDIT_COST * (unsigned)diag_max(foreign + shorter, missing + longer);
}

bool diag_spell(diag_spelling *spelling, diag_slice name, bool is_folded) {
    spelling->size = 0;
    for (size_t count = 0; name.size > 0; count++) {
        uint32_t code = diag_take_char(&name);
        if (count == DIAG_MAX_NAME)
            return false;
        if (!is_folded || !diag_is_separator(code))
            spelling->codes[spelling->size++] = is_folded ? diag_fold_case(code) : code;
    }
    return true;
}

/* Returns a lower-case ASCII letter's bit in a set of letters, or 0 for any other character. */
static uint32_t letter_bit(uint32_t code) {
    return code - 'a' < 26 ? (uint32_t)1 << (code - 'a') : 0;
}

/* One letter of the typed word, with what is needed to price the mistakes that it could be. */
typedef struct typed_letter {
    uint32_t code;
    uint32_t vowels, neighbours; /* sets of the letters that it is easily typed for */
    unsigned if_extra;           /* the cost if nothing was meant here: less if it is doubled */
} typed_letter;

/* Describes the letter at index `at`. Its neighbours are the keys beside it on a QWERTY
 * keyboard. */
static typed_letter typed_letter_at(const diag_spelling *typed, size_t at) {
    static const char keys[] = " qwertyuiop asdfghjkl zxcvbnm ";
    uint32_t code = typed->codes[at];
    uint32_t vowels = letter_bit('a') | letter_bit('e') | letter_bit('i') | letter_bit('o') |
                      letter_bit('u') | letter_bit('y');
    const char *key = letter_bit(code) ? strchr(keys, (int)code) : NULL;
    return (typed_letter){code, letter_bit(code) & vowels ? vowels : 0,
                          key ? letter_bit((uint32_t)key[-1]) | letter_bit((uint32_t)key[1]) : 0,
                          at > 0 && code == typed->codes[at - 1] ? DIAG_LEAST_EDIT_COST
                                                                 : DIAG_EDIT_COST};
}

/* Returns the cost of having typed this letter in place of `meant`, which is 0 if they are
 * equal. */
static unsigned wrong_letter_cost(typed_letter typed, uint32_t meant) {
    unsigned cost = letter_bit(meant) & typed.neighbours ? NEIGHBOUR_COST : DIAG_EDIT_COST;
    cost = letter_bit(meant) & typed.vowels ? VOWEL_COST : cost;
    return typed.code == meant ? 0 : cost;
}

static unsigned lower_cost(unsigned a, unsigned b) {
    return a < b ? a : b;
}

/* This is the restricted Damerau-Levenshtein distance, with weights. Cell j of row i is the cost of
 * typing the first i letters of `typed` for the first j letters of `name`.
 *
 * Only the last three rows are stored, and only the band around the diagonal that `limit` can pay
 * for is filled in. A swap looks back two rows, so the search gives up only when two successive
 * rows are too expensive. */
unsigned diag_typing_cost(const diag_spelling *typed, const diag_spelling *name, unsigned limit) {
    enum { UNREACHED = 10000 };
    uint16_t rows[3][DIAG_MAX_NAME + 2] = {{0}};
    const uint32_t *a = typed->codes;
    const uint32_t *b = name->codes;
    size_t band = limit / DIAG_LEAST_EDIT_COST;
    if (diag_max(typed->size, name->size) - diag_min(typed->size, name->size) > band)
        return UNREACHED;
    for (size_t j = 0; j <= diag_min(name->size, band + 1); j++)
        rows[0][j] = (uint16_t)(j * DIAG_LEAST_EDIT_COST);
    unsigned least_above = 0;
    for (size_t i = 1; i <= typed->size; i++) {
        uint16_t *row = rows[i % 3];
        const uint16_t *above = rows[(i + 2) % 3];
        typed_letter letter = typed_letter_at(typed, i - 1);
        size_t first = i > band ? i - band : 1;
        size_t last = diag_min(name->size, i + band);
        unsigned least = row[first - 1] =
            (uint16_t)(i > band ? UNREACHED : above[0] + letter.if_extra);
        for (size_t j = first; j <= last; j++) {
            /* The letter is right or wrong, or it is extra, or a letter of the name was dropped. */
            unsigned cost = lower_cost(above[j - 1] + wrong_letter_cost(letter, b[j - 1]),
                                       lower_cost(above[j] + letter.if_extra,
                                                  row[j - 1] + (unsigned)DIAG_LEAST_EDIT_COST));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) /* a swap */
                cost = lower_cost(cost, rows[(i + 1) % 3][j - 2] + (unsigned)DIAG_LEAST_EDIT_COST);
            row[j] = (uint16_t)cost;
            least = lower_cost(least, cost);
        }
        row[last + 1] = UNREACHED;
        if (least > limit && least_above + DIAG_LEAST_EDIT_COST > limit)
            return least;
        least_above = least;
    }
    return rows[typed->size % 3][name->size];
}
