/* Several fixes in one file: line endings, shared insertions, clashes, and a file read twice. */
#include "exports.h"

static diag_capture *capture;
static diag_source *source;

static void begin_with(const char *text) {
    capture = diag_capture_begin(engine);
    source = file_of("f", text);
}

static diag_loc before(const char *word) {
    return diag_span(source, at(source, word).start, at(source, word).start);
}

static diag_loc after(const char *word) {
    return diag_loc_after(at(source, word));
}

static void emit_pair(diag_loc first, const char *first_text, diag_loc second,
                      const char *second_text) {
    diag_report *r = diag_error(engine, first, "m");
    replace(offer(r, first, first_text), second, second_text);
    diag_emit(r);
}

static const char *text_of(const diag_source *which) {
    sink *to = new_sink();
    diag_apply_fixes(capture, which, DIAG_FIX_SAFE, writer_to(to));
    return to->text;
}

/* The fixed text, and " [skipped]" for each fix that is not in it. Ends the capture. */
static const char *result(void) {
    size_t skipped = diag_skipped_fixes(capture, DIAG_FIX_SAFE, NULL, NULL);
    const char *text = repeated(text_of(source), " [skipped]", skipped, "");
    diag_capture_drop(capture);
    return text;
}

static const char *replacing(const char *text, const char *old, const char *fresh) {
    begin_with(text);
    emit_fix(at(source, old), fresh);
    return result();
}

TEST(new_lines_take_the_files_ending) {
    assert_string_equal(replacing("a\r\nb\r\n", "a", "x\ny\r\nz"), "x\r\ny\r\nz\r\nb\r\n");
    assert_string_equal(replacing("a\nb\n", "a", "x\r\ny"), "x\ny\nb\n");
    assert_string_equal(replacing("a\rb\r", "b", "x\ny"), "a\rx\ry\r");
    assert_string_equal(replacing("a\r\nb", "b", "b\n"), "a\r\nb\r\n");
    assert_string_equal(replacing("a \r\nb\r\n", " \r\n", "\n"), "a\r\nb\r\n");
    assert_string_equal(replacing("a\nb\r\n", "b", "x\ny"), "a\nx\r\ny\r\n");
    assert_string_equal(replacing("a\nb '\r'\n", "b", "x\ny"), "a\nx\ny '\r'\n");
    assert_string_equal(replacing("a", "a", "x\r\ny\n"), "x\r\ny\n");
}

TEST(a_fix_may_change_line_endings) {
    assert_string_equal(replacing("a\r\nb\r\n", "\r\n", "\n"), "a\nb\r\n");
    assert_string_equal(replacing("a\nb\n", "a\nb\n", "a\r\nb\r\n"), "a\r\nb\r\n");
}

TEST(every_output_has_the_files_ending) {
    sink *to = new_sink();
    diag_output_add_json(engine, writer_to(to));
    diag_source *crlf = file_of("f", "b\r\n");
    emit_fix(diag_span(crlf, 0, 0), "a\n");
    assert_contains(to->text, json("'text':'a\\u000D\\n'"));
    assert_contains(output->text, "  1 + a\n");
}

TEST(a_shared_insertion_is_made_once) {
    begin_with("sqrt(x) + floor(y) + now()\n");
    emit_pair(before("sqrt"), "use math\n", before("sqrt"), "math.");
    emit_pair(before("sqrt"), "use time\n", before("now"), "time.");
    emit_pair(before("sqrt"), "use math\n", before("floor"), "math.");
    emit_fix(before("sqrt"), "use time\n");
    assert_string_equal(result(), "use math\n"
                                  "use time\n"
                                  "math.sqrt(x) + math.floor(y) + time.now()\n");
    begin_with("let v; v.a(); v.b();");
    emit_pair(before("v"), "mut ", at(source, "a"), "push");
    emit_pair(before("v"), "mut ", at(source, "b"), "pop");
    assert_string_equal(result(), "let mut v; v.push(); v.pop();");
}

TEST(half_of_a_wrap_is_never_shared) {
    begin_with("a + b * c");
    emit_pair(before("a"), "(", after("b"), ")");
    emit_pair(before("a"), "(", after("c"), ")");
    assert_string_equal(result(), "(a + b) * c [skipped]");
    begin_with("a\nb\nc\n");
    emit_pair(before("a"), "#if X\n", before("b"), "#endif\n");
    emit_pair(before("a"), "#if X\n", before("c"), "#endif\n");
    assert_string_equal(result(), "#if X\na\n#endif\nb\nc\n [skipped]");
}

TEST(pieces_of_a_text_are_not_shared) {
    begin_with("x\n");
    emit_pair(before("x"), "@test\n", before("x"), "def f\n");
    emit_pair(before("x"), "@test\n", before("x"), "def g\n");
    assert_string_equal(result(), "@test\ndef f\nx\n [skipped]");
    begin_with("x\n");
    emit_pair(after("x"), "\n", after("x"), "f()");
    emit_pair(after("x"), "\n", after("x"), "g()");
    assert_string_equal(result(), "x\nf()\n [skipped]");
}

TEST(wraps_nest_but_never_cross) {
    begin_with("a b c");
    emit_pair(before("b"), "[", after("b"), "]");
    emit_pair(before("a"), "f(", after("c"), ")");
    assert_string_equal(result(), "f(a [b] c)");
    begin_with("x");
    emit_pair(before("x"), "f(", after("x"), ")");
    emit_pair(before("x"), "[", after("x"), "]");
    assert_string_equal(result(), "f(x) [skipped]");
    begin_with("a b c");
    emit_pair(before("a"), "<i>", after("b"), "</i>");
    emit_pair(before("b"), "\"", after("c"), "\"");
    assert_string_equal(result(), "<i>a b</i> c [skipped]");
    begin_with("a b c");
    emit_pair(at(source, "a"), "f(a", after("b"), ")");
    emit_pair(before("b"), "[", at(source, "c"), "c]");
    assert_string_equal(result(), "f(a b) c [skipped]");
}

TEST(renamings_may_alternate) {
    begin_with("a b c d");
    emit_pair(at(source, "a"), "x", at(source, "c"), "x");
    emit_pair(at(source, "b"), "y", at(source, "d"), "y");
    emit_pair(before("a"), "self.", before("c"), "self.");
    emit_pair(before("b"), "self.", before("d"), "self.");
    assert_string_equal(result(), "self.x self.y self.x self.y");
}

TEST(new_lines_stay_outside_the_line) {
    begin_with("f()\n");
    emit_fix(before("f"), "(void)");
    emit_fix(before("f"), "use f\n");
    emit_fix(after("f()"), "\ng();");
    emit_fix(after("f()"), ";");
    assert_string_equal(result(), "use f\n(void)f();\ng();\n");
}

TEST(an_insertion_does_not_outlive_its_text) {
    begin_with("f(); g();");
    emit_fix(at(source, "f(); "), "");
    emit_fix(before("f"), "(void)");
    assert_string_equal(result(), "g(); [skipped]");
    begin_with("f(a, b)");
    emit_fix(after("b"), ".clone()");
    emit_fix(at(source, ", b"), "");
    assert_string_equal(result(), "f(a, b.clone()) [skipped]");
    begin_with("x  \n");
    emit_fix(at(source, "  "), "");
    emit_fix(after("x"), ";");
    assert_string_equal(result(), "x;\n");
}

TEST(the_sources_of_one_file_share_its_fixes) {
    begin_with("a b\n");
    diag_source *again = file_of("./f", "a b\n");
    emit_fix(at(source, "a"), "A");
    emit_fix(at(again, "b"), "B");
    emit_fix(at(again, "a"), "A");
    emit_fix(at(again, "a"), "other");
    assert_string_equal(text_of(again), "A B\n");
    diag_diff_fixes(capture, source, DIAG_FIX_SAFE, writer_to(output));
    sink *second_diff = new_sink();
    diag_diff_fixes(capture, again, DIAG_FIX_SAFE, writer_to(second_diff));
    assert_string_equal(second_diff->text, "");
    assert_string_equal(output->text, "--- a/f\n"
                                      "+++ b/f\n"
                                      "@@ -1,1 +1,1 @@\n"
                                      "-a b\n"
                                      "+A B\n");
    assert_string_equal(result(), "A B\n [skipped]");
}

TEST(one_fix_in_two_sources_of_a_file_is_one_set_of_edits) {
    begin_with("a b\n");
    diag_source *again = file_of("f", "a b\n");
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_fix *fix = offer(r, at(again, "b"), "B");
    replace(fix, diag_span(source, 0, 0), "_");
    replace(fix, diag_span(again, 0, 0), "_");
    assert_ptr_equal(diag_report_next_fix(r, NULL), fix);
    assert_ptr_equal(diag_loc_source(diag_fix_edit(fix, 0)->loc), again);
    assert_null(diag_fix_edit(fix, 2));
    diag_emit(r);
    assert_string_equal(result(), "_a B\n");
}

TEST(different_texts_of_one_name_get_their_own_fixes) {
    begin_with("a b\n");
    emit_fix(at(source, "a"), "A");
    diag_source *other = file_of("f", "a c\n");
    emit_fix(at(other, "c"), "C");
    assert_string_equal(text_of(other), "a C\n");
    assert_string_equal(result(), "A b\n");
}

TEST(texts_that_are_no_file_stay_apart) {
    begin_with("");
    source = file_of("<stdin>", "a b\n");
    diag_source *next = file_of("<stdin>", "a b\n");
    emit_fix(at(source, "a"), "A");
    emit_fix(at(next, "b"), "B");
    assert_string_equal(text_of(next), "a B\n");
    assert_string_equal(result(), "A b\n");
}

TEST(sharing_never_reorders_the_insertions_of_a_fix) {
    begin_with("f();");
    emit_fix(after(")"), " override");
    emit_pair(after(")"), " const", after(")"), " override");
    assert_string_equal(result(), "f() override; [skipped]");
    begin_with("f();");
    emit_fix(after(")"), " const");
    emit_pair(after(")"), " const", after(")"), " override");
    assert_string_equal(result(), "f() const override;");
    begin_with("pass\n");
    emit_fix(before("pass"), " use(x)\n");
    emit_fix(before("pass"), " x = 0\n");
    emit_pair(before("pass"), " x = 0\n", before("pass"), " use(x)\n");
    assert_string_equal(result(), " use(x)\n x = 0\npass\n [skipped]");
}

TEST(a_repeated_insertion_is_shared_only_with_as_many_copies) {
    begin_with("a b");
    emit_fix(after("a"), " long");
    emit_pair(after("a"), " long", after("a"), " long");
    assert_string_equal(result(), "a long b [skipped]");
    begin_with("a b");
    emit_pair(after("a"), " long", after("a"), " long");
    diag_report *report = diag_error(engine, after("a"), "m");
    diag_fix *fix = offer(report, at(source, "b"), "c");
    replace(fix, after("a"), " long");
    replace(fix, after("a"), " long");
    diag_emit(report);
    assert_string_equal(result(), "a long long c");
}

TEST(a_line_starts_after_a_byte_order_mark) {
    begin_with("\xEF\xBB\xBFrun()\n");
    emit_fix(before("run"), "(void)");
    emit_fix(before("run"), "use run\n");
    assert_string_equal(result(), "\xEF\xBB\xBFuse run\n(void)run()\n");
}

RUN_TESTS(CASE(new_lines_take_the_files_ending), CASE(a_fix_may_change_line_endings),
          CASE(every_output_has_the_files_ending), CASE(a_shared_insertion_is_made_once),
          CASE(half_of_a_wrap_is_never_shared), CASE(pieces_of_a_text_are_not_shared),
          CASE(wraps_nest_but_never_cross), CASE(renamings_may_alternate),
          CASE(new_lines_stay_outside_the_line), CASE(an_insertion_does_not_outlive_its_text),
          CASE(the_sources_of_one_file_share_its_fixes),
          CASE(one_fix_in_two_sources_of_a_file_is_one_set_of_edits),
          CASE(different_texts_of_one_name_get_their_own_fixes),
          CASE(texts_that_are_no_file_stay_apart),
          CASE(sharing_never_reorders_the_insertions_of_a_fix),
          CASE(a_repeated_insertion_is_shared_only_with_as_many_copies),
          CASE(a_line_starts_after_a_byte_order_mark))
