/* One idea of a file's identity, in LSP, SARIF, GitHub and diffs. */
#include "exports.h"

/* A source's name, and what each format calls that file. */
typedef struct spelling {
    const char *root, *name;
    const char *lsp, *sarif, *github, *diff;
} spelling;

static void check_spelling(spelling s) {
    remake_bare_engine((diag_engine_options){.source_root = s.root});
    clear_sink(output);
    sink *lsp = new_sink();
    sink *sarif = new_sink();
    diag_output_add_lsp(engine, writer_to(lsp), DIAG_UNIT_UTF16);
    diag_output_add_sarif(engine, writer_to(sarif));
    diag_output_add_github(engine, writer_to(output));
    diag_loc loc = top_of(s.name);
    diag_capture *capture = diag_capture_begin(engine);
    emit_fix(loc, "y");
    diag_diff_fixes(capture, diag_loc_source(loc), DIAG_FIX_SAFE, writer_to(output));
    diag_engine_finish(engine);
    assert_contains(lsp->text, repeated("{\"uri\":\"", s.lsp, 1, "\","));
    assert_contains(lsp->text, repeated("\"changes\":{\"", s.lsp, 1, "\":"));
    const char *base = strchr(s.sarif, ':') ? "\"}" : "\",\"uriBaseId\":\"%SRCROOT%\"}";
    assert_int_equal(occurrences(sarif->text, repeated("Location\":{\"uri\":\"", s.sarif, 1, base)),
                     2);
    assert_contains(output->text, repeated("::error file=", s.github, 1, ",line="));
    assert_contains(output->text, repeated("--- a/", s.diff, 1, "\n"));
}

static void check_names(spelling s, const char *const *names) {
    for (; *names; names++) {
        s.name = *names;
        check_spelling(s);
    }
}

TEST(spellings_of_a_file_below_the_root) {
    check_names((spelling){.root = "/repo/",
                           .lsp = "file:///repo/src/a.c",
                           .sarif = "src/a.c",
                           .github = "src/a.c",
                           .diff = "src/a.c"},
                (const char *[]){"src/a.c", "./src/a.c", ".//src/./a.c", "build/../src//a.c",
                                 "../repo/src/a.c", "/repo/src/a.c", "///repo/src/a.c",
                                 "/../repo/src/a.c", "file:///repo/./%73rc/a.c",
                                 "file:/repo//src/a.c", "file://LocalHost/repo//src/a.c",
                                 "file://localhost/repo/x/%2E%2E/src/a.c", NULL});
}

TEST(spellings_of_a_file_outside_the_root) {
    check_names((spelling){.root = "file:///r",
                           .lsp = "file:///rx/a.c",
                           .sarif = "file:///rx/a.c",
                           .github = "/rx/a.c",
                           .diff = "rx/a.c"},
                (const char *[]){"../rx/a.c", "../../rx/a.c", "/rx/a.c", NULL});
}

TEST(spellings_of_a_file_on_a_drive) {
    check_names((spelling){.lsp = "file:///c:/src/a.c",
                           .sarif = "file:///C:/src/a.c",
                           .github = "C%3A/src/a.c",
                           .diff = "src/a.c"},
                (const char *[]){"c:\\src\\a.c", "c:/../src/a.c", "\\\\?\\c:\\src\\a.c",
                                 "/c:/src/a.c", "file:///c%3A/./src/a.c", "file://c:/src//a.c",
                                 "file://c%3A/src//a.c", NULL});
    check_names((spelling){.root = "c:\\repo",
                           .lsp = "file:///C:/repo/src/a.c",
                           .sarif = "src/a.c",
                           .github = "src/a.c",
                           .diff = "src/a.c"},
                (const char *[]){"C:\\repo\\src\\a.c", "file:///C:/repo/src/a.c", NULL});
}

TEST(a_network_path_names_its_host) {
    check_names((spelling){.lsp = "file://host/share/a.c",
                           .sarif = "file://host/share/a.c",
                           .github = "//host/share/a.c",
                           .diff = "share/a.c"},
                (const char *[]){"//host/share/a.c", "\\\\HOST\\share\\a.c", "//host/../share/a.c",
                                 "\\\\?\\UNC\\host\\share\\a.c", "file://host/share/a.c",
                                 "file:////host/share/a.c", NULL});
    check_names((spelling){.lsp = "file://wsl%24/a.c",
                           .sarif = "file://wsl%24/a.c",
                           .github = "//wsl$/a.c",
                           .diff = "a.c"},
                (const char *[]){"\\\\wsl$\\a.c", "file://wsl%24/a.c", NULL});
}

TEST(relative_names_with_no_absolute_root) {
    check_spelling((spelling){
        .name = "x/../a.c", .lsp = "untitled:a.c", .sarif = "a.c", .github = "a.c", .diff = "a.c"});
    check_spelling((spelling){.name = "x/../../../src/a.c",
                              .lsp = "untitled:../../src/a.c",
                              .sarif = "../../src/a.c",
                              .github = "../../src/a.c",
                              .diff = "src/a.c"});
    check_spelling((spelling){.root = "build",
                              .name = "../src/a.c",
                              .lsp = "untitled:src/a.c",
                              .sarif = "src/a.c",
                              .github = "src/a.c",
                              .diff = "src/a.c"});
}

TEST(only_a_uri_is_percent_decoded) {
    check_spelling((spelling){.root = "/",
                              .name = "/%41+",
                              .lsp = "file:///%2541%2B",
                              .sarif = "%2541%2B",
                              .github = "%2541+",
                              .diff = "%41+"});
    check_spelling((spelling){.root = "/",
                              .name = "file:///%41+%4",
                              .lsp = "file:///%41+%4",
                              .sarif = "A%2B%254",
                              .github = "A+%254",
                              .diff = "A+%4"});
    check_spelling((spelling){.root = "/",
                              .name = "file:///x%2f..%2Fa",
                              .lsp = "file:///a",
                              .sarif = "a",
                              .github = "a",
                              .diff = "a"});
}

TEST(what_is_no_file_is_named_in_the_message) {
    const char *names[] = {"<stdin>", "virtual", repeated("", "long/", 1000, "name")};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        remake_bare_engine((diag_engine_options){.source_root = "/repo"});
        clear_sink(output);
        diag_output_add_sarif(engine, writer_to(output));
        diag_output_add_github(engine, writer_to(output));
        diag_source *source = file_of(names[i], "a b");
        diag_source_set_kind(source, i == 1 ? DIAG_SOURCE_VIRTUAL : DIAG_SOURCE_USER);
        emit_fix(at(source, "b"), "c");
        assert_contains(output->text, repeated("::error::", names[i], 1, ":1:3: m"));
        assert_contains(output->text,
                        json(repeated("'message':{'text':'", names[i], 1,
                                      ":1:3: m'},'locations':[{'physicalLocation':{"
                                      "'artifactLocation':{'uri':'.','uriBaseId':'%SRCROOT%'},"
                                      "'region':{'startLine':1}}}]}")));
    }
}

TEST(virtual_text_may_be_remapped_to_a_file) {
    remake_tool(NULL, NULL);
    diag_output_add_github(engine, writer_to(output));
    diag_source *source = file_of("generated", "x");
    diag_source_set_kind(source, DIAG_SOURCE_VIRTUAL);
    diag_source_remap(source, 0, "a.y", 7);
    diag_fail(engine, at(source, "x"), "m");
    assert_string_equal(output->text, "::error file=a.y,line=7,endLine=7,col=1,endColumn=2::m\n");
}

TEST(a_fix_in_two_texts_of_one_file_is_left_out) {
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_fix *fix = offer(r, at(file_of("/a", "x"), "x"), "1");
    replace(fix, top_of("/b"), "2");
    replace(fix, at(file_of("file:///a", "y"), "y"), "3");
    assert_true(diag_lsp_code_actions(r, DIAG_UNIT_UTF16, writer_to(output)));
    assert_string_equal(output->text, "[]");
    diag_discard(r);
}

TEST(the_longest_name_fits_with_any_root) {
    const char *name = repeated("", "a", 4096, "");
    check_spelling((spelling){.root = "/r",
                              .name = name,
                              .lsp = repeated("untitled:", name, 1, ""),
                              .sarif = name,
                              .github = name,
                              .diff = name});
    check_spelling((spelling){.root = "/",
                              .name = name + 1,
                              .lsp = repeated("file:///", name + 1, 1, ""),
                              .sarif = name + 1,
                              .github = name + 1,
                              .diff = name + 1});
}

TEST(spellings_of_one_file_share_their_fixes_and_one_diff) {
    remake_bare_engine((diag_engine_options){.source_root = "/repo"});
    diag_source *first = file_of("lib/../a.h", "x y\n");
    diag_source *second = file_of("file:///repo/a.h", "x y\n");
    diag_capture *capture = diag_capture_begin(engine);
    emit_fix(at(first, "x"), "1");
    emit_fix(at(second, "y"), "2");
    diag_diff_fixes(capture, first, DIAG_FIX_SAFE, writer_to(output));
    diag_diff_fixes(capture, second, DIAG_FIX_SAFE, writer_to(output));
    assert_string_equal(output->text, "--- a/a.h\n+++ b/a.h\n@@ -1,1 +1,1 @@\n-x y\n+1 2\n");
    diag_capture_drop(capture);
}

TEST(a_fix_in_two_spellings_of_one_file_is_one_set_of_edits) {
    remake_bare_engine((diag_engine_options){.source_root = "/repo"});
    diag_source *first = file_of("a.h", "x y\n");
    diag_source *second = file_of("/repo/lib/../a.h", "x y\n");
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_fix *overlapping = offer(r, at(first, "x y"), "0");
    replace(overlapping, at(second, "y"), "0");
    diag_fix *sound = offer(r, at(second, "y"), "2");
    replace(sound, at(first, "x"), "1");
    replace(sound, at(first, "y"), "2");
    assert_ptr_equal(diag_report_next_fix(r, NULL), sound);
    sink *actions = new_sink();
    assert_true(diag_lsp_code_actions(r, DIAG_UNIT_UTF16, writer_to(actions)));
    assert_int_equal(occurrences(actions->text, "file:///repo/a.h"), 1);
    assert_int_equal(occurrences(actions->text, "newText"), 2);
    diag_emit(r);
    assert_int_equal(diag_apply_fixes(capture, first, DIAG_FIX_SAFE, writer_to(output)), 1);
    assert_string_equal(output->text, "1 2\n");
    diag_capture_drop(capture);
}

RUN_TESTS(CASE(spellings_of_a_file_below_the_root), CASE(spellings_of_a_file_outside_the_root),
          CASE(spellings_of_a_file_on_a_drive), CASE(a_network_path_names_its_host),
          CASE(relative_names_with_no_absolute_root), CASE(only_a_uri_is_percent_decoded),
          CASE(what_is_no_file_is_named_in_the_message),
          CASE(virtual_text_may_be_remapped_to_a_file),
          CASE(a_fix_in_two_texts_of_one_file_is_left_out),
          CASE(the_longest_name_fits_with_any_root),
          CASE(spellings_of_one_file_share_their_fixes_and_one_diff),
          CASE(a_fix_in_two_spellings_of_one_file_is_one_set_of_edits))
