/* Creates, resets and merges trackers, enforces their memory limit, and stores the choice of
 * patterns and lines to keep. */
#include "match/tracker.h"

enum { DEFAULT_LIMIT = 32 << 20, LEAST_FOR_COUNTS = 64 << 10 };

/* The allocator of a budget. It passes each request to the engine's heap, unless the request would
 * exceed the budget's limit. A resize may hold both blocks for a moment, so the new block must fit
 * beside the old one. */
static void *resize_in_budget(void *context, void *block, size_t old_size, size_t new_size) {
    diag_budget *budget = context;
    if (new_size > budget->limit - budget->used)
        return NULL;
    diag_heap *heap = &budget->owner->engine->heap;
    void *resized = new_size > 0 ? diag_resize(heap, block, old_size, new_size) : NULL;
    if (new_size == 0)
        diag_release(heap, block, old_size);
    if (resized || new_size == 0)
        budget->used = budget->used - old_size + new_size;
    return resized;
}

static void init_budget(diag_budget *budget, const diag_tracker *tracker, size_t limit) {
    budget->heap = diag_heap_make((diag_allocator){resize_in_budget, budget});
    budget->arena.heap = &budget->heap;
    budget->owner = &tracker->plugin;
    budget->limit = limit;
}

/* Frees everything in the budget's arena, and returns the memory to the engine. */
static void empty_budget(diag_budget *budget) {
    diag_arena_clear(&budget->arena);
    diag_heap_trim(&budget->heap);
}

void diag_tracker_reset(diag_tracker *tracker) {
    if (!tracker)
        return;
    diag_array_free(&tracker->count_budget.heap, &tracker->run.attempts, sizeof(diag_attempt));
    diag_table_free(&tracker->text_budget.heap, &tracker->run.subjects.by_address);
    diag_table_free(&tracker->text_budget.heap, &tracker->run.later_records);
    diag_table_free(&tracker->text_budget.heap, &tracker->run.traced_subjects.by_address);
    empty_budget(&tracker->count_budget);
    empty_budget(&tracker->text_budget);
    memset(&tracker->run, 0, sizeof tracker->run);
    tracker->run.other_patterns.name = diag_string("(other patterns)");
}

/* The engine calls this from diag_engine_reset. */
static void reset_tracker(diag_plugin *plugin) {
    diag_tracker_reset((diag_tracker *)plugin);
}

static void free_chosen_file(diag_tracker *tracker) {
    if (tracker->chosen_file)
        diag_release(&tracker->choice_budget.heap, tracker->chosen_file,
                     strlen(tracker->chosen_file) + 1);
}

/* The engine calls this before it frees the tracker. */
static void destroy_tracker(diag_plugin *plugin) {
    diag_tracker *tracker = (diag_tracker *)plugin;
    diag_arena_clear(&tracker->registry);
    diag_tracker_reset(tracker);
    free_chosen_file(tracker);
    empty_budget(&tracker->choice_budget);
}

diag_tracker *diag_tracker_new(diag_engine *engine, const diag_tracker_options *options) {
    static const diag_plugin_class methods = {.reset = reset_tracker, .destroy = destroy_tracker};
    diag_tracker *tracker = diag_plugin_add(engine, &methods, sizeof *tracker);
    if (!tracker)
        return NULL;
    if (options)
        tracker->options = *options;
    tracker->only_counts = tracker->options.count_only && !tracker->options.remark_applied &&
                           !tracker->options.remark_missed;
    size_t limit =
        tracker->options.memory_limit > 0 ? tracker->options.memory_limit : DEFAULT_LIMIT;
    init_budget(&tracker->count_budget, tracker, diag_max(limit / 4, LEAST_FOR_COUNTS));
    init_budget(&tracker->text_budget, tracker, limit - limit / 4);
    init_budget(&tracker->choice_budget, tracker, SIZE_MAX);
    tracker->registry.heap = &tracker->count_budget.heap;
    diag_tracker_reset(tracker);
    return tracker;
}

void diag_tracker_free(diag_tracker *tracker) {
    if (tracker)
        diag_plugin_free(&tracker->plugin);
}

bool diag_tracker_keep_pattern(diag_tracker *tracker, const char *pattern) {
    return tracker && pattern &&
           diag_intern(&tracker->choice_budget.arena, &tracker->chosen_patterns,
                       diag_string(pattern), sizeof(diag_slice));
}

bool diag_tracker_keep_lines(diag_tracker *tracker, const char *file, uint32_t first,
                             uint32_t last) {
    if (!tracker)
        return false;
    char *copy = NULL;
    if (file) {
        size_t size = strlen(file) + 1;
        copy = diag_alloc(&tracker->choice_budget.heap, size);
        if (!copy)
            return false;
        memcpy(copy, file, size);
    }
    free_chosen_file(tracker);
    tracker->chosen_file = copy;
    tracker->first_line = first;
    tracker->last_line = last;
    tracker->has_lines = true;
    return true;
}

void diag_tracker_merge(diag_tracker *into, const diag_tracker *from) {
    if (!into || !from || into == from)
        return;
    diag_merge_counts(into, from);
    if (!into->options.count_only)
        diag_merge_records(into, from);
    diag_merge_origins(into, from);
}
