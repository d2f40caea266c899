/* The data structures of a report. A report is a tree of nodes, and every node is a diag_report:
 *
 *     error: cannot load 'a.ini'          the root
 *       note: requested here              a child with DIAG_ROLE_NOTE
 *       caused by: unknown key 'prot'     a child with DIAG_ROLE_CAUSE
 *         help: did you mean 'port'?      a child of that cause
 *
 * A diag_tree holds the root, the arena with all the other nodes, and the state of the whole
 * report. This layer builds and reads trees. The engine decides when they are written. */
#ifndef DIAG_DIAG_REPORTS_H
#define DIAG_DIAG_REPORTS_H

#include "source/identity.h"

#include <diag/inspect.h>

typedef struct diag_tree diag_tree;

/* The words that introduce a cause in every output format. */
#define DIAG_CAUSED_BY "caused by"

typedef enum diag_value_kind { DIAG_TEXT_VALUE, DIAG_NUMBER_VALUE, DIAG_LIST_ITEM } diag_value_kind;

/* A fact from a node's message, such as the name of a macro, that JSON Lines also writes as a
 * member of its own. A list is stored as consecutive values that have one name and
 * DIAG_LIST_ITEM. */
typedef struct diag_value {
    struct diag_value *next;
    const char *name; /* a string literal: the name of the member in JSON Lines */
    diag_value_kind kind;
    diag_slice text;
} diag_value;

/* A node of a report: the root, or a note, help or cause anywhere below it. Its children are in
 * this order: the macros of its location, the steps of its location, the nodes that were added to
 * it, and the context frames. */
struct diag_report {
    diag_tree *tree; /* the tree that it was made in; see diag_tree_of */
    diag_report *parent, *first_child, *next_sibling;
    diag_report *last_added; /* its last child that is not a context frame, or NULL */
    const diag_rule *rule;   /* or NULL */
    diag_loc loc;
    diag_slice message;             /* ends in a NUL */
    size_t message_room;            /* free bytes after that NUL, for diag_append */
    diag_array labels;              /* of diag_label_info */
    diag_fix *first_fix, *last_fix; /* a list, in the order added */
    diag_value *values;             /* a short list, in the order added */
    /* How many context frames got no node because there were more than DIAG_MAX_STEPS. A cause
     * keeps this number even if its parent shows those frames. */
    size_t omitted_frames;
    size_t omitted_before; /* for a macro, step or frame: how many just before it got no node */
    size_t value_offset;   /* for one side of a mismatch: where the value starts, after "name: " */
    const struct diag_mismatch_drawing *drawing; /* for a mismatch: see render/format.h */
    diag_role role;
    diag_severity severity;
    bool is_cut; /* an append to the message failed to allocate, so later ones are ignored */
};

/* The table in engine/engine.h says who owns a report in each state, and what changes the state. */
typedef enum diag_tree_state {
    DIAG_TREE_INERT,   /* it replaces a report that is not kept, and never changes */
    DIAG_TREE_OPEN,    /* the caller is still building it */
    DIAG_TREE_HELD,    /* it was emitted into a capture */
    DIAG_TREE_PENDING, /* it is waiting for the outputs */
    DIAG_TREE_DONE,    /* no output will get it, but it can still be read */
    DIAG_TREE_ENDED    /* it became a cause, or was freed */
} diag_tree_state;

/* How a detached report differs from others. engine/detach.c has the only instance. */
typedef struct diag_detached_methods {
    /* Frees the report and all that it owns, after writing it to stderr if `should_write`. */
    void (*end)(diag_tree *tree, bool should_write);
    /* Does diag_cause for a detached `cause`. */
    void (*become_cause)(diag_tree *cause, diag_report *parent);
    /* Both return a copy that lives as long as the detached `tree`, so that nothing added to the
     * tree makes it depend on an engine again. import_cause consumes `cause`. If allocation fails,
     * they return NULL and nowhere. */
    diag_tree *(*import_cause)(diag_tree *tree, diag_tree *cause);
    diag_loc (*import_loc)(diag_tree *tree, diag_loc loc);
} diag_detached_methods;

/* A whole report: its root, the memory of all its nodes, and its progress towards the outputs. */
struct diag_tree {
    diag_link link;           /* in the engine's list for its state */
    diag_tree *next_captured; /* the next report in its capture */
    diag_arena arena;         /* holds this struct too */
    diag_engine *engine;
    const diag_detached_methods *detached; /* NULL unless it came from diag_detach */
    diag_tree *merged_into;                /* the tree that took it as a cause, or NULL */
    size_t readers;    /* how many handlers were called with it and have not returned */
    uint64_t once_key; /* a hash of the key from diag_once, or 0 */
    diag_tree_state state;
    bool is_captured;    /* it is in a capture's list, even if diag_emit_fatal has written it */
    bool began_as_error; /* diag_emit returns false for it */
    bool is_promoted;    /* the policy made it an error */
    bool is_leftover;    /* the engine emitted it, so the caller may still have a pointer to it */
    bool is_duplicate;   /* it equals an earlier report */
    bool is_withheld;    /* it is not shown: it is a duplicate, or is past the error limit */
    diag_report root;
};

/* A fix-it. The code that checks and draws a fix is reached through the function pointers here, so
 * a program that never adds a fix does not link that code. */
struct diag_fix {
    diag_fix *next;
    diag_report *report; /* the node that it was added to */

    /* Sorts and checks the edits, unless that is done. Returns false if the fix is dropped. */
    bool (*settle)(diag_fix *fix);
    const struct diag_fix_drawing *drawing; /* see render/format.h */

    diag_slice title;
    diag_confidence confidence;
    diag_array edits;  /* of diag_numbered_edit */
    diag_files *files; /* tells which sources are one file; NULL until it edits two sources */
    bool is_dropped;   /* an edit was refused, so no reader sees the fix */
    bool is_in_help;   /* a help message describes it, so its title is only for editors */
    bool is_settled;   /* the edits are sorted and checked */
};

/* An edit as a fix stores it. */
typedef struct diag_numbered_edit {
    diag_edit edit;           /* located in the first source that the fix used for this file */
    const diag_source *given; /* the source of the location that the caller passed */
    size_t number;            /* keeps insertions at one offset in the order of the calls */
} diag_numbered_edit;

static inline diag_slice diag_edit_text(const diag_edit *edit) {
    return (diag_slice){edit->text, edit->size};
}

/* ---- report.c ---- */

/* Returns a new open report that belongs to no engine yet, or NULL if allocation fails. Its root
 * gets notes for the macros, steps and includes of `loc`. */
diag_tree *diag_tree_make(diag_heap *heap, diag_severity severity, diag_loc loc,
                          diag_message message);

/* Frees the report with all its nodes. It must not be in any list. */
void diag_tree_destroy(diag_tree *tree);

/* Returns the tree that the node is part of now, or NULL if `node` is NULL. That differs from
 * `node->tree` once the node's report has become a cause of another. */
diag_tree *diag_tree_of(const diag_report *node);

/* Returns the arena for additions to the node. Returns NULL if the node takes no additions, because
 * it is NULL or inert or its report was already emitted. */
diag_arena *diag_arena_if_open(const diag_report *node);

/* Returns a constant inert report, for use where there is no engine to supply one. diag_emit
 * returns false for it if `is_error`. */
diag_report *diag_inert_report(bool is_error);

/* Adds a node after the other children of `parent`, but before its context frames, and returns that
 * node. If the parent is not open or allocation fails, it returns an inert report. */
diag_report *diag_add_child(diag_report *parent, diag_role role, diag_loc loc,
                            diag_message message);
/* Returns the location to store in an open node: `loc`, or a copy if the report is detached. */
diag_loc diag_loc_to_store(const diag_report *node, diag_loc loc);

/* Adds a diag_value with a copy of `text`. `name` must be a string literal. It does nothing if the
 * node is not open or allocation fails. */
void diag_add_value(diag_report *node, const char *name, diag_value_kind kind, diag_slice text);

/* Adds a context frame as the innermost one of the report. `omitted_before` is the number of frames
 * just inside this one that get no node. */
void diag_add_context(diag_report *root, diag_loc loc, diag_slice text, size_t omitted_before);

/* Returns the report's innermost context frame, or NULL. The outer frames are its next siblings. */
const diag_report *diag_first_frame(const diag_report *root);

/* Makes the report `cause` a child of the open node `parent`, whose tree takes over its memory.
 * `cause` must not be in any list, and diag_can_take_cause must allow it. */
void diag_merge_cause(diag_report *parent, diag_tree *cause);

/* ---- copy.c ---- */

struct diag_loc_copier;
/* Returns an open copy of a report, or NULL if allocation fails. `locs` copies its locations. The
 * copy belongs to no engine yet, and has no key from diag_once. */
diag_tree *diag_tree_copy(diag_heap *heap, struct diag_loc_copier *locs, const diag_tree *original);

/* ---- inspect.c ---- */

/* Returns the word that outputs use for a severity, such as "warning" or "fatal error". */
diag_slice diag_severity_word(diag_severity severity);

/* Returns diag_severity_word as a C string. */
static inline const char *diag_severity_name(diag_severity severity) {
    return diag_severity_word(severity).bytes;
}

/* Returns diag_report_next(root, node). `*depth` must be the depth of `node` in the tree, and is
 * changed to that of the result. */
const diag_report *diag_next_with_depth(const diag_report *root, const diag_report *node,
                                        size_t *depth);

/* Returns the id of the report's rule, or NULL if there is no rule or it has no id. */
const char *diag_rule_id(const diag_report *report);

/* Moves the first name of a comma-separated list, such as "unused, all", from `*groups` to
 * `*group`. It skips blanks and empty names. Returns false if no name is left. */
bool diag_take_group(diag_slice *groups, diag_slice *group);

/* Returns whether the comma-separated list `groups` contains `name`. */
bool diag_lists_group(diag_slice groups, diag_slice name);

/* Returns the next node in reading order that is not a descendant of `node`, or NULL at the end of
 * `root`. */
const diag_report *diag_report_after(const diag_report *root, const diag_report *node);

/* Returns whether an output should write the fix's title. It should not if a help message of the
 * same node already says the same thing, as "did you mean 'x'?" does. */
bool diag_has_own_title(const diag_fix *fix);

/* Returns the fix after `fix` among the fixes of all the nodes of a report. Pass NULL to get the
 * first. Returns NULL after the last. */
const diag_fix *diag_next_fix_in_tree(const diag_report *root, const diag_fix *fix);

/* ---- fix/edits.c ---- */

/* Adds a fix with no edits to a node. Returns NULL if the node is not open or allocation fails. */
diag_fix *diag_fix_make(diag_report *report, diag_confidence confidence, diag_message title,
                        const struct diag_fix_drawing *drawing);

/* Orders edits by source, then by start, and then by end. The result is as for qsort. */
int diag_edit_compare(const diag_edit *a, const diag_edit *b);

/* Returns whether two edits replace the same span by the same text. */
bool diag_edit_equals(const diag_edit *a, const diag_edit *b);

#endif
