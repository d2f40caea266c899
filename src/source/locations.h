/* The structs behind diag_source and diag_loc, and the calls that make and read them.
 *
 * A diag_loc is two offsets and a pointer to a diag_origin. A plain location points to the origin
 * inside its source, so making one allocates nothing. A location from diag_loc_expanded,
 * diag_loc_via or diag_loc_fuse points to an origin of its own, which also says how it was reached:
 *
 *     main.c:9: error: division by zero             origin.source, and the location's offsets
 *     main.c:2: note: expanded from macro 'HALF'    origin.expansion
 *     main.c:20: note: called from                  origin.steps
 *
 * Origins never change, and neither does a source once it is set up, so any thread may read them.
 */
#ifndef DIAG_SOURCE_LOCATIONS_H
#define DIAG_SOURCE_LOCATIONS_H

#include "base/arena.h"
#include "base/list.h"

#include <diag/source.h>
#include <errno.h>

/* A report shows at most this many macros, this many steps of its location, and this many context
 * frames. If there are more, it shows both ends and leaves out the middle. */
enum { DIAG_MAX_STEPS = 128 };

/* One step on the way to a location, which becomes one note: `text` ("called from") at `loc`.
 * Steps form linked lists, and several lists may share a tail. */
typedef struct diag_step {
    const struct diag_step *next;
    diag_loc loc; /* a plain location */
    diag_slice text;
} diag_step;

/* What diag_loc.origin points to. */
typedef struct diag_origin {
    const diag_source *source;              /* NULL for "nowhere", which may still have steps */
    const struct diag_expansion *expansion; /* the innermost macro that it came from, or NULL */
    const diag_step *steps;                 /* read no more than DIAG_MAX_STEPS from this list */
    const diag_step *last_step;             /* kept even when the list is cut short */
    size_t step_count;                      /* includes the steps that the list leaves out */
    /* The last time that the token, or the use of its macro, replaced a parameter; or NULL. */
    const struct diag_substitution *substitution;
} diag_origin;

/* One token of a macro's body, at one use of the macro. */
typedef struct diag_expansion {
    /* The expansion that contains the use, or NULL if the user wrote the use. */
    const struct diag_expansion *outer;
    /* A shortcut to the outer expansion at depth DIAG_MAX_STEPS / 2, or NULL if this one is not
     * deeper than that. A report finds the outermost macros through it, however deep the token. */
    const struct diag_expansion *outer_half;
    size_t depth;            /* 1 for the outermost */
    const diag_slice *macro; /* its name */
    diag_loc spelling;       /* where the token is written; a plain location */
} diag_expansion;

/* One call to diag_loc_substituted: a token of an argument has replaced `parameter`. This is never
 * shown. Only pragmas read it, to find the token's position: see policy/token_path.h. */
typedef struct diag_substitution {
    const struct diag_substitution *earlier; /* the one that the token had before, or NULL */
    diag_loc parameter;
    /* A parameter has substitutions itself if its macro's name was an argument. This is how deeply
     * they nest, here or in `earlier`, from 1 to DIAG_MAX_SUBSTITUTION_DEPTH. */
    size_t depth;
} diag_substitution;

enum { DIAG_MAX_SUBSTITUTION_DEPTH = 64 };

struct diag_source {
    /* Only the engine that owns the source may touch these two, because diag_engine_join changes
     * them while other threads read the other fields. So never copy the whole struct. */
    diag_link link;   /* in the engine's list of sources */
    diag_arena arena; /* holds this struct too */

    diag_origin origin; /* what a plain location in this source points to */
    diag_slice name;
    const char *root;  /* the engine's source_root, or NULL */
    diag_loc includer; /* the directive that included this source, or nowhere */
    diag_source_kind kind;
    int32_t version; /* from diag_source_set_version */
    bool has_version;

    /* `text` is safe to show, since it has '*' for each hidden byte. Use `real_text` only to count
     * columns, to compare, and to write a fixed file. Both have the same size and line breaks, and
     * they are the same bytes until something is hidden. See hidden.c. */
    diag_slice text, real_text;
    unsigned char *hidden_bits; /* a bit for each byte of the text; NULL if nothing is hidden */
    bool is_unmaskable;         /* diag_source_hide could not allocate: see diag_may_quote */
    bool has_text;              /* if false, a location's start is a line and its end a column */
    char *loaded;               /* the block that holds the text, if it was read from a file */
    size_t loaded_capacity;     /* the size of that block */

    /* identity.h explains these three. */
    uint64_t id, number, sample_hash;
    uint64_t text_hash; /* of the whole text, in a copy that diag_source_copy made; otherwise 0 */

    /* The line table: see lines.c and columns.c. */
    bool has_lone_cr;        /* some line before the last block ends in a CR with no LF */
    uint32_t bom_size;       /* 3 after a byte order mark, or else 0; no span starts before it */
    uint32_t line_count;     /* one more than the number of line endings */
    uint32_t *breaks_before; /* for each block, the number of line endings before it */
    diag_array milestones;   /* of diag_milestone, by offset */
    diag_array mappings;     /* of diag_mapping, by offset */
};

/* Returns the source that `loc` is located in, or NULL for "nowhere". */
static inline const diag_source *diag_source_of(diag_loc loc) {
    return loc.origin ? ((const diag_origin *)loc.origin)->source : NULL;
}

/* As diag_source_of, but also returns NULL for a source that has no text. */
static inline const diag_source *diag_text_source_of(diag_loc loc) {
    const diag_source *source = diag_source_of(loc);
    return source && source->has_text ? source : NULL;
}

/* Returns the plain location with the same span: one without macros or steps. */
static inline diag_loc diag_bare_loc(diag_loc loc) {
    const diag_source *source = diag_source_of(loc);
    return (diag_loc){source ? &source->origin : NULL, loc.start, loc.end};
}

/* Returns the innermost macro expansion that `loc` came from, or NULL. */
static inline const diag_expansion *diag_expansion_of(diag_loc loc) {
    return loc.origin ? ((const diag_origin *)loc.origin)->expansion : NULL;
}

/* Returns the next expansion outside `macro` that a report at `innermost` shows, or NULL. That is
 * `macro->outer`, except that it jumps over the middle of a chain deeper than DIAG_MAX_STEPS. */
static inline const diag_expansion *diag_next_shown(const diag_expansion *innermost,
                                                    const diag_expansion *macro) {
    bool is_at_gap = macro->outer_half && innermost->depth - macro->depth + 1 == DIAG_MAX_STEPS / 2;
    return is_at_gap ? macro->outer_half : macro->outer;
}

/* Returns the latest substitution that `loc` went through, or NULL. */
static inline const diag_substitution *diag_substitution_of(diag_loc loc) {
    return loc.origin ? ((const diag_origin *)loc.origin)->substitution : NULL;
}

/* Returns part of the text, with hidden bytes masked. The offsets are not checked. */
static inline diag_slice diag_source_slice(const diag_source *source, size_t start, size_t end) {
    return (diag_slice){source->text.bytes + start, end - start};
}

/* As diag_source_slice, but the result may contain a secret, so it must not be shown. */
static inline diag_slice diag_real_slice(const diag_source *source, size_t start, size_t end) {
    return (diag_slice){source->real_text.bytes + start, end - start};
}

/* Returns false if there is no text to draw an excerpt from. That is also the case after
 * diag_source_hide has failed, when `source->text` still contains the secret. */
static inline bool diag_may_quote(const diag_source *source) {
    return source && source->has_text && !source->is_unmaskable;
}

/* ---- source.c ---- */

/* Values for errno. ISO C does not promise EFBIG or ENOMEM. */
#if defined(EFBIG) && defined(ENOMEM)
enum { DIAG_TOO_LARGE = EFBIG, DIAG_NO_MEMORY = ENOMEM };
#else
enum { DIAG_TOO_LARGE = ERANGE, DIAG_NO_MEMORY = ERANGE };
#endif

/* Sets errno to `error`, and returns NULL. */
diag_source *diag_no_source(int error);

/* How a new source keeps the text that it is given. */
typedef enum diag_keeping { DIAG_COPY_TEXT, DIAG_BORROW_TEXT, DIAG_NO_TEXT } diag_keeping;

/* These two make a source that no engine owns yet, to be freed with diag_source_destroy. On failure
 * they return NULL and set errno. */
diag_source *diag_source_make(diag_heap *heap, const char *name, diag_slice text,
                              diag_keeping keeping);
diag_source *diag_source_from_file(diag_heap *heap, const char *name, FILE *file);
void diag_source_destroy(diag_source *source);

/* ---- loc.c ---- */

/* Returns the text under `loc` after repair, with hidden bytes masked. The result is empty if the
 * source may not be quoted. */
diag_slice diag_loc_text(diag_loc loc);
/* As diag_loc_text, but the result may contain a secret, so it must not be shown. */
diag_slice diag_loc_real_text(diag_loc loc);
/* Returns true if both are the same span of the same source, after repair. Macros and steps are
 * not compared. */
bool diag_loc_equals(diag_loc a, diag_loc b);
/* Returns true if `loc` covers a hidden byte, or is empty and just before one. A word that the user
 * typed at such a location may be the secret. */
bool diag_is_hidden(diag_loc loc);

/* ---- hidden.c ---- */

/* Hides in `copy` all that is hidden in `original`, which has the same real text. Returns false if
 * allocation fails. */
bool diag_copy_hidden(diag_source *copy, const diag_source *original);
/* For two sources with the same real text: returns true if they hide the same bytes, or if `copy`
 * hides some bytes and `original` hides those and more. That is how a source changes while a parser
 * hides each secret that it meets. */
bool diag_can_update_hidden(const diag_source *copy, const diag_source *original);
/* Hides in `copy` what `original` has hidden since the copy was made. diag_can_update_hidden must
 * be true. It allocates nothing. */
void diag_update_hidden(diag_source *copy, const diag_source *original);

/* ---- includes.c ---- */

/* Returns 0 for a main file, 1 for a source that it includes, and so on. */
size_t diag_include_depth(const diag_source *source);
/* Returns the main file that includes `source`, directly or not; or else `source` itself. */
const diag_source *diag_outermost_source(const diag_source *source);
/* Returns true if `source`, or any source that includes it, is DIAG_SOURCE_SYSTEM. */
bool diag_is_system(const diag_source *source);
/* Returns true if a fix may edit `loc`: it is in the user's own file, and came from no macro. */
bool diag_is_editable(diag_loc loc);

/* A point in the reading of one source, compared by `offset` and then by `rank`. An included source
 * is read at the end of its directive, before the text that follows. With two -include options that
 * both have the empty span at 0 as their directive, the order is:
 *
 *     {0, 0}                     the start, which no function below returns
 *     {0, first->number + 1}     the first header
 *     {0, second->number + 1}    the second header
 *     {0, DIAG_OWN_TEXT_RANK}    the first byte of the source itself */
typedef struct diag_reading_point {
    uint64_t offset; /* in a source with no text, the line in the high half and the column below */
    uint64_t rank;
} diag_reading_point;

#define DIAG_OWN_TEXT_RANK (UINT64_MAX - 1)

/* Returns the point at which the start of `loc` is read in its own source. */
diag_reading_point diag_reading_point_of(diag_loc loc);
/* Returns the point at which all of `included` is read in its includer. */
diag_reading_point diag_reading_point_in_includer(const diag_source *included);
/* Compares two locations, as for qsort, in the order that a compiler would read them. "Nowhere"
 * comes first. Locations under different main files are in the order of diag_source_compare. */
int diag_compare_in_reading_order(diag_loc first, diag_loc second);

/* ---- chain.c ---- */

/* These implement diag_loc_via, diag_loc_expanded, diag_loc_substituted and diag_loc_fuse. If
 * allocation fails, they return the span that the result would have had, without the new notes. */
diag_loc diag_chain_via(diag_arena *arena, diag_loc loc, diag_loc from, diag_message message);
/* `macro` is not copied, so it must live as long as the arena. */
diag_loc diag_chain_expand(diag_arena *arena, diag_loc spelling, diag_loc use,
                           const diag_slice *macro);
diag_loc diag_chain_substitute(diag_arena *arena, diag_loc argument, diag_loc parameter);
diag_loc diag_chain_fuse(diag_arena *arena, const diag_loc *locs, size_t count);

#endif
