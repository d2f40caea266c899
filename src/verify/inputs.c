/* Chooses what to read: the host's comments, or else the lines of the range and its includes. */
#include "verify/verifier.h"

/* NULL if there is no memory. */
static diag_input *add_input(diag_verifier *v, diag_loc span) {
    diag_input *input = v->inputs.first ? diag_arena_array(v->arena, 1, sizeof *input) : &v->range;
    const diag_source *source = diag_source_of(span);
    if (!input || !source)
        return NULL;
    span = diag_loc_repair(span);
    uint32_t first = diag_line_at(source, span.start).number;
    diag_line last = diag_line_at(source, span.end);
    if (last.start == span.end && span.end < source->text.size && last.number > first)
        last.number--; /* that line starts the next section */
    *input = (diag_input){{0}, source, span.start, span.end, first, last.number, NULL};
    input->lines = diag_arena_array(v->arena, last.number - first + 2, sizeof(diag_line_plan));
    diag_list_append(&v->inputs, &input->link);
    return input->lines ? input : NULL;
}

static void read_lines(diag_verifier *v, const diag_input *input) {
    if (!input)
        return;
    for (diag_line line = diag_line_at(input->source, input->start);;
         line = diag_line_after(input->source, line)) {
        diag_scan(v, input, line, (uint32_t)diag_max(line.start, input->start),
                  (uint32_t)diag_min(line.end, input->end));
        if (line.number == input->last_line)
            return;
    }
}

/* Each name is read once: a host may load a header twice, or copy a section into its own source. */
static void read_included(diag_verifier *v, diag_names *seen, const diag_source *source) {
    if (source && source->has_text && !diag_find_name(seen, source->name) &&
        !diag_slice_equals(source->name, v->range.source->name) &&
        diag_intern(v->arena, seen, source->name, sizeof(diag_slice)))
        read_lines(v, add_input(v, diag_span(source, 0, source->text.size)));
}

/* A host may load a file again for each #include, so two sources may be one file. */
static int compare_sources(const diag_source *a, const diag_source *b) {
    int order = diag_slice_compare(a->name, b->name);
    return order != 0 ? order : diag_order(a->text.size, b->text.size);
}

/* Of two that start together the longer comes first, so that it covers the other. */
static int compare_comments(const void *left, const void *right) {
    const diag_loc *a = left;
    const diag_loc *b = right;
    int order = compare_sources(diag_source_of(*a), diag_source_of(*b));
    order = order != 0 ? order : diag_order(a->start, b->start);
    return order != 0 ? order : diag_order(b->end, a->end);
}

static void read_comments(diag_verifier *v) {
    diag_loc *sorted = diag_arena_array(v->arena, v->options.comment_count, sizeof(diag_loc));
    if (!sorted)
        return;
    size_t count = 0;
    for (size_t i = 0; i < v->options.comment_count; i++)
        if (diag_text_source_of(v->options.comments[i]))
            sorted[count++] = diag_loc_repair(v->options.comments[i]);
    qsort(sorted, count, sizeof(diag_loc), compare_comments);
    const diag_input *input = NULL;
    uint32_t unread = 0; /* where the part of the input that is still to read starts */
    for (const diag_loc *comment = sorted; comment < sorted + count; comment++) {
        const diag_source *source = diag_source_of(*comment);
        if (!input || compare_sources(input->source, source) != 0) {
            input = compare_sources(v->range.source, source) == 0
                        ? &v->range
                        : add_input(v, diag_span(source, 0, source->text.size));
            if (!input)
                return;
            unread = input->start;
        }
        uint32_t start = (uint32_t)diag_max(comment->start, unread);
        uint32_t end = comment->end; /* a lexer may count the line's ending in */
        while (end > start && diag_is_line_break(input->source->text.bytes[end - 1]))
            end--;
        if (comment->start >= input->start && comment->start < input->end && start < end) {
            diag_scan(v, input, diag_line_at(input->source, start), start, end);
            unread = end;
        }
    }
}

void diag_read_inputs(diag_verifier *v, const diag_capture *capture, diag_loc range) {
    if (!add_input(v, range))
        return;
    if (v->options.comments) {
        read_comments(v);
        return;
    }
    read_lines(v, &v->range);
    diag_names seen = {0};
    const diag_link *older = capture->last_older_source;
    for (diag_link *link = older ? older->next : v->engine->run.sources.first; link;
         link = link->next)
        read_included(v, &seen, (const diag_source *)link);
    DIAG_ITEMS (const diag_actual, actual, v->actuals)
        read_included(v, &seen, diag_source_of(actual->loc));
}
