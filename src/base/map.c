/* A treap: a search tree by key and a heap by a pseudo-random priority, which keeps it shallow. */
#include "base/map.h"

typedef struct diag_map_node {
    diag_map_entry entry;
    struct diag_map_node *left, *right;
    size_t serial;
    uint64_t priority;
} diag_map_node;

static bool is_key_before(diag_map_key a, diag_map_key b) {
    return a.group != b.group ? a.group < b.group : a.position < b.position;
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

static diag_map_node *copy_node(diag_arena *arena, diag_map *map, const diag_map_node *node) {
    diag_map_node *copy = diag_arena_alloc(arena, sizeof *copy);
    if (copy) {
        *copy = *node;
        copy->serial = map->made++;
    }
    return copy;
}

/* Copies the frozen nodes that a split at `key` would change. The map still means the same. */
static bool own_path(diag_arena *arena, diag_map *map, diag_map_key key) {
    for (diag_map_node **link = &map->root; *link;) {
        diag_map_node *node = (*link)->serial < map->frozen ? copy_node(arena, map, *link) : *link;
        if (!node)
            return false;
        *link = node;
        link = is_key_before(node->entry.key, key) ? &node->right : &node->left;
    }
    return true;
}

/* Parts a tree into the nodes before `key` and the rest. */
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

/* All the keys of `left` are before those of `right`. */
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
    diag_map_key end = {entry.key.group, last + 1};
    if (!own_path(arena, map, entry.key) || !own_path(arena, map, end))
        return false;
    diag_map_node *before, *replaced, *after;
    split_nodes(map->root, entry.key, &before, &replaced);
    split_nodes(replaced, end, &replaced, &after);
    /* The root of what is replaced is used again, so to set one key many times takes no memory. */
    diag_map_node fresh = {.priority = diag_hash_number(diag_hash_number(1, map->made), 0)};
    diag_map_node *node = replaced ? replaced : copy_node(arena, map, &fresh);
    if (node)
        *node = (diag_map_node){entry, NULL, NULL, node->serial, node->priority};
    map->root = join_nodes(join_nodes(before, node), after);
    return node != NULL;
}
