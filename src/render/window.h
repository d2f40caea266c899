/* Planning a line: which parts of it are shown. Cost follows the width, not the line. */
#ifndef DIAG_RENDER_WINDOW_H
#define DIAG_RENDER_WINDOW_H

#include "render/plan.h"

#define DIAG_CUT_MARK "..."

enum {
    DIAG_CUT_WIDTH = sizeof DIAG_CUT_MARK - 1,
    DIAG_MIN_ROOM = 8 + 2 * DIAG_CUT_WIDTH, /* an escape between two cuts */
    DIAG_MAX_PIECES = 18
};

typedef struct diag_piece {
    uint32_t start, end; /* whole clusters */
    uint32_t width;      /* with each tab at its widest */
    bool has_segment;
} diag_piece;

/* A cut mark stands between two pieces. The first piece starts the line and the last ends it, so
 * they are empty where the line is cut at that end. */
typedef struct diag_window {
    const diag_source *source;
    diag_line line;
    uint32_t tab_width;
    size_t room; /* cells */

    size_t count;
    diag_piece pieces[DIAG_MAX_PIECES];
} diag_window;

/* Given the first four members, shows as many of the segments as fit, at least one if there is any.
 * Sets their cells and returns how many they are. */
size_t diag_window_choose(diag_window *window, diag_segment *segments, size_t count);

/* The earliest cluster boundary, not before `floor`, from which `offset` is within `cells`. */
uint32_t diag_reach_back(const diag_source *source, diag_line line, uint32_t floor, uint32_t offset,
                         size_t cells, uint32_t tab_width);

#endif
