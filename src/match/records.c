/* Stores the declines of each subject, and the declines nested under them. Records live in blocks
 * of a few sizes, and freed blocks are reused, so a driver that retries the same patterns allocates
 * nothing more. */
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

/* Allocates a block, and adds it to `table` under `hash` unless `table` is NULL. Returns NULL if
 * either step runs out of memory. */
static void *take_block_in_table(diag_tracker *tracker, size_t size, diag_table *table,
                                 uint64_t hash) {
    void *block = diag_take_block(tracker, size);
    if (!block || !table || diag_table_add(&tracker->text_budget.heap, table, hash, block))
        return block;
    diag_spares_put(&tracker->run.spares, block, size);
    tracker->run.is_full = true;
    return NULL;
}

void *diag_directory_add(diag_tracker *tracker, diag_directory *directory, const void *address,
                         size_t size) {
    void *item =
        take_block_in_table(tracker, size, &directory->by_address, diag_hash_address(address));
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

/* Removes the record that `*link` points to from its list, and frees it with all that it owns. */
static void remove_record(diag_tracker *tracker, diag_record **link) {
    diag_record *record = *link;
    *link = record->next;
    diag_empty_record(tracker, record);
    diag_spares_put(&tracker->run.spares, record, sizeof *record);
}

/* This and remove_record call each other, at most MAX_NESTED_DEPTH levels deep. */
void diag_empty_record(diag_tracker *tracker, diag_record *record) {
    free_why(tracker, record);
    while (record->nested)
        remove_record(tracker, &record->nested);
}

/* If `record` is a rollback, returns the first rollback that is nested directly under it.
 * Otherwise, or if there is none, returns NULL. */
static const diag_record *rollback_under(const diag_record *record) {
    const diag_record *inner = diag_is_rollback(record) ? record->nested : NULL;
    while (inner && !diag_is_rollback(inner))
        inner = inner->next;
    return inner;
}

/* Inserts a deep copy of `original` into a list, at `link`. `depth` is how deeply that list is
 * nested. Returns false if there is no room.
 *
 * The original may belong to another tracker, so its pattern and site are looked up by their text.
 * Records below MAX_NESTED_DEPTH are only counted. If rollbacks are nested deeper than that, the
 * middle ones are left out, because the reader needs the innermost cause. */
static bool insert_copy(diag_tracker *tracker, diag_record **link, const diag_record *original,
                        size_t depth) {
    uint32_t rollbacks_left_out = 0;
    for (; depth == MAX_NESTED_DEPTH - 1 && rollback_under(original);
         original = rollback_under(original))
        rollbacks_left_out += original->why->rollbacks_left_out + 1;
    diag_record copy = *original;
    copy.pattern = diag_find_or_add_pattern(tracker, original->pattern->name);
    copy.next = *link;
    copy.nested = NULL;
    copy.why = NULL;
    const diag_why *why = original->why;
    if (why && diag_set_why(tracker, &copy, diag_intern_text(tracker, why->site),
                            (diag_slice){why->text, why->size})) {
        copy.why->kind = why->kind;
        copy.why->rollbacks_left_out = why->rollbacks_left_out + rollbacks_left_out;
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

/* An attempt holds at most MAX_NESTED_RECORDS. When it is full, the record that came least close to
 * applying is left out. */
void diag_nest_record(diag_tracker *tracker, diag_record *outer, const diag_record *record) {
    diag_record **link = &outer->nested;
    diag_record **furthest = link;
    size_t count = 0;
    /* Stop at an earlier record with the same pattern and subject, or else at the end. */
    for (; *link && ((*link)->pattern != record->pattern || (*link)->subject != record->subject);
         count++) {
        if (diag_closeness(*link) <= diag_closeness(*furthest))
            furthest = link;
        link = &(*link)->next;
    }
    bool is_crowded = count == MAX_NESTED_RECORDS;
    if (*link)
        remove_record(tracker, link);
    bool is_kept = (!is_crowded || diag_closeness(record) > diag_closeness(*furthest)) &&
                   insert_copy(tracker, link, record, 1);
    if (is_kept && is_crowded)
        remove_record(tracker, furthest);
    outer->nested_left_out += is_crowded || !is_kept;
}

void diag_remove_nested_record(diag_tracker *tracker, diag_record *outer, const diag_record *like) {
    diag_record **link = &outer->nested;
    while (*link && ((*link)->pattern != like->pattern || (*link)->subject != like->subject))
        link = &(*link)->next;
    if (*link)
        remove_record(tracker, link);
}

void diag_remove_nested(diag_tracker *tracker, diag_record *outer, const void *address,
                        diag_nested_filter which) {
    for (diag_record **link = &outer->nested; *link;) {
        if (((*link)->subject == address) == (which == DIAG_ABOUT_SUBJECT))
            remove_record(tracker, link);
        else
            link = &(*link)->next;
    }
}

/* ---- Under a subject ---- */

/* Returns the key of a record in the table `later_records`. */
static uint64_t hash_record(const void *address, const diag_pattern *pattern) {
    return diag_hash_number(diag_hash_address(address), (uintptr_t)pattern);
}

/* Matches a record in `later_records`. The subject need not be compared, because for one pattern no
 * two addresses have the same hash. */
static bool is_of_pattern(const void *record, const void *pattern) {
    return ((const diag_record *)record)->pattern == pattern;
}

/* Returns the subject's record for `pattern`, or NULL. Drivers try patterns in a fixed order, so
 * the record after the last one stored is checked first. Many subjects have only one record, so a
 * subject's first record is not put in the table. */
static diag_record *find_subject_record(const diag_tracker *tracker, const diag_subject *subject,
                                        const diag_pattern *pattern) {
    if (subject->next_expected && subject->next_expected->pattern == pattern)
        return subject->next_expected;
    if (!subject->first || subject->first->pattern == pattern)
        return subject->first;
    return diag_table_find(&tracker->run.later_records, hash_record(subject->address, pattern),
                           is_of_pattern, pattern);
}

diag_record *diag_find_record(const diag_tracker *tracker, const void *address,
                              const diag_pattern *pattern) {
    const diag_subject *subject = diag_directory_find(&tracker->run.subjects, address);
    return subject ? find_subject_record(tracker, subject, pattern) : NULL;
}

/* Returns the subject's record for `pattern`, adding an empty one if there is none. Returns NULL if
 * there is no room. */
static diag_record *find_or_add_record(diag_tracker *tracker, diag_subject *subject,
                                       diag_pattern *pattern) {
    diag_record *record = find_subject_record(tracker, subject, pattern);
    if (record)
        return record;
    record = take_block_in_table(tracker, sizeof *record,
                                 subject->last ? &tracker->run.later_records : NULL,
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
    diag_record *record = subject ? find_or_add_record(tracker, subject, draft->pattern) : NULL;
    if (!record) {
        tracker->run.dropped++;
        return;
    }
    subject->next_expected = record->next;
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
    /* Every record but the first is in the table. */
    for (const diag_record *record = subject->first; record != subject->last; record = record->next)
        diag_table_remove(&tracker->run.later_records, hash_record(address, record->next->pattern),
                          record->next);
    while (subject->first)
        remove_record(tracker, &subject->first);
    diag_directory_remove(tracker, &tracker->run.subjects, address, sizeof *subject);
    tracker->run.is_full = false;
}

void diag_remove_stored_record(diag_tracker *tracker, const void *address,
                               const diag_pattern *pattern) {
    diag_subject *subject = diag_directory_find(&tracker->run.subjects, address);
    diag_record *record = subject ? find_subject_record(tracker, subject, pattern) : NULL;
    if (!record)
        return;
    if (subject->first == subject->last) {
        diag_clear_subject(tracker, address);
        return;
    }
    diag_record *before = NULL;
    for (diag_record *at = subject->first; at != record; at = at->next)
        before = at;
    /* The first record is not in the table. So if that one goes, the second leaves the table. */
    const diag_record *leaving = before ? record : record->next;
    diag_table_remove(&tracker->run.later_records, hash_record(address, leaving->pattern), leaving);
    if (subject->last == record)
        subject->last = before;
    subject->next_expected = record->next;
    remove_record(tracker, before ? &before->next : &subject->first);
    tracker->run.is_full = false;
}

/* Each record is copied into a temporary draft, which is then stored as if its attempt had just
 * ended. */
void diag_merge_records(diag_tracker *into, const diag_tracker *from) {
    DIAG_EACH (const diag_subject, subject, from->run.subjects.items) {
        for (const diag_record *record = subject->first; record; record = record->next) {
            diag_record *copy = NULL;
            if (!insert_copy(into, &copy, record, 0))
                continue;
            diag_store_record(into, copy, subject->loc);
            copy->next = NULL;
            remove_record(into, &copy);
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
