/* Changes the local policy, which is the suppressed ranges and the pragmas, and carries those
 * changes across forks.
 *
 * A fork starts with a snapshot of its parent's maps, and logs each change that it makes. The join
 * replays that log on the parent. Replaying gives the result of a serial run, which merging the two
 * maps would not: a pop in one fork must keep a pragma that an earlier fork has added. */
#include "policy/policy.h"

bool diag_change_local_policy(diag_policy *policy, diag_local_change change) {
    if (!diag_source_of(change.loc))
        return false;
    if (policy->is_fork &&
        !diag_arena_push(&policy->local_arena, &policy->log, &change, sizeof change))
        return false;
    if (change.kind == DIAG_ADD_RANGE)
        return diag_add_range(policy, change.range_start, change.loc.end);
    if (change.kind == DIAG_SET_PRAGMA)
        return diag_set_pragma(policy, change.loc, change.switches);
    return change.kind == DIAG_PUSH_PRAGMAS ? diag_push_pragmas(policy, change.loc)
                                            : diag_pop_pragmas(policy, change.loc);
}

void diag_fork_policy(diag_policy *fork, diag_policy *parent) {
    fork->is_fork = true;
    diag_copy_settings(fork->permanent_arena, &fork->options, &parent->options);
    fork->ranges = diag_map_snapshot(&parent->ranges);
    fork->pragmas = diag_map_snapshot(&parent->pragmas);
    /* The array of rules can be shared, because the parent only appends to it. The fork's view has
     * no spare capacity, so the fork copies the array before it registers a rule of its own. */
    fork->rules = (diag_array){parent->rules.items, parent->rules.count, parent->rules.count};
}

void diag_join_policy(diag_policy *parent, diag_policy *fork, bool is_last_fork) {
    if (is_last_fork) { /* no snapshot is in use any more, so the maps can change in place */
        diag_map_unfreeze(&parent->ranges);
        diag_map_unfreeze(&parent->pragmas);
    }
    DIAG_ITEMS (const diag_local_change, change, fork->log)
        diag_change_local_policy(parent, *change);
    diag_forget_local_policy(fork);
}

void diag_forget_local_policy(diag_policy *policy) {
    diag_arena_clear(&policy->local_arena);
    policy->ranges = policy->pragmas = (diag_map){0};
    policy->log = (diag_array){0};
}
