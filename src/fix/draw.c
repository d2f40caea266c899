/* Adds a fix to a report, and draws it. A small one is told in words; patch.c draws the rows of
 * the others. */
#include "unicode/lookalike.h"
#include "render/format.h"

enum { LONGEST_SHORT_FIX = 32 };

static bool is_word(diag_slice text) {
    for (size_t i = 0; i < text.size; i++) {
        char c = text.bytes[i];
        if (!diag_is_letter(c) && !diag_is_digit(c) && (unsigned char)c < 0x80 &&
            !diag_is_one_of(c, "_-.$%@"))
            return false;
    }
    return text.size > 0;
}

/* Whether the fix replaces just the marked text, by one that a reader can tell from it. A help
 * that stands in for the title, as "did you mean" does, explains a likeness itself. */
static bool replaces_marked_text(const diag_fix *fix, diag_slice *text) {
    const diag_edit *edit = diag_fix_edit(fix, 0);
    *text = diag_edit_text(edit);
    return fix->edits.count == 1 && diag_loc_equals(edit->loc, fix->report->loc) &&
           !diag_reveal_needed(*text) &&
           !(text->size > 0 && diag_look_the_same(diag_loc_text(edit->loc), *text) &&
             diag_has_own_title(fix));
}

/* Returns the new word if the fix only swaps the marked one, and else an empty slice. */
static diag_slice swapped_word(const diag_fix *fix) {
    diag_slice word;
    bool is_swap = replaces_marked_text(fix, &word) && is_word(word) &&
                   is_word(diag_loc_text(fix->report->loc));
    return is_swap ? word : diag_string("");
}

/* Draws the title, and the swapped word after it unless the title has that. */
static void draw_fix_title(diag_canvas *canvas, const diag_fix *fix, diag_slice word,
                           size_t indent) {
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
            diag_is_one_of(title.bytes[at - 1], "'\"`") &&
            diag_starts_with(diag_slice_from(title, at), text))
            return true;
    return text.size == 0;
}

/* If the node has one short fix at its own span, makes that its caption and returns it. */
static const diag_fix *caption_with_fix(diag_plan *plan, const diag_report *node) {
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
    diag_text help = DIAG_TEXT_IN(plan->help);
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

static const diag_fix *plan_fixes(const diag_canvas *canvas, diag_plan *plan,
                                  const diag_report *node) {
    for (const diag_fix *fix = NULL; (fix = diag_report_next_fix(node, fix)) != NULL;)
        plan->last_number = (uint32_t)diag_max(plan->last_number, diag_patch_last_number(fix));
    return diag_is_latest(canvas) ? caption_with_fix(plan, node) : NULL;
}

/* A swapped word needs no rows. In the latest layout, that is only if the title has it. */
static void draw_rich_fix(diag_canvas *canvas, const diag_outline *at, const diag_fix *fix) {
    diag_slice word = swapped_word(fix);
    if (diag_is_latest(canvas) && diag_slice_find(fix->title, word) == DIAG_NONE)
        word.size = 0;
    if (diag_has_own_title(fix))
        draw_fix_title(canvas, fix, word, diag_begin_rich_note(canvas, at, DIAG_HELP, false));
    if (word.size == 0)
        diag_draw_patch(canvas, fix);
}

static void draw_classic_fix(diag_canvas *canvas, const diag_outline *at, const diag_fix *fix) {
    if (diag_has_own_title(fix))
        draw_fix_title(canvas, fix, swapped_word(fix),
                       diag_draw_header(canvas, at, DIAG_HELP, false));
}

static const diag_fix_drawing fix_drawing = {
    plan_fixes, {[DIAG_FORMAT_RICH] = draw_rich_fix, [DIAG_FORMAT_CLASSIC] = draw_classic_fix}};

/* ---- The public calls ---- */

diag_fix *diag_fix_add(diag_report *report, diag_confidence confidence, const char *format, ...) {
    diag_fix *fix;
    DIAG_WITH_ARGS(format, fix = diag_fix_add_v(report, confidence, format, args));
    return fix;
}

diag_fix *diag_fix_add_v(diag_report *report, diag_confidence confidence, const char *format,
                         va_list args) {
    diag_fix *fix;
    DIAG_WITH_MESSAGE(format, args, fix = diag_fix_make(report, confidence, message, &fix_drawing));
    return fix;
}

diag_fix *diag_fix_add_n(diag_report *report, diag_confidence confidence, const char *title,
                         size_t size) {
    return diag_fix_make(report, confidence, diag_verbatim(title, size), &fix_drawing);
}
