/* Locations that are reached through others. A chain is flattened as it is made, so reading one
 * needs no recursion, and a location that is fused with itself again and again stays small. */
#include "diag/locations.h"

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
    if (chain->origin.step_count < DIAG_MAX_STEPS && !chain->failed) {
        const diag_source *source = diag_source_of(loc);
        diag_step *step = diag_arena_alloc(chain->arena, sizeof *step);
        chain->failed = !step;
        if (!step)
            return;
        *step = (diag_step){NULL, {source ? &source->origin : NULL, loc.start, loc.end}, text};
        *chain->tail = step;
        chain->tail = &step->next;
    }
    count_steps(chain, 1);
}

/* The steps of `loc` are shared when nothing kept will follow them, and copied otherwise. */
static void add_steps_of(chain_builder *chain, diag_loc loc, bool is_last) {
    diag_origin from = origin_of(loc);
    size_t room = DIAG_MAX_STEPS - diag_min(chain->origin.step_count, DIAG_MAX_STEPS);
    if (is_last || from.step_count >= room) {
        if (room > 0)
            *chain->tail = from.steps;
        count_steps(chain, from.step_count);
        return;
    }
    for (const diag_step *step = from.steps; step; step = step->next)
        add_step(chain, step->loc, step->text);
}

static void begin_chain(chain_builder *chain, diag_arena *arena, diag_loc loc) {
    *chain = (chain_builder){arena, {diag_source_of(loc), NULL, 0}, &chain->origin.steps, false};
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
