/* Tells the words that start a directive, and those that were meant to, from all others. */
#include "verify/verifier.h"

#include <diag/suggest.h>

/* Each severity has two endings, and the second is for regular expressions. */
static const char *const endings[] = {"error",  "error-re",  "warning",       "warning-re",
                                      "remark", "remark-re", "note",          "note-re",
                                      "help",   "help-re",   "no-diagnostics"};
static const diag_severity severities[] = {DIAG_ERROR, DIAG_WARNING, DIAG_REMARK,
                                           DIAG_NOTE,  DIAG_HELP,    (diag_severity)0};

enum { ENDINGS = DIAG_COUNT_OF(endings), SHORTEST_GUESSED_PREFIX = 6 };

void diag_list_keywords(diag_verifier *v) {
    v->keywords = diag_arena_array(v->arena, v->prefix_count * ENDINGS, sizeof(char *));
    for (size_t i = 0; v->keywords && i < v->prefix_count * ENDINGS; i++) {
        diag_text *word = diag_scratch_text(v);
        diag_text_printf(word, "%s-%s", v->prefixes[i / ENDINGS], endings[i % ENDINGS]);
        v->keywords[i] = diag_arena_string(v->arena, diag_text_slice(word));
    }
}

/* The index of the word, or else of the name that it is a slip for, or else DIAG_NONE. */
static size_t nearest_name(diag_slice word, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (diag_slice_is(word, names[i]))
            return i;
    return diag_closest(word.bytes, word.size, names, count);
}

/* The prefix that the word is, or starts with before a hyphen; or NULL. */
static const char *prefix_of(const diag_verifier *v, diag_slice word) {
    for (size_t i = 0; i < v->prefix_count; i++) {
        diag_slice prefix = diag_string(v->prefixes[i]);
        if (diag_starts_with(word, prefix) &&
            (word.size == prefix.size || word.bytes[prefix.size] == '-'))
            return prefix.bytes;
    }
    return NULL;
}

/* Whether `written` is the prefix of another run, and no slip for `prefix`. Runs are named by short
 * words, by versions ("c11", "c2x") and after each other ("c2x", "notc2x"). So a slip for any
 * prefix but "expected" must be very near. Another case is a slip, as is "-re" or "-fatal" at its
 * end. */
static bool is_other_run(diag_slice written, const char *prefix) {
    diag_slice ours = diag_string(prefix);
    size_t same = 0; /* how far they agree, in either case */
    while (same < diag_min(written.size, ours.size) &&
           (written.bytes[same] | ' ') == (prefix[same] | ' '))
        same++;
    diag_slice added = diag_slice_from(written, same);
    if (same == ours.size &&
        (added.size == 0 || diag_slice_is(added, "-re") || diag_slice_is(added, "-fatal")))
        return false;
    if (strcmp(prefix, "expected") == 0)
        return written.size >= ours.size + 2 && diag_slice_find(written, ours) != DIAG_NONE;
    return ours.size < SHORTEST_GUESSED_PREFIX || diag_is_digit(prefix[ours.size - 1]) ||
           (same > 0 && diag_is_digit(prefix[same - 1])) ||
           diag_max(written.size, ours.size) - diag_min(written.size, ours.size) > 1 ||
           nearest_name(written, &prefix, 1) == DIAG_NONE;
}

/* Whether the word is a sound ending, alone or after the prefix of another run. */
static bool has_other_prefix(diag_slice word, const char *prefix) {
    for (size_t i = 0; i < ENDINGS; i++) {
        diag_slice lead = {word.bytes, word.size - strlen(endings[i])};
        if (diag_ends_with(word, diag_string(endings[i])) &&
            (lead.size == 0 || lead.bytes[lead.size - 1] == '-'))
            return lead.size == 0 || is_other_run((diag_slice){lead.bytes, lead.size - 1}, prefix);
    }
    return false;
}

bool diag_recognise(const diag_verifier *v, diag_slice word, bool has_braces, diag_directive *d) {
    const char *prefix = prefix_of(v, word);
    bool may_expect_none = word.size > strlen("-no-diagnostics") &&
                           diag_slice_find(word, diag_string("no")) != DIAG_NONE;
    if (!prefix && !has_braces && !may_expect_none)
        return false;
    size_t index = nearest_name(word, v->keywords, v->prefix_count * ENDINGS);
    bool is_exact = index != DIAG_NONE && diag_slice_is(word, v->keywords[index]);
    bool is_slip = index != DIAG_NONE && !has_other_prefix(word, v->prefixes[index / ENDINGS]) &&
                   has_braces == (severities[index % ENDINGS / 2] != 0);
    if (!is_exact && !is_slip) {
        if (!has_braces || !prefix || has_other_prefix(word, prefix))
            return false;
        d->fault = "its severity is none of error, warning, remark, note and help";
        return true;
    }
    d->prefix = v->prefixes[index / ENDINGS];
    d->severity = severities[index % ENDINGS / 2];
    d->is_regex = index % ENDINGS % 2 == 1;
    d->spelling = is_exact ? NULL : v->keywords[index];
    return true;
}

/* The second must be like a severity, since "expected output {{x}}" is prose. */
bool diag_recognise_split(const diag_verifier *v, diag_slice first, diag_slice second,
                          bool has_braces, diag_directive *d) {
    size_t ending = nearest_name(second, endings, ENDINGS);
    if (ending == DIAG_NONE || has_braces != (severities[ending / 2] != 0))
        return false;
    size_t prefix = nearest_name(first, v->prefixes, v->prefix_count);
    if (prefix == DIAG_NONE || is_other_run(first, v->prefixes[prefix]))
        return false;
    diag_recognise(v, diag_string(v->keywords[prefix * ENDINGS + ending]), has_braces, d);
    d->spelling = v->keywords[prefix * ENDINGS + ending];
    return true;
}
