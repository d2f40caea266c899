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

#define ERROR_ON_LINE(line, message) \
    { DIAG_ROLE_REPORT, DIAG_ERROR, line, message }
#define WARNING_ON_LINE(line, message) \
    { DIAG_ROLE_REPORT, DIAG_WARNING, line, message }
#define REMARK_ON_LINE(line, message) \
    { DIAG_ROLE_REPORT, DIAG_REMARK, line, message }
#define NOTE_ON_LINE(line, message) \
    { DIAG_ROLE_NOTE, DIAG_NOTE, line, message }
#define CAUSE_ON_LINE(line, message) \
    { DIAG_ROLE_CAUSE, DIAG_ERROR, line, message }
#define HELP_WITH_NO_LINE(message) \
    { DIAG_ROLE_HELP, DIAG_HELP, NO_LINE, message }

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

/* As `comments`, this asks the host to give those that its lexer sees. */
static const diag_loc lexed[1];

/* The comments of C, but for those on a line that starts with '"' or '~': strings and dead code. */
static inline size_t lex_comments(const diag_source *source, diag_loc *comments) {
    const char *text = diag_source_text(source);
    size_t count = 0;
    for (size_t at = 0, end; text[at] != '\0'; at = end) {
        end = at + 1;
        if ((at == 0 || text[at - 1] == '\n') && strchr("\"~", text[at])) {
            end = at + strcspn(text + at, "\n");
        } else if (strncmp(text + at, "/*", 2) == 0) {
            end = (size_t)(strstr(text + at + 2, "*/") - text) + 2;
            comments[count++] = diag_span(source, at, end);
        } else if (strncmp(text + at, "//", 2) == 0) {
            for (end = at + strcspn(text + at, "\r\n"); text[end - 1] == '\\' && text[end];) {
                end += text[end] == '\r' ? 2 : 1;
                end += strcspn(text + end, "\r\n");
            }
            comments[count++] = diag_span(source, at, end);
        }
    }
    return count;
}

static inline bool verify_source(const diag_source *source, const host_report *reports,
                                 const diag_verify_options *options) {
    diag_loc comments[16];
    diag_verify_options given = options ? *options : (diag_verify_options){0};
    if (given.comments == lexed) {
        given.comments = comments;
        given.comment_count = lex_comments(source, comments);
    }
    diag_capture *capture = diag_capture_begin(engine);
    emit_reports(source, reports);
    return diag_verify(capture, whole(source), options ? &given : NULL);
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

static inline const char *updated(const char *text, const host_report *reports,
                                  const diag_verify_options *options) {
    diag_source *source = source_of(text);
    sink *result = new_sink();
    diag_capture *capture = diag_capture_begin(engine);
    verify_source(source, reports, options);
    diag_apply_fixes(capture, source, DIAG_FIX_SAFE, writer_to(result));
    assert_int_equal(diag_skipped_fixes(capture, DIAG_FIX_SAFE, NULL, NULL), 0);
    diag_capture_drop(capture);
    return result->text;
}

typedef struct update {
    const char *before, *after;
    const host_report *reports;
    const host_report *reports_after; /* only where deleted lines move the reports */
    const diag_verify_options *options;
} update;

/* The updated text must also pass, and a second update must leave it alone. This is a macro so that
 * a failure has the line of its case. */
#define assert_update(...)                                                        \
    do {                                                                          \
        const update u = {__VA_ARGS__};                                           \
        const host_report *again = u.reports_after ? u.reports_after : u.reports; \
        assert_string_equal(updated(u.before, u.reports, u.options), u.after);    \
        assert_string_equal(differences(u.after, again, u.options), "");          \
        assert_string_equal(updated(u.after, again, u.options), u.after);         \
    } while (0)

#endif
