/* The interface between render.c, which walks a report, and the code that draws its parts in
 * each text format. */
#ifndef DIAG_RENDER_FORMAT_H
#define DIAG_RENDER_FORMAT_H

#include "render/canvas.h"

/* The operations that differ between the rich, classic and short formats. */
typedef struct diag_text_format {
    diag_format id;
    /* Starts a note that has no location of its own. Returns the indent of its later rows. */
    size_t (*begin_note)(diag_canvas *, const diag_outline *, diag_severity, bool is_cause);
    /* Draws a node's source lines and labels. Returns how many labels to count as left out. The
     * outline is that of the node's children, so its depth is 1 for the report itself. */
    size_t (*draw_marks)(diag_canvas *, const diag_outline *, diag_plan *);
    /* If not NULL, this is called before a node is drawn, and may change the plan and the gutter.
     * Returns a fix that it has turned into a caption, or NULL. */
    const diag_fix *(*prepare)(diag_canvas *, diag_plan *, const diag_report *);
} diag_text_format;

extern const diag_text_format diag_rich_format, diag_classic_format, diag_short_format;

/* Each fix and each mismatch holds a pointer to one of the next two tables, which is set by the
 * call that adds it. render.c reaches their drawing code only through that pointer, so a program
 * that never adds a fix or a mismatch does not link that code. `draw` is indexed by diag_format. */

typedef struct diag_fix_drawing {
    /* Raises the plan's `last_number` to cover the lines of the node's fixes. Returns a fix that
     * it has turned into the primary caption, or NULL. */
    const diag_fix *(*plan)(const diag_canvas *, diag_plan *, const diag_report *);
    /* Draws one fix. The entry is NULL for a format that shows no fixes. */
    void (*draw[DIAG_FORMAT_SHORT + 1])(diag_canvas *, const diag_outline *, const diag_fix *);
} diag_fix_drawing;

typedef struct diag_mismatch_drawing {
    /* Draws a node and its next sibling, which are the two values. */
    void (*draw[DIAG_FORMAT_SHORT + 1])(diag_canvas *, const diag_outline *, const diag_report *);
} diag_mismatch_drawing;

/* ---- The larger parts of the formats ---- */

/* Starts a footer with its title, as in "    = note: ". Returns the indent for the later rows of
 * its message. It is defined in rich.c. */
size_t diag_begin_rich_note(diag_canvas *canvas, const diag_outline *at, diag_severity severity,
                            bool is_cause);

/* Draws the source lines of `excerpt` with their underlines, rails and captions. It is defined
 * in excerpt.c. */
void diag_draw_excerpt(diag_canvas *canvas, const diag_excerpt *excerpt);

/* Draws the lines that `fix` changes, as "-" and "+" rows. It is defined in fix/patch.c. */
void diag_draw_patch(diag_canvas *canvas, const diag_fix *fix);

/* Returns an upper bound on the line numbers that diag_draw_patch shows for `fix`. */
uint32_t diag_patch_last_number(const diag_fix *fix);

#endif
