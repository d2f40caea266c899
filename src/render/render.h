/* A report as text. It allocates nothing, and its stack use is bounded. */
#ifndef DIAG_RENDER_RENDER_H
#define DIAG_RENDER_RENDER_H

#include "base/text.h"
#include "render/theme.h"

/* `tool_name` may be NULL. */
void diag_render_report(diag_text *out, const diag_report *report, const diag_theme *theme,
                        const char *tool_name);

/* "file:line:column", as far as they are known. */
void diag_put_position(diag_text *out, diag_position position);

/* A line of the engine's own, such as "2 errors, 1 warning". */
void diag_render_notice(diag_text *out, const char *text, const diag_theme *theme);

#endif
