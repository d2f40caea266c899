/* Fails each allocation and each write in turn, once and from then on, under a scenario that
 * reaches the whole API. */
#include "support.h"

static const diag_rule rule = {.id = "r", .severity = DIAG_WARNING, .group = "g"};
static const char *const names[] = {"alpha", "beta"};
static const char input[] =
    "alpah x // expected-warning {{known}}\ny // expected-remark@-1 {{stale}}\n";

typedef struct scenario {
    diag_severity severity; /* of what it reports: errors, or warnings for a clean run */
    sink *text, *others;
    diag_source *source;
} scenario;

static void print_word(diag_text *out, const void *word) {
    diag_text_printf(out, "%s", (const char *)word);
}

static diag_report *begin(const scenario *s, diag_engine *in, const char *message) {
    return diag_begin_n(in, s->severity, NULL, at(s->source, "alpah"), message, strlen(message));
}

static void set_everything_up(scenario *s) {
    const diag_rule *rules[] = {&rule};
    diag_output_add_json(engine, writer_to(s->others));
    diag_output_add_sarif(engine, writer_to(s->others));
    diag_output_add_lsp(engine, writer_to(s->others), DIAG_UNIT_UTF16);
    diag_output_add_github(engine, writer_to(s->others));
    diag_register_rules(engine, rules, 1);
    diag_configure(engine, "no-error=g");
    s->source = source_of(input);
    diag_source *other = source_of(repeated("", "long ", 200, ""));
    diag_source_hide(other, 10, 14);
    diag_source_remap(other, 5, "mapped", 3);
    diag_source_embed(other, 50, diag_loc_line(s->source, 2));
    diag_suppress(engine, "r", at(other, "long"));
    FILE *file = fopen("failures.tmp", "w+b");
    assert_non_null(file);
    assert_true(fputs(repeated("", "line\n", 2000, ""), file) >= 0);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    diag_source_read(engine, "read", file);
    assert_int_equal(fclose(file), 0);
    assert_int_equal(remove("failures.tmp"), 0);
}

static void report_with_every_part(const scenario *s) {
    diag_loc x = at(s->source, "x");
    diag_loc parts[2] = {diag_loc_via(engine, x, x, "via"), at(s->source, "y")};
    size_t mark = diag_context_enter(engine, x, "in", repeated("", "pass", 30, ""));
    diag_report *r = begin(s, engine, "first");
    for (int i = 0; i < 6; i++)
        diag_label(r, x, "%300s", diag_show(engine, print_word, "label"));
    diag_note(r, diag_loc_fuse(engine, parts, 2), "note");
    diag_mismatch(r, "a", repeated("", "1", 5000, ""), "b", "2");
    diag_allowed(r, "names", "alpah", 5, names, 2);
    diag_capture *capture = diag_capture_begin(engine);
    diag_emit(begin(s, engine, "second"));
    diag_apply_fixes(capture, s->source, DIAG_FIX_LIKELY, writer_to(s->others));
    diag_capture_as_causes(capture, r);
    diag_emit(r);
    diag_context_leave(engine, mark);
}

static void track_and_fix(const scenario *s) {
    diag_tracker *all = diag_tracker_new(engine, NULL);
    diag_tracker *t = diag_tracker_new(engine, &(diag_tracker_options){.remark_missed = true});
    diag_tracker_keep_pattern(t, "P");
    diag_tracker_keep_lines(t, "t", 1, 2);
    diag_match_begin(t, "P", s, at(s->source, "x"));
    diag_match_begin(t, "Q", t, at(s->source, "y"));
    diag_match_end(t, DIAG_DECLINE(t, "%900d", 1));
    diag_match_begin(t, "R", t, at(s->source, "y"));
    diag_match_end(t, diag_match_skip(t));
    diag_match_end(t, DIAG_DECLINE(t, "outer"));
    diag_tracker_merge(all, t);
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *r = begin(s, engine, "third");
    diag_match_explain(all, s, r);
    diag_fix_replace(diag_fix_add(r, DIAG_FIX_SAFE, "fix"), at(s->source, "x"), "z", 1);
    diag_fix_delete_statement(diag_fix_add(r, DIAG_FIX_SAFE, "or remove it"), at(s->source, "x"));
    diag_emit(r);
    diag_capture_text(capture, NULL);
    diag_diff_fixes(capture, s->source, DIAG_FIX_SAFE, writer_to(s->others));
    diag_skipped_fixes(capture, DIAG_FIX_SAFE, NULL, NULL);
    diag_capture_expect(capture, s->severity, "third");
    assert_null(diag_capture_find(capture, &(diag_expectation){.label = "absent"}));
    assert_string_not_equal(
        DIAG_CAPTURE_CHECK(capture, {.message = repeated("", "long ", 2000, "")}), "");
    diag_capture_commit(capture);
}

static int compare_messages(void *context, const diag_report *a, const diag_report *b) {
    (void)context;
    return strcmp(diag_report_message(a), diag_report_message(b));
}

static bool has_other_message(void *message, const diag_report *report) {
    return strcmp(diag_report_message(report), message) != 0;
}

/* Each of its loops is long enough to need another chunk. */
static void compile_a_header(const scenario *s) {
    diag_engine *fork = diag_engine_fork(engine);
    diag_source *header = source_of(repeated("", "pragma ", 40, ""));
    diag_source_set_includer(header, at(s->source, "y"));
    diag_source_remap(header, 0, "header", 1);
    diag_source_set_version(header, 1);
    diag_loc token = at(header, "pragma");
    for (size_t i = 0; i < 40; i++) {
        diag_configure_push(fork, diag_span(header, 7 * i, 7 * i));
        diag_configure_at(fork, diag_span(header, 7 * i + 1, 7 * i + 1), "-Werror=g");
        diag_configure_pop(fork, diag_span(header, 7 * i + 2, 7 * i + 2));
        token = diag_loc_expanded(engine, at(header, "pragma"), token, "M", 1);
        diag_loc argument = diag_loc_substituted(engine, at(header, "pragma"), token);
        diag_configure_at(engine, argument, "-Wg");
    }
    diag_engine_join(engine, fork);
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *r = diag_begin_n(engine, s->severity, NULL, token, "expanded", 8);
    diag_append(diag_note(r, diag_nowhere(), "long"), repeated("", "er", 5000, ""), 10000);
    diag_once(r, "key", 3);
    diag_emit(r);
    diag_emit(begin(s, engine, "sorted"));
    diag_emit(begin(s, engine, "filtered"));
    diag_capture_sort_by(capture, compare_messages, NULL);
    diag_capture_filter(capture, has_other_message, (char[]){"filtered"});
    diag_capture_sort(capture);
    diag_capture_commit(capture);
}

/* The stale directive is a difference, so this is never true. */
static void verify_a_file(const scenario *s) {
    diag_capture *differences = diag_capture_begin(engine);
    diag_capture *capture = diag_capture_begin(engine);
    diag_emit(diag_report_begin(engine, &rule, at(s->source, "x"), "known"));
    assert_false(diag_verify(capture, diag_span(s->source, 0, sizeof input - 1), NULL));
    diag_capture_drop(differences);
}

/* Returns what finish does. An engine with no text output would write to stderr. */
static bool run_scenario(scenario *s) {
    clear_sink(s->text);
    clear_sink(s->others);
    remake_bare_engine((diag_engine_options){.tool_name = "tool",
                                             .tool_url = "https://example.com",
                                             .source_root = "/",
                                             .deduplicate = true,
                                             .summarize = true});
    if (!diag_output_add_text(engine, writer_to(s->text), NULL))
        return diag_engine_finish(engine);
    set_everything_up(s);
    report_with_every_part(s);
    track_and_fix(s);
    compile_a_header(s);
    verify_a_file(s);
    diag_engine *fork = diag_engine_fork(engine);
    diag_emit(begin(s, fork, "forked"));
    diag_engine_join(engine, fork);
    begin(s, engine, "forgotten");
    bool is_clean = diag_engine_finish(engine);
    static const char *const errors[] = {": first\n",    ": second\n", ": third\n",
                                         ": expanded\n", ": sorted\n", ": forgotten\n"};
    for (size_t i = 0;
         s->severity == DIAG_ERROR && s->text->fail_until == 0 && i < COUNT_OF(errors); i++)
        assert_contains(s->text->text, errors[i]);
    assert_true(s->severity != DIAG_ERROR || diag_count(engine, DIAG_ERROR) >= 3);
    return is_clean;
}

static void fail_each_allocation(diag_severity severity) {
    scenario s = {severity, new_sink(), new_sink(), NULL};
    memory.calls = 0;
    assert_int_equal(run_scenario(&s), severity != DIAG_ERROR);
    size_t calls = memory.calls;
    assert_true(calls > 50);
    for (size_t turn = 0; turn < 2 * calls; turn++) {
        diag_engine_free(engine);
        engine = NULL;
        assert_int_equal(memory.live, 0);
        memory = (memory_log){.fail_from = turn / 2 + 1,
                              .fail_until = turn % 2 ? SIZE_MAX : turn / 2 + 1};
        assert_false(run_scenario(&s));
    }
}

TEST(no_error_is_lost_to_a_failed_allocation) {
    fail_each_allocation(DIAG_ERROR);
}

TEST(no_run_with_a_failed_allocation_looks_clean) {
    fail_each_allocation(DIAG_WARNING);
}

TEST(no_run_with_a_failed_write_looks_clean) {
    scenario s = {DIAG_WARNING, new_sink(), new_sink(), NULL};
    assert_true(run_scenario(&s));
    sink *sinks[] = {s.text, s.others};
    size_t writes[] = {s.text->writes, s.others->writes};
    for (size_t i = 0; i < 2; i++) {
        for (size_t turn = 0; turn < 2 * writes[i]; turn++) {
            sinks[i]->fail_from = turn / 2 + 1;
            sinks[i]->fail_until = turn % 2 ? SIZE_MAX : turn / 2 + 1;
            assert_false(run_scenario(&s));
            assert_int_equal(sinks[1 - i]->writes, writes[1 - i]);
        }
        sinks[i]->fail_until = 0;
    }
}

RUN_TESTS(CASE(no_error_is_lost_to_a_failed_allocation),
          CASE(no_run_with_a_failed_allocation_looks_clean),
          CASE(no_run_with_a_failed_write_looks_clean))
