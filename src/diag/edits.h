/* What building a fix and applying it both need to know of edits and of files. */
#ifndef DIAG_DIAG_EDITS_H
#define DIAG_DIAG_EDITS_H

#include "diag/reports.h"

static inline diag_slice diag_edit_text(const diag_edit *edit) {
    return (diag_slice){edit->text, edit->size};
}

static inline bool diag_is_insertion(const diag_edit *edit) {
    return edit->loc.start == edit->loc.end;
}

/* The same text, at the same offsets. The sources are not compared. */
static inline bool diag_is_same_change(const diag_edit *a, const diag_edit *b) {
    return a->loc.start == b->loc.start && a->loc.end == b->loc.end &&
           diag_slice_equals(diag_edit_text(a), diag_edit_text(b));
}

/* Equal for the sources that were read from one file. Empty for "<stdin>" and the like. */
static inline diag_slice diag_file_name_of(const diag_source *source) {
    return source->name.bytes[0] == '<' ? diag_string("") : diag_without_dot_slash(source->name);
}

#endif
