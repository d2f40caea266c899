/* Sources (the text that your program reads), locations in them, and line and column numbers.
 *
 *     diag_source *source = diag_source_load(engine, "app.conf");
 *     diag_loc loc = diag_span(source, token_start, token_end);
 *     diag_emit(diag_error(engine, loc, "unknown key"));
 */
#ifndef DIAG_SOURCE_H
#define DIAG_SOURCE_H

#include <diag/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A name and a text in UTF-8. The engine owns a source, and frees it when the engine is reset or
 * freed. Sources are cheap, and two of them may have the same name. Any thread may read a source
 * once you have set it up, which means that you have finished calling functions that change it,
 * such as diag_source_hide.
 *
 * The text is never rewritten, so offsets count a byte order mark and the CR of a CRLF. To skip a
 * byte order mark, start reading at the offset diag_loc_repair(diag_span(source, 0, 0)).start. A
 * line ends at LF, CRLF or a lone CR. The end of the text is a valid position, and an empty text
 * has one line.
 *
 * Each call that adds a source makes a new one, with its own pragmas, suppressed ranges and
 * diag_once keys. Fixes, diag_verify and the `deduplicate` option treat two sources as one file if
 * they have the same text and the same path, such as "inc/a.h" and "inc/sub/../a.h". Relative names
 * are resolved against `source_root`, and symbolic links are not followed. */
typedef struct diag_source diag_source;

/* A span of a source. It is small enough to store in every token and node, and needs no freeing. A
 * zeroed diag_loc means "nowhere". In a source that has text, `start` and `end` are byte offsets. A
 * location is valid until the engine that it came from is reset or freed. While it is valid, you
 * may also use it with other engines.
 *
 * Using locations with another engine has one rare risk. Suppose that engine A reports on a source
 * of engine B, and you then free B and create engine C. A can mistake a source of C for the freed
 * source, if both have the same address, name, size, line count, and first and last KiB of text. To
 * rule that out, reset B instead of creating C. */
typedef struct diag_loc {
    const void *origin;
    uint32_t start, end;
} diag_loc;

/* What a column number counts. In every unit, an invalid byte or an ASCII control character other
 * than a tab counts as 1, and a byte order mark at the start of the text counts as 0. */
typedef enum diag_unit {
    DIAG_UNIT_DEFAULT, /* code points, unless the output format prescribes another unit */
    DIAG_UNIT_BYTE,
    DIAG_UNIT_CODE_POINT,
    DIAG_UNIT_UTF16,
    DIAG_UNIT_CELL /* terminal cells, with a tab stop every 8 cells, as GNU tools count */
} diag_unit;

/* A point in a file, as it is shown to people: "file:line:column". */
typedef struct diag_position {
    const char *file;      /* lives as long as the source; NULL for nowhere */
    uint32_t line, column; /* these count from 1, and 0 means unknown */
} diag_position;

/* ---- Making sources ------------------------------------------------------------------------- */

/* Each of the next five functions copies the name, and returns a source that the engine owns. On
 * failure it returns NULL and sets errno, which you can pass to diag_cause_errno: EFBIG for a text
 * of 4 GiB or more, ENOMEM if allocation fails, or the C library's error from opening or reading.
 * It is safe to go on with a NULL source, whose spans are all nowhere. */

/* Adds a source with a copy of `text`. */
DIAG_API diag_source *diag_source_add(diag_engine *engine, const char *name, const char *text,
                                      size_t size);

/* Adds a source without copying `text`, which must stay valid and unchanged for as long as the
 * source lives. The text does not have to end in a NUL. */
DIAG_API diag_source *diag_source_borrow(diag_engine *engine, const char *name, const char *text,
                                         size_t size);

/* Reads the file or pipe at `path`, and adds it as a source with that name. On Windows, a path that
 * is not ASCII works only if your program's manifest makes UTF-8 the code page. Otherwise, open the
 * file with _wfopen and call diag_source_read. */
DIAG_API diag_source *diag_source_load(diag_engine *engine, const char *path);

/* Reads `file`, such as stdin, to its end, and adds the text as a source. The file stays open. See
 * diag_file_writer for the mode that it needs on Windows. */
DIAG_API diag_source *diag_source_read(diag_engine *engine, const char *name, FILE *file);

/* Adds a source whose text you do not have. Make its locations with diag_loc_at or diag_loc_line.
 * Reports in it show a position, but no source snippet. */
DIAG_API diag_source *diag_source_named(diag_engine *engine, const char *name);

/* Steps through the engine's sources in the order that they were added, for example to apply fixes
 * to each. Pass NULL to get the first source. Returns NULL after the last. */
DIAG_API const diag_source *diag_source_next(const diag_engine *engine, const diag_source *source);

/* Returns the source's name, which lives as long as the source; or NULL for a NULL source. */
DIAG_API const char *diag_source_name(const diag_source *source);

/* Returns the source's text, which lives as long as the source; or NULL if it has none. The text
 * ends in a NUL unless it was borrowed. Bytes that diag_source_hide has hidden are not masked in
 * it. */
DIAG_API const char *diag_source_text(const diag_source *source);

/* Returns the size of the source's text in bytes, or 0 if it has none. */
DIAG_API size_t diag_source_size(const diag_source *source);

/* ---- Hiding secrets ------------------------------------------------------------------------- */

/* Marks the bytes from `start` up to `end` as secret, such as the value of a password. From now on,
 * source snippets and the lines that display a fix show a '*' for each of those bytes:
 *
 *     2 | password = *******
 *
 * Line breaks, line numbers and columns do not change. The span is repaired as in diag_span.
 *
 * The library keeps the secret out of every other output too. A fix is dropped if it removes hidden
 * bytes and any of its edits writes text. A report from diag_detach hides the bytes that were
 * hidden when you detached it. If you add one file as two sources, hide the secret in both.
 *
 * A location is "hidden" if it covers a hidden byte, or is empty and just before one. At a hidden
 * location, diag_allowed and diag_suggester_report make no guess and do not record the typed word,
 * and diag_wanted_error masks `found`. These three functions check the location when you call them,
 * so hide a secret before you report on it.
 *
 * Other text that you pass in, such as a message, a label or a mismatch, is never masked.
 * diag_source_text, diag_apply_fixes and diag_diff_fixes give the real text. In a test, the
 * `underlined` field of a diag_expectation is compared with the real text too.
 *
 * No other thread may read the source during this call. The first call copies the text, so borrowed
 * text is never written to. Returns false if the source is NULL, or if that copy cannot be
 * allocated. After such a failed allocation, the whole source counts as hidden, its snippets are no
 * longer shown, and later calls return false too. */
DIAG_API bool diag_source_hide(diag_source *source, size_t start, size_t end);

/* ---- System headers, includes and versions -------------------------------------------------- */

/* The next three functions are part of setting a source up. Call them before the source has a
 * pragma or a report, and before another thread reads it. */

typedef enum diag_source_kind {
    /* The user's own file. This is the default. */
    DIAG_SOURCE_USER,
    /* Someone else's file, such as a system header. Warnings are suppressed in it and in the files
     * that it includes, and fixes never edit them. */
    DIAG_SOURCE_SYSTEM,
    /* Text that is not in a file, such as "<built-in>". Fixes never edit it, and editors are never
     * sent to it. */
    DIAG_SOURCE_VIRTUAL
} diag_source_kind;

/* Marks the source as the user's own file, a system header, or text that is not in a file. This
 * cannot fail. */
DIAG_API void diag_source_set_kind(diag_source *source, diag_source_kind kind);

/* Records that `source` was included at `directive`. The source that contains `directive` must live
 * at least as long as `source`. Reports in `source` then get a note such as "included from a.h:1,
 * from main.c:2", and `source` starts with the pragmas that hold at the directive. A second call
 * replaces the first.
 *
 * If a file is included twice, add it as two sources. For a file from an -include option, pass the
 * empty span at the start of the main file as the directive.
 *
 * Returns false, and changes nothing, if `directive` is nowhere, would close a cycle of includes,
 * or is itself 1,000 includes deep.
 *
 * Sources that share one directive, as those of several -include options do, count as read in the
 * order that they were added. For that order, the sources of a fork count as added at the call to
 * diag_engine_fork. */
DIAG_API bool diag_source_set_includer(diag_source *source, diag_loc directive);

/* Records the editor's version number for this document. The LSP output publishes the version and
 * ties each fix to it, so that an editor can refuse a fix for text that has changed since. Call
 * this only if the client's workspaceEdit capability has documentChanges or resourceOperations. If
 * several sources hold the document, for example because another file includes it, set the version
 * on each of them. This cannot fail. */
DIAG_API void diag_source_set_version(diag_source *source, int32_t version);

/* ---- Remapping ------------------------------------------------------------------------------ */

/* The next two functions change the positions that are reported from byte `offset` up to the next
 * remapping. Source snippets still show the source's own text. Both functions are part of setting a
 * source up, so no other thread may read the source during the call. They return false if the
 * source has no text, if `offset` is past its end, or if allocation fails. */

/* Makes reports show the line at `offset` as line `line` of `file`. For a #line directive, pass the
 * offset of the line after it. `file` is copied, and NULL keeps the current name. */
DIAG_API bool diag_source_remap(diag_source *source, size_t offset, const char *file,
                                uint32_t line);

/* Makes reports show `offset` as the position where `host` starts, which may be in the middle of a
 * line. Use it for text that was cut from another file, such as SQL in a string literal. Also
 * returns false if `host` is nowhere. */
DIAG_API bool diag_source_embed(diag_source *source, size_t offset, diag_loc host);

/* ---- Making locations ----------------------------------------------------------------------- */

/* Returns "nowhere": the location of a report that is not about any source. */
DIAG_API diag_loc diag_nowhere(void);

/* Returns the span from byte `start` up to, but not including, byte `end`. Any offsets are safe,
 * because a span is repaired when it is shown: reversed ends are swapped, and the span is clamped
 * to the text and widened to whole characters. An end between a CR and its LF moves before the CR.
 * In a source with no text, the result names only the file. */
DIAG_API diag_loc diag_span(const diag_source *source, size_t start, size_t end);

/* Returns the empty span at a line and column, which count from 1 and ignore any remapping. A
 * column past the end of its line means the end of that line, and a line past the last means the
 * end of the source. In a source with no text, both numbers are kept as given, and 0 means unknown.
 */
DIAG_API diag_loc diag_loc_at(const diag_source *source, uint32_t line, uint32_t column,
                              diag_unit unit);

/* Returns the span of one line, without the spaces and tabs at its ends. Use it if your parser
 * knows only line numbers. Lines count from 1 and ignore any remapping; 0 means the first line, and
 * a number past the last line means the last. A blank line gives the empty span at its start. In a
 * source from diag_source_named, which has no text, the result has the line number but no column.
 */
DIAG_API diag_loc diag_loc_line(const diag_source *source, uint32_t line);

/* Returns the smallest span that contains both locations. If one is nowhere, returns the other. If
 * they are in different sources, or in one with no text, returns `first`. The result counts as
 * expanded from a macro if either location does. */
DIAG_API diag_loc diag_loc_cover(diag_loc first, diag_loc last);

/* Returns the empty span at the end of `loc`. Use it to point at something that is missing. In a
 * source with no text, it returns `loc` unchanged. */
DIAG_API diag_loc diag_loc_after(diag_loc loc);

/* Returns the location of a token from the body of `macro`. `spelling` is where the token is
 * written in the macro's definition. `use` is where the macro was used, and may itself come from a
 * macro. Pass the span of the macro's name as `use` to always get the same column as clang, or the
 * span of the whole call to underline more.
 *
 * The result has the source and offsets of the outermost use, so labels and editors see the user's
 * own text. A report or note there gets the note "expanded from macro 'NAME'" at each spelling,
 * outermost first. A fix is dropped if it edits at the result or at diag_loc_after(result), because
 * the token may be in the middle of the macro. The pragmas before the use apply to the token, and
 * so do those that come before the token in the same expansion.
 *
 * For a token from a macro's argument, call diag_loc_substituted instead. For a token that "#" or
 * "##" made, pass that operator as the spelling. A token that replaces a name such as __LINE__ can
 * keep the location of that name. To point at a part of a token, narrow `spelling` before the call.
 *
 * The name is copied. Each call keeps a few words of memory until the engine is reset, however
 * deeply the macros nest. Returns `use` if allocation fails, and `spelling` if `use` is nowhere. */
DIAG_API diag_loc diag_loc_expanded(diag_engine *engine, diag_loc spelling, diag_loc use,
                                    const char *macro, size_t size);

/* Returns the location of a token from a macro's argument, once that token has replaced a parameter
 * in the macro's body. `argument` is the token's location before the replacement, and `parameter`
 * is the result of diag_loc_expanded for the parameter.
 *
 * The result is shown, fixed and suppressed exactly as `argument` is. Only pragmas treat it as
 * located at `parameter`, which makes this macro silence its argument:
 *
 *     #define QUIET(x) _Pragma("GCC diagnostic push") \
 *         _Pragma("GCC diagnostic ignored \"-Wshadow\"") x _Pragma("GCC diagnostic pop")
 *
 * If your macros cannot contain pragmas, you can simply keep `argument`. Each call keeps a few
 * words of memory until the engine is reset. Returns `argument` if allocation fails, or if either
 * location is nowhere. */
DIAG_API diag_loc diag_loc_substituted(diag_engine *engine, diag_loc argument, diag_loc parameter);

/* Returns `loc` with one more "step", which says how `loc` was reached. A step is a message, such
 * as "called from" or "in instantiation of '%s'", and the location `from`. A report or note at the
 * result gets a note for each step. The engine keeps the step until it is reset. Returns `loc`
 * unchanged if allocation fails. */
DIAG_API diag_loc diag_loc_via(diag_engine *engine, diag_loc loc, diag_loc from, const char *format,
                               ...) DIAG_PRINTF(4, 5);

/* Adds a step as diag_loc_via does, with a va_list. */
DIAG_API diag_loc diag_loc_via_v(diag_engine *engine, diag_loc loc, diag_loc from,
                                 const char *format, va_list args) DIAG_PRINTF(4, 0);

/* Adds a step as diag_loc_via does, with `size` bytes of text that are copied as they are. */
DIAG_API diag_loc diag_loc_via_n(diag_engine *engine, diag_loc loc, diag_loc from, const char *text,
                                 size_t size);

/* Returns one location for something that came from several. It is reported at the first of `locs`
 * that is not nowhere, and each remaining location gets the note "also here". The engine keeps the
 * list until it is reset. Returns only that first location if allocation fails. */
DIAG_API diag_loc diag_loc_fuse(diag_engine *engine, const diag_loc *locs, size_t count);

/* ---- Reading locations ---------------------------------------------------------------------- */

/* Returns the source that `loc` is located in, or NULL for nowhere. */
DIAG_API const diag_source *diag_loc_source(diag_loc loc);

/* Returns `loc` with its offsets repaired as they are for display: see diag_span. */
DIAG_API diag_loc diag_loc_repair(diag_loc loc);

/* Returns the position of the start of `loc`, after repair and remapping. Like diag_loc_at, it does
 * a binary search and then scans at most 512 bytes, however long the file or the line is. */
DIAG_API diag_position diag_loc_start(diag_loc loc, diag_unit unit);

/* Returns the position just after the last character of `loc`, after repair and remapping. */
DIAG_API diag_position diag_loc_end(diag_loc loc, diag_unit unit);

#ifdef __cplusplus
}
#endif

#endif
