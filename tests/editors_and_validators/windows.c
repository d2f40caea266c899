/* For windows.py: writes the file that its second argument names with "bad" made "good", whole or
 * as a diff. It is built for each of the manual's two ways to open a name that is not ASCII. */
#include <diag/diag.h>
#include <diag/terminal.h>

#if defined(ERROR) || defined(min) || defined(max) || defined(_WINDOWS_)
#error "a header of libdiag brought in the names of <windows.h>"
#endif

#ifdef _WIN32 /* so that a linter can read this file anywhere */
#include <fcntl.h>
#include <io.h>
#include <windows.h>

static int fix(diag_engine *engine, const diag_source *source, bool as_diff) {
    const char *bad = source ? strstr(diag_source_text(source), "bad") : NULL;
    if (!bad)
        return EXIT_FAILURE;
    _setmode(_fileno(stdout), _O_BINARY);
    diag_style style = diag_terminal_style(stderr, DIAG_COLOR_AUTO);
    diag_output_add_text(engine, diag_file_writer(stderr), &style);
    size_t start = (size_t)(bad - diag_source_text(source));
    diag_loc loc = diag_span(source, start, start + 3);
    diag_capture *capture = diag_capture_begin(engine);
    diag_report *r = diag_warning(engine, loc, "a bad word");
    diag_fix_replace(diag_fix_add(r, DIAG_FIX_SAFE, "mend it"), loc, "good", 4);
    diag_emit(r);
    (as_diff ? diag_diff_fixes : diag_apply_fixes)(capture, source, DIAG_FIX_SAFE,
                                                   diag_file_writer(stdout));
    return diag_engine_finish(engine) ? EXIT_SUCCESS : EXIT_FAILURE;
}

#ifdef UNICODE
int wmain(int argc, wchar_t **argv);
int wmain(int argc, wchar_t **argv) {
    char name[4 * MAX_PATH];
    if (argc != 3 || !WideCharToMultiByte(CP_UTF8, 0, argv[2], -1, name, sizeof name, NULL, NULL))
        return EXIT_FAILURE;
    diag_engine *engine = diag_engine_new(NULL);
    return fix(engine, diag_source_read(engine, name, _wfopen(argv[2], L"rb")), *argv[1] == L'd');
}
#else
int main(int argc, char **argv) {
    diag_engine *engine = diag_engine_new(NULL);
    return argc == 3 ? fix(engine, diag_source_load(engine, argv[2]), *argv[1] == 'd')
                     : EXIT_FAILURE;
}
#endif
#endif
