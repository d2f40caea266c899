/* Chooses which pieces of a long line are shown. The cost follows the width, not the line. */
#ifndef DIAG_RENDER_WINDOW_H
#define DIAG_RENDER_WINDOW_H

#include "render/plan.h"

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
    uint32_t tab_width;
    size_t room;  /* the cells that the pieces and cut marks may take */
    size_t count; /* of the pieces */
    diag_piece pieces[DIAG_MAX_PIECES];
} diag_window;

static inline void diag_window_init(diag_window *window, const diag_source *source, diag_line line,
                                    uint32_t tab_width) {
    window->source = source;
    window->line = line;
    window->tab_width = tab_width;
}

/* Shows as many of the segments as fit in `room` cells, and at least one if there is any. Sets
 * their cells, and returns how many they are. */
size_t diag_window_choose(diag_window *window, size_t room, diag_segment *segments, size_t count);

/* Returns the earliest cluster boundary, not before `floor`, within `cells` of `offset`. */
uint32_t diag_reach_back(const diag_source *source, diag_line line, uint32_t floor, uint32_t offset,
                         size_t cells, uint32_t tab_width);

#endif
