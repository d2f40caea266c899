/* All outputs at once: they agree with each other, and survive failures. */
#include "exports.h"

typedef enum format { TEXT, JSON, SARIF, LSP, GITHUB, FORMAT_COUNT } format;

static sink *sinks[FORMAT_COUNT];

static void add_all_formats(void) {
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        sinks[i] = new_sink();
    diag_output_add_text(engine, writer_to(sinks[TEXT]),
                         &(diag_style){.format = DIAG_FORMAT_SHORT});
    diag_output_add_json(engine, writer_to(sinks[JSON]));
    diag_output_add_sarif(engine, writer_to(sinks[SARIF]));
    diag_output_add_lsp(engine, writer_to(sinks[LSP]), DIAG_UNIT_CODE_POINT);
    diag_output_add_github(engine, writer_to(sinks[GITHUB]));
}

static void use_all_formats(void) {
    remake_tool("tool", NULL);
    add_all_formats();
}

DIAG_PRINTF(2, 3) static void expect(format in, const char *pattern, ...) {
    char text[200];
    va_list args;
    va_start(args, pattern);
    (void)vsnprintf(text, sizeof text, pattern, args);
    va_end(args);
    assert_contains(sinks[in]->text, json(text));
}

typedef struct position {
    int line, column;
} position;

/* A span of bytes in a text, and the positions that every format must give it. */
typedef struct place {
    const char *text;
    struct {
        size_t start, end;
    } bytes;
    position from, to;
    position github_to; /* if it differs: there a span ends before its last line break */
} place;

static void check_place(place p) {
    use_all_formats();
    diag_fail(engine, diag_span(source_of(p.text), p.bytes.start, p.bytes.end), "m");
    diag_engine_finish(engine);
    expect(TEXT, "t:%d:%d: error", p.from.line, p.from.column);
    expect(JSON, "'start':{'line':%d,'column':%d,", p.from.line, p.from.column);
    expect(JSON, "'end':{'line':%d,'column':%d,", p.to.line, p.to.column);
    expect(SARIF, "{'startLine':%d,'startColumn':%d,'endLine':%d,'endColumn':%d}", p.from.line,
           p.from.column, p.to.line, p.to.column);
    expect(LSP, "{'start':{'line':%d,'character':%d},'end':{'line':%d,'character':%d}}",
           p.from.line - 1, p.from.column - 1, p.to.line - 1, p.to.column - 1);
    p.to = p.github_to.line > 0 ? p.github_to : p.to;
    if (p.from.line == p.to.line)
        expect(GITHUB, ",line=%d,endLine=%d,col=%d,endColumn=%d::", p.from.line, p.from.line,
               p.from.column, p.to.column);
    else
        expect(GITHUB, ",line=%d,endLine=%d::", p.from.line, p.to.line);
}

TEST(positions_agree) {
    static const place places[] = {
        {.text = "list(12,",
         .bytes = {.start = 8, .end = 8},
         .from = {.line = 1, .column = 9},
         .to = {.line = 1, .column = 9}},
        {.text = "x = [",
         .bytes = {.start = 40, .end = 44},
         .from = {.line = 1, .column = 6},
         .to = {.line = 1, .column = 6}},
        {.text = "",
         .bytes = {.start = 0, .end = 0},
         .from = {.line = 1, .column = 1},
         .to = {.line = 1, .column = 1}},
        {.text = "port = http\n",
         .bytes = {.start = 11, .end = 7},
         .from = {.line = 1, .column = 8},
         .to = {.line = 1, .column = 12}},
        {.text = "width 12\nheight 3;\n",
         .bytes = {.start = 8, .end = 9},
         .from = {.line = 1, .column = 9},
         .to = {.line = 2, .column = 1},
         .github_to = {.line = 1, .column = 9}},
        {.text = "a=1\r\nb=2\r\nc=3\r\nd=oops\r\n",
         .bytes = {.start = 17, .end = 21},
         .from = {.line = 4, .column = 3},
         .to = {.line = 4, .column = 7}},
        {.text = "a\r\nb",
         .bytes = {.start = 2, .end = 2},
         .from = {.line = 1, .column = 2},
         .to = {.line = 1, .column = 2}},
        {.text = "a\rb",
         .bytes = {.start = 2, .end = 3},
         .from = {.line = 2, .column = 1},
         .to = {.line = 2, .column = 2}},
        {.text = "\xEF\xBB\xBFnmae: demo\n",
         .bytes = {.start = 3, .end = 7},
         .from = {.line = 1, .column = 1},
         .to = {.line = 1, .column = 5}},
        {.text = "\tabc\tbad\n",
         .bytes = {.start = 5, .end = 8},
         .from = {.line = 1, .column = 6},
         .to = {.line = 1, .column = 9}},
        {.text = "say(\"\xE6\x9D\xB1\xE4\xBA\xAC\",\xE5\x90\x8D\xE5\x89\x8D)\n",
         .bytes = {.start = 13, .end = 19},
         .from = {.line = 1, .column = 10},
         .to = {.line = 1, .column = 12}},
        {.text = "\"\xF0\x9F\xA7\x91\xE2\x80\x8D\xF0\x9F\x9A\x80\" bad\n",
         .bytes = {.start = 14, .end = 17},
         .from = {.line = 1, .column = 7},
         .to = {.line = 1, .column = 10}},
        {.text = "'\x1B[1mA\b' bad\n",
         .bytes = {.start = 9, .end = 12},
         .from = {.line = 1, .column = 10},
         .to = {.line = 1, .column = 13}},
        {.text = "'a\xE2\x80\x8F"
                 "b\xE2\x80\xAE' bad\n",
         .bytes = {.start = 11, .end = 14},
         .from = {.line = 1, .column = 8},
         .to = {.line = 1, .column = 11}},
        {.text = "caf\xE9 bad \xE2\x82",
         .bytes = {.start = 5, .end = 8},
         .from = {.line = 1, .column = 6},
         .to = {.line = 1, .column = 9}},
        {.text = "ok\n'\xC3\xBC\xF0\x9F\x93\xA6' bad\n",
         .bytes = {.start = 12, .end = 15},
         .from = {.line = 2, .column = 6},
         .to = {.line = 2, .column = 9}},
        {.text = "outer {\n inner (\n  1\n )\n}\n",
         .bytes = {.start = 15, .end = 23},
         .from = {.line = 2, .column = 8},
         .to = {.line = 4, .column = 3}},
    };
    for (size_t i = 0; i < COUNT_OF(places); i++)
        check_place(places[i]);
    check_place((place){.text = repeated("", "\xC3\xA9,", 1000000, ""),
                        .bytes = {.start = 2999997, .end = 2999999},
                        .from = {.line = 1, .column = 1999999},
                        .to = {.line = 1, .column = 2000000}});
}

TEST(counts_agree) {
    static const char *const marks[] = {[TEXT] = "warning:",
                                        [JSON] = "severity",
                                        [SARIF] = "ruleId",
                                        [LSP] = "severity",
                                        [GITHUB] = "::warning"};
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

/* The runner obeys "::name" after the white space that starts a line, and "##[name]" anywhere. */
static void assert_forges_nothing(const char *text, size_t commands) {
    size_t found = 0;
    for (const char *line = text; *line != '\0'; line += *line != '\0') {
        found += strncmp(line + strspn(line, " \t"), "::", 2) == 0;
        line += strcspn(line, "\r\n");
    }
    assert_int_equal(found, commands);
    assert_lacks(text, "##[");
    assert_lacks(text, "\xC2\x85");
    assert_lacks(text, "\x1B");
}

/* One report in which every string that a host can pass is `text`, or `name` for a file. */
static void report_with_every_string(const char *text, const char *name, diag_rule *rule) {
    *rule = (diag_rule){.id = text, .group = text, .summary = text, .url = text, .help = text};
    size_t size = strlen(text);
    diag_source *source = file_of(name, text);
    diag_source *mapped = file_of(name, text);
    diag_source *virtual_source = file_of(name, text);
    diag_loc all = diag_span(source, 0, size);
    diag_source_set_version(source, 1);
    diag_source_set_includer(source, top_of(repeated(name, "2", 1, "")));
    diag_source_remap(mapped, 0, repeated(name, "3", 1, ""), 1);
    diag_source_set_kind(virtual_source, DIAG_SOURCE_VIRTUAL);
    diag_context_enter(engine, all, text, text);
    diag_loc expanded = diag_loc_expanded(engine, all, all, text, size);
    diag_loc loc = diag_loc_via_n(engine, expanded, diag_span(mapped, 0, 1), text, size);
    diag_report *r = diag_begin_n(engine, DIAG_ERROR, rule, loc, text, size);
    diag_label_n(r, loc, text, size);
    diag_label_n(r, diag_span(virtual_source, 0, 1), text, size);
    diag_append(diag_note_n(r, all, text, size), text, size);
    diag_help_n(r, text, size);
    diag_mismatch(r, text, text, text, text);
    diag_allowed(r, text, repeated(text, "x", 1, ""), size + 1, &text, 1);
    replace(diag_fix_add(r, DIAG_FIX_SAFE, "%s", text), all, text);
    diag_tracker *tracker = diag_tracker_new(engine, NULL);
    diag_match_begin(tracker, text, r, all);
    diag_match_end(tracker, DIAG_DECLINE(tracker, "%s", text));
    diag_match_explain(tracker, r, r);
    diag_cause(r, diag_begin_n(engine, DIAG_ERROR, rule, diag_span(mapped, 0, 1), text, size));
    assert_true(diag_lsp_code_actions(r, DIAG_UNIT_UTF16, writer_to(sinks[LSP])));
    diag_emit(r);
    assert_true(diag_lsp_diagnostics(engine, name, writer_to(sinks[LSP])));
}

TEST(no_string_forges_a_runners_command) {
    static const char *const texts[] = {
        "##[error]a",      "###[error]a](1)", "[error]a##",     "#[error]#",
        "%23%23%5Berror]", "a\n::error::b",   "a\r ::error::b", "a\xC2\x85::error::\x1B[1m"};
    static const char *const folders[] = {"", "/", "//", "C:\\", "file:///", "https://", "x:", "<"};
    static diag_rule rule;
    for (size_t i = 0; i < COUNT_OF(texts) * COUNT_OF(folders) * 2; i++) {
        const char *text = texts[i / 2 % COUNT_OF(texts)];
        const char *name = repeated(folders[i / 2 / COUNT_OF(texts)], text, 1, "");
        remake_bare_engine((diag_engine_options){.tool_name = text,
                                                 .tool_version = text,
                                                 .tool_url = name,
                                                 .source_root = name,
                                                 .lsp_notes_in_message = i % 2});
        add_all_formats();
        report_with_every_string(text, name, &rule);
        diag_engine_finish(engine);
        for (size_t k = JSON; k < FORMAT_COUNT; k++)
            assert_forges_nothing(sinks[k]->text, k == GITHUB);
    }
}

RUN_TESTS(CASE(positions_agree), CASE(counts_agree), CASE(machine_formats_keep_every_label),
          CASE(a_failed_write_fails_the_run), CASE(adding_needs_an_engine_and_a_writer),
          CASE(documents_stay_whole_without_memory), CASE(no_string_forges_a_runners_command))
