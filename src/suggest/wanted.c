/* "expected ',' or ')', found 'x'", merged at the furthest place that a parser reached. */
#include "unicode/lookalike.h"
#include "unicode/utf8.h"
#include "diag/reports.h"

#include <diag/suggest.h>

/* A longer token, such as a string, is cut in the message. The excerpt shows it. */
enum { MAX_FOUND_BYTES = 128 };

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

static void put_expected(diag_text *out, const diag_wanted *wanted) {
    for (size_t i = 0; i < wanted->count; i++) {
        diag_put_string(out, i == 0 ? "expected " : diag_list_separator(i, wanted->count, " or "));
        diag_put_string(out, i < names_kept(wanted) ? wanted->names[i] : "others");
    }
}

static void put_found(diag_text *out, diag_slice found, const char *article) {
    size_t size =
        diag_run_without((diag_slice){found.bytes, diag_min(found.size, MAX_FOUND_BYTES)}, "\r\n");
    if (size == 0) {
        diag_put_string(out, article);
        diag_put_string(out, found.size == 0 ? "end of the input" : "end of the line");
        return;
    }
    diag_put_char(out, '\'');
    diag_put(out, (diag_slice){found.bytes, diag_char_start(found, size)});
    diag_put_string(out, size < found.size ? "...'" : "'");
}

/* What is between a name's quotes, or nothing. One sign is too like any other to be a guess, unless
 * the two look the same. */
static diag_slice quoted_word(diag_slice name, diag_slice found) {
    if (name.size < 3 || name.bytes[0] != '\'' || name.bytes[name.size - 1] != '\'')
        return diag_string("");
    diag_slice word = {name.bytes + 1, name.size - 2};
    for (size_t i = 0; i < word.size; i++)
        if (diag_is_letter(word.bytes[i]) || (unsigned char)word.bytes[i] >= 0x80)
            return word;
    return diag_look_the_same(found, word) ? word : diag_string("");
}

/* The words go in as an array, since one that is known to be short lets a word be completed. */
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

typedef struct growing_error {
    diag_engine *engine;
    diag_loc loc;
    diag_report *report;
} growing_error;

/* The error is begun with as much of its message as is ready, since with no memory that is all that
 * is shown. */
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
    put_found(&out, diag_slice_of(found, size), has_names ? "the " : "");
    diag_text_flush(&out);
    if (found)
        diag_add_value(error.report, "typed", DIAG_TEXT_VALUE, (diag_slice){found, size});
    for (size_t i = 0; i < names_kept(wanted); i++)
        diag_add_value(error.report, "allowed", DIAG_LIST_ITEM, diag_string(wanted->names[i]));
    suggest_wanted(error.report, wanted, diag_slice_of(found, size));
    return error.report;
}
