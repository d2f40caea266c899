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
    out->drain = output->writer;
    return out;
}

void diag_output_end(diag_plugin *output) {
    if (!diag_text_flush(&output->engine->out))
        output->engine->run.has_failed_write = true;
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

bool diag_output_add_text(diag_engine *engine, diag_writer writer, const diag_style *style) {
    static const diag_plugin_class methods = {.report = write_text_report,
                                              .notice = write_text_notice};
    text_output *output = diag_output_add(engine, &methods, sizeof *output, writer);
    if (output)
        diag_theme_init(&output->theme, style);
    return output != NULL;
}

DIAG_NOINLINE void diag_write_to_stderr(diag_engine *engine, const diag_report *report,
                                        const char *notice) {
    text_output output = {.plugin = {.engine = engine, .writer = diag_file_writer(stderr)}};
    diag_theme_init(&output.theme, NULL);
    if (report)
        write_text_report(&output.plugin, report);
    else
        write_text_notice(&output.plugin, notice);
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

/* ---- All of them ---- */

bool diag_write_from(diag_tree *tree, diag_link *first_output) {
    bool is_written = false;
    for (tree->next_output = first_output; tree->next_output;) {
        diag_plugin *output = (diag_plugin *)tree->next_output;
        tree->next_output = output->link.next;
        if (!tree->engine->run.is_closed || !output->methods->close) {
            output->methods->report(output, &tree->root);
            is_written = true;
        }
    }
    return is_written;
}

void diag_write_report(diag_engine *engine, const diag_report *report) {
    engine->has_news = true;
    engine->run.written[report->severity]++;
    if (!diag_write_from(report->tree, engine->outputs.first))
        diag_write_to_stderr(engine, report, NULL);
}

void diag_write_notice(diag_engine *engine, const char *text) {
    DIAG_EACH (diag_plugin, output, engine->outputs)
        if (output->methods->notice)
            output->methods->notice(output, text);
    if (!engine->outputs.first)
        diag_write_to_stderr(engine, NULL, text);
}

static void write_summary(diag_engine *engine) {
    size_t errors = engine->run.written[DIAG_ERROR] + engine->run.written[DIAG_FATAL];
    size_t warnings = engine->run.written[DIAG_WARNING];
    char buffer[80];
    diag_text line = diag_text_make(buffer, sizeof buffer, NULL, (diag_writer){0});
    if (errors > 0)
        diag_text_printf(&line, "%zu error%s%s", errors, diag_plural(errors),
                         warnings > 0 ? ", " : "");
    if (warnings > 0)
        diag_text_printf(&line, "%zu warning%s", warnings, diag_plural(warnings));
    if (line.size > 0)
        diag_write_notice(engine, diag_text_string(&line));
}

void diag_close_outputs(diag_engine *engine) {
    if (engine->run.is_closed || engine->parent)
        return;
    engine->run.is_closed = true;
    engine->has_news = false;
    if (engine->options.summarize)
        write_summary(engine);
    DIAG_EACH (diag_plugin, output, engine->outputs) {
        if (output->methods->close)
            output->methods->close(output);
        if (output->writer.flush && !output->writer.flush(output->writer.context))
            engine->run.has_failed_write = true;
    }
}
