/* Sources and locations, as data. Nothing here changes once a source is set up. */
#ifndef DIAG_DIAG_LOCATIONS_H
#define DIAG_DIAG_LOCATIONS_H

#include "base/arena.h"
#include "base/list.h"

#include <diag/source.h>
#include <errno.h>

/* A location keeps this many steps of its chain, and a report this many context frames. */
enum { DIAG_MAX_STEPS = 128 };

/* One step of a chain: "called from" at `loc`. Chains share their tails. */
typedef struct diag_step {
    const struct diag_step *next;
    diag_loc loc; /* has no steps of its own */
    diag_slice text;
} diag_step;

/* What diag_loc.origin points to. */
typedef struct diag_origin {
    const diag_source *source; /* NULL: nowhere, though perhaps reached through somewhere */
    const diag_step *steps;
    size_t step_count; /* all of them; the first DIAG_MAX_STEPS are in the list */
} diag_origin;

struct diag_source {
    diag_link link;     /* among its engine's sources */
    diag_origin origin; /* what a plain location in it points to */
    diag_slice name, text;
    bool has_text;           /* if not, a location's start is its line and its end its column */
    bool has_lone_cr;        /* some line before the last block ends in CR alone */
    uint32_t bom_size;       /* 3 or 0; no span starts before it */
    uint32_t line_count;     /* one more than the line endings */
    uint32_t *breaks_before; /* the line table: how many line endings precede each block */
    diag_array milestones;   /* of diag_milestone, along the long lines */
    diag_array mappings;     /* of diag_mapping, by offset */
    diag_arena arena;        /* holds this struct too */
    char *loaded;            /* the text, if it was read from a file */
    size_t loaded_capacity;  /* the size of that block */
};

static inline const diag_source *diag_source_of(diag_loc loc) {
    return loc.origin ? ((const diag_origin *)loc.origin)->source : NULL;
}

/* NULL unless the location has text to show. */
static inline const diag_source *diag_text_source_of(diag_loc loc) {
    const diag_source *source = diag_source_of(loc);
    return source && source->has_text ? source : NULL;
}

static inline diag_slice diag_source_slice(const diag_source *source, size_t start, size_t end) {
    return (diag_slice){source->text.bytes + start, end - start};
}

/* ---- source.c: these set errno when they return NULL ---- */

/* ISO C does not promise these two. */
#if defined(EFBIG) && defined(ENOMEM)
enum { DIAG_TOO_LARGE = EFBIG, DIAG_NO_MEMORY = ENOMEM };
#else
enum { DIAG_TOO_LARGE = ERANGE, DIAG_NO_MEMORY = ERANGE };
#endif

diag_source *diag_no_source(int error);

typedef enum diag_keeping { DIAG_COPY_TEXT, DIAG_BORROW_TEXT, DIAG_NO_TEXT } diag_keeping;

diag_source *diag_source_make(diag_heap *heap, const char *name, diag_slice text,
                              diag_keeping keeping);
diag_source *diag_source_from_file(diag_heap *heap, const char *name, FILE *file);
void diag_source_destroy(diag_source *source);
/* By name. The address decides only between two sources of one name. */
int diag_source_compare(const diag_source *a, const diag_source *b);

/* ---- loc.c ---- */

/* The text under a location, after repair; empty if it has none. */
diag_slice diag_loc_text(diag_loc loc);
/* Whether both stand at one span, after repair. */
bool diag_loc_equals(diag_loc a, diag_loc b);

/* ---- chain.c: with no memory these return where the result would have stood ---- */

diag_loc diag_chain_via(diag_arena *arena, diag_loc loc, diag_loc from, diag_message message);
diag_loc diag_chain_fuse(diag_arena *arena, const diag_loc *locs, size_t count);

#endif
