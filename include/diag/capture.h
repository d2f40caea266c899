/* Captures: hold what is emitted, then decide. */
#ifndef DIAG_CAPTURE_H
#define DIAG_CAPTURE_H

#include <diag/output.h>

#ifdef __cplusplus
extern "C" {
#endif

/* From now on, emitted reports are held here. Captures nest, and the innermost takes them. The
 * engine owns the capture, which is valid until it is consumed. NULL if there is no memory:
 * reports then go on as before.
 *
 * Stopping or consuming a capture first commits into it the inner ones that still run, and finish
 * commits all. Those stay valid, stopped and empty. */
DIAG_API diag_capture *diag_capture_begin(diag_engine *engine);

/* Takes no more; decide later, in any order. What it holds leaves diag_count until then. */
DIAG_API void diag_capture_stop(diag_capture *capture);

DIAG_API size_t diag_capture_count(const diag_capture *capture);
/* Valid while the capture holds it; NULL past the last. */
DIAG_API const diag_report *diag_capture_at(const diag_capture *capture, size_t index);

/* Orders what it holds: reports with no location, then each outermost source by name, in the order
 * that its text and includes are read. Stable. With no memory the order stays. */
DIAG_API void diag_capture_sort(diag_capture *capture);

/* All that was captured, rendered. Never NULL; valid until the next call or the capture's end. */
DIAG_API const char *diag_capture_text(diag_capture *capture, const diag_style *style);

/* Each of these three consumes the capture. */

/* Emits what it holds, into the enclosing capture if there is one. */
DIAG_API void diag_capture_commit(diag_capture *capture);
DIAG_API void diag_capture_drop(diag_capture *capture);
/* Its errors become causes of `report`, as with diag_cause; the rest is committed. */
DIAG_API void diag_capture_as_causes(diag_capture *capture, diag_report *report);

#ifdef __cplusplus
}
#endif

#endif
