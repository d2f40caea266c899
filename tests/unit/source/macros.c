/* Where a token came from: macros, includes and the kinds of source. */
#include "exports.h"

#include <stdio.h>

static const diag_style brief = {.format = DIAG_FORMAT_SHORT};

static diag_loc expand(diag_loc spelling, diag_loc use, const char *macro) {
    return diag_loc_expanded(engine, spelling, use, macro, strlen(macro));
}

static bool has_fix_at(diag_loc loc) {
    diag_report *r = diag_error(engine, loc, "e");
    diag_fix_insert(diag_fix_add(r, DIAG_FIX_SAFE, "f"), loc, ";", 1);
    bool has_fix = diag_report_next_fix(r, NULL) != NULL;
    diag_discard(r);
    return has_fix;
}

TEST(a_token_from_a_macro_stands_at_its_outermost_use) {
    diag_source *header = file_of("m.h", "#define DIV x / 0\n#define HALF (DIV)\n");
    diag_source *user = file_of("main.c", "return HALF;\n");
    diag_loc div = expand(diag_span(header, 32, 35), at(user, "HALF"), "HALF");
    diag_loc slash = expand(at(header, "/"), div, "DIV");
    assert_ptr_equal(diag_loc_source(slash), user);
    assert_int_equal(slash.start, 7);
    assert_int_equal(slash.end, 11);
    assert_string_equal(drawn(diag_warning(engine, slash, "division by zero"), NULL),
                        "main.c:1:8: warning: division by zero\n"
                        "  1 | return HALF;\n"
                        "    |        ^^^^\n"
                        "m.h:2:15: note: expanded from macro 'HALF'\n"
                        "  2 | #define HALF (DIV)\n"
                        "    |               ^^^\n"
                        "m.h:1:15: note: expanded from macro 'DIV'\n"
                        "  1 | #define DIV x / 0\n"
                        "    |               ^\n");
}

TEST(notes_covers_and_chains_keep_the_macro_and_labels_stand_at_the_use) {
    diag_source *s = source_of("body; a + M; call");
    diag_loc token = expand(at(s, "body"), at(s, "M"), "M");
    diag_loc sum = diag_loc_cover(at(s, "a"), token);
    diag_report *r = diag_error(engine, diag_loc_via(engine, sum, at(s, "call"), "called"), "e");
    diag_label(r, token, "label");
    diag_note(r, diag_loc_after(token), "n");
    assert_string_equal(drawn(r, &(diag_style){.format = DIAG_FORMAT_CLASSIC}),
                        "t:1:7: error: e\n"
                        "body; a + M; call\n"
                        "      ^~~~~\n"
                        "t:1:7: note: label (at t:1:11)\n"
                        "t:1:1: note: expanded from macro 'M'\n"
                        "body; a + M; call\n"
                        "^~~~\n"
                        "t:1:14: note: called\n"
                        "body; a + M; call\n"
                        "             ^~~~\n"
                        "t:1:12: note: n\n"
                        "body; a + M; call\n"
                        "           ^\n"
                        "t:1:1: note: expanded from macro 'M'\n"
                        "body; a + M; call\n"
                        "^~~~\n");
}

TEST(no_fix_edits_a_macro_a_system_source_or_a_virtual_one) {
    diag_source *s = source_of("body a M");
    diag_loc token = expand(at(s, "body"), at(s, "M"), "M");
    assert_true(has_fix_at(at(s, "M")));
    assert_false(has_fix_at(token));
    assert_false(has_fix_at(diag_loc_after(token)));
    assert_false(has_fix_at(diag_loc_cover(at(s, "a"), token)));
    assert_false(has_fix_at(diag_loc_cover(token, at(s, "a"))));
    assert_false(has_fix_at(diag_loc_fuse(engine, &token, 1)));
    diag_source *included = source_of("x");
    diag_source_set_includer(included, at(s, "a"));
    diag_source_set_kind(s, DIAG_SOURCE_VIRTUAL);
    assert_false(has_fix_at(at(s, "a")));
    assert_true(has_fix_at(at(included, "x"))); /* as with -include on the command line */
    diag_source_set_kind(s, DIAG_SOURCE_SYSTEM);
    assert_false(has_fix_at(at(s, "a")));
    assert_false(has_fix_at(at(included, "x")));
}

TEST(no_warning_stands_in_a_system_source) {
    static const diag_rule loud = {.id = "loud", .severity = DIAG_WARNING, .shown_in_system = true};
    remake_engine((diag_engine_options){0}, &brief);
    diag_source *system = file_of("sys.h", "body");
    diag_source_set_kind(system, DIAG_SOURCE_SYSTEM);
    diag_emit(diag_warning(engine, at(system, "body"), "hidden"));
    diag_emit(
        diag_warning(engine, expand(at(system, "body"), at(source_of("M"), "M"), "M"), "used"));
    diag_emit(diag_report_begin(engine, &loud, at(system, "body"), "asked for"));
    diag_fail(engine, at(system, "body"), "wrong");
    diag_configure(engine, "-Werror");
    diag_emit(diag_warning(engine, at(system, "body"), "still hidden"));
    diag_configure(engine, "-Wno-error");
    diag_configure(engine, "-Wsystem-headers");
    diag_emit(diag_warning(engine, at(system, "body"), "shown"));
    assert_string_equal(output->text, "t:1:1: warning: used\n"
                                      "sys.h:1:1: note: expanded from macro 'M'\n"
                                      "sys.h:1:1: warning: asked for [loud]\n"
                                      "sys.h:1:1: error: wrong\n"
                                      "sys.h:1:1: warning: shown\n");
}

/* The messages of the first and the last node below the root, and how many there are. */
static void check_ends(diag_report *report, const char *first, const char *last, size_t omitted) {
    const diag_report *node = diag_report_next(report, report);
    size_t count = 1;
    assert_string_equal(diag_report_message(node), first);
    for (; diag_report_next(report, node); count++)
        node = diag_report_next(report, node);
    assert_string_equal(diag_report_message(node), last);
    assert_int_equal(count, 128);
    assert_int_equal(diag_report_omitted(report), omitted);
    diag_discard(report);
}

TEST(a_long_chain_of_any_kind_keeps_both_its_ends) {
    static const int lengths[] = {128, 129, 1000};
    diag_loc x = at(source_of("x"), "x");
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        diag_loc macros = x;
        diag_loc grown_outwards = x;
        diag_loc grown_inwards = x;
        for (int step = 0; step < lengths[i]; step++) {
            const char *name = step == 0 ? "first" : step + 1 == lengths[i] ? "last" : "middle";
            macros = expand(x, macros, name);
            grown_outwards = diag_loc_via(engine, grown_outwards, x, "%s", name);
            grown_inwards = diag_loc_via(engine, x, grown_inwards, "%s", name);
            diag_context_enter(engine, x, name, NULL);
        }
        size_t omitted = (size_t)lengths[i] - 128;
        check_ends(diag_error(engine, x, "e"), "last", "first", omitted);
        diag_context_leave(engine, 0);
        check_ends(diag_error(engine, macros, "e"), "expanded from macro 'first'",
                   "expanded from macro 'last'", omitted);
        check_ends(diag_error(engine, grown_outwards, "e"), "first", "last", omitted);
        check_ends(diag_error(engine, grown_inwards, "e"), "last", "first", omitted);
    }
}

TEST(an_expansion_takes_a_few_words_at_any_depth) {
    diag_loc x = at(source_of("x"), "x");
    diag_loc loc = x;
    const char *long_name = repeated("", "M", 500, "");
    size_t before = memory.live;
    for (int i = 0; i < 100000; i++)
        loc = expand(x, loc, long_name);
    assert_in_range((memory.live - before) / 100000, 1, 104);
}

TEST(an_expansion_survives_nothing_and_no_memory) {
    diag_source *s = source_of("body M");
    assert_int_equal(expand(at(s, "body"), diag_nowhere(), "M").start, 0);
    assert_int_equal(diag_loc_expanded(NULL, at(s, "body"), at(s, "M"), "M", 1).start, 5);
    diag_loc built_in = diag_loc_expanded(engine, diag_nowhere(), at(s, "M"), NULL, 0);
    assert_string_equal(drawn(diag_error(engine, built_in, "e"), &brief),
                        "t:1:6: error: e\n"
                        "t:1:6: note: expanded from macro ''\n");
    memory.fail_from = 1;
    memory.fail_until = SIZE_MAX;
    assert_int_equal(expand(at(s, "body"), at(s, "M"), repeated("", "M", 9000, "")).start, 5);
    assert_false(diag_engine_finish(engine));
}

static diag_source *include_chain(int depth) {
    diag_source *source = file_of("main.c", "\n#include\n");
    for (int i = 1; i <= depth; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%d.h", i);
        diag_source *header = file_of(name, "#include\n");
        assert_true(diag_source_set_includer(header, at(source, "#include")));
        source = header;
    }
    return source;
}

TEST(a_report_says_how_its_source_was_included) {
    diag_report *r = diag_error(engine, at(include_chain(2), "#"), "e");
    assert_int_equal(diag_report_role(diag_report_next(r, r)), DIAG_ROLE_INCLUDE);
    assert_string_equal(drawn(r, NULL), "2.h:1:1: error: e\n"
                                        "  1 | #include\n"
                                        "    | ^\n"
                                        "    = note: included from 1.h:1, from main.c:2\n");
    r = diag_error(engine, at(include_chain(200), "#"), "e");
    assert_string_equal(diag_report_message(diag_report_next(r, r)),
                        "included from 199.h:1, from 198.h:1, from 197.h:1, from 196.h:1, through "
                        "192 more includes, from 3.h:1, from 2.h:1, from 1.h:1, from main.c:2");
    diag_discard(r);
}

TEST(an_includer_that_cannot_be_is_refused) {
    diag_source *a = source_of("a");
    diag_source *b = source_of("b");
    assert_true(diag_source_set_includer(b, at(a, "a")));
    assert_false(diag_source_set_includer(a, at(b, "b")));
    assert_false(diag_source_set_includer(a, at(a, "a")));
    assert_false(diag_source_set_includer(a, diag_nowhere()));
    assert_false(diag_source_set_includer(NULL, at(a, "a")));
    assert_false(diag_source_set_includer(a, at(include_chain(1000), "#")));
    diag_source_set_kind(NULL, DIAG_SOURCE_SYSTEM);
    assert_string_equal(drawn(diag_error(engine, at(a, "a"), "e"), &brief), "t:1:1: error: e\n");
}

TEST(a_header_gives_a_duplicate_however_it_was_included) {
    remake_engine((diag_engine_options){.deduplicate = true}, &brief);
    diag_source *user = file_of("main.c", "one\ntwo\n");
    diag_loc directives[3] = {at(user, "one"), at(user, "two"), diag_nowhere()};
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        diag_source *header = file_of("a.h", "x");
        diag_source_set_includer(header, directives[i]);
        diag_fail(engine, at(header, "x"), "e");
    }
    assert_string_equal(output->text, "a.h:1:1: error: e\n"
                                      "a.h:1:1: note: included from main.c:1\n");
}

TEST(json_has_a_role_for_the_include_note) {
    sink *json = new_sink();
    diag_output_add_json(engine, writer_to(json));
    diag_fail(engine, at(include_chain(1), "#"), "e");
    assert_contains(json->text, "{\"role\":\"include\",\"depth\":1,"
                                "\"message\":\"included from main.c:2\"");
}

TEST(a_directive_sees_a_report_at_the_use_of_its_macro) {
    diag_source *s = source_of("#define M body\n"
                               "M // expected-warning {{w}}\n");
    diag_capture *capture = diag_capture_begin(engine);
    diag_emit(diag_warning(engine, expand(at(s, "body"), diag_span(s, 15, 16), "M"), "w"));
    assert_true(diag_verify(capture, diag_span(s, 0, diag_source_size(s)), NULL));
}

TEST(sorting_follows_the_text_and_its_includes) {
    remake_engine((diag_engine_options){0}, &brief);
    diag_source *b = file_of("b.c", "before include after");
    diag_source *header = file_of("z.h", "one two");
    diag_source *a = file_of("a.c", "x");
    diag_source_set_includer(header, at(b, "include"));
    diag_capture *capture = diag_capture_begin(engine);
    diag_fail(engine, at(b, "after"), "8");
    diag_fail(engine, at(header, "two"), "7");
    diag_fail(engine, at(header, "one"), "5");
    diag_fail(engine, at(header, "on"), "6");
    diag_fail(engine, at(b, "clude"), "4");
    diag_fail(engine, at(b, "before"), "3");
    diag_fail(engine, diag_nowhere(), "0");
    diag_fail(engine, at(a, "x"), "2");
    diag_fail(engine, diag_nowhere(), "1");
    assert_string_equal(diag_report_message(diag_capture_at(capture, 0)), "8");
    diag_capture_sort(capture);
    diag_capture_sort(NULL);
    diag_fail(engine, diag_nowhere(), "9");
    for (size_t i = 0; i < 10; i++)
        assert_int_equal(diag_report_message(diag_capture_at(capture, i))[0], '0' + i);
    diag_capture_drop(capture);
}

RUN_TESTS(CASE(a_token_from_a_macro_stands_at_its_outermost_use),
          CASE(notes_covers_and_chains_keep_the_macro_and_labels_stand_at_the_use),
          CASE(no_fix_edits_a_macro_a_system_source_or_a_virtual_one),
          CASE(no_warning_stands_in_a_system_source),
          CASE(a_long_chain_of_any_kind_keeps_both_its_ends),
          CASE(an_expansion_takes_a_few_words_at_any_depth),
          CASE(an_expansion_survives_nothing_and_no_memory),
          CASE(a_report_says_how_its_source_was_included),
          CASE(an_includer_that_cannot_be_is_refused),
          CASE(a_header_gives_a_duplicate_however_it_was_included),
          CASE(json_has_a_role_for_the_include_note),
          CASE(a_directive_sees_a_report_at_the_use_of_its_macro),
          CASE(sorting_follows_the_text_and_its_includes))
