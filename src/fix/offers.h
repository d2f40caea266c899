/* The fixes that a capture offers, prepared for choosing among them. Applying fixes has three
 * steps: offers.c classifies and sorts all the edits, choose.c decides which fixes apply, and
 * apply.c writes the result. docs/fix-rules.md gives the rules. The code uses these terms:
 *
 *   rank   The index of an edit when the edits of all fixes are sorted by file and offset.
 *   slot   The edits with the same span and placement, which compete for one spot in the text. A
 *          slot is identified by the rank of its first edit.
 *   wrap   Edits of one fix that open and close something around old text, as "f(" and ")" do.
 *
 * For the text "x + y", with one fix that makes "f(x) + y" and another that makes "-x + y":
 *
 *   edit               rank  slot
 *   insert "f(" at 0   0     0      the start of a wrap
 *   insert "-" at 0    1     0
 *   insert ")" at 1    2     2      the end of that wrap
 */
#ifndef DIAG_FIX_OFFERS_H
#define DIAG_FIX_OFFERS_H

#include "diag/reports.h"

#include <diag/capture.h>

static inline bool diag_is_insertion(const diag_edit *edit) {
    return edit->loc.start == edit->loc.end;
}

/* Orders the insertions at one offset, so that new lines stay outside the line that is edited. Any
 * edit that is not an insertion counts as DIAG_IN_LINE. */
typedef enum diag_placement {
    DIAG_LINES_ABOVE, /* whole lines at the start of a line, such as "import math\n" */
    DIAG_IN_LINE,     /* text within the line, such as "math." */
    DIAG_LINES_BELOW  /* a line break and more at the end of a line, such as "\nreturn;" */
} diag_placement;

typedef struct diag_offered_edit {
    diag_edit edit; /* a copy, located in the source that represents its file */
    size_t number;  /* counts the edits in the order of the reports, and then within each fix */
    size_t rank, slot;
    diag_placement placement;
    /* It is an insertion that does not attach to the text before it: it starts with a blank, as an
     * added comment does, or it fills an empty line. */
    bool is_set_apart;
    bool is_whole_fix; /* it is the only edit of its fix */
    bool is_in_wrap;
    const struct diag_offered_edit *wrap_end; /* only in the first edit of a wrap: the last one */
} diag_offered_edit;

typedef enum diag_fix_outcome {
    DIAG_FIX_REPEATED, /* an applied fix has exactly the same edits */
    DIAG_FIX_SKIPPED,  /* it clashes with an applied fix */
    DIAG_FIX_APPLIED
} diag_fix_outcome;

typedef struct diag_offered_fix {
    const diag_report *report; /* the captured report that has the fix */
    const diag_fix *fix;
    diag_offered_edit *edits; /* in the order of diag_fix_edit */
    size_t edit_count;
    diag_fix_outcome outcome; /* set by diag_choose_fixes */
} diag_offered_fix;

typedef struct diag_offers {
    diag_arena *arena;           /* holds all of this */
    diag_offered_fix *fixes;     /* in the order of the reports */
    diag_offered_edit **by_rank; /* the edits of all the fixes */
    size_t fix_count, edit_count;
    diag_files files; /* tells which of the edited sources are one file */
} diag_offers;

/* ---- offers.c ---- */

/* Fills `offers` with one fix from each captured report and each cause: its first fix that is
 * confident enough. Returns false if allocation fails. */
bool diag_gather_offers(diag_offers *offers, diag_arena *arena, const diag_capture *capture,
                        diag_confidence at_least);

/* Returns the rank at which the insertions with this placement at the start of `loc` begin, or
 * would begin if there were any. That is the number of edits before them. */
size_t diag_rank_at(const diag_offers *offers, diag_loc loc, diag_placement placement);

/* ---- choose.c ---- */

/* Sets the outcome of each fix. Returns an array that has, for each rank, 1 if that edit is to be
 * made and 0 if not. An insertion that several fixes share is made only for the first of them.
 * Returns NULL if allocation fails. */
const unsigned char *diag_choose_fixes(diag_offers *offers);

#endif
