/* Compares a captured report with a diag_expectation, and explains the differences. The assertions
 * in expect.c and check.c are built on this. */
#ifndef DIAG_VERIFY_EXPECTATION_H
#define DIAG_VERIFY_EXPECTATION_H

#include "verify/verifier.h"

/* An explanation lists at most this many reports or differences. */
enum { DIAG_MAX_LISTED = 10 };

/* The result of comparing one node with an expectation. */
typedef struct diag_node_comparison {
    diag_report *explanation; /* gets a note for each difference; NULL if none is wanted */
    unsigned score;           /* higher for a node that is more like the expectation */
    bool differs;
    bool is_itself_right; /* it can differ only in the notes and causes below it */
} diag_node_comparison;

/* Compares a node with every field of the expectation. Adds a note to `explanation`, which may be
 * NULL, for each difference. */
diag_node_comparison diag_compare_node(const diag_report *node, const diag_expectation *expected,
                                       diag_report *explanation);

/* Writes the expectation as a phrase, such as "an error containing 'unknown' on line 2". */
void diag_put_expectation(diag_text *out, const diag_expectation *expected);

/* Adds a note at the location of a captured node, which reads "LEAD error: MESSAGE". Returns the
 * note. */
diag_report *diag_note_captured(diag_report *report, const char *lead, const diag_report *node);

#endif
