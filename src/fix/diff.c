/* Edits as a unified diff. For patch and git a line ends at LF alone, and CR or a BOM is text. */
#include "unicode/cells.h"
#include "fix/apply.h"

enum { CONTEXT_LINES = 3 };

typedef struct differ {
    diag_text *out;
    const diag_edit_list *list;
    diag_slice text;
    size_t next_edit;
    diag_text fresh;               /* the new lines of the current change */
    diag_text body;                /* of the open hunk; its header needs the counts */
    size_t done;                   /* the text before this is in a hunk, or passed over */
    size_t old_before, new_before; /* lines before the open hunk */
    size_t old_count, new_count;   /* lines in it */
    bool has_header;
} differ;

/* The offset after the line that holds `at`. */
static size_t after_line(diag_slice text, size_t at) {
    const char *newline = memchr(text.bytes + at, '\n', text.size - at);
    return newline ? (size_t)(newline - text.bytes) + 1 : text.size;
}

static size_t start_of_line(diag_slice text, size_t at) {
    while (at > 0 && text.bytes[at - 1] != '\n')
        at--;
    return at;
}

static size_t count_lines(diag_slice text) {
    size_t count = 0;
    for (size_t at = 0; at < text.size; at = after_line(text, at))
        count++;
    return count;
}

static void put_signed_lines(differ *d, char sign, diag_slice lines) {
    while (lines.size > 0) {
        size_t size = after_line(lines, 0);
        diag_put_char(&d->body, sign);
        diag_put(&d->body, (diag_slice){lines.bytes, size});
        if (lines.bytes[size - 1] != '\n')
            DIAG_PUT(&d->body, "\n\\ No newline at end of file\n");
        d->old_count += sign != '+';
        d->new_count += sign != '-';
        lines = diag_slice_from(lines, size);
    }
}

static void take_old_lines(differ *d, char sign, size_t end) {
    put_signed_lines(d, sign, (diag_slice){d->text.bytes + d->done, end - d->done});
    d->done = end;
}

/* Quoted as in C if it needs that, as with a last space, which patch would trim. Otherwise a tab
 * ends a name with a space in it. */
static void put_file_line(diag_text *out, const char *marker, const char *side, diag_slice name) {
    bool is_quoted = !diag_is_plain(name) || diag_run_without(name, "\"\\") < name.size ||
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

/* git takes no absolute path and no "..", so such a path counts from the top that it climbs to. */
static void put_file_lines(diag_text *out, const char *root, diag_slice name) {
    diag_path path;
    if (diag_is_file_name(name)) {
        diag_find_path(&path, root, name);
        bool is_below_root = path.is_absolute && path.relative.size > 0;
        name = is_below_root
                   ? path.relative
                   : diag_slice_from(path.normal, diag_min(path.top + 1, path.normal.size));
    }
    put_file_line(out, "--- ", "a/", name);
    put_file_line(out, "+++ ", "b/", name);
}

static size_t skip_lines(diag_slice text, size_t at, size_t count) {
    while (count-- > 0)
        at = after_line(text, at);
    return at;
}

static void close_hunk(differ *d) {
    if (d->body.size == 0)
        return;
    take_old_lines(d, ' ', skip_lines(d->text, d->done, CONTEXT_LINES));
    if (!d->has_header) {
        put_file_lines(d->out, d->list->source->root, d->list->source->name);
        d->has_header = true;
    }
    /* An empty side is named by the line before it. */
    diag_text_printf(d->out, "@@ -%zu,%zu +%zu,%zu @@\n", d->old_before + (d->old_count > 0),
                     d->old_count, d->new_before + (d->new_count > 0), d->new_count);
    diag_put(d->out, diag_text_slice(&d->body));
    d->old_before += d->old_count;
    d->new_before += d->new_count;
    d->old_count = d->new_count = d->body.size = 0;
}

/* Adds the context before a change, in the open hunk if that is near enough. */
static void approach_change(differ *d, size_t start) {
    if (d->body.size == 0 || skip_lines(d->text, d->done, 2 * (size_t)CONTEXT_LINES) < start) {
        close_hunk(d);
        size_t lines = count_lines((diag_slice){d->text.bytes + d->done, start - d->done});
        size_t skipped = lines - diag_min(lines, CONTEXT_LINES);
        d->done = skip_lines(d->text, d->done, skipped);
        d->old_before += skipped;
        d->new_before += skipped;
    }
    take_old_lines(d, ' ', start);
}

static bool ends_a_line(const char *bytes, size_t size) {
    return size == 0 || bytes[size - 1] == '\n';
}

/* Whether the next edit is before `end`, or on the line that starts there. */
static bool is_next_edit_near(const differ *d, size_t end) {
    if (d->next_edit == d->list->count)
        return false;
    size_t start = d->list->edits[d->next_edit]->loc.start;
    return start <= end || start_of_line(d->text, start) <= end;
}

/* Applies the edits of a run of lines from `start`, until the old and the new text both end a line.
 * Returns where that is in the old. */
static size_t build_change(differ *d, size_t start) {
    size_t kept = start;
    size_t end = start;
    d->fresh.size = 0;
    do {
        const diag_edit *edit = d->list->edits[d->next_edit++];
        diag_put(&d->fresh, diag_source_slice(d->list->source, kept, edit->loc.start));
        diag_put(&d->fresh, diag_edit_text(edit));
        kept = edit->loc.end;
        if (ends_a_line(d->text.bytes, kept) && ends_a_line(d->fresh.bytes, d->fresh.size))
            end = kept;
        else if (end <= kept)
            end = after_line(d->text, kept);
    } while (is_next_edit_near(d, end));
    diag_put(&d->fresh, diag_source_slice(d->list->source, kept, end));
    return end;
}

static void write_diff(diag_text *out, const diag_edit_list *list, diag_heap *heap) {
    if (list->source != list->first_source) /* a file must not be patched twice */
        return;
    differ d = {.out = out,
                .list = list,
                .text = list->source->text,
                .fresh = {.heap = heap},
                .body = {.heap = heap}};
    while (d.next_edit < list->count) {
        size_t start = start_of_line(d.text, list->edits[d.next_edit]->loc.start);
        size_t end = build_change(&d, start);
        if (diag_slice_equals(diag_text_slice(&d.fresh),
                              diag_source_slice(list->source, start, end)))
            continue;
        approach_change(&d, start);
        take_old_lines(&d, '-', end);
        put_signed_lines(&d, '+', diag_text_slice(&d.fresh));
    }
    close_hunk(&d);
    out->failed |= d.fresh.failed || d.body.failed;
}

size_t diag_diff_fixes(const diag_capture *capture, const diag_source *source,
                       diag_confidence at_least, diag_writer out) {
    return diag_write_fixed(capture, source, at_least, out, write_diff);
}
