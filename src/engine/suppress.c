/* Suppression over source ranges. For each name and source, the map has ranges that do not touch:
 * the key is a range's start, and the value its end. */
#include "engine/engine.h"

#include <diag/policy.h>

/* An empty name stands for every rule. */
static uint64_t group_of_ranges(const char *name, diag_loc loc) {
    return diag_hash_slice((uintptr_t)diag_source_of(loc), diag_string(name));
}

static bool is_in_ranges(const diag_map *map, const char *name, diag_loc loc) {
    const diag_map_entry *range =
        diag_map_floor(map, (diag_map_key){group_of_ranges(name, loc), loc.start});
    /* The very end of a source belongs to its last line. */
    return range && (loc.start < range->number || range->number == diag_source_of(loc)->text.size);
}

bool diag_is_suppressed(const diag_local_policy *local, const diag_rule *rule, diag_loc loc) {
    const diag_map *map = &local->map;
    if (!map->root || !diag_text_source_of(loc))
        return false;
    loc = diag_loc_repair(loc);
    return is_in_ranges(map, NULL, loc) ||
           (rule && (is_in_ranges(map, rule->id, loc) || is_in_ranges(map, rule->group, loc)));
}

/* It and the ranges that it touches become one. */
static bool add_range(diag_engine *engine, diag_map_entry range) {
    diag_local_policy *local = &engine->policy.local;
    if (engine->parent) {
        diag_map_entry *change = diag_arena_push(&local->arena, &local->changes, sizeof range);
        if (!change)
            return false;
        *change = range;
    }
    const diag_map_entry *first = diag_map_floor(&local->map, range.key);
    const diag_map_entry *last =
        diag_map_floor(&local->map, (diag_map_key){range.key.group, range.number});
    if (first && first->number >= range.key.position)
        range.key = first->key;
    if (last && last->number > range.number)
        range.number = last->number;
    return diag_map_put(&local->arena, &local->map, range, range.number);
}

bool diag_suppress(diag_engine *engine, const char *name, diag_loc range) {
    if (!engine || !diag_text_source_of(range))
        return false;
    range = diag_loc_repair(range);
    diag_map_key start = {group_of_ranges(name, range), range.start};
    return add_range(engine, (diag_map_entry){start, .number = range.end});
}

void diag_share_local_policy(diag_engine *fork, diag_engine *parent) {
    diag_map_freeze(&parent->policy.local.map);
    fork->policy.local.map = parent->policy.local.map;
    fork->policy.local.inherited = parent->policy.local.map.made;
}

void diag_adopt_local_policy(diag_engine *parent, const diag_engine *fork) {
    if (parent->run.forks.count == 0) /* no one shares the parent's own nodes any more */
        parent->policy.local.map.frozen = parent->policy.local.inherited;
    DIAG_ITEMS (const diag_map_entry, range, fork->policy.local.changes)
        add_range(parent, *range);
}

void diag_forget_local_policy(diag_local_policy *local) {
    diag_arena_clear(&local->arena);
    *local = (diag_local_policy){.arena = local->arena};
}
