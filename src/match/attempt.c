/* Attempts as they happen: beginning, declining and ending. */
#include "match/tracker.h"

#include <errno.h>

size_t diag_match_depth(const diag_tracker *tracker) {
    return tracker ? tracker->run.attempts.count + tracker->run.attempts_past_limit : 0;
}

/* ---- Beginning ---- */

static bool is_chosen(const diag_tracker *tracker, const diag_pattern *pattern, diag_loc loc) {
    const diag_names *chosen = &tracker->chosen_patterns;
    return (chosen->items.count == 0 || diag_find_name(chosen, pattern->name)) &&
           (!tracker->has_lines ||
            diag_touches_lines(loc, tracker->chosen_file, tracker->first_line, tracker->last_line));
}

/* Hashing a name, or even measuring it, costs as much as all the rest of a counted attempt. So its
 * address says which pattern to compare it with first. A `size` of DIAG_NONE is up to a NUL. */
static diag_pattern *pattern_at(diag_tracker *tracker, const char *name, size_t size) {
    size_t slot = diag_hash_address(name) % DIAG_COUNT_OF(tracker->run.recent_patterns);
    diag_pattern **recent = &tracker->run.recent_patterns[slot];
    if (!*recent ||
        !(size == DIAG_NONE ? strcmp((*recent)->name.bytes, name) == 0
                            : diag_slice_equals((*recent)->name, (diag_slice){name, size})))
        *recent = diag_pattern_named(tracker,
                                     (diag_slice){name, size == DIAG_NONE ? strlen(name) : size});
    return *recent;
}

/* False if the attempt is past the limit. */
static bool make_room_for_attempt(diag_tracker *tracker) {
    diag_array *attempts = &tracker->run.attempts;
    if (attempts->count < attempts->capacity)
        return true;
    if (tracker->run.attempts_past_limit > 0 ||
        !diag_array_push(&tracker->count_budget.heap, attempts, &(diag_attempt){0},
                         sizeof(diag_attempt)))
        return false;
    attempts->count--;
    return true;
}

void diag_match_begin_n(diag_tracker *tracker, const char *pattern, size_t size,
                        const void *subject, diag_loc loc) {
    if (!tracker)
        return;
    diag_pattern *named = pattern_at(tracker, pattern ? pattern : "", pattern ? size : 0);
    named->stats.tried++;
    const diag_attempt *outer = diag_current_attempt(tracker);
    bool chosen =
        !tracker->only_counts && ((outer && outer->is_chosen) || is_chosen(tracker, named, loc));
    if (!make_room_for_attempt(tracker)) {
        tracker->run.attempts_past_limit++;
        tracker->run.current = NULL;
        return;
    }
    diag_attempt *attempt =
        (diag_attempt *)tracker->run.attempts.items + tracker->run.attempts.count++;
    tracker->run.current = attempt;
    attempt->draft = (diag_record){.pattern = named, .subject = subject};
    attempt->subject_loc = loc;
    attempt->lineage = (diag_lineage){0};
    attempt->reason = NULL;
    attempt->tallied_site = NULL;
    attempt->changed = NULL;
    attempt->checks = 0;
    attempt->has_declined = attempt->is_erased = attempt->is_traced = false;
    attempt->is_chosen = chosen;
    /* When memory is full, a record that is there already can still be replaced. */
    attempt->keeps_text = chosen && !tracker->options.count_only &&
                          (!tracker->run.is_full || diag_find_record(tracker, subject, named));
}

void diag_match_begin(diag_tracker *tracker, const char *pattern, const void *subject,
                      diag_loc loc) {
    diag_match_begin_n(tracker, pattern, DIAG_NONE, subject, loc);
}

/* ---- Ending ---- */

static void pop_attempt(diag_tracker *tracker) {
    diag_array *attempts = &tracker->run.attempts;
    if (tracker->run.attempts_past_limit > 0)
        tracker->run.attempts_past_limit--;
    else if (attempts->count > 0)
        attempts->count--;
    bool is_inside = attempts->count > 0 && tracker->run.attempts_past_limit == 0;
    tracker->run.current = is_inside ? (diag_attempt *)attempts->items + attempts->count - 1 : NULL;
}

bool diag_match_end(diag_tracker *tracker, bool applied) {
    diag_attempt *attempt = diag_current_attempt(tracker);
    if (tracker)
        pop_attempt(tracker);
    if (!attempt)
        return applied;
    diag_pattern_stats *stats = &attempt->draft.pattern->stats;
    if (applied) {
        stats->applied++;
    } else {
        stats->declined++;
        if (attempt->reason)
            attempt->reason->stats.count++;
        else if (!attempt->has_declined)
            stats->unexplained++;
    }
    if (applied || attempt->is_traced || attempt->is_chosen)
        diag_record_outcome(tracker, attempt, applied);
    return applied;
}

void diag_match_forget(diag_tracker *tracker, const void *subject) {
    if (!tracker)
        return;
    diag_forget_lineage(tracker, subject);
    DIAG_ITEMS (diag_attempt, attempt, tracker->run.attempts)
        attempt->is_erased |= attempt->draft.subject == subject;
    diag_clear_subject(tracker, subject);
}

/* ---- Declining ---- */

bool diag_match_wants_text(const diag_tracker *tracker) {
    const diag_attempt *attempt = diag_current_attempt(tracker);
    return attempt ? attempt->keeps_text
                   : tracker && !tracker->options.count_only && diag_match_depth(tracker) == 0;
}

bool diag_match_passed(diag_tracker *tracker) {
    diag_attempt *attempt = diag_current_attempt(tracker);
    if (attempt)
        attempt->checks++;
    return true;
}

static void set_reason(diag_attempt *attempt, diag_reason *reason, diag_loc loc) {
    attempt->reason = reason;
    attempt->tallied_site = NULL;
    attempt->has_declined = true;
    attempt->draft.checks = attempt->checks;
    attempt->draft.loc = loc;
}

/* The macros name the site twice, and a compiler need not give the two literals one address. */
static bool was_tallied(const diag_attempt *attempt, const char *site) {
    const char *tallied = attempt->tallied_site;
    return site && tallied && (site == tallied || strcmp(site, tallied) == 0);
}

/* A decline outside any attempt is a whole attempt of its own. */
static void decline(diag_tracker *tracker, const char *site, diag_loc loc, diag_slice text) {
    bool is_stray = diag_match_depth(tracker) == 0;
    if (is_stray)
        diag_match_begin(tracker, "(no pattern)", NULL, loc);
    diag_attempt *attempt = diag_current_attempt(tracker);
    if (attempt) {
        diag_reason *reason = attempt->reason;
        if (!was_tallied(attempt, site))
            reason = diag_reason_for(tracker, attempt->draft.pattern, site,
                                     site && *site != '\0' ? diag_string("") : text, text);
        set_reason(attempt, reason, loc);
        site = reason ? reason->stats.site : "";
        if (attempt->keeps_text && !diag_set_why(tracker, &attempt->draft, site, text))
            diag_replace_text(tracker, attempt, site, text);
    }
    if (is_stray)
        diag_match_end(tracker, false);
}

bool diag_match_decline_n(diag_tracker *tracker, const char *site, diag_loc loc, const char *text,
                          size_t size) {
    char buffer[DIAG_MAX_REASON_BYTES + 1];
    diag_slice given = diag_slice_of(text, size);
    if (diag_match_wants_text(tracker))
        given = diag_cut_text(buffer, sizeof buffer - 1,
                              diag_copy_what_fits(given, buffer, sizeof buffer));
    decline(tracker, site, loc, given);
    return false;
}

/* The bare format stands for text that is not wanted, or that cannot be formatted. */
bool diag_match_decline_v(diag_tracker *tracker, const char *site, diag_loc loc, const char *format,
                          va_list args) {
    char buffer[DIAG_MAX_REASON_BYTES + 1];
    int error = errno;
    int size = format && diag_match_wants_text(tracker)
                   ? vsnprintf(buffer, sizeof buffer, format, args)
                   : -1;
    errno = error;
    if (size < 0)
        return diag_match_decline_n(tracker, site, loc, format, diag_string(format).size);
    decline(tracker, site, loc, diag_cut_text(buffer, sizeof buffer - 1, (size_t)size));
    return false;
}

bool diag_match_decline(diag_tracker *tracker, const char *site, diag_loc loc, const char *format,
                        ...) {
    DIAG_WITH_ARGS(format, diag_match_decline_v(tracker, site, loc, format, args));
    return false;
}

static bool tally_latest_reason(diag_attempt *attempt) {
    const diag_pattern *pattern = attempt->draft.pattern;
    set_reason(attempt, pattern->latest, (diag_loc){0});
    attempt->tallied_site = attempt->keeps_text ? pattern->latest_site : NULL;
    return attempt->keeps_text;
}

/* It is not inlined, so that the usual decline, which repeats a reason, needs no stack frame. */
static DIAG_NOINLINE bool tally_new_reason(diag_tracker *tracker, const char *site,
                                           const char *reason) {
    diag_attempt *attempt = diag_current_attempt(tracker);
    diag_slice words = diag_string(reason);
    if (!attempt || !site || *site == '\0')
        return diag_match_wants_text(tracker) ||
               diag_match_decline_n(tracker, site, diag_nowhere(), words.bytes, words.size);
    diag_pattern *pattern = attempt->draft.pattern;
    pattern->latest = diag_reason_for(tracker, pattern, site, words, words);
    pattern->latest_site = site;
    pattern->latest_format = reason;
    return tally_latest_reason(attempt);
}

bool diag_match_tally(diag_tracker *tracker, const char *site, const char *reason) {
    diag_attempt *attempt = diag_current_attempt(tracker);
    bool repeats = attempt && site && attempt->draft.pattern->latest_site == site &&
                   attempt->draft.pattern->latest_format == reason;
    return repeats ? tally_latest_reason(attempt) : tally_new_reason(tracker, site, reason);
}

bool diag_match_roll_back(diag_tracker *tracker, const void *culprit, const char *name) {
    diag_attempt *attempt = diag_current_attempt(tracker);
    if (!attempt)
        return false;
    diag_undo_rewrite(tracker, attempt);
    bool is_own = culprit == attempt->draft.subject && !attempt->is_erased;
    /* It is formatted even if it is only counted, since the summary should name the culprit. */
    char text[300] = "rolled back";
    if (name)
        (void)snprintf(text, sizeof text, "rolled back: it %s '%.200s', which could not be handled",
                       is_own || (culprit && culprit == attempt->changed) ? "changed" : "made",
                       name);
    diag_match_decline_n(tracker, NULL, diag_nowhere(), text, strlen(text));
    if (attempt->keeps_text)
        diag_keep_rollback(tracker, attempt, culprit, is_own ? NULL : name);
    return false;
}
