/* Reading directives: their text, places and prefixes, and mistakes in them. */
#include "verify_host.h"

#define BOM "\xEF\xBB\xBF"

static const diag_verify_options strict = {.strict = true};

TEST(each_severity_has_a_directive) {
    assert_passes("expected-error {{a}}\n"
                  "expected-warning {{b}}\n"
                  "expected-remark {{c}}\n"
                  "expected-note {{d}} expected-help@-1 {{e}}",
                  REPORTS(ERROR_ON_LINE(1, "a"), WARNING_ON_LINE(2, "b"), REMARK_ON_LINE(3, "c"),
                          NOTE_ON_LINE(4, "d"), HELP_WITH_NO_LINE("e")));
}

TEST(text_is_a_part_of_the_message_and_is_not_trimmed) {
    assert_passes("// expected-error {{b c}}", REPORTS(ERROR_ON_LINE(1, "ab cd")));
    assert_passes("// expected-error {{}}", REPORTS(ERROR_ON_LINE(1, "anything")));
    assert_passes("// expected-error{{a}} and a comment", REPORTS(ERROR_ON_LINE(1, "a")));
    assert_passes("// expected-error {{a\\nb}}", REPORTS(ERROR_ON_LINE(1, "a\nb")));
    assert_passes("// expected-error {{a\\tb}}", REPORTS(ERROR_ON_LINE(1, "a\\tb")));
    assert_differs("// expected-error {{ a }}", REPORTS(ERROR_ON_LINE(1, "a")),
                   "t:1:4: the expected error came with other words\n");
}

TEST(a_longer_opener_needs_as_long_a_closer) {
    assert_passes("}} // expected-error {{{stray '}}' here}}}\n",
                  REPORTS(ERROR_ON_LINE(1, "stray '}}' here")));
    assert_passes("// expected-error {{{text}}}", REPORTS(ERROR_ON_LINE(1, "text")));
    assert_passes("// expected-error {{a {b}}}", REPORTS(ERROR_ON_LINE(1, "a {b}")));
    assert_passes("// expected-error {{a {{b}} c}}", REPORTS(ERROR_ON_LINE(1, "a {{b}} c")));
    assert_passes("// expected-error {{a {{ b}} expected-error {{c}}",
                  REPORTS(ERROR_ON_LINE(1, "a {{ b"), ERROR_ON_LINE(1, "c")));
}

TEST(places_count_lines) {
    assert_passes("// expected-error@+2 {{a}}\n"
                  "\n"
                  "x\n"
                  "// expected-error@-1 {{b}}",
                  REPORTS(ERROR_ON_LINE(3, "a"), ERROR_ON_LINE(3, "b")));
    assert_passes("// expected-error @+1 {{a}}\n"
                  "x",
                  REPORTS(ERROR_ON_LINE(2, "a")));
    assert_passes("// expected-error@3 {{a}}\n"
                  "\n"
                  "x",
                  REPORTS(ERROR_ON_LINE(3, "a")));
    assert_passes("// expected-error@t:3 {{a}}\n"
                  "\n"
                  "x",
                  REPORTS(ERROR_ON_LINE(3, "a")));
}

TEST(above_and_below_skip_only_lines_with_directives) {
    assert_passes("// expected-error@below {{a}}\n"
                  "// expected-error@below {{b}}\n"
                  "x\n"
                  "// expected-error@above {{c}}\n"
                  "// expected-error@above {{d}}\n",
                  REPORTS(ERROR_ON_LINE(3, "a"), ERROR_ON_LINE(3, "b"), ERROR_ON_LINE(3, "c"),
                          ERROR_ON_LINE(3, "d")));
    assert_passes("// expected-error@below {{a}}\n"
                  "\n"
                  "x",
                  REPORTS(ERROR_ON_LINE(2, "a")));
    assert_passes("// expected-error@below {{a}}\n"
                  "// plain\n"
                  "x",
                  REPORTS(ERROR_ON_LINE(2, "a")));
}

TEST(vague_places) {
    assert_passes("// expected-error@* {{a}}\n"
                  "\n"
                  "x",
                  REPORTS(ERROR_ON_LINE(3, "a")));
    assert_passes("// expected-error@t:* {{a}}\n"
                  "\n"
                  "x",
                  REPORTS(ERROR_ON_LINE(3, "a")));
    assert_passes("// expected-error@*:* 2 {{a}}\n"
                  "\n"
                  "x",
                  REPORTS(ERROR_ON_LINE(3, "a"), ERROR_ON_LINE(NO_LINE, "a")));
    assert_passes("// expected-error@unknown {{a}}", REPORTS(ERROR_ON_LINE(NO_LINE, "a")));
    assert_differs("// expected-error@* {{a}}", REPORTS(ERROR_ON_LINE(NO_LINE, "a")),
                   "t:1:4: the expected error {{a}} was not reported\n"
                   "nowhere: unexpected error: a\n");
}

TEST(what_is_no_directive) {
    assert_passes("// unexpected-error {{a}}", NO_REPORTS);
    assert_passes("// my-expected-error {{a}} expected-c-error {{a}} other-error {{a}}",
                  NO_REPORTS);
    assert_passes("the expected-value is {{a}}; an expected error {{a}}", NO_REPORTS);
}

TEST(a_misspelt_directive_is_an_error) {
    assert_false(
        verify_source(source_of("use z // expcted-error {{unknown name}}\n"), NO_REPORTS, NULL));
    assert_contains(output->text, "t:1:10: error: 'expcted-error' looks like a misspelt directive\n"
                                  "  1 | use z // expcted-error {{unknown name}}\n"
                                  "    |          ^^^^^^^^^^^^^\n"
                                  "    = help: did you mean 'expected-error'?\n");
    static const char *const words[] = {"expected-eror", "expected_error", "Expected-Error",
                                        "expect-error", "expected-errors"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        assert_string_equal(
            differences(joined(words[i], " {{a}}"), REPORTS(ERROR_ON_LINE(1, "a")), NULL),
            repeated("t:1:1: '", words[i], 1, "' looks like a misspelt directive\n"));
    assert_differs("expected-no-diagnostic", NO_REPORTS,
                   "t:1:1: 'expected-no-diagnostic' looks like a misspelt directive\n");
    assert_false(verify_source(source_of("expcted-error@+9 {{a}}"), NO_REPORTS, NULL));
    assert_contains(output->text, "it is also malformed: the line that it names is outside");
}

TEST(a_directive_that_is_nearly_right_is_an_error) {
    static const char *const words[] = {"expected error",
                                        "expected  error",
                                        "expected\terror",
                                        "expected - error",
                                        "expected -error",
                                        "expected- error",
                                        "expected.error",
                                        "expected:error",
                                        "expectederror",
                                        "expected--error",
                                        "Expected Error",
                                        "EXPECTED-ERROR",
                                        "expect error",
                                        "expected eror",
                                        "expcted error",
                                        "error-expected",
                                        "excepted-error",
                                        "expected-re-error",
                                        "expected-fatal-error",
                                        "expected-warn",
                                        "expected",
                                        "expected-",
                                        "expected error@+0",
                                        "expected note2",
                                        "expected-error:",
                                        "expected error:",
                                        "expcted-error:",
                                        "expected-error {{b}}",
                                        "expected\342\200\223error"};
    static const char *const leads[] = {"// ",  "x = y //", "x /* ", "x /** ",
                                        "x # ", "x ;; ",    "-- "};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        for (size_t j = 0; j < COUNT_OF(leads); j++) {
            const char *text = repeated(leads[j], words[i], 1, " {{a}}");
            const char *found = differences(text, NO_REPORTS, NULL);
            if (!strstr(found, "misspelt directive") && !strstr(found, "malformed directive"))
                fail_msg("%s gives: %s", text, found);
        }
    }
    assert_differs("x // expected error {{a}}", NO_REPORTS,
                   "t:1:6: 'expected error' looks like a misspelt directive\n");
    assert_differs("// expected no-diagnostics", NO_REPORTS,
                   "t:1:4: 'expected no-diagnostics' looks like a misspelt directive\n");
    assert_differs("// expected-error {{a}} {{b}}", REPORTS(ERROR_ON_LINE(1, "a")),
                   "t:1:4: malformed directive: a second text follows it, which needs a directive "
                   "of its own\n"
                   "t:1:1: unexpected error: a\n");
}

TEST(prose_is_prose) {
    assert_passes("// this gives the expected error {{a}}\n"
                  "// it is fine; expected error {{a}} is not needed\n"
                  "// FIXME: expected error {{a}}\n"
                  "// we expected {{a}}\n"
                  "// expected output {{a}}\n"
                  "// expected value {{a}}\n"
                  "// unexpected error {{a}}\n"
                  "// expected error handling is tested below\n"
                  "// expected no diagnostics here\n"
                  "// see expected-error-1.txt\n"
                  "return expected(error{{1}});\n",
                  NO_REPORTS);
}

TEST(a_count_may_touch_its_word_or_place) {
    const host_report *two = REPORTS(WARNING_ON_LINE(1, "a"), WARNING_ON_LINE(1, "a"));
    assert_passes("// expected-warning2 {{a}}", two);
    assert_passes("// expected-warning1-3{{a}}", two);
    assert_passes("// expected-warning1+ {{a}}", two);
    assert_passes("x\n// expected-warning@-1+ {{a}}", two);
    assert_differs("// expected-warning3 {{a}}", two,
                   "t:1:4: the expected warning {{a}} came 2 times, not 3\n");
}

TEST(the_prefix_of_another_run_is_no_slip) {
    static const struct {
        const char *ours, *written;
        bool is_slip;
    } cases[] = {
        {.ours = "notc2x", .written = "c2x", .is_slip = false},
        {.ours = "c2x", .written = "notc2x", .is_slip = false},
        {.ours = "nowarn", .written = "warn", .is_slip = false},
        {.ours = "precxx2a", .written = "precxx2b", .is_slip = false},
        {.ours = "nonaix", .written = "novsx", .is_slip = false},
        {.ours = "c-local", .written = "cpp-local", .is_slip = false},
        {.ours = "pedantic", .written = "expected", .is_slip = false},
        {.ours = "notc2x", .written = "ntoc2x", .is_slip = true},
        {.ours = "pedantic", .written = "pedntic", .is_slip = true},
        {.ours = "c99", .written = "C99", .is_slip = true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(differences(repeated("// ", cases[i].written, 1, "-error {{a}}"),
                                        NO_REPORTS,
                                        &(diag_verify_options){.prefix = cases[i].ours}),
                            cases[i].is_slip ? repeated("t:1:4: '", cases[i].written, 1,
                                                        "-error' looks like a misspelt directive\n")
                                             : "");
    assert_string_equal(
        differences("// c99 error {{a}}", NO_REPORTS, &(diag_verify_options){.prefix = "c99"}),
        "t:1:4: 'c99 error' looks like a misspelt directive\n");
}

TEST(a_malformed_directive_is_an_error) {
    static const char bad_place[] =
        "its place is none of @+N, @-N, @N, @above, @below, @file:N, @*, @*:* and @unknown\n";
    static const char bad_shape[] =
        "it needs a place, a count or nothing, and then text in {{ }}\n";
    static const char outside[] = "the line that it names is outside the file\n";
    static const char unclosed[] = "its braces are not closed on this line, within 16 KiB\n";
    const struct {
        const char *text, *why;
    } cases[] = {
        {.text = "expected-error", .why = bad_shape},
        {.text = "expected-error {a}", .why = bad_shape},
        {.text = "expected-error 2 x {{a}}", .why = bad_shape},
        {.text = "expected-error {{a}\n"
                 "}}",
         .why = unclosed},
        {.text = "expected-error {{{a}}", .why = unclosed},
        {.text = repeated("expected-error {{", "a", 20000, "}}"), .why = unclosed},
        {.text = repeated("expected-error ", "{", 20000, ""), .why = unclosed},
        {.text = "expected-error@ {{a}}", .why = bad_place},
        {.text = "expected-error@+ {{a}}", .why = bad_place},
        {.text = "expected-error@belw {{a}}", .why = bad_place},
        {.text = "expected-error@+1x {{a}}", .why = bad_place},
        {.text = "expected-error@:1 {{a}}", .why = bad_place},
        {.text = "expected-error@t:0 {{a}}", .why = bad_place},
        {.text = "expected-error@*:1 {{a}}", .why = bad_place},
        {.text = "expected-error@0 {{a}}", .why = outside},
        {.text = "expected-error@-1 {{a}}", .why = outside},
        {.text = "expected-error@above {{a}}", .why = outside},
        {.text = "expected-error@below {{a}}", .why = outside},
        {.text = "expected-error@+4294967296 {{a}}", .why = outside},
        {.text = "expected-error@99999999999999999999999 {{a}}", .why = outside},
        {.text = "expected-error 18446744073709551617 {{a}}",
         .why = "its count is above 1000000\n"},
        {.text = "expected-error 1- {{a}}", .why = "its count has no upper end\n"},
        {.text = "expected-error 3-2 {{a}}", .why = "its count runs backwards\n"},
        {.text = "expected-error-re {{a}}",
         .why = "-re needs a regex_match function in diag_verify_options\n"},
        {.text = "expected-error-re {{a {{b}}",
         .why = "the braces of its regular expression are not closed\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_differs(cases[i].text, NO_REPORTS,
                       joined("t:1:1: malformed directive: ", cases[i].why));
    assert_differs("expected-fatal {{a}}", NO_REPORTS,
                   "t:1:1: malformed directive: its severity is none of error, warning, remark, "
                   "note and help\n");
}

TEST(any_comment_syntax_and_line_ending) {
    assert_passes("# expected-error {{a}}\n"
                  "/*expected-error {{b}}*/\n"
                  "--expected-error {{c}}\n"
                  "<!--expected-error {{d}}-->\n"
                  "(* expected-error {{e}} *)\n"
                  ";expected-error {{f}}",
                  REPORTS(ERROR_ON_LINE(1, "a"), ERROR_ON_LINE(2, "b"), ERROR_ON_LINE(3, "c"),
                          ERROR_ON_LINE(4, "d"), ERROR_ON_LINE(5, "e"), ERROR_ON_LINE(6, "f")));
    assert_passes("// expected-error@below {{a}}\r\n"
                  "x\r\n"
                  "// expected-error {{b}}\r\n",
                  REPORTS(ERROR_ON_LINE(2, "a"), ERROR_ON_LINE(3, "b")));
    assert_passes("// expected-error@below {{a}}\rx\r", REPORTS(ERROR_ON_LINE(2, "a")));
    assert_passes(BOM "expected-error {{a}}", REPORTS(ERROR_ON_LINE(1, "a")));
    assert_differs(BOM "expected-error {{a}}", NO_REPORTS,
                   "t:1:1: the expected error {{a}} was not reported\n");
    assert_string_equal(differences("<!--expected-no-diagnostics-->", NO_REPORTS, &strict), "");
}

TEST(prefixes) {
    const char *text = "expected-error {{a}} c99-error {{b}} c11-error {{c}}";
    assert_passes(text, REPORTS(ERROR_ON_LINE(1, "a")));
    assert_string_equal(
        differences(text, REPORTS(ERROR_ON_LINE(1, "b")), &(diag_verify_options){.prefix = "c99"}),
        "");
    assert_string_equal(differences(text, REPORTS(ERROR_ON_LINE(1, "a"), ERROR_ON_LINE(1, "c")),
                                    &(diag_verify_options){.prefix = "expected, c11"}),
                        "");
    static const char *const wrong[] = {"a,", "9a", "a b", "a,b,c,d,e,f,g,h,i"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_string_equal(differences("x", REPORTS(ERROR_ON_LINE(1, "kept")),
                                        &(diag_verify_options){.prefix = wrong[i]}),
                            repeated("nowhere: cannot verify: '", wrong[i], 1,
                                     "' is not a list of at most 8 words that start with a letter\n"
                                     "t:1:1: kept\n"));
}

RUN_TESTS(CASE(each_severity_has_a_directive),
          CASE(text_is_a_part_of_the_message_and_is_not_trimmed),
          CASE(a_longer_opener_needs_as_long_a_closer), CASE(places_count_lines),
          CASE(above_and_below_skip_only_lines_with_directives), CASE(vague_places),
          CASE(what_is_no_directive), CASE(a_misspelt_directive_is_an_error),
          CASE(a_directive_that_is_nearly_right_is_an_error), CASE(prose_is_prose),
          CASE(a_count_may_touch_its_word_or_place), CASE(the_prefix_of_another_run_is_no_slip),
          CASE(a_malformed_directive_is_an_error), CASE(any_comment_syntax_and_line_ending),
          CASE(prefixes))
