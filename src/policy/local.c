/* The part of the policy that depends on the location: suppressed ranges, and pragmas. */
#include "engine/engine.h"

/* One call that changes it. A fork keeps a log of these, and the join makes them again. */
typedef struct local_change {
    enum { ADD_RANGE, SET_OPTION, PUSH_OPTIONS, POP_OPTIONS } kind;
    diag_loc loc;
    diag_map_key range_start;  /* for ADD_RANGE */
    diag_switch_change option; /* for SET_OPTION */
} local_change;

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
static bool add_range(diag_policy *policy, diag_map_key start, uint32_t end) {
    diag_map *map = &policy->ranges;
    diag_map_entry range = {start, .number = end};
    const diag_map_entry *first = diag_map_floor(map, range.key);
    const diag_map_entry *last = diag_map_floor(map, (diag_map_key){range.key.group, range.number});
    if (first && first->number >= range.key.position)
        range.key = first->key;
    if (last && last->number > range.number)
        range.number = last->number;
    return diag_map_put(&policy->arena, map, range, range.number);
}

/* ---- Pragmas. For each source the map has the places where they change. A pragma in an included
 * source is also entered in each includer, after the directive. A source with no entry has the
 * pragmas of its directive; one with entries has those at position 0. ---- */

/* Later than any option of diag_configure. */
#define FIRST_PRAGMA_TIME (UINT64_MAX / 4)

static diag_map_key pragma_key(diag_loc loc) {
    return (diag_map_key){(uintptr_t)diag_source_of(loc), diag_reading_position(loc)};
}

static diag_map_key key_in_includer(const diag_source *source) {
    return (diag_map_key){(uintptr_t)diag_source_of(source->includer),
                          diag_included_position(source)};
}

const diag_pragmas *diag_pragmas_at(const diag_policy *policy, diag_loc loc) {
    static const diag_pragmas none = {.settings = {.clock = FIRST_PRAGMA_TIME}};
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

static bool enter_pragmas(diag_policy *policy, diag_loc from, const diag_pragmas *pragmas) {
    const diag_pragmas *before = diag_pragmas_at(policy, from);
    diag_map_key key = pragma_key(from);
    bool has_memory = true;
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

/* What holds after the change; NULL if it is a pop with no push, or there is no memory. */
static const diag_pragmas *pragmas_after(diag_policy *policy, const local_change *change) {
    const diag_pragmas *before = diag_pragmas_at(policy, change->loc);
    if (change->kind == POP_OPTIONS)
        return before->pushed;
    diag_pragmas *after = diag_arena_alloc(&policy->arena, sizeof *after);
    if (!after)
        return NULL;
    *after =
        (diag_pragmas){before->settings, change->kind == PUSH_OPTIONS ? before : before->pushed};
    if (change->kind == PUSH_OPTIONS)
        return after;
    after->settings.switches = diag_map_snapshot(&after->settings.switches); /* to spare `before` */
    return diag_change_switches(&policy->arena, &after->settings, change->option) ? after : NULL;
}

/* ---- Both ---- */

static bool make_change(diag_engine *engine, local_change change) {
    if (!engine || !diag_source_of(change.loc))
        return false;
    diag_policy *policy = &engine->policy;
    if (engine->parent &&
        !diag_arena_push(&policy->arena, &policy->changes, &change, sizeof change))
        return false;
    if (change.kind == ADD_RANGE)
        return add_range(policy, change.range_start, change.loc.end);
    const diag_pragmas *pragmas = pragmas_after(policy, &change);
    return pragmas && enter_pragmas(policy, change.loc, pragmas);
}

bool diag_suppress(diag_engine *engine, const char *name, diag_loc range) {
    range = diag_loc_repair(range);
    return diag_text_source_of(range) &&
           make_change(engine, (local_change){ADD_RANGE, range,
                                              .range_start = range_key(diag_string(name), range)});
}

bool diag_add_pragma(diag_engine *engine, diag_loc from, diag_switch_change change) {
    return make_change(engine, (local_change){SET_OPTION, from, .option = change});
}

bool diag_configure_push(diag_engine *engine, diag_loc at) {
    return make_change(engine, (local_change){.kind = PUSH_OPTIONS, .loc = at});
}

bool diag_configure_pop(diag_engine *engine, diag_loc at) {
    return make_change(engine, (local_change){.kind = POP_OPTIONS, .loc = at});
}

void diag_adopt_local_policy(diag_engine *parent, diag_engine *fork) {
    if (parent->run.forks.count == 1) { /* no other fork has a snapshot */
        diag_map_unfreeze(&parent->policy.ranges);
        diag_map_unfreeze(&parent->policy.pragmas);
    }
    DIAG_ITEMS (const local_change, change, fork->policy.changes)
        make_change(parent, *change);
    diag_forget_local_policy(&fork->policy);
}

void diag_forget_local_policy(diag_policy *policy) {
    diag_arena_clear(&policy->arena);
    policy->ranges = policy->pragmas = (diag_map){0};
    policy->changes = (diag_array){0};
}
