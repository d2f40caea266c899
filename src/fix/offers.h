/* The fixes that a capture offers, with all their edits in the order of the text. */
#ifndef DIAG_EXPORT_OFFERS_H
#define DIAG_EXPORT_OFFERS_H

#include "diag/reports.h"

#include <diag/capture.h>

static inline bool diag_is_insertion(const diag_edit *edit) {
    return edit->loc.start == edit->loc.end;
}

/* Where an insertion goes among others at its offset. */
typedef enum diag_placement {
    DIAG_LINES_ABOVE, /* whole lines, at the start of a line */
    DIAG_IN_LINE,
    DIAG_LINES_BELOW /* a line break and more, at the end of a line */
} diag_placement;

typedef struct diag_offered_edit {
    diag_edit edit; /* a copy, in the source that stands for its file */
    size_t number;  /* in the order of the reports, and then of its fix */
    size_t place;   /* in the order of the text */
    size_t slot;    /* the first place with the same span and placement */
    diag_placement placement;
    bool is_set_apart; /* it starts with a blank or fills an empty line, as an added comment does */
    bool is_whole_fix;
    /* A wrap is edits that open and close something round old text, as "f(" and ")" do. */
    bool is_in_wrap;
    const struct diag_offered_edit *wrap_end; /* in the first edit of a wrap: its last */
} diag_offered_edit;

typedef enum diag_fix_outcome {
    DIAG_FIX_REPEATED,
    DIAG_FIX_SKIPPED,
    DIAG_FIX_APPLIED
} diag_fix_outcome;

typedef struct diag_offered_fix {
    const diag_report *report;
    const diag_fix *fix;
    diag_offered_edit *edits;
    size_t edit_count;
    diag_fix_outcome outcome;
} diag_offered_fix;

typedef struct diag_offers {
    diag_arena *arena; /* holds all of it */
    diag_offered_fix *fixes;
    diag_offered_edit **places; /* the edits in the order of the text */
    size_t fix_count, edit_count;
    diag_files files;
} diag_offers;

/* False if there is no memory. */
bool diag_gather_offers(diag_offers *offers, diag_arena *arena, const diag_capture *capture,
                        diag_confidence at_least);

/* How many edits come before the insertions with this placement at the start of `loc`. */
size_t diag_place_at(const diag_offers *offers, diag_loc loc, diag_placement placement);

#endif
