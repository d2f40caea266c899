/* Checks a configuration file such as this one, and exits with 1 if it has an error:
 *
 *     # A comment takes a whole line.
 *     [window]
 *     width = 80
 *
 * usage: config [--verify] FILE
 * With --verify, it compares its diagnostics with the expected-error comments in FILE. */
#include <diag/diag.h>
#include <diag/terminal.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH, HEIGHT, USER, PASSWORD, KEY_COUNT };
static const char *const keys[KEY_COUNT] = {"width", "height", "user", "password"};

typedef struct parser {
    diag_engine *engine;
    diag_source *source;
    const char *text;
    char section[64];         /* the current section's name and a dot, as in "window." */
    diag_loc seen[KEY_COUNT]; /* where each key was set in this section; zero means nowhere */
} parser;

/* Returns the index of the key in `keys`, or KEY_COUNT if it is unknown. */
static size_t find_key(const char *name, size_t size) {
    size_t index = 0;
    while (index < KEY_COUNT &&
           (strlen(keys[index]) != size || memcmp(keys[index], name, size) != 0))
        index++;
    return index;
}

static void check_value(parser *p, size_t index, diag_loc key, diag_loc value) {
    char path[128];
    (void)snprintf(path, sizeof path, "%s%s", p->section, keys[index]);
    size_t mark = diag_context_enter(p->engine, diag_nowhere(), "while reading", path);

    if (diag_loc_source(p->seen[index])) {
        diag_report *report = diag_warning(p->engine, key, "'%s' is set twice", keys[index]);
        diag_label(report, p->seen[index], "first set here");
        diag_emit(report);
    } else {
        p->seen[index] = key;
    }
    size_t digits = strspn(p->text + value.start, "0123456789");
    if ((index == WIDTH || index == HEIGHT) && (digits == 0 || digits < value.end - value.start))
        diag_fail(p->engine, value, "expected a whole number");

    diag_context_leave(p->engine, mark);
}

/* Parses "key = value". */
static void parse_setting(parser *p, diag_loc line) {
    const char *name = p->text + line.start;
    size_t size = strcspn(name, " \t=\r\n");
    size_t index = find_key(name, size);
    diag_loc key = diag_span(p->source, line.start, line.start + size);

    size_t equals = key.end + strspn(p->text + key.end, " \t");
    size_t start = p->text[equals] == '=' ? equals + 1 : equals;
    start += strspn(p->text + start, " \t");
    diag_loc value = diag_span(p->source, start < line.end ? start : line.end, line.end);

    /* The value is hidden even if "password" is misspelt. */
    if (index == PASSWORD || diag_closest(name, size, keys, KEY_COUNT) == PASSWORD)
        diag_source_hide(p->source, value.start, value.end);

    if (index == KEY_COUNT) {
        diag_report *report = diag_error(p->engine, key, "unknown key '%.*s'", (int)size, name);
        diag_allowed(report, "keys", name, size, keys, KEY_COUNT);
        diag_emit(report);
    } else if (p->text[equals] != '=') {
        diag_fail(p->engine, diag_loc_after(key), "expected '=' after the key");
    } else {
        check_value(p, index, key, value);
    }
}

/* Parses "[section]". */
static void parse_section(parser *p, diag_loc line) {
    const char *name = p->text + line.start + 1;
    (void)snprintf(p->section, sizeof p->section, "%.*s.", (int)strcspn(name, "]\r\n"), name);
    memset(p->seen, 0, sizeof p->seen);
    if (p->text[line.end - 1] != ']')
        diag_fail(p->engine, diag_loc_after(line), "expected ']' at the end of the line");
}

static void parse(diag_engine *engine, diag_source *source) {
    parser p = {.engine = engine, .source = source, .text = diag_source_text(source)};
    diag_loc whole = diag_span(source, 0, diag_source_size(source));
    uint32_t last = diag_loc_end(whole, DIAG_UNIT_BYTE).line;
    for (uint32_t number = 1; number <= last; number++) {
        diag_loc line = diag_loc_line(source, number);
        if (line.start == line.end || p.text[line.start] == '#')
            continue;
        if (p.text[line.start] == '[')
            parse_section(&p, line);
        else
            parse_setting(&p, line);
    }
}

int main(int argc, char **argv) {
    bool verifies = argc == 3 && strcmp(argv[1], "--verify") == 0;
    if (argc != 2 && !verifies) {
        (void)fputs("usage: config [--verify] FILE\n", stderr);
        return 2;
    }
    diag_engine *engine = diag_engine_new(&(diag_engine_options){.tool_name = "config"});
    diag_style style = diag_terminal_style(stderr, DIAG_COLOR_AUTO);
    diag_output_add_text(engine, diag_file_writer(stderr), &style);

    const char *path = argv[argc - 1];
    diag_source *source = diag_source_load(engine, path);
    if (!source) {
        diag_report *report = diag_error(engine, diag_nowhere(), "cannot read '%s'", path);
        diag_cause_errno(report, errno);
        diag_emit(report);
    } else if (verifies) {
        diag_capture *capture = diag_capture_begin(engine);
        parse(engine, source);
        diag_verify(capture, diag_span(source, 0, diag_source_size(source)), NULL);
    } else {
        parse(engine, source);
    }

    bool is_clean = diag_engine_finish(engine);
    diag_engine_free(engine);
    return is_clean ? 0 : 1;
}
