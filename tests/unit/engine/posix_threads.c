/* Forks on real threads, and a small stack. */
#include "support.h"

#include <limits.h>
#include <pthread.h>

enum { TASKS = 8 };

typedef struct task {
    diag_engine *engine;
    const diag_source *shared;
    int number;
    pthread_t thread;
} task;

static void *repeat_one_report(void *argument) {
    const task *t = argument;
    for (int i = 0; i < 1000; i++)
        diag_fail(t->engine, diag_span(t->shared, 4, 5), "unknown name");
    return NULL;
}

static void *check_a_file(void *argument) {
    static const diag_rule rule = {.id = "r", .severity = DIAG_WARNING};
    const task *t = argument;
    diag_source *own = diag_source_add(t->engine, "own", "a b\n", 4);
    diag_tracker *tracker = diag_tracker_new(t->engine, NULL);
    for (int i = 0; i < 50 && !diag_should_stop(t->engine); i++) {
        diag_loc loc =
            diag_loc_via(t->engine, diag_span(own, 0, 1), diag_span(t->shared, 4, 5), "from");
        diag_match_begin(tracker, "P", t, loc);
        diag_match_end(tracker, DIAG_DECLINE(tracker, "%d", i));
        diag_report *r = diag_report_begin(t->engine, i % 3 ? &rule : NULL, loc, "%d",
                                           i % 2 ? i : i + 100 * t->number);
        diag_match_explain(tracker, t, r);
        diag_emit(r);
    }
    return NULL;
}

/* With the C library's allocator, which threads may share. */
static const sink *run_tasks(void *(*work)(void *), diag_engine_options options, bool is_parallel) {
    sink *text = new_sink();
    diag_engine *parent = diag_engine_new(&options);
    diag_output_add_text(parent, writer_to(text), NULL);
    diag_source *shared = diag_source_add(parent, "t", "x = y\n", 6);
    task tasks[TASKS];
    for (int i = 0; i < TASKS; i++) {
        tasks[i] = (task){.engine = is_parallel ? diag_engine_fork(parent) : parent,
                          .shared = shared,
                          .number = i};
        if (is_parallel)
            assert_int_equal(pthread_create(&tasks[i].thread, NULL, work, &tasks[i]), 0);
        else
            work(&tasks[i]);
    }
    for (int i = 0; is_parallel && i < TASKS; i++) {
        assert_int_equal(pthread_join(tasks[i].thread, NULL), 0);
        diag_engine_join(parent, tasks[i].engine);
    }
    diag_engine_free(parent);
    return text;
}

TEST(each_report_is_one_whole_write) {
    const sink *text = run_tasks(repeat_one_report, (diag_engine_options){0}, true);
    assert_int_equal(text->writes, 8000);
    assert_string_equal(text->text, repeated("",
                                             "t:1:5: error: unknown name\n"
                                             "  1 | x = y\n"
                                             "    |     ^\n",
                                             8000, ""));
}

TEST(the_output_is_that_of_a_serial_run) {
    for (size_t round = 0; round < 16; round++) {
        diag_engine_options options = {
            .max_errors = round / 2 * 9, .deduplicate = round % 2, .summarize = true};
        assert_string_equal(run_tasks(check_a_file, options, true)->text,
                            run_tasks(check_a_file, options, false)->text);
    }
}

static void *use_the_deepest_paths(void *unused) {
    static const char *const names[] = {"alpha", "alphb"};
    static char subjects[40];
    diag_source *s =
        source_of(repeated("// expected-error-re {{x}}\nalphc", "\xC3\xA9 ", 3000, "\nend\n"));
    diag_tracker *tracker = diag_tracker_new(engine, NULL);
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *root = diag_error(engine, at(s, "alphc"), "%.300f", 1e300);
    diag_report *r = root;
    for (size_t i = 0; i < 200; i++)
        r = i < 62 ? diag_note(r, at(s, "alphc"), "deeper") : r;
    for (size_t i = 0; i < 200; i++)
        diag_label(r, diag_span(s, 40 + 30 * i, i % 9 ? 42 + 30 * i : 9036), "label");
    for (size_t i = 0; i < 80; i++)
        i < 40 ? diag_match_begin(tracker, "P", &subjects[i], diag_nowhere())
               : (void)diag_match_end(tracker, false);
    diag_match_explain(tracker, subjects, r);
    diag_allowed(r, "names", "alphc", 5, names, 2);
    diag_emit(root);
    diag_capture_text(capture, &(diag_style){.max_depth = 64, .max_labels = 128});
    diag_capture_text(capture, &(diag_style){.max_depth = 64, .layout = DIAG_LAYOUT_LATEST});
    diag_diff_fixes(capture, s, DIAG_FIX_LIKELY, writer_to(output));
    diag_verify(capture, diag_span(s, 0, diag_source_size(s)), NULL);
    diag_engine_finish(engine);
    return unused;
}

/* Reads a shared source in each way that needs its path, its order or a copy of it. */
static void *use_a_shared_header(void *argument) {
    const task *t = argument;
    diag_source *own = diag_source_add(t->engine, "b.c", "f();\n", 5);
    diag_report *r = diag_error(t->engine, diag_span(t->shared, 5, 6), "rename");
    diag_fix *fix = diag_fix_add(r, DIAG_FIX_SAFE, "rename");
    diag_fix_replace(fix, diag_span(own, 0, 1), "g", 1);
    diag_fix_replace(fix, diag_span(t->shared, 5, 6), "g", 1);
    diag_emit(diag_attach(t->engine, diag_detach(r)));
    return NULL;
}

/* ThreadSanitizer reports any write by the join to a field that the other task reads. */
TEST(a_task_may_read_a_source_while_its_fork_is_joined) {
    diag_engine *parent = diag_engine_new(&(diag_engine_options){.source_root = "/repo"});
    diag_output_add_text(parent, writer_to(output), NULL);
    diag_engine *loader = diag_engine_fork(parent);
    task reader = {.engine = diag_engine_fork(parent),
                   .shared = diag_source_add(loader, "a.h", "void f();\n", 10)};
    assert_int_equal(pthread_create(&reader.thread, NULL, use_a_shared_header, &reader), 0);
    diag_engine_join(parent, loader);
    assert_int_equal(pthread_join(reader.thread, NULL), 0);
    diag_engine_free(parent);
    assert_contains(output->text, "void g();");
}

/* A sanitizer makes every frame larger. */
#if defined(__has_feature)
#define IS_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED 1
#else
#define IS_SANITIZED 0
#endif

TEST(it_runs_on_a_stack_of_64_kib) {
    remake_engine((diag_engine_options){.source_root = "/"}, NULL);
    diag_output_add_sarif(engine, writer_to(output));
    diag_output_add_lsp(engine, writer_to(output), DIAG_UNIT_UTF16);
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    if (!IS_SANITIZED && pthread_attr_setstacksize(&attributes, (size_t)64 * 1024) != 0)
        skip_case();
    assert_int_equal(pthread_create(&thread, &attributes, use_the_deepest_paths, NULL), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_contains(output->text, "executionSuccessful");
}

RUN_TESTS(CASE(each_report_is_one_whole_write), CASE(the_output_is_that_of_a_serial_run),
          CASE(a_task_may_read_a_source_while_its_fork_is_joined),
          CASE(it_runs_on_a_stack_of_64_kib))
