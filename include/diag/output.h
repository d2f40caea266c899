/* Turns reports into text, and sends them to text outputs and handlers. */
#ifndef DIAG_OUTPUT_H
#define DIAG_OUTPUT_H

#include <diag/report.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum diag_format {
    DIAG_FORMAT_RICH,    /* excerpts with line numbers, labels and fixes */
    DIAG_FORMAT_CLASSIC, /* the bare line and ^~~~, as LLVM prints them */
    DIAG_FORMAT_SHORT    /* headers only, one line each */
} diag_format;

/* Each format has two layouts. A value that this release does not know selects the stable
 * layout. */
typedef enum diag_layout {
    DIAG_LAYOUT_STABLE, /* changes only where it was wrong: for tests that compare text */
    DIAG_LAYOUT_LATEST  /* for people to read; may improve in any release */
} diag_layout;

/* The colours of the output. Each is a list of SGR parameters, such as "1;31" or "38;5;208", or
 * "" for no colour. A field keeps its default if it is NULL, is longer than 39 bytes, or holds
 * anything other than digits, ';' and ':'. */
typedef struct diag_palette {
    const char *error, *warning, *remark, *note, *help;
    const char *secondary; /* the gutter, and the other labels */
    const char *emphasis;  /* a report's position and message */
    const char *removed, *added;
    void *reserved[4];
} diag_palette;

/* How reports are drawn as text. A zeroed style is the default: the rich format in the stable
 * layout, without colour. Wherever a function takes a pointer to a style, NULL means that
 * default. */
typedef struct diag_style {
    diag_format format;
    diag_unit column_unit;       /* what the column in a header counts */
    uint32_t width;              /* the most cells in a row that has a gutter; 0 means 140 */
    uint32_t tab_width;          /* the cells between tab stops; 0 means 4, and the limit is 16 */
    uint32_t context_lines;      /* extra source lines to show before and after each span */
    bool color;                  /* use ANSI colours */
    bool unicode;                /* draw with box-drawing characters */
    bool links;                  /* make a rule's id a link to its URL, with OSC 8 */
    const diag_palette *palette; /* NULL means the default colours */

    /* The next three fields limit how much is drawn. Whatever exceeds a limit is replaced by
     * "N more not shown". */
    size_t max_labels; /* labels for one report or note; 0 means 32, and the limit is 128 */
    /* How deeply notes and causes are nested. It also limits the number of steps from diag_loc_via,
     * and the number of context frames. 0 means 16, and the limit is 64. */
    size_t max_depth;
    size_t max_rows; /* rows of one message, one label or one side of an edit; 0 means 20 */

    diag_layout layout;
    void *reserved[2];
    /* Leaves out the report's own header (position, severity, message and rule), for a caller that
     * writes these itself. Notes keep their headers. This field follows `reserved` because a
     * program built for version 0.1 may have left anything in the padding after `layout`. */
    bool omit_header;
} diag_style;

/* Draws a report, or any note or cause within one, into `buffer`. Like snprintf, it writes at most
 * `capacity` bytes including a NUL, and returns the size of the whole text without the NUL.
 * `buffer` may be NULL, to ask only for that size. An inert report, such as a suppressed warning,
 * gives "".
 *
 * The report is not consumed. This function allocates nothing and cannot fail. */
DIAG_API size_t diag_render(const diag_report *report, const diag_style *style, char *buffer,
                            size_t capacity);

/* An engine can have any number of outputs, and each report goes to all of them. Until it is given
 * an output, an engine writes to stderr in the default style. Keep the context of a writer or a
 * handler valid until the engine is freed. You may release it sooner, after diag_engine_finish, if
 * you then add no more sources or reports and do not finish again. */

/* Adds an output that draws each report in `style` and passes the text to `writer`. The writer gets
 * each report in a single call, unless the buffer that collects the text cannot be allocated.
 *
 * The style and its palette are copied. Returns false if allocation fails, if the writer has no
 * `write` function, or if `engine` is NULL or came from diag_engine_fork. */
DIAG_API bool diag_output_add_text(diag_engine *engine, diag_writer writer,
                                   const diag_style *style);

/* Adds a "handler": an output that calls `handle` with each report. Use <diag/inspect.h> to read
 * the report. The report is valid only until `handle` returns.
 *
 * `handle` may begin and emit reports of its own, which then follow the current report in every
 * output. `handle` must not finish, reset or free the engine.
 *
 * Returns false if allocation fails, if `handle` is NULL, or if `engine` is NULL or came from
 * diag_engine_fork.
 *
 * If `handle` calls longjmp or throws, the outputs that were added after this one get the current
 * report later: with the next report, or during diag_engine_finish. */
DIAG_API bool diag_output_add_handler(diag_engine *engine,
                                      void (*handle)(void *context, const diag_report *report),
                                      void *context);

#ifdef __cplusplus
}
#endif

#endif
