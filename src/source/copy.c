/* Copies sources and locations, and tells whether an earlier copy of a source can be used again. */
#include "source/copy.h"

#include "source/lines.h"

/* ---- Sources ---- */

/* A copy remembers the hash of its text, so a report that is detached and then attached hashes each
 * text only once. */
diag_source_model diag_model_of(const diag_source *original, diag_loc includer) {
    uint64_t text_hash =
        original->text_hash != 0 ? original->text_hash : diag_hash_slice(0, original->real_text);
    return (diag_source_model){original, includer, text_hash};
}

uint64_t diag_model_hash(const diag_source_model *model) {
    uint64_t hash = diag_hash_slice(model->text_hash, model->original->name);
    hash = diag_hash_number(hash, (uintptr_t)model->includer.origin);
    hash = diag_hash_number(hash, model->includer.start);
    hash = diag_hash_number(hash, (uint32_t)model->original->version);
    DIAG_ITEMS (const diag_mapping, mapping, model->original->mappings)
        hash = diag_hash_slice(diag_hash_number(hash, mapping->line), mapping->file);
    return hash;
}

static bool have_equal_mappings(const diag_source *a, const diag_source *b) {
    if (a->mappings.count != b->mappings.count)
        return false;
    const diag_mapping *x = a->mappings.items;
    const diag_mapping *y = b->mappings.items;
    for (size_t i = 0; i < a->mappings.count; i++)
        if (x[i].offset != y[i].offset || x[i].line != y[i].line ||
            !diag_slice_equals(x[i].file, y[i].file) ||
            memcmp(x[i].column_shift, y[i].column_shift, sizeof x[i].column_shift) != 0)
            return false;
    return true;
}

bool diag_fits_model(const diag_source *copy, const diag_source_model *model) {
    const diag_source *original = model->original;
    return diag_slice_equals(copy->name, original->name) && copy->kind == original->kind &&
           copy->has_version == original->has_version && copy->version == original->version &&
           diag_loc_equals(copy->includer, model->includer) &&
           have_equal_mappings(copy, original) && copy->has_text == original->has_text &&
           diag_slice_equals(copy->real_text, original->real_text) &&
           diag_can_update_hidden(copy, original);
}

/* Copies the #line remappings. Neighbours that name the same file share one copy of the name. */
static bool copy_mappings(diag_source *copy, const diag_source *original) {
    diag_slice file = copy->name;
    DIAG_ITEMS (const diag_mapping, from, original->mappings) {
        if (!diag_slice_equals(from->file, file) &&
            !diag_arena_copy(&copy->arena, from->file, &file))
            return false;
        diag_mapping mapping = *from;
        mapping.file = file;
        if (!diag_array_push(copy->arena.heap, &copy->mappings, &mapping, sizeof mapping))
            return false;
    }
    return true;
}

diag_source *diag_source_copy(diag_heap *heap, const diag_source_model *model) {
    const diag_source *original = model->original;
    int error = errno; /* diag_source_make sets it when it fails */
    diag_source *copy = diag_source_make(heap, original->name.bytes, original->real_text,
                                         original->has_text ? DIAG_COPY_TEXT : DIAG_NO_TEXT);
    errno = error;
    if (!copy)
        return NULL;
    copy->text_hash = model->text_hash;
    copy->includer = model->includer;
    copy->kind = original->kind;
    copy->version = original->version;
    copy->has_version = original->has_version;
    if (copy_mappings(copy, original) && diag_copy_hidden(copy, original))
        return copy;
    diag_source_destroy(copy);
    return NULL;
}

/* ---- Locations ---- */

/* Copies only the span of a location, without its macro expansions and steps. */
static diag_loc copy_span(diag_loc_copier *copier, diag_loc loc) {
    if (!diag_source_of(loc))
        return diag_nowhere();
    const diag_source *source = copier->replace_source(copier, diag_source_of(loc));
    copier->failed |= !source;
    return source ? (diag_loc){&source->origin, loc.start, loc.end} : diag_nowhere();
}

/* Copies the chain of macro expansions, from the innermost outwards. A report shows only the two
 * ends of a chain that is deeper than DIAG_MAX_STEPS, so the middle of such a chain is left out.
 * Each expansion keeps its original `depth`, which tells how many are missing. */
static const diag_expansion *copy_expansions(diag_loc_copier *copier,
                                             const diag_expansion *innermost) {
    const diag_expansion *first = NULL;
    const diag_expansion **link = &first;
    const diag_expansion *outer_half = NULL;
    for (const diag_expansion *from = innermost; from; from = diag_next_shown(innermost, from)) {
        struct {
            diag_expansion expansion;
            diag_slice name;
        } *copy = diag_arena_alloc(copier->arena, sizeof *copy);
        if (!copy || !diag_arena_copy(copier->arena, *from->macro, &copy->name)) {
            copier->failed = true;
            return NULL;
        }
        copy->expansion = (diag_expansion){.depth = from->depth,
                                           .macro = &copy->name,
                                           .spelling = copy_span(copier, from->spelling)};
        if (from == innermost->outer_half)
            outer_half = &copy->expansion;
        *link = &copy->expansion;
        link = &copy->expansion.outer;
    }
    /* The copies are not shared yet, so it is safe to complete them. */
    for (const diag_expansion *copy = first; outer_half && copy != outer_half; copy = copy->outer)
        ((diag_expansion *)copy)->outer_half = outer_half;
    return first;
}

/* Returns a copy of one step that has no next step, or NULL if allocation fails. */
static diag_step *copy_step(diag_loc_copier *copier, const diag_step *from) {
    diag_step *copy = diag_arena_alloc(copier->arena, sizeof *copy);
    if (!copy || !diag_arena_copy(copier->arena, from->text, &copy->text)) {
        copier->failed = true;
        return NULL;
    }
    copy->next = NULL;
    copy->loc = copy_span(copier, from->loc);
    return copy;
}

/* Copies the steps that a report can show: the first DIAG_MAX_STEPS, and the last. */
static void copy_steps(diag_loc_copier *copier, diag_origin *into, const diag_origin *from) {
    const diag_step **link = &into->steps;
    const diag_step *step = from->steps;
    for (size_t i = 0; i < diag_min(from->step_count, DIAG_MAX_STEPS); i++, step = step->next) {
        diag_step *copy = copy_step(copier, step);
        if (!copy)
            return;
        into->last_step = *link = copy;
        link = &copy->next;
    }
    if (from->step_count > DIAG_MAX_STEPS)
        into->last_step = copy_step(copier, from->last_step);
    into->step_count = from->step_count;
}

diag_loc diag_copy_loc(diag_loc_copier *copier, diag_loc loc) {
    const diag_origin *from = loc.origin;
    diag_loc copy = copy_span(copier, loc);
    if (!from || (!from->expansion && from->step_count == 0))
        return copy;
    diag_origin *origin = diag_arena_array(copier->arena, 1, sizeof *origin);
    if (origin) {
        origin->source = diag_source_of(copy);
        origin->expansion = copy_expansions(copier, from->expansion);
        copy_steps(copier, origin, from);
    }
    copier->failed |= !origin;
    return copier->failed ? diag_nowhere() : (diag_loc){origin, loc.start, loc.end};
}
