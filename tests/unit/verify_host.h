/* A host for the verifier's tests, which reports what a script says. */
#ifndef VERIFY_HOST_H
#define VERIFY_HOST_H

#include "support.h"

/* A script is items such as "e2 boom", parted by '|': an error, warning, remark, note, help or
 * cause; its line, or 0 for nowhere; and its message. */
static inline void play(const diag_source *source, const char *script) {
    diag_report *root = NULL;
    while (*script) {
        char *text;
        uint32_t line = (uint32_t)strtoul(script + 1, &text, 10);
        size_t size = strcspn(++text, "|");
        diag_loc loc = line ? diag_loc_at(source, line, 1, DIAG_UNIT_BYTE) : diag_nowhere();
        if (*script == 'n') {
            diag_note_n(root, loc, text, size);
        } else if (*script == 'h') {
            diag_help_n(root, text, size);
        } else if (*script == 'c') {
            diag_cause(root, diag_begin_n(engine, DIAG_ERROR, NULL, loc, text, size));
        } else {
            diag_severity other = *script == 'w' ? DIAG_WARNING : DIAG_REMARK;
            diag_emit(root);
            root = diag_begin_n(engine, *script == 'e' ? DIAG_ERROR : other, NULL, loc, text, size);
        }
        script = text + size + (text[size] == '|');
    }
    diag_emit(root);
}

static inline diag_loc whole(const diag_source *source) {
    return diag_span(source, 0, diag_source_size(source));
}

static inline bool verify_source(const diag_source *source, const char *script,
                                 const diag_verify_options *options) {
    diag_capture *capture = diag_capture_begin(engine);
    play(source, script);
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
        (void)snprintf(line, sizeof line, "%s:%u:%u %s\n", start.file ? start.file : "",
                       (unsigned)start.line, (unsigned)start.column, diag_report_message(report));
        out.write(out.context, line, strlen(line));
    }
    diag_capture_drop(capture);
    return lines->text;
}

static inline const char *differences(const char *text, const char *script,
                                      const diag_verify_options *options) {
    diag_capture *capture = diag_capture_begin(engine);
    bool passes = verify_source(source_of(text), script, options);
    assert_int_equal(passes, diag_capture_count(capture) == 0);
    return headers_of(capture);
}

#define assert_differs(text, script, wanted) \
    assert_string_equal(differences(text, script, NULL), wanted)
#define assert_passes(text, script) assert_differs(text, script, "")

#endif
