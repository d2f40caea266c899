/* Locations that are reached through others. A chain is flattened as it is made, so reading one
 * needs no recursion, and a location that is fused with itself again and again stays small. */
#include "source/locations.h"

typedef struct chain_builder {
    diag_arena *arena;
    diag_origin origin;
    const diag_step **tail;
    bool failed;
} chain_builder;

static diag_origin origin_of(diag_loc loc) {
    return loc.origin ? *(const diag_origin *)loc.origin : (diag_origin){0};
}

static void count_steps(chain_builder *chain, size_t more) {
    size_t *count = &chain->origin.step_count;
    *count += diag_min(more, SIZE_MAX / 4 - *count);
}

static void add_step(chain_builder *chain, diag_loc loc, diag_slice text) {
    diag_step *step = diag_arena_alloc(chain->arena, sizeof *step);
    chain->failed |= !step;
    if (!step)
        return;
    *step = (diag_step){NULL, diag_bare_loc(loc), text};
    if (chain->origin.step_count < DIAG_MAX_STEPS) {
        *chain->tail = step;
        chain->tail = &step->next;
    }
    chain->origin.last_step = step;
    count_steps(chain, 1);
}

/* The steps of `loc` are shared when nothing kept will follow them, and copied otherwise. */
static void add_steps_of(chain_builder *chain, diag_loc loc, bool is_last) {
    diag_origin from = origin_of(loc);
    size_t room = DIAG_MAX_STEPS - diag_min(chain->origin.step_count, DIAG_MAX_STEPS);
    if (is_last || from.step_count >= room) {
        if (room > 0)
            *chain->tail = from.steps;
        if (from.last_step)
            chain->origin.last_step = from.last_step;
        count_steps(chain, from.step_count);
        return;
    }
    for (const diag_step *step = from.steps; step; step = step->next)
        add_step(chain, step->loc, step->text);
}

static void begin_chain(chain_builder *chain, diag_arena *arena, diag_loc loc) {
    diag_origin origin = {.source = diag_source_of(loc), .expansion = diag_expansion_of(loc)};
    *chain = (chain_builder){arena, origin, &chain->origin.steps, false};
    add_steps_of(chain, loc, false);
}

static diag_loc end_chain(chain_builder *chain, diag_loc loc) {
    diag_origin *origin = chain->failed ? NULL : diag_arena_alloc(chain->arena, sizeof *origin);
    if (origin) {
        *origin = chain->origin;
        loc.origin = origin;
    }
    return loc;
}

diag_loc diag_chain_via(diag_arena *arena, diag_loc loc, diag_loc from, diag_message message) {
    diag_slice text;
    if (!diag_arena_print(arena, message, &text))
        return loc;
    chain_builder chain;
    begin_chain(&chain, arena, loc);
    add_step(&chain, from, text);
    add_steps_of(&chain, from, true);
    return end_chain(&chain, loc);
}

diag_loc diag_chain_expand(diag_arena *arena, diag_loc spelling, diag_loc use,
                           const diag_slice *macro) {
    struct {
        diag_origin origin;
        diag_expansion expansion;
    } *made = diag_arena_alloc(arena, sizeof *made);
    if (!made)
        return use;
    const diag_expansion *outer = diag_expansion_of(use);
    made->expansion = (diag_expansion){outer, NULL, 1, macro, diag_bare_loc(spelling)};
    if (outer) {
        made->expansion.depth = outer->depth + 1;
        made->expansion.outer_half = outer->depth == DIAG_MAX_STEPS / 2 ? outer : outer->outer_half;
    }
    made->origin = origin_of(use);
    made->origin.expansion = &made->expansion;
    return (diag_loc){&made->origin, use.start, use.end};
}

static bool is_same_loc(diag_loc a, diag_loc b) {
    return a.origin == b.origin && a.start == b.start && a.end == b.end;
}

diag_loc diag_chain_fuse(diag_arena *arena, const diag_loc *locs, size_t count) {
    size_t first = 0;
    while (first < count && !diag_source_of(locs[first]))
        first++;
    if (first == count)
        return diag_nowhere();
    chain_builder chain;
    begin_chain(&chain, arena, locs[first]);
    for (size_t i = first + 1; i < count; i++) {
        if (!diag_source_of(locs[i]) || is_same_loc(locs[i], locs[first]))
            continue;
        add_step(&chain, locs[i], diag_string("also here"));
        add_steps_of(&chain, locs[i], i + 1 == count);
    }
    return end_chain(&chain, locs[first]);
}
