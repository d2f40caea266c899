/* Chooses the text that is scanned for directives. If the caller gave the spans of its comments,
 * only those are scanned. Otherwise every line of the range and of the included files is. */
#include "verify/verifier.h"

/* Adds `span` to v->inputs, with a zeroed plan for each of its lines. The first input is stored in
 * v->range. Returns NULL if allocation fails. */
static diag_input *add_input(diag_verifier *v, diag_loc span) {
    diag_input *input = v->inputs.first ? diag_arena_array(v->arena, 1, sizeof *input) : &v->range;
    const diag_source *source = diag_source_of(span);
    if (!input || !source)
        return NULL;
    span = diag_loc_repair(span);
    uint32_t first = diag_line_at(source, span.start).number;
    diag_line last = diag_line_at(source, span.end);
    if (last.start == span.end && span.end < source->text.size && last.number > first)
        last.number--; /* the span ends where this line starts, so the line is not part of it */
    *input = (diag_input){.source = source,
                          .path = diag_path_hash(source->root, source->name),
                          .start = span.start,
                          .end = span.end,
                          .first_line = first,
                          .last_line = last.number};
    input->lines = diag_arena_array(v->arena, last.number - first + 2, sizeof(diag_line_plan));
    diag_list_append(&v->inputs, &input->link);
    return input->lines ? input : NULL;
}

/* Scans each line of the input as a passage of its own. `input` may be NULL. */
static void read_lines(diag_verifier *v, const diag_input *input) {
    if (!input)
        return;
    for (diag_line line = diag_line_at(input->source, input->start);;
         line = diag_line_after(input->source, line)) {
        diag_scan_passage(v, input, line, (uint32_t)diag_max(line.start, input->start),
                          (uint32_t)diag_min(line.end, input->end));
        if (line.number == input->last_line)
            return;
    }
}

/* Scans a whole included source, unless its file has been scanned already under any spelling of its
 * path. A source that repeats a name is skipped even if its text differs, because a program may
 * copy a section of the test into a source of its own. */
static void read_included(diag_verifier *v, diag_files *files, diag_names *names,
                          const diag_source *source) {
    if (!source || !source->has_text || diag_find_name(names, source->name))
        return;
    diag_intern(v->arena, names, source->name, sizeof(diag_slice));
    if (diag_file_of(v->arena, files, source) == source)
        read_lines(v, add_input(v, diag_span(source, 0, source->text.size)));
}

/* Orders sources by name and size. Two that compare as equal share one input, which is how two
 * copies of "<stdin>" are read only once. */
static int compare_sources(const diag_source *a, const diag_source *b) {
    int order = diag_slice_compare(a->name, b->name);
    return order != 0 ? order : diag_order(a->text.size, b->text.size);
}

/* Orders the spans of comments by file and then by offset, for qsort. Of two that start together,
 * the longer comes first, so the shorter is skipped as already read. */
static int compare_comments(const void *left, const void *right) {
    const diag_loc *a = left;
    const diag_loc *b = right;
    int order = compare_sources(diag_source_of(*a), diag_source_of(*b));
    order = order != 0 ? order : diag_order(a->start, b->start);
    return order != 0 ? order : diag_order(b->end, a->end);
}

/* Scans the comments that the caller gave, each byte at most once. They are sorted first, so the
 * comments of one file are adjacent and share one input. */
static void read_comments(diag_verifier *v, diag_files *files) {
    diag_loc *sorted = diag_arena_array(v->arena, v->options.comment_count, sizeof(diag_loc));
    if (!sorted)
        return;
    size_t count = 0;
    for (size_t i = 0; i < v->options.comment_count; i++) {
        /* A program may load a file again for each #include. Move all its comments to one copy. */
        diag_loc comment = diag_loc_repair(v->options.comments[i]);
        const diag_source *source = diag_text_source_of(comment);
        const diag_source *file = source ? diag_file_of(v->arena, files, source) : NULL;
        if (file)
            sorted[count++] = diag_span(file, comment.start, comment.end);
    }
    qsort(sorted, count, sizeof(diag_loc), compare_comments);
    const diag_input *input = NULL;
    uint32_t unread = 0; /* everything in `input` before this offset has been scanned */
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
        uint32_t end = comment->end; /* a lexer may have included the line ending */
        while (end > start && diag_is_line_break(input->source->real_text.bytes[end - 1]))
            end--;
        if (comment->start >= input->start && comment->start < input->end && start < end) {
            diag_scan_passage(v, input, diag_line_at(input->source, start), start, end);
            unread = end;
        }
    }
}

void diag_read_inputs(diag_verifier *v, const diag_capture *capture, diag_loc range) {
    diag_files files = {0};
    if (!add_input(v, range) || !diag_file_of(v->arena, &files, v->range.source))
        return;
    if (v->options.comments) {
        read_comments(v, &files);
        return;
    }
    read_lines(v, &v->range);

    /* A source counts as included if it was added since the capture began, or if a captured report
     * is located in it. */
    diag_names names = {0};
    diag_intern(v->arena, &names, v->range.source->name, sizeof(diag_slice));
    const diag_link *older = capture->last_older_source;
    for (diag_link *link = older ? older->next : v->engine->run.sources.first; link;
         link = link->next)
        read_included(v, &files, &names, (const diag_source *)link);
    DIAG_ITEMS (const diag_actual, actual, v->actuals)
        read_included(v, &files, &names, diag_source_of(actual->loc));
}
