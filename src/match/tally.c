/* The counts: a row for each pattern, and for each of its reasons. */
#include "base/utf8.h"
#include "match/tracker.h"

/* A sample stands in a table, so it need not be long. */
enum { MAX_SAMPLE_BYTES = 200 };

diag_slice diag_mark_as_cut(char *buffer, size_t most) {
    size_t size = diag_char_start((diag_slice){buffer, most}, most - 3);
    memcpy(buffer + size, "...", 4);
    return (diag_slice){buffer, size + 3};
}

static diag_pattern *add_pattern(diag_tracker *tracker, diag_slice name) {
    diag_budget *budget = &tracker->count_budget;
    diag_pattern *pattern = diag_arena_array(&budget->arena, 1, sizeof *pattern);
    if (!pattern || !diag_arena_copy(&budget->arena, name, &pattern->name))
        return NULL;
    diag_pattern **slot =
        diag_arena_push(&budget->arena, &tracker->run.patterns, sizeof(diag_pattern *));
    if (!slot)
        return NULL;
    if (!diag_table_add_name(&budget->heap, &tracker->run.patterns_by_name, pattern)) {
        tracker->run.patterns.count--;
        return NULL;
    }
    pattern->stats.name = pattern->name.bytes;
    pattern->number = (uint32_t)tracker->run.patterns.count;
    pattern->is_chosen = diag_table_find_name(&tracker->chosen_patterns, name) != NULL;
    return *slot = pattern;
}

diag_pattern *diag_pattern_named(diag_tracker *tracker, diag_slice name) {
    diag_pattern *pattern = diag_table_find_name(&tracker->run.patterns_by_name, name);
    if (!pattern)
        pattern = add_pattern(tracker, name);
    return pattern ? pattern : &tracker->run.other_patterns;
}

static bool is_same_reason(const void *item, const void *key) {
    const diag_reason *a = item;
    const diag_reason *b = key;
    return a->pattern == b->pattern && diag_slice_equals(a->key, b->key);
}

static const char *store_sample(diag_tracker *tracker, diag_slice text) {
    char sample[MAX_SAMPLE_BYTES + 1];
    diag_slice stored = diag_cut_text(sample, MAX_SAMPLE_BYTES, diag_plain_message(text));
    return diag_arena_string(&tracker->count_budget.arena, stored);
}

static diag_reason *add_reason(diag_tracker *tracker, diag_pattern *pattern, diag_slice key,
                               uint64_t hash, diag_slice text) {
    diag_budget *budget = &tracker->count_budget;
    diag_reason *reason = diag_arena_array(&budget->arena, 1, sizeof *reason);
    if (!reason || !diag_arena_copy(&budget->arena, key, &reason->key))
        return NULL;
    reason->pattern = pattern;
    reason->stats.text = store_sample(tracker, text);
    diag_reason **slot = reason->stats.text ? diag_arena_push(&budget->arena, &pattern->reasons,
                                                              sizeof(diag_reason *))
                                            : NULL;
    if (!slot)
        return NULL;
    if (!diag_table_add(&budget->heap, &tracker->run.reasons_by_key, hash, reason)) {
        pattern->reasons.count--;
        return NULL;
    }
    return *slot = reason;
}

/* New reasons stop at half the budget, so that they cannot crowd out a pattern's counts. */
diag_reason *diag_reason_for(diag_tracker *tracker, diag_pattern *pattern, const char *site,
                             diag_slice text) {
    bool has_site = site && *site != '\0';
    diag_reason wanted = {.pattern = pattern, .key = has_site ? diag_string(site) : text};
    uint64_t hash = diag_hash_slice(pattern->number, wanted.key);
    diag_reason *reason =
        diag_table_find(&tracker->run.reasons_by_key, hash, is_same_reason, &wanted);
    if (reason || tracker->count_budget.used > tracker->count_budget.limit / 2)
        return reason;
    reason = add_reason(tracker, pattern, wanted.key, hash, text);
    if (reason)
        reason->stats.site = has_site ? reason->key.bytes : "";
    return reason;
}

void diag_sample_reason(diag_tracker *tracker, diag_reason *reason, diag_slice text) {
    if (reason->has_sample) {
        reason->varies |= strncmp(reason->stats.text, text.bytes, MAX_SAMPLE_BYTES - 8) != 0;
        return;
    }
    const char *sample = diag_slice_equals(text, diag_string(reason->stats.text))
                             ? reason->stats.text
                             : store_sample(tracker, text);
    if (sample) {
        reason->stats.text = sample;
        reason->has_sample = true;
    }
}

const diag_pattern_stats *diag_match_pattern_at(const diag_tracker *tracker, size_t index) {
    if (!tracker)
        return NULL;
    if (index < tracker->run.patterns.count)
        return &((diag_pattern **)tracker->run.patterns.items)[index]->stats;
    const diag_pattern_stats *others = &tracker->run.other_patterns.stats;
    return index == tracker->run.patterns.count && others->tried > 0 ? others : NULL;
}

const diag_reason_stats *diag_match_reason_at(const diag_pattern_stats *pattern, size_t index) {
    const diag_array *reasons = pattern ? &diag_pattern_of(pattern)->reasons : NULL;
    return reasons && index < reasons->count ? &((diag_reason **)reasons->items)[index]->stats
                                             : NULL;
}

const diag_pattern_stats *diag_match_pattern(const diag_tracker *tracker, const char *name) {
    const diag_pattern *pattern =
        tracker ? diag_table_find_name(&tracker->run.patterns_by_name, diag_string(name)) : NULL;
    return pattern ? &pattern->stats : NULL;
}

uint64_t diag_match_dropped(const diag_tracker *tracker) {
    return tracker ? tracker->run.dropped : 0;
}
