/* The engine: it owns everything else, counts reports, and hands them to its outputs. */
#ifndef DIAG_ENGINE_H
#define DIAG_ENGINE_H

#include <diag/report.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct diag_engine_options {
    diag_allocator allocator; /* default: realloc and free */
    const char *tool_name;    /* heads reports with no location; names the tool in SARIF and LSP */
    const char *tool_version;
    size_t max_errors;               /* no report is shown after this many errors; 0: no limit */
    void (*on_fatal)(void *context); /* may exit or longjmp; abort() follows if it returns */
    void *on_fatal_context;
    bool deduplicate;     /* drop a report that equals an earlier one, includes apart */
    bool summarize;       /* end the text outputs with "2 errors, 1 warning", if any were shown */
    const char *tool_url; /* its home page, for SARIF */
    /* The folder that relative source names count from: an absolute path or a file: URI. SARIF,
     * GitHub and diffs name the files below it relative to it. LSP needs it for relative names. If
     * it is relative too, it only goes in front of them. */
    const char *source_root;
    bool lsp_notes_in_message; /* for a client that lacks relatedInformation */
    void *reserved[4];
} diag_engine_options;

/* The options' strings are copied. The caller frees it. NULL if there is no memory; a NULL engine
 * takes every call, and its diag_engine_finish is false. */
DIAG_API diag_engine *diag_engine_new(const diag_engine_options *options);

/* Ends a run: joins the forks that are left, commits the open captures, emits the reports that
 * were begun and forgotten, and closes the outputs. True if there was no error, no failed write
 * and no failed allocation. Calling it again is harmless, and counts stay readable. A report
 * emitted later reaches the outputs that need no closing, or else stderr. */
DIAG_API bool diag_engine_finish(diag_engine *engine);

/* Starts a new run. Forgets sources, locations, reports, captures, forks, context frames, pragmas,
 * suppressed ranges, counts and failures; their handles become invalid. Keeps options, policy,
 * outputs and trackers, which it empties. Nothing is written: finish first to keep a run. */
DIAG_API void diag_engine_reset(diag_engine *engine);

/* Finishes, if the host has not, and frees all that the engine owns. A fork is only finished:
 * its parent joins and frees it. */
DIAG_API void diag_engine_free(diag_engine *engine);

/* An engine for one task, which holds its reports until the join. Call it on the parent's thread,
 * then hand the fork to any thread. It copies the policy and the context frames, shares the
 * allocator, and takes no outputs. The parent owns it. NULL if there is no memory. */
DIAG_API diag_engine *diag_engine_fork(diag_engine *parent);

/* Finishes and consumes `fork`, once its task has ended, and emits its reports in `parent`: the
 * order of the joins is the order of the output. The parent adopts the fork's sources, locations,
 * pragmas, suppressed ranges and trackers. Does nothing unless `fork` is a fork of `parent`. */
DIAG_API void diag_engine_join(diag_engine *parent, diag_engine *fork);

/* How many reports of this severity were emitted. It includes what running captures hold and
 * what came after the error limit; not notes, causes or duplicates. A promoted warning counts as
 * an error, and a fatal report under DIAG_FATAL alone. */
DIAG_API size_t diag_count(const diag_engine *engine, diag_severity severity);

/* True once max_errors is reached, or after a fatal report. */
DIAG_API bool diag_should_stop(const diag_engine *engine);

/* Enters a context frame. Each report begun inside it gets the note "<action> '<name>'" at `loc`,
 * as in "while running pass 'cse'"; with a NULL name, the action alone. The strings are copied and
 * nothing is formatted. Returns the mark to leave by. */
DIAG_API size_t diag_context_enter(diag_engine *engine, diag_loc loc, const char *action,
                                   const char *name);
DIAG_API size_t diag_context_enter_n(diag_engine *engine, diag_loc loc, const char *action,
                                     const char *name, size_t name_size);

/* Leaves the frame that gave `mark` and all inside it, such as those a longjmp skipped. */
DIAG_API void diag_context_leave(diag_engine *engine, size_t mark);

#ifdef __cplusplus
}
#endif

#endif
