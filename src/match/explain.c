/* Declines as notes and remarks. */
#include "match/tracker.h"

#include <diag/policy.h>
#include <inttypes.h>

enum { LISTED_RECORDS = 10, LISTED_SUBJECTS = 10 };

static const diag_rule applied_rule = {.id = "pattern-applied",
                                       .severity = DIAG_REMARK,
                                       .group = "patterns",
                                       .summary = "A rewrite pattern applied."};
static const diag_rule missed_rule = {.id = "pattern-missed",
                                      .severity = DIAG_REMARK,
                                      .group = "patterns",
                                      .summary = "A rewrite pattern declined."};

typedef struct description {
    const diag_record *record;
    diag_slice text;
    const diag_record *outer; /* to be named, or NULL */
} description;

/* "WriteToStore declined after 6 checks: dimension 0 may be out of bounds (lower.c:88)" */
static void print_description(diag_text *out, const description *what) {
    const diag_record *record = what->record;
    if (what->outer)
        diag_text_printf(out, "for %s, ", what->outer->pattern->name.bytes);
    diag_text_printf(out, "%s declined", record->pattern->name.bytes);
    if (record->checks > 0)
        diag_text_printf(out, " after %" PRIu32 " check%s", record->checks,
                         diag_plural(record->checks));
    diag_put_string(out, record->site ? ": " : " and gave no reason");
    diag_put(out, what->text);
    if (record->site && *record->site != '\0')
        diag_text_printf(out, " (%s)", record->site);
}

/* Not through diag_show: that would use up the slots that the host was promised. */
static diag_report *add_description(diag_report *report, description what) {
    char buffer[256];
    diag_text text =
        diag_text_make(buffer, sizeof buffer, diag_arena_of(report)->heap, (diag_writer){0});
    print_description(&text, &what);
    diag_report *note = diag_note_n(report, what.record->loc, text.bytes, text.size);
    diag_text_free(&text);
    return note;
}

/* The closest miss after `previous`: the most checks, then the order tried. */
static const diag_record *next_closest(const diag_record *first, const diag_record *previous) {
    const diag_record *closest = NULL;
    bool is_after_previous = false;
    for (const diag_record *record = first; record; record = record->next) {
        bool is_left = !previous || record->checks < previous->checks ||
                       (record->checks == previous->checks && is_after_previous);
        if (is_left && (!closest || record->checks > closest->checks))
            closest = record;
        is_after_previous |= record == previous;
    }
    return closest;
}

/* Recurses no deeper than DIAG_MAX_NESTED_DEPTH. A note with a location of its own is not drawn
 * indented, so it names the attempt that needed it. */
static void add_records(diag_report *report, const diag_record *first, const diag_record *outer) {
    size_t left = outer ? outer->nested_left_out : 0;
    for (const diag_record *record = first; record; record = record->next)
        left++;
    const diag_record *record = NULL;
    for (size_t i = 0; i < LISTED_RECORDS && diag_arena_of(report); i++, left--) {
        record = next_closest(first, record);
        if (!record)
            break;
        description what = {record, diag_record_text(record),
                            diag_source_of(record->loc) ? outer : NULL};
        add_records(add_description(report, what), record->nested, record);
    }
    if (left > 0)
        diag_note(report, diag_nowhere(), "and %zu more pattern%s declined", left,
                  diag_plural(left));
}

/* Says what may be missing, or else, if nothing was `found`, that nothing is. */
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
    else if (!found && (tracker->has_lines || tracker->chosen_patterns.count > 0))
        diag_note(report, diag_nowhere(),
                  "no reasons were kept for it: only those of chosen patterns or lines are");
    else if (!found)
        diag_note(report, diag_nowhere(), "%s", nothing);
}

void diag_match_explain(const diag_tracker *tracker, const void *subject, diag_report *report) {
    if (!tracker)
        return;
    const diag_subject *found = diag_find_subject(tracker, subject);
    if (found)
        add_records(report, found->records, NULL);
    add_caveat(tracker, report, found != NULL, "no pattern was tried on it since it last changed");
}

static bool is_in_file(diag_position position, const char *file) {
    return position.file &&
           (!file || diag_path_ends_with(diag_string(position.file), diag_string(file)));
}

bool diag_touches_lines(diag_loc loc, const char *file, uint32_t first, uint32_t last) {
    diag_position start = diag_loc_start(loc, DIAG_UNIT_BYTE);
    return start.line <= last && is_in_file(start, file) &&
           (start.line >= first || diag_loc_end(loc, DIAG_UNIT_BYTE).line >= first);
}

size_t diag_match_explain_line(const diag_tracker *tracker, const char *file, uint32_t line,
                               diag_report *report) {
    if (!tracker)
        return 0;
    size_t count = 0;
    DIAG_EACH (const diag_subject, subject, tracker->run.subjects) {
        if (!diag_touches_lines(subject->loc, file, line, line) || ++count > LISTED_SUBJECTS)
            continue;
        bool is_reports_own = count == 1 && diag_loc_equals(subject->loc, diag_report_loc(report));
        add_records(is_reports_own ? report
                                   : diag_note(report, subject->loc, "no pattern applied to this"),
                    subject->records, NULL);
    }
    if (count > LISTED_SUBJECTS)
        diag_note(report, diag_nowhere(), "and %zu more on this line", count - LISTED_SUBJECTS);
    add_caveat(tracker, report, count > 0,
               "no decline stands on this line: no pattern was tried, or one applied");
    return count;
}

void diag_remark_applied(diag_engine *engine, const diag_attempt *attempt) {
    diag_emit(diag_report_begin(engine, &applied_rule, attempt->subject_loc, "%s applied",
                                attempt->pattern->name.bytes));
}

void diag_remark_missed(diag_engine *engine, const diag_attempt *attempt, diag_slice text) {
    if (!diag_rule_is_enabled(engine, &missed_rule, attempt->subject_loc))
        return;
    if (!attempt->keeps_text && attempt->reason)
        text = diag_string(attempt->reason->stats.text);
    diag_text message = {.heap = &engine->heap};
    print_description(&message, &(description){&attempt->draft, text, NULL});
    diag_report *remark = diag_begin_n(engine, DIAG_REMARK, &missed_rule, attempt->subject_loc,
                                       message.bytes, message.size);
    diag_text_free(&message);
    if (diag_source_of(attempt->draft.loc))
        diag_label(remark, attempt->draft.loc, "because of this");
    diag_emit(remark);
}
