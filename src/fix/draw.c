/* Draws fixes in the text formats. A small fix is described in words, and patch.c draws the lines
 * of any other:
 *
 *     2 | job.start()                        2 | job.start()
 *       |     ^^^^^                            |     ^^^^^ help: use the newer one: 'launch'
 *       = help: use the newer one: 'launch'
 *
 * diag_fix_add is defined here because it stores the drawing functions in the fix. A program that
 * adds no fix then links none of them. */
#include "fix/swap.h"
#include "render/format.h"

/* The most bytes of new text that a caption quotes. */
enum { LONGEST_QUOTED_FIX = 32 };

/* Draws the fix's title and ends the row. If the title does not contain `word`, the word is quoted
 * after it. `word` may be empty. */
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

/* Returns whether the title has `text` between two equal quotation marks, as "use 'port'" has
 * "port". Empty text needs no quoting, so the result for it is true. */
static bool quotes_new_text(diag_slice title, diag_slice text) {
    for (size_t at = 1; at + text.size < title.size; at++)
        if (title.bytes[at - 1] == title.bytes[at + text.size] &&
            diag_is_one_of(title.bytes[at - 1], "'\"`") &&
            diag_starts_with(diag_slice_from(title, at), text))
            return true;
    return text.size == 0;
}

/* Shows a fix as the caption of the node's underline, if that is enough to describe it, and returns
 * that fix. Otherwise it returns NULL. The node must have exactly one fix, which replaces the
 * underlined text. The underline must be on one line and have no caption yet. The new text and the
 * title must be short and simple enough to quote. */
static const diag_fix *turn_fix_into_caption(diag_plan *plan, const diag_report *node) {
    diag_mark *mark = plan->primary;
    const diag_fix *fix = diag_report_next_fix(node, NULL);
    diag_slice text;
    if (!mark || !fix || diag_report_next_fix(node, fix) ||
        !diag_replaces_underlined_text(fix, &text) || mark->caption.size > 0 ||
        mark->loc.end != diag_fix_edit(fix, 0)->loc.end ||
        mark->first.number != mark->last.number || fix->title.size == 0)
        return NULL;
    if (text.size > LONGEST_QUOTED_FIX || diag_trim(text).size < text.size ||
        !(diag_is_plain_ascii(text) || diag_is_one_word(text)) ||
        memchr(fix->title.bytes, '\n', fix->title.size))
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

/* Makes the gutter wide enough for the line numbers of all the node's fixes. Returns the fix that
 * became a caption and so needs no more drawing, or NULL. */
static const diag_fix *plan_fixes(const diag_canvas *canvas, diag_plan *plan,
                                  const diag_report *node) {
    for (const diag_fix *fix = NULL; (fix = diag_report_next_fix(node, fix)) != NULL;)
        plan->last_number = (uint32_t)diag_max(plan->last_number, diag_patch_last_number(fix));
    return diag_features_of(canvas)->fix_as_caption ? turn_fix_into_caption(plan, node) : NULL;
}

/* Returns false if the fix edits a source whose lines must not be shown. */
static bool may_quote_edited_lines(const diag_fix *fix) {
    DIAG_ITEMS (const diag_numbered_edit, numbered, fix->edits)
        if (!diag_may_quote(diag_source_of(numbered->edit.loc)))
            return false;
    return true;
}

/* Draws a fix in the rich format: its title, and then the lines that it changes. A fix that swaps
 * one word needs no lines, because the word is named with the title. With show_swapped_word, the
 * lines are left out only if the title itself has the word. */
static void draw_rich_fix(diag_canvas *canvas, const diag_outline *at, const diag_fix *fix) {
    diag_slice word = diag_swapped_word(fix);
    if (diag_features_of(canvas)->show_swapped_word &&
        diag_slice_find(fix->title, word) == DIAG_NONE)
        word.size = 0;
    if (diag_has_own_title(fix))
        draw_fix_title(canvas, fix, word, diag_begin_rich_note(canvas, at, DIAG_HELP, false));
    if (word.size == 0 && may_quote_edited_lines(fix))
        diag_draw_patch(canvas, fix);
}

/* Draws a fix in the classic format, which shows only its title and any swapped word. */
static void draw_classic_fix(diag_canvas *canvas, const diag_outline *at, const diag_fix *fix) {
    if (diag_has_own_title(fix))
        draw_fix_title(canvas, fix, diag_swapped_word(fix),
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
