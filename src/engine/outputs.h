/* The interface between the engine and its outputs. An output in src/export includes this header
 * instead of engine.h, so the functions here are all that it can ask the engine.
 *
 * An output is a table of callbacks, and a struct whose first member is a diag_plugin:
 *
 *   static void write_message(diag_plugin *output, const diag_report *report) {
 *       diag_put(diag_output_begin(output), report->message);
 *       diag_output_end(output);
 *   }
 *   static const diag_plugin_class methods = {.report = write_message};
 *
 *   diag_output_add(engine, &methods, sizeof(diag_plugin), writer);
 */
#ifndef DIAG_ENGINE_OUTPUTS_H
#define DIAG_ENGINE_OUTPUTS_H

#include "base/text.h"
#include "diag/reports.h"

#include <diag/engine.h>

/* An object that the engine owns without knowing its type: an output or a tracker. The diag_plugin
 * is the first member of a block of `size` bytes. */
typedef struct diag_plugin {
    diag_link link; /* in the engine's `outputs` or `plugins` */
    const struct diag_plugin_class *methods;
    diag_engine *engine;
    size_t size;
    diag_writer writer;      /* where an output writes; zeroed for a handler or a tracker */
    bool is_closed;          /* set by diag_engine_finish or a fatal report, until a reset */
    bool has_missed_reports; /* a report of this run was written without this output */
} diag_plugin;

/* A plugin's callbacks. A plugin is an output if it has `report`. The others may be NULL. */
typedef struct diag_plugin_class {
    /* Receives each report that is to be shown. */
    void (*report)(diag_plugin *output, const diag_report *report);
    /* Receives each report that is not to be shown: a duplicate, or one past the error limit. */
    void (*withheld)(diag_plugin *output, const diag_report *report);
    /* Receives each line that is meant only for people, such as "2 errors, 1 warning". */
    void (*notice)(diag_plugin *output, const char *text);
    /* Completes the output's document. The output then gets no more reports until a reset. */
    void (*close)(diag_plugin *output);
    /* Is called by diag_engine_reset, before the engine forgets the run. */
    void (*reset)(diag_plugin *plugin);
    /* Frees what the plugin holds, but not the plugin itself. */
    void (*destroy)(diag_plugin *plugin);
} diag_plugin_class;

/* Adds a zeroed output of `size` bytes, which the engine owns. Returns NULL if allocation fails, if
 * `writer` has no function, or if the engine is NULL or a fork. */
void *diag_output_add(diag_engine *engine, const diag_plugin_class *methods, size_t size,
                      diag_writer writer);

/* Returns the engine's first output that has these callbacks, or NULL. `engine` may be NULL. */
void *diag_output_find(const diag_engine *engine, const diag_plugin_class *methods);

/* Returns an empty text to write into. diag_output_end passes that text to the output's writer, in
 * one call unless allocation failed. A failed write makes diag_engine_finish return false. */
diag_text *diag_output_begin(diag_plugin *output);
void diag_output_end(diag_plugin *output);

/* Writes a report or a notice to stderr in the default style, without allocating. This is the last
 * resort for a report that would otherwise be lost. */
void diag_write_to_stderr(diag_engine *engine, const diag_report *report);

/* Returns the options that the engine was created with. */
const diag_engine_options *diag_options_of(const diag_engine *engine);

/* Returns the heap from which an output allocates. */
diag_heap *diag_output_heap(const diag_plugin *output);

/* The reasons why an output may not have seen every problem in a run. */
enum {
    DIAG_MISSING_NO_MEMORY = 1 << 0, /* an allocation failed, so a report may have been lost */
    DIAG_MISSING_NOT_YET = 1 << 1,   /* a report is open, held or pending, or a fork is unjoined */
    DIAG_MISSING_BYPASSED = 1 << 2,  /* a report was written elsewhere: see has_missed_reports */
    DIAG_MISSING_FATAL = 1 << 3,     /* the program stopped checking at a fatal report */
    DIAG_MISSING_AT_LIMIT = 1 << 4   /* the run reached max_errors */
};

/* Answers "may reports be missing from this run?" for one output. Returns 0 if the output has been
 * given every report so far, and otherwise the DIAG_MISSING_ flags that apply. */
unsigned diag_missing_reports(const diag_plugin *output);

#endif
