/* Makes the locations that remember how they were reached: through steps (diag_loc_via and
 * diag_loc_fuse) or through macros (diag_loc_expanded and diag_loc_substituted).
 *
 * Steps are flattened into one list when a location is made, so reading them needs no recursion.
 * For example, diag_loc_via(loc, from, "called from") has these steps:
 *
 *     the steps of `loc`, then "called from" at `from`, then the steps of `from`
 *
 * Only the first DIAG_MAX_STEPS and the very last are kept. So a location stays small even if it is
 * fused with itself again and again. */
#include "source/locations.h"

/* An origin whose list of steps is being built. */
typedef struct chain_builder {
    diag_arena *arena;
    diag_origin origin;
    const diag_step **tail; /* where the next step is linked in */
    bool failed;            /* an allocation has failed */
} chain_builder;

static diag_origin origin_of(diag_loc loc) {
    return loc.origin ? *(const diag_origin *)loc.origin : (diag_origin){0};
}

/* Adds to the count of steps. Fusing can double the count each time, so it stops at a limit that
 * leaves room for arithmetic on it. */
static void count_steps(chain_builder *chain, size_t more) {
    size_t *count = &chain->origin.step_count;
    *count += diag_min(more, SIZE_MAX / 4 - *count);
}

/* Appends one step. If the list is full, the step is only counted and remembered as the last. */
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

/* Appends all the steps of `loc`. Its list cannot be changed, so it is shared only if nothing will
 * be linked after it: either the caller adds no more (`is_last`), or these steps fill the list.
 * Otherwise the steps are copied. */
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

/* Starts an origin that has the source, the macros and the steps of `loc`. */
static void begin_chain(chain_builder *chain, diag_arena *arena, diag_loc loc) {
    diag_origin origin = {.source = diag_source_of(loc),
                          .expansion = diag_expansion_of(loc),
                          .substitution = diag_substitution_of(loc)};
    *chain = (chain_builder){arena, origin, &chain->origin.steps, false};
    add_steps_of(chain, loc, false);
}

/* Returns `loc` with the finished origin, or unchanged if any allocation has failed. */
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

/* The result has the span and the steps of `use`, and is one macro deeper than `use`. */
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

/* The result is `argument` with one more substitution. If that would nest too deeply, the result
 * shares the parameter's substitutions instead, so pragmas no longer tell the two apart. */
diag_loc diag_chain_substitute(diag_arena *arena, diag_loc argument, diag_loc parameter) {
    struct {
        diag_origin origin;
        diag_substitution substitution;
    } *made = diag_arena_alloc(arena, sizeof *made);
    if (!made)
        return argument;
    const diag_substitution *earlier = diag_substitution_of(argument);
    const diag_substitution *nested = diag_substitution_of(parameter);
    size_t depth = diag_max(nested ? nested->depth + 1 : 1, earlier ? earlier->depth : 0);
    made->substitution = (diag_substitution){earlier, parameter, depth};
    made->origin = origin_of(argument);
    made->origin.substitution = depth > DIAG_MAX_SUBSTITUTION_DEPTH ? nested : &made->substitution;
    return (diag_loc){&made->origin, argument.start, argument.end};
}

/* Unlike diag_loc_equals, this tells apart two locations that reach one span through different
 * macros or steps. It ignores substitutions, since they are never shown. */
static bool is_identical_loc(diag_loc a, diag_loc b) {
    diag_origin first = origin_of(a), second = origin_of(b);
    return a.start == b.start && a.end == b.end && first.source == second.source &&
           first.expansion == second.expansion && first.last_step == second.last_step &&
           first.step_count == second.step_count;
}

/* The result is the first location that is somewhere. Each later one becomes the step "also here",
 * followed by its own steps. */
diag_loc diag_chain_fuse(diag_arena *arena, const diag_loc *locs, size_t count) {
    size_t first = 0;
    while (first < count && !diag_source_of(locs[first]))
        first++;
    if (first == count)
        return diag_nowhere();
    chain_builder chain;
    begin_chain(&chain, arena, locs[first]);
    for (size_t i = first + 1; i < count; i++) {
        if (!diag_source_of(locs[i]) || is_identical_loc(locs[i], locs[first]))
            continue;
        add_step(&chain, locs[i], diag_string("also here"));
        add_steps_of(&chain, locs[i], i + 1 == count);
    }
    return end_chain(&chain, locs[first]);
}
