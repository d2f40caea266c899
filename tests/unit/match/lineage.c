/* What the tracker says of rollbacks, origins, cycles and dead patterns. */
#include "support.h"

static char ops[5000];

static const char *notes_of(diag_report *report) {
    return drawn(report, NULL) + strlen("error: m\n");
}

static const char *explanation(const diag_tracker *t, const void *subject) {
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_match_explain(t, subject, r);
    return notes_of(r);
}

static const char *origin(const diag_tracker *t, const void *subject) {
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_match_explain_origin(t, subject, r);
    return notes_of(r);
}

static const char *cycle(const diag_tracker *t, const void *subject) {
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_match_explain_cycle(t, subject, r);
    return notes_of(r);
}

static const char *summary(const diag_tracker *t) {
    sink *to = new_sink();
    assert_true(diag_match_summary(t, writer_to(to)));
    return to->text;
}

static void begin(diag_tracker *t, const char *pattern, const void *subject) {
    diag_match_begin(t, pattern, subject, diag_nowhere());
}

static void miss(diag_tracker *t, const char *pattern, const void *subject, const char *reason) {
    begin(t, pattern, subject);
    diag_match_end(t, reason && diag_match_decline(t, NULL, diag_nowhere(), "%s", reason));
}

/* Erases the old subject first, as some drivers do. */
static void replace(diag_tracker *t, const char *pattern, const void *old, const char *name,
                    const void *made) {
    begin(t, pattern, old);
    diag_match_forget(t, old);
    diag_match_made(t, made, name);
    diag_match_end(t, true);
}

/* Applies a pattern for each letter, in place. */
static void change(diag_tracker *t, const char *letters, const void *subject) {
    for (; *letters; letters++) {
        diag_match_begin_n(t, letters, 1, subject, diag_nowhere());
        diag_match_changed(t, subject);
        diag_match_end(t, true);
    }
}

static const char *numbered(const char *stem, size_t number) {
    static char name[32];
    (void)snprintf(name, sizeof name, "%s%zu", stem, number);
    return name;
}

/* ---- Rollbacks ---- */

TEST(a_rollback_is_followed_to_its_root) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    miss(t, "Unroll", &ops[0], "the trip count is unknown");
    begin(t, "ParallelLowering", &ops[0]);
    miss(t, "Bystander", &ops[3], "no matter");
    miss(t, "Peel", &ops[1], "too short");
    begin(t, "ForLowering", &ops[1]);
    assert_false(diag_match_roll_back(t, &ops[2], "cf.br"));
    diag_match_end(t, false);
    diag_match_end(t, diag_match_roll_back(t, &ops[1], "scf.for"));
    assert_string_equal(explanation(t, &ops[0]),
                        "    = note: ParallelLowering matched, but was rolled back: it made "
                        "'scf.for', which could not be handled\n"
                        "      = note: ForLowering matched, but was rolled back: it made 'cf.br', "
                        "which could not be handled\n"
                        "        = note: no pattern exists for 'cf.br'\n"
                        "      = note: Peel declined: too short\n"
                        "    = note: Unroll declined: the trip count is unknown\n");
    assert_contains(summary(t), "1 x rolled back: it made 'cf.br', which could not be handled\n");
}

TEST(a_culprit_may_be_erased_changed_or_unknown) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    assert_false(diag_match_roll_back(t, ops, "outside any attempt"));
    assert_false(diag_match_roll_back(NULL, ops, "no tracker"));
    begin(t, "Erases", &ops[0]);
    miss(t, "Inner", &ops[1], "too wide");
    diag_match_forget(t, &ops[1]);
    diag_match_end(t, diag_match_roll_back(t, &ops[1], "load"));
    begin(t, "InPlace", &ops[0]);
    diag_match_end(t, diag_match_roll_back(t, &ops[0], "call"));
    begin(t, "Neighbour", &ops[0]);
    diag_match_changed(t, &ops[2]);
    diag_match_end(t, diag_match_roll_back(t, &ops[2], "func"));
    begin(t, "Unknown", &ops[0]);
    diag_match_end(t, diag_match_roll_back(t, NULL, NULL));
    assert_string_equal(explanation(t, &ops[0]),
                        "    = note: Erases matched, but was rolled back: it made 'load', which "
                        "could not be handled\n"
                        "      = note: Inner declined: too wide\n"
                        "    = note: InPlace matched, but was rolled back: it changed 'call', "
                        "which could not be handled\n"
                        "    = note: Neighbour matched, but was rolled back: it changed 'func', "
                        "which could not be handled\n"
                        "      = note: no pattern exists for 'func'\n"
                        "    = note: Unknown matched, but was rolled back\n");
}

TEST(a_long_chain_of_rollbacks_keeps_its_root) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    for (size_t i = 0; i < 1000; i++)
        begin(t, "Step", &ops[i]);
    for (size_t i = 1000; i > 0; i--)
        diag_match_end(t, diag_match_roll_back(t, &ops[i], numbered("op", i)));
    const char *text = explanation(t, ops);
    assert_contains(
        text, "after 992 more rollbacks, Step matched, but was rolled back: it made 'op1000'");
    assert_contains(text, "no pattern exists for 'op1000'\n");
    assert_int_equal(occurrences(text, "\n"), 9);
}

/* ---- What an explanation lists ---- */

TEST(a_reason_comes_before_silence_and_many_silent_patterns_share_a_line) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    miss(t, "Quiet", &ops[0], NULL);
    miss(t, "Loud", &ops[0], "rank 3");
    assert_string_equal(explanation(t, &ops[0]), "    = note: Loud declined: rank 3\n"
                                                 "    = note: Quiet declined and gave no reason\n");
    for (size_t i = 0; i < 4000; i++)
        miss(t, numbered("P", i), &ops[0], NULL);
    begin(t, "Far", &ops[0]);
    diag_match_passed(t);
    diag_match_end(t, false);
    assert_string_equal(explanation(t, &ops[0]),
                        "    = note: Far declined after 1 check and gave no reason\n"
                        "    = note: Loud declined: rank 3\n"
                        "    = note: 4001 patterns declined and gave no reason: Quiet, P0, P1, P2, "
                        "P3, P4, P5, P6, P7, P8 and 3991 others\n");
}

TEST(the_only_reason_is_kept_under_a_crowded_attempt) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    begin(t, "Outer", &ops[0]);
    for (size_t i = 0; i < 200; i++)
        miss(t, numbered("P", i), &ops[1], i == 199 ? "the only reason" : NULL);
    diag_match_end(t, false);
    assert_contains(explanation(t, &ops[0]), "      = note: P199 declined: the only reason\n");
}

/* Four patterns for each subject, each of which makes another, `depth` deep. */
static void legalize(diag_tracker *t, size_t depth) {
    for (size_t i = 0; i < 4; i++) {
        begin(t, numbered("P", i), &ops[depth]);
        if (depth > 1)
            legalize(t, depth - 1);
        diag_match_roll_back(t, &ops[depth - 1], depth > 1 ? "inner" : "root");
        diag_match_forget(t, &ops[depth - 1]);
        diag_match_end(t, false);
    }
}

TEST(an_explanation_has_one_budget) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    legalize(t, 6);
    const char *text = explanation(t, &ops[6]);
    assert_in_range(occurrences(text, "\n"), 20, 100);
    assert_contains(text, "no pattern exists for 'root'");
    assert_contains(text, "\n    = note: P3 matched");
}

TEST(two_checks_on_one_line_are_two_reasons) {
    for (int counts_only = 0; counts_only < 2; counts_only++) {
        diag_tracker *t =
            diag_tracker_new(engine, &(diag_tracker_options){.count_only = counts_only});
        for (int i = 0; i < 5; i++) {
            begin(t, "P", ops);
            diag_match_end(t, DIAG_REQUIRE(t, i % 2, "even") && DIAG_DECLINE(t, "odd"));
        }
        assert_contains(summary(t), "    3 x even (");
        assert_contains(summary(t), "    2 x odd (");
    }
}

TEST(a_record_is_found_in_any_order_of_patterns) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    for (size_t i = 0; i < 3000; i++)
        miss(t, numbered("P", random_below(100)), ops, NULL);
    assert_contains(explanation(t, ops), "100 patterns declined and gave no reason");
}

/* ---- Origins ---- */

TEST(a_made_subject_says_where_it_came_from) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    replace(t, "BroadcastLowering", &ops[0], "broadcast", &ops[1]);
    miss(t, "InsertConversion", &ops[1], "rank 2");
    assert_string_equal(explanation(t, &ops[1]),
                        "    = note: made from 'broadcast' by BroadcastLowering\n"
                        "    = note: InsertConversion declined: rank 2\n");
    change(t, "A", &ops[1]);
    replace(t, "Unnamed", &ops[1], NULL, &ops[1]);
    assert_string_equal(origin(t, &ops[1]),
                        "    = note: made by Unnamed\n"
                        "    = note: which was made from 'broadcast' by BroadcastLowering\n");
    diag_match_forget(t, &ops[1]);
    diag_match_made(t, &ops[1], "outside any attempt");
    assert_string_equal(origin(t, &ops[1]), "");
}

TEST(an_origin_points_at_what_the_user_wrote) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    diag_source *s = source_of("a\nb\n");
    diag_match_begin(t, "Hoist", &ops[0], at(s, "b"));
    diag_match_made(t, &ops[1], "loop");
    diag_match_end(t, true);
    diag_match_begin(t, "Lower", &ops[1], at(s, "a"));
    diag_match_end(t, false);
    diag_report *r = diag_remark(engine, at(s, "a"), "why");
    diag_match_explain_line(t, NULL, 1, r);
    assert_string_equal(drawn(r, &(diag_style){.format = DIAG_FORMAT_SHORT}),
                        "t:1:1: remark: why\n"
                        "t:2:1: note: made from 'loop' by Hoist\n"
                        "t:1:1: note: Lower declined and gave no reason\n");
}

TEST(a_long_origin_loses_its_middle_and_survives_a_merge) {
    diag_tracker *all = diag_tracker_new(engine, NULL);
    diag_tracker *t = diag_tracker_new(engine, &(diag_tracker_options){.count_only = true});
    for (size_t i = 0; i < 10; i++)
        replace(t, "Step", &ops[i], numbered("op", i), &ops[i + 1]);
    diag_tracker_merge(all, t);
    diag_tracker_free(t);
    assert_string_equal(origin(all, &ops[10]),
                        "    = note: made from 'op9' by Step\n"
                        "    = note: which goes back through 6 more rewrites\n"
                        "    = note: to something made from 'op2' by Step\n"
                        "    = note: which was made from 'op1' by Step\n"
                        "    = note: which was made from 'op0' by Step\n");
}

/* ---- Cycles ---- */

TEST(a_cycle_is_named_without_what_led_to_it) {
    static const struct {
        const char *before, *round;
        size_t rounds;
        const char *note;
    } cases[] = {
        {"", "AB", 500, "A and B undo each other: 500 times"},
        {"XXXY", "ABC", 2, "A, B and C undo each other: 2 times"},
        {"XYXYXYXYXYXYXYXY", "AB", 3, "A and B undo each other: 3 times"},
        {"X", "ABAC", 777, "B, A and C undo each other: 777 times"},
        {"", "AAB", 40, "A and B undo each other: 40 times"},
        {"XY", "A", 10, "A keeps applying: 10 times"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        diag_tracker *t = diag_tracker_new(engine, NULL);
        change(t, repeated(cases[i].before, cases[i].round, cases[i].rounds, ""), ops);
        assert_string_equal(cycle(t, ops),
                            repeated("    = note: ", cases[i].note, 1, " on this operation\n"));
        assert_int_equal(diag_match_explain_cycle(t, ops, NULL), cases[i].rounds);
    }
}

TEST(rewrites_that_end_are_no_cycle) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    change(t, "ABABABC", ops);
    assert_string_equal(cycle(t, ops), "");
    assert_int_equal(diag_match_explain_cycle(t, &ops[1], NULL), 0);
    assert_int_equal(diag_match_explain_cycle(NULL, ops, NULL), 0);
    for (size_t i = 1; i < 100; i++) {
        begin(t, "FoldsAndTouchesItsUser", &ops[i]);
        diag_match_changed(t, &ops[i + 1]);
        diag_match_forget(t, &ops[i]);
        diag_match_end(t, true);
    }
    assert_int_equal(diag_match_explain_cycle(t, &ops[100], NULL), 0);
}

TEST(a_cycle_of_any_length_goes_through_new_subjects) {
    enum { LENGTH = 1000, ROUNDS = 30 };
    diag_tracker *t = diag_tracker_new(engine, NULL);
    for (size_t i = 0; i < (size_t)LENGTH * ROUNDS; i++)
        replace(t, numbered("P", i % LENGTH), &ops[i % 2], "op", &ops[(i + 1) % 2]);
    assert_contains(cycle(t, ops),
                    "P998, P999 and 936 others undo each other: 30 times on this operation\n");
}

TEST(a_cycle_may_span_two_subjects) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    for (int i = 0; i < 20; i++) {
        begin(t, "InsertCast", &ops[0]);
        diag_match_made(t, &ops[1], "user");
        diag_match_changed(t, &ops[0]);
        diag_match_end(t, true);
        begin(t, "FoldCast", &ops[1]);
        diag_match_changed(t, &ops[0]);
        diag_match_forget(t, &ops[1]);
        diag_match_end(t, true);
    }
    assert_string_equal(
        cycle(t, &ops[0]),
        "    = note: InsertCast and FoldCast undo each other: 20 times on this operation\n");
}

TEST(an_endless_cycle_allocates_nothing) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    size_t calls = 0;
    for (size_t i = 0; i < 100000; i++) {
        calls = i == 1000 ? memory.calls : calls;
        replace(t, i % 2 ? "Hoist" : "Sink", &ops[i % 2], "op", &ops[(i + 1) % 2]);
    }
    assert_int_equal(memory.calls, calls);
    assert_int_equal(diag_match_explain_cycle(t, ops, NULL), 50000);
}

/* ---- Dead patterns ---- */

TEST(the_summary_names_patterns_that_were_never_tried) {
    diag_tracker *all = diag_tracker_new(engine, NULL);
    diag_tracker *t = diag_tracker_new(engine, NULL);
    assert_true(diag_tracker_register_pattern(t, "Dead"));
    assert_true(diag_tracker_register_pattern(t, "Used"));
    assert_true(diag_tracker_register_pattern(t, "Also\033Dead"));
    assert_true(diag_tracker_register_pattern(t, "Dead"));
    assert_false(diag_tracker_register_pattern(t, NULL));
    assert_false(diag_tracker_register_pattern(NULL, "Dead"));
    miss(t, "Dead", ops, "before the reset");
    diag_tracker_reset(t);
    miss(t, "Used", ops, "no");
    diag_tracker_merge(all, t);
    assert_string_equal(summary(all), "pattern     tried   applied  declined\n"
                                      "Used            1         0         1\n"
                                      "    1 x no\n"
                                      "never tried: Dead, Also<U+001B>Dead\n"
                                      "never applied: Used\n");
}

/* ---- Memory ---- */

TEST(all_of_it_stays_inside_the_limit_and_leaves_room_for_reasons) {
    enum { LIMIT = 1 << 18 };
    diag_tracker *t = diag_tracker_new(engine, &(diag_tracker_options){.memory_limit = LIMIT});
    size_t before = memory.live;
    size_t registered = 0;
    for (size_t i = 1; i < sizeof ops; i++) {
        begin(t, "Expand", &ops[0]);
        diag_match_made(t, &ops[i], numbered("op", i));
        diag_match_end(t, true);
        registered += diag_tracker_register_pattern(t, numbered("P", i));
    }
    miss(t, "Late", &ops[4999], "still kept");
    assert_in_range(memory.peak - before, LIMIT / 4, LIMIT);
    assert_in_range(registered, 50, 4000);
    assert_string_equal(
        origin(t, &ops[1]),
        "    = note: made from 'op1' by Expand\n"
        "    = note: earlier rewrites may be missing: some were dropped at the memory limit\n");
    assert_contains(explanation(t, &ops[4999]), "Late declined: still kept\n");
}

TEST(a_helper_with_no_room_leaves_the_subject_alone) {
    diag_tracker *t = diag_tracker_new(engine, &(diag_tracker_options){.memory_limit = 4096});
    miss(t, "Outer", ops, "old");
    miss(t, "Helper", ops, "its own");
    begin(t, "Outer", ops);
    miss(t, "Helper", ops, repeated("", "long ", 700, ""));
    diag_match_end(t, false);
    assert_string_equal(diag_match_reason(t, "Helper", ops), "its own");
    assert_int_equal(diag_match_dropped(t), 1);
}

static jmp_buf landing;
static size_t jump_at;

static void *jumping_resize(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context;
    if (new_size > 0 && --jump_at == 0)
        longjmp(landing, 1);
    diag_allocator logged = logged_allocator();
    return logged.resize(logged.context, block, old_size, new_size);
}

static void use_every_call(diag_engine *in, diag_tracker *all, diag_tracker *t) {
    diag_tracker_register_pattern(t, "Dead");
    for (size_t i = 0; i < 150; i++)
        replace(t, i % 2 ? "Hoist" : "Sink", &ops[i % 2], "op", &ops[(i + 1) % 2]);
    legalize(t, 3);
    for (size_t i = 0; i < 6; i++)
        miss(t, numbered("Silent", i), &ops[3], i == 0 ? "a reason" : NULL);
    replace(t, "Last", &ops[4], "op", &ops[3]);
    change(t, "ABAB", &ops[3]);
    begin(t, "Skips", &ops[3]);
    diag_match_changed(t, &ops[5]);
    diag_match_end(t, diag_match_skip(t));
    diag_tracker_keep_lines(all, "file", 1, 2);
    legalize(t, 3);
    diag_tracker_merge(all, t);
    diag_report *r = diag_error(in, diag_nowhere(), "m");
    diag_match_explain(all, &ops[3], r);
    diag_match_explain_cycle(t, &ops[3], r);
    diag_emit(r);
}

TEST(each_allocation_may_fail) {
    bool is_whole = false;
    for (size_t turn = 0; !is_whole; turn++) {
        remake_engine((diag_engine_options){0}, NULL);
        clear_sink(output);
        diag_tracker *all = diag_tracker_new(engine, NULL);
        diag_tracker *t = diag_tracker_new(engine, NULL);
        memory.fail_from = memory.calls + turn / 2 + 1;
        memory.fail_until = turn % 2 ? SIZE_MAX : memory.fail_from;
        use_every_call(engine, all, t);
        is_whole = memory.calls < memory.fail_from;
        memory.fail_until = 0;
        assert_int_equal(diag_match_depth(t), 0);
        assert_contains(output->text, "error: m\n");
        assert_contains(summary(t), "declined\n");
    }
    assert_contains(output->text, "A and B undo each other: 2 times");
}

/* False if the allocator jumped. The tracker must then still work. */
static bool runs_to_the_end(diag_engine *in, diag_tracker *all, diag_tracker *t) {
    if (setjmp(landing) != 0)
        return false;
    use_every_call(in, all, t);
    return true;
}

TEST(each_allocation_may_jump_and_nothing_leaks) {
    size_t live = memory.live;
    bool is_whole = false;
    for (size_t turn = 1; !is_whole; turn++) {
        jump_at = 0;
        diag_engine *in =
            diag_engine_new(&(diag_engine_options){.allocator = {jumping_resize, NULL}});
        diag_output_add_text(in, writer_to(output), NULL);
        diag_tracker *all = diag_tracker_new(in, NULL);
        diag_tracker *t = diag_tracker_new(in, &(diag_tracker_options){.remark_missed = true});
        jump_at = turn;
        is_whole = runs_to_the_end(in, all, t);
        jump_at = 0;
        while (diag_match_depth(t) > 0)
            diag_match_end(t, false);
        assert_true(runs_to_the_end(in, all, t));
        assert_contains(summary(all), "never tried: Dead\n");
        diag_engine_free(in);
        assert_int_equal(memory.live, live);
        clear_sink(output);
    }
}

TEST(rewrites_that_are_rolled_back_make_no_cycle) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    change(t, "PQPQPQ", ops);
    change(t, "R", ops + 1);
    for (int round = 0; round < 200; round++) {
        begin(t, "Outer", ops);
        diag_match_changed(t, ops);
        diag_match_changed(t, ops + 1);
        change(t, round % 4 > 0 ? "I" : "", ops);
        diag_match_end(t, diag_match_roll_back(t, ops, "br"));
        assert_string_equal(cycle(t, ops), "");
        assert_string_equal(cycle(t, ops + 1), "");
    }
    change(t, "AA", ops);
    assert_string_equal(cycle(t, ops), "    = note: A keeps applying: 2 times on this operation\n");
}

RUN_TESTS(CASE(a_rollback_is_followed_to_its_root),
          CASE(a_culprit_may_be_erased_changed_or_unknown),
          CASE(a_long_chain_of_rollbacks_keeps_its_root),
          CASE(a_reason_comes_before_silence_and_many_silent_patterns_share_a_line),
          CASE(the_only_reason_is_kept_under_a_crowded_attempt),
          CASE(an_explanation_has_one_budget), CASE(two_checks_on_one_line_are_two_reasons),
          CASE(a_record_is_found_in_any_order_of_patterns),
          CASE(a_made_subject_says_where_it_came_from),
          CASE(an_origin_points_at_what_the_user_wrote),
          CASE(a_long_origin_loses_its_middle_and_survives_a_merge),
          CASE(a_cycle_is_named_without_what_led_to_it), CASE(rewrites_that_end_are_no_cycle),
          CASE(a_cycle_of_any_length_goes_through_new_subjects),
          CASE(a_cycle_may_span_two_subjects), CASE(an_endless_cycle_allocates_nothing),
          CASE(the_summary_names_patterns_that_were_never_tried),
          CASE(all_of_it_stays_inside_the_limit_and_leaves_room_for_reasons),
          CASE(a_helper_with_no_room_leaves_the_subject_alone), CASE(each_allocation_may_fail),
          CASE(each_allocation_may_jump_and_nothing_leaks),
          CASE(rewrites_that_are_rolled_back_make_no_cycle))
