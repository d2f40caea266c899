/* How far one name is from another, in the slips that people make. */
#ifndef DIAG_SUGGEST_DISTANCE_H
#define DIAG_SUGGEST_DISTANCE_H

#include "base/common.h"

enum { DIAG_MAX_NAME = 128, DIAG_MAX_NAME_BYTES = 4 * DIAG_MAX_NAME };

/* A summary of a name that is quick to make, and rules most names out before they are compared. */
typedef struct diag_letters {
    uint32_t kinds; /* a bit for each letter that it has; other characters share these bits */
    uint32_t count; /* of its characters, without separators */
} diag_letters;

/* A name as code points. */
typedef struct diag_spelling {
    size_t size;
    uint32_t codes[DIAG_MAX_NAME];
} diag_spelling;

/* An edit is a wrong or extra letter. A slip, which is the cheapest, is a letter that is dropped,
 * doubled or swapped with the next. */
enum { DIAG_EDIT_COST = 10, DIAG_SLIP_COST = 7 };

static inline bool diag_is_separator(uint32_t code) {
    return code == '_' || code == '-' || code == ' ';
}

/* Lower case, in ASCII, Latin-1, Greek and Cyrillic. */
uint32_t diag_fold_case(uint32_t code);

diag_letters diag_letters_of(diag_slice name, bool *is_ascii);
/* A lower bound on diag_typing_cost for the two names, folded. */
unsigned diag_least_cost(diag_letters typed, diag_letters name);

/* Folding drops case and separators. False if the name is too long. */
bool diag_spell(diag_spelling *spelling, diag_slice name, bool is_folded);
/* The cost of typing `typed` for `name`, or anything above `limit`. */
unsigned diag_typing_cost(const diag_spelling *typed, const diag_spelling *name, unsigned limit);

#endif
