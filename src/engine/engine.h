/* The engine's insides, for its own files and the layers that plug into it. */
#ifndef DIAG_ENGINE_ENGINE_H
#define DIAG_ENGINE_ENGINE_H

#include "base/text.h"
#include "diag/reports.h"
#include "engine/policy.h"

#include <diag/capture.h>
#include <diag/engine.h>

/* Something of a later layer that the engine owns without knowing what it is: an output or a
 * tracker. It is the first member of a block of `size` bytes. */
typedef struct diag_plugin {
    diag_link link;
    const struct diag_plugin_class *methods;
    diag_engine *engine;
    size_t size;
    diag_writer writer; /* of an output */
} diag_plugin;

/* Only an output has `report`; the rest are optional. */
typedef struct diag_plugin_class {
    void (*report)(diag_plugin *output, const diag_report *report);
    void (*notice)(diag_plugin *output, const char *text); /* for people, not machines */
    void (*close)(diag_plugin *output); /* it then gets no report until the next run */
    void (*reset)(diag_plugin *plugin);
    void (*destroy)(diag_plugin *plugin); /* frees what it holds, but not itself */
} diag_plugin_class;

struct diag_capture {
    diag_link link;
    diag_engine *engine;
    diag_capture *outer; /* while it runs */
    bool is_running;
    diag_array trees; /* of diag_tree * */
    size_t taken;     /* trees before this are gone: a handler may longjmp out of a commit */
    const diag_link *last_older_source;
    diag_text text;
    diag_arena scratch; /* for whoever checks it */
};

/* Scratch memory is no part of what a capture holds, so a reader of a const one may use it. */
static inline diag_arena *diag_capture_scratch(const diag_capture *capture) {
    return &((diag_capture *)capture)->scratch;
}

enum { DIAG_SHOW_SLOTS = 64 + 1 };

typedef struct diag_show_slot {
    char *bytes;
    size_t capacity;
} diag_show_slot;

typedef size_t diag_counts[DIAG_FATAL + 1];

struct diag_engine {
    diag_link link; /* among its parent's forks */
    diag_engine *parent;
    diag_engine_options options;
    diag_heap heap;
    diag_arena lasting; /* until the engine is freed */
    diag_policy policy;
    diag_list outputs, plugins;
    diag_tree inert[2]; /* by began_as_error */

    /* Until a reset. */
    struct {
        diag_list sources, captures, forks;
        diag_list trees;       /* every report that is not queued, in the order begun */
        diag_list queue;       /* what a fork has emitted */
        diag_capture *capture; /* the innermost that runs */
        diag_counts counts;
        diag_counts written; /* to the outputs, or by a fork to stderr */
        diag_table seen;     /* the fingerprints of reports, to find duplicates */
        bool has_failed_write, is_closed;
        bool is_stopped; /* by a fatal report, or before it was forked */
        bool is_cut_off; /* a fork after a fatal report: it writes to stderr */
    } run;
    diag_arena run_arena;
    bool has_news; /* since the outputs were last closed */

    diag_array frames; /* see context.c */
    diag_text frame_text;

    diag_text printing; /* by diag_show */
    diag_show_slot shows[DIAG_SHOW_SLOTS];
    size_t next_show;

    diag_text out; /* what an output is writing */
    char out_buffer[512];
};

/* ---- engine.c ---- */

/* Joins the forks, commits the captures and emits the forgotten reports. */
void diag_settle(diag_engine *engine);
/* Frees the engine without finishing it. */
void diag_engine_destroy(diag_engine *engine);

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
/* To every output, past captures and limits. The caller has counted it. */
void diag_write_report(diag_engine *engine, const diag_report *report);
/* To the outputs from this one on. False if none took it. */
bool diag_write_from(diag_tree *tree, diag_link *first_output);
void diag_write_notice(diag_engine *engine, const char *text);
/* The last resort: writes the report, or else the notice, in the default style. */
void diag_write_to_stderr(diag_engine *engine, const diag_report *report, const char *notice);
void diag_close_outputs(diag_engine *engine);

/* ---- emit.c ---- */

/* An error that is told at once, past captures and limits. */
void diag_emit_now(diag_report *report);
/* Counts the report and gives it to the running capture, the fork's queue, or the outputs. */
void diag_pass_on(diag_tree *tree);
/* Counts and writes it, unless it is a duplicate or past the limit. Does not free it. */
void diag_deliver(diag_tree *tree);
/* Also completes the reports that a handler's longjmp cut short. */
void diag_emit_forgotten(diag_engine *engine);
void diag_free_tree(diag_tree *tree);
/* Makes `cause` a cause of `report`, if that can take it. */
bool diag_try_cause(diag_report *report, diag_tree *cause);

/* ---- begin.c ---- */

/* A report with the context frames, whatever the policy; or NULL. */
diag_tree *diag_open_tree(diag_engine *engine, diag_severity severity, const diag_rule *rule,
                          diag_loc loc, diag_message message);
/* Counts and writes a report for which there is no memory: its header and 255 bytes of message. */
void diag_write_unkept(diag_engine *engine, diag_severity severity, const diag_rule *rule,
                       diag_loc loc, diag_message message);

/* ---- duplicates.c ---- */

/* Remembers the report, and says whether it was seen before. */
bool diag_is_duplicate(diag_engine *engine, const diag_report *report);

/* ---- capture.c ---- */

/* False if there is no memory. */
bool diag_capture_hold(diag_capture *capture, diag_tree *tree);
/* Stops all that run, into the outermost, and returns that one or NULL. */
diag_capture *diag_stop_captures(diag_engine *engine);
void diag_commit_captures(diag_engine *engine);
void diag_capture_destroy(diag_capture *capture);

/* ---- context.c ---- */

void diag_add_frames(const diag_engine *engine, diag_report *root);
void diag_copy_frames(diag_engine *into, const diag_engine *from);
void diag_free_frames(diag_engine *engine);

/* ---- show.c ---- */

void diag_free_shows(diag_engine *engine);

#endif
