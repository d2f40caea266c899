/* Does each job at one size and at ten times that, to show that time and memory keep pace. */
#include "bench.h"

static size_t live, peak;
static char *text;

static void *resize_measured(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context;
    live += new_size - old_size;
    peak = live > peak ? live : peak;
    if (new_size > 0)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

static const char line[] = "bad // expected-error {{bad}}\n";
enum { LINE = sizeof line - 1, MOST_LINES = 200000 };

static diag_engine *engine;
static diag_source *source;
static void (*job)(size_t count);

static diag_loc word_on(size_t index) {
    return diag_span(source, index * LINE, index * LINE + 3);
}

static void add_labels(size_t count) {
    diag_report *r = diag_error(engine, word_on(0), "bad");
    while (count-- > 0)
        diag_label(r, word_on(count), "here");
    diag_emit(r);
}

static void chain_causes(size_t count) {
    diag_report *r = diag_error(engine, word_on(0), "bad");
    while (count-- > 0) {
        diag_report *outer = diag_error(engine, word_on(count), "bad");
        diag_cause(outer, r);
        r = outer;
    }
    diag_emit(r);
}

static diag_capture *capture_errors(size_t count) {
    diag_capture *capture = diag_capture_begin(engine);
    for (size_t i = 0; i < count; i++) {
        diag_report *r = diag_error(engine, word_on(i), "bad");
        diag_fix_replace(diag_fix_add(r, DIAG_FIX_SAFE, "fix"), word_on(i), "good", 4);
        diag_emit(r);
    }
    return capture;
}

static bool accept_bytes(void *context, const char *bytes, size_t size) {
    return !context && bytes && size > 0;
}

static void apply_fixes(size_t count) {
    diag_capture *capture = capture_errors(count);
    if (diag_diff_fixes(capture, source, DIAG_FIX_SAFE, (diag_writer){.write = accept_bytes}) !=
        count)
        exit(EXIT_FAILURE);
    diag_capture_drop(capture);
}

static void verify_directives(size_t count) {
    if (!diag_verify(capture_errors(count), diag_span(source, 0, count * LINE), NULL))
        exit(EXIT_FAILURE);
}

static void suppress_lines(size_t count) {
    for (size_t i = 0; i < count; i++) {
        diag_suppress(engine, NULL, word_on(i));
        diag_emit(diag_warning(engine, word_on(i / 2), "bad"));
    }
}

static void expand_macros(size_t count) {
    diag_loc token = word_on(0);
    for (size_t i = 1; i <= count; i++) {
        token = diag_loc_expanded(engine, word_on(1), token, "MACRO", 5);
        if (i % 1000 == 0) {
            diag_fail(engine, token, "bad");
            token = word_on(0);
        }
    }
}

static const diag_rule rule = {.id = "unused-value", .severity = DIAG_WARNING, .group = "unused"};

static void give_pragma(const diag_source *in, size_t index) {
    diag_loc loc = diag_span(in, index * LINE, index * LINE);
    if (index % 3 == 0)
        diag_configure_push(engine, loc);
    else if (index % 3 == 1)
        diag_configure_at(engine, loc, "-Wno-unused");
    else
        diag_configure_pop(engine, loc);
}

/* A pragma and a warning in each of `count` sources, in chains of includes that are 200 deep. */
static void nest_includes(size_t count) {
    diag_loc directive = diag_nowhere();
    for (size_t i = 0; i < count; i++) {
        diag_source *header = diag_source_borrow(engine, "a.h", text, 3 * (size_t)LINE);
        diag_source_set_includer(header, i % 200 == 0 ? word_on(i) : directive);
        give_pragma(header, i % 3);
        directive = diag_span(header, 3 * LINE - 1, 3 * (size_t)LINE);
        diag_emit(diag_report_begin(engine, &rule, directive, "bad"));
    }
}

enum { PRAGMAS = 10000 };
static volatile bool is_enabled;

static void ask_about_rule(size_t count) {
    for (size_t i = 0; i < count; i++)
        is_enabled = diag_rule_is_enabled(engine, &rule, word_on(i * 7919 % PRAGMAS));
}

static void time_pragmas(void) {
    engine = quiet_engine((diag_engine_options){0}, DIAG_FORMAT_RICH);
    source = diag_source_borrow(engine, "in.c", text, (size_t)PRAGMAS * LINE);
    printf("is a rule on, with no option  %7.1f ns\n", best_time(ask_about_rule, 100000));
    diag_configure(engine, "-Wall");
    diag_configure(engine, "-Werror=unused");
    printf("with two flags                %7.1f ns\n", best_time(ask_about_rule, 100000));
    for (size_t i = 0; i < PRAGMAS; i++)
        give_pragma(source, i);
    printf("and 10,000 pragmas            %7.1f ns\n", best_time(ask_about_rule, 100000));
    diag_engine_free(engine);
}

/* Ten attempts on each subject. */
static void track_attempts(size_t count) {
    static const char *const patterns[] = {"A", "B", "C", "D", "E"};
    diag_tracker *t = diag_tracker_new(engine, NULL);
    for (size_t i = 0; i < count; i++) {
        diag_match_begin(t, patterns[i % 5], text + i / 5 % (count / 10), diag_nowhere());
        diag_match_end(t, DIAG_DECLINE(t, "rank %d", (int)(i % 7)));
    }
}

static void run_job(size_t count) {
    engine =
        quiet_engine((diag_engine_options){.allocator = {resize_measured, NULL}}, DIAG_FORMAT_RICH);
    source =
        diag_source_borrow(engine, "in.c", text, (count < MOST_LINES ? count : MOST_LINES) * LINE);
    job(count);
    diag_engine_free(engine);
}

static void compare_sizes(const char *title, void (*work)(size_t), size_t count) {
    job = work;
    printf("%-18s", title);
    for (size_t size = count; size <= 10 * count; size *= 10) {
        peak = 0;
        double time = best_time(run_job, size) * (double)size / 1e6;
        printf("  %8zu: %7.1f ms %6.1f MB", size, time, (double)peak / 1e6);
    }
    printf("\n");
}

void time_scaling(void) {
    text = allocate((size_t)MOST_LINES * LINE);
    for (size_t i = 0; i < MOST_LINES; i++)
        memcpy(text + i * LINE, line, LINE);
    time_pragmas();
    compare_sizes("labels", add_labels, 20000);
    compare_sizes("causes", chain_causes, 20000);
    compare_sizes("fixes, as a diff", apply_fixes, 20000);
    compare_sizes("directives", verify_directives, 20000);
    compare_sizes("suppressed ranges", suppress_lines, 20000);
    compare_sizes("macro expansions", expand_macros, 100000);
    compare_sizes("includes", nest_includes, 2000);
    compare_sizes("tracked attempts", track_attempts, 1000000);
    free(text);
}
