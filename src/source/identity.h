/* The three ways to compare sources. Every layer uses these, so that all layers agree.
 *
 * THE SAME SOURCE is one result of diag_source_add or a similar call. Two sources named "<stdin>"
 * differ, and so do two loads of one header. Pragmas, suppressed ranges and diag_once keys belong
 * to a source. While both sources are alive, it is enough to compare their addresses. A key that
 * may outlive its source uses diag_source_id instead, since a new source may get the same address.
 *
 * THE SAME FILE means the same normalised path (see path.h) and the same text, as when a header is
 * included as "a.h" and again as "sub/../a.h". Fixes edit a file once, the verifier reads its
 * directives once, and duplicate reports are found across its sources. A source with a name such as
 * "<stdin>" is the same file only as itself, so a fix for one never edits another. Duplicates and
 * the verifier are less strict there, because a reader could not tell such sources apart: they
 * also match two of them by name.
 *
 * THE ORDER OF SOURCES is the order in which they were added, which `source->number` records. The
 * sources of a fork count as added when the fork was made, as they would be in a serial run.
 * Sources that share an include directive are read in this order. Lists for people are sorted by
 * name first, with diag_source_compare. */
#ifndef DIAG_SOURCE_IDENTITY_H
#define DIAG_SOURCE_IDENTITY_H

#include "source/path.h"

/* ---- The order of sources ---- */

/* Gives out the numbers of one engine's sources. An engine leaves wide gaps between its numbers,
 * and gives a whole gap to each fork, so no source needs a new number at a join:
 *
 *     main.c       0
 *     a fork       1 << 40, (1 << 40) + (1 << 20), ...    its gaps are for its own forks
 *     later.c      2 << 40
 *
 * That leaves room for about a million sources in a fork, and a thousand in a fork of a fork. A
 * fork with more keeps its own sources in order, but they overlap with those of the next fork. All
 * zeroes is the state of a new engine that is not a fork. */
typedef struct diag_numbering {
    uint64_t first;      /* the first number that this engine gives out */
    uint64_t used;       /* how many it has given out since its last reset */
    uint64_t resets;     /* how many times it has been reset */
    unsigned fork_depth; /* 1 for a fork, 2 for a fork of a fork, ... */
} diag_numbering;

/* Sets the `number` and `id` of a source that an engine has just taken as its own. */
void diag_number_source(diag_numbering *numbering, diag_source *source);
/* Returns the numbering for a new fork of the engine that has `parent`. */
diag_numbering diag_numbering_for_fork(diag_numbering *parent);

/* Starts again from the first number. Call it when the engine's sources have all been freed. */
static inline void diag_restart_numbering(diag_numbering *numbering) {
    numbering->used = 0;
    numbering->resets++;
}

/* Compares two sources as for qsort: by name, and then in the order added. NULL comes first. The
 * result is 0 only for the same source. */
int diag_source_compare(const diag_source *a, const diag_source *b);

/* ---- The same source ---- */

/* Returns a 64-bit fingerprint that tells `source` from other sources, even freed ones; 0 for NULL.
 *
 * The library has no global counter, so the id is a hash of the source's address, name, number and
 * sample_hash, and of how often its engine has been reset. It can repeat only if a new engine adds
 * a source that matches a freed one in all of those, which in practice is the same input again. */
static inline uint64_t diag_source_id(const diag_source *source) {
    return source ? source->id : 0;
}

/* Sets the `sample_hash` of a new source, and an `id` that serves until an engine numbers it. */
void diag_fingerprint_source(diag_source *source);

/* ---- The same file ---- */

/* Returns a hash that is the same for all spellings of one path. `name` ends in a NUL, and is
 * relative to `root`, which may be NULL. A name such as "<stdin>" is hashed as it is written. */
uint64_t diag_path_hash(const char *root, diag_slice name);

/* Groups sources into files. One source represents each file: the first that was looked up. All
 * zeroes is an empty set. */
typedef struct diag_files {
    diag_table sources; /* from the id of each source that was looked up, to its representative */
    diag_table paths;   /* the set of their paths' hashes */
    diag_table texts;   /* from the hash of a path and a text, to its representative */
} diag_files;

/* Returns the source that represents the file of `source`, so two sources are the same file if this
 * returns the same for both. The tables grow in `arena`. Returns NULL if allocation fails. */
const diag_source *diag_file_of(diag_arena *arena, diag_files *files, const diag_source *source);

/* As diag_file_of, but it adds nothing to `files`. If that file is not there, it returns `source`.
 */
const diag_source *diag_find_file(const diag_files *files, const diag_source *source);

/* Returns true if two of the sources that were looked up are the same file. */
static inline bool diag_has_repeated_file(const diag_files *files) {
    return files->sources.count > files->texts.count;
}

/* Returns true if two of the sources that were looked up have one path but different texts. */
static inline bool diag_has_path_with_two_texts(const diag_files *files) {
    return files->texts.count > files->paths.count;
}

#endif
