/* Chooses which pieces of a long line are shown. The cost follows the width, not the line. */
#ifndef DIAG_RENDER_WINDOW_H
#define DIAG_RENDER_WINDOW_H

#include "render/plan.h"
#include "render/reveal.h"

#define DIAG_CUT_MARK "..."

enum {
    DIAG_CUT_WIDTH = sizeof DIAG_CUT_MARK - 1,
    DIAG_MIN_ROOM = 8 + 2 * DIAG_CUT_WIDTH, /* "...<U+001B>..." */
    DIAG_MAX_PIECES = 18
};

typedef struct diag_piece {
    uint32_t start, end; /* offsets in the source, between clusters */
    uint32_t width;      /* in cells, with each tab at its widest */
    bool has_segment;    /* something in it is marked, so it gets context */
} diag_piece;

/* A cut mark stands between two pieces. The first piece starts the line and the last ends it, so
 * they are empty where the line is cut at that end. */
typedef struct diag_window {
    const diag_source *source;
    diag_line line;
    diag_tabs tabs;  /* as they are drawn */
    unsigned reveal; /* what is spelt out, since a segment points at something invisible */
    uint32_t start;  /* where the first piece starts: after line.start if indentation is cut */
    size_t room;     /* the cells that the pieces and cut marks may take */
    size_t count;    /* of the pieces */
    diag_piece pieces[DIAG_MAX_PIECES];
} diag_window;

/* Has the window spell out invisible characters, if a segment points at one. */
void diag_window_reveal(diag_window *window, const diag_segment *segments, size_t count);

static inline void diag_window_init(diag_window *window, const diag_source *source, diag_line line,
                                    uint32_t tab_width, const diag_segment *segments,
                                    size_t count) {
    window->source = source;
    window->line = line;
    window->tabs = (diag_tabs){tab_width, false};
    window->start = line.start;
    window->reveal = 0;
    if (!line.is_plain)
        diag_window_reveal(window, segments, count);
}

/* Returns the blanks at the start of a line; of very many, only the first. */
diag_slice diag_indent_of(const diag_source *source, diag_line line);

/* Deep indentation is cut before any code is. A narrow row has no cells to spare for saying so. */
static inline bool diag_is_deep_indent(size_t cells, size_t room) {
    return cells > room / 3 && room >= 2 * (size_t)DIAG_MIN_ROOM;
}

/* Leaves out up to `size` bytes of indentation, unless a segment points into it. */
void diag_window_cut_indent(diag_window *window, size_t size, const diag_segment *segments,
                            size_t count);

/* Returns the cells of the "... " that stands for cut indentation, or 0. */
static inline size_t diag_window_lead(const diag_window *window) {
    bool has_lead = window->start > window->line.start && window->pieces[0].end > window->start;
    return has_lead ? DIAG_CUT_WIDTH + 1 : 0;
}

/* Shows as many of the segments as fit in `room` cells, and at least one if there is any. Sets
 * their cells, and returns how many they are. */
size_t diag_window_measure(diag_window *window, size_t room, diag_segment *segments, size_t count);

/* The same. In a plain line a byte is a cell, so nothing has to be measured unless the line is cut.
 */
static inline size_t diag_window_choose(diag_window *window, size_t room, diag_segment *segments,
                                        size_t count) {
    const diag_line *line = &window->line;
    if (!line->is_plain || line->end - line->start > room || window->start > line->start)
        return diag_window_measure(window, room, segments, count);
    window->count = 1;
    window->pieces[0] = (diag_piece){line->start, line->end, 0, true};
    return count;
}

/* Returns the earliest cluster boundary, not before `floor`, within `cells` of `offset`. */
uint32_t diag_reach_back(const diag_source *source, diag_line line, uint32_t floor, uint32_t offset,
                         size_t cells, uint32_t tab_width);

#endif
