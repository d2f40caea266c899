/* Chooses what is shown of one source line. A line that fits is shown whole. Of a longer line,
 * the window shows the parts around the segments that are underlined, with a cut mark between
 * parts:
 *
 *     primes = [17, ...17, 17, oops, 17, 17..., 17, ] end
 *     ------                   ^^^^                   ---
 *
 * The cost depends on the width of the output, not on the length of the line. */
#ifndef DIAG_RENDER_WINDOW_H
#define DIAG_RENDER_WINDOW_H

#include "render/plan.h"
#include "render/reveal.h"

#define DIAG_CUT_MARK "..."

enum {
    DIAG_CUT_WIDTH = sizeof DIAG_CUT_MARK - 1,
    DIAG_MIN_ROOM = 8 + 2 * DIAG_CUT_WIDTH, /* "...<U+001B>..." */
    DIAG_MAX_WINDOW_PARTS = 18
};

/* Consecutive bytes of the line that are shown. */
typedef struct diag_window_part {
    uint32_t start, end; /* offsets in the source, between clusters */
    uint32_t width;      /* in cells, with each tab at its widest */
    bool has_segment;    /* something in it is marked, so it gets context */
} diag_window_part;

/* A cut mark is drawn between each two parts. The first part always starts the line and the last
 * always ends it, so a line that is cut at one end has an empty part there. */
typedef struct diag_window {
    const diag_source *source;
    diag_line line;
    diag_tabs tabs;  /* as they are drawn */
    unsigned reveal; /* what is spelled out, since a segment points at something invisible */
    uint32_t start;  /* where the first part starts: after line.start if indentation is cut */
    size_t room;     /* the cells that the parts and cut marks may take */
    bool shows_end;  /* a long line with no segment shows its end, rather than its start */
    size_t count;    /* of the parts */
    diag_window_part parts[DIAG_MAX_WINDOW_PARTS];
} diag_window;

/* Makes the window spell out invisible characters if one of the segments points at one. */
void diag_window_reveal(diag_window *window, const diag_segment *segments, size_t count);

/* Prepares a window on `line`. Call diag_window_choose next, to choose its parts. */
static inline void diag_window_init(diag_window *window, const diag_source *source, diag_line line,
                                    uint32_t tab_width, const diag_segment *segments,
                                    size_t count) {
    window->source = source;
    window->line = line;
    window->tabs = (diag_tabs){tab_width, false};
    window->start = line.start;
    window->reveal = 0;
    window->shows_end = false;
    if (!line.is_plain)
        diag_window_reveal(window, segments, count);
}

/* Returns the blanks at the start of `line`, but no more than 1,024 of them. */
diag_slice diag_indent_of(const diag_source *source, diag_line line);

/* Returns true if indentation of `cells` is worth cutting to make room for code. It is not in a
 * very narrow row, where the "... " that replaces it would cost too much. */
static inline bool diag_is_deep_indent(size_t cells, size_t room) {
    return cells > room / 3 && room >= 2 * (size_t)DIAG_MIN_ROOM;
}

/* Leaves out the first `size` bytes of the line, which are indentation, unless an underline lies
 * entirely within them. */
void diag_window_cut_indent(diag_window *window, size_t size, const diag_segment *segments,
                            size_t count);

/* Returns the cells of the "... " that replaces cut indentation, or 0 if none is drawn. */
static inline size_t diag_window_lead(const diag_window *window) {
    bool has_lead = window->start > window->line.start && window->parts[0].end > window->start;
    return has_lead ? DIAG_CUT_WIDTH + 1 : 0;
}

/* Chooses the window's parts so that as many of the first segments as possible are shown in
 * `room` cells, and at least one if there is any. Sets the cells (`x` and `x_end`) of those
 * segments, and returns their count. */
size_t diag_window_measure(diag_window *window, size_t room, diag_segment *segments, size_t count);

/* Does the same as diag_window_measure, but skips the measuring for a line of printable ASCII
 * that fits. There each byte is a cell, so the segments already have the right cells. */
static inline size_t diag_window_choose(diag_window *window, size_t room, diag_segment *segments,
                                        size_t count) {
    const diag_line *line = &window->line;
    if (!line->is_plain || line->end - line->start > room || window->start > line->start)
        return diag_window_measure(window, room, segments, count);
    window->count = 1;
    window->parts[0] = (diag_window_part){line->start, line->end, 0, true};
    return count;
}

/* Returns the offset of a cluster boundary that is up to `cells` cells before `offset` in
 * `line`, and not before `floor`. */
uint32_t diag_reach_back(const diag_source *source, diag_line line, uint32_t floor, uint32_t offset,
                         size_t cells, uint32_t tab_width);

#endif
