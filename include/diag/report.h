/* A diagnostic is called a report. You begin one, add details to it, and then emit it:
 *
 *     diag_report *report = diag_error(engine, loc, "duplicate key '%s'", key);
 *     diag_label(report, first_loc, "first defined here");
 *     diag_help(report, "remove one of them");
 *     diag_emit(report);
 */
#ifndef DIAG_REPORT_H
#define DIAG_REPORT_H

#include <diag/source.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum diag_severity {
    DIAG_NOTE = 1,
    DIAG_HELP,
    DIAG_REMARK,
    DIAG_WARNING,
    DIAG_ERROR,
    DIAG_FATAL /* only diag_emit_fatal gives a report this severity */
} diag_severity;

/* A kind of report that users can name in an option, switch off or look up. The library keeps a
 * pointer to the rule and does not copy it, so give it static storage. */
typedef struct diag_rule {
    const char *id;         /* its name in options and in the output, such as "unused-variable" */
    diag_severity severity; /* default: DIAG_ERROR */
    const char *group;      /* the groups that options can name it by, such as "unused,all" */
    const char *summary;    /* one sentence that describes it */
    const char *url;        /* where it is documented */
    const char *help;       /* a longer explanation, for SARIF and JSON Lines */
    bool off_by_default;    /* an option must enable it; ignored for errors */
    bool unnecessary;       /* editors fade the code */
    bool deprecated;        /* editors strike the code through */
    void *reserved[3];
    bool shown_in_system; /* the warning is shown even in a system source, as #warning is */
} diag_rule;

/* ---- Beginning ------------------------------------------------------------------------------ */

/* The functions that begin a report never return NULL. The engine owns the report, which is valid
 * until a call such as diag_emit or diag_discard consumes it. You must not use the pointer after
 * that. If nothing consumes a report, diag_engine_finish emits it.
 *
 * If the report is suppressed, for example by -Wno-NAME, or if allocation fails, the result is an
 * "inert" report, which accepts every call and keeps nothing.
 *
 * A warning or remark that cannot be allocated is lost. An error that cannot be allocated is
 * counted and written to the outputs at once, in a short form, and so is a warning that is promoted
 * to an error. The short form has the location, the rule and the first 255 bytes of the message,
 * but no notes or context frames. It is written even if a capture is running, the error limit has
 * been reached, or you call diag_discard. An engine from diag_engine_fork writes the short form to
 * stderr. */

/* Begins an error at `loc`, with a printf format for its message. No option suppresses an error. */
DIAG_API diag_report *diag_error(diag_engine *engine, diag_loc loc, const char *format, ...)
    DIAG_PRINTF(3, 4);

/* Begins a warning. Options and pragmas may suppress it, or promote it to an error. */
DIAG_API diag_report *diag_warning(diag_engine *engine, diag_loc loc, const char *format, ...)
    DIAG_PRINTF(3, 4);

/* Begins a remark, which gives information and does not mean that anything is wrong. */
DIAG_API diag_report *diag_remark(diag_engine *engine, diag_loc loc, const char *format, ...)
    DIAG_PRINTF(3, 4);

/* Begins a report that has a rule, with that rule's severity. A NULL rule gives an error. */
DIAG_API diag_report *diag_report_begin(diag_engine *engine, const diag_rule *rule, diag_loc loc,
                                        const char *format, ...) DIAG_PRINTF(4, 5);

/* Begins a report of any severity, with a va_list. `rule` may be NULL. A `severity` of 0 means the
 * rule's severity, and DIAG_FATAL is taken as DIAG_ERROR. */
DIAG_API diag_report *diag_begin_v(diag_engine *engine, diag_severity severity,
                                   const diag_rule *rule, diag_loc loc, const char *format,
                                   va_list args) DIAG_PRINTF(5, 0);

/* Begins a report as diag_begin_v does, with a message of `size` bytes that is not a format. */
DIAG_API diag_report *diag_begin_n(diag_engine *engine, diag_severity severity,
                                   const diag_rule *rule, diag_loc loc, const char *text,
                                   size_t size);

/* Returns true if the report keeps what you add to it, and false if it is inert or NULL. If a note
 * is expensive to compute, call this first, and skip the note if the result is false. */
DIAG_API bool diag_is_live(const diag_report *report);

/* Converts one of your values to a string with `print`, for use as a "%s" argument. The engine owns
 * the string. It stays valid during the next 64 calls to diag_show on that engine, but not after
 * diag_engine_reset. A printer may itself call diag_show. The result is never NULL: if allocation
 * fails, it is cut short or is "...". */
DIAG_API const char *diag_show(diag_engine *engine, diag_printer *print, const void *value);

/* ---- Adding --------------------------------------------------------------------------------- */

/* These functions copy their text, and do nothing to an inert report. If allocation fails, the
 * addition is left out, and the rest of the report is kept. */

/* Appends `size` bytes to the message of a report or note. Many calls take linear time in total. If
 * allocation fails, the message ends there: later calls append nothing, so that the message never
 * has a gap in the middle. */
DIAG_API void diag_append(diag_report *report, const char *text, size_t size);

/* Appends to the message as diag_append does, with a printf format. */
DIAG_API void diag_append_printf(diag_report *report, const char *format, ...) DIAG_PRINTF(2, 3);

/* Gives the report a key, so that a problem is reported only once. Of the reports that have the
 * same key, rule and severity, only the first to be emitted is shown, captured or counted. The
 * later reports are discarded, even if their messages differ. `key` is needed only during the call.
 *
 * Each main source, together with the sources that it includes, has its own set of keys. Reports
 * that are made inside different context frames (see diag_context_enter) also have separate keys.
 * For example, if you enter a frame for each function, an undeclared name is reported once in each
 * function. Frames are compared by their text, so give overloaded functions different frame names.
 * diag_engine_reset forgets all keys.
 *
 * After diag_capture_stop, the keys of that capture's reports do not count until
 * diag_capture_commit. diag_once does nothing to a note. If allocation fails, a repeat may be
 * shown. */
DIAG_API void diag_once(diag_report *report, const char *key, size_t size);

/* Underlines `loc` in the source snippet, with a caption. A label at the report's own location
 * gives a caption to the primary underline. */
DIAG_API void diag_label(diag_report *report, diag_loc loc, const char *format, ...)
    DIAG_PRINTF(3, 4);

/* Adds a label as diag_label does, with a va_list. */
DIAG_API void diag_label_v(diag_report *report, diag_loc loc, const char *format, va_list args)
    DIAG_PRINTF(3, 0);

/* Adds a label as diag_label does, with a caption of `size` bytes that is not a format. */
DIAG_API void diag_label_n(diag_report *report, diag_loc loc, const char *text, size_t size);

/* Adds a note, which has its own source snippet unless `loc` is diag_nowhere(). Returns the note,
 * which is a report too and takes labels and notes of its own.
 *
 * A note lives as long as its parent and is emitted with it, so passing a note to diag_emit or
 * diag_discard does nothing. The result is never NULL. It is inert if `report` is inert, or if
 * allocation fails. */
DIAG_API diag_report *diag_note(diag_report *report, diag_loc loc, const char *format, ...)
    DIAG_PRINTF(3, 4);

/* Adds a note as diag_note does, with a va_list. */
DIAG_API diag_report *diag_note_v(diag_report *report, diag_loc loc, const char *format,
                                  va_list args) DIAG_PRINTF(3, 0);

/* Adds a note as diag_note does, with a message of `size` bytes that is not a format. */
DIAG_API diag_report *diag_note_n(diag_report *report, diag_loc loc, const char *text, size_t size);

/* Adds a help message, which tells the user what to do about the problem. */
DIAG_API void diag_help(diag_report *report, const char *format, ...) DIAG_PRINTF(2, 3);

/* Adds a help message as diag_help does, with a va_list. */
DIAG_API void diag_help_v(diag_report *report, const char *format, va_list args) DIAG_PRINTF(2, 0);

/* Adds a help message as diag_help does, with `size` bytes of text that are not a format. */
DIAG_API void diag_help_n(diag_report *report, const char *text, size_t size);

/* Adds `cause`, a report that has not been emitted, to `report`, where it is shown as "caused by".
 * The call consumes `cause`. A cause that came from diag_detach is first attached to the engine of
 * `report`, as by diag_attach.
 *
 * If the cause cannot be added, it is emitted on its own if it is an error, and is discarded
 * otherwise. That happens if `report` is inert. It also happens if `report` and `cause` belong to
 * engines with different allocators, and neither is detached. If `report` is `cause` or a part of
 * it, the call does nothing. */
DIAG_API void diag_cause(diag_report *report, diag_report *cause);

/* Adds strerror(error) as a cause. Beginning, building and emitting a report do not change errno,
 * so you can pass errno itself after diag_error. If several threads call this function, your C
 * library's strerror must be thread-safe, which ISO C does not promise. */
DIAG_API void diag_cause_errno(diag_report *report, int error);

/* Adds two named values, such as "expected" and "found". They are shown one above the other, with
 * the parts that differ marked. */
DIAG_API void diag_mismatch(diag_report *report, const char *left_name, const char *left,
                            const char *right_name, const char *right);

/* ---- Ending: these consume the report ------------------------------------------------------- */

/* Sends the report to the engine's outputs, or to the capture that is running. Returns false if the
 * report was begun as an error or is NULL, so a function that returns bool can end with
 * `return diag_emit(report);`. Returns true for any other report, even a warning that -Werror has
 * promoted. */
DIAG_API bool diag_emit(diag_report *report);

/* Frees the report, with its notes and causes, without showing or counting it. */
DIAG_API void diag_discard(diag_report *report);

/* Emits the report as a fatal error and ends the process. First it emits every report that is in a
 * capture or has not been emitted. Then it writes this report, even past the error limit. Last it
 * closes the outputs, calls the engine's on_fatal, and calls abort().
 *
 * If on_fatal leaves by longjmp, you may read, reset or free the engine. If any captures were
 * running, the outermost one still holds the reports that were written, so that a test can check
 * them with diag_capture_expect or diag_verify.
 *
 * If `report` is inert, the fatal error reads "cannot continue". An engine from diag_engine_fork
 * writes the fatal error and its earlier reports to stderr. */
DIAG_API DIAG_NORETURN void diag_emit_fatal(diag_report *report);

/* Begins an error and emits it at once. Always returns false. */
DIAG_API bool diag_fail(diag_engine *engine, diag_loc loc, const char *format, ...)
    DIAG_PRINTF(3, 4);

/* ---- Returning an error from a library ------------------------------------------------------ */

/* Turns a report that has not been emitted into an error value, which a library can return to its
 * caller. The call consumes `report`, so its engine will not emit or count it, and pointers to its
 * notes and fix-its become invalid.
 *
 * The result depends on no engine. You can reset or free the engine, release borrowed text, and
 * pass the result to another thread. To make that possible, the call copies every source that the
 * report points into and the sources that include them, so its cost is proportional to their size.
 * For a large input with many errors, avoid the copies by letting your caller pass in its own
 * engine.
 *
 * The memory for the copies comes from realloc, whatever the engine's allocator. Text that
 * diag_source_hide has hidden is hidden in the copies too. Rules are not copied, and a key from
 * diag_once is dropped.
 *
 * You can read the result with diag_render and <diag/inspect.h>. You can also add notes, labels,
 * fix-its and causes to it, and their sources are then copied too. Adding a cause copies all the
 * causes below it. So if a chain of causes is thousands deep, build the whole chain in one engine,
 * and detach only its outermost report.
 *
 * The caller owns the result, and must end it with one of these:
 *
 *     diag_attach   makes it a report of an engine
 *     diag_cause    makes it the cause of another report
 *     diag_emit     writes it to stderr, in the default style
 *     diag_discard  frees it
 *
 * The result is never NULL. If allocation fails, here or when the error was begun, the result is a
 * constant error, "out of memory". You can pass that error to any function that takes a report, but
 * notes, labels and causes that you add to it are ignored.
 *
 * If `report` is already detached, the call returns it unchanged. If `report` is a note, a
 * suppressed warning or NULL, the result is an inert report, which ignores every call. So
 * diag_detach(NULL) is not NULL. If NULL means success in your API, write:
 *
 *     return error ? diag_detach(error) : NULL;
 */
DIAG_API diag_report *diag_detach(diag_report *report);

/* Consumes a detached report, and returns it as a report of `engine` that has not been emitted. The
 * engine's -W options and error limit apply to the report, so a warning may come back inert or
 * promoted. The engine's pragmas, suppressed ranges and context frames do not apply. A relative
 * source name is now resolved against this engine's source_root.
 *
 * The engine keeps the report's sources until it is reset, and diag_source_next lists them. Reports
 * that are attached to one engine share equal sources, so many errors from one file keep one copy
 * of that file. Each fork (see diag_engine_fork) keeps its own copy of an attached source.
 *
 * The result is never NULL. It is inert if `engine` or `detached` is NULL, or if allocation fails.
 * If allocation fails for an error, the error is counted and written at once in the short form that
 * is described above diag_error. Its file and line are then part of the message, and it has no
 * source snippet.
 *
 * A source may have changed between two calls to diag_detach. If diag_source_remap changed it, the
 * two reports do not share a copy. If diag_source_hide hid more of it, attaching the later report
 * hides those bytes in the shared copy too, and no other thread may read that copy during the
 * call. */
DIAG_API diag_report *diag_attach(diag_engine *engine, diag_report *detached);

#ifdef __cplusplus
}
#endif

#endif
