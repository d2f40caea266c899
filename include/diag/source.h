/* Sources, locations in them, and positions. */
#ifndef DIAG_SOURCE_H
#define DIAG_SOURCE_H

#include <diag/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A name and its text, as UTF-8 bytes. It lives until its engine is reset or freed. Sources are
 * cheap, and two may have one name. Once it is set up, any thread may read it. */
typedef struct diag_source diag_source;

/* Small enough for every token and node. All zeroes is "nowhere". It is valid as long as the
 * engine it was made from, and may be used with another engine meanwhile. In a source with text,
 * `start` and `end` are byte offsets. */
typedef struct diag_loc {
    const void *origin;
    uint32_t start, end;
} diag_loc;

typedef enum diag_unit {
    DIAG_UNIT_DEFAULT, /* code points, or what the output format prescribes */
    DIAG_UNIT_BYTE,
    DIAG_UNIT_CODE_POINT,
    DIAG_UNIT_UTF16,
    DIAG_UNIT_CELL /* with tab stops every 8, as GNU tools count */
} diag_unit;

typedef struct diag_position {
    const char *file;      /* lives as long as the source; NULL for nowhere */
    uint32_t line, column; /* from 1; 0 where unknown */
} diag_position;

/* ---- Making sources ------------------------------------------------------------------------- */

/* These return NULL on failure and say why in errno, for diag_cause_errno: EFBIG for 4 GiB or
 * more, ENOMEM, or what the C library said. A span of a NULL source is nowhere. */

/* Copies the text. */
DIAG_API diag_source *diag_source_add(diag_engine *engine, const char *name, const char *text,
                                      size_t size);
/* Keeps the pointer: the text must outlive the source, unchanged. It needs no final NUL. */
DIAG_API diag_source *diag_source_borrow(diag_engine *engine, const char *name, const char *text,
                                         size_t size);
/* Reads the file, or pipe, at `path`, which becomes its name. On Windows, a path that is not ASCII
 * needs a manifest that makes UTF-8 the code page; or else pass _wfopen's file to diag_source_read.
 */
DIAG_API diag_source *diag_source_load(diag_engine *engine, const char *path);
/* Reads `file`, such as stdin, to its end, and leaves it open. On Windows it must be binary. */
DIAG_API diag_source *diag_source_read(diag_engine *engine, const char *name, FILE *file);
/* A source with no text. Its locations come from diag_loc_at and are shown with no excerpt. */
DIAG_API diag_source *diag_source_named(diag_engine *engine, const char *name);

/* The engine's sources in the order added, to apply fixes to each. Pass NULL for the first; returns
 * NULL after the last. */
DIAG_API const diag_source *diag_source_next(const diag_engine *engine, const diag_source *source);

/* Both live as long as the source. The text is NULL if there is none, and ends in a NUL unless
 * it was borrowed. */
DIAG_API const char *diag_source_name(const diag_source *source);
DIAG_API const char *diag_source_text(const diag_source *source);
DIAG_API size_t diag_source_size(const diag_source *source);

/* ---- System headers, includes and versions -------------------------------------------------- */

/* These are part of setting a source up: call them before it has a pragma or a report, and before
 * another thread reads it. */

typedef enum diag_source_kind {
    DIAG_SOURCE_USER,
    DIAG_SOURCE_SYSTEM, /* someone else's, as is all it includes: it gets no warning and no fix */
    DIAG_SOURCE_VIRTUAL /* no file, as "<built-in>": it gets no fix, and no editor goes to it */
} diag_source_kind;

/* A source starts as the user's. Cannot fail. */
DIAG_API void diag_source_set_kind(diag_source *source, diag_source_kind kind);

/* Says where the source was included; the source of `directive` must live as long. Reports in it
 * get the note "included from a.h:1, from main.c:2", and it starts with the pragmas that hold
 * there. A file that is included twice is two sources. Those that share a directive, as with
 * -include, are read in the order that they were added. A second call replaces the first. False,
 * and nothing changes, if `directive` is nowhere, would close a cycle, or is itself 1,000 includes
 * deep. */
DIAG_API bool diag_source_set_includer(diag_source *source, diag_loc directive);

/* The editor's version of this document. LSP then publishes it, and ties each fix to it, so that
 * the editor refuses a fix for text that has changed. Give it to each source that holds the
 * document, an included one too, but only if the client's workspaceEdit capability has
 * documentChanges or resourceOperations. Cannot fail. */
DIAG_API void diag_source_set_version(diag_source *source, int32_t version);

/* ---- Remapping ------------------------------------------------------------------------------ */

/* These change the positions reported from byte `offset` up to the next remapping; excerpts still
 * show the source's own text. They are part of setting a source up: no other thread may read it
 * meanwhile. False if there is no memory, no text, or no such offset. */

/* For #line, with the offset of the next line: the line at `offset` is `line` of `file`. A NULL
 * file keeps the current name. */
DIAG_API bool diag_source_remap(diag_source *source, size_t offset, const char *file,
                                uint32_t line);
/* For text taken from another file: `offset` stands where `host` starts, perhaps mid-line. */
DIAG_API bool diag_source_embed(diag_source *source, size_t offset, diag_loc host);

/* ---- Making locations ----------------------------------------------------------------------- */

DIAG_API diag_loc diag_nowhere(void);

/* Half-open, in bytes. A bad span is swapped, clamped and widened to whole characters when it is
 * shown. In a source with no text it names the file alone. */
DIAG_API diag_loc diag_span(const diag_source *source, size_t start, size_t end);

/* The empty span at a line and column of the source as stored, clamped to the line and to the
 * source. In a source with no text both are kept as given, and 0 means unknown. */
DIAG_API diag_loc diag_loc_at(const diag_source *source, uint32_t line, uint32_t column,
                              diag_unit unit);

/* The smallest span that holds both. Ignores a "nowhere"; `first` if their sources differ. It is
 * expanded from a macro if either is. */
DIAG_API diag_loc diag_loc_cover(diag_loc first, diag_loc last);

/* The empty span at its end. */
DIAG_API diag_loc diag_loc_after(diag_loc loc);

/* A token from the body of `macro`: written at `spelling`, and put at `use`, which may itself be
 * expanded. It stands at the outermost use, whose source and offsets it has, so labels, pragmas and
 * editors see the user's own text. A report or note there gets "expanded from macro 'NAME'" at each
 * spelling, outermost first.
 *
 * A fix there, or at diag_loc_after of it, is dropped: the token may be in the middle of the macro.
 * A token from an argument keeps its own location, and a pasted one is spelt at its "##".
 *
 * The name is copied. The engine keeps a few words until a reset, however deep the chain is.
 * Returns `use` if there is no memory, and `spelling` if `use` is nowhere. */
DIAG_API diag_loc diag_loc_expanded(diag_engine *engine, diag_loc spelling, diag_loc use,
                                    const char *macro, size_t size);

/* Stands at `loc`, reached through `from`: "called from", "in instantiation of '%s'". A report
 * or note there gets a note for each step. Returns `loc` if there is no memory. */
DIAG_API diag_loc diag_loc_via(diag_engine *engine, diag_loc loc, diag_loc from, const char *format,
                               ...) DIAG_PRINTF(4, 5);
DIAG_API diag_loc diag_loc_via_v(diag_engine *engine, diag_loc loc, diag_loc from,
                                 const char *format, va_list args) DIAG_PRINTF(4, 0);
DIAG_API diag_loc diag_loc_via_n(diag_engine *engine, diag_loc loc, diag_loc from, const char *text,
                                 size_t size);

/* Stands at the first of `locs` that is somewhere; the others are shown too, as notes. Returns
 * that first one if there is no memory. */
DIAG_API diag_loc diag_loc_fuse(diag_engine *engine, const diag_loc *locs, size_t count);

/* ---- Reading locations ---------------------------------------------------------------------- */

/* The source it stands in, or NULL for nowhere. */
DIAG_API const diag_source *diag_loc_source(diag_loc loc);

/* The same place with its offsets repaired as they are for display. */
DIAG_API diag_loc diag_loc_repair(diag_loc loc);

/* Positions after repair and remapping. The end is exclusive. */
DIAG_API diag_position diag_loc_start(diag_loc loc, diag_unit unit);
DIAG_API diag_position diag_loc_end(diag_loc loc, diag_unit unit);

#ifdef __cplusplus
}
#endif

#endif
