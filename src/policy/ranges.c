/* The ranges that diag_suppress has silenced, as for a "nolint" comment.
 *
 * `diag_policy.ranges` has one group of keys for each pair of a source and a name. An entry's
 * position is the offset where a range starts, and its number is the offset where the range ends.
 * Ranges that overlap or touch are merged, so one diag_map_floor finds the only range that can
 * contain an offset. */
#include "policy/policy.h"

#include "diag/reports.h"

diag_map_key diag_range_key(diag_slice name, diag_loc loc) {
    return (diag_map_key){diag_hash_slice(diag_source_id(diag_source_of(loc)), name), loc.start, 0};
}

/* For example, adding 5..12 to the ranges 3..6, 8..9 and 12..15 leaves only 3..15. */
bool diag_add_range(diag_policy *policy, diag_map_key start, uint32_t end) {
    diag_map *map = &policy->ranges;
    diag_map_entry range = {start, .number = end};
    const diag_map_entry *at_start = diag_map_floor(map, start);
    const diag_map_entry *at_end = diag_map_floor(map, (diag_map_key){start.group, end, 0});
    if (at_start && at_start->number >= start.position)
        range.key = at_start->key;
    if (at_end && at_end->number > end)
        range.number = at_end->number;
    /* This replaces every range that starts inside the merged one. */
    return diag_map_put(&policy->local_arena, map, range, range.number);
}

/* Returns whether `loc` starts in a range of `name`. A range does not contain its end, unless that
 * is the end of the source, which we take to be part of the last line. */
static bool is_in_ranges(const diag_policy *policy, diag_slice name, diag_loc loc) {
    const diag_map_entry *range = diag_map_floor(&policy->ranges, diag_range_key(name, loc));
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
