/* Warning options and suppressed ranges. */
#include "support.h"

static const diag_rule unused = {.id = "unused-x", .severity = DIAG_WARNING, .group = "unused"};
static const diag_rule shadow = {.id = "shadow", .severity = DIAG_WARNING, .off_by_default = true};
static const diag_rule inlined = {.id = "inlined", .severity = DIAG_REMARK};
static const diag_rule syntax = {.id = "syntax", .off_by_default = true};
static const diag_rule *const rules[] = {&unused, &shadow, &inlined, NULL, &syntax};

static const char *verdict_on(const diag_report *report) {
    static const char *const names[] = {[0] = "off",
                                        [DIAG_NOTE] = "note",
                                        [DIAG_HELP] = "help",
                                        [DIAG_REMARK] = "remark",
                                        [DIAG_WARNING] = "warning",
                                        [DIAG_ERROR] = "error",
                                        [DIAG_FATAL] = "fatal"};
    return names[diag_report_severity(report)];
}

/* What becomes of each rule, and of a bare warning, under options that are parted by spaces. */
static const char *verdicts(const char *options) {
    static const diag_rule bare = {.severity = DIAG_WARNING};
    sink *text = new_sink();
    char option[32];
    remake_engine((diag_engine_options){0}, NULL);
    for (int size; sscanf(options, "%31s%n", option, &size) == 1; options += size)
        assert_true(diag_configure(engine, option));
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        diag_report *r =
            diag_report_begin(engine, rules[i] ? rules[i] : &bare, diag_nowhere(), "m");
        char verdict[64];
        (void)snprintf(verdict, sizeof verdict, "%s%s: %s", i > 0 ? ", " : "",
                       rules[i] ? rules[i]->id : "bare", verdict_on(r));
        writer_to(text).write(text, verdict, strlen(verdict));
        assert_int_equal(diag_emit(r), rules[i] != &syntax);
    }
    return text->text;
}

TEST(the_later_option_wins) {
    assert_string_equal(
        verdicts(""),
        "unused-x: warning, shadow: off, inlined: remark, bare: warning, syntax: error");
    assert_string_equal(
        verdicts("no-unused shadow no-inlined no-syntax"),
        "unused-x: off, shadow: warning, inlined: off, bare: warning, syntax: error");
    assert_string_equal(
        verdicts("no-unused unused-x"),
        "unused-x: warning, shadow: off, inlined: remark, bare: warning, syntax: error");
    assert_string_equal(
        verdicts("unused-x no-unused"),
        "unused-x: off, shadow: off, inlined: remark, bare: warning, syntax: error");
    assert_string_equal(verdicts("no-everything"),
                        "unused-x: off, shadow: off, inlined: remark, bare: off, syntax: error");
    assert_string_equal(
        verdicts("no-everything shadow"),
        "unused-x: off, shadow: warning, inlined: remark, bare: off, syntax: error");
    assert_string_equal(
        verdicts("no-unused all"),
        "unused-x: warning, shadow: warning, inlined: remark, bare: warning, syntax: error");
    assert_string_equal(
        verdicts("error"),
        "unused-x: error, shadow: off, inlined: remark, bare: error, syntax: error");
    assert_string_equal(
        verdicts("error no-error=unused no-error=shadow no-error=syntax"),
        "unused-x: warning, shadow: off, inlined: remark, bare: error, syntax: error");
    assert_string_equal(
        verdicts("no-error=unused error"),
        "unused-x: error, shadow: off, inlined: remark, bare: error, syntax: error");
    assert_string_equal(
        verdicts("error=shadow"),
        "unused-x: warning, shadow: error, inlined: remark, bare: warning, syntax: error");
    assert_string_equal(
        verdicts("error=shadow no-error"),
        "unused-x: warning, shadow: warning, inlined: remark, bare: warning, syntax: error");
    assert_string_equal(
        verdicts("error=unused no-unused-x"),
        "unused-x: off, shadow: off, inlined: remark, bare: warning, syntax: error");
}

TEST(malformed_options_are_refused) {
    assert_false(diag_configure(engine, ""));
    assert_false(diag_configure(engine, "no-"));
    assert_false(diag_configure(engine, "error="));
    assert_false(diag_configure(engine, NULL));
}

TEST(a_promoted_warning_says_so) {
    diag_configure(engine, "error=unused");
    diag_report *r = diag_report_begin(engine, &unused, diag_nowhere(), "m");
    assert_true(diag_report_is_promoted(r));
    assert_true(diag_emit(r));
    assert_string_equal(output->text, "error: m [unused-x]\n"
                                      "    = note: -Werror=unused makes this warning an error\n");
    assert_false(diag_engine_finish(engine));
}

TEST(registered_rules_catch_wrong_names) {
    assert_true(diag_register_rules(engine, rules, COUNT_OF(rules)));
    assert_ptr_equal(diag_rule_at(engine, 3), &syntax);
    assert_null(diag_rule_at(engine, 4));
    assert_true(diag_configure(engine, "unused"));
    assert_true(diag_configure(engine, "error=syntax"));
    assert_false(diag_configure(engine, "no-error=shadwo"));
    assert_false(diag_configure(engine, "no-syntax"));
    assert_true(diag_configure(engine, "no-pattern-missed"));
    assert_true(diag_configure(engine, "no-unknown-warning-option"));
    assert_false(diag_configure(engine, "quiet"));
    assert_string_equal(
        output->text,
        "warning: unknown warning option '-Wno-error=shadwo' [unknown-warning-option]\n"
        "    = help: did you mean '-Wno-error=shadow'?\n"
        "warning: '-Wno-syntax' has no effect: 'syntax' is always an error "
        "[unknown-warning-option]\n");
}

TEST(a_host_may_have_its_own_group_all) {
    static const diag_rule common = {
        .id = "c", .severity = DIAG_WARNING, .group = "all", .off_by_default = true};
    const diag_rule *own[] = {&common, &shadow};
    diag_register_rules(engine, own, 2);
    diag_configure(engine, "all");
    assert_true(diag_rule_is_enabled(engine, &common, diag_nowhere()));
    assert_false(diag_rule_is_enabled(engine, &shadow, diag_nowhere()));
}

TEST(a_suppressed_report_costs_nothing) {
    diag_configure(engine, "no-unused");
    size_t calls = memory.calls;
    /* Formatting would read through this pointer. */
    volatile size_t far = (size_t)1 << (8 * sizeof(size_t) - 2);
    const char *unreadable = (const char *)&calls + far;
    diag_report *r = diag_report_begin(engine, &unused, diag_nowhere(), "%s", unreadable);
    diag_label(diag_note(r, diag_nowhere(), "%s", unreadable), diag_nowhere(), "%s", unreadable);
    assert_false(diag_is_live(r));
    assert_true(diag_emit(r));
    assert_int_equal(memory.calls, calls);
    assert_int_equal(output->size, 0);
    assert_int_equal(diag_count(engine, DIAG_WARNING), 0);
}

TEST(ranges_suppress_by_rule_group_or_all) {
    diag_source *s = source_of("a b c d e");
    diag_suppress(engine, "unused-x", at(s, "a"));
    diag_suppress(engine, "unused", at(s, "b"));
    diag_suppress(engine, NULL, at(s, "c"));
    diag_suppress(engine, "other", at(s, "d"));
    assert_false(diag_suppress(engine, NULL, diag_nowhere()));
    assert_false(diag_rule_is_enabled(engine, &unused, at(s, "a")));
    assert_false(diag_rule_is_enabled(engine, &unused, at(s, "b")));
    assert_false(diag_rule_is_enabled(engine, &unused, at(s, "c")));
    assert_true(diag_rule_is_enabled(engine, &unused, at(s, "d")));
    assert_true(diag_rule_is_enabled(engine, &syntax, at(s, "c")));
    assert_true(diag_rule_is_enabled(engine, &unused, at(source_of("a"), "a")));
    assert_true(diag_rule_is_enabled(diag_engine_fork(engine), &inlined, at(s, "b")));
    assert_false(diag_rule_is_enabled(diag_engine_fork(engine), &inlined, at(s, "c")));
}

TEST(ranges_merge_in_any_order) {
    for (int round = 0; round < 30; round++) {
        diag_source *s = source_of(repeated("", "x", 220, ""));
        bool is_off[220] = {false};
        for (int i = 0; i < 25; i++) {
            size_t start = random_below(200);
            size_t size = random_below(12);
            diag_suppress(engine, NULL, diag_span(s, start, start + size));
            memset(is_off + start, true, size);
        }
        for (size_t i = 0; i < 220; i++)
            assert_int_equal(diag_rule_is_enabled(engine, &unused, diag_span(s, i, i)), !is_off[i]);
    }
}

RUN_TESTS(CASE(the_later_option_wins), CASE(malformed_options_are_refused),
          CASE(a_promoted_warning_says_so), CASE(registered_rules_catch_wrong_names),
          CASE(a_host_may_have_its_own_group_all), CASE(a_suppressed_report_costs_nothing),
          CASE(ranges_suppress_by_rule_group_or_all), CASE(ranges_merge_in_any_order))
