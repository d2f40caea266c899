/* The map is a treap: a binary search tree in which each node also has a pseudo-random priority,
 * and no child has a higher priority than its parent. That keeps the tree shallow without
 * rebalancing. An update splits the tree around the keys that it replaces, and joins the parts
 * again. */
#include "base/map.h"

typedef struct diag_map_node {
    diag_map_entry entry;
    struct diag_map_node *left, *right;
    size_t serial;
    uint64_t priority;
} diag_map_node;

static bool is_key_before(diag_map_key a, diag_map_key b) {
    if (a.group != b.group)
        return a.group < b.group;
    return a.position != b.position ? a.position < b.position : a.rank < b.rank;
}

const diag_map_entry *diag_map_floor(const diag_map *map, diag_map_key key) {
    const diag_map_entry *found = NULL;
    for (const diag_map_node *node = map->root; node;) {
        if (is_key_before(key, node->entry.key)) {
            node = node->left;
        } else {
            found = &node->entry;
            node = node->right;
        }
    }
    return found && found->key.group == key.group ? found : NULL;
}

/* Returns a copy of `node` with a new serial number, so that no snapshot shares it. Returns NULL if
 * allocation fails. */
static diag_map_node *copy_node(diag_arena *arena, diag_map *map, const diag_map_node *node) {
    diag_map_node *copy = diag_arena_alloc(arena, sizeof *copy);
    if (copy) {
        *copy = *node;
        copy->serial = map->made++;
    }
    return copy;
}

/* Replaces each shared node on the search path to `key` by a copy, since a split at `key` changes
 * exactly those nodes. The map's entries stay the same, even if allocation fails and the result is
 * false. */
static bool unshare_path(diag_arena *arena, diag_map *map, diag_map_key key) {
    for (diag_map_node **link = &map->root; *link;) {
        diag_map_node *node = (*link)->serial < map->frozen ? copy_node(arena, map, *link) : *link;
        if (!node)
            return false;
        *link = node;
        link = is_key_before(node->entry.key, key) ? &node->right : &node->left;
    }
    return true;
}

/* Splits a tree into two: `*before` gets the keys that are less than `key`, and `*rest` the
 * others. */
static void split_nodes(diag_map_node *node, diag_map_key key, diag_map_node **before,
                        diag_map_node **rest) {
    while (node) {
        if (is_key_before(node->entry.key, key)) {
            *before = node;
            before = &node->right;
            node = node->right;
        } else {
            *rest = node;
            rest = &node->left;
            node = node->left;
        }
    }
    *before = *rest = NULL;
}

/* Joins two trees into one, and returns its root. Every key of `left` must be less than every key
 * of `right`. */
static diag_map_node *join_nodes(diag_map_node *left, diag_map_node *right) {
    diag_map_node *root;
    diag_map_node **link = &root;
    while (left && right) {
        if (left->priority > right->priority) {
            *link = left;
            link = &left->right;
            left = left->right;
        } else {
            *link = right;
            link = &right->left;
            right = right->left;
        }
    }
    *link = left ? left : right;
    return root;
}

bool diag_map_put(diag_arena *arena, diag_map *map, diag_map_entry entry, uint64_t last) {
    diag_map_key end = {entry.key.group, last, entry.key.rank + 1};
    if (!unshare_path(arena, map, entry.key) || !unshare_path(arena, map, end))
        return false;
    diag_map_node *before, *replaced, *after;
    split_nodes(map->root, entry.key, &before, &replaced);
    split_nodes(replaced, end, &replaced, &after);
    /* Reuse the root of the replaced entries, so that setting a key again allocates nothing. */
    diag_map_node fresh = {.priority = diag_hash_number(diag_hash_number(1, map->made), 0)};
    diag_map_node *node = replaced ? replaced : copy_node(arena, map, &fresh);
    if (node)
        *node = (diag_map_node){entry, NULL, NULL, node->serial, node->priority};
    map->root = join_nodes(join_nodes(before, node), after);
    return node != NULL;
}
