#include "export/flatten.h"

#include "base/utf8.h"
#include "diag/lines.h"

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
            (diag_detail){node,       detail->next_label + 1,
                          "",         {label->text, label->size},
                          label->loc, node == report && diag_loc_equals(label->loc, report->loc)};
        return true;
    }
    node = diag_report_next(report, node);
    if (node)
        *detail = (diag_detail){node, 0, lead_of(node), node->message, node->loc, false};
    return node != NULL;
}

diag_loc diag_anchor_of(const diag_report *report) {
    diag_loc anchor = report->loc;
    for (diag_detail detail = {0}; !diag_source_of(anchor) && diag_next_detail(report, &detail);)
        anchor = detail.loc;
    return anchor;
}

static bool is_valid_utf8(diag_slice text) {
    for (; text.size > 0; text = diag_slice_from(text, diag_decode(text).size))
        if (diag_decode(text).code >= DIAG_INVALID_BYTE)
            return false;
    return true;
}

static const diag_source *edited_source(const diag_fix *fix, size_t index) {
    return diag_source_of(diag_fix_edit(fix, index)->loc);
}

static bool follows_namesake(const diag_fix *fix, size_t index) {
    return index > 0 && diag_starts_file(fix, index) &&
           diag_slice_equals(edited_source(fix, index - 1)->name, edited_source(fix, index)->name);
}

static bool is_portable(const diag_fix *fix) {
    const diag_edit *edit;
    for (size_t i = 0; (edit = diag_fix_edit(fix, i)) != NULL; i++)
        if (diag_mapping_at(diag_source_of(edit->loc), edit->loc.start) ||
            follows_namesake(fix, i) || !is_valid_utf8((diag_slice){edit->text, edit->size}))
            return false;
    return true;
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
