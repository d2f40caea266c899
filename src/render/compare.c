/* Lays out one row of a fix or a mismatch. The same code measures the row, draws its text, and
 * draws the marks under it, so the three passes agree on every cell. A row that is too long is
 * shortened in up to three places:
 *
 *     ...4: i32, f5: u16, f6: i32, f...: i32, f50: u16, f...
 *     ^ its start (skip_start)      ^ between changes      ^ its end (advance_over_text)
 *                                     (cut_middle)
 */
#include "render/compare.h"

#include "unicode/lookalike.h"

/* The state of one pass over a row. The pen moves through the row's cells in every pass, but
 * writes text only in DIAG_PASS_TEXT, and marks only in DIAG_PASS_MARKS. */
typedef struct row_pen {
    const diag_comparison *how;
    const diag_row *row;
    diag_pass pass;
    size_t offset;   /* the next byte of the row */
    size_t shown;    /* the bytes drawn since the start of the last change in view */
    bool shows_code; /* not all of those are blanks */
    size_t x;        /* the next cell */
    size_t marks_x;  /* the next cell of the row of marks */
    diag_row_fit fit;
} row_pen;

/* Returns how many cells of a change must be visible for that change to count as shown. It is
 * also the least context that narrowing leaves around a change. */
static size_t fewest_cells(const diag_comparison *how) {
    return diag_min(how->room / 8, 6);
}

/* Moves the pen over a "...", and draws it in the text pass. */
static void advance_over_cut_mark(row_pen *pen, diag_highlight highlight) {
    if (pen->pass == DIAG_PASS_TEXT) {
        diag_set_highlight(pen->how->canvas, highlight);
        DIAG_PUT(pen->how->canvas->out, DIAG_CUT_MARK);
    }
    pen->x += DIAG_CUT_WIDTH;
}

/* Moves the pen over `text`, and draws it in the text pass. If the text does not fit, the row
 * ends with "...", and later calls do nothing. */
static void advance_over_text(row_pen *pen, diag_slice text, diag_highlight highlight,
                              unsigned reveal) {
    if (pen->fit.is_cut || text.size == 0)
        return;
    diag_canvas *canvas = pen->how->canvas;
    if (pen->pass == DIAG_PASS_TEXT)
        diag_set_highlight(canvas, highlight);
    diag_extent shown =
        diag_reveal(pen->pass == DIAG_PASS_TEXT ? canvas->out : NULL, text, pen->x, pen->how->room,
                    (diag_tabs){pen->how->tab_width, false}, reveal);
    pen->x = shown.x;
    pen->shown += shown.size;
    pen->shows_code |= diag_trim((diag_slice){text.bytes, shown.size}).size > 0;
    pen->fit.is_cut = shown.size < text.size;
    if (pen->fit.is_cut)
        advance_over_cut_mark(pen, DIAG_HIGHLIGHT_SECONDARY);
}

/* Leaves out the middle of `text`. It moves the pen over the first `head_cells` cells and a
 * "...", and returns the last `how->context` cells for the caller to draw. If the text is too
 * short for a cut to save room, it does nothing and returns all of `text`. */
static diag_slice cut_middle(row_pen *pen, diag_slice text, diag_highlight highlight,
                             unsigned reveal, size_t head_cells) {
    const diag_comparison *how = pen->how;
    diag_tabs tabs = {how->tab_width, true};
    diag_slice head = {text.bytes, diag_reveal(NULL, text, 0, head_cells, tabs, reveal).size};
    diag_slice rest = diag_slice_from(text, head.size);
    if (diag_reveal(NULL, rest, 0, how->context + DIAG_CUT_WIDTH, tabs, reveal).size == rest.size)
        return text;
    advance_over_text(pen, head, highlight, reveal);
    if (pen->fit.is_cut || pen->x + DIAG_CUT_WIDTH > how->room)
        return rest;
    advance_over_cut_mark(pen, pen->x == 0 ? how->first_cut : DIAG_HIGHLIGHT_SECONDARY);
    return diag_reveal_tail(rest, how->context, how->tab_width, reveal);
}

/* Returns the piece's text without whatever is left out at the start of the row. That is either
 * the text before `how->from`, which becomes "...", or the indentation that all rows share,
 * which becomes "... ". The pen moves over that replacement when the piece is the row's first. */
static diag_slice skip_start(row_pen *pen, diag_side_piece piece) {
    const diag_comparison *how = pen->how;
    diag_slice text = piece.text;
    size_t skipped = diag_min(how->indent - diag_min(how->indent, pen->offset), text.size);
    bool has_from = pen->offset == 0 && !piece.is_changed && how->context == 0 &&
                    how->from > text.bytes + skipped && how->from <= text.bytes + text.size;
    skipped = has_from ? (size_t)(how->from - text.bytes) : skipped;
    if (skipped > 0 && pen->offset == 0) {
        advance_over_cut_mark(pen, how->first_cut);
        advance_over_text(pen, diag_string(has_from ? "" : " "), how->kept, 0);
    }
    return diag_slice_from(text, skipped);
}

/* Returns true if the side's current change replaces blanks by other blanks that take the same
 * cells, as when a tab becomes spaces. Such a change is invisible unless the tab is spelled out. */
static bool swaps_equal_blanks(const row_pen *pen, const diag_side *side) {
    diag_tabs tabs = {pen->how->tab_width, false};
    return diag_trim(side->removed).size == 0 && diag_trim(side->inserted).size == 0 &&
           diag_fit(side->removed, pen->x, SIZE_MAX, tabs).x ==
               diag_fit(side->inserted, pen->x, SIZE_MAX, tabs).x;
}

/* Returns the DIAG_REVEAL flags for drawing `piece`: what has to be spelled out so that the
 * reader can see how this row differs from the other side. */
static unsigned reveal_for(const row_pen *pen, const diag_side *side, diag_side_piece piece) {
    unsigned reveal = pen->how->is_alike ? DIAG_REVEAL_TABS | DIAG_REVEAL_INVISIBLE : 0;
    if (!piece.is_changed)
        return reveal;
    if (swaps_equal_blanks(pen, side))
        return reveal | DIAG_REVEAL_TABS;
    if (diag_look_the_same(side->removed, side->inserted))
        return reveal | DIAG_REVEAL_NON_ASCII;
    return reveal | (pen->how->is_alike ? DIAG_REVEAL_JOINERS : diag_reveal_needed(piece.text));
}

/* Returns true if the row's last space is drawn as "<SPACE>". That is enough to show any number
 * of trailing spaces, when the row would otherwise look like one on the other side. */
static bool spells_last_space(const diag_comparison *how, const diag_row *row) {
    return how->is_alike && row->ends_with_space;
}

/* Moves the pen over one piece of the row, and draws it in the text pass. In a narrowed
 * comparison, a piece that has a change after it loses its middle, to make room for that change.
 * Rows that take less than half of the room are exempt, unless spelling out may widen them. */
static void advance_over_piece(row_pen *pen, diag_side_piece piece, unsigned reveal,
                               bool precedes_change) {
    const diag_comparison *how = pen->how;
    diag_highlight highlight = piece.is_changed ? how->changed : how->kept;
    diag_slice text = skip_start(pen, piece);
    pen->offset += piece.text.size;
    if (how->context > 0 && precedes_change && (how->is_alike || pen->row->width > how->room / 2))
        text = cut_middle(pen, text, highlight, reveal,
                          pen->x > 0 || piece.is_changed ? how->context : 0);
    if (spells_last_space(how, pen->row) && pen->offset == pen->row->size && text.size > 0)
        text.size--; /* advance_over_row_end draws that space */
    advance_over_text(pen, text, highlight, reveal);
}

/* Marks the changed `text` that the pen has just passed, from cell `x` on. The marks are written
 * only in the marks pass; every pass sets `has_marks`.
 *
 * A mismatch uses "^", with one mark even where the text is empty. A fix uses "-" for removed
 * text, "+" for inserted text and "~" for the new side of a replacement. It leaves unmarked the
 * old side of a replacement, and a space at either end of changed code. */
static void mark_change(row_pen *pen, const diag_side *side, diag_slice text, size_t x,
                        unsigned reveal) {
    const diag_comparison *how = pen->how;
    size_t end = pen->x;
    if (pen->fit.is_cut && how->context == 0) /* the change may end under the cut mark */
        end = diag_reveal(NULL, text, x, how->room + DIAG_CUT_WIDTH,
                          (diag_tabs){how->tab_width, false}, reveal)
                  .x;
    else if (pen->offset == pen->row->size && text.size > 0 && spells_last_space(how, pen->row))
        end += strlen("<SPACE>");
    char mark = '^';
    if (!how->is_value) {
        if (text.size == 0 || (!side->is_new && side->inserted.size > 0))
            return;
        mark = (char)(!side->is_new ? '-' : side->removed.size > 0 ? '~' : '+');
        bool has_code = diag_trim(text).size > 0 && !pen->fit.is_cut && !how->is_alike;
        x += has_code && text.bytes[0] == ' ';
        end -= has_code && text.bytes[text.size - 1] == ' ';
    }
    pen->fit.has_marks = true;
    x = diag_max(x, pen->marks_x);
    if (pen->pass != DIAG_PASS_MARKS)
        return;
    diag_put_repeated(pen->how->canvas->out, ' ', x - pen->marks_x);
    diag_set_highlight(pen->how->canvas, pen->how->changed);
    pen->marks_x = diag_max(end, x + 1);
    diag_put_repeated(pen->how->canvas->out, mark, pen->marks_x - x);
}

/* Returns true if the first `size` bytes of `text` are `unit` over and over, as "0, 0, 0" is for
 * the unit "0, ". */
static bool starts_with_repeats(diag_slice text, diag_slice unit, size_t size) {
    size_t at = 0;
    while (at < diag_min(text.size, size) && text.bytes[at] == unit.bytes[at % unit.size])
        at++;
    return at == size;
}

/* Adds "<SPACE>" for a trailing space, and "<LF>", "<CR>" or "<CRLF>" for the line ending, if
 * these are how the row differs from the other side. */
static void advance_over_row_end(row_pen *pen) {
    diag_slice ending = pen->row->ending;
    const char *name = ending.size == 2 ? "<CRLF>" : ending.bytes[0] == '\n' ? "<LF>" : "<CR>";
    if (spells_last_space(pen->how, pen->row))
        advance_over_text(pen, diag_string("<SPACE>"), pen->how->changed, 0);
    if (pen->how->shows_ending)
        advance_over_text(pen, diag_string(name), pen->how->changed, 0);
}

/* If the changed `text` starts a row of a fix with blanks and then code, moves the pen over
 * those blanks as if they were unchanged, so that narrowing may cut them and they get no marks.
 * Returns the rest of `text`. */
static diag_slice advance_over_indentation(row_pen *pen, diag_slice text, unsigned reveal) {
    size_t blanks = pen->offset == 0 && !pen->how->is_value && pen->row->first_code < text.size
                        ? pen->row->first_code
                        : 0;
    if (blanks > 0)
        advance_over_piece(pen, (diag_side_piece){.text = {text.bytes, blanks}}, reveal, true);
    return diag_slice_from(text, blanks);
}

diag_row_fit diag_pass_over_row(const diag_comparison *how, const diag_row *row, diag_pass pass) {
    row_pen pen = {.how = how, .row = row, .pass = pass};
    diag_side side = row->side;
    /* If the last change in view is a pure insertion or removal, this is its text. */
    diag_slice one_sided = {"", 0};
    diag_slice following = one_sided; /* the old text after that change */
    bool spells_end = how->shows_ending || spells_last_space(how, row);
    size_t changes_left = row->changes + spells_end;
    diag_side_piece piece = {0};
    while (piece.ending.size == 0 && diag_next_piece(&side, &piece)) {
        unsigned reveal = reveal_for(&pen, &side, piece);
        if (piece.is_changed)
            piece.text = advance_over_indentation(&pen, piece.text, reveal);
        size_t x = pen.x;
        bool was_cut = pen.fit.is_cut;
        changes_left -= piece.is_changed;
        size_t shown = pen.shown;
        advance_over_piece(&pen, piece, reveal, changes_left > 0);
        if (!piece.is_changed)
            continue;
        /* A change counts as hidden if too little of it comes before the final "...". */
        if (was_cut || (pen.fit.is_cut && pen.x < x + fewest_cells(how) + DIAG_CUT_WIDTH)) {
            pen.fit.hidden++;
            continue;
        }
        mark_change(&pen, &side, piece.text, x, reveal);
        one_sided =
            side.removed.size == 0 || side.inserted.size == 0 ? piece.text : diag_string("");
        following = side.unread;
        pen.shown -= shown; /* count from the start of this change */
        pen.shows_code =
            diag_count_leading(piece.text, " \t") < diag_min(piece.text.size, pen.shown);
    }
    /* The text of a cut row cannot show its last change if only blanks are visible from there on,
     * or if the change adds one more "0, " to a list of them that continues past the cut. */
    pen.fit.needs_marks =
        pen.fit.is_cut &&
        (!pen.shows_code ||
         (one_sided.size > 0 && starts_with_repeats(following, one_sided, pen.shown)));
    advance_over_row_end(&pen);
    pen.fit.hidden = diag_max(pen.fit.hidden, spells_end && pen.fit.is_cut);
    return pen.fit;
}

/* Tries ever smaller contexts, from a third of the room down to fewest_cells, and keeps the
 * widest one that hides the fewest changes. */
void diag_narrow_to_changes(diag_comparison *how, const diag_row *row) {
    diag_comparison trial = *how;
    size_t hidden = diag_pass_over_row(how, row, DIAG_PASS_MEASURE).hidden;
    while (hidden > 0 && trial.context != fewest_cells(how)) {
        trial.context = trial.context > 0 ? trial.context * 3 / 4 : how->room / 3;
        trial.context = diag_max(trial.context, fewest_cells(how));
        size_t now = diag_pass_over_row(&trial, row, DIAG_PASS_MEASURE).hidden;
        if (now < hidden)
            how->context = trial.context;
        hidden = diag_min(hidden, now);
    }
}
