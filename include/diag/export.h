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

/* LSP 3.17: at finish, a line of PublishDiagnosticsParams for each file, the clean ones
 * too. `unit` is the negotiated encoding: DIAG_UNIT_BYTE for utf-8, DIAG_UNIT_CODE_POINT for
 * utf-32, and anything else for utf-16. Name sources by URI, by absolute path, or relative to the
 * option source_root. */
DIAG_API bool diag_output_add_lsp(diag_engine *engine, diag_writer writer, diag_unit unit);

/* For textDocument/diagnostic: writes one JSON array of the Diagnostics that the engine's first LSP
 * output has for a file, under any spelling of `name`. Call it before the reset. That output's own
 * writer gets nothing unless the run is finished, as diag_engine_free also does.
 *
 * False if a write failed. False too, with nothing written, if there is no LSP output, the run has
 * not met the file, or the list may be short: an allocation has failed, a fork is not joined, or a
 * report is still open or held. */
DIAG_API bool diag_lsp_diagnostics(diag_engine *engine, const char *name, diag_writer out);

/* Writes the report's fixes as one JSON array of LSP CodeActions. Each names its diagnostic, the
 * first with the notes. It allocates nothing, and is false if a write failed. */
DIAG_API bool diag_lsp_code_actions(const diag_report *report, diag_unit unit, diag_writer out);

#ifdef __cplusplus
}
#endif

#endif
