/* Planning an excerpt: which labels, lines and rails it has. It knows no colour and no I/O. */
#ifndef DIAG_RENDER_PLAN_H
#define DIAG_RENDER_PLAN_H

#include "diag/lines.h"
#include "diag/reports.h"
#include "render/theme.h"

/*   3 |       let s = match x {       a line with a segment: the start of a mark
 *     |  _____________-
 *   4 | |         0 => a,             a line with a segment: a whole mark
 *     | |              - a tensor     its underline and caption
 *   ... |                             a gap
 *   9 | |     };
 *     | |_____- in this match         the end of the mark, on its rail
 */

enum { DIAG_MAX_RAILS = 8, DIAG_NO_RAIL = DIAG_MAX_RAILS };

/* A label, or the bare primary span. */
typedef struct diag_mark {
    diag_loc loc; /* repaired; it does not end with a line break */
    const diag_source *source;
    const diag_mapping *mapping;
    diag_slice caption;
    diag_line first, last; /* if the source has text */
    bool has_plain_caption;
    bool is_primary;
    bool is_at_home; /* in the same excerpt as the primary span */
    uint8_t rail;
} diag_mark;

/* The marks of one excerpt have the same source and mapping, and are adjacent and in order. The
 * primary's come first. */
typedef struct diag_plan {
    diag_mark marks[DIAG_MAX_LABELS + 1];
    size_t count;
    size_t left_out;
    const diag_mark *primary; /* NULL if the report is nowhere */
} diag_plan;

void diag_plan_marks(diag_plan *plan, const diag_report *report, size_t max_labels);
diag_position diag_mark_position(const diag_mark *mark, diag_unit unit);
/* The highest line number that the plan shows. */
uint32_t diag_plan_last_number(const diag_plan *plan, uint32_t context_lines);

typedef struct diag_excerpt {
    diag_mark *marks;
    size_t count;
    size_t rail_count;
} diag_excerpt;

/* The excerpt that starts with mark `index`. A span that finds no rail is cut to its first line. */
diag_excerpt diag_plan_excerpt(diag_plan *plan, size_t index, size_t max_rails);

typedef struct diag_line_run {
    uint32_t first, last;
} diag_line_run;

/* The next stored lines after `number` to show; `first` is 0 if there are none. */
diag_line_run diag_next_shown_lines(const diag_excerpt *excerpt, uint32_t number,
                                    uint32_t context_lines);

typedef enum diag_segment_kind {
    DIAG_SEGMENT_END,
    DIAG_SEGMENT_WHOLE,
    DIAG_SEGMENT_START
} diag_segment_kind;

/* What a mark puts on one line. */
typedef struct diag_segment {
    const diag_mark *mark;
    diag_segment_kind kind;
    uint32_t start, end; /* whole clusters */
    uint32_t x, x_end;   /* cells, never empty: as in a plain line, until a window sets them */
} diag_segment;

/* As much of the mark as is on its first line. */
diag_segment diag_whole_segment(const diag_mark *mark);
/* Fills `segments` from left to right, and returns how many there are. */
size_t diag_plan_segments(const diag_excerpt *excerpt, uint32_t number, diag_segment *segments);

#endif
