/* An ordered map that can take a snapshot of itself in constant time. The map and its snapshot
 * share their nodes, and a change first copies the shared nodes that it would touch. One thread may
 * therefore read a snapshot while another changes the original, which is how a fork reads its
 * parent's pragmas without a lock. */
#ifndef DIAG_BASE_MAP_H
#define DIAG_BASE_MAP_H

#include "base/arena.h"

/* Keys are ordered by `group` and then by `position`. A look-up never leaves its group, so one map
 * can hold many independent sequences, such as one for each source. */
typedef struct diag_map_key {
    uint64_t group, position;
    uint64_t rank; /* orders the keys that have the same position; usually 0 */
} diag_map_key;

typedef struct diag_map_entry {
    diag_map_key key;
    union {
        uint64_t number, pair[2];
        const void *pointer;
    };
} diag_map_entry;

/* A zeroed map is empty. */
typedef struct diag_map {
    struct diag_map_node *root;
    size_t made;      /* how many nodes were made, which is the next node's serial number */
    size_t frozen;    /* nodes with a lower serial number may be shared, and must not change */
    size_t inherited; /* in a snapshot, nodes with a lower number belong to the original */
} diag_map;

/* Returns a map with the same entries. Later changes to either map do not affect the other. The
 * arena that holds the original's nodes must outlive the snapshot. */
static inline diag_map diag_map_snapshot(diag_map *map) {
    map->frozen = map->made;
    return (diag_map){map->root, map->made, map->made, map->made};
}

/* Lets the map change its own nodes in place again. Call it only when all its snapshots are
 * gone. */
static inline void diag_map_unfreeze(diag_map *map) {
    map->frozen = map->inherited;
}

/* Returns the entry in the key's group with the greatest position that is at most the key's.
 * Returns NULL if there is none. */
const diag_map_entry *diag_map_floor(const diag_map *map, diag_map_key key);

/* Adds `entry`, and removes the other entries of its group whose positions are from its own up to
 * and including `last`. If allocation fails, it changes nothing and returns false. */
bool diag_map_put(diag_arena *arena, diag_map *map, diag_map_entry entry, uint64_t last);

#endif
