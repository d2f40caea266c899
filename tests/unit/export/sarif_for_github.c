/* SARIF stays within GitHub's limits on URI schemes and on descriptions. */
#include "exports.h"

static void use_sarif(void) {
    remake_bare_engine((diag_engine_options){.source_root = "/repo"});
    clear_sink(output);
    assert_true(diag_output_add_sarif(engine, writer_to(output)));
}

TEST(a_detail_at_a_foreign_uri_is_a_line_of_the_message) {
    use_sarif();
    diag_loc remote = top_of("https://example.com/m.ts");
    diag_report *report = diag_error(engine, top_of("a.ts"), "wrong call");
    diag_label(report, remote, "this one");
    diag_note(report, remote, "declared here");
    offer(report, remote, "y");
    diag_emit(report);
    report = diag_error(engine, diag_nowhere(), "no target");
    diag_note(report, remote, "see here");
    diag_emit(report);
    diag_engine_finish(engine);
    assert_contains(output->text, json("'wrong call\\nhttps://example.com/m.ts:1:1: this one"
                                       "\\nhttps://example.com/m.ts:1:1: note: declared here'"));
    assert_lacks(output->text, json("'uri':'https:"));
    assert_lacks(output->text, "toolExecutionNotifications");
}

TEST(a_result_at_a_foreign_uri_stays_there_with_a_notification) {
    use_sarif();
    diag_fail(engine, top_of("https://example.com/m.ts"), "wrong");
    diag_fail(engine, top_of("a.ts"), "wrong");
    diag_engine_finish(engine);
    assert_contains(output->text, json("'uri':'https://example.com/m.ts'"));
    assert_contains(output->text, "GitHub refuses a result at a URI that is not a file.");

    diag_engine_reset(engine);
    clear_sink(output);
    diag_fail(engine, top_of("file:///sdk/a.ts"), "wrong");
    diag_engine_finish(engine);
    assert_lacks(output->text, "toolExecutionNotifications");
}

/* Checks the descriptions of a rule whose summary is `count` copies of `unit`. They must be
 * `kept` copies of `written`, and then `ending`. The help is never cut. */
static void check_descriptions(const char *unit, size_t count, const char *written, size_t kept,
                               const char *ending) {
    static diag_rule rule;
    use_sarif();
    rule = (diag_rule){.id = "r", .summary = repeated("", unit, count, "")};
    diag_emit(diag_report_begin(engine, &rule, diag_nowhere(), "m"));
    diag_engine_finish(engine);
    const char *description = repeated("Description':{'text':'", written, kept, ending);
    assert_int_equal(occurrences(output->text, json(repeated(description, "'}", 1, ""))), 2);
    assert_contains(output->text, json(repeated("'help':{'text':'", written, count, "'}")));
}

TEST(a_description_has_at_most_1024_characters) {
    check_descriptions("a", 1024, "a", 1024, "");
    check_descriptions("a", 1025, "a", 1021, "...");
    check_descriptions("\xC3\xA9", 1024, "\xC3\xA9", 1024, "");
    check_descriptions("\xC3\xA9", 2000, "\xC3\xA9", 1021, "...");
    check_descriptions("{", 513, "{{", 510, "...");
    check_descriptions("\xF0\x9F\x93\xA6", 513, "\xF0\x9F\x93\xA6", 510, "...");
}

RUN_TESTS(CASE(a_detail_at_a_foreign_uri_is_a_line_of_the_message),
          CASE(a_result_at_a_foreign_uri_stays_there_with_a_notification),
          CASE(a_description_has_at_most_1024_characters))
