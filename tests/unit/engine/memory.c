/* The bytes that the engine holds, at a job and at ten times that job. */
#include "support.h"

static const diag_rule rule = {.id = "r", .severity = DIAG_WARNING};

static size_t peak_of(void (*job)(size_t size), size_t size) {
    remake_engine((diag_engine_options){0}, NULL);
    memory.peak = memory.live;
    job(size);
    return memory.peak;
}

/* A little over ten times, since arrays grow by doubling. */
static void check_grows_with_the_job(void (*job)(size_t size)) {
    size_t small = peak_of(job, 200);
    assert_in_range(peak_of(job, 2000), small, 13 * small);
}

static void check_does_not_grow(void (*job)(size_t size)) {
    size_t small = peak_of(job, 200);
    assert_int_equal(peak_of(job, 2000), small);
}

static void nest_captures_and_leave_them_open(size_t size) {
    for (size_t i = 0; i < size; i++) {
        diag_capture_begin(engine);
        diag_emit(diag_warning(engine, diag_nowhere(), "w"));
    }
    assert_true(diag_engine_finish(engine));
}

TEST(open_captures_cost_what_they_hold) {
    check_grows_with_the_job(nest_captures_and_leave_them_open);
}

static void suppress_in_each_fork_in_turn(size_t size) {
    for (size_t i = 0; i < size; i++) {
        diag_engine *fork = diag_engine_fork(engine);
        diag_source *source = diag_source_borrow(fork, "f", "x", 1);
        diag_suppress(fork, "r", at(source, "x"));
        diag_engine_join(engine, fork);
        assert_false(diag_rule_is_enabled(engine, &rule, at(source, "x")));
    }
}

static void suppress_between_forks_that_stay_open(size_t size) {
    diag_source *source = source_of(repeated("", "ab", size, ""));
    for (size_t i = 0; i < size; i++)
        diag_suppress(engine, "r", diag_span(source, 2 * i, 2 * i + 1));
    for (size_t i = 0; i < size; i++) {
        diag_suppress(engine, "other", diag_span(source, 2 * i, 2 * i + 1));
        assert_false(diag_rule_is_enabled(diag_engine_fork(engine), &rule, at(source, "a")));
    }
}

TEST(forks_do_not_copy_suppressed_ranges) {
    check_grows_with_the_job(suppress_in_each_fork_in_turn);
    check_grows_with_the_job(suppress_between_forks_that_stay_open);
}

static void report_in_each_fork_in_turn(size_t size) {
    for (size_t i = 0; i < size; i++) {
        diag_engine *fork = diag_engine_fork(engine);
        diag_emit(diag_warning(fork, diag_nowhere(), "w"));
        diag_engine_join(engine, fork);
    }
}

static void take_causes_from_another_engine(size_t size) {
    diag_engine *other = diag_engine_new(&(diag_engine_options){.allocator = logged_allocator()});
    for (size_t i = 0; i < size; i++) {
        diag_report *report = diag_warning(engine, diag_nowhere(), "w");
        diag_cause(report, diag_error(other, diag_nowhere(), "cause"));
        diag_emit(report);
    }
    diag_engine_free(other);
}

TEST(memory_that_is_handed_over_does_not_pile_up) {
    check_does_not_grow(report_in_each_fork_in_turn);
    check_does_not_grow(take_causes_from_another_engine);
}

TEST(at_most_16_kib_are_kept_spare) {
    size_t before = memory.live;
    diag_capture *capture = diag_capture_begin(engine);
    for (int i = 0; i < 2000; i++)
        diag_emit(diag_warning(engine, diag_nowhere(), "%*d", i, i));
    diag_capture_drop(capture);
    assert_in_range(memory.live - before, 1, 16 * 1024);
}

TEST(a_capture_is_read_in_any_order_with_no_memory) {
    diag_capture *capture = diag_capture_begin(engine);
    for (int i = 0; i < 10; i++)
        diag_emit(diag_warning(engine, diag_nowhere(), "%d", i));
    assert_string_equal(diag_report_message(diag_capture_at(capture, 2)), "2");
    memory.fail_from = 1;
    memory.fail_until = SIZE_MAX;
    assert_string_equal(diag_report_message(diag_capture_at(capture, 9)), "9");
    assert_string_equal(diag_report_message(diag_capture_at(capture, 0)), "0");
    assert_string_equal(diag_report_message(diag_capture_at(capture, 5)), "5");
}

enum { BYTES = 200, VIEWS = 6 };

/* An engine, and for each byte of the source whether it should be suppressed there. */
typedef struct view {
    diag_engine *engine;
    bool is_suppressed[BYTES];
} view;

static void suppress_at_random(view *in, const diag_source *source) {
    size_t start = random_below(BYTES - 10);
    size_t end = start + random_below(10);
    assert_true(diag_suppress(in->engine, "r", diag_span(source, start, end)));
    memset(in->is_suppressed + start, true, end - start);
}

static void check_view(const view *in, const diag_source *source) {
    for (size_t i = 0; i < BYTES; i++)
        assert_int_equal(diag_rule_is_enabled(in->engine, &rule, diag_span(source, i, i)),
                         !in->is_suppressed[i]);
}

/* View 0 is the parent's, and the others are its forks'. */
static void fork_or_join(view *views, size_t index) {
    if (!views[index].engine) {
        views[index] = views[0];
        views[index].engine = diag_engine_fork(engine);
        return;
    }
    diag_engine_join(engine, views[index].engine);
    views[index].engine = NULL;
    for (size_t i = 0; i < BYTES; i++)
        views[0].is_suppressed[i] |= views[index].is_suppressed[i];
}

TEST(each_fork_sees_the_ranges_from_before_it_and_its_own) {
    for (int round = 0; round < 30; round++) {
        diag_engine_reset(engine);
        const diag_source *source = source_of(repeated("", "x", BYTES, ""));
        view views[VIEWS] = {{.engine = engine}};
        for (int step = 0; step < 80; step++) {
            size_t index = random_below(round % 2 ? VIEWS : 2);
            if (index > 0 && (!views[index].engine || random_below(3) == 0))
                fork_or_join(views, index);
            else
                suppress_at_random(&views[index], source);
            for (size_t i = 0; i < VIEWS; i++)
                if (views[i].engine)
                    check_view(&views[i], source);
        }
    }
}

RUN_TESTS(CASE(open_captures_cost_what_they_hold), CASE(forks_do_not_copy_suppressed_ranges),
          CASE(memory_that_is_handed_over_does_not_pile_up), CASE(at_most_16_kib_are_kept_spare),
          CASE(a_capture_is_read_in_any_order_with_no_memory),
          CASE(each_fork_sees_the_ranges_from_before_it_and_its_own))
