/* Reports: begin one, add to it, emit it. */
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
    DIAG_FATAL /* given by diag_emit_fatal alone */
} diag_severity;

/* A kind of report that users can name, switch off or look up. Static in the host. */
typedef struct diag_rule {
    const char *id;
    diag_severity severity; /* default: DIAG_ERROR */
    const char *group;      /* names that it shares with others, for options: "unused,all" */
    const char *summary;    /* one sentence */
    const char *url;
    const char *help;    /* a longer explanation, for SARIF */
    bool off_by_default; /* ignored for errors */
    bool unnecessary;    /* editors fade the code */
    bool deprecated;     /* editors strike the code through */
    void *reserved[3];
    bool shown_in_system; /* a warning that stands in a system source too, as #warning does */
} diag_rule;

/* ---- Beginning ------------------------------------------------------------------------------ */

/* These never return NULL. The engine owns the report, which is valid until it is consumed.
 * A suppressed report is inert: it takes every call and keeps nothing. So is one that found no
 * memory; if that was an error, it is counted and its first line is written at once. */
DIAG_API diag_report *diag_error(diag_engine *engine, diag_loc loc, const char *format, ...)
    DIAG_PRINTF(3, 4);
DIAG_API diag_report *diag_warning(diag_engine *engine, diag_loc loc, const char *format, ...)
    DIAG_PRINTF(3, 4);
DIAG_API diag_report *diag_remark(diag_engine *engine, diag_loc loc, const char *format, ...)
    DIAG_PRINTF(3, 4);
/* With the rule's severity. A NULL rule gives an error. */
DIAG_API diag_report *diag_report_begin(diag_engine *engine, const diag_rule *rule, diag_loc loc,
                                        const char *format, ...) DIAG_PRINTF(4, 5);

/* The general forms of the four above. `rule` may be NULL; a `severity` of 0 takes the rule's. */
DIAG_API diag_report *diag_begin_v(diag_engine *engine, diag_severity severity,
                                   const diag_rule *rule, diag_loc loc, const char *format,
                                   va_list args) DIAG_PRINTF(5, 0);
DIAG_API diag_report *diag_begin_n(diag_engine *engine, diag_severity severity,
                                   const diag_rule *rule, diag_loc loc, const char *text,
                                   size_t size);

/* False if the report is inert: skip the expensive notes. */
DIAG_API bool diag_is_live(const diag_report *report);

/* A host value as an argument for %s. Never NULL; valid for the engine's next 64 shows, until a
 * reset. A printer may itself call diag_show. */
DIAG_API const char *diag_show(diag_engine *engine, diag_printer *print, const void *value);

/* ---- Adding --------------------------------------------------------------------------------- */

/* Adds to the message of a report or note that is not yet emitted. The text is copied. With no
 * memory it is lost, with all that is added after it. Many calls take linear time. */
DIAG_API void diag_append(diag_report *report, const char *text, size_t size);

/* Of the reports with this key, rule and severity, only the first to be emitted is shown, held or
 * counted; the rest are discarded, whatever their messages. That goes for each outermost includer,
 * and for context frames of the same text: so one undeclared name is one error in each function. A
 * capture that stops gives its keys back until it is committed, and a reset forgets them.
 *
 * The key is not kept. It does nothing to a note, and with no memory a repeat is shown. */
DIAG_API void diag_once(diag_report *report, const char *key, size_t size);

/* Underlines `loc`, with a caption. A label at the report's own location captions the primary
 * underline. */
DIAG_API void diag_label(diag_report *report, diag_loc loc, const char *format, ...)
    DIAG_PRINTF(3, 4);
DIAG_API void diag_label_v(diag_report *report, diag_loc loc, const char *format, va_list args)
    DIAG_PRINTF(3, 0);
DIAG_API void diag_label_n(diag_report *report, diag_loc loc, const char *text, size_t size);

/* The note is itself a report, never NULL: it takes labels and notes. It lives as long as its
 * parent and goes out with it; emitting or discarding it alone does nothing. */
DIAG_API diag_report *diag_note(diag_report *report, diag_loc loc, const char *format, ...)
    DIAG_PRINTF(3, 4);
DIAG_API diag_report *diag_note_v(diag_report *report, diag_loc loc, const char *format,
                                  va_list args) DIAG_PRINTF(3, 0);
DIAG_API diag_report *diag_note_n(diag_report *report, diag_loc loc, const char *text, size_t size);

/* Says what to do about it. */
DIAG_API void diag_help(diag_report *report, const char *format, ...) DIAG_PRINTF(2, 3);
DIAG_API void diag_help_v(diag_report *report, const char *format, va_list args) DIAG_PRINTF(2, 0);
DIAG_API void diag_help_n(diag_report *report, const char *text, size_t size);

/* Consumes `cause`, a report not yet emitted, which is then shown as "caused by". If `report` is
 * inert, or its engine has another allocator, an error is emitted on its own instead. A link that
 * would close a cycle is refused, and nothing is consumed. */
DIAG_API void diag_cause(diag_report *report, diag_report *cause);

/* Adds strerror(error) as a cause. Beginning, building and emitting leave errno as it was. */
DIAG_API void diag_cause_errno(diag_report *report, int error);

/* Two values, one above the other, with the part that differs marked. */
DIAG_API void diag_mismatch(diag_report *report, const char *left_name, const char *left,
                            const char *right_name, const char *right);

/* ---- Ending: these consume the report ------------------------------------------------------- */

/* False if it was begun as an error, whatever the policy made of it, and for NULL; so a function
 * that returns bool can `return diag_emit(r);`. */
DIAG_API bool diag_emit(diag_report *report);

/* Forgets the report, its causes included. */
DIAG_API void diag_discard(diag_report *report);

/* Emits all that captures hold and the reports still open, then this one, which passes any limit;
 * an inert one reads "cannot continue". Closes the outputs and calls on_fatal, then abort(). In a
 * fork it all goes to stderr. If on_fatal longjmps, the engine may be read, reset or freed, and the
 * outermost capture that was running holds what was written, for diag_capture_expect or
 * diag_verify. */
DIAG_API DIAG_NORETURN void diag_emit_fatal(diag_report *report);

/* An error, begun and emitted. Always false. */
DIAG_API bool diag_fail(diag_engine *engine, diag_loc loc, const char *format, ...)
    DIAG_PRINTF(3, 4);

#ifdef __cplusplus
}
#endif

#endif
