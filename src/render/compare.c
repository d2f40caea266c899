#include "render/compare.h"

#include "unicode/lookalike.h"

/* One pass over a row. All passes take the same steps, so they agree on every cell. */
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

/* A change is in view if this many of its cells are. Context is never narrowed to less. */
static size_t fewest_cells(const diag_comparison *how) {
    return diag_min(how->room / 8, 6);
}

static void pen_cut_mark(row_pen *pen, diag_highlight highlight) {
    if (pen->pass == DIAG_PASS_TEXT) {
        diag_set_highlight(pen->how->canvas, highlight);
        DIAG_PUT(pen->how->canvas->out, DIAG_CUT_MARK);
    }
    pen->x += DIAG_CUT_WIDTH;
}

/* Text that does not fit ends the row with a cut mark. */
static void pen_text(row_pen *pen, diag_slice text, diag_highlight highlight, unsigned reveal) {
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
        pen_cut_mark(pen, DIAG_HIGHLIGHT_SECONDARY);
}

/* Draws the head of a piece and a cut mark, if its middle has to go. Returns the rest. */
static diag_slice pen_head(row_pen *pen, diag_slice text, diag_highlight highlight, unsigned reveal,
                           size_t head_cells) {
    const diag_comparison *how = pen->how;
    diag_tabs tabs = {how->tab_width, true};
    diag_slice head = {text.bytes, diag_reveal(NULL, text, 0, head_cells, tabs, reveal).size};
    diag_slice rest = diag_slice_from(text, head.size);
    if (diag_reveal(NULL, rest, 0, how->context + DIAG_CUT_WIDTH, tabs, reveal).size == rest.size)
        return text;
    pen_text(pen, head, highlight, reveal);
    if (pen->fit.is_cut || pen->x + DIAG_CUT_WIDTH > how->room)
        return rest;
    pen_cut_mark(pen, pen->x == 0 ? how->first_cut : DIAG_HIGHLIGHT_SECONDARY);
    return diag_reveal_tail(rest, how->context, how->tab_width, reveal);
}

/* Cuts what is left out at the start of the row: text before `from`, or common indentation. */
static diag_slice skip_start(row_pen *pen, diag_side_piece piece) {
    const diag_comparison *how = pen->how;
    diag_slice text = piece.text;
    size_t skipped = diag_min(how->indent - diag_min(how->indent, pen->offset), text.size);
    bool has_from = pen->offset == 0 && !piece.is_changed && how->context == 0 &&
                    how->from > text.bytes + skipped && how->from <= text.bytes + text.size;
    skipped = has_from ? (size_t)(how->from - text.bytes) : skipped;
    if (skipped > 0 && pen->offset == 0) {
        pen_cut_mark(pen, how->first_cut);
        pen_text(pen, diag_string(has_from ? "" : " "), how->kept, 0);
    }
    return diag_slice_from(text, skipped);
}

/* Whether the change swaps blanks for others that take the same cells, as a tab and spaces may. */
static bool swaps_equal_blanks(const row_pen *pen, const diag_side *side) {
    diag_tabs tabs = {pen->how->tab_width, false};
    return diag_trim(side->removed).size == 0 && diag_trim(side->inserted).size == 0 &&
           diag_fit(side->removed, pen->x, SIZE_MAX, tabs).x ==
               diag_fit(side->inserted, pen->x, SIZE_MAX, tabs).x;
}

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

/* Of trailing spaces it is enough to spell out the last. */
static bool spells_last_space(const diag_comparison *how, const diag_row *row) {
    return how->is_alike && row->ends_with_space;
}

/* Draws a piece. If a change follows in a narrowed row, only its ends are shown. */
static void pen_piece(row_pen *pen, diag_side_piece piece, unsigned reveal, bool precedes_change) {
    const diag_comparison *how = pen->how;
    diag_highlight highlight = piece.is_changed ? how->changed : how->kept;
    diag_slice text = skip_start(pen, piece);
    pen->offset += piece.text.size;
    if (how->context > 0 && precedes_change && (how->is_alike || pen->row->width > how->room / 2))
        text = pen_head(pen, text, highlight, reveal,
                        pen->x > 0 || piece.is_changed ? how->context : 0);
    if (spells_last_space(how, pen->row) && pen->offset == pen->row->size && text.size > 0)
        text.size--; /* pen_row_end draws that space */
    pen_text(pen, text, highlight, reveal);
}

/* Marks the change that was drawn from cell `x`. A fix leaves the old side of a replacement
 * unmarked, and the blanks at either end of other text. */
static void pen_marks(row_pen *pen, const diag_side *side, diag_slice text, size_t x,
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

/* Whether `text` starts with `size` bytes that repeat `unit`, as "0, 0, 0, " does "0, ". */
static bool repeats(diag_slice text, diag_slice unit, size_t size) {
    size_t at = 0;
    while (at < diag_min(text.size, size) && text.bytes[at] == unit.bytes[at % unit.size])
        at++;
    return at == size;
}

/* Spells out a last space and the line ending, where those are what differs. */
static void pen_row_end(row_pen *pen) {
    diag_slice ending = pen->row->ending;
    const char *name = ending.size == 2 ? "<CRLF>" : ending.bytes[0] == '\n' ? "<LF>" : "<CR>";
    if (spells_last_space(pen->how, pen->row))
        pen_text(pen, diag_string("<SPACE>"), pen->how->changed, 0);
    if (pen->how->shows_ending)
        pen_text(pen, diag_string(name), pen->how->changed, 0);
}

/* The blanks before a new line's code count as kept, so that narrowing can cut them. */
static diag_slice pen_indentation(row_pen *pen, diag_slice text, unsigned reveal) {
    size_t blanks = pen->offset == 0 && !pen->how->is_value && pen->row->first_code < text.size
                        ? pen->row->first_code
                        : 0;
    if (blanks > 0)
        pen_piece(pen, (diag_side_piece){.text = {text.bytes, blanks}}, reveal, true);
    return diag_slice_from(text, blanks);
}

diag_row_fit diag_pass_over_row(const diag_comparison *how, const diag_row *row, diag_pass pass) {
    row_pen pen = {.how = how, .row = row, .pass = pass};
    diag_side side = row->side;
    diag_slice added = {"", 0}; /* the last change, if the other side has nothing in its place */
    diag_slice instead = added; /* the text that the other side has from there on */
    bool spells_end = how->shows_ending || spells_last_space(how, row);
    size_t to_come = row->changes + spells_end;
    diag_side_piece piece = {0};
    while (piece.ending.size == 0 && diag_next_piece(&side, &piece)) {
        unsigned reveal = reveal_for(&pen, &side, piece);
        if (piece.is_changed)
            piece.text = pen_indentation(&pen, piece.text, reveal);
        size_t x = pen.x;
        bool was_cut = pen.fit.is_cut;
        to_come -= piece.is_changed;
        size_t shown = pen.shown;
        pen_piece(&pen, piece, reveal, to_come > 0);
        if (!piece.is_changed)
            continue;
        if (was_cut || (pen.fit.is_cut && pen.x < x + fewest_cells(how) + DIAG_CUT_WIDTH)) {
            pen.fit.hidden++;
            continue;
        }
        pen_marks(&pen, &side, piece.text, x, reveal);
        added = side.removed.size == 0 || side.inserted.size == 0 ? piece.text : diag_string("");
        instead = side.unread;
        pen.shown -= shown;
        pen.shows_code = diag_run_of(piece.text, " \t") < diag_min(piece.text.size, pen.shown);
    }
    pen.fit.needs_marks =
        pen.fit.is_cut &&
        (!pen.shows_code || (added.size > 0 && repeats(instead, added, pen.shown)));
    pen_row_end(&pen);
    pen.fit.hidden = diag_max(pen.fit.hidden, spells_end && pen.fit.is_cut);
    return pen.fit;
}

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
