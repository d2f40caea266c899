/* Recognises a fix that only replaces the underlined text. See swap.h. */
#include "fix/swap.h"

#include "render/reveal.h"
#include "unicode/lookalike.h"

bool diag_is_one_word(diag_slice text) {
    for (size_t i = 0; i < text.size; i++) {
        char c = text.bytes[i];
        if (!diag_is_letter(c) && !diag_is_digit(c) && (unsigned char)c < 0x80 &&
            !diag_is_one_of(c, "_-.$%@"))
            return false;
    }
    return text.size > 0;
}

/* Quoting the new text does not help if it has invisible characters, or if it looks like the old
 * text. The second is accepted when a help such as "did you mean" stands in for the fix's title,
 * because that help explains the difference itself. */
bool diag_replaces_underlined_text(const diag_fix *fix, diag_slice *text) {
    const diag_edit *edit = diag_fix_edit(fix, 0);
    *text = diag_edit_text(edit);
    if (fix->edits.count != 1 || !diag_loc_equals(edit->loc, fix->report->loc) ||
        diag_reveal_needed(*text))
        return false;
    bool looks_unchanged = text->size > 0 && diag_look_the_same(diag_loc_text(edit->loc), *text);
    return !looks_unchanged || !diag_has_own_title(fix);
}

diag_slice diag_swapped_word(const diag_fix *fix) {
    diag_slice word;
    bool is_swap = diag_replaces_underlined_text(fix, &word) && diag_is_one_word(word) &&
                   diag_is_one_word(diag_loc_text(fix->report->loc));
    return is_swap ? word : diag_string("");
}
