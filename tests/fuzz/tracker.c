/* A driver that makes any call at any time, beside a plain model of which declines stand. */
#include "fuzz.h"

enum { SUBJECTS = 6, PATTERNS = 7, DEEPEST = 24, NO_DECLINE = -1, SILENT = -2, ROLLED_BACK = -3 };

static const char *const names[PATTERNS] = {"A", "B", "C", "D", "E", "F", "G"};
static const char subjects[SUBJECTS];

typedef struct open_attempt {
    size_t pattern, subject;
    int reason; /* its length, or one of the codes above */
    bool is_erased;
} open_attempt;

typedef struct driver {
    input in;
    diag_tracker *tracker;
    open_attempt open[DEEPEST];
    size_t depth;
    int stands[SUBJECTS][PATTERNS]; /* as `reason` */
} driver;

static void clear_subject(driver *d, size_t subject) {
    for (size_t i = 0; i < PATTERNS; i++)
        d->stands[subject][i] = NO_DECLINE;
}

static void begin_attempt(driver *d) {
    if (d->depth == DEEPEST)
        return;
    open_attempt *attempt = &d->open[d->depth++];
    *attempt = (open_attempt){.pattern = pick(&d->in, PATTERNS), .reason = SILENT};
    attempt->subject = pick(&d->in, SUBJECTS);
    diag_match_begin(d->tracker, names[attempt->pattern], &subjects[attempt->subject],
                     diag_nowhere());
}

static void end_attempt(driver *d) {
    bool applied = pick(&d->in, 4) == 1;
    diag_match_end(d->tracker, applied);
    if (d->depth == 0)
        return;
    const open_attempt *ended = &d->open[--d->depth];
    bool is_helper = d->depth > 0 && !ended[-1].is_erased && ended[-1].subject == ended->subject;
    if (applied && !ended->is_erased)
        clear_subject(d, ended->subject);
    else if (!ended->is_erased && !is_helper)
        d->stands[ended->subject][ended->pattern] = ended->reason;
}

static void give_reason(driver *d) {
    int length = 1 + (int)pick(&d->in, 300);
    if (d->depth == 0)
        return;
    DIAG_REQUIRE(d->tracker, length % 2 == 0, "odd");
    DIAG_DECLINE(d->tracker, "%*s", length, "");
    d->open[d->depth - 1].reason = length;
}

static void skip_attempt(driver *d) {
    REQUIRE(!diag_match_skip(d->tracker));
    if (d->depth > 0)
        d->open[d->depth - 1].reason = NO_DECLINE;
}

static void roll_back(driver *d) {
    diag_match_roll_back(d->tracker, &subjects[pick(&d->in, SUBJECTS)], "op");
    if (d->depth > 0)
        d->open[d->depth - 1].reason = ROLLED_BACK;
}

static void erase_subject(driver *d) {
    size_t subject = pick(&d->in, SUBJECTS);
    diag_match_forget(d->tracker, &subjects[subject]);
    clear_subject(d, subject);
    for (size_t i = 0; i < d->depth; i++)
        d->open[i].is_erased |= d->open[i].subject == subject;
}

static void touch_subject(driver *d) {
    const char *subject = &subjects[pick(&d->in, SUBJECTS)];
    if (pick(&d->in, 2))
        diag_match_made(d->tracker, subject, "op");
    else
        diag_match_changed(d->tracker, subject);
}

/* Long enough for histories to be cut, while other subjects share them. */
static void go_round(driver *d) {
    size_t subject = pick(&d->in, SUBJECTS);
    size_t period = 1 + pick(&d->in, PATTERNS);
    size_t count = 1 + pick(&d->in, 200);
    for (size_t i = 0; i < count; i++) {
        diag_match_begin(d->tracker, names[i % period], &subjects[subject], diag_nowhere());
        diag_match_changed(d->tracker, &subjects[subject]);
        diag_match_end(d->tracker, true);
    }
    clear_subject(d, subject);
}

static void register_pattern(driver *d) {
    REQUIRE(diag_tracker_register_pattern(d->tracker, names[pick(&d->in, PATTERNS)]));
}

static void check_model(const driver *d, const diag_tracker *tracker, size_t subject) {
    for (size_t i = 0; i < PATTERNS; i++) {
        int expected = d->stands[subject][i];
        const char *reason = diag_match_reason(tracker, names[i], &subjects[subject]);
        REQUIRE((reason == NULL) == (expected == NO_DECLINE));
        if (expected == ROLLED_BACK)
            REQUIRE(strncmp(reason, "rolled back", 11) == 0);
        else if (reason)
            REQUIRE(strlen(reason) == (expected == SILENT ? 0 : (size_t)expected));
    }
}

static void check_explanation(diag_engine *engine, const diag_tracker *tracker, size_t subject) {
    diag_report *report = diag_error(engine, diag_nowhere(), "m");
    diag_match_explain(tracker, &subjects[subject], report);
    diag_match_explain_cycle(tracker, &subjects[subject], report);
    diag_match_explain_origin(tracker, &subjects[subject], report);
    size_t notes = 0;
    for (const diag_report *node = report; (node = diag_report_next(report, node)) != NULL;)
        notes++;
    REQUIRE(notes > 0);
    REQUIRE(notes < 200);
    diag_discard(report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static void (*const steps[])(driver *) = {
        begin_attempt, begin_attempt, begin_attempt,    end_attempt,   end_attempt,
        end_attempt,   give_reason,   roll_back,        erase_subject, touch_subject,
        touch_subject, go_round,      register_pattern, skip_attempt};
    driver d = {.in = {data, size}};
    size_t limit = (pick(&d.in, 2) ? 1 + pick(&d.in, 8) : 4096) * 4096;
    memory_use memory = {0};
    diag_engine *engine =
        diag_engine_new(&(diag_engine_options){.allocator = measured_allocator(&memory)});
    diag_tracker *merged = diag_tracker_new(engine, NULL);
    d.tracker = diag_tracker_new(engine, &(diag_tracker_options){.memory_limit = limit});
    for (size_t i = 0; i < SUBJECTS; i++)
        clear_subject(&d, i);
    size_t before = memory.most_held = memory.held;
    while (d.in.size > 0)
        steps[pick(&d.in, COUNT_OF(steps))](&d);
    REQUIRE(memory.most_held - before <= limit + 65536);
    REQUIRE(diag_match_depth(d.tracker) == d.depth);
    while (d.depth > 0)
        end_attempt(&d);
    diag_tracker_merge(merged, d.tracker);
    for (size_t i = 0; i < SUBJECTS; i++) {
        check_explanation(engine, d.tracker, i);
        if (diag_match_dropped(d.tracker) == 0) {
            check_model(&d, d.tracker, i);
            check_model(&d, merged, i);
        }
    }
    diag_engine_free(engine);
    REQUIRE(memory.held == 0);
    return 0;
}
