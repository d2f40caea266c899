/* Finds the directives and markers in one line, or in one of the host's comments. */
#include "verify/verifier.h"

/* A word, and the text between it and the word before. */
typedef struct token {
    diag_slice gap, word;
} token;

/* The text that a directive must lie within. */
typedef struct scanned_text {
    const diag_input *input;
    diag_line line;    /* where it starts */
    diag_slice text;   /* with the lines that a backslash continues joined */
    uint32_t *offsets; /* where each byte of `text` is in the source; NULL if it is one line */
} scanned_text;

static uint32_t source_offset(const scanned_text *p, uint32_t index) {
    return p->offsets ? p->offsets[index]
                      : (uint32_t)(p->text.bytes - p->input->source->text.bytes) + index;
}

/* The '#' must stand after a blank, or after what opens a comment. */
static void read_marker(diag_verifier *v, const scanned_text *p, diag_slice word) {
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

/* Whether a directive starts with this word, or with the one before. "expected error {{x}}" and
 * "expected {{x}}" are prose unless they start a comment, or a dash from outside ASCII is there. */
static bool read_word(const diag_verifier *v, const scanned_text *p, token before, token own,
                      diag_directive *d) {
    d->start = (uint32_t)(own.word.bytes - p->text.bytes);
    d->word_end = d->start + (uint32_t)own.word.size;
    bool has_braces = diag_read_head(v, p->text, d);
    diag_slice word = {own.word.bytes, d->word_end - d->start};
    if (diag_recognise(v, word, has_braces, d))
        return d->prefix || memchr(word.bytes, '-', word.size) ||
               diag_opens_comment(v, p->text, own.gap);
    bool is_dash = own.gap.size == 3 && (unsigned char)own.gap.bytes[0] >= 0xE0;
    d->start = (uint32_t)(before.word.bytes - p->text.bytes);
    return (has_braces || word.size >= strlen("nodiagnostic")) &&
           (is_dash || diag_opens_comment(v, p->text, before.gap)) &&
           diag_recognise_split(v, before.word, word, has_braces, d);
}

/* Turns the directive's offsets into those of the source. */
static void add_directive(diag_verifier *v, const scanned_text *p, diag_directive d) {
    d.start = source_offset(p, d.start);
    d.word_end = source_offset(p, d.word_end - 1) + 1;
    d.place_end = source_offset(p, d.place_end - 1) + 1;
    d.braces_start = source_offset(p, d.braces_start - 1) + 1;
    d.end = source_offset(p, d.end - 1) + 1;
    d.spans_lines = p->offsets && d.end > diag_line_at(p->input->source, d.start).end;
    diag_plan_of(p->input, p->line.number)->has_directive = true;
    v->expects_some |= d.severity != 0;
    diag_arena_push(v->arena, &v->directives, &d, sizeof d);
}

/* False if there is no memory. Each line that it passes is marked for the update. */
static bool join_lines(diag_verifier *v, scanned_text *p, uint32_t start, uint32_t end) {
    const diag_source *source = p->input->source;
    char *bytes = diag_arena_alloc(v->arena, end - start);
    p->offsets = diag_arena_array(v->arena, end - start, sizeof(uint32_t));
    if (!bytes || !p->offsets)
        return false;
    size_t size = 0;
    for (diag_line line = p->line;; line = diag_line_after(source, line)) {
        diag_plan_of(p->input, line.number)->ends_in_long_comment = end >= line.end;
        for (size_t at = diag_max(start, line.start); at <= line.end && at < end; at++) {
            p->offsets[size] = (uint32_t)at;
            bytes[size++] = (char)(at < line.end ? source->text.bytes[at] : '\n');
        }
        if (end <= line.end)
            break;
        size -= size > 1 && bytes[size - 2] == '\\' && line.end > line.start ? 2 : 0;
    }
    p->text = (diag_slice){bytes, size};
    return true;
}

void diag_scan(diag_verifier *v, const diag_input *input, diag_line line, uint32_t start,
               uint32_t end) {
    scanned_text p = {input, line, diag_source_slice(input->source, start, end), NULL};
    if (end > line.end && !join_lines(v, &p, start, end))
        return;
    token before = {.word = {p.text.bytes, 0}};
    for (diag_slice rest = p.text, word; (word = diag_next_word(&rest)).size > 0;) {
        const char *gap = before.word.bytes + before.word.size;
        token own = {{gap, (size_t)(word.bytes - gap)}, word};
        diag_directive d = {input, line, .target = line.number, .where.file.bytes = ""};
        read_marker(v, &p, word);
        if (read_word(v, &p, before, own, &d)) {
            diag_read_braces(v, p.text, &d);
            rest = diag_slice_from(p.text, d.end);
            own.word = (diag_slice){rest.bytes, 0};
            add_directive(v, &p, d);
        }
        before = own;
    }
}
