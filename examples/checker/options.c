/* The command line. */
#include "checker.h"

#include <diag/terminal.h>
#include <getopt.h>
#include <unistd.h>

enum { USAGE_ERROR = 2 };

static const char usage[] =
    "usage: hlocheck [OPTION]... FILE...      (- is the standard input)\n"
    "  -WNAME, -Wno-NAME, -Werror[=NAME], -w  warnings; --list-rules names them\n"
    "  --max-errors N                         stop after N errors\n"
    "  --format FORMAT                        rich, classic, short, json, sarif, github, lsp\n"
    "  --color WHEN                           auto, always, never\n"
    "  -j N                                   check N files at once\n"
    "  --why [FILE:]LINE                      why no pattern lowered this line\n"
    "  --pattern-stats, -Rpass, -Rpass-missed what the patterns did\n"
    "  --fix, --diff                          apply the likely fixes, or print them\n"
    "  --verify, --update                     check expected-* comments, or rewrite them\n";

static const char *const formats[] = {"rich", "classic", "short", "json", "sarif", "github", "lsp"};
static const char *const colors[] = {"auto", "always", "never"};
static const char *const remarks[] = {"pass", "pass-missed"};

/* Mistakes on the command line are reported before the real engine can be made. */
static diag_report *begin_usage_error(const char *what, const char *text) {
    diag_engine *engine = diag_engine_new(&(diag_engine_options){.tool_name = "hlocheck"});
    return diag_error(engine, diag_nowhere(), "%s '%s'", what, text);
}

static DIAG_NORETURN void exit_with(diag_report *report) {
    diag_emit(report);
    _Exit(USAGE_ERROR);
}

static size_t choose(const char *text, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(text, names[i]) == 0)
            return i;
    diag_report *r = begin_usage_error("unknown value", text);
    diag_allowed(r, "values", text, strlen(text), names, count);
    exit_with(r);
}

static uint32_t parse_number(const char *text) {
    if (*text == '\0' || strlen(text) > 9 || text[strspn(text, "0123456789")] != '\0')
        exit_with(begin_usage_error("expected a number of up to 9 digits, found", text));
    return (uint32_t)strtoul(text, NULL, 10);
}

static void parse_why(const char *text, Options *options) {
    const char *colon = strrchr(text, ':');
    options->why_line = parse_number(colon ? colon + 1 : text);
    (void)snprintf(options->why_file, sizeof options->why_file, "%.*s",
                   colon ? (int)(colon - text) : 0, text);
}

typedef struct Settings {
    diag_engine_options engine;
    size_t format, color;
    bool list_rules;
} Settings;

static int next_option(int argc, char **argv) {
    static const struct option names[] = {
        {"max-errors", required_argument, NULL, 'm'},
        {"format", required_argument, NULL, 'f'},
        {"color", required_argument, NULL, 'c'},
        {"why", required_argument, NULL, 'y'},
        {"pattern-stats", no_argument, NULL, 's'},
        {"list-rules", no_argument, NULL, 'l'},
        {"fix", no_argument, NULL, FIX},
        {"diff", no_argument, NULL, DIFF},
        {"verify", no_argument, NULL, VERIFY},
        {"update", no_argument, NULL, UPDATE},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    return getopt_long(argc, argv, "W:wj:R:h", names, NULL);
}

static void take_option(int option, Settings *settings, Options *options) {
    switch (option) {
    case 'm':
        settings->engine.max_errors = parse_number(optarg);
        break;
    case 'f':
        settings->format = choose(optarg, formats, COUNT_OF(formats));
        break;
    case 'c':
        settings->color = choose(optarg, colors, COUNT_OF(colors));
        break;
    case 'l':
        settings->list_rules = true;
        break;
    case 'j':
        options->threads = parse_number(optarg);
        break;
    case 'y':
        parse_why(optarg, options);
        break;
    case 's':
        options->pattern_stats = true;
        break;
    case 'R':
        *(choose(optarg, remarks, COUNT_OF(remarks)) == 0 ? &options->tracking.remark_applied
                                                          : &options->tracking.remark_missed) =
            true;
        break;
    case 'h':
    case '?':
        (void)fputs(usage, option == 'h' ? stdout : stderr);
        exit(option == 'h' ? EXIT_SUCCESS : USAGE_ERROR);
    default:
        if (option >= FIX && option <= UPDATE)
            options->mode = (Mode)option;
    }
}

static void add_output(diag_engine *engine, const Settings *settings) {
    const char *format = formats[settings->format];
    diag_writer out = diag_file_writer(stdout);
    diag_style style = diag_terminal_style(stderr, (diag_color)settings->color);
    style.layout = DIAG_LAYOUT_LATEST; /* in a pipe or a log too */
    style.format = (diag_format)settings->format;
    if (strcmp(format, "json") == 0)
        diag_output_add_json(engine, out);
    else if (strcmp(format, "sarif") == 0)
        diag_output_add_sarif(engine, out);
    else if (strcmp(format, "github") == 0)
        diag_output_add_github(engine, out);
    else if (strcmp(format, "lsp") == 0)
        diag_output_add_lsp(engine, out, DIAG_UNIT_UTF16);
    else
        diag_output_add_text(engine, diag_file_writer(stderr), &style);
}

static void list_rules(const diag_engine *engine) {
    const diag_rule *rule;
    for (size_t i = 0; (rule = diag_rule_at(engine, i)) != NULL; i++)
        printf("%-18s %-7s %s\n", rule->id, rule->group ? rule->group : "", rule->summary);
}

diag_engine *configure(int argc, char **argv, Options *options) {
    char folder[FILENAME_MAX];
    Settings settings = {.engine = {.tool_name = "hlocheck",
                                    .tool_version = DIAG_VERSION,
                                    .on_fatal = abandon_job,
                                    .deduplicate = true,
                                    .summarize = true,
                                    .source_root = getcwd(folder, sizeof folder)}};
    for (int option; (option = next_option(argc, argv)) != -1;)
        take_option(option, &settings, options);
    if (optind == argc && !settings.list_rules)
        take_option('?', &settings, options);
    diag_engine *engine = diag_engine_new(&settings.engine);
    add_output(engine, &settings);
    register_rules(engine);
    if (settings.list_rules)
        list_rules(engine);
    /* A second pass, now that there is an engine to take the warning options. */
    optind = 0;
    for (int option; (option = next_option(argc, argv)) != -1;) {
        if (option == 'W' || option == 'w') {
            char flag[256];
            (void)snprintf(flag, sizeof flag, "-%c%s", option, option == 'W' ? optarg : "");
            diag_configure(engine, flag);
        }
    }
    options->paths = argv + optind;
    options->path_count = (size_t)(argc - optind);
    return engine;
}
