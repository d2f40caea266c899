/* The test kit: assertions on captured reports, and expected-* comments. It needs no framework. */
#ifndef DIAG_VERIFY_H
#define DIAG_VERIFY_H

#include <diag/capture.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- In a unit test ------------------------------------------------------------------------- */

/* These leave the capture as it is, so wrap them in the framework's assert_true. When one is
 * false, the engine's outputs get an error, past any capture or limit, that says what was expected
 * and what came nearest. */

/* True if a captured message of that severity holds `text`. Notes and causes are DIAG_NOTE. */
DIAG_API bool diag_capture_expect(diag_capture *capture, diag_severity severity, const char *text);

/* What one report, or one note, must have. Zero and NULL mean "any". */
typedef struct diag_expectation {
    diag_severity severity;
    const char *text;       /* part of the message */
    const char *message;    /* the whole message */
    const char *rule;       /* its id */
    uint32_t line, column;  /* of its start, in code points */
    const char *underlined; /* the whole text of its span */
    const char *note;       /* part of a note or help, at any depth */
    const char *cause;      /* part of a cause, at any depth */
    void *reserved[6];
} diag_expectation;

DIAG_API bool diag_capture_expect_report(diag_capture *capture, const diag_expectation *expected);

/* True if nothing was reported, and no allocation has failed in this run: one that did may have
 * kept an error from the capture. */
DIAG_API bool diag_capture_expect_none(diag_capture *capture);

/* ---- In a test input ------------------------------------------------------------------------ */

typedef struct diag_verify_options {
    const char *prefix; /* NULL: "expected"; up to 8, as in "expected,c99" */
    /* For -re directives: does the extended regular expression match somewhere in `text`? */
    bool (*regex_match)(void *context, const char *regex, const char *text);
    void *regex_context;
    /* What starts and ends the comments that fixes add. NULL: as the first directive, or "//". */
    const char *comment_open, *comment_close;
    bool strict;  /* an input with no directive must say expected-no-diagnostics */
    bool lenient; /* a directive with no count may match several reports */
    bool exact;   /* a directive's text must be the whole message */
    /* The comments that the lexer saw, in any order and any source; they are not kept. If it is not
     * NULL, directives are read in these alone, as clang reads them: each belongs to the line where
     * its comment starts. A repeat is read once, and one that is in the source of `range` but
     * starts outside it is skipped. NULL: every line is read. */
    const diag_loc *comments;
    size_t comment_count;
    void *reserved[3];
} diag_verify_options;

/* Consumes the capture, checks it against the expected-* comments in `range`, and reports each
 * difference as an error, with a DIAG_FIX_SAFE fix that updates the comments. Unless `comments`
 * is given, it also reads included files: sources added since the capture began, or that a report
 * stands in. True if there was no difference. If it cannot verify, as after any failed allocation
 * in this run, it says why, commits the capture and is false. */
DIAG_API bool diag_verify(diag_capture *capture, diag_loc range,
                          const diag_verify_options *options);

/* Steps `*section`, which starts as nowhere, through the parts of `source` between the lines that
 * hold only `separator` (NULL: "// -----"). False after the last. Empty parts are skipped, but a
 * source with text has at least one section. */
DIAG_API bool diag_next_section(const diag_source *source, const char *separator,
                                diag_loc *section);

#ifdef __cplusplus
}
#endif

#endif
