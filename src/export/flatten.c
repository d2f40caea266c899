/* The locations, details, message lines and fixes that SARIF, LSP and GitHub take from a report.
 * flatten.h explains the terms. */
#include "export/flatten.h"

#include "source/lines.h"
#include "unicode/utf8.h"

/* ---- Locations ---- */

/* Returns whether `loc` is in a document that the consumer, an editor, has open. A language server
 * marks those by giving them a version. */
static bool is_in_open_document(const diag_consumer *consumer, diag_loc loc) {
    const diag_source *source = diag_text_source_of(loc);
    return consumer->is_editor && source && source->has_version &&
           source->kind != DIAG_SOURCE_VIRTUAL && diag_is_file_name(source->name);
}

/* Returns the position of `offset` in the source's own text, ignoring any remapping. */
static diag_position unmapped_position(const diag_source *source, uint32_t offset, diag_unit unit) {
    diag_line line = diag_line_at(source, offset);
    return (diag_position){source->name.bytes, line.number,
                           diag_column_at(source, line, offset, unit)};
}

diag_position diag_start_for(const diag_consumer *consumer, diag_loc loc, diag_unit unit) {
    if (is_in_open_document(consumer, loc))
        return unmapped_position(diag_source_of(loc), diag_loc_repair(loc).start, unit);
    return diag_loc_start(loc, unit);
}

diag_position diag_end_for(const diag_consumer *consumer, diag_loc loc, diag_unit unit) {
    if (is_in_open_document(consumer, loc))
        return unmapped_position(diag_source_of(loc), diag_loc_repair(loc).end, unit);
    return diag_loc_end(loc, unit);
}

bool diag_can_open(const diag_consumer *consumer, diag_loc loc) {
    if (!is_in_open_document(consumer, loc) && !diag_is_in_file(loc))
        return false;
    return !consumer->needs_local_files ||
           !diag_is_foreign_uri(diag_string(diag_start_for(consumer, loc, DIAG_UNIT_BYTE).file));
}

diag_loc diag_anchor_of(const diag_consumer *consumer, const diag_report *report) {
    for (diag_loc loc = report->loc; diag_source_of(loc); loc = diag_source_of(loc)->includer)
        if (diag_can_open(consumer, loc))
            return loc;
    for (diag_detail detail = {0}; diag_next_detail(report, &detail);)
        if (diag_can_open(consumer, detail.loc))
            return detail.loc;
    return diag_nowhere();
}

/* ---- Details ---- */

/* Each node gives its labels, and then the iteration moves to the next node and gives its message.
 * Where the middle of a long chain of macros or frames was left out, one extra note counts it. */
bool diag_next_detail(const diag_report *report, diag_detail *detail) {
    const diag_report *node = detail->node ? detail->node : report;
    const diag_label_info *label = diag_report_label(node, detail->next_label);
    if (label) {
        bool is_caption = node == report && diag_loc_equals(label->loc, report->loc);
        *detail = (diag_detail){.prefix = "",
                                .text = {label->text, label->size},
                                .loc = label->loc,
                                .is_caption = is_caption,
                                .node = node,
                                .next_label = detail->next_label + 1};
        return true;
    }
    const diag_report *next = diag_report_next(report, node);
    if (!next)
        return false;
    bool has_counted_omitted = *detail->omitted_text != '\0';
    if (next->omitted_before > 0 && !has_counted_omitted) {
        *detail = (diag_detail){.prefix = "note: ", .node = node, .next_label = detail->next_label};
        (void)snprintf(detail->omitted_text, sizeof detail->omitted_text, "%zu more not shown",
                       next->omitted_before);
        detail->text = diag_string(detail->omitted_text);
        return true;
    }
    const char *prefix = next->role == DIAG_ROLE_CAUSE  ? DIAG_CAUSED_BY ": "
                         : next->role == DIAG_ROLE_HELP ? "help: "
                                                        : "note: ";
    *detail =
        (diag_detail){.prefix = prefix, .text = next->message, .loc = next->loc, .node = next};
    return true;
}

/* ---- Messages ---- */

void diag_put_if_known(diag_text *out, const char *prefix, uint32_t number) {
    if (number > 0) {
        diag_put_string(out, prefix);
        diag_put_number(out, number);
    }
}

/* Writes "a.c:1:2: ", or nothing if `loc` is nowhere. */
static void put_position_prefix(diag_text *out, const diag_consumer *consumer, diag_loc loc) {
    diag_position position = diag_start_for(consumer, loc, DIAG_UNIT_CODE_POINT);
    if (!position.file)
        return;
    consumer->put_text(out, diag_string(position.file));
    diag_put_if_known(out, ":", position.line);
    diag_put_if_known(out, ":", position.column);
    DIAG_PUT(out, ": ");
}

void diag_put_headline(diag_text *out, const diag_consumer *consumer, const diag_report *node,
                       diag_loc shown_at) {
    if (!diag_loc_equals(node->loc, shown_at))
        put_position_prefix(out, consumer, node->loc);
    consumer->put_text(out, diag_never_empty(node->message));
}

void diag_put_detail_line(diag_text *out, const diag_consumer *consumer,
                          const diag_detail *detail) {
    if (detail->text.size == 0)
        return;
    consumer->put_text(out, diag_string("\n"));
    if (!detail->is_caption)
        put_position_prefix(out, consumer, detail->loc);
    diag_put_string(out, detail->prefix);
    consumer->put_text(out, detail->text);
}

/* ---- Fixes ---- */

static bool is_valid_utf8(diag_slice text) {
    while (text.size > 0)
        if (diag_take_char(&text) >= DIAG_INVALID_BYTE)
            return false;
    return true;
}

/* Returns whether the consumer could apply the fix correctly. It could not if an edit is in a file
 * that it cannot open, or has a remapped position, which belongs to another text, or inserts bytes
 * that JSON cannot carry. Nor could it if the fix edits two different texts with one path, because
 * those edits may overlap in the file. */
static bool is_usable_fix(const diag_consumer *consumer, const diag_fix *fix) {
    const diag_edit *edit;
    for (size_t i = 0; (edit = diag_fix_edit(fix, i)) != NULL; i++) {
        bool is_remapped = !is_in_open_document(consumer, edit->loc) &&
                           diag_mapping_at(diag_source_of(edit->loc), edit->loc.start);
        if (is_remapped || !diag_can_open(consumer, edit->loc) ||
            !is_valid_utf8(diag_edit_text(edit)))
            return false;
    }
    return !fix->files || !diag_has_path_with_two_texts(fix->files);
}

const diag_fix *diag_next_usable_fix(const diag_consumer *consumer, const diag_report *report,
                                     const diag_fix *fix) {
    do
        fix = diag_next_fix_in_tree(report, fix);
    while (fix && !is_usable_fix(consumer, fix));
    return fix;
}

bool diag_is_first_edit_in_file(const diag_fix *fix, size_t index) {
    return index == 0 || diag_source_of(diag_fix_edit(fix, index - 1)->loc) !=
                             diag_source_of(diag_fix_edit(fix, index)->loc);
}

const char *diag_confidence_name(diag_confidence confidence) {
    static const char names[][8] = {"sketch", "likely", "safe"};
    return names[confidence - DIAG_FIX_SKETCH];
}
