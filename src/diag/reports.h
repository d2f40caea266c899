/* Reports, as data: a tree of nodes in one arena. */
#ifndef DIAG_DIAG_REPORTS_H
#define DIAG_DIAG_REPORTS_H

#include "diag/locations.h"

#include <diag/inspect.h>

typedef struct diag_tree diag_tree;

/* What introduces a cause, in every output. */
#define DIAG_CAUSED_BY "caused by"

struct diag_report {
    diag_tree *tree;
    diag_report *parent, *first_child, *next_sibling;
    diag_report *last_added; /* the next child goes after it; context frames stay behind */
    const diag_rule *rule;
    diag_loc loc;
    diag_slice message;
    diag_array labels; /* of diag_label_info */
    diag_fix *first_fix, *last_fix;
    size_t omitted_frames;
    size_t value_offset; /* in a mismatch: where the value starts, after "name: " */
    diag_role role;
    diag_severity severity;
};

typedef enum diag_tree_state {
    DIAG_TREE_INERT,
    DIAG_TREE_OPEN,    /* the host is building it */
    DIAG_TREE_EMITTED, /* in a capture, in a fork, or on its way out */
    DIAG_TREE_WRITTEN, /* written by a fatal report, and still in its capture */
    DIAG_TREE_ENDED    /* it became a cause, or was freed */
} diag_tree_state;

struct diag_tree {
    diag_link link;
    diag_arena arena; /* holds this struct too */
    diag_engine *engine;
    diag_tree *merged_into; /* once it is a cause */
    diag_link *next_output; /* while it is being written: where to go on if a handler longjmps */
    diag_tree_state state;
    bool began_as_error;
    bool is_promoted;
    diag_report root;
};

struct diag_fix {
    diag_fix *next;
    diag_report *report;
    diag_slice title;
    diag_confidence confidence;
    diag_array edits; /* of diag_numbered_edit */
    bool is_dropped;
    bool is_settled; /* the edits are sorted and checked */
};

typedef struct diag_numbered_edit {
    diag_edit edit;
    size_t number; /* keeps insertions at one offset in the order of the calls */
} diag_numbered_edit;

/* ---- report.c ---- */

/* An open tree with its root, or NULL. */
diag_tree *diag_tree_make(diag_heap *heap, diag_severity severity, diag_loc loc,
                          diag_message message);
void diag_tree_destroy(diag_tree *tree);
/* The tree that holds the node now; NULL for a NULL node. */
diag_tree *diag_tree_of(const diag_report *node);
/* The arena to add to the node with; NULL if it is inert. */
diag_arena *diag_arena_of(const diag_report *node);
/* Stands in where there is no engine to give an inert report of its own. */
diag_report *diag_inert_report(bool is_error);

/* Never NULL. */
diag_report *diag_add_child(diag_report *parent, diag_role role, diag_loc loc,
                            diag_message message);
/* Adds a frame inside those that the root has. */
void diag_add_context(diag_report *root, diag_loc loc, diag_slice text);
/* `cause` is another tree; it ends, and its memory moves to the parent's. */
void diag_attach_cause(diag_report *parent, diag_tree *cause);

/* ---- inspect.c ---- */

/* "error", "fatal error", ... */
diag_slice diag_severity_word(diag_severity severity);

static inline const char *diag_severity_name(diag_severity severity) {
    return diag_severity_word(severity).bytes;
}
/* The steps of its location that have no note. */
size_t diag_omitted_steps(const diag_report *report);
/* The rule's id, or NULL. */
const char *diag_rule_id(const diag_report *report);
/* As diag_report_next, but past all that is below `node`. */
const diag_report *diag_report_after(const diag_report *root, const diag_report *node);
/* False if a help beside the fix says the same, as after diag_allowed. */
bool diag_has_own_title(const diag_fix *fix);
/* Steps through the fixes of a whole tree. Pass NULL for the first. */
const diag_fix *diag_next_fix_in_tree(const diag_report *root, const diag_fix *fix);

/* ---- fix.c ---- */

/* Sorts and checks the edits if that is still to do; false if the fix is dropped. */
bool diag_fix_settle(diag_fix *fix);
/* By source, start and end. */
int diag_edit_compare(const diag_edit *a, const diag_edit *b);

#endif
