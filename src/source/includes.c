/* How sources stand to each other: who included whom, and whose they are. */
#include "source/locations.h"

enum { MAX_INCLUDE_DEPTH = 1000 };

static const diag_source *includer_of(const diag_source *source) {
    return diag_source_of(source->includer);
}

void diag_source_set_kind(diag_source *source, diag_source_kind kind) {
    if (source)
        source->kind = kind;
}

bool diag_source_set_includer(diag_source *source, diag_loc directive) {
    size_t depth = 0;
    for (const diag_source *above = diag_source_of(directive); above; above = includer_of(above))
        if (above == source || ++depth > MAX_INCLUDE_DEPTH)
            return false;
    if (!source || depth == 0)
        return false;
    source->includer = diag_bare_loc(diag_loc_repair(directive));
    return true;
}

size_t diag_include_depth(const diag_source *source) {
    size_t depth = 0;
    while (source && (source = includer_of(source)) != NULL)
        depth++;
    return depth;
}

const diag_source *diag_outermost_source(const diag_source *source) {
    while (source && includer_of(source))
        source = includer_of(source);
    return source;
}

bool diag_is_system(const diag_source *source) {
    while (source && source->kind != DIAG_SOURCE_SYSTEM)
        source = includer_of(source);
    return source != NULL;
}

bool diag_is_editable(diag_loc loc) {
    const diag_source *source = diag_text_source_of(loc);
    return source && !diag_expansion_of(loc) && source->kind != DIAG_SOURCE_VIRTUAL &&
           !diag_is_system(source);
}

/* Each offset has this many positions. The last is the place itself. Those before it are for the
 * sources whose directive ends there, in the order that they were added. */
#define POSITIONS_AT_OFFSET ((uint64_t)1 << 24)

uint64_t diag_reading_position(diag_loc loc) {
    uint64_t line_and_column =
        (uint64_t)diag_min(loc.start, 1 << 24) << 15 | diag_min(loc.end, (1 << 15) - 1);
    uint64_t offset = diag_text_source_of(loc) ? diag_loc_repair(loc).start : line_and_column;
    return offset * POSITIONS_AT_OFFSET + (POSITIONS_AT_OFFSET - 1);
}

uint64_t diag_included_position(const diag_source *included) {
    uint64_t before_end =
        POSITIONS_AT_OFFSET - 2 - diag_min(included->number, POSITIONS_AT_OFFSET - 3);
    return diag_reading_position(diag_loc_after(included->includer)) - before_end;
}

typedef struct reading_place {
    const diag_source *source;
    uint64_t position;
} reading_place;

static reading_place climb_includes(reading_place place, size_t levels) {
    while (place.source && levels-- > 0)
        place = (reading_place){includer_of(place.source), diag_included_position(place.source)};
    return place;
}

/* Climbs from both places to a source that they share, if any. The outermost difference decides. */
int diag_reading_order(diag_loc first, diag_loc second) {
    reading_place a = {diag_source_of(first), diag_reading_position(first)};
    reading_place b = {diag_source_of(second), diag_reading_position(second)};
    if (!a.source || !b.source)
        return diag_source_compare(a.source, b.source);
    size_t a_depth = diag_include_depth(a.source);
    size_t b_depth = diag_include_depth(b.source);
    int order = diag_order(a_depth, b_depth);
    a = climb_includes(a, a_depth - diag_min(a_depth, b_depth));
    b = climb_includes(b, b_depth - diag_min(a_depth, b_depth));
    for (; a.source && b.source; a = climb_includes(a, 1), b = climb_includes(b, 1)) {
        int here = diag_slice_compare(a.source->name, b.source->name);
        here = here != 0 ? here : diag_order(a.position, b.position);
        order = here != 0 ? here : order;
        if (a.source == b.source)
            break;
    }
    return order;
}
