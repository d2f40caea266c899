/* Reading a report, in a handler or from a capture. Every pointer lives as long as the report. */
#ifndef DIAG_INSPECT_H
#define DIAG_INSPECT_H

#include <diag/fix.h>
#include <diag/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A report is a tree whose nodes are reports too. The role says why a node is there. */
typedef enum diag_role {
    DIAG_ROLE_REPORT = 1, /* the root */
    DIAG_ROLE_NOTE,
    DIAG_ROLE_HELP,
    DIAG_ROLE_CAUSE,
    DIAG_ROLE_VIA,      /* a macro or a step of its parent's location, or one fused with it */
    DIAG_ROLE_CONTEXT,  /* a context frame; innermost first */
    DIAG_ROLE_MISMATCH, /* "name: value"; they come in pairs */
    DIAG_ROLE_INCLUDE   /* "included from ...": how its parent's source was reached */
} diag_role;

DIAG_API diag_role diag_report_role(const diag_report *report);
/* After promotion. Below the root it is DIAG_HELP for a help and DIAG_NOTE for the rest. */
DIAG_API diag_severity diag_report_severity(const diag_report *report);
/* True for a warning that the policy made an error. */
DIAG_API bool diag_report_is_promoted(const diag_report *report);
/* NULL if it has none. */
DIAG_API const diag_rule *diag_report_rule(const diag_report *report);
DIAG_API diag_loc diag_report_loc(const diag_report *report);
/* Never NULL, not escaped, and ended by a NUL. The size also covers any NUL inside it. */
DIAG_API const char *diag_report_message(const diag_report *report);
DIAG_API size_t diag_report_message_size(const diag_report *report);
/* How many of its macros, location steps and context frames have no node. Of each it keeps 128, and
 * the first and the last are among them. */
DIAG_API size_t diag_report_omitted(const diag_report *report);

/* The node after `node` in reading order, or NULL at the end of `root`:
 *     for (const diag_report *n = root; n; n = diag_report_next(root, n)) */
DIAG_API const diag_report *diag_report_next(const diag_report *root, const diag_report *node);
/* NULL for the root. */
DIAG_API const diag_report *diag_report_parent(const diag_report *node);

typedef struct diag_label_info {
    diag_loc loc;
    const char *text; /* ended by a NUL */
    size_t size;
} diag_label_info;

/* The node's labels in the order they were added; NULL past the last. Adding one moves them. */
DIAG_API const diag_label_info *diag_report_label(const diag_report *report, size_t index);

/* The node's fixes in the order they were added, without those that were dropped. Pass NULL for
 * the first; returns NULL after the last. */
DIAG_API const diag_fix *diag_report_next_fix(const diag_report *report, const diag_fix *fix);

typedef struct diag_edit {
    diag_loc loc;     /* the bytes to remove */
    const char *text; /* what to put there; ended by a NUL */
    size_t size;
} diag_edit;

/* Never NULL. */
DIAG_API const char *diag_fix_title(const diag_fix *fix);
DIAG_API diag_confidence diag_fix_confidence(const diag_fix *fix);
/* The edits of a fix from diag_report_next_fix, ordered by source and offset; NULL past the last.
 * They do not overlap. */
DIAG_API const diag_edit *diag_fix_edit(const diag_fix *fix, size_t index);

#ifdef __cplusplus
}
#endif

#endif
