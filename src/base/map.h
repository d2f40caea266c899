/* An ordered map that can be shared without copying it. Whoever changes a shared node first copies
 * the path to it. So one thread may read a snapshot while another changes the original. */
#ifndef DIAG_BASE_MAP_H
#define DIAG_BASE_MAP_H

#include "base/arena.h"

/* A map holds many sequences. `group` says which, and `position` where in it. */
typedef struct diag_map_key {
    uint64_t group, position;
} diag_map_key;

typedef struct diag_map_entry {
    diag_map_key key;
    union {
        uint64_t number, pair[2];
        const void *pointer;
    };
} diag_map_entry;

/* All zeroes is empty. */
typedef struct diag_map {
    struct diag_map_node *root;
    size_t made;      /* how many nodes were made; each has its serial number */
    size_t frozen;    /* the nodes with a serial number below this may be shared */
    size_t inherited; /* in a snapshot: those below this belong to the original */
} diag_map;

/* A map with the same entries. A change to either does not show in the other. */
static inline diag_map diag_map_snapshot(diag_map *map) {
    map->frozen = map->made;
    return (diag_map){map->root, map->made, map->made, map->made};
}

/* Call it when its snapshots are all gone, so that its own nodes change in place again. */
static inline void diag_map_unfreeze(diag_map *map) {
    map->frozen = map->inherited;
}

/* The last entry of the key's group that is not after it, or NULL. */
const diag_map_entry *diag_map_floor(const diag_map *map, diag_map_key key);

/* Puts `entry` in place of all those of its group from its position to `last`. False if there is no
 * memory, and then nothing changes. */
bool diag_map_put(diag_arena *arena, diag_map *map, diag_map_entry entry, uint64_t last);

#endif
