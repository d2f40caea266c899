/* Creates, resets and destroys an engine, and reads its counts. diag_engine_finish and
 * diag_engine_free write reports, so they are in finish.c. */
#include "engine/engine.h"

/* Replaces `*string` with a copy that the engine owns, or with NULL if it is empty. Returns false
 * if allocation fails. */
static bool copy_option_string(diag_engine *engine, const char **string) {
    bool is_given = *string && **string != '\0';
    *string = is_given ? diag_arena_string(&engine->lasting, diag_string(*string)) : NULL;
    return !is_given || *string != NULL;
}

/* Frees what diag_engine_new allocates. The heap is copied first, because it is part of the struct
 * that it frees. */
static void release_engine(diag_engine *engine) {
    diag_arena_free(engine->lasting);
    diag_heap_trim(&engine->heap);
    diag_heap heap = engine->heap;
    diag_release(&heap, engine, sizeof *engine);
}

diag_engine *diag_engine_new(const diag_engine_options *options) {
    diag_engine_options given = options ? *options : (diag_engine_options){0};
    diag_heap heap = diag_heap_make(given.allocator);
    diag_engine *engine = diag_alloc(&heap, sizeof *engine);
    if (!engine)
        return NULL;
    engine->options = given;
    engine->heap = heap;
    engine->needs_closing = true;
    engine->lasting.heap = engine->run_arena.heap = engine->policy.local_arena.heap = &engine->heap;
    engine->policy.permanent_arena = &engine->lasting;
    engine->frame_text.heap = engine->printing.heap = &engine->heap;
    engine->out =
        (diag_text){engine->out_buffer, 0, sizeof engine->out_buffer, .heap = &engine->heap};
    /* The engine has inert reports of its own, so that diag_emit_fatal can find it from one. */
    for (size_t is_error = 0; is_error < 2; is_error++) {
        diag_tree *inert = &engine->inert[is_error];
        *inert = *diag_inert_report(is_error)->tree;
        inert->root.tree = inert;
        inert->engine = engine;
    }
    if (copy_option_string(engine, &engine->options.tool_name) &&
        copy_option_string(engine, &engine->options.tool_version) &&
        copy_option_string(engine, &engine->options.tool_url) &&
        copy_option_string(engine, &engine->options.source_root))
        return engine;
    release_engine(engine);
    return NULL;
}

static void destroy_trees(diag_list *trees) {
    while (trees->first)
        diag_tree_destroy(diag_list_take(trees));
}

/* Frees everything that belongs to the current run, without writing any of its reports. */
static void forget_run(diag_engine *engine) {
    while (engine->run.forks.first)
        diag_engine_destroy(diag_list_take(&engine->run.forks));
    while (engine->run.captures.first)
        diag_capture_drop(diag_list_first(&engine->run.captures));
    while (engine->run.sources.first)
        diag_source_destroy(diag_list_take(&engine->run.sources));
    destroy_trees(&engine->run.open);
    destroy_trees(&engine->run.backlog);
    destroy_trees(&engine->run.outgoing);
    destroy_trees(&engine->run.done);
    diag_table_free(&engine->heap, &engine->run.seen);
    diag_table_free(&engine->heap, &engine->run.keys);
    diag_forget_local_policy(&engine->policy);
    diag_arena_clear(&engine->run_arena);
    memset(&engine->run, 0, sizeof engine->run);
    diag_restart_numbering(&engine->numbering);
}

/* Reopens each output or tracker in the list for a new run, and calls its `reset` callback. */
static void reset_plugins(const diag_list *plugins) {
    DIAG_EACH (diag_plugin, plugin, *plugins) {
        plugin->is_closed = plugin->has_missed_reports = false;
        if (plugin->methods->reset)
            plugin->methods->reset(plugin);
    }
}

void diag_engine_reset(diag_engine *engine) {
    if (!engine)
        return;
    reset_plugins(&engine->outputs);
    reset_plugins(&engine->plugins);
    forget_run(engine);
    diag_heap_trim(&engine->heap);
    diag_context_leave(engine, 0);
    engine->printing.size = 0;
    engine->heap.failed = false;
}

void diag_engine_destroy(diag_engine *engine) {
    while (engine->outputs.first)
        diag_plugin_free(diag_list_first(&engine->outputs));
    while (engine->plugins.first)
        diag_plugin_free(diag_list_first(&engine->plugins));
    forget_run(engine);
    diag_free_frames(engine);
    diag_free_shows(engine);
    diag_text_free(&engine->out);
    release_engine(engine);
}

size_t diag_count(const diag_engine *engine, diag_severity severity) {
    return engine && severity >= DIAG_NOTE && severity <= DIAG_FATAL ? engine->run.counts[severity]
                                                                     : 0;
}

bool diag_should_stop(const diag_engine *engine) {
    if (!engine)
        return false;
    size_t limit = engine->options.max_errors;
    return engine->run.was_stopped || engine->run.counts[DIAG_FATAL] > 0 ||
           (limit > 0 && engine->run.counts[DIAG_ERROR] >= limit);
}
