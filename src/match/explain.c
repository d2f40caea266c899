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

/* "WriteToStore declined after 6 checks: dimension 0 may be out of bounds (lower.c:88)". A decline
 * whose text was not kept has the words that it was `counted` under, if any. */
static void describe(diag_text *out, const diag_record *record, const diag_reason *counted) {
    const diag_why *why = record->why;
    diag_text_printf(out, "%s declined", record->pattern->name.bytes);
    if (record->checks > 0)
        diag_text_printf(out, " after %" PRIu32 " check%s", record->checks,
                         diag_plural(record->checks));
    diag_put_string(out, why || counted ? ": " : " and gave no reason");
    if (!why && !counted)
        return;
    diag_put(out, why ? (diag_slice){why->text, why->size} : diag_string(counted->stats.text));
    const char *site = why ? why->site : counted->stats.site;
    if (*site != '\0')
        diag_text_printf(out, " (%s)", site);
}

/* A note with a location of its own is not drawn indented, so it names the attempt that needed it.
 * The text grows in the report's arena, which is freed even if the allocator never returns. */
static DIAG_NOINLINE diag_report *add_decline(diag_report *report, const diag_record *record,
                                              const diag_record *outer) {
    char buffer[256];
    diag_heap heap = diag_arena_heap(diag_arena_of(report));
    diag_text text = diag_text_make(buffer, sizeof buffer, &heap, (diag_writer){0});
    if (outer && diag_source_of(record->loc))
        diag_text_printf(&text, "for %s, ", outer->pattern->name.bytes);
    describe(&text, record, NULL);
    return diag_note_n(report, record->loc, text.bytes, text.size);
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

/* Recurses no deeper than records are nested. */
static void add_records(diag_report *report, const diag_record *first, const diag_record *outer) {
    size_t left = outer ? outer->nested_left_out : 0;
    for (const diag_record *record = first; record; record = record->next)
        left++;
    const diag_record *record = NULL;
    for (size_t i = 0; i < LISTED_RECORDS && diag_arena_of(report); i++, left--) {
        record = next_closest(first, record);
        if (!record)
            break;
        add_records(add_decline(report, record, outer), record->nested, record);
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
    else if (!found && (tracker->has_lines || tracker->chosen_patterns.items.count > 0))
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
        add_records(report, found->first, NULL);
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
                    subject->first, NULL);
    }
    if (count > LISTED_SUBJECTS)
        diag_note(report, diag_nowhere(), "and %zu more on this line", count - LISTED_SUBJECTS);
    add_caveat(tracker, report, count > 0,
               "no decline stands on this line: no pattern was tried, or one applied");
    return count;
}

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

/* The text is on the stack, so nothing leaks if beginning the report never returns. */
static DIAG_NOINLINE diag_report *begin_missed(diag_engine *engine, const diag_attempt *attempt) {
    char buffer[2 * DIAG_MAX_REASON_BYTES];
    diag_text text = diag_text_make(buffer, sizeof buffer, NULL, (diag_writer){0});
    describe(&text, &attempt->draft, attempt->reason);
    diag_report *remark = diag_begin_n(engine, DIAG_REMARK, &missed_rule, attempt->subject_loc,
                                       text.bytes, text.size);
    if (diag_source_of(attempt->draft.loc))
        diag_label(remark, attempt->draft.loc, "because of this");
    return remark;
}

diag_report *diag_begin_remark(const diag_tracker *tracker, const diag_attempt *attempt,
                               bool applied) {
    diag_engine *engine = tracker->plugin.engine;
    if (applied && tracker->options.remark_applied)
        return diag_report_begin(engine, &applied_rule, attempt->subject_loc, "%s applied",
                                 attempt->draft.pattern->name.bytes);
    if (!applied && tracker->options.remark_missed && !repeats_kept_decline(tracker, attempt) &&
        diag_rule_is_enabled(engine, &missed_rule, attempt->subject_loc))
        return begin_missed(engine, attempt);
    return NULL;
}
