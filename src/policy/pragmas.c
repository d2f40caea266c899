/* Records which pragmas hold at each location, so that a report can be judged at any later time.
 *
 * Each pragma produces a pragma_state, which holds from that pragma up to the next one.
 * `diag_policy.pragmas` has one group of keys for each source, and maps the position of each pragma
 * to its state. diag_map_floor then finds the state at any position.
 *
 * A pragma in a header still holds after the header ends, so its state is also stored in each
 * including source, just after the #include. A source that has no entries has the state at its
 * #include. Once it gets an entry, that inherited state is stored at its position 0.
 *
 * A macro expansion works much like a header. It has its own group of keys, whose positions are
 * offsets in the macro's body. A pragma at the token path {43, 37, 14} (see token_path.h) is stored
 * three times: at 14 in the inner macro's group, just after 37 in the outer macro's group, and just
 * after 43 in the source's group. */
#include "policy/policy.h"

#include "policy/token_path.h"

/* The effect of all the pragmas up to some location. It never changes once it is stored. */
typedef struct pragma_state {
    diag_settings settings;
    const struct pragma_state *pushed; /* the state that a pop returns to, or NULL */
} pragma_state;

/* The clock of pragmas starts here, so that each pragma is later than any diag_configure option. */
#define FIRST_PRAGMA_TIME (UINT64_MAX / 4)

/* Returns the key of the text at `offset` in a source or an expansion. */
static diag_map_key key_of_token(uint64_t group, uint64_t offset) {
    return (diag_map_key){group, offset, DIAG_OWN_TEXT_RANK};
}

/* Returns the group for the tokens that replace the macro name or parameter at `token`. */
static uint64_t group_of_expansion(diag_map_key token) {
    return diag_hash_number(diag_hash_number(token.group, 0), token.position);
}

/* Returns the key of the position at which the includer of `source` reads it. */
static diag_map_key key_in_includer(const diag_source *source) {
    diag_reading_point point = diag_reading_point_in_includer(source);
    return (diag_map_key){diag_source_id(diag_source_of(source->includer)), point.offset,
                          point.rank};
}

/* Returns the state that holds at `loc`. It never returns NULL. */
static const pragma_state *pragma_state_at(const diag_policy *policy, diag_loc loc) {
    static const pragma_state no_pragmas = {.settings = {.clock = FIRST_PRAGMA_TIME}};
    if (!policy->pragmas.root || !diag_source_of(loc))
        return &no_pragmas;
    diag_token_path path;
    diag_find_token_path(&path, loc);
    diag_map_key key = key_of_token(diag_source_id(path.source), path.offsets[0]);
    const diag_map_entry *entry = diag_map_floor(&policy->pragmas, key);
    for (const diag_source *source = path.source; !entry && diag_source_of(source->includer);
         source = diag_source_of(source->includer))
        entry = diag_map_floor(&policy->pragmas, key_in_includer(source));
    /* An earlier pragma in the same expansion is nearer to the token, so it wins. */
    for (size_t i = 1; i < path.count; i++) {
        key = key_of_token(group_of_expansion(key), path.offsets[i]);
        const diag_map_entry *inner = diag_map_floor(&policy->pragmas, key);
        entry = inner ? inner : entry;
    }
    return entry ? entry->pointer : &no_pragmas;
}

const diag_settings *diag_pragmas_at(const diag_policy *policy, diag_loc loc) {
    return &pragma_state_at(policy, loc)->settings;
}

static bool put_pragma_state(diag_policy *policy, diag_map_key key, const pragma_state *state) {
    return diag_map_put(&policy->local_arena, &policy->pragmas,
                        (diag_map_entry){key, .pointer = state}, key.position);
}

/* Stores `after` at the token of `path`, and just after each macro name or parameter that the token
 * is inside. Returns false if allocation fails. */
static bool put_along_path(diag_policy *policy, const diag_token_path *path,
                           const pragma_state *after) {
    diag_map_key key = key_of_token(diag_source_id(path->source), path->offsets[0]);
    for (size_t i = 1; i < path->count; i++) {
        diag_map_key just_after = {key.group, key.position + 1, .rank = 0};
        if (!put_pragma_state(policy, just_after, after))
            return false;
        key = key_of_token(group_of_expansion(key), path->offsets[i]);
    }
    return put_pragma_state(policy, key, after);
}

/* If `source` has no entries yet, stores `inherited` at its start. Returns false if allocation
 * fails. */
static bool put_inherited_state(diag_policy *policy, const diag_source *source,
                                const pragma_state *inherited) {
    diag_map_key start = {diag_source_id(source), 0, 0};
    return diag_map_floor(&policy->pragmas, start) || put_pragma_state(policy, start, inherited);
}

/* Records that the state changes from `before` to `after` at `loc`: in the expansions that `loc` is
 * inside, in its source, and in each source that includes that one. Returns false if allocation
 * fails. */
static bool record_pragma(diag_policy *policy, diag_loc loc, const pragma_state *before,
                          const pragma_state *after) {
    diag_token_path path;
    diag_find_token_path(&path, loc);
    if (!put_inherited_state(policy, path.source, before) || !put_along_path(policy, &path, after))
        return false;
    for (const diag_source *source = path.source, *includer;
         (includer = diag_source_of(source->includer)) != NULL; source = includer)
        if (!put_inherited_state(policy, includer, before) ||
            !put_pragma_state(policy, key_in_includer(source), after))
            return false;
    return true;
}

bool diag_set_pragma(diag_policy *policy, diag_loc loc, diag_switch_change change) {
    const pragma_state *before = pragma_state_at(policy, loc);
    pragma_state *after = diag_arena_alloc(&policy->local_arena, sizeof *after);
    if (!after)
        return false;
    *after = *before;
    /* Both states share the map's nodes. The snapshot makes the change copy those it touches. */
    after->settings.switches = diag_map_snapshot(&after->settings.switches);
    return diag_change_switches(&policy->local_arena, &after->settings, change) &&
           record_pragma(policy, loc, before, after);
}

bool diag_push_pragmas(diag_policy *policy, diag_loc loc) {
    const pragma_state *before = pragma_state_at(policy, loc);
    pragma_state *after = diag_arena_alloc(&policy->local_arena, sizeof *after);
    if (!after)
        return false;
    *after = (pragma_state){before->settings, .pushed = before};
    return record_pragma(policy, loc, before, after);
}

bool diag_pop_pragmas(diag_policy *policy, diag_loc loc) {
    const pragma_state *before = pragma_state_at(policy, loc);
    return before->pushed && record_pragma(policy, loc, before, before->pushed);
}
