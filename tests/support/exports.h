/* What the tests of the machine formats and of fixes share. */
#ifndef EXPORTS_H
#define EXPORTS_H

#include "support.h"

/* Expected JSON is written with ' for ". The text lasts until the test ends. */
static inline const char *json(const char *text) {
    sink *to = new_sink();
    writer_to(to).write(to, text, strlen(text));
    for (char *quote = to->text; (quote = strchr(quote, '\'')) != NULL;)
        *quote = '"';
    return to->text;
}

static inline diag_source *file_of(const char *name, const char *text) {
    return diag_source_add(engine, name, text, strlen(text));
}

static inline void replace(diag_fix *fix, diag_loc loc, const char *text) {
    diag_fix_replace(fix, loc, text, strlen(text));
}

/* An edit told in text, so that nobody has to count bytes. A field that is left out is empty. */
typedef struct edit {
    const char *after; /* all the text that precedes the edit */
    const char *removes;
    const char *inserts;
} edit;

static inline const char *or_empty(const char *text) {
    return text ? text : "";
}

/* Fails the test if the edit misquotes the source. */
static inline diag_loc span_of(const diag_source *source, edit change) {
    size_t start = strlen(or_empty(change.after));
    size_t size = strlen(or_empty(change.removes));
    assert_true(start + size <= diag_source_size(source));
    assert_memory_equal(diag_source_text(source), or_empty(change.after), start);
    assert_memory_equal(diag_source_text(source) + start, or_empty(change.removes), size);
    return diag_span(source, start, start + size);
}

/* Adds a safe fix of one edit. */
static inline diag_fix *offer(diag_report *report, diag_loc loc, const char *text) {
    diag_fix *fix = diag_fix_add(report, DIAG_FIX_SAFE, "fix");
    replace(fix, loc, text);
    return fix;
}

static inline void emit_fix(diag_loc loc, const char *text) {
    diag_report *report = diag_error(engine, loc, "m");
    offer(report, loc, text);
    diag_emit(report);
}

static inline jmp_buf *fatal_landing(void) {
    static jmp_buf landing;
    return &landing;
}

static inline void jump_to_landing(void *context) {
    (void)context;
    longjmp(*fatal_landing(), 1);
}

/* A bare engine whose fatal reports come back from emit_fatal. */
static inline void remake_tool(const char *name, const char *version) {
    remake_bare_engine((diag_engine_options){
        .tool_name = name, .tool_version = version, .on_fatal = jump_to_landing});
}

/* The start of a new source with this name. */
static inline diag_loc top_of(const char *name) {
    return diag_span(file_of(name, "x"), 0, 0);
}

static inline void emit_fatal(diag_report *report) {
    if (setjmp(*fatal_landing()) == 0)
        diag_emit_fatal(report);
}

#endif
