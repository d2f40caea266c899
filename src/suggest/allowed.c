/* Puts a search's result in a report, and the streaming form of the search. */
#include "base/text.h"
#include "base/utf8.h"
#include "diag/reports.h"
#include "suggest/search.h"

static void add_guess(const diag_search *search, diag_report *report) {
    diag_slice best = search->best.name;
    diag_help(report, "did you mean '%.*s'?", (int)best.size, best.bytes);
    if (diag_slice_equals(diag_loc_text(report->loc), search->typed))
        diag_fix_replace(diag_fix_add(report, DIAG_FIX_LIKELY, "did you mean '%.*s'?",
                                      (int)best.size, best.bytes),
                         report->loc, best.bytes, best.size);
}

static void put_listed_name(diag_text *out, diag_slice name) {
    bool is_cut = name.size > DIAG_MAX_NAME_BYTES;
    if (is_cut)
        name.size = diag_char_start(name, DIAG_MAX_NAME);
    diag_put(out, name);
    diag_put_string(out, is_cut ? "..." : "");
}

static void add_list(const diag_search *search, diag_report *report, const char *what) {
    if (search->offered == 0) {
        diag_note(report, diag_nowhere(), "no %s are allowed here", what);
        return;
    }
    char buffer[DIAG_LISTED_NAMES * (DIAG_MAX_NAME_BYTES + 2) + 40];
    diag_text list = diag_text_make(buffer, sizeof buffer, NULL, (diag_writer){0});
    size_t listed = diag_min(search->offered, DIAG_LISTED_NAMES);
    for (size_t i = 0; i < listed; i++) {
        diag_put_string(&list, i > 0 ? ", " : "");
        put_listed_name(&list, search->listed[i].name);
    }
    if (search->offered > listed)
        diag_text_printf(&list, ", and %zu more", search->offered - listed);
    diag_note(report, diag_nowhere(), "allowed %s: %s", what, diag_text_string(&list));
}

static void report_search(const diag_search *search, diag_report *report, const char *what) {
    if (search->best.name.bytes)
        add_guess(search, report);
    if (what)
        add_list(search, report, what);
}

void diag_allowed_in(diag_report *report, const char *what, const char *typed, size_t typed_size,
                     const char *const *first, size_t count, size_t stride) {
    if (!diag_is_live(report))
        return;
    diag_search search;
    diag_search_begin(&search, typed, typed_size, what != NULL);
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
        diag_search_begin((void *)suggester, typed, typed_size, true);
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
