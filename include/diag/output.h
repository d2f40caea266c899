/* Text outputs and handlers. */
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

/* How any of the formats is laid out. A value that this release does not know is stable. */
typedef enum diag_layout {
    DIAG_LAYOUT_STABLE, /* changes only where it was wrong: for tests that compare text */
    DIAG_LAYOUT_LATEST  /* for people and their editors; may improve in any release */
} diag_layout;

/* SGR parameters, such as "1;31" or "38;5;208"; "" is no colour. NULL keeps the default, and so
 * does anything but up to 39 digits, ';' and ':'. */
typedef struct diag_palette {
    const char *error, *warning, *remark, *note, *help;
    const char *secondary; /* the gutter, and the other labels */
    const char *emphasis;  /* a report's position and message */
    const char *removed, *added;
    void *reserved[4];
} diag_palette;

typedef struct diag_style {
    diag_format format;
    diag_unit column_unit;  /* in headers */
    uint32_t width;         /* cells in a row that has a gutter; 0: 140 */
    uint32_t tab_width;     /* 0: 4; at most 16 */
    uint32_t context_lines; /* before and after */
    bool color;
    bool unicode; /* draw with box-drawing characters */
    bool links;   /* link a rule's id to its URL, with OSC 8 */
    const diag_palette *palette;
    /* Budgets. What they leave out is counted in the output. */
    size_t max_labels; /* labels drawn for one report or note; 0: 32; at most 128 */
    size_t max_depth;  /* of notes and causes, location steps, context frames; 0: 16; at most 64 */
    size_t max_rows;   /* of one message, label or side of an edit; 0: 20 */
    diag_layout layout;
    void *reserved[3];
} diag_style;

/* Like snprintf: writes at most `capacity` bytes, a NUL included, and returns the size of the
 * whole text. It allocates nothing and cannot fail. An inert report gives "". */
DIAG_API size_t diag_render(const diag_report *report, const diag_style *style, char *buffer,
                            size_t capacity);

/* An engine has any number of outputs. Until it is given one, it writes the default style to
 * stderr. A writer's or handler's context must stay valid until the engine is freed, or is
 * finished for the last time. Adding is false with no memory, no function, or in a fork. */

/* The style and its palette are copied. Each report is one call to the writer, while there is
 * memory to collect it in. */
DIAG_API bool diag_output_add_text(diag_engine *engine, diag_writer writer,
                                   const diag_style *style);

/* `handle` reads each report with <diag/inspect.h>; the report is valid during the call. It may
 * begin and emit reports of its own, which follow this one in every output, but not finish, reset
 * or free the engine. If it longjmps or throws, the later outputs get the report with the next one,
 * or at finish. */
DIAG_API bool diag_output_add_handler(diag_engine *engine,
                                      void (*handle)(void *context, const diag_report *report),
                                      void *context);

#ifdef __cplusplus
}
#endif

#endif
