/* Attempts as they happen. This is the hot path: what only counts is inline, and the rest is kept
 * out of line. */
#include "match/tracker.h"

static size_t cache_slot(const void *address, uint32_t salt) {
    return ((uint32_t)(uintptr_t)address + salt) * 0x9E3779B1U >> 24;
}

_Static_assert(DIAG_CACHE_SLOTS == 1 << (32 - 24), "cache_slot spans the cache");

static diag_attempt *innermost_attempt(const diag_tracker *tracker) {
    size_t count = tracker->run.attempts.count;
    return count > 0 ? (diag_attempt *)tracker->run.attempts.items + count - 1 : NULL;
}

/* ---- Beginning ---- */

static bool is_chosen(const diag_tracker *tracker, const diag_attempt *attempt) {
    if (attempt != tracker->run.attempts.items && attempt[-1].is_chosen)
        return true;
    return (tracker->chosen_patterns.count == 0 || attempt->pattern->is_chosen) &&
           (!tracker->has_lines || diag_touches_lines(attempt->subject_loc, tracker->chosen_file,
                                                      tracker->first_line, tracker->last_line));
}

/* When memory is full, a record that is there already can still be renewed. */
static DIAG_NOINLINE void narrow_choice(diag_tracker *tracker, diag_attempt *attempt) {
    attempt->is_chosen = is_chosen(tracker, attempt);
    attempt->keeps_text =
        attempt->is_chosen && !tracker->options.count_only &&
        (!tracker->run.is_full ||
         diag_find_record(diag_find_subject(tracker, attempt->subject), attempt->pattern));
}

static inline void expect_renewal(diag_tracker *tracker, const diag_attempt *attempt) {
    diag_subject *subject = diag_find_subject(tracker, attempt->subject);
    tracker->run.renewable = NULL;
    if (subject) {
        subject->loc = attempt->subject_loc;
        subject->cursor = diag_find_link(subject, attempt->pattern);
        tracker->run.renewable = *subject->cursor;
    }
}

static DIAG_NOINLINE void prepare_draft(diag_tracker *tracker, diag_attempt *attempt) {
    attempt->text_start = tracker->run.drafts.size;
    attempt->draft = (diag_record){.pattern = attempt->pattern, .subject = attempt->subject};
    attempt->is_chosen = attempt->keeps_text = true;
    if (!tracker->keeps_all || tracker->run.is_full)
        narrow_choice(tracker, attempt);
    if (attempt == tracker->run.attempts.items && attempt->keeps_text)
        expect_renewal(tracker, attempt);
}

static DIAG_NOINLINE bool grow_attempts(diag_tracker *tracker) {
    if (tracker->run.attempts_past_limit == 0 &&
        diag_array_push(&tracker->count_budget.heap, &tracker->run.attempts,
                        sizeof(diag_attempt))) {
        tracker->run.attempts.count--;
        return true;
    }
    tracker->run.attempts_past_limit++;
    tracker->run.top = NULL;
    return false;
}

/* There is room for it. The caller sets the pattern. */
static inline diag_attempt *push_attempt(diag_tracker *tracker, const void *subject, diag_loc loc) {
    diag_array *attempts = &tracker->run.attempts;
    diag_attempt *attempt = (diag_attempt *)attempts->items + attempts->count++;
    attempt->reason = NULL;
    attempt->checks = 0;
    attempt->has_declined = attempt->is_chosen = attempt->keeps_text = attempt->is_erased = false;
    attempt->subject = subject;
    attempt->subject_loc = loc;
    return tracker->run.top = attempt;
}

static inline void start_attempt(diag_tracker *tracker) {
    tracker->run.top->pattern->stats.tried++;
    if (!tracker->only_counts)
        prepare_draft(tracker, tracker->run.top);
}

static diag_pattern *pattern_at(diag_tracker *tracker, const char *address, size_t size) {
    diag_slice name = address && size > 0 ? (diag_slice){address, size} : diag_string("(unnamed)");
    diag_pattern **cached = &tracker->run.pattern_cache[cache_slot(address, 0)];
    if (!*cached || !diag_slice_equals((*cached)->name, name))
        *cached = diag_pattern_named(tracker, name);
    return *cached;
}

void diag_match_begin_n(diag_tracker *tracker, const char *pattern, size_t size,
                        const void *subject, diag_loc loc) {
    if (!tracker)
        return;
    diag_pattern *named = pattern_at(tracker, pattern, size);
    if (tracker->run.attempts.count < tracker->run.attempts.capacity || grow_attempts(tracker)) {
        push_attempt(tracker, subject, loc)->pattern = named;
        start_attempt(tracker);
    } else {
        named->stats.tried++;
    }
}

static DIAG_NOINLINE void begin_slowly(diag_tracker *tracker, const char *pattern,
                                       const void *subject, diag_loc loc) {
    if (tracker)
        diag_match_begin_n(tracker, pattern, diag_string(pattern).size, subject, loc);
}

static DIAG_NOINLINE void rename_attempt(diag_tracker *tracker, const char *pattern) {
    tracker->run.top->pattern = pattern_at(tracker, pattern, strlen(pattern));
}

/* The attempt is pushed before the name is checked, so that little must outlive that call. */
void diag_match_begin(diag_tracker *tracker, const char *pattern, const void *subject,
                      diag_loc loc) {
    diag_pattern *cached =
        tracker && pattern ? tracker->run.pattern_cache[cache_slot(pattern, 0)] : NULL;
    if (!cached || tracker->run.attempts.count == tracker->run.attempts.capacity) {
        begin_slowly(tracker, pattern, subject, loc);
        return;
    }
    push_attempt(tracker, subject, loc)->pattern = cached;
    if (strcmp(cached->name.bytes, pattern) != 0)
        rename_attempt(tracker, pattern);
    start_attempt(tracker);
}

/* ---- Ending ---- */

static void keep_decline(diag_tracker *tracker, diag_attempt *attempt, diag_attempt *outer,
                         diag_slice text) {
    diag_record *draft = &attempt->draft;
    bool is_nested = outer && outer->keeps_text;
    bool is_helper = is_nested && !outer->is_erased && outer->subject == attempt->subject;
    bool is_new = true;
    if (!attempt->has_declined)
        draft->checks = attempt->checks;
    if (attempt->reason && !attempt->reason->varies)
        diag_sample_reason(tracker, attempt->reason, text);
    if (!attempt->is_erased && !is_helper)
        is_new = diag_store_record(tracker, attempt->subject_loc, draft, text);
    if (is_nested) {
        if (!diag_source_of(draft->loc) &&
            !diag_loc_equals(attempt->subject_loc, outer->subject_loc))
            draft->loc = attempt->subject_loc;
        diag_nest_record(tracker, &outer->draft, draft, text);
    }
    attempt->is_repeat = !is_new;
}

static DIAG_NOINLINE void end_chosen(diag_tracker *tracker, diag_attempt *attempt, bool applied) {
    diag_attempt *outer = tracker->run.top;
    diag_slice drafts = {diag_text_string(&tracker->run.drafts), tracker->run.drafts.size};
    diag_slice text = diag_slice_from(drafts, attempt->text_start);
    attempt->is_repeat = false;
    if (applied && outer && outer->keeps_text)
        diag_unnest_subject(tracker, &outer->draft, attempt->subject);
    if (!applied && attempt->keeps_text)
        keep_decline(tracker, attempt, outer, text);
    else if (!applied && !tracker->options.count_only)
        tracker->run.dropped++;
    diag_free_records(tracker, attempt->draft.nested);
    tracker->run.drafts.size = attempt->text_start;
    /* Last, since a handler may use the tracker. */
    if (applied && tracker->options.remark_applied)
        diag_remark_applied(tracker->plugin.engine, attempt);
    else if (!applied && tracker->options.remark_missed && !attempt->is_repeat)
        diag_remark_missed(tracker->plugin.engine, attempt, text);
}

static DIAG_NOINLINE bool end_without_attempt(diag_tracker *tracker, bool applied) {
    if (tracker->run.attempts_past_limit > 0 && --tracker->run.attempts_past_limit == 0)
        tracker->run.top = innermost_attempt(tracker);
    return applied;
}

static DIAG_NOINLINE bool end_applied(diag_tracker *tracker, diag_attempt *attempt) {
    attempt->pattern->stats.applied++;
    if (!attempt->is_erased)
        diag_clear_subject(tracker, attempt->subject);
    if (attempt->is_chosen)
        end_chosen(tracker, attempt, true);
    return true;
}

/* Writes over the earlier record, if that can be done in place. */
static inline bool renew_record(diag_tracker *tracker, const diag_attempt *attempt,
                                diag_slice text) {
    diag_record *record = tracker->run.renewable;
    /* Sizes in one unit of the smallest block are of one class. */
    if (!record || record->nested ||
        (diag_record_size(record->text_size) - 1) / DIAG_SMALLEST_SPARE !=
            (diag_record_size(text.size) - 1) / DIAG_SMALLEST_SPARE)
        return false;
    record->site = attempt->draft.site;
    record->loc = attempt->draft.loc;
    record->checks = attempt->draft.checks;
    record->nested_left_out = attempt->draft.nested_left_out;
    record->text_size = (uint32_t)text.size;
    ((char *)memcpy(record + 1, text.bytes, text.size))[text.size] = '\0';
    if (!attempt->reason->varies)
        diag_sample_reason(tracker, attempt->reason, diag_record_text(record));
    return true;
}

/* A driver's rounds mostly repeat an earlier decline, outside any other attempt. */
static DIAG_NOINLINE bool end_declined(diag_tracker *tracker, diag_attempt *attempt) {
    diag_text *drafts = &tracker->run.drafts;
    bool is_routine = attempt->keeps_text && attempt->reason && !tracker->run.top &&
                      !attempt->is_erased && !attempt->draft.nested &&
                      !tracker->options.remark_missed;
    if (is_routine && renew_record(tracker, attempt, diag_text_slice(drafts)))
        drafts->size = 0;
    else
        end_chosen(tracker, attempt, false);
    return false;
}

bool diag_match_end(diag_tracker *tracker, bool applied) {
    if (!tracker)
        return applied;
    diag_attempt *attempt = tracker->run.top;
    if (!attempt)
        return end_without_attempt(tracker, applied);
    tracker->run.top = --tracker->run.attempts.count > 0 ? attempt - 1 : NULL;
    if (applied)
        return end_applied(tracker, attempt);
    attempt->pattern->stats.declined++;
    if (attempt->reason)
        attempt->reason->stats.count++;
    else if (!attempt->has_declined)
        attempt->pattern->stats.unexplained++;
    return attempt->is_chosen && end_declined(tracker, attempt);
}

size_t diag_match_depth(const diag_tracker *tracker) {
    return tracker ? tracker->run.attempts.count + tracker->run.attempts_past_limit : 0;
}

void diag_match_forget(diag_tracker *tracker, const void *subject) {
    if (!tracker)
        return;
    diag_attempt *attempts = tracker->run.attempts.items;
    for (size_t i = 0; i < tracker->run.attempts.count; i++)
        attempts[i].is_erased |= attempts[i].subject == subject;
    diag_clear_subject(tracker, subject);
}

/* ---- Declining ---- */

bool diag_match_wants_text(const diag_tracker *tracker) {
    if (!tracker)
        return false;
    if (tracker->run.top)
        return tracker->run.top->keeps_text;
    return !tracker->options.count_only && tracker->run.attempts_past_limit == 0;
}

bool diag_match_passed(diag_tracker *tracker) {
    if (tracker && tracker->run.top)
        tracker->run.top->checks++;
    return true;
}

static diag_reason **reason_slot(diag_tracker *tracker, const diag_pattern *pattern,
                                 const char *site) {
    return &tracker->run.reason_cache[cache_slot(site, (uint32_t)(uintptr_t)pattern)];
}

static inline void set_reason(diag_tracker *tracker, diag_attempt *attempt, const char *site,
                              diag_slice text) {
    diag_reason **cached = reason_slot(tracker, attempt->pattern, site);
    diag_reason *reason = *cached;
    if (!reason || reason->pattern != attempt->pattern || !site ||
        strcmp(reason->key.bytes, site) != 0) {
        reason = diag_reason_for(tracker, attempt->pattern, site, text);
        if (reason && *reason->stats.site != '\0')
            *cached = reason;
    }
    attempt->reason = reason;
    attempt->has_declined = true;
}

/* Formats on top of the drafts, in place of any earlier reason of this attempt. */
static inline diag_slice write_draft(diag_tracker *tracker, diag_attempt *attempt,
                                     diag_message message) {
    diag_text *drafts = &tracker->run.drafts;
    if (attempt->keeps_text) {
        drafts->size = attempt->text_start;
        attempt->keeps_text = drafts->capacity - drafts->size > DIAG_MAX_REASON_BYTES ||
                              diag_text_reserve(drafts, DIAG_MAX_REASON_BYTES);
    }
    if (!attempt->keeps_text)
        return message.args ? diag_string(message.text.bytes) : message.text;
    diag_slice text = diag_cut_text(drafts->bytes + drafts->size, DIAG_MAX_REASON_BYTES, message);
    drafts->size += text.size;
    return text;
}

static DIAG_NOINLINE bool begin_stray(diag_tracker *tracker, diag_loc loc) {
    if (!tracker || tracker->run.attempts_past_limit > 0)
        return false;
    diag_match_begin(tracker, "(no pattern)", NULL, loc);
    return tracker->run.top || diag_match_end(tracker, false);
}

static inline bool decline(diag_tracker *tracker, const char *site, diag_loc loc,
                           diag_message message) {
    bool is_stray = !tracker || !tracker->run.top;
    if (is_stray && !begin_stray(tracker, loc))
        return false;
    diag_attempt *attempt = tracker->run.top;
    attempt->draft.loc = loc;
    attempt->draft.checks = attempt->checks;
    set_reason(tracker, attempt, site, write_draft(tracker, attempt, message));
    attempt->draft.site = attempt->reason ? attempt->reason->stats.site : "";
    return is_stray && diag_match_end(tracker, false);
}

/* Whether diag_match_tally has just found the reason, and there is room to format its text. */
static inline bool is_prepared(const diag_tracker *tracker, const char *site) {
    const diag_attempt *attempt = tracker ? tracker->run.top : NULL;
    return attempt && attempt->keeps_text && attempt->reason && site &&
           attempt->reason->literal == site &&
           tracker->run.drafts.capacity - attempt->text_start > DIAG_MAX_REASON_BYTES;
}

bool diag_match_decline(diag_tracker *tracker, const char *site, diag_loc loc, const char *format,
                        ...) {
    int size = -1;
    if (format && is_prepared(tracker, site)) {
        diag_attempt *attempt = tracker->run.top;
        char *text = tracker->run.drafts.bytes + attempt->text_start;
        attempt->draft.site = attempt->reason->stats.site;
        attempt->draft.loc = loc;
        attempt->draft.checks = attempt->checks;
        DIAG_WITH_ARGS(format, size = vsnprintf(text, DIAG_MAX_REASON_BYTES + 1, format, args));
        tracker->run.drafts.size = attempt->text_start + (size_t)size;
    }
    if (size < 0 || size > DIAG_MAX_REASON_BYTES)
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
    return decline(tracker, site, loc, diag_verbatim(text, size));
}

/* A stray decline is a whole attempt, so it is left to diag_match_decline if that will follow. */
static DIAG_NOINLINE bool tally_slowly(diag_tracker *tracker, const char *site,
                                       const char *reason) {
    diag_attempt *attempt = tracker ? tracker->run.top : NULL;
    if (attempt || !diag_match_wants_text(tracker))
        diag_match_decline_n(tracker, site, diag_nowhere(), reason, diag_string(reason).size);
    if (attempt && attempt->reason && *attempt->reason->stats.site != '\0')
        attempt->reason->literal = site;
    return diag_match_wants_text(tracker);
}

bool diag_match_tally(diag_tracker *tracker, const char *site, const char *reason) {
    diag_attempt *attempt = tracker ? tracker->run.top : NULL;
    diag_reason *known = attempt && site ? *reason_slot(tracker, attempt->pattern, site) : NULL;
    if (!known || known->literal != site || known->pattern != attempt->pattern ||
        attempt->is_chosen != attempt->keeps_text)
        return tally_slowly(tracker, site, reason);
    attempt->reason = known;
    attempt->has_declined = true;
    return attempt->keeps_text;
}
