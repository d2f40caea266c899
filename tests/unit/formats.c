/* All outputs at once: they agree with each other, and survive failures. */
#include "exports.h"

typedef enum format { TEXT, JSON, SARIF, LSP, GITHUB, FORMAT_COUNT } format;

static sink *sinks[FORMAT_COUNT];

static void use_all_formats(void) {
    remake_tool("tool", NULL);
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        sinks[i] = new_sink();
    diag_output_add_text(engine, writer_to(sinks[TEXT]),
                         &(diag_style){.format = DIAG_FORMAT_SHORT});
    diag_output_add_json(engine, writer_to(sinks[JSON]));
    diag_output_add_sarif(engine, writer_to(sinks[SARIF]));
    diag_output_add_lsp(engine, writer_to(sinks[LSP]), DIAG_UNIT_CODE_POINT);
    diag_output_add_github(engine, writer_to(sinks[GITHUB]));
}

DIAG_PRINTF(2, 3) static void expect(format in, const char *pattern, ...) {
    char text[200];
    va_list args;
    va_start(args, pattern);
    (void)vsnprintf(text, sizeof text, pattern, args);
    va_end(args);
    assert_contains(sinks[in]->text, json(text));
}

typedef struct place {
    const char *text;
    size_t start, end;
    int line, column, end_line, end_column;
} place;

static void check_place(place p) {
    use_all_formats();
    diag_fail(engine, diag_span(source_of(p.text), p.start, p.end), "m");
    diag_engine_finish(engine);
    expect(TEXT, "t:%d:%d: error", p.line, p.column);
    expect(JSON, "'start':{'line':%d,'column':%d,", p.line, p.column);
    expect(JSON, "'end':{'line':%d,'column':%d,", p.end_line, p.end_column);
    expect(SARIF, "{'startLine':%d,'startColumn':%d,'endLine':%d,'endColumn':%d}", p.line, p.column,
           p.end_line, p.end_column);
    expect(LSP, "{'start':{'line':%d,'character':%d},'end':{'line':%d,'character':%d}}", p.line - 1,
           p.column - 1, p.end_line - 1, p.end_column - 1);
    if (p.line == p.end_line)
        expect(GITHUB, ",line=%d,endLine=%d,col=%d,endColumn=%d::", p.line, p.line, p.column,
               p.end_column);
    else
        expect(GITHUB, ",line=%d,endLine=%d::", p.line, p.end_line);
}

TEST(positions_agree) {
    static const place places[] = {
        {"list(12,", 8, 8, 1, 9, 1, 9},
        {"x = [", 40, 44, 1, 6, 1, 6},
        {"", 0, 0, 1, 1, 1, 1},
        {"port = http\n", 11, 7, 1, 8, 1, 12},
        {"width 12\nheight 3;\n", 8, 9, 1, 9, 2, 1},
        {"a=1\r\nb=2\r\nc=3\r\nd=oops\r\n", 17, 21, 4, 3, 4, 7},
        {"a\r\nb", 2, 2, 1, 2, 1, 2},
        {"a\rb", 2, 3, 2, 1, 2, 2},
        {"\xEF\xBB\xBFnmae: demo\n", 3, 7, 1, 1, 1, 5},
        {"\tabc\tbad\n", 5, 8, 1, 6, 1, 9},
        {"say(\"\xE6\x9D\xB1\xE4\xBA\xAC\",\xE5\x90\x8D\xE5\x89\x8D)\n", 13, 19, 1, 10, 1, 12},
        {"\"\xF0\x9F\xA7\x91\xE2\x80\x8D\xF0\x9F\x9A\x80\" bad\n", 14, 17, 1, 7, 1, 10},
        {"'\x1B[1mA\b' bad\n", 9, 12, 1, 10, 1, 13},
        {"'a\xE2\x80\x8F"
         "b\xE2\x80\xAE' bad\n",
         11, 14, 1, 8, 1, 11},
        {"caf\xE9 bad \xE2\x82", 5, 8, 1, 6, 1, 9},
        {"ok\n'\xC3\xBC\xF0\x9F\x93\xA6' bad\n", 12, 15, 2, 6, 2, 9},
        {"outer {\n inner (\n  1\n )\n}\n", 15, 23, 2, 8, 4, 3},
    };
    for (size_t i = 0; i < COUNT_OF(places); i++)
        check_place(places[i]);
    check_place(
        (place){repeated("", "\xC3\xA9,", 1000000, ""), 2999997, 2999999, 1, 1999999, 1, 2000000});
}

TEST(counts_agree) {
    static const char *const marks[] = {"warning:", "severity", "ruleId", "severity", "::warning"};
    use_all_formats();
    diag_source *source = source_of("@legacy\nvar spare\n");
    diag_emit(diag_warning(engine, at(source, "@legacy"), "slot {0}"));
    diag_emit(diag_warning(engine, at(source, "spare"), "m"));
    diag_engine_finish(engine);
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        assert_int_equal(occurrences(sinks[i]->text, marks[i]), 2);
        assert_contains(sinks[i]->text, i == SARIF ? "slot {{0}}" : "slot {0}");
    }
}

TEST(machine_formats_keep_every_label) {
    use_all_formats();
    diag_source *source = source_of(repeated("", "1,", 3000, ""));
    diag_report *r = diag_error(engine, diag_span(source, 6000, 6000), "m");
    for (size_t i = 0; i < 3000; i++)
        diag_label(r, diag_span(source, 2 * i, 2 * i + 1), "operand");
    diag_emit(r);
    diag_engine_finish(engine);
    for (size_t i = JSON; i < FORMAT_COUNT; i++)
        assert_int_equal(occurrences(sinks[i]->text, "operand"), 3000);
}

TEST(a_failed_write_fails_the_run) {
    for (size_t i = JSON; i < FORMAT_COUNT; i++) {
        use_all_formats();
        sinks[i]->fail_until = 1;
        diag_emit(diag_warning(engine, at(source_of("x"), "x"), "m"));
        assert_false(diag_engine_finish(engine));
    }
}

TEST(adding_needs_an_engine_and_a_writer) {
    assert_false(diag_output_add_json(NULL, writer_to(output)));
    assert_false(diag_output_add_github(engine, (diag_writer){0}));
    assert_false(diag_output_add_sarif(engine, (diag_writer){0}));
    assert_false(diag_output_add_lsp(diag_engine_fork(engine), writer_to(output), DIAG_UNIT_UTF16));
}

static void assert_balanced(const char *text) {
    assert_int_equal(occurrences(text, "{"), occurrences(text, "}"));
    assert_int_equal(occurrences(text, "["), occurrences(text, "]"));
    assert_lacks(text, "[,");
    assert_lacks(text, ",]");
}

/* False if no allocation failed. A report that LSP cannot hold goes to stderr. */
static bool run_out_of_memory(size_t call, size_t failures) {
    use_all_formats();
    diag_loc loc = at(source_of("x"), "x");
    diag_report *r = diag_warning(engine, loc, "m");
    offer(r, loc, repeated("", ";", 3000, ""));
    memory.fail_from = memory.calls + call;
    memory.fail_until = memory.fail_from + failures - 1;
    diag_emit(r);
    bool is_clean = diag_engine_finish(engine);
    bool has_failed = memory.calls >= memory.fail_from;
    memory.fail_from = memory.fail_until = 0;
    assert_int_equal(is_clean, !has_failed);
    for (size_t i = JSON; i <= LSP; i++)
        assert_balanced(sinks[i]->text);
    expect(JSON, "'message':'m'");
    expect(SARIF, "'message':{'text':'m'}");
    expect(GITHUB, "::m%%0Ahelp: fix\n");
    return has_failed;
}

TEST(documents_stay_whole_without_memory) {
    size_t call = 1;
    while (run_out_of_memory(call, 1) && run_out_of_memory(call, 100000))
        call++;
    assert_true(call > 3);
}

RUN_TESTS(CASE(positions_agree), CASE(counts_agree), CASE(machine_formats_keep_every_label),
          CASE(a_failed_write_fails_the_run), CASE(adding_needs_an_engine_and_a_writer),
          CASE(documents_stay_whole_without_memory))
