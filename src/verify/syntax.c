/* The text of one directive after its first word: reading it, and writing its braces. */
#include "base/cells.h"
#include "verify/verifier.h"

enum {
    MAX_HEAD_BYTES = 1024,
    MAX_TEXT_BYTES = 16384,
    MAX_WRITTEN_BYTES = 1000,
    MAX_COUNT = 1000000
};

static bool take_text(diag_slice *text, const char *expected) {
    bool is_there = diag_starts_with(*text, diag_string(expected));
    if (is_there)
        *text = diag_slice_from(*text, strlen(expected));
    return is_there;
}

static void skip_blanks(diag_slice *text) {
    while (text->size > 0 && diag_is_blank(text->bytes[0]))
        *text = diag_slice_from(*text, 1);
}

/* A huge number stays huge. */
static bool take_number(diag_slice *text, uint32_t *number) {
    size_t size = 0;
    for (*number = 0; size < text->size && diag_is_digit(text->bytes[size]); size++)
        *number = diag_clamp32((uint64_t)*number * 10 + (uint64_t)(text->bytes[size] - '0'));
    *text = diag_slice_from(*text, size);
    return size > 0;
}

static bool take_named_place(diag_slice *text, diag_directive *d) {
    size_t colon = text->size;
    while (colon > 0 && text->bytes[colon - 1] != ':')
        colon--;
    diag_slice file = {text->bytes, colon - (colon > 0)};
    bool is_any_file = diag_slice_equals(file, diag_string("*"));
    *text = diag_slice_from(*text, colon);
    d->form = is_any_file ? DIAG_PLACE_VAGUE : DIAG_PLACE_NAMED;
    d->where = (diag_file_line){is_any_file ? DIAG_ANYWHERE : DIAG_IN_FILE,
                                is_any_file ? diag_string("") : file, 0};
    if (take_text(text, "*"))
        return file.size > 0;
    d->where.kind = DIAG_ON_LINE;
    return file.size > 0 && !is_any_file && take_number(text, &d->where.line) && d->where.line > 0;
}

static bool set_place(diag_directive *d, diag_place_form form, diag_file_line where) {
    d->form = form;
    d->where = where;
    return true;
}

static bool take_place(diag_slice *text, diag_directive *d) {
    uint32_t number = 0;
    if (memchr(text->bytes, ':', text->size))
        return take_named_place(text, d);
    if (take_text(text, "above"))
        return set_place(d, DIAG_PLACE_ABOVE, d->where);
    if (take_text(text, "below"))
        return set_place(d, DIAG_PLACE_BELOW, d->where);
    if (take_text(text, "*"))
        return set_place(d, DIAG_PLACE_VAGUE, (diag_file_line){DIAG_IN_FILE, diag_string(""), 0});
    if (take_text(text, "unknown"))
        return set_place(d, DIAG_PLACE_VAGUE, (diag_file_line){DIAG_UNLOCATED, diag_string(""), 0});
    int64_t sign = take_text(text, "+") ? 1 : take_text(text, "-") ? -1 : 0;
    bool has_number = take_number(text, &number);
    d->form = sign == 0 ? DIAG_PLACE_ABSOLUTE : DIAG_PLACE_RELATIVE;
    d->target = sign == 0 ? number : d->target + sign * number;
    return has_number;
}

/* "2", "1+", "+" or "0-1". */
static void take_count(diag_slice *text, diag_directive *d) {
    uint32_t least;
    uint32_t most;
    bool has_number = take_number(text, &least);
    bool is_open = take_text(text, "+");
    most = least = has_number ? least : 1;
    if (has_number && !is_open && take_text(text, "-") && !take_number(text, &most))
        d->fault = "its count has no upper end";
    else if (least > MAX_COUNT || most > MAX_COUNT)
        d->fault = "its count is above 1000000";
    else if (least > most)
        d->fault = "its count runs backwards";
    d->has_count = has_number || is_open;
    d->least = least;
    d->most = is_open ? UINT32_MAX : most;
}

static uint32_t offset_in(const diag_directive *d, diag_slice text) {
    return (uint32_t)(text.bytes - d->source->text.bytes);
}

bool diag_read_head(diag_directive *d) {
    diag_slice head = diag_source_slice(d->source, d->word_end, d->line.end);
    d->place_end = d->braces_start = d->end = d->word_end;
    d->target = d->line.number;
    skip_blanks(&head);
    const char *first = head.size > 0 ? head.bytes : "";
    if (!diag_is_digit(*first) && *first != '@' && *first != '+' && *first != '{')
        return false;
    head.size = diag_slice_find((diag_slice){head.bytes, diag_min(head.size, MAX_HEAD_BYTES)},
                                diag_string("{{"));
    if (head.size == DIAG_NONE)
        return false;
    d->braces_start = offset_in(d, head) + (uint32_t)head.size;
    if (take_text(&head, "@")) {
        if (!take_place(&head, d) || (head.size > 0 && !diag_is_blank(head.bytes[0]))) {
            d->fault =
                "its place is none of @+N, @-N, @N, @above, @below, @file:N, @*, @*:* and @unknown";
            return true;
        }
        d->place_end = offset_in(d, head);
    }
    skip_blanks(&head);
    take_count(&head, d);
    skip_blanks(&head);
    return head.size == 0;
}

static size_t run_of(diag_slice text, size_t at, char c) {
    size_t size = 0;
    while (at + size < text.size && text.bytes[at + size] == c)
        size++;
    return size;
}

/* The size of the text before the closer of `width` braces, or DIAG_NONE. Inner pairs nest if they
 * are balanced; of a longer run of braces, the last ones close. */
static size_t find_closer(diag_slice text, size_t width) {
    size_t first = DIAG_NONE;
    size_t depth = 1;
    for (size_t at = 0; at < text.size;) {
        size_t opening = run_of(text, at, '{');
        size_t closing = run_of(text, at, '}');
        at += diag_max(opening + closing, 1);
        depth += opening / width;
        if (closing < width)
            continue;
        if (closing / width >= depth)
            return at - width;
        depth -= closing / width;
        first = diag_min(first, at - width);
    }
    return first;
}

static void put_literal(diag_text *out, diag_slice text, bool is_regex) {
    for (size_t i = 0; i < text.size; i++) {
        char c = text.bytes[i];
        if (c == '\\' && i + 1 < text.size && text.bytes[i + 1] == 'n') {
            c = '\n';
            i++;
        } else if (is_regex && c != '\0' && strchr("\\^$.[|()*+?{", c)) {
            diag_put_char(out, '\\');
        }
        diag_put_char(out, c);
    }
}

/* False if an inner pair of braces is not closed. */
static bool put_regex(diag_text *out, diag_slice text) {
    for (size_t opener; (opener = diag_slice_find(text, diag_string("{{"))) != DIAG_NONE;) {
        put_literal(out, (diag_slice){text.bytes, opener}, true);
        text = diag_slice_from(text, opener + 2);
        size_t size = find_closer(text, 2);
        if (size == DIAG_NONE)
            return false;
        diag_put_char(out, '(');
        diag_put(out, (diag_slice){text.bytes, size});
        diag_put_char(out, ')');
        text = diag_slice_from(text, size + 2);
    }
    put_literal(out, text, true);
    return true;
}

bool diag_read_braces(diag_verifier *v, diag_directive *d) {
    diag_slice text = diag_source_slice(d->source, d->braces_start, d->line.end);
    text.size = diag_min(text.size, MAX_TEXT_BYTES);
    size_t width = run_of(text, 0, '{');
    if (d->is_regex && width >= 4) /* the text starts with an expression */
        width -= 2;
    text = diag_slice_from(text, width);
    text.size = find_closer(text, width);
    if (text.size == DIAG_NONE) {
        d->fault = "its braces are not closed on this line, within 16 KiB";
        d->end = d->line.end;
        return true;
    }
    d->end = offset_in(d, text) + (uint32_t)(text.size + width);
    diag_text unescaped = {.heap = v->arena->heap};
    if (!d->is_regex)
        put_literal(&unescaped, text, false);
    else if (!put_regex(&unescaped, text))
        d->fault = "the braces of its regular expression are not closed";
    else if (!v->options.regex_match)
        d->fault = "-re needs a regex_match function in diag_verify_options";
    bool is_kept =
        !unescaped.failed && diag_arena_copy(v->arena, diag_text_slice(&unescaped), &d->text);
    diag_text_free(&unescaped);
    return is_kept;
}

/* The size of the start of `text` that reads back as itself, inside a comment. */
static size_t writable_size(diag_slice text, diag_slice comment_close) {
    size_t size = 0;
    while (size < diag_min(text.size, MAX_WRITTEN_BYTES)) {
        diag_slice rest = diag_slice_from(text, size);
        diag_char c = diag_decode(rest);
        if ((diag_needs_escape(c.code) && c.code != '\n' && c.code != '\t') ||
            diag_starts_with(rest, diag_string("\\n")) ||
            (comment_close.size > 0 && diag_starts_with(rest, comment_close)))
            break;
        size += c.size;
    }
    return size;
}

/* A part of the message is enough, so this takes the longest that can be written. */
static diag_slice writable_part(diag_slice message, diag_slice comment_close) {
    diag_slice longest = {message.bytes, 0};
    while (message.size > 0 && longest.size < MAX_WRITTEN_BYTES) {
        message = diag_slice_from(message, run_of(message, 0, '{')); /* it would widen the opener */
        size_t size = writable_size(message, comment_close);
        if (size > longest.size)
            longest = (diag_slice){message.bytes, size};
        message = diag_slice_from(message, diag_min(size + 1, message.size));
    }
    return longest;
}

void diag_put_braces(diag_text *out, diag_slice message, diag_slice comment_close) {
    diag_slice text = writable_part(message, comment_close);
    size_t width = 2;
    for (size_t i = 0; i < text.size; i++)
        width = diag_max(width, run_of(text, i, '{') + run_of(text, i, '}') + 1);
    diag_put_repeated(out, '{', width);
    for (size_t i = 0; i < text.size; i++)
        diag_put(out, text.bytes[i] == '\n' ? diag_string("\\n") : (diag_slice){text.bytes + i, 1});
    diag_put_repeated(out, '}', width);
}
