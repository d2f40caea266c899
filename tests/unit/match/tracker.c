/* The match-failure tracker. */
#include "support.h"

static int ops[4];

typedef struct attempt {
    const char *pattern;
    const void *subject;
    diag_loc loc;
    int checks_passed;
    const char *reason;
} attempt;

/* Declines at the site "s", or gives no reason if the attempt has none. */
static void miss(diag_tracker *t, attempt a) {
    diag_match_begin(t, a.pattern, a.subject, a.loc);
    for (int i = 0; i < a.checks_passed; i++)
        diag_match_passed(t);
    if (a.reason)
        diag_match_decline(t, "s", diag_nowhere(), "%s", a.reason);
    assert_false(diag_match_end(t, false));
}

static void hit(diag_tracker *t, const char *pattern, const void *subject, diag_loc loc) {
    diag_match_begin(t, pattern, subject, loc);
    assert_true(diag_match_end(t, true));
}

static const char *explanation(const diag_tracker *t, const void *subject) {
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_match_explain(t, subject, r);
    return drawn(r, NULL) + strlen("error: m\n");
}

static const char *summary(const diag_tracker *t) {
    sink *to = new_sink();
    assert_true(diag_match_summary(t, writer_to(to)));
    return to->text;
}

static int evaluations;

static int evaluated(int value) {
    evaluations++;
    return value;
}

static bool needs_rank_one(diag_tracker *t, int rank) {
    return DIAG_REQUIRE(t, evaluated(rank) > 0, "a scalar") &&
           DIAG_REQUIRE(t, rank == 1, "rank %d", evaluated(rank));
}

TEST(arguments_are_evaluated_only_for_kept_text) {
    diag_tracker *trackers[] = {
        NULL, diag_tracker_new(engine, &(diag_tracker_options){.count_only = true}),
        diag_tracker_new(engine, NULL)};
    for (size_t i = 0; i < 3; i++) {
        evaluations = 0;
        for (int rank = 3; rank > 0; rank--) {
            diag_match_begin(trackers[i], "P", &ops[rank], diag_nowhere());
            assert_int_equal(diag_match_end(trackers[i], needs_rank_one(trackers[i], rank)),
                             rank == 1);
        }
        assert_int_equal(evaluations, i == 2 ? 5 : 3);
    }
    const diag_reason_stats *reason = diag_match_reason_at(diag_match_pattern(trackers[1], "P"), 0);
    assert_int_equal(reason->count, 2);
    assert_string_equal(reason->text, "rank %d");
    assert_contains(reason->site, "tracker.c:");
    assert_contains(explanation(trackers[1], &ops[2]), "the tracker only counts");
    assert_contains(explanation(trackers[2], &ops[2]), "P declined after 1 check: rank 2 (");
    assert_string_equal(explanation(NULL, ops), "");
}

TEST(the_closest_miss_comes_first) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    miss(t, (attempt){.pattern = "Fold", .subject = ops});
    miss(t, (attempt){.pattern = "Loop", .subject = ops, .checks_passed = 1, .reason = "old"});
    miss(t, (attempt){.pattern = "Tie", .subject = ops, .checks_passed = 1, .reason = "tie"});
    miss(t, (attempt){.pattern = "Store", .subject = ops, .checks_passed = 6, .reason = "bounds"});
    miss(t, (attempt){.pattern = "Loop", .subject = ops, .checks_passed = 1, .reason = "new"});
    assert_string_equal(explanation(t, ops),
                        "    = note: Store declined after 6 checks: bounds (s)\n"
                        "    = note: Loop declined after 1 check: new (s)\n"
                        "    = note: Tie declined after 1 check: tie (s)\n"
                        "    = note: Fold declined and gave no reason\n");
    assert_string_equal(explanation(t, &ops[1]),
                        "    = note: no pattern was tried on it since it last changed\n");
    assert_string_equal(diag_match_reason(t, "Fold", ops), "");
    hit(t, "Other", ops, diag_nowhere());
    assert_null(diag_match_reason(t, "Loop", ops));
}

TEST(names_and_sites_are_known_by_their_text) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    char name[4] = "A";
    char site[4] = "x";
    for (int i = 0; i < 8; i++) {
        name[0] = (char)('A' + i / 4);
        site[0] = (char)('x' + i % 2);
        diag_match_begin(t, name, ops, diag_nowhere());
        diag_match_end(t, diag_match_decline_n(t, site, diag_nowhere(), "same words!", 10));
    }
    diag_match_begin_n(t, "AB", 1, ops, diag_nowhere());
    diag_match_end(t, diag_match_decline(t, NULL, diag_nowhere(), "no site"));
    assert_string_equal(summary(t), "pattern     tried   applied  declined\n"
                                    "A               5         0         5\n"
                                    "    2 x same words (x)\n"
                                    "    2 x same words (y)\n"
                                    "    1 x no site\n"
                                    "B               4         0         4\n"
                                    "    2 x same words (x)\n"
                                    "    2 x same words (y)\n"
                                    "never applied: A, B\n");
}

TEST(the_summary_lists_the_commonest_reasons) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    static const char *const sites[] = {"a", "b", "b", "c", "d", "d", "d"};
    for (int i = 0; i < 7; i++) {
        diag_match_begin(t, "P\033", ops, diag_nowhere());
        diag_match_end(t, diag_match_decline(t, sites[i], diag_nowhere(), "n=%d", i / 5));
    }
    miss(t, (attempt){.pattern = "P\033", .subject = ops});
    hit(t, "P\033", ops, diag_nowhere());
    assert_string_equal(summary(t), "pattern       tried   applied  declined\n"
                                    "P<U+001B>         9         1         8\n"
                                    "    3 x e.g. n=0 (d)\n"
                                    "    2 x n=0 (b)\n"
                                    "    1 x n=0 (a)\n"
                                    "    1 x other reasons\n"
                                    "    1 x no reason given\n"
                                    "declined without a reason: P<U+001B>\n");
    output->fail_until = SIZE_MAX;
    assert_false(diag_match_summary(t, writer_to(output)));
}

TEST(nested_reasons_go_under_the_attempt_that_needed_them) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    diag_match_begin(t, "Outer", ops, diag_nowhere());
    diag_match_decline(t, "o", diag_nowhere(), "its result is illegal");
    miss(t, (attempt){.pattern = "Inner", .subject = &ops[1], .reason = "old"});
    miss(t, (attempt){.pattern = "Inner", .subject = &ops[1], .checks_passed = 2, .reason = "why"});
    miss(t, (attempt){.pattern = "Moot", .subject = &ops[2], .reason = "moot"});
    hit(t, "Works", &ops[2], diag_nowhere());
    miss(t, (attempt){.pattern = "Helper", .subject = ops, .reason = "same subject"});
    miss(t, (attempt){.pattern = "Far",
                      .subject = &ops[3],
                      .loc = diag_loc_at(diag_source_named(engine, "f"), 1, 2, DIAG_UNIT_DEFAULT)});
    assert_string_equal(diag_match_reason(t, "Inner", &ops[1]), "why");
    diag_match_forget(t, &ops[1]);
    diag_match_end(t, false);
    assert_string_equal(explanation(t, ops),
                        "    = note: Outer declined: its result is illegal (o)\n"
                        "      = note: Inner declined after 2 checks: why (s)\n"
                        "      = note: Helper declined: same subject (s)\n"
                        "f:1:2: note: for Outer, Far declined and gave no reason\n");
    miss(t, (attempt){.pattern = "Outer", .subject = ops, .reason = "alone"});
    assert_string_equal(explanation(t, ops), "    = note: Outer declined: alone (s)\n");
}

TEST(deep_and_wide_nesting_is_cut_and_counted) {
    static char subjects[5000];
    diag_tracker *t = diag_tracker_new(engine, NULL);
    for (size_t i = 0; i < 5000; i++)
        diag_match_begin(t, "Deep", &subjects[i], diag_nowhere());
    for (size_t i = 0; i < 5000; i++)
        diag_match_end(t, DIAG_DECLINE(t, "no"));
    assert_int_equal(diag_match_pattern(t, "Deep")->declined, 5000);
    assert_int_equal(occurrences(explanation(t, subjects), "Deep declined"), 9);
    diag_match_begin(t, "Wide", ops, diag_nowhere());
    for (size_t i = 0; i < 100; i++)
        miss(t, (attempt){.pattern = "Inner", .subject = &subjects[i]});
    diag_match_end(t, false);
    assert_contains(explanation(t, ops), "      = note: and 90 more patterns declined\n");
}

TEST(nesting_past_the_limit_stays_balanced) {
    diag_tracker *t = diag_tracker_new(engine, &(diag_tracker_options){.memory_limit = 1});
    for (size_t i = 0; i < 100000; i++)
        diag_match_begin(t, i == 0 ? "First" : "Deep", ops, diag_nowhere());
    for (size_t i = 1; i < 100000; i++)
        diag_match_end(t, DIAG_DECLINE(t, "no"));
    diag_match_end(t, true);
    assert_int_equal(diag_match_pattern(t, "First")->applied, 1);
    assert_int_equal(diag_match_pattern(t, "Deep")->tried, 99999);
    assert_in_range(memory.peak, 1, 100000);
}

TEST(it_survives_a_real_driver) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    assert_true(diag_match_end(t, true));
    assert_false(DIAG_DECLINE(t, "stray %d", 1));
    assert_string_equal(diag_match_reason(t, "(no pattern)", NULL), "stray 1");
    miss(t, (attempt){.pattern = "Earlier", .subject = ops, .reason = "about the old one"});
    diag_match_begin(t, NULL, ops, diag_nowhere());
    diag_match_forget(t, ops);
    diag_match_end(t, DIAG_DECLINE(t, "erased meanwhile"));
    assert_contains(explanation(t, ops), "no pattern was tried");
    assert_int_equal(diag_match_pattern(t, "(unnamed)")->declined, 1);
    miss(t, (attempt){
                .pattern = "Long", .subject = ops, .reason = repeated("", "\xC3\xA9", 5000, "")});
    assert_string_equal(diag_match_reason(t, "Long", ops), repeated("", "\xC3\xA9", 1998, "..."));
}

TEST(asking_by_line) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    diag_source *s = diag_source_add(engine, "dir/k.ir", "a b\nc\n", 6);
    miss(t, (attempt){.pattern = "P", .subject = &ops[0], .loc = at(s, "a"), .reason = "first"});
    diag_match_begin(t, "P", &ops[1], at(s, "b\nc"));
    diag_match_end(t, diag_match_decline(t, "", at(s, "c"), "second"));
    diag_report *r = diag_remark(engine, at(s, "a"), "why");
    assert_int_equal(diag_match_explain_line(t, "k.ir", 1, r), 2);
    assert_int_equal(diag_match_explain_line(t, "ir", 1, r), 0);
    assert_int_equal(diag_match_explain_line(t, NULL, 2, NULL), 1);
    assert_string_equal(drawn(r, &(diag_style){.format = DIAG_FORMAT_SHORT}),
                        "dir/k.ir:1:1: remark: why\n"
                        "dir/k.ir:1:1: note: P declined: first (s)\n"
                        "dir/k.ir:1:3: note: no pattern applied to this\n"
                        "dir/k.ir:2:1: note: P declined: second\n"
                        "dir/k.ir:1:1: note: no decline stands on this line: no pattern was tried, "
                        "or one applied\n");
}

TEST(text_is_kept_for_chosen_patterns_and_lines) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    diag_source *s = source_of("a\nb\nc\n");
    hit(t, "Known", ops, diag_nowhere());
    assert_true(diag_tracker_keep_pattern(t, "Known"));
    assert_true(diag_tracker_keep_pattern(t, "New"));
    assert_true(diag_tracker_keep_lines(t, "t", 2, 2));
    for (int round = 0; round < 2; round++, diag_tracker_reset(t)) {
        miss(t,
             (attempt){.pattern = "Known", .subject = &ops[0], .loc = at(s, "a"), .reason = "x"});
        miss(t,
             (attempt){.pattern = "Known", .subject = &ops[1], .loc = at(s, "b"), .reason = "y"});
        miss(t, (attempt){.pattern = "New", .subject = &ops[1], .loc = at(s, "b"), .reason = "z"});
        miss(t,
             (attempt){.pattern = "Other", .subject = &ops[1], .loc = at(s, "b"), .reason = "w"});
        assert_contains(explanation(t, &ops[0]), "only those of chosen patterns or lines");
        assert_string_equal(explanation(t, &ops[1]), "    = note: Known declined: y (s)\n"
                                                     "    = note: New declined: z (s)\n");
        assert_int_equal(diag_match_pattern(t, "Other")->declined, 1);
        assert_int_equal(diag_match_dropped(t), 0);
    }
}

TEST(remarks_for_applied_and_missed_patterns) {
    diag_tracker_options options = {.remark_applied = true, .remark_missed = true};
    remake_engine((diag_engine_options){0}, &(diag_style){.format = DIAG_FORMAT_SHORT});
    diag_tracker *t = diag_tracker_new(engine, &options);
    diag_loc loc = at(source_of("a"), "a");
    miss(t,
         (attempt){.pattern = "P", .subject = ops, .loc = loc, .checks_passed = 1, .reason = "no"});
    miss(t,
         (attempt){.pattern = "P", .subject = ops, .loc = loc, .checks_passed = 1, .reason = "no"});
    hit(t, "Q", ops, loc);
    options.count_only = true;
    miss(diag_tracker_new(engine, &options),
         (attempt){.pattern = "R", .subject = ops, .loc = loc, .reason = "unformatted"});
    assert_string_equal(output->text,
                        "t:1:1: remark: P declined after 1 check: no (s) [pattern-missed]\n"
                        "t:1:1: remark: Q applied [pattern-applied]\n"
                        "t:1:1: remark: R declined: %s (s) [pattern-missed]\n");
}

TEST(at_the_memory_limit_counts_stay_exact) {
    enum { SUBJECTS = 100000, LIMIT = 1 << 20 };
    static char subjects[SUBJECTS];
    diag_tracker *t = diag_tracker_new(engine, &(diag_tracker_options){.memory_limit = LIMIT});
    size_t before = memory.live;
    for (int i = 0; i < 3 * SUBJECTS; i++) {
        diag_match_begin(t, "P", &subjects[i % SUBJECTS], diag_nowhere());
        diag_match_end(t, DIAG_DECLINE(t, "round %d", i / SUBJECTS));
    }
    hit(t, "Late", ops, diag_nowhere());
    assert_in_range(memory.peak - before, LIMIT / 2, LIMIT);
    assert_int_equal(diag_match_reason_at(diag_match_pattern(t, "P"), 0)->count, 3 * SUBJECTS);
    assert_int_equal(diag_match_pattern(t, "Late")->applied, 1);
    assert_string_equal(diag_match_reason(t, "P", subjects), "round 2");
    assert_contains(explanation(t, &subjects[SUBJECTS - 1]), "was dropped at the memory limit");
    assert_contains(summary(t), "dropped at the memory limit: 28");
    assert_true(diag_engine_finish(engine));
}

TEST(endless_names_and_reasons_are_pooled) {
    diag_tracker *t = diag_tracker_new(engine, &(diag_tracker_options){.memory_limit = 1});
    for (int i = 0; i < 20000; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "P%d", i);
        miss(t, (attempt){.pattern = name, .subject = ops, .reason = "no"});
    }
    uint64_t declined = 0;
    const diag_pattern_stats *pattern;
    for (size_t i = 0; (pattern = diag_match_pattern_at(t, i)) != NULL; i++)
        declined += pattern->declined;
    assert_int_equal(declined, 20000);
    assert_contains(summary(t), "\n(other patterns)");
}

TEST(the_steady_state_allocates_nothing) {
    static char subjects[300];
    diag_tracker *t = diag_tracker_new(engine, NULL);
    size_t calls = 0;
    for (size_t round = 0; round < 20; round++) {
        calls = round == 4 ? memory.calls : calls;
        for (size_t i = 0; i < sizeof subjects; i++) {
            miss(t,
                 (attempt){
                     .pattern = "P",
                     .subject = &subjects[i],
                     .reason =
                         round % 2
                             ? "short"
                             : "a reason that is long enough to need a block of the next size up"});
            if ((i + round) % 2 == 0)
                diag_match_forget(t, &subjects[i]);
        }
    }
    assert_int_equal(memory.calls, calls);
}

TEST(trackers_of_forks_merge) {
    diag_tracker *all = diag_tracker_new(engine, NULL);
    miss(all, (attempt){.pattern = "P", .subject = ops, .reason = "early"});
    diag_engine *fork = diag_engine_fork(engine);
    diag_tracker *part = diag_tracker_new(fork, NULL);
    diag_match_begin(part, "P", ops, diag_nowhere());
    miss(part, (attempt){.pattern = "Q", .subject = &ops[1], .reason = "inner"});
    diag_match_end(part, diag_match_decline(part, "s", diag_nowhere(), "late"));
    diag_engine_join(engine, fork);
    diag_tracker_merge(all, part);
    diag_tracker_merge(all, all);
    diag_tracker_free(part);
    assert_string_equal(explanation(all, ops), "    = note: P declined: late (s)\n"
                                               "      = note: Q declined: inner (s)\n");
    assert_contains(summary(all), "P               2         0         2\n"
                                  "    2 x e.g. early (s)\n");
}

TEST(an_address_is_used_again_inside_an_attempt) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    diag_match_begin(t, "Old", ops, diag_nowhere());
    diag_match_forget(t, ops);
    miss(t, (attempt){.pattern = "New", .subject = ops, .reason = "why"});
    assert_int_equal(diag_match_depth(t), 1);
    diag_match_end(t, true);
    assert_int_equal(diag_match_depth(t) + diag_match_depth(NULL), 0);
    assert_string_equal(diag_match_reason(t, "New", ops), "why");
}

static DIAG_PRINTF(2, 3) bool host_decline(diag_tracker *t, const char *format, ...) {
    va_list args;
    va_start(args, format);
    bool applied = diag_match_decline_v(t, "s", diag_nowhere(), format, args);
    va_end(args);
    return applied;
}

TEST(a_crowded_line_and_a_long_list_are_cut) {
    static char subjects[12];
    diag_tracker *t = diag_tracker_new(engine, NULL);
    diag_loc loc = at(source_of("a"), "a");
    for (int i = 0; i < 12; i++) {
        const char name[] = {(char)('A' + i), '\0'};
        miss(t, (attempt){.pattern = "A", .subject = &subjects[i], .loc = loc});
        diag_match_begin(t, name, ops, diag_nowhere());
        diag_match_end(t, host_decline(t, "%d", i));
    }
    assert_contains(explanation(t, ops), "J declined: 9 (s)\n"
                                         "    = note: and 2 more patterns declined\n");
    diag_report *r = diag_remark(engine, diag_nowhere(), "why");
    assert_int_equal(diag_match_explain_line(t, NULL, 1, r), 12);
    assert_contains(drawn(r, NULL), "note: and 2 more on this line\n");
}

TEST(a_reason_whose_text_varies_is_still_an_example_after_a_merge) {
    diag_tracker *all = diag_tracker_new(engine, NULL);
    diag_tracker *part = diag_tracker_new(engine, NULL);
    miss(part, (attempt){.pattern = "P", .subject = ops, .reason = "rank 2"});
    miss(part, (attempt){.pattern = "P", .subject = ops, .reason = "rank 3"});
    diag_tracker_merge(all, part);
    assert_contains(summary(all), "    2 x e.g. rank 2 (s)\n");
}

/* An attempt has room for 64 nested declines, and only counts the rest. */
TEST(a_rollback_does_not_count_the_declines_of_other_subjects) {
    static char others[100];
    diag_tracker *t = diag_tracker_new(engine, NULL);
    diag_match_begin(t, "Outer", ops, diag_nowhere());
    for (size_t i = 0; i < sizeof others; i++)
        miss(t, (attempt){.pattern = "Other", .subject = &others[i], .reason = "no"});
    miss(t, (attempt){.pattern = "Inner", .subject = &ops[1], .reason = "why"});
    diag_match_end(t, diag_match_roll_back(t, &ops[1], "br"));
    assert_string_equal(explanation(t, ops),
                        "    = note: Outer matched, but was rolled back: it made 'br', which "
                        "could not be handled\n"
                        "      = note: Inner declined: why (s)\n");
}

RUN_TESTS(CASE(arguments_are_evaluated_only_for_kept_text), CASE(the_closest_miss_comes_first),
          CASE(names_and_sites_are_known_by_their_text),
          CASE(the_summary_lists_the_commonest_reasons),
          CASE(nested_reasons_go_under_the_attempt_that_needed_them),
          CASE(deep_and_wide_nesting_is_cut_and_counted),
          CASE(nesting_past_the_limit_stays_balanced), CASE(it_survives_a_real_driver),
          CASE(asking_by_line), CASE(text_is_kept_for_chosen_patterns_and_lines),
          CASE(remarks_for_applied_and_missed_patterns),
          CASE(at_the_memory_limit_counts_stay_exact), CASE(endless_names_and_reasons_are_pooled),
          CASE(the_steady_state_allocates_nothing), CASE(trackers_of_forks_merge),
          CASE(an_address_is_used_again_inside_an_attempt),
          CASE(a_crowded_line_and_a_long_list_are_cut),
          CASE(a_reason_whose_text_varies_is_still_an_example_after_a_merge),
          CASE(a_rollback_does_not_count_the_declines_of_other_subjects))
