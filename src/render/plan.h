/* Chooses which labels and source lines an excerpt shows. It draws nothing. These are the parts
 * of an excerpt:
 *
 *       3 |       let s = match x {
 *         |  _____________-               the start segment of a mark, and the arm to its rail
 *       4 | |         0 => a,
 *         | |              - a tensor     a whole mark: its underline and its caption
 *       ... |                             a gap
 *       9 | |     };
 *         | |_____- in this match         the rail comes down to the end segment
 *
 * A mapping is a region of a source that claims another file name or line number, as after
 * #line. */
#ifndef DIAG_RENDER_PLAN_H
#define DIAG_RENDER_PLAN_H

#include "diag/reports.h"
#include "render/theme.h"
#include "source/lines.h"

enum { DIAG_MAX_RAILS = 8, DIAG_NO_RAIL = DIAG_MAX_RAILS };

/* The line numbers from `first` to `last`, inclusive. */
typedef struct diag_line_range {
    uint32_t first, last;
} diag_line_range;

/* A span to underline: a label, or the node's own span. */
typedef struct diag_mark {
    diag_loc loc;                /* repaired; it does not end with a line break */
    const diag_source *source;   /* NULL if the mark has no location */
    const diag_mapping *mapping; /* the file and line that it claims, if the source is remapped */
    diag_slice caption;          /* may be empty */
    diag_line first, last;       /* its first and last line; numbered 0 if there is no text */
    diag_line_range shown;       /* those lines, with their context */
    bool is_primary;             /* it has the node's own span, and is drawn with "^" */
    bool is_in_main_excerpt;     /* it has the source and mapping of the node's own span */
    bool has_help;               /* its caption is a fix */
    uint8_t rail;                /* counted from the left; DIAG_NO_RAIL for a mark on one line */
} diag_mark;

/* The marks of one node, sorted by source and offset. Those of the main excerpt, which is the
 * one with the node's own span, come first. */
typedef struct diag_plan {
    diag_mark marks[DIAG_MAX_LABELS + 1]; /* the extra one holds a label being sorted in */
    size_t count;
    size_t left_out;      /* labels that were past the budget */
    diag_mark *primary;   /* NULL if the node has no location */
    uint32_t last_number; /* the highest line number that it shows */
    char help[128];       /* holds the caption that is made for a fix */
} diag_plan;

/* Fills `plan` with a mark for the node's own span and one for each label, up to max_labels
 * marks. */
void diag_plan_marks(diag_plan *plan, const diag_report *report, const diag_style *style);

/* Returns the file, line and column at which `mark` starts. */
diag_position diag_mark_position(const diag_mark *mark, diag_unit unit);

/* For a mark at the end of the input, on a line that is blank, returns the last line that has code.
 * For any other mark it returns a line with the number 0. */
diag_line diag_last_code_line(const diag_mark *mark);

/* The marks that share a source and a mapping, and so are drawn under one header. */
typedef struct diag_excerpt {
    diag_mark *marks;
    size_t count;
    size_t rail_count;       /* the most rails that are open at once */
    diag_line_range shown;   /* its first and last line; there may be gaps between them */
    uint32_t last_code_line; /* a line that is shown because of diag_last_code_line, or 0 */
} diag_excerpt;

/* Returns the excerpt that starts with mark number `index`, and gives each of its marks that
 * covers several lines one of `max_rails` rails. A mark that gets no rail is cut to its first
 * line. */
diag_excerpt diag_plan_excerpt(diag_plan *plan, size_t index, size_t max_rails,
                               uint32_t context_lines);

/* Returns the next consecutive lines that the excerpt shows after line `number`. Pass 0 to get
 * the first lines. `number` must not be the excerpt's last line. */
diag_line_range diag_next_shown_lines(const diag_excerpt *excerpt, uint32_t number);

/* Segments that start at the same offset are sorted in this order. */
typedef enum diag_segment_kind {
    DIAG_SEGMENT_END,
    DIAG_SEGMENT_WHOLE,
    DIAG_SEGMENT_START
} diag_segment_kind;

/* The part of a mark that is on one line: all of it, or the point where it starts or ends. */
typedef struct diag_segment {
    const diag_mark *mark;
    diag_segment_kind kind;
    uint32_t start, end; /* offsets in the source, between clusters */
    uint32_t x, x_end;   /* its cells, at least one; a byte is a cell until a window sets them */
} diag_segment;

/* Returns a segment that covers as much of `mark` as is on its first line. */
diag_segment diag_whole_segment(const diag_mark *mark);

/* Stores the segments that the excerpt has on line `number` in `segments`, from left to right,
 * and returns their count. The array needs room for one segment for each mark. */
size_t diag_plan_segments(const diag_excerpt *excerpt, uint32_t number, diag_segment *segments);

#endif
