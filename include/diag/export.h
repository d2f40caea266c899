/* Outputs for machines. Each is added as in <diag/output.h>, and linked only if it is used. */
#ifndef DIAG_EXPORT_H
#define DIAG_EXPORT_H

#include <diag/source.h>

#ifdef __cplusplus
extern "C" {
#endif

/* JSON Lines: one object for each report, with all that is in it. */
DIAG_API bool diag_output_add_json(diag_engine *engine, diag_writer writer);

/* SARIF 2.1.0: one document for each run, completed by finish or by a fatal report. */
DIAG_API bool diag_output_add_sarif(diag_engine *engine, diag_writer writer);

/* GitHub Actions: one workflow command for each report. */
DIAG_API bool diag_output_add_github(diag_engine *engine, diag_writer writer);

/* LSP 3.17: at finish, a line of PublishDiagnosticsParams for each source name, the clean ones
 * too. `unit` is the negotiated encoding: DIAG_UNIT_BYTE for utf-8, DIAG_UNIT_CODE_POINT for
 * utf-32, and anything else for utf-16. Name sources by URI or by absolute path. */
DIAG_API bool diag_output_add_lsp(diag_engine *engine, diag_writer writer, diag_unit unit);

/* Writes the report's fixes as one JSON array of LSP CodeActions. It allocates nothing, and is
 * false if a write failed. */
DIAG_API bool diag_lsp_code_actions(const diag_report *report, diag_unit unit, diag_writer out);

#ifdef __cplusplus
}
#endif

#endif
