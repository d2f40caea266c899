/* Fix-its: edits that a report offers, and the functions that apply them. A fix is a title and one
 * or more edits to the original text:
 *
 *     diag_fix *fix = diag_fix_add(report, DIAG_FIX_SAFE, "add a semicolon");
 *     diag_fix_insert(fix, diag_loc_after(token), ";", 1);
 *
 * Outputs show the fix with its report. To apply fixes, hold the reports in a capture and call
 * diag_apply_fixes for each source. See docs/fixes.md. */
#ifndef DIAG_FIX_H
#define DIAG_FIX_H

#include <diag/source.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How sure your program is that a fix is right. */
typedef enum diag_confidence {
    DIAG_FIX_SKETCH = 1, /* it shows the idea, and may contain placeholders */
    DIAG_FIX_LIKELY,     /* it is probably what the user meant */
    DIAG_FIX_SAFE        /* it keeps the meaning, or is the only possible repair */
} diag_confidence;

typedef struct diag_fix diag_fix;

/* ---- Offering a fix ------------------------------------------------------------------------- */

/* Adds an empty fix to a report or note, and returns the fix so that you can add edits to it. The
 * report must not have been emitted yet. The title is formatted as by printf. If a report and its
 * notes have several fixes, they are alternatives, so add the best first.
 *
 * The report owns the fix. Returns NULL if allocation fails, or if the report is inert, as a
 * suppressed warning is (see diag_is_live). The functions that add edits accept NULL and do
 * nothing, so there is no need to check. */
DIAG_API diag_fix *diag_fix_add(diag_report *report, diag_confidence confidence, const char *format,
                                ...) DIAG_PRINTF(3, 4);

/* Adds a fix as diag_fix_add does, with a va_list. */
DIAG_API diag_fix *diag_fix_add_v(diag_report *report, diag_confidence confidence,
                                  const char *format, va_list args) DIAG_PRINTF(3, 0);

/* Adds a fix as diag_fix_add does, but the title is `size` bytes of plain text. */
DIAG_API diag_fix *diag_fix_add_n(diag_report *report, diag_confidence confidence,
                                  const char *title, size_t size);

/* Adds an edit that replaces the text at `loc` with a copy of `text`. A fix's edits may be in any
 * sources and in any order, and each `loc` refers to the original text. Each LF or CRLF in `text`
 * becomes the source's own line ending, unless the edit changes nothing except line endings.
 *
 * Deletions that overlap each other are merged. The whole fix is dropped, so that no output shows
 * it, in these cases:
 *
 *   - Two edits overlap, and they are not both deletions.
 *   - The fix has no edit, or allocation fails.
 *   - A span needs repair (see diag_loc_repair), came from a macro, or is in a system or virtual
 *     source.
 *   - The fix removes hidden bytes and also writes text (see diag_source_hide). */
DIAG_API void diag_fix_replace(diag_fix *fix, diag_loc loc, const char *text, size_t size);

/* Adds an edit that inserts `text` before `loc`. To insert after it, pass diag_loc_after(loc).
 * Insertions at one offset keep the order of the calls. The rules of diag_fix_replace apply. */
DIAG_API void diag_fix_insert(diag_fix *fix, diag_loc loc, const char *text, size_t size);

/* Adds an edit that deletes the text at `loc`. The rules of diag_fix_replace apply. */
DIAG_API void diag_fix_delete(diag_fix *fix, diag_loc loc);

/* Adds an edit that deletes a statement without leaving an empty line. If the lines that `loc` is
 * on hold nothing else but spaces and tabs, it deletes those whole lines with their endings.
 * Otherwise it deletes only `loc`, as diag_fix_delete does.
 *
 * If the line above the statement ends in a backslash, only `loc` is deleted. Deleting whole lines
 * there would join the line below the statement to the line above it. */
DIAG_API void diag_fix_delete_statement(diag_fix *fix, diag_loc loc);

/* ---- Applying fixes ------------------------------------------------------------------------- */

/* Writes the text of `source` to `out` with the fixes of the captured reports applied, and returns
 * how many fixes were applied to it. Neither the source nor the capture's reports change. To write
 * to a FILE, see diag_file_writer.
 *
 * From each report and each cause, it takes the first fix whose confidence is `at_least` or higher.
 * Equal fixes are applied once, and an insertion that two fixes share is made once. If two fixes
 * overlap or would interleave, the one from the earlier report wins.
 *
 * The same fixes are chosen whichever source you ask for, so a fix that edits several sources is
 * applied in all of them or in none. The capture caches the chosen fixes until its reports change,
 * so calling this for each source is cheap. Hide secrets before the first call, because
 * diag_source_hide does not update that cache.
 *
 * If allocation or a write fails, it returns 0 and diag_engine_finish will return false. In that
 * case, discard whatever was written to `out`.
 *
 * Sources with the same path and the same text count as one file, so a fix to one of them is
 * applied to all of them. Sources with different texts are separate files, and so are sources with
 * a name such as "<stdin>". */
DIAG_API size_t diag_apply_fixes(const diag_capture *capture, const diag_source *source,
                                 diag_confidence at_least, diag_writer out);

/* Writes the same change as diag_apply_fixes, but as a unified diff for `git apply` or `patch -p1`.
 * The diff is empty if no line changes, and its path is relative to the engine's source_root. It
 * returns the same count as diag_apply_fixes, and fails in the same way.
 *
 * If several sources count as one file, the file's diff is written only for the source that the
 * file's first fix edits. */
DIAG_API size_t diag_diff_fixes(const diag_capture *capture, const diag_source *source,
                                diag_confidence at_least, diag_writer out);

/* Returns how many fixes diag_apply_fixes and diag_diff_fixes skip, in all sources, because they
 * clash with an earlier fix. If `skipped` is not NULL, it is called with each skipped fix and that
 * fix's report. If allocation fails, it returns 0 and diag_engine_finish will return false. */
DIAG_API size_t diag_skipped_fixes(const diag_capture *capture, diag_confidence at_least,
                                   void (*skipped)(void *context, const diag_report *report,
                                                   const diag_fix *fix),
                                   void *context);

#ifdef __cplusplus
}
#endif

#endif
