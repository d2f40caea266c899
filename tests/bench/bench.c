/* The benchmark. docs/performance.md has its figures and their meaning. */
#include "bench.h"

#include <pthread.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

double best_time(void (*work)(size_t count), size_t count) {
    double best = 1e300;
    double begun = now();
    for (int round = 0; round < 3 || (round < 25 && now() - begun < 1e9); round++) {
        double start = now();
        work(count);
        double taken = now() - start;
        best = taken < best ? taken : best;
    }
    return best / (double)count;
}

size_t random_below(size_t bound) {
    static uint64_t state = 7;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return (size_t)(state % bound);
}

void *allocate(size_t size) {
    void *block = calloc(1, size);
    if (!block)
        exit(EXIT_FAILURE);
    return block;
}

char *make_text(size_t size, char separator, const char *letter) {
    char *text = allocate(size + 8);
    for (size_t at = 0, line_end = 50; at < size; at++) {
        text[at] = "abcdefgh "[random_below(9)];
        if (at >= line_end) {
            text[at] = separator;
            line_end = at + 20 + random_below(60);
        } else if (text[at] == 'e') {
            memcpy(text + at, letter, strlen(letter) + 1);
            at += strlen(letter) - 1;
        }
    }
    text[size] = '\0';
    return text;
}

static bool ignore_bytes(void *context, const char *bytes, size_t size) {
    (void)context;
    return bytes && size > 0;
}

diag_engine *quiet_engine(diag_engine_options options, diag_format format) {
    diag_engine *engine = diag_engine_new(&options);
    diag_output_add_text(engine, (diag_writer){.write = ignore_bytes},
                         &(diag_style){.format = format});
    return engine;
}

/* ---- The tracker ---- */

static diag_tracker *volatile tracker;

static void attempt(size_t count) {
    static const char *const patterns[] = {"FoldConstant", "SinkCast", "LowerToLoop", "Vectorize"};
    static char subjects[1024];
    diag_tracker *t = tracker;
    for (size_t i = 0; i < count; i++) {
        diag_match_begin(t, patterns[i % 4], &subjects[i / 4 % 1024], diag_nowhere());
        diag_match_end(t, DIAG_DECLINE(t, "rank %d is not 1", (int)(i % 50)));
    }
}

enum { MOST_PATTERNS = 4000 };
static char pattern_names[MOST_PATTERNS][8];
static size_t pattern_count;

/* 20,000 declines stand, whatever the number of patterns. */
static void attempt_each_pattern(size_t count) {
    static char subjects[20000];
    for (size_t i = 0; i < count; i++) {
        diag_match_begin(tracker, pattern_names[i % pattern_count],
                         &subjects[i % 20000 / pattern_count], diag_nowhere());
        diag_match_end(tracker, DIAG_DECLINE(tracker, "rank %d is not 1", (int)(i % 50)));
    }
}

static void rewrite_in_a_cycle(size_t count) {
    static char subjects[2];
    for (size_t i = 0; i < count; i++) {
        diag_match_begin(tracker, i % 2 ? "Hoist" : "Sink", &subjects[i % 2], diag_nowhere());
        diag_match_made(tracker, &subjects[1 - i % 2], "transpose");
        diag_match_forget(tracker, &subjects[i % 2]);
        diag_match_end(tracker, true);
    }
}

static void time_tracker(void) {
    diag_engine *engine = diag_engine_new(NULL);
    printf("declined attempt, tracker off       %8.1f ns\n", best_time(attempt, 1000000));
    tracker = diag_tracker_new(engine, &(diag_tracker_options){.count_only = true});
    printf("declined attempt, counted           %8.1f ns\n", best_time(attempt, 1000000));
    tracker = diag_tracker_new(engine, NULL);
    printf("declined attempt, text kept         %8.1f ns\n", best_time(attempt, 200000));
    for (size_t i = 0; i < MOST_PATTERNS; i++)
        (void)snprintf(pattern_names[i], sizeof pattern_names[i], "P%zu", i);
    for (pattern_count = 40; pattern_count <= MOST_PATTERNS; pattern_count *= 100) {
        tracker = diag_tracker_new(engine, NULL);
        printf("the same, with %4zu patterns        %8.1f ns\n", pattern_count,
               best_time(attempt_each_pattern, 200000));
    }
    tracker = diag_tracker_new(engine, NULL);
    printf("rewrite that makes a subject        %8.1f ns\n", best_time(rewrite_in_a_cycle, 200000));
    diag_engine_free(engine);
}

/* ---- Suggestions ---- */

enum { NAMES = 100000 };
static const char *names[NAMES];
static size_t name_sizes[NAMES];
static volatile size_t answer;

static void suggest(size_t count) {
    answer = diag_closest("load_tabel_xy", 13, names, count);
}

#ifdef WITH_LLVM
static void suggest_with_llvm(size_t count) {
    answer = llvm_closest("load_tabel_xy", names, name_sizes, count);
}
#endif

static void time_suggestions(void) {
    static const char *const words[] = {"load", "store", "table", "row",  "key",  "parse",
                                        "emit", "scope", "frame", "slot", "item", "mark",
                                        "push", "find",  "cache", "unit"};
    static char pool[NAMES][24];
    for (size_t i = 0; i < NAMES; i++) {
        name_sizes[i] = (size_t)snprintf(
            pool[i], sizeof pool[i], "%s_%s_%c%c", words[random_below(16)], words[random_below(16)],
            (char)('a' + random_below(26)), (char)('a' + random_below(26)));
        names[i] = pool[i];
    }
    printf("closest of 100,000 names, each      %8.1f ns", best_time(suggest, NAMES));
#ifdef WITH_LLVM
    printf("   LLVM %10.1f ns", best_time(suggest_with_llvm, NAMES));
#endif
    printf("\n");
}

/* ---- Threads ---- */

enum { TASKS = 200, REPORTS_IN_A_TASK = 1000 };
static diag_source *shared_source;
static size_t thread_count;

static void *report_in_fork(void *fork) {
    for (size_t i = 0; i < REPORTS_IN_A_TASK; i++) {
        diag_report *r = diag_warning(fork, diag_span(shared_source, i * 50, i * 50 + 3),
                                      "'%s' shadows argument %zu of '%s'", "size", i, "resize");
        diag_note(r, diag_nowhere(), "its type is '%s', in scope %zu", "size_t", i);
        diag_emit(r);
    }
    return NULL;
}

/* The parent joins, and so draws, one task's reports while the next tasks run. */
static void report_on_threads(size_t count) {
    diag_engine *engine = quiet_engine((diag_engine_options){0}, DIAG_FORMAT_RICH);
    diag_engine *forks[TASKS] = {0};
    pthread_t threads[TASKS] = {0};
    size_t tasks = count / REPORTS_IN_A_TASK;
    for (size_t started = 0, joined = 0; joined < tasks; joined++) {
        for (; started < tasks && started - joined < thread_count; started++) {
            forks[started] = diag_engine_fork(engine);
            if (pthread_create(&threads[started], NULL, report_in_fork, forks[started]) != 0)
                exit(EXIT_FAILURE);
        }
        if (thread_count == 0) {
            report_in_fork(engine);
        } else {
            pthread_join(threads[joined], NULL);
            diag_engine_join(engine, forks[joined]);
        }
    }
    diag_engine_free(engine);
}

static void time_threads(void) {
    static const char *const titles[] = {"no fork", "1 thread", "2 threads"};
    diag_engine *owner = diag_engine_new(NULL);
    char *text = make_text(100000, '\n', "e");
    shared_source = diag_source_borrow(owner, "in.c", text, 100000);
    for (thread_count = 0; thread_count <= 2; thread_count++)
        printf("report and note, %-18s %8.1f ns\n", titles[thread_count],
               best_time(report_on_threads, (size_t)TASKS * REPORTS_IN_A_TASK));
    diag_engine_free(owner);
    free(text);
}

int main(void) {
    time_reports();
    time_tracker();
    time_suggestions();
    time_threads();
    time_scaling();
    return 0;
}
