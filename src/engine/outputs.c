/* The engine's side of its outputs and other plugins: adding them, calling them and closing them.
 * This file also has the two outputs that every program links, which are text and handlers. */
#include "engine/engine.h"
#include "render/render.h"

/* Returns the list that holds this kind of plugin: `outputs` if it takes reports, and otherwise
 * `plugins`. */
static diag_list *list_of_plugin(diag_engine *engine, const diag_plugin_class *methods) {
    return methods->report ? &engine->outputs : &engine->plugins;
}

void *diag_plugin_add(diag_engine *engine, const diag_plugin_class *methods, size_t size) {
    if (!engine || (engine->parent && methods->report))
        return NULL;
    diag_plugin *plugin = diag_alloc(&engine->heap, size);
    if (!plugin)
        return NULL;
    *plugin = (diag_plugin){.methods = methods, .engine = engine, .size = size};
    diag_list_append(list_of_plugin(engine, methods), &plugin->link);
    return plugin;
}

void *diag_output_add(diag_engine *engine, const diag_plugin_class *methods, size_t size,
                      diag_writer writer) {
    diag_plugin *output = writer.write ? diag_plugin_add(engine, methods, size) : NULL;
    if (!output)
        return NULL;
    output->writer = writer;
    for (size_t severity = DIAG_NOTE; severity <= DIAG_FATAL; severity++)
        output->has_missed_reports |= engine->run.shown[severity] > 0;
    return output;
}

void *diag_output_find(const diag_engine *engine, const diag_plugin_class *methods) {
    if (!engine)
        return NULL;
    DIAG_EACH (diag_plugin, output, engine->outputs)
        if (output->methods == methods)
            return output;
    return NULL;
}

void diag_plugin_free(diag_plugin *plugin) {
    if (plugin->methods->destroy)
        plugin->methods->destroy(plugin);
    diag_list_remove(list_of_plugin(plugin->engine, plugin->methods), &plugin->link);
    diag_release(&plugin->engine->heap, plugin, plugin->size);
}

diag_text *diag_output_begin(diag_plugin *output) {
    diag_text *out = &output->engine->out;
    out->size = 0;
    out->failed = false;
    out->drain = output->writer;
    return out;
}

void diag_output_end(diag_plugin *output) {
    if (!diag_text_flush(&output->engine->out))
        output->engine->run.lost_writes++;
}

/* A write counts as lost until it returns, because the writer may leave with longjmp. A handler
 * writes nothing, so nothing is lost if it does the same. */
void diag_output_write(diag_plugin *output, const diag_report *report) {
    size_t writes = diag_is_handler(output) ? 0 : 1;
    output->engine->run.lost_writes += writes;
    if (report->severity != DIAG_NOTICE)
        output->methods->report(output, report);
    else if (output->methods->notice)
        output->methods->notice(output, report->message.bytes);
    output->engine->run.lost_writes -= writes;
}

/* As in diag_output_write, the close counts as a lost write until it has succeeded. */
void diag_close_outputs(diag_engine *engine) {
    DIAG_EACH (diag_plugin, output, engine->outputs) {
        if (output->is_closed)
            continue;
        output->is_closed = true;
        engine->run.lost_writes++;
        if (output->methods->close)
            output->methods->close(output);
        if (!output->writer.flush || output->writer.flush(output->writer.context))
            engine->run.lost_writes--;
    }
    engine->needs_closing = false;
}

/* ---- What an output may ask ---- */

const diag_engine_options *diag_options_of(const diag_engine *engine) {
    return &engine->options;
}

diag_heap *diag_output_heap(const diag_plugin *output) {
    return &output->engine->heap;
}

/* Returns whether a report that the engine is now writing has yet to reach `output`. This happens
 * while a handler runs, and after a handler has left with longjmp. The first outgoing report has
 * reached the outputs up to output_cursor, and the later ones have reached none. */
static bool awaits_outgoing_report(const diag_plugin *output) {
    const diag_run *run = &output->engine->run;
    const diag_link *reached = run->output_cursor;
    while (reached && reached != &output->link)
        reached = reached->previous;
    DIAG_EACH (const diag_tree, tree, run->outgoing) {
        bool has_arrived = reached && &tree->link == run->outgoing.first;
        if (!has_arrived && tree->root.severity != DIAG_NOTICE)
            return true;
    }
    return false;
}

unsigned diag_missing_reports(const diag_plugin *output) {
    const diag_engine *engine = output->engine;
    const diag_run *run = &engine->run;
    bool has_more_to_come =
        run->forks.first || run->open.first || run->backlog.first || awaits_outgoing_report(output);
    DIAG_EACH (const diag_capture, capture, run->captures)
        has_more_to_come |= capture->first && !capture->has_written;

    unsigned reasons = 0;
    if (engine->heap.failed)
        reasons |= DIAG_MISSING_NO_MEMORY;
    if (has_more_to_come)
        reasons |= DIAG_MISSING_NOT_YET;
    if (output->has_missed_reports)
        reasons |= DIAG_MISSING_BYPASSED;
    if (run->counts[DIAG_FATAL] > 0)
        reasons |= DIAG_MISSING_FATAL;
    if (engine->options.max_errors > 0 && run->counts[DIAG_ERROR] >= engine->options.max_errors)
        reasons |= DIAG_MISSING_AT_LIMIT;
    return reasons;
}

/* ---- Text ---- */

typedef struct text_output {
    diag_plugin plugin;
    diag_theme theme;
} text_output;

/* The text output's callback for each report. */
static void write_text_report(diag_plugin *output, const diag_report *report) {
    diag_render_report(diag_output_begin(output), report, &((text_output *)output)->theme,
                       &output->engine->options);
    diag_output_end(output);
}

/* The text output's callback for a line such as the summary. */
static void write_text_notice(diag_plugin *output, const char *text) {
    diag_render_notice(diag_output_begin(output), text, &((text_output *)output)->theme);
    diag_output_end(output);
}

static const diag_plugin_class text_methods = {.report = write_text_report,
                                               .notice = write_text_notice};

bool diag_output_add_text(diag_engine *engine, diag_writer writer, const diag_style *style) {
    text_output *output = diag_output_add(engine, &text_methods, sizeof *output, writer);
    if (output)
        diag_theme_init(&output->theme, style);
    return output != NULL;
}

/* This must not be inlined, or the stack would hold its large theme while any report is written. */
DIAG_NOINLINE void diag_write_to_stderr(diag_engine *engine, const diag_report *report) {
    text_output output = {
        .plugin = {.methods = &text_methods, .engine = engine, .writer = diag_file_writer(stderr)}};
    diag_theme_init(&output.theme, NULL);
    diag_output_write(&output.plugin, report);
}

/* ---- Handlers ---- */

/* An output that passes each report to a function of the caller's, and has no writer. */
typedef struct handler_output {
    diag_plugin plugin;
    void (*handle)(void *context, const diag_report *report);
    void *context;
} handler_output;

static void call_handler(diag_plugin *output, const diag_report *report) {
    const handler_output *handler = (handler_output *)output;
    handler->handle(handler->context, report);
}

bool diag_output_add_handler(diag_engine *engine,
                             void (*handle)(void *context, const diag_report *report),
                             void *context) {
    static const diag_plugin_class methods = {.report = call_handler};
    handler_output *output = handle ? diag_plugin_add(engine, &methods, sizeof *output) : NULL;
    if (output) {
        output->handle = handle;
        output->context = context;
    }
    return output != NULL;
}
