/* Reports, as data: a tree of nodes in one arena. */
#ifndef DIAG_DIAG_REPORTS_H
#define DIAG_DIAG_REPORTS_H

#include "source/path.h"

#include <diag/inspect.h>

typedef struct diag_tree diag_tree;

/* What introduces a cause, in every output. */
#define DIAG_CAUSED_BY "caused by"

typedef enum diag_value_kind { DIAG_TEXT_VALUE, DIAG_NUMBER_VALUE, DIAG_LIST_ITEM } diag_value_kind;

/* Something that a node's message says in prose, kept by name for tools. The items of a list follow
 * each other, and share a name. */
typedef struct diag_value {
    struct diag_value *next;
    const char *name; /* a literal: the member in JSON Lines */
    diag_value_kind kind;
    diag_slice text;
} diag_value;

/* A node: the report itself, or a note, help or cause anywhere below it. */
struct diag_report {
    diag_tree *tree; /* the one it was made in; diag_tree_of gives the one that has it now */
    diag_report *parent, *first_child, *next_sibling;
    diag_report *last_added; /* the next child goes after it, so that context frames stay last */
    const diag_rule *rule;   /* or NULL */
    diag_loc loc;
    diag_slice message;             /* ends in a NUL */
    size_t message_room;            /* free bytes after that NUL, for diag_append */
    diag_array labels;              /* of diag_label_info */
    diag_fix *first_fix, *last_fix; /* a list, in the order added */
    diag_value *values;             /* a short list, in the order added */
    size_t omitted_frames; /* context frames past DIAG_MAX_STEPS, even if a cause shares them */
    size_t omitted_before; /* of a macro, step or frame: how many just before it have no node */
    size_t value_offset;   /* in a mismatch: where the value starts, after "name: " */
    const struct diag_mismatch_drawing *drawing; /* of a mismatch: see render/format.h */
    diag_role role;
    diag_severity severity;
    bool is_cut; /* its message lost a part for want of memory, so it takes no more */
};

/* engine/engine.h has the table of who owns a report in each state, and what moves it on. */
typedef enum diag_tree_state {
    DIAG_TREE_INERT, /* a stand-in for a report that is not kept: it never changes */
    DIAG_TREE_OPEN,
    DIAG_TREE_HELD,
    DIAG_TREE_PENDING,
    DIAG_TREE_DONE,
    DIAG_TREE_ENDED /* it became a cause, or was freed */
} diag_tree_state;

/* A whole report: its root, the memory of all its nodes, and where it is on its way out. */
struct diag_tree {
    diag_link link;           /* in the engine's list for its state */
    diag_tree *next_captured; /* in its capture */
    diag_arena arena;         /* holds this struct too */
    diag_engine *engine;
    diag_tree *merged_into; /* the tree that took it as a cause, or NULL */
    size_t readers;         /* handlers that were called with it and have not returned */
    uint64_t once_key;      /* a fingerprint from diag_once; 0 if there is none */
    diag_tree_state state;
    bool is_captured;    /* a capture has it: it is held, or a fatal report wrote it from there */
    bool began_as_error; /* so diag_emit returns false */
    bool is_promoted;    /* the policy made it an error */
    bool is_leftover;    /* the engine emitted it for the host, who may still have its handle */
    bool is_duplicate;   /* of an earlier report */
    bool is_withheld;    /* it is a duplicate, or came after the error limit */
    diag_report root;
};

/* The call that adds a fix sets its code, so a host that adds none links none of that. */
struct diag_fix {
    diag_fix *next;
    diag_report *report; /* the node that it was added to */

    /* Sorts and checks the edits if that is still to do; false if the fix is dropped. */
    bool (*settle)(diag_fix *fix);
    const struct diag_fix_drawing *drawing; /* see render/format.h */

    diag_slice title;
    diag_confidence confidence;
    diag_array edits;  /* of diag_numbered_edit */
    diag_files *files; /* NULL while its edits are all in one source */
    bool is_dropped;   /* an edit was refused, so no reader sees the fix */
    bool is_in_help;   /* a help already offers it, so its title is only for editors */
    bool is_settled;   /* the edits are sorted and checked */
};

typedef struct diag_numbered_edit {
    diag_edit edit;           /* in the source that stands for its file */
    const diag_source *given; /* the source that the host named */
    size_t number;            /* keeps insertions at one offset in the order of the calls */
} diag_numbered_edit;

static inline diag_slice diag_edit_text(const diag_edit *edit) {
    return (diag_slice){edit->text, edit->size};
}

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
/* As diag_append. */
void diag_append_format(diag_report *node, const char *format, ...) DIAG_PRINTF(2, 3);
/* Copies `text`. Does nothing unless the node is open. */
void diag_add_value(diag_report *node, const char *name, diag_value_kind kind, diag_slice text);
/* Adds a frame inside those that the root has. */
void diag_add_context(diag_report *root, diag_loc loc, diag_slice text, size_t omitted_before);
/* The innermost context frame, or NULL. The others are its siblings. */
const diag_report *diag_first_frame(const diag_report *root);
/* `cause` is another tree; it ends, and its memory moves to the parent's. */
void diag_attach_cause(diag_report *parent, diag_tree *cause);

/* ---- inspect.c ---- */

/* "error", "fatal error", ... */
diag_slice diag_severity_word(diag_severity severity);

static inline const char *diag_severity_name(diag_severity severity) {
    return diag_severity_word(severity).bytes;
}
/* diag_report_next, which also moves `*depth` from that of `node` to that of the result. */
const diag_report *diag_next_with_depth(const diag_report *root, const diag_report *node,
                                        size_t *depth);
/* The rule's id, or NULL. */
const char *diag_rule_id(const diag_report *report);
/* Takes the first group off a list such as "unused,all". False if there is none left. */
bool diag_take_group(diag_slice *groups, diag_slice *group);
bool diag_lists_group(diag_slice groups, diag_slice name);
/* As diag_report_next, but past all that is below `node`. */
const diag_report *diag_report_after(const diag_report *root, const diag_report *node);
/* False if a help beside the fix says the same, as after diag_allowed. */
bool diag_has_own_title(const diag_fix *fix);
/* Steps through the fixes of a whole tree. Pass NULL for the first. */
const diag_fix *diag_next_fix_in_tree(const diag_report *root, const diag_fix *fix);

/* ---- fix.c ---- */

/* NULL if the report is not open, or there is no memory. */
diag_fix *diag_fix_make(diag_report *report, diag_confidence confidence, diag_message title,
                        const struct diag_fix_drawing *drawing);
/* By source, start and end. */
int diag_edit_compare(const diag_edit *a, const diag_edit *b);
/* Whether they put the same text at the same place. */
bool diag_edit_equals(const diag_edit *a, const diag_edit *b);

#endif
