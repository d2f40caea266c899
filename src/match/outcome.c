/* What an attempt leaves behind: its reason's text, and its record under its subject or under the
 * attempt that it was in. */
#include "match/tracker.h"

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
static void record_chosen(diag_tracker *tracker, diag_attempt *attempt, bool applied) {
    diag_attempt *outer = diag_current_attempt(tracker);
    if (outer && !outer->keeps_text)
        outer = NULL;
    if (!attempt->has_declined)
        attempt->draft.checks = attempt->checks;
    bool has_remark = applied ? tracker->options.remark_applied : tracker->options.remark_missed;
    diag_report *remark = has_remark ? diag_begin_remark(tracker, attempt, applied) : NULL;
    if (applied && outer)
        diag_unnest_subject(tracker, &outer->draft, attempt->draft.subject, true);
    else if (!applied && attempt->keeps_text)
        keep_decline(tracker, attempt, outer);
    else if (!applied && !tracker->options.count_only)
        drop_decline(tracker, outer);
    if (!diag_is_silent(&attempt->draft)) /* it was not stored */
        diag_empty_record(tracker, &attempt->draft);
    if (remark)
        diag_emit(remark);
}

void diag_record_outcome(diag_tracker *tracker, diag_attempt *attempt, bool applied) {
    if (applied && !attempt->is_erased)
        diag_clear_subject(tracker, attempt->draft.subject);
    if (attempt->is_traced)
        diag_set_lineage(tracker, &attempt->lineage, (diag_lineage){0});
    if (attempt->is_chosen)
        record_chosen(tracker, attempt, applied);
}

/* The decline that this one will replace gives up its room. If that is not enough, the subject's
 * declines go, so that an outdated one is never shown. */
void diag_replace_text(diag_tracker *tracker, diag_attempt *attempt, const char *site,
                       diag_slice text) {
    diag_record *draft = &attempt->draft;
    const diag_attempt *open = tracker->run.attempts.items;
    size_t depth = tracker->run.attempts.count;
    const diag_attempt *outer = depth > 1 ? &open[depth - 2] : NULL;
    diag_record *earlier = is_listed_at_subject(attempt, outer)
                               ? diag_find_record(tracker, draft->subject, draft->pattern)
                               : NULL;
    if (earlier)
        diag_empty_record(tracker, earlier);
    attempt->keeps_text = earlier && diag_set_why(tracker, draft, site, text);
    if (earlier && !attempt->keeps_text)
        diag_clear_subject(tracker, draft->subject);
}

/* ---- Rolling back ---- */

/* Leaves under the attempt only the declines of its culprit. Some that are nested there may have
 * been crowded out, so they serve only if the culprit was forgotten or memory is short. */
static void keep_only_culprit(diag_tracker *tracker, diag_attempt *attempt, const void *culprit) {
    diag_record *draft = &attempt->draft;
    diag_unnest_subject(tracker, draft, culprit, false);
    const diag_subject *subject = diag_directory_find(&tracker->run.subjects, culprit);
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

void diag_keep_rollback(diag_tracker *tracker, diag_attempt *attempt, const void *culprit,
                        const char *name) {
    attempt->draft.why->kind = DIAG_WHY_ROLLED_BACK;
    if (culprit)
        keep_only_culprit(tracker, attempt, culprit);
    if (culprit && name && !attempt->draft.nested && attempt->draft.nested_left_out == 0)
        nest_no_pattern(tracker, attempt, culprit, name);
}
