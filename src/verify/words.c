/* Recognises the keywords that start a directive, such as "expected-error". A keyword is a prefix,
 * a hyphen and an ending.
 *
 * A misspelt keyword must be reported, or its test would silently check nothing. But one file may
 * be verified several times with different prefixes, such as "c99" and "c11", and the keywords of
 * the other prefixes must be ignored. Most of this file tells those two cases apart. */
#include "verify/verifier.h"

#include <diag/suggest.h>

/* endings[i] has the severity severities[i / 2], and an odd `i` is the form for regular
 * expressions. v->keywords[k] has the prefix k / ENDINGS and the ending k % ENDINGS. */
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

/* Returns the index of the name that equals `word`, or else of the name that `word` is a typo for,
 * or else DIAG_NONE. */
static size_t find_name_or_typo(diag_slice word, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (diag_slice_is(word, names[i]))
            return i;
    return diag_closest(word.bytes, word.size, names, count);
}

/* Returns the prefix that `word` equals, or that it starts with before a hyphen. Returns NULL if
 * there is none. */
static const char *prefix_of(const diag_verifier *v, diag_slice word) {
    for (size_t i = 0; i < v->prefix_count; i++) {
        diag_slice prefix = diag_string(v->prefixes[i]);
        if (diag_starts_with(word, prefix) &&
            (word.size == prefix.size || word.bytes[prefix.size] == '-'))
            return prefix.bytes;
    }
    return NULL;
}

/* Returns true if `written` looks like a different prefix that was chosen on purpose, and false if
 * it looks like a typo for `prefix`.
 *
 * Real prefixes are often short words, versions ("c11", "c2x") or variants of each other ("c2x",
 * "notc2x"), so only a very close word counts as a typo. For "expected" the opposite holds: any
 * word is a typo unless it extends the prefix, as "unexpected" does. For every prefix, a change of
 * case or an added "-re" or "-fatal" is a typo. */
static bool is_other_prefix(diag_slice written, const char *prefix) {
    diag_slice ours = diag_string(prefix);
    size_t same = 0; /* the length of their common start, ignoring case */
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
           find_name_or_typo(written, &prefix, 1) == DIAG_NONE;
}

/* Returns true if `word` has a correct ending that is not meant for `prefix`: either the ending is
 * the whole word, or it follows a different prefix, as in "c11-error". */
static bool has_other_prefix(diag_slice word, const char *prefix) {
    for (size_t i = 0; i < ENDINGS; i++) {
        diag_slice lead = {word.bytes, word.size - strlen(endings[i])};
        if (diag_ends_with(word, diag_string(endings[i])) &&
            (lead.size == 0 || lead.bytes[lead.size - 1] == '-'))
            return lead.size == 0 ||
                   is_other_prefix((diag_slice){lead.bytes, lead.size - 1}, prefix);
    }
    return false;
}

bool diag_recognise_keyword(const diag_verifier *v, diag_slice word, bool has_braces,
                            diag_directive *d) {
    const char *prefix = prefix_of(v, word);
    bool may_expect_none = word.size > strlen("-no-diagnostics") &&
                           diag_slice_find(word, diag_string("no")) != DIAG_NONE;
    if (!prefix && !has_braces && !may_expect_none)
        return false;

    /* A typo counts only if it has braces exactly when the keyword that it resembles needs them. */
    size_t index = find_name_or_typo(word, v->keywords, v->prefix_count * ENDINGS);
    bool is_exact = index != DIAG_NONE && diag_slice_is(word, v->keywords[index]);
    bool is_typo = index != DIAG_NONE && !has_other_prefix(word, v->prefixes[index / ENDINGS]) &&
                   has_braces == (severities[index % ENDINGS / 2] != 0);
    if (!is_exact && !is_typo) { /* "expected-oops {{x}}" is still a directive, but malformed */
        if (!has_braces || !prefix || has_other_prefix(word, prefix))
            return false;
        d->fault = "its severity is none of error, warning, remark, note and help";
        return true;
    }
    d->prefix = v->prefixes[index / ENDINGS];
    d->severity = severities[index % ENDINGS / 2];
    d->is_regex = index % ENDINGS % 2 == 1;
    d->intended_keyword = is_exact ? NULL : v->keywords[index];
    return true;
}

/* The second word must resemble an ending, because "expected output {{x}}" is prose. */
bool diag_recognise_split_keyword(const diag_verifier *v, diag_slice first, diag_slice second,
                                  bool has_braces, diag_directive *d) {
    size_t ending = find_name_or_typo(second, endings, ENDINGS);
    if (ending == DIAG_NONE)
        return false;
    bool needs_braces = severities[ending / 2] != 0;
    if (has_braces != needs_braces)
        return false;
    size_t prefix = find_name_or_typo(first, v->prefixes, v->prefix_count);
    if (prefix == DIAG_NONE || is_other_prefix(first, v->prefixes[prefix]))
        return false;
    diag_recognise_keyword(v, diag_string(v->keywords[prefix * ENDINGS + ending]), has_braces, d);
    d->intended_keyword = v->keywords[prefix * ENDINGS + ending];
    return true;
}
