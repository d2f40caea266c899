/* Recognises the fixes that are so small that a few words can describe them, as in
 * "help: use the newer method: 'launch'". The text formats and GitHub annotations do that. */
#ifndef DIAG_FIX_SWAP_H
#define DIAG_FIX_SWAP_H

#include "diag/reports.h"

/* Returns whether `text` could be a name or a number in some language, such as "a_b", "x.y" or
 * "%0". It may hold letters, digits, any non-ASCII character, and the signs _ - . $ % @. */
bool diag_is_one_word(diag_slice text);

/* Returns whether the fix is a single edit that replaces exactly the text that its report or note
 * underlines, with text that a reader can tell from the old. Sets `*text` to the new text. */
bool diag_replaces_underlined_text(const diag_fix *fix, diag_slice *text);

/* Returns the new word if the fix only swaps the underlined word for another, and otherwise an
 * empty slice. */
diag_slice diag_swapped_word(const diag_fix *fix);

#endif
