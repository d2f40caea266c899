/* A detached report reads the same as its original, after the original's engine and text are
 * overwritten and freed. It still does after it is attached to another engine, once or twice. */
#include "fuzz.h"

enum { SOURCES = 4, LOCS = 6, NODES = 8 };

typedef struct scenario {
    input in;
    diag_engine *engine;
    buffer texts[SOURCES]; /* the sources borrow these */
    diag_source *sources[SOURCES];
    diag_loc locs[LOCS];
} scenario;

static const diag_rule rule = {.id = "rule", .severity = DIAG_WARNING, .url = "https://a.example"};

/* Overwrites each block before it frees it, so that a dangling pointer shows in any build. */
static void *resize_and_overwrite(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context;
    void *resized = new_size > 0 ? malloc(new_size) : NULL;
    REQUIRE(resized || new_size == 0);
    if (block && resized)
        memcpy(resized, block, old_size < new_size ? old_size : new_size);
    for (size_t i = 0; block && i < old_size; i++)
        ((volatile char *)block)[i] = 0x5A;
    free(block);
    return resized;
}

static diag_loc any_span(scenario *s, size_t source) {
    size_t start = pick(&s->in, s->texts[source].size + 2);
    return diag_span(s->sources[source], start, start + pick(&s->in, 9));
}

static diag_loc any_loc(scenario *s) {
    return pick(&s->in, 2) ? any_span(s, pick(&s->in, SOURCES)) : s->locs[pick(&s->in, LOCS)];
}

/* Sources often have the same name, and sometimes the same text too. */
static void add_source(scenario *s, size_t index) {
    static const char *const names[] = {"a.c", "<stdin>", "dir/../a.c", "b.h"};
    static const char *const pieces[] = {"word",         " ",         "\n",   "\r\n",
                                         "\t",           "\xC3\xA9",  "\xFF", "\xF0\x9F\x98\x80",
                                         "\xE6\xBC\xA2", "e\xCC\x81", "f(x)", "\xEF\xBB\xBF"};
    buffer *text = &s->texts[index];
    append_string(text, "");
    if (index > 0 && pick(&s->in, 4) == 0)
        append(text, s->texts[index - 1].text, s->texts[index - 1].size);
    else
        for (size_t count = pick(&s->in, 14); count > 0; count--)
            append_string(text, pieces[pick(&s->in, COUNT_OF(pieces))]);
    const char *name = names[pick(&s->in, COUNT_OF(names))];
    diag_source *source = s->sources[index] =
        pick(&s->in, 8) == 1 ? diag_source_named(s->engine, name)
                             : diag_source_borrow(s->engine, name, text->text, text->size);
    diag_loc earlier = index > 0 ? any_span(s, pick(&s->in, index)) : diag_nowhere();
    if (pick(&s->in, 2))
        diag_source_set_includer(source, earlier);
    if (pick(&s->in, 3) == 1)
        diag_source_remap(source, pick(&s->in, 20), "gen.y", (uint32_t)pick(&s->in, 200));
    if (pick(&s->in, 4) == 1)
        diag_source_embed(source, pick(&s->in, 20), earlier);
    if (pick(&s->in, 4) == 1)
        diag_source_hide(source, pick(&s->in, 30), pick(&s->in, 30));
    if (pick(&s->in, 8) == 1)
        diag_source_set_kind(source, DIAG_SOURCE_VIRTUAL);
}

/* A few chains are longer than the 128 entries that a report keeps. */
static size_t any_length(scenario *s) {
    return pick(&s->in, 12) == 1 ? 60 + pick(&s->in, 90) : pick(&s->in, 4);
}

static diag_loc make_chain(scenario *s) {
    diag_loc loc = any_loc(s);
    diag_loc parts[2] = {any_loc(s), any_loc(s)};
    for (size_t i = any_length(s); i > 0; i--)
        loc = diag_loc_expanded(s->engine, parts[i % 2], loc, "MACRO", 1 + i % 5);
    for (size_t i = any_length(s); i > 0; i--)
        loc = diag_loc_via(s->engine, loc, diag_span(s->sources[i % SOURCES], 0, 1), "step %zu", i);
    parts[0] = loc;
    return pick(&s->in, 4) == 1 ? diag_loc_fuse(s->engine, parts, 2) : loc;
}

/* Adds one part to `node`. Returns a node that can take further parts. */
static diag_report *add_part(scenario *s, diag_report *node) {
    static const char *const names[] = {"ward", "sword", "other"};
    diag_loc loc = any_loc(s);
    diag_report *cause;
    diag_fix *fix;
    switch (pick(&s->in, 8)) {
    case 0:
        return diag_note(node, loc, "note");
    case 1:
        cause = diag_report_begin(s->engine, &rule, loc, "cause");
        diag_label(cause, any_loc(s), "label of the cause");
        diag_cause(node, cause);
        return node;
    case 2:
        fix = diag_fix_add(node, DIAG_FIX_SAFE, "fix");
        diag_fix_replace(fix, loc, "new\ntext", pick(&s->in, 9));
        if (pick(&s->in, 2))
            diag_fix_insert(fix, any_loc(s), "(", 1);
        return node;
    case 3:
        diag_mismatch(node, "expected", "f(i32)", "found", "f(i64)");
        return node;
    case 4:
        diag_allowed(node, "names", "word", 4, names, COUNT_OF(names));
        diag_append_printf(node, " %d", 42);
        return node;
    default:
        diag_label(node, loc, "label %zu", pick(&s->in, 3));
        return node;
    }
}

static diag_report *make_report(scenario *s) {
    for (size_t i = 0; i < SOURCES; i++)
        add_source(s, i);
    for (size_t i = 0; i < LOCS; i += 2)
        s->locs[i] = make_chain(s);
    diag_loc frame = any_loc(s);
    for (size_t i = any_length(s); i > 0; i--)
        diag_context_enter_n(s->engine, frame, "in", "function", i % 8);
    if (pick(&s->in, 3) == 1)
        diag_configure(s->engine, "-Werror");
    diag_report *nodes[NODES];
    nodes[0] = diag_report_begin(s->engine, pick(&s->in, 2) ? &rule : NULL, any_loc(s), "message");
    diag_context_leave(s->engine, pick(&s->in, 3));
    for (size_t i = 1; i < NODES; i++)
        nodes[i] = add_part(s, nodes[pick(&s->in, i)]);
    return nodes[0];
}

static void append_position(buffer *out, diag_loc loc) {
    for (int unit = DIAG_UNIT_BYTE; unit <= DIAG_UNIT_CELL; unit++) {
        diag_position at = diag_loc_end(loc, (diag_unit)unit);
        char text[80];
        REQUIRE(snprintf(text, sizeof text, "%s:%u:%u ", at.file ? at.file : "", (unsigned)at.line,
                         (unsigned)at.column) > 0);
        append_string(out, text);
    }
}

static void append_rendered(buffer *out, const diag_report *report, const diag_style *style) {
    static char text[1 << 20];
    size_t size = diag_render(report, style, text, sizeof text);
    REQUIRE(size > 0 && size < sizeof text);
    append(out, text, size);
}

/* Returns the report in every text format and layout, and the position of each node. It also begins
 * a new report at the same location, which shows that the location's own chains are intact. */
static buffer describe(const diag_report *report) {
    buffer out = {0};
    for (int i = 0; i < 6; i++)
        append_rendered(&out, report,
                        &(diag_style){.format = (diag_format)(i % 3),
                                      .layout = (diag_layout)(i / 3),
                                      .context_lines = 1,
                                      .color = i == 3,
                                      .links = i == 3});
    for (const diag_report *node = report; node; node = diag_report_next(report, node)) {
        append_position(&out, diag_report_loc(node));
        append_string(&out, diag_report_message(node));
        append_string(&out, diag_report_omitted(node) > 0 ? " and more\n" : "\n");
    }
    append_string(&out, diag_report_is_promoted(report) ? "promoted\n" : "\n");
    diag_engine *other = diag_engine_new(NULL);
    diag_report *again = diag_error(other, diag_report_loc(report), "again");
    append_rendered(&out, again, &(diag_style){.format = DIAG_FORMAT_SHORT, .max_depth = 64});
    diag_discard(again);
    diag_engine_free(other);
    return out;
}

static void require_description(const diag_report *report, const buffer *expected) {
    buffer actual = describe(report);
    if (strcmp(actual.text, expected->text) != 0)
        (void)fprintf(stderr, "expected:\n%s\nactual:\n%s\n", expected->text, actual.text);
    REQUIRE(strcmp(actual.text, expected->text) == 0);
    free_buffer(&actual);
}

static diag_engine *new_engine(void) {
    return diag_engine_new(&(diag_engine_options){
        .allocator = {resize_and_overwrite, NULL}, .tool_name = "tool", .source_root = "/root"});
}

/* Builds the report, describes it, detaches it, and destroys everything else. */
static diag_report *make_detached(input in, buffer *description) {
    scenario s = {.in = in, .engine = new_engine()};
    diag_report *report = make_report(&s);
    if (description)
        *description = describe(report);
    report = diag_detach(report);
    REQUIRE(diag_engine_finish(s.engine));
    diag_engine_free(s.engine);
    for (size_t i = 0; i < SOURCES; i++)
        resize_and_overwrite(NULL, s.texts[i].text, s.texts[i].size, 0);
    return report;
}

static size_t count_sources(const diag_engine *engine) {
    size_t count = 0;
    for (const diag_source *source = NULL; (source = diag_source_next(engine, source)) != NULL;)
        count++;
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    buffer expected;
    diag_report *report = make_detached((input){data, size}, &expected);
    require_description(report, &expected);

    diag_engine *engine = new_engine();
    report = diag_attach(engine, report);
    require_description(report, &expected);
    diag_discard(report);

    size_t sources = count_sources(engine);
    report = diag_attach(engine, make_detached((input){data, size}, NULL));
    REQUIRE(count_sources(engine) == sources);
    report = diag_detach(report);
    diag_engine_free(engine);
    require_description(report, &expected);
    diag_discard(report);
    free_buffer(&expected);
    return 0;
}
