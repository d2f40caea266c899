/* Assertions on a capture, for unit tests. */
#include "verify/verifier.h"

enum { LISTED_REPORTS = 10, FULL_MARKS = 101 };

/* Goes over what an expectation asks of one node: to score it, or with a report, to explain. */
typedef struct comparison {
    diag_report *explanation;
    unsigned score;
    bool differs;
    bool is_itself_right; /* it can differ only in the notes and causes below it */
} comparison;

/* Returns the note that explains the difference, which is inert while only scoring. */
static DIAG_PRINTF(2, 3) diag_report *note_difference(comparison *c, const char *format, ...) {
    diag_report *note;
    c->differs = true;
    DIAG_WITH_ARGS(format, note = diag_note_v(c->explanation, diag_nowhere(), format, args));
    return note;
}

static unsigned score_text(diag_slice wanted, diag_slice text, bool is_whole) {
    bool holds =
        is_whole ? diag_slice_equals(wanted, text) : diag_slice_find(text, wanted) != DIAG_NONE;
    return holds ? FULL_MARKS : diag_likeness(wanted, text);
}

static void compare_text(comparison *c, const char *what, const char *wanted, diag_slice text,
                         bool is_whole) {
    unsigned score = wanted ? score_text(diag_string(wanted), text, is_whole) : FULL_MARKS;
    c->score += score;
    if (score < FULL_MARKS)
        diag_add_difference(note_difference(c, "its %s differs", what), diag_string(wanted), text,
                            is_whole);
}

static void compare_number(comparison *c, const char *what, uint32_t wanted, uint32_t number) {
    if (wanted == 0 || wanted == number)
        c->score += FULL_MARKS / 4;
    else
        note_difference(c, "its %s is %" PRIu32 ", not %" PRIu32, what, number, wanted);
}

static void compare_descendants(comparison *c, const diag_report *node, const char *wanted,
                                bool is_cause) {
    const diag_report *nearest = NULL;
    unsigned best = 0;
    for (const diag_report *below = node; wanted && (below = diag_report_next(node, below));) {
        bool is_candidate = (below->role == DIAG_ROLE_CAUSE) == is_cause;
        unsigned score =
            is_candidate ? 1 + score_text(diag_string(wanted), below->message, false) : 0;
        nearest = score > best ? below : nearest;
        best = score > best ? score : best;
    }
    if (nearest)
        compare_text(c, is_cause ? "nearest cause" : "nearest note", wanted, nearest->message,
                     false);
    else if (wanted)
        note_difference(c, "it has no %s", is_cause ? "cause" : "note");
}

/* It looks below a node only if that can decide the verdict, or a chain would be quadratic. */
static comparison compare_node(const diag_report *node, const diag_expectation *expected,
                               diag_report *explanation) {
    comparison c = {.explanation = explanation};
    diag_position start = diag_loc_start(node->loc, DIAG_UNIT_CODE_POINT);
    if (expected->severity == 0 || expected->severity == node->severity)
        c.score += FULL_MARKS / 2;
    else
        note_difference(&c, "its severity is '%s', not '%s'", diag_severity_name(node->severity),
                        diag_severity_name(expected->severity));
    compare_text(&c, "message", expected->text, node->message, false);
    compare_text(&c, "message", expected->message, node->message, true);
    compare_text(&c, "rule", expected->rule, diag_string(diag_rule_id(node)), true);
    compare_number(&c, "line", expected->line, start.line);
    compare_number(&c, "column", expected->column, start.column);
    compare_text(&c, "underlined text", expected->underlined, diag_loc_text(node->loc), true);
    c.is_itself_right = !c.differs;
    if (c.is_itself_right || explanation) {
        compare_descendants(&c, node, expected->note, false);
        compare_descendants(&c, node, expected->cause, true);
    }
    return c;
}

static void print_wanted(diag_text *out, const char *lead, const char *text) {
    if (text)
        diag_text_printf(out, " %s '%s'", lead, text);
}

/* The text is in the capture's scratch memory, so an output that jumps out leaks nothing. */
static diag_report *begin_failure(diag_capture *capture, const diag_expectation *expected) {
    diag_heap heap = diag_arena_heap(&capture->scratch);
    diag_text text = {.heap = &heap};
    print_wanted(&text, "containing", expected->text);
    print_wanted(&text, "that reads", expected->message);
    print_wanted(&text, "of the rule", expected->rule);
    if (expected->line > 0)
        diag_text_printf(&text, " on line %" PRIu32, expected->line);
    if (expected->column > 0)
        diag_text_printf(&text, " in column %" PRIu32, expected->column);
    print_wanted(&text, "that underlines", expected->underlined);
    print_wanted(&text, "with the note", expected->note);
    print_wanted(&text, "with the cause", expected->cause);
    return diag_error(capture->engine, diag_nowhere(), "expected a%s %s%.*s",
                      expected->severity == DIAG_ERROR ? "n" : "",
                      diag_severity_name(expected->severity),
                      DIAG_SLICE_ARGS(diag_text_slice(&text)));
}

static diag_report *note_captured(diag_report *report, const char *lead, const diag_report *node) {
    return diag_note(report, node->loc, "%s %s: %s", lead, diag_severity_name(node->severity),
                     node->message.bytes);
}

bool diag_capture_expect_report(diag_capture *capture, const diag_expectation *expected) {
    if (!capture || !expected)
        return false;
    const diag_report *nearest = NULL;
    unsigned best = 0;
    DIAG_EACH_CAPTURED (tree, capture) {
        const diag_report *root = &tree->root;
        for (const diag_report *node = root; node;) {
            comparison c = compare_node(node, expected, NULL);
            if (!c.differs)
                return true;
            if (!nearest || c.score > best) {
                nearest = node;
                best = c.score;
            }
            /* If it lacks the note or cause, then so does each node below it. */
            node = c.is_itself_right ? diag_report_after(root, node) : diag_report_next(root, node);
        }
    }
    diag_report *report = begin_failure(capture, expected);
    size_t count = diag_capture_count(capture);
    if (nearest)
        compare_node(nearest, expected, note_captured(report, "the nearest is this", nearest));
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
    if (!capture || (count == 0 && !capture->engine->heap.failed))
        return capture != NULL;
    diag_report *report =
        count > 0
            ? diag_error(capture->engine, diag_nowhere(), "expected no report, but %zu came", count)
            : diag_error(capture->engine, diag_nowhere(),
                         "expected no report, but one may have been lost: out of memory");
    for (size_t i = 0; i < diag_min(count, LISTED_REPORTS); i++)
        note_captured(report, "this", diag_capture_at(capture, i));
    if (count > LISTED_REPORTS)
        diag_note(report, diag_nowhere(), "and %zu more", count - LISTED_REPORTS);
    diag_emit_now(report);
    return false;
}
