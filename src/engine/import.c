/* Decides which source of the engine replaces each source that an imported report points into. The
 * copying itself is in diag/copy.c and source/copy.c. */
#include "engine/import.h"

#include "source/copy.h"

#include <stdlib.h>

/* The state of one import. */
typedef struct importer {
    diag_loc_copier locs; /* first, so that replace_source can find the importer */
    diag_engine *engine;
    diag_arena scratch;      /* holds the tables and arrays of this import */
    diag_table replacements; /* by the address of an original: the source that replaces it */
    diag_table times_met;    /* by diag_model_hash: a size_t that counts the originals with it */
    diag_array made;         /* of made_copy: the new sources, which the engine does not own yet */
} importer;

typedef struct made_copy {
    const diag_source *original;
    diag_source *copy;
} made_copy;

static bool is_copy_for(const void *source, const void *model) {
    return diag_fits_model(source, model);
}

/* Sets the key under which the engine lists the copy for `model`. Returns false if allocation
 * fails.
 *
 * Two equal sources of one report must stay two sources, because the report shows a separate
 * snippet for each. So the key also counts the equal sources that this import has already met. */
static bool make_key(importer *import, const diag_source_model *model, uint64_t *key) {
    uint64_t hash = diag_model_hash(model);
    size_t *times_met = diag_table_at(&import->times_met, hash);
    if (!times_met) {
        times_met = diag_arena_array(&import->scratch, 1, sizeof *times_met);
        if (!times_met ||
            !diag_arena_table_add(&import->scratch, &import->times_met, hash, times_met))
            return false;
    }
    *key = diag_hash_number(hash, (*times_met)++);
    return true;
}

/* Returns the source that replaces `original`, or NULL if that is still to be decided. A source
 * that the engine imported earlier replaces itself. */
static const diag_source *known_replacement(const importer *import, const diag_source *original) {
    if (diag_table_at(&import->engine->run.imported, diag_hash_address(original)))
        return original;
    return diag_table_at(&import->replacements, diag_hash_address(original));
}

/* Returns an equal source from an earlier import, or else a new copy. The source that includes
 * `original` must have its replacement already. Returns NULL if allocation fails. */
static diag_source *find_or_make_copy(importer *import, const diag_source *original) {
    diag_engine *engine = import->engine;
    diag_source_model model =
        diag_model_of(original, diag_copy_loc(&import->locs, original->includer));
    uint64_t key;
    if (!make_key(import, &model, &key))
        return NULL;
    diag_source *copy = diag_table_find(&engine->run.imported, key, is_copy_for, &model);
    if (copy) {
        diag_update_hidden(copy, original);
        return copy;
    }
    copy = diag_source_copy(&engine->heap, &model);
    if (!copy)
        return NULL;
    if (!diag_arena_push(&import->scratch, &import->made, &(made_copy){original, copy},
                         sizeof(made_copy))) {
        diag_source_destroy(copy);
        return NULL;
    }
    diag_table *imported = &engine->run.imported;
    if (!diag_arena_table_add(&engine->run_arena, imported, diag_hash_address(copy), copy))
        return NULL;
    return diag_arena_table_add(&engine->run_arena, imported, key, copy) ? copy : NULL;
}

/* Returns the source that replaces `original`, or NULL if allocation fails. A source is copied
 * after the one that includes it, so this lists the chain of includers that have no replacement
 * yet, and then works through that list from the outermost. */
static const diag_source *replace_source(diag_loc_copier *locs, const diag_source *original) {
    importer *import = (importer *)locs;
    diag_array chain = {0};
    for (const diag_source *source = original; source && !known_replacement(import, source);
         source = diag_source_of(source->includer))
        if (locs->failed ||
            !diag_arena_push(&import->scratch, &chain, &source, sizeof(const diag_source *)))
            return NULL;
    while (chain.count > 0) {
        const diag_source *source = ((const diag_source **)chain.items)[--chain.count];
        diag_source *copy = find_or_make_copy(import, source);
        if (!copy || !diag_arena_table_add(&import->scratch, &import->replacements,
                                           diag_hash_address(source), copy))
            return NULL;
    }
    return known_replacement(import, original);
}

static importer begin_import(diag_engine *engine) {
    return (importer){.locs = {.arena = &engine->run_arena, .replace_source = replace_source},
                      .engine = engine,
                      .scratch = {.heap = &engine->heap}};
}

static int compare_originals(const void *a, const void *b) {
    return diag_source_compare(((const made_copy *)a)->original, ((const made_copy *)b)->original);
}

/* Gives the new sources to the engine, and frees the importer's memory. They are added in the order
 * of their originals, because that order decides between the snippets of sources with one name. */
static void end_import(importer *import) {
    int error = errno; /* qsort may allocate, and fail */
    if (import->made.count > 1)
        qsort(import->made.items, import->made.count, sizeof(made_copy), compare_originals);
    errno = error;
    DIAG_ITEMS (const made_copy, made, import->made)
        diag_own_source(import->engine, made->copy);
    diag_arena_free(import->scratch);
}

diag_tree *diag_import_tree(diag_engine *engine, const diag_tree *original) {
    importer import = begin_import(engine);
    diag_tree *tree = diag_tree_copy(&engine->heap, &import.locs, original);
    end_import(&import);
    if (tree)
        tree->engine = engine;
    return tree;
}

diag_loc diag_import_loc(diag_engine *engine, diag_loc loc) {
    importer import = begin_import(engine);
    loc = diag_copy_loc(&import.locs, loc);
    end_import(&import);
    return loc;
}
