/* The comments round directives. Reading needs none of this; an update writes and removes them. */
#include "verify/verifier.h"

typedef struct comment_syntax {
    const char *open, *close;
} comment_syntax;

/* The text before the directive on its line, without the blanks at its end. */
static diag_slice text_before(const diag_directive *d, uint32_t offset) {
    diag_slice text = diag_source_slice(d->source, d->line.start, offset);
    while (text.size > 0 && diag_is_blank(text.bytes[text.size - 1]))
        text.size--;
    return text;
}

/* The comment that opens just before the directive; `open` is NULL if there is none. */
static comment_syntax comment_at(const diag_verifier *v, const diag_directive *d) {
    const comment_syntax known[] = {
        {v->options.comment_open, v->options.comment_close},
        {"//", ""},
        {"/*", "*/"},
        {"(*", "*)"},
        {"<!--", "-->"},
        {"{-", "-}"},
        {"--", ""},
        {"#", ""},
        {";", ""},
        {"%", ""},
        {"!", ""},
    };
    diag_slice before = text_before(d, d->start);
    for (size_t i = 0; i < DIAG_COUNT_OF(known); i++)
        if (known[i].open && diag_ends_with(before, diag_string(known[i].open)))
            return known[i];
    return (comment_syntax){NULL, NULL};
}

void diag_choose_comments(diag_verifier *v) {
    comment_syntax syntax = {v->options.comment_open, v->options.comment_close};
    DIAG_ITEMS (const diag_directive, d, v->directives)
        if (!syntax.open)
            syntax = comment_at(v, d);
    v->comment_open = diag_string(syntax.open ? syntax.open : "//");
    v->comment_close = diag_string(syntax.close);
}

/* ";;" and "///" are one opener, but in "x;;" the first may be code. */
static uint32_t comment_start(const diag_directive *d, diag_slice open) {
    diag_slice before = text_before(d, d->start);
    size_t start = before.size - open.size;
    size_t run = start;
    while (run > 0 && open.size > 0 && before.bytes[run - 1] == open.bytes[0])
        run--;
    return d->line.start +
           (uint32_t)(run == 0 || diag_is_blank(before.bytes[run - 1]) ? run : start);
}

static uint32_t after_blanks(const diag_directive *d, uint32_t offset) {
    while (offset < d->line.end && diag_is_blank(d->source->text.bytes[offset]))
        offset++;
    return offset;
}

diag_loc diag_removal_of(const diag_verifier *v, const diag_directive *d) {
    comment_syntax syntax = comment_at(v, d);
    diag_slice open = diag_string(syntax.open);
    diag_slice close = diag_string(syntax.close);
    uint32_t next = after_blanks(d, d->end);
    diag_slice after = diag_source_slice(d->source, next, d->line.end);
    bool is_alone =
        open.size > 0 && (close.size > 0 ? diag_starts_with(after, close)
                                         : after.size == 0 || diag_starts_with(after, open));
    uint32_t start = is_alone ? comment_start(d, open) : d->start;
    uint32_t end = is_alone && close.size > 0 ? next + (uint32_t)close.size : d->end;
    if (after_blanks(d, end) == d->line.end)
        end = d->line.end;
    /* The blanks before it go too, unless they part two words. */
    if (end == d->line.end || diag_is_blank(d->source->text.bytes[end]))
        start = d->line.start + (uint32_t)text_before(d, start).size;
    return diag_span(d->source, start, end);
}
