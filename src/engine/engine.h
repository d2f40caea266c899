/* The engine's private state, and the functions that its files share. Trackers, suggestions and the
 * verifier use this header too. Outputs use the narrower engine/outputs.h.
 *
 * A "run" is the work of an engine between two resets. During a run, each report (a diag_tree) goes
 * through these states:
 *
 *   State    Where the report is       What moves it on
 *   -------  ------------------------  ---------------------------------------------------------
 *   open     With the program, which   diag_emit makes it held if a capture is running, and
 *            is still building it. It  pending otherwise. diag_engine_finish and a fatal report
 *            is listed in run.open.    emit every open report. diag_discard and diag_cause end it.
 *   held     In a capture.             A commit moves it to the enclosing capture, or else makes
 *                                      it pending. diag_engine_finish and a fatal report make
 *                                      every held report pending. A drop or a filter frees it.
 *   pending  In run.backlog, and then  The loop in drain.c gives it to one output at a time. A
 *            in run.outgoing.          duplicate, or a report past the error limit, goes only to
 *                                      `withheld` callbacks. A fork keeps its backlog for the join.
 *   done     In run.done, for as long  Most reports are freed at once. Otherwise a report is freed
 *            as anyone may read it.    when its last handler returns, its capture ends or the run
 *                                      is finished. One that the program left open is kept until
 *                                      a reset.
 *
 * Only that loop and diag_close_outputs call a handler or an output's writer, and both store their
 * progress in the engine before each call. So a callback may emit, which enters the loop again, or
 * leave by longjmp. Whoever runs the loop next continues from the stored progress. */
#ifndef DIAG_ENGINE_ENGINE_H
#define DIAG_ENGINE_ENGINE_H

#include "base/names.h"
#include "base/text.h"
#include "diag/reports.h"
#include "engine/outputs.h"
#include "policy/policy.h"

#include <diag/capture.h>
#include <diag/engine.h>
#include <diag/policy.h>

/* A notice is a line meant only for people, such as the summary. It goes through the output loop as
 * a report with this severity. */
#define DIAG_NOTICE ((diag_severity)0)

/* Returns whether the output is from diag_output_add_handler, the only kind that has no writer. */
static inline bool diag_is_handler(const diag_plugin *output) {
    return output->writer.write == NULL;
}

/* A number of reports for each severity. */
typedef size_t diag_counts[DIAG_FATAL + 1];

struct diag_capture {
    diag_link link; /* in `run.captures` */
    diag_engine *engine;
    diag_capture *outer;     /* while this capture runs: the enclosing one, or NULL */
    diag_tree *first, *last; /* its reports, linked by `next_captured` */
    diag_counts counts;      /* of its reports */
    diag_array index;        /* of diag_tree *: a cache for diag_capture_at */
    bool is_running;
    bool has_keys;    /* some of its reports may have a key from diag_once */
    bool has_written; /* a fatal report has sent its reports to the outputs */
    bool was_emptied; /* its reports were moved elsewhere, so diag_capture_check must fail */
    bool had_reports; /* it held reports when it was emptied, so no test may take it for clean */
    /* The engine's last source when the capture began. diag_verify reads the sources after it. */
    const diag_link *last_older_source;
    diag_text text;     /* the result of diag_capture_text or diag_capture_check */
    diag_arena scratch; /* for its readers; kept here so that a longjmp leaks nothing */
    /* Which of its fixes apply, as cached by fix/apply.c, and the memory for that. */
    struct diag_fix_choice *fix_choices;
    diag_arena fix_cache;
};

/* Empties the cache of fixes. Call it whenever a capture's reports are reordered or removed. */
static inline void diag_forget_fix_choices(diag_capture *capture) {
    capture->fix_choices = NULL;
    diag_arena_clear(&capture->fix_cache);
}

/* Loops over a capture's reports. Unlike diag_capture_at, it allocates nothing. */
#define DIAG_EACH_CAPTURED(tree, capture) \
    for (diag_tree *tree = (capture)->first; tree; tree = tree->next_captured)

/* Returns the capture's scratch arena. It is not part of what the capture holds, so it may be used
 * through a const capture. */
static inline diag_arena *diag_capture_scratch(const diag_capture *capture) {
    return &((diag_capture *)capture)->scratch;
}

/* A report that needs no allocation: it has a short message, and no labels, notes or fixes. It
 * replaces an error that could not be allocated, and notices use it too. Its arena has no heap. */
typedef struct diag_emergency_report {
    diag_tree tree;
    char message[256];
} diag_emergency_report;

enum { DIAG_EMERGENCY_REPORTS = 2 };

/* The state of one run. diag_engine_reset frees and zeroes all of it. */
typedef struct diag_run {
    diag_list sources, captures, forks; /* each in the order of creation */
    diag_table imported;                /* import.c's copies, by address and by content */
    diag_names macros;           /* of diag_slice: each name that diag_loc_expanded was given */
    diag_capture *capture;       /* the innermost running capture, or NULL */
    diag_capture *fatal_capture; /* during a fatal report: see end_fatally in fatal.c */

    /* Lists of diag_tree: see the table above. */
    diag_list open;
    /* Not yet counted, with the newest emit, commit or join at the front. In a fork that waits for
     * its join, the reports are counted already, and the newest is at the back. */
    diag_list backlog;
    diag_list outgoing; /* counted, and to be written in this order */
    diag_list done;
    diag_link *output_cursor; /* the output that last got the first outgoing report, or NULL */
    diag_emergency_report emergency[DIAG_EMERGENCY_REPORTS];

    diag_counts counts; /* what diag_count returns */
    diag_counts shown;  /* the reports sent to the outputs, for the error limit and the summary */
    diag_table seen;    /* the hashes of earlier reports, to find duplicates */
    diag_table keys;    /* the diag_once keys that reports have claimed */
    size_t lost_writes; /* writes that failed, or that began and have not returned */
    bool was_stopped;   /* in a fork: diag_should_stop was true of its parent at the fork */
    bool is_cut_off;    /* in a fork: it had a fatal report, so it writes to stderr */
    bool is_summarized; /* the run has been finished once, so no summary is written again */
} diag_run;

struct diag_engine {
    diag_link link;      /* in its parent's `run.forks` */
    diag_engine *parent; /* NULL unless it is a fork */
    diag_engine_options options;
    diag_heap heap;
    diag_arena lasting;         /* holds options and rules, until the engine is freed */
    diag_arena run_arena;       /* holds the origins of locations, until a reset */
    diag_policy policy;         /* decides what becomes of warnings and remarks */
    diag_list outputs, plugins; /* of diag_plugin: the outputs, and the trackers */
    diag_tree inert[2]; /* returned instead of a report that is not kept; [1] is for errors */
    diag_run run;
    diag_numbering numbering; /* puts its sources and forks in order */
    bool needs_closing;       /* a source or a report came since the outputs were last closed */

    /* Checks the name in an option, and warns if it is wrong. It returns false to refuse the
     * option. It is NULL until diag_register_rules sets it, so that other programs link no
     * suggestions. */
    bool (*accepts_option)(diag_engine *engine, const diag_option *option);

    diag_array frames;    /* the context frames, outermost first: see context.c */
    diag_text frame_text; /* their texts, one after another */

    diag_text printing; /* what the printers of diag_show are writing */
    diag_array shows;   /* a ring of the latest results of diag_show: see show.c */
    size_t next_show;   /* the slot to fill next */

    diag_text out;        /* the text between diag_output_begin and diag_output_end */
    char out_buffer[512]; /* the first storage of `out`, so that it works if allocation fails */
};

/* Each file below calls only the files that are listed before it. */

/* ---- outputs.c (outputs.h declares the functions that an output itself may call) ---- */

/* Adds a zeroed plugin of `size` bytes, which the engine owns. Returns NULL if allocation fails, if
 * the engine is NULL, or if the plugin is an output and the engine is a fork. */
void *diag_plugin_add(diag_engine *engine, const diag_plugin_class *methods, size_t size);
/* Removes the plugin from its engine and frees it. */
void diag_plugin_free(diag_plugin *plugin);
/* Passes a report to the output's `report` callback, or a notice to its `notice` callback. */
void diag_output_write(diag_plugin *output, const diag_report *report);
/* Closes and flushes each output that is not closed yet. */
void diag_close_outputs(diag_engine *engine);

/* ---- duplicates.c ---- */

/* Returns whether an equal report was passed here earlier in this run, and remembers this one. */
bool diag_is_duplicate(diag_engine *engine, const diag_report *report);
/* Claims the report's diag_once key. Returns false if an earlier report has claimed that key, so
 * this one should be dropped. Returns true for a report with no key, and for a fatal report. */
bool diag_claim_once_key(diag_tree *tree);
/* Gives up the report's diag_once key, if it has one, so that another report can claim it. */
void diag_release_once_key(const diag_tree *tree);

/* ---- drain.c ---- */

/* Opens a diag_emergency_report, without allocating. If all the slots are in use, it counts the
 * report, writes it to stderr and returns NULL. */
diag_tree *diag_open_emergency(diag_engine *engine, diag_severity severity, const diag_rule *rule,
                               diag_loc loc, diag_message message);
/* Counts an open report and writes it at once, even in a capture or a fork, or past the error
 * limit. `tree` may be NULL. */
void diag_write_now(diag_tree *tree);
/* Makes `reports` pending, and writes them unless the engine is a fork that waits for its join. */
void diag_make_pending(diag_engine *engine, diag_list reports);
/* Writes every pending report, unless the engine is a fork that waits for its join. */
void diag_drain_all(diag_engine *engine);
/* Moves a report from the list `from` to the done state, which frees it if no one can read it. */
void diag_mark_done(diag_tree *tree, diag_list *from);
/* Frees a report if it is done, and no handler, capture or pointer of the program refers to it. */
void diag_free_if_unused(diag_tree *tree);

/* Returns whether `tree` is part of a diag_emergency_report. */
static inline bool diag_is_emergency(const diag_tree *tree) {
    return tree->arena.heap == NULL;
}

/* ---- emit.c ---- */

/* Emits `reports`: gives them to the running capture, or else makes them pending. It first drops
 * each report whose diag_once key is already claimed. */
void diag_hold_or_write(diag_engine *engine, diag_list reports);
/* Emits an open report with diag_write_now, which bypasses the captures and the error limit. */
void diag_emit_now(diag_report *report);
/* Returns whether `report` is open and has the same allocator as `cause`, so that it can take over
 * the memory of `cause`. */
bool diag_can_take_cause(const diag_report *report, const diag_tree *cause);

/* ---- capture.c ---- */

/* Commits all running captures into the outermost, stops that one, and returns it. Returns NULL if
 * no capture is running. */
diag_capture *diag_stop_captures(diag_engine *engine);
/* Moves the held reports of a stopped capture to the end of `reports`, and empties the capture. */
void diag_capture_release(diag_capture *capture, diag_list *reports);
/* Appends the held reports of a stopped capture to `reports`, but also leaves them in the capture,
 * so that a test can read them after a fatal report. */
void diag_capture_lend(diag_capture *capture, diag_list *reports);

/* ---- context.c ---- */

/* Adds a note to the report for each of the engine's context frames. */
void diag_add_frames(const diag_engine *engine, diag_report *root);
/* Enters each context frame of `from` in `into`, as a new fork needs. */
void diag_copy_frames(diag_engine *into, const diag_engine *from);
void diag_free_frames(diag_engine *engine);

/* ---- begin.c ---- */

/* Opens a report and gives it the context frames, without asking the policy. Returns NULL if
 * allocation fails. */
diag_tree *diag_open_tree(diag_engine *engine, diag_severity severity, const diag_rule *rule,
                          diag_loc loc, diag_message message);

/* ---- configure.c ---- */

/* Applies an option or pragma to the engine's policy, unless the registered rules refuse its name.
 * Returns whether it was applied. */
bool diag_take_option(diag_engine *engine, const diag_option *option);

/* Marks a report as promoted from the severity `from`, and adds a note that names the option. */
void diag_note_promotion(diag_tree *tree, diag_severity from, const diag_verdict *verdict);

/* ---- sources.c ---- */

/* Makes the engine the owner of a new source, and returns that source. Accepts NULL. */
diag_source *diag_own_source(diag_engine *engine, diag_source *source);

/* ---- show.c ---- */

/* Frees the strings that diag_show has returned. */
void diag_free_shows(diag_engine *engine);

/* ---- engine.c ---- */

/* Frees the engine without finishing it. */
void diag_engine_destroy(diag_engine *engine);

/* ---- fork.c ---- */

/* Moves everything that a finished fork owns to its parent, emits the fork's reports there, and
 * frees the fork. */
void diag_absorb_fork(diag_engine *parent, diag_engine *fork);

/* ---- finish.c ---- */

/* Writes every report that is held or open, writes the summary, and closes the outputs. It first
 * joins the remaining forks, unless `is_fatal`, since their threads may then still be running. */
void diag_end_run(diag_engine *engine, bool is_fatal);

#endif
