/* How far one name is from another, in the slips that people make. */
#ifndef DIAG_SUGGEST_DISTANCE_H
#define DIAG_SUGGEST_DISTANCE_H

#include "base/common.h"

enum { DIAG_MAX_NAME = 128, DIAG_MAX_NAME_BYTES = 4 * DIAG_MAX_NAME };

/* What a name is made of, in brief. It bounds the cost before the name is spelt out. */
typedef struct diag_letters {
    uint32_t kinds; /* a bit for each letter; the other characters share the rest */
    uint32_t count; /* without separators */
} diag_letters;

typedef struct diag_spelling {
    size_t size;
    uint32_t codes[DIAG_MAX_NAME];
} diag_spelling;

/* A wrong or extra letter; and the cheapest edit, a letter that is dropped, doubled or swapped. */
enum { DIAG_EDIT_COST = 10, DIAG_SLIP_COST = 7 };

diag_letters diag_letters_of(diag_slice name);
/* No folded cost between the two is lower. */
unsigned diag_least_cost(diag_letters typed, diag_letters name);

/* Folding drops case and separators. False if the name is too long. */
bool diag_spell(diag_spelling *spelling, diag_slice name, bool is_folded);
/* The cost of typing `typed` for `name`, or anything above `limit`. */
unsigned diag_typing_cost(const diag_spelling *typed, const diag_spelling *name, unsigned limit);
/* Whether the differences are in more than one of the typed words. */
bool diag_differs_across_words(diag_slice typed, diag_slice name);
/* Equal for names with the same words in any order. */
uint64_t diag_hash_words(diag_slice name);

#endif
