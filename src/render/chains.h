/* Helps to shorten the parts of a report that can be very long. A chain is a list of sibling
 * notes of one kind: macro expansions, the steps of a location, or context frames. Each note is
 * one step of the chain. Notes and causes that are nested too deeply are summarised here too. */
#ifndef DIAG_RENDER_CHAINS_H
#define DIAG_RENDER_CHAINS_H

#include "diag/reports.h"

typedef struct diag_chain {
    const diag_report *first, *end; /* its first step, and the sibling after its last */
    bool folds;                     /* steps that repeat are drawn only once */
    size_t length; /* the number of steps to draw, after folding, if there were no budget */
    size_t tail;   /* how many of those follow the last point where the report dropped steps */
} diag_chain;

/* Returns the chain of up to `most` consecutive siblings that have `role`, starting with
 * `first`. The chain is empty if `first` is NULL or has another role. */
diag_chain diag_chain_at(const diag_report *first, diag_role role, size_t most, bool folds);

/* A group of steps that repeats directly, as in a recursion. The steps "a b a b a b" are a cycle
 * of 2 steps that occurs 3 times. A step that does not repeat is a cycle of 1 step that occurs
 * once. */
typedef struct diag_cycle {
    size_t steps, times;
    const diag_report *after; /* the sibling after all of them */
} diag_cycle;

/* Returns the shortest cycle that starts at `step`. Unless `chain->folds` is set, that is always
 * the step alone. */
diag_cycle diag_cycle_at(const diag_chain *chain, const diag_report *step);

/* A summary of the descendants of a node, for when they are too deep to draw. */
typedef struct diag_survey {
    const diag_report *to_draw;  /* the last cause, or else the one deepest note, or NULL */
    size_t causes, notes, helps; /* how many there are, apart from `to_draw` and its subtree */
} diag_survey;

/* Finds the one descendant of `node` that is still worth drawing, and counts the other causes,
 * notes and help messages. A mismatch counts as two notes. */
diag_survey diag_survey_below(const diag_report *node);

#endif
