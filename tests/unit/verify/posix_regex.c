/* -re directives, through regcomp. */
#include "verify_host.h"

#include <regex.h>

static bool posix_match(void *context, const char *pattern, const char *text) {
    (void)context;
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool matches = regexec(&regex, text, 0, NULL, 0) == 0;
    regfree(&regex);
    return matches;
}

static const diag_verify_options options = {.regex_match = posix_match};

static bool matches(const char *braces, const char *message) {
    const char *text = joined("// expected-error-re ", braces);
    return strcmp(differences(text, REPORTS(ERROR_ON_LINE(1, message)), &options), "") == 0;
}

TEST(the_expression_is_in_inner_braces) {
    assert_true(matches("{{rank {{[0-9]+}} is low}}", "the rank 12 is low"));
    assert_false(matches("{{rank {{[0-9]+}} is low}}", "the rank x is low"));
    assert_true(matches("{{{{^a.c$}}}}", "abc"));
    assert_false(matches("{{{{^a.c$}}}}", "abcd"));
    assert_true(matches("{{{{a|b}}c}}", "bc"));
    assert_false(matches("{{{{a|b}}c}}", "a"));
    assert_true(matches("{{x{{a{2}}}y}}", "xaay"));
    assert_true(matches("{{x{{a{2}}}}}", "xaa"));
}

TEST(the_rest_is_literal) {
    assert_true(matches("{{\\^$.[]()*+?{a} {{.}}}}", "\\^$.[]()*+?{a} z"));
    assert_false(matches("{{a|b{{c}}}}", "a"));
    assert_false(matches("{{a.c{{d}}}}", "abcd"));
    assert_true(matches("{{a\\nb{{c}}}}", "a\nbc"));
}

TEST(an_expression_that_does_not_compile_matches_nothing) {
    assert_false(matches("{{{{[}}}}", "["));
}

TEST(expressions_and_texts_share_one_matching) {
    assert_string_equal(differences("expected-error-re {{{{.}}}} expected-error {{a}}",
                                    REPORTS(ERROR_ON_LINE(1, "a"), ERROR_ON_LINE(1, "b")),
                                    &options),
                        "");
}

TEST(an_update_keeps_an_expression_only_while_it_matches) {
    diag_source *source = source_of("expected-error-re {{{{a+}}}}\n"
                                    "expected-error-re {{{{a+}}}}");
    diag_capture *capture = diag_capture_begin(engine);
    assert_false(
        verify_source(source, REPORTS(WARNING_ON_LINE(1, "aa"), ERROR_ON_LINE(2, "b")), &options));
    assert_int_equal(diag_apply_fixes(capture, source, DIAG_FIX_SAFE, writer_to(output)), 2);
    diag_capture_drop(capture);
    assert_string_equal(output->text, "expected-warning-re {{{{a+}}}}\n"
                                      "expected-error {{b}}");
}

TEST(exact_anchors_the_expression) {
    const diag_verify_options exact = {.regex_match = posix_match, .exact = true};
    const char *text = "// expected-error-re {{rank {{1|2}}}}";
    assert_string_equal(differences(text, REPORTS(ERROR_ON_LINE(1, "rank 2")), &exact), "");
    assert_string_equal(differences(text, REPORTS(ERROR_ON_LINE(1, "rank 12")), &exact),
                        "t:1:4: the expected error came with other words\n");
    assert_string_equal(differences(text, REPORTS(ERROR_ON_LINE(1, "a rank 2")), &exact),
                        "t:1:4: the expected error came with other words\n");
}

TEST(in_comments_the_first_braces_close_an_expression) {
    const diag_verify_options clang = {.regex_match = posix_match, .comments = lexed};
    assert_string_equal(
        differences("// expected-error-re {{{{^a$}}}}}", REPORTS(ERROR_ON_LINE(1, "a")), &clang),
        "");
    assert_string_equal(differences("// expected-error-re {{list {{.\\\n"
                                    "+}}} ends}}",
                                    REPORTS(ERROR_ON_LINE(1, "list 1, 2} ends")), &clang),
                        "");
}

RUN_TESTS(CASE(exact_anchors_the_expression),
          CASE(in_comments_the_first_braces_close_an_expression),
          CASE(the_expression_is_in_inner_braces), CASE(the_rest_is_literal),
          CASE(an_expression_that_does_not_compile_matches_nothing),
          CASE(expressions_and_texts_share_one_matching),
          CASE(an_update_keeps_an_expression_only_while_it_matches))
