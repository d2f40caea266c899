/* Draws a fix as the lines before and after it:
 *
 *     6 -         _ => b,
 *     6 +         _ => transpose(b),
 */
#include "render/canvas.h"
#include "render/rows.h"

/* Edits that are drawn together, since each starts on the line where the one before ends. */
typedef struct patch_hunk {
    const diag_fix *fix;
    size_t first_edit, edit_count;
    const diag_source *source;
    const diag_mapping *mapping;
    diag_line first, last; /* the lines where the edits start and end */
    uint32_t start;        /* the first offset shown; after first.start if the line is cut */
    bool omits_last_line;  /* it is untouched, or is the empty line after a last newline */
} patch_hunk;

/* Writes the rows of one side of a hunk. */
typedef struct patch_side {
    diag_canvas *canvas;
    char sign;            /* '-' or '+' */
    uint32_t number;      /* the line number of this row */
    size_t x, rows;       /* the next cell in this row, and the rows before it */
    bool is_open, is_cut; /* this row has been begun; it has run out of room */
} patch_side;

/* A row keeps room for a cut mark, since it is written before its length is known. */
static size_t patch_room(const diag_canvas *canvas) {
    return diag_room_after(canvas, diag_gutter_width(canvas)) - DIAG_CUT_WIDTH;
}

static bool is_side_full(const patch_side *side) {
    return side->rows >= diag_style_of(side->canvas)->max_rows;
}

static void open_side_row(patch_side *side) {
    if (!side->is_open && !is_side_full(side)) {
        diag_draw_line_number(side->canvas, side->number);
        diag_set_highlight(side->canvas,
                           side->sign == '-' ? DIAG_HIGHLIGHT_REMOVED : DIAG_HIGHLIGHT_ADDED);
        diag_put_char(side->canvas->out, side->sign);
    }
    side->is_open = true;
}

static void add_to_side(patch_side *side, diag_slice text) {
    if (text.size == 0)
        return;
    bool is_first = !side->is_open;
    open_side_row(side);
    if (is_side_full(side) || side->is_cut)
        return;
    diag_tabs tabs = {diag_style_of(side->canvas)->tab_width, false};
    size_t size = diag_fit(text, side->x, patch_room(side->canvas), tabs).size;
    diag_put_repeated(side->canvas->out, ' ', is_first);
    side->x =
        diag_put_expanded(side->canvas->out, (diag_slice){text.bytes, size}, side->x, tabs.width);
    side->is_cut = size < text.size;
    if (side->is_cut)
        diag_draw_cut(side->canvas);
}

static void end_side_row(patch_side *side) {
    open_side_row(side);
    if (!is_side_full(side))
        diag_end_row(side->canvas);
    side->number += side->number > 0;
    side->rows++;
    side->x = 0;
    side->is_open = side->is_cut = false;
}

static void draw_left_out(diag_canvas *canvas, const char *prefix, size_t count, const char *noun) {
    diag_count_text text;
    diag_begin_footer(canvas, 0, NULL, DIAG_HIGHLIGHT_SECONDARY);
    diag_put(canvas->out, diag_say_left_out(&text, prefix, count, noun));
    diag_end_row(canvas);
}

static patch_side begin_side(diag_canvas *canvas, const patch_hunk *hunk, char sign,
                             int64_t shift) {
    int64_t number = diag_mapped_line(hunk->mapping, hunk->first.number) + shift;
    patch_side side = {
        .canvas = canvas, .sign = sign, .number = number > 0 ? diag_clamp32((uint64_t)number) : 0};
    if (hunk->start > hunk->first.start)
        add_to_side(&side, diag_string(DIAG_CUT_MARK));
    return side;
}

/* Returns how many rows the side has, shown or not. */
static size_t end_side(patch_side *side) {
    size_t most = diag_style_of(side->canvas)->max_rows;
    if (side->is_open)
        end_side_row(side);
    if (side->rows > most)
        draw_left_out(side->canvas, "... ", side->rows - most, "row");
    return side->rows;
}

static size_t draw_old_side(diag_canvas *canvas, const patch_hunk *hunk) {
    patch_side side = begin_side(canvas, hunk, '-', 0);
    size_t rows = hunk->last.number - hunk->first.number + !hunk->omits_last_line;
    for (diag_line line = hunk->first; side.rows < rows && !is_side_full(&side);) {
        if (side.rows > 0)
            line = diag_line_after(hunk->source, line);
        add_to_side(&side,
                    diag_source_slice(hunk->source, diag_max(line.start, hunk->start), line.end));
        end_side_row(&side);
    }
    side.rows = rows;
    return end_side(&side);
}

static void add_inserted_text(patch_side *side, diag_slice text) {
    while (text.size > 0) {
        diag_slice row = diag_take_row(&text, SIZE_MAX);
        add_to_side(side, row);
        if (row.bytes + row.size != text.bytes)
            end_side_row(side);
    }
}

static size_t draw_new_side(diag_canvas *canvas, const patch_hunk *hunk, int64_t shift) {
    patch_side side = begin_side(canvas, hunk, '+', shift);
    uint32_t kept = hunk->start;
    for (size_t i = 0; i < hunk->edit_count; i++) {
        const diag_edit *edit = diag_fix_edit(hunk->fix, hunk->first_edit + i);
        add_to_side(&side, diag_source_slice(hunk->source, kept, edit->loc.start));
        add_inserted_text(&side, (diag_slice){edit->text, edit->size});
        kept = edit->loc.end;
    }
    if (!hunk->omits_last_line) {
        add_to_side(&side, diag_source_slice(hunk->source, kept, hunk->last.end));
        if (hunk->last.end < hunk->source->text.size)
            end_side_row(&side);
    }
    return end_side(&side);
}

static bool has_room_for(const diag_canvas *canvas, const diag_source *source, uint32_t start,
                         uint32_t end, size_t cells) {
    return diag_fits(diag_source_slice(source, start, end), cells,
                     (diag_tabs){diag_style_of(canvas)->tab_width, false});
}

/* On a long line, an edit that is far from the last gets rows of its own. */
static bool continues_hunk(const diag_canvas *canvas, const patch_hunk *hunk,
                           const diag_edit *edit) {
    if (!edit || diag_source_of(edit->loc) != hunk->source || edit->loc.start > hunk->last.end)
        return false;
    uint32_t start = (uint32_t)diag_max(hunk->start, hunk->last.start);
    return has_room_for(canvas, hunk->source, start, edit->loc.start, patch_room(canvas) * 3 / 4) ||
           has_room_for(canvas, hunk->source, start, hunk->last.end, patch_room(canvas));
}

static uint32_t first_shown_offset(const diag_canvas *canvas, const patch_hunk *hunk,
                                   const diag_edit *edit) {
    diag_line line = hunk->first;
    size_t room = patch_room(canvas);
    if (has_room_for(canvas, hunk->source, line.start, edit->loc.start, room / 2) ||
        has_room_for(canvas, hunk->source, line.start, line.end, room - diag_min(room, edit->size)))
        return line.start;
    return diag_reach_back(hunk->source, line, line.start,
                           diag_cluster_start(hunk->source, line, edit->loc.start), room / 3,
                           diag_style_of(canvas)->tab_width);
}

/* Whether the new text is at the start of a line after `edit`. `was_between` says whether it was
 * at `kept`, the end of the edit before. */
static bool is_between_lines(const diag_edit *edit, uint32_t kept, bool was_between) {
    if (edit->size > 0)
        return edit->text[edit->size - 1] == '\n';
    return was_between && edit->loc.start == kept;
}

static patch_hunk plan_hunk(const diag_canvas *canvas, const diag_fix *fix, size_t index) {
    const diag_edit *edit = diag_fix_edit(fix, index);
    const diag_origin *origin = edit->loc.origin; /* an edit is never nowhere */
    patch_hunk hunk = {.fix = fix, .first_edit = index, .source = origin->source};
    hunk.mapping = diag_mapping_at(hunk.source, edit->loc.start);
    hunk.first = diag_line_at(hunk.source, edit->loc.start);
    hunk.start = first_shown_offset(canvas, &hunk, edit);
    uint32_t kept = hunk.first.start;
    bool is_between = true;
    do {
        edit = diag_fix_edit(fix, index + hunk.edit_count++);
        is_between = is_between_lines(edit, kept, is_between);
        kept = edit->loc.end;
        hunk.last = diag_line_at(hunk.source, edit->loc.end);
    } while (continues_hunk(canvas, &hunk, diag_fix_edit(fix, index + hunk.edit_count)));
    hunk.omits_last_line =
        kept == hunk.last.start && (is_between || kept == hunk.source->text.size);
    return hunk;
}

static bool is_word(diag_slice text) {
    for (size_t i = 0; i < text.size; i++) {
        char c = text.bytes[i];
        if (!diag_is_letter(c) && !diag_is_digit(c) && (unsigned char)c < 0x80 &&
            (c == '\0' || !strchr("_-.$%@", c)))
            return false;
    }
    return text.size > 0;
}

/* Returns the new word if the fix only swaps the marked one, and else an empty slice. */
static diag_slice swapped_word(const diag_fix *fix) {
    const diag_edit *edit = diag_fix_edit(fix, 0);
    diag_slice word = {edit->text, edit->size};
    bool is_swap = fix->edits.count == 1 && diag_loc_equals(edit->loc, fix->report->loc) &&
                   is_word(word) && is_word(diag_loc_text(edit->loc));
    return is_swap ? word : diag_string("");
}

void diag_draw_fix_title(diag_canvas *canvas, const diag_fix *fix, size_t indent) {
    diag_slice word = swapped_word(fix);
    diag_draw_message(canvas, fix->title, NULL, DIAG_HIGHLIGHT_PLAIN, indent);
    if (diag_slice_find(fix->title, word) == DIAG_NONE) {
        DIAG_PUT(canvas->out, ": '");
        diag_put_escaped(canvas->out, word);
        DIAG_PUT(canvas->out, "'");
    }
    diag_end_row(canvas);
}

void diag_draw_patch(diag_canvas *canvas, const diag_fix *fix) {
    if (swapped_word(fix).size > 0)
        return;
    const diag_style *style = diag_style_of(canvas);
    const diag_source *source = diag_source_of(fix->report->loc);
    const char *file = diag_loc_start(fix->report->loc, DIAG_UNIT_BYTE).file;
    int64_t shift = 0; /* the lines that earlier hunks have added to this file */
    size_t index = 0;
    for (size_t hunks = 0; index < fix->edits.count && hunks < style->max_labels; hunks++) {
        patch_hunk hunk = plan_hunk(canvas, fix, index);
        diag_position at = diag_loc_start(diag_fix_edit(fix, index)->loc, style->column_unit);
        if (hunk.source != source || strcmp(at.file, file) != 0) {
            diag_draw_elsewhere(canvas, at);
            file = at.file;
            source = hunk.source;
            shift = 0;
        }
        size_t old_rows = draw_old_side(canvas, &hunk);
        shift += (int64_t)draw_new_side(canvas, &hunk, shift) - (int64_t)old_rows;
        index += hunk.edit_count;
    }
    if (index < fix->edits.count)
        draw_left_out(canvas, "", fix->edits.count - index, "edit");
}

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
