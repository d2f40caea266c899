/* What a parser uses: diag_want, diag_once and diag_append. */
#include "support.h"

#include <stdio.h>

static const char *wanted_error(const diag_wanted *wanted, const char *found) {
    size_t size = found ? strlen(found) : 0;
    return drawn(diag_wanted_error(engine, wanted, diag_nowhere(), found, size), NULL);
}

TEST(what_was_wanted_at_the_furthest_place_is_merged) {
    diag_wanted wanted = {0};
    assert_string_equal(wanted_error(&wanted, "x"), "error: unexpected 'x'\n");
    assert_false(diag_want(&wanted, 0, "a type"));
    assert_string_equal(wanted_error(&wanted, "x"), "error: expected a type, found 'x'\n");
    diag_want(&wanted, 7, "','");
    diag_want(&wanted, 3, "an earlier one");
    diag_want(&wanted, 7, "')'");
    diag_want(&wanted, 7, (char[]){"','"});
    diag_want(&wanted, 7, "an operator");
    diag_want(&wanted, 8, NULL);
    diag_want(NULL, 8, "x");
    assert_int_equal(wanted.position, 7);
    assert_string_equal(wanted_error(&wanted, ";"),
                        "error: expected ',', ')' or an operator, found ';'\n");
}

TEST(a_token_that_cannot_be_quoted_whole_is_named_or_cut) {
    diag_wanted wanted = {0};
    diag_want(&wanted, 1, "';'");
    assert_string_equal(wanted_error(NULL, NULL), "error: unexpected end of the input\n");
    assert_string_equal(wanted_error(&wanted, NULL),
                        "error: expected ';', found the end of the input\n");
    assert_string_equal(wanted_error(&wanted, "\r\n"),
                        "error: expected ';', found the end of the line\n");
    assert_string_equal(wanted_error(&wanted, "\"a\nb\""), "error: expected ';', found '\"a...'\n");
    assert_string_equal(wanted_error(NULL, repeated("x", "\xC3\xA9", 100, "")),
                        repeated("error: unexpected 'x", "\xC3\xA9", 63, "...'\n"));
}

TEST(past_64_names_there_are_others) {
    static char names[70][16];
    diag_wanted wanted = {0};
    for (int i = 0; i < 70; i++) {
        (void)snprintf(names[i], sizeof names[i], "token %d", i + 1);
        diag_want(&wanted, 1, names[i]);
        if (i + 1 == 64)
            assert_contains(wanted_error(&wanted, "x"), "token 63 or token 64, found 'x'");
    }
    assert_contains(wanted_error(&wanted, "x"), "expected token 1, token 2, ");
    assert_contains(wanted_error(&wanted, "x"), "token 63, token 64 or others, found 'x'");
}

TEST(a_misspelt_keyword_gets_a_help_and_a_fix) {
    diag_wanted wanted = {0};
    diag_want(&wanted, 1, "'while'");
    diag_want(&wanted, 1, "whlies"); /* not quoted, so not a token's text */
    diag_report *r =
        diag_wanted_error(engine, &wanted, at(source_of("whlie"), "whlie"), "whlie", 5);
    assert_string_equal(diag_fix_edit(diag_report_next_fix(r, NULL), 0)->text, "while");
    assert_contains(drawn(r, NULL), "help: did you mean 'while'?");
}

TEST(the_start_of_a_keyword_is_completed) {
    diag_wanted wanted = {0};
    diag_want(&wanted, 1, "'let'");
    diag_want(&wanted, 1, "'return'");
    assert_contains(wanted_error(&wanted, "ret"), "did you mean 'return'");
}

TEST(a_sign_that_looks_like_the_wanted_one_is_named) {
    diag_wanted wanted = {0};
    diag_want(&wanted, 1, "';'");
    assert_contains(wanted_error(&wanted, "\xEF\xBC\x9B"), "(U+FF1B) in place of ';'");
}

TEST(with_no_memory_the_wanted_error_is_still_written) {
    diag_wanted wanted = {0};
    diag_want(&wanted, 1, "';'");
    memory.fail_from = 1;
    memory.fail_until = SIZE_MAX;
    assert_false(diag_emit(diag_wanted_error(engine, &wanted, diag_nowhere(), "x", 1)));
    assert_false(diag_emit(diag_wanted_error(NULL, &wanted, diag_nowhere(), "x", 1)));
    assert_string_equal(output->text, "error: expected ';', found 'x'\n");
}

TEST(a_message_is_built_in_parts) {
    diag_report *r = diag_error(engine, diag_nowhere(), "a");
    diag_report *note = diag_note(r, diag_nowhere(), "n");
    diag_append(r, "bc!", 2);
    diag_append(note, "o", 1);
    diag_append(r, diag_report_message(r), 3);
    diag_append(r, NULL, 5);
    diag_append(NULL, "x", 1);
    diag_append(diag_error(NULL, diag_nowhere(), "inert"), "x", 1);
    assert_string_equal(drawn(r, NULL), "error: abcabc\n"
                                        "    = note: no\n");
}

TEST(many_parts_take_memory_in_proportion) {
    diag_report *r = diag_error(engine, diag_nowhere(), "%s", "");
    for (int i = 0; i < 100000; i++)
        diag_append(r, "x", 1);
    assert_string_equal(diag_report_message(r), repeated("", "x", 100000, ""));
    assert_in_range(memory.peak, 100000, 500000);
    diag_discard(r);
}

/* The key is the first letter of the message. */
static void fail_once(diag_engine *in, diag_loc loc, const char *message) {
    diag_report *r = diag_error(in, loc, "%s", message);
    diag_once(r, message, 1);
    assert_false(diag_emit(r));
}

TEST(only_the_first_with_a_key_is_shown_or_counted) {
    static const diag_rule rule = {.id = "r"};
    fail_once(engine, diag_nowhere(), "a1");
    fail_once(engine, diag_nowhere(), "b1");
    fail_once(engine, diag_nowhere(), "a2");
    diag_report *others[] = {diag_warning(engine, diag_nowhere(), "a3"),
                             diag_report_begin(engine, &rule, diag_nowhere(), "a4")};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        diag_once(others[i], "a", 1);
        diag_emit(others[i]);
    }
    diag_once(NULL, "a", 1);
    assert_int_equal(diag_count(engine, DIAG_ERROR), 3);
    diag_engine_reset(engine);
    fail_once(engine, diag_nowhere(), "a5");
    assert_string_equal(output->text, "error: a1\n"
                                      "error: b1\n"
                                      "warning: a3\n"
                                      "error: a4 [r]\n"
                                      "error: a5\n");
}

TEST(a_key_is_for_one_function_in_one_outermost_source) {
    static const char *const functions[] = {"f", "g", "f"};
    diag_source *unit = source_of("include x");
    diag_source *header = source_of("x");
    diag_source_set_includer(header, at(unit, "include"));
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        diag_context_enter(engine, diag_span(unit, i, i), "in function", functions[i]);
        fail_once(engine, at(unit, "x"), "x");
        fail_once(engine, at(header, "x"), "x");
        diag_context_leave(engine, 0);
    }
    assert_int_equal(diag_count(engine, DIAG_ERROR), 2);
    diag_context_enter(engine, diag_nowhere(), "in function", "f");
    fail_once(engine, at(source_of("x"), "x"), "x");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 3);
}

TEST(a_dropped_capture_gives_its_keys_back) {
    fail_once(engine, diag_nowhere(), "a1");
    diag_capture *outer = diag_capture_begin(engine);
    fail_once(engine, diag_nowhere(), "a2");
    diag_capture *inner = diag_capture_begin(engine);
    fail_once(engine, diag_nowhere(), "b1");
    diag_capture_commit(inner);
    diag_capture_begin(engine);
    fail_once(engine, diag_nowhere(), "b2");
    fail_once(engine, diag_nowhere(), "c1");
    diag_capture_stop(outer);
    assert_int_equal(diag_capture_count(outer), 2);
    diag_capture_drop(outer);
    fail_once(engine, diag_nowhere(), "a3");
    fail_once(engine, diag_nowhere(), "b3");
    fail_once(engine, diag_nowhere(), "c3");
    assert_string_equal(output->text, "error: a1\n"
                                      "error: b3\n"
                                      "error: c3\n");
}

TEST(of_several_tries_the_first_to_be_committed_has_the_key) {
    static const char *const messages[] = {"a1", "a2", "a3"};
    diag_capture *tries[3];
    for (size_t i = 0; i < COUNT_OF(tries); i++) {
        tries[i] = diag_capture_begin(engine);
        fail_once(engine, diag_nowhere(), messages[i]);
        diag_capture_stop(tries[i]);
    }
    diag_capture_drop(tries[0]);
    diag_capture_commit(tries[2]);
    diag_capture_commit(tries[1]);
    assert_string_equal(output->text, "error: a3\n");
}

TEST(among_forks_the_first_to_be_joined_has_the_key) {
    diag_engine *late = diag_engine_fork(engine);
    diag_engine *early = diag_engine_fork(engine);
    fail_once(late, diag_nowhere(), "a1");
    fail_once(early, diag_nowhere(), "a2");
    fail_once(early, diag_nowhere(), "a3");
    assert_int_equal(diag_count(early, DIAG_ERROR), 1);
    diag_engine_join(engine, early);
    diag_engine_join(engine, late);
    assert_string_equal(output->text, "error: a2\n");
}

TEST(a_key_on_a_note_costs_no_error) {
    for (int i = 0; i < 2; i++) {
        diag_report *r = diag_error(engine, diag_nowhere(), "error %d", i);
        diag_once(diag_note(r, diag_nowhere(), "a note"), "k", 1);
        diag_emit(r);
    }
    assert_int_equal(diag_count(engine, DIAG_ERROR), 2);
}

TEST(a_message_that_lost_a_part_has_no_later_one) {
    const char *middle = repeated("", "x", 20000, "");
    diag_report *r = diag_error(engine, diag_nowhere(), "start");
    memory.fail_from = memory.fail_until = memory.calls + 1;
    diag_append(r, middle, strlen(middle));
    diag_append(r, " end", 4);
    assert_string_equal(diag_report_message(r), "start");
    diag_discard(r);
}

RUN_TESTS(CASE(what_was_wanted_at_the_furthest_place_is_merged),
          CASE(a_token_that_cannot_be_quoted_whole_is_named_or_cut),
          CASE(past_64_names_there_are_others), CASE(a_misspelt_keyword_gets_a_help_and_a_fix),
          CASE(the_start_of_a_keyword_is_completed),
          CASE(a_sign_that_looks_like_the_wanted_one_is_named),
          CASE(with_no_memory_the_wanted_error_is_still_written), CASE(a_message_is_built_in_parts),
          CASE(many_parts_take_memory_in_proportion),
          CASE(only_the_first_with_a_key_is_shown_or_counted),
          CASE(a_key_is_for_one_function_in_one_outermost_source),
          CASE(a_dropped_capture_gives_its_keys_back),
          CASE(of_several_tries_the_first_to_be_committed_has_the_key),
          CASE(among_forks_the_first_to_be_joined_has_the_key),
          CASE(a_key_on_a_note_costs_no_error), CASE(a_message_that_lost_a_part_has_no_later_one))
