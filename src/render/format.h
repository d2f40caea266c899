/* What differs between the text formats. render.c walks a report and calls one of these tables. */
#ifndef DIAG_RENDER_FORMAT_H
#define DIAG_RENDER_FORMAT_H

#include "render/canvas.h"

typedef struct diag_text_format {
    diag_format id;
    /* Starts a note that has no location of its own. Returns the indent of its later rows. */
    size_t (*begin_note)(diag_canvas *, const diag_outline *, diag_severity, bool is_cause);
    /* Draws a node's source lines and labels. Returns how many labels to count as left out. */
    size_t (*draw_marks)(diag_canvas *, const diag_outline *, diag_plan *);
    /* Optional: comes before anything of a node is drawn. Returns a fix that it put in the plan. */
    const diag_fix *(*prepare)(diag_canvas *, diag_plan *, const diag_report *);
} diag_text_format;

extern const diag_text_format diag_rich_format, diag_classic_format, diag_short_format;

/* A fix and a mismatch carry the code that draws them, so a host that adds none links none of it.
 * That is why the public calls that add them are in this layer. `draw` has an entry for each
 * format. */

typedef struct diag_fix_drawing {
    /* Makes room in the plan for all of a node's fixes. Returns one that it has made a caption. */
    const diag_fix *(*plan)(const diag_canvas *, diag_plan *, const diag_report *);
    /* NULL where a format shows no fixes. */
    void (*draw[DIAG_FORMAT_SHORT + 1])(diag_canvas *, const diag_outline *, const diag_fix *);
} diag_fix_drawing;

typedef struct diag_mismatch_drawing {
    /* Draws a node and its next sibling, which are the two values. */
    void (*draw[DIAG_FORMAT_SHORT + 1])(diag_canvas *, const diag_outline *, const diag_report *);
} diag_mismatch_drawing;

/* ---- The larger parts of the formats ---- */

/* rich.c */
size_t diag_begin_rich_note(diag_canvas *canvas, const diag_outline *at, diag_severity severity,
                            bool is_cause);

/* excerpt.c */
void diag_draw_excerpt(diag_canvas *canvas, const diag_excerpt *excerpt);

/* patch.c */
void diag_draw_patch(diag_canvas *canvas, const diag_fix *fix);
/* Returns a line number that none in the fix's rows is above. */
uint32_t diag_patch_last_number(const diag_fix *fix);

#endif
