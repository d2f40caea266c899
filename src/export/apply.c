#include "export/apply.h"

#include "base/search.h"

#include <stdlib.h>

typedef enum fix_outcome { FIX_REPEATED, FIX_SKIPPED, FIX_APPLIED } fix_outcome;

typedef struct offered_fix {
    const diag_report *report;
    const diag_fix *fix;
    size_t first_edit; /* the number of its first edit */
    fix_outcome outcome;
} offered_fix;

typedef struct offered_edit {
    const diag_edit *edit;
    size_t number; /* in the order of the reports */
} offered_edit;

/* All edits are sorted once. Those that one overlaps from the left then directly follow it. */
typedef struct fix_choice {
    diag_arena *arena; /* the capture's scratch memory, so that a callback may jump out */
    diag_arena mark;   /* to rewind it to */
    offered_fix *fixes;
    offered_edit *edits;
    size_t fix_count, edit_count;
    size_t *place_of;       /* for each edit's number, its index in `edits` */
    unsigned char *taken;   /* for each of `edits` */
    unsigned char *covered; /* by one before it that is taken */
} fix_choice;

/* Among those of a report, or of a cause, and its notes. */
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

static int compare_offered_edits(const void *left, const void *right) {
    const offered_edit *a = left;
    const offered_edit *b = right;
    int order = diag_edit_compare(a->edit, b->edit);
    return order != 0 ? order : diag_order(a->number, b->number);
}

/* A cause was a report of its own, so its fix is no alternative to another's. */
static bool gather_fixes(fix_choice *choice, const diag_capture *capture,
                         diag_confidence at_least) {
    diag_array offers = {0};
    DIAG_EACH_CAPTURED (tree, capture) {
        const diag_report *root = &tree->root;
        for (const diag_report *node = root; node; node = diag_report_next(root, node)) {
            bool is_owner = node == root || node->role == DIAG_ROLE_CAUSE;
            const diag_fix *fix = is_owner ? first_confident_fix(node, at_least) : NULL;
            if (!fix)
                continue;
            offered_fix *offer = diag_arena_push(choice->arena, &offers, sizeof *offer);
            if (!offer)
                return false;
            *offer = (offered_fix){root, fix, choice->edit_count, FIX_REPEATED};
            choice->edit_count += fix->edits.count;
        }
    }
    choice->fixes = offers.items;
    choice->fix_count = offers.count;
    return true;
}

static bool sort_edits(fix_choice *choice) {
    size_t count = choice->edit_count;
    choice->edits = diag_arena_array(choice->arena, count, sizeof(offered_edit));
    choice->place_of = diag_arena_array(choice->arena, count, sizeof(size_t));
    choice->taken = diag_arena_array(choice->arena, count, 1);
    choice->covered = diag_arena_array(choice->arena, count, 1);
    if (!choice->edits || !choice->place_of || !choice->taken || !choice->covered)
        return false;
    for (size_t k = 0, number = 0; k < choice->fix_count; k++)
        for (size_t i = 0; i < choice->fixes[k].fix->edits.count; i++, number++)
            choice->edits[number] = (offered_edit){diag_fix_edit(choice->fixes[k].fix, i), number};
    qsort(choice->edits, count, sizeof(offered_edit), compare_offered_edits);
    for (size_t i = 0; i < count; i++)
        choice->place_of[choice->edits[i].number] = i;
    return true;
}

static bool starts_before_end(const void *edit, const void *key) {
    diag_loc loc = ((const offered_edit *)edit)->edit->loc;
    const diag_loc *other = key;
    return diag_source_of(loc) == diag_source_of(*other) && loc.start < other->end;
}

/* How many of the edits after `place` start inside that one. */
static size_t count_overlapped(const fix_choice *choice, size_t place) {
    return diag_partition_point(choice->edits + place + 1, choice->edit_count - place - 1,
                                sizeof(offered_edit), starts_before_end,
                                &choice->edits[place].edit->loc);
}

static bool try_to_take(fix_choice *choice, const offered_fix *offer) {
    const size_t *places = choice->place_of + offer->first_edit;
    size_t count = offer->fix->edits.count;
    for (size_t i = 0; i < count; i++)
        if (choice->covered[places[i]] ||
            memchr(choice->taken + places[i] + 1, 1, count_overlapped(choice, places[i])))
            return false;
    for (size_t i = 0; i < count; i++) {
        choice->taken[places[i]] = 1;
        memset(choice->covered + places[i] + 1, 1, count_overlapped(choice, places[i]));
    }
    return true;
}

static uint64_t hash_edits(const diag_fix *fix) {
    uint64_t hash = 0;
    const diag_edit *edit;
    for (size_t i = 0; (edit = diag_fix_edit(fix, i)) != NULL; i++) {
        hash = diag_hash_number(hash, (uintptr_t)diag_source_of(edit->loc));
        hash = diag_hash_number(hash, (uint64_t)edit->loc.start << 32 | edit->loc.end);
        hash = diag_hash_slice(hash, (diag_slice){edit->text, edit->size});
    }
    return hash;
}

static bool has_same_edits(const void *item, const void *fix) {
    const diag_fix *other = ((const offered_fix *)item)->fix;
    for (size_t i = 0;; i++) {
        const diag_edit *a = diag_fix_edit(fix, i);
        const diag_edit *b = diag_fix_edit(other, i);
        if (!a || !b)
            return !a && !b;
        if (diag_edit_compare(a, b) != 0 ||
            !diag_slice_equals((diag_slice){a->text, a->size}, (diag_slice){b->text, b->size}))
            return false;
    }
}

/* False if there is no memory. The caller rewinds the arena in any case. */
static bool choose_fixes(fix_choice *choice, const diag_capture *capture,
                         diag_confidence at_least) {
    diag_arena *scratch = diag_capture_scratch(capture);
    diag_heap heap = diag_arena_heap(scratch);
    diag_table applied = {0};
    *choice = (fix_choice){.arena = scratch, .mark = *scratch};
    bool has_memory = gather_fixes(choice, capture, at_least) && sort_edits(choice);
    for (size_t i = 0; has_memory && i < choice->fix_count; i++) {
        offered_fix *offer = &choice->fixes[i];
        uint64_t hash = hash_edits(offer->fix);
        if (diag_table_find(&applied, hash, has_same_edits, offer->fix))
            continue;
        offer->outcome = try_to_take(choice, offer) ? FIX_APPLIED : FIX_SKIPPED;
        has_memory = offer->outcome == FIX_SKIPPED || diag_table_add(&heap, &applied, hash, offer);
    }
    return has_memory;
}

static bool edits_source(const diag_fix *fix, const diag_source *source) {
    const diag_edit *edit;
    for (size_t i = 0; (edit = diag_fix_edit(fix, i)) != NULL; i++)
        if (diag_source_of(edit->loc) == source)
            return true;
    return false;
}

static size_t count_applied(const fix_choice *choice, const diag_source *source) {
    size_t count = 0;
    for (size_t i = 0; i < choice->fix_count; i++)
        count +=
            choice->fixes[i].outcome == FIX_APPLIED && edits_source(choice->fixes[i].fix, source);
    return count;
}

static bool list_edits(fix_choice *choice, diag_edit_list *list) {
    list->edits = diag_arena_array(choice->arena, choice->edit_count, sizeof(diag_edit *));
    for (size_t i = 0; list->edits && i < choice->edit_count; i++)
        if (choice->taken[i] && diag_source_of(choice->edits[i].edit->loc) == list->source)
            list->edits[list->count++] = choice->edits[i].edit;
    return list->edits != NULL;
}

size_t diag_write_fixed(const diag_capture *capture, const diag_source *source,
                        diag_confidence at_least, diag_writer out, diag_edit_writer *write) {
    if (!capture || !source)
        return 0;
    fix_choice choice;
    diag_edit_list list = {source, NULL, 0};
    size_t count = 0;
    if (choose_fixes(&choice, capture, at_least) && list_edits(&choice, &list)) {
        char buffer[1024];
        diag_text text = diag_text_make(buffer, sizeof buffer, NULL, out);
        diag_heap heap = diag_arena_heap(choice.arena);
        capture->engine->run.lost_writes++; /* until it returns, since the writer may jump out */
        write(&text, &list, &heap);
        if (diag_text_flush(&text)) {
            capture->engine->run.lost_writes--;
            count = count_applied(&choice, source);
        }
    }
    diag_arena_rewind(choice.arena, choice.mark);
    return count;
}

static void write_edited_source(diag_text *out, const diag_edit_list *list, diag_heap *heap) {
    (void)heap;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const diag_edit *edit = list->edits[i];
        diag_put(out, diag_source_slice(list->source, kept, edit->loc.start));
        diag_put(out, (diag_slice){edit->text, edit->size});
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
    for (size_t i = 0; is_chosen && i < choice.fix_count; i++) {
        const offered_fix *offer = &choice.fixes[i];
        count += offer->outcome == FIX_SKIPPED;
        if (offer->outcome == FIX_SKIPPED && skipped)
            skipped(context, offer->report, offer->fix);
    }
    diag_arena_rewind(choice.arena, choice.mark);
    return count;
}
