/* The entry points of the text renderer. Rendering allocates nothing and uses bounded stack, so
 * an error can be written even when memory has run out. */
#ifndef DIAG_RENDER_RENDER_H
#define DIAG_RENDER_RENDER_H

#include "base/text.h"
#include "render/theme.h"

#include <diag/engine.h>

/* Draws `report`, which may be any node of a tree, with everything below it. Of the engine's
 * `options`, it uses tool_name and source_root. */
void diag_render_report(diag_text *out, const diag_report *report, const diag_theme *theme,
                        const diag_engine_options *options);

/* Draws a line that belongs to no report, such as "2 errors, 1 warning". */
void diag_render_notice(diag_text *out, const char *text, const diag_theme *theme);

#endif
