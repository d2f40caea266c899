/* Functions that read a report, for example in a handler, in a capture, or after diag_detach. Every
 * pointer that they return is valid as long as the report is.
 *
 * A NULL report reads as an empty one: its message is "", its location is nowhere, and everything
 * else is zero or NULL. So does an inert report, such as a suppressed warning (see
 * diag_is_live). */
#ifndef DIAG_INSPECT_H
#define DIAG_INSPECT_H

#include <diag/fix.h>
#include <diag/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A report is a tree, and each node of the tree is a diag_report too. The role says what kind of
 * node it is. */
typedef enum diag_role {
    DIAG_ROLE_REPORT = 1, /* the root */
    DIAG_ROLE_NOTE,
    DIAG_ROLE_HELP,
    DIAG_ROLE_CAUSE,
    DIAG_ROLE_VIA,      /* from diag_loc_expanded, diag_loc_via or diag_loc_fuse */
    DIAG_ROLE_CONTEXT,  /* a context frame; the innermost comes first */
    DIAG_ROLE_MISMATCH, /* "name: value"; diag_mismatch adds two of these */
    DIAG_ROLE_INCLUDE   /* "included from ...", for the source of its parent */
} diag_role;

/* Returns the role of a node. */
DIAG_API diag_role diag_report_role(const diag_report *report);

/* Returns the severity, which is DIAG_ERROR for a warning that -Werror has promoted. Below the
 * root, it is DIAG_HELP for a help message and DIAG_NOTE for every other node. */
DIAG_API diag_severity diag_report_severity(const diag_report *report);

/* Returns true for a report that an option or a pragma, such as -Werror, has made an error. */
DIAG_API bool diag_report_is_promoted(const diag_report *report);

/* Returns the rule that the report was begun with, or NULL if it has none. */
DIAG_API const diag_rule *diag_report_rule(const diag_report *report);

/* Returns the node's location, which may be nowhere. Pass it to diag_loc_start to get the file,
 * line and column. */
DIAG_API diag_loc diag_report_loc(const diag_report *report);

/* Returns the node's message as a C string, never NULL. Control characters in it are not
 * escaped. */
DIAG_API const char *diag_report_message(const diag_report *report);

/* Returns the size of the message in bytes. Use it if the message may contain a NUL. */
DIAG_API size_t diag_report_message_size(const diag_report *report);

/* Returns how many of the node's macro expansions, steps from diag_loc_via and context frames were
 * left out of the tree. The tree keeps at most 128 of each kind, and always keeps the first and the
 * last. */
DIAG_API size_t diag_report_omitted(const diag_report *report);

/* Returns the node after `node` in reading order, in which a parent comes before its children.
 * Returns NULL after the last node of `root`. This visits every node:
 *
 *     for (const diag_report *n = root; n; n = diag_report_next(root, n))
 */
DIAG_API const diag_report *diag_report_next(const diag_report *root, const diag_report *node);

/* Returns the parent of a node, or NULL for the root. */
DIAG_API const diag_report *diag_report_parent(const diag_report *node);

/* A label that was added with diag_label. */
typedef struct diag_label_info {
    diag_loc loc;
    const char *text; /* ended by a NUL */
    size_t size;
} diag_label_info;

/* Returns the node's label at `index`, in the order they were added, or NULL if there are not that
 * many. Adding another label to the node invalidates the pointer. */
DIAG_API const diag_label_info *diag_report_label(const diag_report *report, size_t index);

/* Returns the node's next fix-it, in the order they were added. It skips fix-its that were dropped
 * (see diag_fix_replace). Pass NULL as `fix` to get the first. Returns NULL after the last. */
DIAG_API const diag_fix *diag_report_next_fix(const diag_report *report, const diag_fix *fix);

/* One replacement that a fix-it makes. */
typedef struct diag_edit {
    diag_loc loc;     /* the bytes to remove */
    const char *text; /* what to put there; ended by a NUL */
    size_t size;
} diag_edit;

/* Returns the title of a fix-it, never NULL. */
DIAG_API const char *diag_fix_title(const diag_fix *fix);

/* Returns how sure the fix-it is to be right. */
DIAG_API diag_confidence diag_fix_confidence(const diag_fix *fix);

/* Returns the fix-it's edit at `index`, or NULL if there are not that many. `fix` must come from
 * diag_report_next_fix. The edits are ordered by source and offset, and do not overlap. */
DIAG_API const diag_edit *diag_fix_edit(const diag_fix *fix, size_t index);

#ifdef __cplusplus
}
#endif

#endif
