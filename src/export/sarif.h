/* The parts of a SARIF document that sarif_result.c writes for sarif.c. */
#ifndef DIAG_EXPORT_SARIF_H
#define DIAG_EXPORT_SARIF_H

#include "export/flatten.h"

/* Writes `prefix` and a message object, {"text":"..."}, with SARIF's escapes. */
void diag_put_sarif_message(diag_text *out, const char *prefix, diag_slice text);

/* Does the same for a rule's description. GitHub allows 1,024 characters there, so a longer text is
 * cut and ends in "...". */
void diag_put_sarif_description(diag_text *out, const char *prefix, diag_slice text);

/* Returns whether the report's own location is a URI such as "https://example.com/a.ts". */
bool diag_is_at_foreign_uri(const diag_report *report);

/* Writes a result's members "message", "relatedLocations", "locations" and "fixes". */
void diag_put_sarif_result_body(diag_text *out, const diag_report *report);

#endif
