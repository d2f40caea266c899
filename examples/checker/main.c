/* Runs the jobs, in turn or on threads, and exits as a compiler does. */
#include "checker.h"

#include <pthread.h>

enum { MAX_THREADS = 64 };

typedef struct Worker {
    Job job;
    pthread_t thread;
    bool is_started;
} Worker;

static void *run_on_thread(void *job) {
    run_job(job);
    return NULL;
}

static void start_worker(Worker *worker, const Job *shared, const char *path) {
    diag_engine *fork = diag_engine_fork(shared->engine);
    worker->job =
        (Job){shared->options, path, fork, diag_tracker_new(fork, &shared->options->tracking)};
    worker->is_started = pthread_create(&worker->thread, NULL, run_on_thread, &worker->job) == 0;
    if (!worker->is_started)
        run_job(&worker->job);
}

static void finish_worker(Worker *worker, const Job *shared) {
    if (worker->is_started)
        pthread_join(worker->thread, NULL);
    diag_engine_join(shared->engine, worker->job.engine);
    diag_tracker_merge(shared->tracker, worker->job.tracker);
    diag_tracker_free(worker->job.tracker);
}

/* The files are joined in order, so the output is that of a serial run. */
static void run_in_parallel(const Job *shared, size_t threads) {
    Worker workers[MAX_THREADS];
    size_t count = shared->options->path_count;
    for (size_t started = 0, finished = 0; finished < count; finished++) {
        for (; started < count && started - finished < threads; started++)
            start_worker(&workers[started % threads], shared, shared->options->paths[started]);
        finish_worker(&workers[finished % threads], shared);
    }
}

int main(int argc, char **argv) {
    Options options = {0};
    diag_engine *engine = configure(argc, argv, &options);
    Job job = {&options, NULL, engine, diag_tracker_new(engine, &options.tracking)};
    /* Only checking is parallel: two jobs must not rewrite one included file. */
    if (options.threads > 1 && options.mode == CHECK) {
        run_in_parallel(&job, options.threads < MAX_THREADS ? options.threads : MAX_THREADS);
    } else {
        for (size_t i = 0; i < options.path_count && !diag_should_stop(engine); i++) {
            job.path = options.paths[i];
            run_job(&job);
        }
    }
    bool is_clean =
        !options.pattern_stats || diag_match_summary(job.tracker, diag_file_writer(stdout));
    is_clean &= diag_engine_finish(engine);
    diag_engine_free(engine);
    return is_clean ? EXIT_SUCCESS : EXIT_FAILURE;
}
