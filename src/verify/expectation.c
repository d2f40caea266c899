/* Compares a captured report with a diag_expectation, field by field. The same functions score a
 * report, so that the nearest can be chosen, and then explain how that report differs. */
#include "verify/expectation.h"

/* The score of a text that matches. It is above any result of diag_likeness. */
enum { FULL_MARKS = 101 };

/* Records a difference, and returns the note that explains it. That note is inert if no explanation
 * is wanted. */
static DIAG_PRINTF(2, 3) diag_report *note_difference(diag_node_comparison *c, const char *format,
                                                      ...) {
    diag_report *note;
    c->differs = true;
    DIAG_WITH_ARGS(format, note = diag_note_v(c->explanation, diag_nowhere(), format, args));
    return note;
}

/* Returns FULL_MARKS if `text` contains `wanted`, or equals it if `is_whole`. Otherwise returns how
 * alike they are. */
static unsigned score_text(diag_slice wanted, diag_slice text, bool is_whole) {
    bool holds =
        is_whole ? diag_slice_equals(wanted, text) : diag_slice_find(text, wanted) != DIAG_NONE;
    return holds ? FULL_MARKS : diag_likeness(wanted, text);
}

/* How a text must match, and how much of it an explanation shows. */
typedef enum text_match {
    MUST_EQUAL,
    MUST_CONTAIN,
    /* Only the part that resembles the expected text is shown. This is for a report's message,
     * which the explanation has already quoted in full. */
    MUST_CONTAIN_SHOW_PART
} text_match;

/* Compares one text of the node with `wanted`, unless that is NULL. `what` names the text in the
 * explanation. */
static void compare_text(diag_node_comparison *c, const char *what, const char *wanted,
                         diag_slice text, text_match how) {
    unsigned score = wanted ? score_text(diag_string(wanted), text, how == MUST_EQUAL) : FULL_MARKS;
    c->score += score;
    if (score < FULL_MARKS)
        diag_add_text_mismatch(note_difference(c, "its %s differs", what), diag_string(wanted),
                               text, how != MUST_CONTAIN_SHOW_PART);
}

/* Compares a line or column with `wanted`, unless that is 0. */
static void compare_number(diag_node_comparison *c, const char *what, uint32_t wanted,
                           uint32_t number) {
    if (wanted == 0 || wanted == number)
        c->score += FULL_MARKS / 4;
    else
        note_difference(c, "its %s is %" PRIu32 ", not %" PRIu32, what, number, wanted);
}

/* Compares `wanted`, unless it is NULL, with the real source text at `loc`. If any of that text is
 * hidden, the explanation shows neither the text nor where it differs. */
static void compare_underlined(diag_node_comparison *c, diag_loc loc, const char *wanted) {
    diag_slice text = wanted ? diag_loc_real_text(loc) : diag_string("");
    if (wanted && !diag_slice_is(text, wanted) && diag_is_hidden(loc))
        note_difference(c, "its underlined text differs, but is hidden");
    else
        compare_text(c, "underlined text", wanted, text, MUST_EQUAL);
}

/* Compares `wanted`, unless it is NULL, with the most similar caption among the node's labels. */
static void compare_labels(diag_node_comparison *c, const diag_report *node, const char *wanted) {
    diag_slice nearest = {"", 0};
    unsigned best = 0;
    const diag_label_info *label;
    for (size_t i = 0; wanted && (label = diag_report_label(node, i)) != NULL; i++) {
        diag_slice caption = {label->text, label->size};
        unsigned score = 1 + score_text(diag_string(wanted), caption, false);
        nearest = score > best ? caption : nearest;
        best = score > best ? score : best;
    }
    if (wanted && best == 0)
        note_difference(c, "it has no label");
    else
        compare_text(c, "nearest label", wanted, nearest, MUST_CONTAIN);
}

/* Compares `wanted` with the most similar cause below the node, or with the most similar note if
 * `is_cause` is false. */
static void compare_descendants(diag_node_comparison *c, const diag_report *node,
                                const char *wanted, bool is_cause) {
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
                     MUST_CONTAIN);
    else if (wanted)
        note_difference(c, "it has no %s", is_cause ? "cause" : "note");
}

/* Without an explanation, the nodes below are searched only if the node itself matches. Otherwise a
 * long chain of causes would take quadratic time. */
diag_node_comparison diag_compare_node(const diag_report *node, const diag_expectation *expected,
                                       diag_report *explanation) {
    diag_node_comparison c = {.explanation = explanation};
    diag_position start = diag_loc_start(node->loc, DIAG_UNIT_CODE_POINT);
    if (expected->severity == 0 || expected->severity == node->severity)
        c.score += FULL_MARKS / 2;
    else
        note_difference(&c, "its severity is '%s', not '%s'", diag_severity_name(node->severity),
                        diag_severity_name(expected->severity));
    compare_text(&c, "message", expected->text, node->message, MUST_CONTAIN_SHOW_PART);
    compare_text(&c, "message", expected->message, node->message, MUST_EQUAL);
    compare_text(&c, "rule", expected->rule, diag_string(diag_rule_id(node)), MUST_EQUAL);
    compare_number(&c, "line", expected->line, start.line);
    compare_number(&c, "column", expected->column, start.column);
    compare_underlined(&c, node->loc, expected->underlined);
    compare_labels(&c, node, expected->label);
    c.is_itself_right = !c.differs;
    if (c.is_itself_right || explanation) {
        compare_descendants(&c, node, expected->note, false);
        compare_descendants(&c, node, expected->cause, true);
    }
    return c;
}

/* Writes " LEAD 'TEXT'", unless `text` is NULL. */
static void put_field(diag_text *out, const char *lead, const char *text) {
    if (text)
        diag_text_printf(out, " %s '%s'", lead, text);
}

void diag_put_expectation(diag_text *out, const diag_expectation *expected) {
    diag_text_printf(out, "%s %s", expected->severity == DIAG_ERROR ? "an" : "a",
                     diag_severity_name(expected->severity));
    put_field(out, "containing", expected->text);
    put_field(out, "that reads", expected->message);
    put_field(out, "of the rule", expected->rule);
    if (expected->line > 0)
        diag_text_printf(out, " on line %" PRIu32, expected->line);
    if (expected->column > 0)
        diag_text_printf(out, " in column %" PRIu32, expected->column);
    put_field(out, "that underlines", expected->underlined);
    put_field(out, "with the note", expected->note);
    put_field(out, "with the cause", expected->cause);
    put_field(out, "with the label", expected->label);
}

diag_report *diag_note_captured(diag_report *report, const char *lead, const diag_report *node) {
    return diag_note(report, node->loc, "%s %s: %s", lead, diag_severity_name(node->severity),
                     node->message.bytes);
}
