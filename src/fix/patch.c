/* Draws a fix as its lines before and after. The latest layout also marks what changes, and draws a
 * line that only gains text once:
 *
 *     6 -     _ => b,                  2 |     let mut v = vec![1, 2, 3];
 *     6 +     _ => transpose(b),         |         +++
 *
 * Edits on the same lines make a "hunk". A hunk has two "sides", its old text and its new text,
 * which are read row by row (see render/changes.h). A "block" is a run of old rows together with
 * the new rows that replace them. Rows that are the same on both sides separate the blocks, and are
 * not drawn. Nothing is allocated: a side is a plain value, so a copy reads the same rows again. */
#include "render/compare.h"
#include "render/format.h"

/* A block ends at a line that both sides have. To find that line, this many rows of each side are
 * remembered. */
enum { LOOKAHEAD = 64 };
/* On a long line, reading starts at max_rows this many bytes before the part that is shown. */
enum { LONGEST_HEAD = 256 };
/* The indexes of the two sides. `NEW - s` is the side opposite to `s`. */
enum { OLD, NEW };

/* ---- Hunks ---- */

/* Edits that are drawn together, since each starts on the line where the one before ends. */
typedef struct patch_hunk {
    const diag_source *source;
    diag_line first, last; /* the lines where the edits start and end */
    uint32_t start;        /* the first offset shown; after first.start if the line is cut */
    diag_side sides[2];    /* readers of the rows that are in no block yet */
    int64_t numbers[2];    /* the line numbers of their next rows; 0 or less if unknown */
} patch_hunk;

/* Returns how many cells a row has for code, after the gutter and the room for a "..." at its
 * end. */
static size_t patch_room(const diag_canvas *canvas) {
    return diag_room_after(canvas, diag_gutter_width(canvas)) - DIAG_CUT_WIDTH;
}

/* Returns whether the source's text from `start` to `end` takes at most `cells` cells. */
static bool source_text_fits(const diag_canvas *canvas, const diag_source *source, uint32_t start,
                             uint32_t end, size_t cells) {
    return diag_fits(diag_source_slice(source, start, end), cells,
                     (diag_tabs){diag_style_of(canvas)->tab_width, false});
}

/* Returns whether `edit`, which may be NULL, joins the hunk. It must start on the hunk's last line,
 * and be visible in the same row: either it is in the first three quarters of the row, or the whole
 * line fits. So on a long line, a distant edit gets rows of its own. */
static bool continues_hunk(const diag_canvas *canvas, const patch_hunk *hunk,
                           const diag_edit *edit) {
    if (!edit || diag_source_of(edit->loc) != hunk->source || edit->loc.start > hunk->last.end)
        return false;
    uint32_t start = (uint32_t)diag_max(hunk->start, hunk->last.start);
    return source_text_fits(canvas, hunk->source, start, edit->loc.start,
                            patch_room(canvas) * 3 / 4) ||
           source_text_fits(canvas, hunk->source, start, hunk->last.end, patch_room(canvas));
}

/* Returns the offset at which the hunk's first row starts. That is the start of the line if `edit`
 * is in the first half of the row, or if the edited line fits. Otherwise the line is cut, leaving a
 * third of a row before the edit. */
static uint32_t first_shown_offset(const diag_canvas *canvas, const patch_hunk *hunk,
                                   const diag_edit *edit) {
    diag_line line = hunk->first;
    size_t room = patch_room(canvas);
    if (source_text_fits(canvas, hunk->source, line.start, edit->loc.start, room / 2) ||
        source_text_fits(canvas, hunk->source, line.start, line.end,
                         room - diag_min(room, edit->size)))
        return line.start;
    return diag_reach_back(hunk->source, line, line.start,
                           diag_cluster_start(hunk->source, line, edit->loc.start), room / 3,
                           diag_style_of(canvas)->tab_width);
}

/* Returns whether the new text is at the start of a line just after `edit`. `was_at_line_start` is
 * the answer for the previous edit, which ended at `edits_end`. A deletion keeps that answer only
 * if no old text lies between the two edits. */
static bool is_at_line_start_after(const diag_edit *edit, uint32_t edits_end,
                                   bool was_at_line_start) {
    if (edit->size > 0)
        return edit->text[edit->size - 1] == '\n';
    return was_at_line_start && edit->loc.start == edits_end;
}

/* Returns where the old text of a hunk ends, given that its edits end at `edits_end`. That is after
 * the last line's ending. But a long line is read for only two more rows' worth of cells, so that
 * the cost depends on what is shown. */
static uint32_t end_of_hunk(const diag_canvas *canvas, const patch_hunk *hunk, uint32_t edits_end) {
    diag_slice rest = diag_source_slice(hunk->source, edits_end, hunk->last.end);
    size_t shown = diag_fit(rest, 0, 2 * patch_room(canvas), (diag_tabs){1, false}).size;
    return shown < rest.size ? edits_end + (uint32_t)shown
                             : diag_line_limit(hunk->source, hunk->last);
}

/* Returns what starts a new row in a fix's new text. A lone CR does so only if the source's first
 * line ends in one. */
static diag_breaks line_breaks_of(const diag_source *source) {
    diag_slice ending = diag_line_ending(source, diag_line_at(source, source->bom_size));
    return diag_slice_is(ending, "\r") ? DIAG_BREAK_AT_CR : DIAG_BREAK_AT_LF;
}

/* Fills `hunk` with edit `index` of the fix and the following edits that are drawn with it.
 * Afterwards the `end_edit` of either side is the first edit of the next hunk. `shift` is the
 * number of lines that earlier hunks have added to this file, which moves the new line numbers. */
static void plan_hunk(patch_hunk *hunk, const diag_canvas *canvas, const diag_fix *fix,
                      size_t index, int64_t shift) {
    const diag_edit *edit = diag_fix_edit(fix, index);
    const diag_origin *origin = edit->loc.origin; /* an edit is never nowhere */
    const diag_source *source = hunk->source = origin->source;
    hunk->first = diag_line_at(source, edit->loc.start);
    hunk->start = first_shown_offset(canvas, hunk, edit);
    hunk->numbers[OLD] =
        diag_mapped_line(diag_mapping_at(source, edit->loc.start), hunk->first.number);
    hunk->numbers[NEW] = hunk->numbers[OLD] > 0 ? hunk->numbers[OLD] + shift : 0;
    diag_side side = {
        .fix = fix, .edit = index, .end_edit = index, .old_text = {"", 0}, .new_text = {"", 0}};
    uint32_t edits_end = hunk->first.start;
    bool is_at_line_start = true;
    do {
        edit = diag_fix_edit(fix, side.end_edit++);
        is_at_line_start = is_at_line_start_after(edit, edits_end, is_at_line_start);
        edits_end = edit->loc.end;
        hunk->last = diag_line_at(source, edit->loc.end);
    } while (continues_hunk(canvas, hunk, diag_fix_edit(fix, side.end_edit)));
    size_t start = hunk->start - diag_min(hunk->start - hunk->first.start, LONGEST_HEAD);
    /* Edits that replace whole lines end at the start of the next line, which does not change. */
    bool leaves_last_line_alone = edits_end == hunk->last.start && is_at_line_start;
    side.unread = diag_source_slice(source, diag_char_start(source->text, start),
                                    leaves_last_line_alone ? edits_end
                                                           : end_of_hunk(canvas, hunk, edits_end));
    side.breaks = line_breaks_of(source);
    hunk->sides[OLD] = hunk->sides[NEW] = side;
    hunk->sides[NEW].is_new = true;
}

/* ---- Blocks ---- */

/* The fields of a diag_row that rows are compared by. */
typedef struct row_key {
    uint64_t hash; /* of its bytes */
    uint64_t look; /* a hash of how it looks on a terminal */
    diag_slice ending;
} row_key;

/* Rows of the old side, and those of the new side that take their place. */
typedef struct patch_block {
    diag_side sides[2];         /* readers that are at the block's first rows */
    int64_t numbers[2];         /* the line numbers of those rows */
    size_t counts[2];           /* how many rows each side has in the block */
    row_key keys[2][LOOKAHEAD]; /* the keys of each side's first rows */
} patch_block;

/* Reads the side's next row into `key`. Returns false if there is none. */
static bool read_row_key(diag_side *side, uint32_t tab_width, row_key *key) {
    diag_row row;
    bool has_row = diag_next_row(side, tab_width, &row);
    *key = (row_key){row.hash, row.look, row.ending};
    return has_row;
}

/* Returns whether two rows are the same line. A missing line ending matches any, because the last
 * line of a file gains one when a line is added after it, and that is not a change to show. */
static bool is_same_line(const row_key *a, const row_key *b) {
    return a->hash == b->hash &&
           (a->ending.size == 0 || b->ending.size == 0 || diag_slice_equals(a->ending, b->ending));
}

/* Returns whether the side has another row. It reads a copy, so the caller's side does not move. */
static bool has_more_rows(diag_side side, uint32_t tab_width) {
    row_key key;
    return read_row_key(&side, tab_width, &key);
}

/* Moves both sides past their next row if that row is the same on both, and returns whether it did.
 * A last row that only gains or loses its line ending is not skipped, because then the ending is
 * the whole change. */
static bool skip_same_line(patch_hunk *hunk, uint32_t tab_width) {
    diag_side old_side = hunk->sides[OLD];
    diag_side new_side = hunk->sides[NEW];
    row_key a;
    row_key b;
    if (!read_row_key(&old_side, tab_width, &a) || !read_row_key(&new_side, tab_width, &b) ||
        !is_same_line(&a, &b))
        return false;
    if (a.ending.size != b.ending.size && !has_more_rows(old_side, tab_width) &&
        !has_more_rows(new_side, tab_width))
        return false;
    hunk->sides[OLD] = old_side;
    hunk->sides[NEW] = new_side;
    hunk->numbers[OLD] += hunk->numbers[OLD] > 0;
    hunk->numbers[NEW] += hunk->numbers[NEW] > 0;
    return true;
}

/* Looks for the row that side `s` has just read among the rows read from the other side. If it is
 * there, this sets the block's counts to end just before those two rows, and returns true. `latest`
 * has the last row read from each side. The two first rows are not compared, since they are what
 * started the block. */
static bool end_block_at_common_row(patch_block *block, size_t s, const row_key latest[2]) {
    size_t other = NEW - s;
    size_t index = block->counts[s] - 1;
    for (size_t i = index == 0; i < diag_min(block->counts[other], LOOKAHEAD + 1); i++) {
        bool is_kept = i < LOOKAHEAD; /* of later rows, only the latest is still known */
        if (is_same_line(&latest[s], is_kept ? &block->keys[other][i] : &latest[other])) {
            block->counts[other] = is_kept ? i : block->counts[other] - 1;
            block->counts[s] = index;
            return true;
        }
    }
    return false;
}

/* Sets the block's `counts` and `keys`. It reads a row from each side in turn, until it finds a row
 * that both sides have or both sides have ended. */
static void measure_block(patch_block *block, uint32_t tab_width) {
    diag_side sides[2] = {block->sides[OLD], block->sides[NEW]};
    row_key latest[2];
    for (size_t s = OLD, sides_ended = 0; sides_ended < 2; s = NEW - s) {
        row_key key;
        sides_ended = read_row_key(&sides[s], tab_width, &key) ? 0 : sides_ended + 1;
        if (sides_ended > 0)
            continue;
        latest[s] = key;
        if (block->counts[s] < LOOKAHEAD)
            block->keys[s][block->counts[s]] = key;
        block->counts[s]++;
        if (end_block_at_common_row(block, s, latest))
            return;
    }
}

/* Skips unchanged lines, fills `block` with the hunk's next block, and moves the hunk past it.
 * Returns false if no more lines of the hunk change. */
static bool next_block(patch_hunk *hunk, uint32_t tab_width, patch_block *block) {
    while (skip_same_line(hunk, tab_width))
        continue;
    for (size_t s = OLD; s <= NEW; s++) {
        block->sides[s] = hunk->sides[s];
        block->numbers[s] = hunk->numbers[s];
        block->counts[s] = 0;
    }
    measure_block(block, tab_width);
    for (size_t s = OLD; s <= NEW; s++) {
        row_key passed;
        for (size_t i = 0; i < block->counts[s]; i++)
            read_row_key(&hunk->sides[s], tab_width, &passed);
        hunk->numbers[s] += hunk->numbers[s] > 0 ? (int64_t)block->counts[s] : 0;
    }
    return block->counts[OLD] + block->counts[NEW] > 0;
}

/* ---- Drawing ---- */

/* An iteration over the rows of a block that are drawn: at most max_rows of the old side, and then
 * as many of the new side. Start with all zeroes. */
typedef struct shown_row {
    size_t s;       /* the side of `row`: OLD or NEW */
    size_t count;   /* how many rows of that side have been read, including `row` */
    diag_side side; /* a reader that is just after `row` */
    diag_row row;
} shown_row;

/* Moves `at` to the next row that is drawn, and returns false after the last. It also tells `how`
 * whether the row could be mistaken for one on the other side, because it looks the same or differs
 * only in its line ending. The difference is then spelt out. */
static bool next_shown_row(const patch_block *block, diag_comparison *how, shown_row *at) {
    while (at->count == diag_min(block->counts[at->s], diag_style_of(how->canvas)->max_rows)) {
        if (at->s++ == NEW)
            return false;
        at->count = 0;
    }
    if (at->count++ == 0)
        at->side = block->sides[at->s];
    diag_next_row(&at->side, how->tab_width, &at->row);
    how->is_alike = how->shows_ending = false;
    const row_key *others = block->keys[NEW - at->s];
    for (size_t i = 0; i < diag_min(block->counts[NEW - at->s], LOOKAHEAD); i++) {
        how->is_alike |= others[i].look == at->row.look && others[i].hash != at->row.hash;
        how->shows_ending |= others[i].hash == at->row.hash;
    }
    return true;
}

/* Returns how many bytes of indentation to cut from every row of the block. That is the indentation
 * that all rows share, if it is deep and some row does not fit. Otherwise it is 0. */
static size_t block_indent_to_cut(const patch_block *block, diag_comparison *how) {
    diag_row first = {.indent = SIZE_MAX};
    bool is_cut = false;
    for (shown_row at = {0}; next_shown_row(block, how, &at);) {
        if (at.row.size == 0)
            continue;
        if (first.indent == SIZE_MAX)
            first = at.row;
        size_t own = diag_min(at.row.indent, at.row.size - 1); /* a row of blanks keeps one */
        first.indent = at.row.blank == first.blank ? diag_min(first.indent, own) : 0;
        is_cut |= diag_pass_over_row(how, &at.row, DIAG_PASS_MEASURE).is_cut;
    }
    size_t cells = is_cut ? first.indent * (first.blank == '\t' ? how->tab_width : 1) : 0;
    return diag_is_deep_indent(cells, how->room) ? first.indent : 0;
}

/* Returns whether the block turns one line of code into one line that has all the old text and
 * more. */
static bool only_gains_text(const patch_block *block) {
    diag_side side = block->sides[OLD];
    diag_side_piece piece = {0};
    bool keeps_code = false;
    while (piece.ending.size == 0 && diag_next_piece(&side, &piece)) {
        if (piece.is_changed &&
            (side.removed.size > 0 || memchr(side.inserted.bytes, '\n', side.inserted.size)))
            return false;
        keeps_code |= diag_trim(piece.text).size > 0;
    }
    return keeps_code && block->counts[OLD] == 1 && block->counts[NEW] == 1;
}

/* Draws one row with its line number and its "-" or "+", and a row of marks below it if that is
 * needed. With `is_drawn_once`, the row stands for both sides and gets the usual bar instead of a
 * sign. Returns how many of the row's changes did not fit. */
static size_t draw_patch_row(diag_comparison *how, const patch_block *block, const shown_row *at,
                             bool is_drawn_once) {
    diag_canvas *canvas = how->canvas;
    int64_t first = block->numbers[at->s];
    how->changed = at->s == OLD ? DIAG_HIGHLIGHT_REMOVED : DIAG_HIGHLIGHT_ADDED;
    how->kept = diag_features_of(canvas)->mark_changes && at->row.keeps_code ? DIAG_HIGHLIGHT_PLAIN
                                                                             : how->changed;
    how->first_cut = is_drawn_once ? DIAG_HIGHLIGHT_SECONDARY : how->changed;
    diag_draw_line_number(canvas, first > 0 ? diag_clamp32((uint64_t)first + at->count - 1) : 0);
    diag_set_highlight(canvas, how->first_cut);
    diag_put_string(canvas->out, is_drawn_once ? diag_bar(canvas) : at->s == OLD ? "-" : "+");
    diag_put_repeated(canvas->out, ' ', at->row.size > 0 || how->shows_ending);
    diag_row_fit fit = diag_pass_over_row(how, &at->row, DIAG_PASS_TEXT);
    diag_end_row(canvas);
    if (fit.has_marks &&
        (fit.needs_marks || (diag_features_of(canvas)->mark_changes && at->row.keeps_code))) {
        diag_begin_gutter_row(canvas, 0);
        diag_pass_over_row(how, &at->row, DIAG_PASS_MARKS);
        diag_end_row(canvas);
    }
    return fit.hidden;
}

/* If the block only adds or removes the newline at the end of the file, this says so in words,
 * since the two rows would look the same. Returns whether it did. */
static bool draw_last_newline_change(diag_canvas *canvas, const patch_block *block) {
    const row_key *before = block->keys[OLD];
    if (block->counts[OLD] != 1 || block->counts[NEW] != 1 ||
        !is_same_line(before, block->keys[NEW]))
        return false;
    diag_begin_footer(canvas, 0, DIAG_HIGHLIGHT_SECONDARY);
    diag_put_string(canvas->out, before->ending.size == 0 ? "adds a" : "removes the");
    DIAG_PUT(canvas->out, " newline at the end of the file");
    diag_end_row(canvas);
    return true;
}

/* Draws the old rows and then the new rows of a block. It first goes over all of them to decide
 * what to cut, so that every row is cut in the same way. Rows and changes that do not fit are
 * replaced by a line that counts them. */
static void draw_block(diag_canvas *canvas, const patch_hunk *hunk, const patch_block *block) {
    size_t max_rows = diag_style_of(canvas)->max_rows;
    diag_comparison how = {canvas, patch_room(canvas), diag_style_of(canvas)->tab_width,
                           .from = hunk->source->text.bytes + hunk->start};
    how.indent = block_indent_to_cut(block, &how);
    for (shown_row at = {0}; next_shown_row(block, &how, &at);)
        diag_narrow_to_changes(&how, &at.row);
    bool is_drawn_once = diag_features_of(canvas)->insertion_once && only_gains_text(block);
    size_t hidden[2] = {0, 0};
    for (shown_row at = {.s = is_drawn_once ? NEW : OLD}; next_shown_row(block, &how, &at);) {
        hidden[at.s] += draw_patch_row(&how, block, &at, is_drawn_once);
        if (at.count == max_rows)
            diag_draw_left_out(canvas, 0, "... ", block->counts[at.s] - max_rows, "row");
    }
    diag_draw_left_out(canvas, 0, "", diag_max(hidden[OLD], hidden[NEW]), "difference");
}

/* Draws a row that has only the gutter. */
static void draw_empty_row(diag_canvas *canvas) {
    diag_draw_line_number(canvas, 0);
    diag_put_string(canvas->out, diag_bar(canvas));
    diag_end_row(canvas);
}

/* Draws at most max_labels blocks, and then counts the blocks and edits that were left out. A block
 * in another file than the previous one, or than the report, gets a line that names its file. */
void diag_draw_patch(diag_canvas *canvas, const diag_fix *fix) {
    const diag_style *style = diag_style_of(canvas);
    const diag_source *source = diag_source_of(fix->report->loc);
    const char *file = diag_loc_start(fix->report->loc, DIAG_UNIT_BYTE).file;
    int64_t shift = 0;
    size_t index = 0;
    size_t blocks = 0;
    bool follows_removal = false;
    patch_hunk hunk;
    for (; index < fix->edits.count && blocks < style->max_labels;
         index = hunk.sides[OLD].end_edit) {
        diag_position at = diag_loc_start(diag_fix_edit(fix, index)->loc, style->column_unit);
        bool is_elsewhere =
            diag_source_of(diag_fix_edit(fix, index)->loc) != source || strcmp(at.file, file) != 0;
        plan_hunk(&hunk, canvas, fix, index, is_elsewhere ? 0 : shift);
        for (patch_block block; next_block(&hunk, style->tab_width, &block); is_elsewhere = false) {
            if (is_elsewhere) {
                diag_draw_elsewhere(canvas, at, 0, diag_string(""));
                file = at.file;
                source = hunk.source;
                shift = 0;
            }
            /* A "-" row and a "+" row of two blocks were not compared, so they must not touch. */
            if (follows_removal && block.counts[OLD] == 0 && !is_elsewhere &&
                blocks < style->max_labels)
                draw_empty_row(canvas);
            follows_removal = block.counts[NEW] == 0;
            if (blocks++ < style->max_labels && !draw_last_newline_change(canvas, &block))
                draw_block(canvas, &hunk, &block);
            shift += (int64_t)block.counts[NEW] - (int64_t)block.counts[OLD];
        }
    }
    diag_draw_left_out(canvas, 0, "", blocks - diag_min(blocks, style->max_labels), "difference");
    diag_draw_left_out(canvas, 0, "", fix->edits.count - index, "edit");
}

/* The estimate is the highest edited line plus all the lines that the fix adds. */
uint32_t diag_patch_last_number(const diag_fix *fix) {
    uint64_t added = 0;
    size_t highest = 0;
    for (size_t i = 0; i < fix->edits.count; i++) {
        const diag_edit *edit = diag_fix_edit(fix, i);
        for (size_t at = 0; at < edit->size; at++)
            added += edit->text[at] == '\n';
        highest = diag_max(highest, diag_loc_end(edit->loc, DIAG_UNIT_BYTE).line);
    }
    return diag_clamp32(highest + added);
}
