/* Names that differ in their bytes and look the same on a screen. */
#ifndef DIAG_BASE_LOOKALIKE_H
#define DIAG_BASE_LOOKALIKE_H

#include "base/text.h"

/* Whether they differ only by invisible characters, by how an accent is stored, and by characters
 * that are known to pass for ASCII. */
bool diag_look_the_same(diag_slice typed, diag_slice name);

/* For two names that are not equal. If a reader may take `typed` for `name`, writes how it first
 * differs, as in "has an invisible U+200B", and returns true. */
bool diag_put_hidden_difference(diag_text *out, diag_slice typed, diag_slice name);

#endif
