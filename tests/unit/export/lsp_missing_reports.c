/* LSP never calls a file clean while one of its reports may be missing from the list. */
#include "exports.h"

static bool add_lsp(void) {
    return diag_output_add_lsp(engine, writer_to(output), DIAG_UNIT_UTF16);
}

/* Returns the file's list, or "refused". */
static const char *pulled(const char *name) {
    sink *to = new_sink();
    if (diag_lsp_diagnostics(engine, name, writer_to(to)))
        return to->text;
    assert_int_equal(to->size, 0);
    return "refused";
}

TEST(a_fatal_report_in_a_fork_leaves_no_file_clean) {
    remake_tool("tool", NULL);
    assert_true(add_lsp());
    diag_engine *task = diag_engine_fork(engine);
    diag_engine *subtask = diag_engine_fork(task);
    emit_fatal(diag_error(subtask, top_of("/a"), "this test writes a fatal error to stderr"));
    diag_engine_join(engine, task);
    assert_string_equal(pulled("/a"), "refused");
    diag_engine_finish(engine);
    assert_string_equal(output->text, "");

    diag_engine_reset(engine);
    top_of("/a");
    assert_string_equal(pulled("/a"), "[]");
}

TEST(a_fatal_report_does_not_clear_the_files_of_a_running_fork) {
    remake_tool("tool", NULL);
    assert_true(add_lsp());
    diag_fail(diag_engine_fork(engine), top_of("/a"), "this test writes an error to stderr");
    emit_fatal(diag_error(engine, top_of("/b"), "fatal"));
    assert_contains(output->text, "file:///b");
    assert_lacks(output->text, "file:///a");
}

TEST(a_fatal_report_clears_the_other_files_if_nothing_is_missing) {
    remake_tool("tool", NULL);
    assert_true(add_lsp());
    top_of("/a");
    diag_capture_begin(engine);
    diag_fail(engine, top_of("/b"), "held");
    emit_fatal(diag_error(engine, top_of("/b"), "fatal"));
    assert_contains(output->text, json("{'uri':'file:///a','diagnostics':[]}"));
    assert_contains(pulled("/b"), "held");
}

static void pull_in_handler(void *result, const diag_report *report) {
    (void)report;
    *(const char **)result = pulled("/a");
}

TEST(a_pull_waits_until_a_report_has_reached_the_output) {
    const char *before = NULL;
    const char *after = NULL;
    remake_bare_engine((diag_engine_options){.max_errors = 1});
    assert_true(diag_output_add_handler(engine, pull_in_handler, (void *)&before));
    assert_true(add_lsp());
    assert_true(diag_output_add_handler(engine, pull_in_handler, (void *)&after));
    diag_fail(engine, top_of("/a"), "wrong");
    assert_string_equal(before, "refused");
    assert_contains(after, "wrong");
}

static void leave_handler(void *context, const diag_report *report) {
    (void)report;
    jump_to_landing(context);
}

TEST(a_pull_is_refused_after_a_handler_has_jumped_out) {
    remake_tool("tool", NULL);
    assert_true(diag_output_add_handler(engine, leave_handler, NULL));
    assert_true(add_lsp());
    if (setjmp(*fatal_landing()) == 0)
        diag_fail(engine, top_of("/a"), "wrong");
    assert_string_equal(pulled("/a"), "refused");
    diag_engine_finish(engine);
    assert_contains(pulled("/a"), "wrong");
}

TEST(a_pull_is_refused_once_a_report_has_come_after_finish) {
    remake_bare_engine((diag_engine_options){.max_errors = 1, .summarize = true});
    assert_true(add_lsp());
    diag_loc loc = top_of("/a");
    diag_fail(engine, top_of("/b"), "the first");
    diag_engine_finish(engine);
    assert_string_equal(pulled("/a"), "[]");
    diag_fail(engine, loc, "too late, and past the limit");
    assert_string_equal(pulled("/a"), "refused");
}

TEST(an_output_that_was_added_late_clears_no_file) {
    diag_fail(engine, top_of("/a"), "wrong");
    assert_true(add_lsp());
    assert_string_equal(pulled("/a"), "refused");
    diag_engine_finish(engine);
    assert_lacks(output->text, "diagnostics");
}

/* Returns an open document whose second line claims to be line 50 of `other`. */
static diag_source *document_remapped_to(const char *other) {
    remake_tool(NULL, NULL);
    assert_true(add_lsp());
    diag_source *source = file_of("/a.c", "#line 50\nx = y;\n");
    diag_source_set_version(source, 3);
    assert_true(diag_source_remap(source, at(source, "x").start, other, 50));
    return source;
}

#define RANGE_OF_Y "'range':{'start':{'line':1,'character':4},'end':{'line':1,'character':5}}"

TEST(an_open_document_keeps_its_own_positions) {
    static const char *const others[] = {"/a.y", "<generated>", NULL};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        diag_loc y = at(document_remapped_to(others[i]), "y");
        diag_report *report = diag_error(engine, y, "m");
        diag_note(report, y, "n");
        offer(report, y, "z");
        diag_emit(report);
        clear_sink(output);
        diag_engine_finish(engine);
        assert_string_equal(
            output->text,
            json("{'uri':'file:///a.c','version':3,'diagnostics':[{" RANGE_OF_Y ","
                 "'severity':1,'message':'m','relatedInformation':["
                 "{'location':{'uri':'file:///a.c'," RANGE_OF_Y "},'message':'note: n'}],"
                 "'data':{'codeActions':[{'title':'fix','kind':'quickfix','isPreferred':true,"
                 "'edit':{'documentChanges':[{'textDocument':{'uri':'file:///a.c','version':3},"
                 "'edits':[{" RANGE_OF_Y ",'newText':'z'}]}]}}]}}]}\n"));
    }
}

TEST(an_include_after_a_line_directive_marks_the_open_document) {
    diag_loc directive = at(document_remapped_to("/a.y"), "y");
    diag_source *header = file_of("/b.h", "bad");
    assert_true(diag_source_set_includer(header, directive));
    diag_fail(engine, at(header, "bad"), "wrong");
    assert_contains(pulled("/a.c"), json(RANGE_OF_Y ",'severity':1,'message':'/b.h:1:1: wrong'"));
}

TEST(other_formats_still_obey_a_line_directive_in_an_open_document) {
    diag_loc y = at(document_remapped_to("a.y"), "y");
    sink *to = new_sink();
    assert_true(diag_output_add_sarif(engine, writer_to(to)));
    emit_fix(y, "z");
    assert_contains(to->text,
                    json("'uri':'a.y','uriBaseId':'%SRCROOT%'},'region':{'startLine':50"));
    assert_lacks(to->text, "fixes");
}

RUN_TESTS(CASE(a_fatal_report_in_a_fork_leaves_no_file_clean),
          CASE(a_fatal_report_does_not_clear_the_files_of_a_running_fork),
          CASE(a_fatal_report_clears_the_other_files_if_nothing_is_missing),
          CASE(a_pull_waits_until_a_report_has_reached_the_output),
          CASE(a_pull_is_refused_after_a_handler_has_jumped_out),
          CASE(a_pull_is_refused_once_a_report_has_come_after_finish),
          CASE(an_output_that_was_added_late_clears_no_file),
          CASE(an_open_document_keeps_its_own_positions),
          CASE(an_include_after_a_line_directive_marks_the_open_document),
          CASE(other_formats_still_obey_a_line_directive_in_an_open_document))
