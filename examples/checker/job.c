/* What is done to one file: checking it, fixing it, or running it as a test. */
#include "checker.h"

#include <errno.h>
#include <regex.h>
#include <sys/stat.h>
#include <unistd.h>

static diag_loc load_input(const Job *job) {
    const diag_source *source = strcmp(job->path, "-") == 0
                                    ? diag_source_read(job->engine, "<stdin>", stdin)
                                    : diag_source_load(job->engine, job->path);
    if (!source) {
        diag_report *r = diag_error(job->engine, diag_nowhere(), "cannot read '%s'", job->path);
        diag_cause_errno(r, errno);
        diag_emit(r);
    }
    return diag_span(source, 0, diag_source_size(source));
}

/* ---- Fixing ---- */

static bool discard_bytes(void *context, const char *bytes, size_t size) {
    (void)context;
    (void)bytes;
    (void)size;
    return true;
}

/* Writes beside the file and then renames, so that it is never left half-written. */
static bool replace_file(const char *path, const diag_capture *capture, const diag_source *source) {
    char temporary[FILENAME_MAX + 8];
    struct stat status;
    (void)snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
    int descriptor = stat(path, &status) == 0 ? mkstemp(temporary) : -1;
    if (descriptor < 0)
        return false;
    FILE *file = fdopen(descriptor, "wb");
    bool is_whole =
        file && diag_apply_fixes(capture, source, DIAG_FIX_LIKELY, diag_file_writer(file)) > 0 &&
        fchmod(descriptor, status.st_mode) == 0 && fsync(descriptor) == 0;
    if ((file ? fclose(file) : close(descriptor)) == 0 && is_whole && rename(temporary, path) == 0)
        return true;
    int error = errno;
    (void)remove(temporary);
    errno = error;
    return false;
}

/* Returns how many fixes it wrote. */
static size_t fix_file(diag_engine *engine, const diag_capture *capture,
                       const diag_source *source) {
    const char *name = diag_source_name(source);
    size_t count =
        diag_apply_fixes(capture, source, DIAG_FIX_LIKELY, (diag_writer){.write = discard_bytes});
    if (count == 0)
        return 0;
    char *path = realpath(name, NULL); /* a symbolic link stays one */
    bool is_written = path && replace_file(path, capture, source);
    diag_report *r =
        is_written ? diag_remark(engine, diag_nowhere(), "applied %zu fix(es) to '%s'", count, name)
                   : diag_error(engine, diag_nowhere(), "cannot write '%s'", name);
    if (!is_written)
        diag_cause_errno(r, errno);
    diag_emit(r);
    free(path);
    return is_written ? count : 0;
}

/* Adds the files that reports stand in to the `count` in `files`, and returns the new count. */
static size_t list_files(const diag_capture *capture, const diag_source **files, size_t count) {
    const diag_report *root;
    for (size_t i = 0; (root = diag_capture_at(capture, i)) != NULL; i++) {
        for (const diag_report *node = root; node; node = diag_report_next(root, node)) {
            const diag_source *source = diag_loc_source(diag_report_loc(node));
            bool is_new = source && count < MAX_FILES;
            for (size_t k = 0; k < count && is_new; k++)
                is_new = strcmp(diag_source_name(files[k]), diag_source_name(source)) != 0;
            if (is_new)
                files[count++] = source;
        }
    }
    return count;
}

/* ---- Testing ---- */

static bool posix_match(void *context, const char *pattern, const char *text) {
    (void)context;
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool matches = regexec(&regex, text, 0, NULL, 0) == 0;
    regfree(&regex);
    return matches;
}

static void verify_sections(const Job *job, Module *module, const diag_source *source) {
    diag_verify_options options = {.regex_match = posix_match, .strict = true};
    for (diag_loc section = diag_nowhere();
         !diag_should_stop(job->engine) && diag_next_section(source, NULL, &section);) {
        diag_capture *capture = diag_capture_begin(job->engine);
        compile(job, module, section);
        diag_verify(capture, section, &options);
    }
}

/* ---- One job ---- */

static void check_input(const Job *job, Module *module, diag_loc input) {
    if (is_test(job))
        verify_sections(job, module, diag_loc_source(input));
    else
        compile(job, module, input);
}

/* True if a file changed, so that what was reported is out of date. */
static bool check_and_fix(const Job *job, Module *module, diag_loc input) {
    diag_capture *capture = diag_capture_begin(job->engine);
    check_input(job, module, input);
    diag_capture_stop(capture);
    const diag_source *files[MAX_FILES] = {diag_loc_source(input)};
    size_t file_count = list_files(capture, files, 1);
    size_t applied = 0;
    for (size_t i = 0; i < file_count; i++) {
        if (job->options->mode == DIFF)
            diag_diff_fixes(capture, files[i], DIAG_FIX_LIKELY, diag_file_writer(stdout));
        else
            applied += fix_file(job->engine, capture, files[i]);
    }
    if (applied > 0)
        diag_capture_drop(capture);
    else
        diag_capture_commit(capture);
    return applied > 0;
}

/* A fix may uncover the next mistake on its line, so fixing takes a few rounds. */
void run_job(const Job *job) {
    enum { MOST_ROUNDS = 4 };
    Mode mode = job->options->mode;
    Module *module = allocate(job->engine, sizeof *module);
    module->engine = job->engine;
    for (int round = 1;; round++) {
        diag_loc input = load_input(job);
        if (!diag_loc_source(input))
            break;
        if (mode == CHECK || mode == VERIFY || round == MOST_ROUNDS) {
            check_input(job, module, input);
            break;
        }
        if (!check_and_fix(job, module, input))
            break;
    }
    free(module);
}
