/* Directives and markers, in raw lines and in the host's comments. The verdict equals that of a
 * brute-force matching, one update makes a file pass, and no bytes make the output unsafe. */
#include "fuzz.h"

enum { MAX_LINES = 8, MAX_REPORTS = 5, MAX_DIRECTIVES = 6, MAX_COMMENTS = 64, MANY = 99 };
enum { NO_LINE = -1, IN_HEADER = -2, IN_FILE = -3, ANYWHERE = -4 };

static const char *const messages[] = {"a", "ab", "b", "boom", "x}} {{", "{aa}", "a*/\nb", ""};
static const char *const texts[] = {"a", "ab", "b", "o", ""};
static const diag_severity severities[] = {DIAG_ERROR, DIAG_NOTE, DIAG_WARNING};
static const char *const severity_names[] = {"error", "note", "warning"};
static const char *const comments[][2] = {{"// ", ""}, {"/* ", " */"}, {"# ", ""}};

/* A report or a directive. Lines count from 0. */
typedef struct item {
    size_t severity;
    const char *text;
    int line, own_line;
    size_t least, most; /* a report whose least is 0 is a note with no location */
} item;

typedef struct scenario {
    item reports[MAX_REPORTS], directives[MAX_DIRECTIVES];
    size_t report_count, directive_count;
    int line_count;
    bool is_code[MAX_LINES], has_directive[MAX_LINES], is_split;
    bool has_marker[MAX_LINES], has_spare_directive;
    bool gives_comments; /* the host does, and so the verifier does not see dead code */
    diag_verify_options options;
    buffer text;
} scenario;

/* ---- The host: a report stands on its line of code, wherever an update moves that ---- */

static diag_loc place_of(const diag_source *source, const diag_source *header, int line) {
    if (line < 0)
        return line == IN_HEADER ? diag_span(header, 0, 1) : diag_nowhere();
    const char *text = diag_source_text(source);
    const char *code = strstr(text, (char[]){'$', (char)('0' + line), '\0'});
    REQUIRE(code != NULL);
    return diag_span(source, (size_t)(code - text), (size_t)(code - text) + 2);
}

static void compile(const scenario *s, diag_engine *engine, diag_loc section) {
    const diag_source *source = diag_loc_source(section);
    const diag_source *header = diag_source_add(engine, "h", "x", 1);
    diag_report *report = NULL;
    for (const item *r = s->reports; r < s->reports + s->report_count; r++) {
        diag_loc loc = place_of(source, header, r->least > 0 ? r->line : NO_LINE);
        bool is_here =
            r->line < 0 || r->least == 0 || (loc.start >= section.start && loc.start < section.end);
        if (severities[r->severity] == DIAG_NOTE) {
            if (report && is_here)
                diag_note(report, loc, "%s", r->text);
            continue;
        }
        diag_emit(report);
        report = !is_here ? NULL
                          : diag_begin_n(engine, severities[r->severity], NULL, loc, r->text,
                                         strlen(r->text));
    }
    diag_emit(report);
}

/* A '~' makes the rest of its line dead code, and a backslash continues a line comment. */
static size_t lex_comments(const diag_source *source, diag_loc *spans) {
    const char *text = diag_source_text(source);
    size_t size = diag_source_size(source);
    size_t count = 0;
    for (size_t at = 0, end; at < size && count < MAX_COMMENTS; at = end) {
        bool is_block = strncmp(text + at, "/*", 2) == 0;
        end = at + 1;
        if (!is_block && text[at] != '~' && text[at] != '#' && strncmp(text + at, "//", 2) != 0)
            continue;
        while (is_block && end < size && (end < at + 4 || strncmp(text + end - 2, "*/", 2) != 0))
            end++;
        while (!is_block && end < size &&
               (text[end] != '\n' || text[end - 1] == '\\' ||
                (end > 1 && strncmp(text + end - 2, "\\\r", 2) == 0)))
            end++;
        if (text[at] != '~')
            spans[count++] = diag_span(source, at, end);
    }
    return count;
}

typedef struct outcome {
    bool passes, is_malformed;
    bool is_left_alone; /* some difference has no fix */
} outcome;

static outcome verify(const scenario *s, const buffer *text, buffer *updated) {
    diag_engine *engine = diag_engine_new(NULL);
    diag_source *source = diag_source_add(engine, "t", text->text, text->size);
    diag_capture *differences = diag_capture_begin(engine);
    outcome result = {true, false, false};
    diag_loc lexed[2 * MAX_COMMENTS];
    diag_verify_options options = s->options;
    if (s->gives_comments) { /* each twice, as for a file that is included twice */
        options.comments = lexed;
        options.comment_count = lex_comments(source, lexed);
        options.comment_count += lex_comments(source, lexed + options.comment_count);
    }
    for (diag_loc section = diag_nowhere(); diag_next_section(source, NULL, &section);) {
        diag_capture *capture = diag_capture_begin(engine);
        compile(s, engine, section);
        result.passes &= diag_verify(capture, section, &options);
    }
    REQUIRE(result.passes == (diag_capture_count(differences) == 0));
    const char *shown = diag_capture_text(differences, NULL);
    REQUIRE(is_safe_text(shown, strlen(shown)));
    for (size_t i = 0; i < diag_capture_count(differences); i++)
        result.is_left_alone |= !diag_report_next_fix(diag_capture_at(differences, i), NULL);
    result.is_malformed = strstr(shown, "malformed") || strstr(shown, "misspelt");
    append(updated, "", 0);
    diag_apply_fixes(differences, source, DIAG_FIX_SAFE, buffer_writer(updated));
    diag_capture_drop(differences);
    diag_engine_free(engine);
    return result;
}

static void show(const char *title, const buffer *text) {
    (void)fprintf(stderr, "\n==== %s\n", title);
    (void)fwrite(text->text, 1, text->size, stderr);
}

/* Returns true if a digit touches the end of a keyword, as in "expected-note2". That word starts a
 * directive only when braces follow. So an update creates a directive if the update removes the
 * text between the word and some stray braces. */
static bool has_digit_after_keyword(const buffer *text) {
    static const char *const endings[] = {"-error", "-note", "-re", "-diagnostics"};
    for (size_t at = 0; at < text->size; at++)
        for (size_t i = 0; i < COUNT_OF(endings); i++) {
            size_t size = strlen(endings[i]);
            if (strncmp(text->text + at, endings[i], size) == 0 &&
                strspn(text->text + at + size, "0123456789") > 0)
                return true;
        }
    return false;
}

/* Updates the file, checks that the updated file passes, and returns the original file's outcome.
 *
 * A file of raw bytes may still fail after the update. Removing a directive can join the text
 * around it into a new directive, and an edit can open or close a comment. */
static outcome verify_and_update(const scenario *s, bool is_raw) {
    buffer once = {0};
    buffer twice = {0};
    outcome first = verify(s, &s->text, &once);
    outcome second = verify(s, &once, &twice);
    REQUIRE(is_raw || !first.is_left_alone || s->options.exact);
    bool must_pass = is_raw ? !second.is_malformed && !s->gives_comments && !s->options.exact &&
                                  !has_digit_after_keyword(&s->text)
                            : !first.is_left_alone;
    if (must_pass) {
        if (!second.passes) {
            show("the file", &s->text);
            show("once updated", &once);
        }
        REQUIRE(second.passes);
        REQUIRE(once.size == twice.size);
        REQUIRE(memcmp(once.text, twice.text, once.size) == 0);
    }
    free_buffer(&once);
    free_buffer(&twice);
    return first;
}

/* ---- The model: try every way to hand the reports to the directives ---- */

static bool accepts(const scenario *s, const item *d, const item *r) {
    bool is_there = d->line == r->line || d->line == ANYWHERE ||
                    (d->line == IN_FILE && (r->line >= 0 || s->gives_comments));
    return is_there && d->severity == r->severity &&
           (s->options.exact ? strcmp(r->text, d->text) == 0 : strstr(r->text, d->text) != NULL);
}

static bool can_match(const scenario *s, size_t next, size_t *taken) {
    if (next == s->report_count) {
        for (size_t i = 0; i < s->directive_count; i++)
            if (taken[i] < s->directives[i].least)
                return false;
        return true;
    }
    for (size_t i = 0; i < s->directive_count; i++) {
        if (taken[i] == s->directives[i].most || !accepts(s, &s->directives[i], &s->reports[next]))
            continue;
        taken[i]++;
        if (can_match(s, next + 1, taken))
            return true;
        taken[i]--;
    }
    return s->reports[next].least == 0 && can_match(s, next + 1, taken);
}

/* ---- Making a scenario ---- */

static void pick_reports(scenario *s, input *in) {
    s->report_count = pick(in, MAX_REPORTS + 1);
    int parent_line = NO_LINE;
    for (size_t i = 0; i < s->report_count; i++) {
        item *r = &s->reports[i];
        r->severity = i == 0 ? 0 : pick(in, COUNT_OF(severities));
        r->text = messages[pick(in, COUNT_OF(messages))];
        r->line = (int)pick(in, (size_t)s->line_count + 2) - 2;
        r->least = severities[r->severity] != DIAG_NOTE || r->line != NO_LINE;
        if (severities[r->severity] != DIAG_NOTE)
            parent_line = r->line;
        else if (r->least == 0)
            r->line = parent_line;
        if (r->line >= 0)
            s->is_code[r->line] = true;
    }
}

/* Most are modelled on a report, or no file would pass. */
static void pick_directives(scenario *s, input *in) {
    s->directive_count = pick(in, 2) ? s->report_count : pick(in, MAX_DIRECTIVES + 1);
    for (size_t i = 0; i < s->directive_count; i++) {
        item *d = &s->directives[i];
        bool is_free = i >= s->report_count || pick(in, 8) == 0;
        d->severity = is_free ? pick(in, COUNT_OF(severities)) : s->reports[i].severity;
        d->line = is_free || pick(in, 4) == 0 ? (int)pick(in, (size_t)s->line_count + 4) - 4
                                              : s->reports[i].line;
        d->text = texts[pick(in, COUNT_OF(texts))];
        if (!is_free && !strstr(s->reports[i].text, d->text) && pick(in, 4) > 0)
            d->text = "";
        if (s->options.exact && !is_free && !strpbrk(s->reports[i].text, "{\n") && pick(in, 4) > 0)
            d->text = s->reports[i].text;
        d->own_line = (int)pick(in, (size_t)s->line_count);
        s->has_directive[d->own_line] = true;
        if (d->line >= 0 && pick(in, 4) == 0)
            s->has_marker[d->line] = true;
    }
}

static int first_plain_line(const scenario *s, int line, int step) {
    while (line >= 0 && line < s->line_count && s->has_directive[line])
        line += step;
    return line;
}

static void write_place(scenario *s, input *in, const item *d) {
    static const char *const vague[] = {"@unknown", "@h:1", "@*", "@*:*"};
    char place[32];
    size_t form = pick(in, 16);
    if (d->line < 0)
        (void)snprintf(place, sizeof place, "%s", vague[-d->line - 1]);
    else if (s->has_marker[d->line] && form % 4 > 0)
        (void)snprintf(place, sizeof place, "@#m%d", d->line);
    else if (form < 2)
        (void)snprintf(place, sizeof place, "@%s%d", form ? "t:" : "", d->line + 1);
    else if (form > 3 &&
             d->line == first_plain_line(s, d->own_line, d->line < d->own_line ? -1 : 1))
        (void)snprintf(place, sizeof place, d->line < d->own_line ? "@above" : "@below");
    else
        (void)snprintf(place, sizeof place, "@%+d", d->line - d->own_line);
    append_string(&s->text, strcmp(place, "@+0") == 0 ? "" : place);
}

static void write_directive(scenario *s, input *in, item *d) {
    static const struct {
        const char *text;
        size_t least, most;
    } counts[] = {{" 2", 2, 2}, {" +", 1, MANY}, {" 0+", 0, MANY}, {" 0-1", 0, 1}, {" 1", 1, 1}};
    size_t count = pick(in, 3 * COUNT_OF(counts));
    bool has_count = count < COUNT_OF(counts);
    d->least = has_count ? counts[count].least : 1;
    d->most = has_count ? counts[count].most : s->options.lenient ? MANY : 1;
    append_string(&s->text, "expected-");
    append_string(&s->text, severity_names[d->severity]);
    write_place(s, in, d);
    append_string(&s->text, has_count ? counts[count].text : "");
    append_string(&s->text, " {{");
    append_string(&s->text, d->text);
    append_string(&s->text, "}}");
}

/* An update does not look out for a place that counts into another section. */
static bool may_cut_at(const scenario *s, int line) {
    for (const item *d = s->directives; d < s->directives + s->directive_count; d++)
        if (d->line >= 0 && (d->line - line) * (d->own_line - line) <= 0)
            return false;
    return !s->has_directive[line] && !s->has_marker[line];
}

/* A marker has a comment of its own, after the directives. */
static void write_marker(scenario *s, int line, const char *const comment[2]) {
    if (s->has_marker[line]) {
        append_string(&s->text, " ");
        append_string(&s->text, comment[0]);
        append(&s->text, (char[]){'#', 'm', (char)('0' + line)}, 3);
        append_string(&s->text, comment[1]);
    }
}

static void write_line(scenario *s, input *in, int line, const char *const comment[2]) {
    if (s->is_code[line]) {
        append(&s->text, (char[]){'$', (char)('0' + line)}, 2);
    } else if (may_cut_at(s, line) && pick(in, 4) == 1) {
        append_string(&s->text, "// -----");
        s->is_split = true;
    }
    bool is_open = false;
    for (item *d = s->directives; d < s->directives + s->directive_count; d++) {
        if (d->own_line != line)
            continue;
        bool shares_comment = is_open && pick(in, 2);
        append_string(&s->text, is_open && !shares_comment ? comment[1] : "");
        append_string(&s->text, is_open || pick(in, 2) ? " " : "");
        append_string(&s->text, shares_comment ? "" : comment[0]);
        write_directive(s, in, d);
        is_open = true;
    }
    append_string(&s->text, is_open ? comment[1] : "");
    write_marker(s, line, comment);
}

/* After the last line come some that only a lexer can tell about: dead code, and a comment of
 * several lines with a directive that is always met. */
static void write_lexed_lines(scenario *s, input *in, const char *ending) {
    static const char *const lines[][2] = {{"~ // expected-error {{dead}} #m0", ""},
                                           {"// \\", "expected-remark@*:* 0+ {{continued}}"},
                                           {"/* expected-remark@*:* 0+", "{{split}} */"}};
    size_t kind = pick(in, COUNT_OF(lines));
    for (size_t i = 0; i < 2; i++) {
        append_string(&s->text, ending);
        append_string(&s->text, i == 0 ? ending : "");
        append_string(&s->text, lines[kind][i]);
    }
    append_string(&s->text, ending);
    s->has_spare_directive = kind > 0;
}

static void check_against_model(scenario *s, input *in) {
    s->line_count = 1 + (int)pick(in, MAX_LINES);
    pick_reports(s, in);
    pick_directives(s, in);
    const char *const *comment = comments[pick(in, COUNT_OF(comments))];
    const char *ending = pick(in, 4) ? "\n" : "\r\n";
    append_string(&s->text, pick(in, 8) == 1 ? "\xEF\xBB\xBF" : "");
    for (int line = 0; line < s->line_count; line++) {
        write_line(s, in, line, comment);
        append_string(&s->text, line + 1 < s->line_count || pick(in, 2) ? ending : "");
    }
    if (s->gives_comments && pick(in, 2))
        write_lexed_lines(s, in, ending);
    outcome result = verify_and_update(s, false);
    size_t taken[MAX_DIRECTIVES] = {0};
    bool is_right = can_match(s, 0, taken) &&
                    (s->directive_count > 0 || s->has_spare_directive || !s->options.strict);
    REQUIRE(!result.is_malformed);
    REQUIRE(s->is_split || result.passes == is_right);
}

/* ---- Any bytes, where the high ones stand for the pieces of a directive ---- */

static bool holds_pattern(void *context, const char *regex, const char *text) {
    (void)context;
    return strstr(text, regex) != NULL;
}

static void check_raw_bytes(scenario *s, input *in) {
    static const char *const pieces[] = {"// ",
                                         " expected-error",
                                         " expected-note",
                                         " expcted-error",
                                         " expected-no-diagnostics",
                                         "-re",
                                         "@",
                                         "@+1",
                                         "@-1",
                                         "@below",
                                         "@above",
                                         "@unknown",
                                         "@*",
                                         "@h:1",
                                         " 2",
                                         "4294967296",
                                         " {{",
                                         "}}",
                                         " {{a}}",
                                         "\n",
                                         "\\",
                                         "/* ",
                                         " */",
                                         "\n// -----\n",
                                         " ",
                                         "\r\n",
                                         " #m",
                                         "@#m",
                                         "\\\n",
                                         " expected error"};
    s->reports[0] = (item){.text = "a", .line = NO_LINE, .least = 1};
    s->reports[1] = (item){.text = "\033[2J\xFF}}", .line = IN_HEADER, .least = 1};
    s->report_count = pick(in, 3);
    s->options.regex_match = holds_pattern;
    for (; in->size > 0; in->data++, in->size--) {
        if (*in->data >= 256 - 4 * COUNT_OF(pieces))
            append_string(&s->text, pieces[*in->data % COUNT_OF(pieces)]);
        else
            append(&s->text, (const char *)in->data, 1);
    }
    verify_and_update(s, true);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input in = {data, size};
    scenario s = {0};
    s.options.strict = pick(&in, 2);
    s.options.lenient = pick(&in, 4) == 1;
    s.options.exact = pick(&in, 8) == 1;
    s.gives_comments = pick(&in, 2);
    append(&s.text, "", 0);
    if (pick(&in, 4) == 3)
        check_raw_bytes(&s, &in);
    else
        check_against_model(&s, &in);
    free_buffer(&s.text);
    return 0;
}
