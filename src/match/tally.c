/* Keeps the counts: one entry for each pattern, and one for each of its reasons. */
#include "match/tracker.h"

/* A sample is an example of a reason's text. It is shown in one row of the summary, so it is
 * short. */
enum { MAX_SAMPLE_BYTES = 200 };

diag_pattern *diag_find_or_add_pattern(diag_tracker *tracker, diag_slice name) {
    name = name.size > 0 ? name : diag_string("(unnamed)");
    diag_pattern *pattern =
        diag_intern(&tracker->count_budget.arena, &tracker->run.patterns, name, sizeof *pattern);
    if (!pattern)
        pattern = &tracker->run.other_patterns;
    pattern->stats.name = pattern->name.bytes;
    return pattern;
}

/* Like diag_intern, but adds nothing once half of the count budget is used. Reasons, sites and
 * registered names go through here, so that they leave room for the patterns' own counts. */
static void *intern_detail(diag_tracker *tracker, diag_arena *arena, diag_names *names,
                           diag_slice name, size_t size) {
    const diag_budget *budget = &tracker->count_budget;
    return budget->used > budget->limit / 2 ? diag_find_name(names, name)
                                            : diag_intern(arena, names, name, size);
}

bool diag_tracker_register_pattern(diag_tracker *tracker, const char *pattern) {
    return tracker && pattern && *pattern != '\0' &&
           intern_detail(tracker, &tracker->registry, &tracker->registered_patterns,
                         diag_string(pattern), sizeof(diag_slice));
}

const char *diag_intern_text(diag_tracker *tracker, const char *text) {
    const diag_slice *stored =
        intern_detail(tracker, &tracker->count_budget.arena, &tracker->run.texts, diag_string(text),
                      sizeof *stored);
    return stored ? stored->bytes : "";
}

/* Returns a copy of `text`, cut to MAX_SAMPLE_BYTES, or NULL if there is no room. */
static const char *store_sample(diag_tracker *tracker, diag_slice text) {
    char sample[MAX_SAMPLE_BYTES + 1];
    diag_slice stored =
        diag_cut_text(sample, MAX_SAMPLE_BYTES, diag_copy_what_fits(text, sample, sizeof sample));
    return diag_arena_string(&tracker->count_budget.arena, stored);
}

/* Returns the pattern's counter for `key`. A new one gets copies of `site` and `text`. Returns NULL
 * if there is no room. */
static diag_reason *find_or_add_reason(diag_tracker *tracker, diag_pattern *pattern, diag_slice key,
                                       const char *site, diag_slice text) {
    diag_reason *reason = intern_detail(tracker, &tracker->count_budget.arena, &pattern->reasons,
                                        key, sizeof *reason);
    if (reason && !reason->stats.text) {
        reason->stats.site = reason->stats.text = ""; /* in case the allocator calls longjmp */
        reason->stats.site = diag_intern_text(tracker, site);
        const char *sample = store_sample(tracker, text);
        reason->stats.text = sample ? sample : "";
    }
    return reason;
}

diag_reason *diag_reason_for(diag_tracker *tracker, diag_pattern *pattern, const char *site,
                             diag_slice words, diag_slice text) {
    uint64_t key = diag_hash_slice(diag_hash_slice(0, diag_string(site)), words);
    return find_or_add_reason(tracker, pattern, (diag_slice){(char *)&key, sizeof key}, site, text);
}

void diag_sample_reason(diag_tracker *tracker, diag_reason *reason, diag_slice text) {
    if (reason->has_sample) {
        /* The end of the sample may have been cut, so it is not compared. */
        reason->varies |= strncmp(reason->stats.text, text.bytes, MAX_SAMPLE_BYTES - 8) != 0;
        return;
    }
    const char *sample =
        diag_slice_is(text, reason->stats.text) ? reason->stats.text : store_sample(tracker, text);
    if (sample) {
        reason->stats.text = sample;
        reason->has_sample = true;
    }
}

/* Adds the counts and reasons of `from` to the pattern with the same name in `into`. */
static void merge_pattern(diag_tracker *into, const diag_pattern *from) {
    diag_pattern *pattern = diag_find_or_add_pattern(into, from->name);
    pattern->stats.tried += from->stats.tried;
    pattern->stats.applied += from->stats.applied;
    pattern->stats.declined += from->stats.declined;
    pattern->stats.unexplained += from->stats.unexplained;
    const diag_reason *other;
    for (size_t i = 0; (other = diag_name_at(&from->reasons, i)) != NULL; i++) {
        diag_slice text = diag_string(other->stats.text);
        diag_reason *reason =
            find_or_add_reason(into, pattern, other->key, other->stats.site, text);
        if (!reason)
            continue;
        reason->stats.count += other->stats.count;
        reason->varies |= other->varies;
        if (other->has_sample)
            diag_sample_reason(into, reason, text);
    }
}

void diag_merge_counts(diag_tracker *into, const diag_tracker *from) {
    const diag_pattern_stats *pattern;
    for (size_t i = 0; (pattern = diag_match_pattern_at(from, i)) != NULL; i++)
        merge_pattern(into, diag_pattern_of(pattern));
    const diag_slice *name;
    for (size_t i = 0; (name = diag_name_at(&from->registered_patterns, i)) != NULL; i++)
        diag_tracker_register_pattern(into, name->bytes);
    into->run.dropped += from->run.dropped;
    into->run.has_skips |= from->run.has_skips;
}

/* If "(other patterns)" was used, it comes after the named patterns. */
const diag_pattern_stats *diag_match_pattern_at(const diag_tracker *tracker, size_t index) {
    if (!tracker)
        return NULL;
    const diag_pattern *pattern = diag_name_at(&tracker->run.patterns, index);
    if (index == tracker->run.patterns.items.count && tracker->run.other_patterns.stats.tried > 0)
        pattern = &tracker->run.other_patterns;
    return pattern ? &pattern->stats : NULL;
}

const diag_reason_stats *diag_match_reason_at(const diag_pattern_stats *pattern, size_t index) {
    const diag_reason *reason =
        pattern ? diag_name_at(&diag_pattern_of(pattern)->reasons, index) : NULL;
    return reason ? &reason->stats : NULL;
}

const diag_pattern_stats *diag_match_pattern(const diag_tracker *tracker, const char *name) {
    const diag_pattern *pattern =
        tracker ? diag_find_name(&tracker->run.patterns, diag_string(name)) : NULL;
    return pattern ? &pattern->stats : NULL;
}

uint64_t diag_match_dropped(const diag_tracker *tracker) {
    return tracker ? tracker->run.dropped : 0;
}
