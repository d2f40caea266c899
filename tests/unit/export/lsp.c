/* LSP 3.17. tests/editors_and_validators applies its ranges and edits with VS Code's text document.
 */
#include "exports.h"

static void use_lsp(diag_unit unit) {
    remake_tool(NULL, NULL);
    assert_true(diag_output_add_lsp(engine, writer_to(output), unit));
}

static const char *published(void) {
    diag_engine_finish(engine);
    return output->text;
}

static const char *actions_of(const diag_report *report) {
    sink *to = new_sink();
    size_t calls = memory.calls;
    assert_true(diag_lsp_code_actions(report, DIAG_UNIT_DEFAULT, writer_to(to)));
    assert_int_equal(memory.calls, calls);
    return to->text;
}

TEST(characters_count_in_the_negotiated_unit) {
    static const struct {
        diag_unit unit;
        const char *range;
    } cases[] = {
        {.unit = DIAG_UNIT_DEFAULT,
         .range = "'range':{'start':{'line':1,'character':6},'end':{'line':1,'character':9}}"},
        {.unit = DIAG_UNIT_UTF16,
         .range = "'range':{'start':{'line':1,'character':6},'end':{'line':1,'character':9}}"},
        {.unit = DIAG_UNIT_CELL,
         .range = "'range':{'start':{'line':1,'character':6},'end':{'line':1,'character':9}}"},
        {.unit = DIAG_UNIT_BYTE,
         .range = "'range':{'start':{'line':1,'character':9},'end':{'line':1,'character':12}}"},
        {.unit = DIAG_UNIT_CODE_POINT,
         .range = "'range':{'start':{'line':1,'character':5},'end':{'line':1,'character':8}}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        use_lsp(cases[i].unit);
        emit_fix(at(source_of("ok\n'\xC3\xBC\xF0\x9F\x93\xA6' bad\n"), "bad"), "good");
        assert_int_equal(occurrences(published(), json(cases[i].range)), 2);
    }
}

TEST(a_diagnostic_has_its_rule_and_details) {
    static const diag_rule rule = {.id = "old",
                                   .severity = DIAG_WARNING,
                                   .url = "https://example.com/old",
                                   .deprecated = true};
    remake_tool("tool", "1.0");
    diag_output_add_lsp(engine, writer_to(output), DIAG_UNIT_UTF16);
    diag_source *source = file_of("/a", "x y");
    diag_report *r = diag_report_begin(engine, &rule, at(source, "x"), "slot {0}");
    diag_label(r, at(source, "x"), "caption");
    diag_label(r, at(source, "y"), "other");
    diag_help(r, "h");
    diag_note(r, top_of("/b"), "n");
    diag_emit(r);
    assert_int_equal(output->size, 0);
    assert_string_equal(
        published(),
        json("{'uri':'file:///a','diagnostics':[{"
             "'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':1}},"
             "'severity':2,'code':'old','codeDescription':{'href':'https://example.com/old'},"
             "'tags':[2],'source':'tool','message':'slot {0}\\ncaption\\nhelp: h',"
             "'relatedInformation':[{'location':{'uri':'file:///a',"
             "'range':{'start':{'line':0,'character':2},'end':{'line':0,'character':3}}},"
             "'message':'other'},{'location':{'uri':'file:///b',"
             "'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}}},"
             "'message':'note: n'}]}]}\n"
             "{'uri':'file:///b','diagnostics':[]}\n"));
}

TEST(tags_and_severities) {
    static const diag_rule faded = {.id = "a", .severity = DIAG_REMARK, .unnecessary = true};
    static const diag_rule both = {.id = "b", .unnecessary = true, .deprecated = true};
    use_lsp(DIAG_UNIT_UTF16);
    diag_emit(diag_report_begin(engine, &faded, top_of("/a"), "m"));
    diag_emit(diag_report_begin(engine, &both, top_of("/a"), "m"));
    assert_contains(published(), json("'severity':3,'code':'a','tags':[1],"));
    assert_contains(published(), json("'severity':1,'code':'b','tags':[1,2],"));
}

TEST(a_message_is_never_empty_or_invalid) {
    use_lsp(DIAG_UNIT_UTF16);
    diag_emit(diag_begin_n(engine, DIAG_ERROR, NULL, top_of("/a"), "", 0));
    diag_emit(diag_begin_n(engine, DIAG_ERROR, NULL, top_of("/a"), "\"\0\xFF", 3));
    assert_string_equal(
        published(),
        json("{'uri':'file:///a','diagnostics':["
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},"
             "'severity':1,'message':'(no message)'},"
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},"
             "'severity':1,'message':'\\'\\u0000\\uFFFD'}]}\n"));
}

TEST(a_uri_stays_and_a_path_is_encoded) {
    use_lsp(DIAG_UNIT_UTF16);
    top_of("file:///c%3A/\xC3\xA9 [1]");
    top_of("untitled:Untitled-1");
    top_of("/my docs/c#");
    top_of("c:\\a\\b");
    assert_string_equal(published(), json("{'uri':'file:///c%3A/\xC3\xA9 [1]','diagnostics':[]}\n"
                                          "{'uri':'untitled:Untitled-1','diagnostics':[]}\n"
                                          "{'uri':'file:///my%20docs/c%23','diagnostics':[]}\n"
                                          "{'uri':'file:///c:/a/b','diagnostics':[]}\n"));
}

TEST(two_names_of_one_uri_are_published_together) {
    use_lsp(DIAG_UNIT_UTF16);
    diag_fail(engine, top_of("file:///a"), "one");
    diag_fail(engine, top_of("/a"), "two");
    assert_string_equal(
        published(),
        json("{'uri':'file:///a','diagnostics':["
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},"
             "'severity':1,'message':'one'},"
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},"
             "'severity':1,'message':'two'}]}\n"));
}

TEST(a_remapped_report_is_published_in_its_file_without_fixes) {
    use_lsp(DIAG_UNIT_UTF16);
    diag_source *source = file_of("/a.c", "x");
    diag_source_remap(source, 0, "/a.y", 1);
    emit_fix(diag_span(source, 0, 0), "y");
    assert_string_equal(
        published(),
        json("{'uri':'file:///a.c','diagnostics':[]}\n"
             "{'uri':'file:///a.y','diagnostics':["
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},"
             "'severity':1,'message':'m'}]}\n"));
}

TEST(an_unplaced_report_goes_to_the_first_file) {
    use_lsp(DIAG_UNIT_UTF16);
    diag_fail(engine, diag_nowhere(), "lost");
    diag_fail(engine, top_of("/a"), "m");
    top_of("/b");
    assert_string_equal(
        published(),
        json("{'uri':'file:///a','diagnostics':["
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},"
             "'severity':1,'message':'m'},"
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},"
             "'severity':1,'message':'lost'}]}\n"
             "{'uri':'file:///b','diagnostics':[]}\n"));
}

TEST(an_empty_run_publishes_nothing) {
    use_lsp(DIAG_UNIT_UTF16);
    assert_string_equal(published(), "");
}

TEST(a_fatal_report_publishes_once_even_with_no_source) {
    use_lsp(DIAG_UNIT_UTF16);
    emit_fatal(diag_error(engine, diag_nowhere(), "f"));
    const char *expected =
        json("{'uri':'untitled:diagnostics','diagnostics':["
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},"
             "'severity':1,'message':'f'}]}\n");
    assert_string_equal(output->text, expected);
    assert_string_equal(published(), expected);
}

TEST(a_reset_forgets_what_was_not_published) {
    use_lsp(DIAG_UNIT_UTF16);
    diag_fail(engine, top_of("/a"), "stale");
    diag_fail(engine, diag_nowhere(), "stale");
    diag_engine_reset(engine);
    top_of("/a");
    assert_string_equal(published(), json("{'uri':'file:///a','diagnostics':[]}\n"));
}

TEST(a_server_loop_keeps_flat_memory) {
    const char *name = repeated("/", "long/", 100, "a");
    size_t peak = 0;
    use_lsp(DIAG_UNIT_UTF16);
    for (int round = 0; round < 500; round++) {
        clear_sink(output);
        diag_loc loc = top_of(name);
        for (int i = 0; i < round % 5; i++)
            emit_fix(loc, "y");
        assert_int_equal(occurrences(published(), "severity"), round % 5);
        assert_int_equal(output->writes, 1);
        diag_engine_reset(engine);
        peak = round == 20 ? memory.peak : peak;
    }
    assert_int_equal(memory.peak, peak);
}

TEST(fixes_travel_in_the_diagnostic) {
    use_lsp(DIAG_UNIT_UTF16);
    emit_fix(top_of("/a"), "y");
    assert_contains(
        published(),
        json("'message':'m','data':{'codeActions':["
             "{'title':'fix','kind':'quickfix',"
             "'isPreferred':true,"
             "'edit':{'changes':{'file:///a':["
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},"
             "'newText':'y'}]}}}]}}]}\n"));
}

TEST(code_actions_name_their_diagnostic) {
    diag_source *source = file_of("/a", "x y");
    diag_report *r = diag_error(engine, diag_span(source, 0, 0), "m");
    diag_fix *fix = offer(r, top_of("/b"), "3");
    replace(fix, at(source, "y"), "2");
    replace(fix, at(source, "x"), "1");
    offer(r, at(source, "x"), "4");
    assert_string_equal(
        actions_of(r),
        json("[{'title':'fix','kind':'quickfix',"
             "'isPreferred':true,"
             "'edit':{'changes':{'file:///a':["
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':1}},"
             "'newText':'1'},"
             "{'range':{'start':{'line':0,'character':2},'end':{'line':0,'character':3}},"
             "'newText':'2'}],"
             "'file:///b':["
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},"
             "'newText':'3'}]}},'diagnostics':["
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},"
             "'severity':1,'message':'m'}]},"
             "{'title':'fix','kind':'quickfix',"
             "'isPreferred':false,"
             "'edit':{'changes':{'file:///a':["
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':1}},"
             "'newText':'4'}]}},'diagnostics':["
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},"
             "'severity':1,'message':'m'}]}]"));
    diag_discard(r);
}

TEST(a_sketch_is_not_preferred) {
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    assert_string_equal(actions_of(r), "[]");
    assert_string_equal(actions_of(NULL), "[]");
    const char *text = repeated("", "long", 1000, "");
    replace(diag_fix_add(r, DIAG_FIX_SKETCH, "s"), top_of("/a"), text);
    assert_contains(actions_of(r), json("'isPreferred':false"));
    assert_contains(actions_of(r), text);
    output->fail_until = 1;
    assert_false(diag_lsp_code_actions(r, DIAG_UNIT_UTF16, writer_to(output)));
    diag_discard(r);
}

TEST(a_version_is_in_the_publish_and_in_each_edit) {
    use_lsp(DIAG_UNIT_UTF16);
    diag_source *source = file_of("/a", "x y");
    diag_source_set_version(source, -7);
    diag_source_set_version(NULL, 1);
    diag_report *r = diag_error(engine, at(source, "x"), "m");
    diag_fix *fix = offer(r, at(source, "x"), "1");
    replace(fix, at(source, "y"), "2");
    replace(fix, top_of("/b"), "3");
    diag_emit(r);
    assert_contains(published(), json("{'uri':'file:///a','version':-7,'diagnostics':[{"));
    assert_contains(published(), json("{'uri':'file:///b','diagnostics':[]}"));
    assert_contains(
        published(),
        json("'edit':{'documentChanges':["
             "{'textDocument':{'uri':'file:///a','version':-7},'edits':["
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':1}},"
             "'newText':'1'},"
             "{'range':{'start':{'line':0,'character':2},'end':{'line':0,'character':3}},"
             "'newText':'2'}]},"
             "{'textDocument':{'uri':'file:///b','version':null},'edits':["
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},"
             "'newText':'3'}]}]}}"));
}

TEST(only_the_first_action_repeats_the_notes) {
    diag_loc loc = top_of("/a");
    diag_report *r = diag_error(engine, loc, "ambiguous");
    for (int i = 0; i < 50; i++) {
        offer(diag_note(r, loc, "candidate"), loc, "n::");
        diag_help(r, "advice");
    }
    assert_int_equal(occurrences(actions_of(r), "ambiguous"), 50);
    assert_int_equal(occurrences(actions_of(r), "candidate"), 50);
    assert_int_equal(occurrences(actions_of(r), "advice"), 50);
    diag_discard(r);
}

TEST(notes_can_join_the_message) {
    remake_bare_engine((diag_engine_options){.lsp_notes_in_message = true});
    diag_output_add_lsp(engine, writer_to(output), DIAG_UNIT_UTF16);
    diag_source *source = file_of("/a", "x y");
    diag_report *r = diag_error(engine, at(source, "x"), "m");
    diag_label(r, at(source, "x"), "caption");
    diag_label(r, at(source, "y"), "other");
    diag_note(r, top_of("/b"), "n");
    diag_emit(r);
    assert_contains(published(),
                    json("'message':'m\\ncaption\\n/a:1:3: other\\n/b:1:1: note: n'}]"));
}

RUN_TESTS(CASE(characters_count_in_the_negotiated_unit),
          CASE(a_diagnostic_has_its_rule_and_details), CASE(tags_and_severities),
          CASE(a_message_is_never_empty_or_invalid), CASE(a_uri_stays_and_a_path_is_encoded),
          CASE(two_names_of_one_uri_are_published_together),
          CASE(a_remapped_report_is_published_in_its_file_without_fixes),
          CASE(an_unplaced_report_goes_to_the_first_file), CASE(an_empty_run_publishes_nothing),
          CASE(a_fatal_report_publishes_once_even_with_no_source),
          CASE(a_reset_forgets_what_was_not_published), CASE(a_server_loop_keeps_flat_memory),
          CASE(fixes_travel_in_the_diagnostic), CASE(code_actions_name_their_diagnostic),
          CASE(a_sketch_is_not_preferred), CASE(a_version_is_in_the_publish_and_in_each_edit),
          CASE(only_the_first_action_repeats_the_notes), CASE(notes_can_join_the_message))
