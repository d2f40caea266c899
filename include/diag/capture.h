/* Captures hold emitted reports back, so that your program can decide later what to do with them.
 * Use one to try something speculatively, to sort reports, or to check them in a test:
 *
 *     diag_capture *attempt = diag_capture_begin(engine);
 *     if (parse_as_declaration(parser))
 *         diag_capture_commit(attempt);
 *     else
 *         diag_capture_drop(attempt);
 *
 * To "commit" a capture is to emit its reports after all, and to "drop" it is to discard them. Both
 * consume the capture, so you must not use its pointer afterwards. Every function here accepts a
 * NULL capture, and treats it as empty. */
#ifndef DIAG_CAPTURE_H
#define DIAG_CAPTURE_H

#include <diag/output.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Starts a capture, which holds every report that is emitted from now on. The capture is "running"
 * until it is stopped or consumed. Captures nest, and the innermost running capture takes each
 * report.
 *
 * The engine owns the capture, which is valid until you commit it, drop it, pass it to
 * diag_capture_as_causes or diag_verify, or reset the engine. Returns NULL if allocation fails, and
 * reports then go wherever they would have gone without this call.
 *
 * If you stop or consume a capture while inner captures are still running, their reports first move
 * into the outer capture, as if you had committed them. The inner captures are then stopped and
 * empty, and your pointers to them stay valid.
 *
 * diag_engine_finish emits the reports of every capture. The captures are then stopped and empty,
 * and your pointers to them stay valid. */
DIAG_API diag_capture *diag_capture_begin(diag_engine *engine);

/* Stops capturing. The reports already captured stay here until you commit or drop them, and
 * diag_count does not include them in the meantime. Stopped captures can be consumed in any
 * order. */
DIAG_API void diag_capture_stop(diag_capture *capture);

/* Returns the number of reports in the capture. Notes and causes do not count. */
DIAG_API size_t diag_capture_count(const diag_capture *capture);
/* Returns the report at `index`, or NULL if there is none. The report is valid for as long as the
 * capture holds it. */
DIAG_API const diag_report *diag_capture_at(const diag_capture *capture, size_t index);

/* Sorts the captured reports by location. Reports with no location come first. Then come the main
 * files, which are the sources that no other source includes, in order of name. Within a main file
 * and its includes, reports are in the order that a compiler reads the text. Files with the same
 * name are in the order that they were added. The sort is stable. If allocation fails, the order
 * stays as it was.
 *
 * With an error limit of N, the first N errors in sorted order are shown. If several reports have
 * the same diag_once key, the first one emitted is kept, whatever the sorted order. */
DIAG_API void diag_capture_sort(diag_capture *capture);

/* Sorts the captured reports in your own order, such as "errors last". As for qsort, `compare`
 * returns a negative number if `a` goes first, a positive number if `b` does, and otherwise 0. The
 * sort is stable, so call diag_capture_sort first to order equal reports by location.
 *
 * `compare` must not emit a report or change a capture. If allocation fails, the order stays as it
 * was. */
DIAG_API void diag_capture_sort_by(diag_capture *capture,
                                   int (*compare)(void *context, const diag_report *a,
                                                  const diag_report *b),
                                   void *context);

/* Discards each captured report for which `keep` returns false, such as a warning that is listed in
 * a baseline. A discarded report no longer counts as an error or a warning. If it had a diag_once
 * key, a later report with that key can be shown.
 *
 * This function allocates nothing, so it cannot fail.
 *
 * `keep` is called once for each report, in order. It must not emit a report or change a capture.
 * It should not call diag_capture_at on the same capture, which is slow during filtering. */
DIAG_API void diag_capture_filter(diag_capture *capture,
                                  bool (*keep)(void *context, const diag_report *report),
                                  void *context);

/* Renders all the captured reports in `style`, which may be NULL for the default. The result is
 * never NULL. The capture owns the text, which is valid until the next diag_capture_text or
 * diag_capture_check on this capture, or until the capture is consumed. */
DIAG_API const char *diag_capture_text(diag_capture *capture, const diag_style *style);

/* Emits the captured reports, and consumes the capture. If another capture is running, the reports
 * go into that one. */
DIAG_API void diag_capture_commit(diag_capture *capture);
/* Discards the captured reports, and consumes the capture. */
DIAG_API void diag_capture_drop(diag_capture *capture);
/* Makes each captured error a cause of `report`, as diag_cause does, and consumes the capture.
 * Captured warnings and remarks do not become causes. They are emitted, so they go to the enclosing
 * capture if there is one, and otherwise to the engine's outputs. */
DIAG_API void diag_capture_as_causes(diag_capture *capture, diag_report *report);

#ifdef __cplusplus
}
#endif

#endif
