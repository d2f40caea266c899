#include "export/flatten.h"

#include "unicode/utf8.h"
#include "source/lines.h"

static const char *lead_of(const diag_report *node) {
    if (node->role == DIAG_ROLE_CAUSE)
        return DIAG_CAUSED_BY ": ";
    return node->role == DIAG_ROLE_HELP ? "help: " : "note: ";
}

bool diag_next_detail(const diag_report *report, diag_detail *detail) {
    const diag_report *node = detail->node ? detail->node : report;
    const diag_label_info *label = diag_report_label(node, detail->next_label);
    if (label) {
        *detail =
            (diag_detail){.node = node,
                          .next_label = detail->next_label + 1,
                          .lead = "",
                          .text = {label->text, label->size},
                          .loc = label->loc,
                          .is_caption = node == report && diag_loc_equals(label->loc, report->loc)};
        return true;
    }
    const diag_report *next = diag_report_next(report, node);
    if (next && next->omitted_before > 0 && *detail->count == '\0') {
        *detail = (diag_detail){.node = node, .next_label = detail->next_label, .lead = "note: "};
        (void)snprintf(detail->count, sizeof detail->count, "%zu more not shown",
                       next->omitted_before);
        detail->text = diag_string(detail->count);
    } else if (next) {
        *detail = (diag_detail){
            .node = next, .lead = lead_of(next), .text = next->message, .loc = next->loc};
    }
    return next != NULL;
}

diag_loc diag_anchor_of(const diag_report *report) {
    for (diag_loc loc = report->loc; diag_source_of(loc); loc = diag_source_of(loc)->includer)
        if (diag_is_in_file(loc))
            return loc;
    for (diag_detail detail = {0}; diag_next_detail(report, &detail);)
        if (diag_is_in_file(detail.loc))
            return detail.loc;
    return diag_nowhere();
}

void diag_put_if_known(diag_text *out, const char *lead, uint32_t number) {
    if (number > 0) {
        diag_put_string(out, lead);
        diag_put_number(out, number);
    }
}

void diag_put_position(diag_text *out, diag_loc loc, diag_escaper *put) {
    diag_position position = diag_loc_start(loc, DIAG_UNIT_CODE_POINT);
    put(out, diag_string(position.file));
    diag_put_if_known(out, ":", position.line);
    diag_put_if_known(out, ":", position.column);
    diag_put_string(out, position.file ? ": " : "");
}

void diag_put_row(diag_text *out, const diag_detail *detail, diag_escaper *put) {
    if (detail->text.size == 0)
        return;
    put(out, diag_string("\n"));
    diag_put_position(out, detail->is_caption ? diag_nowhere() : detail->loc, put);
    diag_put_string(out, detail->lead);
    put(out, detail->text);
}

void diag_put_headline(diag_text *out, const diag_report *node, diag_loc place, diag_escaper *put) {
    if (!diag_loc_equals(node->loc, place))
        diag_put_position(out, node->loc, put);
    put(out, diag_never_empty(node->message));
}

static bool is_valid_utf8(diag_slice text) {
    while (text.size > 0)
        if (diag_take_char(&text) >= DIAG_INVALID_BYTE)
            return false;
    return true;
}

static const diag_source *edited_source(const diag_fix *fix, size_t index) {
    return diag_source_of(diag_fix_edit(fix, index)->loc);
}

static bool is_portable(const diag_fix *fix) {
    const diag_edit *edit;
    for (size_t i = 0; (edit = diag_fix_edit(fix, i)) != NULL; i++)
        if (diag_mapping_at(diag_source_of(edit->loc), edit->loc.start) ||
            !diag_is_in_file(edit->loc) || !is_valid_utf8(diag_edit_text(edit)))
            return false;
    return !fix->files || !diag_has_path_with_two_texts(fix->files);
}

const diag_fix *diag_next_portable_fix(const diag_report *report, const diag_fix *fix) {
    do
        fix = diag_next_fix_in_tree(report, fix);
    while (fix && !is_portable(fix));
    return fix;
}

bool diag_starts_file(const diag_fix *fix, size_t index) {
    return index == 0 || edited_source(fix, index - 1) != edited_source(fix, index);
}

const char *diag_confidence_name(diag_confidence confidence) {
    static const char names[][8] = {"sketch", "likely", "safe"};
    return names[confidence - DIAG_FIX_SKETCH];
}
