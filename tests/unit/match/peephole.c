/* What a peephole pass needs of the tracker: patterns for other opcodes, rewrites in place, and
 * rewrites that change a neighbouring instruction. */
#include "support.h"

static char ops[5000];

static void begin(diag_tracker *t, const char *pattern, const void *subject) {
    diag_match_begin(t, pattern, subject, diag_nowhere());
}

static void miss(diag_tracker *t, const char *pattern, const void *subject, diag_loc loc) {
    diag_match_begin(t, pattern, subject, loc);
    diag_match_end(t, diag_match_decline(t, NULL, diag_nowhere(), "no"));
}

static void skip_pattern(diag_tracker *t, const char *pattern, const void *subject) {
    begin(t, pattern, subject);
    assert_false(diag_match_end(t, diag_match_skip(t)));
}

/* A NULL `changed` is a driver that does not report its changes. */
static void apply(diag_tracker *t, const char *pattern, const void *subject, const void *changed) {
    begin(t, pattern, subject);
    if (changed)
        diag_match_changed(t, changed);
    diag_match_end(t, true);
}

static const char *notes_of(diag_report *report) {
    return drawn(report, NULL) + strlen("error: m\n");
}

static const char *explanation(const diag_tracker *t, const void *subject) {
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_match_explain(t, subject, r);
    return notes_of(r);
}

static const char *first_line(const diag_tracker *t) {
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_match_explain_line(t, NULL, 1, r);
    return notes_of(r);
}

/* ---- Skipping ---- */

TEST(a_skip_is_counted_but_neither_listed_nor_remarked_on) {
    assert_false(diag_match_skip(NULL));
    for (int count_only = 0; count_only < 2; count_only++) {
        diag_tracker *t = diag_tracker_new(
            engine, &(diag_tracker_options){.count_only = count_only, .remark_missed = true});
        assert_false(diag_match_skip(t));
        assert_null(diag_match_pattern_at(t, 0));
        skip_pattern(t, "AddZero", &ops[0]);
        skip_pattern(t, "AddZero", &ops[1]);
        sink *to = new_sink();
        diag_match_summary(t, writer_to(to));
        assert_string_equal(to->text, "pattern     tried   applied  declined\n"
                                      "AddZero         2         0         2\n"
                                      "    2 x not applicable\n"
                                      "never applied: AddZero\n");
        assert_null(diag_match_reason(t, "AddZero", ops));
        assert_string_equal(output->text, "");
    }
}

TEST(a_subject_that_was_only_skipped_is_not_called_untried) {
    diag_tracker *all = diag_tracker_new(engine, NULL);
    diag_tracker *t = diag_tracker_new(engine, NULL);
    miss(t, "AddZero", ops, at(source_of("add"), "add"));
    skip_pattern(t, "AddZero", ops);
    diag_tracker_merge(all, t);
    assert_string_equal(
        explanation(all, ops),
        "    = note: every pattern that was tried is for another kind of subject\n");
    assert_contains(first_line(t), "none was applicable, or one applied\n");

    diag_match_begin(t, "Fold", ops, diag_nowhere());
    diag_match_end(t, true);
    assert_contains(explanation(t, ops), "since it last changed, every pattern that was tried");
}

TEST(a_skip_removes_the_earlier_decline_wherever_it_is_in_the_list) {
    static const char *const names[] = {"A", "B", "C"};
    static const char *const expected[] = {"BCA", "ACB", "ABC"};
    for (size_t skipped = 0; skipped < 3; skipped++) {
        diag_tracker *t = diag_tracker_new(engine, NULL);
        for (size_t i = 0; i < 3; i++)
            miss(t, names[i], ops, diag_nowhere());
        skip_pattern(t, names[skipped], ops);
        assert_int_equal(occurrences(explanation(t, ops), "declined"), 2);
        assert_null(diag_match_reason(t, names[skipped], ops));
        miss(t, names[skipped], ops, diag_nowhere());
        const char *text = explanation(t, ops);
        for (size_t i = 0; i < 3; i++, text = strchr(text, '\n') + 1)
            assert_int_equal(text[strlen("    = note: ")], expected[skipped][i]);
    }
}

TEST(a_skipped_helper_leaves_only_its_outer_attempt) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    miss(t, "Helper", ops, diag_nowhere());
    begin(t, "Outer", ops);
    miss(t, "Other", ops, diag_nowhere());
    miss(t, "Helper", ops, diag_nowhere());
    skip_pattern(t, "Helper", ops);
    diag_match_end(t, false);
    assert_string_equal(explanation(t, ops), "    = note: Helper declined: no\n"
                                             "    = note: Outer declined and gave no reason\n"
                                             "      = note: Other declined: no\n");
}

TEST(the_last_of_a_skip_and_a_decline_counts) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    begin(t, "A", ops);
    diag_match_end(t, diag_match_skip(t) || DIAG_DECLINE(t, "too wide"));
    begin(t, "B", ops);
    diag_match_end(t, DIAG_DECLINE(t, "too wide") || diag_match_skip(t));
    assert_string_equal(diag_match_reason(t, "A", ops), "too wide");
    assert_null(diag_match_reason(t, "B", ops));
}

/* ---- Subjects that were rewritten ---- */

TEST(a_rewritten_subject_names_its_last_rewriter) {
    diag_loc loc = at(source_of("mul 8"), "mul 8");
    const void *const tried_and_changed[][2] = {{ops, ops}, {ops, NULL}, {ops + 1, ops}};
    for (size_t i = 0; i < COUNT_OF(tried_and_changed); i++) {
        diag_tracker *all = diag_tracker_new(engine, NULL);
        diag_tracker *t = diag_tracker_new(engine, NULL);
        apply(t, "Earlier", ops, ops);
        apply(t, "MulToShift", tried_and_changed[i][0], tried_and_changed[i][1]);
        miss(t, "AddZero", ops, loc);
        diag_tracker_merge(all, t);
        assert_contains(first_line(t),
                        "MulToShift rewrote this, and no pattern applied after that");
        assert_string_equal(first_line(all), first_line(t));
        diag_match_forget(t, ops);
        miss(t, "AddZero", ops, loc);
        assert_contains(first_line(t), "no pattern applied to this\n");
    }
}

TEST(a_new_subject_or_an_undone_change_is_no_rewrite) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    diag_loc loc = at(source_of("mul 8"), "mul 8");
    apply(t, "OnTheOldSubject", &ops[0], &ops[0]);
    begin(t, "Makes", &ops[2]);
    diag_match_made(t, &ops[0], "op");
    diag_match_changed(t, &ops[0]);
    diag_match_end(t, true);
    begin(t, "Undone", &ops[3]);
    diag_match_changed(t, &ops[1]);
    diag_match_end(t, diag_match_roll_back(t, NULL, NULL));
    miss(t, "AddZero", &ops[0], loc);
    miss(t, "AddZero", &ops[1], loc);
    assert_int_equal(occurrences(first_line(t), "no pattern applied to this\n"), 2);
}

TEST(remembering_rewriters_leaves_room_for_reasons) {
    diag_tracker *t = diag_tracker_new(engine, &(diag_tracker_options){.memory_limit = 1 << 18});
    for (size_t i = 0; i < sizeof ops; i++)
        apply(t, "Lower", &ops[i], NULL);
    for (size_t i = 0; i < 400; i++)
        miss(t, "AddZero", &ops[i], diag_nowhere());
    miss(t, "AddZero", &ops[4999], at(source_of("add"), "add"));
    assert_int_equal(diag_match_dropped(t), 0);
    assert_contains(first_line(t), "no pattern applied to this since it last changed\n");
}

/* ---- Cycles through side effects ---- */

TEST(a_cycle_is_found_whichever_subjects_its_patterns_are_tried_on) {
    const char *target = &ops[0];
    const char *const tried_on[][2] = {
        {ops + 1, ops + 1}, {ops + 1, ops + 2}, {ops + 1, target}, {target, NULL}};
    for (size_t i = 0; i < COUNT_OF(tried_on); i++) {
        diag_tracker *t = diag_tracker_new(engine, NULL);
        size_t calls = 0;
        for (int round = 0; round < 5000; round++) {
            calls = round == 500 ? memory.calls : calls;
            begin(t, "Widen", tried_on[i][0]);
            diag_match_changed(t, target);
            diag_match_changed(t, tried_on[i][0]);
            diag_match_changed(t, target);
            diag_match_end(t, true);
            apply(t, "Narrow", tried_on[i][1], target);
        }
        assert_int_equal(memory.calls, calls);
        diag_report *r = diag_error(engine, diag_nowhere(), "m");
        diag_match_explain_cycle(t, target, r);
        assert_string_equal(
            notes_of(r),
            "    = note: Widen and Narrow undo each other: 5000 times on this operation\n");
    }
}

TEST(a_cycle_is_found_through_a_new_temporary_in_each_round) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    for (size_t i = 1; i <= 20; i++) {
        begin(t, "InsertCast", ops);
        diag_match_made(t, &ops[i], "user");
        diag_match_changed(t, ops);
        diag_match_end(t, true);
        apply(t, "FoldCast", &ops[i], ops);
    }
    assert_int_equal(diag_match_explain_cycle(t, ops, NULL), 20);
}

TEST(side_effects_from_different_subjects_are_no_cycle) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    for (size_t i = 1; i < 50; i++)
        apply(t, "FoldOperand", &ops[i], ops);
    assert_int_equal(diag_match_explain_cycle(t, ops, NULL), 0);
    /* A chain in which each instruction changes the next, and then itself. */
    for (size_t i = 100; i < 150; i++) {
        apply(t, "Propagate", &ops[i], &ops[i + 1]);
        apply(t, "Fold", &ops[i + 1], &ops[i + 1]);
    }
    assert_int_equal(diag_match_explain_cycle(t, &ops[150], NULL), 0);
}

TEST(side_effects_that_are_rolled_back_are_no_cycle) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    for (int round = 0; round < 10; round++) {
        begin(t, "Widen", &ops[0]);
        diag_match_changed(t, &ops[1]);
        diag_match_changed(t, &ops[2]);
        diag_match_end(t, diag_match_roll_back(t, NULL, NULL));
    }
    assert_int_equal(diag_match_explain_cycle(t, &ops[1], NULL), 0);
    assert_int_equal(diag_match_explain_cycle(t, &ops[2], NULL), 0);
}

/* ---- Choosing lines ---- */

TEST(each_choice_of_lines_frees_the_last) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    assert_true(diag_tracker_keep_lines(t, "t", 1, 1));
    size_t live = memory.live;
    for (uint32_t i = 0; i < 10000; i++)
        assert_true(diag_tracker_keep_lines(t, i % 3 ? "another/file" : NULL, i, i));
    assert_true(diag_tracker_keep_lines(t, "t", 1, 1));
    assert_int_equal(memory.live, live);
    memory.fail_from = memory.fail_until = memory.calls + 1;
    assert_false(diag_tracker_keep_lines(t, "other", 2, 2));
    miss(t, "AddZero", ops, at(source_of("add"), "add"));
    assert_string_equal(diag_match_reason(t, "AddZero", ops), "no");
}

TEST(only_the_chosen_lines_and_the_attempts_inside_them_keep_text) {
    diag_tracker *t = diag_tracker_new(engine, NULL);
    diag_source *s = source_of("a\nb\nc\n");
    diag_tracker_keep_lines(t, NULL, 2, 2);
    miss(t, "Before", &ops[0], at(s, "a"));
    miss(t, "After", &ops[2], at(s, "c"));
    diag_match_begin(t, "Chosen", &ops[1], at(s, "b"));
    miss(t, "Inner", &ops[3], at(s, "c"));
    diag_match_end(t, false);
    assert_null(diag_match_reason(t, "Before", &ops[0]));
    assert_null(diag_match_reason(t, "After", &ops[2]));
    assert_contains(explanation(t, &ops[1]), "Inner declined: no");
}

TEST(a_file_is_chosen_by_whole_components_after_either_slash) {
    static const char *const names[] = {"src/a.ir", "src\\a.ir", "src/aa.ir"};
    diag_tracker *t = diag_tracker_new(engine, NULL);
    diag_tracker_keep_lines(t, "a.ir", 1, 1);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        miss(t, "P", &ops[i], at(diag_source_add(engine, names[i], "a", 1), "a"));
        assert_int_equal(diag_match_reason(t, "P", &ops[i]) != NULL, i < 2);
    }
}

RUN_TESTS(CASE(a_file_is_chosen_by_whole_components_after_either_slash),
          CASE(only_the_chosen_lines_and_the_attempts_inside_them_keep_text),
          CASE(a_skip_is_counted_but_neither_listed_nor_remarked_on),
          CASE(a_subject_that_was_only_skipped_is_not_called_untried),
          CASE(a_skip_removes_the_earlier_decline_wherever_it_is_in_the_list),
          CASE(a_skipped_helper_leaves_only_its_outer_attempt),
          CASE(the_last_of_a_skip_and_a_decline_counts),
          CASE(a_rewritten_subject_names_its_last_rewriter),
          CASE(a_new_subject_or_an_undone_change_is_no_rewrite),
          CASE(remembering_rewriters_leaves_room_for_reasons),
          CASE(a_cycle_is_found_whichever_subjects_its_patterns_are_tried_on),
          CASE(a_cycle_is_found_through_a_new_temporary_in_each_round),
          CASE(side_effects_from_different_subjects_are_no_cycle),
          CASE(side_effects_that_are_rolled_back_are_no_cycle),
          CASE(each_choice_of_lines_frees_the_last))
