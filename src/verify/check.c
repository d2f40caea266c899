/* diag_capture_check: compares all the captured reports with a list of expectations, in order.
 *
 * Each difference is built as an error that belongs to no engine, and is rendered into the
 * capture's text. So it has snippets and escaping like any other error, but is never counted or
 * emitted. */
#include "render/render.h"
#include "verify/expectation.h"

#include <limits.h>

/* The reports and the expectations that are still to be compared. Both lists are used up from the
 * front. */
typedef struct check_state {
    diag_capture *capture;
    const diag_tree *tree; /* the next report, or NULL */
    size_t reports_done, report_count;
    const diag_expectation *expected; /* the whole array */
    size_t expected_done, expected_count;
} check_state;

typedef enum check_step {
    STEP_MATCH,      /* the next report meets the next expectation */
    STEP_MISMATCH,   /* it was meant to, but differs */
    STEP_UNEXPECTED, /* the next report has no expectation */
    STEP_MISSING     /* the next expectation has no report */
} check_step;

/* Returns how well a report fits an expectation. UINT_MAX means that it meets it. */
static unsigned fit_of(const diag_tree *tree, const diag_expectation *expected) {
    diag_node_comparison c = diag_compare_node(&tree->root, expected, NULL);
    return c.differs ? c.score : UINT_MAX;
}

/* Decides what to do with the next report and the next expectation. If they differ and one list is
 * longer, it looks ahead in that list for a better partner. That way one extra or missing report is
 * one difference, instead of making all the later pairs differ. */
static check_step choose_step(const check_state *s) {
    size_t reports_left = s->report_count - s->reports_done;
    size_t expected_left = s->expected_count - s->expected_done;
    if (expected_left == 0)
        return STEP_UNEXPECTED;
    if (reports_left == 0)
        return STEP_MISSING;
    const diag_expectation *expected = &s->expected[s->expected_done];
    unsigned fit = fit_of(s->tree, expected);
    if (fit == UINT_MAX)
        return STEP_MATCH;
    const diag_tree *later = s->tree->next_captured;
    for (size_t i = 1; expected_left + i <= reports_left; i++, later = later->next_captured)
        if (fit_of(later, expected) > fit)
            return STEP_UNEXPECTED;
    for (size_t i = 1; reports_left + i <= expected_left; i++)
        if (fit_of(s->tree, expected + i) > fit)
            return STEP_MISSING;
    return STEP_MISMATCH;
}

/* Returns the position of `report` among the captured reports, counted from 1. */
static size_t captured_position(const diag_capture *capture, const diag_report *report) {
    size_t position = 1;
    for (const diag_tree *tree = capture->first; &tree->root != report; tree = tree->next_captured)
        position++;
    return position;
}

/* Adds the notes that explain one difference. If a report elsewhere in the list meets the
 * expectation, the order is probably wrong, so comparing the fields would only distract. */
static void add_difference_notes(diag_report *error, const check_state *s, check_step step,
                                 const diag_expectation *expected) {
    const diag_report *match = diag_capture_find(s->capture, expected);
    if (match && !match->parent) {
        diag_note(error, diag_nowhere(), "report %zu matches it; check the order of the reports",
                  captured_position(s->capture, match));
        return;
    }
    if (step == STEP_UNEXPECTED || step == STEP_MISMATCH) {
        diag_report *note = diag_note_captured(error, "found this", &s->tree->root);
        if (expected)
            diag_compare_node(&s->tree->root, expected, note);
    }
    if (match && match->role == DIAG_ROLE_CAUSE)
        diag_note(error, diag_nowhere(),
                  "a cause matches, but causes do not count as reports; use the field 'cause'");
    else if (match)
        diag_note(error, diag_nowhere(),
                  "a note matches, but notes do not count as reports; use the field 'note'");
}

/* Appends the explanation of one difference to the capture's text. The error is built in the
 * capture's scratch memory, so nothing leaks if the allocator calls longjmp. */
static void explain_step(const check_state *s, check_step step) {
    diag_capture *capture = s->capture;
    diag_arena mark = capture->scratch;
    diag_heap heap = diag_arena_heap(&capture->scratch);
    diag_text message = {.heap = &heap};
    const diag_expectation *expected =
        step == STEP_UNEXPECTED ? NULL : &s->expected[s->expected_done];
    if (expected) {
        diag_text_printf(&message, "expectation %zu is not met: ", s->expected_done + 1);
        diag_put_expectation(&message, expected);
    } else {
        diag_text_printf(&message, "report %zu was not expected", s->reports_done + 1);
    }

    diag_tree *error = diag_tree_make(&heap, DIAG_ERROR, diag_nowhere(),
                                      diag_plain_message(diag_text_slice(&message)));
    if (error) {
        add_difference_notes(&error->root, s, step, expected);
        diag_theme theme;
        diag_theme_init(&theme, NULL);
        diag_render_report(&capture->text, &error->root, &theme, &(diag_engine_options){0});
    }
    diag_arena_rewind(&capture->scratch, mark);
}

/* Writes the differences to the capture's text, which stays empty if there are none. */
static void explain_differences(check_state *s) {
    diag_text *out = &s->capture->text;
    if (s->report_count != s->expected_count)
        diag_text_printf(out, "expected %zu report%s, but the capture holds %zu\n",
                         s->expected_count, diag_plural(s->expected_count), s->report_count);
    for (size_t listed = 0;
         s->reports_done < s->report_count || s->expected_done < s->expected_count;) {
        check_step step = choose_step(s);
        if (step != STEP_MATCH) {
            if (listed++ == DIAG_MAX_LISTED) {
                DIAG_PUT(out, "more differences are not shown\n");
                return;
            }
            explain_step(s, step);
        }
        if (step != STEP_UNEXPECTED)
            s->expected_done++;
        if (step != STEP_MISSING) {
            s->tree = s->tree->next_captured;
            s->reports_done++;
        }
    }
}

const char *diag_capture_check(diag_capture *capture, const diag_expectation *expected,
                               size_t count) {
    if (!capture)
        return "cannot check: the capture is NULL\n";
    if (!expected && count > 0)
        return "cannot check: the array of expectations is NULL\n";
    if (capture->was_emptied)
        return "cannot check: the capture was emptied by diag_engine_finish or by an outer "
               "capture\n";
    check_state state = {.capture = capture,
                         .tree = capture->first,
                         .report_count = diag_capture_count(capture),
                         .expected = expected,
                         .expected_count = count};
    capture->text.size = 0;
    explain_differences(&state);
    if (capture->engine->heap.failed)
        return "cannot check: out of memory, so a report may have been lost\n";
    return capture->text.size > 0 ? diag_text_string(&capture->text) : "";
}
