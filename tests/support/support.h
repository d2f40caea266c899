/* What the unit tests share. Each test gets a fresh `engine` that writes rich text to `output`,
 * and fails if it leaks. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <diag/diag.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A test that is defined with TEST but not listed with CASE is an unused function. Making that an
 * error, in every build, stops a test from being forgotten. */
#ifdef __GNUC__
#pragma GCC diagnostic error "-Wunused-function"
#endif

/* Defines a test. List it with CASE in RUN_TESTS, at the end of the file. */
#define TEST(name)                   \
    static void name##_body(void);   \
    static void name(void **state) { \
        (void)state;                 \
        name##_body();               \
    }                                \
    static void name##_body(void)
#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
#define RUN_TESTS(...)                                                 \
    int main(void) {                                                   \
        const struct CMUnitTest tests[] = {__VA_ARGS__};               \
        return exit_status(cmocka_run_group_tests(tests, NULL, NULL)); \
    }

int set_up(void **state);
int tear_down(void **state);

/* Ends a test that cannot run here. Use it instead of cmocka's skip(), which ctest cannot see. */
void skip_case(void);
/* Returns 1 if any test failed, else 77 if any was skipped, which ctest shows as "Skipped". */
int exit_status(int failures);

/* A writer's memory. Get one from new_sink; the test's end frees it. */
typedef struct sink {
    char *text; /* never NULL; ends in a NUL */
    size_t size, capacity;
    size_t writes, flushes;
    size_t fail_from, fail_until; /* the writes in this range, counted from 1, fail */
    struct sink *next;
} sink;

sink *new_sink(void);
diag_writer writer_to(sink *to);
void clear_sink(sink *to);

/* What the engines' allocator has done. Not for threads. */
typedef struct memory_log {
    size_t calls, live, peak;
    size_t fail_from, fail_until; /* the calls in this range, counted from 1, fail */
} memory_log;

extern diag_engine *engine;
extern sink *output;
extern memory_log memory;

/* Checks that every size it is told is the size it gave. */
diag_allocator logged_allocator(void);
/* Replaces `engine` with one that has these options, the logged allocator, and no output. */
void remake_bare_engine(diag_engine_options options);
/* The same, writing to `output`. */
void remake_engine(diag_engine_options options, const diag_style *style);

/* A source named "t". */
diag_source *source_of(const char *text);
/* The span of the first `word`. */
diag_loc at(const diag_source *source, const char *word);
/* Renders and discards the report. The text lasts until the test ends. */
const char *drawn(diag_report *report, const diag_style *style);
/* `head`, `middle` `count` times, and `tail`. The text lasts until the test ends. */
const char *repeated(const char *head, const char *middle, size_t count, const char *tail);
size_t occurrences(const char *text, const char *part);

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);

/* From 0 to `bound` - 1. Every test starts from the same seed. */
size_t random_below(size_t bound);

#ifdef __cplusplus
}
#endif

#endif
