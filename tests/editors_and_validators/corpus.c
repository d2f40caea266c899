/* Fills the current folder, which its argument names, for check.py: awkward sources, each with its
 * fixes applied as NAME.fixed, and one run's reports in every format. Each report is on a word
 * "bad". */
#include <diag/diag.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static const char *const files[][2] = {
    {"plain.txt", "bad\n\tx = bad + bad\n\nend bad"},
    {"crlf.txt", "a bad\r\n\r\nb bad\r\n"},
    {"cr.txt", "a bad\rb bad\r"},
    {"bom.txt", "\xEF\xBB\xBF"
                "a bad\nbad\n"},
    {"wide.txt", "'\xC3\xBC\xF0\x9F\x93\xA6' bad \xE6\x9D\xB1 e\xCC\x81 bad\n\xE2\x80\xA8\f bad\n"},
    {"c# 50% \xC3\xA9.txt", "\x1B[1m {0} bad\n"},
};

static const diag_rule rule = {.id = "bad-word",
                               .severity = DIAG_WARNING,
                               .group = "words",
                               .summary = "A {bad} word.",
                               .url = "https://example.com/bad-word",
                               .help = "Use a good one.",
                               .deprecated = true};

static FILE *create(const char *name, const char *suffix) {
    char path[100];
    (void)snprintf(path, sizeof path, "%s%s", name, suffix);
    FILE *file = fopen(path, "wb");
    if (!file)
        abort();
    return file;
}

/* Closed at exit. */
static diag_writer writer_to(const char *name, const char *suffix) {
    return diag_file_writer(create(name, suffix));
}

static void add_text_output(diag_engine *engine, const char *name, diag_format format) {
    diag_output_add_text(engine, writer_to(name, ".log"),
                         &(diag_style){.format = format, .column_unit = DIAG_UNIT_BYTE});
}

/* The fix wraps the word, and takes a line ending that follows it. */
static void report_word(diag_engine *engine, const diag_source *source, size_t start) {
    static const char good[] = "good \xF0\x9F\x93\xA6\n";
    diag_loc word = diag_span(source, start, start + 3);
    size_t end = word.end + strspn(diag_source_text(source) + word.end, "\r\n");
    diag_report *r = diag_report_begin(engine, &rule, word, "slot {0} [a](1) \"\\ \xFF");
    diag_label(r, word, "here");
    diag_label(r, diag_span(source, 0, 0), "the top");
    diag_note(r, word, "a note");
    diag_cause(r, diag_error(engine, word, "a cause"));
    diag_help(r, "a help");
    for (int equal = 0; equal < 2; equal++) {
        diag_fix *fix = diag_fix_add(r, DIAG_FIX_SAFE, "mend it");
        diag_fix_replace(fix, diag_span(source, start, end), good, strlen(good));
        diag_fix_insert(fix, word, "(", 1);
        diag_fix_insert(fix, word, "{", 1);
    }
    diag_emit(r);
}

static void check_file(diag_engine *engine, const char *name, const char *text) {
    (void)fputs(text, create(name, ""));
    diag_source *source = diag_source_add(engine, name, text, strlen(text));
    diag_capture *capture = diag_capture_begin(engine);
    for (const char *word = text; (word = strstr(word, "bad")) != NULL; word++)
        report_word(engine, source, (size_t)(word - text));
    diag_apply_fixes(capture, source, DIAG_FIX_SAFE, writer_to(name, ".fixed"));
    diag_capture_commit(capture);
}

/* crowded.sarif: more labels and notes than GitHub takes, in a run that stops at its limit. */
static void write_crowded_run(diag_engine_options options) {
    options.max_errors = 1;
    diag_engine *engine = diag_engine_new(&options);
    diag_output_add_sarif(engine, writer_to("crowded", ".sarif"));
    diag_source *source = diag_source_load(engine, "./plain.txt");
    diag_report *r = diag_error(engine, diag_span(source, 0, 3), "crowded");
    diag_note(r, diag_span(diag_source_add(engine, "<built-in>", "x", 1), 0, 1), "in no file");
    diag_report *note = diag_note(r, diag_span(source, 5, 6), "x[0] is {here}");
    for (int i = 0; i < 1500; i++)
        diag_label(note, diag_span(source, 9, 12), "the same label");
    diag_emit(r);
    diag_engine_free(engine);
}

int main(int argc, char **argv) {
    diag_engine_options options = {.tool_name = "corpus",
                                   .tool_version = "1.0.0",
                                   .tool_url = "https://example.com/corpus",
                                   .source_root = argv[argc - 1]};
    diag_engine *engine = diag_engine_new(&options);
    diag_output_add_json(engine, writer_to("corpus", ".jsonl"));
    diag_output_add_sarif(engine, writer_to("corpus", ".sarif"));
    diag_output_add_lsp(engine, writer_to("corpus", ".lsp"), DIAG_UNIT_UTF16);
    add_text_output(engine, "rich", DIAG_FORMAT_RICH);
    add_text_output(engine, "classic", DIAG_FORMAT_CLASSIC);
    add_text_output(engine, "short", DIAG_FORMAT_SHORT);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        check_file(engine, files[i][0], files[i][1]);
    bool is_clean = diag_engine_finish(engine);
    diag_engine_free(engine);
    write_crowded_run(options);
    return is_clean ? EXIT_SUCCESS : EXIT_FAILURE;
}
