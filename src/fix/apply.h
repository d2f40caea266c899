/* What diag_apply_fixes and diag_diff_fixes share. Both get the same chosen edits for a source, and
 * differ only in how they write them. */
#ifndef DIAG_FIX_APPLY_H
#define DIAG_FIX_APPLY_H

#include "base/text.h"
#include "diag/reports.h"

#include <diag/capture.h>

/* The edits to make in one source. They are sorted, and do not overlap. */
typedef struct diag_edit_list {
    const diag_source *source;
    const diag_edit *edits;
    size_t count;
    /* Several sources may be one file, and each of them gets all the file's edits. This is the one
     * that the file's first fix edits, or NULL if the file has no fix. */
    const diag_source *first_source;
} diag_edit_list;

/* Writes a source with its edits in some form. It sets `out->failed` if it cannot write everything.
 * It need not free what it allocates from `heap`. */
typedef void diag_edit_writer(diag_text *out, const diag_edit_list *list, diag_heap *heap);

/* Passes the edits that are chosen for `source` to `write`. Returns the number of applied fixes
 * that edit the source's file, or 0 if allocation or a write fails. */
size_t diag_write_fixed(const diag_capture *capture, const diag_source *source,
                        diag_confidence at_least, diag_writer out, diag_edit_writer *write);

#endif
