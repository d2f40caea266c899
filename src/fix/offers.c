/* Collects the fixes of a capture, works out what kind of edit each one has, and sorts all the
 * edits into the order of the text. offers.h defines the terms. */
#include "fix/offers.h"

#include "base/search.h"
#include "engine/engine.h"

#include <stdlib.h>

/* Returns the first fix that is confident enough among those of `owner` and its notes, or NULL.
 * `owner` is a report or a cause. The causes below it are passed over, since they have their own
 * fixes. */
static const diag_fix *first_confident_fix(const diag_report *owner, diag_confidence at_least) {
    for (const diag_report *node = owner; node;) {
        if (node != owner && node->role == DIAG_ROLE_CAUSE) {
            node = diag_report_after(owner, node);
            continue;
        }
        for (const diag_fix *fix = NULL; (fix = diag_report_next_fix(node, fix)) != NULL;)
            if (fix->confidence >= at_least)
                return fix;
        node = diag_report_next(owner, node);
    }
    return NULL;
}

/* Fills `offers->fixes`, and counts their edits. Each report offers one fix, and so does each
 * cause, which was once a report of its own. Returns false if allocation fails. */
static bool gather_fixes(diag_offers *offers, const diag_capture *capture,
                         diag_confidence at_least) {
    diag_array fixes = {0};
    DIAG_EACH_CAPTURED (tree, capture) {
        const diag_report *root = &tree->root;
        for (const diag_report *node = root; node; node = diag_report_next(root, node)) {
            bool is_owner = node == root || node->role == DIAG_ROLE_CAUSE;
            const diag_fix *fix = is_owner ? first_confident_fix(node, at_least) : NULL;
            if (!fix)
                continue;
            diag_offered_fix offer = {.report = root, .fix = fix, .edit_count = fix->edits.count};
            if (!diag_arena_push(offers->arena, &fixes, &offer, sizeof offer))
                return false;
            offers->edit_count += offer.edit_count;
        }
    }
    offers->fixes = fixes.items;
    offers->fix_count = fixes.count;
    return true;
}

/* ---- What kind of edit each is ---- */

/* Sets the edit's `placement` and `is_set_apart`, from its text and from whether it is at the start
 * or end of a line. */
static void classify_insertion(diag_offered_edit *offered) {
    const diag_source *source = diag_source_of(offered->edit.loc);
    diag_slice text = diag_edit_text(&offered->edit);
    size_t at = offered->edit.loc.start;
    offered->placement = DIAG_IN_LINE;
    if (!diag_is_insertion(&offered->edit) || text.size == 0)
        return;
    bool starts_line =
        at == source->bom_size || diag_is_line_break(source->real_text.bytes[at - 1]);
    bool ends_line =
        at == source->real_text.size || diag_is_line_break(source->real_text.bytes[at]);
    if (starts_line && diag_is_line_break(text.bytes[text.size - 1]))
        offered->placement = DIAG_LINES_ABOVE;
    else if (ends_line && diag_is_line_break(text.bytes[0]))
        offered->placement = DIAG_LINES_BELOW;
    offered->is_set_apart = diag_is_blank(text.bytes[0]) || (starts_line && ends_line);
}

/* The insertions of one fix at one offset must keep the order of the calls, but they will be sorted
 * by placement. If the two orders differ, as for "use " followed by "a\n", the insertions are
 * really parts of one text. This gives them all the same placement. */
static void keep_insertions_in_order(diag_offered_edit *edits, size_t count) {
    for (size_t first = 0, end = 1; first < count; first = end++) {
        bool is_in_order = true;
        for (; end < count && diag_edit_compare(&edits[first].edit, &edits[end].edit) == 0; end++)
            is_in_order &= edits[end - 1].placement <= edits[end].placement;
        for (size_t i = first; i < end && !is_in_order; i++)
            edits[i].placement = DIAG_IN_LINE;
    }
}

/* Returns whether `is_wanted` holds for some byte of `text`. */
static bool has_any_byte(diag_slice text, bool (*is_wanted)(char)) {
    for (size_t i = 0; i < text.size; i++)
        if (is_wanted(text.bytes[i]))
            return true;
    return false;
}

enum { CLOSES = 1, OPENS = 2 };

/* Estimates whether text closes or opens a bracket that is outside it. The result has CLOSES if the
 * first bracket is a closing one, and OPENS if the last is an opening one. So "f(" gives OPENS,
 * "f(x)" gives 0, and ") + (" gives both. */
static unsigned unmatched_brackets(diag_slice text) {
    unsigned first = 0;
    unsigned last = 0;
    for (const char *c = text.bytes; c < text.bytes + text.size; c++) {
        if (diag_is_one_of(*c, "([{)]}"))
            last = strchr("([{", *c) ? OPENS : CLOSES;
        first = first ? first : last;
    }
    return (first & CLOSES) | (last & OPENS);
}

/* Returns whether the edit is an insertion with a line break, if `has_lines`, or else an insertion
 * without one. */
static bool is_insertion_of_kind(const diag_edit *edit, bool has_lines) {
    return diag_is_insertion(edit) &&
           has_any_byte(diag_edit_text(edit), diag_is_line_break) == has_lines;
}

/* Marks a fix's insertions as a wrap if they are at different offsets, because they may be a pair
 * such as "begin" and "end" in a language that we do not know. They are not a pair if they all add
 * the same word, as "self." before each use of a name does. One call looks only at the insertions
 * that have a line break, or only at those that have none. */
static void mark_unknown_pairs(diag_offered_edit *edits, size_t count, bool has_lines) {
    const diag_edit *first = NULL;
    bool is_spread = false;
    bool is_one_word = true;
    for (size_t i = 0; i < count; i++) {
        const diag_edit *edit = &edits[i].edit;
        if (!is_insertion_of_kind(edit, has_lines))
            continue;
        first = first ? first : edit;
        is_spread |= edit->loc.start != first->loc.start;
        is_one_word &= diag_slice_equals(diag_edit_text(edit), diag_edit_text(first)) &&
                       has_any_byte(diag_edit_text(edit), diag_is_letter);
    }
    for (size_t i = 0; i < count && is_spread && !is_one_word; i++)
        edits[i].is_in_wrap |= is_insertion_of_kind(&edits[i].edit, has_lines);
}

/* Sets `is_in_wrap` and `wrap_end` for the edits that one fix makes in one file. Besides the
 * unknown pairs, an edit is in a wrap if it changes which brackets are left unmatched. A single
 * edit is never a wrap. */
static void mark_wrap(diag_offered_edit *edits, size_t count) {
    diag_offered_edit *first = NULL;
    mark_unknown_pairs(edits, count, false);
    mark_unknown_pairs(edits, count, true);
    for (diag_offered_edit *at = edits; at < edits + count && count > 1; at++) {
        at->is_in_wrap |= unmatched_brackets(diag_edit_text(&at->edit)) !=
                          unmatched_brackets(diag_loc_real_text(at->edit.loc));
        if (at->is_in_wrap) {
            first = first ? first : at;
            first->wrap_end = at;
        }
    }
}

/* Fills `offer->edits` with classified copies of the fix's edits, numbered from `number`. Each copy
 * is moved to the source that represents its file, so that edits made through two sources of one
 * file meet. Returns false if allocation fails. */
static bool prepare_offered_edits(diag_offers *offers, diag_offered_fix *offer, size_t number) {
    diag_offered_edit *edits = offer->edits;
    size_t count = offer->edit_count;
    for (size_t i = 0; i < count; i++) {
        diag_edit edit = *diag_fix_edit(offer->fix, i);
        const diag_source *file =
            diag_file_of(offers->arena, &offers->files, diag_source_of(edit.loc));
        if (!file)
            return false;
        edit.loc.origin = &file->origin;
        edits[i] =
            (diag_offered_edit){.edit = edit, .number = number + i, .is_whole_fix = count == 1};
        classify_insertion(&edits[i]);
        offers->by_rank[number + i] = &edits[i];
    }
    keep_insertions_in_order(edits, count);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && edits[end].edit.loc.origin == edits[first].edit.loc.origin)
            end++;
        mark_wrap(edits + first, end - first);
    }
    return true;
}

/* ---- The order of the text ---- */

/* Orders edits by span and then by placement. The result is 0 for edits of one slot. */
static int compare_slots(const diag_offered_edit *a, const diag_offered_edit *b) {
    int order = diag_edit_compare(&a->edit, &b->edit);
    return order != 0 ? order : diag_order(a->placement, b->placement);
}

/* Orders pointers to edits for qsort. Within a slot, the earlier report comes first. */
static int compare_offered_edits(const void *left, const void *right) {
    const diag_offered_edit *a = *(diag_offered_edit *const *)left;
    const diag_offered_edit *b = *(diag_offered_edit *const *)right;
    int order = compare_slots(a, b);
    return order != 0 ? order : diag_order(a->number, b->number);
}

/* The test for diag_partition_point. `ranked` points to an item of `by_rank`. */
static bool is_in_earlier_slot(const void *ranked, const void *edit) {
    return compare_slots(*(diag_offered_edit *const *)ranked, edit) < 0;
}

size_t diag_rank_at(const diag_offers *offers, diag_loc loc, diag_placement placement) {
    diag_offered_edit edit = {.edit.loc = {loc.origin, loc.start, loc.start},
                              .placement = placement};
    return diag_partition_point(offers->by_rank, offers->edit_count, sizeof(diag_offered_edit *),
                                is_in_earlier_slot, &edit);
}

/* Sorts `by_rank`, and sets the `rank` and `slot` of each edit. */
static void sort_edits(diag_offers *offers) {
    diag_offered_edit **by_rank = offers->by_rank;
    qsort(by_rank, offers->edit_count, sizeof(diag_offered_edit *), compare_offered_edits);
    for (size_t i = 0; i < offers->edit_count; i++) {
        bool is_first = i == 0 || compare_slots(by_rank[i - 1], by_rank[i]) != 0;
        by_rank[i]->rank = i;
        by_rank[i]->slot = is_first ? i : by_rank[i - 1]->slot;
    }
}

bool diag_gather_offers(diag_offers *offers, diag_arena *arena, const diag_capture *capture,
                        diag_confidence at_least) {
    *offers = (diag_offers){.arena = arena};
    if (!gather_fixes(offers, capture, at_least))
        return false;
    diag_offered_edit *edits = diag_arena_array(arena, offers->edit_count, sizeof *edits);
    offers->by_rank = diag_arena_array(arena, offers->edit_count, sizeof(diag_offered_edit *));
    if (!edits || !offers->by_rank)
        return false;
    for (size_t i = 0, number = 0; i < offers->fix_count; number += offers->fixes[i++].edit_count) {
        offers->fixes[i].edits = edits + number;
        if (!prepare_offered_edits(offers, &offers->fixes[i], number))
            return false;
    }
    sort_edits(offers);
    return true;
}
