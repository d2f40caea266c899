/* The declines that are kept for each subject. They live in blocks of a few sizes that are used
 * again, so a driver that goes round and round allocates nothing. */
#include "match/tracker.h"

_Static_assert(sizeof(diag_record) + DIAG_MAX_REASON_BYTES < DIAG_LARGEST_SPARE,
               "the largest block holds the longest reason");

static void *take_block(diag_tracker *tracker, size_t size) {
    void *spare = diag_spares_take(&tracker->run.spares, size);
    return spare ? spare : diag_arena_alloc(&tracker->text_budget.arena, diag_spare_size(size));
}

static void give_block(diag_tracker *tracker, void *block, size_t size) {
    diag_spares_put(&tracker->run.spares, block, size);
    tracker->run.renewable = NULL;
}

static void drop_text(diag_tracker *tracker) {
    tracker->run.dropped++;
    tracker->run.is_full = true;
}

/* Recurses no deeper than DIAG_MAX_NESTED_DEPTH. */
void diag_free_records(diag_tracker *tracker, diag_record *first) {
    for (diag_record *next; first; first = next) {
        next = first->next;
        diag_free_records(tracker, first->nested);
        give_block(tracker, first, diag_record_size(first->text_size));
    }
}

static void unlink_record(diag_tracker *tracker, diag_record **link) {
    diag_record *record = *link;
    *link = record->next;
    record->next = NULL;
    diag_free_records(tracker, record);
}

/* Points a record of another tracker at this one's pattern and site. */
static void naturalise(diag_tracker *tracker, diag_record *record) {
    diag_pattern *pattern = diag_pattern_named(tracker, record->pattern->name);
    record->pattern = pattern;
    if (record->site && *record->site != '\0') {
        const diag_reason *reason =
            diag_reason_for(tracker, pattern, record->site, diag_string(""));
        record->site = reason ? reason->stats.site : "";
    }
}

typedef struct copying {
    diag_tracker *tracker;
    bool is_foreign;
} copying;

/* Inserts a copy at `link`; false if there is no room. Recurses as diag_free_records does. */
static bool insert_copy(const copying *how, diag_record **link, const diag_record *draft,
                        diag_slice text, size_t depth) {
    diag_record *record = take_block(how->tracker, diag_record_size(text.size));
    if (!record) {
        drop_text(how->tracker);
        return false;
    }
    *record = *draft;
    record->text_size = (uint32_t)diag_copy_what_fits(text, (char *)(record + 1), text.size + 1);
    record->nested = NULL;
    record->next = *link;
    *link = record;
    if (how->is_foreign)
        naturalise(how->tracker, record);
    link = &record->nested;
    for (const diag_record *inner = draft->nested; inner; inner = inner->next) {
        if (depth < DIAG_MAX_NESTED_DEPTH &&
            insert_copy(how, link, inner, diag_record_text(inner), depth + 1))
            link = &(*link)->next;
        else
            record->nested_left_out++;
    }
    return true;
}

static diag_subject *add_subject(diag_tracker *tracker, const void *address) {
    diag_subject *subject = take_block(tracker, sizeof *subject);
    if (!subject)
        return NULL;
    if (!diag_table_add(&tracker->text_budget.heap, &tracker->run.subjects_by_address,
                        diag_hash_address(address), subject)) {
        give_block(tracker, subject, sizeof *subject);
        return NULL;
    }
    *subject = (diag_subject){.address = address, .cursor = &subject->records};
    diag_list_append(&tracker->run.subjects, &subject->link);
    return subject;
}

void diag_clear_subject(diag_tracker *tracker, const void *address) {
    diag_subject *subject = diag_find_subject(tracker, address);
    if (!subject)
        return;
    diag_free_records(tracker, subject->records);
    diag_table_remove(&tracker->run.subjects_by_address, diag_hash_address(address), subject);
    diag_list_remove(&tracker->run.subjects, &subject->link);
    give_block(tracker, subject, sizeof *subject);
    tracker->run.is_full = false;
}

const diag_record *diag_find_record(diag_subject *subject, const diag_pattern *pattern) {
    return subject && pattern ? *diag_find_link(subject, pattern) : NULL;
}

static bool store_copy(const copying *how, diag_loc subject_loc, const diag_pattern *pattern,
                       const diag_record *draft, diag_slice text) {
    diag_tracker *tracker = how->tracker;
    diag_subject *subject = diag_find_subject(tracker, draft->subject);
    if (!subject && (subject = add_subject(tracker, draft->subject)) == NULL) {
        drop_text(tracker);
        return true;
    }
    diag_record **link = diag_find_link(subject, pattern);
    const diag_record *old = *link;
    bool is_new =
        !old || old->site != draft->site || !diag_slice_equals(diag_record_text(old), text);
    subject->loc = subject_loc;
    subject->cursor = link;
    subject->unseen = (uint32_t)diag_max(subject->unseen, pattern->number + 1);
    if (old)
        unlink_record(tracker, link);
    insert_copy(how, link, draft, text, 0);
    return is_new;
}

bool diag_store_record(diag_tracker *tracker, diag_loc subject_loc, const diag_record *draft,
                       diag_slice text) {
    return store_copy(&(copying){tracker, false}, subject_loc, draft->pattern, draft, text);
}

void diag_merge_record(diag_tracker *tracker, diag_loc subject_loc, const diag_record *record) {
    store_copy(&(copying){tracker, true}, subject_loc,
               diag_pattern_named(tracker, record->pattern->name), record,
               diag_record_text(record));
}

void diag_nest_record(diag_tracker *tracker, diag_record *outer, const diag_record *draft,
                      diag_slice text) {
    diag_record **link = &outer->nested;
    size_t count = 0;
    for (; *link && ((*link)->pattern != draft->pattern || (*link)->subject != draft->subject);
         count++)
        link = &(*link)->next;
    if (*link)
        unlink_record(tracker, link);
    if (count == DIAG_MAX_NESTED_RECORDS ||
        !insert_copy(&(copying){tracker, false}, link, draft, text, 1))
        outer->nested_left_out++;
}

void diag_unnest_subject(diag_tracker *tracker, diag_record *outer, const void *address) {
    for (diag_record **link = &outer->nested; *link;) {
        if ((*link)->subject == address)
            unlink_record(tracker, link);
        else
            link = &(*link)->next;
    }
}

const char *diag_match_reason(const diag_tracker *tracker, const char *pattern,
                              const void *subject) {
    if (!tracker)
        return NULL;
    const diag_record *record = diag_find_record(
        diag_find_subject(tracker, subject),
        diag_table_find_name(&tracker->run.patterns_by_name, diag_string(pattern)));
    return record ? diag_record_text(record).bytes : NULL;
}
