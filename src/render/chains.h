/* Chooses what is shown of a chain of macros, location steps or context frames, which is a run of
 * siblings, and of notes and causes that are nested too deep. Both ends of each are kept. */
#ifndef DIAG_RENDER_CHAINS_H
#define DIAG_RENDER_CHAINS_H

#include "diag/reports.h"

typedef struct diag_chain {
    const diag_report *first, *end; /* its first step, and the sibling after its last */
    bool folds;                     /* steps that repeat are drawn once */
    size_t length;                  /* the steps that it would take to draw it all */
    size_t tail;                    /* those of them after the last gap in the stored chain */
} diag_chain;

/* The chain is the siblings from `first` that have `role`, but at most `most` of them. */
diag_chain diag_chain_at(const diag_report *first, diag_role role, size_t most, bool folds);

/* The next steps of a chain, which a recursion may go through several times in a row. Where
 * nothing is folded, that is one step once. */
typedef struct diag_cycle {
    size_t steps, times;
    const diag_report *after; /* the sibling after all of them */
} diag_cycle;

diag_cycle diag_cycle_at(const diag_chain *chain, const diag_report *step);
/* Tells apart what the children of one role say, and where. It is 0 if there are none. */
uint64_t diag_chain_hash(const diag_report *node, diag_role role);

/* What lies below a node that is too deep to draw. */
typedef struct diag_depths {
    const diag_report *end; /* the last cause, or else a note deeper than all others; or NULL */
    size_t causes, notes, helps; /* without `end` and what is below it */
} diag_depths;

diag_depths diag_survey_below(const diag_report *node);

#endif
