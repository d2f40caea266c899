/* Building reports and reading them back. */
#include "support.h"

#include <errno.h>

static const diag_style brief = {.format = DIAG_FORMAT_SHORT};
static const diag_rule unused = {.id = "unused", .severity = DIAG_WARNING};

TEST(emit_is_false_for_an_error_alone) {
    assert_false(diag_emit(diag_error(engine, diag_nowhere(), "e")));
    assert_true(diag_emit(diag_warning(engine, diag_nowhere(), "w")));
    assert_true(diag_emit(diag_remark(engine, diag_nowhere(), "r")));
    assert_true(diag_emit(diag_report_begin(engine, &unused, diag_nowhere(), "u")));
    assert_false(diag_emit(diag_report_begin(engine, NULL, diag_nowhere(), "n")));
    assert_false(diag_emit(diag_begin_n(engine, DIAG_FATAL, NULL, diag_nowhere(), "f", 1)));
    assert_false(diag_fail(engine, diag_nowhere(), "%d%%", 5));
    diag_discard(diag_error(engine, diag_nowhere(), "never"));
    assert_string_equal(output->text, "error: e\n"
                                      "warning: w\n"
                                      "remark: r\n"
                                      "warning: u [unused]\n"
                                      "error: n\n"
                                      "error: f\n"
                                      "error: 5%\n");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 4);
    assert_int_equal(diag_count(engine, (diag_severity)99), 0);
}

TEST(null_handles_are_inert) {
    diag_report *r = diag_error(NULL, diag_nowhere(), "e");
    assert_false(diag_is_live(r));
    assert_false(diag_is_live(NULL));
    assert_false(diag_is_live(diag_note(NULL, diag_nowhere(), "n")));
    diag_label(r, diag_nowhere(), "l");
    diag_help(NULL, "h");
    diag_mismatch(r, NULL, NULL, NULL, NULL);
    diag_cause(NULL, NULL);
    diag_cause_errno(NULL, EDOM);
    diag_fix_replace(diag_fix_add(r, DIAG_FIX_SAFE, "f"), diag_nowhere(), "", 0);
    assert_string_equal(drawn(r, NULL), "");
    assert_false(diag_emit(r));
    assert_false(diag_emit(NULL));
    assert_true(diag_emit(diag_warning(NULL, diag_nowhere(), "w")));
    assert_string_equal(diag_report_message(NULL), "");
    assert_string_equal(diag_show(NULL, NULL, NULL), "");
    assert_string_equal(diag_capture_text(diag_capture_begin(NULL), NULL), "");
    assert_null(diag_source_add(NULL, "n", "", 0));
    assert_null(diag_engine_fork(NULL));
    assert_null(diag_tracker_new(NULL, NULL));
    assert_false(diag_engine_finish(NULL));
    assert_false(diag_should_stop(NULL));
    assert_false(diag_configure(NULL, "x"));
    assert_false(diag_output_add_text(engine, (diag_writer){0}, NULL));
    assert_false(diag_output_add_handler(engine, NULL, NULL));
    diag_context_leave(NULL, diag_context_enter(NULL, diag_nowhere(), "a", "b"));
    diag_capture_commit(NULL);
    diag_capture_drop(NULL);
    diag_engine_reset(NULL);
    diag_text_printf(NULL, "x");
}

TEST(the_forms_of_the_version_agree) {
    char numbers[32];
    (void)snprintf(numbers, sizeof numbers, "%d.%d.%d", DIAG_VERSION_MAJOR, DIAG_VERSION_MINOR,
                   DIAG_VERSION_PATCH);
    assert_string_equal(numbers, DIAG_VERSION);
    assert_string_equal(diag_version(), DIAG_VERSION);
}

static DIAG_PRINTF(2, 3) diag_report *host_error(diag_loc loc, const char *format, ...) {
    va_list args;
    va_start(args, format);
    /* The library works on copies, so one list serves them all. */
    diag_report *r = diag_begin_v(engine, DIAG_ERROR, &unused, loc, format, args);
    diag_label_v(r, loc, format, args);
    diag_note_v(r, diag_nowhere(), format, args);
    diag_help_v(r, format, args);
    va_end(args);
    return r;
}

TEST(va_list_and_sized_forms) {
    diag_loc loc = at(source_of("x"), "x");
    assert_string_equal(drawn(host_error(loc, "%d", 7), NULL), "t:1:1: error: 7 [unused]\n"
                                                               "  1 | x\n"
                                                               "    | ^ 7\n"
                                                               "    = note: 7\n"
                                                               "    = help: 7\n");
    diag_report *r = diag_begin_n(engine, (diag_severity)0, &unused, loc, "%s\0b!", 4);
    diag_label_n(r, loc, "%d!", 2);
    diag_note_n(r, diag_nowhere(), NULL, 9);
    diag_help_n(r, "%n!", 2);
    assert_int_equal(diag_report_message_size(r), 4);
    assert_string_equal(drawn(r, NULL), "t:1:1: warning: %s<U+0000>b [unused]\n"
                                        "  1 | x\n"
                                        "    | ^ %d\n"
                                        "    = note: \n"
                                        "    = help: %n\n");
}

TEST(a_long_message_is_whole) {
    for (size_t size = 1; size < 3000000; size += size < 1200 ? 7 : size) {
        const char *text = repeated("", "m", size, "");
        diag_report *r = diag_error(engine, diag_nowhere(), "%s", text);
        assert_string_equal(diag_report_message(diag_note(r, diag_nowhere(), "%s", text)), text);
        assert_string_equal(diag_report_message(r), text);
        diag_discard(r);
    }
}

TEST(accessors_reach_every_part) {
    diag_source *s = source_of("a b");
    diag_context_enter(engine, diag_nowhere(), "while", NULL);
    diag_report *r = diag_report_begin(engine, &unused,
                                       diag_loc_via(engine, at(s, "a"), at(s, "b"), "via"), "root");
    diag_label(r, at(s, "b"), "label");
    diag_report *note = diag_note(r, at(s, "b"), "note");
    diag_help(note, "help");
    diag_mismatch(r, "l", "1", "r", "2");
    diag_cause(r, diag_error(engine, diag_nowhere(), "cause"));
    diag_fix_insert(diag_fix_add(r, DIAG_FIX_SAFE, "title"), at(s, "b"), "c", 1);
    const struct {
        const char *message;
        diag_role role;
        diag_severity severity;
        const diag_report *parent;
    } parts[] = {
        {.message = "root", .role = DIAG_ROLE_REPORT, .severity = DIAG_WARNING, .parent = NULL},
        {.message = "via", .role = DIAG_ROLE_VIA, .severity = DIAG_NOTE, .parent = r},
        {.message = "note", .role = DIAG_ROLE_NOTE, .severity = DIAG_NOTE, .parent = r},
        {.message = "help", .role = DIAG_ROLE_HELP, .severity = DIAG_HELP, .parent = note},
        {.message = "l: 1", .role = DIAG_ROLE_MISMATCH, .severity = DIAG_NOTE, .parent = r},
        {.message = "r: 2", .role = DIAG_ROLE_MISMATCH, .severity = DIAG_NOTE, .parent = r},
        {.message = "cause", .role = DIAG_ROLE_CAUSE, .severity = DIAG_NOTE, .parent = r},
        {.message = "while", .role = DIAG_ROLE_CONTEXT, .severity = DIAG_NOTE, .parent = r},
    };
    const diag_report *node = r;
    for (size_t i = 0; i < COUNT_OF(parts); i++, node = diag_report_next(r, node)) {
        assert_string_equal(diag_report_message(node), parts[i].message);
        assert_int_equal(diag_report_role(node), parts[i].role);
        assert_int_equal(diag_report_severity(node), parts[i].severity);
        assert_ptr_equal(diag_report_parent(node), parts[i].parent);
    }
    assert_null(node);
    assert_ptr_equal(diag_report_rule(r), &unused);
    assert_int_equal(diag_report_loc(note).start, 2);
    assert_string_equal(diag_report_label(r, 0)->text, "label");
    assert_null(diag_report_label(r, 1));
    const diag_fix *fix = diag_report_next_fix(r, NULL);
    assert_string_equal(diag_fix_title(fix), "title");
    assert_int_equal(diag_fix_confidence(fix), DIAG_FIX_SAFE);
    assert_int_equal(diag_fix_edit(fix, 0)->loc.end, 2);
    assert_null(diag_fix_edit(fix, 1));
    assert_null(diag_report_next_fix(r, fix));
    diag_discard(r);
}

TEST(a_note_goes_out_with_its_parent_only) {
    diag_report *r = diag_error(engine, diag_nowhere(), "e");
    diag_report *note = diag_note(r, diag_nowhere(), "n");
    diag_note(note, diag_nowhere(), "inner");
    assert_false(diag_emit(note));
    diag_discard(note);
    assert_int_equal(output->size, 0);
    diag_emit(r);
    assert_string_equal(output->text, "error: e\n"
                                      "    = note: n\n"
                                      "      = note: inner\n");
}

static void print_number(diag_text *out, const void *value) {
    diag_text_printf(out, "%d", *(const int *)value);
}

static void print_range(diag_text *out, const void *count) {
    for (int i = 0; i < *(const int *)count; i++) {
        diag_text_append(out, ",", i > 0);
        diag_text_printf(out, "%s", diag_show(engine, print_number, &i));
    }
}

TEST(shown_values_last_and_nest) {
    int count = 300;
    const char *first = diag_show(engine, print_range, &count);
    assert_int_equal(strlen(first), 1089);
    for (int i = 0; i < 64; i++)
        diag_show(engine, print_number, &i);
    assert_memory_equal(first, "0,1,2,", 6);
    assert_string_equal(first + 1081, ",298,299");
}

TEST(errno_survives_until_it_is_a_cause) {
    errno = EDOM;
    diag_report *r = diag_error(engine, diag_nowhere(), "e");
    diag_cause_errno(r, errno);
    assert_string_equal(drawn(r, NULL), repeated("error: e\n"
                                                 "    = caused by: ",
                                                 strerror(EDOM), 1, "\n"));
}

TEST(a_cycle_of_causes_is_refused) {
    diag_report *a = diag_error(engine, at(source_of("load cfg\n"), "cfg"), "a");
    diag_report *b = diag_error(engine, diag_nowhere(), "b");
    diag_cause(a, a);
    diag_cause(diag_note(b, diag_nowhere(), "n"), b);
    diag_cause(a, b);
    diag_cause(b, a);
    assert_string_equal(drawn(a, &brief), "t:1:6: error: a\n"
                                          "t:1:6: note: caused by: b\n"
                                          "t:1:6: note: n\n");
    assert_true(diag_engine_finish(engine));
}

TEST(a_deep_chain_of_causes_keeps_its_root) {
    diag_report *top = diag_error(engine, diag_nowhere(), "middle");
    diag_report *bottom = top;
    for (int i = 0; i < 50000; i++) {
        diag_report *above = diag_error(engine, diag_nowhere(), "above");
        diag_report *below = diag_error(engine, diag_nowhere(), "below %d", i);
        diag_cause(above, top);
        diag_cause(bottom, below);
        top = above;
        bottom = below;
    }
    diag_emit(top);
    assert_int_equal(occurrences(output->text, "\n"), 19);
    assert_contains(output->text, "note: 99983 more causes not shown\n"
                                  "    = caused by: below 49999\n");
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1);
}

TEST(an_error_that_cannot_be_a_cause_is_emitted) {
    diag_engine *other = diag_engine_new(NULL);
    diag_report *foreign = diag_error(other, diag_nowhere(), "foreign");
    diag_configure(engine, "no-unused");
    diag_report *inert = diag_report_begin(engine, &unused, diag_nowhere(), "off");
    diag_cause(inert, diag_error(engine, diag_nowhere(), "one"));
    diag_cause(inert, diag_warning(engine, diag_nowhere(), "dropped"));
    diag_cause(foreign, diag_error(engine, diag_nowhere(), "two"));
    diag_discard(foreign);
    diag_engine_free(other);
    assert_string_equal(output->text, "error: one\n"
                                      "error: two\n");
}

TEST(context_frames_follow_the_notes) {
    char name[] = "cse";
    size_t outer = diag_context_enter(engine, diag_nowhere(), "while running pass", name);
    size_t inner = diag_context_enter_n(engine, at(source_of("f"), "f"), "in function", "f(", 1);
    name[0] = '?';
    diag_report *cause = diag_error(engine, diag_nowhere(), "inside");
    diag_context_leave(engine, inner);
    diag_context_enter(engine, diag_nowhere(), "in the clean-up", NULL);
    diag_report *r = diag_error(engine, diag_nowhere(), "e");
    diag_context_leave(engine, outer);
    diag_context_leave(engine, inner);
    diag_cause(r, cause);
    assert_string_equal(drawn(r, &brief), "error: e\n"
                                          "note: caused by: inside\n"
                                          "t:1:1: note: in function 'f'\n"
                                          "note: in the clean-up\n"
                                          "note: while running pass 'cse'\n");
    assert_string_equal(drawn(diag_error(engine, diag_nowhere(), "e"), &brief), "error: e\n");
}

TEST(a_cause_keeps_a_frame_that_has_the_same_text_elsewhere) {
    diag_source *source = source_of("a b");
    diag_context_enter(engine, at(source, "a"), "in loop", NULL);
    diag_report *cause = diag_error(engine, diag_nowhere(), "inner");
    diag_context_leave(engine, 0);
    diag_context_enter(engine, at(source, "b"), "in loop", NULL);
    diag_report *report = diag_error(engine, diag_nowhere(), "outer");
    diag_cause(report, cause);
    assert_string_equal(drawn(report, &brief), "error: outer\n"
                                               "note: caused by: inner\n"
                                               "t:1:1: note: in loop\n"
                                               "t:1:3: note: in loop\n");
}

TEST(the_include_note_names_nine_includes_and_shortens_ten) {
    diag_loc loc = at(source_of("a"), "a");
    for (size_t depth = 1; depth <= 10; depth++) {
        diag_source *included = source_of("a");
        diag_source_set_includer(included, loc);
        loc = at(included, "a");
        const char *text = drawn(diag_error(engine, loc, "bad"), &brief);
        assert_int_equal(occurrences(text, "from t:1"), depth < 10 ? depth : 8);
        assert_int_equal(occurrences(text, "through 2 more includes"), depth == 10);
    }
}

static void emit_with_keys(int first, int end) {
    for (int key = first; key < end; key++) {
        diag_report *report = diag_error(engine, diag_nowhere(), "bad");
        diag_once(report, (const char *)&key, sizeof key);
        diag_emit(report);
    }
}

/* There are enough keys for some to collide in the hash table. */
TEST(dropping_some_once_keys_keeps_the_others) {
    emit_with_keys(0, 200);
    diag_capture *capture = diag_capture_begin(engine);
    emit_with_keys(200, 1000);
    diag_capture_drop(capture);
    emit_with_keys(0, 1000);
    assert_int_equal(diag_count(engine, DIAG_ERROR), 1000);
}

TEST(a_note_of_a_promoted_warning_is_not_promoted) {
    diag_configure(engine, "-Werror");
    diag_report *report = diag_warning(engine, diag_nowhere(), "w");
    assert_true(diag_report_is_promoted(report));
    assert_false(diag_report_is_promoted(diag_note(report, diag_nowhere(), "n")));
    diag_discard(report);
}

RUN_TESTS(CASE(a_cause_keeps_a_frame_that_has_the_same_text_elsewhere),
          CASE(the_include_note_names_nine_includes_and_shortens_ten),
          CASE(dropping_some_once_keys_keeps_the_others), CASE(emit_is_false_for_an_error_alone),
          CASE(null_handles_are_inert), CASE(the_forms_of_the_version_agree),
          CASE(va_list_and_sized_forms), CASE(a_long_message_is_whole),
          CASE(accessors_reach_every_part), CASE(a_note_goes_out_with_its_parent_only),
          CASE(shown_values_last_and_nest), CASE(errno_survives_until_it_is_a_cause),
          CASE(a_cycle_of_causes_is_refused), CASE(a_deep_chain_of_causes_keeps_its_root),
          CASE(an_error_that_cannot_be_a_cause_is_emitted), CASE(context_frames_follow_the_notes),
          CASE(a_note_of_a_promoted_warning_is_not_promoted))
