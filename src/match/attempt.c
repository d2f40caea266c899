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

/* Hashing a name costs as much as all the rest of a counted attempt, so its address is a hint. */
static diag_pattern *pattern_at(diag_tracker *tracker, diag_slice name) {
    size_t slot = diag_hash_address(name.bytes) % DIAG_COUNT_OF(tracker->run.recent_patterns);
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
    if (tracker)
        diag_match_begin_n(tracker, pattern, diag_string(pattern).size, subject, loc);
}

/* ---- Ending ---- */

/* It stands at its own subject if that is elsewhere, and it blames nothing else. */
static void nest_decline(diag_tracker *tracker, diag_attempt *outer, diag_record record,
                         diag_loc subject_loc) {
    if (!diag_source_of(record.loc) && !diag_loc_equals(subject_loc, outer->subject_loc))
        record.loc = subject_loc;
    diag_nest_record(tracker, &outer->draft, &record);
}

/* An attempt inside another on the same subject is its helper, and is listed under it alone. */
static bool is_listed_at_subject(const diag_attempt *attempt, const diag_attempt *outer) {
    bool is_helper = outer && outer->keeps_text && !outer->is_erased &&
                     outer->draft.subject == attempt->draft.subject;
    return !attempt->is_erased && !is_helper;
}

static void keep_decline(diag_tracker *tracker, diag_attempt *attempt, diag_attempt *outer) {
    diag_record *draft = &attempt->draft;
    if (attempt->reason && draft->why && !attempt->reason->varies)
        diag_sample_reason(tracker, attempt->reason,
                           (diag_slice){draft->why->text, draft->why->size});
    if (outer)
        nest_decline(tracker, outer, *draft, attempt->subject_loc);
    if (is_listed_at_subject(attempt, outer))
        diag_store_record(tracker, draft, attempt->subject_loc);
}

static void drop_decline(diag_tracker *tracker, diag_attempt *outer) {
    tracker->run.dropped++;
    if (outer)
        outer->draft.nested_left_out++;
}

/* The remark is emitted last, since a handler may use the tracker. */
static void record_outcome(diag_tracker *tracker, diag_attempt *attempt, bool applied) {
    diag_attempt *outer = diag_current_attempt(tracker);
    if (outer && !outer->keeps_text)
        outer = NULL;
    if (!attempt->has_declined)
        attempt->draft.checks = attempt->checks;
    diag_report *remark = diag_begin_remark(tracker, attempt, applied);
    if (applied && outer)
        diag_unnest_subject(tracker, &outer->draft, attempt->draft.subject, true);
    else if (!applied && attempt->keeps_text)
        keep_decline(tracker, attempt, outer);
    else if (!applied && !tracker->options.count_only)
        drop_decline(tracker, outer);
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
    diag_attempt *attempt = diag_current_attempt(tracker);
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
    if (attempt->is_traced)
        diag_set_lineage(tracker, &attempt->lineage, (diag_lineage){0});
    if (attempt->is_chosen)
        record_outcome(tracker, attempt, applied);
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

/* When memory is full, the decline that this one will replace gives up its room. If that is not
 * enough, the subject's declines go, so that an outdated one is never shown. */
static void keep_text(diag_tracker *tracker, diag_attempt *attempt, diag_slice text) {
    diag_record *draft = &attempt->draft;
    const char *site = attempt->reason ? attempt->reason->stats.site : "";
    if (diag_set_why(tracker, draft, site, text))
        return;
    const diag_attempt *outer = attempt != tracker->run.attempts.items ? attempt - 1 : NULL;
    diag_record *earlier = is_listed_at_subject(attempt, outer)
                               ? diag_find_record(tracker, draft->subject, draft->pattern)
                               : NULL;
    if (earlier)
        diag_empty_record(tracker, earlier);
    attempt->keeps_text = earlier && diag_set_why(tracker, draft, site, text);
    if (earlier && !attempt->keeps_text)
        diag_clear_subject(tracker, draft->subject);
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
        if (attempt->keeps_text)
            keep_text(tracker, attempt, text);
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

bool diag_match_tally(diag_tracker *tracker, const char *site, const char *reason) {
    diag_attempt *attempt = diag_current_attempt(tracker);
    if (!attempt || !site || *site == '\0')
        return diag_match_wants_text(tracker) ||
               diag_match_decline_n(tracker, site, diag_nowhere(), reason,
                                    diag_string(reason).size);
    diag_pattern *pattern = attempt->draft.pattern;
    if (pattern->latest_site != site || pattern->latest_format != reason) {
        diag_slice words = diag_string(reason);
        pattern->latest = diag_reason_for(tracker, pattern, site, words, words);
        pattern->latest_site = site;
        pattern->latest_format = reason;
    }
    set_reason(attempt, pattern->latest, (diag_loc){0});
    attempt->tallied_site = attempt->keeps_text ? site : NULL;
    return attempt->keeps_text;
}

/* ---- Rolling back ---- */

/* Leaves under the attempt only the declines of its culprit. Some that are nested there may have
 * been crowded out, so they serve only if the culprit was forgotten or memory is short. */
static void keep_only_culprit(diag_tracker *tracker, diag_attempt *attempt, const void *culprit) {
    diag_record *draft = &attempt->draft;
    diag_unnest_subject(tracker, draft, culprit, false);
    const diag_subject *subject = diag_find_subject(tracker, culprit);
    if (!subject || culprit == draft->subject || tracker->run.is_full)
        return;
    diag_unnest_subject(tracker, draft, culprit, true);
    draft->nested_left_out = 0;
    for (const diag_record *record = subject->first; record; record = record->next)
        nest_decline(tracker, attempt, *record, subject->loc);
}

static void nest_no_pattern(diag_tracker *tracker, diag_attempt *attempt, const void *culprit,
                            const char *name) {
    diag_record root = {.pattern = attempt->draft.pattern, .subject = culprit};
    if (!diag_set_why(tracker, &root, "",
                      diag_slice_of(name, diag_min(strlen(name), DIAG_MAX_REASON_BYTES))))
        return;
    root.why->kind = DIAG_WHY_NO_PATTERN;
    diag_nest_record(tracker, &attempt->draft, &root);
    diag_empty_record(tracker, &root);
}

bool diag_match_roll_back(diag_tracker *tracker, const void *culprit, const char *name) {
    diag_attempt *attempt = diag_current_attempt(tracker);
    if (!attempt)
        return false;
    bool is_own = culprit == attempt->draft.subject && !attempt->is_erased;
    /* It is formatted even if it is only counted, since the summary should name the culprit. */
    char text[300] = "rolled back";
    if (name)
        (void)snprintf(text, sizeof text, "rolled back: it %s '%.200s', which could not be handled",
                       is_own || (culprit && culprit == attempt->changed) ? "changed" : "made",
                       name);
    diag_match_decline_n(tracker, NULL, diag_nowhere(), text, strlen(text));
    if (!attempt->keeps_text)
        return false;
    attempt->draft.why->kind = DIAG_WHY_ROLLED_BACK;
    if (culprit)
        keep_only_culprit(tracker, attempt, culprit);
    if (culprit && name && !is_own && !attempt->draft.nested && attempt->draft.nested_left_out == 0)
        nest_no_pattern(tracker, attempt, culprit, name);
    return false;
}
