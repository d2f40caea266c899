/* The declines that are kept for each subject. They live in blocks of a few sizes that are used
 * again, so a driver that goes round and round allocates nothing. */
#include "match/tracker.h"

enum { MAX_NESTED_DEPTH = 8, MAX_NESTED_RECORDS = 64 /* directly under one attempt */ };

_Static_assert(sizeof(diag_why) + DIAG_MAX_REASON_BYTES < DIAG_LARGEST_SPARE,
               "the largest block holds the longest reason");

void *diag_take_block(diag_tracker *tracker, size_t size) {
    void *block = diag_spares_take(&tracker->run.spares, size);
    if (!block)
        block = diag_arena_alloc(&tracker->text_budget.arena, diag_spare_size(size));
    tracker->run.is_full |= !block;
    return block;
}

/* The same, entered in `table` unless that is NULL. */
static void *take_entry(diag_tracker *tracker, size_t size, diag_table *table, uint64_t hash) {
    void *block = diag_take_block(tracker, size);
    if (!block || !table || diag_table_add(&tracker->text_budget.heap, table, hash, block))
        return block;
    diag_spares_put(&tracker->run.spares, block, size);
    tracker->run.is_full = true;
    return NULL;
}

void *diag_directory_add(diag_tracker *tracker, diag_directory *directory, const void *address,
                         size_t size) {
    void *item = take_entry(tracker, size, &directory->by_address, diag_hash_address(address));
    if (item)
        diag_list_append(&directory->items, memset(item, 0, size));
    return item;
}

void diag_directory_remove(diag_tracker *tracker, diag_directory *directory, const void *address,
                           size_t size) {
    void *item = diag_directory_find(directory, address);
    diag_table_remove(&directory->by_address, diag_hash_address(address), item);
    diag_list_remove(&directory->items, item);
    diag_spares_put(&tracker->run.spares, item, size);
}

/* ---- One record ---- */

static void free_why(diag_tracker *tracker, diag_record *record) {
    if (record->why)
        diag_spares_put(&tracker->run.spares, record->why,
                        sizeof(diag_why) + record->why->size + 1);
    record->why = NULL;
}

bool diag_set_why(diag_tracker *tracker, diag_record *record, const char *site, diag_slice text) {
    free_why(tracker, record);
    diag_why *why = diag_take_block(tracker, sizeof *why + text.size + 1);
    if (!why)
        return false;
    *why = (diag_why){.site = site, .size = (uint16_t)text.size};
    diag_copy_what_fits(text, why->text, text.size + 1);
    record->why = why;
    return true;
}

static void unlink_record(diag_tracker *tracker, diag_record **link) {
    diag_record *record = *link;
    *link = record->next;
    diag_empty_record(tracker, record);
    diag_spares_put(&tracker->run.spares, record, sizeof *record);
}

/* Recurses no deeper than MAX_NESTED_DEPTH. */
void diag_empty_record(diag_tracker *tracker, diag_record *record) {
    free_why(tracker, record);
    while (record->nested)
        unlink_record(tracker, &record->nested);
}

static const diag_record *rollback_under(const diag_record *record) {
    const diag_record *inner = diag_is_rollback(record) ? record->nested : NULL;
    while (inner && !diag_is_rollback(inner))
        inner = inner->next;
    return inner;
}

/* Inserts a copy at `link`, `depth` attempts deep; false if there is no room. The original may be
 * another tracker's, so its pattern and site are looked up by their text. A chain of rollbacks that
 * is too deep loses its middle, since the root is what the reader needs. */
static bool insert_copy(diag_tracker *tracker, diag_record **link, const diag_record *original,
                        size_t depth) {
    uint32_t skipped = 0;
    for (; depth == MAX_NESTED_DEPTH - 1 && rollback_under(original);
         original = rollback_under(original))
        skipped += original->why->skipped + 1;
    diag_record copy = *original;
    copy.pattern = diag_pattern_named(tracker, original->pattern->name);
    copy.next = *link;
    copy.nested = NULL;
    copy.why = NULL;
    const diag_why *why = original->why;
    if (why && diag_set_why(tracker, &copy, diag_intern_text(tracker, why->site),
                            (diag_slice){why->text, why->size})) {
        copy.why->kind = why->kind;
        copy.why->skipped = why->skipped + skipped;
    }
    diag_record *record = !why || copy.why ? diag_take_block(tracker, sizeof *record) : NULL;
    if (!record) {
        free_why(tracker, &copy);
        tracker->run.dropped++;
        return false;
    }
    *record = copy;
    *link = record;
    link = &record->nested;
    for (const diag_record *inner = original->nested; inner; inner = inner->next) {
        if (depth < MAX_NESTED_DEPTH && insert_copy(tracker, link, inner, depth + 1))
            link = &(*link)->next;
        else
            record->nested_left_out++;
    }
    return true;
}

/* ---- Under an attempt ---- */

/* Past the limit, the furthest miss makes way. */
void diag_nest_record(diag_tracker *tracker, diag_record *outer, const diag_record *record) {
    diag_record **link = &outer->nested;
    diag_record **furthest = link;
    size_t count = 0;
    for (; *link && ((*link)->pattern != record->pattern || (*link)->subject != record->subject);
         count++) {
        if (diag_closeness(*link) <= diag_closeness(*furthest))
            furthest = link;
        link = &(*link)->next;
    }
    bool is_crowded = count == MAX_NESTED_RECORDS;
    if (*link)
        unlink_record(tracker, link);
    bool is_kept = (!is_crowded || diag_closeness(record) > diag_closeness(*furthest)) &&
                   insert_copy(tracker, link, record, 1);
    if (is_kept && is_crowded)
        unlink_record(tracker, furthest);
    outer->nested_left_out += is_crowded || !is_kept;
}

void diag_unnest_subject(diag_tracker *tracker, diag_record *outer, const void *address,
                         bool is_about) {
    for (diag_record **link = &outer->nested; *link;) {
        if (((*link)->subject == address) == is_about)
            unlink_record(tracker, link);
        else
            link = &(*link)->next;
    }
}

/* ---- Under a subject ---- */

static uint64_t hash_record(const void *address, const diag_pattern *pattern) {
    return diag_hash_number(diag_hash_address(address), (uintptr_t)pattern);
}

/* For one pattern, the hash tells the subjects apart. */
static bool is_of_pattern(const void *record, const void *pattern) {
    return ((const diag_record *)record)->pattern == pattern;
}

/* Many subjects have one record, so the first takes no room in the table. */
static diag_record *record_of(const diag_tracker *tracker, const diag_subject *subject,
                              const diag_pattern *pattern) {
    if (subject->likely && subject->likely->pattern == pattern)
        return subject->likely;
    if (!subject->first || subject->first->pattern == pattern)
        return subject->first;
    return diag_table_find(&tracker->run.later_records, hash_record(subject->address, pattern),
                           is_of_pattern, pattern);
}

diag_record *diag_find_record(const diag_tracker *tracker, const void *address,
                              const diag_pattern *pattern) {
    const diag_subject *subject = diag_directory_find(&tracker->run.subjects, address);
    return subject ? record_of(tracker, subject, pattern) : NULL;
}

/* The pattern's record, or else a new, empty one. NULL if there is no room. */
static diag_record *record_at(diag_tracker *tracker, diag_subject *subject, diag_pattern *pattern) {
    diag_record *record = record_of(tracker, subject, pattern);
    if (record)
        return record;
    record = take_entry(tracker, sizeof *record, subject->last ? &tracker->run.later_records : NULL,
                        hash_record(subject->address, pattern));
    if (record) {
        *record = (diag_record){.pattern = pattern, .subject = subject->address};
        *(subject->last ? &subject->last->next : &subject->first) = record;
        subject->last = record;
    }
    return record;
}

void diag_store_record(diag_tracker *tracker, diag_record *draft, diag_loc subject_loc) {
    diag_subject *subject = diag_directory_find(&tracker->run.subjects, draft->subject);
    if (!subject)
        subject =
            diag_directory_add(tracker, &tracker->run.subjects, draft->subject, sizeof *subject);
    if (subject) {
        subject->address = draft->subject;
        subject->loc = subject_loc;
    }
    diag_record *record = subject ? record_at(tracker, subject, draft->pattern) : NULL;
    if (!record) {
        tracker->run.dropped++;
        return;
    }
    subject->likely = record->next;
    diag_empty_record(tracker, record);
    record->why = draft->why;
    record->nested = draft->nested;
    record->loc = draft->loc;
    record->checks = draft->checks;
    record->nested_left_out = draft->nested_left_out;
    draft->why = NULL;
    draft->nested = NULL;
}

void diag_clear_subject(diag_tracker *tracker, const void *address) {
    diag_subject *subject = diag_directory_find(&tracker->run.subjects, address);
    if (!subject)
        return;
    for (const diag_record *record = subject->first; record != subject->last; record = record->next)
        diag_table_remove(&tracker->run.later_records, hash_record(address, record->next->pattern),
                          record->next);
    while (subject->first)
        unlink_record(tracker, &subject->first);
    diag_directory_remove(tracker, &tracker->run.subjects, address, sizeof *subject);
    tracker->run.is_full = false;
}

void diag_merge_records(diag_tracker *into, const diag_tracker *from) {
    DIAG_EACH (const diag_subject, subject, from->run.subjects.items) {
        for (const diag_record *record = subject->first; record; record = record->next) {
            diag_record *copy = NULL;
            if (!insert_copy(into, &copy, record, 0))
                continue;
            diag_store_record(into, copy, subject->loc);
            copy->next = NULL;
            unlink_record(into, &copy);
        }
    }
}

const char *diag_match_reason(const diag_tracker *tracker, const char *pattern,
                              const void *subject) {
    const diag_pattern_stats *stats = diag_match_pattern(tracker, pattern);
    const diag_record *record =
        stats ? diag_find_record(tracker, subject, diag_pattern_of(stats)) : NULL;
    if (!record)
        return NULL;
    return record->why ? record->why->text : "";
}
