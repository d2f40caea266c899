/* Running the passes over some text, and leaving them early. */
#include "checker.h"

#include <setjmp.h>

static _Thread_local jmp_buf *escape;
static _Thread_local bool is_testing;

bool is_test(const Job *job) {
    return job->options->mode == VERIFY || job->options->mode == UPDATE;
}

void give_up(diag_report *report) {
    if (!is_testing)
        diag_emit_fatal(report);
    diag_emit(report);
    longjmp(*escape, 1);
}

void abandon_job(void *context) {
    (void)context;
    if (!escape)
        exit(EXIT_FAILURE);
    longjmp(*escape, 1);
}

static void explain_line(const Job *job, const diag_source *source) {
    const Options *options = job->options;
    const char *file = *options->why_file ? options->why_file : diag_source_name(source);
    diag_report *r = diag_remark(job->engine, diag_nowhere(), "patterns tried on line %u of '%s'",
                                 (unsigned)options->why_line, file);
    diag_match_explain_line(job->tracker, file, options->why_line, r);
    diag_emit(r);
}

void compile(const Job *job, Module *module, diag_loc range) {
    jmp_buf here;
    module->files[0] = diag_source_name(diag_loc_source(range));
    module->file_count = 1;
    module->unknown_values = module->macros.count = 0;
    escape = &here;
    is_testing = is_test(job);
    if (is_testing) /* the pragmas of one section must not reach the next */
        diag_configure_push(job->engine, range);
    if (setjmp(here) == 0 && parse(module, range)) {
        warn_about_style(module);
        lower(module, job->tracker);
        if (job->options->why_line > 0)
            explain_line(job, diag_loc_source(range));
    }
    escape = NULL;
    while (is_testing && diag_configure_pop(job->engine, diag_loc_after(range))) {
    }
    for (const Op *op = module->first; op; op = op->next)
        diag_match_forget(job->tracker, op);
    clear_ops(module);
}
