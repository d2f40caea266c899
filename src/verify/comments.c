/* The syntax of comments, as far as it can be guessed without knowing the language. */
#include "verify/verifier.h"

typedef struct comment_syntax {
    const char *open, *close;
} comment_syntax;

/* The comment that opens at the end of `text`, but for blanks; `open` is NULL if there is none. */
static comment_syntax comment_after(const diag_verifier *v, diag_slice text) {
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

/* A ';' or '!' that touches the word before it is punctuation. Inside one of the host's comments,
 * only its own opener counts again. */
bool diag_opens_comment(const diag_verifier *v, diag_slice passage, diag_slice gap) {
    if (gap.bytes == passage.bytes)
        return true;
    gap = diag_trim_end(gap, " \t");
    gap.size -= diag_ends_with(gap, diag_string("/**"));
    const char *open = comment_after(v, gap).open;
    return open && gap.size > 1 &&
           (!v->options.comments || diag_starts_with(passage, diag_string(open)));
}

/* The text of the directive's line up to `offset`, without the blanks at its end. */
static diag_slice text_before(const diag_directive *d, uint32_t offset) {
    return diag_trim_end(diag_source_slice(d->input->source, d->line.start, offset), " \t");
}

void diag_choose_comments(diag_verifier *v) {
    comment_syntax syntax = {v->options.comment_open, v->options.comment_close};
    DIAG_ITEMS (const diag_directive, d, v->directives)
        if (!syntax.open)
            syntax = comment_after(v, text_before(d, d->start));
    v->comment_open = diag_string(syntax.open ? syntax.open : "//");
    v->comment_close = diag_string(syntax.close);
}

/* ";;" and "///" are one opener, but in "x;;" the first may be code. */
static uint32_t comment_start(const diag_directive *d, diag_slice open) {
    diag_slice before = text_before(d, d->start);
    size_t start = before.size - open.size;
    size_t run = diag_trim_end((diag_slice){before.bytes, start}, (char[]){*open.bytes, '\0'}).size;
    return d->line.start +
           (uint32_t)(run == 0 || diag_is_blank(before.bytes[run - 1]) ? run : start);
}

diag_loc diag_removal_of(const diag_verifier *v, const diag_directive *d) {
    const diag_source *source = d->input->source;
    if (d->end > d->line.end) /* it is on a later line of its comment, which must stay whole */
        return diag_span(source, d->start, d->end);
    comment_syntax syntax = comment_after(v, text_before(d, d->start));
    diag_slice open = diag_string(syntax.open);
    diag_slice close = diag_string(syntax.close);
    diag_slice after = diag_trim(diag_source_slice(source, d->end, d->line.end));
    bool is_alone =
        open.size > 0 && (close.size > 0 ? diag_starts_with(after, close)
                                         : after.size == 0 || diag_starts_with(after, open));
    uint32_t start = is_alone ? comment_start(d, open) : d->start;
    size_t closer = is_alone ? close.size : 0;
    size_t end = after.size == closer ? d->line.end
                 : closer > 0         ? (size_t)(after.bytes - source->text.bytes) + closer
                                      : d->end;
    /* The blanks before it go too, unless they part two words. */
    if (end == d->line.end || diag_is_blank(source->text.bytes[end]))
        start = d->line.start + (uint32_t)text_before(d, start).size;
    return diag_span(source, start, end);
}
