/* Takes each fix in turn, unless it clashes with one that is taken. docs/fixes.md has the rules. */
#include "fix/apply.h"

#include "fix/offers.h"

/* What has been taken in one slot of insertions, or beside it. */
typedef struct slot_use {
    bool is_used;
    bool has_wrap;
    bool has_dependent; /* see is_dependent */
    bool has_attached;  /* an insertion that is not set apart */
    bool has_set_apart; /* one that is, in a line; it may be a comment */
    bool precedes_deletion, follows_deletion;
} slot_use;

typedef struct fix_choice {
    diag_arena *arena; /* the capture's scratch memory, so that a callback may jump out */
    diag_arena mark;   /* to rewind it to */
    diag_offers offers;
    diag_table applied;    /* the fixes that are taken */
    diag_table insertions; /* that are taken, by slot and text */
    /* These have an item for each place. */
    unsigned char *taken;
    unsigned char *taken_wraps;
    unsigned char *covered; /* by an edit that is taken */
    slot_use *slots;
} fix_choice;

/* ---- Edits that overlap ---- */

/* How many of the edits after this one start inside it. */
static size_t count_overlapped(const fix_choice *choice, const diag_offered_edit *edit) {
    if (diag_is_insertion(&edit->edit))
        return 0;
    return diag_place_at(&choice->offers, diag_loc_after(edit->edit.loc), DIAG_LINES_ABOVE) -
           edit->place - 1;
}

static bool overlaps_taken(const fix_choice *choice, const diag_offered_edit *edit) {
    return choice->covered[edit->place] ||
           memchr(choice->taken + edit->place + 1, 1, count_overlapped(choice, edit));
}

/* ---- Insertions that go with deleted text, as "(void)" does with the call after it ---- */

/* The slot of the insertions that touch the text at this end of a deletion, or NULL. */
static slot_use *slot_beside(const fix_choice *choice, const diag_edit *edit, bool is_after) {
    diag_slice removed = diag_loc_text(edit->loc);
    if (edit->size > 0 || removed.size == 0 ||
        (unsigned char)removed.bytes[is_after ? removed.size - 1 : 0] <= ' ')
        return NULL;
    diag_loc at = is_after ? diag_loc_after(edit->loc) : edit->loc;
    size_t slot = diag_place_at(&choice->offers, at, DIAG_IN_LINE);
    return slot < diag_place_at(&choice->offers, at, DIAG_LINES_BELOW) ? &choice->slots[slot]
                                                                       : NULL;
}

static bool strands_insertion(const fix_choice *choice, const diag_offered_edit *edit) {
    const slot_use *before = slot_beside(choice, &edit->edit, false);
    const slot_use *after = slot_beside(choice, &edit->edit, true);
    slot_use own = choice->slots[edit->slot];
    return (before && before->is_used) || (after && after->has_attached) || own.precedes_deletion ||
           ((own.follows_deletion || own.has_set_apart) && !edit->is_set_apart);
}

/* ---- Insertions at one offset ---- */

static uint64_t hash_edit(uint64_t hash, const diag_offered_edit *edit) {
    return diag_hash_slice(diag_hash_number(hash, edit->slot), diag_edit_text(&edit->edit));
}

static bool is_same_edit(const void *left, const void *right) {
    const diag_offered_edit *a = left;
    const diag_offered_edit *b = right;
    return a->slot == b->slot && diag_edit_equals(&a->edit, &b->edit);
}

static bool is_made_already(const fix_choice *choice, const diag_offered_edit *edit) {
    return diag_table_find(&choice->insertions, hash_edit(0, edit), is_same_edit, edit) != NULL;
}

/* Whether it is a part of a larger change that needs it right beside the old text, as "math." is
 * with its import. Whole fixes, such as missing tokens, follow each other in the reports' order. */
static bool is_dependent(const diag_offered_edit *edit) {
    return edit->is_in_wrap || !(edit->is_whole_fix || edit->is_set_apart);
}

static bool clashes_in_slot(const fix_choice *choice, const diag_offered_edit *edit,
                            const diag_offered_edit *before) {
    slot_use use = choice->slots[edit->slot];
    if (!use.is_used || (!is_dependent(edit) && !use.has_dependent))
        return false;
    bool is_shared = is_made_already(choice, edit);
    bool is_shared_in_part =
        before && before->slot == edit->slot && is_made_already(choice, before) != is_shared;
    return edit->is_in_wrap || use.has_wrap || is_shared_in_part ||
           (!is_shared && edit->placement == DIAG_IN_LINE);
}

/* ---- Wraps that cross ---- */

/* Whether some but not all of a taken wrap's edits are between these places. */
static bool splits_wrap(const fix_choice *choice, size_t after, size_t before) {
    const unsigned char *found;
    while ((found = memchr(choice->taken_wraps + after + 1, 1, before - after - 1)) != NULL) {
        const diag_offered_edit *end = choice->offers.places[found - choice->taken_wraps]->wrap_end;
        if (!end || end->place > before)
            return true;
        after = end->place;
    }
    return false;
}

/* ---- Choosing ---- */

static bool clashes_with_taken(const fix_choice *choice, const diag_offered_fix *offer) {
    const diag_offered_edit *opened = NULL; /* the last edit of a wrap */
    for (size_t i = 0; i < offer->edit_count; i++) {
        const diag_offered_edit *edit = &offer->edits[i];
        if (overlaps_taken(choice, edit) || strands_insertion(choice, edit) ||
            clashes_in_slot(choice, edit, i > 0 ? edit - 1 : NULL))
            return true;
        if (edit->is_in_wrap && opened && !edit->wrap_end &&
            splits_wrap(choice, opened->place, edit->place))
            return true;
        opened = edit->is_in_wrap ? edit : opened;
    }
    return false;
}

static void mark_removal(fix_choice *choice, const diag_offered_edit *edit) {
    slot_use *before = slot_beside(choice, &edit->edit, false);
    slot_use *after = slot_beside(choice, &edit->edit, true);
    memset(choice->covered + edit->place + 1, 1, count_overlapped(choice, edit));
    if (before)
        before->precedes_deletion = true;
    if (after)
        after->follows_deletion = true;
}

/* False if there is no memory. */
static bool mark_insertion(fix_choice *choice, diag_offered_edit *edit) {
    slot_use *use = &choice->slots[edit->slot];
    use->is_used = true;
    use->has_wrap |= edit->is_in_wrap;
    use->has_dependent |= is_dependent(edit);
    use->has_set_apart |= edit->is_set_apart && edit->placement == DIAG_IN_LINE;
    use->has_attached |= !edit->is_set_apart;
    return is_made_already(choice, edit) ||
           diag_arena_enter(choice->arena, &choice->insertions, hash_edit(0, edit), edit);
}

/* False if there is no memory. */
static bool take_edits(fix_choice *choice, diag_offered_fix *offer) {
    diag_offered_edit *end = offer->edits + offer->edit_count;
    /* All first, so that a fix that inserts one text twice does not share it with itself. */
    for (diag_offered_edit *edit = offer->edits; edit < end; edit++) {
        choice->taken[edit->place] = !is_made_already(choice, edit);
        choice->taken_wraps[edit->place] = edit->is_in_wrap;
    }
    for (diag_offered_edit *edit = offer->edits; edit < end; edit++) {
        if (!diag_is_insertion(&edit->edit))
            mark_removal(choice, edit);
        else if (!mark_insertion(choice, edit))
            return false;
    }
    return true;
}

static bool has_same_edits(const void *left, const void *right) {
    const diag_offered_fix *a = left;
    const diag_offered_fix *b = right;
    bool is_same = a->edit_count == b->edit_count;
    for (size_t i = 0; is_same && i < a->edit_count; i++)
        is_same = is_same_edit(&a->edits[i], &b->edits[i]);
    return is_same;
}

/* False if there is no memory. */
static bool choose_fix(fix_choice *choice, diag_offered_fix *offer) {
    uint64_t hash = 0;
    for (size_t i = 0; i < offer->edit_count; i++)
        hash = hash_edit(hash, &offer->edits[i]);
    if (diag_table_find(&choice->applied, hash, has_same_edits, offer))
        offer->outcome = DIAG_FIX_REPEATED;
    else
        offer->outcome = clashes_with_taken(choice, offer) ? DIAG_FIX_SKIPPED : DIAG_FIX_APPLIED;
    return offer->outcome != DIAG_FIX_APPLIED ||
           (take_edits(choice, offer) &&
            diag_arena_enter(choice->arena, &choice->applied, hash, offer));
}

/* False if there is no memory. The caller rewinds the arena in any case. */
static bool choose_fixes(fix_choice *choice, const diag_capture *capture,
                         diag_confidence at_least) {
    diag_arena *scratch = diag_capture_scratch(capture);
    *choice = (fix_choice){.arena = scratch, .mark = *scratch};
    if (!diag_gather_offers(&choice->offers, scratch, capture, at_least))
        return false;
    size_t count = choice->offers.edit_count;
    choice->taken = diag_arena_array(scratch, count, 1);
    choice->taken_wraps = diag_arena_array(scratch, count, 1);
    choice->covered = diag_arena_array(scratch, count, 1);
    choice->slots = diag_arena_array(scratch, count, sizeof(slot_use));
    bool has_memory = choice->taken && choice->taken_wraps && choice->covered && choice->slots;
    for (size_t i = 0; has_memory && i < choice->offers.fix_count; i++)
        has_memory = choose_fix(choice, &choice->offers.fixes[i]);
    return has_memory;
}

/* ---- The result ---- */

/* The source through which the fix edits this file, or NULL. */
static const diag_source *source_edited(const diag_offered_fix *offer, const diag_source *file) {
    for (size_t i = 0; i < offer->edit_count; i++)
        if (diag_source_of(offer->edits[i].edit.loc) == file)
            return diag_source_of(diag_fix_edit(offer->fix, i)->loc);
    return NULL;
}

/* Returns how many fixes the edits come from, or DIAG_NONE if there is no memory. */
static size_t list_edits(fix_choice *choice, diag_edit_list *list) {
    diag_offers *offers = &choice->offers;
    const diag_source *file = diag_file_of(choice->arena, &offers->files, list->source);
    list->edits = diag_arena_array(choice->arena, offers->edit_count, sizeof(diag_edit *));
    if (!file || !list->edits)
        return DIAG_NONE;
    for (size_t i = 0; i < offers->edit_count; i++)
        if (choice->taken[i] && diag_source_of(offers->places[i]->edit.loc) == file)
            list->edits[list->count++] = &offers->places[i]->edit;
    size_t applied = 0;
    for (size_t i = 0; i < offers->fix_count; i++) {
        const diag_source *edited = source_edited(&offers->fixes[i], file);
        list->first_source = list->first_source ? list->first_source : edited;
        applied += edited && offers->fixes[i].outcome == DIAG_FIX_APPLIED;
    }
    return applied;
}

size_t diag_write_fixed(const diag_capture *capture, const diag_source *source,
                        diag_confidence at_least, diag_writer out, diag_edit_writer *write) {
    if (!capture || !source)
        return 0;
    fix_choice choice;
    diag_edit_list list = {.source = source};
    size_t count =
        choose_fixes(&choice, capture, at_least) ? list_edits(&choice, &list) : DIAG_NONE;
    bool is_written = false;
    if (count != DIAG_NONE) {
        char buffer[1024];
        diag_text text = DIAG_TEXT_TO(out, buffer);
        diag_heap heap = diag_arena_heap(choice.arena);
        capture->engine->run.lost_writes++; /* until it returns, since the writer may jump out */
        write(&text, &list, &heap);
        is_written = diag_text_flush(&text);
        capture->engine->run.lost_writes -= is_written;
    }
    diag_arena_rewind(choice.arena, choice.mark);
    return is_written ? count : 0;
}

static void write_edited_source(diag_text *out, const diag_edit_list *list, diag_heap *heap) {
    (void)heap;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const diag_edit *edit = list->edits[i];
        diag_put(out, diag_source_slice(list->source, kept, edit->loc.start));
        diag_put(out, diag_edit_text(edit));
        kept = edit->loc.end;
    }
    diag_put(out, diag_slice_from(list->source->text, kept));
}

size_t diag_apply_fixes(const diag_capture *capture, const diag_source *source,
                        diag_confidence at_least, diag_writer out) {
    return diag_write_fixed(capture, source, at_least, out, write_edited_source);
}

size_t diag_skipped_fixes(const diag_capture *capture, diag_confidence at_least,
                          void (*skipped)(void *context, const diag_report *report,
                                          const diag_fix *fix),
                          void *context) {
    if (!capture)
        return 0;
    fix_choice choice;
    size_t count = 0;
    bool is_chosen = choose_fixes(&choice, capture, at_least);
    for (size_t i = 0; is_chosen && i < choice.offers.fix_count; i++) {
        const diag_offered_fix *offer = &choice.offers.fixes[i];
        count += offer->outcome == DIAG_FIX_SKIPPED;
        if (offer->outcome == DIAG_FIX_SKIPPED && skipped)
            skipped(context, offer->report, offer->fix);
    }
    diag_arena_rewind(choice.arena, choice.mark);
    return count;
}
