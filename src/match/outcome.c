/* Decides what to keep when an attempt ends or is rolled back.
 *
 * A success clears its subject's declines. A decline is stored under its subject, and is also
 * nested under the outer attempt, which is the attempt that it ran inside. */
#include "match/tracker.h"

/* Files a decline under the outer attempt. If the pattern gave no location, this uses that of its
 * subject, unless the outer attempt already points there. */
static void nest_decline(diag_tracker *tracker, diag_attempt *outer, diag_record record,
                         diag_loc subject_loc) {
    if (!diag_source_of(record.loc) && !diag_loc_equals(subject_loc, outer->subject_loc))
        record.loc = subject_loc;
    diag_nest_record(tracker, &outer->draft, &record);
}

/* Returns true if the attempt's decline belongs in its subject's own list. It does not if the
 * subject was erased. Nor does it if the outer attempt is on the same subject: the attempt is then
 * a helper of that pattern, and is listed only under it. */
static bool is_listed_under_subject(const diag_attempt *attempt, const diag_attempt *outer) {
    bool is_helper = outer && outer->keeps_text && !outer->is_erased &&
                     outer->draft.subject == attempt->draft.subject;
    return !attempt->is_erased && !is_helper;
}

/* Stores the attempt's decline wherever it belongs. `outer` is NULL if no outer attempt keeps
 * text. */
static void keep_decline(diag_tracker *tracker, diag_attempt *attempt, diag_attempt *outer) {
    diag_record *draft = &attempt->draft;
    if (attempt->reason && draft->why && !attempt->reason->varies)
        diag_sample_reason(tracker, attempt->reason,
                           (diag_slice){draft->why->text, draft->why->size});
    if (outer)
        nest_decline(tracker, outer, *draft, attempt->subject_loc);
    if (is_listed_under_subject(attempt, outer))
        diag_store_record(tracker, draft, attempt->subject_loc);
}

/* A skipped attempt stores nothing, but it outdates the same pattern's earlier decline. */
static void remove_earlier_decline(diag_tracker *tracker, const diag_attempt *attempt,
                                   diag_attempt *outer) {
    if (outer)
        diag_remove_nested_record(tracker, &outer->draft, &attempt->draft);
    if (is_listed_under_subject(attempt, outer))
        diag_remove_stored_record(tracker, attempt->draft.subject, attempt->draft.pattern);
}

/* Counts a decline whose text there was no room for. */
static void drop_decline(diag_tracker *tracker, diag_attempt *outer) {
    tracker->run.dropped++;
    if (outer)
        outer->draft.nested_left_out++;
}

/* Stores or drops the result of an attempt that the filters chose, and emits its remark. The remark
 * is begun first, while the draft still has its text. It is emitted last, because a handler may use
 * the tracker. */
static void finish_chosen_attempt(diag_tracker *tracker, diag_attempt *attempt, bool applied) {
    diag_attempt *outer = diag_current_attempt(tracker);
    if (outer && !outer->keeps_text)
        outer = NULL;
    if (!attempt->has_declined)
        attempt->draft.checks = attempt->checks;
    bool has_remark = applied ? tracker->options.remark_applied
                              : tracker->options.remark_missed && !attempt->is_skipped;
    diag_report *remark = has_remark ? diag_begin_remark(tracker, attempt, applied) : NULL;
    if (applied) {
        if (outer) /* the earlier declines of this subject no longer matter */
            diag_remove_nested(tracker, &outer->draft, attempt->draft.subject, DIAG_ABOUT_SUBJECT);
    } else if (attempt->is_skipped) {
        remove_earlier_decline(tracker, attempt, outer);
    } else if (attempt->keeps_text) {
        keep_decline(tracker, attempt, outer);
    } else if (!tracker->options.count_only) {
        drop_decline(tracker, outer);
    }
    if (!diag_is_silent(&attempt->draft)) /* free what did not move into a stored record */
        diag_empty_record(tracker, &attempt->draft);
    if (remark)
        diag_emit(remark);
}

void diag_record_outcome(diag_tracker *tracker, diag_attempt *attempt, bool applied) {
    if (attempt->is_traced)
        diag_release_lineage(tracker, attempt);
    if (applied && !attempt->is_erased) {
        diag_clear_subject(tracker, attempt->draft.subject);
        if (!tracker->options.count_only)
            diag_note_applied(tracker, attempt->draft.subject, attempt->draft.pattern);
    }
    if (attempt->is_chosen)
        finish_chosen_attempt(tracker, attempt, applied);
}

/* If freeing the earlier decline is not enough, all of the subject's declines are removed, so that
 * an outdated one is never shown. */
void diag_set_why_when_full(diag_tracker *tracker, diag_attempt *attempt, const char *site,
                            diag_slice text) {
    diag_record *draft = &attempt->draft;
    const diag_attempt *open = tracker->run.attempts.items;
    size_t depth = tracker->run.attempts.count;
    const diag_attempt *outer = depth > 1 ? &open[depth - 2] : NULL;
    diag_record *earlier = is_listed_under_subject(attempt, outer)
                               ? diag_find_record(tracker, draft->subject, draft->pattern)
                               : NULL;
    if (earlier)
        diag_empty_record(tracker, earlier);
    attempt->keeps_text = earlier && diag_set_why(tracker, draft, site, text);
    if (earlier && !attempt->keeps_text)
        diag_clear_subject(tracker, draft->subject);
}

/* ---- Rolling back ---- */

/* Leaves only the declines of `culprit` nested under the attempt. The copies that are nested
 * already may be incomplete, because an attempt holds a limited number. So they are replaced from
 * the culprit's own list, unless that list is gone or memory is full. */
static void keep_only_culprit(diag_tracker *tracker, diag_attempt *attempt, const void *culprit) {
    diag_record *draft = &attempt->draft;
    diag_remove_nested(tracker, draft, culprit, DIAG_ABOUT_OTHERS);
    const diag_subject *subject = diag_directory_find(&tracker->run.subjects, culprit);
    if (!subject || culprit == draft->subject || tracker->run.is_full)
        return;
    diag_remove_nested(tracker, draft, culprit, DIAG_ABOUT_SUBJECT);
    draft->nested_left_out = 0;
    for (const diag_record *record = subject->first; record; record = record->next)
        nest_decline(tracker, attempt, *record, subject->loc);
}

/* Nests a record under the attempt that says "no pattern exists for 'NAME'". */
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
