/* Asks whether a stream is a terminal, and how wide. ISO C cannot, so this is not in the library:
 * it is inline code for POSIX and Windows that a host may choose to include. */
#ifndef DIAG_TERMINAL_H
#define DIAG_TERMINAL_H

#include <diag/output.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
/* Declared as <windows.h> declares them, so a host may include that too. It would define ERROR,
 * min, max and thousands more. */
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

typedef enum diag_color { DIAG_COLOR_AUTO, DIAG_COLOR_ALWAYS, DIAG_COLOR_NEVER } diag_color;

/* True if `stream` is stdout or stderr and a terminal that takes colours; then sets `*width`. */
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

static inline const char *diag_detail_env(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

static inline bool diag_detail_forces_color(const char *name) {
    const char *value = diag_detail_env(name);
    return *value != '\0' && strcmp(value, "0") != 0;
}

/* The default style, with the colour, width and layout that suit `stream`. The layout is the latest
 * if `stream` is stdout or stderr on a terminal, and else the stable one. Colour is decided by the
 * first of: `choice`; a non-empty NO_COLOR (off); CLICOLOR_FORCE or FORCE_COLOR, unless empty or
 * "0" (on); TERM=dumb (off); whether it is on such a terminal. It cannot fail. */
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
        style.color = is_terminal && strcmp(diag_detail_env("TERM"), "dumb") != 0;
    return style;
}

#endif
