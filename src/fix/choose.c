/* Decides which of the offered fixes apply. It goes through them in the order of the reports, and
 * takes each one unless it clashes with a fix that is already taken. offers.h defines "rank",
 * "slot" and "wrap", and docs/fix-rules.md lists the rules for users.
 *
 * The library does not know the language, so it is cautious. A fix that is skipped by mistake is
 * offered again when the new text is checked, but a wrong edit stays. */
#include "fix/offers.h"

/* What the taken fixes have put into one slot of insertions, or next to it. */
typedef struct slot_state {
    bool is_used;           /* it has a taken insertion */
    bool has_wrap;          /* a taken insertion is part of a wrap */
    bool has_touching;      /* must_touch_old_text is true for a taken insertion */
    bool has_attached;      /* a taken insertion continues the text before it, as ";" does */
    bool has_set_apart;     /* a taken insertion in a line starts with a blank, as " // x" does */
    bool precedes_deletion; /* a taken edit deletes the word or sign just after the slot */
    bool follows_deletion;  /* a taken edit deletes the word or sign just before the slot */
} slot_state;

typedef struct fix_chooser {
    diag_offers *offers;
    diag_table applied;    /* of diag_offered_fix: the taken fixes, by all their edits */
    diag_table insertions; /* of diag_offered_edit: the insertions to make, by slot and text */

    /* These arrays are indexed by rank. The flags are bytes so that memchr can search them. */
    unsigned char *is_made;       /* the edit will be made */
    unsigned char *is_taken_wrap; /* the edit is part of a wrap in a taken fix */
    unsigned char *is_covered;    /* the edit starts inside text that a taken edit replaces */
    slot_state *slots;            /* only the item at a slot's first rank is used */
} fix_chooser;

/* ---- Edits that overlap ---- */

/* Returns how many edits start inside the text that `edit` replaces. They are the ones that
 * directly follow it in rank. */
static size_t count_edits_inside(const fix_chooser *chooser, const diag_offered_edit *edit) {
    if (diag_is_insertion(&edit->edit))
        return 0;
    return diag_rank_at(chooser->offers, diag_loc_after(edit->edit.loc), DIAG_LINES_ABOVE) -
           edit->rank - 1;
}

/* Returns whether `edit` starts inside a taken edit, or a taken edit starts inside `edit`. */
static bool overlaps_taken(const fix_chooser *chooser, const diag_offered_edit *edit) {
    return chooser->is_covered[edit->rank] ||
           memchr(chooser->is_made + edit->rank + 1, 1, count_edits_inside(chooser, edit));
}

/* ---- Insertions that touch deleted text ---- */

/* Returns the slot of the in-line insertions just before a deletion, or with `is_after` just after
 * it. Returns NULL if no fix inserts there, if `edit` is not a pure deletion, or if the deleted
 * text has white space at that end, since an insertion does not attach to white space. */
static slot_state *slot_touching_deletion(const fix_chooser *chooser, const diag_edit *edit,
                                          bool is_after) {
    diag_slice removed = diag_loc_real_text(edit->loc);
    if (edit->size > 0 || removed.size == 0 ||
        (unsigned char)removed.bytes[is_after ? removed.size - 1 : 0] <= ' ')
        return NULL;
    diag_loc at = is_after ? diag_loc_after(edit->loc) : edit->loc;
    size_t slot = diag_rank_at(chooser->offers, at, DIAG_IN_LINE);
    return slot < diag_rank_at(chooser->offers, at, DIAG_LINES_BELOW) ? &chooser->slots[slot]
                                                                      : NULL;
}

/* Returns whether making `edit` would separate an insertion from the text that it belongs to. For
 * example, one fix puts "(void)" before "f();" and another deletes "f();". Either of the two may be
 * `edit`. An insertion that is set apart, such as " // note", may follow a deletion. But no
 * attached insertion may follow it in its slot, since that text could end up inside the comment. */
static bool detaches_insertion(const fix_chooser *chooser, const diag_offered_edit *edit) {
    const slot_state *before = slot_touching_deletion(chooser, &edit->edit, false);
    const slot_state *after = slot_touching_deletion(chooser, &edit->edit, true);
    slot_state own = chooser->slots[edit->slot];
    bool deletes_its_text = (before && before->is_used) || (after && after->has_attached);
    bool has_lost_its_text = own.precedes_deletion || (own.follows_deletion && !edit->is_set_apart);
    return deletes_its_text || has_lost_its_text || (own.has_set_apart && !edit->is_set_apart);
}

/* ---- Insertions at one offset ---- */

/* Adds an edit's slot and text to `hash`. */
static uint64_t hash_offered_edit(uint64_t hash, const diag_offered_edit *edit) {
    return diag_hash_slice(diag_hash_number(hash, edit->slot), diag_edit_text(&edit->edit));
}

static bool is_same_offered_edit(const void *left, const void *right) {
    const diag_offered_edit *a = left;
    const diag_offered_edit *b = right;
    return a->slot == b->slot && diag_edit_equals(&a->edit, &b->edit);
}

/* Returns the insertion of a taken fix that puts the same text into the same slot, or NULL. The two
 * fixes can share that insertion, as they do an import that both need. */
static const diag_offered_edit *shared_insertion(const fix_chooser *chooser,
                                                 const diag_offered_edit *edit) {
    return diag_table_find(&chooser->insertions, hash_offered_edit(0, edit), is_same_offered_edit,
                           edit);
}

/* Returns whether an insertion is part of a larger change that needs it directly beside the old
 * text, as "math." is in a fix that also adds the import. Other insertions, such as a missing token
 * that is a whole fix, can follow one another in the order of the reports. */
static bool must_touch_old_text(const diag_offered_edit *edit) {
    return edit->is_in_wrap || !(edit->is_whole_fix || edit->is_set_apart);
}

/* Returns whether `edit` cannot join the insertions that are already taken in its slot. `previous`
 * is the edit before it in its fix, or NULL. There is a question only if one of them must touch the
 * old text. Then a wrap allows nothing else in its slot, a fix must share all or none of what it
 * inserts there, and only whole lines can be added without being shared. */
static bool clashes_in_slot(const fix_chooser *chooser, const diag_offered_edit *edit,
                            const diag_offered_edit *previous) {
    slot_state slot = chooser->slots[edit->slot];
    if (!slot.is_used || (!must_touch_old_text(edit) && !slot.has_touching))
        return false;
    bool is_shared = shared_insertion(chooser, edit) != NULL;
    bool is_shared_in_part = previous && previous->slot == edit->slot &&
                             (shared_insertion(chooser, previous) != NULL) != is_shared;
    return edit->is_in_wrap || slot.has_wrap || is_shared_in_part ||
           (!is_shared && edit->placement == DIAG_IN_LINE);
}

/* Returns whether sharing would change the order of the fix's insertions at some offset. A shared
 * insertion is made at the rank that it has in the earlier fix. So if that fix inserts " override"
 * and this one inserts " const" and then " override", the result would be " override const". */
static bool is_reordered_by_sharing(const fix_chooser *chooser, const diag_offered_fix *offer) {
    size_t next_rank = 0; /* the lowest rank that is after the previous edit in the new text */
    for (size_t i = 0; i < offer->edit_count; i++) {
        const diag_offered_edit *edit = &offer->edits[i];
        const diag_offered_edit *shared = shared_insertion(chooser, edit);
        size_t rank = shared ? shared->rank : edit->rank;
        if (i > 0 && edit->slot == edit[-1].slot && rank < next_rank) {
            /* The earlier fix may insert this text twice, and the table has only its first copy. */
            if (!chooser->is_made[next_rank] ||
                !is_same_offered_edit(chooser->offers->by_rank[next_rank], edit))
                return true;
            rank = next_rank;
        }
        next_rank = rank + 1;
    }
    return false;
}

/* ---- Wraps that cross ---- */

/* Returns whether some but not all of a taken wrap's edits have ranks between `after` and `before`.
 * A new wrap around that range would cross the taken one, as in "(a [b) c]". A wrap that is wholly
 * inside the range is passed over in one step. */
static bool crosses_taken_wrap(const fix_chooser *chooser, size_t after, size_t before) {
    const unsigned char *found;
    while ((found = memchr(chooser->is_taken_wrap + after + 1, 1, before - after - 1)) != NULL) {
        const diag_offered_edit *end =
            chooser->offers->by_rank[found - chooser->is_taken_wrap]->wrap_end;
        if (!end || end->rank > before)
            return true;
        after = end->rank;
    }
    return false;
}

/* ---- Choosing ---- */

/* Returns whether the fix breaks any of the rules above, given the fixes that are taken so far. */
static bool clashes_with_taken(const fix_chooser *chooser, const diag_offered_fix *offer) {
    const diag_offered_edit *previous_in_wrap = NULL;
    for (size_t i = 0; i < offer->edit_count; i++) {
        const diag_offered_edit *edit = &offer->edits[i];
        if (overlaps_taken(chooser, edit) || detaches_insertion(chooser, edit) ||
            clashes_in_slot(chooser, edit, i > 0 ? edit - 1 : NULL))
            return true;
        bool continues_wrap = edit->is_in_wrap && previous_in_wrap && !edit->wrap_end;
        if (continues_wrap && crosses_taken_wrap(chooser, previous_in_wrap->rank, edit->rank))
            return true;
        previous_in_wrap = edit->is_in_wrap ? edit : previous_in_wrap;
    }
    return is_reordered_by_sharing(chooser, offer);
}

/* Records a taken edit that deletes or replaces text, so that later fixes are checked against
 * it. */
static void record_removal(fix_chooser *chooser, const diag_offered_edit *edit) {
    slot_state *before = slot_touching_deletion(chooser, &edit->edit, false);
    slot_state *after = slot_touching_deletion(chooser, &edit->edit, true);
    memset(chooser->is_covered + edit->rank + 1, 1, count_edits_inside(chooser, edit));
    if (before)
        before->precedes_deletion = true;
    if (after)
        after->follows_deletion = true;
}

/* Records a taken insertion in its slot, and remembers it so that later fixes can share it. Returns
 * false if allocation fails. */
static bool record_insertion(fix_chooser *chooser, diag_offered_edit *edit) {
    slot_state *slot = &chooser->slots[edit->slot];
    slot->is_used = true;
    slot->has_wrap |= edit->is_in_wrap;
    slot->has_touching |= must_touch_old_text(edit);
    slot->has_set_apart |= edit->is_set_apart && edit->placement == DIAG_IN_LINE;
    slot->has_attached |= !edit->is_set_apart;
    return shared_insertion(chooser, edit) ||
           diag_arena_table_add(chooser->offers->arena, &chooser->insertions,
                                hash_offered_edit(0, edit), edit);
}

/* Records all the edits of a fix that is taken. Returns false if allocation fails. */
static bool take_edits(fix_chooser *chooser, diag_offered_fix *offer) {
    diag_offered_edit *end = offer->edits + offer->edit_count;
    /* Decide what is shared before recording any insertion. Otherwise a fix that inserts one text
     * twice would share it with itself. */
    for (diag_offered_edit *edit = offer->edits; edit < end; edit++) {
        chooser->is_made[edit->rank] = !shared_insertion(chooser, edit);
        chooser->is_taken_wrap[edit->rank] = edit->is_in_wrap;
    }
    for (diag_offered_edit *edit = offer->edits; edit < end; edit++) {
        if (!diag_is_insertion(&edit->edit))
            record_removal(chooser, edit);
        else if (!record_insertion(chooser, edit))
            return false;
    }
    return true;
}

/* Returns whether two offered fixes have exactly the same edits. */
static bool has_same_edits(const void *left, const void *right) {
    const diag_offered_fix *a = left;
    const diag_offered_fix *b = right;
    bool is_same = a->edit_count == b->edit_count;
    for (size_t i = 0; is_same && i < a->edit_count; i++)
        is_same = is_same_offered_edit(&a->edits[i], &b->edits[i]);
    return is_same;
}

/* Sets the outcome of the next fix, and takes the fix if it applies. Returns false if allocation
 * fails. */
static bool decide_outcome(fix_chooser *chooser, diag_offered_fix *offer) {
    uint64_t hash = 0;
    for (size_t i = 0; i < offer->edit_count; i++)
        hash = hash_offered_edit(hash, &offer->edits[i]);
    if (diag_table_find(&chooser->applied, hash, has_same_edits, offer))
        offer->outcome = DIAG_FIX_REPEATED;
    else
        offer->outcome = clashes_with_taken(chooser, offer) ? DIAG_FIX_SKIPPED : DIAG_FIX_APPLIED;
    return offer->outcome != DIAG_FIX_APPLIED ||
           (take_edits(chooser, offer) &&
            diag_arena_table_add(chooser->offers->arena, &chooser->applied, hash, offer));
}

const unsigned char *diag_choose_fixes(diag_offers *offers) {
    size_t count = offers->edit_count;
    fix_chooser chooser = {.offers = offers};
    chooser.is_made = diag_arena_array(offers->arena, count, 1);
    chooser.is_taken_wrap = diag_arena_array(offers->arena, count, 1);
    chooser.is_covered = diag_arena_array(offers->arena, count, 1);
    chooser.slots = diag_arena_array(offers->arena, count, sizeof(slot_state));
    if (!chooser.is_made || !chooser.is_taken_wrap || !chooser.is_covered || !chooser.slots)
        return NULL;
    for (size_t i = 0; i < offers->fix_count; i++)
        if (!decide_outcome(&chooser, &offers->fixes[i]))
            return NULL;
    return chooser.is_made;
}
