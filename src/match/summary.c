/* Writes the table of counts for diag_match_summary:
 *
 *     pattern       tried  applied  declined
 *     WriteToStore     12        9         3
 *         2 x dimension 0 may be out of bounds (lower.c:88)
 */
#include "match/tracker.h"
#include "unicode/cells.h"

#include <inttypes.h>

enum { LISTED_REASONS = 3, WIDEST_NAME = 60 };

/* The output, and the widths of the columns in cells. */
typedef struct summary_table {
    diag_text *out;
    size_t name_width;
    int number_width;
} summary_table;

/* Writes `name`, padded to the width of the first column. */
static void put_name_cell(const summary_table *table, diag_slice name) {
    diag_put_escaped(table->out, name);
    diag_put_repeated(table->out, ' ',
                      table->name_width - diag_min(table->name_width, diag_width(name)));
}

static void put_heading(const summary_table *table) {
    int width = table->number_width;
    put_name_cell(table, diag_string("pattern"));
    diag_text_printf(table->out, "%*s%*s%*s\n", width, "tried", width, "applied", width,
                     "declined");
}

/* Writes a row such as "    2 x e.g. rank 3 is too high (lower.c:88)", unless `count` is 0. */
static void put_reason_row(diag_text *out, uint64_t count, const char *lead, const char *text,
                           const char *site) {
    if (count == 0)
        return;
    diag_text_printf(out, "    %" PRIu64 " x %s", count, lead);
    diag_put_escaped(out, diag_string(text));
    if (*site != '\0') {
        DIAG_PUT(out, " (");
        diag_put_escaped(out, diag_string(site));
        DIAG_PUT(out, ")");
    }
    diag_put_char(out, '\n');
}

/* Writes the pattern's most common reasons, then one row for all its other reasons, and one for the
 * declines that gave none. */
static void put_reasons(diag_text *out, const diag_pattern *pattern) {
    const diag_reason *commonest[LISTED_REASONS + 1];
    size_t listed = 0;
    const diag_reason *reason;
    for (size_t i = 0; (reason = diag_name_at(&pattern->reasons, i)) != NULL; i++) {
        size_t at = listed; /* an insertion sort; the extra slot takes what falls off the end */
        for (; at > 0 && commonest[at - 1]->stats.count < reason->stats.count; at--)
            commonest[at] = commonest[at - 1];
        commonest[at] = reason;
        listed += listed < LISTED_REASONS;
    }
    uint64_t others = pattern->stats.declined - pattern->stats.unexplained;
    for (size_t i = 0; i < listed; i++) {
        const diag_reason_stats *stats = &commonest[i]->stats;
        put_reason_row(out, stats->count, commonest[i]->varies ? "e.g. " : "", stats->text,
                       stats->site);
        others -= stats->count;
    }
    put_reason_row(out, others, "", "other reasons", "");
    put_reason_row(out, pattern->stats.unexplained, "", "no reason given", "");
}

/* Writes one pattern's counts, with its reasons below them. */
static void put_pattern_rows(const summary_table *table, const diag_pattern *pattern) {
    put_name_cell(table, pattern->name);
    int width = table->number_width;
    diag_text_printf(table->out, "%*" PRIu64 "%*" PRIu64 "%*" PRIu64 "\n", width,
                     pattern->stats.tried, width, pattern->stats.applied, width,
                     pattern->stats.declined);
    put_reasons(table->out, pattern);
}

/* A pattern that was registered, but never tried, has no counts. */
static bool never_tried(const diag_pattern *pattern) {
    return !pattern;
}

static bool never_applied(const diag_pattern *pattern) {
    return pattern->stats.applied == 0;
}

static bool gave_no_reason(const diag_pattern *pattern) {
    return pattern->stats.unexplained > 0;
}

/* Writes `title` and a list of those `names` whose pattern satisfies `holds`, or nothing if none
 * does. `holds` is given NULL for a name that was never tried. */
static void put_names_where(diag_text *out, const diag_tracker *tracker, const diag_names *names,
                            const char *title, bool (*holds)(const diag_pattern *)) {
    bool is_begun = false;
    const diag_slice *name;
    for (size_t i = 0; (name = diag_name_at(names, i)) != NULL; i++) {
        if (!holds(diag_find_name(&tracker->run.patterns, *name)))
            continue;
        diag_put_string(out, is_begun ? ", " : title);
        diag_put_escaped(out, *name);
        is_begun = true;
    }
    diag_put_string(out, is_begun ? "\n" : "");
}

bool diag_match_summary(const diag_tracker *tracker, diag_writer out) {
    if (!tracker)
        return true;
    char buffer[1024];
    diag_text text = DIAG_TEXT_TO(out, buffer);
    summary_table table = {&text, strlen("pattern"), (int)strlen("declined") + 2};
    const diag_pattern_stats *pattern;
    for (size_t i = 0; (pattern = diag_match_pattern_at(tracker, i)) != NULL; i++) {
        size_t width = diag_min(diag_width(diag_pattern_of(pattern)->name), WIDEST_NAME);
        table.name_width = diag_max(table.name_width, width);
        table.number_width =
            (int)diag_max((size_t)table.number_width, diag_digits(pattern->tried) + 2);
    }
    put_heading(&table);
    for (size_t i = 0; (pattern = diag_match_pattern_at(tracker, i)) != NULL; i++)
        put_pattern_rows(&table, diag_pattern_of(pattern));
    /* A registered pattern may have been counted under "(other patterns)". */
    bool are_all_named = tracker->run.other_patterns.stats.tried == 0;
    put_names_where(&text, tracker, &tracker->registered_patterns,
                    are_all_named ? "never tried: " : "perhaps never tried: ", never_tried);
    put_names_where(&text, tracker, &tracker->run.patterns, "never applied: ", never_applied);
    put_names_where(&text, tracker, &tracker->run.patterns,
                    "declined without a reason: ", gave_no_reason);
    if (tracker->run.dropped > 0)
        diag_text_printf(&text,
                         "declines whose text was dropped at the memory limit: %" PRIu64 "\n",
                         tracker->run.dropped);
    return diag_text_flush(&text);
}
