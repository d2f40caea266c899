/* The engine owns your sources and reports, counts the reports, and passes them to its outputs.
 * Only one thread may use an engine at a time; give each other thread a fork, which is a child
 * engine from diag_engine_fork.
 *
 * A "run" is one job, such as compiling one file. It starts with diag_engine_new or
 * diag_engine_reset, and ends with diag_engine_finish.
 *
 * Your callbacks (a handler, a writer, a printer or on_fatal) may throw an exception or call
 * longjmp. Nothing leaks, and the engine stays usable:
 *
 *   - If a handler or a writer is interrupted, the later outputs get that report together with the
 *     next one, or during diag_engine_finish.
 *   - If that happens during diag_capture_commit or diag_engine_join, the remaining reports are
 *     written during diag_engine_finish.
 *   - If it happens during diag_engine_finish, call that function again or free the engine. The
 *     engine continues where it stopped, and closes each output once.
 *   - An interrupted writer may have lost text, so diag_engine_finish then returns false. */
#ifndef DIAG_ENGINE_H
#define DIAG_ENGINE_H

#include <diag/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The options of diag_engine_new. A field that is zero has its default. */
typedef struct diag_engine_options {
    diag_allocator allocator; /* by default, realloc and free */
    /* Your program's name. It is printed at the start of each report that has no location, and
     * names the tool in SARIF and LSP. */
    const char *tool_name;
    const char *tool_version; /* for SARIF */
    /* After this many errors, only a fatal report is shown. 0 means that there is no limit. */
    size_t max_errors;
    /* diag_emit_fatal calls this function after it has written the fatal report. The function
     * should exit or longjmp, because abort() is called if it returns. */
    void (*on_fatal)(void *context);
    void *on_fatal_context;
    /* Drops a report that equals an earlier one, ignoring their "included from" notes. Two spans
     * count as equal if they have the same file, position and size, the same first 64 bytes, and
     * the same 64 bytes of the line on each side. */
    bool deduplicate;
    bool summarize;       /* end the text outputs with "2 errors, 1 warning", if any were shown */
    const char *tool_url; /* your program's home page, for SARIF */
    /* The folder that relative source names are resolved against, as an absolute path or a file:
     * URI. SARIF, GitHub annotations, diffs and the latest text layout show paths relative to this
     * folder: with "/app", the file "/app/src/a.c" is shown as "src/a.c". LSP needs `source_root`
     * if any source name is relative. If `source_root` is itself relative, it is only put in front
     * of relative names. */
    const char *source_root;
    bool lsp_notes_in_message; /* set this for an LSP client that lacks relatedInformation */
    void *reserved[4];
} diag_engine_options;

/* Creates an engine. `options` may be NULL for the defaults, and its strings are copied. Free the
 * engine with diag_engine_free. Returns NULL if allocation fails. You need not check for that:
 * every call accepts a NULL engine, and diag_engine_finish then returns false. */
DIAG_API diag_engine *diag_engine_new(const diag_engine_options *options);

/* Ends the run. It joins the remaining forks, emits the reports that captures still hold and those
 * that were begun but never emitted or discarded, and closes the outputs. Returns true if the run
 * had no error, no failed write and no failed allocation.
 *
 * Calling it again is harmless, and diag_count still works afterwards. A report that is emitted
 * later goes to the outputs that need no closing, such as text. If the engine has no such output,
 * the report goes to stderr. */
DIAG_API bool diag_engine_finish(diag_engine *engine);

/* Starts a new run. It forgets all sources, locations, reports, captures, forks, context frames,
 * pragmas, suppressed ranges, counts and failures, and their handles become invalid. It keeps the
 * engine's options, the warning options, the registered rules and the outputs. Trackers stay valid
 * too, but are emptied.
 *
 * It writes nothing, so call diag_engine_finish first unless you mean to abandon the run. */
DIAG_API void diag_engine_reset(diag_engine *engine);

/* Finishes the run, if you have not, and frees the engine and everything that it owns.
 *
 * If `engine` is a fork, the call finishes it but does not free it, because the parent joins and
 * frees its forks. */
DIAG_API void diag_engine_free(diag_engine *engine);

/* Creates a fork: a child engine for one task, which holds that task's reports until
 * diag_engine_join. Call this on the parent's thread, and then hand the fork to any thread. The
 * fork gets a copy of the parent's policy and context frames, and uses the same allocator. You
 * cannot add outputs to it.
 *
 * The parent owns the fork. Returns NULL if allocation fails.
 *
 * A fork may have forks of its own. Once one task has set a source up, other tasks may read that
 * source, even while the fork that owns it is being joined.
 *
 * A fatal report in the parent does not join the forks, because they may still be running. The
 * forks' reports are then written only if on_fatal leaves by longjmp and you call
 * diag_engine_finish. */
DIAG_API diag_engine *diag_engine_fork(diag_engine *parent);

/* Finishes `fork`, emits its reports in `parent`, and frees the fork. Call this after the fork's
 * task has ended. Reports are written in the order in which you join their forks. The parent takes
 * over the fork's sources, locations, pragmas, suppressed ranges and trackers.
 *
 * The call does nothing unless `fork` is a fork of `parent`. */
DIAG_API void diag_engine_join(diag_engine *parent, diag_engine *fork);

/* Returns how many reports of this severity have been emitted in this run. The count includes
 * reports that are past the error limit, and reports held by a capture that has not been stopped.
 * It does not include notes or causes. A warning that -Werror has promoted counts as an error. A
 * fatal report counts only under DIAG_FATAL.
 *
 * With the `deduplicate` option, a duplicate is not counted. A captured duplicate is counted until
 * it leaves the capture. */
DIAG_API size_t diag_count(const diag_engine *engine, diag_severity severity);

/* Returns true once the run has reached `max_errors` or has had a fatal report. Check it in your
 * main loop, to skip work whose reports would not be shown.
 *
 * For a fork, only the fork's own errors count. The result is also true if it was already true for
 * the parent when the fork was made. */
DIAG_API bool diag_should_stop(const diag_engine *engine);

/* Enters a context frame. Each report that is begun inside the frame gets the note "<action>
 * '<name>'" at `loc`, such as "while running pass 'cse'". If `name` is NULL, the note is only the
 * action. Both strings are copied, and neither is a printf format. Returns a mark to pass to
 * diag_context_leave. */
DIAG_API size_t diag_context_enter(diag_engine *engine, diag_loc loc, const char *action,
                                   const char *name);
/* Enters a context frame as diag_context_enter does, with a name of `name_size` bytes that need not
 * end in a NUL. */
DIAG_API size_t diag_context_enter_n(diag_engine *engine, diag_loc loc, const char *action,
                                     const char *name, size_t name_size);

/* Leaves the frame for which diag_context_enter returned `mark`. It also leaves every frame inside
 * that one, such as those that a longjmp has skipped. A mark of 0 leaves all frames. */
DIAG_API void diag_context_leave(diag_engine *engine, size_t mark);

#ifdef __cplusplus
}
#endif

#endif
