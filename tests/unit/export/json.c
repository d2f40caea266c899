/* JSON Lines. */
#include "exports.h"

static void use_json(void) {
    remake_tool("tool", "1.0");
    assert_true(diag_output_add_json(engine, writer_to(output)));
}

/* Readers rely on this line for ever. Members may be added to it, but none may change or go. */
TEST(version_1_has_every_member) {
    static const diag_rule rule = {.id = "old",
                                   .severity = DIAG_WARNING,
                                   .group = "style",
                                   .summary = "Old.",
                                   .url = "https://example.com/old",
                                   .help = "Renew it.",
                                   .unnecessary = true,
                                   .deprecated = true};
    use_json();
    diag_configure(engine, "error");
    diag_source *source = file_of("a.c", "\xC3\xA9 = f(x)\nmapped\n");
    diag_source_remap(source, 10, "a.y", 70);
    diag_context_enter(engine, diag_nowhere(), "in pass", NULL);
    diag_loc loc = diag_loc_via(engine, at(source, "f"), at(source, "mapped"), "called from");
    diag_report *r = diag_report_begin(engine, &rule, loc, "old call");
    diag_label(r, at(source, "f"), "this");
    diag_label(r, at(source, "x"), "that");
    diag_fix *fix = diag_fix_add(r, DIAG_FIX_LIKELY, "renew");
    replace(fix, at(source, "x"), "");
    replace(fix, at(source, "f"), "g");
    diag_help(diag_note(r, diag_nowhere(), "a note"), "a help");
    diag_mismatch(r, "want", "1", "got", "2");
    diag_context_leave(engine, 0);
    diag_cause(r, diag_error(engine, diag_nowhere(), "a cause"));
    diag_emit(r);
    assert_string_equal(
        output->text,
        json("{'version':1,'severity':'error','promoted':true,'message':'old call',"
             "'rule':{'id':'old','group':'style','summary':'Old.','url':'https://example.com/old',"
             "'help':'Renew it.','unnecessary':true,'deprecated':true},"
             "'location':{'file':'a.c','start':{'line':1,'column':5,'offset':5},"
             "'end':{'line':1,'column':6,'offset':6}},"
             "'labels':[{'message':'this',"
             "'location':{'file':'a.c','start':{'line':1,'column':5,'offset':5},"
             "'end':{'line':1,'column':6,'offset':6}},"
             "'primary':true},{'message':'that',"
             "'location':{'file':'a.c','start':{'line':1,'column':7,'offset':7},"
             "'end':{'line':1,'column':8,'offset':8}}}],"
             "'fixes':[{'title':'renew','confidence':'likely',"
             "'edits':[{'text':'g',"
             "'location':{'file':'a.c','start':{'line':1,'column':5,'offset':5},"
             "'end':{'line':1,'column':6,'offset':6}}},"
             "{'text':'',"
             "'location':{'file':'a.c','start':{'line':1,'column':7,'offset':7},"
             "'end':{'line':1,'column':8,'offset':8}}}]}],"
             "'notes':[{'role':'via','depth':1,'message':'called from',"
             "'location':{'file':'a.y','source':'a.c','start':{'line':70,'column':1,'offset':10},"
             "'end':{'line':70,'column':7,'offset':16}}},"
             "{'role':'note','depth':1,'message':'-Werror makes this warning an error'},"
             "{'role':'note','depth':1,'message':'a note'},"
             "{'role':'help','depth':2,'message':'a help'},"
             "{'role':'mismatch','depth':1,'message':'want: 1'},"
             "{'role':'mismatch','depth':1,'message':'got: 2'},"
             "{'role':'cause','depth':1,'message':'a cause'},"
             "{'role':'context','depth':1,'message':'in pass'}]}\n"));
}

TEST(version_1_counts_omitted_frames) {
    use_json();
    for (int i = 0; i < 130; i++)
        diag_context_enter(engine, diag_nowhere(), "in", NULL);
    diag_fail(engine, diag_nowhere(), "m");
    assert_contains(output->text, json("'message':'m','omitted':2,'notes':["));
    assert_int_equal(occurrences(output->text, "context"), 128);
}

TEST(version_1_names_severities_and_confidences) {
    use_json();
    diag_emit(diag_remark(engine, diag_nowhere(), "r"));
    diag_emit(diag_warning(engine, diag_nowhere(), "w"));
    emit_fatal(diag_error(engine, diag_nowhere(), "f"));
    assert_string_equal(output->text, json("{'version':1,'severity':'remark','message':'r'}\n"
                                           "{'version':1,'severity':'warning','message':'w'}\n"
                                           "{'version':1,'severity':'fatal','message':'f'}\n"));
    assert_int_equal(output->writes, 3);
    diag_engine_reset(engine);
    diag_loc loc = at(source_of("x"), "x");
    diag_report *r = diag_error(engine, loc, "m");
    replace(diag_fix_add(r, DIAG_FIX_SKETCH, "a"), loc, "1");
    replace(diag_fix_add(r, DIAG_FIX_SAFE, "b"), loc, "2");
    diag_emit(r);
    assert_contains(output->text, json("{'title':'a','confidence':'sketch',"));
    assert_contains(output->text, json("{'title':'b','confidence':'safe',"));
}

TEST(an_empty_run_writes_nothing) {
    use_json();
    assert_true(diag_engine_finish(engine));
    assert_int_equal(output->size, 0);
}

TEST(a_source_without_text_has_no_offsets) {
    use_json();
    diag_source *source = diag_source_named(engine, "n");
    diag_fail(engine, diag_loc_at(source, 3, 0, DIAG_UNIT_DEFAULT), "m");
    diag_fail(engine, diag_span(source, 0, 0), "m");
    assert_string_equal(
        output->text,
        json("{'version':1,'severity':'error','message':'m','location':{'file':'n',"
             "'start':{'line':3,'column':0},'end':{'line':3,'column':0}}}\n"
             "{'version':1,'severity':'error','message':'m','location':{'file':'n'}}\n"));
}

TEST(offsets_are_repaired) {
    use_json();
    diag_fail(engine, diag_span(source_of("abc"), 99, 1), "m");
    assert_contains(output->text, json("'start':{'line':1,'column':2,'offset':1},"
                                       "'end':{'line':1,'column':4,'offset':3}"));
}

TEST(any_bytes_become_valid_harmless_json) {
    static const char text[] = "\"\\\r\n\t\0\x1B\x7F \xC2\x9B\xE2\x80\x8F\xE2\x80\xA8 \xC3\xA9"
                               "\xF0\x9F\x93\xA6 \xE9\xED\xA0\x80 #[a] ##[b] \xE2\x82";
    use_json();
    diag_loc loc = diag_span(diag_source_named(engine, "\"\n\xFF"), 0, 0);
    diag_emit(diag_begin_n(engine, DIAG_ERROR, NULL, loc, text, sizeof text - 1));
    assert_string_equal(output->text,
                        json("{'version':1,'severity':'error','message':'\\'\\\\\\u000D\\n\\u0009"
                             "\\u0000\\u001B\\u007F \\u009B\\u200F\\u2028 \xC3\xA9\xF0\x9F\x93\xA6 "
                             "\\uFFFD\\uFFFD\\uFFFD\\uFFFD #[a] \\u0023#[b] \\uFFFD\\uFFFD',"
                             "'location':{'file':'\\'\\n\\uFFFD'}}\n"));
}

TEST(a_long_chain_of_causes_stays_flat) {
    use_json();
    diag_report *chain = diag_error(engine, diag_nowhere(), "root");
    for (int i = 0; i < 5000; i++) {
        diag_report *outer = diag_error(engine, diag_nowhere(), "m");
        diag_cause(outer, chain);
        chain = outer;
    }
    diag_emit(chain);
    assert_int_equal(occurrences(output->text, "["), 1);
    assert_contains(output->text, json("{'role':'cause','depth':5000,'message':'root'}]}\n"));
}

TEST(a_macro_has_its_name) {
    use_json();
    diag_source *source = source_of("HALF");
    diag_fail(engine, diag_loc_expanded(engine, diag_nowhere(), at(source, "HALF"), "HALF", 4),
              "m");
    assert_contains(output->text, "\"message\":\"expanded from macro 'HALF'\",\"macro\":\"HALF\"}");
}

TEST(suggestions_and_allowed_names_are_arrays) {
    static const char *const names[] = {"color", "colon", "a\"b"};
    use_json();
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_allowed(r, "keys", "colom", 5, names, 3);
    diag_emit(r);
    assert_contains(output->text, json("?','typed':'colom','suggestions':['colon','color']},"));
    assert_contains(output->text, json("'typed':'colom','allowed':['color','colon','a\\'b']}]}"));
}

TEST(a_list_that_is_cut_counts_the_rest) {
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g",
                                        "h", "i", "j", "k", "l", "m", "n"};
    use_json();
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_allowed(r, "keys", "unlike", 6, names, COUNT_OF(names));
    diag_allowed(r, "flags", "unlike", 6, NULL, 0);
    diag_emit(r);
    assert_contains(
        output->text,
        json("'allowed':['a','b','c','d','e','f','g','h','i','j','k','l'],'more_allowed':2}"));
    assert_contains(output->text, json("'message':'no flags are allowed here','typed':'unlike'}"));
}

TEST(a_parsers_error_has_what_it_found_and_wanted) {
    diag_wanted wanted = {0};
    use_json();
    diag_want(&wanted, 1, "','");
    diag_want(&wanted, 1, "a name");
    diag_emit(diag_wanted_error(engine, &wanted, diag_nowhere(), "42", 2));
    diag_emit(diag_wanted_error(engine, &wanted, diag_nowhere(), NULL, 0));
    assert_contains(output->text,
                    "found '42'\",\"typed\":\"42\",\"allowed\":[\"','\",\"a name\"]}");
    assert_contains(output->text, "end of the input\",\"allowed\":[\"','\",\"a name\"]}");
}

TEST(a_decline_has_its_pattern_reason_and_site) {
    static const char *const silent[] = {"A", "B", "C", "D"};
    use_json();
    diag_tracker *tracker =
        diag_tracker_new(engine, &(diag_tracker_options){.remark_missed = true});
    diag_match_begin(tracker, "Fold", engine, diag_nowhere());
    diag_match_end(tracker, diag_match_decline(tracker, "fold.c:7", diag_nowhere(), "rank %d", 2));
    for (size_t i = 0; i < COUNT_OF(silent); i++) {
        diag_match_begin(tracker, silent[i], engine, diag_nowhere());
        diag_match_end(tracker, false);
    }
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_match_explain(tracker, engine, r);
    diag_emit(r);
    const char *members = json("'pattern':'Fold','reason':'rank 2','site':'fold.c:7'}");
    assert_int_equal(occurrences(output->text, members), 2); /* the remark and the note */
    assert_contains(output->text, json("'pattern':'A'}\n"));
    assert_contains(output->text, json("'patterns':['A','B','C','D']}"));
}

RUN_TESTS(CASE(version_1_has_every_member), CASE(version_1_counts_omitted_frames),
          CASE(version_1_names_severities_and_confidences), CASE(an_empty_run_writes_nothing),
          CASE(a_source_without_text_has_no_offsets), CASE(offsets_are_repaired),
          CASE(any_bytes_become_valid_harmless_json), CASE(a_long_chain_of_causes_stays_flat),
          CASE(a_macro_has_its_name), CASE(suggestions_and_allowed_names_are_arrays),
          CASE(a_list_that_is_cut_counts_the_rest),
          CASE(a_parsers_error_has_what_it_found_and_wanted),
          CASE(a_decline_has_its_pattern_reason_and_site))
