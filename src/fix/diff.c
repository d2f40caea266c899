/* Writes the chosen edits of a source as a unified diff:
 *
 *     --- a/f.c
 *     +++ b/f.c
 *     @@ -1,2 +1,2 @@
 *      kept line
 *     -old line
 *     +new line
 *
 * A "change" is a run of old lines together with the new lines that replace them. A hunk holds
 * changes that are close together, with their context. For patch and git only LF ends a line, and a
 * CR or a byte order mark is ordinary text. That is why this file does not use the source's line
 * table. */
#include "fix/apply.h"
#include "unicode/cells.h"

enum { CONTEXT_LINES = 3 };

/* The state of writing one file's diff. */
typedef struct differ {
    diag_text *out;
    const diag_edit_list *list;
    diag_slice text;     /* the old text */
    size_t next_edit;    /* the index of the first edit that is in no change yet */
    size_t done;         /* the old text before this offset is in a hunk, or was passed over */
    diag_text new_lines; /* of the current change */
    diag_text body;      /* the open hunk, which is held back because its header has the counts */
    size_t old_before, new_before; /* the lines of each side that come before the open hunk */
    size_t old_count, new_count;   /* the lines of each side in the open hunk */
    bool has_header;               /* the "---" and "+++" lines are written */
} differ;

/* Returns the offset after the LF of the line that holds `at`, or the end of the text. */
static size_t start_of_next_line(diag_slice text, size_t at) {
    const char *newline = memchr(text.bytes + at, '\n', text.size - at);
    return newline ? (size_t)(newline - text.bytes) + 1 : text.size;
}

/* Returns the offset where the line that holds `at` starts. */
static size_t start_of_line(diag_slice text, size_t at) {
    while (at > 0 && text.bytes[at - 1] != '\n')
        at--;
    return at;
}

/* Counts lines, including a last one that has no LF. */
static size_t count_lines(diag_slice text) {
    size_t count = 0;
    for (size_t at = 0; at < text.size; at = start_of_next_line(text, at))
        count++;
    return count;
}

/* Adds lines to the open hunk and counts them. `sign` goes before each: ' ' for context, '-' for an
 * old line, or '+' for a new one. */
static void add_hunk_lines(differ *d, char sign, diag_slice lines) {
    while (lines.size > 0) {
        size_t size = start_of_next_line(lines, 0);
        diag_put_char(&d->body, sign);
        diag_put(&d->body, (diag_slice){lines.bytes, size});
        if (lines.bytes[size - 1] != '\n')
            DIAG_PUT(&d->body, "\n\\ No newline at end of file\n");
        d->old_count += sign != '+';
        d->new_count += sign != '-';
        lines = diag_slice_from(lines, size);
    }
}

/* Adds the old text from `d->done` to `end` to the open hunk, as context or as removed lines. */
static void add_old_lines_up_to(differ *d, char sign, size_t end) {
    add_hunk_lines(d, sign, (diag_slice){d->text.bytes + d->done, end - d->done});
    d->done = end;
}

/* Writes a line such as "--- a/f.c". A name with special characters is quoted as in C, and so is
 * one that ends in a space, which patch would trim. Any other name with a space is followed by a
 * tab, which tells patch where the name ends. */
static void put_diff_file_name(diag_text *out, const char *marker, const char *side,
                               diag_slice name) {
    bool is_quoted = !diag_is_plain_ascii(name) || diag_count_until(name, "\"\\") < name.size ||
                     diag_ends_with(name, diag_string(" "));
    diag_text_printf(out, "%s%s%s", marker, is_quoted ? "\"" : "", side);
    for (const char *c = name.bytes; c < name.bytes + name.size; c++) {
        if (diag_is_printable_ascii(*c) && !diag_is_one_of(*c, "\"\\"))
            diag_put_char(out, *c);
        else
            diag_text_printf(out, "\\%03o", (unsigned char)*c);
    }
    diag_put_string(out, is_quoted ? "\"\n" : memchr(name.bytes, ' ', name.size) ? "\t\n" : "\n");
}

/* Writes the "---" and "+++" lines, with the path relative to `root`. git refuses an absolute path
 * and a "..", so for a file outside the root the leading "/", drive, host or ".."s are left out. */
static void put_diff_header(diag_text *out, const char *root, diag_slice name) {
    diag_path path;
    if (diag_is_file_name(name)) {
        diag_find_path(&path, root, name);
        bool is_below_root = path.is_absolute && path.relative.size > 0;
        name = is_below_root
                   ? path.relative
                   : diag_slice_from(path.normal, diag_min(path.top + 1, path.normal.size));
    }
    put_diff_file_name(out, "--- ", "a/", name);
    put_diff_file_name(out, "+++ ", "b/", name);
}

/* Returns the offset `count` lines after `at`, or the end of the text. */
static size_t skip_lines(diag_slice text, size_t at, size_t count) {
    while (count-- > 0)
        at = start_of_next_line(text, at);
    return at;
}

/* Adds the trailing context to the open hunk, if there is one, and writes that hunk. */
static void close_hunk(differ *d) {
    if (d->body.size == 0)
        return;
    add_old_lines_up_to(d, ' ', skip_lines(d->text, d->done, CONTEXT_LINES));
    if (!d->has_header) {
        put_diff_header(d->out, d->list->source->root, d->list->source->name);
        d->has_header = true;
    }
    /* A side with no lines is given the number of the line before the hunk. */
    diag_text_printf(d->out, "@@ -%zu,%zu +%zu,%zu @@\n", d->old_before + (d->old_count > 0),
                     d->old_count, d->new_before + (d->new_count > 0), d->new_count);
    diag_put(d->out, diag_text_slice(&d->body));
    d->old_before += d->old_count;
    d->new_before += d->new_count;
    d->old_count = d->new_count = d->body.size = 0;
}

/* Adds the context before a change that starts at offset `start`. If that context would not touch
 * the previous change's, the open hunk is closed first and a new one begins. */
static void add_leading_context(differ *d, size_t start) {
    if (d->body.size == 0 || skip_lines(d->text, d->done, 2 * (size_t)CONTEXT_LINES) < start) {
        close_hunk(d);
        size_t lines = count_lines((diag_slice){d->text.bytes + d->done, start - d->done});
        size_t skipped = lines - diag_min(lines, CONTEXT_LINES);
        d->done = skip_lines(d->text, d->done, skipped);
        d->old_before += skipped;
        d->new_before += skipped;
    }
    add_old_lines_up_to(d, ' ', start);
}

/* Returns whether the first `size` bytes are whole lines. */
static bool ends_a_line(const char *bytes, size_t size) {
    return size == 0 || bytes[size - 1] == '\n';
}

/* Returns whether the next edit belongs to the change that ends at `end`: it starts before `end`,
 * or on the line that begins there. */
static bool is_next_edit_near(const differ *d, size_t end) {
    if (d->next_edit == d->list->count)
        return false;
    size_t start = d->list->edits[d->next_edit].loc.start;
    return start <= end || start_of_line(d->text, start) <= end;
}

/* Builds the next change, whose old lines begin at `start`, and returns the offset where they end.
 * It applies edits to make `d->new_lines`, and goes on until the old and the new text both end at
 * the end of a line and no further edit is adjacent. */
static size_t build_change(differ *d, size_t start) {
    size_t copied = start;
    size_t end = start;
    d->new_lines.size = 0;
    do {
        const diag_edit *edit = &d->list->edits[d->next_edit++];
        diag_put(&d->new_lines, diag_real_slice(d->list->source, copied, edit->loc.start));
        diag_put(&d->new_lines, diag_edit_text(edit));
        copied = edit->loc.end;
        if (ends_a_line(d->text.bytes, copied) &&
            ends_a_line(d->new_lines.bytes, d->new_lines.size))
            end = copied;
        else if (end <= copied)
            end = start_of_next_line(d->text, copied);
    } while (is_next_edit_near(d, end));
    diag_put(&d->new_lines, diag_real_slice(d->list->source, copied, end));
    return end;
}

/* A diag_edit_writer that writes the diff. A file must not be patched twice, so of its sources only
 * `first_source` gets a diff. Edits that leave their lines as they were are left out. */
static void write_diff(diag_text *out, const diag_edit_list *list, diag_heap *heap) {
    if (list->source != list->first_source)
        return;
    differ d = {.out = out,
                .list = list,
                .text = list->source->real_text,
                .new_lines = {.heap = heap},
                .body = {.heap = heap}};
    while (d.next_edit < list->count) {
        size_t start = start_of_line(d.text, list->edits[d.next_edit].loc.start);
        size_t end = build_change(&d, start);
        if (diag_slice_equals(diag_text_slice(&d.new_lines),
                              diag_real_slice(list->source, start, end)))
            continue;
        add_leading_context(&d, start);
        add_old_lines_up_to(&d, '-', end);
        add_hunk_lines(&d, '+', diag_text_slice(&d.new_lines));
    }
    close_hunk(&d);
    out->failed |= d.new_lines.failed || d.body.failed;
}

size_t diag_diff_fixes(const diag_capture *capture, const diag_source *source,
                       diag_confidence at_least, diag_writer out) {
    return diag_write_fixed(capture, source, at_least, out, write_diff);
}
