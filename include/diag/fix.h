/* Fixes: edits that a report offers, and applying them. */
#ifndef DIAG_FIX_H
#define DIAG_FIX_H

#include <diag/source.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum diag_confidence {
    DIAG_FIX_SKETCH = 1, /* shows the idea; may hold placeholders */
    DIAG_FIX_LIKELY,     /* probably what was meant */
    DIAG_FIX_SAFE        /* keeps the meaning, or is the only repair */
} diag_confidence;

typedef struct diag_fix diag_fix;

/* Adds a fix with a title; it lives as long as the report. Several fixes in a report and its notes
 * are alternatives, best first. NULL if the report is inert or there is no memory. */
DIAG_API diag_fix *diag_fix_add(diag_report *report, diag_confidence confidence, const char *format,
                                ...) DIAG_PRINTF(3, 4);
DIAG_API diag_fix *diag_fix_add_v(diag_report *report, diag_confidence confidence,
                                  const char *format, va_list args) DIAG_PRINTF(3, 0);
DIAG_API diag_fix *diag_fix_add_n(diag_report *report, diag_confidence confidence,
                                  const char *title, size_t size);

/* These add an edit, in any source and any order. Overlapping deletions merge. The fix is dropped
 * whole if it has no edit, any other overlap, a span that needs repair or came from a macro, a span
 * in a system or virtual source, or no memory.
 *
 * The text is copied, with the source's line ending for each LF or CRLF in it; but an edit that
 * changes nothing except line endings is kept as it is. */
DIAG_API void diag_fix_replace(diag_fix *fix, diag_loc loc, const char *text, size_t size);
/* Before `loc`; pass diag_loc_after(loc) for after it. */
DIAG_API void diag_fix_insert(diag_fix *fix, diag_loc loc, const char *text, size_t size);
DIAG_API void diag_fix_delete(diag_fix *fix, diag_loc loc);

/* Writes the source with the captured reports' fixes applied, and returns how many were. The
 * capture is left as it is.
 *
 * Each report, and each cause, gives its first fix that is confident enough. Equal fixes apply
 * once, and an insertion that two fixes share is made once. Of two that overlap, or that would
 * interleave, the first wins. The choice is the same whichever source is asked for, so a fix over
 * several sources applies in all or none.
 *
 * Sources with one path and one text are one file, and each gets the fixes of all. Different texts
 * stay apart, as do names such as "<stdin>".
 *
 * If memory or a write fails, it returns 0 and diag_engine_finish will be false: do not keep what
 * was written. On Windows a stream must be binary: see diag_file_writer. */
DIAG_API size_t diag_apply_fixes(const diag_capture *capture, const diag_source *source,
                                 diag_confidence at_least, diag_writer out);

/* The same, as a unified diff for `git apply` or `patch -p1`. Empty if no line is edited. A file
 * that is several sources has one diff, under the source of its first fix; the others' are empty.
 * Its path is relative to the engine's source_root. */
DIAG_API size_t diag_diff_fixes(const diag_capture *capture, const diag_source *source,
                                diag_confidence at_least, diag_writer out);

/* How many fixes those two skip because they clash with an earlier one. Calls `skipped`, if it is
 * not NULL, with each. With no memory it returns 0, and diag_engine_finish will be false. */
DIAG_API size_t diag_skipped_fixes(const diag_capture *capture, diag_confidence at_least,
                                   void (*skipped)(void *context, const diag_report *report,
                                                   const diag_fix *fix),
                                   void *context);

#ifdef __cplusplus
}
#endif

#endif
