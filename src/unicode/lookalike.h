/* Finds names that differ in their bytes but look the same on a screen. */
#ifndef DIAG_UNICODE_LOOKALIKE_H
#define DIAG_UNICODE_LOOKALIKE_H

#include "base/text.h"

/* Returns true if the two names differ, but only by invisible characters, by whether a letter is
 * stored composed or decomposed, or by characters that are known to look like each other, such as a
 * Cyrillic and a Latin "c". */
bool diag_look_the_same(diag_slice typed, diag_slice name);

/* If a reader could mistake `typed` for `name`, describes their first difference, as in "has an
 * invisible U+200B", and returns true. The names must not be equal. This accepts more than
 * diag_look_the_same does, such as "1" for "l", and white space at either end. */
bool diag_put_hidden_difference(diag_text *out, diag_slice typed, diag_slice name);

#endif
