/* Builds the tree of a report: makes its root, adds nodes and text, and merges other reports into
 * it as causes. */
#include "diag/reports.h"

#include <inttypes.h>

/* The two constant inert reports, indexed by began_as_error. The first also supplies the initial
 * value of each new tree and node. */
static const diag_tree inert_trees[2] = {
    {.root = {.tree = (diag_tree *)&inert_trees[0], .message = {"", 0}}},
    {.began_as_error = true, .root = {.tree = (diag_tree *)&inert_trees[1], .message = {"", 0}}},
};

diag_report *diag_inert_report(bool is_error) {
    return (diag_report *)&inert_trees[is_error].root; /* nothing writes to an inert report */
}

/* Follows `merged_into` to its end. On the way, it points each tree at the one two steps further,
 * as union-find does, so a node in a deep chain of causes soon finds its tree in about one step. */
diag_tree *diag_tree_of(const diag_report *node) {
    diag_tree *tree = node ? node->tree : NULL;
    while (tree && tree->merged_into) {
        if (tree->merged_into->merged_into)
            tree->merged_into = tree->merged_into->merged_into;
        tree = tree->merged_into;
    }
    return tree;
}

diag_arena *diag_arena_if_open(const diag_report *node) {
    diag_tree *tree = diag_tree_of(node);
    return tree && tree->state == DIAG_TREE_OPEN ? &tree->arena : NULL;
}

diag_loc diag_loc_to_store(const diag_report *node, diag_loc loc) {
    diag_tree *tree = diag_tree_of(node);
    return tree->detached ? tree->detached->import_loc(tree, loc) : loc;
}

bool diag_is_live(const diag_report *report) {
    return report && report->tree->state != DIAG_TREE_INERT;
}

/* Returns a new node in the tree of `parent`, which the caller must still link into the list of
 * children. Returns NULL if the parent is not open or allocation fails. */
static diag_report *make_node(diag_report *parent, diag_role role, diag_loc loc,
                              diag_message message) {
    diag_arena *arena = diag_arena_if_open(parent);
    diag_slice text;
    if (!arena || !diag_arena_print(arena, message, &text))
        return NULL;
    diag_report *node = diag_arena_alloc(arena, sizeof *node);
    if (!node)
        return NULL;
    *node = inert_trees[0].root;
    node->tree = parent->tree;
    node->parent = parent;
    node->loc = diag_loc_to_store(parent, loc);
    node->message = text;
    node->role = role;
    node->severity = role == DIAG_ROLE_HELP ? DIAG_HELP : DIAG_NOTE;
    return node;
}

/* Returns the address of the pointer to the node's first context frame. The frames are its last
 * children, so this is also where any other new child is inserted. */
static diag_report **link_to_frames(diag_report *node) {
    return node->last_added ? &node->last_added->next_sibling : &node->first_child;
}

const diag_report *diag_first_frame(const diag_report *root) {
    return *link_to_frames((diag_report *)root);
}

/* Inserts `child` just before the context frames. A frame thus becomes the first of the frames, and
 * any other node becomes the last of the other children. */
static void link_child(diag_report *parent, diag_report *child) {
    child->next_sibling = *link_to_frames(parent);
    *link_to_frames(parent) = child;
    if (child->role != DIAG_ROLE_CONTEXT)
        parent->last_added = child;
}

/* A message that outgrows its block moves to a new one, with as many free bytes as the message then
 * has. Many calls therefore take linear time in total. */
void diag_append(diag_report *report, const char *text, size_t size) {
    diag_arena *arena = text ? diag_arena_if_open(report) : NULL;
    if (!arena || report->is_cut)
        return;
    diag_slice old = report->message;
    char *bytes = (char *)old.bytes;
    if (size > report->message_room) {
        bytes =
            diag_arena_alloc(arena, size > PTRDIFF_MAX / 2 ? SIZE_MAX : 2 * old.size + size + 1);
        report->is_cut = !bytes;
        if (!bytes)
            return;
        memcpy(bytes, old.bytes, old.size);
        report->message_room = old.size + size;
    }
    memmove(bytes + old.size, text, size);
    bytes[old.size + size] = '\0';
    report->message = (diag_slice){bytes, old.size + size};
    report->message_room -= size;
}

void diag_append_printf(diag_report *report, const char *format, ...) {
    diag_arena *arena = diag_arena_if_open(report);
    diag_slice text = {"", 0};
    if (arena)
        DIAG_WITH_ARGS(format, report->is_cut |=
                               !diag_arena_print(arena, diag_formatted(format, &args), &text));
    diag_append(report, text.bytes, text.size);
}

void diag_add_value(diag_report *node, const char *name, diag_value_kind kind, diag_slice text) {
    diag_arena *arena = diag_arena_if_open(node);
    diag_value *value = arena ? diag_arena_alloc(arena, sizeof *value) : NULL;
    if (!value || !diag_arena_copy(arena, text, &text))
        return;
    *value = (diag_value){NULL, name, kind, text};
    diag_value **link = &node->values;
    while (*link)
        link = &(*link)->next;
    *link = value;
}

/* ---- The notes that say how a location was reached ---- */

/* Adds "expanded from macro 'NAME'" for each macro that the node's location came from. The notes
 * must go from the outermost macro to the innermost, but the chain is linked the other way, so each
 * note is inserted in front of those made before it. */
static void add_macro_notes(diag_report *node, const diag_expansion *innermost) {
    for (const diag_expansion *macro = innermost, *next; macro; macro = next) {
        next = diag_next_shown(innermost, macro);
        diag_report *note = make_node(node, DIAG_ROLE_VIA, macro->spelling,
                                      diag_plain_message(diag_string("expanded from macro '")));
        if (!note)
            return;
        diag_append(note, macro->macro->bytes, macro->macro->size);
        diag_append(note, "'", 1);
        diag_add_value(note, "macro", DIAG_TEXT_VALUE, *macro->macro);
        note->omitted_before = next ? macro->depth - next->depth - 1 : 0;
        note->next_sibling = node->first_child;
        node->first_child = note;
        node->last_added = node->last_added ? node->last_added : note;
    }
}

/* Adds a note, such as "called from", for each step of the node's location. If there are more than
 * DIAG_MAX_STEPS steps, the last note is for the last step, and counts those that are skipped. */
static void add_step_notes(diag_report *node, const diag_origin *origin) {
    size_t kept = diag_min(origin->step_count, DIAG_MAX_STEPS);
    const diag_step *step = origin->steps;
    for (size_t i = 1; i <= kept; i++, step = step->next) {
        step = i < kept ? step : origin->last_step;
        diag_report *note =
            make_node(node, DIAG_ROLE_VIA, step->loc, diag_plain_message(step->text));
        if (!note)
            return;
        note->omitted_before = i < kept ? 0 : origin->step_count - kept;
        link_child(node, note);
    }
}

/* Adds the notes for the macros and steps of the node's location. The node has no children yet. */
static inline void add_origin_notes(diag_report *node) {
    const diag_origin *origin = node->loc.origin;
    if (origin && origin->expansion)
        add_macro_notes(node, origin->expansion);
    if (origin && origin->step_count > 0)
        add_step_notes(node, origin);
}

/* Adds the note "included from a.h:1, from main.c:2" if the report is in an included source. A
 * chain of more than nine includes is shortened to four at each end and ", through N more
 * includes". */
static void add_include_note(diag_report *root) {
    enum { NAMED_AT_EACH_END = 4 };
    const diag_source *source = diag_source_of(root->loc);
    size_t depth = diag_include_depth(source);
    if (depth == 0)
        return;
    diag_report *note = diag_add_child(root, DIAG_ROLE_INCLUDE, diag_nowhere(),
                                       diag_plain_message(diag_string("included from ")));
    size_t left_out = depth > 2 * NAMED_AT_EACH_END + 1 ? depth - 2 * (size_t)NAMED_AT_EACH_END : 0;
    for (size_t i = 0; i < depth; i++, source = diag_source_of(source->includer)) {
        if (i < NAMED_AT_EACH_END || i >= NAMED_AT_EACH_END + left_out) {
            diag_position at = diag_loc_start(source->includer, DIAG_UNIT_BYTE);
            diag_append_printf(note, "%s%s", i > 0 ? ", from " : "", at.file);
            if (at.line > 0)
                diag_append_printf(note, ":%" PRIu32, at.line);
        } else if (i == NAMED_AT_EACH_END) {
            diag_append_printf(note, ", through %zu more includes", left_out);
        }
    }
}

/* ---- Trees ---- */

diag_tree *diag_tree_make(diag_heap *heap, diag_severity severity, diag_loc loc,
                          diag_message message) {
    diag_arena arena = {.heap = heap};
    diag_tree *tree = diag_arena_alloc(&arena, sizeof *tree);
    diag_slice text;
    if (!tree || !diag_arena_print(&arena, message, &text)) {
        diag_arena_free(arena);
        return NULL;
    }
    *tree = inert_trees[0];
    tree->arena = arena;
    tree->state = DIAG_TREE_OPEN;
    tree->root.tree = tree;
    tree->root.loc = loc;
    tree->root.message = text;
    tree->root.role = DIAG_ROLE_REPORT;
    tree->root.severity = severity;
    add_origin_notes(&tree->root);
    add_include_note(&tree->root);
    return tree;
}

void diag_tree_destroy(diag_tree *tree) {
    tree->state = DIAG_TREE_ENDED;
    diag_arena_free(tree->arena);
}

diag_report *diag_add_child(diag_report *parent, diag_role role, diag_loc loc,
                            diag_message message) {
    diag_report *node = make_node(parent, role, loc, message);
    if (!node)
        return diag_inert_report(false);
    link_child(parent, node);
    add_origin_notes(node);
    return node;
}

void diag_add_context(diag_report *root, diag_loc loc, diag_slice text, size_t omitted_before) {
    diag_report *node = make_node(root, DIAG_ROLE_CONTEXT, loc, diag_plain_message(text));
    if (!node)
        return;
    node->omitted_before = omitted_before;
    link_child(root, node);
}

static size_t count_siblings(const diag_report *node) {
    size_t count = 0;
    for (; node; node = node->next_sibling)
        count++;
    return count;
}

/* Removes the outer context frames of `cause` that `root` has too, so that they are not shown
 * twice. Both lists go from the innermost frame outwards, so this removes their longest common
 * tail. */
static void drop_shared_context(diag_report *cause, diag_report *root) {
    diag_report **link = link_to_frames(cause);
    const diag_report *other = *link_to_frames(root);
    size_t count = count_siblings(*link);
    size_t other_count = count_siblings(other);
    /* Skip the extra inner frames of the longer list, so that the two lists end together. */
    for (; count > other_count; count--)
        link = &(*link)->next_sibling;
    for (; other_count > count; other_count--)
        other = other->next_sibling;
    /* Cut the list after the last frame that differs. */
    for (diag_report *frame = *link; frame;
         frame = frame->next_sibling, other = other->next_sibling)
        if (!diag_slice_equals(frame->message, other->message) ||
            !diag_loc_equals(frame->loc, other->loc))
            link = &frame->next_sibling;
    *link = NULL;
}

void diag_merge_cause(diag_report *parent, diag_tree *cause) {
    diag_tree *tree = diag_tree_of(parent);
    if (tree->detached)
        cause = tree->detached->import_cause(tree, cause);
    if (!cause)
        return;
    drop_shared_context(&cause->root, &tree->root);
    diag_arena_adopt(&tree->arena, &cause->arena);
    cause->merged_into = tree;
    cause->state = DIAG_TREE_ENDED;
    cause->root.parent = parent;
    cause->root.role = DIAG_ROLE_CAUSE;
    cause->root.severity = DIAG_NOTE;
    link_child(parent, &cause->root);
}
