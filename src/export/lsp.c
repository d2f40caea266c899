/* The LSP output. Publishing a file's diagnostics replaces the editor's whole list for that file,
 * so the output collects a list for each file, and writes them when the run is finished:
 *
 *     {"uri":"file:///a.c","version":3,"diagnostics":[...]}
 *
 * An empty list tells the editor that a file is clean. Much of this file makes sure that a file
 * with a problem never gets one. */
#include "export/lsp.h"

#include "base/names.h"

/* One file and its list of Diagnostics. */
typedef struct lsp_file {
    diag_slice normal_path;    /* its key in diag_names, which must be the first member */
    diag_slice name;           /* as it was first spelt */
    const diag_source *source; /* the source that gives it its URI and version, or NULL */
    diag_text diagnostics;     /* their JSON, each with a comma before it */
    size_t complete_size;      /* of `diagnostics`, without one that a failed allocation cut */
    size_t last_report;        /* lsp_output.report_count when the last Diagnostic was added */
    diag_severity worst;       /* the highest severity in the list */
    bool is_published;
} lsp_file;

typedef struct lsp_output {
    diag_plugin plugin;
    diag_unit unit;
    diag_arena arena;               /* holds `files` */
    diag_names files;               /* of lsp_file */
    lsp_file unplaced;              /* the list of the reports that are in no file */
    lsp_file *main_file;            /* the file whose list also shows the unplaced reports */
    const diag_source *last_source; /* the last one that register_sources has seen */
    size_t report_count;            /* how many reports this run has given the output */
} lsp_output;

/* Finds the file with this name, or adds it. All spellings of a file share one list, because a
 * second publish would erase the first. Returns NULL if allocation fails. */
static lsp_file *find_or_add_file(lsp_output *lsp, diag_slice name) {
    diag_path path;
    diag_find_path(&path, diag_options_of(lsp->plugin.engine)->source_root, name);
    lsp_file *file = diag_intern(&lsp->arena, &lsp->files, path.normal, sizeof *file);
    if (!file || (!file->name.bytes && !diag_arena_copy(&lsp->arena, name, &file->name)))
        return NULL;
    file->diagnostics.heap = lsp->arena.heap;
    return file;
}

/* ---- Collecting ---- */

/* Adds a Diagnostic to the list of the file that `loc` is in. It is the whole report if `stub_node`
 * is NULL, and otherwise a stub with that node's message. Returns false if allocation fails.
 *
 * A file lists each report only once. A withheld report is listed only if the file has nothing as
 * severe yet, since its purpose is to keep the file from looking better than it is. */
static bool add_to_file_list(lsp_output *lsp, diag_lsp_report *from, const diag_report *stub_node,
                             diag_loc loc) {
    const char *name = diag_start_for(&diag_lsp_consumer, loc, DIAG_UNIT_BYTE).file;
    lsp_file *file = name ? find_or_add_file(lsp, diag_string(name)) : &lsp->unplaced;
    if (!file)
        return false;
    diag_severity severity = from->report->severity;
    if (file->last_report == lsp->report_count ||
        (diag_tree_of(from->report)->is_withheld && file->worst >= severity))
        return true;

    from->out = &file->diagnostics;
    from->out->size = file->complete_size;
    from->out->failed = false;
    diag_put_char(from->out, ',');
    if (stub_node)
        diag_put_lsp_stub(from, stub_node, loc);
    else
        diag_put_lsp_diagnostic(from);
    if (from->out->failed)
        return false;
    file->complete_size = from->out->size;
    file->last_report = lsp->report_count;
    file->worst = severity > file->worst ? severity : file->worst;
    return true;
}

/* Returns whether the editor should also mark the file in which this node is located. It should for
 * a cause, a context frame, and a step such as "called from". It should not for a note or for the
 * step "expanded from macro", which only explain the error. Among the steps, only a macro's has
 * `values`, which hold its name. */
static bool shares_the_error(const diag_report *node) {
    return node->role == DIAG_ROLE_REPORT || node->role == DIAG_ROLE_CAUSE ||
           node->role == DIAG_ROLE_CONTEXT || (node->role == DIAG_ROLE_VIA && !node->values);
}

/* Adds a stub to each other file that shares the error, and to each file that includes one of them.
 * The stub for a step or a frame has the message of its parent, since "called from" alone would not
 * say what is wrong. The report's own file gets none, because add_to_file_list lists a report only
 * once in each file. */
static void add_stubs(lsp_output *lsp, diag_lsp_report *from) {
    const diag_report *report = from->report;
    for (const diag_report *node = report; node;) {
        if (!shares_the_error(node)) {
            node = diag_report_after(report, node);
            continue;
        }
        bool is_step_or_frame = node->role == DIAG_ROLE_VIA || node->role == DIAG_ROLE_CONTEXT;
        for (diag_loc loc = node->loc; diag_source_of(loc); loc = diag_source_of(loc)->includer)
            if (diag_can_open(&diag_lsp_consumer, loc))
                add_to_file_list(lsp, from, is_step_or_frame ? node->parent : node, loc);
        node = diag_report_next(report, node);
    }
}

/* The output's callback for both shown and withheld reports. A withheld report gets only stubs. */
static void collect_report(diag_plugin *output, const diag_report *report) {
    lsp_output *lsp = (lsp_output *)output;
    diag_lsp_report from = {NULL, report, diag_anchor_of(&diag_lsp_consumer, report), lsp->unit};
    bool is_withheld = diag_tree_of(report)->is_withheld;
    lsp->report_count++;
    if (!add_to_file_list(lsp, &from, is_withheld ? report : NULL, from.anchor) && !is_withheld)
        diag_write_to_stderr(output->engine, report);
    if (report->severity >= DIAG_ERROR)
        add_stubs(lsp, &from);
}

/* ---- Publishing ---- */

/* Finds or adds the source's file. Returns NULL if the source is no file, or allocation fails. */
static lsp_file *file_of_source(lsp_output *lsp, const diag_source *source) {
    bool is_file = source->kind != DIAG_SOURCE_VIRTUAL && diag_is_file_name(source->name);
    return is_file ? find_or_add_file(lsp, source->name) : NULL;
}

/* Ranks a source by how likely it is to be a document that the editor has open. NULL is lowest. */
static int likelihood_of_being_open(const diag_source *source) {
    enum { NO_SOURCE, SYSTEM, NAMED_BY_PATH, NAMED_BY_URI, VERSIONED };
    if (!source)
        return NO_SOURCE;
    if (source->has_version)
        return VERSIONED;
    if (diag_is_system(source))
        return SYSTEM;
    return diag_scheme_size(source->name) > 0 ? NAMED_BY_URI : NAMED_BY_PATH;
}

/* Adds a file for each source that is new since the last call, so that clean files get a list too.
 * Of a file's sources, the one that is most likely open gives the file its URI and version. The
 * file that is most likely open of all becomes `main_file`. */
static void register_sources(lsp_output *lsp) {
    const diag_source *source;
    while ((source = diag_source_next(lsp->plugin.engine, lsp->last_source)) != NULL) {
        lsp->last_source = source;
        lsp_file *file = file_of_source(lsp, source);
        if (!file)
            continue;
        int likelihood = likelihood_of_being_open(source);
        if (likelihood > likelihood_of_being_open(file->source))
            file->source = source;
        if (!lsp->main_file || likelihood > likelihood_of_being_open(lsp->main_file->source))
            lsp->main_file = file;
    }
    if (!lsp->main_file && lsp->unplaced.complete_size > 0)
        lsp->main_file = find_or_add_file(lsp, diag_string("untitled:diagnostics"));
}

/* Writes the file's list as a JSON array. The comma before its first Diagnostic is skipped. */
static void put_file_list(diag_text *out, const lsp_output *lsp, const lsp_file *file) {
    diag_slice own = diag_slice_of(file->diagnostics.bytes, file->complete_size);
    diag_slice unplaced = diag_slice_of(lsp->unplaced.diagnostics.bytes,
                                        file == lsp->main_file ? lsp->unplaced.complete_size : 0);
    diag_put_char(out, '[');
    diag_put(out, diag_slice_from(own, own.size > 0));
    diag_put(out, diag_slice_from(unplaced, own.size == 0 && unplaced.size > 0));
    diag_put_char(out, ']');
}

/* Returns whether the lists may lack a problem that the program has found. A fatal report and the
 * error limit do not count, since all that was found up to then is in the lists. */
static bool may_lack_reports(const lsp_output *lsp) {
    unsigned reasons = DIAG_MISSING_NO_MEMORY | DIAG_MISSING_NOT_YET | DIAG_MISSING_BYPASSED;
    return (diag_missing_reports(&lsp->plugin) & reasons) != 0;
}

/* Writes one line of PublishDiagnosticsParams, unless `file` is NULL or was published already. If
 * reports may be missing, an empty list is not published, so the editor keeps the one it has. */
static void publish_file(lsp_output *lsp, lsp_file *file) {
    if (!file || file->is_published || !file->name.bytes)
        return;
    file->is_published = true;
    bool has_unplaced = file == lsp->main_file && lsp->unplaced.complete_size > 0;
    if (file->complete_size == 0 && !has_unplaced && may_lack_reports(lsp))
        return;
    diag_text *out = diag_output_begin(&lsp->plugin);
    diag_put_lsp_uri(out, "{\"uri\":", diag_options_of(lsp->plugin.engine)->source_root,
                     file->source ? file->source->name : file->name);
    if (file->source && file->source->has_version)
        diag_put_lsp_version(out, file->source);
    DIAG_PUT(out, ",\"diagnostics\":");
    put_file_list(out, lsp, file);
    DIAG_PUT(out, "}\n");
    diag_output_end(&lsp->plugin);
}

/* Publishes the files of the engine's sources, in the order that those were added. Then come the
 * files that only reports name, such as the target of a #line directive. */
static void publish_all_files(diag_plugin *output) {
    lsp_output *lsp = (lsp_output *)output;
    register_sources(lsp);
    for (const diag_source *source = NULL; (source = diag_source_next(output->engine, source));)
        publish_file(lsp, file_of_source(lsp, source));
    for (size_t i = 0; i < lsp->files.items.count; i++)
        publish_file(lsp, diag_name_at(&lsp->files, i));
}

/* Frees all the lists, and leaves the output ready for a new run. */
static void forget_files(diag_plugin *output) {
    lsp_output *lsp = (lsp_output *)output;
    lsp_file *file;
    for (size_t i = 0; (file = diag_name_at(&lsp->files, i)) != NULL; i++)
        diag_text_free(&file->diagnostics);
    diag_text_free(&lsp->unplaced.diagnostics);
    diag_arena_clear(&lsp->arena);
    *lsp = (lsp_output){.plugin = lsp->plugin,
                        .unit = lsp->unit,
                        .arena.heap = diag_output_heap(output),
                        .unplaced.diagnostics.heap = diag_output_heap(output)};
}

static const diag_plugin_class lsp_methods = {.report = collect_report,
                                              .withheld = collect_report,
                                              .close = publish_all_files,
                                              .reset = forget_files,
                                              .destroy = forget_files};

bool diag_output_add_lsp(diag_engine *engine, diag_writer writer, diag_unit unit) {
    lsp_output *lsp = diag_output_add(engine, &lsp_methods, sizeof *lsp, writer);
    if (!lsp)
        return false;
    lsp->unit = unit;
    lsp->arena.heap = lsp->unplaced.diagnostics.heap = diag_output_heap(&lsp->plugin);
    return true;
}

bool diag_lsp_diagnostics(diag_engine *engine, const char *name, diag_writer out) {
    lsp_output *lsp = diag_output_find(engine, &lsp_methods);
    if (!lsp || !diag_is_file_name(diag_string(name)))
        return false;
    register_sources(lsp);
    diag_path path;
    diag_find_path(&path, diag_options_of(engine)->source_root, diag_string(name));
    const lsp_file *file = diag_find_name(&lsp->files, path.normal);
    if (!file || may_lack_reports(lsp))
        return false;
    char buffer[1024];
    diag_text text = DIAG_TEXT_TO(out, buffer);
    put_file_list(&text, lsp, file);
    return diag_text_flush(&text);
}
