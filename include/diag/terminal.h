/* Chooses a style that suits a terminal. ISO C cannot ask whether a stream is a terminal or how
 * wide it is, so this header is not part of the library. It is inline code for POSIX and
 * Windows, which your program includes if it wants to. Names that start with diag_detail_ are
 * private. */
#ifndef DIAG_TERMINAL_H
#define DIAG_TERMINAL_H

#include <diag/output.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
/* These declarations match those of <windows.h>, so your program may include that header too. It is
 * not included here because it defines ERROR, min, max and thousands of other names. */
#ifdef __cplusplus
extern "C" {
#endif
struct _CONSOLE_SCREEN_BUFFER_INFO;
__declspec(dllimport) void *__stdcall GetStdHandle(unsigned long);
__declspec(dllimport) int __stdcall GetConsoleMode(void *, unsigned long *);
__declspec(dllimport) int __stdcall SetConsoleMode(void *, unsigned long);
__declspec(dllimport) int __stdcall GetConsoleScreenBufferInfo(
    void *, struct _CONSOLE_SCREEN_BUFFER_INFO *);
#ifdef __cplusplus
}
#endif
#else
#include <sys/ioctl.h>
#include <unistd.h>
#endif

/* The user's choice of colour, as from an option such as --color=auto. */
typedef enum diag_color { DIAG_COLOR_AUTO, DIAG_COLOR_ALWAYS, DIAG_COLOR_NEVER } diag_color;

/* Returns true if `stream` is stdout or stderr on a terminal, and stores the terminal's width if
 * that is known. On Windows it also turns on the console's escape sequences, and returns false
 * if it cannot. */
static inline bool diag_detail_probe(const FILE *stream, uint32_t *width) {
    if (stream != stdout && stream != stderr)
        return false;
#ifdef _WIN32
    enum { OUTPUT_ID = -11, ERROR_ID = -12, TAKES_ESCAPES = 4 };
    void *console = GetStdHandle((unsigned long)(stream == stdout ? OUTPUT_ID : ERROR_ID));
    struct {
        short size[2], cursor[2], attributes, left, top, right, bottom, largest[2];
    } screen;
    unsigned long mode;
    if (!GetConsoleMode(console, &mode))
        return false;
    if (GetConsoleScreenBufferInfo(console, (struct _CONSOLE_SCREEN_BUFFER_INFO *)&screen))
        *width = (uint32_t)(screen.right - screen.left + 1);
    return SetConsoleMode(console, mode | TAKES_ESCAPES) != 0;
#else
    int descriptor = stream == stdout ? STDOUT_FILENO : STDERR_FILENO; /* -std=c11 hides fileno */
    struct winsize window;
    if (ioctl(descriptor, TIOCGWINSZ, &window) == 0)
        *width = window.ws_col;
    return isatty(descriptor) != 0;
#endif
}

/* Returns the value of an environment variable, or "" if it is unset. */
static inline const char *diag_detail_env(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

/* Returns true if the environment variable `name` has a value that means "on". */
static inline bool diag_detail_forces_color(const char *name) {
    const char *value = diag_detail_env(name);
    return *value != '\0' && strcmp(value, "0") != 0 && strcmp(value, "false") != 0;
}

/* Returns true if TERM allows colour. A Windows console normally has no TERM. */
static inline bool diag_detail_term_has_color(void) {
    const char *term = diag_detail_env("TERM");
#ifndef _WIN32
    if (*term == '\0')
        return false;
#endif
    return strcmp(term, "dumb") != 0;
}

/* Returns the default style, with the colour, width and layout that suit `stream`. The layout is
 * the latest if `stream` is stdout or stderr on a terminal, and the stable one otherwise. This
 * function cannot fail. The first of these rules that applies decides on colour:
 *
 *   1. `choice` is DIAG_COLOR_ALWAYS or DIAG_COLOR_NEVER.
 *   2. NO_COLOR is not empty: colour is off.
 *   3. CLICOLOR_FORCE or FORCE_COLOR is set, and is not empty, "0" or "false": colour is on.
 *   4. TERM is "dumb", or (except on Windows) is unset or empty: colour is off.
 *   5. Colour is on if `stream` is stdout or stderr on a terminal. */
static inline diag_style diag_terminal_style(FILE *stream, diag_color choice) {
    diag_style style;
    memset(&style, 0, sizeof style);
    bool is_terminal = diag_detail_probe(stream, &style.width);
    style.layout = is_terminal ? DIAG_LAYOUT_LATEST : DIAG_LAYOUT_STABLE;
    if (choice != DIAG_COLOR_AUTO)
        style.color = choice == DIAG_COLOR_ALWAYS;
    else if (*diag_detail_env("NO_COLOR") != '\0')
        style.color = false;
    else if (diag_detail_forces_color("CLICOLOR_FORCE") || diag_detail_forces_color("FORCE_COLOR"))
        style.color = true;
    else
        style.color = is_terminal && diag_detail_term_has_color();
    return style;
}

#endif
