/* Guesses where comments start and end, without knowing the language of the test input. The
 * verifier needs that to tell a misspelt directive from prose, and to add or remove a whole
 * comment. */
#include "verify/verifier.h"

/* The delimiters of a comment. `close` is empty or NULL if the comment runs to the end of its
 * line. */
typedef struct comment_syntax {
    const char *open, *close;
} comment_syntax;

/* If `text` ends in a comment opener, ignoring blanks, returns the syntax of that comment.
 * Otherwise `open` is NULL in the result. */
static comment_syntax comment_opened_by(const diag_verifier *v, diag_slice text) {
    static const comment_syntax known[] = {
        {"//", ""}, {"/*", "*/"}, {"(*", "*)"}, {"<!--", "-->"}, {"{-", "-}"},
        {"--", ""}, {"#", ""},    {";", ""},    {"%", ""},       {"!", ""},
    };
    text = diag_trim_end(text, " \t");
    if (v->options.comment_open && diag_ends_with(text, diag_string(v->options.comment_open)))
        return (comment_syntax){v->options.comment_open, v->options.comment_close};
    for (size_t i = 0; i < DIAG_COUNT_OF(known); i++)
        if (diag_ends_with(text, diag_string(known[i].open)))
            return known[i];
    return (comment_syntax){NULL, NULL};
}

/* The first word of a passage always counts. A gap of one byte does not, because the ';' in "x;
 * expected" is punctuation. If the caller gave the comments, the passage is already one, so only a
 * repeat of its own opener counts, as in "// old // expected". */
bool diag_opens_comment(const diag_verifier *v, diag_slice passage, diag_slice gap) {
    if (gap.bytes == passage.bytes)
        return true;
    gap = diag_trim_end(gap, " \t");
    if (diag_ends_with(gap, diag_string("/**")))
        gap.size--; /* treat a documentation comment as an ordinary one */
    const char *open = comment_opened_by(v, gap).open;
    return open && gap.size > 1 &&
           (!v->options.comments || diag_starts_with(passage, diag_string(open)));
}

/* Returns the text of the directive's line up to `offset`, without trailing blanks. */
static diag_slice text_before(const diag_directive *d, uint32_t offset) {
    return diag_trim_end(diag_real_slice(d->input->source, d->line.start, offset), " \t");
}

void diag_choose_comment_syntax(diag_verifier *v) {
    comment_syntax syntax = {v->options.comment_open, v->options.comment_close};
    DIAG_ITEMS (const diag_directive, d, v->directives)
        if (!syntax.open)
            syntax = comment_opened_by(v, text_before(d, d->start));
    v->comment_open = diag_string(syntax.open ? syntax.open : "//");
    v->comment_close = diag_string(syntax.close);
}

/* Returns the offset of the comment that starts with `open`, just before the directive. A repeated
 * first character belongs to the opener, as in ";;" and "///", but only after a blank or at the
 * start of the line. In "x;;", the first ';' may be code. */
static uint32_t comment_start(const diag_directive *d, diag_slice open) {
    diag_slice before = text_before(d, d->start);
    size_t start = before.size - open.size;
    size_t repeat_start =
        diag_trim_end((diag_slice){before.bytes, start}, (char[]){*open.bytes, '\0'}).size;
    bool follows_code = repeat_start > 0 && !diag_is_blank(before.bytes[repeat_start - 1]);
    return d->line.start + (uint32_t)(follows_code ? start : repeat_start);
}

diag_loc diag_removal_span(const diag_verifier *v, const diag_directive *d) {
    const diag_source *source = d->input->source;
    if (d->end > d->line.end) /* it is on a later line of its comment, which must stay whole */
        return diag_span(source, d->start, d->end);
    comment_syntax syntax = comment_opened_by(v, text_before(d, d->start));
    diag_slice open = diag_string(syntax.open);
    diag_slice close = diag_string(syntax.close);
    diag_slice after = diag_trim(diag_real_slice(source, d->end, d->line.end));
    bool is_alone =
        open.size > 0 && (close.size > 0 ? diag_starts_with(after, close)
                                         : after.size == 0 || diag_starts_with(after, open));

    /* A directive that is alone in its comment takes the opener and the closer with it. If nothing
     * else follows on the line, the trailing blanks go too. */
    uint32_t start = is_alone ? comment_start(d, open) : d->start;
    size_t closer_size = is_alone ? close.size : 0;
    size_t end = after.size == closer_size ? d->line.end
                 : closer_size > 0 ? (size_t)(after.bytes - source->real_text.bytes) + closer_size
                                   : d->end;
    /* Remove the blanks before it as well, unless that would join two words. */
    if (end == d->line.end || diag_is_blank(source->real_text.bytes[end]))
        start = d->line.start + (uint32_t)text_before(d, start).size;
    return diag_span(source, start, end);
}
