/* Outputs and the engine's other plugins, and the two outputs that are always linked. */
#include "engine/engine.h"
#include "render/render.h"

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
    if (output)
        output->writer = writer;
    return output;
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

/* A write counts as lost until it returns, since the writer may jump out. */
void diag_output_write(diag_plugin *output, const diag_report *report) {
    size_t writes = diag_is_handler(output) ? 0 : 1;
    output->engine->run.lost_writes += writes;
    if (report->severity != DIAG_NOTICE)
        output->methods->report(output, report);
    else if (output->methods->notice)
        output->methods->notice(output, report->message.bytes);
    output->engine->run.lost_writes -= writes;
}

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

/* ---- Text ---- */

typedef struct text_output {
    diag_plugin plugin;
    diag_theme theme;
} text_output;

static void write_text_report(diag_plugin *output, const diag_report *report) {
    diag_render_report(diag_output_begin(output), report, &((text_output *)output)->theme,
                       output->engine->options.tool_name);
    diag_output_end(output);
}

static void write_text_notice(diag_plugin *output, const char *text) {
    diag_render_notice(diag_output_begin(output), text, &((text_output *)output)->theme);
    diag_output_end(output);
}

/* The first report of a new run shows its context, whatever the last run ended with. */
static void reset_text_output(diag_plugin *output) {
    ((text_output *)output)->theme.previous = (diag_history){0};
}

static const diag_plugin_class text_methods = {
    .report = write_text_report, .notice = write_text_notice, .reset = reset_text_output};

bool diag_output_add_text(diag_engine *engine, diag_writer writer, const diag_style *style) {
    text_output *output = diag_output_add(engine, &text_methods, sizeof *output, writer);
    if (output)
        diag_theme_init(&output->theme, style);
    return output != NULL;
}

/* Not inlined, or every report would carry this theme on the stack. */
DIAG_NOINLINE void diag_write_to_stderr(diag_engine *engine, const diag_report *report) {
    text_output output = {
        .plugin = {.methods = &text_methods, .engine = engine, .writer = diag_file_writer(stderr)}};
    diag_theme_init(&output.theme, NULL);
    diag_output_write(&output.plugin, report);
}

/* ---- Handlers ---- */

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
