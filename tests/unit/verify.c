/* Reading directives and matching them with reports. */
#include "verify_host.h"

#define BOM "\xEF\xBB\xBF"

static const diag_verify_options strict = {.strict = true};
static const diag_verify_options lenient = {.lenient = true};

TEST(each_severity_has_a_directive) {
    assert_passes("expected-error {{a}}\nexpected-warning {{b}}\nexpected-remark {{c}}\n"
                  "expected-note {{d}} expected-help@-1 {{e}}",
                  "e1 a|w2 b|r3 c|n4 d|h0 e");
}

TEST(text_is_a_part_of_the_message_and_is_not_trimmed) {
    assert_passes("// expected-error {{b c}}", "e1 ab cd");
    assert_passes("// expected-error {{}}", "e1 anything");
    assert_passes("// expected-error{{a}} and a comment", "e1 a");
    assert_passes("// expected-error {{a\\nb}}", "e1 a\nb");
    assert_passes("// expected-error {{a\\tb}}", "e1 a\\tb");
    assert_differs("// expected-error {{ a }}", "e1 a",
                   "t:1:4 the expected error came with other words\n");
}

TEST(a_longer_opener_needs_as_long_a_closer) {
    assert_passes("}} // expected-error {{{stray '}}' here}}}\n", "e1 stray '}}' here");
    assert_passes("// expected-error {{{text}}}", "e1 text");
    assert_passes("// expected-error {{a {b}}}", "e1 a {b}");
    assert_passes("// expected-error {{a {{b}} c}}", "e1 a {{b}} c");
    assert_passes("// expected-error {{a {{ b}} expected-error {{c}}", "e1 a {{ b|e1 c");
}

TEST(places_count_lines) {
    assert_passes("// expected-error@+2 {{a}}\n\nx\n// expected-error@-1 {{b}}", "e3 a|e3 b");
    assert_passes("// expected-error @+1 {{a}}\nx", "e2 a");
    assert_passes("// expected-error@3 {{a}}\n\nx", "e3 a");
    assert_passes("// expected-error@t:3 {{a}}\n\nx", "e3 a");
}

TEST(above_and_below_skip_only_lines_with_directives) {
    assert_passes("// expected-error@below {{a}}\n// expected-error@below {{b}}\nx\n"
                  "// expected-error@above {{c}}\n// expected-error@above {{d}}\n",
                  "e3 a|e3 b|e3 c|e3 d");
    assert_passes("// expected-error@below {{a}}\n\nx", "e2 a");
    assert_passes("// expected-error@below {{a}}\n// plain\nx", "e2 a");
}

TEST(vague_places) {
    assert_passes("// expected-error@* {{a}}\n\nx", "e3 a");
    assert_passes("// expected-error@t:* {{a}}\n\nx", "e3 a");
    assert_passes("// expected-error@*:* 2 {{a}}\n\nx", "e3 a|e0 a");
    assert_passes("// expected-error@unknown {{a}}", "e0 a");
    assert_differs("// expected-error@* {{a}}", "e0 a",
                   "t:1:4 the expected error {{a}} was not reported\n:0:0 unexpected error: a\n");
}

TEST(an_unmet_directive_with_no_location_points_at_itself) {
    diag_source *source = source_of("ok\n// expected-error@unknown {{no entry point}}\n");
    diag_capture *capture = diag_capture_begin(engine);
    assert_false(verify_source(source, "", NULL));
    assert_true(diag_capture_expect_report(
        capture, &(diag_expectation){.message = "the expected error {{no entry point}} was not "
                                                "reported",
                                     .line = 2,
                                     .column = 4,
                                     .underlined = "expected-error@unknown"}));
    diag_capture_drop(capture);
}

TEST(counts) {
    static const struct {
        const char *text, *passes_with; /* for 0 to 3 reports */
    } cases[] = {{"expected-error {{a}}", "0100"},
                 {"expected-error 2 {{a}}", "0010"},
                 {"expected-error 2+ {{a}}", "0011"},
                 {"expected-error + {{a}}", "0111"},
                 {"expected-error 0+ {{a}}", "1111"},
                 {"expected-error 0-1 {{a}}", "1100"},
                 {"expected-error 1-2 {{a}}", "0110"},
                 {"expected-error 0 {{a}}", "1000"},
                 {"expected-error {{a}} expected-error {{a}}", "0010"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t n = 0; n < 4; n++)
            assert_int_equal(!*differences(cases[i].text, repeated("", "e1 a|", n, ""), NULL),
                             cases[i].passes_with[n] == '1');
    assert_differs("expected-error 3 {{a}}", "e1 a|e1 a",
                   "t:1:1 the expected error {{a}} came 2 times, not 3\n");
}

TEST(lenient_lets_a_directive_with_no_count_match_again) {
    assert_differs("expected-error {{a}}", "e1 a|e1 ab", "t:1:1 unexpected error: ab\n");
    assert_string_equal(differences("expected-error {{a}}", "e1 a|e1 ab", &lenient), "");
    assert_string_equal(differences("expected-error 1 {{a}}", "e1 a|e1 ab", &lenient),
                        "t:1:1 unexpected error: ab\n");
}

TEST(matching_is_not_greedy) {
    assert_passes("expected-error {{o}} expected-error {{boom}}", "e1 boom|e1 other");
    assert_passes("expected-error {{b}} expected-error {{oom}}", "e1 boom|e1 bother");
    assert_passes("expected-error + {{b}} expected-error {{oom}}", "e1 boom|e1 bother|e1 b");
    assert_passes("expected-error {{a}} expected-error@* {{b}}\nx", "e1 ab|e1 a");
}

TEST(many_texts_for_one_line) {
    sink *text = new_sink();
    sink *script = new_sink();
    for (int i = 0; i < 300; i++) {
        char part[64];
        (void)snprintf(part, sizeof part, "expected-error@1 {{#%d}}\n", i);
        writer_to(text).write(text, part, strlen(part));
        (void)snprintf(part, sizeof part, "e1 it is #%d|", 299 - i);
        writer_to(script).write(script, part, strlen(part));
    }
    assert_passes(text->text, script->text);
    assert_differs(text->text, repeated(script->text, "", 0, "e1 #x"),
                   "t:1:1 unexpected error: #x\n");
}

TEST(what_is_no_directive) {
    assert_passes("// unexpected-error {{a}}", "");
    assert_passes("// my-expected-error {{a}} expected-c-error {{a}} other-error {{a}}", "");
    assert_passes("the expected-value is {{a}}; an expected error {{a}}", "");
}

TEST(a_misspelt_directive_is_an_error) {
    assert_false(verify_source(source_of("use z // expcted-error {{unknown name}}\n"), "", NULL));
    assert_contains(output->text, "t:1:10: error: 'expcted-error' looks like a misspelt directive\n"
                                  "  1 | use z // expcted-error {{unknown name}}\n"
                                  "    |          ^^^^^^^^^^^^^\n"
                                  "    = help: did you mean 'expected-error'?\n");
    static const char *const words[] = {"expected-eror", "expected_error", "Expected-Error",
                                        "expect-error", "expected-errors"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        assert_string_equal(
            differences(repeated(words[i], "", 0, " {{a}}"), "e1 a", NULL),
            repeated("t:1:1 '", words[i], 1, "' looks like a misspelt directive\n"));
    assert_differs("expected-no-diagnostic", "",
                   "t:1:1 'expected-no-diagnostic' looks like a misspelt directive\n");
    assert_false(verify_source(source_of("expcted-error@+9 {{a}}"), "", NULL));
    assert_contains(output->text, "it is also malformed: the line that it names is outside");
}

TEST(a_malformed_directive_is_an_error) {
    static const char place[] =
        "its place is none of @+N, @-N, @N, @above, @below, @file:N, @*, @*:* and @unknown\n";
    static const char shape[] = "it needs a place, a count or nothing, and then text in {{ }}\n";
    static const char outside[] = "the line that it names is outside the file\n";
    static const char unclosed[] = "its braces are not closed on this line, within 16 KiB\n";
    const char *const cases[][2] = {
        {"", shape},
        {" {a}", shape},
        {" 2 x {{a}}", shape},
        {" {{a}\n}}", unclosed},
        {" {{{a}}", unclosed},
        {repeated(" {{", "a", 20000, "}}"), unclosed},
        {repeated(" ", "{", 20000, ""), unclosed},
        {"@ {{a}}", place},
        {"@+ {{a}}", place},
        {"@belw {{a}}", place},
        {"@+1x {{a}}", place},
        {"@:1 {{a}}", place},
        {"@t:0 {{a}}", place},
        {"@*:1 {{a}}", place},
        {"@0 {{a}}", outside},
        {"@-1 {{a}}", outside},
        {"@above {{a}}", outside},
        {"@below {{a}}", outside},
        {"@+4294967296 {{a}}", outside},
        {"@99999999999999999999999 {{a}}", outside},
        {" 18446744073709551617 {{a}}", "its count is above 1000000\n"},
        {" 1- {{a}}", "its count has no upper end\n"},
        {" 3-2 {{a}}", "its count runs backwards\n"},
        {"-re {{a}}", "-re needs a regex_match function in diag_verify_options\n"},
        {"-re {{a {{b}}", "the braces of its regular expression are not closed\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_differs(repeated("expected-error", "", 0, cases[i][0]), "",
                       repeated("t:1:1 malformed directive: ", "", 0, cases[i][1]));
    assert_differs("expected-fatal {{a}}", "",
                   "t:1:1 malformed directive: its severity is none of error, warning, remark, "
                   "note and help\n");
}

TEST(no_diagnostics) {
    assert_passes("x", "");
    assert_string_equal(differences("x", "", &strict),
                        "t:1:1 no directive was found, so nothing was checked\n");
    assert_string_equal(differences("/* expected-no-diagnostics */", "", &strict), "");
    assert_differs("// expected-no-diagnostics", "w1 a", "t:1:1 unexpected warning: a\n");
    assert_differs("// expected-no-diagnostics\n// expected-error {{a}}", "e2 a",
                   "t:1:4 this expects no diagnostics, but other directives expect some\n");
}

TEST(notes_and_causes_with_a_location_must_be_expected) {
    assert_differs("expected-error {{a}}\nx", "e1 a|n2 b", "t:2:1 unexpected note: b\n");
    assert_differs("expected-error {{a}}\nx", "e1 a|c2 b", "t:2:1 unexpected note: caused by: b\n");
    assert_passes("expected-error {{a}}\nexpected-note {{caused by: b}}", "e1 a|c2 b");
    assert_passes("expected-error {{a}}", "e1 a|n0 b|h0 c|c0 d");
    assert_passes("expected-error {{a}} expected-note {{b}} expected-note {{d}}", "e1 a|n0 b|c0 d");
}

TEST(steps_and_context_frames_may_be_expected) {
    static const char *const texts[] = {
        "x expected-error {{a}}\ny\nz",
        "x expected-error {{a}}\ny expected-note {{called from}}\nz expected-note {{in pass}}"};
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

TEST(any_comment_syntax_and_line_ending) {
    assert_passes("# expected-error {{a}}\n/*expected-error {{b}}*/\n--expected-error {{c}}\n"
                  "<!--expected-error {{d}}-->\n(* expected-error {{e}} *)\n;expected-error {{f}}",
                  "e1 a|e2 b|e3 c|e4 d|e5 e|e6 f");
    assert_passes("// expected-error@below {{a}}\r\nx\r\n// expected-error {{b}}\r\n", "e2 a|e3 b");
    assert_passes("// expected-error@below {{a}}\rx\r", "e2 a");
    assert_passes(BOM "expected-error {{a}}", "e1 a");
    assert_differs(BOM "expected-error {{a}}", "",
                   "t:1:1 the expected error {{a}} was not reported\n");
    assert_string_equal(differences("<!--expected-no-diagnostics-->", "", &strict), "");
}

TEST(prefixes) {
    const char *text = "expected-error {{a}} c99-error {{b}} c11-error {{c}}";
    assert_passes(text, "e1 a");
    assert_string_equal(differences(text, "e1 b", &(diag_verify_options){.prefix = "c99"}), "");
    assert_string_equal(
        differences(text, "e1 a|e1 c", &(diag_verify_options){.prefix = "expected, c11"}), "");
    static const char *const wrong[] = {"a,", "9a", "a b", "a,b,c,d,e,f,g,h,i"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_string_equal(
            differences("x", "e1 kept", &(diag_verify_options){.prefix = wrong[i]}),
            repeated(":0:0 cannot verify: '", wrong[i], 1,
                     "' is not a list of at most 8 words that start with a letter\nt:1:1 kept\n"));
}

static diag_source *named(const char *name, const char *text) {
    return diag_source_add(engine, name, text, strlen(text));
}

/* The header is loaded twice, as by a host that then finds that it has it already. */
static const char *with_header(const char *text, const char *header_text, const char *script) {
    diag_source *source = named("dir/main", text);
    diag_capture *all = diag_capture_begin(engine);
    diag_capture *capture = diag_capture_begin(engine);
    play(named("dir/inc/h", header_text), script);
    named("dir/inc/h", header_text);
    diag_verify(capture, whole(source), NULL);
    return headers_of(all);
}

TEST(included_files) {
    assert_string_equal(with_header("", "\nexpected-error {{a}}", "e2 a"), "");
    assert_string_equal(with_header("", "\nexpected-error {{a}}", ""),
                        "dir/inc/h:2:1 the expected error {{a}} was not reported\n");
    static const char *const places[] = {"inc/h:2", "./inc/h:2", "dir/inc/h:2", "h:*", "*:*"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        assert_string_equal(
            with_header(repeated("expected-error@", places[i], 1, " {{a}}"), "\nx", "e2 a"), "");
    assert_string_equal(with_header("expected-error@* {{a}}", "x", "e1 a"),
                        "dir/main:1:1 the expected error {{a}} was not reported\n"
                        "dir/inc/h:1:1 unexpected error: a\n");
}

TEST(an_older_file_is_read_only_if_a_report_stands_in_it) {
    diag_source *older = named("older", "expected-error {{a}}");
    assert_passes("x", "");
    diag_capture *capture = diag_capture_begin(engine);
    play(older, "e1 a");
    assert_true(diag_verify(capture, whole(source_of("x")), NULL));
}

TEST(remapped_lines) {
    diag_source *source = source_of("#line 40\nx // expected-error {{a}}\n"
                                    "y // expected-error@gen.y:41 {{b}}");
    assert_true(diag_source_remap(source, 9, "gen.y", 40));
    assert_true(verify_source(source, "e2 a|e3 b", NULL));
}

static const char *sections_of(const char *text, const char *separator) {
    diag_source *source = source_of(text);
    sink *all = new_sink();
    for (diag_loc part = diag_nowhere(); diag_next_section(source, separator, &part);) {
        writer_to(all).write(all, text + part.start, part.end - part.start);
        writer_to(all).write(all, "|", 1);
    }
    return all->text;
}

TEST(sections) {
    assert_string_equal(sections_of("a\n// -----\nb\n  // ----- \r\nc", NULL), "a\n|b\n|c|");
    assert_string_equal(sections_of("a // -----\n// ------\n", NULL), "a // -----\n// ------\n|");
    assert_string_equal(sections_of("a\n# ---\nb", "# ---"), "a\n|b|");
    assert_string_equal(sections_of(BOM "// -----\na\n// -----\n// -----\n\n// -----", NULL),
                        "a\n|\n|");
    assert_string_equal(sections_of("a\n// -----\n", NULL), "a\n|");
    assert_string_equal(sections_of("// -----\n", NULL), "// -----\n|");
    assert_string_equal(sections_of("", NULL), "|");
    assert_false(diag_next_section(diag_source_named(engine, "n"), NULL, &(diag_loc){0}));
}

TEST(a_section_keeps_its_line_numbers_and_its_directives) {
    diag_source *source = source_of("x expected-error {{a}}\n// -----\nx expected-error@3 {{b}}\n"
                                    "// -----\nx expected-error {{c}}\n");
    static const char *const scripts[] = {"e1 a", "e3 b", ""};
    diag_capture *all = diag_capture_begin(engine);
    diag_loc section = diag_nowhere();
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        assert_true(diag_next_section(source, NULL, &section));
        diag_capture *capture = diag_capture_begin(engine);
        play(source, scripts[i]);
        assert_int_equal(diag_verify(capture, section, NULL), i < 2);
    }
    assert_string_equal(headers_of(all), "t:5:3 the expected error {{c}} was not reported\n");
}

TEST(a_near_miss_is_one_error) {
    assert_differs("expected-warning {{a}}", "e1 a",
                   "t:1:1 the expected warning came with another severity\n");
    assert_differs("expected-error {{a}}\n\n\nx", "e4 a",
                   "t:1:1 the expected error came on another line\n");
    assert_differs("expected-error {{a}}\n\n\n\nx", "e5 a",
                   "t:1:1 the expected error {{a}} was not reported\nt:5:1 unexpected error: a\n");
    assert_differs("expected-error {{a}} expected-note {{unlike}}", "e1 a|n0 optional",
                   "t:1:22 the expected note {{unlike}} was not reported\n");
    assert_false(verify_source(source_of("x // expected-error {{unknown nme}}"),
                               "e1 unknown name 'x'", NULL));
    assert_contains(output->text, "t:1:6: error: the expected error came with other words\n");
    assert_contains(output->text, "this error came: unknown name 'x'\n"
                                  "    = expected: unknown nme\n"
                                  "    =    found: unknown name 'x'\n");
}

TEST(a_surplus_report_names_the_directive_that_is_used_up) {
    assert_false(verify_source(source_of("x // expected-error {{a}}"), "e1 a|e1 a|e1 a", NULL));
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1);
    assert_contains(output->text, "this matches it, but its count is used up\n");
    assert_contains(output->text, "= note: it came 2 times\n");
}

TEST(it_needs_a_capture_and_text) {
    assert_false(diag_verify(NULL, whole(source_of("")), NULL));
    diag_capture *all = diag_capture_begin(engine);
    assert_false(diag_verify(diag_capture_begin(engine), diag_nowhere(), NULL));
    assert_string_equal(headers_of(all),
                        ":0:0 cannot verify: there is no text to read directives from\n");
}

TEST(it_never_passes_after_a_failed_allocation) {
    static const char *const scripts[] = {"e1 a|c2 b", "e1 other|w2 c"};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        bool has_failed = true;
        for (size_t call = 1; has_failed; call++) {
            remake_engine((diag_engine_options){0}, NULL);
            diag_source *source = source_of("// expected-error {{a}}\n// expected-note {{b}}");
            diag_capture *capture = diag_capture_begin(engine);
            named("h", repeated("", "// expected-error 0+ {{z}}\n", 200, ""));
            play(source, scripts[i]);
            memory.fail_from = memory.fail_until = memory.calls + call;
            bool passes = diag_verify(capture, whole(source), NULL);
            has_failed = memory.calls >= memory.fail_from;
            memory.fail_from = memory.fail_until = 0;
            assert_int_equal(passes, !has_failed && i == 0);
        }
    }
}

RUN_TESTS(CASE(each_severity_has_a_directive),
          CASE(text_is_a_part_of_the_message_and_is_not_trimmed),
          CASE(a_longer_opener_needs_as_long_a_closer), CASE(places_count_lines),
          CASE(above_and_below_skip_only_lines_with_directives), CASE(vague_places),
          CASE(an_unmet_directive_with_no_location_points_at_itself), CASE(counts),
          CASE(lenient_lets_a_directive_with_no_count_match_again), CASE(matching_is_not_greedy),
          CASE(many_texts_for_one_line), CASE(what_is_no_directive),
          CASE(a_misspelt_directive_is_an_error), CASE(a_malformed_directive_is_an_error),
          CASE(no_diagnostics), CASE(notes_and_causes_with_a_location_must_be_expected),
          CASE(steps_and_context_frames_may_be_expected), CASE(any_comment_syntax_and_line_ending),
          CASE(prefixes), CASE(included_files),
          CASE(an_older_file_is_read_only_if_a_report_stands_in_it), CASE(remapped_lines),
          CASE(sections), CASE(a_section_keeps_its_line_numbers_and_its_directives),
          CASE(a_near_miss_is_one_error),
          CASE(a_surplus_report_names_the_directive_that_is_used_up),
          CASE(it_needs_a_capture_and_text), CASE(it_never_passes_after_a_failed_allocation))
