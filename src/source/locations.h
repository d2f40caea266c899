/* Sources and locations, as data. Nothing here changes once a source is set up. */
#ifndef DIAG_DIAG_LOCATIONS_H
#define DIAG_DIAG_LOCATIONS_H

#include "base/arena.h"
#include "base/list.h"

#include <diag/source.h>
#include <errno.h>

/* A report has nodes for this many macros, this many steps of its location, and this many context
 * frames. Of a longer chain it keeps both ends. */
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
    const struct diag_expansion *expansion; /* the innermost macro that it came from, or NULL */
    const diag_step *steps;                 /* the first DIAG_MAX_STEPS are in this list */
    const diag_step *last_step;
    size_t step_count; /* all of them */
} diag_origin;

/* One token of a macro's body, at one use of the macro. */
typedef struct diag_expansion {
    const struct diag_expansion *outer; /* the one that the use came from, or NULL */
    const struct diag_expansion
        *outer_half;         /* the one at depth DIAG_MAX_STEPS / 2, in a deeper chain */
    size_t depth;            /* 1 for the outermost */
    const diag_slice *macro; /* its name */
    diag_loc spelling;       /* has no macros or steps of its own */
} diag_expansion;

struct diag_source {
    diag_link link;     /* among its engine's sources */
    diag_origin origin; /* what a plain location in it points to */
    diag_slice name, text;
    const char *root;  /* its engine's source_root, or NULL */
    diag_loc includer; /* the directive that included it, or nowhere */
    size_t number;     /* among its engine's sources; it orders those that share a directive */
    diag_source_kind kind;
    int32_t version; /* the editor's, if it has one */
    bool has_version;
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

/* The same place, without the macros and steps that led there. */
static inline diag_loc diag_bare_loc(diag_loc loc) {
    const diag_source *source = diag_source_of(loc);
    return (diag_loc){source ? &source->origin : NULL, loc.start, loc.end};
}

static inline const diag_expansion *diag_expansion_of(diag_loc loc) {
    return loc.origin ? ((const diag_origin *)loc.origin)->expansion : NULL;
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
/* By name, then by number. The address decides only between sources that two forks added. */
int diag_source_compare(const diag_source *a, const diag_source *b);

/* ---- loc.c ---- */

/* The text under a location, after repair; empty if it has none. */
diag_slice diag_loc_text(diag_loc loc);
/* Whether both stand at one span, after repair. */
bool diag_loc_equals(diag_loc a, diag_loc b);

/* ---- includes.c ---- */

/* How many includers it has above it. */
size_t diag_include_depth(const diag_source *source);
/* The source itself if nothing included it. */
const diag_source *diag_outermost_source(const diag_source *source);
/* Whether it, or a source that includes it, is a system source. */
bool diag_is_system(const diag_source *source);
/* Whether a fix may edit the text here: it is in the user's own file, and came from no macro. */
bool diag_is_editable(diag_loc loc);
/* Numbers that order what is read in one source: a place in it, and the text of a source that it
 * includes. Neither is 0. */
uint64_t diag_reading_position(diag_loc loc);
uint64_t diag_included_position(const diag_source *included);
/* Orders by the name of the outermost source, and then as its text and includes are read. */
int diag_reading_order(diag_loc first, diag_loc second);

/* ---- chain.c: with no memory these return where the result would have stood ---- */

diag_loc diag_chain_via(diag_arena *arena, diag_loc loc, diag_loc from, diag_message message);
/* `macro` lives as long as the arena. */
diag_loc diag_chain_expand(diag_arena *arena, diag_loc spelling, diag_loc use,
                           const diag_slice *macro);
diag_loc diag_chain_fuse(diag_arena *arena, const diag_loc *locs, size_t count);

#endif
