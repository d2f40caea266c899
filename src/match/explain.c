/* Turns stored declines into notes and remarks, such as:
 *
 *     note: ToVector declined after 1 check: 100 lanes are too many (lower.c:9)
 *     note: 4 patterns declined and gave no reason: A, B, C and D */
#include "match/tracker.h"

#include <inttypes.h>

enum {
    LISTED_RECORDS = 10,   /* under one subject or attempt */
    LISTED_SUBJECTS = 10,  /* on one line */
    MOST_SILENT_NOTES = 3, /* more declines than this without a reason are folded into one note */
    MOST_NOTES = 48        /* for declines, in one explanation */
};

static const diag_rule applied_rule = {.id = "pattern-applied",
                                       .severity = DIAG_REMARK,
                                       .group = "patterns",
                                       .summary = "A rewrite pattern applied."};
static const diag_rule missed_rule = {.id = "pattern-missed",
                                      .severity = DIAG_REMARK,
                                      .group = "patterns",
                                      .summary = "A rewrite pattern declined."};

/* Appends a text such as "WriteToStore declined after 6 checks: dimension 0 may be out of bounds
 * (lower.c:88)" to `node`, and attaches its parts as values for tools. If the record has no text,
 * the wording comes from `counted`, the counter of its reason, which may be NULL. */
static void describe_decline(diag_report *node, const diag_record *record,
                             const diag_reason *counted) {
    const diag_why *why = record->why;
    const char *site = why ? why->site : counted ? counted->stats.site : "";
    diag_slice reason =
        why ? (diag_slice){why->text, why->size} : diag_string(counted ? counted->stats.text : "");
    if (why && why->kind == DIAG_WHY_NO_PATTERN) {
        diag_append_printf(node, "no pattern exists for '%s'", why->text);
        return;
    }
    if (diag_is_rollback(record)) {
        if (why->rollbacks_left_out > 0)
            diag_append_printf(node, "after %" PRIu32 " more rollback%s, ", why->rollbacks_left_out,
                               diag_plural(why->rollbacks_left_out));
        diag_append_printf(node, "%s matched, but was ", record->pattern->name.bytes);
    } else {
        diag_append_printf(node, "%s declined", record->pattern->name.bytes);
        if (record->checks > 0)
            diag_append_printf(node, " after %" PRIu32 " check%s", record->checks,
                               diag_plural(record->checks));
        diag_append_printf(node, "%s", why || counted ? ": " : " and gave no reason");
    }
    diag_append(node, reason.bytes, reason.size);
    diag_add_value(node, "pattern", DIAG_TEXT_VALUE, record->pattern->name);
    if (why || counted)
        diag_add_value(node, "reason", DIAG_TEXT_VALUE, reason);
    if (*site != '\0') {
        diag_append_printf(node, " (%s)", site);
        diag_add_value(node, "site", DIAG_TEXT_VALUE, diag_string(site));
    }
}

/* Adds a note for one decline, and returns it. `outer` is the record that it is nested in, or NULL.
 * A note with a location is not drawn indented, so such a note names the outer pattern instead. */
static diag_report *add_decline(diag_report *report, const diag_record *record,
                                const diag_record *outer) {
    diag_report *note = diag_note_n(report, record->loc, "", 0);
    if (outer && diag_source_of(record->loc))
        diag_append_printf(note, "for %s, ", outer->pattern->name.bytes);
    describe_decline(note, record, NULL);
    return note;
}

/* The LISTED_RECORDS closest misses among the records offered. They are sorted closest first, and
 * ties keep the order offered. The extra slot takes a record that falls off the end. */
typedef struct shortlist {
    const diag_record *records[LISTED_RECORDS + 1];
    size_t count, offered;
} shortlist;

/* Inserts `record` at its place in the shortlist. */
static void offer_record(shortlist *list, const diag_record *record) {
    size_t at = list->count;
    for (; at > 0 && diag_closeness(list->records[at - 1]) < diag_closeness(record); at--)
        list->records[at] = list->records[at - 1];
    list->records[at] = record;
    list->count += list->count < LISTED_RECORDS;
    list->offered++;
}

/* Divides a list of records into those that get a note each (`listed`) and those that share one
 * (`folded`). Declines with no reason are folded if one subject has more than MOST_SILENT_NOTES of
 * them. The closest of those keeps its own note if it passed a check. */
static void group_records(const diag_record *first, shortlist *listed, shortlist *folded) {
    shortlist silent = {0};
    for (const diag_record *record = first; record; record = record->next)
        if (diag_is_silent(record) &&
            (silent.count == 0 || record->subject == silent.records[0]->subject))
            offer_record(&silent, record);
    const diag_record *closest = silent.offered > MOST_SILENT_NOTES ? silent.records[0] : NULL;
    for (const diag_record *record = first; record; record = record->next) {
        bool is_folded = closest && diag_is_silent(record) && record->subject == closest->subject &&
                         (record != closest || record->checks == 0);
        offer_record(is_folded ? folded : listed, record);
    }
}

/* Adds the one note that names the folded patterns, if there are any. */
static void add_folded(diag_report *report, const shortlist *folded) {
    if (folded->count == 0)
        return;
    diag_report *note = diag_note(report, diag_nowhere(),
                                  "%zu patterns declined and gave no reason: ", folded->offered);
    for (size_t i = 0; i < folded->count; i++) {
        const diag_pattern *pattern = folded->records[i]->pattern;
        diag_append_listed(note, pattern, i, folded->count, folded->offered - folded->count);
        diag_add_value(note, "patterns", DIAG_LIST_ITEM, pattern->name);
    }
}

/* Adds notes for the list of records that starts at `first`, and recursively for their nested
 * records. `outer` is the record that the list is nested in, or NULL.
 *
 * A list uses at most half of `*notes_left`, so that some notes remain for the levels below it.
 * `is_closest` is true along the path of the closest miss, which is followed to its innermost cause
 * even when no notes are left. */
static void add_records(diag_report *report, const diag_record *first, const diag_record *outer,
                        size_t *notes_left, bool is_closest) {
    shortlist listed = {0};
    shortlist folded = {0};
    group_records(first, &listed, &folded);
    size_t count = diag_min(listed.count, diag_max((*notes_left + 1) / 2, is_closest));
    *notes_left -= diag_min(*notes_left, count);
    for (size_t i = 0; i < count; i++) {
        const diag_record *record = listed.records[i];
        add_records(add_decline(report, record, outer), record->nested, record, notes_left,
                    is_closest && i == 0);
    }
    add_folded(report, &folded);
    size_t left = listed.offered - count + (outer ? outer->nested_left_out : 0);
    /* "No pattern exists" is not a decline, so it must not be counted as one. */
    if (count == 0 && left == 1 && first && first->why && first->why->kind == DIAG_WHY_NO_PATTERN)
        add_decline(report, first, outer);
    else if (left > 0)
        diag_note(report, diag_nowhere(), "and %zu more pattern%s declined", left,
                  diag_plural(left));
}

/* Ends an explanation with a warning that reasons may be missing, if that is so. Otherwise, if no
 * decline was `found`, it adds the note `nothing`. */
static void add_caveat(const diag_tracker *tracker, diag_report *report, bool found,
                       const char *nothing) {
    uint64_t dropped = tracker->run.dropped;
    if (tracker->options.count_only)
        diag_note(report, diag_nowhere(), "no reasons were kept: the tracker only counts");
    else if (dropped > 0)
        diag_note(report, diag_nowhere(),
                  "reasons may be missing: the text of %" PRIu64
                  " decline%s was dropped at the memory limit",
                  dropped, diag_plural(dropped));
    else if (!found && (tracker->has_lines || tracker->chosen_patterns.items.count > 0))
        diag_note(report, diag_nowhere(),
                  "no reasons were kept for it: only those of chosen patterns or lines are");
    else if (!found)
        diag_note(report, diag_nowhere(), "%s", nothing);
}

/* Returns the note for a subject that has no declines. Skipped attempts are not stored, so once any
 * pattern has skipped, the note must also be true if every pattern skipped this subject. */
static const char *why_no_declines(const diag_tracker *tracker, const void *subject) {
    if (!tracker->run.has_skips)
        return "no pattern was tried on it since it last changed";
    return diag_last_rewriter(tracker, subject)
               ? "since it last changed, every pattern that was tried is for another kind of "
                 "subject"
               : "every pattern that was tried is for another kind of subject";
}

void diag_match_explain(const diag_tracker *tracker, const void *subject, diag_report *report) {
    if (!tracker)
        return;
    const diag_subject *found = diag_directory_find(&tracker->run.subjects, subject);
    size_t notes_left = MOST_NOTES;
    diag_match_explain_origin(tracker, subject, report);
    if (found)
        add_records(report, found->first, NULL, &notes_left, true);
    add_caveat(tracker, report, found != NULL, why_no_declines(tracker, subject));
}

/* Returns true if the position is in `file`, which may be the last components of a path, or NULL
 * for any file. */
static bool is_in_file(diag_position position, const char *file) {
    return position.file &&
           (!file || diag_path_ends_with(diag_string(position.file), diag_string(file)));
}

bool diag_touches_lines(diag_loc loc, const char *file, uint32_t first, uint32_t last) {
    diag_position start = diag_loc_start(loc, DIAG_UNIT_BYTE);
    return start.line <= last && is_in_file(start, file) &&
           (start.line >= first || diag_loc_end(loc, DIAG_UNIT_BYTE).line >= first);
}

/* Adds the note that points at one subject on a line, and returns it. */
static diag_report *add_subject_note(const diag_tracker *tracker, const diag_subject *subject,
                                     diag_report *report) {
    const diag_pattern *rewriter = diag_last_rewriter(tracker, subject->address);
    if (rewriter)
        return diag_note(report, subject->loc, "%s rewrote this, and no pattern applied after that",
                         rewriter->name.bytes);
    return diag_note(report, subject->loc, "no pattern applied to this%s",
                     tracker->run.has_lost_rewriters ? " since it last changed" : "");
}

size_t diag_match_explain_line(const diag_tracker *tracker, const char *file, uint32_t line,
                               diag_report *report) {
    if (!tracker)
        return 0;
    size_t count = 0;
    size_t notes_left = MOST_NOTES;
    DIAG_EACH (const diag_subject, subject, tracker->run.subjects.items) {
        if (!diag_touches_lines(subject->loc, file, line, line) || ++count > LISTED_SUBJECTS)
            continue;
        /* If the report already points at this subject, the notes go directly under it. */
        bool is_reports_own = count == 1 && diag_loc_equals(subject->loc, diag_report_loc(report));
        diag_report *note = is_reports_own ? report : add_subject_note(tracker, subject, report);
        diag_match_explain_origin(tracker, subject->address, note);
        add_records(note, subject->first, NULL, &notes_left, true);
    }
    if (count > LISTED_SUBJECTS)
        diag_note(report, diag_nowhere(), "and %zu more on this line", count - LISTED_SUBJECTS);
    add_caveat(tracker, report, count > 0,
               tracker->run.has_skips
                   ? "no pattern declined on this line: none was applicable, or one applied"
                   : "no decline stands on this line: no pattern was tried, or one applied");
    return count;
}

/* Returns true if the subject already has a decline from this pattern, with the same site and
 * text. */
static bool repeats_kept_decline(const diag_tracker *tracker, const diag_attempt *attempt) {
    const diag_record *kept =
        diag_find_record(tracker, attempt->draft.subject, attempt->draft.pattern);
    if (!kept || !attempt->keeps_text || attempt->is_erased)
        return false;
    const diag_why *a = kept->why;
    const diag_why *b = attempt->draft.why;
    return a && b
               ? a->site == b->site && a->size == b->size && memcmp(a->text, b->text, a->size) == 0
               : a == b;
}

diag_report *diag_begin_remark(const diag_tracker *tracker, const diag_attempt *attempt,
                               bool applied) {
    diag_engine *engine = tracker->plugin.engine;
    if (applied)
        return diag_report_begin(engine, &applied_rule, attempt->subject_loc, "%s applied",
                                 attempt->draft.pattern->name.bytes);
    if (repeats_kept_decline(tracker, attempt))
        return NULL;
    diag_report *remark =
        diag_begin_n(engine, DIAG_REMARK, &missed_rule, attempt->subject_loc, "", 0);
    describe_decline(remark, &attempt->draft, attempt->reason);
    if (diag_source_of(attempt->draft.loc))
        diag_label(remark, attempt->draft.loc, "because of this");
    return remark;
}
