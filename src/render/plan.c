/* Turns a node's span and labels into marks, groups the marks into excerpts, and chooses the
 * lines and rails of each excerpt. plan.h has a picture of these parts. */
#include "render/plan.h"

#include "unicode/cells.h"

/* A span of more than WHOLE_SPAN_LINES lines shows only its first HEAD_LINES and last
 * TAIL_LINES. */
enum { WHOLE_SPAN_LINES = 8, HEAD_LINES = 3, TAIL_LINES = 2 };
/* The search for the last line of code gives up after this many bytes of white space. */
enum { LONGEST_BLANK_END = 4096 };

/* Orders marks for drawing: the main excerpt first, then by source and start, with a longer span
 * before a shorter one. The remaining ties are broken too, so the order in which the labels were
 * added cannot change the drawing. */
static int compare_positions(const diag_mark *a, const diag_mark *b) {
    int order = b->is_in_main_excerpt - a->is_in_main_excerpt;
    if (order == 0 && a->source != b->source)
        order = diag_source_compare(a->source, b->source);
    if (order == 0)
        order = diag_order(a->loc.start, b->loc.start);
    if (order == 0)
        order = diag_order(b->loc.end, a->loc.end);
    if (order == 0)
        order = a->is_primary - b->is_primary;
    return order != 0 ? order : diag_slice_compare(b->caption, a->caption);
}

/* Orders marks for the max_labels budget, which keeps the first ones. Primary marks come first. */
static int compare_priority(const diag_mark *a, const diag_mark *b) {
    return a->is_primary != b->is_primary ? b->is_primary - a->is_primary : compare_positions(a, b);
}

/* Does one step of an insertion sort: moves `marks[index]` left into the sorted marks before it. */
static void sort_in_mark(diag_mark *marks, size_t index,
                         int (*compare)(const diag_mark *, const diag_mark *)) {
    for (; index > 0 && compare(&marks[index], &marks[index - 1]) < 0; index--) {
        diag_mark earlier = marks[index];
        marks[index] = marks[index - 1];
        marks[index - 1] = earlier;
    }
}

/* Makes a secondary mark for `loc`, which must have been through diag_loc_repair. Its last line
 * is set to its first until find_last_line corrects it. */
static void init_mark(diag_mark *mark, diag_loc loc, diag_slice caption) {
    mark->source = diag_source_of(loc);
    mark->loc = mark->source ? loc : diag_nowhere();
    mark->mapping = mark->source ? diag_mapping_at(mark->source, mark->loc.start) : NULL;
    mark->caption = caption;
    bool has_text = diag_may_quote(mark->source);
    mark->first = has_text ? diag_line_at(mark->source, mark->loc.start) : (diag_line){0};
    mark->last = mark->first;
    mark->is_primary = mark->is_in_main_excerpt = mark->has_help = false;
    mark->rail = DIAG_NO_RAIL;
}

/* Adds a mark for each of the report's labels, and keeps the `most` marks of highest priority.
 * The first label with the node's own span gets no mark, but gives its caption to the node's own
 * mark. */
static void choose_labels(diag_plan *plan, const diag_report *report, size_t most) {
    const diag_label_info *labels = report->labels.items;
    diag_mark *own = plan->count > 0 ? plan->marks : NULL; /* primary marks sort first */
    bool is_captioned = false;
    for (size_t i = 0; i < report->labels.count; i++) {
        diag_slice caption = {labels[i].text, labels[i].size};
        diag_loc loc = diag_loc_repair(labels[i].loc);
        bool is_primary = own && diag_source_of(loc) == own->source &&
                          loc.start == own->loc.start && loc.end == own->loc.end;
        if (is_primary && !is_captioned) {
            own->caption = caption;
            is_captioned = true;
            continue;
        }
        diag_mark *mark = &plan->marks[plan->count];
        init_mark(mark, loc, caption);
        mark->is_primary = is_primary;
        mark->is_in_main_excerpt =
            own && mark->source == own->source && mark->mapping == own->mapping;
        sort_in_mark(plan->marks, plan->count, compare_priority);
        if (plan->count < most)
            plan->count++;
        else
            plan->left_out++;
    }
    for (size_t i = 1; i < plan->count; i++)
        sort_in_mark(plan->marks, i, compare_positions);
}

/* Sets `mark->last` to the line on which the mark ends. A span that ends just after a line break
 * is shortened to exclude that break, so that the next line is not drawn. */
static void find_last_line(diag_mark *mark) {
    if (mark->loc.end <= mark->first.end)
        return;
    mark->last = diag_line_at(mark->source, mark->loc.end);
    if (mark->loc.end == mark->last.start) {
        mark->last = diag_line_by_number(mark->source, mark->last.number - 1);
        mark->loc.end = mark->last.end;
    }
}

/* Extends `mark->shown` by up to `context_lines` in each direction. It stays within the mark's
 * mapping, and leaves out the empty line after the source's last newline. */
static void add_context_lines(diag_mark *mark, uint32_t context_lines) {
    const diag_source *source = mark->source;
    const diag_mapping *mappings = source->mappings.items;
    /* `next` is the index of the mapping after the one that holds the mark. */
    size_t next =
        diag_count_up_to(mappings, source->mappings.count, sizeof *mappings, mark->loc.start);
    uint32_t end =
        next < source->mappings.count ? mappings[next].offset : (uint32_t)source->text.size;
    diag_line last = diag_line_at(source, end);
    uint32_t top = next > 0 ? mappings[next - 1].stored_line : 1;
    size_t bottom = diag_max(last.number - (last.start == end), mark->shown.last);
    mark->shown.first -= (uint32_t)diag_min(context_lines, mark->shown.first - top);
    mark->shown.last += (uint32_t)diag_min(context_lines, bottom - mark->shown.last);
}

/* Sets `mark->shown` to the mark's own lines and their context. */
static void find_shown_lines(diag_mark *mark, uint32_t context_lines) {
    mark->shown = (diag_line_range){mark->first.number, mark->last.number};
    if (context_lines > 0)
        add_context_lines(mark, context_lines);
}

void diag_plan_marks(diag_plan *plan, const diag_report *report, const diag_style *style) {
    plan->count = 0;
    plan->left_out = 0;
    plan->primary = NULL;
    plan->last_number = 0;
    if (diag_source_of(report->loc)) {
        diag_mark *own = &plan->marks[plan->count++];
        init_mark(own, diag_loc_repair(report->loc), diag_slice_of("", 0));
        own->is_primary = own->is_in_main_excerpt = true;
    }
    if (report->labels.count > 0)
        choose_labels(plan, report, style->max_labels);
    for (diag_mark *mark = plan->marks; mark < plan->marks + plan->count; mark++) {
        if (mark->is_primary)
            plan->primary = mark;
        if (mark->first.number == 0)
            continue;
        find_last_line(mark);
        find_shown_lines(mark, style->context_lines);
        plan->last_number = (uint32_t)diag_max(plan->last_number,
                                               diag_mapped_line(mark->mapping, mark->shown.last));
    }
}

diag_position diag_mark_position(const diag_mark *mark, diag_unit unit) {
    if (mark->first.number == 0)
        return diag_loc_start(mark->loc, unit);
    return diag_mapped_position(mark->source, mark->mapping, mark->first, mark->loc.start, unit);
}

diag_line diag_last_code_line(const diag_mark *mark) {
    if (mark->first.number == 0)
        return (diag_line){0};
    diag_slice text = mark->source->text;
    /* Like context lines, the line must come from the same mapping as the mark. */
    size_t start = diag_max(mark->source->bom_size, mark->mapping ? mark->mapping->offset : 0);
    start = diag_max(start, text.size - diag_min(text.size, LONGEST_BLANK_END));
    size_t end = start + diag_trim_end(diag_slice_from(text, start), " \t\r\n").size;
    if (end == start || end > mark->first.start)
        return (diag_line){0};
    return diag_line_at(mark->source, (uint32_t)end);
}

/* Gives a rail to each mark that covers several lines. A mark takes the rail just inside those
 * that are still open, so nested spans never cross. The last free rail is reserved if `primary`
 * will need it while this mark is open. A mark that gets no rail is cut to its first line. */
static void assign_rails(diag_excerpt *excerpt, size_t max_rails, const diag_mark *primary,
                         uint32_t context_lines) {
    uint32_t ends[DIAG_MAX_RAILS]; /* the offset at which the span on each open rail ends */
    size_t open = 0;
    for (diag_mark *mark = excerpt->marks; mark < excerpt->marks + excerpt->count; mark++) {
        if (mark->first.number == mark->last.number)
            continue;
        while (open > 0 && ends[open - 1] <= mark->loc.start)
            open--;
        bool leaves_one_free = primary && mark < primary &&
                               primary->first.number != primary->last.number &&
                               mark->loc.end > primary->loc.start;
        if (open + leaves_one_free < max_rails) {
            mark->rail = (uint8_t)open;
            ends[open++] = mark->loc.end;
            excerpt->rail_count = diag_max(excerpt->rail_count, open);
        } else {
            mark->last = mark->first;
            mark->loc.end = mark->first.end;
            find_shown_lines(mark, context_lines);
        }
    }
}

diag_excerpt diag_plan_excerpt(diag_plan *plan, size_t index, size_t max_rails,
                               uint32_t context_lines) {
    diag_excerpt excerpt = {&plan->marks[index], 1, .shown = {plan->marks[index].shown.first, 0}};
    while (index + excerpt.count < plan->count &&
           excerpt.marks[excerpt.count].source == excerpt.marks->source &&
           excerpt.marks[excerpt.count].mapping == excerpt.marks->mapping)
        excerpt.count++;
    assign_rails(&excerpt, max_rails, excerpt.marks->is_in_main_excerpt ? plan->primary : NULL,
                 context_lines);
    for (size_t i = 0; i < excerpt.count; i++)
        excerpt.shown.last = (uint32_t)diag_max(excerpt.shown.last, excerpt.marks[i].shown.last);
    return excerpt;
}

/* Returns the first consecutive lines after line `number` that are shown for `mark`. A long span
 * has two such ranges, its head and its tail. If no lines remain, `last` is at most `number`. */
static diag_line_range next_lines_of_mark(const diag_mark *mark, uint32_t number) {
    diag_line_range range = {(uint32_t)diag_max(number + 1, mark->shown.first), mark->shown.last};
    if (mark->last.number - mark->first.number < WHOLE_SPAN_LINES)
        return range;
    if (range.first < mark->first.number + HEAD_LINES)
        range.last = mark->first.number + HEAD_LINES - 1;
    else
        range.first = (uint32_t)diag_max(range.first, mark->last.number - TAIL_LINES + 1);
    return range;
}

diag_line_range diag_next_shown_lines(const diag_excerpt *excerpt, uint32_t number) {
    uint32_t code_line = excerpt->last_code_line > number ? excerpt->last_code_line : 0;
    diag_line_range next = {code_line, code_line};
    for (size_t i = 0; i < excerpt->count; i++) {
        diag_line_range range = next_lines_of_mark(&excerpt->marks[i], number);
        if (range.last <= number)
            continue;
        /* Keep the earliest range. Ranges with at most one line between them are joined, because
         * the "..." of a gap would take as much room as that line. */
        if (next.first == 0 || range.last + 2ULL < next.first)
            next = range;
        else if (range.first <= next.last + 2ULL)
            next = (diag_line_range){(uint32_t)diag_min(next.first, range.first),
                                     (uint32_t)diag_max(next.last, range.last)};
    }
    if (number > 0 && next.first == number + 2ULL)
        next.first--;
    return next;
}

/* Rounds `offset` up to the next boundary between clusters. */
static uint32_t cluster_end(const diag_source *source, diag_line line, uint32_t offset) {
    uint32_t start = diag_cluster_start(source, line, offset);
    if (start == offset)
        return offset;
    return start + diag_next_cluster(diag_source_slice(source, start, line.end)).size;
}

/* Makes the segment of `mark` of the given kind. A start or end segment is a point at the first
 * or last character of the span. The offsets are widened to whole clusters, and the cells are
 * set as if each byte took one cell. */
static inline diag_segment make_segment(const diag_mark *mark, diag_segment_kind kind) {
    diag_line line = kind == DIAG_SEGMENT_END ? mark->last : mark->first;
    uint32_t start = mark->loc.start;
    if (kind == DIAG_SEGMENT_END)
        start = mark->loc.end - (mark->loc.end > line.start);
    uint32_t end = kind == DIAG_SEGMENT_WHOLE ? (uint32_t)diag_min(mark->loc.end, line.end) : start;
    if (!line.is_plain) {
        start = diag_cluster_start(mark->source, line, start);
        end = kind == DIAG_SEGMENT_WHOLE ? cluster_end(mark->source, line, end) : start;
    }
    return (diag_segment){
        mark, kind, start, end, start - line.start, end - line.start + (end == start)};
}

diag_segment diag_whole_segment(const diag_mark *mark) {
    return make_segment(mark, DIAG_SEGMENT_WHOLE);
}

/* Orders segments by their start, and then by their kind. */
static bool segment_precedes(const diag_segment *a, const diag_segment *b) {
    return a->start != b->start ? a->start < b->start : a->kind < b->kind;
}

size_t diag_plan_segments(const diag_excerpt *excerpt, uint32_t number, diag_segment *segments) {
    size_t count = 0;
    for (const diag_mark *mark = excerpt->marks, *end = mark + excerpt->count; mark < end; mark++) {
        if (mark->first.number != number && mark->last.number != number)
            continue;
        diag_segment_kind tip =
            mark->first.number == number ? DIAG_SEGMENT_START : DIAG_SEGMENT_END;
        segments[count] = make_segment(mark, mark->rail == DIAG_NO_RAIL ? DIAG_SEGMENT_WHOLE : tip);
        for (size_t at = count++; at > 0 && segment_precedes(&segments[at], &segments[at - 1]);
             at--) {
            diag_segment earlier = segments[at];
            segments[at] = segments[at - 1];
            segments[at - 1] = earlier;
        }
    }
    return count;
}
