/* Finds the directives and markers in a passage, which is one line of an input or one of the
 * comments that the caller gave. It goes through the passage word by word. */
#include "verify/verifier.h"

/* A word, and the gap of blanks and punctuation between the previous word and this one. */
typedef struct token {
    diag_slice gap, word;
} token;

/* The passage that is being scanned. A directive cannot extend beyond it. */
typedef struct passage_text {
    const diag_input *input;
    diag_line line;    /* the line on which it starts */
    diag_slice text;   /* for several lines, a copy made by join_comment_lines */
    uint32_t *offsets; /* the source offset of each byte of such a copy, or else NULL */
} passage_text;

/* Converts an index into the passage's text to an offset in its source. */
static uint32_t source_offset(const passage_text *p, uint32_t index) {
    return p->offsets ? p->offsets[index]
                      : (uint32_t)(p->text.bytes - p->input->source->real_text.bytes) + index;
}

/* Records `word` as a marker if it follows a '#'. The '#' must start the passage, or follow a blank
 * or a comment opener, so the "#name" in "@#name" and in "page#name" is not a marker. */
static void read_marker(diag_verifier *v, const passage_text *p, diag_slice word) {
    ptrdiff_t at = word.bytes - p->text.bytes;
    if (at == 0 || word.bytes[-1] != '#' ||
        (at > 1 && !diag_is_one_of(word.bytes[-2], " \t\n/*-;%!")))
        return;
    diag_marker *marker = diag_intern(v->arena, &v->markers, word, sizeof *marker);
    if (!marker || marker->written[1].origin)
        return;
    uint32_t end = source_offset(p, (uint32_t)((size_t)at + word.size - 1)) + 1;
    diag_loc loc = diag_span(p->input->source, source_offset(p, (uint32_t)at - 1), end);
    marker->written[marker->written[0].origin != NULL] = loc;
    marker->line = p->line.number;
}

/* Returns true if a directive starts at the current word, or if its keyword is split over the
 * previous word and the current one. In that case `d` is filled in up to its braces.
 *
 * "expected {{x}}" and "expected error {{x}}" could be prose, so they count as faulty directives
 * only at the start of a comment. A keyword that is split by a typographic dash counts anywhere. */
static bool starts_directive(const diag_verifier *v, const passage_text *p, token previous,
                             token current, diag_directive *d) {
    d->start = (uint32_t)(current.word.bytes - p->text.bytes);
    d->word_end = d->start + (uint32_t)current.word.size;
    bool has_braces = diag_read_place_and_count(v, p->text, d);
    diag_slice word = {current.word.bytes, d->word_end - d->start};
    if (diag_recognise_keyword(v, word, has_braces, d))
        return d->prefix || memchr(word.bytes, '-', word.size) ||
               diag_opens_comment(v, p->text, current.gap);

    /* Any one character from U+0800 up, such as an en dash, is taken for a dash. */
    bool is_dash = current.gap.size == 3 && (unsigned char)current.gap.bytes[0] >= 0xE0;
    d->start = (uint32_t)(previous.word.bytes - p->text.bytes);
    return (has_braces || word.size >= strlen("nodiagnostic")) &&
           (is_dash || diag_opens_comment(v, p->text, previous.gap)) &&
           diag_recognise_split_keyword(v, previous.word, word, has_braces, d);
}

/* Converts the directive's offsets from the passage to the source, and adds it to the verifier. An
 * end is converted through the byte before it, since it may be past the passage's last byte. */
static void add_directive(diag_verifier *v, const passage_text *p, diag_directive d) {
    d.start = source_offset(p, d.start);
    d.word_end = source_offset(p, d.word_end - 1) + 1;
    d.place_end = source_offset(p, d.place_end - 1) + 1;
    d.braces_start = source_offset(p, d.braces_start - 1) + 1;
    d.end = source_offset(p, d.end - 1) + 1;
    d.spans_lines = p->offsets && d.end > diag_line_at(p->input->source, d.start).end;
    diag_plan_for_line(p->input, p->line.number)->has_directive = true;
    v->expects_some |= d.severity != 0;
    diag_arena_push(v->arena, &v->directives, &d, sizeof d);
}

/* Copies a comment of several lines into p->text, and fills p->offsets. Each line ending becomes
 * '\n', except that a backslash and the line ending after it are left out, as in C. It also sets
 * ends_in_long_comment for each line. Returns false if allocation fails. */
static bool join_comment_lines(diag_verifier *v, passage_text *p, uint32_t start, uint32_t end) {
    const diag_source *source = p->input->source;
    char *bytes = diag_arena_alloc(v->arena, end - start);
    p->offsets = diag_arena_array(v->arena, end - start, sizeof(uint32_t));
    if (!bytes || !p->offsets)
        return false;
    size_t size = 0;
    for (diag_line line = p->line;; line = diag_line_after(source, line)) {
        diag_plan_for_line(p->input, line.number)->ends_in_long_comment = end >= line.end;
        for (size_t at = diag_max(start, line.start); at <= line.end && at < end; at++) {
            p->offsets[size] = (uint32_t)at;
            bytes[size++] = (char)(at < line.end ? source->real_text.bytes[at] : '\n');
        }
        if (end <= line.end)
            break;
        size -= size > 1 && bytes[size - 2] == '\\' && line.end > line.start ? 2 : 0;
    }
    p->text = (diag_slice){bytes, size};
    return true;
}

void diag_scan_passage(diag_verifier *v, const diag_input *input, diag_line line, uint32_t start,
                       uint32_t end) {
    passage_text p = {input, line, diag_real_slice(input->source, start, end), NULL};
    if (end > line.end && !join_comment_lines(v, &p, start, end))
        return;
    token previous = {.word = {p.text.bytes, 0}};
    for (diag_slice rest = p.text, word; (word = diag_next_word(&rest)).size > 0;) {
        const char *gap = previous.word.bytes + previous.word.size;
        token current = {{gap, (size_t)(word.bytes - gap)}, word};
        diag_directive d = {input, line, .target = line.number, .where.file.bytes = ""};
        read_marker(v, &p, word);
        if (starts_directive(v, &p, previous, current, &d)) {
            diag_read_braces(v, p.text, &d);
            rest = diag_slice_from(p.text, d.end);
            current.word = (diag_slice){rest.bytes, 0};
            add_directive(v, &p, d);
        }
        previous = current;
    }
}
