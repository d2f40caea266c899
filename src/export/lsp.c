/* LSP 3.17. A publish replaces a file's whole list, so diagnostics are collected until finish. */
#include "engine/engine.h"
#include "export/flatten.h"
#include "export/json.h"

/* ---- One diagnostic ---- */

static diag_unit lsp_unit(diag_unit unit) {
    return unit == DIAG_UNIT_BYTE || unit == DIAG_UNIT_CODE_POINT ? unit : DIAG_UNIT_UTF16;
}

static void put_lsp_position(diag_text *out, const char *lead, diag_position position) {
    diag_put_string(out, lead);
    diag_put_json_number(out, "{\"line\":", position.line - (position.line > 0));
    diag_put_json_number(out, ",\"character\":", position.column - (position.column > 0));
    diag_put_char(out, '}');
}

static void put_range(diag_text *out, diag_loc loc, diag_unit unit) {
    put_lsp_position(out, "\"range\":{\"start\":", diag_loc_start(loc, unit));
    put_lsp_position(out, ",\"end\":", diag_loc_end(loc, unit));
    diag_put_char(out, '}');
}

static bool is_related(const diag_detail *detail) {
    return diag_source_of(detail->loc) && !detail->is_caption;
}

static void put_lsp_message(diag_text *out, const diag_report *report) {
    DIAG_PUT(out, ",\"message\":\"");
    diag_put_json_part(out,
                       report->message.size > 0 ? report->message : diag_string(DIAG_NO_MESSAGE));
    for (diag_detail detail = {0}; diag_next_detail(report, &detail);) {
        if (is_related(&detail) || detail.text.size == 0)
            continue;
        DIAG_PUT(out, "\\n");
        diag_put_string(out, detail.lead);
        diag_put_json_part(out, detail.text);
    }
    diag_put_char(out, '"');
}

static void put_related(diag_text *out, const diag_report *report, diag_unit unit) {
    diag_json_list related = {out, ",\"relatedInformation\":", 0};
    for (diag_detail detail = {0}; diag_next_detail(report, &detail);) {
        if (!is_related(&detail))
            continue;
        diag_json_item(&related);
        DIAG_PUT(out, "{\"location\":{\"uri\":");
        diag_put_json_uri(out, diag_string(diag_loc_start(detail.loc, unit).file), DIAG_FOR_LSP);
        diag_put_char(out, ',');
        put_range(out, detail.loc, unit);
        DIAG_PUT(out, "},\"message\":\"");
        diag_put_string(out, detail.lead);
        diag_put_json_part(out, detail.text);
        DIAG_PUT(out, "\"}");
    }
    diag_json_end(&related);
}

static void put_lsp_rule(diag_text *out, const diag_rule *rule) {
    diag_put_json_field(out, ",\"code\":", rule->id);
    diag_put_json_url(out, ",\"codeDescription\":{\"href\":", rule->url);
    diag_put_string(out, rule->url ? "}" : "");
    if (rule->unnecessary && rule->deprecated)
        DIAG_PUT(out, ",\"tags\":[1,2]");
    else if (rule->unnecessary || rule->deprecated)
        diag_put_string(out, rule->unnecessary ? ",\"tags\":[1]" : ",\"tags\":[2]");
}

/* Leaves the object open. */
static void open_diagnostic(diag_text *out, const diag_report *report, diag_unit unit) {
    static const uint8_t severities[] = {[DIAG_NOTE] = 3,    [DIAG_HELP] = 4,  [DIAG_REMARK] = 3,
                                         [DIAG_WARNING] = 2, [DIAG_ERROR] = 1, [DIAG_FATAL] = 1};
    diag_put_char(out, '{');
    put_range(out, diag_anchor_of(report), unit);
    diag_put_json_number(out, ",\"severity\":", severities[report->severity]);
    if (report->rule)
        put_lsp_rule(out, report->rule);
    diag_put_json_field(out, ",\"source\":", diag_tree_of(report)->engine->options.tool_name);
    put_lsp_message(out, report);
    put_related(out, report, unit);
}

/* ---- Code actions ---- */

/* Leaves the object open. */
static void open_action(diag_text *out, const diag_fix *fix, bool is_first, diag_unit unit) {
    DIAG_PUT(out, "{\"title\":");
    diag_put_json_string(out, fix->title);
    DIAG_PUT(out, ",\"kind\":\"quickfix\",\"isPreferred\":");
    diag_put_string(out, is_first && fix->confidence >= DIAG_FIX_LIKELY ? "true" : "false");
    const diag_edit *edit;
    for (size_t i = 0; (edit = diag_fix_edit(fix, i)) != NULL; i++) {
        if (diag_starts_file(fix, i)) {
            diag_put_string(out, i == 0 ? ",\"edit\":{\"changes\":{" : "],");
            diag_put_json_uri(out, diag_source_of(edit->loc)->name, DIAG_FOR_LSP);
        }
        diag_put_string(out, diag_starts_file(fix, i) ? ":[{" : ",{");
        put_range(out, edit->loc, unit);
        DIAG_PUT(out, ",\"newText\":");
        diag_put_json_string(out, (diag_slice){edit->text, edit->size});
        diag_put_char(out, '}');
    }
    DIAG_PUT(out, "]}}");
}

/* Returns how many there were. */
static size_t put_actions(diag_json_list actions, const diag_report *report, diag_unit unit,
                          bool names_diagnostic) {
    for (const diag_fix *fix = NULL; (fix = diag_next_portable_fix(report, fix)) != NULL;) {
        diag_json_item(&actions);
        open_action(actions.out, fix, actions.count == 1, unit);
        if (names_diagnostic) {
            DIAG_PUT(actions.out, ",\"diagnostics\":[");
            open_diagnostic(actions.out, report, unit);
            DIAG_PUT(actions.out, "}]");
        }
        diag_put_char(actions.out, '}');
    }
    diag_json_end(&actions);
    return actions.count;
}

bool diag_lsp_code_actions(const diag_report *report, diag_unit unit, diag_writer out) {
    char buffer[1024];
    diag_text text = diag_text_make(buffer, sizeof buffer, NULL, out);
    if (put_actions((diag_json_list){&text, "", 0}, report, lsp_unit(unit), true) == 0)
        DIAG_PUT(&text, "[]");
    return diag_text_flush(&text);
}

/* ---- The output ---- */

typedef struct lsp_file {
    diag_slice uri;        /* as JSON; first, for diag_names */
    diag_text diagnostics; /* each with a comma before it */
    bool is_published;
} lsp_file;

typedef struct lsp_output {
    diag_plugin plugin;
    diag_unit unit;
    diag_arena arena; /* holds `files` */
    diag_names files; /* of lsp_file */
    lsp_file nowhere; /* the reports with no location */
} lsp_output;

static lsp_file *file_at(lsp_output *lsp, diag_slice uri) {
    lsp_file *file = diag_intern(&lsp->arena, &lsp->files, uri, sizeof *file);
    if (file)
        file->diagnostics.heap = lsp->arena.heap;
    return file;
}

/* Two names of one URI share a list: a second publish would erase the first. */
static lsp_file *file_named(lsp_output *lsp, diag_slice name) {
    char buffer[256];
    diag_text uri = diag_text_make(buffer, sizeof buffer, lsp->arena.heap, (diag_writer){0});
    diag_put_json_uri(&uri, name, DIAG_FOR_LSP);
    lsp_file *file = uri.failed ? NULL : file_at(lsp, diag_text_slice(&uri));
    diag_text_free(&uri);
    return file;
}

/* Whole or not at all. */
static bool add_diagnostic(diag_text *out, const diag_report *report, diag_unit unit) {
    size_t before = out->size;
    out->failed = false;
    diag_put_char(out, ',');
    open_diagnostic(out, report, unit);
    size_t actions =
        put_actions((diag_json_list){out, ",\"data\":{\"codeActions\":", 0}, report, unit, false);
    diag_put_string(out, actions > 0 ? "}}" : "}");
    if (out->failed)
        out->size = before;
    return !out->failed;
}

static void collect_diagnostic(diag_plugin *output, const diag_report *report) {
    lsp_output *lsp = (lsp_output *)output;
    diag_engine *engine = output->engine;
    const char *name = diag_loc_start(diag_anchor_of(report), DIAG_UNIT_BYTE).file;
    lsp_file *file = name ? file_named(lsp, diag_string(name)) : &lsp->nowhere;
    if (!file || !add_diagnostic(&file->diagnostics, report, lsp->unit))
        diag_write_to_stderr(engine, report);
}

/* The reports that are nowhere go to the top of the first file that is published. */
static void publish(lsp_output *lsp, diag_slice uri, diag_slice diagnostics) {
    diag_slice unplaced = diag_text_slice(&lsp->nowhere.diagnostics);
    diag_text *out = diag_output_begin(&lsp->plugin);
    DIAG_PUT(out, "{\"uri\":");
    diag_put(out, uri);
    DIAG_PUT(out, ",\"diagnostics\":[");
    diag_put(out, diag_slice_from(diagnostics, diagnostics.size > 0));
    diag_put(out, diag_slice_from(unplaced, diagnostics.size == 0 && unplaced.size > 0));
    DIAG_PUT(out, "]}\n");
    lsp->nowhere.diagnostics.size = 0;
    diag_output_end(&lsp->plugin);
}

static void publish_once(lsp_output *lsp, lsp_file *file) {
    if (file && !file->is_published) {
        file->is_published = true;
        publish(lsp, file->uri, diag_text_slice(&file->diagnostics));
    }
}

static void publish_all(diag_plugin *output) {
    lsp_output *lsp = (lsp_output *)output;
    DIAG_EACH (const diag_source, source, output->engine->run.sources)
        publish_once(lsp, file_named(lsp, source->name));
    for (size_t i = 0; i < lsp->files.items.count; i++)
        publish_once(lsp, diag_name_at(&lsp->files, i));
    if (lsp->nowhere.diagnostics.size > 0)
        publish(lsp, diag_string("\"untitled:diagnostics\""), diag_string(""));
}

static void forget_files(diag_plugin *output) {
    lsp_output *lsp = (lsp_output *)output;
    lsp_file *file;
    for (size_t i = 0; (file = diag_name_at(&lsp->files, i)) != NULL; i++)
        diag_text_free(&file->diagnostics);
    diag_text_free(&lsp->nowhere.diagnostics);
    diag_arena_clear(&lsp->arena);
    lsp->files = (diag_names){0};
}

bool diag_output_add_lsp(diag_engine *engine, diag_writer writer, diag_unit unit) {
    static const diag_plugin_class methods = {.report = collect_diagnostic,
                                              .close = publish_all,
                                              .reset = forget_files,
                                              .destroy = forget_files};
    lsp_output *lsp = diag_output_add(engine, &methods, sizeof *lsp, writer);
    if (!lsp)
        return false;
    lsp->unit = lsp_unit(unit);
    lsp->arena.heap = lsp->nowhere.diagnostics.heap = &engine->heap;
    return true;
}
