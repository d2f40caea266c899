/* For each N, jumps out of the Nth callback of a scenario that has every kind of them. It is C and
 * C++: the file that includes it defines how to jump, and how to catch the jump. */
#ifndef JUMP_SWEEP_H
#define JUMP_SWEEP_H

#include "support.h"

static void jump(void);
/* False if `step` jumped out. */
static bool attempt(void (*step)(void));

enum { FIRST_TEXT, SARIF, LSP, JSON, LAST_TEXT, FIXED_FILE, WRITERS };

static struct sweep {
    size_t calls, jump_at;
    bool is_fatal, has_no_memory;
    sink *sinks[WRITERS];
    sink *handled;     /* the messages that the handler was given */
    sink *interrupted; /* the sink whose writer jumped, if one did */
    bool has_reached_on_fatal;
} sweep;

static void count_callback(sink *writing) {
    if (++sweep.calls == sweep.jump_at) {
        sweep.interrupted = writing;
        jump();
    }
}

static bool write_or_jump(void *to, const char *bytes, size_t size) {
    count_callback((sink *)to);
    return writer_to((sink *)to).write(to, bytes, size);
}

static bool flush_or_jump(void *to) {
    count_callback((sink *)to);
    return writer_to((sink *)to).flush(to);
}

static diag_writer jumping_writer(size_t index) {
    diag_writer writer = {write_or_jump, flush_or_jump, sweep.sinks[index]};
    return writer;
}

static void warn(diag_engine *in, const char *message) {
    diag_emit(diag_warning(in, diag_nowhere(), "%s", message));
}

/* It answers one report by emitting another, and one by leaving another open. */
static void handle_or_jump(void *context, const diag_report *report) {
    const char *message = diag_report_message(report);
    writer_to(sweep.handled).write(context, message, strlen(message));
    if (strcmp(message, "committed 1;") == 0)
        warn(engine, "reply;");
    if (strcmp(message, "forgotten;") == 0)
        diag_warning(engine, diag_nowhere(), "afterthought;");
    count_callback(NULL);
}

static void print_or_jump(diag_text *out, const void *value) {
    diag_text_printf(out, "%900s", (const char *)value);
    count_callback(NULL);
}

static void skip_or_jump(void *context, const diag_report *report, const diag_fix *fix) {
    (void)context;
    (void)report;
    (void)fix;
    count_callback(NULL);
}

static void reach_on_fatal(void *context) {
    (void)context;
    sweep.has_reached_on_fatal = true;
    jump();
}

static void emit_step(void) {
    warn(engine, "emitted;");
}

static void show_step(void) {
    diag_show(engine, print_or_jump, "value");
}

static void commit_step(void) {
    diag_capture *capture = diag_capture_begin(engine);
    warn(engine, "committed 1;");
    for (int i = 0; i < 2; i++) {
        diag_report *repeated_report = diag_warning(engine, diag_nowhere(), "committed 2;");
        diag_once(repeated_report, "key", 3);
        diag_emit(repeated_report);
    }
    diag_capture_sort(capture);
    diag_capture_commit(capture);
}

static void join_step(void) {
    diag_engine *fork = diag_engine_fork(engine);
    warn(fork, "joined 1;");
    diag_warning(fork, diag_nowhere(), "joined 2;");
    diag_engine_join(engine, fork);
}

static void attach_step(void) {
    diag_engine *library = diag_engine_new(NULL);
    diag_loc loc = diag_span(diag_source_add(library, "<library>", "text", 4), 0, 4);
    diag_report *cause = diag_detach(diag_error(library, loc, "cause"));
    diag_engine_free(library);
    diag_report *report = diag_warning(engine, diag_nowhere(), "wrapped;");
    diag_cause(report, cause);
    diag_emit(diag_attach(engine, diag_detach(report)));
}

static diag_capture *fixes;

static void fix_step(void) {
    const diag_source *source = diag_source_next(engine, NULL);
    diag_apply_fixes(fixes, source, DIAG_FIX_SAFE, jumping_writer(FIXED_FILE));
    diag_diff_fixes(fixes, source, DIAG_FIX_SAFE, jumping_writer(FIXED_FILE));
    diag_skipped_fixes(fixes, DIAG_FIX_SAFE, skip_or_jump, NULL);
}

static void apply_overlapping_fixes(void) {
    diag_source *source = source_of(repeated("abc", "line\n", 500, ""));
    fixes = diag_capture_begin(engine);
    for (size_t start = 0; start < 2; start++) {
        diag_report *report = diag_warning(engine, diag_nowhere(), "fixable");
        diag_fix *fix = diag_fix_add(report, DIAG_FIX_SAFE, "f");
        diag_fix_delete(fix, diag_span(source, start, start + 2));
        diag_fix_delete_statement(fix, diag_span(source, 8, 12));
        diag_emit(report);
    }
    attempt(fix_step);
    diag_capture_drop(fixes);
}

static diag_capture *rearranged;
static size_t filtered_count;

static int compare_or_jump(void *context, const diag_report *a, const diag_report *b) {
    (void)context;
    count_callback(NULL);
    return strcmp(diag_report_message(a), diag_report_message(b));
}

static bool filter_or_jump(void *context, const diag_report *report) {
    (void)context;
    count_callback(NULL);
    bool is_kept = strcmp(diag_report_message(report), "b") == 0;
    filtered_count += !is_kept;
    return is_kept;
}

static void rearrange_step(void) {
    diag_capture_sort_by(rearranged, compare_or_jump, NULL);
    diag_capture_filter(rearranged, filter_or_jump, NULL);
}

/* Wherever the jump comes, the capture still holds and counts each report that was not filtered. */
static void sort_and_filter_a_capture(void) {
    size_t warnings = diag_count(engine, DIAG_WARNING);
    rearranged = diag_capture_begin(engine);
    filtered_count = 0;
    warn(engine, "c");
    warn(engine, "b");
    warn(engine, "a");
    attempt(rearrange_step);
    assert_int_equal(occurrences(diag_capture_text(rearranged, NULL), "warning"),
                     3 - filtered_count);
    assert_int_equal(diag_count(engine, DIAG_WARNING), warnings + 3 - filtered_count);
    diag_capture_drop(rearranged);
}

/* The message is too long for any spare block. */
static void starved_step(void) {
    memory.fail_from = 1;
    memory.fail_until = SIZE_MAX;
    diag_fail(engine, diag_nowhere(), "starved;%20000s", "");
}

static void fatal_step(void) {
    diag_emit_fatal(diag_error(engine, diag_nowhere(), "the end;"));
}

static bool is_clean;

static void finish_step(void) {
    is_clean = diag_engine_finish(engine);
}

static void make_sweep_engine(void) {
    diag_engine_options options;
    memset(&options, 0, sizeof options);
    options.on_fatal = reach_on_fatal;
    options.summarize = true;
    remake_bare_engine(options);
    for (size_t i = 0; i < WRITERS; i++)
        clear_sink(sweep.sinks[i]);
    clear_sink(sweep.handled);
    diag_output_add_text(engine, jumping_writer(FIRST_TEXT), NULL);
    diag_output_add_sarif(engine, jumping_writer(SARIF));
    diag_output_add_handler(engine, handle_or_jump, sweep.handled);
    if (!sweep.has_no_memory) /* it collects its reports, so it would fall back on stderr */
        diag_output_add_lsp(engine, jumping_writer(LSP), DIAG_UNIT_UTF16);
    diag_output_add_json(engine, jumping_writer(JSON));
    diag_output_add_text(engine, jumping_writer(LAST_TEXT), NULL);
}

static void run_jump_scenario(size_t jump_at) {
    sweep.calls = 0;
    sweep.jump_at = jump_at;
    sweep.interrupted = NULL;
    sweep.has_reached_on_fatal = false;
    make_sweep_engine();
    attempt(emit_step);
    attempt(show_step);
    attempt(commit_step);
    attempt(join_step);
    attempt(attach_step);
    apply_overlapping_fixes();
    sort_and_filter_a_capture();
    if (sweep.has_no_memory)
        attempt(starved_step);
    memory.fail_until = 0;
    diag_warning(engine, diag_nowhere(), "forgotten;");
    diag_capture_begin(engine);
    warn(engine, "still held;");
    if (sweep.is_fatal)
        attempt(fatal_step);
    while (!sweep.has_reached_on_fatal && !attempt(finish_step)) {
    }
}

static void check_each_report_came_once(const char *text) {
    static const char *const messages[] = {
        "emitted;",  "committed 1;", "reply;",     "committed 2;",  "joined 1;",
        "joined 2;", "still held;",  "forgotten;", "afterthought;", "wrapped;"};
    for (size_t i = 0; i < COUNT_OF(messages); i++)
        assert_int_equal(occurrences(text, messages[i]), 1);
    assert_int_equal(occurrences(text, "starved;"), sweep.has_no_memory);
    assert_int_equal(occurrences(text, "the end;"), sweep.is_fatal);
}

static void check_outputs(void) {
    static const char *const endings[] = {"10 warnings\n", "}]}]}\n", "]}\n", "}\n",
                                          "10 warnings\n"};
    check_each_report_came_once(sweep.handled->text);
    for (size_t i = 0; i <= LAST_TEXT; i++) {
        const sink *to = sweep.sinks[i];
        if (to == sweep.interrupted || (i == LSP && sweep.has_no_memory))
            continue;
        check_each_report_came_once(to->text);
        assert_string_equal(to->text + to->size - strlen(endings[i]), endings[i]);
        assert_int_equal(to->flushes, to->writes + 1);
    }
}

static void jump_out_of_each_callback(bool is_fatal, bool has_no_memory) {
    for (size_t i = 0; i < WRITERS; i++)
        sweep.sinks[i] = new_sink();
    sweep.handled = new_sink();
    sweep.is_fatal = is_fatal;
    sweep.has_no_memory = has_no_memory;
    run_jump_scenario(0);
    size_t calls = sweep.calls;
    assert_in_range(calls, 80, 200);
    for (size_t jump_at = 0; jump_at <= calls; jump_at++) {
        run_jump_scenario(jump_at);
        check_outputs();
        assert_true(attempt(finish_step));
        assert_int_equal(is_clean, !is_fatal && !has_no_memory && !sweep.interrupted);
        diag_engine_free(engine);
        engine = NULL;
        assert_int_equal(memory.live, 0);
    }
}

TEST(nothing_is_lost_to_a_jump) {
    jump_out_of_each_callback(false, false);
}

TEST(nothing_is_lost_to_a_jump_during_a_fatal_report) {
    jump_out_of_each_callback(true, false);
}

TEST(nothing_is_lost_to_a_jump_with_no_memory) {
    jump_out_of_each_callback(false, true);
    jump_out_of_each_callback(true, true);
}

#define JUMP_SWEEP_CASES                                                                    \
    CASE(nothing_is_lost_to_a_jump), CASE(nothing_is_lost_to_a_jump_during_a_fatal_report), \
        CASE(nothing_is_lost_to_a_jump_with_no_memory)

#endif
