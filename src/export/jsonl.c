/* The JSON Lines output, which writes each report as one object on one line:
 *
 *     {"version":1,"severity":"error","message":"unknown key","location":{...},"notes":[...]}
 *
 * docs/formats.md defines version 1. Tools store this output, so members may be added, but none may
 * change. */
#include "export/flatten.h"
#include "export/json.h"
#include "source/lines.h"

/* Writes one end of a location. `offset` is NULL in a source with no text; if the line is unknown
 * as well, there is nothing to write. */
static void put_json_position(diag_text *out, const char *prefix, diag_position position,
                              const uint32_t *offset) {
    if (position.line == 0 && !offset)
        return;
    diag_put_string(out, prefix);
    diag_put_json_number(out, "{\"line\":", position.line);
    diag_put_json_number(out, ",\"column\":", position.column);
    if (offset)
        diag_put_json_number(out, ",\"offset\":", *offset);
    diag_put_char(out, '}');
}

/* Writes the member "location", unless `loc` is nowhere. In remapped text "file" is the name to
 * show, so "source" is added to name the text that the offsets count in. */
static void put_location(diag_text *out, diag_loc loc) {
    const diag_source *source = diag_source_of(loc);
    if (!source)
        return;
    loc = diag_loc_repair(loc);
    diag_position start = diag_loc_start(loc, DIAG_UNIT_CODE_POINT);
    diag_put_json_optional(out, ",\"location\":{\"file\":", start.file);
    if (diag_mapping_at(source, loc.start))
        diag_put_json_optional(out, ",\"source\":", source->name.bytes);
    put_json_position(out, ",\"start\":", start, source->has_text ? &loc.start : NULL);
    put_json_position(out, ",\"end\":", diag_loc_end(loc, DIAG_UNIT_CODE_POINT),
                      source->has_text ? &loc.end : NULL);
    diag_put_char(out, '}');
}

/* Writes the member "rule", if there is a rule with an id. */
static void put_rule_object(diag_text *out, const diag_rule *rule) {
    if (!rule || !rule->id)
        return;
    diag_put_json_optional(out, ",\"rule\":{\"id\":", rule->id);
    diag_put_json_optional(out, ",\"group\":", rule->group);
    diag_put_json_optional(out, ",\"summary\":", rule->summary);
    diag_put_json_optional(out, ",\"url\":", rule->url);
    diag_put_json_optional(out, ",\"help\":", rule->help);
    diag_put_string(out, rule->unnecessary ? ",\"unnecessary\":true" : "");
    diag_put_string(out, rule->deprecated ? ",\"deprecated\":true" : "");
    diag_put_char(out, '}');
}

/* Writes the member "labels". A label at the node's own location is marked as primary. */
static void put_labels(diag_text *out, const diag_report *node) {
    diag_json_array labels = {out, ",\"labels\":", 0};
    const diag_label_info *label;
    while ((label = diag_report_label(node, labels.count)) != NULL) {
        diag_json_begin_item(&labels);
        diag_put_json_string(out, "{\"message\":", (diag_slice){label->text, label->size});
        put_location(out, label->loc);
        diag_put_string(out, diag_loc_equals(label->loc, node->loc) ? ",\"primary\":true}" : "}");
    }
    diag_json_end_array(&labels);
}

/* Writes a fix with its edits. A fix that can be read always has at least one edit. */
static void put_fix_object(diag_text *out, const diag_fix *fix) {
    diag_json_array edits = {out, ",\"edits\":", 0};
    diag_put_json_string(out, "{\"title\":", fix->title);
    diag_put_json_optional(out, ",\"confidence\":", diag_confidence_name(fix->confidence));
    for (const diag_edit *edit; (edit = diag_fix_edit(fix, edits.count)) != NULL;) {
        diag_json_begin_item(&edits);
        diag_put_json_string(out, "{\"text\":", diag_edit_text(edit));
        put_location(out, edit->loc);
        diag_put_char(out, '}');
    }
    DIAG_PUT(out, "]}");
}

/* Writes the node's named values as members, such as "typed":"prot","allowed":["host","port"]. The
 * items of a list are consecutive values with one name. */
static void put_values(diag_text *out, const diag_report *node) {
    bool is_in_list = false;
    for (const diag_value *value = node->values; value; value = value->next) {
        if (!is_in_list) {
            diag_put_json_optional(out, ",", value->name);
            diag_put_string(out, value->kind == DIAG_LIST_ITEM ? ":[" : ":");
        }
        if (value->kind == DIAG_NUMBER_VALUE)
            diag_put(out, value->text);
        else
            diag_put_json_string(out, "", value->text);
        is_in_list = value->next && strcmp(value->next->name, value->name) == 0;
        if (value->kind == DIAG_LIST_ITEM)
            diag_put_char(out, is_in_list ? ',' : ']');
    }
}

/* Writes the members that a report and its notes have in common. */
static void put_node_members(diag_text *out, const diag_report *node) {
    diag_put_json_string(out, ",\"message\":", node->message);
    put_rule_object(out, node->rule);
    put_location(out, node->loc);
    put_labels(out, node);
    diag_json_array fixes = {out, ",\"fixes\":", 0};
    for (const diag_fix *fix = NULL; (fix = diag_report_next_fix(node, fix)) != NULL;) {
        diag_json_begin_item(&fixes);
        put_fix_object(out, fix);
    }
    diag_json_end_array(&fixes);
    if (diag_report_omitted(node) > 0)
        diag_put_json_number(out, ",\"omitted\":", diag_report_omitted(node));
    put_values(out, node);
}

/* Writes every node below the report as one flat array, in which each node has a "depth". With
 * nested objects, a long chain of causes could overflow the stack of the reader's parser. */
static void put_notes(diag_text *out, const diag_report *report) {
    static const char roles[][9] = {"note",    "help",     "cause",  "via",
                                    "context", "mismatch", "include"};
    diag_json_array notes = {out, ",\"notes\":", 0};
    size_t depth = 0;
    const diag_report *next = report;
    while ((next = diag_next_with_depth(report, next, &depth)) != NULL) {
        diag_json_begin_item(&notes);
        diag_put_json_optional(out, "{\"role\":", roles[next->role - DIAG_ROLE_NOTE]);
        diag_put_json_number(out, ",\"depth\":", depth);
        put_node_members(out, next);
        diag_put_char(out, '}');
    }
    diag_json_end_array(&notes);
}

/* The output's callback for each report. */
static void write_json_line(diag_plugin *output, const diag_report *report) {
    diag_text *out = diag_output_begin(output);
    diag_put_json_optional(out, "{\"version\":1,\"severity\":",
                           report->severity == DIAG_FATAL ? "fatal"
                                                          : diag_severity_name(report->severity));
    diag_put_string(out, diag_report_is_promoted(report) ? ",\"promoted\":true" : "");
    put_node_members(out, report);
    put_notes(out, report);
    DIAG_PUT(out, "}\n");
    diag_output_end(output);
}

bool diag_output_add_json(diag_engine *engine, diag_writer writer) {
    static const diag_plugin_class methods = {.report = write_json_line};
    return diag_output_add(engine, &methods, sizeof(diag_plugin), writer) != NULL;
}
