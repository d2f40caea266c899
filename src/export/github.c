/* GitHub Actions: "::error file=F,line=L::message", always on one line. */
#include "base/cells.h"
#include "engine/engine.h"
#include "export/flatten.h"

/* The characters in `special` are percent-encoded. The runner also takes "##[" anywhere in a line
 * as a command, and has no encoding for it. */
static void put_command_text(diag_text *out, diag_slice text, const char *special) {
    size_t start = 0;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.bytes[i];
        bool opens_command =
            c == '[' && i >= 2 && text.bytes[i - 1] == '#' && text.bytes[i - 2] == '#';
        if (!opens_command && (c == '\0' || !strchr(special, c)))
            continue;
        diag_put_escaped(out, (diag_slice){text.bytes + start, i - start});
        if (opens_command)
            DIAG_PUT(out, "<U+005B>");
        else
            diag_put_percent_encoded(out, (diag_slice){&c, 1}, "");
        start = i + 1;
    }
    diag_put_escaped(out, diag_slice_from(text, start));
}

static void put_command_message(diag_text *out, diag_slice text) {
    put_command_text(out, text, "%\r\n");
}

static void put_property(diag_text *out, const char *lead, diag_slice value) {
    diag_put_string(out, lead);
    put_command_text(out, value, "%\r\n:,");
}

static void put_if_known(diag_text *out, const char *lead, uint32_t number) {
    if (number > 0) {
        diag_put_string(out, lead);
        diag_put_number(out, number);
    }
}

static void put_properties(diag_text *out, const diag_report *report) {
    diag_loc anchor = diag_anchor_of(report);
    diag_position start = diag_loc_start(anchor, DIAG_UNIT_CODE_POINT);
    diag_position end = diag_loc_end(anchor, DIAG_UNIT_CODE_POINT);
    if (start.file)
        put_property(out, " file=", diag_without_dot_slash(diag_string(start.file)));
    put_if_known(out, ",line=", start.line);
    put_if_known(out, ",endLine=", end.line);
    if (start.line == end.line) {
        put_if_known(out, ",col=", start.column);
        put_if_known(out, ",endColumn=", end.column);
    }
    if (diag_rule_id(report))
        put_property(out, start.file ? ",title=" : " title=", diag_string(report->rule->id));
}

static void put_detail_row(diag_text *out, const diag_detail *detail) {
    diag_position position = diag_loc_start(detail->loc, DIAG_UNIT_CODE_POINT);
    DIAG_PUT(out, "%0A");
    if (position.file && !detail->is_caption) {
        put_command_message(out, diag_string(position.file));
        put_if_known(out, ":", position.line);
        put_if_known(out, ":", position.column);
        DIAG_PUT(out, ": ");
    }
    diag_put_string(out, detail->lead);
    put_command_message(out, detail->text);
}

static void write_command(diag_plugin *output, const diag_report *report) {
    diag_text *out = diag_output_begin(output);
    diag_put_string(out, report->severity >= DIAG_ERROR     ? "::error"
                         : report->severity == DIAG_WARNING ? "::warning"
                                                            : "::notice");
    put_properties(out, report);
    DIAG_PUT(out, "::");
    put_command_message(out, report->message);
    for (diag_detail detail = {0}; diag_next_detail(report, &detail);)
        if (detail.text.size > 0)
            put_detail_row(out, &detail);
    for (const diag_fix *fix = NULL; (fix = diag_next_fix_in_tree(report, fix)) != NULL;)
        if (fix->title.size > 0 && diag_has_own_title(fix)) /* there is no place for the edits */
            put_detail_row(out, &(diag_detail){.lead = "help: ", .text = fix->title});
    diag_put_char(out, '\n');
    diag_output_end(output);
}

bool diag_output_add_github(diag_engine *engine, diag_writer writer) {
    static const diag_plugin_class methods = {.report = write_command};
    return diag_output_add(engine, &methods, sizeof(diag_plugin), writer) != NULL;
}
