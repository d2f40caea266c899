/* Compares names word by word. The words of "maxBuffer_size" are max, buffer and size. */
#ifndef DIAG_SUGGEST_WORDS_H
#define DIAG_SUGGEST_WORDS_H

#include "suggest/distance.h"

/* The styles of "maxLen", "MaxLen" and "MAX_LEN". */
typedef enum diag_name_case { DIAG_LOWER_CASE, DIAG_CAPITALISED, DIAG_CAPITALS } diag_name_case;

/* Returns true if the two names have the same words, in any order and any case. */
bool diag_has_same_words(diag_slice a, diag_slice b);

/* Returns true if `longer` has the words of `shorter` and exactly one more. */
bool diag_adds_one_word(diag_slice shorter, diag_slice longer);

/* Returns true if the part of `typed` that differs from `name` includes a '_' or a '-', which means
 * that the differences are in more than one word. */
bool diag_differs_across_words(diag_slice typed, diag_slice name);

/* Returns the style of a name, judged by its ASCII letters. A name with none counts as lower
 * case. */
diag_name_case diag_case_of(diag_slice name);

/* Returns true if one name means the opposite of the other, as "max_size" does of "min_size", even
 * if one also has a typo. */
bool diag_are_opposites(diag_slice a, diag_slice b);

#endif
