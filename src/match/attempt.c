/* The calls that a driver and its patterns make during an attempt: begin, decline and end.
 *
 * Open attempts form a stack. Each one collects its reason in a draft record, which outcome.c
 * stores when the attempt ends. These calls run for every pattern on every subject, so the common
 * cases allocate nothing and hash no text. */
#include "match/tracker.h"

#include <errno.h>

size_t diag_match_depth(const diag_tracker *tracker) {
    return tracker ? tracker->run.attempts.count + tracker->run.attempts_past_limit : 0;
}

/* ---- Beginning ---- */

/* Returns true if an attempt passes the filters that diag_tracker_keep_pattern and
 * diag_tracker_keep_lines set. */
static bool is_chosen(const diag_tracker *tracker, const diag_pattern *pattern, diag_loc loc) {
    const diag_names *chosen = &tracker->chosen_patterns;
    return (chosen->items.count == 0 || diag_find_name(chosen, pattern->name)) &&
           (!tracker->has_lines ||
            diag_touches_lines(loc, tracker->chosen_file, tracker->first_line, tracker->last_line));
}

/* Returns the counts for the pattern called `name`. A `size` of DIAG_NONE means that the name ends
 * in a NUL.
 *
 * Hashing the name, or even measuring it, would cost as much as the rest of the attempt. A caller
 * usually passes the same pointer each time, so a cache indexed by that pointer is tried first. The
 * text is still compared, because the caller may have reused the buffer for another name. */
static diag_pattern *find_pattern_cached(diag_tracker *tracker, const char *name, size_t size) {
    size_t slot = diag_hash_address(name) % DIAG_COUNT_OF(tracker->run.recent_patterns);
    diag_pattern **recent = &tracker->run.recent_patterns[slot];
    if (!*recent ||
        !(size == DIAG_NONE ? strcmp((*recent)->name.bytes, name) == 0
                            : diag_slice_equals((*recent)->name, (diag_slice){name, size})))
        *recent = diag_find_or_add_pattern(
            tracker, (diag_slice){name, size == DIAG_NONE ? strlen(name) : size});
    return *recent;
}

/* Makes sure that the stack has room for one more attempt. Returns false at the memory limit, and
 * also inside an attempt that could not be stored. */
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

/* Counts the try, decides how much to record about it, and pushes a new attempt on the stack.
 * diag_match_begin passes DIAG_NONE as `size`, for a name that ends in a NUL. */
void diag_match_begin_n(diag_tracker *tracker, const char *pattern, size_t size,
                        const void *subject, diag_loc loc) {
    if (!tracker)
        return;
    diag_pattern *named = find_pattern_cached(tracker, pattern ? pattern : "", pattern ? size : 0);
    named->stats.tried++;
    const diag_attempt *outer = diag_current_attempt(tracker);
    /* An attempt inside a chosen one is chosen too, since it is part of that explanation. */
    bool chosen =
        !tracker->only_counts && ((outer && outer->is_chosen) || is_chosen(tracker, named, loc));
    if (!make_room_for_attempt(
            tracker)) { /* only track the depth, so that the ends still pair up */
        tracker->run.attempts_past_limit++;
        tracker->run.current = NULL;
        return;
    }
    diag_attempt *attempt =
        (diag_attempt *)tracker->run.attempts.items + tracker->run.attempts.count++;
    tracker->run.current = attempt;
    /* This is the hot path, so each field is written once, without zeroing the struct first. */
    attempt->draft = (diag_record){.pattern = named, .subject = subject};
    attempt->subject_loc = loc;
    attempt->lineage = (diag_lineage){0};
    attempt->reason = NULL;
    attempt->tallied_site = NULL;
    attempt->changed = NULL;
    attempt->checks = 0;
    attempt->has_declined = attempt->is_skipped = attempt->is_erased = attempt->is_traced = false;
    attempt->is_chosen = chosen;
    /* When memory is full, text is kept only if it can replace an earlier decline. */
    attempt->keeps_text = chosen && !tracker->options.count_only &&
                          (!tracker->run.is_full || diag_find_record(tracker, subject, named));
}

void diag_match_begin(diag_tracker *tracker, const char *pattern, const void *subject,
                      diag_loc loc) {
    diag_match_begin_n(tracker, pattern, DIAG_NONE, subject, loc);
}

/* ---- Ending ---- */

/* Removes the innermost attempt, if there is one, and makes the next one current. The removed
 * attempt stays readable until another one begins. */
static void pop_attempt(diag_tracker *tracker) {
    diag_array *attempts = &tracker->run.attempts;
    if (tracker->run.attempts_past_limit > 0)
        tracker->run.attempts_past_limit--;
    else if (attempts->count > 0)
        attempts->count--;
    bool is_inside = attempts->count > 0 && tracker->run.attempts_past_limit == 0;
    tracker->run.current = is_inside ? (diag_attempt *)attempts->items + attempts->count - 1 : NULL;
}

/* Pops the attempt and counts its result. A decline that is only counted needs nothing more. */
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

/* Open attempts on the subject are marked, so that they store nothing under its address when they
 * end. */
void diag_match_forget(diag_tracker *tracker, const void *subject) {
    if (!tracker)
        return;
    diag_forget_lineage(tracker, subject);
    DIAG_ITEMS (diag_attempt, attempt, tracker->run.attempts)
        attempt->is_erased |= attempt->draft.subject == subject;
    diag_clear_subject(tracker, subject);
}

/* ---- Declining ---- */

/* Outside any attempt the text is wanted too, because it is kept under "(no pattern)". */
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

/* Notes that the attempt declines for `reason`, after the checks that it has passed so far. */
static void set_reason(diag_attempt *attempt, diag_reason *reason, diag_loc loc) {
    attempt->reason = reason;
    attempt->tallied_site = NULL;
    attempt->has_declined = true;
    attempt->is_skipped = false;
    attempt->draft.checks = attempt->checks;
    attempt->draft.loc = loc;
}

/* Returns true if diag_match_tally has just chosen the counter for a decline at `site`. The macros
 * name the site twice, and a compiler need not give the two literals one address. */
static bool was_tallied(const diag_attempt *attempt, const char *site) {
    const char *tallied = attempt->tallied_site;
    return site && tallied && (site == tallied || strcmp(site, tallied) == 0);
}

/* Sets the reason of the current attempt, and stores `text` if the attempt keeps text. A decline
 * outside any attempt is wrapped in an attempt of the pattern "(no pattern)". */
static void decline(diag_tracker *tracker, const char *site, diag_loc loc, diag_slice text) {
    bool is_outside_attempts = diag_match_depth(tracker) == 0;
    if (is_outside_attempts)
        diag_match_begin(tracker, "(no pattern)", NULL, loc);
    diag_attempt *attempt = diag_current_attempt(tracker);
    if (attempt) {
        diag_reason *reason = attempt->reason;
        /* Reasons are counted by their site, or by their text if they have no site. */
        if (!was_tallied(attempt, site))
            reason = diag_reason_for(tracker, attempt->draft.pattern, site,
                                     site && *site != '\0' ? diag_string("") : text, text);
        set_reason(attempt, reason, loc);
        site = reason ? reason->stats.site : "";
        if (attempt->keeps_text && !diag_set_why(tracker, &attempt->draft, site, text))
            diag_set_why_when_full(tracker, attempt, site, text);
    }
    if (is_outside_attempts)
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

/* If the text is not wanted, or formatting fails, the format itself serves as the text. */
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

/* Gives the attempt the reason that its pattern has cached. Returns true if the text is wanted. */
static bool tally_latest_reason(diag_attempt *attempt) {
    const diag_pattern *pattern = attempt->draft.pattern;
    set_reason(attempt, pattern->latest, (diag_loc){0});
    attempt->tallied_site = attempt->keeps_text ? pattern->latest_site : NULL;
    return attempt->keeps_text;
}

/* The slow path of diag_match_tally: looks the reason up, and caches it in the pattern. It is not
 * inlined, so that the fast path needs no stack frame. */
static DIAG_NOINLINE bool tally_new_reason(diag_tracker *tracker, const char *site,
                                           const char *reason) {
    diag_attempt *attempt = diag_current_attempt(tracker);
    diag_slice words = diag_string(reason);
    /* With nothing to cache by, leave it all to the call that brings the text, or else decline now.
     */
    if (!attempt || !site || *site == '\0')
        return diag_match_wants_text(tracker) ||
               diag_match_decline_n(tracker, site, diag_nowhere(), words.bytes, words.size);
    diag_pattern *pattern = attempt->draft.pattern;
    pattern->latest = diag_reason_for(tracker, pattern, site, words, words);
    pattern->latest_site = site;
    pattern->latest_format = reason;
    return tally_latest_reason(attempt);
}

/* A pattern usually declines for the same reason as last time, which two pointer comparisons
 * detect. */
bool diag_match_tally(diag_tracker *tracker, const char *site, const char *reason) {
    diag_attempt *attempt = diag_current_attempt(tracker);
    bool repeats = attempt && site && attempt->draft.pattern->latest_site == site &&
                   attempt->draft.pattern->latest_format == reason;
    return repeats ? tally_latest_reason(attempt) : tally_new_reason(tracker, site, reason);
}

bool diag_match_skip(diag_tracker *tracker) {
    diag_attempt *attempt = diag_current_attempt(tracker);
    if (!attempt)
        return false;
    diag_pattern *pattern = attempt->draft.pattern;
    if (!pattern->not_applicable) {
        diag_slice words = DIAG_LITERAL("not applicable");
        pattern->not_applicable = diag_reason_for(tracker, pattern, NULL, words, words);
    }
    set_reason(attempt, pattern->not_applicable, (diag_loc){0});
    attempt->is_skipped = tracker->run.has_skips = true;
    return false;
}

bool diag_match_roll_back(diag_tracker *tracker, const void *culprit, const char *name) {
    diag_attempt *attempt = diag_current_attempt(tracker);
    if (!attempt)
        return false;
    diag_undo_rewrite(tracker, attempt);
    bool is_own = culprit == attempt->draft.subject && !attempt->is_erased;
    /* Format the text even if the tracker only counts, because the summary names the culprit. */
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
