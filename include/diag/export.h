/* Outputs for other programs to read: JSON Lines, SARIF, GitHub Actions and LSP. docs/formats.md
 * describes each format. A program links only the ones that it uses.
 *
 * Each diag_output_add_ function adds an output to the engine, as diag_output_add_text does. The
 * engine owns the output, and the writer's context must stay valid until the engine is freed. The
 * function returns false, and adds nothing, if allocation fails, if the writer has no `write`
 * function, or if the engine is NULL or came from diag_engine_fork. */
#ifndef DIAG_EXPORT_H
#define DIAG_EXPORT_H

#include <diag/source.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Adds an output that writes each report, with all its labels, notes and fixes, as one JSON object
 * on one line. */
DIAG_API bool diag_output_add_json(diag_engine *engine, diag_writer writer);

/* Adds an output that writes a SARIF 2.1.0 document for each run of the engine. The document is not
 * complete until diag_engine_finish or diag_emit_fatal ends the run. */
DIAG_API bool diag_output_add_sarif(diag_engine *engine, diag_writer writer);

/* Adds an output that writes each report as a workflow command of GitHub Actions, which GitHub
 * shows as an annotation. Write it to the step's stdout. */
DIAG_API bool diag_output_add_github(diag_engine *engine, diag_writer writer);

/* Adds an output for a language server (LSP 3.17). At diag_engine_finish it writes one line of
 * PublishDiagnosticsParams for each file. A file with no reports gets an empty list, unless reports
 * may be missing from the run (see diag_lsp_diagnostics).
 *
 * `unit` is the negotiated position encoding: DIAG_UNIT_BYTE for utf-8, DIAG_UNIT_CODE_POINT for
 * utf-32, and anything else for utf-16. Name each source by its URI, by an absolute path, or by a
 * path relative to the engine option source_root.
 *
 * If you have called diag_source_set_version on a source, its positions refer to its own text, and
 * ignore diag_source_remap. */
DIAG_API bool diag_output_add_lsp(diag_engine *engine, diag_writer writer, diag_unit unit);

/* Writes the Diagnostics of one file as a JSON array, to answer a textDocument/diagnostic request.
 * The Diagnostics come from the engine's first LSP output. `name` may be any spelling of the file's
 * name, such as its path or its URI. Call this before diag_engine_reset. The LSP output's own
 * writer gets nothing unless you call diag_engine_finish or diag_engine_free.
 *
 * Returns false if a write failed. It also returns false, and writes nothing, if the engine has no
 * LSP output, if no source or report of this run names the file, or if reports may be missing.
 * Reports may be missing in these cases:
 *
 *   - An allocation has failed, or a fork is not joined yet.
 *   - A report is begun but not yet emitted, is held by a capture, or is on its way to the output.
 *   - A report was written without this output: before the output was added, after
 *     diag_engine_finish, or by a fork that had a fatal report.
 */
DIAG_API bool diag_lsp_diagnostics(diag_engine *engine, const char *name, diag_writer out);

/* Writes the report's fixes as a JSON array of LSP CodeActions. Each action names the Diagnostic
 * that it fixes, and only the first action repeats the report's notes. `unit` is as for
 * diag_output_add_lsp. The call allocates nothing, and returns false if a write failed. */
DIAG_API bool diag_lsp_code_actions(const diag_report *report, diag_unit unit, diag_writer out);

#ifdef __cplusplus
}
#endif

#endif
