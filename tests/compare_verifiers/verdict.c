/* usage: verdict FILE strict|plain [SEVERITY LINE MESSAGE]...
 * Exits with 0 if those reports are what FILE expects, and with 3 if not. */
#include <diag/diag.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

static bool posix_match(void *context, const char *pattern, const char *text) {
    (void)context;
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool matches = regexec(&regex, text, 0, NULL, 0) == 0;
    regfree(&regex);
    return matches;
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    diag_engine *engine = diag_engine_new(NULL);
    diag_source *source = diag_source_load(engine, argv[1]);
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *report = NULL;
    for (char **item = argv + 3; item + 3 <= argv + argc; item += 3) {
        diag_loc loc = diag_loc_at(source, (uint32_t)strtoul(item[1], NULL, 10), 1, DIAG_UNIT_BYTE);
        if (strcmp(item[0], "note") == 0) {
            diag_note(report, loc, "%s", item[2]);
            continue;
        }
        diag_emit(report);
        diag_severity other = strcmp(item[0], "warning") == 0 ? DIAG_WARNING : DIAG_REMARK;
        report = diag_begin_n(engine, strcmp(item[0], "error") == 0 ? DIAG_ERROR : other, NULL, loc,
                              item[2], strlen(item[2]));
    }
    diag_emit(report);
    diag_verify_options options = {.regex_match = posix_match,
                                   .strict = strcmp(argv[2], "strict") == 0};
    bool passes = diag_verify(capture, diag_span(source, 0, diag_source_size(source)), &options);
    diag_engine_free(engine);
    return passes ? 0 : 3;
}
