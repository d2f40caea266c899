/* Testing the diagnostics that your program reports. There are two ways, and neither needs a test
 * framework: assertions on a capture in a unit test, and comments such as "expected-error {{unknown
 * name}}" in a test input. See docs/testing.md, and docs/directives.md for the full syntax. */
#ifndef DIAG_VERIFY_H
#define DIAG_VERIFY_H

#include <diag/capture.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- In a unit test ------------------------------------------------------------------------- */

/* Describes one report or note. A field that is zero or NULL matches anything. */
typedef struct diag_expectation {
    diag_severity severity;
    const char *text;       /* part of the message */
    const char *message;    /* the whole message */
    const char *rule;       /* the id of its rule */
    uint32_t line, column;  /* where it starts; the column counts code points */
    const char *underlined; /* the whole source text at its location, even if that is hidden */
    const char *note;       /* part of the message of a note or help below it, at any depth */
    const char *cause;      /* part of the message of a cause below it, at any depth */
    const char *label;      /* part of the caption of one of its own labels */
    void *reserved[5];
} diag_expectation;

/* Checks that the capture holds exactly `count` reports, and that each meets its expectation, in
 * order. Notes and causes do not count as reports. To expect no reports, pass NULL and 0.
 *
 * Returns "" if the check passes, and otherwise a text that explains the differences. Nothing is
 * printed or counted, and the reports stay in the capture. Compare the result with "", so that your
 * test framework shows the explanation as the message of the failure.
 *
 * The capture owns the text, which is valid until the next diag_capture_check or diag_capture_text
 * on this capture, or until the capture is consumed. The text shows at most ten differences, where
 * an extra or missing report counts as one difference. It never shows source text that
 * diag_source_hide has hidden, but it does repeat your expectations. Its wording may change between
 * releases.
 *
 * The result is never "" if reports may be missing: if the capture is NULL, if an allocation has
 * failed in this run, or if the capture lost its reports to diag_engine_finish or to the end of an
 * outer capture. */
DIAG_API const char *diag_capture_check(diag_capture *capture, const diag_expectation *expected,
                                        size_t count);

#ifndef __cplusplus
/* Calls diag_capture_check with one or more expectations, each written in braces. In C++, use
 * libdiag::Recorder instead.
 *
 *     assert_string_equal(DIAG_CAPTURE_CHECK(capture, {.text = "unknown key", .line = 2}), ""); */
#define DIAG_CAPTURE_CHECK(capture, ...)                                 \
    diag_capture_check(capture, (const diag_expectation[]){__VA_ARGS__}, \
                       sizeof((const diag_expectation[]){__VA_ARGS__}) / sizeof(diag_expectation))
#endif

/* Returns the first captured report or note that meets `expected`. Returns NULL if there is none,
 * or if either argument is NULL. Nothing is printed, counted or allocated, so you can also use it
 * to assert that a diagnostic is absent. Make such an assertion before diag_engine_finish, which
 * empties every capture. The result is valid while the capture holds the report. */
DIAG_API const diag_report *diag_capture_find(const diag_capture *capture,
                                              const diag_expectation *expected);

/* The three diag_capture_expect functions leave the capture unchanged. Wrap each call in your
 * framework's assert_true. When one returns false, it also writes an error to the engine's outputs,
 * bypassing captures and the error limit. The error says what was expected, and which report came
 * nearest. All three return false for a NULL capture. */

/* Returns true if a captured report or note has this severity, and its message contains `text`.
 * Notes and causes have the severity DIAG_NOTE, and help messages have DIAG_HELP. */
DIAG_API bool diag_capture_expect(diag_capture *capture, diag_severity severity, const char *text);

/* Returns true if a captured report or note matches every field that is set in `expected`. */
DIAG_API bool diag_capture_expect_report(diag_capture *capture, const diag_expectation *expected);

/* Returns true if the capture is empty.
 *
 * It returns false, even for an empty capture, in two cases. One is that an allocation has failed
 * in this run, which may have kept an error out of the capture. The other is that the capture lost
 * its reports to diag_engine_finish or to the end of an outer capture. */
DIAG_API bool diag_capture_expect_none(diag_capture *capture);

/* ---- In a test input ------------------------------------------------------------------------ */

/* Options for diag_verify. Zero gives the defaults. */
typedef struct diag_verify_options {
    /* The word that directives start with, or a list of up to 8, as in "expected,c99". NULL means
     * "expected". */
    const char *prefix;
    /* Returns true if the extended regular expression matches somewhere in `text`. Without this
     * function, a -re directive is an error. */
    bool (*regex_match)(void *context, const char *regex, const char *text);
    void *regex_context;
    /* The delimiters of the comments that fixes add. If comment_open is NULL, they are copied from
     * the first directive, or else "//" is used. */
    const char *comment_open, *comment_close;
    bool strict;  /* an input with no directive must say expected-no-diagnostics */
    bool lenient; /* a directive with no count may match several reports */
    bool exact;   /* a directive's text must be the whole message */
    /* The spans of the comments that your lexer saw, in any order and from any source. The array is
     * not kept. If `comments` is NULL, every line is scanned for directives.
     *
     * If `comments` is given, only these spans are scanned. As in clang, a directive then belongs
     * to the line on which its comment starts. A comment that is listed twice is read once. A
     * comment in the source of `range` is skipped if it starts outside `range`. */
    const diag_loc *comments;
    size_t comment_count;
    void *reserved[3];
} diag_verify_options;

/* Checks the captured reports against the directives in `range`, and returns true if they agree. A
 * directive is a comment such as "expected-error {{unknown name}}". Each difference is emitted as
 * an error, with a DIAG_FIX_SAFE fix that updates the directives. `options` may be NULL.
 *
 * Unless options->comments is given, directives are also read from included files. A source counts
 * as included if it was added since the capture began, or if a captured report is located in it. A
 * file that was loaded twice, under any spelling of its path, is read once. Directives in text that
 * diag_source_hide has hidden are checked too, but the errors do not show that text.
 *
 * This consumes the capture. If the check cannot be made, it emits an error that says why, emits
 * the captured reports, and returns false. That happens, for example, if an allocation has failed
 * in this run, or if diag_engine_finish has already taken the capture's reports. */
DIAG_API bool diag_verify(diag_capture *capture, diag_loc range,
                          const diag_verify_options *options);

/* Moves `*section` to the next section of `source`, and returns false if there is none. Start with
 * `*section` set to diag_nowhere(). Sections are divided by lines that hold only `separator`. A
 * NULL `separator` means "// -----". Empty sections are skipped, but a source that has text always
 * has at least one section. */
DIAG_API bool diag_next_section(const diag_source *source, const char *separator,
                                diag_loc *section);

#ifdef __cplusplus
}
#endif

#endif
