/* Fixes that are small enough to be told in words, with no rows of their own. */
#include "base/lookalike.h"
#include "render/format.h"

enum { LONGEST_SHORT_FIX = 32 };

static bool is_word(diag_slice text) {
    for (size_t i = 0; i < text.size; i++) {
        char c = text.bytes[i];
        if (!diag_is_letter(c) && !diag_is_digit(c) && (unsigned char)c < 0x80 &&
            (c == '\0' || !strchr("_-.$%@", c)))
            return false;
    }
    return text.size > 0;
}

/* Whether the fix replaces just the marked text, by one that a reader can tell from it. A help
 * that stands in for the title, as "did you mean" does, explains a likeness itself. */
static bool replaces_marked_text(const diag_fix *fix, diag_slice *text) {
    const diag_edit *edit = diag_fix_edit(fix, 0);
    *text = (diag_slice){edit->text, edit->size};
    return fix->edits.count == 1 && diag_loc_equals(edit->loc, fix->report->loc) &&
           !diag_reveal_needed(*text) &&
           !(text->size > 0 && diag_look_the_same(diag_loc_text(edit->loc), *text) &&
             diag_has_own_title(fix));
}

diag_slice diag_swapped_word(const diag_fix *fix) {
    diag_slice word;
    bool is_swap = replaces_marked_text(fix, &word) && is_word(word) &&
                   is_word(diag_loc_text(fix->report->loc));
    return is_swap ? word : diag_string("");
}

void diag_draw_fix_title(diag_canvas *canvas, const diag_fix *fix, diag_slice word, size_t indent) {
    diag_draw_message(canvas, fix->title, NULL, DIAG_HIGHLIGHT_PLAIN, indent);
    if (diag_slice_find(fix->title, word) == DIAG_NONE) {
        DIAG_PUT(canvas->out, ": '");
        diag_put_escaped(canvas->out, word);
        DIAG_PUT(canvas->out, "'");
    }
    diag_end_row(canvas);
}

/* Whether the title has the new text on its own, not as a part of one of its words. */
static bool quotes_new_text(diag_slice title, diag_slice text) {
    for (size_t at = 1; at + text.size < title.size; at++)
        if (title.bytes[at - 1] == title.bytes[at + text.size] &&
            strchr("'\"`", title.bytes[at - 1]) &&
            diag_starts_with(diag_slice_from(title, at), text))
            return true;
    return text.size == 0;
}

const diag_fix *diag_caption_with_fix(diag_plan *plan, const diag_report *node) {
    diag_mark *mark = plan->primary;
    const diag_fix *fix = diag_report_next_fix(node, NULL);
    diag_slice text;
    if (!mark || !fix || diag_report_next_fix(node, fix) || !replaces_marked_text(fix, &text) ||
        mark->caption.size > 0 || mark->loc.end != diag_fix_edit(fix, 0)->loc.end ||
        mark->first.number != mark->last.number || fix->title.size == 0)
        return NULL;
    if (text.size > LONGEST_SHORT_FIX || diag_trim(text).size < text.size ||
        !(diag_is_plain(text) || is_word(text)) || memchr(fix->title.bytes, '\n', fix->title.size))
        return NULL;
    diag_text help = diag_text_make(plan->help, sizeof plan->help, NULL, (diag_writer){0});
    DIAG_PUT(&help, "help: ");
    diag_put(&help, fix->title);
    if (!quotes_new_text(fix->title, text))
        diag_text_printf(&help, ": '%.*s'", (int)text.size, text.bytes);
    if (help.failed)
        return NULL;
    mark->caption = diag_text_slice(&help);
    mark->has_help = true;
    return fix;
}
