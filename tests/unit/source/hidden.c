/* diag_source_hide, in each layer that reads a source's text. */
#include "support.h"

static const char *const names[] = {"hunter", "other"};

static diag_source *with_secret(const char *text, const char *secret) {
    diag_source *source = source_of(text);
    diag_loc loc = at(source, secret);
    assert_true(diag_source_hide(source, loc.start, loc.end));
    return source;
}

static diag_report *with_fix(diag_loc loc, const char *text) {
    diag_report *r = diag_error(engine, loc, "bad");
    diag_fix_replace(diag_fix_add(r, DIAG_FIX_SAFE, "fix it"), loc, text, strlen(text));
    return r;
}

/* Returns whether a fix that replaces `loc` with `text` survives. */
static bool keeps_fix(diag_loc loc, const char *text) {
    diag_report *r = with_fix(loc, text);
    bool is_kept = diag_report_next_fix(r, NULL) != NULL;
    diag_discard(r);
    return is_kept;
}

static sink *json_output(void) {
    sink *json = new_sink();
    assert_true(diag_output_add_json(engine, writer_to(json)));
    return json;
}

TEST(an_excerpt_shows_stars_and_keeps_its_lines) {
    diag_source *source = with_secret("key = ab\r\ncd; x\n", "ab\r\ncd");
    diag_report *r = diag_error(engine, at(source, "x"), "bad");
    diag_label(r, at(source, "key"), "here");
    assert_string_equal(drawn(r, NULL), "t:2:5: error: bad\n"
                                        "  1 | key = **\n"
                                        "    | --- here\n"
                                        "  2 | **; x\n"
                                        "    |     ^\n");
}

TEST(positions_are_those_of_the_real_text) {
    const char *secret = "\t\xF0\x9F\x94\x91\xE5\x90\x8D";
    for (size_t count = 1; count < 200; count += 99) { /* a short line, and two with milestones */
        const char *text = repeated("k=", secret, count, " x");
        diag_loc open = at(source_of(text), "x");
        diag_source *source = with_secret(text, repeated("", secret, count, ""));
        for (diag_unit unit = DIAG_UNIT_BYTE; unit <= DIAG_UNIT_CELL; unit++) {
            uint32_t column = diag_loc_start(open, unit).column;
            assert_int_equal(diag_loc_start(at(source, "x"), unit).column, column);
            assert_int_equal(diag_loc_at(source, 1, column, unit).start, open.start);
        }
    }
}

TEST(a_bad_span_is_repaired_and_borrowed_text_is_not_written_to) {
    static const char text[] = "a=\xC3\xA9z";
    diag_source *source = diag_source_borrow(engine, "t", text, strlen(text));
    assert_true(diag_source_hide(source, SIZE_MAX, 3));
    assert_contains(drawn(diag_error(engine, at(source, "a"), "bad"), NULL), "| a=***\n");
    assert_ptr_equal(diag_source_text(source), text);
    assert_false(diag_source_hide(NULL, 0, 1));
    assert_true(diag_source_hide(diag_source_named(engine, "n"), 0, 1));
}

TEST(only_a_fix_that_replaces_hidden_bytes_with_text_is_dropped) {
    diag_source *source = with_secret("k=ab*d;", "ab*d");
    diag_loc secret = at(source, "ab*d");
    assert_false(keeps_fix(secret, "\"ab*d\""));
    assert_false(keeps_fix(at(source, "=a"), "x"));
    assert_false(keeps_fix(at(source, "*"), "x"));
    assert_true(keeps_fix(secret, ""));
    assert_true(keeps_fix(diag_span(source, secret.start, secret.start), "\""));
    assert_true(keeps_fix(at(source, "="), ":"));
    assert_true(keeps_fix(at(source, ";"), ","));
}

TEST(a_report_that_was_begun_earlier_is_masked_too) {
    diag_source *source = source_of("k = hunter2");
    diag_report *r = with_fix(at(source, "hunter2"), "'hunter2'");
    assert_non_null(diag_report_next_fix(r, NULL));
    assert_true(diag_source_hide(source, 4, 11));
    assert_null(diag_report_next_fix(r, NULL));
    assert_lacks(drawn(r, NULL), "hunter");
}

TEST(the_rows_of_a_fix_are_masked_but_the_fixed_file_and_the_diff_are_not) {
    diag_source *source = with_secret("a = hunter2\nb = hunter2, c = hunter2\n", "hunter2");
    assert_true(diag_source_hide(source, 16, 23) && diag_source_hide(source, 29, 36));
    diag_capture *capture = diag_capture_begin(engine);
    diag_emit(with_fix(at(source, ", "), "; "));
    assert_contains(diag_capture_text(capture, NULL), "b = *******; c = *******\n");
    sink *fixed = new_sink();
    assert_int_equal(diag_apply_fixes(capture, source, DIAG_FIX_SAFE, writer_to(fixed)), 1);
    assert_string_equal(fixed->text, "a = hunter2\nb = hunter2; c = hunter2\n");
    sink *diff = new_sink();
    assert_int_equal(diag_diff_fixes(capture, source, DIAG_FIX_SAFE, writer_to(diff)), 1);
    assert_contains(diff->text, " a = hunter2\n-b = hunter2, c = hunter2\n"
                                "+b = hunter2; c = hunter2\n");
    diag_capture_drop(capture);
}

TEST(no_guess_is_made_at_a_hidden_location) {
    sink *json = json_output();
    diag_source *source = with_secret("k = hunter2", "hunter2");
    diag_loc locs[3] = {at(source, "hunter2"), diag_span(source, 4, 4), diag_loc_line(source, 1)};
    for (size_t i = 0; i < COUNT_OF(locs); i++) {
        diag_report *r = diag_error(engine, locs[i], "bad");
        diag_allowed(r, "values", "hunter2", 7, names, COUNT_OF(names));
        diag_emit(r);
    }
    assert_int_equal(occurrences(output->text, "allowed values: hunter, other\n"), 3);
    assert_lacks(output->text, "did you mean");
    assert_lacks(json->text, "typed");
}

TEST(a_long_list_does_not_tell_which_names_are_near_the_secret) {
    static const char *const many[] = {"a", "b", "c", "d", "e", "f",     "g",
                                       "h", "i", "j", "k", "l", "hunter"};
    diag_loc secret = at(with_secret("k = hunter2", "hunter2"), "hunter2");
    diag_report *r = diag_error(engine, secret, "bad");
    diag_allowed(r, "values", "hunter2", 7, many, COUNT_OF(many));
    assert_contains(drawn(r, NULL), "values: a, b, c, d, e, f, g, h, i, j, k, l, and 1 more\n");

    diag_suggester suggester;
    diag_suggester_begin(&suggester, "hunter2", 7);
    for (size_t i = 0; i < COUNT_OF(many); i++)
        diag_suggester_offer(&suggester, many[i], strlen(many[i]));
    r = diag_error(engine, secret, "bad");
    diag_suggester_report(&suggester, r, "values");
    const char *text = drawn(r, NULL);
    assert_contains(text, "note: 13 values are allowed here\n");
    assert_lacks(text, "hunter");
}

TEST(a_guess_is_still_made_beside_a_secret) {
    diag_report *r = diag_error(engine, at(with_secret("othre=pw", "pw"), "othre"), "bad");
    diag_allowed(r, NULL, "othre", 5, names, COUNT_OF(names));
    assert_contains(drawn(r, NULL), "did you mean 'other'?");
}

TEST(a_syntax_error_masks_what_it_found) {
    sink *json = json_output();
    diag_wanted wanted = {0};
    diag_want(&wanted, 0, "'hunter'");
    diag_loc secret = at(with_secret("k hunter2", "hunter2"), "hunter2");
    diag_emit(diag_wanted_error(engine, &wanted, secret, "hunter2", 7));
    assert_string_equal(output->text, "t:1:3: error: expected 'hunter', found '*******'\n"
                                      "  1 | k *******\n"
                                      "    |   ^^^^^^^\n");
    assert_lacks(json->text, "hunter2");
}

TEST(an_expectation_matches_the_real_text_but_does_not_show_it) {
    diag_capture *capture = diag_capture_begin(engine);
    diag_fail(engine, at(with_secret("k = hunter2", "hunter2"), "hunter2"), "bad");
    assert_true(diag_capture_expect_report(capture, &(diag_expectation){.underlined = "hunter2"}));
    assert_false(diag_capture_expect_report(capture, &(diag_expectation){.underlined = "*******"}));
    assert_false(diag_capture_expect_report(capture, &(diag_expectation){.underlined = "k"}));
    assert_contains(output->text, "underlined text");
    assert_lacks(output->text, "hunter");
    diag_capture_drop(capture);
}

TEST(two_different_secrets_do_not_make_duplicates) {
    remake_engine((diag_engine_options){.deduplicate = true}, NULL);
    diag_fail(engine, diag_span(with_secret("k=ab", "ab"), 2, 4), "bad");
    diag_fail(engine, diag_span(with_secret("k=cd", "cd"), 2, 4), "bad");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 2);
}

TEST(an_attached_report_does_not_share_an_unmasked_copy_of_its_source) {
    const char *text = "k = s\xC3\xA9same x";
    diag_discard(
        diag_attach(engine, diag_detach(diag_error(engine, at(source_of(text), "x"), "a"))));
    diag_report *r =
        diag_detach(diag_error(engine, at(with_secret(text, "s\xC3\xA9same"), "x"), "bad"));
    r = diag_attach(engine, r);
    assert_string_equal(diag_source_text(diag_loc_source(diag_report_loc(r))), text);
    assert_string_equal(drawn(r, NULL), "t:1:12: error: bad\n"
                                        "  1 | k = ******* x\n"
                                        "    |             ^\n");
}

/* Returns a source for which diag_source_hide has failed. */
static diag_source *unmaskable_source(void) {
    diag_source *source =
        source_of(repeated("k = hunter2 // expected-error {{stale}}\nx\n", "\n", 20000, ""));
    memory.fail_from = memory.calls + 1;
    memory.fail_until = SIZE_MAX;
    assert_false(diag_source_hide(source, 4, 11));
    memory.fail_from = memory.fail_until = 0;
    return source;
}

TEST(if_allocation_fails_the_source_gets_no_more_excerpts) {
    diag_source *source = unmaskable_source();
    assert_false(diag_source_hide(source, 0, 1));
    assert_false(keeps_fix(at(source, "hunter2"), "'hunter2'"));
    for (int i = 0; i < 12; i++) {
        diag_report *r = with_fix(at(source, "k = "), "");
        diag_label(r, at(source, "x\n"), "a label");
        diag_note(r, diag_span(source, SIZE_MAX, SIZE_MAX), "at the end");
        diag_allowed(r, NULL, "hunter2", 7, names, COUNT_OF(names));
        diag_style style = {.format = (diag_format)(i % 3), .layout = (diag_layout)(i / 3 % 2)};
        const char *text = drawn(i < 6 ? r : diag_detach(r), &style);
        assert_contains(text, "t:1:1: error: bad");
        assert_lacks(text, "hunter");
        assert_lacks(text, " | ");
    }
    diag_capture *capture = diag_capture_begin(engine);
    diag_fail(engine, at(source, "hunter2"), "bad");
    assert_false(diag_capture_expect_report(capture, &(diag_expectation){.underlined = "k"}));
    assert_false(diag_verify(capture, diag_span(source, 0, 100), NULL));
    assert_lacks(output->text, "hunter");
}

TEST(a_fix_that_moves_a_secret_is_dropped) {
    diag_source *source = with_secret("a = 1\npw = hunter2\n", "hunter2");
    diag_report *r = diag_error(engine, at(source, "pw"), "out of order");
    diag_fix *fix = diag_fix_add(r, DIAG_FIX_SAFE, "move it");
    diag_fix_delete_statement(fix, diag_loc_line(source, 2));
    diag_fix_delete(fix, at(source, "1"));
    assert_non_null(diag_report_next_fix(r, NULL));
    diag_fix_insert(fix, at(source, "a"), "pw = hunter2\n", 13);
    assert_null(diag_report_next_fix(r, NULL));
    assert_lacks(drawn(r, NULL), "hunter");
}

TEST(no_guess_is_made_in_a_note_under_a_hidden_location) {
    sink *json = json_output();
    diag_source *source = with_secret("othre = hunter2", "hunter2");
    diag_report *r = diag_error(engine, at(source, "hunter2"), "bad");
    diag_report *note = diag_note(diag_note(r, diag_nowhere(), "outer"), diag_nowhere(), "inner");
    diag_allowed(note, "values", "hunter2", 7, names, COUNT_OF(names));
    diag_allowed(diag_note(r, at(source, "othre"), "key"), NULL, "othre", 5, names,
                 COUNT_OF(names));
    diag_emit(r);
    assert_lacks(json->text, "hunter2");
    assert_lacks(output->text, "did you mean 'hunter'?");
    assert_contains(output->text, "did you mean 'other'?");
}

TEST(a_secret_that_is_hidden_later_drops_fixes_in_the_shared_copy) {
    diag_source *source = with_secret("a=one b=two", "one");
    diag_report *r = diag_attach(engine, diag_detach(diag_error(engine, at(source, "a"), "bad")));
    const diag_source *shared = diag_loc_source(diag_report_loc(r));
    diag_discard(r);
    assert_true(keeps_fix(at(shared, "two"), "'two'"));

    assert_true(diag_source_hide(source, 8, 11));
    diag_discard(diag_attach(engine, diag_detach(diag_error(engine, at(source, "b"), "bad"))));
    assert_false(keeps_fix(at(shared, "two"), "'two'"));
}

/* Twelve names are the most that a list shows in full. */
TEST(a_list_that_needs_no_cut_is_shown_at_a_secret) {
    static const char *const twelve[] = {"a", "b", "c", "d", "e", "f",
                                         "g", "h", "i", "j", "k", "hunter"};
    diag_suggester suggester;
    diag_suggester_begin(&suggester, "hunter2", 7);
    for (size_t i = 0; i < COUNT_OF(twelve); i++)
        diag_suggester_offer(&suggester, twelve[i], strlen(twelve[i]));
    diag_report *r =
        diag_error(engine, at(with_secret("k = hunter2", "hunter2"), "hunter2"), "bad");
    diag_suggester_report(&suggester, r, "values");
    assert_contains(drawn(r, NULL), "allowed values: a, b, c, d, e, f, g, h, i, j, k, hunter\n");
}

RUN_TESTS(CASE(an_excerpt_shows_stars_and_keeps_its_lines),
          CASE(positions_are_those_of_the_real_text),
          CASE(a_bad_span_is_repaired_and_borrowed_text_is_not_written_to),
          CASE(only_a_fix_that_replaces_hidden_bytes_with_text_is_dropped),
          CASE(a_report_that_was_begun_earlier_is_masked_too),
          CASE(the_rows_of_a_fix_are_masked_but_the_fixed_file_and_the_diff_are_not),
          CASE(no_guess_is_made_at_a_hidden_location),
          CASE(a_long_list_does_not_tell_which_names_are_near_the_secret),
          CASE(a_guess_is_still_made_beside_a_secret), CASE(a_syntax_error_masks_what_it_found),
          CASE(an_expectation_matches_the_real_text_but_does_not_show_it),
          CASE(two_different_secrets_do_not_make_duplicates),
          CASE(an_attached_report_does_not_share_an_unmasked_copy_of_its_source),
          CASE(if_allocation_fails_the_source_gets_no_more_excerpts),
          CASE(a_fix_that_moves_a_secret_is_dropped),
          CASE(no_guess_is_made_in_a_note_under_a_hidden_location),
          CASE(a_secret_that_is_hidden_later_drops_fixes_in_the_shared_copy),
          CASE(a_list_that_needs_no_cut_is_shown_at_a_secret))
