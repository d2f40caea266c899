/* A host for the verifier's tests, which emits the reports that a test lists. */
#ifndef VERIFY_HOST_H
#define VERIFY_HOST_H

#include "support.h"

enum { NO_LINE = 0 }; /* the report has no location */

/* A note, help or cause belongs to the last error, warning or remark before it. */
typedef struct host_report {
    diag_role role;
    diag_severity severity;
    uint32_t line;
    const char *message; /* NULL ends a list */
} host_report;

#define REPORTS(...) ((const host_report[]){__VA_ARGS__, {.message = NULL}})
#define NO_REPORTS ((const host_report[]){{.message = NULL}})

static inline host_report error_on_line(uint32_t line, const char *message) {
    return (host_report){DIAG_ROLE_REPORT, DIAG_ERROR, line, message};
}

static inline host_report warning_on_line(uint32_t line, const char *message) {
    return (host_report){DIAG_ROLE_REPORT, DIAG_WARNING, line, message};
}

static inline host_report remark_on_line(uint32_t line, const char *message) {
    return (host_report){DIAG_ROLE_REPORT, DIAG_REMARK, line, message};
}

static inline host_report note_on_line(uint32_t line, const char *message) {
    return (host_report){DIAG_ROLE_NOTE, DIAG_NOTE, line, message};
}

static inline host_report cause_on_line(uint32_t line, const char *message) {
    return (host_report){DIAG_ROLE_CAUSE, DIAG_ERROR, line, message};
}

static inline host_report help_with_no_line(const char *message) {
    return (host_report){DIAG_ROLE_HELP, DIAG_HELP, NO_LINE, message};
}

/* Each report stands in the first column of its line. */
static inline void emit_reports(const diag_source *source, const host_report *reports) {
    diag_report *root = NULL;
    for (const host_report *r = reports; r->message; r++) {
        size_t size = strlen(r->message);
        diag_loc loc =
            r->line == NO_LINE ? diag_nowhere() : diag_loc_at(source, r->line, 1, DIAG_UNIT_BYTE);
        if (r->role == DIAG_ROLE_NOTE) {
            diag_note_n(root, loc, r->message, size);
        } else if (r->role == DIAG_ROLE_HELP) {
            diag_help_n(root, r->message, size);
        } else if (r->role == DIAG_ROLE_CAUSE) {
            diag_cause(root, diag_begin_n(engine, r->severity, NULL, loc, r->message, size));
        } else {
            diag_emit(root);
            root = diag_begin_n(engine, r->severity, NULL, loc, r->message, size);
        }
    }
    diag_emit(root);
}

/* The text lasts until the test ends. */
static inline const char *joined(const char *head, const char *tail) {
    return repeated(head, "", 0, tail);
}

static inline diag_loc whole(const diag_source *source) {
    return diag_span(source, 0, diag_source_size(source));
}

static inline bool verify_source(const diag_source *source, const host_report *reports,
                                 const diag_verify_options *options) {
    diag_capture *capture = diag_capture_begin(engine);
    emit_reports(source, reports);
    return diag_verify(capture, whole(source), options);
}

/* Consumes a capture of differences, and returns a line for each. */
static inline const char *headers_of(diag_capture *capture) {
    sink *lines = new_sink();
    diag_writer out = writer_to(lines);
    for (size_t i = 0; i < diag_capture_count(capture); i++) {
        const diag_report *report = diag_capture_at(capture, i);
        diag_position start = diag_loc_start(diag_report_loc(report), DIAG_UNIT_DEFAULT);
        char line[300];
        if (start.file || start.line > 0 || start.column > 0)
            (void)snprintf(line, sizeof line, "%s:%u:%u: %s\n", start.file ? start.file : "",
                           (unsigned)start.line, (unsigned)start.column,
                           diag_report_message(report));
        else
            (void)snprintf(line, sizeof line, "nowhere: %s\n", diag_report_message(report));
        out.write(out.context, line, strlen(line));
    }
    diag_capture_drop(capture);
    return lines->text;
}

/* What the verifier objects to when `text` is the input and the host emits `reports`. */
static inline const char *differences(const char *text, const host_report *reports,
                                      const diag_verify_options *options) {
    diag_capture *capture = diag_capture_begin(engine);
    bool passes = verify_source(source_of(text), reports, options);
    assert_int_equal(passes, diag_capture_count(capture) == 0);
    return headers_of(capture);
}

#define assert_differs(text, reports, wanted) \
    assert_string_equal(differences(text, reports, NULL), wanted)
#define assert_passes(text, reports) assert_differs(text, reports, "")

#endif
