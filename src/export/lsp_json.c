/* Writes a report as the JSON of an LSP Diagnostic, and its fixes as CodeActions:
 *
 *     {"range":{...},"severity":1,"code":"unknown-key","message":"unknown key",
 *      "relatedInformation":[...],"data":{"codeActions":[...]}}
 */
#include "export/json.h"
#include "export/lsp.h"

const diag_consumer diag_lsp_consumer = {.put_text = diag_put_json_escaped, .is_editor = true};

/* ---- URIs and ranges ---- */

/* A name that is a URI already is written as it is, even "untitled:1", so that an editor gets back
 * the spelling that it sent. Only a file: URI with a ".", ".." or empty segment is normalised. A
 * relative name with no root is on no disk, but a URI must have a scheme, so it gets "untitled:".
 */
void diag_put_lsp_uri(diag_text *out, const char *prefix, const char *root, diag_slice name) {
    diag_path path;
    diag_find_path(&path, root, name);
    if (diag_scheme_size(name) > 0 && !(path.is_absolute && path.is_untidy)) {
        diag_put_json_string(out, prefix, name);
        return;
    }
    diag_put_string(out, prefix);
    diag_put_char(out, '"');
    if (path.is_absolute) {
        if (path.drive) /* editors differ on a drive letter's case, so keep the caller's */
            path.bytes[strlen("///")] = path.drive;
        diag_put_file_uri(out, &path);
    } else {
        DIAG_PUT(out, "untitled:");
        diag_put_percent_encoded(out, path.relative, "-._~/");
    }
    diag_put_char(out, '"');
}

/* Writes `prefix` and the URI of the file that `loc` is in. */
static void put_uri_of_loc(const diag_lsp_report *from, const char *prefix, diag_loc loc) {
    const char *file = diag_start_for(&diag_lsp_consumer, loc, DIAG_UNIT_BYTE).file;
    diag_put_lsp_uri(from->out, prefix, diag_options_for_report(from->report)->source_root,
                     diag_string(file));
}

void diag_put_lsp_version(diag_text *out, const diag_source *source) {
    if (source->has_version)
        diag_text_printf(out, ",\"version\":%ld", (long)source->version);
    else
        DIAG_PUT(out, ",\"version\":null");
}

/* Writes a Position. LSP counts from 0, and an unknown line or column also becomes 0. */
static void put_lsp_position(diag_text *out, const char *prefix, diag_position position) {
    diag_put_string(out, prefix);
    diag_put_json_number(out, "{\"line\":", position.line - (position.line > 0));
    diag_put_json_number(out, ",\"character\":", position.column - (position.column > 0));
    diag_put_char(out, '}');
}

/* Writes `prefix` and the member "range". Any unit but bytes and code points means UTF-16. */
static void put_lsp_range(const diag_lsp_report *from, const char *prefix, diag_loc loc) {
    bool is_utf16 = from->unit != DIAG_UNIT_BYTE && from->unit != DIAG_UNIT_CODE_POINT;
    diag_unit unit = is_utf16 ? DIAG_UNIT_UTF16 : from->unit;
    diag_put_string(from->out, prefix);
    put_lsp_position(from->out,
                     "\"range\":{\"start\":", diag_start_for(&diag_lsp_consumer, loc, unit));
    put_lsp_position(from->out, ",\"end\":", diag_end_for(&diag_lsp_consumer, loc, unit));
    diag_put_char(from->out, '}');
}

/* ---- The parts of a Diagnostic ---- */

/* Writes the members that come from a rule. LSP's tag 1 is "unnecessary", and 2 "deprecated". */
static void put_lsp_rule(diag_text *out, const diag_rule *rule) {
    diag_put_json_optional(out, ",\"code\":", rule->id);
    diag_put_json_url(out, ",\"codeDescription\":{\"href\":", rule->url);
    diag_put_string(out, rule->url ? "}" : "");
    if (rule->unnecessary && rule->deprecated)
        DIAG_PUT(out, ",\"tags\":[1,2]");
    else if (rule->unnecessary || rule->deprecated)
        diag_put_string(out, rule->unnecessary ? ",\"tags\":[1]" : ",\"tags\":[2]");
}

/* Starts a Diagnostic at `loc` with the report's severity, and the rule and message of `node`. The
 * caller may add to the message, and must close both the message's string and the object. */
static void open_diagnostic(const diag_lsp_report *from, const diag_report *node, diag_loc loc) {
    static const uint8_t severities[] = {[DIAG_NOTE] = 3,    [DIAG_HELP] = 4,  [DIAG_REMARK] = 3,
                                         [DIAG_WARNING] = 2, [DIAG_ERROR] = 1, [DIAG_FATAL] = 1};
    put_lsp_range(from, "{", loc);
    diag_put_json_number(from->out, ",\"severity\":", severities[from->report->severity]);
    if (node->rule)
        put_lsp_rule(from->out, node->rule);
    diag_put_json_optional(from->out, ",\"source\":", diag_options_for_report(node)->tool_name);
    DIAG_PUT(from->out, ",\"message\":\"");
    diag_put_headline(from->out, &diag_lsp_consumer, node, loc);
}

/* Returns whether a detail goes in relatedInformation. If not, it is a line of the message. */
static bool is_related_information(const diag_lsp_report *from, const diag_detail *detail) {
    return !diag_options_for_report(from->report)->lsp_notes_in_message && !detail->is_caption &&
           diag_can_open(&diag_lsp_consumer, detail->loc);
}

/* Adds a detail to the array relatedInformation, if it belongs there. */
static void add_related_information(const diag_lsp_report *from, diag_json_array *related,
                                    const diag_detail *detail) {
    if (!is_related_information(from, detail))
        return;
    diag_json_begin_item(related);
    put_uri_of_loc(from, "{\"location\":{\"uri\":", detail->loc);
    put_lsp_range(from, ",", detail->loc);
    DIAG_PUT(from->out, "},\"message\":\"");
    diag_put_string(from->out, detail->prefix);
    diag_put_json_escaped(from->out, detail->text);
    DIAG_PUT(from->out, "\"}");
}

/* Writes the report's details after open_diagnostic: first the further lines of the message, then
 * the message's closing quote, and then relatedInformation. */
static void close_message_with_details(const diag_lsp_report *from) {
    for (diag_detail detail = {0}; diag_next_detail(from->report, &detail);)
        if (!is_related_information(from, &detail))
            diag_put_detail_line(from->out, &diag_lsp_consumer, &detail);
    diag_put_char(from->out, '"');
    diag_json_array related = {from->out, ",\"relatedInformation\":", 0};
    for (diag_detail detail = {0}; diag_next_detail(from->report, &detail);)
        add_related_information(from, &related, &detail);
    diag_json_end_array(&related);
}

/* ---- Code actions ---- */

/* Writes a fix as a WorkspaceEdit. That has two forms, and only the second can name a version:
 *
 *     {"changes":{URI:[EDITS]}}
 *     {"documentChanges":[{"textDocument":{"uri":URI,"version":N},"edits":[EDITS]}]}
 */
static void put_workspace_edit(const diag_lsp_report *from, const diag_fix *fix) {
    diag_text *out = from->out;
    const diag_edit *edit;
    bool is_versioned = false;
    for (size_t i = 0; (edit = diag_fix_edit(fix, i)) != NULL; i++)
        is_versioned |= diag_source_of(edit->loc)->has_version;

    diag_put_string(out, is_versioned ? "{\"documentChanges\":[" : "{\"changes\":{");
    for (size_t i = 0; (edit = diag_fix_edit(fix, i)) != NULL; i++) {
        if (!diag_is_first_edit_in_file(fix, i)) {
            diag_put_char(out, ',');
        } else if (is_versioned) {
            diag_put_string(out, i > 0 ? "]}," : "");
            put_uri_of_loc(from, "{\"textDocument\":{\"uri\":", edit->loc);
            diag_put_lsp_version(out, diag_source_of(edit->loc));
            DIAG_PUT(out, "},\"edits\":[");
        } else {
            put_uri_of_loc(from, i > 0 ? "]," : "", edit->loc);
            DIAG_PUT(out, ":[");
        }
        put_lsp_range(from, "{", edit->loc);
        diag_put_json_string(out, ",\"newText\":", diag_edit_text(edit));
        diag_put_char(out, '}');
    }
    diag_put_string(out, is_versioned ? "]}]}" : "]}}");
}

/* Writes `prefix` and the report's fixes as an array of CodeActions, and returns their number. If
 * there are none, it writes nothing. With `names_diagnostic`, each action repeats the Diagnostic
 * that it fixes. Only the first also repeats the details: each note may have a fix, so the output
 * would otherwise grow with the square of the number of notes. */
static size_t put_code_actions(const diag_lsp_report *from, const char *prefix,
                               bool names_diagnostic) {
    diag_text *out = from->out;
    diag_json_array actions = {out, prefix, 0};
    const diag_fix *fix = NULL;
    while ((fix = diag_next_usable_fix(&diag_lsp_consumer, from->report, fix)) != NULL) {
        bool is_first = actions.count == 0;
        diag_json_begin_item(&actions);
        diag_put_json_string(out, "{\"title\":", fix->title);
        DIAG_PUT(out, ",\"kind\":\"quickfix\",\"isPreferred\":");
        diag_put_string(out, is_first && fix->confidence >= DIAG_FIX_LIKELY ? "true" : "false");
        DIAG_PUT(out, ",\"edit\":");
        put_workspace_edit(from, fix);
        if (names_diagnostic) {
            DIAG_PUT(out, ",\"diagnostics\":[");
            open_diagnostic(from, from->report, from->anchor);
            if (is_first)
                close_message_with_details(from);
            else
                diag_put_char(out, '"');
            DIAG_PUT(out, "}]");
        }
        diag_put_char(out, '}');
    }
    diag_json_end_array(&actions);
    return actions.count;
}

bool diag_lsp_code_actions(const diag_report *report, diag_unit unit, diag_writer out) {
    char buffer[1024];
    diag_text text = DIAG_TEXT_TO(out, buffer);
    diag_loc anchor = report ? diag_anchor_of(&diag_lsp_consumer, report) : diag_nowhere();
    diag_lsp_report from = {&text, report, anchor, unit};
    if (put_code_actions(&from, "", true) == 0)
        DIAG_PUT(&text, "[]");
    return diag_text_flush(&text);
}

/* ---- Whole Diagnostics ---- */

void diag_put_lsp_diagnostic(const diag_lsp_report *from) {
    open_diagnostic(from, from->report, from->anchor);
    close_message_with_details(from);
    size_t actions = put_code_actions(from, ",\"data\":{\"codeActions\":", false);
    diag_put_string(from->out, actions > 0 ? "}}" : "}");
}

void diag_put_lsp_stub(const diag_lsp_report *from, const diag_report *node, diag_loc loc) {
    open_diagnostic(from, node, loc);
    if (diag_tree_of(node)->is_withheld && !diag_tree_of(node)->is_duplicate)
        DIAG_PUT(from->out, "\\nnote: the error limit was reached, so there may be more");
    diag_put_char(from->out, '"');
    diag_json_array related = {from->out, ",\"relatedInformation\":", 0};
    diag_detail link = {.prefix = "", .text = from->report->message, .loc = from->anchor};
    if (!diag_loc_equals(loc, from->anchor))
        add_related_information(from, &related, &link);
    diag_json_end_array(&related);
    diag_put_char(from->out, '}');
}
