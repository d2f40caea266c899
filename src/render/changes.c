/* Finds the changes between an old and a new text, and reads either text in pieces. changes.h
 * explains the terms.
 *
 * The edits of a fix already say roughly where the texts differ, but one edit may replace much
 * more than it changes. So each edit is narrowed in two steps. First the start and the end that
 * its old and new text share are removed. Then what remains is split into separate changes
 * wherever the two texts agree again for a few bytes. Replacing "f(a, size, b)" by "f(x, size,
 * y)" thus gives two changes, "a" to "x" and "b" to "y". */
#include "render/changes.h"

#include "render/reveal.h"

/* Two changes are separate if at least SHORTEST_MATCH equal bytes lie between them. After a long
 * change, up to LONGEST_MATCH bytes are needed, because a short match far away is likely to be a
 * coincidence. */
enum { SHORTEST_MATCH = 4, LONGEST_MATCH = 32 };

/* ---- Differences ---- */

/* Returns the size of the first unit of `text`, which must not be empty. A unit is what a change
 * never splits: a grapheme cluster or a CRLF. */
static size_t unit_size(diag_slice text) {
    if (text.size > 1 && (unsigned char)(text.bytes[0] | text.bytes[1]) < 0x80)
        return text.bytes[0] == '\r' && text.bytes[1] == '\n' ? 2 : 1;
    return diag_next_cluster(text).size;
}

/* Returns the first boundary between units of `text` that is at or after `offset`. */
static size_t round_up_to_unit(diag_slice text, size_t offset) {
    size_t at = 0;
    while (at < offset)
        at += unit_size(diag_slice_from(text, at));
    return at;
}

/* Removes from both texts the whole units that they start with in common. */
static void drop_common_start(diag_slice *a, diag_slice *b) {
    while (a->size > 0 && b->size > 0) {
        size_t size = unit_size(*a);
        if (size != unit_size(*b) || memcmp(a->bytes, b->bytes, size) != 0)
            return;
        *a = diag_slice_from(*a, size);
        *b = diag_slice_from(*b, size);
    }
}

/* Shortens `a` to its first `a_end` bytes and `b` to its first `b_end`, and then removes the end
 * that the two have in common. Both are rounded up again to whole units. At least one of them
 * keeps some text, unless both were empty. */
static void cut_before_common_end(diag_slice *a, size_t a_end, diag_slice *b, size_t b_end) {
    for (; a_end > 0 && b_end > 0 && a->bytes[a_end - 1] == b->bytes[b_end - 1]; b_end--)
        a_end--;
    /* Give back the same number of common bytes to both, to finish a unit that was split. */
    size_t more =
        diag_max(round_up_to_unit(*a, a_end) - a_end, round_up_to_unit(*b, b_end) - b_end);
    more += a_end + b_end + more == 0; /* they differ further into their first cluster */
    a->size = round_up_to_unit(*a, diag_min(a->size, a_end + more));
    b->size = round_up_to_unit(*b, diag_min(b->size, b_end + more));
}

/* Returns true if `a` at offset `i` and `b` at offset `j` have the same `size` bytes. */
static bool match_at(diag_slice a, size_t i, diag_slice b, size_t j, size_t size) {
    return i + size <= a.size && j + size <= b.size && a.bytes[i] == b.bytes[j] &&
           memcmp(a.bytes + i, b.bytes + j, size) == 0;
}

/* Shortens two texts that differ at their start to just that first difference, by finding a pair
 * of offsets at which they agree again. If there is no such pair, they stay whole.
 *
 * `far` is the larger offset of the pair, and may be in either text; `near` is the smaller.
 * Small values of `far` are tried first, and for each, the closest `near` first. Past
 * LONGEST_MATCH, `far` grows by a quarter at each step, which keeps the cost linear in the size
 * of the difference. */
static void cut_to_first_difference(diag_slice *a, diag_slice *b) {
    size_t longer = a->size > 0 && b->size > 0 ? diag_max(a->size, b->size) : 0;
    for (size_t far = 1; far < longer; far += far < LONGEST_MATCH ? 1 : far / 4) {
        size_t size = diag_min(SHORTEST_MATCH + far / 8, LONGEST_MATCH);
        for (size_t near = far + 1; near-- > 0;) {
            bool is_far_in_a = match_at(*a, far, *b, near, size);
            if (is_far_in_a || match_at(*a, near, *b, far, size)) {
                cut_before_common_end(a, is_far_in_a ? far : near, b, is_far_in_a ? near : far);
                return;
            }
        }
    }
}

/* Advances `old_text` and `new_text` to the next point at which they differ, moving on to later
 * edits when the current one is used up. Returns false if nothing else differs. */
static bool find_unequal_text(diag_side *side) {
    for (;;) {
        drop_common_start(&side->old_text, &side->new_text);
        if (!side->is_trimmed)
            cut_before_common_end(&side->old_text, side->old_text.size, &side->new_text,
                                  side->new_text.size);
        side->is_trimmed = true;
        if (side->old_text.size > 0 || side->new_text.size > 0)
            return true;
        if (side->edit == side->end_edit)
            return false;
        const diag_edit *edit = diag_fix_edit(side->fix, side->edit++);
        side->old_text =
            diag_source_slice(diag_source_of(edit->loc), edit->loc.start, edit->loc.end);
        side->new_text = diag_edit_text(edit);
        side->is_trimmed = false;
    }
}

/* Finds the next change, and stores it in `removed` and `inserted`, with the unchanged text
 * before it in `kept`. If there is no further change, `kept` gets all of the remaining text. */
static void find_next_change(diag_side *side) {
    side->has_change = find_unequal_text(side);
    side->taken = 0;
    side->removed = side->old_text;
    side->inserted = side->new_text;
    cut_to_first_difference(&side->removed, &side->inserted);
    side->kept = side->unread;
    if (side->has_change)
        side->kept.size = (size_t)(side->old_text.bytes - side->unread.bytes);
    side->unread = diag_slice_from(side->unread, side->kept.size + side->removed.size);
    side->old_text = diag_slice_from(side->old_text, side->removed.size);
    side->new_text = diag_slice_from(side->new_text, side->inserted.size);
}

/* ---- Rows ---- */

/* Returns `text` up to its first line break as a piece, or all of `text` if it has none.
 * `breaks` says what counts as a line break. */
static diag_side_piece first_piece(diag_slice text, diag_breaks breaks, bool is_changed) {
    for (size_t at = 0; breaks != DIAG_BREAK_NEVER && at < text.size; at++) {
        char c = text.bytes[at];
        bool is_crlf = c == '\r' && at + 1 < text.size && text.bytes[at + 1] == '\n';
        if (c == '\n' || is_crlf || (c == '\r' && breaks == DIAG_BREAK_AT_CR))
            return (diag_side_piece){{text.bytes, at}, {text.bytes + at, 1U + is_crlf}, is_changed};
    }
    return (diag_side_piece){text, {"", 0}, is_changed};
}

/* A side alternates between the kept text before a change and its own half of that change.
 * Either may span several rows, and then takes several calls. */
bool diag_next_piece(diag_side *side, diag_side_piece *piece) {
    /* In the old text, which is the source, a lone CR always ends a line. */
    diag_breaks in_source = side->breaks == DIAG_BREAK_NEVER ? DIAG_BREAK_NEVER : DIAG_BREAK_AT_CR;
    if (side->kept.size == 0 && !side->has_change)
        find_next_change(side);
    if (side->kept.size > 0) {
        *piece = first_piece(side->kept, in_source, false);
        side->kept = diag_slice_from(side->kept, piece->text.size + piece->ending.size);
        return true;
    }
    if (!side->has_change)
        return false;
    diag_slice change = side->is_new ? side->inserted : side->removed;
    *piece = first_piece(diag_slice_from(change, side->taken),
                         side->is_new ? side->breaks : in_source, true);
    side->taken += piece->text.size + piece->ending.size;
    side->has_change = side->taken < change.size;
    return true;
}

/* Updates the measurements and hashes of `row` for one more character. */
static void add_to_row(diag_row *row, diag_slice character, uint32_t tab_width) {
    uint32_t code = diag_decode(character).code;
    bool is_blank = code == ' ' || (code == '\t' && tab_width > 0);
    row->hash = diag_hash_number(row->hash + 1, code);
    if (!is_blank && !diag_is_invisible(code))
        row->look = diag_hash_number(row->look + row->width, code);
    row->width = diag_is_printable_ascii(character.bytes[0])
                     ? row->width + 1
                     : diag_fit(character, row->width, SIZE_MAX, (diag_tabs){tab_width, false}).x;
    if (row->size == 0)
        row->blank = character.bytes[0];
    /* Each of these two counts grows only while it still equals the size of the row so far. */
    row->indent += is_blank && row->indent == row->size && character.bytes[0] == row->blank;
    row->first_code += is_blank && row->first_code == row->size;
    row->size += character.size;
    row->ends_with_space = code == ' ';
}

bool diag_next_row(diag_side *side, uint32_t tab_width, diag_row *row) {
    *row = (diag_row){.side = *side, .ending = {"", 0}};
    for (diag_side_piece piece; row->ending.size == 0 && diag_next_piece(side, &piece);) {
        for (size_t at = 0, size; at < piece.text.size; at += size) {
            size = diag_decode(diag_slice_from(piece.text, at)).size;
            add_to_row(row, (diag_slice){piece.text.bytes + at, size}, tab_width);
        }
        row->changes += piece.is_changed;
        row->keeps_code |= !piece.is_changed && diag_trim(piece.text).size > 0;
        row->ending = piece.ending;
    }
    return row->size > 0 || row->ending.size > 0;
}
