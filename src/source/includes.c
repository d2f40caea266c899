/* Includes: which source included which, what follows from that for system headers and fixes, and
 * the order in which a compiler reads the text of several sources. */
#include "source/identity.h"

enum { MAX_INCLUDE_DEPTH = 1000 };

/* Returns the source that included this one, or NULL. */
static const diag_source *includer_of(const diag_source *source) {
    return diag_source_of(source->includer);
}

void diag_source_set_kind(diag_source *source, diag_source_kind kind) {
    if (source)
        source->kind = kind;
}

bool diag_source_set_includer(diag_source *source, diag_loc directive) {
    if (!source || !diag_source_of(directive))
        return false;
    size_t depth = 0;
    for (const diag_source *above = diag_source_of(directive); above; above = includer_of(above))
        if (above == source || ++depth > MAX_INCLUDE_DEPTH)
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

diag_reading_point diag_reading_point_of(diag_loc loc) {
    uint64_t line_and_column = (uint64_t)loc.start << 32 | loc.end;
    uint64_t offset = diag_text_source_of(loc) ? diag_loc_repair(loc).start : line_and_column;
    return (diag_reading_point){offset, DIAG_OWN_TEXT_RANK};
}

diag_reading_point diag_reading_point_in_includer(const diag_source *included) {
    diag_reading_point directive_end = diag_reading_point_of(diag_loc_after(included->includer));
    return (diag_reading_point){directive_end.offset, included->number + 1};
}

/* A location as it is seen from one of the sources that include it. */
typedef struct include_cursor {
    const diag_source *source;
    diag_reading_point point; /* when the location is read in `source` */
    size_t depth;             /* the include depth of `source` */
} include_cursor;

static include_cursor cursor_at(diag_loc loc) {
    const diag_source *source = diag_source_of(loc);
    return (include_cursor){source, diag_reading_point_of(loc), diag_include_depth(source)};
}

static void move_to_includer(include_cursor *cursor) {
    cursor->point = diag_reading_point_in_includer(cursor->source);
    cursor->source = includer_of(cursor->source);
    cursor->depth--;
}

/* Moves both locations out through their includers, the deeper one first, until they are in the
 * same source, and compares them there. For example, a location in a.h and one in main.c are
 * compared as the directive `#include "a.h"` and the location in main.c. If they reach two
 * different main files instead, the order of those files decides. */
int diag_compare_in_reading_order(diag_loc first, diag_loc second) {
    include_cursor a = cursor_at(first);
    include_cursor b = cursor_at(second);
    while (a.source && b.source && a.source != b.source && (a.depth > 0 || b.depth > 0))
        move_to_includer(a.depth >= b.depth ? &a : &b);
    if (a.source != b.source || !a.source)
        return diag_source_compare(a.source, b.source);
    int order = diag_order(a.point.offset, b.point.offset);
    return order != 0 ? order : diag_order(a.point.rank, b.point.rank);
}
