/* Writes a report as text. It allocates nothing, and its stack use is bounded. */
#ifndef DIAG_RENDER_RENDER_H
#define DIAG_RENDER_RENDER_H

#include "base/text.h"
#include "render/theme.h"

/* `tool_name` heads a report that has no location. It may be NULL. The theme remembers the
 * report's context, so that the latest layout can leave it out of the next one. */
void diag_render_report(diag_text *out, const diag_report *report, diag_theme *theme,
                        const char *tool_name);

/* Writes a line of the engine's own, such as "2 errors, 1 warning". */
void diag_render_notice(diag_text *out, const char *text, const diag_theme *theme);

#endif
