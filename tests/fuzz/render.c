/* The renderer, on text made of pieces whose looks and widths are known here. */
#include "fuzz.h"

typedef struct piece {
    const char *stored, *shown;
    size_t width;
} piece;

/* None is drawn with a character that the renderer itself uses. */
static const piece pieces[] = {
    {"a", "a", 1},
    {"b", "b", 1},
    {"x", "x", 1},
    {"\n", "", 0},
    {"\t", " ", 1},
    {"\xC3\xA9", "\xC3\xA9", 1},
    {"o\xCC\x88", "o\xCC\x88", 1},
    {"\xE6\x9D\xB1", "\xE6\x9D\xB1", 2},
    {"\xF0\x9F\xA7\x91\xE2\x80\x8D\xF0\x9F\x9A\x80", "\xF0\x9F\xA7\x91\xE2\x80\x8D\xF0\x9F\x9A\x80",
     2},
    {"\xF0\x9F\x87\xAB\xF0\x9F\x87\xB7", "\xF0\x9F\x87\xAB\xF0\x9F\x87\xB7", 2},
    {"\033", "<U+001B>", 8},
    {"\xE2\x80\x8F", "<U+200F>", 8},
    {"\xFF", "<FF>", 4},
};

enum { NEWLINE = 3, TAB = 4, MAX_PIECES = 1500, MAX_LABELS = 12 };

typedef struct span {
    size_t start, end; /* in pieces */
    size_t caption;
} span;

typedef struct scene {
    uint8_t text[MAX_PIECES];
    size_t size;
    span labels[MAX_LABELS + 1]; /* the first is the report's own */
    size_t label_count;
    diag_style style;
} scene;

static void read_scene(input *in, scene *s) {
    s->style = (diag_style){.width = (uint32_t)(28 + pick(in, 120)),
                            .tab_width = (uint32_t)pick(in, 9),
                            .context_lines = (uint32_t)pick(in, 3),
                            .max_labels = pick(in, 14),
                            .layout = (diag_layout)pick(in, 2)};
    size_t kinds = pick(in, 3) == 0 ? NEWLINE + 1 : COUNT_OF(pieces);
    size_t longest_run = (size_t)1 << pick(in, 9);
    s->size = 0;
    for (size_t runs = pick(in, 60); runs > 0; runs--) {
        uint8_t kind = (uint8_t)pick(in, kinds);
        size_t count = 1 + pick(in, kind == NEWLINE ? 3 : longest_run);
        for (; count > 0 && s->size < MAX_PIECES; count--)
            s->text[s->size++] = kind == 0 ? (uint8_t)(count % NEWLINE) : kind;
    }
    s->label_count = pick(in, 2) ? 0 : pick(in, MAX_LABELS + 1);
    for (size_t i = 0; i <= s->label_count; i++) {
        size_t start = pick(in, s->size + 1);
        size_t size = pick(in, 2) ? pick(in, 4) : pick(in, s->size + 1);
        s->labels[i] = (span){start, start + size < s->size ? start + size : s->size, pick(in, 5)};
    }
}

/* How the same scene is stored and reported. */
typedef struct variant {
    const char *bom, *newline;
    bool is_reversed;
} variant;

static buffer draw_scene(const scene *s, const diag_style *style, variant how) {
    static const char *const captions[] = {
        "", "one", "two\nrows", "\xE6\x9D\xB1\033",
        "a caption that goes on and on, for more than a narrow row has room for"};
    static size_t offsets[MAX_PIECES + 1];
    buffer text = {0};
    buffer drawn = {0};
    append_string(&text, how.bom);
    for (size_t i = 0; i <= s->size; i++) {
        offsets[i] = text.size;
        if (i < s->size)
            append_string(&text, s->text[i] == NEWLINE ? how.newline : pieces[s->text[i]].stored);
    }
    diag_engine *engine = diag_engine_new(NULL);
    diag_output_add_text(engine, buffer_writer(&drawn), style);
    diag_source *source = diag_source_add(engine, "f", text.text, text.size);
    diag_report *r = diag_error(
        engine, diag_span(source, offsets[s->labels[0].start], offsets[s->labels[0].end]), "m");
    for (size_t i = 1; i <= s->label_count; i++) {
        span label = s->labels[how.is_reversed ? s->label_count + 1 - i : i];
        diag_label(r, diag_span(source, offsets[label.start], offsets[label.end]), "%s",
                   captions[label.caption]);
    }
    diag_emit(r);
    diag_engine_free(engine);
    free_buffer(&text);
    return drawn;
}

static void strip_colour(buffer *drawn) {
    size_t kept = 0;
    for (size_t i = 0; i < drawn->size; i++) {
        if (drawn->text[i] == '\033')
            i += strcspn(drawn->text + i, "m");
        else
            drawn->text[kept++] = drawn->text[i];
    }
    drawn->text[drawn->size = kept] = '\0';
}

static void require_same_drawing(const buffer *usual, buffer other) {
    strip_colour(&other);
    REQUIRE(strcmp(usual->text, other.text) == 0);
    free_buffer(&other);
}

/* Steps over one thing that takes cells, and adds them. */
static const char *step_row(const char *row, size_t *cells) {
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        size_t size = strlen(pieces[i].shown);
        if (size > 1 && strncmp(row, pieces[i].shown, size) == 0) {
            *cells += pieces[i].width;
            return row + size;
        }
    }
    REQUIRE((unsigned char)*row < 0x80); /* or a cluster was cut */
    ++*cells;
    return row + 1;
}

static const char *text_in_cell(const char *row, size_t cell) {
    size_t cells = 0;
    while (cells < cell && *row != '\n')
        row = step_row(row, &cells);
    REQUIRE(cells <= cell);
    return row;
}

/* The first caret stands under the first piece of the span, or under the mark for indentation that
 * is cut. */
static void check_caret(const scene *s, const char *source_row, size_t cell) {
    const piece *first =
        &pieces[s->labels[0].start < s->size ? s->text[s->labels[0].start] : NEWLINE];
    const char *above = text_in_cell(source_row, cell);
    if (first == &pieces[TAB] && strncmp(above, "...", 3) == 0)
        return;
    REQUIRE(first == &pieces[NEWLINE] ? *above == '\n'
                                      : strncmp(above, first->shown, strlen(first->shown)) == 0);
}

static void check_rich_rows(const scene *s, const char *drawn) {
    const char *source_row = NULL;
    size_t bar = 0;
    /* The latest layout may open the span's rail with "/", and then marks only its end. */
    bool has_caret = s->style.layout == DIAG_LAYOUT_LATEST && strchr(drawn, '/');
    for (const char *row = strchr(drawn, '\n') + 1; *row != '\0'; row = strchr(row, '\n') + 1) {
        size_t indent = strspn(row, " ");
        if (row[indent] == '=') /* the count of labels comes last */
            break;
        bar = bar ? bar : strcspn(row, "|");
        REQUIRE(strcspn(row, "|") == bar);
        size_t cells = 0;
        for (const char *at = row; *at != '\n'; at = step_row(at, &cells)) {
            if (*at == '^' && !has_caret) {
                REQUIRE(source_row != NULL);
                check_caret(s, source_row, cells);
                has_caret = true;
            }
        }
        REQUIRE(cells <= s->style.width);
        if (row[indent] >= '1' && row[indent] <= '9')
            source_row = row;
    }
    REQUIRE(has_caret);
    REQUIRE(strchr(drawn, '^') != NULL);
}

static void check_scene(scene *s, diag_format format) {
    s->style.format = format;
    diag_style coloured = s->style;
    coloured.color = true;
    buffer usual = draw_scene(s, &s->style, (variant){"", "\n", false});
    REQUIRE(is_safe_text(usual.text, usual.size));
    const char *row = strchr(usual.text, '\n') + 1;
    if (format == DIAG_FORMAT_RICH) {
        check_rich_rows(s, usual.text);
    } else {
        const char *next = strchr(row, '\n') + 1;
        /* Above a blank last line, the latest layout draws the last line of code. */
        if (s->style.layout == DIAG_LAYOUT_LATEST && next[strspn(next, " ")] != '^')
            row = next;
        check_caret(s, row, strspn(strchr(row, '\n') + 1, " "));
    }
    require_same_drawing(&usual, draw_scene(s, &s->style, (variant){"\xEF\xBB\xBF", "\r\n", true}));
    require_same_drawing(&usual, draw_scene(s, &coloured, (variant){"", "\r", false}));
    free_buffer(&usual);
}

/* Any bytes as source, name and message, with any spans and any style. */
static void check_raw_bytes(input in) {
    diag_style style = {(diag_format)pick(&in, 4),
                        (diag_unit)pick(&in, 6),
                        (uint32_t)pick(&in, 90),
                        (uint32_t)pick(&in, 20),
                        (uint32_t)pick(&in, 4),
                        false,
                        pick(&in, 2),
                        .max_rows = pick(&in, 4),
                        .layout = (diag_layout)pick(&in, 3)};
    size_t ends[12];
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        ends[i] = pick(&in, in.size + 5);
    buffer text = {0};
    buffer drawn = {0};
    append(&text, (const char *)in.data, in.size);
    diag_engine *engine = diag_engine_new(NULL);
    diag_output_add_text(engine, buffer_writer(&drawn), &style);
    diag_source *source =
        diag_source_borrow(engine, text.text, in.size > 0 ? (const char *)in.data : "", in.size);
    if (ends[0] % 4 == 0)
        diag_source_remap(source, ends[1], "mapped", (uint32_t)ends[2] * 0x1000000U);
    diag_report *r = diag_begin_n(engine, DIAG_ERROR, NULL, diag_span(source, ends[10], ends[11]),
                                  text.text, text.size);
    diag_fix *fix = diag_fix_add_n(r, DIAG_FIX_SAFE, text.text, text.size / 8);
    for (size_t i = 0; i < 10; i += 2) {
        diag_label_n(r, diag_span(source, ends[i], ends[i + 1]), text.text, text.size * i / 16);
        diag_fix_insert(fix, diag_loc_repair(diag_span(source, ends[i], ends[i])), text.text,
                        text.size * i / 16);
    }
    diag_mismatch(r, "a", text.text, text.text + text.size * 7 / 8, text.text + text.size / 2);
    diag_emit(r);
    REQUIRE(drawn.size > 0);
    REQUIRE(is_safe_text(drawn.text, drawn.size));
    diag_engine_free(engine);
    free_buffer(&text);
    free_buffer(&drawn);
}

/* ---- A report never hides its point ---- */

/* An engine, and the text that it has written. */
typedef struct trial {
    diag_engine *engine;
    diag_style style;
    buffer drawn;
} trial;

static void begin_trial(trial *t, input *in) {
    *t = (trial){diag_engine_new(NULL), .style = {.width = (uint32_t)(60 + pick(in, 60)),
                                                  .max_depth = 1 + pick(in, 20),
                                                  .layout = (diag_layout)pick(in, 2)}};
    diag_output_add_text(t->engine, buffer_writer(&t->drawn), &t->style);
}

static void end_trial(trial *t) {
    diag_engine_free(t->engine);
    free_buffer(&t->drawn);
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text += strlen(part))
        count++;
    return count;
}

/* The sum of the numbers before each `words`, as in "3 more locations". */
static size_t sum_before(const char *text, const char *words) {
    size_t sum = 0;
    for (; (text = strstr(text, words)) != NULL; text++) {
        const char *number = text;
        while (number[-1] != ' ')
            number--;
        sum += strtoul(number, NULL, 10);
    }
    return sum;
}

#define NO_BREAK_SPACE "\xC2\xA0"
#define ZERO_WIDTH_SPACE "\xE2\x80\x8B"

static void append_blanks_and_letters(buffer *to, input *in, size_t most) {
    static const char *const parts[] = {"a",  "b",  " ",    "    ",         "\t",
                                        "\n", "\n", "\r\n", NO_BREAK_SPACE, ZERO_WIDTH_SPACE};
    append_string(to, "");
    for (size_t count = pick(in, most); count > 0; count--)
        append_string(to, parts[pick(in, COUNT_OF(parts))]);
}

/* Copies what a reader sees of the row's text. Returns its sign, or 0 if it is no row of a fix. */
static char read_fix_row(const char *row, buffer *seen) {
    const char *sign = row + strspn(row, " ");
    size_t digits = strspn(sign, "0123456789");
    sign += digits + 1;
    seen->size = 0;
    append_string(seen, "");
    if (digits == 0 || (*sign != '-' && *sign != '+'))
        return 0;
    for (const char *at = sign + 1; *at != '\n'; at++) {
        if (strncmp(at, NO_BREAK_SPACE, 2) == 0)
            append_string(seen, " ");
        else if ((unsigned char)*at < 0x80)
            append(seen, at, 1);
    }
    while (seen->size > 0 && seen->text[seen->size - 1] == ' ')
        seen->text[--seen->size] = '\0';
    return *sign;
}

static bool is_marks_row(const char *row) {
    return row[strspn(row, " ")] == '|' && strchr("+-~", row[strspn(row, " |")]);
}

/* No "-" row looks like the "+" row under it, unless that is a line which has moved. Where a
 * change only adds to a run that goes on past the cut, a row of marks shows it. */
static void require_rows_differ(const char *drawn) {
    buffer removed = {0};
    buffer added = {0};
    for (const char *row = drawn; *row != '\0'; row = strchr(row, '\n') + 1) {
        const char *next = strchr(row, '\n') + 1;
        if (strtoul(row, NULL, 10) == strtoul(next, NULL, 10) && *next != '\0' &&
            read_fix_row(row, &removed) == '-' && read_fix_row(next, &added) == '+')
            REQUIRE(strcmp(removed.text, added.text) != 0 || is_marks_row(strchr(next, '\n') + 1));
    }
    free_buffer(&removed);
    free_buffer(&added);
}

static void check_fix(input in) {
    trial t;
    buffer text = {0};
    buffer inserted = {0};
    buffer fixed = {0};
    begin_trial(&t, &in);
    append_blanks_and_letters(&text, &in, 16);
    append_blanks_and_letters(&inserted, &in, 6);
    diag_source *source = diag_source_add(t.engine, "f", text.text, text.size);
    size_t start = pick(&in, text.size + 1);
    diag_loc loc = diag_loc_repair(diag_span(source, start, start + pick(&in, 8)));
    diag_capture *capture = diag_capture_begin(t.engine);
    diag_report *r = diag_error(t.engine, diag_nowhere(), "m");
    diag_fix_replace(diag_fix_add(r, DIAG_FIX_SAFE, "fix"), loc, inserted.text, inserted.size);
    diag_emit(r);
    append_string(&fixed, "");
    REQUIRE(diag_apply_fixes(capture, source, DIAG_FIX_SAFE, buffer_writer(&fixed)) == 1);
    diag_capture_commit(capture);
    bool has_rows = count_of(t.drawn.text, "\n") > 2;
    REQUIRE(has_rows == (strcmp(text.text, fixed.text) != 0));
    require_rows_differ(t.drawn.text);
    free_buffer(&text);
    free_buffer(&inserted);
    free_buffer(&fixed);
    end_trial(&t);
}

/* Two long texts that differ in a few far places, as values and as one edit. Each difference is
 * shown or counted, and no line without one is drawn. */
static void check_far_differences(input in) {
    trial t;
    buffer before = {0};
    buffer after = {0};
    begin_trial(&t, &in);
    const char *gap = pick(&in, 2) ? " " : "\n";
    size_t differences = 0;
    for (size_t i = 0, count = 1 + pick(&in, 150); i < count; i++) {
        char field[32];
        bool differs = differences < 8 && pick(&in, 20) == 1;
        (void)snprintf(field, sizeof field, "field%zu=%s;%s", i, differs ? "X" : "0", gap);
        append_string(&before, field);
        (void)snprintf(field, sizeof field, "field%zu=%s;%s", i, differs ? "Y" : "0", gap);
        append_string(&after, field);
        differences += differs;
    }
    diag_source *source = diag_source_add(t.engine, "f", before.text, before.size);
    diag_report *r = diag_error(t.engine, diag_nowhere(), "m");
    bool is_fix = pick(&in, 2);
    if (is_fix)
        diag_fix_replace(diag_fix_add(r, DIAG_FIX_SAFE, "fix"), diag_span(source, 0, before.size),
                         after.text, after.size);
    else
        diag_mismatch(r, "a", before.text, "b", after.text);
    diag_emit(r);
    REQUIRE(count_of(t.drawn.text, "Y") + sum_before(t.drawn.text, " more difference") ==
            differences);
    REQUIRE(!is_fix || gap[0] == ' ' || !strstr(t.drawn.text, "=0"));
    free_buffer(&before);
    free_buffer(&after);
    end_trial(&t);
}

/* Both ends of a location's steps and of the context frames are shown; the rest is counted. */
static void check_chains(input in) {
    trial t;
    begin_trial(&t, &in);
    size_t length = 2 + pick(&in, 300);
    diag_loc loc = diag_nowhere();
    for (size_t i = 1; i <= length; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "%zu", i);
        loc = diag_loc_via(t.engine, loc, diag_nowhere(), "%s step %s",
                           i == 1 || i == length ? "end" : "a", name);
        diag_context_enter(t.engine, diag_nowhere(),
                           i == 1 || i == length ? "end frame" : "a frame", name);
    }
    diag_fail(t.engine, loc, "m");
    REQUIRE(count_of(t.drawn.text, "end step") == 2);
    REQUIRE(count_of(t.drawn.text, "end frame") == 2);
    REQUIRE(count_of(t.drawn.text, "step") + sum_before(t.drawn.text, " more location") == length);
    REQUIRE(count_of(t.drawn.text, "frame") + sum_before(t.drawn.text, " more enclosing") ==
            length);
    end_trial(&t);
}

/* However deep a short line is indented, its code is shown, and an invisible character under the
 * carets is named. A URL stays whole in a caption and in a note. */
static void check_indented_line(input in) {
    trial t;
    buffer text = {0};
    buffer url = {0};
    begin_trial(&t, &in);
    const char *blank = pick(&in, 2) ? " " : "\t";
    for (size_t count = pick(&in, 200); count > 0; count--)
        append_string(&text, blank);
    size_t start = text.size;
    append_string(&text, "total" ZERO_WIDTH_SPACE " = add(a, b)");
    append_string(&url, "https://example.org/");
    for (size_t count = pick(&in, 30); count > 0; count--)
        append_string(&url, "page/");
    diag_source *source = diag_source_add(t.engine, "f", text.text, text.size);
    diag_loc loc =
        diag_span(source, start + pick(&in, 6), start + strlen("total" ZERO_WIDTH_SPACE));
    const char *lead = pick(&in, 2) ? "see " : "\xE6\x9D\xB1";
    diag_report *r = diag_error(t.engine, loc, "m");
    diag_label(r, loc, "%s%s for more", lead, url.text);
    diag_note(r, diag_nowhere(), "%s%s", lead, url.text);
    diag_emit(r);
    REQUIRE(strstr(t.drawn.text, "total<U+200B> = add(a, b)\n") != NULL);
    REQUIRE(count_of(t.drawn.text, url.text) == 2);
    free_buffer(&text);
    free_buffer(&url);
    end_trial(&t);
}

/* Adds up to three random children to `node`, and others below them down to `depth` levels. */
static void grow_tree(diag_engine *engine, diag_source *source, diag_report *node, input *in,
                      size_t depth) {
    for (size_t count = depth > 0 ? pick(in, 4) : 0; count > 0; count--) {
        size_t start = pick(in, 12);
        diag_loc loc = pick(in, 2) ? diag_span(source, start, start + pick(in, 4)) : diag_nowhere();
        if (pick(in, 8) == 1)
            loc = diag_loc_via(engine, loc, diag_span(source, 0, 1), "via");
        size_t kind = pick(in, 6);
        if (kind == 0) {
            diag_help(node, "help");
        } else if (kind == 1) {
            diag_mismatch(node, "a", "x\ny", "b", pick(in, 2) ? "x\nz" : "x");
        } else if (kind == 2) {
            diag_label(node, loc, "label");
        } else if (kind == 3) {
            grow_tree(engine, source, diag_note(node, loc, "note"), in, depth - 1);
        } else {
            diag_report *cause = diag_error(engine, loc, "cause");
            grow_tree(engine, source, cause, in, depth - 1);
            diag_cause(node, cause);
        }
    }
}

/* diag_render takes any node of a tree, and omit_header removes only the first row of the result.
 * The short format is the exception, since it then moves a caption from that row to a note. */
static void check_every_node(input in) {
    static char whole[1 << 16];
    static char body[sizeof whole];
    diag_style style = {.format = (diag_format)pick(&in, 3),
                        .color = pick(&in, 2),
                        .max_depth = pick(&in, 4),
                        .layout = (diag_layout)pick(&in, 2)};
    diag_style headless = style;
    headless.omit_header = true;
    diag_engine *engine = diag_engine_new(&(diag_engine_options){.source_root = "/r"});
    diag_source *source = diag_source_add(engine, "/r/f", "one\ntwo\n\n\n", 10);
    if (pick(&in, 2))
        diag_context_enter(engine, diag_nowhere(), "in", "f");
    diag_report *root = diag_error(engine, diag_span(source, 4, 7), "m");
    grow_tree(engine, source, root, &in, 4);
    for (const diag_report *node = root; node; node = diag_report_next(root, node)) {
        REQUIRE(diag_render(node, &style, whole, sizeof whole) < sizeof whole);
        diag_render(node, &headless, body, sizeof body);
        bool is_one_row = !strchr(diag_report_message(node), '\n');
        if (is_one_row && style.format != DIAG_FORMAT_SHORT)
            REQUIRE(strcmp(body, strchr(whole, '\n') + 1) == 0);
    }
    diag_discard(root);
    diag_engine_free(engine);
}

/* Appends the lines "l0" to "l3" in a random order, with no newline after the last. */
static void append_lines(buffer *to, input *in) {
    static const char *const lines[] = {"l0", "l1", "l2", "l3"};
    append_string(to, lines[pick(in, COUNT_OF(lines))]);
    for (size_t count = 1 + pick(in, 10); count > 0; count--) {
        append_string(to, "\n");
        append_string(to, lines[pick(in, COUNT_OF(lines))]);
    }
}

/* In a mismatch that is drawn line by line, each line of a value is either named or common to both
 * values. So the named lines account for any difference in how often a line occurs. */
static void check_mismatch_of_lines(input in) {
    char drawn[4096];
    buffer upper = {0};
    buffer lower = {0};
    append_lines(&upper, &in);
    append_lines(&lower, &in);
    diag_engine *engine = diag_engine_new(NULL);
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_mismatch(r, "a", upper.text, "b", lower.text);
    diag_render(r, &(diag_style){.max_rows = 30, .layout = DIAG_LAYOUT_LATEST}, drawn,
                sizeof drawn);
    REQUIRE(strstr(drawn, "a: ") || strstr(drawn, "b: "));
    REQUIRE((strstr(drawn, "print the same") != NULL) == (strcmp(upper.text, lower.text) == 0));
    REQUIRE(count_of(upper.text, "l0") + count_of(drawn, "b: l0") ==
            count_of(lower.text, "l0") + count_of(drawn, "a: l0"));
    diag_discard(r);
    diag_engine_free(engine);
    free_buffer(&upper);
    free_buffer(&lower);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static scene s;
    input in = {data, size};
    check_raw_bytes(in);
    check_fix(in);
    check_far_differences(in);
    check_chains(in);
    check_every_node(in);
    check_mismatch_of_lines(in);
    check_indented_line(in);
    read_scene(&in, &s);
    check_scene(&s, DIAG_FORMAT_RICH);
    check_scene(&s, DIAG_FORMAT_CLASSIC);
    return 0;
}
