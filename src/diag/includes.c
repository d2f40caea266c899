/* How sources stand to each other: who included whom, and whose they are. */
#include "diag/locations.h"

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

uint64_t diag_reading_position(diag_loc loc) {
    if (diag_text_source_of(loc))
        return diag_loc_repair(loc).start;
    return (uint64_t)loc.start << 30 | diag_min(loc.end, (1U << 30) - 1); /* a line and a column */
}

static diag_loc climb_includes(diag_loc loc, size_t levels) {
    while (levels-- > 0)
        loc = diag_source_of(loc)->includer;
    return loc;
}

/* The outermost difference decides. A directive comes before the text that it includes. */
int diag_reading_order(diag_loc a, diag_loc b) {
    if (!diag_source_of(a) || !diag_source_of(b))
        return diag_source_compare(diag_source_of(a), diag_source_of(b));
    size_t a_depth = diag_include_depth(diag_source_of(a));
    size_t b_depth = diag_include_depth(diag_source_of(b));
    int order = diag_order(a_depth, b_depth);
    a = climb_includes(a, a_depth - diag_min(a_depth, b_depth));
    b = climb_includes(b, b_depth - diag_min(a_depth, b_depth));
    for (; diag_source_of(a); a = climb_includes(a, 1), b = climb_includes(b, 1)) {
        int here = diag_slice_compare(diag_source_of(a)->name, diag_source_of(b)->name);
        if (here == 0)
            here = diag_order(diag_reading_position(a), diag_reading_position(b));
        order = here != 0 ? here : order;
        if (diag_source_of(a) == diag_source_of(b))
            break;
    }
    return order;
}
