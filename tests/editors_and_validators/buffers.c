/* Fills the current folder for buffers.py: two sources, and FORMAT-LAYOUT.log for each text format
 * and layout. Each error stands on a word "bad", and each warning on a word "odd". */
#include <diag/diag.h>
#include <stdlib.h>
#include <string.h>

static const char main_text[] = "include lib\n"
                                "\tx = '\xE6\x9D\xB1' bad1\n"
                                "12:30:45: go bad2\n"
                                "log(\"a.c:1:2: error: boom\") bad3\n"
                                "a.c:1:2: warning: odd1\n"
                                "fine\n"
                                "USE bad5(12): x\n";
static const char lib_text[] = "decl\nbad4 body\n";

/* Closed at exit. */
static FILE *create_file(const char *name) {
    FILE *file = fopen(name, "wb");
    if (!file)
        abort();
    return file;
}

static diag_source *save(diag_engine *engine, const char *name, const char *text) {
    (void)fputs(text, create_file(name));
    return diag_source_add(engine, name, text, strlen(text));
}

static diag_loc word(const diag_source *source, const char *text) {
    size_t start = (size_t)(strstr(diag_source_text(source), text) - diag_source_text(source));
    return diag_span(source, start, start + strlen(text));
}

static void add_logs(diag_engine *engine) {
    static const char *const formats[] = {"rich", "classic", "short"};
    for (int i = 0; i < 6; i++) {
        char name[32];
        diag_style style = {.format = (diag_format)(i / 2),
                            .layout = i % 2 ? DIAG_LAYOUT_LATEST : DIAG_LAYOUT_STABLE,
                            .column_unit = DIAG_UNIT_CELL};
        (void)snprintf(name, sizeof name, "%s-%s.log", formats[i / 2], i % 2 ? "latest" : "stable");
        diag_output_add_text(engine, diag_file_writer(create_file(name)), &style);
    }
}

static void report_with_help(diag_engine *engine, const diag_source *source) {
    static const char *const names[] = {"bat1", "good"};
    static const diag_rule rule = {.id = "unknown-name"};
    diag_report *r = diag_report_begin(engine, &rule, word(source, "bad1"), "unknown name");
    diag_allowed(r, "names", "bad1", 4, names, 2);
    diag_help(r, "see notes.txt:3:4: it explains");
    diag_fix_insert(diag_fix_add(r, DIAG_FIX_LIKELY, "declare it"), word(source, "12:30"),
                    "b.c:5:6: error: new\n", 20);
    diag_emit(r);
}

static void report_with_notes(diag_engine *engine, const diag_source *source,
                              const diag_source *lib) {
    diag_report *r = diag_error(engine, word(source, "bad3"), "two lines\nb.c:7:8: error: second");
    diag_label(r, word(source, "log"), "as in c.c:9:1: error: label");
    diag_label(r, word(lib, "decl"), "declared here");
    diag_help(diag_note(r, word(source, "fine"), "a note"), "its help");
    diag_mismatch(r, "expected", "d.c:1:1: x", "found", "d.c:2:1: x");
    diag_cause(r, diag_error(engine, word(lib, "body"), "a cause"));
    diag_cause(r, diag_error(engine, diag_nowhere(), "e.c:3:4: error: from another tool"));
    diag_emit(r);
}

static void report_a_decline(diag_engine *engine, diag_loc loc) {
    diag_tracker *tracker =
        diag_tracker_new(engine, &(diag_tracker_options){.remark_missed = true});
    diag_match_begin(tracker, "Fold", engine, loc);
    diag_match_end(tracker, DIAG_DECLINE(tracker, "the rank is 2"));
    diag_context_enter(engine, diag_nowhere(), "while running pass", "lower");
    diag_report *r = diag_error(engine, loc, "cannot lower");
    diag_match_explain(tracker, engine, r);
    diag_emit(r);
}

int main(void) {
    diag_engine *engine = diag_engine_new(&(diag_engine_options){.summarize = true});
    add_logs(engine);
    diag_source *source = save(engine, "main.txt", main_text);
    diag_source *lib = save(engine, "lib.txt", lib_text);
    diag_source_set_includer(lib, word(source, "lib"));
    report_with_help(engine, source);
    diag_fail(engine, word(source, "bad2"), "a time is quoted");
    report_with_notes(engine, source, lib);
    diag_fail(engine, word(lib, "bad4"), "in an included file");
    diag_emit(diag_warning(engine, word(source, "odd1"), "a warning is quoted"));
    diag_emit(diag_remark(engine, word(source, "fine"), "a remark"));
    report_a_decline(engine,
                     diag_loc_expanded(engine, word(lib, "body"), word(source, "bad5"), "M", 1));
    diag_engine_free(engine);
    return EXIT_SUCCESS;
}
