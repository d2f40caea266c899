/* A file that is loaded under two spellings of its path is one file to the verifier. */
#include "verify_host.h"

static diag_source *named_source(const char *name, const char *text) {
    return diag_source_add(engine, name, text, strlen(text));
}

/* Verifies "dir/main.c", which includes a header twice. Only the second copy, whose name is
 * `second_name`, reports an error. Returns a line for each difference. */
static const char *with_header_twice(const char *main_text, const char *header,
                                     const char *second_name, bool gives_comments) {
    diag_source *sources[3] = {named_source("dir/main.c", main_text)};
    diag_capture *found = diag_capture_begin(engine);
    diag_capture *capture = diag_capture_begin(engine);
    sources[1] = named_source("dir/inc/a.h", header);
    sources[2] = named_source(second_name, header);
    diag_fail(engine, at(sources[2], "x"), "boom");
    diag_loc comments[8];
    diag_verify_options options = {.comments = gives_comments ? comments : NULL};
    for (size_t i = 0; gives_comments && i < COUNT_OF(sources); i++)
        options.comment_count += lex_comments(sources[i], comments + options.comment_count);
    diag_verify(capture, whole(sources[0]), &options);
    return headers_of(found);
}

TEST(directives_markers_and_reports_agree_across_spellings) {
    static const char *const spellings[] = {"dir/inc/a.h", "./dir/inc/a.h", "dir/inc/sub/../a.h",
                                            "/repo/dir//inc/a.h"};
    static const char *const files[][2] = {
        {"", "x // expected-error {{boom}}"},
        {"", "x // expected-error@* {{boom}}"},
        {"// expected-error@#decl {{boom}}", "x // #decl"},
        {"// expected-error@a.h:1 {{boom}}", "x"},
        {"// expected-error@inc/a.h:1 {{boom}}", "x"},
        {"// expected-error@dir/inc/a.h:* {{boom}}", "x"},
        {"// expected-error@../dir/inc/a.h:1 {{boom}}", "x"},
    };
    remake_engine((diag_engine_options){.source_root = "/repo"}, NULL);
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        for (size_t k = 0; k < COUNT_OF(files); k++)
            for (int gives_comments = 0; gives_comments < 2; gives_comments++)
                assert_string_equal(
                    with_header_twice(files[k][0], files[k][1], spellings[i], gives_comments), "");
}

TEST(the_same_text_at_another_path_is_another_file) {
    assert_string_equal(with_header_twice("", "x // expected-error {{boom}}", "dir/a.h", false),
                        "dir/inc/a.h:1:6: the expected error {{boom}} was not reported\n");
}

/* Through a symbolic link, "sub/../a.h" can be a different file from "a.h". */
TEST(another_text_under_another_spelling_is_read_too) {
    diag_source *source = named_source("main.c", "");
    diag_capture *found = diag_capture_begin(engine);
    diag_capture *capture = diag_capture_begin(engine);
    named_source("a.h", "x");
    named_source("sub/../a.h", "y // expected-error {{boom}}");
    assert_false(diag_verify(capture, whole(source), NULL));
    assert_contains(headers_of(found), "{{boom}} was not reported");
}

TEST(a_main_file_that_includes_itself_is_read_and_updated_once) {
    static const char text[] = "x // expected-error {{one}}\ny\n";
    diag_source *source = named_source("main.c", text);
    diag_capture *found = diag_capture_begin(engine);
    diag_capture *capture = diag_capture_begin(engine);
    emit_reports(named_source("./main.c", text),
                 REPORTS(ERROR_ON_LINE(1, "one"), ERROR_ON_LINE(2, "two")));
    assert_false(diag_verify(capture, whole(source), NULL));
    sink *result = new_sink();
    diag_apply_fixes(found, source, DIAG_FIX_SAFE, writer_to(result));
    assert_string_equal(result->text, "x // expected-error {{one}}\ny // expected-error {{two}}\n");
    diag_capture_drop(found);
}

RUN_TESTS(CASE(directives_markers_and_reports_agree_across_spellings),
          CASE(the_same_text_at_another_path_is_another_file),
          CASE(another_text_under_another_spelling_is_read_too),
          CASE(a_main_file_that_includes_itself_is_read_and_updated_once))
