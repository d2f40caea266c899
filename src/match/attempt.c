/* Attempts as they happen: beginning, declining and ending. */
#include "match/tracker.h"

static diag_attempt *current_attempt(const diag_tracker *tracker) {
    return tracker ? tracker->run.current : NULL;
}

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

/* Hashing a name costs as much as all the rest of a counted attempt, so its address is a hint. */
static diag_pattern *pattern_at(diag_tracker *tracker, diag_slice name) {
    size_t slot =
        diag_hash_number(0, (uintptr_t)name.bytes) % DIAG_COUNT_OF(tracker->run.recent_patterns);
    diag_pattern **recent = &tracker->run.recent_patterns[slot];
    if (!*recent || !diag_slice_equals((*recent)->name, name))
        *recent = diag_pattern_named(tracker, name);
    return *recent;
}

/* False if the attempt is past the limit. */
static bool make_room_for_attempt(diag_tracker *tracker) {
    diag_array *attempts = &tracker->run.attempts;
    if (attempts->count < attempts->capacity)
        return true;
    if (tracker->run.attempts_past_limit > 0 ||
        !diag_array_push(&tracker->count_budget.heap, attempts, sizeof(diag_attempt)))
        return false;
    attempts->count--;
    return true;
}

void diag_match_begin_n(diag_tracker *tracker, const char *pattern, size_t size,
                        const void *subject, diag_loc loc) {
    if (!tracker)
        return;
    diag_pattern *named = pattern_at(tracker, pattern && size > 0 ? (diag_slice){pattern, size}
                                                                  : diag_string("(unnamed)"));
    named->stats.tried++;
    const diag_attempt *outer = current_attempt(tracker);
    bool chosen = (outer && outer->is_chosen) || is_chosen(tracker, named, loc);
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
    attempt->reason = NULL;
    attempt->tallied_site = NULL;
    attempt->checks = 0;
    attempt->has_declined = attempt->is_erased = false;
    attempt->is_chosen = chosen;
    /* When memory is full, a record that is there already can still be replaced. */
    attempt->keeps_text = chosen && !tracker->options.count_only &&
                          (!tracker->run.is_full || diag_find_record(tracker, subject, named));
}

void diag_match_begin(diag_tracker *tracker, const char *pattern, const void *subject,
                      diag_loc loc) {
    if (tracker)
        diag_match_begin_n(tracker, pattern, diag_string(pattern).size, subject, loc);
}

/* ---- Ending ---- */

/* An attempt inside another on the same subject is its helper, and is listed under it alone. */
static void keep_decline(diag_tracker *tracker, diag_attempt *attempt, diag_attempt *outer) {
    diag_record *draft = &attempt->draft;
    if (attempt->reason && draft->why && !attempt->reason->varies)
        diag_sample_reason(tracker, attempt->reason,
                           (diag_slice){draft->why->text, draft->why->size});
    if (outer) {
        diag_record nested = *draft;
        if (!diag_source_of(nested.loc) &&
            !diag_loc_equals(attempt->subject_loc, outer->subject_loc))
            nested.loc = attempt->subject_loc;
        diag_nest_record(tracker, &outer->draft, &nested);
    }
    bool is_helper = outer && !outer->is_erased && outer->draft.subject == draft->subject;
    if (!attempt->is_erased && !is_helper)
        diag_store_record(tracker, draft, attempt->subject_loc);
}

/* The remark is emitted last, since a handler may use the tracker. */
static void record_outcome(diag_tracker *tracker, diag_attempt *attempt, bool applied) {
    diag_attempt *outer = current_attempt(tracker);
    if (outer && !outer->keeps_text)
        outer = NULL;
    if (!attempt->has_declined)
        attempt->draft.checks = attempt->checks;
    diag_report *remark = diag_begin_remark(tracker, attempt, applied);
    if (applied && outer)
        diag_unnest_subject(tracker, &outer->draft, attempt->draft.subject);
    else if (!applied && attempt->keeps_text)
        keep_decline(tracker, attempt, outer);
    else if (!applied && !tracker->options.count_only)
        tracker->run.dropped++;
    diag_empty_record(tracker, &attempt->draft);
    if (remark)
        diag_emit(remark);
}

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
    diag_attempt *attempt = current_attempt(tracker);
    if (tracker)
        pop_attempt(tracker);
    if (!attempt)
        return applied;
    diag_pattern_stats *stats = &attempt->draft.pattern->stats;
    if (applied) {
        stats->applied++;
        if (!attempt->is_erased)
            diag_clear_subject(tracker, attempt->draft.subject);
    } else {
        stats->declined++;
        if (attempt->reason)
            attempt->reason->stats.count++;
        else if (!attempt->has_declined)
            stats->unexplained++;
    }
    const diag_tracker_options *options = &tracker->options;
    if (attempt->is_chosen &&
        (!options->count_only || options->remark_applied || options->remark_missed))
        record_outcome(tracker, attempt, applied);
    return applied;
}

void diag_match_forget(diag_tracker *tracker, const void *subject) {
    if (!tracker)
        return;
    DIAG_ITEMS (diag_attempt, attempt, tracker->run.attempts)
        attempt->is_erased |= attempt->draft.subject == subject;
    diag_clear_subject(tracker, subject);
}

/* ---- Declining ---- */

bool diag_match_wants_text(const diag_tracker *tracker) {
    const diag_attempt *attempt = current_attempt(tracker);
    return attempt ? attempt->keeps_text
                   : tracker && !tracker->options.count_only && diag_match_depth(tracker) == 0;
}

bool diag_match_passed(diag_tracker *tracker) {
    diag_attempt *attempt = current_attempt(tracker);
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

/* When memory is full, the decline that this one will replace gives up its room. If that is not
 * enough, the subject's declines go, so that an outdated one is never shown. */
static void keep_text(diag_tracker *tracker, diag_attempt *attempt, diag_slice text) {
    diag_record *draft = &attempt->draft;
    const char *site = attempt->reason ? attempt->reason->stats.site : "";
    if (diag_set_why(tracker, draft, site, text))
        return;
    diag_record *earlier = diag_find_record(tracker, draft->subject, draft->pattern);
    if (earlier)
        diag_empty_record(tracker, earlier);
    attempt->keeps_text = earlier && diag_set_why(tracker, draft, site, text);
    if (earlier && !attempt->keeps_text)
        diag_clear_subject(tracker, draft->subject);
}

/* A decline outside any attempt is a whole attempt of its own. */
static void decline(diag_tracker *tracker, const char *site, diag_loc loc,
                           diag_message message) {
    bool is_stray = diag_match_depth(tracker) == 0;
    if (is_stray)
        diag_match_begin(tracker, "(no pattern)", NULL, loc);
    diag_attempt *attempt = current_attempt(tracker);
    if (attempt) {
        char buffer[DIAG_MAX_REASON_BYTES + 1];
        diag_slice text = attempt->keeps_text ? diag_cut_text(buffer, sizeof buffer - 1, message)
                          : message.args      ? diag_string(message.text.bytes)
                                              : message.text;
        bool is_tallied = site && site == attempt->tallied_site;
        set_reason(attempt,
                   is_tallied ? attempt->reason
                              : diag_reason_for(tracker, attempt->draft.pattern, site, text),
                   loc);
        if (attempt->keeps_text)
            keep_text(tracker, attempt, text);
    }
    if (is_stray)
        diag_match_end(tracker, false);
}

bool diag_match_decline(diag_tracker *tracker, const char *site, diag_loc loc, const char *format,
                        ...) {
    DIAG_WITH_ARGS(format, decline(tracker, site, loc, diag_formatted(format, &args)));
    return false;
}

bool diag_match_decline_v(diag_tracker *tracker, const char *site, diag_loc loc, const char *format,
                          va_list args) {
    DIAG_WITH_MESSAGE(format, args, decline(tracker, site, loc, message));
    return false;
}

bool diag_match_decline_n(diag_tracker *tracker, const char *site, diag_loc loc, const char *text,
                          size_t size) {
    decline(tracker, site, loc, diag_verbatim(text, size));
    return false;
}

bool diag_match_tally(diag_tracker *tracker, const char *site, const char *reason) {
    diag_attempt *attempt = current_attempt(tracker);
    if (!attempt || !site || *site == '\0')
        return diag_match_wants_text(tracker) ||
               diag_match_decline_n(tracker, site, diag_nowhere(), reason,
                                    diag_string(reason).size);
    diag_pattern *pattern = attempt->draft.pattern;
    if (pattern->latest_site != site) {
        pattern->latest = diag_reason_for(tracker, pattern, site, diag_string(reason));
        pattern->latest_site = site;
    }
    set_reason(attempt, pattern->latest, (diag_loc){0});
    attempt->tallied_site = attempt->keeps_text ? site : NULL;
    return attempt->keeps_text;
}
