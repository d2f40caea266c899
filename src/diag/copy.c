/* Copies a whole report, with its notes, causes, labels and fixes, into memory of its own. */
#include "source/copy.h"
#include "diag/reports.h"

/* Each function that returns bool here returns false if an allocation in `arena` fails. A location
 * that could not be copied is recorded in `locs->failed` instead. */

static bool copy_labels(diag_arena *arena, diag_loc_copier *locs, diag_report *into,
                        const diag_report *from) {
    DIAG_ITEMS (const diag_label_info, label, from->labels) {
        diag_label_info copy = {diag_copy_loc(locs, label->loc),
                                diag_arena_string(arena, (diag_slice){label->text, label->size}),
                                label->size};
        if (!copy.text || !diag_arena_push(arena, &into->labels, &copy, sizeof copy))
            return false;
    }
    return true;
}

static bool copy_values(diag_arena *arena, diag_report *into, const diag_report *from) {
    diag_value **link = &into->values;
    for (const diag_value *value = from->values; value; value = value->next) {
        diag_value *copy = diag_arena_alloc(arena, sizeof *copy);
        if (!copy)
            return false;
        *copy = (diag_value){.name = value->name, .kind = value->kind};
        if (!diag_arena_copy(arena, value->text, &copy->text))
            return false;
        *link = copy;
        link = &copy->next;
    }
    return true;
}

/* Copies the edits of a fix. The original has already used each edit's `given` source to drop
 * repeated edits and to check for secrets. So the copy does not keep that source, and sets `given`
 * to the source that the edit changes. */
static bool copy_edits(diag_arena *arena, diag_loc_copier *locs, diag_fix *into,
                       const diag_fix *from) {
    DIAG_ITEMS (const diag_numbered_edit, edit, from->edits) {
        diag_numbered_edit copy = *edit;
        copy.edit.loc = diag_copy_loc(locs, edit->edit.loc);
        copy.edit.text = diag_arena_string(arena, diag_edit_text(&edit->edit));
        copy.given = diag_source_of(copy.edit.loc);
        if (!copy.edit.text || !diag_arena_push(arena, &into->edits, &copy, sizeof copy))
            return false;
    }
    return true;
}

/* Copies the fixes that were not dropped. Edits are sorted by source, and the new sources may have
 * another order, so each copy is marked to be sorted again when it is first read. */
static bool copy_fixes(diag_arena *arena, diag_loc_copier *locs, diag_report *into,
                       const diag_report *from) {
    for (const diag_fix *fix = NULL; (fix = diag_report_next_fix(from, fix)) != NULL;) {
        diag_fix *copy = diag_arena_alloc(arena, sizeof *copy);
        if (!copy)
            return false;
        *copy = *fix;
        copy->next = NULL;
        copy->report = into;
        copy->edits = (diag_array){0};
        copy->files = NULL;
        copy->is_settled = false;
        if (!diag_arena_copy(arena, fix->title, &copy->title) ||
            !copy_edits(arena, locs, copy, fix))
            return false;
        *(into->last_fix ? &into->last_fix->next : &into->first_fix) = copy;
        into->last_fix = copy;
    }
    return true;
}

/* Makes `into` a node of `tree` that equals `from`, but has no parent, sibling or child yet. */
static bool copy_node_contents(diag_tree *tree, diag_loc_copier *locs, diag_report *into,
                               const diag_report *from) {
    *into = *from;
    into->tree = tree;
    into->parent = into->first_child = into->next_sibling = into->last_added = NULL;
    into->message_room = 0;
    into->labels = (diag_array){0};
    into->first_fix = into->last_fix = NULL;
    into->values = NULL;
    into->loc = diag_copy_loc(locs, from->loc);
    diag_arena *arena = &tree->arena;
    return diag_arena_copy(arena, from->message, &into->message) &&
           copy_labels(arena, locs, into, from) && copy_values(arena, into, from) &&
           copy_fixes(arena, locs, into, from) && !locs->failed;
}

/* Copies `root` and every node below it. It walks both trees in step instead of recursing, because
 * a chain of causes can be of any depth. */
static bool copy_all_nodes(diag_tree *tree, diag_loc_copier *locs, const diag_report *root) {
    const diag_report *from = root;  /* the node that was copied last */
    diag_report *copy = &tree->root; /* its copy */
    if (!copy_node_contents(tree, locs, copy, from))
        return false;
    for (const diag_report *next; (next = diag_report_next(root, from)) != NULL; from = next) {
        /* Climb to the parent of `next`. The last node that is passed is its previous sibling. */
        diag_report **link = &copy->first_child;
        for (; from != next->parent; from = from->parent, copy = copy->parent)
            link = &copy->next_sibling;
        diag_report *child = diag_arena_alloc(&tree->arena, sizeof *child);
        if (!child || !copy_node_contents(tree, locs, child, next))
            return false;
        *link = child;
        child->parent = copy;
        if (next == from->last_added)
            copy->last_added = child;
        copy = child;
    }
    return true;
}

diag_tree *diag_tree_copy(diag_heap *heap, diag_loc_copier *locs, const diag_tree *original) {
    diag_tree *tree =
        diag_tree_make(heap, original->root.severity, diag_nowhere(), diag_verbatim("", 0));
    if (!tree)
        return NULL;
    tree->began_as_error = original->began_as_error;
    tree->is_promoted = original->is_promoted;
    if (copy_all_nodes(tree, locs, &original->root))
        return tree;
    diag_tree_destroy(tree);
    return NULL;
}
