/* GitHub Actions workflow commands. */
#include "exports.h"

static void use_github(void) {
    remake_tool("tool", "1.0");
    assert_true(diag_output_add_github(engine, writer_to(output)));
}

TEST(each_report_is_one_command) {
    static const diag_rule rule = {.id = "r"};
    use_github();
    diag_source *source = file_of("./a.c", "\xC3\xA9 b\nc\n");
    diag_emit(diag_report_begin(engine, &rule, at(source, "b"), "one line"));
    diag_emit(diag_warning(engine, at(source, "b\nc"), "two lines"));
    diag_emit(diag_remark(engine, diag_nowhere(), "nowhere"));
    emit_fatal(diag_report_begin(engine, &rule, diag_nowhere(), "fatal"));
    assert_string_equal(output->text,
                        "::error file=a.c,line=1,endLine=1,col=3,endColumn=4,title=r::one line\n"
                        "::warning file=a.c,line=1,endLine=2::two lines\n"
                        "::notice::nowhere\n"
                        "::error title=r::fatal\n");
}

TEST(an_empty_run_writes_nothing) {
    use_github();
    assert_true(diag_engine_finish(engine));
    assert_int_equal(output->size, 0);
}

TEST(unknown_columns_and_lines_are_left_out) {
    use_github();
    diag_source *source = diag_source_named(engine, "n");
    diag_fail(engine, diag_loc_at(source, 7, 0, DIAG_UNIT_DEFAULT), "m");
    diag_fail(engine, diag_span(source, 0, 0), "m");
    assert_string_equal(output->text, "::error file=n,line=7,endLine=7::m\n"
                                      "::error file=n::m\n");
}

TEST(details_and_fix_titles_are_rows_of_the_message) {
    use_github();
    diag_source *source = source_of("a b");
    diag_report *r = diag_error(engine, at(source, "b"), "m");
    diag_label(r, at(source, "b"), "caption");
    diag_label(r, at(source, "a"), "other");
    diag_label_n(r, at(source, "a"), "", 0);
    diag_help(r, "try c");
    replace(diag_fix_add(r, DIAG_FIX_LIKELY, "try c"), at(source, "b"), "c");
    replace(diag_fix_add(r, DIAG_FIX_LIKELY, "or d"), at(source, "b"), "d");
    diag_cause(r, diag_error(engine, at(source, "a"), "why"));
    diag_emit(r);
    assert_string_equal(output->text,
                        "::error file=t,line=1,endLine=1,col=3,endColumn=4::m%0Acaption"
                        "%0At:1:1: other%0Ahelp: try c%0At:1:1: caused by: why%0Ahelp: or d\n");
}

TEST(no_text_forges_a_command) {
    static const char text[] = "%0A\r\n::stop-commands::x,y ###[error] \x1B\xFF\xE2\x80\xA8";
    static const diag_rule rule = {.id = text};
    use_github();
    diag_loc loc = diag_span(diag_source_named(engine, text), 0, 0);
    diag_report *r = diag_report_begin(engine, &rule, loc, "%s", text);
    diag_note(r, loc, "%s", text);
    replace(diag_fix_add(r, DIAG_FIX_SAFE, "%s", text), at(source_of("x"), "x"), "");
    diag_emit(r);
    assert_string_equal(
        output->text,
        "::error "
        "file=%250A%0D%0A%3A%3Astop-commands%3A%3Ax%2Cy ###<U+005B>error] <U+001B><FF><U+2028>,"
        "title=%250A%0D%0A%3A%3Astop-commands%3A%3Ax%2Cy ###<U+005B>error] <U+001B><FF><U+2028>"
        "::%250A%0D%0A::stop-commands::x,y ###<U+005B>error] <U+001B><FF><U+2028>"
        "%0A%250A%0D%0A::stop-commands::x,y ###<U+005B>error] <U+001B><FF><U+2028>"
        ": note: %250A%0D%0A::stop-commands::x,y ###<U+005B>error] <U+001B><FF><U+2028>"
        "%0Ahelp: %250A%0D%0A::stop-commands::x,y ###<U+005B>error] <U+001B><FF><U+2028>\n");
}

TEST(a_span_ends_before_its_last_line_break) {
    use_github();
    diag_fail(engine, at(source_of("one two\nthree\n"), "two\n"), "LF");
    diag_fail(engine, at(source_of("one two\r\nthree\r\n"), "two\r\n"), "CRLF");
    diag_fail(engine, at(source_of("one two\rthree\r"), "two\r"), "CR");
    diag_fail(engine, at(source_of("one two\nthree\n"), "two\nthree\n"), "two lines");
    assert_string_equal(output->text, "::error file=t,line=1,endLine=1,col=5,endColumn=8::LF\n"
                                      "::error file=t,line=1,endLine=1,col=5,endColumn=8::CRLF\n"
                                      "::error file=t,line=1,endLine=1,col=5,endColumn=8::CR\n"
                                      "::error file=t,line=1,endLine=2::two lines\n");
}

/* Returns the message of an error at "start" that has one fix. */
static const char *message_with_fix(const char *title, const char *text, const char *help) {
    use_github();
    clear_sink(output);
    diag_loc name = at(source_of("job.start()"), "start");
    diag_report *report = diag_error(engine, name, "m");
    if (help)
        diag_help(report, "%s", help);
    replace(diag_fix_add(report, DIAG_FIX_LIKELY, "%s", title), name, text);
    diag_emit(report);
    return strstr(output->text, "::m") + strlen("::");
}

TEST(a_fix_that_swaps_a_word_names_it_once) {
    assert_string_equal(message_with_fix("use the newer one", "new", NULL),
                        "m%0Ahelp: use the newer one: 'new'\n");
    assert_string_equal(message_with_fix("renew it", "new", NULL), "m%0Ahelp: renew it: 'new'\n");
    assert_string_equal(message_with_fix("use 'new'", "new", NULL), "m%0Ahelp: use 'new'\n");
    assert_string_equal(message_with_fix("", "%0", NULL), "m%0Ahelp: '%250'\n");
    assert_string_equal(message_with_fix("rewrite", "a + b", NULL), "m%0Ahelp: rewrite\n");
    assert_string_equal(message_with_fix("rename", "new", "rename"),
                        "m%0Ahelp: rename%0Ahelp: rename: 'new'\n");
}

RUN_TESTS(CASE(each_report_is_one_command), CASE(an_empty_run_writes_nothing),
          CASE(unknown_columns_and_lines_are_left_out),
          CASE(details_and_fix_titles_are_rows_of_the_message), CASE(no_text_forges_a_command),
          CASE(a_span_ends_before_its_last_line_break), CASE(a_fix_that_swaps_a_word_names_it_once))
