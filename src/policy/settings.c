/* The switches that options have set. The map has an entry for each name, whose position is the
 * name's hash. It holds a number for each switch: twice the time it was set, plus one if it is on.
 */
#include "policy/policy.h"

/* Never 0 or the highest position, so that one step either way is a position too. */
uint64_t diag_switch_name(diag_slice name) {
    return diag_hash_slice(0, name) / 2 + 1;
}

static diag_map_entry switches_of(const diag_settings *settings, uint64_t name) {
    diag_map_key key = {0, name};
    const diag_map_entry *entry = diag_map_floor(&settings->switches, key);
    return entry && entry->key.position == name ? *entry : (diag_map_entry){key, .pair = {0, 0}};
}

diag_switch diag_read_switch(const diag_settings *settings, uint64_t name, diag_switch_kind kind) {
    uint64_t number = switches_of(settings, name).pair[kind];
    return (diag_switch){number / 2, number % 2 == 1};
}

bool diag_change_switches(diag_arena *arena, diag_settings *settings, diag_switch_change change) {
    diag_map_entry entry = switches_of(settings, change.name);
    settings->clock++;
    for (size_t kind = DIAG_SHOWN; kind <= DIAG_PROMOTED; kind++)
        if (change.sets[kind])
            entry.pair[kind] = 2 * settings->clock + change.to[kind];
    return diag_map_put(arena, &settings->switches, entry, change.name);
}

/* A snapshot would do, but options outlive a reset, and so would each path that it made a change
 * copy. */
void diag_copy_settings(diag_arena *arena, diag_settings *into, const diag_settings *from) {
    diag_map_key key = {0, UINT64_MAX};
    for (const diag_map_entry *entry; (entry = diag_map_floor(&from->switches, key)) != NULL;) {
        diag_map_put(arena, &into->switches, *entry, entry->key.position);
        key.position = entry->key.position - 1;
    }
    into->clock = from->clock;
}
