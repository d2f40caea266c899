/* Parses the place, count and braces of a directive, and writes the braces of a new one. Each
 * take_* function parses the start of `*text`, and moves `*text` past what it has parsed. */
#include "unicode/cells.h"
#include "verify/verifier.h"

enum {
    MAX_HEAD_BYTES = 1024,    /* how far after a keyword to look for "{{" */
    MAX_TEXT_BYTES = 16384,   /* how far after "{{" to look for "}}" */
    MAX_WRITTEN_BYTES = 1000, /* how much of a message the update writes */
    MAX_COUNT = 1000000
};

/* Moves `*text` past blanks, and past the line breaks of a comment of several lines. */
static void skip_blanks(diag_slice *text) {
    *text = diag_slice_from(*text, diag_count_leading(*text, " \t\n"));
}

/* Returns true for the bytes that keywords and the names of markers consist of. */
static bool is_word_byte(char c) {
    return diag_is_letter(c) || diag_is_digit(c) || c == '_' || c == '-';
}

/* A word neither starts nor ends with a hyphen, because such a hyphen may belong to a comment's
 * delimiter, as in "--" and "-->". */
diag_slice diag_next_word(diag_slice *text) {
    size_t start = 0;
    while (start < text->size && (!is_word_byte(text->bytes[start]) || text->bytes[start] == '-'))
        start++;
    size_t end = start;
    while (end < text->size && is_word_byte(text->bytes[end]))
        end++;
    diag_slice word = {text->bytes + start, end - start};
    *text = diag_slice_from(*text, end);
    return diag_trim_end(word, "-");
}

/* Parses a decimal number, and returns false if there is no digit. A number that is too large
 * becomes UINT32_MAX. */
static bool take_number(diag_slice *text, uint32_t *number) {
    size_t size = 0;
    for (*number = 0; size < text->size && diag_is_digit(text->bytes[size]); size++)
        *number = diag_clamp32((uint64_t)*number * 10 + (uint64_t)(text->bytes[size] - '0'));
    *text = diag_slice_from(*text, size);
    return size > 0;
}

/* Parses "file:N" or "file:*", and returns false if it is malformed. `*text` must contain a colon.
 * The name ends at the last colon, since a name may contain one, as in "C:/a.h:3". */
static bool take_named_place(diag_slice *text, diag_file_line *where) {
    size_t colon = text->size - 1;
    while (text->bytes[colon] != ':')
        colon--;
    where->file = (diag_slice){text->bytes, colon};
    *text = diag_slice_from(*text, colon + 1);
    where->kind = diag_take_prefix(text, "*") ? DIAG_IN_FILE : DIAG_ON_LINE;
    return colon > 0 && !diag_slice_is(where->file, "*") &&
           (where->kind == DIAG_IN_FILE || (take_number(text, &where->line) && where->line > 0));
}

/* Parses "above", "below", "#name", "N", "+N" or "-N", and returns false if it is none of them. On
 * entry d->target is the directive's own line, which "+N" and "-N" are relative to. */
static bool take_line_place(diag_slice *text, diag_directive *d) {
    d->form = diag_take_prefix(text, "above")   ? DIAG_PLACE_ABOVE
              : diag_take_prefix(text, "below") ? DIAG_PLACE_BELOW
              : diag_take_prefix(text, "#")     ? DIAG_PLACE_MARKER
                                                : DIAG_PLACE_NUMBER;
    if (d->form == DIAG_PLACE_MARKER)
        d->where.file = diag_next_word(text);
    if (d->form != DIAG_PLACE_NUMBER)
        return true;
    uint32_t number;
    int64_t sign = diag_take_prefix(text, "+") ? 1 : diag_take_prefix(text, "-") ? -1 : 0;
    bool has_number = take_number(text, &number);
    d->target = sign == 0 ? number : d->target + sign * number;
    return has_number;
}

/* Parses the place after the '@'. `*text` ends before the braces. Returns false if the place is
 * malformed, or is followed by anything but a blank, the count "+" or the braces. */
static bool take_place(const diag_verifier *v, diag_slice *text, diag_directive *d) {
    bool is_valid = true;
    d->form = DIAG_PLACE_NAMED;
    if (diag_take_prefix(text, "*:*"))
        d->where.kind = DIAG_ANYWHERE;
    else if (memchr(text->bytes, ':', text->size))
        is_valid = take_named_place(text, &d->where);
    else if (diag_take_prefix(text, "*")) /* clang reads it as "@*:*" */
        d->where.kind = v->options.comments ? DIAG_ANYWHERE : DIAG_IN_FILE;
    else if (diag_take_prefix(text, "unknown"))
        d->where.kind = DIAG_UNLOCATED;
    else
        is_valid = take_line_place(text, d);
    return is_valid && (text->size == 0 || diag_is_one_of(text->bytes[0], " \t\n+"));
}

/* Parses an optional count, such as "2", "1+", "+" or "0-1". With no count, a directive expects
 * exactly one report, or at least one if `lenient` is set. */
static void take_count(const diag_verifier *v, diag_slice *text, diag_directive *d) {
    uint32_t min_count;
    uint32_t max_count;
    bool has_number = take_number(text, &min_count);
    bool is_unbounded = diag_take_prefix(text, "+") || (v->options.lenient && !has_number);
    max_count = min_count = has_number ? min_count : 1;
    if (has_number && !is_unbounded && diag_take_prefix(text, "-") &&
        !take_number(text, &max_count))
        d->fault = "its count has no upper end";
    else if (min_count > MAX_COUNT || max_count > MAX_COUNT)
        d->fault = "its count is above 1000000";
    else if (min_count > max_count)
        d->fault = "its count runs backwards";
    d->min_count = min_count;
    d->max_count = is_unbounded ? UINT32_MAX : max_count;
}

/* This is called for every word of the input, before the word is known to be a keyword. If the
 * place and count are followed by something other than "{{", or follow stray punctuation as in
 * "expected-error: {{x}}", d->braces_start is left as 0 for diag_read_braces to report. */
bool diag_read_place_and_count(const diag_verifier *v, diag_slice passage, diag_directive *d) {
    uint32_t letters_end = d->word_end; /* a count may touch the word, as in "expected-note2" */
    while (letters_end > d->start + 1 &&
           diag_is_one_of(passage.bytes[letters_end - 1], DIAG_DIGITS "-"))
        letters_end--;

    /* The head is the text between the word and the next "{{". */
    diag_slice head = diag_slice_from(passage, letters_end);
    skip_blanks(&head);
    bool has_stray_punctuation = diag_take_prefix(&head, ":") || diag_take_prefix(&head, "-");
    if (!has_stray_punctuation &&
        (head.size == 0 || !diag_is_one_of(head.bytes[0], DIAG_DIGITS "@+{")))
        return false;
    head.size = diag_slice_find((diag_slice){head.bytes, diag_min(head.size, MAX_HEAD_BYTES)},
                                diag_string("{{"));
    if (head.size == DIAG_NONE)
        return false;

    bool has_place = diag_take_prefix(&head, "@");
    if (has_place && !take_place(v, &head, d)) {
        d->fault = d->form == DIAG_PLACE_MARKER
                       ? "a marker's name has only letters, digits, '_' and '-'"
                       : "its place is none of @+N, @-N, @N, @above, @below, @file:N, @*, @*:* and "
                         "@unknown";
        return true;
    }
    d->place_end = has_place ? (uint32_t)(head.bytes - passage.bytes) : letters_end;
    skip_blanks(&head);
    take_count(v, &head, d);
    skip_blanks(&head);
    d->braces_start =
        head.size > 0 || has_stray_punctuation ? 0 : (uint32_t)(head.bytes - passage.bytes);
    d->word_end = head.size > 0 ? d->word_end : letters_end;
    return head.size == 0;
}

/* Returns the size of the text before the `width` closing braces that end it, or DIAG_NONE. `text`
 * starts after the opening braces. Inner pairs of the same width nest; if they are not balanced,
 * the first closer ends the text.
 *
 * In "{{a}}}" the last two braces close, so the text is "a}". If the caller gave the comments, the
 * first two close, as in clang, and the text is "a". */
static size_t find_closer(const diag_verifier *v, diag_slice text, size_t width) {
    size_t first = DIAG_NONE;
    size_t depth = 1;
    for (size_t at = 0; at < text.size;) {
        size_t opening = diag_count_leading(diag_slice_from(text, at), "{");
        size_t closing = diag_count_leading(diag_slice_from(text, at), "}");
        at += diag_max(opening + closing, 1);
        depth += opening / width;
        if (closing < width)
            continue;
        if (closing / width >= depth)
            return v->options.comments ? at - closing + (depth - 1) * width : at - width;
        depth -= closing / width;
        first = diag_min(first, at - width);
    }
    return first;
}

/* Writes literal text from a directive, turning the escape "\n" into a line break. If `is_regex`,
 * it also puts a backslash before each character that is special in a regular expression. */
static void put_unescaped(diag_text *out, diag_slice text, bool is_regex) {
    for (size_t i = 0; i < text.size; i++) {
        char c = text.bytes[i];
        if (c == '\\' && i + 1 < text.size && text.bytes[i + 1] == 'n') {
            c = '\n';
            i++;
        } else if (is_regex && diag_is_one_of(c, "\\^$.[|()*+?{")) {
            diag_put_char(out, '\\');
        }
        diag_put_char(out, c);
    }
}

/* Translates the text of a -re directive to one regular expression: "a.b {{[0-9]+}}" becomes "a\.b
 * ([0-9]+)". Returns false if an inner pair of braces is not closed. */
static bool put_regex(diag_text *out, const diag_verifier *v, diag_slice text) {
    diag_put_string(out, v->options.exact ? "^" : "");
    for (size_t opener; (opener = diag_slice_find(text, diag_string("{{"))) != DIAG_NONE;) {
        put_unescaped(out, (diag_slice){text.bytes, opener}, true);
        text = diag_slice_from(text, opener + 2);
        size_t size = find_closer(v, text, 2);
        if (size == DIAG_NONE)
            return false;
        diag_text_printf(out, "(%.*s)", (int)size, text.bytes);
        text = diag_slice_from(text, size + 2);
    }
    put_unescaped(out, text, true);
    diag_put_string(out, v->options.exact ? "$" : "");
    return true;
}

void diag_read_braces(const diag_verifier *v, diag_slice passage, diag_directive *d) {
    if (d->severity == 0 && d->prefix) { /* what follows no-diagnostics is no place or count */
        d->place_end = d->word_end;
        d->fault = NULL;
    }
    /* With no text to read, the directive ends after its place. */
    if (d->severity == 0 || d->fault || d->braces_start == 0) {
        if (d->severity != 0 && !d->fault)
            d->fault = "it needs a place, a count or nothing, and then text in {{ }}";
        d->braces_start = d->end = d->place_end = (uint32_t)diag_max(d->place_end, d->word_end);
        d->min_count = 0;
        return;
    }

    diag_slice text = diag_slice_from(passage, d->braces_start);
    text.size = diag_min(text.size, MAX_TEXT_BYTES);
    size_t width = diag_count_leading(text, "{");
    /* In "{{{{[0-9]+}} items}}", the last two opening braces belong to the expression. */
    if (d->is_regex && (width >= 4 || v->options.comments))
        width = v->options.comments ? 2 : width - 2;
    text = diag_slice_from(text, width);
    text.size = find_closer(v, text, width);
    if (text.size == DIAG_NONE) {
        d->fault = v->options.comments ? "its braces are not closed in this comment, within 16 KiB"
                                       : "its braces are not closed on this line, within 16 KiB";
        d->end = (uint32_t)passage.size;
        return;
    }
    d->end = d->braces_start + (uint32_t)(text.size + 2 * width);
    diag_slice after = diag_slice_from(passage, d->end);
    skip_blanks(&after);
    if (diag_take_prefix(&after, "{{"))
        d->fault = "a second text follows it, which needs a directive of its own";

    diag_text *unescaped = diag_scratch_text(v);
    if (!d->is_regex)
        put_unescaped(unescaped, text, false);
    else if (!put_regex(unescaped, v, text))
        d->fault = "the braces of its regular expression are not closed";
    else if (!v->options.regex_match)
        d->fault = "-re needs a regex_match function in diag_verify_options";
    diag_arena_copy(v->arena, diag_text_slice(unescaped), &d->text);
}

/* Returns the longest part of `message` that can be written in a directive and read back unchanged.
 * Such a part has no control character except a tab or a line break, no backslash followed by 'n',
 * and nothing that would end the comment. It does not start with '{', which would be read as one
 * more opening brace. It stops growing at MAX_WRITTEN_BYTES. */
static diag_slice writable_part(const diag_verifier *v, diag_slice message) {
    diag_slice part = {message.bytes, 0};
    diag_slice longest = part;
    while (message.size > 0 && longest.size < MAX_WRITTEN_BYTES) {
        diag_char c = diag_decode(message);
        bool ends_part = (diag_needs_escape(c.code) && c.code != '\n' && c.code != '\t') ||
                         (c.code == '{' && part.size == 0) ||
                         diag_starts_with(message, diag_string("\\n")) ||
                         (v->options.comments && diag_starts_with(message, diag_string("*/"))) ||
                         (v->comment_close.size > 0 && diag_starts_with(message, v->comment_close));
        message = diag_slice_from(message, c.size);
        part = ends_part ? (diag_slice){message.bytes, 0}
                         : (diag_slice){part.bytes, part.size + c.size};
        longest = part.size > longest.size ? part : longest;
    }
    return longest;
}

/* The delimiters get one brace more than the longest sequence of braces in the text, and at least
 * two, so that nothing in the text can close them. */
void diag_put_braces(diag_text *out, const diag_verifier *v, diag_slice message) {
    diag_slice text = writable_part(v, message);
    if (v->options.comments) /* a last "}" would be read as a part of the closer */
        text = diag_trim_end(text, "}");
    out->failed |= v->options.exact && text.size < message.size;
    size_t width = 2;
    for (diag_slice rest = text; rest.size > 0; rest = diag_slice_from(rest, 1))
        width = diag_max(width, diag_count_leading(rest, "{") + diag_count_leading(rest, "}") + 1);
    diag_put_repeated(out, '{', width);
    for (size_t i = 0; i < text.size; i++)
        diag_put(out, text.bytes[i] == '\n' ? diag_string("\\n") : (diag_slice){text.bytes + i, 1});
    diag_put_repeated(out, '}', width);
}
