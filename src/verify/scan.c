/* Finds the directives in raw lines, and the words that were meant to be directives. */
#include "verify/verifier.h"

#include <diag/suggest.h>

typedef struct word_ending {
    char text[16];
    diag_severity severity;
    bool is_regex;
} word_ending;

static const word_ending endings[] = {
    {"-error", DIAG_ERROR, false},
    {"-error-re", DIAG_ERROR, true},
    {"-warning", DIAG_WARNING, false},
    {"-warning-re", DIAG_WARNING, true},
    {"-remark", DIAG_REMARK, false},
    {"-remark-re", DIAG_REMARK, true},
    {"-note", DIAG_NOTE, false},
    {"-note-re", DIAG_NOTE, true},
    {"-help", DIAG_HELP, false},
    {"-help-re", DIAG_HELP, true},
    {"-no-diagnostics", (diag_severity)0, false},
};

enum { ENDINGS = DIAG_COUNT_OF(endings), SHORTEST_GUESSED_PREFIX = 6 };

bool diag_list_keywords(diag_verifier *v) {
    for (size_t i = 0; i < v->prefix_count * ENDINGS; i++) {
        diag_slice prefix = v->prefixes[i / ENDINGS];
        char *word = diag_arena_array(v->arena, prefix.size + sizeof endings[0].text, 1);
        const char **slot = word ? diag_arena_push(v->arena, &v->keywords, sizeof(char *)) : NULL;
        if (!slot)
            return false;
        memcpy(word, prefix.bytes, prefix.size);
        memcpy(word + prefix.size, endings[i % ENDINGS].text, sizeof endings[0].text);
        *slot = word;
    }
    return true;
}

/* The prefix that the word starts with, before a dash; or DIAG_NONE. */
static size_t prefix_of(const diag_verifier *v, diag_slice word) {
    for (size_t i = 0; i < v->prefix_count; i++)
        if (word.size > v->prefixes[i].size && word.bytes[v->prefixes[i].size] == '-' &&
            diag_starts_with(word, v->prefixes[i]))
            return i;
    return DIAG_NONE;
}

static size_t exact_word(const diag_verifier *v, diag_slice word) {
    const char *const *words = v->keywords.items;
    for (size_t i = 0; i < v->keywords.count; i++)
        if (diag_slice_equals(word, diag_string(words[i])))
            return i;
    return DIAG_NONE;
}

/* Whether the word is a sound directive for another run: "c11-error" is no slip for "c99-error",
 * nor "unexpected-error" or "expected-c-error" for "expected-error". */
static bool has_other_prefix(diag_slice word, diag_slice prefix) {
    for (size_t i = 0; i < ENDINGS; i++) {
        if (!diag_ends_with(word, diag_string(endings[i].text)))
            continue;
        diag_slice own = {word.bytes, word.size - strlen(endings[i].text)};
        bool is_longer = own.size >= prefix.size + 2 && diag_slice_find(own, prefix) != DIAG_NONE;
        return is_longer || prefix.size < SHORTEST_GUESSED_PREFIX ||
               diag_is_digit(prefix.bytes[prefix.size - 1]);
    }
    return false;
}

static size_t misspelt_word(const diag_verifier *v, diag_slice word, bool has_braces) {
    size_t index = diag_closest(word.bytes, word.size, v->keywords.items, v->keywords.count);
    if (index == DIAG_NONE || has_other_prefix(word, v->prefixes[index / ENDINGS]))
        return DIAG_NONE;
    return has_braces == (endings[index % ENDINGS].severity != 0) ? index : DIAG_NONE;
}

/* Fills in the directive that starts with `word`. False if it is none. */
static bool recognise(const diag_verifier *v, diag_slice word, diag_directive *d) {
    size_t prefix = prefix_of(v, word);
    bool has_braces = diag_read_head(d);
    bool may_expect_none = word.size > strlen("-no-diagnostics") &&
                           diag_slice_find(word, diag_string("no")) != DIAG_NONE;
    if (prefix == DIAG_NONE && !has_braces && !may_expect_none)
        return false;
    size_t index = exact_word(v, word);
    if (index == DIAG_NONE && (index = misspelt_word(v, word, has_braces)) != DIAG_NONE)
        d->spelling = diag_string(((const char *const *)v->keywords.items)[index]);
    if (index == DIAG_NONE) {
        d->fault = "its severity is none of error, warning, remark, note and help";
        return has_braces && prefix != DIAG_NONE && !has_other_prefix(word, v->prefixes[prefix]);
    }
    d->prefix = v->prefixes[index / ENDINGS];
    d->severity = endings[index % ENDINGS].severity;
    d->is_regex = endings[index % ENDINGS].is_regex;
    if (d->severity == 0)
        *d = (diag_directive){.source = d->source,
                              .line = d->line,
                              .start = d->start,
                              .word_end = d->word_end,
                              .place_end = d->word_end,
                              .end = d->word_end,
                              .prefix = d->prefix,
                              .spelling = d->spelling,
                              .target = d->line.number};
    else if (!has_braces)
        d->fault = "it needs a place, a count or nothing, and then text in {{ }}";
    return true;
}

static bool is_word_byte(char c) {
    return diag_is_letter(c) || diag_is_digit(c) || c == '_' || c == '-';
}

/* A word neither starts nor ends with a dash, which may belong to a comment: "--", "-->". */
static diag_slice next_word(diag_slice *text) {
    size_t start = 0;
    while (start < text->size && (!is_word_byte(text->bytes[start]) || text->bytes[start] == '-'))
        start++;
    size_t end = start;
    while (end < text->size && is_word_byte(text->bytes[end]))
        end++;
    diag_slice word = {text->bytes + start, end - start};
    *text = diag_slice_from(*text, end);
    while (word.size > 0 && word.bytes[word.size - 1] == '-')
        word.size--;
    return word;
}

static bool scan_line(diag_verifier *v, const diag_input *input, diag_line line) {
    const diag_source *source = input->source;
    line.end = (uint32_t)diag_max(diag_min(line.end, input->end), line.start);
    diag_slice rest =
        diag_source_slice(source, diag_min(diag_max(line.start, input->start), line.end), line.end);
    while (rest.size > 0) {
        diag_slice word = next_word(&rest);
        if (word.size < strlen("a-note"))
            continue;
        uint32_t start = (uint32_t)(word.bytes - source->text.bytes);
        diag_directive d = {.source = source,
                            .line = line,
                            .start = start,
                            .word_end = start + (uint32_t)word.size};
        if (!recognise(v, word, &d))
            continue;
        if (d.severity != 0 && !d.fault && !diag_read_braces(v, &d))
            return false;
        diag_directive *added = diag_arena_push(v->arena, &v->directives, sizeof d);
        if (!added)
            return false;
        *added = d;
        rest = diag_source_slice(source, d.end, line.end);
    }
    return true;
}

bool diag_scan_input(diag_verifier *v, diag_input *input) {
    const diag_source *source = input->source;
    diag_line line = diag_line_at(source, input->start);
    diag_line last = diag_line_at(source, input->end);
    bool stops_before_last =
        last.start == input->end && input->end < source->text.size && last.number > line.number;
    input->first_line = line.number;
    input->last_line = last.number - stops_before_last;
    input->first_directive = v->directives.count;
    bool has_memory = scan_line(v, input, line);
    while (has_memory && line.number < input->last_line) {
        line = diag_line_after(source, line);
        has_memory = scan_line(v, input, line);
    }
    input->end_directive = v->directives.count;
    return has_memory;
}
