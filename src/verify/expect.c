/* Searches a capture for one report or note. When a diag_capture_expect function fails, it writes
 * an error that explains how the nearest report differs from the expectation. */
#include "verify/expectation.h"

/* Returns the first node in the capture that meets the expectation. If there is none, it returns
 * NULL, and `*nearest` is the node with the best score, or NULL if the capture is empty. */
static const diag_report *search_capture(const diag_capture *capture,
                                         const diag_expectation *expected,
                                         const diag_report **nearest) {
    unsigned best = 0;
    *nearest = NULL;
    DIAG_EACH_CAPTURED (tree, capture) {
        const diag_report *root = &tree->root;
        for (const diag_report *node = root; node;) {
            diag_node_comparison c = diag_compare_node(node, expected, NULL);
            if (!c.differs)
                return node;
            if (!*nearest || c.score > best) {
                *nearest = node;
                best = c.score;
            }
            /* If this node lacks only the note or cause, then so does each node below it. */
            node = c.is_itself_right ? diag_report_after(root, node) : diag_report_next(root, node);
        }
    }
    return NULL;
}

const diag_report *diag_capture_find(const diag_capture *capture,
                                     const diag_expectation *expected) {
    const diag_report *nearest;
    return capture && expected ? search_capture(capture, expected, &nearest) : NULL;
}

bool diag_capture_expect_report(diag_capture *capture, const diag_expectation *expected) {
    const diag_report *nearest;
    if (!capture || !expected)
        return false;
    if (search_capture(capture, expected, &nearest))
        return true;

    /* The phrase is in the capture's scratch memory, so nothing leaks if an output calls longjmp.
     */
    diag_heap heap = diag_arena_heap(&capture->scratch);
    diag_text phrase = {.heap = &heap};
    diag_put_expectation(&phrase, expected);
    diag_report *report = diag_error(capture->engine, diag_nowhere(), "expected %.*s",
                                     DIAG_SLICE_ARGS(diag_text_slice(&phrase)));
    size_t count = diag_capture_count(capture);
    if (nearest)
        diag_compare_node(nearest, expected,
                          diag_note_captured(report, "the nearest is this", nearest));
    if (count == 0)
        diag_note(report, diag_nowhere(), "nothing was reported");
    else if (count > 1)
        diag_note(report, diag_nowhere(), "%zu reports were captured", count);
    diag_emit_now(report);
    return false;
}

bool diag_capture_expect(diag_capture *capture, diag_severity severity, const char *text) {
    return diag_capture_expect_report(capture,
                                      &(diag_expectation){.severity = severity, .text = text});
}

bool diag_capture_expect_none(diag_capture *capture) {
    size_t count = diag_capture_count(capture);
    if (!capture || (count == 0 && !capture->had_reports && !capture->engine->heap.failed))
        return capture != NULL;
    const char *why_empty =
        capture->had_reports
            ? "some came before diag_engine_finish or an outer capture emptied the capture"
            : "one may have been lost: out of memory";
    diag_report *report =
        count > 0
            ? diag_error(capture->engine, diag_nowhere(), "expected no report, but %zu came", count)
            : diag_error(capture->engine, diag_nowhere(), "expected no report, but %s", why_empty);
    for (size_t i = 0; i < diag_min(count, DIAG_MAX_LISTED); i++)
        diag_note_captured(report, "this", diag_capture_at(capture, i));
    if (count > DIAG_MAX_LISTED)
        diag_note(report, diag_nowhere(), "and %zu more", count - DIAG_MAX_LISTED);
    diag_emit_now(report);
    return false;
}
