/* Measures how far one name is from another, with lower costs for the typos that people make
 * most. */
#ifndef DIAG_SUGGEST_DISTANCE_H
#define DIAG_SUGGEST_DISTANCE_H

#include "base/common.h"

/* Names of more than DIAG_MAX_NAME code points are not compared. */
enum { DIAG_MAX_NAME = 128, DIAG_MAX_NAME_BYTES = 4 * DIAG_MAX_NAME };

/* A summary of a name that is quick to compute. It rules out most candidates before the slower
 * diag_typing_cost runs. */
typedef struct diag_letters {
    uint32_t kinds; /* bit `code % 32` is set for each character of the name */
    uint32_t count; /* of its characters, without separators */
} diag_letters;

/* A name as code points. */
typedef struct diag_spelling {
    size_t size;
    uint32_t codes[DIAG_MAX_NAME];
} diag_spelling;

/* A wrong or extra letter costs DIAG_EDIT_COST. The cheapest edits are a letter that is dropped,
 * doubled or swapped with the next. */
enum { DIAG_EDIT_COST = 10, DIAG_LEAST_EDIT_COST = 7 };

static inline bool diag_is_separator(uint32_t code) {
    return code == '_' || code == '-' || code == ' ';
}

/* Returns the lower case of an ASCII, Latin-1, Greek or Cyrillic letter, and any other code
 * unchanged. */
uint32_t diag_fold_case(uint32_t code);

/* Summarises a name, ignoring case and separators. Also sets `*is_ascii`. */
diag_letters diag_letters_of(diag_slice name, bool *is_ascii);

/* Returns a lower bound for the diag_typing_cost of the folded spellings of two names. */
unsigned diag_least_cost(diag_letters typed, diag_letters name);

/* Decodes `name` into `*spelling`. With `is_folded`, letters become lower case and separators are
 * dropped, so "Max_Len" becomes "maxlen". Returns false if the name is too long. */
bool diag_spell(diag_spelling *spelling, diag_slice name, bool is_folded);

/* Returns the cost of the edits that turn `name` into `typed`. If that is above `limit`, it may
 * stop early and return any number above `limit`. */
unsigned diag_typing_cost(const diag_spelling *typed, const diag_spelling *name, unsigned limit);

#endif
