/* LSP 3.17. A publish replaces a file's whole list, so diagnostics are collected until finish. */
#include "export/flatten.h"
#include "export/json.h"

/* A report that is being written. */
typedef struct lsp_entry {
    diag_text *out;
    const diag_report *report;
    diag_loc anchor; /* of the report */
    diag_unit unit;  /* as the host gave it */
} lsp_entry;

/* ---- Places ---- */

/* An editor gets back the very URI that it sent, even "untitled:1". A URI must have a scheme, and
 * with no root a relative name has no place on a disk. */
static void put_lsp_uri(diag_text *out, const char *lead, const char *root, diag_slice name) {
    diag_path path;
    diag_find_path(&path, root, name);
    if (diag_scheme_size(name) > 0 && !(path.is_absolute && path.is_untidy)) {
        diag_put_json_string(out, lead, name);
        return;
    }
    diag_put_string(out, lead);
    diag_put_string(out, path.is_absolute ? "\"" : "\"untitled:");
    if (path.drive) /* editors differ on its case, so the host's stays */
        path.bytes[strlen("///")] = path.drive;
    if (path.is_absolute)
        diag_put_file_uri(out, &path);
    else
        diag_put_percent_encoded(out, path.relative, "-._~/");
    diag_put_char(out, '"');
}

static void put_lsp_version(diag_text *out, const diag_source *source) {
    if (source->has_version)
        diag_text_printf(out, ",\"version\":%ld", (long)source->version);
    else
        DIAG_PUT(out, ",\"version\":null");
}

static void put_lsp_position(diag_text *out, const char *lead, diag_position position) {
    diag_put_string(out, lead);
    diag_put_json_number(out, "{\"line\":", position.line - (position.line > 0));
    diag_put_json_number(out, ",\"character\":", position.column - (position.column > 0));
    diag_put_char(out, '}');
}

static void put_range(const lsp_entry *entry, const char *lead, diag_loc loc) {
    bool is_utf16 = entry->unit != DIAG_UNIT_BYTE && entry->unit != DIAG_UNIT_CODE_POINT;
    diag_unit unit = is_utf16 ? DIAG_UNIT_UTF16 : entry->unit;
    diag_put_string(entry->out, lead);
    put_lsp_position(entry->out, "\"range\":{\"start\":", diag_loc_start(loc, unit));
    put_lsp_position(entry->out, ",\"end\":", diag_loc_end(loc, unit));
    diag_put_char(entry->out, '}');
}

static void put_uri_of(const lsp_entry *entry, const char *lead, diag_loc loc) {
    put_lsp_uri(entry->out, lead, diag_options_of(entry->report)->source_root,
                diag_string(diag_loc_start(loc, DIAG_UNIT_BYTE).file));
}

/* ---- Diagnostics ---- */

static void put_lsp_rule(diag_text *out, const diag_rule *rule) {
    diag_put_json_field(out, ",\"code\":", rule->id);
    diag_put_json_url(out, ",\"codeDescription\":{\"href\":", rule->url);
    diag_put_string(out, rule->url ? "}" : "");
    if (rule->unnecessary && rule->deprecated)
        DIAG_PUT(out, ",\"tags\":[1,2]");
    else if (rule->unnecessary || rule->deprecated)
        diag_put_string(out, rule->unnecessary ? ",\"tags\":[1]" : ",\"tags\":[2]");
}

/* Leaves the object and its message open. */
static void open_diagnostic(const lsp_entry *entry, const diag_report *node, diag_loc place) {
    static const uint8_t severities[] = {[DIAG_NOTE] = 3,    [DIAG_HELP] = 4,  [DIAG_REMARK] = 3,
                                         [DIAG_WARNING] = 2, [DIAG_ERROR] = 1, [DIAG_FATAL] = 1};
    put_range(entry, "{", place);
    diag_put_json_number(entry->out, ",\"severity\":", severities[entry->report->severity]);
    if (node->rule)
        put_lsp_rule(entry->out, node->rule);
    diag_put_json_field(entry->out, ",\"source\":", diag_options_of(node)->tool_name);
    DIAG_PUT(entry->out, ",\"message\":\"");
    diag_put_headline(entry->out, node, place, diag_put_json_part);
}

static bool is_related(const lsp_entry *entry, const diag_detail *detail) {
    return !diag_options_of(entry->report)->lsp_notes_in_message && !detail->is_caption &&
           diag_is_in_file(detail->loc);
}

static void add_related(const lsp_entry *entry, diag_json_list *related,
                        const diag_detail *detail) {
    if (!is_related(entry, detail))
        return;
    diag_json_item(related);
    put_uri_of(entry, "{\"location\":{\"uri\":", detail->loc);
    put_range(entry, ",", detail->loc);
    DIAG_PUT(entry->out, "},\"message\":\"");
    diag_put_string(entry->out, detail->lead);
    diag_put_json_part(entry->out, detail->text);
    DIAG_PUT(entry->out, "\"}");
}

/* Ends the message that open_diagnostic began. */
static void put_details(const lsp_entry *entry) {
    diag_json_list related = {entry->out, ",\"relatedInformation\":", 0};
    for (diag_detail detail = {0}; diag_next_detail(entry->report, &detail);)
        if (!is_related(entry, &detail))
            diag_put_row(entry->out, &detail, diag_put_json_part);
    diag_put_char(entry->out, '"');
    for (diag_detail detail = {0}; diag_next_detail(entry->report, &detail);)
        add_related(entry, &related, &detail);
    diag_json_end(&related);
}

/* A short entry at `place`, with the message of `node`, that points to the report. */
static void put_lsp_pointer(const lsp_entry *entry, const diag_report *node, diag_loc place) {
    diag_json_list related = {entry->out, ",\"relatedInformation\":", 0};
    diag_detail origin = {.lead = "", .text = entry->report->message, .loc = entry->anchor};
    open_diagnostic(entry, node, place);
    if (diag_tree_of(node)->is_withheld && !diag_tree_of(node)->is_duplicate)
        DIAG_PUT(entry->out, "\\nnote: the error limit was reached, so there may be more");
    diag_put_char(entry->out, '"');
    if (!diag_loc_equals(place, entry->anchor))
        add_related(entry, &related, &origin);
    diag_json_end(&related);
    diag_put_char(entry->out, '}');
}

/* ---- Code actions ---- */

static bool edits_a_version(const diag_fix *fix) {
    const diag_edit *edit;
    for (size_t i = 0; (edit = diag_fix_edit(fix, i)) != NULL; i++)
        if (diag_source_of(edit->loc)->has_version)
            return true;
    return false;
}

/* Only the form "documentChanges" can name a version. */
static void put_workspace_edit(const lsp_entry *entry, const diag_fix *fix) {
    diag_text *out = entry->out;
    bool is_versioned = edits_a_version(fix);
    diag_put_string(out, is_versioned ? "{\"documentChanges\":[" : "{\"changes\":{");
    const diag_edit *edit;
    for (size_t i = 0; (edit = diag_fix_edit(fix, i)) != NULL; i++) {
        if (!diag_starts_file(fix, i)) {
            diag_put_char(out, ',');
        } else if (is_versioned) {
            diag_put_string(out, i > 0 ? "]}," : "");
            put_uri_of(entry, "{\"textDocument\":{\"uri\":", edit->loc);
            put_lsp_version(out, diag_source_of(edit->loc));
            DIAG_PUT(out, "},\"edits\":[");
        } else {
            put_uri_of(entry, i > 0 ? "]," : "", edit->loc);
            DIAG_PUT(out, ":[");
        }
        put_range(entry, "{", edit->loc);
        diag_put_json_string(out, ",\"newText\":", diag_edit_text(edit));
        diag_put_char(out, '}');
    }
    diag_put_string(out, is_versioned ? "]}]}" : "]}}");
}

/* Only the first action repeats the report's notes: each note may have a fix, and the size would be
 * their square. Returns how many there were. */
static size_t put_actions(const lsp_entry *entry, const char *lead, bool names_diagnostic) {
    diag_text *out = entry->out;
    diag_json_list actions = {out, lead, 0};
    for (const diag_fix *fix = NULL; (fix = diag_next_portable_fix(entry->report, fix)) != NULL;) {
        bool is_first = actions.count == 0;
        diag_json_item(&actions);
        diag_put_json_string(out, "{\"title\":", fix->title);
        DIAG_PUT(out, ",\"kind\":\"quickfix\",\"isPreferred\":");
        diag_put_string(out, is_first && fix->confidence >= DIAG_FIX_LIKELY ? "true" : "false");
        DIAG_PUT(out, ",\"edit\":");
        put_workspace_edit(entry, fix);
        if (names_diagnostic) {
            DIAG_PUT(out, ",\"diagnostics\":[");
            open_diagnostic(entry, entry->report, entry->anchor);
            if (is_first)
                put_details(entry);
            diag_put_string(out, is_first ? "}]" : "\"}]");
        }
        diag_put_char(out, '}');
    }
    diag_json_end(&actions);
    return actions.count;
}

static void put_lsp_diagnostic(const lsp_entry *entry) {
    open_diagnostic(entry, entry->report, entry->anchor);
    put_details(entry);
    size_t actions = put_actions(entry, ",\"data\":{\"codeActions\":", false);
    diag_put_string(entry->out, actions > 0 ? "}}" : "}");
}

bool diag_lsp_code_actions(const diag_report *report, diag_unit unit, diag_writer out) {
    char buffer[1024];
    diag_text text = DIAG_TEXT_TO(out, buffer);
    lsp_entry entry = {&text, report, report ? diag_anchor_of(report) : diag_nowhere(), unit};
    if (put_actions(&entry, "", true) == 0)
        DIAG_PUT(&text, "[]");
    return diag_text_flush(&text);
}

/* ---- Collecting by file ---- */

typedef struct lsp_file {
    diag_slice identity;       /* first, for diag_names */
    diag_slice name;           /* as it was first spelt */
    const diag_source *source; /* the one of the engine's that stands for it, or NULL */
    diag_text diagnostics;     /* each with a comma before it */
    size_t whole_size;         /* of those that are complete */
    size_t last_report;        /* the number of the last report that has an entry here */
    diag_severity worst;       /* of its entries */
    bool is_published;
} lsp_file;

typedef struct lsp_output {
    diag_plugin plugin;
    diag_unit unit;
    diag_arena arena;          /* holds `files` */
    diag_names files;          /* of lsp_file */
    lsp_file nowhere;          /* the reports that are in no file */
    lsp_file *home;            /* the file that shows those */
    const diag_source *listed; /* the last source that list_sources has seen */
    size_t reports;            /* how many it was given */
} lsp_output;

/* Two spellings of one file share a list: a second publish would erase the first. NULL if there is
 * no memory. */
static lsp_file *file_named(lsp_output *lsp, diag_slice name) {
    diag_path path;
    diag_find_path(&path, lsp->plugin.engine->options.source_root, name);
    lsp_file *file = diag_intern(&lsp->arena, &lsp->files, path.normal, sizeof *file);
    if (!file || (!file->name.bytes && !diag_arena_copy(&lsp->arena, name, &file->name)))
        return NULL;
    file->diagnostics.heap = lsp->arena.heap;
    return file;
}

/* Adds the report whole, or with a `node` a pointer to it; but one entry at most to each file. A
 * withheld report only keeps a file from looking better than it is. False if there is no memory. */
static bool add_entry(lsp_output *lsp, lsp_entry *entry, const diag_report *node, diag_loc place) {
    const char *name = diag_loc_start(place, DIAG_UNIT_BYTE).file;
    lsp_file *file = name ? file_named(lsp, diag_string(name)) : &lsp->nowhere;
    diag_severity severity = entry->report->severity;
    if (!file || file->last_report == lsp->reports ||
        (diag_tree_of(entry->report)->is_withheld && file->worst >= severity))
        return file != NULL;
    entry->out = &file->diagnostics;
    entry->out->size = file->whole_size;
    entry->out->failed = false;
    diag_put_char(entry->out, ',');
    if (node)
        put_lsp_pointer(entry, node, place);
    else
        put_lsp_diagnostic(entry);
    if (entry->out->failed)
        return false;
    file->whole_size = entry->out->size;
    file->last_report = lsp->reports;
    file->worst = severity > file->worst ? severity : file->worst;
    return true;
}

/* Whether an error is also one in the node's file: that holds a use that led to it, or a cause. A
 * note only explains, and so does a macro's body, the one step that has a value. */
static bool shares_the_error(const diag_report *node) {
    return node->role == DIAG_ROLE_REPORT || node->role == DIAG_ROLE_CAUSE ||
           node->role == DIAG_ROLE_CONTEXT || (node->role == DIAG_ROLE_VIA && !node->values);
}

/* Gives an entry to each file that the error was reached from: at the use, or at the include. */
static void add_pointers(lsp_output *lsp, lsp_entry *entry) {
    const diag_report *report = entry->report;
    for (const diag_report *node = report; node;) {
        if (!shares_the_error(node)) {
            node = diag_report_after(report, node);
            continue;
        }
        bool is_step = node->role == DIAG_ROLE_VIA || node->role == DIAG_ROLE_CONTEXT;
        for (diag_loc loc = node->loc; diag_source_of(loc); loc = diag_source_of(loc)->includer)
            if (diag_is_in_file(loc))
                add_entry(lsp, entry, is_step ? node->parent : node, loc);
        node = diag_report_next(report, node);
    }
}

static void collect_diagnostic(diag_plugin *output, const diag_report *report) {
    lsp_output *lsp = (lsp_output *)output;
    lsp_entry entry = {NULL, report, diag_anchor_of(report), lsp->unit};
    bool is_withheld = diag_tree_of(report)->is_withheld;
    lsp->reports++;
    if (!add_entry(lsp, &entry, is_withheld ? report : NULL, entry.anchor) && !is_withheld)
        diag_write_to_stderr(output->engine, report);
    if (report->severity >= DIAG_ERROR)
        add_pointers(lsp, &entry);
}

/* ---- Publishing ---- */

static lsp_file *file_of_source(lsp_output *lsp, const diag_source *source) {
    bool is_file = source->kind != DIAG_SOURCE_VIRTUAL && diag_is_file_name(source->name);
    return is_file ? file_named(lsp, source->name) : NULL;
}

/* How likely it is that the editor has this very source open. */
static int openness(const diag_source *source) {
    enum { NONE, SYSTEM, NAMED_BY_PATH, NAMED_BY_URI, VERSIONED };
    if (!source || source->has_version)
        return source ? VERSIONED : NONE;
    if (diag_is_system(source))
        return SYSTEM;
    return diag_scheme_size(source->name) > 0 ? NAMED_BY_URI : NAMED_BY_PATH;
}

/* Chooses each file's source, and the file that shows the reports that are in none. */
static void list_sources(lsp_output *lsp) {
    for (const diag_source *source; (source = diag_source_next(lsp->plugin.engine, lsp->listed));) {
        lsp_file *file = file_of_source(lsp, source);
        if (file && openness(source) > openness(file->source))
            file->source = source;
        if (file && (!lsp->home || openness(source) > openness(lsp->home->source)))
            lsp->home = file;
        lsp->listed = source;
    }
    if (!lsp->home && lsp->nowhere.whole_size > 0)
        lsp->home = file_named(lsp, diag_string("untitled:diagnostics"));
}

static void put_diagnostics(diag_text *out, const lsp_output *lsp, const lsp_file *file) {
    diag_slice own = diag_slice_of(file->diagnostics.bytes, file->whole_size);
    diag_slice unplaced = diag_slice_of(lsp->nowhere.diagnostics.bytes,
                                        file == lsp->home ? lsp->nowhere.whole_size : 0);
    diag_put_char(out, '[');
    diag_put(out, diag_slice_from(own, own.size > 0));
    diag_put(out, diag_slice_from(unplaced, own.size == 0 && unplaced.size > 0));
    diag_put_char(out, ']');
}

/* After a failed allocation an empty list may be a lie, so the editor keeps the one that it has. */
static void publish_once(lsp_output *lsp, lsp_file *file) {
    const diag_engine *engine = lsp->plugin.engine;
    if (!file || file->is_published || !file->name.bytes)
        return;
    file->is_published = true;
    bool has_unplaced = file == lsp->home && lsp->nowhere.whole_size > 0;
    if (engine->heap.failed && file->whole_size == 0 && !has_unplaced)
        return;
    diag_text *out = diag_output_begin(&lsp->plugin);
    put_lsp_uri(out, "{\"uri\":", engine->options.source_root,
                file->source ? file->source->name : file->name);
    if (file->source && file->source->has_version)
        put_lsp_version(out, file->source);
    DIAG_PUT(out, ",\"diagnostics\":");
    put_diagnostics(out, lsp, file);
    DIAG_PUT(out, "}\n");
    diag_output_end(&lsp->plugin);
}

static void publish_all(diag_plugin *output) {
    lsp_output *lsp = (lsp_output *)output;
    list_sources(lsp);
    DIAG_EACH (const diag_source, source, output->engine->run.sources)
        publish_once(lsp, file_of_source(lsp, source));
    for (size_t i = 0; i < lsp->files.items.count; i++)
        publish_once(lsp, diag_name_at(&lsp->files, i));
}

static void forget_files(diag_plugin *output) {
    lsp_output *lsp = (lsp_output *)output;
    lsp_file *file;
    for (size_t i = 0; (file = diag_name_at(&lsp->files, i)) != NULL; i++)
        diag_text_free(&file->diagnostics);
    diag_text_free(&lsp->nowhere.diagnostics);
    diag_arena_clear(&lsp->arena);
    *lsp = (lsp_output){.plugin = lsp->plugin,
                        .unit = lsp->unit,
                        .arena.heap = &output->engine->heap,
                        .nowhere.diagnostics.heap = &output->engine->heap};
}

static const diag_plugin_class lsp_methods = {.report = collect_diagnostic,
                                              .withheld = collect_diagnostic,
                                              .close = publish_all,
                                              .reset = forget_files,
                                              .destroy = forget_files};

bool diag_output_add_lsp(diag_engine *engine, diag_writer writer, diag_unit unit) {
    lsp_output *lsp = diag_output_add(engine, &lsp_methods, sizeof *lsp, writer);
    if (!lsp)
        return false;
    lsp->unit = unit;
    lsp->arena.heap = lsp->nowhere.diagnostics.heap = &engine->heap;
    return true;
}

static bool has_reports_to_come(const diag_run *run) {
    DIAG_EACH (const diag_capture, capture, run->captures)
        if (capture->first && !capture->has_written)
            return true;
    return run->forks.first || run->open.first || run->backlog.first;
}

bool diag_lsp_diagnostics(diag_engine *engine, const char *name, diag_writer out) {
    lsp_output *lsp = engine ? diag_list_first(&engine->outputs) : NULL;
    while (lsp && lsp->plugin.methods != &lsp_methods)
        lsp = (lsp_output *)lsp->plugin.link.next;
    if (!lsp)
        return false;
    list_sources(lsp);
    diag_path path;
    const lsp_file *file = NULL;
    if (diag_is_file_name(diag_string(name))) {
        diag_find_path(&path, engine->options.source_root, diag_string(name));
        file = diag_find_name(&lsp->files, path.normal);
    }
    if (!file || engine->heap.failed || has_reports_to_come(&engine->run))
        return false;
    char buffer[1024];
    diag_text text = DIAG_TEXT_TO(out, buffer);
    put_diagnostics(&text, lsp, file);
    return diag_text_flush(&text);
}
