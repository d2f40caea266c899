/* SARIF 2.1.0. tests/editors_and_validators checks it with the schema and a validator. */
#include "exports.h"

static void use_sarif(void) {
    remake_tool("tool", "1.0");
    assert_true(diag_output_add_sarif(engine, writer_to(output)));
}

/* Every document opens in the same way, up to its first result. */
static const char *document(const char *rest) {
    static const char opening[] =
        "{'$schema':'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
        "sarif-schema-2.1.0.json',"
        "'version':'2.1.0',"
        "'runs':[{'columnKind':'unicodeCodePoints',"
        "'newlineSequences':['\\r\\n','\\n','\\r'],"
        "'results':[";
    return json(repeated(opening, rest, 1, ""));
}

TEST(an_empty_run_is_a_whole_document) {
    use_sarif();
    assert_true(diag_engine_finish(engine));
    assert_true(diag_engine_finish(engine));
    assert_string_equal(output->text,
                        document("],\n"
                                 "'tool':{'driver':{'name':'tool','version':'1.0','rules':[]}},\n"
                                 "'invocations':[{'executionSuccessful':true}]}]}\n"));
}

TEST(a_nameless_tool_is_named_after_the_library) {
    remake_tool(NULL, NULL);
    diag_output_add_sarif(engine, writer_to(output));
    diag_engine_finish(engine);
    assert_contains(output->text, json("'driver':{'name':'libdiag','rules':[]}"));
}

TEST(a_fatal_report_completes_the_document) {
    use_sarif();
    diag_capture_begin(engine);
    diag_fail(engine, diag_nowhere(), "held");
    emit_fatal(diag_error(engine, diag_nowhere(), "fatal"));
    const char *expected =
        document("\n"
                 "{'ruleId':'error','ruleIndex':0,'level':'error',"
                 "'message':{'text':'held'},"
                 "'locations':[{'physicalLocation':{"
                 "'artifactLocation':{'uri':'.','uriBaseId':'%SRCROOT%'},"
                 "'region':{'startLine':1}}}]},\n"
                 "{'ruleId':'error','ruleIndex':0,'level':'error',"
                 "'message':{'text':'fatal'},"
                 "'locations':[{'physicalLocation':{"
                 "'artifactLocation':{'uri':'.','uriBaseId':'%SRCROOT%'},"
                 "'region':{'startLine':1}}}]}],\n"
                 "'tool':{'driver':{'name':'tool','version':'1.0','rules':[\n"
                 "{'id':'error','shortDescription':{'text':'An error.'},"
                 "'fullDescription':{'text':'An error.'},'help':{'text':'An error.'},"
                 "'defaultConfiguration':{'level':'error'}}]}},\n"
                 "'invocations':[{'executionSuccessful':false}]}]}\n");
    assert_string_equal(output->text, expected);
    assert_false(diag_engine_finish(engine));
    assert_string_equal(output->text, expected);
}

TEST(each_run_is_a_document_with_its_own_rules) {
    use_sarif();
    diag_emit(diag_warning(engine, diag_nowhere(), "first"));
    diag_engine_finish(engine);
    diag_engine_reset(engine);
    clear_sink(output);
    diag_fail(engine, diag_nowhere(), "second");
    diag_engine_finish(engine);
    diag_engine_reset(engine);
    diag_engine_free(engine);
    engine = NULL;
    assert_string_equal(
        output->text, document("\n"
                               "{'ruleId':'error','ruleIndex':0,'level':'error',"
                               "'message':{'text':'second'},"
                               "'locations':[{'physicalLocation':{"
                               "'artifactLocation':{'uri':'.','uriBaseId':'%SRCROOT%'},"
                               "'region':{'startLine':1}}}]}],\n"
                               "'tool':{'driver':{'name':'tool','version':'1.0','rules':[\n"
                               "{'id':'error','shortDescription':{'text':'An error.'},"
                               "'fullDescription':{'text':'An error.'},'help':{'text':'An error.'},"
                               "'defaultConfiguration':{'level':'error'}}]}},\n"
                               "'invocations':[{'executionSuccessful':true}]}]}\n"));
}

TEST(a_reset_without_finish_continues_the_document) {
    use_sarif();
    diag_fail(engine, diag_nowhere(), "a");
    assert_string_equal(output->text,
                        document("\n"
                                 "{'ruleId':'error','ruleIndex':0,'level':'error',"
                                 "'message':{'text':'a'},"
                                 "'locations':[{'physicalLocation':{"
                                 "'artifactLocation':{'uri':'.','uriBaseId':'%SRCROOT%'},"
                                 "'region':{'startLine':1}}}]}"));
    diag_engine_reset(engine);
    diag_fail(engine, diag_nowhere(), "b");
    diag_engine_finish(engine);
    assert_string_equal(
        output->text, document("\n"
                               "{'ruleId':'error','ruleIndex':0,'level':'error',"
                               "'message':{'text':'a'},"
                               "'locations':[{'physicalLocation':{"
                               "'artifactLocation':{'uri':'.','uriBaseId':'%SRCROOT%'},"
                               "'region':{'startLine':1}}}]},\n"
                               "{'ruleId':'error','ruleIndex':0,'level':'error',"
                               "'message':{'text':'b'},"
                               "'locations':[{'physicalLocation':{"
                               "'artifactLocation':{'uri':'.','uriBaseId':'%SRCROOT%'},"
                               "'region':{'startLine':1}}}]}],\n"
                               "'tool':{'driver':{'name':'tool','version':'1.0','rules':[\n"
                               "{'id':'error','shortDescription':{'text':'An error.'},"
                               "'fullDescription':{'text':'An error.'},'help':{'text':'An error.'},"
                               "'defaultConfiguration':{'level':'error'}}]}},\n"
                               "'invocations':[{'executionSuccessful':true}]}]}\n"));
}

TEST(labels_notes_and_causes_are_related_locations) {
    use_sarif();
    diag_source *source = source_of("a b\nc\n");
    diag_report *r = diag_error(engine, at(source, "b"), "m");
    diag_label(r, at(source, "a"), "other");
    diag_label(r, at(source, "b"), "caption");
    diag_label_n(r, at(source, "c"), "", 0);
    diag_help(r, "h");
    diag_cause(r, diag_error(engine, at(source, "c"), "why"));
    diag_emit(r);
    assert_contains(
        output->text,
        json("'message':{'text':'m\\nhelp: h\\ncaused by: [why](4)'},'relatedLocations':["));
    assert_contains(output->text,
                    json("[{'id':1,'physicalLocation':{"
                         "'artifactLocation':{'uri':'t','uriBaseId':'%SRCROOT%'},"
                         "'region':{'startLine':1,'startColumn':1,'endLine':1,'endColumn':2}},"
                         "'message':{'text':'other'}},"));
    assert_contains(output->text,
                    json("{'id':2,'physicalLocation':{"
                         "'artifactLocation':{'uri':'t','uriBaseId':'%SRCROOT%'},"
                         "'region':{'startLine':2,'startColumn':1,'endLine':2,'endColumn':2}}},"));
    assert_contains(output->text,
                    json("{'id':3,'physicalLocation':{"
                         "'artifactLocation':{'uri':'t','uriBaseId':'%SRCROOT%'},"
                         "'region':{'startLine':1,'startColumn':3,'endLine':1,'endColumn':4}},"
                         "'message':{'text':'help: h'}},"));
    assert_contains(output->text,
                    json("{'id':4,'physicalLocation':{"
                         "'artifactLocation':{'uri':'t','uriBaseId':'%SRCROOT%'},"
                         "'region':{'startLine':2,'startColumn':1,'endLine':2,'endColumn':2}},"
                         "'message':{'text':'caused by: why'}}],"));
    assert_contains(output->text,
                    json("'locations':[{'physicalLocation':{"
                         "'artifactLocation':{'uri':'t','uriBaseId':'%SRCROOT%'},"
                         "'region':{'startLine':1,'startColumn':3,'endLine':1,'endColumn':4}},"
                         "'message':{'text':'caption'}}]}"));
}

TEST(an_unplaced_report_stands_at_its_first_placed_detail) {
    use_sarif();
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_help(r, "h");
    diag_note(r, at(source_of("a b"), "b"), "n");
    diag_emit(r);
    assert_contains(output->text,
                    json("'locations':[{'physicalLocation':{"
                         "'artifactLocation':{'uri':'t','uriBaseId':'%SRCROOT%'},"
                         "'region':{'startLine':1,'startColumn':3,'endLine':1,'endColumn':4}}}]"));
}

TEST(an_unknown_column_is_left_out_and_an_unknown_line_is_the_first) {
    use_sarif();
    diag_source *source = diag_source_named(engine, "t");
    diag_fail(engine, diag_loc_at(source, 7, 0, DIAG_UNIT_DEFAULT), "m");
    diag_fail(engine, diag_span(source, 0, 0), "m");
    assert_contains(output->text, json("'artifactLocation':{'uri':'t','uriBaseId':'%SRCROOT%'},"
                                       "'region':{'startLine':7}}}]"));
    assert_contains(output->text, json("'artifactLocation':{'uri':'t','uriBaseId':'%SRCROOT%'},"
                                       "'region':{'startLine':1}}}]"));
}

TEST(rules_are_described_once) {
    static const diag_rule full = {.id = "full",
                                   .severity = DIAG_WARNING,
                                   .group = "g",
                                   .summary = "S {}",
                                   .help = "H",
                                   .url = "https://example.com/a b",
                                   .off_by_default = true};
    static const diag_rule bare = {.id = "bare"};
    use_sarif();
    diag_configure(engine, "error=full");
    diag_emit(diag_report_begin(engine, &bare, diag_nowhere(), "m"));
    diag_emit(diag_report_begin(engine, &full, diag_nowhere(), "m"));
    diag_emit(diag_report_begin(engine, &full, diag_nowhere(), "m"));
    diag_emit(diag_remark(engine, diag_nowhere(), "m"));
    diag_engine_finish(engine);
    assert_int_equal(
        occurrences(output->text, json("'ruleId':'full','ruleIndex':1,'level':'error'")), 2);
    assert_contains(output->text, json("'ruleId':'remark','ruleIndex':2,'level':'note'"));
    assert_contains(
        output->text,
        json("'rules':[\n{'id':'bare','shortDescription':{'text':'bare'},"
             "'fullDescription':{'text':'bare'},'help':{'text':'bare'},"
             "'defaultConfiguration':{'level':'error'}},\n"
             "{'id':'full','shortDescription':{'text':'S {{}}'},'fullDescription':{'text':'H'},"
             "'help':{'text':'H'},'helpUri':'https://example.com/a%20b',"
             "'defaultConfiguration':{'level':'warning','enabled':false},"
             "'properties':{'tags':['g']}},\n{'id':'remark',"));
}

TEST(a_fix_names_each_file_once) {
    use_sarif();
    diag_source *first = file_of("a", "x y");
    diag_source *second = file_of("b", "z");
    diag_report *r = diag_error(engine, at(first, "x"), "m");
    diag_fix *fix = offer(r, at(first, "y"), "");
    replace(fix, diag_span(second, 0, 0), "{");
    replace(fix, at(first, "x"), "1");
    replace(diag_fix_add(r, DIAG_FIX_SKETCH, "other"), at(first, "x"), "2");
    diag_emit(r);
    assert_contains(
        output->text,
        json("'fixes':[{'description':{'text':'fix'},'properties':{'confidence':'safe','rank':1},"
             "'artifactChanges':[{'artifactLocation':{'uri':'a','uriBaseId':'%SRCROOT%'},"
             "'replacements':["
             "{'deletedRegion':{'startLine':1,'startColumn':1,'endLine':1,'endColumn':2},"
             "'insertedContent':{'text':'1'}},"
             "{'deletedRegion':{'startLine':1,'startColumn':3,'endLine':1,'endColumn':4},"
             "'insertedContent':{'text':''}}]},"
             "{'artifactLocation':{'uri':'b','uriBaseId':'%SRCROOT%'},'replacements':["
             "{'deletedRegion':{'startLine':1,'startColumn':1,'endLine':1,'endColumn':1},"
             "'insertedContent':{'text':'{'}}]}]},"
             "{'description':{'text':'other'},'properties':{'confidence':'sketch','rank':2},"));
}

TEST(fixes_that_no_consumer_could_apply_are_left_out) {
    use_sarif();
    diag_source *mapped = file_of("m", "x");
    diag_source_remap(mapped, 0, "m.y", 9);
    diag_loc loc = at(source_of("x"), "x");
    diag_report *r = diag_error(engine, loc, "m");
    offer(r, at(mapped, "x"), "y");
    offer(r, loc, "\xFF");
    replace(offer(r, loc, "y"), at(source_of("x"), "x"), "z");
    diag_emit(r);
    assert_contains(output->text,
                    json("'locations':[{'physicalLocation':{"
                         "'artifactLocation':{'uri':'t','uriBaseId':'%SRCROOT%'},"
                         "'region':{'startLine':1,'startColumn':1,'endLine':1,'endColumn':2}}}]}"));
    assert_lacks(output->text, "fixes");
}

TEST(braces_are_doubled) {
    use_sarif();
    diag_fail(engine, diag_span(source_of("x = }\n"), 4, 5), "slot {0} is empty; remove '}'");
    assert_contains(output->text, "{\"text\":\"slot {{0}} is empty; remove '}}'\"}");
    assert_contains(output->text,
                    json("'physicalLocation':{"
                         "'artifactLocation':{'uri':'t','uriBaseId':'%SRCROOT%'},"
                         "'region':{'startLine':1,'startColumn':5,'endLine':1,'endColumn':6}}"));
}

TEST(brackets_are_escaped_where_they_could_be_a_link) {
    use_sarif();
    diag_fail(engine, diag_nowhere(), "a[0] \\ b");
    diag_fail(engine, diag_nowhere(), "f\\[42](0)");
    diag_emit(diag_begin_n(engine, DIAG_ERROR, NULL, diag_nowhere(), "", 0));
    diag_emit(diag_begin_n(engine, DIAG_ERROR, NULL, diag_nowhere(), "{\0\xFF}", 4));
    assert_contains(output->text, json("{'text':'a[0] \\\\ b'}"));
    assert_contains(output->text, json("{'text':'f\\\\\\\\\\\\[42\\\\](0)'}"));
    assert_contains(output->text, json("{'text':'(no message)'}"));
    assert_contains(output->text, json("{'text':'{{\\u0000\\uFFFD}}'}"));
}

TEST(names_become_uris) {
    static const struct {
        const char *name, *artifact;
    } cases[] = {
        {.name = "my docs/c#/50% \xC3\xA9.cfg",
         .artifact = "'artifactLocation':{'uri':'my%20docs/c%23/"
                     "50%25%20%C3%A9.cfg','uriBaseId':'%SRCROOT%'}"},
        {.name = "./a/b", .artifact = "'artifactLocation':{'uri':'a/b','uriBaseId':'%SRCROOT%'}"},
        {.name = "ab:c", .artifact = "'artifactLocation':{'uri':'ab%3Ac','uriBaseId':'%SRCROOT%'}"},
        {.name = "<stdin>\"\n\xFF",
         .artifact = "'artifactLocation':{'uri':'%3Cstdin%3E%22%0A%FF','uriBaseId':'%SRCROOT%'}"},
        {.name = "/a b/c?", .artifact = "{'uri':'file:///a%20b/c%3F'}"},
        {.name = "C:\\a b\\c", .artifact = "{'uri':'file:///C:/a%20b/c'}"},
        {.name = "file:///a%20b", .artifact = "{'uri':'file:///a%20b'}"},
        {.name = "file:///a b/[\xC3\xA9]#", .artifact = "{'uri':'file:///a%20b/%5B%C3%A9%5D%23'}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        use_sarif();
        diag_fail(engine, diag_span(file_of(cases[i].name, "?\n"), 0, 1), "m");
        assert_contains(output->text, json(cases[i].artifact));
        assert_contains(output->text,
                        json("{'startLine':1,'startColumn':1,'endLine':1,'endColumn':2}"));
    }
}

TEST(independent_reports_are_separate_results) {
    use_sarif();
    diag_source *source = source_of("@legacy\nvar spare\n");
    for (size_t i = 0; i < 2; i++) {
        diag_loc loc = at(source, i == 0 ? "@legacy" : "spare");
        diag_report *r = diag_warning(engine, loc, "m");
        diag_label(r, loc, "here");
        diag_emit(r);
    }
    assert_int_equal(occurrences(output->text, json("'ruleId':'warning'")), 2);
    assert_contains(output->text,
                    json("'locations':[{'physicalLocation':{"
                         "'artifactLocation':{'uri':'t','uriBaseId':'%SRCROOT%'},"
                         "'region':{'startLine':1,'startColumn':1,'endLine':1,'endColumn':8}}"));
    assert_contains(output->text,
                    json("'locations':[{'physicalLocation':{"
                         "'artifactLocation':{'uri':'t','uriBaseId':'%SRCROOT%'},"
                         "'region':{'startLine':2,'startColumn':5,'endLine':2,'endColumn':10}}"));
    assert_lacks(output->text, "relatedLocations");
}

TEST(the_message_has_the_notes_and_links_those_with_a_place) {
    use_sarif();
    diag_source *source = source_of("a b");
    diag_report *r = diag_error(engine, at(source, "a"), "bad a[0]");
    diag_label(r, at(source, "b"), "a label");
    diag_note(r, at(source, "b"), "b[1] is {here}");
    diag_note(r, top_of("<built-in>"), "and here");
    diag_help(r, "call f[2](3)");
    diag_emit(r);
    assert_contains(output->text, json("'message':{'text':'bad a[0]"
                                       "\\nnote: [b\\\\[1\\\\] is {{here}}](2)"
                                       "\\n<built-in>:1:1: note: and here"
                                       "\\nhelp: call f\\\\[2\\\\](3)'}"));
}

TEST(details_past_a_thousand_go_elsewhere_in_the_result) {
    use_sarif();
    diag_source *source = source_of("a b c");
    diag_report *r = diag_error(engine, at(source, "a"), "m");
    for (int i = 0; i < 1000; i++)
        diag_label(r, at(source, "b"), "related");
    diag_label(r, at(source, "c"), "same file");
    diag_label(r, top_of("u"), "other file");
    diag_label(r, at(source, "a"), "caption");
    diag_note(r, at(source, "c"), "late");
    diag_emit(r);
    assert_int_equal(occurrences(output->text, "physicalLocation"), 1 + 1000);
    assert_contains(output->text, json("{'text':'m\\nu:1:1: other file\\nt:1:5: note: late'}"));
    assert_contains(output->text,
                    json("'annotations':[{'startLine':1,'startColumn':5,'endLine':1,'endColumn':6,"
                         "'properties':{'id':1001},'message':{'text':'same file'}}],"
                         "'message':{'text':'caption'}}]}"));
}

TEST(a_run_that_stops_at_the_error_limit_says_so_even_after_a_reset) {
    remake_bare_engine((diag_engine_options){.max_errors = 1});
    diag_output_add_sarif(engine, writer_to(output));
    diag_fail(engine, diag_nowhere(), "shown");
    diag_fail(engine, diag_nowhere(), "withheld");
    diag_engine_reset(engine);
    diag_engine_finish(engine);
    assert_lacks(output->text, "withheld");
    assert_contains(
        output->text,
        json("'executionSuccessful':true,'toolExecutionNotifications':[{"
             "'level':'warning',"
             "'message':{'text':'The run was cut short at the error limit.'}}]}]}]}\n"));
    diag_engine_reset(engine);
    clear_sink(output);
    diag_engine_finish(engine);
    assert_contains(output->text, json("'invocations':[{'executionSuccessful':true}]"));
}

static const char *run_of(const diag_rule *rule, size_t results) {
    use_sarif();
    clear_sink(output);
    for (size_t i = 0; i < results; i++)
        diag_emit(diag_report_begin(engine, rule, diag_nowhere(), "m"));
    diag_engine_finish(engine);
    return output->text;
}

TEST(a_run_that_github_would_refuse_says_so) {
    static const diag_rule most = {.id = "r", .group = "a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t"};
    static const diag_rule more = {.id = "r", .group = "a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t,u"};
    assert_lacks(run_of(&most, 25000), "toolExecutionNotifications");
    assert_contains(run_of(&most, 25001), "GitHub refuses a run of over 25,000 results.");
    assert_contains(run_of(&more, 1), "GitHub refuses a rule with over 20 tags.");
}

TEST(the_tool_has_its_home_page_and_the_run_its_root) {
    remake_bare_engine((diag_engine_options){.tool_url = "https://example.com/a b#c#[d]",
                                             .source_root = "/my work/./repo/"});
    diag_output_add_sarif(engine, writer_to(output));
    diag_engine_finish(engine);
    assert_string_equal(
        output->text,
        document("],\n'originalUriBaseIds':{'%SRCROOT%':{'uri':'file:///my%20work/repo/'}},\n"
                 "'tool':{'driver':{'name':'libdiag',"
                 "'informationUri':'https://example.com/a%20b#c%23%5Bd%5D','rules':[]}},\n"
                 "'invocations':[{'executionSuccessful':true}]}]}\n"));
}

RUN_TESTS(CASE(an_empty_run_is_a_whole_document), CASE(a_nameless_tool_is_named_after_the_library),
          CASE(a_fatal_report_completes_the_document),
          CASE(each_run_is_a_document_with_its_own_rules),
          CASE(a_reset_without_finish_continues_the_document),
          CASE(labels_notes_and_causes_are_related_locations),
          CASE(an_unplaced_report_stands_at_its_first_placed_detail),
          CASE(an_unknown_column_is_left_out_and_an_unknown_line_is_the_first),
          CASE(rules_are_described_once), CASE(a_fix_names_each_file_once),
          CASE(fixes_that_no_consumer_could_apply_are_left_out), CASE(braces_are_doubled),
          CASE(brackets_are_escaped_where_they_could_be_a_link), CASE(names_become_uris),
          CASE(independent_reports_are_separate_results),
          CASE(the_message_has_the_notes_and_links_those_with_a_place),
          CASE(details_past_a_thousand_go_elsewhere_in_the_result),
          CASE(a_run_that_stops_at_the_error_limit_says_so_even_after_a_reset),
          CASE(a_run_that_github_would_refuse_says_so),
          CASE(the_tool_has_its_home_page_and_the_run_its_root))
