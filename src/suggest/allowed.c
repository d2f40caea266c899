/* Adds the result of a search to a report: the "did you mean" help, its fixes, and the list of
 * allowed names. It also implements diag_suggester, which wraps a search. */
#include "base/text.h"
#include "diag/reports.h"
#include "suggest/search.h"
#include "unicode/lookalike.h"
#include "unicode/utf8.h"

/* Returns whether the node is at a hidden location. A note or cause with no location is about the
 * same text as its parent. */
static bool is_about_secret(const diag_report *node) {
    while (node->parent && !diag_source_of(node->loc))
        node = node->parent;
    return diag_is_hidden(node->loc);
}

/* If `typed` looks like `name`, adds a note that says how they differ. */
static void note_hidden_difference(diag_report *report, diag_slice typed, diag_slice name) {
    char buffer[256];
    diag_text how = DIAG_TEXT_IN(buffer);
    if (diag_put_hidden_difference(&how, typed, name))
        diag_note(report, diag_nowhere(), "it looks like '%.*s', but %s", DIAG_SLICE_ARGS(name),
                  diag_text_string(&how));
}

/* Adds the help "did you mean 'a', 'b' or 'c'?". If the report points at the typed word, it also
 * adds a fix for each guess. */
static void add_guesses(diag_report *report, diag_slice typed, diag_guesses guesses) {
    diag_report *help = diag_add_child(report, DIAG_ROLE_HELP, diag_nowhere(),
                                       diag_plain_message(diag_string("did you mean ")));
    diag_add_value(help, "typed", DIAG_TEXT_VALUE, typed);
    for (size_t i = 0; i < guesses.count; i++) {
        diag_append_printf(help, "%s'%.*s'", diag_list_separator(i, guesses.count, " or "),
                           DIAG_SLICE_ARGS(guesses.names[i]));
        diag_add_value(help, "suggestions", DIAG_LIST_ITEM, guesses.names[i]);
        note_hidden_difference(report, typed, guesses.names[i]);
    }
    diag_append(help, "?", 1);
    if (!diag_slice_equals(diag_loc_text(report->loc), typed))
        return;
    for (const diag_slice *name = guesses.names; name < guesses.names + guesses.count; name++) {
        diag_fix *fix = diag_fix_add(report, guesses.is_likely ? DIAG_FIX_LIKELY : DIAG_FIX_SKETCH,
                                     "did you mean '%.*s'?", DIAG_SLICE_ARGS(*name));
        diag_fix_replace(fix, report->loc, name->bytes, name->size);
        if (fix)
            fix->is_in_help = true;
    }
}

/* Appends `lead` and one name to the list in `note`. A very long name is cut. */
static void append_allowed_name(diag_report *note, const char *lead, diag_slice name) {
    bool is_cut = name.size > DIAG_MAX_NAME_BYTES;
    if (is_cut)
        name.size = diag_char_start(name, DIAG_MAX_NAME);
    diag_append(note, lead, strlen(lead));
    diag_append(note, name.bytes, name.size);
    diag_append(note, "...", is_cut ? 3 : 0);
    diag_add_value(note, "allowed", DIAG_LIST_ITEM, name);
}

/* Adds a note such as "allowed keys: a, b, and 3 more", where `what` is "keys". */
static void add_list(const diag_search *search, diag_report *report, const char *what) {
    diag_report *note = search->offered == 0
                            ? diag_note(report, diag_nowhere(), "no %s are allowed here", what)
                            : diag_note(report, diag_nowhere(), "allowed %s: ", what);
    size_t listed = diag_min(search->offered, DIAG_LISTED_NAMES);
    if (!is_about_secret(report))
        diag_add_value(note, "typed", DIAG_TEXT_VALUE, search->typed);
    for (size_t i = 0; i < listed; i++)
        append_allowed_name(note, i > 0 ? ", " : "", search->listed[i].name);
    if (search->offered > listed) {
        char count[24];
        (void)snprintf(count, sizeof count, "%zu", search->offered - listed);
        diag_append_printf(note, ", and %s more", count);
        diag_add_value(note, "more_allowed", DIAG_NUMBER_VALUE, diag_string(count));
    }
}

/* Adds the guesses, if there are any, and the list of allowed names unless `what` is NULL.
 *
 * At a hidden location, a guess would give the secret away. So would a list that was cut down to
 * the names nearest to the typed word, so such a list is replaced by a count. */
static void report_search(const diag_search *search, diag_report *report, const char *what) {
    bool is_secret = search->typed.size > 0 && is_about_secret(report);
    diag_guesses guesses = diag_search_guesses(search);
    if (guesses.count > 0 && !is_secret)
        add_guesses(report, search->typed, guesses);
    if (what && is_secret && search->offered > DIAG_LISTED_NAMES)
        diag_note(report, diag_nowhere(), "%zu %s are allowed here", search->offered, what);
    else if (what)
        add_list(search, report, what);
}

void diag_allowed_in(diag_report *report, const char *what, const char *typed, size_t typed_size,
                     const char *const *first, size_t count, size_t stride) {
    if (!diag_is_live(report))
        return;
    if (is_about_secret(report))
        typed_size = 0; /* so a long list shows its first names, not those nearest to the secret */
    diag_search search;
    diag_search_begin(&search, typed, typed_size, what ? DIAG_FIND_LIST : DIAG_FIND_GUESSES);
    diag_search_array(&search, first, count, stride);
    report_search(&search, report, what);
}

void diag_allowed(diag_report *report, const char *what, const char *typed, size_t typed_size,
                  const char *const *names, size_t count) {
    diag_allowed_in(report, what, typed, typed_size, names, count, sizeof *names);
}

_Static_assert(sizeof(diag_search) <= sizeof(diag_suggester), "a suggester holds a search");

void diag_suggester_begin(diag_suggester *suggester, const char *typed, size_t typed_size) {
    if (suggester)
        diag_search_begin((void *)suggester, typed, typed_size, DIAG_FIND_LIST);
}

bool diag_suggester_offer(diag_suggester *suggester, const char *name, size_t size) {
    return suggester && name && diag_search_offer((void *)suggester, (diag_slice){name, size});
}

const char *diag_suggester_best(const diag_suggester *suggester, size_t *size) {
    const diag_search *search = (const void *)suggester;
    diag_slice best = search ? search->best.name : (diag_slice){NULL, 0};
    if (size)
        *size = best.size;
    return best.bytes;
}

void diag_suggester_report(const diag_suggester *suggester, diag_report *report, const char *what) {
    if (suggester && diag_is_live(report))
        report_search((const void *)suggester, report, what);
}
