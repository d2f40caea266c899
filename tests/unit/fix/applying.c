/* Building fixes, choosing among them, and writing the result. */
#include "exports.h"

static const char *applied(const diag_capture *capture, const diag_source *source,
                           diag_confidence at_least, size_t count) {
    sink *to = new_sink();
    assert_int_equal(diag_apply_fixes(capture, source, at_least, writer_to(to)), count);
    return to->text;
}

static const char *diff_of(const diag_capture *capture, const diag_source *source) {
    sink *to = new_sink();
    diag_diff_fixes(capture, source, DIAG_FIX_SAFE, writer_to(to));
    return to->text;
}

/* The text after one fix of two replacements, or "dropped". */
static const char *after_replacing(diag_loc first, const char *first_text, diag_loc second,
                                   const char *second_text) {
    const diag_source *source = diag_loc_source(first);
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    replace(offer(r, first, first_text), second, second_text);
    bool is_kept = diag_report_next_fix(r, NULL) != NULL;
    diag_emit(r);
    const char *result = applied(capture, source, DIAG_FIX_SAFE, is_kept);
    diag_capture_drop(capture);
    if (!is_kept)
        assert_string_equal(result, diag_source_text(source));
    return is_kept ? result : "dropped";
}

static const char *after_fix(const char *text, edit first, edit second) {
    diag_source *source = source_of(text);
    return after_replacing(span_of(source, first), or_empty(first.inserts), span_of(source, second),
                           or_empty(second.inserts));
}

TEST(overlapping_deletions_merge) {
    assert_string_equal(after_fix("f(a, b, c)\n", (edit){.after = "f(a", .removes = ", b"},
                                  (edit){.after = "f(a", .removes = ", b, c"}),
                        "f(a)\n");
    assert_string_equal(after_fix("abcdef", (edit){.after = "ab", .removes = "c"},
                                  (edit){.after = "a", .removes = "bcde"}),
                        "af");
    assert_string_equal(after_fix("abcdef", (edit){.after = "ab", .removes = "cde"},
                                  (edit){.after = "a", .removes = "bc"}),
                        "af");
}

TEST(any_other_overlap_drops_the_fix) {
    assert_string_equal(after_fix("f(a, b, c)\n",
                                  (edit){.after = "f(a", .removes = ", b", .inserts = "x"},
                                  (edit){.after = "f(a", .removes = ", b, c"}),
                        "dropped");
    assert_string_equal(
        after_fix("abc", (edit){.removes = "ab"}, (edit){.after = "a", .inserts = "x"}), "dropped");
}

TEST(edits_may_touch_and_come_in_any_order) {
    assert_string_equal(after_fix("abc", (edit){.after = "a", .removes = "b", .inserts = "2"},
                                  (edit){.removes = "a", .inserts = "1"}),
                        "12c");
    assert_string_equal(after_fix("abc", (edit){.after = "a", .removes = "b", .inserts = "2"},
                                  (edit){.after = "a", .inserts = "1"}),
                        "a12c");
    assert_string_equal(after_fix("abc", (edit){.after = "a", .inserts = "2"},
                                  (edit){.after = "a", .inserts = "1"}),
                        "a21bc");
}

TEST(a_span_that_needs_repair_drops_the_fix) {
    /* Bytes 0 to 2 are the BOM, 3 and 4 one letter, 5 and 6 the CRLF, and 7 is the z. */
    diag_source *source = source_of("\xEF\xBB\xBF\xC3\xA9\r\nz");
    static const struct {
        size_t start, end;
        const char *text;
    } cases[] = {
        {.start = 9, .end = 9, .text = "x"}, /* lies past the end */
        {.start = 7, .end = 9, .text = ""},  /* ends past the end */
        {.start = 6, .end = 5, .text = ""},  /* runs backwards */
        {.start = 4, .end = 5, .text = ""},  /* starts inside the letter */
        {.start = 3, .end = 4, .text = ""},  /* ends inside the letter */
        {.start = 5, .end = 6, .text = ""},  /* splits the CRLF */
        {.start = 1, .end = 3, .text = ""},  /* starts inside the BOM */
    };
    diag_loc good = diag_loc_after(at(source, "z"));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        diag_loc bad = diag_span(source, cases[i].start, cases[i].end);
        assert_string_equal(after_replacing(bad, cases[i].text, good, "!"), "dropped");
        assert_string_equal(after_replacing(good, "!", bad, cases[i].text), "dropped");
    }
}

TEST(a_fix_needs_an_edit_in_a_text) {
    diag_source *source = source_of("abc");
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_fix_add(r, DIAG_FIX_SAFE, "no edit");
    offer(r, diag_nowhere(), "x");
    offer(r, diag_span(diag_source_named(engine, "n"), 0, 0), "x");
    diag_fix_insert(diag_fix_add(r, DIAG_FIX_SAFE, "bad"), diag_span(source, 2, 9), "x", 1);
    assert_null(diag_report_next_fix(r, NULL));
    assert_null(offer(NULL, at(source, "a"), "x"));
    diag_discard(r);
}

TEST(a_fix_is_read_back_in_order) {
    diag_source *source = source_of("abc");
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_fix *fix = diag_fix_add_n(r, (diag_confidence)0, "100%s", 4);
    diag_fix_delete(fix, at(source, "c"));
    assert_ptr_equal(diag_report_next_fix(r, NULL), fix);
    diag_fix_insert(fix, at(source, "b"), "x\0y", 3);
    assert_ptr_equal(diag_report_next_fix(r, NULL), fix);
    assert_string_equal(diag_fix_title(fix), "100%");
    assert_int_equal(diag_fix_confidence(fix), DIAG_FIX_SKETCH);
    assert_int_equal(diag_fix_edit(fix, 0)->loc.end, 1);
    assert_memory_equal(diag_fix_edit(fix, 0)->text, "x\0y", 4);
    assert_int_equal(diag_fix_edit(fix, 1)->loc.end, 3);
    assert_null(diag_fix_edit(fix, 2));
    diag_discard(r);
}

TEST(a_bom_and_crlf_survive) {
    assert_string_equal(
        after_fix("\xEF\xBB\xBFx\r\ny\r\n", (edit){.inserts = "<"},
                  (edit){.after = "\xEF\xBB\xBFx\r\n", .removes = "y", .inserts = "z"}),
        "\xEF\xBB\xBF<x\r\nz\r\n");
}

TEST(equal_fixes_apply_once) {
    diag_source *source = source_of("n = 1\n");
    diag_capture *capture = diag_capture_begin(engine);
    emit_fix(diag_span(source, 0, 0), "var ");
    emit_fix(diag_span(source, 0, 0), "var ");
    assert_string_equal(applied(capture, source, DIAG_FIX_SAFE, 1), "var n = 1\n");
    emit_fix(diag_span(source, 0, 0), "mut ");
    assert_string_equal(applied(capture, source, DIAG_FIX_SAFE, 2), "var mut n = 1\n");
    assert_int_equal(diag_skipped_fixes(capture, DIAG_FIX_SAFE, NULL, NULL), 0);
}

TEST(the_first_confident_alternative_applies) {
    diag_source *source = source_of("x");
    diag_loc loc = at(source, "x");
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *r = diag_error(engine, loc, "m");
    replace(diag_fix_add(r, DIAG_FIX_SKETCH, "a"), loc, "sketch");
    replace(diag_fix_add(r, DIAG_FIX_LIKELY, "b"), loc, "likely");
    offer(diag_note(r, loc, "n"), loc, "safe");
    diag_emit(r);
    assert_string_equal(applied(capture, source, DIAG_FIX_SKETCH, 1), "sketch");
    assert_string_equal(applied(capture, source, DIAG_FIX_LIKELY, 1), "likely");
    assert_string_equal(applied(capture, source, DIAG_FIX_SAFE, 1), "safe");
}

static void note_skipped(void *to, const diag_report *report, const diag_fix *fix) {
    assert_ptr_equal(diag_report_next_fix(report, NULL), fix);
    writer_to(to).write(to, diag_fix_edit(fix, 0)->text, diag_fix_edit(fix, 0)->size);
}

TEST(the_first_of_two_overlapping_fixes_wins) {
    diag_source *source = source_of("abcdef");
    diag_capture *capture = diag_capture_begin(engine);
    emit_fix(at(source, "cd"), "1");
    emit_fix(at(source, "bc"), "2");
    emit_fix(at(source, "de"), "3");
    emit_fix(diag_span(source, 3, 3), "4");
    emit_fix(at(source, "b"), "5");
    emit_fix(at(source, "e"), "6");
    assert_string_equal(applied(capture, source, DIAG_FIX_SAFE, 3), "a516f");
    sink *skipped = new_sink();
    assert_int_equal(diag_skipped_fixes(capture, DIAG_FIX_SAFE, note_skipped, skipped), 3);
    assert_string_equal(skipped->text, "234");
}

TEST(a_fix_applies_in_all_its_sources_or_none) {
    diag_source *first = file_of("a", "x y");
    diag_source *second = file_of("b", "x y");
    diag_capture *capture = diag_capture_begin(engine);
    emit_fix(at(first, "x"), "1");
    for (size_t at = 0; at <= 2; at += 2) {
        diag_report *r = diag_error(engine, diag_nowhere(), "m");
        replace(offer(r, diag_span(first, at, at + 1), "2"), diag_span(second, at, at + 1), "2");
        diag_emit(r);
    }
    assert_string_equal(applied(capture, first, DIAG_FIX_SAFE, 2), "1 2");
    assert_string_equal(applied(capture, second, DIAG_FIX_SAFE, 1), "x 2");
}

TEST(without_fixes_nothing_changes) {
    diag_source *source = source_of("x");
    diag_capture *capture = diag_capture_begin(engine);
    assert_string_equal(applied(capture, source, DIAG_FIX_SAFE, 0), "x");
    assert_string_equal(applied(NULL, source, DIAG_FIX_SAFE, 0), "");
    assert_string_equal(applied(capture, NULL, DIAG_FIX_SAFE, 0), "");
    assert_int_equal(diag_skipped_fixes(NULL, DIAG_FIX_SAFE, NULL, NULL), 0);
    emit_fix(at(source, "x"), "x");
    assert_string_equal(diff_of(capture, source), "");
}

TEST(a_diff_joins_near_changes_and_splits_far_ones) {
    diag_source *source = file_of("./f", "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\nm\nn\no\np\nq");
    diag_capture *capture = diag_capture_begin(engine);
    emit_fix(at(source, "a"), "A\nA");
    emit_fix(at(source, "h"), "H");
    emit_fix(at(source, "p\n"), "");
    assert_string_equal(diff_of(capture, source), "--- a/f\n"
                                                  "+++ b/f\n"
                                                  "@@ -1,11 +1,12 @@\n"
                                                  "-a\n"
                                                  "+A\n"
                                                  "+A\n"
                                                  " b\n"
                                                  " c\n"
                                                  " d\n"
                                                  " e\n"
                                                  " f\n"
                                                  " g\n"
                                                  "-h\n"
                                                  "+H\n"
                                                  " i\n"
                                                  " j\n"
                                                  " k\n"
                                                  "@@ -13,5 +14,4 @@\n"
                                                  " m\n"
                                                  " n\n"
                                                  " o\n"
                                                  "-p\n"
                                                  " q\n"
                                                  "\\ No newline at end of file\n");
}

TEST(touching_changes_are_one_block_in_a_diff) {
    diag_source *source = source_of("a\n.b\n");
    diag_capture *capture = diag_capture_begin(engine);
    emit_fix(at(source, "a"), "A");
    emit_fix(at(source, "b"), "B");
    assert_contains(diff_of(capture, source), "@@ -1,2 +1,2 @@\n"
                                              "-a\n"
                                              "-.b\n"
                                              "+A\n"
                                              "+.B\n");
}

TEST(a_diff_quotes_odd_names) {
    static const struct {
        const char *name, *header;
    } cases[] = {
        {.name = "/abs/f", .header = "--- a/abs/f\n"},
        {.name = "a b", .header = "--- a/a b\t\n"},
        {.name = "a ", .header = "--- \"a/a \"\n"},
        {.name = "\"\n\xC3\xA9", .header = "--- \"a/\\042\\012\\303\\251\"\n"},
    };
    diag_capture *capture = diag_capture_begin(engine);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        diag_source *source = file_of(cases[i].name, "");
        emit_fix(diag_span(source, 0, 0), "x\n");
        assert_contains(diff_of(capture, source), cases[i].header);
        assert_contains(diff_of(capture, source), "\n"
                                                  "@@ -0,0 +1,1 @@\n"
                                                  "+x\n");
    }
}

typedef size_t fix_writer(const diag_capture *, const diag_source *, diag_confidence, diag_writer);

/* False if the failure came too late to matter. */
static bool write_with_failure(fix_writer *write, size_t allocation, size_t failing_write) {
    remake_bare_engine((diag_engine_options){0});
    diag_source *source = source_of(repeated("", "line\n", 400, ""));
    diag_capture *capture = diag_capture_begin(engine);
    for (size_t i = 0; i < 2000; i += 10)
        emit_fix(diag_span(source, i, i + 1), "L");
    diag_capture_stop(capture);
    size_t calls = memory.calls;
    memory.fail_from = memory.fail_until = allocation > 0 ? calls + allocation : 0;
    output->fail_from = output->fail_until = failing_write;
    size_t count = write(capture, source, DIAG_FIX_SAFE, writer_to(output));
    bool has_failed =
        allocation > 0 ? memory.calls >= calls + allocation : output->writes >= failing_write;
    memory.fail_from = memory.fail_until = 0;
    diag_capture_drop(capture);
    assert_int_equal(count, has_failed ? 0 : 200);
    assert_int_equal(diag_engine_finish(engine), !has_failed);
    return has_failed;
}

TEST(any_failure_returns_0_and_fails_the_run) {
    fix_writer *const writers[] = {diag_apply_fixes, diag_diff_fixes};
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        size_t allocation = 1;
        size_t write = 1;
        while (write_with_failure(writers[i], allocation, 0))
            allocation++;
        while (write_with_failure(writers[i], 0, write))
            write++;
        assert_true(allocation > 2);
        assert_true(write > 2);
    }
}

TEST(each_cause_gives_a_fix_of_its_own) {
    diag_source *s = source_of("a b c");
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    static const char *const words[] = {"a", "b"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        diag_report *cause = diag_error(engine, at(s, words[i]), "m");
        diag_fix_replace(diag_fix_add(cause, DIAG_FIX_SAFE, "f"), at(s, words[i]), "x", 1);
        diag_cause(r, cause);
    }
    diag_fix_delete(diag_fix_add(diag_note(r, diag_nowhere(), "n"), DIAG_FIX_SAFE, "f"),
                    at(s, "c"));
    diag_emit(r);
    assert_int_equal(diag_apply_fixes(capture, s, DIAG_FIX_SAFE, writer_to(output)), 3);
    assert_string_equal(output->text, "x x ");
    diag_capture_drop(capture);
}

/* The new line is long, so that building it needs an allocation of its own. */
TEST(a_diff_that_lost_its_new_lines_is_reported_as_failed) {
    const char *long_line = repeated("", "b", 20000, "");
    const char *whole = repeated("--- a/t\n+++ b/t\n@@ -1,1 +1,1 @@\n-a\n+", long_line, 1, "\n");
    size_t allocation = 1;
    for (bool has_failed = true; has_failed; allocation++) {
        remake_engine((diag_engine_options){0}, NULL);
        diag_source *source = source_of("a\n");
        diag_capture *capture = diag_capture_begin(engine);
        emit_fix(at(source, "a"), long_line);
        sink *diff = new_sink();
        memory.fail_from = memory.fail_until = memory.calls + allocation;
        size_t count = diag_diff_fixes(capture, source, DIAG_FIX_SAFE, writer_to(diff));
        has_failed = memory.calls >= memory.fail_from;
        memory.fail_from = memory.fail_until = 0;
        assert_int_equal(count, !has_failed);
        if (!has_failed)
            assert_string_equal(diff->text, whole);
        diag_capture_drop(capture);
    }
    assert_true(allocation > 3);
}

RUN_TESTS(CASE(overlapping_deletions_merge), CASE(any_other_overlap_drops_the_fix),
          CASE(edits_may_touch_and_come_in_any_order), CASE(a_span_that_needs_repair_drops_the_fix),
          CASE(a_fix_needs_an_edit_in_a_text), CASE(a_fix_is_read_back_in_order),
          CASE(a_bom_and_crlf_survive), CASE(equal_fixes_apply_once),
          CASE(the_first_confident_alternative_applies),
          CASE(the_first_of_two_overlapping_fixes_wins),
          CASE(a_fix_applies_in_all_its_sources_or_none), CASE(without_fixes_nothing_changes),
          CASE(a_diff_joins_near_changes_and_splits_far_ones),
          CASE(touching_changes_are_one_block_in_a_diff), CASE(a_diff_quotes_odd_names),
          CASE(any_failure_returns_0_and_fails_the_run), CASE(each_cause_gives_a_fix_of_its_own),
          CASE(a_diff_that_lost_its_new_lines_is_reported_as_failed))
