/* Which files LSP gives a report to: none looks clean when it is not. */
#include "exports.h"

static void use_lsp(size_t max_errors) {
    remake_bare_engine((diag_engine_options){.max_errors = max_errors});
    assert_true(diag_output_add_lsp(engine, writer_to(output), DIAG_UNIT_UTF16));
}

static const char *pulled(const char *name) {
    sink *to = new_sink();
    assert_true(diag_lsp_diagnostics(engine, name, writer_to(to)));
    return to->text;
}

static diag_source *include(diag_loc directive, const char *name, const char *text) {
    diag_source *source = file_of(name, text);
    assert_true(diag_source_set_includer(source, directive));
    return source;
}

TEST(an_error_in_a_header_is_at_each_include) {
    use_lsp(0);
    diag_source *outer = include(at(file_of("/main.c", "use a"), "a"), "/a.h", "\nb");
    diag_source *inner = include(at(outer, "b"), "/b.h", "bad");
    diag_fail(engine, at(inner, "bad"), "wrong");
    diag_emit(diag_warning(engine, at(inner, "bad"), "only a warning"));
    assert_string_equal(
        pulled("/main.c"),
        json("[{'range':{'start':{'line':0,'character':4},'end':{'line':0,'character':5}},"
             "'severity':1,'message':'/b.h:1:1: wrong',"
             "'relatedInformation':[{'location':{'uri':'file:///b.h',"
             "'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':3}}},"
             "'message':'wrong'}]}]"));
    assert_contains(pulled("/a.h"), json("[{'range':{'start':{'line':1,'character':0},"));
    assert_int_equal(occurrences(pulled("/b.h"), "severity"), 2);
}

TEST(an_error_in_a_library_is_once_at_the_use) {
    use_lsp(0);
    diag_source *user = file_of("/main.c", "g f");
    diag_loc call = diag_loc_via(engine, at(user, "f"), at(user, "g"), "called from");
    diag_fail(engine, diag_loc_via(engine, top_of("/lib.c"), call, "called from"), "wrong");
    assert_contains(
        pulled("/main.c"),
        json("[{'range':{'start':{'line':0,'character':2},'end':{'line':0,'character':3}},"
             "'severity':1,'message':'/lib.c:1:1: wrong',"));
    assert_int_equal(occurrences(pulled("/main.c"), "severity"), 1);
}

TEST(a_cause_or_a_frame_marks_its_file_and_a_note_or_a_macro_does_not) {
    use_lsp(0);
    diag_context_enter(engine, top_of("/frame"), "while loading", NULL);
    diag_report *r =
        diag_error(engine, diag_loc_expanded(engine, top_of("/macro"), top_of("/a"), "M", 1), "m");
    diag_note(r, diag_loc_via(engine, top_of("/note"), top_of("/step"), "from"), "n");
    diag_cause(r, diag_error(engine, top_of("/cause"), "why"));
    diag_emit(r);
    assert_contains(pulled("/cause"), json("'severity':1,'message':'why',"));
    assert_contains(pulled("/frame"), json("'severity':1,'message':'/a:1:1: m',"));
    assert_string_equal(pulled("/macro"), "[]");
    assert_string_equal(pulled("/note"), "[]");
    assert_string_equal(pulled("/step"), "[]");
}

TEST(a_file_whose_errors_are_past_the_limit_has_one_entry) {
    use_lsp(1);
    diag_loc header = diag_span(include(top_of("/b"), "/b.h", "x"), 0, 0);
    diag_fail(engine, top_of("/a"), "first");
    diag_fail(engine, top_of("/a"), "second");
    diag_fail(engine, header, "third");
    diag_fail(engine, header, "fourth");
    diag_emit(diag_warning(engine, top_of("/c"), "fifth"));
    assert_int_equal(occurrences(pulled("/a"), "severity"), 1);
    assert_string_equal(
        pulled("/b.h"),
        json("[{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},"
             "'severity':1,"
             "'message':'third\\nnote: the error limit was reached, so there may be more'}]"));
    assert_contains(pulled("/b"), json("'message':'/b.h:1:1: third\\nnote: the error limit"));
    assert_contains(pulled("/c"), json("'severity':2,'message':'fifth\\nnote: the error limit"));
}

TEST(an_error_in_no_file_goes_to_the_open_document) {
    use_lsp(0);
    diag_source *prelude = file_of("prelude", "x");
    diag_source_set_kind(prelude, DIAG_SOURCE_VIRTUAL);
    top_of("/on-disk");
    diag_source_set_version(file_of("/open", ""), 3);
    diag_fail(engine, diag_span(prelude, 0, 1), "one");
    emit_fix(top_of("<stdin>"), "y");
    diag_engine_finish(engine);
    assert_string_equal(
        output->text,
        json("{'uri':'file:///on-disk','diagnostics':[]}\n"
             "{'uri':'file:///open','version':3,'diagnostics':["
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},"
             "'severity':1,'message':'prelude:1:1: one'},"
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},"
             "'severity':1,'message':'<stdin>:1:1: m'}]}\n"));
}

TEST(an_error_in_no_file_avoids_a_system_header) {
    use_lsp(0);
    diag_source_set_kind(file_of("/usr/include/a.h", ""), DIAG_SOURCE_SYSTEM);
    top_of("/main.c");
    diag_fail(engine, diag_nowhere(), "no target");
    assert_string_equal(pulled("/usr/include/a.h"), "[]");
    assert_contains(pulled("/main.c"), "no target");
}

TEST(an_error_in_virtual_text_is_at_its_include) {
    use_lsp(0);
    top_of("/other");
    diag_source *generated = include(at(file_of("/a", "use x"), "x"), "<generated>", "bad");
    diag_fail(engine, at(generated, "bad"), "wrong");
    assert_string_equal(
        pulled("/a"),
        json("[{'range':{'start':{'line':0,'character':4},'end':{'line':0,'character':5}},"
             "'severity':1,'message':'<generated>:1:1: wrong\\nnote: included from /a:1'}]"));
}

TEST(a_file_is_published_in_the_editors_spelling) {
    use_lsp(0);
    diag_fail(engine, top_of("C:\\c++\\.\\a"), "m");
    top_of("file:///c%3A/c%2B%2B/a");
    diag_engine_finish(engine);
    assert_string_equal(
        output->text,
        json("{'uri':'file:///c%3A/c%2B%2B/a','diagnostics':["
             "{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},"
             "'severity':1,'message':'m'}]}\n"));
}

TEST(a_pull_publishes_nothing_and_says_when_it_fails) {
    assert_false(diag_lsp_diagnostics(NULL, "/a", writer_to(output)));
    assert_false(diag_lsp_diagnostics(engine, "/a", writer_to(output)));
    use_lsp(0);
    diag_fail(engine, top_of("/a"), "m");
    assert_contains(pulled("file:///b/../%61"), json("'message':'m'"));
    assert_false(diag_lsp_diagnostics(engine, "/unknown", writer_to(output)));
    assert_false(diag_lsp_diagnostics(engine, NULL, writer_to(output)));
    assert_false(diag_lsp_diagnostics(engine, "/a", (diag_writer){0}));
    diag_engine_reset(engine);
    top_of("/a");
    assert_string_equal(pulled("/a"), "[]");
    assert_int_equal(output->size, 0);
}

static bool write_by_jumping(void *context, const char *bytes, size_t size) {
    (void)bytes;
    (void)size;
    jump_to_landing(context);
    return false;
}

TEST(a_pull_survives_a_writer_that_jumps) {
    use_lsp(0);
    diag_fail(engine, top_of("/a"), "%5000s", "long");
    if (setjmp(*fatal_landing()) == 0)
        diag_lsp_diagnostics(engine, "/a", (diag_writer){.write = write_by_jumping});
    assert_contains(pulled("/a"), "long");
}

/* False if no allocation failed. */
static bool fail_one_allocation(size_t call) {
    use_lsp(1);
    clear_sink(output);
    diag_loc header = diag_span(include(top_of("/a"), "/a.h", "x"), 0, 0);
    diag_report *shown = diag_error(engine, header, "shown");
    diag_report *withheld = diag_error(engine, top_of("/b"), "withheld");
    memory.fail_from = memory.fail_until = memory.calls + call;
    diag_emit(shown);
    diag_emit(withheld);
    bool is_pulled = diag_lsp_diagnostics(engine, "/b", writer_to(new_sink()));
    diag_engine_finish(engine);
    bool has_failed = memory.calls >= memory.fail_from;
    memory.fail_from = memory.fail_until = 0;
    assert_lacks(output->text, "[]");
    assert_int_equal(occurrences(output->text, "{"), occurrences(output->text, "}"));
    assert_true(is_pulled || has_failed);
    return has_failed;
}

TEST(no_file_looks_clean_for_lack_of_memory) {
    size_t call = 1;
    while (fail_one_allocation(call))
        call++;
    assert_true(call > 3);
}

TEST(an_error_past_the_limit_is_listed_in_a_file_that_has_only_warnings) {
    use_lsp(1);
    diag_emit(diag_warning(engine, top_of("/a"), "first"));
    diag_fail(engine, top_of("/b"), "second");
    diag_fail(engine, top_of("/a"), "third");
    assert_contains(pulled("/a"), json("'severity':1,'message':'third"));
}

TEST(text_that_is_no_file_keeps_its_remapping_even_with_a_version) {
    use_lsp(0);
    diag_source *snippets[] = {file_of("<sql>", "x"), file_of("generated", "x")};
    diag_source_set_kind(snippets[1], DIAG_SOURCE_VIRTUAL);
    for (size_t i = 0; i < COUNT_OF(snippets); i++) {
        diag_source_set_version(snippets[i], 1);
        assert_true(diag_source_remap(snippets[i], 0, "/a", 8));
        diag_fail(engine, at(snippets[i], "x"), "wrong");
    }
    assert_int_equal(occurrences(pulled("/a"), json("'start':{'line':7,")), 2);
}

TEST(an_error_past_the_limit_is_not_listed_after_an_error_and_a_warning) {
    use_lsp(2);
    diag_fail(engine, top_of("/a"), "first");
    diag_emit(diag_warning(engine, top_of("/a"), "second"));
    diag_fail(engine, top_of("/b"), "third");
    diag_fail(engine, top_of("/a"), "fourth");
    assert_int_equal(occurrences(pulled("/a"), "severity"), 2);
    assert_lacks(pulled("/a"), "fourth");
}

TEST(a_file_with_two_uris_is_published_under_the_first) {
    use_lsp(0);
    top_of("file:///c%2B%2B/a");
    top_of("file:///c++/a");
    diag_engine_finish(engine);
    assert_string_equal(output->text, json("{'uri':'file:///c%2B%2B/a','diagnostics':[]}\n"));
}

RUN_TESTS(CASE(an_error_in_a_header_is_at_each_include),
          CASE(an_error_in_a_library_is_once_at_the_use),
          CASE(a_cause_or_a_frame_marks_its_file_and_a_note_or_a_macro_does_not),
          CASE(a_file_whose_errors_are_past_the_limit_has_one_entry),
          CASE(an_error_in_no_file_goes_to_the_open_document),
          CASE(an_error_in_no_file_avoids_a_system_header),
          CASE(an_error_in_virtual_text_is_at_its_include),
          CASE(a_file_is_published_in_the_editors_spelling),
          CASE(a_pull_publishes_nothing_and_says_when_it_fails),
          CASE(a_pull_survives_a_writer_that_jumps), CASE(no_file_looks_clean_for_lack_of_memory),
          CASE(an_error_past_the_limit_is_listed_in_a_file_that_has_only_warnings),
          CASE(text_that_is_no_file_keeps_its_remapping_even_with_a_version),
          CASE(an_error_past_the_limit_is_not_listed_after_an_error_and_a_warning),
          CASE(a_file_with_two_uris_is_published_under_the_first))
