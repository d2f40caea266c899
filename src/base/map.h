/* An ordered map that can be shared without copying it. A copy of the struct is a snapshot once the
 * map is frozen: from then on, whoever changes a node first copies the path to it. So one thread
 * may read a snapshot while another changes the original. */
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
        uint64_t number;
        const void *pointer;
    };
} diag_map_entry;

/* All zeroes is empty. */
typedef struct diag_map {
    struct diag_map_node *root;
    size_t made;   /* how many nodes were made; each has its serial number */
    size_t frozen; /* the nodes with a serial number below this may be shared */
} diag_map;

static inline void diag_map_freeze(diag_map *map) {
    map->frozen = map->made;
}

/* The last entry of the key's group that is not after it, or NULL. */
const diag_map_entry *diag_map_floor(const diag_map *map, diag_map_key key);

/* Puts `entry` in place of all those of its group from its position to `last`. False if there is no
 * memory, and then nothing changes. */
bool diag_map_put(diag_arena *arena, diag_map *map, diag_map_entry entry, uint64_t last);

#endif
