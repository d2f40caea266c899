/* Names as words and a number: "maxBuffer_size2" is max, buffer, size and 2. */
#ifndef DIAG_SUGGEST_WORDS_H
#define DIAG_SUGGEST_WORDS_H

#include "suggest/distance.h"

/* As "maxLen", "MaxLen" and "MAX_LEN". Only ASCII letters count. */
typedef enum diag_name_case { DIAG_LOWER_CASE, DIAG_CAPITALISED, DIAG_CAPITALS } diag_name_case;

/* Whether they have the same words, in any order. */
bool diag_has_same_words(diag_slice a, diag_slice b);
/* Whether `longer` is `shorter` with one more word, anywhere. */
bool diag_adds_one_word(diag_slice shorter, diag_slice longer);
/* Whether the differences are in more than one of the typed words. */
bool diag_differs_across_words(diag_slice typed, diag_slice name);
diag_name_case diag_case_of(diag_slice name);
/* Whether one is the other's opposite, as "max_size" is of "min_size", even with a slip in it. */
bool diag_are_opposites(diag_slice a, diag_slice b);

#endif
