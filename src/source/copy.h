/* Copies of sources and locations that share no memory with their originals. A detached report is
 * made of such copies (see engine/detach.c). */
#ifndef DIAG_SOURCE_COPY_H
#define DIAG_SOURCE_COPY_H

#include "source/locations.h"

/* Describes a copy of a source, which is either to be made or to be looked up. */
typedef struct diag_source_model {
    const diag_source *original; /* gives the name, the text, the kind and the remappings */
    diag_loc includer;           /* the original's includer, but in the copy of that source */
    uint64_t text_hash;
} diag_source_model;

/* Describes the copy of `original` that is included at `includer`. */
diag_source_model diag_model_of(const diag_source *original, diag_loc includer);
/* Returns a hash that is equal for any two models that one copy would fit. */
uint64_t diag_model_hash(const diag_source_model *model);
/* Returns whether `copy`, made earlier by diag_source_copy, can serve as the copy for `model`.
 * If so, call diag_update_hidden before using it, because the original may hide more by now. */
bool diag_fits_model(const diag_source *copy, const diag_source_model *model);
/* Makes the copy, which the caller must give to an engine or destroy. Returns NULL if allocation
 * fails. */
diag_source *diag_source_copy(diag_heap *heap, const diag_source_model *model);

/* Says where the copies of locations go. */
typedef struct diag_loc_copier {
    diag_arena *arena; /* receives the copies of macro expansions and steps */
    /* Returns the source that replaces `source` in the copies, or NULL if allocation fails. */
    const diag_source *(*replace_source)(struct diag_loc_copier *copier, const diag_source *source);
    bool failed; /* an allocation failed, so some copy is incomplete */
} diag_loc_copier;

/* Copies a location, with the macro expansions and steps that led to it. If allocation fails, it
 * sets `copier->failed` and returns nowhere. */
diag_loc diag_copy_loc(diag_loc_copier *copier, diag_loc loc);

#endif
