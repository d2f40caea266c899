/* Choosing among a capture's fixes, and writing a source with them. */
#ifndef DIAG_EXPORT_APPLY_H
#define DIAG_EXPORT_APPLY_H

#include "engine/engine.h"

/* The chosen edits of one source, in order. They do not overlap. */
typedef struct diag_edit_list {
    const diag_source *source;
    const diag_edit **edits;
    size_t count;
    const diag_source *first_source; /* of the file's first fix; its sources share their edits */
} diag_edit_list;

/* Sets `out->failed` if it cannot write everything. What it takes from `heap` is freed for it. */
typedef void diag_edit_writer(diag_text *out, const diag_edit_list *list, diag_heap *heap);

/* The body of diag_apply_fixes and diag_diff_fixes. */
size_t diag_write_fixed(const diag_capture *capture, const diag_source *source,
                        diag_confidence at_least, diag_writer out, diag_edit_writer *write);

#endif
