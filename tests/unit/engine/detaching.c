/* Detached reports: what an engine does with one, and what can be added to one. That a detached
 * report renders as its original did is the property test fuzz/detaching.c. */
#include "support.h"

static const diag_rule unused = {.id = "unused", .severity = DIAG_WARNING};
static const diag_style brief = {.format = DIAG_FORMAT_SHORT};

/* Plays a library: returns a detached report at the first `word` of `text`, whose engine is gone.
 */
static diag_report *from_library(const diag_rule *rule, const char *text, const char *word) {
    diag_engine *library = diag_engine_new(NULL);
    diag_source *source = diag_source_borrow(library, "lib.ini", text, strlen(text));
    diag_report *report = diag_report_begin(library, rule, at(source, word), "bad %s", word);
    report = diag_detach(report);
    assert_true(diag_engine_finish(library));
    diag_engine_free(library);
    return report;
}

static const diag_source *source_of_report(const diag_report *report) {
    return diag_loc_source(diag_report_loc(report));
}

static size_t source_count(void) {
    size_t count = 0;
    for (const diag_source *source = NULL; (source = diag_source_next(engine, source)) != NULL;)
        count++;
    return count;
}

TEST(detaching_takes_no_memory_from_the_engine_and_leaves_it_clean) {
    diag_report *report = diag_error(engine, at(source_of("a b"), "b"), "bad");
    size_t calls = memory.calls;
    report = diag_detach(report);
    assert_int_equal(memory.calls, calls);
    assert_ptr_equal(diag_detach(report), report);
    assert_true(diag_engine_finish(engine));
    assert_string_equal(output->text, "");
    diag_engine_reset(engine);
    assert_false(diag_emit(diag_attach(engine, report)));
    assert_string_equal(output->text, "t:1:3: error: bad\n"
                                      "  1 | a b\n"
                                      "    |   ^\n");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1);
}

TEST(what_cannot_be_detached_or_attached_is_inert) {
    diag_configure(engine, "-w");
    diag_report *silenced = diag_detach(diag_warning(engine, diag_nowhere(), "w"));
    diag_report *error = diag_error(engine, diag_nowhere(), "e");
    assert_false(diag_is_live(diag_detach(diag_note(error, diag_nowhere(), "n"))));
    assert_ptr_equal(diag_attach(engine, error), error);
    assert_string_equal(drawn(error, &brief), "error: e\nnote: n\n");
    remake_engine((diag_engine_options){0}, NULL);
    assert_non_null(silenced);
    assert_false(diag_is_live(silenced));
    assert_true(diag_emit(diag_attach(engine, silenced)));
    assert_non_null(diag_detach(NULL));
    assert_false(diag_emit(diag_detach(NULL)));
    assert_non_null(diag_attach(engine, NULL));
    assert_false(diag_emit(diag_attach(NULL, from_library(NULL, "a", "a"))));
    assert_true(diag_engine_finish(engine));
    assert_string_equal(output->text, "");
}

TEST(the_options_of_the_new_engine_apply) {
    remake_engine((diag_engine_options){0}, &brief);
    assert_true(diag_emit(diag_attach(engine, from_library(&unused, "a", "a"))));
    diag_configure(engine, "-Werror=unused");
    diag_report *promoted = diag_attach(engine, from_library(&unused, "b", "b"));
    assert_true(diag_report_is_promoted(promoted));
    assert_true(diag_emit(promoted));
    diag_configure(engine, "-Wno-unused");
    assert_false(diag_is_live(diag_attach(engine, from_library(&unused, "c", "c"))));
    assert_string_equal(output->text,
                        "lib.ini:1:1: warning: bad a [unused]\n"
                        "lib.ini:1:1: error: bad b [unused]\n"
                        "lib.ini:1:1: note: -Werror=unused makes this warning an error\n");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1);
    assert_int_equal(source_count(), 2);
}

TEST(the_error_limit_and_captures_apply) {
    remake_engine((diag_engine_options){.max_errors = 1}, &brief);
    diag_capture *capture = diag_capture_begin(engine);
    diag_emit(diag_attach(engine, from_library(NULL, "a b", "a")));
    diag_attach(engine, from_library(NULL, "a b", "b")); /* diag_engine_finish emits it */
    assert_int_equal(diag_capture_count(capture), 1);
    assert_false(diag_engine_finish(engine));
    assert_contains(output->text, "bad a");
    assert_lacks(output->text, "bad b");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 2);
}

TEST(pragmas_ranges_and_frames_of_the_new_engine_do_not_apply) {
    diag_report *first = diag_attach(engine, from_library(&unused, "a b", "b"));
    diag_loc whole = diag_span(source_of_report(first), 0, 3);
    diag_discard(first);
    assert_true(diag_suppress(engine, "unused", whole));
    assert_true(diag_configure_at(engine, whole, "-Wno-unused"));
    diag_context_enter(engine, diag_nowhere(), "while starting", NULL);
    assert_string_equal(drawn(diag_attach(engine, from_library(&unused, "a b", "b")), &brief),
                        "lib.ini:1:3: warning: bad b [unused]\n");
}

TEST(a_key_from_diag_once_does_not_travel) {
    diag_source *source = source_of("a");
    for (int i = 0; i < 2; i++) {
        diag_report *report = diag_error(engine, at(source, "a"), "bad");
        diag_once(report, "key", 3);
        diag_emit(diag_attach(engine, diag_detach(report)));
    }
    assert_int_equal(diag_count(engine, DIAG_ERROR), 2);
}

TEST(many_errors_from_one_file_keep_one_copy_of_it) {
    const char *text = repeated("bad\n", "key = value\n", 100, "");
    remake_bare_engine((diag_engine_options){0});
    size_t live = 0;
    for (size_t i = 0; i < 10000; i++) {
        diag_discard(diag_attach(engine, from_library(NULL, text, i % 2 ? "bad" : "key")));
        live = i == 10 ? memory.live : live;
    }
    assert_int_equal(source_count(), 1);
    assert_int_equal(memory.live, live);
    diag_engine_reset(engine);
    assert_contains(drawn(diag_attach(engine, from_library(NULL, text, "bad")), NULL), "1 | bad");
    assert_int_equal(source_count(), 1);
}

/* Each variant differs from variant 0 in one thing that a report or an output depends on. */
static diag_report *in_variant_of_source(int variant) {
    diag_engine *library = diag_engine_new(NULL);
    diag_source *outer = diag_source_add(library, variant == 1 ? "other" : "outer", "a b", 3);
    diag_source *source =
        diag_source_add(library, variant == 2 ? "b" : "a", variant == 3 ? "* z" : "* y", 3);
    diag_source_set_includer(source, diag_span(outer, 0, variant == 4 ? 2 : 1));
    diag_source_set_kind(source, variant == 5 ? DIAG_SOURCE_VIRTUAL : DIAG_SOURCE_USER);
    if (variant == 6)
        diag_source_set_version(source, 0);
    diag_source_embed(source, variant == 7 ? 2 : 1, diag_span(outer, variant == 8 ? 2 : 1, 3));
    if (variant == 9)
        diag_source_hide(source, 0, 1);
    diag_report *report = diag_detach(diag_error(library, diag_span(source, 2, 3), "bad"));
    diag_engine_free(library);
    return report;
}

TEST(sources_that_differ_in_anything_are_not_shared) {
    const diag_source *seen[10];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 10; i++) {
            diag_report *report = diag_attach(engine, in_variant_of_source(i));
            const diag_source *source = source_of_report(report);
            for (int k = 0; k < (round == 0 ? i : 10); k++)
                assert_int_equal(seen[k] == source, k == i);
            seen[i] = source;
            diag_discard(report);
        }
    }
}

TEST(a_relative_name_counts_from_the_new_root) {
    sink *lsp = new_sink();
    remake_bare_engine((diag_engine_options){.source_root = "/etc"});
    diag_output_add_lsp(engine, writer_to(lsp), DIAG_UNIT_UTF16);
    diag_emit(diag_attach(engine, from_library(NULL, "a", "a")));
    diag_engine_finish(engine);
    assert_contains(lsp->text, "file:///etc/lib.ini");
}

TEST(a_detached_cause_is_attached_whatever_the_allocators) {
    diag_configure(engine, "-Wno-unused");
    diag_report *report = diag_error(engine, diag_nowhere(), "cannot start");
    diag_cause(report, from_library(NULL, "a b", "b"));
    diag_cause(report, from_library(&unused, "a b", "a"));
    diag_emit(report);
    assert_string_equal(output->text, "error: cannot start\n"
                                      "lib.ini:1:3: note: caused by: bad b\n"
                                      "  1 | a b\n"
                                      "    |   ^\n");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1);
}

TEST(an_inert_report_does_not_swallow_a_detached_error) {
    remake_engine((diag_engine_options){0}, &brief);
    diag_configure(engine, "-w");
    diag_cause(diag_warning(engine, diag_nowhere(), "w"), from_library(NULL, "a", "a"));
    assert_string_equal(output->text, "lib.ini:1:1: error: bad a\n");
}

TEST(what_is_added_to_a_detached_report_outlives_its_engine_too) {
    diag_report *report = from_library(NULL, "a b", "b");
    diag_source *source = source_of("one two three four");
    diag_report *note = diag_note(report, at(source, "one"), "note");
    diag_label(note, at(source, "two"), "label");
    diag_fix_replace(diag_fix_add(note, DIAG_FIX_SAFE, "fix"), at(source, "one"), "1", 1);
    diag_cause(report, diag_error(engine, at(source, "three"), "ordinary"));
    diag_cause(report, from_library(&unused, "a b", "a"));
    diag_capture *capture = diag_capture_begin(engine);
    diag_fail(engine, at(source, "four"), "captured");
    diag_capture_as_causes(capture, report);
    diag_cause(note, report); /* a cycle */
    assert_true(diag_engine_finish(engine));
    diag_engine_free(engine);
    engine = NULL;
    assert_int_equal(memory.live, 0);
    assert_string_equal(drawn(report, NULL), "lib.ini:1:3: error: bad b\n"
                                             "  1 | a b\n"
                                             "    |   ^\n"
                                             "t:1:1: note: note\n"
                                             "  1 | one two three four\n"
                                             "    | ^^^ --- label\n"
                                             "    = help: fix: '1'\n"
                                             "t:1:9: note: caused by: ordinary\n"
                                             "  1 | one two three four\n"
                                             "    |         ^^^^^\n"
                                             "lib.ini:1:1: note: caused by: bad a [unused]\n"
                                             "  1 | a b\n"
                                             "    | ^\n"
                                             "t:1:15: note: caused by: captured\n"
                                             "  1 | one two three four\n"
                                             "    |               ^^^^\n");
}

TEST(additions_go_before_the_context_frames) {
    diag_context_enter(engine, diag_nowhere(), "in section", "a");
    diag_report *report = diag_error(engine, diag_nowhere(), "bad");
    diag_append(report, " key", 4); /* leaves free bytes after the message */
    diag_help(report, "first");
    report = diag_detach(report);
    diag_append_printf(report, " '%s'", "abc");
    diag_help(report, "second");
    assert_string_equal(drawn(report, &brief), "error: bad key 'abc'\n"
                                               "help: first\n"
                                               "help: second\n"
                                               "note: in section 'a'\n");
}

TEST(json_lines_has_the_same_values_after_a_round_trip) {
    static const char *const names[] = {"host", "port"};
    sink *json = new_sink();
    diag_output_add_json(engine, writer_to(json));
    diag_loc word = at(source_of("prot"), "prot");
    for (int i = 0; i < 2; i++) {
        diag_report *report = diag_error(engine, word, "bad");
        diag_note(report, diag_loc_expanded(engine, word, word, "M", 1), "note");
        diag_allowed(report, "keys", "prot", 4, names, 2);
        diag_emit(i == 0 ? report : diag_attach(engine, diag_detach(report)));
    }
    assert_int_equal(occurrences(json->text, "\n"), 2);
    assert_memory_equal(json->text, json->text + json->size / 2, json->size / 2);
}

TEST(a_deep_chain_of_causes_needs_no_stack) {
    diag_report *report = diag_error(engine, diag_nowhere(), "root cause");
    for (int i = 0; i < 50000; i++) {
        diag_report *outer = diag_error(engine, diag_nowhere(), "outer");
        diag_cause(outer, report);
        report = outer;
    }
    assert_contains(drawn(diag_attach(engine, diag_detach(report)), &brief), "root cause");
}

/* Captures a report whose fix replaces "prot", after a trip through diag_detach. */
static const diag_source *capture_fixable(diag_source *source) {
    diag_report *report = diag_warning(engine, at(source, "prot"), "typo");
    diag_fix_replace(diag_fix_add(report, DIAG_FIX_SAFE, "fix"), at(source, "prot"), "port", 4);
    report = diag_attach(engine, diag_detach(report));
    const diag_source *copy = source_of_report(report);
    diag_emit(report);
    return copy;
}

TEST(an_attached_fix_applies_to_the_file) {
    diag_capture *capture = diag_capture_begin(engine);
    diag_source *source = source_of("prot = 1\n");
    capture_fixable(source);
    assert_int_equal(diag_apply_fixes(capture, source, DIAG_FIX_SAFE, writer_to(output)), 1);
    assert_string_equal(output->text, "port = 1\n");
}

TEST(a_copy_stays_masked_but_its_fixes_keep_the_real_text) {
    diag_capture *capture = diag_capture_begin(engine);
    diag_source *source = source_of("prot = hunter2\r\n");
    assert_true(diag_source_hide(source, 7, 14));
    const diag_source *copy = capture_fixable(source);
    assert_contains(diag_capture_text(capture, NULL), "prot = *******");
    assert_lacks(diag_capture_text(capture, NULL), "hunter");
    assert_int_equal(diag_apply_fixes(capture, copy, DIAG_FIX_SAFE, writer_to(output)), 1);
    assert_string_equal(output->text, "port = hunter2\r\n");
}

TEST(a_secret_in_any_script_keeps_the_columns_after_it) {
    static const char *const secrets[] = {"s\xC3\xA9same",
                                          "e\xCC\x81",
                                          "\xE6\xBC\xA2\xE2\x82\xAC",
                                          "\xF0\x9F\x91\xA9\xE2\x80\x8D\xF0\x9F\x92\xBB",
                                          "\xF0\x9D\x90\x80",
                                          "a\tb\x1B\xFF\xE2\x80\xA8"};
    for (size_t i = 0; i < COUNT_OF(secrets); i++) {
        diag_source *source = source_of(repeated("k ", secrets[i], 1, " x"));
        assert_true(diag_source_hide(source, 2, 2 + strlen(secrets[i])));
        diag_report *report = diag_detach(diag_error(engine, at(source, "x"), "bad"));
        for (int unit = DIAG_UNIT_BYTE; unit <= DIAG_UNIT_CELL; unit++)
            assert_int_equal(diag_loc_start(diag_report_loc(report), (diag_unit)unit).column,
                             diag_loc_start(at(source, "x"), (diag_unit)unit).column);
        assert_contains(drawn(report, NULL), "k ***");
    }
}

TEST(a_source_that_could_not_be_masked_is_never_quoted) {
    diag_source *source = source_of(repeated("hunter2", "\n", 20000, ""));
    memory.fail_from = memory.fail_until = memory.calls + 1;
    assert_false(diag_source_hide(source, 0, 2));
    diag_report *report = diag_detach(diag_error(engine, at(source, "2"), "bad"));
    assert_string_equal(drawn(report, NULL), "t:1:7: error: bad\n");
}

TEST(edits_follow_the_order_of_the_shared_sources) {
    diag_loc first = at(diag_source_add(engine, "<stdin>", "a", 1), "a");
    diag_loc second = at(diag_source_add(engine, "<stdin>", "b", 1), "b");
    diag_discard(diag_attach(engine, diag_detach(diag_error(engine, second, "copied first"))));
    diag_report *report = diag_error(engine, first, "bad");
    diag_fix *fix = diag_fix_add(report, DIAG_FIX_SAFE, "fix");
    diag_fix_replace(fix, first, "A", 1);
    diag_fix_replace(fix, second, "B", 1);
    report = diag_attach(engine, diag_detach(report));
    assert_string_equal(diag_fix_edit(diag_report_next_fix(report, NULL), 0)->text, "B");
    diag_discard(report);
}

TEST(a_deep_expansion_can_be_expanded_further_after_a_round_trip) {
    diag_loc word = at(source_of("a"), "a");
    diag_loc locs[2] = {word};
    for (size_t i = 0; i < 300; i++)
        locs[0] = diag_loc_expanded(engine, word, locs[0], "MACRO", 1 + i % 5);
    diag_report *report = diag_attach(engine, diag_detach(diag_error(engine, locs[0], "bad")));
    locs[1] = diag_report_loc(report);
    diag_discard(report);
    for (size_t i = 0; i < 2; i++) {
        size_t nodes = 0;
        report = diag_error(engine, diag_loc_expanded(engine, word, locs[i], "N", 1), "bad");
        for (const diag_report *node = report; node; node = diag_report_next(report, node))
            nodes++;
        assert_int_equal(nodes, 1 + 128);
        diag_discard(report);
    }
}

TEST(secrets_that_are_hidden_between_errors_need_no_further_copy) {
    diag_engine *library = diag_engine_new(NULL);
    diag_source *source = diag_source_borrow(library, "lib.ini", "a=1 b=2 c=3", 11);
    diag_report *oldest = NULL;
    for (size_t key = 0; key < 11; key += 4) {
        assert_true(diag_source_hide(source, key + 2, key + 3));
        diag_loc loc = diag_span(source, key, key + 1);
        oldest = oldest ? oldest : diag_detach(diag_error(library, loc, "oldest"));
        diag_emit(diag_attach(engine, diag_detach(diag_error(library, loc, "bad"))));
    }
    diag_engine_free(library);
    assert_int_equal(source_count(), 1);
    assert_contains(output->text, "| a=* b=2 c=3\n");
    assert_contains(output->text, "| a=* b=* c=*\n");

    /* A report that hides less must not uncover anything in the shared copy. */
    const diag_source *shared = diag_source_next(engine, NULL);
    diag_discard(diag_attach(engine, oldest));
    assert_contains(drawn(diag_error(engine, at(shared, "a"), "bad"), NULL), "| a=* b=* c=*\n");
}

TEST(a_label_that_is_added_after_more_was_hidden_shares_the_snippet) {
    diag_source *source = source_of("a=1 b=2");
    assert_true(diag_source_hide(source, 2, 3));
    diag_report *report = diag_detach(diag_error(engine, at(source, "a"), "bad"));
    assert_true(diag_source_hide(source, 6, 7));
    diag_label(report, at(source, "b"), "here");
    diag_emit(diag_attach(engine, report));
    assert_string_equal(output->text, "t:1:1: error: bad\n"
                                      "  1 | a=* b=*\n"
                                      "    | ^   - here\n");
}

static jmp_buf after_fatal;

static void leave_fatal(void *context) {
    (void)context;
    longjmp(after_fatal, 1);
}

TEST(an_attached_inert_report_can_end_the_run_of_its_engine) {
    remake_engine((diag_engine_options){.on_fatal = leave_fatal}, NULL);
    diag_report *inert = diag_detach(diag_warning(NULL, diag_nowhere(), "suppressed"));
    assert_true(diag_emit(diag_attach(engine, inert)));
    assert_false(diag_emit(diag_attach(engine, diag_detach(NULL))));
    if (setjmp(after_fatal) == 0)
        diag_emit_fatal(diag_attach(engine, inert));
    assert_string_equal(output->text, "fatal error: cannot continue\n");
}

/* A location keeps its first 128 steps in a list, and its last step separately. */
TEST(a_copied_location_keeps_the_last_step_of_a_long_chain) {
    diag_loc word = at(source_of("a"), "a");
    for (size_t steps = 127; steps <= 130; steps++) {
        diag_loc loc = word;
        for (size_t i = 1; i <= steps; i++)
            loc = diag_loc_via(engine, loc, word, "%s", i == steps ? "last step" : "step");
        diag_report *report = diag_attach(engine, diag_detach(diag_error(engine, loc, "bad")));
        diag_loc copy = diag_report_loc(report);
        diag_discard(report);
        assert_contains(drawn(diag_error(engine, copy, "bad"), &brief), "note: last step\n");
    }
}

TEST(a_detached_report_keeps_the_source_root_of_its_engine) {
    remake_engine((diag_engine_options){.source_root = "/repo"}, NULL);
    diag_loc loc = at(diag_source_add(engine, "/repo/src/a.c", "x", 1), "x");
    diag_style style = {.format = DIAG_FORMAT_SHORT, .layout = DIAG_LAYOUT_LATEST};
    assert_string_equal(drawn(diag_detach(diag_error(engine, loc, "bad")), &style),
                        "src/a.c:1:1: error: bad\n");
}

TEST(a_promoted_warning_is_written_even_if_it_cannot_be_copied) {
    diag_configure(engine, "-Werror=unused");
    diag_report *warning = from_library(&unused, repeated("a", "\n", 20000, ""), "a");
    memory.fail_from = memory.calls + 1;
    memory.fail_until = SIZE_MAX;
    assert_false(diag_is_live(diag_attach(engine, warning)));
    assert_string_equal(output->text, "error: lib.ini:1: bad a [unused]\n");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1);
}

RUN_TESTS(CASE(edits_follow_the_order_of_the_shared_sources),
          CASE(a_deep_expansion_can_be_expanded_further_after_a_round_trip),
          CASE(detaching_takes_no_memory_from_the_engine_and_leaves_it_clean),
          CASE(what_cannot_be_detached_or_attached_is_inert),
          CASE(the_options_of_the_new_engine_apply), CASE(the_error_limit_and_captures_apply),
          CASE(pragmas_ranges_and_frames_of_the_new_engine_do_not_apply),
          CASE(a_key_from_diag_once_does_not_travel),
          CASE(many_errors_from_one_file_keep_one_copy_of_it),
          CASE(sources_that_differ_in_anything_are_not_shared),
          CASE(a_relative_name_counts_from_the_new_root),
          CASE(a_detached_cause_is_attached_whatever_the_allocators),
          CASE(an_inert_report_does_not_swallow_a_detached_error),
          CASE(what_is_added_to_a_detached_report_outlives_its_engine_too),
          CASE(additions_go_before_the_context_frames),
          CASE(json_lines_has_the_same_values_after_a_round_trip),
          CASE(a_deep_chain_of_causes_needs_no_stack), CASE(an_attached_fix_applies_to_the_file),
          CASE(a_copy_stays_masked_but_its_fixes_keep_the_real_text),
          CASE(a_secret_in_any_script_keeps_the_columns_after_it),
          CASE(a_source_that_could_not_be_masked_is_never_quoted),
          CASE(secrets_that_are_hidden_between_errors_need_no_further_copy),
          CASE(a_label_that_is_added_after_more_was_hidden_shares_the_snippet),
          CASE(an_attached_inert_report_can_end_the_run_of_its_engine),
          CASE(a_copied_location_keeps_the_last_step_of_a_long_chain),
          CASE(a_detached_report_keeps_the_source_root_of_its_engine),
          CASE(a_promoted_warning_is_written_even_if_it_cannot_be_copied))
