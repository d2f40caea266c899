/* Where features meet: the formats with duplicates, captures, chains, frames and fixes. */
#include "exports.h"

TEST(a_duplicate_keeps_its_includer_from_looking_clean) {
    static const char *const units[] = {"/one.c", "/two.c"};
    remake_bare_engine((diag_engine_options){.deduplicate = true});
    diag_output_add_lsp(engine, writer_to(output), DIAG_UNIT_UTF16);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        diag_source *header = file_of("/a.h", "bad");
        diag_source_set_includer(header, at(file_of(units[i], "#include"), "#include"));
        diag_fail(engine, at(header, "bad"), "wrong");
    }
    diag_engine_finish(engine);
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1);
    assert_int_equal(occurrences(output->text, "\"severity\":1"), 3);
    assert_lacks(output->text, "\"diagnostics\":[]");
    assert_lacks(output->text, "limit");
}

TEST(a_pull_is_refused_while_reports_are_to_come) {
    sink *answer = new_sink();
    diag_output_add_lsp(engine, writer_to(new_sink()), DIAG_UNIT_UTF16);
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *report = diag_error(engine, at(file_of("/a.c", "bad"), "bad"), "wrong");
    assert_false(diag_lsp_diagnostics(engine, "/a.c", writer_to(answer)));
    diag_emit(report);
    assert_false(diag_lsp_diagnostics(engine, "/a.c", writer_to(answer)));
    diag_capture_commit(capture);
    diag_engine *fork = diag_engine_fork(engine);
    assert_false(diag_lsp_diagnostics(engine, "/a.c", writer_to(answer)));
    assert_string_equal(answer->text, "");
    diag_engine_join(engine, fork);
    assert_true(diag_lsp_diagnostics(engine, "/a.c", writer_to(answer)));
    assert_contains(answer->text, "wrong");
}

TEST(each_format_counts_the_middle_of_a_long_chain) {
    sink *sinks[3] = {new_sink(), new_sink(), new_sink()};
    diag_output_add_lsp(engine, writer_to(sinks[0]), DIAG_UNIT_UTF16);
    diag_output_add_sarif(engine, writer_to(sinks[1]));
    diag_output_add_github(engine, writer_to(sinks[2]));
    diag_loc x = at(file_of("/a.c", "x"), "x");
    diag_loc token = x;
    for (int i = 0; i < 300; i++)
        token = diag_loc_expanded(engine, x, token, "M", 1);
    diag_fail(engine, token, "wrong");
    diag_engine_finish(engine);
    for (size_t i = 0; i < COUNT_OF(sinks); i++)
        assert_contains(sinks[i]->text, "note: 172 more not shown");
}

TEST(a_token_is_not_put_after_what_may_be_a_comment) {
    static const char *const insertions[] = {" // nolint", ";"};
    diag_source *source = file_of("a.c", "x = 1\n");
    diag_capture *capture = diag_capture_begin(engine);
    for (size_t i = 0; i < COUNT_OF(insertions); i++) {
        diag_report *report = diag_error(engine, at(source, "1"), "wrong");
        diag_fix_insert(diag_fix_add(report, DIAG_FIX_SAFE, "f"), diag_span(source, 5, 5),
                        insertions[i], strlen(insertions[i]));
        diag_emit(report);
    }
    diag_apply_fixes(capture, source, DIAG_FIX_SAFE, writer_to(output));
    assert_string_equal(output->text, "x = 1 // nolint\n");
    assert_int_equal(diag_skipped_fixes(capture, DIAG_FIX_SAFE, NULL, NULL), 1);
    diag_capture_drop(capture);
}

TEST(a_frame_with_no_location_is_shown_at_each_report) {
    remake_engine((diag_engine_options){0},
                  &(diag_style){.format = DIAG_FORMAT_SHORT, .layout = DIAG_LAYOUT_LATEST});
    diag_context_enter(engine, diag_nowhere(), "in function", "main");
    diag_fail(engine, at(file_of("m.c", "x"), "x"), "one");
    diag_fail(engine, at(file_of("m.c", "x"), "x"), "two");
    diag_fail(engine, at(file_of("n.c", "x"), "x"), "three");
    assert_string_equal(output->text, "m.c:1:1: error: one\n"
                                      "m.c:1:1: note: in function 'main'\n"
                                      "m.c:1:1: error: two\n"
                                      "m.c:1:1: note: in function 'main'\n"
                                      "n.c:1:1: error: three\n"
                                      "n.c:1:1: note: in function 'main'\n");
}

TEST(a_greek_question_mark_is_told_from_a_semicolon) {
    diag_loc mark = at(file_of("a.c", "x = 1\xCD\xBE\n"), "\xCD\xBE");
    diag_report *report = diag_error(engine, mark, "wrong");
    diag_fix_replace(diag_fix_add(report, DIAG_FIX_SAFE, "correct it"), mark, ";", 1);
    assert_contains(drawn(report, NULL), "  1 - x = 1<U+037E>\n"
                                         "  1 + x = 1;\n");
}

RUN_TESTS(CASE(a_frame_with_no_location_is_shown_at_each_report),
          CASE(a_greek_question_mark_is_told_from_a_semicolon),
          CASE(a_duplicate_keeps_its_includer_from_looking_clean),
          CASE(a_pull_is_refused_while_reports_are_to_come),
          CASE(each_format_counts_the_middle_of_a_long_chain),

          CASE(a_token_is_not_put_after_what_may_be_a_comment))
