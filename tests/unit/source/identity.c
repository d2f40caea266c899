/* Every layer agrees on what is the same source, what is the same file, and which comes first. */
#include "support.h"

static const diag_rule unused = {.id = "unused", .severity = DIAG_WARNING};
static const diag_style short_style = {.format = DIAG_FORMAT_SHORT};

static diag_source *add(diag_engine *to, const char *name, const char *text) {
    return diag_source_add(to, name, text, strlen(text));
}

/* ---- The same source ---- */

/* An engine for texts, in a fixed buffer, so that each new source gets the same address. */
static diag_engine *new_text_engine(void) {
    static char buffer[1 << 15];
    return diag_engine_new(
        &(diag_engine_options){.allocator = diag_fixed_allocator(buffer, sizeof buffer)});
}

/* Checks that `source` starts with no pragma, range or key, and then gives it one of each. */
static void check_is_fresh(const diag_source *source) {
    diag_loc loc = diag_span(source, 0, 1);
    size_t errors = diag_count(engine, DIAG_ERROR);
    for (int i = 0; i < 2; i++) {
        diag_report *r = diag_error(engine, loc, "undeclared");
        diag_once(r, "n", 1);
        diag_emit(r);
    }
    assert_int_equal(diag_count(engine, DIAG_ERROR), errors + 1);
    assert_true(diag_rule_is_enabled(engine, &unused, loc));
    assert_true(diag_configure_at(engine, loc, "-Wno-unused"));
    assert_true(diag_suppress(engine, "unused", loc));
    assert_false(diag_rule_is_enabled(engine, &unused, loc));
}

TEST(a_freed_source_leaves_nothing_to_the_next_at_its_address) {
    const char *inputs[][2] = {
        {"a.c", "n = 1"},
        {"b.c", "n = 1"},
        {"<stdin>", "n = 1"},
        {"<stdin>", "n = 2"},
        {"<stdin>", repeated("", "n", 5000, "1")},
        {"<stdin>", repeated("", "n", 5000, "2")},
    };
    uintptr_t address = 0;
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        diag_engine *texts = new_text_engine();
        diag_source *source =
            diag_source_borrow(texts, inputs[i][0], inputs[i][1], strlen(inputs[i][1]));
        assert_true(i == 0 || (uintptr_t)source == address);
        address = (uintptr_t)source;
        check_is_fresh(source);
        diag_engine_free(texts);
    }
}

TEST(the_same_input_after_a_reset_is_another_source) {
    diag_engine *texts = new_text_engine();
    for (int i = 0; i < 3; i++) {
        check_is_fresh(add(texts, "<stdin>", "n = 1"));
        diag_engine_reset(texts);
    }
    diag_engine_free(texts);
}

TEST(equal_sources_that_are_both_alive_differ) {
    check_is_fresh(add(engine, "<stdin>", "n = 1"));
    check_is_fresh(add(engine, "<stdin>", "n = 1"));
}

/* ---- The same file ---- */

static size_t errors_after_deduplication(const char *second_name, const char *second_text) {
    remake_engine((diag_engine_options){.deduplicate = true, .source_root = "/repo"}, NULL);
    diag_fail(engine, at(add(engine, "inc/a.h", "int x;\nint y;\n"), "x"), "bad");
    diag_fail(engine, at(add(engine, second_name, second_text), "x"), "bad");
    return diag_count(engine, DIAG_ERROR);
}

TEST(duplicates_are_found_across_the_spellings_of_one_file) {
    const char *text = "int x;\nint y;\n";
    assert_int_equal(errors_after_deduplication("inc/a.h", text), 1);
    assert_int_equal(errors_after_deduplication("inc/sub/../a.h", text), 1);
    assert_int_equal(errors_after_deduplication("/repo/inc/a.h", text), 1);
    assert_int_equal(errors_after_deduplication("inc/b.h", text), 2);
    assert_int_equal(errors_after_deduplication("inc/a.h", "int x;\nint z;\n"), 2);
}

TEST(a_fix_does_not_edit_another_text_with_the_same_path) {
    const char *padding = repeated("", " ", 2000, "");
    diag_source *before = add(engine, "a.c", repeated(padding, "old", 1, padding));
    diag_source *after = add(engine, "a.c", repeated(padding, "new", 1, padding));
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *r = diag_error(engine, at(before, "old"), "bad");
    diag_fix_delete(diag_fix_add(r, DIAG_FIX_SAFE, "fix"), at(before, "old"));
    diag_emit(r);
    assert_int_equal(diag_apply_fixes(capture, after, DIAG_FIX_SAFE, writer_to(new_sink())), 0);
    assert_int_equal(diag_apply_fixes(capture, before, DIAG_FIX_SAFE, writer_to(new_sink())), 1);
    diag_capture_drop(capture);
}

/* ---- The order of sources ---- */

static void emit_at(diag_engine *in, const diag_source *source, const char *word) {
    diag_emit(diag_error(in, at(source, word), "%s", word));
}

/* Sorts and drops the capture, and returns its messages, joined. */
static const char *sorted_messages(diag_capture *capture) {
    sink *all = new_sink();
    diag_writer out = writer_to(all);
    diag_capture_sort(capture);
    for (size_t i = 0; i < diag_capture_count(capture); i++) {
        const diag_report *report = diag_capture_at(capture, i);
        out.write(out.context, diag_report_message(report), diag_report_message_size(report));
    }
    diag_capture_drop(capture);
    return all->text;
}

TEST(sorting_keeps_two_sources_with_one_name_apart) {
    diag_source *first = add(engine, "<stdin>", "a\nb\n");
    diag_source *second = add(engine, "<stdin>", "c\nd\n");
    diag_capture *capture = diag_capture_begin(engine);
    emit_at(engine, second, "d");
    emit_at(engine, second, "c");
    emit_at(engine, first, "b");
    emit_at(engine, first, "a");
    assert_string_equal(sorted_messages(capture), "abcd");
}

/* Adds a header as -include does, with an error that says `word`. */
static diag_source *force_include(diag_engine *in, const diag_source *top, const char *word) {
    diag_source *header = add(in, "forced.h", word);
    assert_true(diag_source_set_includer(header, diag_span(top, 0, 0)));
    emit_at(in, header, word);
    return header;
}

TEST(the_sources_of_a_fork_count_as_added_when_it_was_made) {
    diag_source *top = add(engine, "main.c", "z");
    diag_capture *capture = diag_capture_begin(engine);
    force_include(engine, top, "a");
    diag_engine *first = diag_engine_fork(engine);
    diag_engine *second = diag_engine_fork(engine);
    force_include(engine, top, "h");
    force_include(second, top, "f");
    force_include(second, top, "g");
    force_include(first, top, "b");
    diag_engine *nested = diag_engine_fork(first);
    force_include(first, top, "e");
    force_include(nested, top, "c");
    force_include(nested, top, "d");
    diag_engine_join(engine, second);
    diag_engine_join(engine, first);
    force_include(engine, top, "i");
    emit_at(engine, top, "z");
    assert_string_equal(sorted_messages(capture), "abcdefghiz");
}

TEST(pragmas_of_headers_from_two_forks_hold_in_order) {
    remake_engine((diag_engine_options){0}, &short_style);
    diag_source *top = add(engine, "main.c", "z");
    diag_engine *first = diag_engine_fork(engine);
    diag_engine *second = diag_engine_fork(engine);
    diag_loc before = at(force_include(first, top, "a"), "a");
    diag_configure_at(first, at(force_include(first, top, "b"), "b"), "-Wno-unused");
    diag_loc between = at(force_include(second, top, "c"), "c");
    diag_configure_at(second, at(force_include(second, top, "d"), "d"), "-Wunused");
    diag_engine_join(engine, first);
    diag_engine_join(engine, second);
    assert_true(diag_rule_is_enabled(engine, &unused, before));
    assert_false(diag_rule_is_enabled(engine, &unused, between));
    assert_true(diag_rule_is_enabled(engine, &unused, at(top, "z")));
}

TEST(a_joined_source_still_counts_from_the_source_root) {
    remake_engine((diag_engine_options){.source_root = "/repo"}, NULL);
    diag_engine *fork = diag_engine_fork(engine);
    diag_source *source = add(fork, "/repo/a.c", "x\n");
    diag_engine_join(engine, fork);
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *r = diag_error(engine, at(source, "x"), "bad");
    diag_fix_replace(diag_fix_add(r, DIAG_FIX_SAFE, "fix"), at(source, "x"), "y", 1);
    diag_emit(r);
    sink *diff = new_sink();
    diag_diff_fixes(capture, source, DIAG_FIX_SAFE, writer_to(diff));
    assert_contains(diff->text, "--- a/a.c");
    diag_capture_drop(capture);
}

TEST(a_source_that_a_fork_could_not_allocate_fails_the_run) {
    diag_engine *fork = diag_engine_fork(engine);
    memory.fail_from = memory.calls + 1;
    memory.fail_until = SIZE_MAX;
    assert_null(add(fork, "a.c", "x"));
    memory.fail_from = memory.fail_until = 0;
    diag_engine_join(engine, fork);
    assert_false(diag_engine_finish(engine));
}

/* Adds "a" and "b" under one name, each as the first source of its own engine, and returns their
 * sorted order. `buffer_of_a` is 0 or 1, and decides which source has the lower address. */
static const char *order_across_engines(size_t buffer_of_a) {
    static char buffers[2][1 << 15];
    diag_engine *owners[2];
    diag_capture *capture = diag_capture_begin(engine);
    for (size_t i = 0; i < 2; i++) {
        const char *text = i == buffer_of_a ? "a" : "b";
        owners[i] = diag_engine_new(&(diag_engine_options){
            .allocator = diag_fixed_allocator(buffers[i], sizeof buffers[i])});
        emit_at(engine, add(owners[i], "<stdin>", text), text);
    }
    const char *order = sorted_messages(capture);
    diag_engine_free(owners[0]);
    diag_engine_free(owners[1]);
    return order;
}

TEST(the_order_of_sources_from_unrelated_engines_does_not_depend_on_addresses) {
    const char *order = order_across_engines(0);
    assert_int_equal(strlen(order), 2);
    assert_string_equal(order_across_engines(1), order);
}

RUN_TESTS(CASE(a_freed_source_leaves_nothing_to_the_next_at_its_address),
          CASE(the_same_input_after_a_reset_is_another_source),
          CASE(equal_sources_that_are_both_alive_differ),
          CASE(duplicates_are_found_across_the_spellings_of_one_file),
          CASE(a_fix_does_not_edit_another_text_with_the_same_path),
          CASE(sorting_keeps_two_sources_with_one_name_apart),
          CASE(the_sources_of_a_fork_count_as_added_when_it_was_made),
          CASE(pragmas_of_headers_from_two_forks_hold_in_order),
          CASE(a_joined_source_still_counts_from_the_source_root),
          CASE(a_source_that_a_fork_could_not_allocate_fails_the_run),
          CASE(the_order_of_sources_from_unrelated_engines_does_not_depend_on_addresses))
