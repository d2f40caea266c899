/* Chooses the parts of a long line. A window starts with two empty parts, at the ends of the
 * line. It gains a part of one cluster at each end of each segment, and then the parts grow to
 * fill the room. The text that is left out between two parts is a gap. */
#include "render/window.h"

#include "unicode/cells.h"

/* A further segment is shown only if this many cells of context remain for each gap. */
enum { CUT_CONTEXT = 6 };

/* The most bytes that are examined as indentation. */
enum { LONGEST_INDENT = 1024 };

/* Measures how much of the text from `start` to `end` fits in `cells`. Each tab counts at its
 * full width, because the cell where the text will start is not known yet. */
static diag_extent fit_between(const diag_window *window, uint32_t start, uint32_t end,
                               size_t cells) {
    return diag_reveal(NULL, diag_source_slice(window->source, start, end), 0, cells,
                       (diag_tabs){window->tabs.width, true}, window->reveal);
}

/* Returns the cells that the window's parts and cut marks take. */
static size_t used_cells(const diag_window *window) {
    size_t cells = (window->count - 1) * DIAG_CUT_WIDTH;
    for (size_t i = 0; i < window->count; i++)
        cells += window->parts[i].width;
    return cells;
}

static size_t spare_cells(const diag_window *window) {
    return window->room - diag_min(window->room, used_cells(window));
}

/* Merges part `index` with the next one, if showing the gap between them takes at most `cells`
 * more than its cut mark does. Returns true if it merged them. */
static bool close_gap(diag_window *window, size_t index, size_t cells) {
    diag_window_part *left = &window->parts[index];
    diag_window_part *right = left + 1;
    if (diag_is_surely_wider(right->start - left->end, cells + DIAG_CUT_WIDTH))
        return false;
    diag_extent gap = fit_between(window, left->end, right->start, cells + DIAG_CUT_WIDTH);
    if (gap.size < right->start - left->end)
        return false;
    *left =
        (diag_window_part){left->start, right->end, left->width + (uint32_t)gap.x + right->width,
                           left->has_segment || right->has_segment};
    memmove(right, right + 1, (--window->count - index - 1) * sizeof *right);
    return true;
}

/* Makes the window show the cluster at `offset`. Unless a part has that cluster already, it
 * becomes a new part, which is merged with a neighbour if the gap is no wider than a cut mark. */
static void show_cluster(diag_window *window, uint32_t offset) {
    size_t index = window->count - 1;
    offset = (uint32_t)diag_max(offset, window->start);
    while (window->parts[index].start > offset)
        index--;
    diag_window_part *part = &window->parts[index];
    if (offset < part->end || offset == window->line.end) {
        part->has_segment = true;
        return;
    }
    diag_slice rest = diag_source_slice(window->source, offset, window->line.end);
    uint32_t end = offset + diag_next_cluster(rest).size;
    part++;
    memmove(part + 1, part, (window->count++ - index - 1) * sizeof *part);
    *part = (diag_window_part){offset, end, (uint32_t)fit_between(window, offset, end, SIZE_MAX).x,
                               true};
    close_gap(window, index + 1, 0);
    close_gap(window, index, 0);
}

/* Adds the first and last cluster of each segment to the window, until one does not fit. Returns
 * the number of segments that are shown. The first segment always counts: if both of its ends do
 * not fit, only its start is shown. */
static size_t show_segments(diag_window *window, const diag_segment *segments, size_t count) {
    size_t taken = 0;
    for (; taken < count && window->count + 2 <= DIAG_MAX_WINDOW_PARTS; taken++) {
        diag_window before = *window;
        const diag_segment *segment = &segments[taken];
        show_cluster(window, segment->start);
        if (segment->end > segment->start)
            show_cluster(window,
                         diag_cluster_start(window->source, window->line, segment->end - 1));
        size_t context = taken > 0 ? (window->count - 1) * CUT_CONTEXT : 0;
        if (used_cells(window) + context <= window->room ||
            used_cells(window) <= used_cells(&before))
            continue;
        *window = before;
        if (taken > 0)
            break;
        show_cluster(window, segments->start);
    }
    return taken;
}

uint32_t diag_reach_back(const diag_source *source, diag_line line, uint32_t floor, uint32_t offset,
                         size_t cells, uint32_t tab_width) {
    /* In printable ASCII, each byte is one cell. */
    uint32_t start = offset - (uint32_t)diag_min(offset - floor, cells + 1);
    if (diag_printable_prefix(diag_source_slice(source, start, offset)) == offset - start)
        return offset - (uint32_t)diag_min(offset - floor, cells);
    /* Three bytes a cell is far enough back for nearly any script. */
    start =
        diag_cluster_start(source, line, offset - (uint32_t)diag_min(offset - floor, cells * 3));
    diag_slice text = diag_source_slice(source, start, offset);
    return offset - (uint32_t)diag_fit_tail(text, cells, tab_width).size;
}

/* Shows more of the gap after part `index`. Each of the two neighbouring parts grows into the
 * gap by up to `cells`, if that part has a segment. */
static void widen_into_gap(diag_window *window, size_t index, size_t cells) {
    diag_window_part *left = &window->parts[index];
    diag_window_part *right = left + 1;
    if (close_gap(window, index, cells * (size_t)(left->has_segment + right->has_segment)))
        return;
    if (left->has_segment) {
        diag_extent more = fit_between(window, left->end, right->start, cells);
        left->end += (uint32_t)more.size;
        left->width += (uint32_t)more.x;
    }
    if (right->has_segment) {
        uint32_t start = diag_reach_back(window->source, window->line, left->end, right->start,
                                         cells, window->tabs.width);
        diag_slice more = diag_source_slice(window->source, start, right->start);
        start = right->start -
                (uint32_t)diag_reveal_tail(more, cells, window->tabs.width, window->reveal).size;
        right->width += (uint32_t)fit_between(window, start, right->start, SIZE_MAX).x;
        right->start = start;
    }
    if (left->end == right->start)
        close_gap(window, index, 0);
}

/* Spends the spare cells on context. It first closes the gaps between segments where that fits.
 * It then gives an equal share to each side of each gap that borders a segment. A second round
 * hands out what a side near an end of the line could not use. */
static void add_context(diag_window *window) {
    for (size_t i = window->count - 1; i-- > 0;) {
        size_t spare = spare_cells(window);
        if (window->parts[i].has_segment && window->parts[i + 1].has_segment)
            close_gap(window, i, spare - diag_min(spare, (window->count - 2) * CUT_CONTEXT));
    }
    for (int round = 0; round < 2; round++) {
        size_t sides = 0;
        for (size_t i = 0; i + 1 < window->count; i++)
            sides += (size_t)(window->parts[i].has_segment + window->parts[i + 1].has_segment);
        size_t share = sides > 0 ? spare_cells(window) / sides : 0;
        for (size_t i = window->count - 1; share > 0 && i-- > 0;)
            widen_into_gap(window, i, share);
    }
}

/* Returns the cell in which the byte at `offset` is drawn. An offset in a gap gets the cell
 * after the gap's cut mark, and an offset in cut indentation gets cell 0. */
static uint32_t cell_of(const diag_window *window, uint32_t offset) {
    size_t x = offset < window->start ? 0 : diag_window_lead(window);
    const diag_window_part *part = window->parts;
    for (; part->start <= offset; part++, x += DIAG_CUT_WIDTH) {
        diag_slice text =
            diag_source_slice(window->source, part->start, diag_min(part->end, offset));
        x = diag_reveal(NULL, text, x, SIZE_MAX, window->tabs, window->reveal).x;
        if (offset <= part->end)
            break;
    }
    return (uint32_t)x;
}

/* Chooses the parts of the line from `window->start` on: one part if all of it fits in `room`,
 * and otherwise parts around the segments. Returns the number of segments that are shown. */
static size_t choose_parts(diag_window *window, size_t room, const diag_segment *segments,
                           size_t count) {
    uint32_t end = window->line.end;
    window->room = room - (window->start > window->line.start ? DIAG_CUT_WIDTH + 1 : 0);
    window->count = 1;
    window->parts[0] = (diag_window_part){window->start, end, 0, true};
    diag_slice text = diag_source_slice(window->source, window->start, end);
    if (!diag_is_surely_wider(text.size, room) &&
        diag_reveal(NULL, text, diag_window_lead(window), room, window->tabs, window->reveal)
                .size == text.size)
        return count;
    window->count = 2;
    window->parts[0] =
        (diag_window_part){window->start, window->start, 0, count == 0 && !window->shows_end};
    window->parts[1] = (diag_window_part){end, end, 0, count == 0 && window->shows_end};
    count = show_segments(window, segments, count);
    add_context(window);
    return count;
}

/* Returns the DIAG_REVEAL flags that make the text under `segment` visible. An empty segment
 * points at the cluster after it. A joiner inside an emoji or a letter is spelled out only if
 * the span is exactly that character. */
static unsigned reveal_under(const diag_window *window, const diag_segment *segment) {
    diag_slice rest = diag_source_slice(window->source, segment->start, window->line.end);
    diag_slice own = diag_loc_text(segment->mark->loc);
    if (rest.size == 0)
        return 0;
    rest.size = diag_max(segment->end - segment->start, diag_next_cluster(rest).size);
    unsigned reveal = diag_reveal_needed(rest);
    bool is_one_joiner = own.size > 0 && diag_decode(own).size == own.size &&
                         diag_is_invisible(diag_decode(own).code);
    return reveal == 0 && is_one_joiner ? DIAG_REVEAL_JOINERS : reveal;
}

void diag_window_reveal(diag_window *window, const diag_segment *segments, size_t count) {
    for (size_t i = 0; i < count; i++)
        window->reveal |= reveal_under(window, &segments[i]);
}

diag_slice diag_indent_of(const diag_source *source, diag_line line) {
    uint32_t end = line.start;
    while (end < line.end && end - line.start < LONGEST_INDENT &&
           diag_is_blank(source->text.bytes[end]))
        end++;
    return diag_source_slice(source, line.start, diag_cluster_start(source, line, end));
}

void diag_window_cut_indent(diag_window *window, size_t size, const diag_segment *segments,
                            size_t count) {
    uint32_t start = (uint32_t)diag_min(window->line.start + size, window->line.end);
    for (const diag_segment *segment = segments; segment < segments + count; segment++)
        if (segment->kind == DIAG_SEGMENT_WHOLE && segment->start < start && segment->end <= start)
            return;
    window->start = start;
}

/* If the line has to be cut after deep indentation that is still shown, the indentation is cut
 * instead, and the parts are chosen again. */
size_t diag_window_measure(diag_window *window, size_t room, diag_segment *segments, size_t count) {
    diag_line line = window->line;
    size_t shown = choose_parts(window, room, segments, count);
    size_t indent = window->count > 1 ? diag_indent_of(window->source, line).size : 0;
    uint32_t code = line.start + (uint32_t)indent;
    if (window->parts[window->count - 1].start > code &&
        diag_is_deep_indent(cell_of(window, code), room)) {
        diag_window_cut_indent(window, indent, segments, count);
        shown = choose_parts(window, room, segments, count);
    }
    for (diag_segment *segment = segments; segment < segments + shown; segment++) {
        segment->x = cell_of(window, segment->start);
        segment->x_end = (uint32_t)diag_max(cell_of(window, segment->end), segment->x + 1);
    }
    return shown;
}
