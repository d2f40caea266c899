/* The engine's insides, for its own files and the layers that plug into it.
 *
 * The life of a report:
 *
 *   State    Who has it               What moves it on
 *   -------  -----------------------  -----------------------------------------------------------
 *   open     the host; it is listed   Emitting it, which finish and a fatal report do for the host.
 *            in run.open              It is then held if a capture runs, and else pending. To
 *                                     discard it or make it a cause ends it.
 *   held     a capture                A commit: the capture outside holds it, or it is pending.
 *                                     Finish and a fatal report make all that is held pending.
 *   pending  the engine, in           The loop in drain.c gives it to one output at a time; a
 *            run.backlog and then     duplicate, or one past the limit, only to those that ask. A
 *            in run.outgoing          fork keeps its backlog for the join.
 *   done     whoever still reads it;  It is freed when the last handler returns, its capture ends,
 *            it is in run.done        or the run is finished. Most reports are freed at once. One
 *                                     that the host left open is kept until a reset.
 *
 * Only that loop and the closing of outputs call a handler or an output's writer. They store their
 * progress in the engine before each call. So the callback may emit, which enters the loop again,
 * or jump out: whoever runs the loop next goes on from there. */
#ifndef DIAG_ENGINE_ENGINE_H
#define DIAG_ENGINE_ENGINE_H

#include "base/names.h"
#include "base/text.h"
#include "diag/reports.h"
#include "policy/policy.h"

#include <diag/capture.h>
#include <diag/engine.h>

/* Something of a later layer that the engine owns without knowing what it is: an output or a
 * tracker. It is the first member of a block of `size` bytes. */
typedef struct diag_plugin {
    diag_link link; /* in the engine's `outputs` or `plugins` */
    const struct diag_plugin_class *methods;
    diag_engine *engine;
    size_t size;
    diag_writer writer; /* of an output; a handler has none */
    bool is_closed;     /* by a finish or a fatal report, until the next run */
} diag_plugin;

/* Only an output has `report`; the rest are optional. */
typedef struct diag_plugin_class {
    void (*report)(diag_plugin *output, const diag_report *report);
    void (*withheld)(diag_plugin *output, const diag_report *report); /* it is not to be shown */
    void (*notice)(diag_plugin *output, const char *text); /* a line for people, as the summary */
    void (*close)(diag_plugin *output); /* it then gets no report until the next run */
    void (*reset)(diag_plugin *plugin);
    void (*destroy)(diag_plugin *plugin); /* frees what it holds, but not itself */
} diag_plugin_class;

/* The severity of a report that is a notice. */
#define DIAG_NOTICE ((diag_severity)0)

static inline bool diag_is_handler(const diag_plugin *output) {
    return output->writer.write == NULL;
}

/* A number of reports for each severity. */
typedef size_t diag_counts[DIAG_FATAL + 1];

struct diag_capture {
    diag_link link; /* among the engine's captures */
    diag_engine *engine;
    diag_capture *outer;     /* while it runs: the one that ran before it, or NULL */
    diag_tree *first, *last; /* what it has, linked by next_captured */
    diag_counts counts;      /* of those */
    diag_array index;        /* of diag_tree *: as many of them as diag_capture_at has needed */
    bool is_running;
    bool has_keys;    /* some of its reports have a key from diag_once */
    bool has_written; /* a fatal report sent what it has to the outputs */
    const diag_link
        *last_older_source; /* for diag_verify: later sources were added since it began */
    diag_text text;         /* the result of diag_capture_text */
    diag_arena scratch;     /* for those who read it; it is here so that a jump leaks nothing */
};

/* Unlike diag_capture_at, this needs no memory. */
#define DIAG_EACH_CAPTURED(tree, capture) \
    for (diag_tree *tree = (capture)->first; tree; tree = tree->next_captured)

/* Scratch memory is no part of what a capture holds, so a reader of a const one may use it. */
static inline diag_arena *diag_capture_scratch(const diag_capture *capture) {
    return &((diag_capture *)capture)->scratch;
}

/* A report that needs no memory: it has a short message and no parts. It stands in for an error
 * that could not be allocated. Notices use it too. Its arena has no heap. */
typedef struct diag_emergency_report {
    diag_tree tree;
    char message[256];
} diag_emergency_report;

enum { DIAG_EMERGENCY_REPORTS = 2 };

/* What a reset forgets. */
typedef struct diag_run {
    diag_list sources, captures, forks; /* each in the order made */
    diag_names macros;           /* of diag_slice: each name that diag_loc_expanded was given */
    diag_capture *capture;       /* the innermost that runs, or NULL */
    diag_capture *fatal_capture; /* during a fatal report: the capture that keeps what is written */

    /* Lists of diag_tree: see the table above. */
    diag_list open;
    diag_list backlog;  /* not yet counted; the newest emit, commit or join is at the front */
    diag_list outgoing; /* counted, and to be written in this order */
    diag_list done;
    diag_link *output_cursor; /* the output that last got the first outgoing report, or NULL */
    diag_emergency_report emergency[DIAG_EMERGENCY_REPORTS];

    diag_counts counts; /* what diag_count returns */
    diag_counts shown;  /* what went to the outputs, for the error limit and the summary */
    diag_table seen;    /* the fingerprints of reports, to find duplicates */
    diag_table keys;    /* those from diag_once, of the reports that are counted */
    size_t lost_writes; /* those that failed, and those that began and have not returned */
    bool was_stopped;   /* this is a fork, and its parent had stopped when it was made */
    bool is_cut_off;    /* this fork had a fatal report, so it writes to stderr */
    bool is_summarized; /* the time for the summary has passed */
} diag_run;

struct diag_engine {
    diag_link link;      /* among its parent's forks */
    diag_engine *parent; /* NULL unless it is a fork */
    diag_engine_options options;
    diag_heap heap;
    diag_arena lasting;         /* holds options and rules, until the engine is freed */
    diag_arena run_arena;       /* holds chains of locations, until a reset */
    diag_policy policy;         /* decides what becomes of warnings and remarks */
    diag_list outputs, plugins; /* of diag_plugin: the outputs, and the trackers */
    diag_tree inert[2];         /* returned for a report that is not kept; by began_as_error */
    diag_run run;
    bool needs_closing; /* a source or a report came since the outputs were last closed */

    diag_array frames;    /* the context frames, outermost first: see context.c */
    diag_text frame_text; /* their texts, end to end */

    diag_text printing; /* what the printers of diag_show are writing */
    diag_array shows;   /* a ring of its latest results: see show.c */
    size_t next_show;   /* the slot to fill next */

    diag_text out;        /* the piece that an output is writing */
    char out_buffer[512]; /* where `out` starts, so that it needs no memory */
};

/* Each file below calls only those that come before it. */

/* ---- outputs.c ---- */

/* A zeroed plugin of `size` bytes that the engine owns, or NULL. */
void *diag_plugin_add(diag_engine *engine, const diag_plugin_class *methods, size_t size);
/* The same for an output that writes; NULL also for a writer with no function. */
void *diag_output_add(diag_engine *engine, const diag_plugin_class *methods, size_t size,
                      diag_writer writer);
void diag_plugin_free(diag_plugin *plugin);
/* Between these two an output writes one piece, which reaches its writer in one call. */
diag_text *diag_output_begin(diag_plugin *output);
void diag_output_end(diag_plugin *output);
/* Calls the output with a report, or with a notice if it takes those. */
void diag_output_write(diag_plugin *output, const diag_report *report);
/* The last resort: writes a report or a notice in the default style. */
void diag_write_to_stderr(diag_engine *engine, const diag_report *report);
/* Closes and flushes each output that is not closed yet. */
void diag_close_outputs(diag_engine *engine);

/* ---- duplicates.c ---- */

/* Remembers the report, and says whether it was seen before. */
bool diag_is_duplicate(diag_engine *engine, const diag_report *report);
/* False if the report has a key from diag_once that an earlier one has taken. */
bool diag_take_key(diag_tree *tree);
void diag_return_key(const diag_tree *tree);

/* ---- drain.c ---- */

/* An open report that takes no memory. If too many are in use it is counted and written to stderr
 * instead, and the result is NULL. */
diag_tree *diag_open_emergency(diag_engine *engine, diag_severity severity, const diag_rule *rule,
                               diag_loc loc, diag_message message);
/* Counts an open report and writes it, whatever the captures and the limit. Takes NULL. */
void diag_write_now(diag_tree *tree);
/* Makes `reports` pending, and writes them unless the engine is a fork. */
void diag_make_pending(diag_engine *engine, diag_list reports);
/* Writes all that is pending. */
void diag_drain_all(diag_engine *engine);
/* Takes a report off `from`, as one that no output will be given any more. */
void diag_mark_done(diag_tree *tree, diag_list *from);
/* Frees a report that is done, unless a handler, a capture or the host still has it. */
void diag_free_if_unused(diag_tree *tree);

static inline bool diag_is_emergency(const diag_tree *tree) {
    return tree->arena.heap == NULL;
}

/* ---- emit.c ---- */

/* Gives `reports` to the running capture, or else makes them pending. Drops the repeats of
 * diag_once. */
void diag_hold_or_write(diag_engine *engine, diag_list reports);
/* As diag_emit, but whatever the captures and the limit. */
void diag_emit_now(diag_report *report);
/* Whether `report` is open and could free the memory of `cause`. */
bool diag_can_take_cause(const diag_report *report, const diag_tree *cause);

/* ---- capture.c ---- */

/* Stops all that run, into the outermost, and returns that one or NULL. */
diag_capture *diag_stop_captures(diag_engine *engine);
/* Both add the held reports of a stopped capture to `reports`. The first empties the capture. The
 * second leaves them in it as well, for a test to read after a fatal report. */
void diag_capture_release(diag_capture *capture, diag_list *reports);
void diag_capture_lend(diag_capture *capture, diag_list *reports);

/* ---- context.c ---- */

/* Adds a node to the report for each context frame. */
void diag_add_frames(const diag_engine *engine, diag_report *root);
void diag_copy_frames(diag_engine *into, const diag_engine *from);
void diag_free_frames(diag_engine *engine);

/* ---- begin.c ---- */

/* An open report with the context frames, whatever the policy; or NULL. */
diag_tree *diag_open_tree(diag_engine *engine, diag_severity severity, const diag_rule *rule,
                          diag_loc loc, diag_message message);

/* ---- show.c ---- */

void diag_free_shows(diag_engine *engine);

/* ---- engine.c ---- */

/* Frees the engine without finishing it. */
void diag_engine_destroy(diag_engine *engine);

/* ---- fork.c ---- */

/* Moves all that a finished fork has to its parent, emits its reports there, and frees it. */
void diag_absorb_fork(diag_engine *parent, diag_engine *fork);

/* ---- finish.c ---- */

/* Writes all that is held or open, and closes the outputs. A fatal report leaves the forks alone,
 * since their threads may be running. */
void diag_end_run(diag_engine *engine, bool is_fatal);

#endif
