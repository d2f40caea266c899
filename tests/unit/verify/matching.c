/* Matching directives with reports, across files and sections. */
#include "verify_host.h"

#define BOM "\xEF\xBB\xBF"

static const diag_verify_options strict = {.strict = true};
static const diag_verify_options lenient = {.lenient = true};

TEST(an_unmet_directive_with_no_location_points_at_itself) {
    diag_source *source = source_of("ok\n"
                                    "// expected-error@unknown {{no entry point}}\n");
    diag_capture *capture = diag_capture_begin(engine);
    assert_false(verify_source(source, NO_REPORTS, NULL));
    assert_true(diag_capture_expect_report(
        capture, &(diag_expectation){.message = "the expected error {{no entry point}} was not "
                                                "reported",
                                     .line = 2,
                                     .column = 4,
                                     .underlined = "expected-error@unknown"}));
    diag_capture_drop(capture);
}

TEST(counts) {
    enum { UNLIMITED = 1000 };
    static const struct {
        const char *text;
        size_t fewest, most; /* the numbers of reports that it passes with */
    } cases[] = {
        {.text = "expected-error {{a}}", .fewest = 1, .most = 1},
        {.text = "expected-error 2 {{a}}", .fewest = 2, .most = 2},
        {.text = "expected-error 2+ {{a}}", .fewest = 2, .most = UNLIMITED},
        {.text = "expected-error + {{a}}", .fewest = 1, .most = UNLIMITED},
        {.text = "expected-error 0+ {{a}}", .fewest = 0, .most = UNLIMITED},
        {.text = "expected-error 0-1 {{a}}", .fewest = 0, .most = 1},
        {.text = "expected-error 1-2 {{a}}", .fewest = 1, .most = 2},
        {.text = "expected-error 0 {{a}}", .fewest = 0, .most = 0},
        {.text = "expected-error {{a}} expected-error {{a}}", .fewest = 2, .most = 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        host_report reports[5] = {0};
        for (size_t count = 0; count <= 3; count++) {
            bool passes = strcmp(differences(cases[i].text, reports, NULL), "") == 0;
            bool should_pass = count >= cases[i].fewest && count <= cases[i].most;
            assert_int_equal(passes, should_pass);
            reports[count] = (host_report)ERROR_ON_LINE(1, "a");
        }
    }
    assert_differs("expected-error 3 {{a}}", REPORTS(ERROR_ON_LINE(1, "a"), ERROR_ON_LINE(1, "a")),
                   "t:1:1: the expected error {{a}} came 2 times, not 3\n");
}

TEST(lenient_lets_a_directive_with_no_count_match_again) {
    assert_differs("expected-error {{a}}", REPORTS(ERROR_ON_LINE(1, "a"), ERROR_ON_LINE(1, "ab")),
                   "t:1:1: unexpected error: ab\n");
    assert_string_equal(differences("expected-error {{a}}",
                                    REPORTS(ERROR_ON_LINE(1, "a"), ERROR_ON_LINE(1, "ab")),
                                    &lenient),
                        "");
    assert_string_equal(differences("expected-error 1 {{a}}",
                                    REPORTS(ERROR_ON_LINE(1, "a"), ERROR_ON_LINE(1, "ab")),
                                    &lenient),
                        "t:1:1: unexpected error: ab\n");
}

TEST(matching_is_not_greedy) {
    assert_passes("expected-error {{o}} expected-error {{boom}}",
                  REPORTS(ERROR_ON_LINE(1, "boom"), ERROR_ON_LINE(1, "other")));
    assert_passes("expected-error {{b}} expected-error {{oom}}",
                  REPORTS(ERROR_ON_LINE(1, "boom"), ERROR_ON_LINE(1, "bother")));
    assert_passes(
        "expected-error + {{b}} expected-error {{oom}}",
        REPORTS(ERROR_ON_LINE(1, "boom"), ERROR_ON_LINE(1, "bother"), ERROR_ON_LINE(1, "b")));
    assert_passes("expected-error {{a}} expected-error@* {{b}}\n"
                  "x",
                  REPORTS(ERROR_ON_LINE(1, "ab"), ERROR_ON_LINE(1, "a")));
}

TEST(many_texts_for_one_line) {
    enum { COUNT = 300 };
    sink *text = new_sink();
    char messages[COUNT][24];
    host_report reports[COUNT + 2] = {0};
    for (int i = 0; i < COUNT; i++) {
        char directive[64];
        (void)snprintf(directive, sizeof directive, "expected-error@1 {{#%d}}\n", i);
        writer_to(text).write(text, directive, strlen(directive));
        (void)snprintf(messages[i], sizeof messages[i], "it is #%d", COUNT - 1 - i);
        reports[i] = (host_report)ERROR_ON_LINE(1, messages[i]);
    }
    assert_passes(text->text, reports);
    reports[COUNT] = (host_report)ERROR_ON_LINE(1, "#x");
    assert_differs(text->text, reports, "t:1:1: unexpected error: #x\n");
}

TEST(no_diagnostics) {
    assert_passes("x", NO_REPORTS);
    assert_string_equal(differences("x", NO_REPORTS, &strict),
                        "t:1:1: no directive was found, so nothing was checked\n");
    assert_string_equal(differences("/* expected-no-diagnostics */", NO_REPORTS, &strict), "");
    assert_passes("// expected-no-diagnostics @see c-error {{a}}", NO_REPORTS);
    assert_differs("// expected-no-diagnostics", REPORTS(WARNING_ON_LINE(1, "a")),
                   "t:1:1: unexpected warning: a\n");
    assert_differs("// expected-no-diagnostics\n"
                   "// expected-error {{a}}",
                   REPORTS(ERROR_ON_LINE(2, "a")),
                   "t:1:4: this expects no diagnostics, but other directives expect some\n");
}

TEST(notes_and_causes_with_a_location_must_be_expected) {
    assert_differs("expected-error {{a}}\n"
                   "x",
                   REPORTS(ERROR_ON_LINE(1, "a"), NOTE_ON_LINE(2, "b")),
                   "t:2:1: unexpected note: b\n");
    assert_differs("expected-error {{a}}\n"
                   "x",
                   REPORTS(ERROR_ON_LINE(1, "a"), CAUSE_ON_LINE(2, "b")),
                   "t:2:1: unexpected note: caused by: b\n");
    assert_passes("expected-error {{a}}\n"
                  "expected-note {{caused by: b}}",
                  REPORTS(ERROR_ON_LINE(1, "a"), CAUSE_ON_LINE(2, "b")));
    assert_passes("expected-error {{a}}",
                  REPORTS(ERROR_ON_LINE(1, "a"), NOTE_ON_LINE(NO_LINE, "b"), HELP_WITH_NO_LINE("c"),
                          CAUSE_ON_LINE(NO_LINE, "d")));
    assert_passes(
        "expected-error {{a}} expected-note {{b}} expected-note {{d}}",
        REPORTS(ERROR_ON_LINE(1, "a"), NOTE_ON_LINE(NO_LINE, "b"), CAUSE_ON_LINE(NO_LINE, "d")));
}

TEST(steps_and_context_frames_may_be_expected) {
    static const char *const texts[] = {"x expected-error {{a}}\n"
                                        "y\n"
                                        "z",
                                        "x expected-error {{a}}\n"
                                        "y expected-note {{called from}}\n"
                                        "z expected-note {{in pass}}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        diag_source *source = source_of(texts[i]);
        diag_capture *capture = diag_capture_begin(engine);
        size_t mark = diag_context_enter(engine, at(source, "z"), "in pass", NULL);
        diag_fail(engine, diag_loc_via(engine, at(source, "x"), at(source, "y"), "called from"),
                  "a");
        diag_context_leave(engine, mark);
        assert_true(diag_verify(capture, whole(source), NULL));
    }
    assert_true(diag_engine_finish(engine));
    assert_string_equal(output->text, "");
}

static diag_source *named(const char *name, const char *text) {
    return diag_source_add(engine, name, text, strlen(text));
}

/* The header is loaded twice, as by a host that then finds that it has it already. */
static const char *with_header(const char *text, const char *header_text,
                               const host_report *reports) {
    diag_source *source = named("dir/main", text);
    diag_capture *all = diag_capture_begin(engine);
    diag_capture *capture = diag_capture_begin(engine);
    emit_reports(named("dir/inc/h", header_text), reports);
    named("dir/inc/h", header_text);
    diag_verify(capture, whole(source), NULL);
    return headers_of(all);
}

TEST(included_files) {
    assert_string_equal(with_header("",
                                    "\n"
                                    "expected-error {{a}}",
                                    REPORTS(ERROR_ON_LINE(2, "a"))),
                        "");
    assert_string_equal(with_header("",
                                    "\n"
                                    "expected-error {{a}}",
                                    NO_REPORTS),
                        "dir/inc/h:2:1: the expected error {{a}} was not reported\n");
    static const char *const places[] = {"inc/h:2", "./inc/h:2", "dir/inc/h:2", "h:*", "*:*"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        assert_string_equal(with_header(repeated("expected-error@", places[i], 1, " {{a}}"), "\nx",
                                        REPORTS(ERROR_ON_LINE(2, "a"))),
                            "");
    assert_string_equal(with_header("expected-error@* {{a}}", "x", REPORTS(ERROR_ON_LINE(1, "a"))),
                        "dir/main:1:1: the expected error {{a}} was not reported\n"
                        "dir/inc/h:1:1: unexpected error: a\n");
}

TEST(a_file_name_means_the_one_beside_before_any_other) {
    diag_source *source = named("dir/main", "expected-error@h:1 {{beside}}\n"
                                            "expected-error@g:1 {{whole}}\n"
                                            "expected-error@f:1 {{first}}");
    diag_capture *capture = diag_capture_begin(engine);
    emit_reports(named("h", "expected-error {{own}}"), REPORTS(ERROR_ON_LINE(1, "own")));
    emit_reports(named("dir/h", "x"), REPORTS(ERROR_ON_LINE(1, "beside")));
    emit_reports(named("a/dir/g", "expected-error {{own}}"), REPORTS(ERROR_ON_LINE(1, "own")));
    emit_reports(named("g", "x"), REPORTS(ERROR_ON_LINE(1, "whole")));
    emit_reports(named("a/f", "x"), REPORTS(ERROR_ON_LINE(1, "first")));
    emit_reports(named("b/f", "expected-error {{own}}"), REPORTS(ERROR_ON_LINE(1, "own")));
    assert_true(diag_verify(capture, whole(source), NULL));
}

TEST(an_error_that_was_lost_for_want_of_memory_fails_it) {
    diag_source *source = source_of("x // expected-no-diagnostics");
    diag_capture *capture = diag_capture_begin(engine);
    memory.fail_from = memory.fail_until = memory.calls + 1;
    diag_fail(engine, diag_nowhere(), "lost");
    assert_int_equal(diag_capture_count(capture), 0);
    assert_false(diag_verify(capture, whole(source), NULL));
    assert_string_equal(output->text, "error: lost\n"
                                      "error: cannot verify: out of memory\n");
}

TEST(an_older_file_is_read_only_if_a_report_stands_in_it) {
    diag_source *older = named("older", "expected-error {{a}}");
    assert_passes("x", NO_REPORTS);
    diag_capture *capture = diag_capture_begin(engine);
    emit_reports(older, REPORTS(ERROR_ON_LINE(1, "a")));
    assert_true(diag_verify(capture, whole(source_of("x")), NULL));
}

TEST(remapped_lines) {
    diag_source *source = source_of("#line 40\n"
                                    "x // expected-error {{a}}\n"
                                    "y // expected-error@gen.y:41 {{b}}");
    assert_true(diag_source_remap(source, 9, "gen.y", 40));
    assert_true(verify_source(source, REPORTS(ERROR_ON_LINE(2, "a"), ERROR_ON_LINE(3, "b")), NULL));
}

#define SECTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void check_sections(const char *text, const char *separator, const char *const *wanted) {
    diag_source *source = source_of(text);
    diag_loc section = diag_nowhere();
    for (; *wanted; wanted++) {
        assert_true(diag_next_section(source, separator, &section));
        sink *found = new_sink();
        writer_to(found).write(found, text + section.start, section.end - section.start);
        assert_string_equal(found->text, *wanted);
    }
    assert_false(diag_next_section(source, separator, &section));
}

TEST(sections) {
    check_sections("a\n// -----\nb\n  // ----- \r\nc", NULL, SECTIONS("a\n", "b\n", "c"));
    check_sections("a // -----\n// ------\n", NULL, SECTIONS("a // -----\n// ------\n"));
    check_sections("a\n# ---\nb", "# ---", SECTIONS("a\n", "b"));
    check_sections(BOM "// -----\na\n// -----\n// -----\n\n// -----", NULL, SECTIONS("a\n", "\n"));
    check_sections("a\n// -----\n", NULL, SECTIONS("a\n"));
    check_sections("// -----\n", NULL, SECTIONS("// -----\n"));
    check_sections("", NULL, SECTIONS(""));
    assert_false(diag_next_section(diag_source_named(engine, "n"), NULL, &(diag_loc){0}));
}

TEST(a_section_keeps_its_line_numbers_and_its_directives) {
    diag_source *source = source_of("x expected-error {{a}}\n"
                                    "// -----\n"
                                    "x expected-error@3 {{b}}\n"
                                    "// -----\n"
                                    "x expected-error {{c}}\n");
    const struct {
        const host_report *reports;
        bool passes;
    } cases[] = {
        {.reports = REPORTS(ERROR_ON_LINE(1, "a")), .passes = true},
        {.reports = REPORTS(ERROR_ON_LINE(3, "b")), .passes = true},
        {.reports = NO_REPORTS, .passes = false},
    };
    diag_capture *all = diag_capture_begin(engine);
    diag_loc section = diag_nowhere();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(diag_next_section(source, NULL, &section));
        diag_capture *capture = diag_capture_begin(engine);
        emit_reports(source, cases[i].reports);
        assert_int_equal(diag_verify(capture, section, NULL), cases[i].passes);
    }
    assert_string_equal(headers_of(all), "t:5:3: the expected error {{c}} was not reported\n");
}

TEST(a_near_miss_is_one_error) {
    assert_differs("expected-warning {{a}}", REPORTS(ERROR_ON_LINE(1, "a")),
                   "t:1:1: the expected warning came with another severity\n");
    assert_differs("expected-error {{a}}\n"
                   "\n"
                   "\n"
                   "x",
                   REPORTS(ERROR_ON_LINE(4, "a")),
                   "t:1:1: the expected error came on another line\n");
    assert_differs("expected-error {{a}}\n"
                   "\n"
                   "\n"
                   "\n"
                   "x",
                   REPORTS(ERROR_ON_LINE(5, "a")),
                   "t:1:1: the expected error {{a}} was not reported\n"
                   "t:5:1: unexpected error: a\n");
    assert_differs("expected-error {{a}} expected-note {{unlike}}",
                   REPORTS(ERROR_ON_LINE(1, "a"), NOTE_ON_LINE(NO_LINE, "optional")),
                   "t:1:22: the expected note {{unlike}} was not reported\n");
    assert_false(verify_source(source_of("x // expected-error {{unknown nme}}"),
                               REPORTS(ERROR_ON_LINE(1, "unknown name 'x'")), NULL));
    assert_contains(output->text, "t:1:6: error: the expected error came with other words\n");
    assert_contains(output->text, "this error came: unknown name 'x'\n"
                                  "    = expected: unknown nme\n"
                                  "    =    found: unknown name 'x'\n");
}

TEST(a_surplus_report_names_the_directive_that_is_used_up) {
    assert_false(verify_source(
        source_of("x // expected-error {{a}}"),
        REPORTS(ERROR_ON_LINE(1, "a"), ERROR_ON_LINE(1, "a"), ERROR_ON_LINE(1, "a")), NULL));
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1);
    assert_contains(output->text, "this matches it, but its count is used up\n");
    assert_contains(output->text, "= note: it came 2 times\n");
}

TEST(it_needs_a_capture_and_text) {
    assert_false(diag_verify(NULL, whole(source_of("")), NULL));
    diag_capture *all = diag_capture_begin(engine);
    assert_false(diag_verify(diag_capture_begin(engine), diag_nowhere(), NULL));
    assert_string_equal(headers_of(all),
                        "nowhere: cannot verify: there is no text to read directives from\n");
}

TEST(it_never_passes_after_a_failed_allocation) {
    const struct {
        const host_report *reports;
        bool passes;
    } cases[] = {
        {.reports = REPORTS(ERROR_ON_LINE(1, "a"), CAUSE_ON_LINE(2, "b")), .passes = true},
        {.reports = REPORTS(ERROR_ON_LINE(1, "other"), WARNING_ON_LINE(2, "c")), .passes = false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bool has_failed = true;
        for (size_t call = 1; has_failed; call++) {
            remake_engine((diag_engine_options){0}, NULL);
            diag_source *source = source_of("// expected-error {{a}}\n"
                                            "// expected-note {{b}}");
            diag_capture *capture = diag_capture_begin(engine);
            named("h", repeated("", "// expected-error 0+ {{z}}\n", 200, ""));
            emit_reports(source, cases[i].reports);
            memory.fail_from = memory.fail_until = memory.calls + call;
            bool passes = diag_verify(capture, whole(source), NULL);
            has_failed = memory.calls >= memory.fail_from;
            memory.fail_from = memory.fail_until = 0;
            assert_int_equal(passes, has_failed ? false : cases[i].passes);
        }
    }
}

RUN_TESTS(CASE(an_unmet_directive_with_no_location_points_at_itself), CASE(counts),
          CASE(lenient_lets_a_directive_with_no_count_match_again), CASE(matching_is_not_greedy),
          CASE(many_texts_for_one_line), CASE(no_diagnostics),
          CASE(notes_and_causes_with_a_location_must_be_expected),
          CASE(steps_and_context_frames_may_be_expected), CASE(included_files),
          CASE(a_file_name_means_the_one_beside_before_any_other),
          CASE(an_error_that_was_lost_for_want_of_memory_fails_it),
          CASE(an_older_file_is_read_only_if_a_report_stands_in_it), CASE(remapped_lines),
          CASE(sections), CASE(a_section_keeps_its_line_numbers_and_its_directives),
          CASE(a_near_miss_is_one_error),
          CASE(a_surplus_report_names_the_directive_that_is_used_up),
          CASE(it_needs_a_capture_and_text), CASE(it_never_passes_after_a_failed_allocation))
