/* The part of the policy that depends on the location: suppressed ranges, and pragmas. */
#include "engine/engine.h"

/* What a fork added. */
typedef struct local_change {
    diag_map_entry range;
    const diag_pragmas *pragmas; /* if not NULL, it set these at `from` and added no range */
    diag_loc from;
} local_change;

static bool log_for_parent(diag_engine *engine, local_change change) {
    diag_policy *policy = &engine->policy;
    local_change *logged =
        engine->parent ? diag_arena_push(&policy->arena, &policy->changes, sizeof change) : NULL;
    if (logged)
        *logged = change;
    return logged || !engine->parent;
}

/* ---- Ranges. For each name and source the map has ranges that do not touch: the key is a range's
 * start, and the value its end. An empty name stands for every rule. ---- */

static diag_map_key range_key(diag_slice name, diag_loc loc) {
    return (diag_map_key){diag_hash_slice((uintptr_t)diag_source_of(loc), name), loc.start};
}

static bool is_in_ranges(const diag_policy *policy, diag_slice name, diag_loc loc) {
    const diag_map_entry *range = diag_map_floor(&policy->ranges, range_key(name, loc));
    /* The very end of a source belongs to its last line. */
    return range && (loc.start < range->number || range->number == diag_source_of(loc)->text.size);
}

bool diag_is_suppressed(const diag_policy *policy, const diag_rule *rule, diag_loc loc) {
    if (!policy->ranges.root || !diag_text_source_of(loc))
        return false;
    loc = diag_loc_repair(loc);
    for (diag_slice groups = diag_string(rule ? rule->group : NULL), group;
         diag_take_group(&groups, &group);)
        if (is_in_ranges(policy, group, loc))
            return true;
    return is_in_ranges(policy, diag_string(""), loc) ||
           (rule && is_in_ranges(policy, diag_string(rule->id), loc));
}

/* It and the ranges that it touches become one. */
static bool add_range(diag_engine *engine, diag_map_entry range) {
    diag_map *map = &engine->policy.ranges;
    if (!log_for_parent(engine, (local_change){.range = range}))
        return false;
    const diag_map_entry *first = diag_map_floor(map, range.key);
    const diag_map_entry *last = diag_map_floor(map, (diag_map_key){range.key.group, range.number});
    if (first && first->number >= range.key.position)
        range.key = first->key;
    if (last && last->number > range.number)
        range.number = last->number;
    return diag_map_put(&engine->policy.arena, map, range, range.number);
}

bool diag_suppress(diag_engine *engine, const char *name, diag_loc range) {
    if (!engine || !diag_text_source_of(range))
        return false;
    range = diag_loc_repair(range);
    return add_range(engine,
                     (diag_map_entry){range_key(diag_string(name), range), .number = range.end});
}

/* ---- Pragmas. For each source the map has the places where they change. A pragma in an included
 * source is also entered in each includer, after the directive. A source with no entry has the
 * pragmas of its directive; one with entries has those at position 0. ---- */

/* Positions are odd, which leaves room between two offsets for the text of an include. */
static diag_map_key pragma_key(diag_loc loc) {
    return (diag_map_key){(uintptr_t)diag_source_of(loc), 2 * diag_reading_position(loc) + 1};
}

/* After all of the directive, but before a pragma that starts where the directive ends. */
static diag_map_key key_in_includer(const diag_source *source) {
    diag_map_key start = pragma_key(source->includer);
    diag_map_key end = pragma_key(diag_loc_after(source->includer));
    end.position -= end.position > start.position;
    return end;
}

const diag_pragmas *diag_pragmas_at(const diag_policy *policy, diag_loc loc) {
    static const diag_pragmas none = {.settings = {.clock = UINT64_MAX / 4}};
    const diag_source *source = policy->pragmas.root ? diag_source_of(loc) : NULL;
    if (!source)
        return &none;
    const diag_map_entry *entry = diag_map_floor(&policy->pragmas, pragma_key(loc));
    for (; !entry && diag_source_of(source->includer); source = diag_source_of(source->includer))
        entry = diag_map_floor(&policy->pragmas, key_in_includer(source));
    return entry ? entry->pointer : &none;
}

static bool put_pragmas(diag_policy *policy, diag_map_key key, const diag_pragmas *pragmas) {
    return diag_map_put(&policy->arena, &policy->pragmas, (diag_map_entry){key, .pointer = pragmas},
                        key.position);
}

static bool enter_pragmas(diag_engine *engine, diag_loc from, const diag_pragmas *pragmas) {
    diag_policy *policy = &engine->policy;
    const diag_pragmas *before = diag_pragmas_at(policy, from);
    diag_map_key key = pragma_key(from);
    bool has_memory = log_for_parent(engine, (local_change){.pragmas = pragmas, .from = from});
    for (const diag_source *source = diag_source_of(from); source && has_memory;
         source = diag_source_of(source->includer)) {
        diag_map_key start = {key.group, 0};
        has_memory =
            (diag_map_floor(&policy->pragmas, start) || put_pragmas(policy, start, before)) &&
            put_pragmas(policy, key, pragmas);
        key = key_in_includer(source);
    }
    return has_memory;
}

bool diag_set_pragmas(diag_engine *engine, diag_loc from, diag_pragmas pragmas) {
    diag_pragmas *kept =
        diag_source_of(from) ? diag_arena_alloc(&engine->run_arena, sizeof *kept) : NULL;
    if (kept)
        *kept = pragmas;
    return kept && enter_pragmas(engine, from, kept);
}

bool diag_configure_push(diag_engine *engine, diag_loc at) {
    const diag_pragmas *now = engine ? diag_pragmas_at(&engine->policy, at) : NULL;
    return now && diag_set_pragmas(engine, at, (diag_pragmas){now->settings, now});
}

bool diag_configure_pop(diag_engine *engine, diag_loc at) {
    const diag_pragmas *pushed = engine ? diag_pragmas_at(&engine->policy, at)->pushed : NULL;
    return pushed && enter_pragmas(engine, at, pushed);
}

/* ---- Both ---- */

void diag_adopt_local_policy(diag_engine *parent, const diag_engine *fork) {
    DIAG_ITEMS (const local_change, change, fork->policy.changes) {
        if (change->pragmas)
            enter_pragmas(parent, change->from, change->pragmas);
        else
            add_range(parent, change->range);
    }
}

void diag_forget_local_policy(diag_policy *policy) {
    diag_arena_clear(&policy->arena);
    policy->ranges = policy->pragmas = (diag_map){0};
    policy->changes = (diag_array){0};
}
