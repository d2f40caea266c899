/* Stores the switches that options have set.
 *
 * The map has one entry for each name. Its key is in group 0, and its position is the name's hash.
 * An entry has room for two numbers, so `pair[DIAG_SHOWN]` and `pair[DIAG_PROMOTED]` each hold one
 * switch, packed by pack_switch. */
#include "policy/policy.h"

/* The lowest bit is `is_on`, and the other bits are `set_at`. For example, a switch that was turned
 * on at time 5 is 5 << 1 | 1. A switch that was never set is 0. */
static uint64_t pack_switch(diag_switch value) {
    return value.set_at << 1 | value.is_on;
}

static diag_switch unpack_switch(uint64_t packed) {
    return (diag_switch){.set_at = packed >> 1, .is_on = (packed & 1) != 0};
}

/* The hash is moved into the range from 1 to 2^63, because diag_copy_settings subtracts 1 from a
 * position and diag_map_put adds 1, and neither may wrap around. */
uint64_t diag_switch_name(diag_slice name) {
    return diag_hash_slice(0, name) / 2 + 1;
}

/* Returns a copy of the entry for `name`. If there is none, both switches of the copy are unset. */
static diag_map_entry entry_for_name(const diag_settings *settings, uint64_t name) {
    diag_map_key key = {.group = 0, .position = name};
    const diag_map_entry *entry = diag_map_floor(&settings->switches, key);
    return entry && entry->key.position == name ? *entry : (diag_map_entry){key, .pair = {0, 0}};
}

diag_switch diag_read_switch(const diag_settings *settings, uint64_t name, diag_switch_kind kind) {
    return unpack_switch(entry_for_name(settings, name).pair[kind]);
}

/* If both switches have one name, only the first diag_map_put can allocate, so a failure leaves
 * both unchanged. */
bool diag_change_switches(diag_arena *arena, diag_settings *settings, diag_switch_change change) {
    settings->clock++;
    for (size_t kind = 0; kind < DIAG_SWITCH_KINDS; kind++) {
        uint64_t name = change.of_kind[kind].name;
        if (name == 0)
            continue;
        diag_map_entry entry = entry_for_name(settings, name);
        entry.pair[kind] = pack_switch((diag_switch){settings->clock, change.of_kind[kind].is_on});
        if (!diag_map_put(arena, &settings->switches, entry, name))
            return false;
    }
    return true;
}

/* Copies every entry, from the last to the first, instead of sharing the tree with
 * diag_map_snapshot. With a shared tree, each later change would copy nodes into the permanent
 * arena, and a reset would never free them. */
void diag_copy_settings(diag_arena *arena, diag_settings *into, const diag_settings *from) {
    diag_map_key key = {.group = 0, .position = UINT64_MAX};
    for (const diag_map_entry *entry; (entry = diag_map_floor(&from->switches, key)) != NULL;) {
        diag_map_put(arena, &into->switches, *entry, entry->key.position);
        key.position = entry->key.position - 1;
    }
    into->clock = from->clock;
}
