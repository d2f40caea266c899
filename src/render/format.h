/* What differs between the text formats. render.c walks a report and calls one of these tables. */
#ifndef DIAG_RENDER_FORMAT_H
#define DIAG_RENDER_FORMAT_H

#include "render/canvas.h"

/* A format leaves NULL for `prepare` if it needs none, and for `draw_fix` if it shows no fixes. */
typedef struct diag_text_format {
    /* Starts a note that has no location of its own. Returns the indent of its later rows. */
    size_t (*begin_note)(diag_canvas *, const diag_outline *, diag_severity, bool is_cause);
    /* Is called before anything of a node is drawn. Returns a fix that it has put in the plan. */
    const diag_fix *(*prepare)(diag_canvas *, diag_plan *, const diag_report *);
    /* Draws a node's source lines and labels. Returns how many labels to count as left out. */
    size_t (*draw_marks)(diag_canvas *, const diag_outline *, diag_plan *);
    void (*draw_fix)(diag_canvas *, const diag_outline *, const diag_fix *);
    /* Draws a node and its next sibling, which are the two values. */
    void (*draw_mismatch)(diag_canvas *, const diag_outline *, const diag_report *);
    bool escapes_newlines; /* so that each message is one line */
} diag_text_format;

extern const diag_text_format diag_rich_format, diag_classic_format, diag_short_format;

/* ---- The larger parts of the formats ---- */

/* excerpt.c */
void diag_draw_excerpt(diag_canvas *canvas, const diag_excerpt *excerpt);

/* patch.c */
void diag_draw_patch(diag_canvas *canvas, const diag_fix *fix);
/* Returns a line number that none in the fix's rows is above. */
uint32_t diag_patch_last_number(const diag_fix *fix);

/* title.c. Returns the new word if the fix only swaps the marked one, and else an empty slice. */
diag_slice diag_swapped_word(const diag_fix *fix);
/* Draws the title, and the swapped word after it unless the title has that. */
void diag_draw_fix_title(diag_canvas *canvas, const diag_fix *fix, diag_slice word, size_t indent);
/* If the node has one short fix at its own span, makes that its caption and returns it. */
const diag_fix *diag_caption_with_fix(diag_plan *plan, const diag_report *node);

/* mismatch.c */
void diag_draw_rich_mismatch(diag_canvas *canvas, const diag_outline *at, const diag_report *above);
void diag_draw_classic_mismatch(diag_canvas *canvas, const diag_outline *at,
                                const diag_report *above);

#endif
