/* Applies a capture's fixes to a source.
 *
 * A fix may edit several files, so the choice of fixes has to be made for the whole capture. A
 * program then asks for one source after another. The capture therefore caches the choice, grouped
 * by file, and each call after the first costs only as much as its own file. */
#include "fix/apply.h"

#include "engine/engine.h"
#include "fix/offers.h"

/* What the chosen fixes do to one file. */
typedef struct fixed_file {
    diag_array edits;                 /* of diag_edit, sorted */
    size_t fix_count;                 /* the applied fixes that edit it */
    const diag_source *first_source;  /* as in diag_edit_list */
    const diag_offered_fix *last_fix; /* the last that was counted in fix_count */
} fixed_file;

/* The fixes that are chosen for one minimum confidence. It lives in the capture's `fix_cache`. */
typedef struct diag_fix_choice {
    struct diag_fix_choice *next; /* the choice for another confidence */
    diag_confidence at_least;
    size_t report_count; /* how many reports the capture had */
    diag_offers offers;
    diag_table files; /* of fixed_file, by the address of the source that represents the file */
} diag_fix_choice;

/* ---- The cached choice ---- */

/* Finds or adds the entry for the file that `edit` is in. Returns NULL if allocation fails. */
static fixed_file *fixed_file_for(diag_fix_choice *choice, const diag_edit *edit) {
    diag_arena *arena = choice->offers.arena;
    uint64_t key = diag_hash_address(diag_source_of(edit->loc));
    fixed_file *file = diag_table_at(&choice->files, key);
    if (file)
        return file;
    file = diag_arena_array(arena, 1, sizeof *file);
    return file && diag_arena_table_add(arena, &choice->files, key, file) ? file : NULL;
}

/* Fills `choice->files`. `is_made` comes from diag_choose_fixes. Returns false if allocation fails.
 */
static bool group_by_file(diag_fix_choice *choice, const unsigned char *is_made) {
    const diag_offers *offers = &choice->offers;
    for (size_t i = 0; i < offers->fix_count; i++) {
        const diag_offered_fix *offer = &offers->fixes[i];
        for (size_t index = 0; index < offer->edit_count; index++) {
            fixed_file *file = fixed_file_for(choice, &offer->edits[index].edit);
            if (!file)
                return false;
            if (!file->first_source)
                file->first_source = diag_source_of(diag_fix_edit(offer->fix, index)->loc);
            file->fix_count += offer->outcome == DIAG_FIX_APPLIED && file->last_fix != offer;
            file->last_fix = offer;
        }
    }
    for (size_t rank = 0; rank < offers->edit_count; rank++) {
        const diag_edit *edit = &offers->by_rank[rank]->edit;
        fixed_file *file = fixed_file_for(choice, edit);
        if (!file ||
            (is_made[rank] && !diag_arena_push(offers->arena, &file->edits, edit, sizeof *edit)))
            return false;
    }
    return true;
}

/* Returns the capture's choice of fixes, from its cache if possible, or NULL if allocation fails.
 * The capture empties the cache when reports are reordered or removed, and the count shows whether
 * any were added. A callback may do either, so do not use the result after calling one. */
static const diag_fix_choice *choice_of(const diag_capture *const_capture,
                                        diag_confidence at_least) {
    diag_capture *capture = (diag_capture *)const_capture; /* a cache is not part of its value */
    size_t report_count = diag_capture_count(capture);
    if (capture->fix_choices && capture->fix_choices->report_count != report_count)
        diag_forget_fix_choices(capture);
    for (const diag_fix_choice *known = capture->fix_choices; known; known = known->next)
        if (known->at_least == at_least)
            return known;

    diag_arena *arena = &capture->fix_cache;
    diag_fix_choice *choice = diag_arena_array(arena, 1, sizeof *choice);
    const unsigned char *is_made = NULL;
    if (choice && diag_gather_offers(&choice->offers, arena, capture, at_least))
        is_made = diag_choose_fixes(&choice->offers);
    if (!is_made || !group_by_file(choice, is_made)) {
        diag_forget_fix_choices(capture);
        return NULL;
    }
    choice->at_least = at_least;
    choice->report_count = report_count;
    choice->next = capture->fix_choices;
    capture->fix_choices = choice;
    return choice;
}

/* ---- Writing a source ---- */

/* Copies the edits for `list->source` into `list`, with memory from `scratch`. Returns how many
 * fixes they come from, or DIAG_NONE if allocation fails. */
static size_t copy_edits_of_file(const diag_fix_choice *choice, diag_arena *scratch,
                                 diag_edit_list *list) {
    const diag_source *representative = diag_find_file(&choice->offers.files, list->source);
    const fixed_file *file = diag_table_at(&choice->files, diag_hash_address(representative));
    if (!file || file->edits.count == 0)
        return 0;
    diag_edit *edits = diag_arena_array(scratch, file->edits.count, sizeof *edits);
    if (!edits)
        return DIAG_NONE;
    list->edits = memcpy(edits, file->edits.items, file->edits.count * sizeof *edits);
    list->count = file->edits.count;
    list->first_source = file->first_source;
    return file->fix_count;
}

/* All temporary memory is in the capture's scratch arena, so nothing leaks if the writer leaves
 * with longjmp. For the same reason, the write counts as lost until it has succeeded. */
size_t diag_write_fixed(const diag_capture *capture, const diag_source *source,
                        diag_confidence at_least, diag_writer out, diag_edit_writer *write) {
    const diag_fix_choice *choice = capture && source ? choice_of(capture, at_least) : NULL;
    if (!choice)
        return 0;
    diag_arena *scratch = diag_capture_scratch(capture);
    diag_arena mark = *scratch;
    diag_edit_list list = {.source = source};
    size_t fix_count = copy_edits_of_file(choice, scratch, &list);
    bool is_written = false;
    if (fix_count != DIAG_NONE) {
        char buffer[1024];
        diag_text text = DIAG_TEXT_TO(out, buffer);
        diag_heap heap = diag_arena_heap(scratch);
        capture->engine->run.lost_writes++;
        write(&text, &list, &heap);
        is_written = diag_text_flush(&text);
        capture->engine->run.lost_writes -= is_written;
    }
    diag_arena_rewind(scratch, mark);
    return is_written ? fix_count : 0;
}

/* A diag_edit_writer that writes the whole new text. */
static void write_edited_source(diag_text *out, const diag_edit_list *list, diag_heap *heap) {
    (void)heap;
    size_t copied = 0; /* the old text is dealt with up to this offset */
    for (size_t i = 0; i < list->count; i++) {
        const diag_edit *edit = &list->edits[i];
        diag_put(out, diag_real_slice(list->source, copied, edit->loc.start));
        diag_put(out, diag_edit_text(edit));
        copied = edit->loc.end;
    }
    diag_put(out, diag_slice_from(list->source->real_text, copied));
}

size_t diag_apply_fixes(const diag_capture *capture, const diag_source *source,
                        diag_confidence at_least, diag_writer out) {
    return diag_write_fixed(capture, source, at_least, out, write_edited_source);
}

/* The skipped fixes are copied out of the cache first, since `skipped` may change the capture. */
size_t diag_skipped_fixes(const diag_capture *capture, diag_confidence at_least,
                          void (*skipped)(void *context, const diag_report *report,
                                          const diag_fix *fix),
                          void *context) {
    const diag_fix_choice *choice = capture ? choice_of(capture, at_least) : NULL;
    if (!choice)
        return 0;
    diag_arena *scratch = diag_capture_scratch(capture);
    diag_arena mark = *scratch;
    diag_array copies = {0};
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < choice->offers.fix_count; i++) {
        const diag_offered_fix *offer = &choice->offers.fixes[i];
        if (offer->outcome == DIAG_FIX_SKIPPED)
            has_memory = diag_arena_push(scratch, &copies, offer, sizeof *offer) != NULL;
    }
    size_t count = has_memory ? copies.count : 0;
    const diag_offered_fix *offers = copies.items;
    for (size_t i = 0; skipped && i < count; i++)
        skipped(context, offers[i].report, offers[i].fix);
    diag_arena_rewind(scratch, mark);
    return count;
}
