/* Assertions on a capture, for unit tests. */
#include "engine/engine.h"
#include "verify/likeness.h"

#include <diag/verify.h>
#include <inttypes.h>

enum { LISTED_REPORTS = 10, FULL_MARKS = 101 };

/* Goes over what an expectation asks of one node: to score it, or with a report, to explain. */
typedef struct comparison {
    diag_report *explanation;
    unsigned score;
    bool differs;
} comparison;

static void compare_text(comparison *c, const char *what, const char *wanted, diag_slice text,
                         bool is_whole) {
    if (!wanted)
        return;
    diag_slice sought = diag_string(wanted);
    if (is_whole ? diag_slice_equals(sought, text) : diag_slice_find(text, sought) != DIAG_NONE) {
        c->score += FULL_MARKS;
        return;
    }
    c->differs = true;
    c->score += diag_likeness(sought, text);
    diag_add_difference(diag_note(c->explanation, diag_nowhere(), "its %s differs", what), sought,
                        text, is_whole);
}

static void compare_number(comparison *c, const char *what, uint32_t wanted, uint32_t number) {
    if (wanted == 0 || wanted == number) {
        c->score += FULL_MARKS / 4;
        return;
    }
    c->differs = true;
    diag_note(c->explanation, diag_nowhere(), "its %s is %" PRIu32 ", not %" PRIu32, what, number,
              wanted);
}

static void compare_below(comparison *c, const diag_report *node, const char *wanted,
                          bool is_cause) {
    if (!wanted)
        return;
    const diag_report *nearest = NULL;
    unsigned best = 0;
    for (const diag_report *below = node; (below = diag_report_next(node, below)) != NULL;) {
        if ((below->role == DIAG_ROLE_CAUSE) != is_cause)
            continue;
        comparison trial = {0};
        compare_text(&trial, "", wanted, below->message, false);
        if (!nearest || trial.score > best) {
            nearest = below;
            best = trial.score;
        }
    }
    if (nearest) {
        compare_text(c, is_cause ? "nearest cause" : "nearest note", wanted, nearest->message,
                     false);
    } else {
        c->differs = true;
        diag_note(c->explanation, diag_nowhere(), "it has no %s", is_cause ? "cause" : "note");
    }
}

static comparison compare_node(const diag_report *node, const diag_expectation *expected,
                               diag_report *explanation) {
    comparison c = {explanation, 0, false};
    diag_position start = diag_loc_start(node->loc, DIAG_UNIT_CODE_POINT);
    if (expected->severity == 0 || expected->severity == node->severity) {
        c.score += FULL_MARKS / 2;
    } else {
        c.differs = true;
        diag_note(explanation, diag_nowhere(), "its severity is '%s', not '%s'",
                  diag_severity_name(node->severity), diag_severity_name(expected->severity));
    }
    compare_text(&c, "message", expected->text, node->message, false);
    compare_text(&c, "message", expected->message, node->message, true);
    compare_text(&c, "rule", expected->rule, diag_string(diag_rule_id(node)), true);
    compare_number(&c, "line", expected->line, start.line);
    compare_number(&c, "column", expected->column, start.column);
    compare_text(&c, "underlined text", expected->underlined, diag_loc_text(node->loc), true);
    compare_below(&c, node, expected->note, false);
    compare_below(&c, node, expected->cause, true);
    return c;
}

static void print_wanted(diag_text *out, const char *lead, const char *text) {
    if (text)
        diag_text_printf(out, " %s '%s'", lead, text);
}

static diag_report *begin_failure(diag_engine *engine, const diag_expectation *expected) {
    diag_text text = {.heap = &engine->heap};
    diag_text_printf(&text, "expected a%s %s", expected->severity == DIAG_ERROR ? "n" : "",
                     diag_severity_name(expected->severity));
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
    /* A copy in the engine, in case an output longjmps while the report is begun. */
    const char *message = diag_arena_string(&engine->run_arena, diag_text_slice(&text));
    diag_text_free(&text);
    return diag_error(engine, diag_nowhere(), "%s", message ? message : "an expectation failed");
}

static diag_report *note_captured(diag_report *report, const char *lead, const diag_report *node) {
    return diag_note(report, node->loc, "%s %s: %s", lead, diag_severity_name(node->severity),
                     node->message.bytes);
}

static void explain_failure(diag_capture *capture, const diag_expectation *expected,
                            const diag_report *nearest) {
    diag_report *report = begin_failure(capture->engine, expected);
    size_t count = diag_capture_count(capture);
    if (nearest)
        compare_node(nearest, expected, note_captured(report, "the nearest is this", nearest));
    if (count == 0)
        diag_note(report, diag_nowhere(), "nothing was reported");
    else if (count > 1)
        diag_note(report, diag_nowhere(), "%zu reports were captured", count);
    diag_emit_now(report);
}

bool diag_capture_expect_report(diag_capture *capture, const diag_expectation *expected) {
    if (!capture || !expected)
        return false;
    const diag_report *nearest = NULL;
    unsigned best = 0;
    DIAG_EACH_CAPTURED (tree, capture) {
        const diag_report *root = &tree->root;
        for (const diag_report *node = root; node; node = diag_report_next(root, node)) {
            comparison c = compare_node(node, expected, NULL);
            if (!c.differs)
                return true;
            if (!nearest || c.score > best) {
                nearest = node;
                best = c.score;
            }
        }
    }
    explain_failure(capture, expected, nearest);
    return false;
}

bool diag_capture_expect(diag_capture *capture, diag_severity severity, const char *text) {
    return diag_capture_expect_report(capture,
                                      &(diag_expectation){.severity = severity, .text = text});
}

bool diag_capture_expect_none(diag_capture *capture) {
    size_t count = diag_capture_count(capture);
    if (count == 0)
        return capture != NULL;
    diag_report *report =
        diag_error(capture->engine, diag_nowhere(), "expected no report, but %zu came", count);
    for (size_t i = 0; i < diag_min(count, LISTED_REPORTS); i++)
        note_captured(report, "this", diag_capture_at(capture, i));
    if (count > LISTED_REPORTS)
        diag_note(report, diag_nowhere(), "and %zu more", count - LISTED_REPORTS);
    diag_emit_now(report);
    return false;
}
