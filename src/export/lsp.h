/* The two halves of the LSP 3.17 output. lsp_json.c writes one report as a Diagnostic or as
 * CodeActions. lsp.c decides which files list that report, and publishes the lists. */
#ifndef DIAG_EXPORT_LSP_H
#define DIAG_EXPORT_LSP_H

#include "export/flatten.h"

extern const diag_consumer diag_lsp_consumer;

/* A report that is being written as LSP's JSON. */
typedef struct diag_lsp_report {
    diag_text *out;
    const diag_report *report;
    diag_loc anchor; /* from diag_anchor_of */
    diag_unit unit;  /* the negotiated encoding, as the caller gave it */
} diag_lsp_report;

/* Writes `prefix`, and then the URI of the file `name` as a JSON string. `root` is the engine's
 * source_root, or NULL. */
void diag_put_lsp_uri(diag_text *out, const char *prefix, const char *root, diag_slice name);

/* Writes the member ,"version":N. The value is null if the source has no version. */
void diag_put_lsp_version(diag_text *out, const diag_source *source);

/* Writes the whole report as a Diagnostic at its anchor, with its details and its fixes. */
void diag_put_lsp_diagnostic(const diag_lsp_report *from);

/* Writes a short Diagnostic at `loc` that has only the message of `node`, and a link to the report.
 * It marks a file that does not list the whole report, such as one that includes a broken header.
 */
void diag_put_lsp_stub(const diag_lsp_report *from, const diag_report *node, diag_loc loc);

#endif
