/* Splits names into words and compares them. Each word is reduced to a hash, so that the sum of the
 * hashes identifies a set of words in any order. */
#include "suggest/words.h"

#include "base/table.h"

/* A hash of each word of a name, without case. */
typedef struct word_list {
    size_t count;
    uint64_t hashes[DIAG_MAX_NAME];
} word_list;

/* Returns true if the character at `at` is a capital that starts a word. It does if it follows or
 * precedes a lower-case letter, as both H do in "parseHTTPHeader". */
static bool capital_starts_word(const diag_spelling *name, size_t at) {
    uint32_t before = at > 0 ? name->codes[at - 1] : '0';
    uint32_t after = at + 1 < name->size ? name->codes[at + 1] : '0';
    bool follows_lower = diag_fold_case(before) == before && (before < '0' || before > '9');
    return diag_fold_case(name->codes[at]) != name->codes[at] &&
           (follows_lower || (after >= 'a' && after <= 'z'));
}

/* Fills `*words` with the words of `text`. A word starts after a separator, or at a capital. */
static void split_words(word_list *words, diag_slice text) {
    diag_spelling name;
    diag_spell(&name, text, false);
    words->count = 0;
    for (size_t i = 0; i < name.size; i++) {
        if (diag_is_separator(name.codes[i]))
            continue;
        if (i == 0 || diag_is_separator(name.codes[i - 1]) || capital_starts_word(&name, i))
            words->hashes[words->count++] = 0;
        uint64_t *hash = &words->hashes[words->count - 1];
        *hash = diag_hash_number(*hash, diag_fold_case(name.codes[i]));
    }
}

/* Splits `name` into `*words`, and returns the sum of the words' hashes. */
static uint64_t sum_of_words(word_list *words, diag_slice name) {
    uint64_t sum = 0;
    split_words(words, name);
    for (size_t i = 0; i < words->count; i++)
        sum += words->hashes[i];
    return sum;
}

bool diag_has_same_words(diag_slice a, diag_slice b) {
    word_list words;
    return sum_of_words(&words, a) == sum_of_words(&words, b);
}

static bool has_word(const word_list *words, uint64_t hash) {
    for (size_t i = 0; i < words->count; i++)
        if (words->hashes[i] == hash)
            return true;
    return false;
}

/* If so, the difference between the two sums is the hash of one of the words of `longer`. */
bool diag_adds_one_word(diag_slice shorter, diag_slice longer) {
    word_list words;
    uint64_t sum = sum_of_words(&words, shorter);
    return has_word(&words, sum_of_words(&words, longer) - sum);
}

/* Compares two bytes, ignoring ASCII case. */
static bool is_same_letter(char a, char b) {
    return a == b || (diag_is_letter(a) && (a ^ b) == 0x20);
}

/* Drops the common start and the common end, and looks at what remains of `typed`. */
bool diag_differs_across_words(diag_slice typed, diag_slice name) {
    while (typed.size > 0 && name.size > 0 && is_same_letter(*typed.bytes, *name.bytes)) {
        typed = diag_slice_from(typed, 1);
        name = diag_slice_from(name, 1);
    }
    while (typed.size > 0 && name.size > 0 &&
           is_same_letter(typed.bytes[typed.size - 1], name.bytes[--name.size]))
        typed.size--;
    return memchr(typed.bytes, '_', typed.size) || memchr(typed.bytes, '-', typed.size);
}

diag_name_case diag_case_of(diag_slice name) {
    bool has_capital = false;
    for (size_t i = 0; i < name.size; i++) {
        if (name.bytes[i] >= 'a' && name.bytes[i] <= 'z')
            return has_capital ? DIAG_CAPITALISED : DIAG_LOWER_CASE;
        has_capital |= diag_is_letter(name.bytes[i]);
    }
    return has_capital ? DIAG_CAPITALS : DIAG_LOWER_CASE;
}

/* Parts of names that mean the opposite of each other. Pairs that are long and unlike need not be
 * here, since such names are never close. */
static const char opposite_parts[][2][7] = {
    {"un", ""},       {"in", ""},         {"im", ""},        {"ir", ""},        {"il", ""},
    {"de", ""},       {"dis", ""},        {"no", ""},        {"non", ""},       {"not", ""},
    {"en", "de"},     {"en", "dis"},      {"in", "de"},      {"in", "ex"},      {"im", "ex"},
    {"in", "out"},    {"at", "de"},       {"asc", "desc"},   {"sync", "async"}, {"min", "max"},
    {"get", "set"},   {"get", "put"},     {"on", "off"},     {"up", "down"},    {"lo", "hi"},
    {"low", "high"},  {"lower", "upper"}, {"old", "new"},    {"src", "dst"},    {"src", "dest"},
    {"push", "pop"},  {"push", "pull"},   {"pre", "post"},   {"prev", "next"},  {"first", "last"},
    {"l", "r"},       {"left", "right"},  {"start", "stop"}, {"add", "sub"},    {"over", "under"},
    {"send", "recv"}, {"row", "col"},     {"lt", "gt"},      {"le", "ge"},      {"eq", "ne"},
    {"tx", "rx"},     {"inner", "outer"}, {"head", "tail"},  {"req", "resp"},   {"rd", "wr"},
    {"le", "be"},     {"def", "ndef"},    {"sym", "asym"},   {"find", "rfind"}, {"split", "rsplit"},
    {"chr", "rchr"}};

/* If `part` occurs in `name` at index `at`, writes `name` to `*result` with `other` in its place,
 * and returns true. An empty `part` never matches. */
static bool replace_part(diag_spelling *result, const diag_spelling *name, size_t at,
                         diag_slice part, diag_slice other) {
    if (part.size == 0 || at + part.size > name->size || name->size + other.size > DIAG_MAX_NAME)
        return false;
    for (size_t i = 0; i < part.size; i++)
        if (name->codes[at + i] != (unsigned char)part.bytes[i])
            return false;
    *result = *name;
    result->size = at;
    for (size_t i = 0; i < other.size; i++)
        result->codes[result->size++] = (unsigned char)other.bytes[i];
    for (size_t i = at + part.size; i < name->size; i++)
        result->codes[result->size++] = name->codes[i];
    return true;
}

/* Returns true if replacing one part of `a` by its opposite brings `a` at least one edit closer to
 * `b`. Each pair is tried in both directions, at every position. */
static bool is_closer_with_opposite_part(const diag_spelling *a, const diag_spelling *b) {
    unsigned cost = diag_typing_cost(a, b, 4 * DIAG_EDIT_COST);
    diag_spelling turned;
    for (size_t i = 0; i < 2 * DIAG_COUNT_OF(opposite_parts); i++) {
        diag_slice part = diag_string(opposite_parts[i / 2][i % 2]);
        diag_slice other = diag_string(opposite_parts[i / 2][1 - i % 2]);
        for (size_t at = 0; at < a->size; at++)
            if (replace_part(&turned, a, at, part, other) &&
                diag_typing_cost(&turned, b, cost) + DIAG_LEAST_EDIT_COST <= cost)
                return true;
    }
    return false;
}

/* Returns true if a name has the word "to" or "from". The order of its words then matters, as in
 * "int_to_str" and "str_to_int". */
static bool has_direction(diag_slice name) {
    word_list words;
    uint64_t to = sum_of_words(&words, diag_string("to"));
    uint64_t from = sum_of_words(&words, diag_string("from"));
    split_words(&words, name);
    return has_word(&words, to) || has_word(&words, from);
}

bool diag_are_opposites(diag_slice a, diag_slice b) {
    diag_spelling first;
    diag_spelling second;
    diag_spell(&first, a, true);
    diag_spell(&second, b, true);
    if (diag_has_same_words(a, b))
        return has_direction(a) && diag_typing_cost(&first, &second, 0) > 0;
    return is_closer_with_opposite_part(&first, &second) ||
           is_closer_with_opposite_part(&second, &first);
}
