/* A compiler's flags, and pragmas. */
#include "support.h"

#include <stdio.h>

static const diag_rule shadow = {.id = "shadow", .severity = DIAG_WARNING};
static const diag_rule unused = {
    .id = "unused-value", .severity = DIAG_WARNING, .group = "unused, all", .off_by_default = true};
static const diag_rule wrong = {.id = "wrong"};

static void register_rules(void) {
    static const diag_rule *const rules[] = {&shadow, &unused, &wrong};
    diag_register_rules(engine, rules, COUNT_OF(rules));
}

/* "off", "warning" or "error". */
static const char *fate_in(diag_engine *in, const diag_rule *rule, diag_loc loc) {
    diag_report *report = diag_report_begin(in, rule, loc, "r");
    diag_severity severity = diag_report_severity(report);
    assert_int_equal(diag_rule_is_enabled(in, rule, loc), diag_is_live(report));
    diag_discard(report);
    return severity == DIAG_ERROR ? "error" : severity == DIAG_WARNING ? "warning" : "off";
}

static const char *fate(diag_loc loc) {
    return fate_in(engine, &shadow, loc);
}

/* `flags` are parted by spaces. */
static const char *fate_under(const char *flags, const diag_rule *rule) {
    char flag[64];
    remake_engine((diag_engine_options){0}, NULL);
    register_rules();
    for (; *flags != '\0'; flags += strspn(flags, " ")) {
        flags += snprintf(flag, sizeof flag, "%.*s", (int)strcspn(flags, " "), flags);
        assert_true(diag_configure(engine, flag));
    }
    return fate_in(engine, rule, diag_nowhere());
}

TEST(flags_combine_as_in_gcc_and_clang) {
    assert_string_equal(fate_under("-Wno-shadow -Wshadow", &shadow), "warning");
    assert_string_equal(fate_under("-Wshadow -Wno-shadow", &shadow), "off");
    assert_string_equal(fate_under("-Werror -Wno-error", &shadow), "warning");
    assert_string_equal(fate_under("-Wno-error=shadow -Werror", &shadow), "warning");
    assert_string_equal(fate_under("-Werror -Wno-error=shadow", &shadow), "warning");
    assert_string_equal(fate_under("-Werror=shadow -Wno-error", &shadow), "error");
    assert_string_equal(fate_under("-Werror=shadow -Wshadow", &shadow), "error");
    assert_string_equal(fate_under("-Werror=shadow -Wno-shadow", &shadow), "off");
    assert_string_equal(fate_under("-Wno-shadow -Werror=shadow", &shadow), "error");
    assert_string_equal(fate_under("-Wshadow -Werror", &shadow), "error");
    assert_string_equal(fate_under("-Wno-shadow -Weverything", &shadow), "off");
    assert_string_equal(fate_under("-Wshadow -Wno-everything", &shadow), "off");
    assert_string_equal(fate_under("-w -Wshadow", &shadow), "off");
    assert_string_equal(fate_under("-w -Werror=shadow", &shadow), "off");
    assert_string_equal(fate_under("-w", &wrong), "error");
    assert_string_equal(fate_under("-Werror -Wno-error=unused", &unused), "off");
    assert_string_equal(fate_under("-Weverything", &unused), "warning");
}

TEST(without_the_prefix_the_later_option_always_wins) {
    assert_string_equal(fate_under("no-error=shadow error", &shadow), "error");
    assert_string_equal(fate_under("error=shadow no-error", &shadow), "warning");
    assert_string_equal(fate_under("no-shadow everything", &shadow), "warning");
}

TEST(a_rule_is_in_each_group_that_it_lists) {
    assert_string_equal(fate_under("-Wall", &unused), "warning");
    assert_string_equal(fate_under("-Wall -Wno-unused", &unused), "off");
    assert_string_equal(fate_under("-Wno-all", &shadow), "warning");
    assert_string_equal(fate_under("-Werror=unused", &unused), "error");
    diag_source *s = source_of("a b");
    diag_suppress(engine, "all", at(s, "a"));
    assert_string_equal(fate_in(engine, &unused, at(s, "a")), "off");
    diag_emit(diag_report_begin(engine, &unused, diag_nowhere(), "w"));
    assert_false(diag_configure(engine, "-Wunusde"));
    assert_string_equal(output->text,
                        "error: w [unused-value]\n"
                        "    = note: -Werror=unused makes this warning an error\n"
                        "warning: unknown warning option '-Wunusde' [unknown-warning-option]\n"
                        "    = help: did you mean '-Wunused'?\n");
}

TEST(each_group_is_one_sarif_tag) {
    static const diag_rule rule = {.id = "r", .group = "a, b,,a"};
    sink *sarif = new_sink();
    diag_output_add_sarif(engine, writer_to(sarif));
    diag_emit(diag_report_begin(engine, &rule, diag_nowhere(), "e"));
    diag_engine_finish(engine);
    assert_contains(sarif->text, "\"properties\":{\"tags\":[\"b\",\"a\"]}}");
}

TEST(an_unknown_flag_that_switches_off_is_never_an_error) {
    register_rules();
    diag_configure(engine, "-Werror");
    assert_true(diag_configure(engine, "-Wno-such"));
    assert_true(diag_configure(engine, "-Wno-error=such"));
    assert_true(diag_configure(engine, "-Wextra"));
    assert_false(diag_configure(engine, "-Wl,-rpath"));
    assert_int_equal(diag_count(engine, DIAG_WARNING), 2);
    assert_int_equal(diag_count(engine, DIAG_ERROR), 0);
    assert_false(diag_configure(engine, "-Wsuch"));
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1);
}

TEST(configuring_again_takes_no_more_memory) {
    size_t settled = 0;
    for (int round = 0; round < 1000; round++) {
        diag_engine *fork = diag_engine_fork(engine);
        diag_configure(engine, "-Werror=shadow");
        diag_engine_join(engine, fork);
        settled = round == 0 ? memory.live : settled;
    }
    assert_int_equal(memory.live, settled);
}

TEST(a_pragma_holds_from_its_place_until_its_pop) {
    diag_source *s = source_of("1 push 2 ignored 3 again error 4 pop 5 POP 6");
    assert_false(diag_configure_pop(engine, at(s, "1")));
    assert_true(diag_configure_push(engine, at(s, "push")));
    assert_true(diag_configure_at(engine, at(s, "ignored"), "-Wno-shadow"));
    assert_true(diag_configure_push(engine, at(s, "again")));
    assert_true(diag_configure_at(engine, at(s, "error"), "-Werror=shadow"));
    assert_true(diag_configure_pop(engine, at(s, "pop")));
    assert_true(diag_configure_pop(engine, at(s, "POP")));
    assert_false(diag_configure_pop(engine, at(s, "6")));
    assert_string_equal(fate(at(s, "6")), "warning");
    assert_string_equal(fate(at(s, "5")), "off");
    assert_string_equal(fate(at(s, "4")), "error");
    assert_string_equal(fate(at(s, "3")), "off");
    assert_string_equal(fate(at(s, "2")), "warning");
    assert_string_equal(fate(diag_nowhere()), "warning");
    assert_string_equal(fate(at(source_of("       unrelated           "), "ted")), "warning");
    assert_contains(drawn(diag_report_begin(engine, &shadow, at(s, "4"), "w"), NULL),
                    "note: -Werror=shadow, from a pragma, makes this warning an error");
}

TEST(a_pragma_is_over_every_flag_but_dash_w) {
    diag_source *s = source_of("1 warning 2");
    diag_configure_at(engine, at(s, "warning"), "-Wshadow");
    diag_configure(engine, "-Werror");
    assert_string_equal(fate(at(s, "1")), "error");
    assert_string_equal(fate(at(s, "2")), "warning");
    diag_configure(engine, "-Wno-shadow");
    assert_string_equal(fate(at(s, "2")), "warning");
    diag_configure(engine, "-w");
    assert_string_equal(fate(at(s, "2")), "off");
}

static diag_source *included(diag_loc directive, const char *text) {
    diag_source *source = source_of(text);
    assert_true(diag_source_set_includer(source, directive));
    return source;
}

TEST(pragmas_go_into_includes_and_out_of_them) {
    diag_source *top = source_of("<early>ignored <outer> 1 <late>");
    diag_source *early = included(at(top, "<early>"), "x");
    diag_configure_at(engine, at(top, "ignored"), "-Wno-shadow");
    diag_source *outer = included(at(top, "<outer>"), "2 <inner> 3");
    diag_source *inner = included(at(outer, "<inner>"), "4 error 5");
    diag_configure_at(engine, at(inner, "error"), "-Werror=shadow");
    diag_source *late = included(at(top, "<late>"), "x");
    assert_string_equal(fate(at(early, "x")), "warning");
    assert_string_equal(fate(at(top, "<outer>")), "off");
    assert_string_equal(fate(at(outer, "2")), "off");
    assert_string_equal(fate(at(inner, "4")), "off");
    assert_string_equal(fate(at(inner, "5")), "error");
    assert_string_equal(fate(at(outer, "3")), "error");
    assert_string_equal(fate(at(top, "1")), "error");
    assert_string_equal(fate(at(late, "x")), "error");
}

TEST(sources_that_share_a_directive_are_read_in_turn) {
    diag_source *top = source_of("x");
    diag_source *first = included(diag_span(top, 0, 0), "x");
    diag_source *second = included(diag_span(top, 0, 0), "ignored");
    diag_source *third = included(diag_span(top, 0, 0), "x");
    diag_configure_at(engine, at(second, "ignored"), "-Wno-shadow");
    assert_string_equal(fate(at(first, "x")), "warning");
    assert_string_equal(fate(at(third, "x")), "off");
    assert_string_equal(fate(at(top, "x")), "off");
}

static const char *fate_after(diag_loc loc, const char *text) {
    assert_true(diag_configure_pragma(engine, loc, text, strlen(text)));
    return fate(loc);
}

TEST(the_text_of_a_pragma_is_obeyed) {
    diag_loc loc = at(source_of("x"), "x");
    diag_configure(engine, "-Werror");
    assert_string_equal(fate_after(loc, "GCC diagnostic push"), "error");
    assert_string_equal(fate_after(loc, " clang\tdiagnostic ignored\"-Wshadow\" // why\r\n"),
                        "off");
    assert_string_equal(fate_after(loc, "GCC diagnostic error \"-Wshadow\""), "error");
    assert_string_equal(fate_after(loc, "GCC diagnostic warning \"-Wshadow\""), "warning");
    assert_string_equal(fate_after(loc, "GCC diagnostic pop\n"), "error");
    assert_false(diag_configure_pragma(engine, loc, "once", 4));
    assert_false(diag_configure_pragma(engine, loc, "GCC diagnostics pop", 19));
    assert_false(diag_configure_pragma(engine, loc, NULL, 9));
    assert_false(diag_configure_pragma(NULL, loc, "GCC diagnostic pop", 18));
    assert_string_equal(output->text, "");
}

/* Returns the fate of a "shadow" warning after these flags and then a pragma with this verb. */
static const char *fate_after_everything(const char *flags, const char *verb) {
    char text[64];
    (void)fate_under(flags, &shadow);
    (void)snprintf(text, sizeof text, "clang diagnostic %s \"-Weverything\"", verb);
    return fate_after(at(source_of("x"), "x"), text);
}

/* Each result is that of clang 14. */
TEST(a_pragma_for_everything_overrides_earlier_options) {
    assert_string_equal(fate_after_everything("-Wno-shadow", "warning"), "warning");
    assert_string_equal(fate_after_everything("-Wno-shadow", "error"), "error");
    assert_string_equal(fate_after_everything("-Wshadow", "ignored"), "off");
    assert_string_equal(fate_after_everything("-Werror", "warning"), "warning");
    assert_string_equal(fate_after_everything("-Werror=shadow", "warning"), "error");
    assert_string_equal(fate_after_everything("-Werror -Wno-error=shadow", "error"), "error");
    diag_loc loc = at(source_of("x"), "x");
    assert_string_equal(fate_after(loc, "clang diagnostic ignored \"-Wshadow\""), "off");
    assert_string_equal(fate_after(loc, "clang diagnostic error \"-Weverything\""), "error");
    assert_string_equal(fate_after(loc, "clang diagnostic warning \"-Wshadow\""), "warning");
}

TEST(a_name_may_have_one_letter) {
    static const diag_rule line = {
        .id = "E501", .severity = DIAG_WARNING, .group = "E", .off_by_default = true};
    diag_register_rules(engine, (const diag_rule *const[]){&line}, 1);
    assert_true(diag_configure(engine, "-WE"));
    assert_false(diag_configure(engine, "-WE,x"));
    diag_source *s = source_of("1 pragma 2");
    const char *pragma = "GCC diagnostic ignored \"-WE\"";
    diag_configure_pragma(engine, at(s, "pragma"), pragma, strlen(pragma));
    assert_string_equal(fate_in(engine, &line, at(s, "1")), "warning");
    assert_string_equal(fate_in(engine, &line, at(s, "2")), "off");
    assert_string_equal(output->text, "");
}

TEST(a_malformed_pragma_gets_a_warning) {
    static const char *const texts[] = {
        "GCC diagnostic pop", "GCC diagnostic pushed", "GCC diagnostic ignored -Wshadow",
        "GCC diagnostic error \"-Wshadow", "GCC diagnostic ignored \"-Wshadwo\""};
    remake_engine((diag_engine_options){0}, &(diag_style){.format = DIAG_FORMAT_SHORT});
    register_rules();
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        diag_configure_pragma(engine, at(source_of(texts[i]), texts[i]), texts[i],
                              strlen(texts[i]));
    assert_string_equal(
        output->text,
        "t:1:16: warning: this 'pop' has no 'push' [unknown-pragmas]\n"
        "t:1:16: warning: expected 'push', 'pop', 'ignored', 'warning' or 'error' after "
        "'diagnostic' [unknown-pragmas]\n"
        "t:1:24: warning: expected a flag in quotes, such as \"-Wall\" [unknown-pragmas]\n"
        "t:1:22: warning: expected a flag in quotes, such as \"-Wall\" [unknown-pragmas]\n"
        "t:1:24: warning: unknown warning option '-Wshadwo' [unknown-warning-option]\n"
        "t:1:24: help: did you mean '-Wshadow'?\n");
}

TEST(a_macro_obeys_the_pragmas_at_its_use) {
    diag_source *s = source_of("body loud ignored quiet");
    diag_configure_at(engine, at(s, "ignored"), "-Wno-shadow");
    assert_string_equal(fate(diag_loc_expanded(engine, at(s, "body"), at(s, "quiet"), "M", 1)),
                        "off");
    assert_string_equal(fate(diag_loc_expanded(engine, at(s, "quiet"), at(s, "loud"), "M", 1)),
                        "warning");
}

TEST(a_source_with_no_text_takes_pragmas_by_line_and_column) {
    diag_source *s = diag_source_named(engine, "n");
    diag_configure_at(engine, diag_loc_at(s, 5, 3, DIAG_UNIT_BYTE), "-Wno-shadow");
    assert_string_equal(fate(diag_loc_at(s, 4, 900, DIAG_UNIT_BYTE)), "warning");
    assert_string_equal(fate(diag_loc_at(s, 5, 2, DIAG_UNIT_BYTE)), "warning");
    assert_string_equal(fate(diag_loc_at(s, 6, 1, DIAG_UNIT_BYTE)), "off");
}

TEST(a_wrong_pragma_is_reported_at_its_place) {
    remake_engine((diag_engine_options){0}, &(diag_style){.format = DIAG_FORMAT_SHORT});
    register_rules();
    diag_loc loc = at(source_of("# pragma"), "pragma");
    assert_false(diag_configure_at(engine, loc, "-Wshadwo"));
    assert_false(diag_configure_at(engine, loc, NULL));
    assert_false(diag_configure_at(engine, diag_nowhere(), "-Wshadow"));
    assert_false(diag_configure_at(NULL, loc, "-Wshadow"));
    assert_false(diag_configure_push(engine, diag_nowhere()));
    assert_false(diag_configure_push(NULL, loc));
    assert_false(diag_configure_pop(NULL, loc));
    assert_string_equal(
        output->text, "t:1:3: warning: unknown warning option '-Wshadwo' [unknown-warning-option]\n"
                      "t:1:3: help: did you mean '-Wshadow'?\n");
}

TEST(a_fork_sees_earlier_pragmas_and_a_join_adopts_its_own) {
    diag_source *s = source_of("ignored 1 error 2");
    diag_configure_at(engine, at(s, "ignored"), "-Wno-shadow");
    diag_engine *fork = diag_engine_fork(engine);
    diag_configure_at(engine, at(s, "error"), "-Werror=shadow");
    diag_source *own = diag_source_add(fork, "own", "pragma 3", 8);
    diag_configure_at(fork, at(own, "pragma"), "-Werror=shadow");
    assert_string_equal(fate_in(fork, &shadow, at(s, "2")), "off");
    assert_string_equal(fate(at(own, "3")), "warning");
    diag_engine_join(engine, fork);
    assert_string_equal(fate(at(s, "1")), "off");
    assert_string_equal(fate(at(s, "2")), "error");
    assert_string_equal(fate(at(own, "3")), "error");
    diag_engine_reset(engine);
    assert_string_equal(fate(at(source_of("ignored 1 error 2"), "1")), "warning");
}

TEST(the_pop_of_one_fork_keeps_the_pragma_of_another) {
    diag_source *s = source_of("ignored push pop 1");
    diag_engine *first = diag_engine_fork(engine);
    diag_engine *second = diag_engine_fork(engine);
    diag_configure_at(first, at(s, "ignored"), "-Wno-shadow");
    diag_configure_push(second, at(s, "push"));
    diag_configure_pop(second, at(s, "pop"));
    diag_engine_join(engine, first);
    diag_engine_join(engine, second);
    assert_string_equal(fate(at(s, "1")), "off");
}

/* A translation unit, read in order, beside a plain stack of what should hold. */
static struct {
    const char *stack[400];
    size_t depth;
    struct {
        diag_loc loc;
        const char *fate;
    } seen[400];
    size_t count;
} model;

static void give_random_pragma(diag_loc loc) {
    static const char *const flags[] = {"-Wno-shadow", "-Wshadow", "-Werror=shadow"};
    static const char *const fates[] = {"off", "warning", "error"};
    size_t choice = random_below(5);
    if (choice < 3) {
        assert_true(diag_configure_at(engine, loc, flags[choice]));
        model.stack[model.depth] = fates[choice];
    } else if (choice == 3) {
        assert_true(diag_configure_push(engine, loc));
        model.depth++;
        model.stack[model.depth] = model.stack[model.depth - 1];
    } else {
        assert_int_equal(diag_configure_pop(engine, loc), model.depth > 0);
        model.depth -= model.depth > 0;
    }
}

/* Each byte is a pragma, an include or code. */
static void read_random_source(diag_loc directive, int levels_left) {
    diag_source *source = source_of("1234");
    diag_source_set_includer(source, directive);
    for (size_t offset = 0; offset < 4; offset++) {
        diag_loc loc = diag_span(source, offset, offset + 1);
        size_t choice = random_below(3);
        if (choice == 0)
            give_random_pragma(loc);
        model.seen[model.count].loc = loc;
        model.seen[model.count++].fate = model.stack[model.depth];
        if (choice == 1 && levels_left > 0)
            read_random_source(loc, levels_left - 1);
    }
}

TEST(pragmas_hold_as_the_text_is_read) {
    for (int round = 0; round < 500; round++) {
        diag_engine_reset(engine);
        model.depth = model.count = 0;
        model.stack[0] = "warning";
        read_random_source(diag_nowhere(), 3);
        for (size_t i = 0; i < model.count; i++)
            assert_string_equal(fate(model.seen[i].loc), model.seen[i].fate);
    }
}

TEST(another_kind_of_flag_is_quoted_as_it_was_given) {
    register_rules();
    assert_false(diag_configure(engine, "-pedantic"));
    assert_contains(output->text, "unknown warning option '-pedantic'");
}

RUN_TESTS(
    CASE(flags_combine_as_in_gcc_and_clang), CASE(without_the_prefix_the_later_option_always_wins),
    CASE(a_rule_is_in_each_group_that_it_lists), CASE(each_group_is_one_sarif_tag),
    CASE(an_unknown_flag_that_switches_off_is_never_an_error),
    CASE(configuring_again_takes_no_more_memory), CASE(a_pragma_holds_from_its_place_until_its_pop),
    CASE(a_pragma_is_over_every_flag_but_dash_w), CASE(pragmas_go_into_includes_and_out_of_them),
    CASE(sources_that_share_a_directive_are_read_in_turn), CASE(the_text_of_a_pragma_is_obeyed),
    CASE(a_pragma_for_everything_overrides_earlier_options), CASE(a_name_may_have_one_letter),
    CASE(a_malformed_pragma_gets_a_warning), CASE(a_macro_obeys_the_pragmas_at_its_use),
    CASE(a_source_with_no_text_takes_pragmas_by_line_and_column),
    CASE(a_wrong_pragma_is_reported_at_its_place),
    CASE(a_fork_sees_earlier_pragmas_and_a_join_adopts_its_own),
    CASE(the_pop_of_one_fork_keeps_the_pragma_of_another), CASE(pragmas_hold_as_the_text_is_read),
    CASE(another_kind_of_flag_is_quoted_as_it_was_given))
