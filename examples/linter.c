/* A small linter for text files. It shows three things that most linters need: "nolint" comments
 * that are reported when they suppress nothing, a baseline of accepted warnings, and errors last.
 *
 *     linter FILE [BASELINE]
 *
 * Each line of BASELINE is a rule's id, a space, and the text of the line that it accepts. Because
 * it has no line numbers, the baseline still applies after other lines are added or removed. */
#include <diag/diag.h>
#include <diag/terminal.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const diag_rule todo = {.id = "todo", .severity = DIAG_WARNING};
static const diag_rule world_writable = {.id = "world-writable", .severity = DIAG_WARNING};
static const diag_rule disabled_tls = {.id = "disabled-tls", .severity = DIAG_ERROR};
static const diag_rule unused_nolint = {.id = "unused-nolint", .severity = DIAG_WARNING};

static uint32_t line_of(diag_loc loc) {
    return diag_loc_start(loc, DIAG_UNIT_BYTE).line;
}

static uint32_t count_lines(const diag_source *source) {
    return line_of(diag_span(source, diag_source_size(source), diag_source_size(source)));
}

static const char *text_at(diag_loc loc) {
    return diag_source_text(diag_loc_source(loc)) + loc.start;
}

/* Returns the span of the first `word` in a line, or nowhere. */
static diag_loc find(const diag_source *source, uint32_t number, const char *word) {
    diag_loc line = diag_loc_line(source, number);
    for (size_t at = line.start, size = strlen(word); at + size <= line.end; at++)
        if (memcmp(diag_source_text(source) + at, word, size) == 0)
            return diag_span(source, at, at + size);
    return diag_nowhere();
}

static void report_if_found(diag_engine *engine, const diag_rule *rule, diag_loc loc,
                            const char *message) {
    if (diag_loc_source(loc))
        diag_emit(diag_report_begin(engine, rule, loc, "%s", message));
}

static void check_lines(diag_engine *engine, const diag_source *source) {
    for (uint32_t line = 1, count = count_lines(source); line <= count; line++) {
        report_if_found(engine, &disabled_tls, find(source, line, "--insecure"),
                        "the certificate is not checked");
        report_if_found(engine, &world_writable, find(source, line, "chmod 777"),
                        "anyone can change this file");
        report_if_found(engine, &todo, find(source, line, "TODO"), "unfinished work");
    }
}

/* ---- "nolint" comments. diag_suppress is simpler, but cannot tell which ones were used. ---- */

/* Rejects a warning whose line has the comment, and records that in the array `is_used`. */
static bool has_no_nolint(void *is_used, const diag_report *report) {
    diag_loc loc = diag_report_loc(report);
    if (diag_report_severity(report) == DIAG_ERROR ||
        !diag_loc_source(find(diag_loc_source(loc), line_of(loc), "# nolint")))
        return true;
    ((bool *)is_used)[line_of(loc) - 1] = true;
    return false;
}

static void apply_nolint(diag_engine *engine, diag_capture *found, const diag_source *source) {
    uint32_t count = count_lines(source);
    bool *is_used = calloc(count, sizeof *is_used);
    if (!is_used) {
        diag_fail(engine, diag_nowhere(), "out of memory");
        return;
    }
    diag_capture_filter(found, has_no_nolint, is_used);
    for (uint32_t line = 1; line <= count; line++)
        if (!is_used[line - 1])
            report_if_found(engine, &unused_nolint, find(source, line, "# nolint"),
                            "this comment suppresses nothing");
    free(is_used);
}

/* ---- The baseline. It is searched line by line; for a large one, use a hash table. ---- */

/* Rejects a warning that is listed in the source `baseline`. */
static bool is_new(void *baseline, const diag_report *report) {
    if (diag_report_severity(report) == DIAG_ERROR)
        return true;
    diag_loc loc = diag_report_loc(report);
    diag_loc line = diag_loc_line(diag_loc_source(loc), line_of(loc));
    const char *id = diag_report_rule(report)->id;
    size_t id_size = strlen(id), line_size = line.end - line.start;
    for (uint32_t number = 1, count = count_lines(baseline); number <= count; number++) {
        diag_loc entry = diag_loc_line(baseline, number);
        const char *text = text_at(entry);
        if (entry.end - entry.start == id_size + 1 + line_size && memcmp(text, id, id_size) == 0 &&
            text[id_size] == ' ' && memcmp(text + id_size + 1, text_at(line), line_size) == 0)
            return false;
    }
    return true;
}

/* ---- The program ---- */

static int errors_last(void *context, const diag_report *a, const diag_report *b) {
    (void)context;
    return (int)diag_report_severity(a) - (int)diag_report_severity(b);
}

static diag_source *load(diag_engine *engine, const char *path) {
    diag_source *source = diag_source_load(engine, path);
    if (!source)
        diag_fail(engine, diag_nowhere(), "cannot read '%s': %s", path, strerror(errno));
    return source;
}

int main(int argc, char **argv) {
    if (argc != 2 && argc != 3) {
        (void)fputs("usage: linter FILE [BASELINE]\n", stderr);
        return 2;
    }
    diag_engine *engine = diag_engine_new(&(diag_engine_options){.summarize = true});
    diag_style style = diag_terminal_style(stderr, DIAG_COLOR_AUTO);
    diag_output_add_text(engine, diag_file_writer(stderr), &style);
    diag_source *source = load(engine, argv[1]);
    diag_source *baseline = argc == 3 ? load(engine, argv[2]) : NULL;
    if (source) {
        diag_capture *found = diag_capture_begin(engine);
        check_lines(engine, source);
        apply_nolint(engine, found, source);
        if (baseline)
            diag_capture_filter(found, is_new, baseline);
        diag_capture_sort(found); /* by location, which the next sort keeps for equal severities */
        diag_capture_sort_by(found, errors_last, NULL);
        diag_capture_commit(found);
    }
    bool is_clean = diag_engine_finish(engine) && diag_count(engine, DIAG_WARNING) == 0;
    diag_engine_free(engine);
    return is_clean ? 0 : 1;
}
