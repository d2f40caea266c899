/* Collects the tokens that a parser would have accepted at the furthest position it reached, and
 * reports them in one error: "expected ',' or ')', found 'x'". */
#include "diag/reports.h"
#include "unicode/lookalike.h"
#include "unicode/utf8.h"

#include <diag/suggest.h>

/* A longer token, such as a string, is cut in the message. The source snippet still shows it. */
enum { MAX_FOUND_BYTES = 128 };

/* Returns how many names are stored. `count` is one higher than that if some did not fit. */
static size_t names_kept(const diag_wanted *wanted) {
    return wanted ? diag_min(wanted->count, DIAG_COUNT_OF(wanted->names)) : 0;
}

bool diag_want(diag_wanted *wanted, size_t position, const char *name) {
    if (!wanted || !name || position < wanted->position)
        return false;
    if (position > wanted->position)
        wanted->count = 0;
    wanted->position = position;
    size_t count = names_kept(wanted);
    for (size_t i = 0; i < count; i++)
        if (strcmp(wanted->names[i], name) == 0)
            return false;
    if (count < DIAG_COUNT_OF(wanted->names))
        wanted->names[count] = name;
    wanted->count = count + 1;
    return false;
}

/* Writes "expected A, B or C". The list ends in "others" if some names did not fit. */
static void put_expected(diag_text *out, const diag_wanted *wanted) {
    for (size_t i = 0; i < wanted->count; i++) {
        diag_put_string(out, i == 0 ? "expected " : diag_list_separator(i, wanted->count, " or "));
        diag_put_string(out, i < names_kept(wanted) ? wanted->names[i] : "others");
    }
}

/* Writes the token that was found, in quotes, up to its first line break. An empty token or a line
 * break is described in words instead, after `article`. A secret is written as stars. */
static void put_found(diag_text *out, diag_slice found, bool is_secret, const char *article) {
    size_t size =
        diag_count_until((diag_slice){found.bytes, diag_min(found.size, MAX_FOUND_BYTES)}, "\r\n");
    if (size == 0) {
        diag_put_string(out, article);
        diag_put_string(out, found.size == 0 ? "end of the input" : "end of the line");
        return;
    }
    diag_put_char(out, '\'');
    if (is_secret)
        diag_put_repeated(out, '*', size);
    else
        diag_put(out, (diag_slice){found.bytes, diag_char_start(found, size)});
    diag_put_string(out, size < found.size ? "...'" : "'");
}

/* If `name` is a quoted word such as "'while'", returns the word, as a candidate for "did you
 * mean". Otherwise returns an empty slice. Quoted punctuation counts only if it looks the same as
 * `found`, because any punctuation mark is one edit away from any other. */
static diag_slice quoted_word(diag_slice name, diag_slice found) {
    if (name.size < 3 || name.bytes[0] != '\'' || name.bytes[name.size - 1] != '\'')
        return diag_string("");
    diag_slice word = {name.bytes + 1, name.size - 2};
    for (size_t i = 0; i < word.size; i++)
        if (diag_is_letter(word.bytes[i]) || (unsigned char)word.bytes[i] >= 0x80)
            return word;
    return diag_look_the_same(found, word) ? word : diag_string("");
}

/* Adds "did you mean" for the quoted words that were wanted. They are copied into an array, not
 * offered to a suggester, because only a short array lets a word be completed. */
static void suggest_wanted(diag_report *report, const diag_wanted *wanted, diag_slice found) {
    const char *words[DIAG_COUNT_OF(wanted->names)];
    char buffer[2048];
    size_t count = 0;
    for (size_t i = 0, used = 0; i < names_kept(wanted); i++) {
        diag_slice word = quoted_word(diag_string(wanted->names[i]), found);
        if (word.size > 0 && word.size < sizeof buffer - used) {
            words[count++] = buffer + used;
            used += diag_copy_what_fits(word, buffer + used, word.size + 1) + 1;
        }
    }
    diag_allowed(report, NULL, found.bytes, found.size, count > 0 ? words : NULL, count);
}

/* An error whose message arrives in parts. `report` is NULL until the first part. */
typedef struct growing_error {
    diag_engine *engine;
    diag_loc loc;
    diag_report *report;
} growing_error;

/* A writer that begins the error with the first part of its message, and appends the later parts.
 * The error is not begun empty, because if allocation fails only its first part is shown. */
static bool begin_or_append(void *context, const char *bytes, size_t size) {
    growing_error *error = context;
    if (error->report)
        diag_append(error->report, bytes, size);
    else
        error->report = diag_begin_n(error->engine, DIAG_ERROR, NULL, error->loc, bytes, size);
    return true;
}

diag_report *diag_wanted_error(diag_engine *engine, const diag_wanted *wanted, diag_loc loc,
                               const char *found, size_t size) {
    growing_error error = {engine, loc, NULL};
    char buffer[256];
    diag_text out = DIAG_TEXT_TO(((diag_writer){begin_or_append, NULL, &error}), buffer);
    bool has_names = names_kept(wanted) > 0;
    if (has_names)
        put_expected(&out, wanted);
    diag_put_string(&out, has_names ? ", found " : "unexpected ");
    bool is_secret = diag_is_hidden(loc);
    put_found(&out, diag_slice_of(found, size), is_secret, has_names ? "the " : "");
    diag_text_flush(&out);
    if (found && !is_secret)
        diag_add_value(error.report, "typed", DIAG_TEXT_VALUE, (diag_slice){found, size});
    for (size_t i = 0; i < names_kept(wanted); i++)
        diag_add_value(error.report, "allowed", DIAG_LIST_ITEM, diag_string(wanted->names[i]));
    suggest_wanted(error.report, wanted, diag_slice_of(found, size));
    return error.report;
}
