/* Suppression over source ranges: for each name and source, sorted ranges that do not touch. */
#include "base/search.h"
#include "engine/engine.h"

#include <diag/policy.h>

typedef struct byte_range {
    uint32_t start, end; /* `start` first, for diag_count_up_to */
} byte_range;

typedef struct range_set {
    diag_slice name; /* empty: every rule */
    const diag_source *source;
    diag_array ranges;
} range_set;

static uint64_t hash_range_set(const range_set *set) {
    return diag_hash_slice((uintptr_t)set->source, set->name);
}

static bool is_range_set(const void *item, const void *key) {
    const range_set *a = item;
    const range_set *b = key;
    return a->source == b->source && diag_slice_equals(a->name, b->name);
}

static range_set *find_range_set(const diag_policy *policy, range_set key) {
    return diag_table_find(&policy->ranges, hash_range_set(&key), is_range_set, &key);
}

static size_t ranges_up_to(const range_set *set, uint32_t offset) {
    return diag_count_up_to(set->ranges.items, set->ranges.count, sizeof(byte_range), offset);
}

static bool is_in_ranges(const diag_policy *policy, const char *name, diag_loc loc) {
    const range_set *set =
        find_range_set(policy, (range_set){diag_string(name), diag_source_of(loc), {0}});
    size_t count = set ? ranges_up_to(set, loc.start) : 0;
    if (count == 0)
        return false;
    uint32_t end = ((const byte_range *)set->ranges.items)[count - 1].end;
    return loc.start < end || end == set->source->text.size; /* the very end is in the last line */
}

bool diag_is_suppressed(const diag_policy *policy, const diag_rule *rule, diag_loc loc) {
    if (policy->ranges.count == 0)
        return false;
    loc = diag_loc_repair(loc);
    return is_in_ranges(policy, NULL, loc) || (rule && (is_in_ranges(policy, rule->id, loc) ||
                                                        is_in_ranges(policy, rule->group, loc)));
}

static range_set *find_or_add_range_set(diag_engine *engine, range_set key) {
    range_set *set = find_range_set(&engine->policy, key);
    if (set)
        return set;
    set = diag_arena_array(&engine->run_arena, 1, sizeof *set);
    if (!set || !diag_arena_copy(&engine->run_arena, key.name, &set->name))
        return NULL;
    set->source = key.source;
    return diag_table_add(&engine->heap, &engine->policy.ranges, hash_range_set(set), set) ? set
                                                                                           : NULL;
}

/* The ranges that it touches, from `first` up to `after`, become one. */
static bool add_range(diag_engine *engine, range_set *set, byte_range range) {
    size_t first = ranges_up_to(set, range.start);
    size_t after = ranges_up_to(set, range.end);
    size_t count = set->ranges.count;
    if (!diag_arena_push(&engine->run_arena, &set->ranges, sizeof range))
        return false;
    byte_range *all = set->ranges.items;
    if (first > 0 && all[first - 1].end >= range.start)
        range.start = all[--first].start;
    if (after > first)
        range.end = (uint32_t)diag_max(range.end, all[after - 1].end);
    if (after != first + 1)
        memmove(all + first + 1, all + after, (count - after) * sizeof range);
    all[first] = range;
    set->ranges.count = first + 1 + count - after;
    return true;
}

bool diag_suppress(diag_engine *engine, const char *name, diag_loc range) {
    const diag_source *source = diag_text_source_of(range);
    if (!engine || !source)
        return false;
    range = diag_loc_repair(range);
    range_set *set = find_or_add_range_set(engine, (range_set){diag_string(name), source, {0}});
    return set && add_range(engine, set, (byte_range){range.start, range.end});
}

void diag_copy_ranges(diag_engine *into, const diag_engine *from) {
    for (size_t slot = 0; slot < from->policy.ranges.capacity; slot++) {
        const range_set *set = from->policy.ranges.slots[slot].item;
        range_set *copy = set ? find_or_add_range_set(into, *set) : NULL;
        for (size_t i = 0; copy && i < set->ranges.count; i++)
            add_range(into, copy, ((const byte_range *)set->ranges.items)[i]);
    }
}
