/* GitHub Actions: "::error file=F,line=L::message", always on one line. */
#include "unicode/cells.h"
#include "export/flatten.h"

/* The characters in `special` are percent-encoded. The runner also takes "##[" anywhere in a line
 * as a command, and has no encoding for it. */
static void put_command_text(diag_text *out, diag_slice text, const char *special) {
    size_t start = 0;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.bytes[i];
        bool opens_command =
            c == '[' && i >= 2 && text.bytes[i - 1] == '#' && text.bytes[i - 2] == '#';
        if (!opens_command && !diag_is_one_of(c, special))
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

/* The runner drops the columns of a span that ends on another line, if only at its start. */
static diag_loc without_last_line_break(diag_loc loc) {
    diag_slice text = diag_loc_text(loc);
    loc = diag_loc_repair(loc);
    loc.end -= diag_ends_with(text, diag_string("\n")) || diag_ends_with(text, diag_string("\r"));
    return loc;
}

static void put_file_property(diag_text *out, const char *root, const char *name) {
    diag_path path;
    diag_find_path(&path, root, diag_string(name));
    bool is_local = diag_starts_with(path.normal, diag_string("///"));
    diag_slice absolute = diag_slice_from(path.normal, path.drive ? 3 : is_local ? 2 : 0);
    put_property(out, " file=", path.relative.size > 0 ? path.relative : absolute);
}

static void put_properties(diag_text *out, const diag_report *report, diag_loc anchor) {
    diag_position start = diag_loc_start(anchor, DIAG_UNIT_CODE_POINT);
    diag_position end = diag_loc_end(without_last_line_break(anchor), DIAG_UNIT_CODE_POINT);
    if (start.file)
        put_file_property(out, diag_options_of(report)->source_root, start.file);
    diag_put_if_known(out, ",line=", start.line);
    diag_put_if_known(out, ",endLine=", end.line);
    if (start.line == end.line) {
        diag_put_if_known(out, ",col=", start.column);
        diag_put_if_known(out, ",endColumn=", end.column);
    }
    if (diag_rule_id(report))
        put_property(out, start.file ? ",title=" : " title=", diag_string(report->rule->id));
}

static void write_command(diag_plugin *output, const diag_report *report) {
    diag_text *out = diag_output_begin(output);
    diag_put_string(out, report->severity >= DIAG_ERROR     ? "::error"
                         : report->severity == DIAG_WARNING ? "::warning"
                                                            : "::notice");
    diag_loc anchor = diag_anchor_of(report);
    put_properties(out, report, anchor);
    DIAG_PUT(out, "::");
    diag_put_headline(out, report, anchor, put_command_message);
    for (diag_detail detail = {0}; diag_next_detail(report, &detail);)
        diag_put_row(out, &detail, put_command_message);
    for (const diag_fix *fix = NULL; (fix = diag_next_fix_in_tree(report, fix)) != NULL;)
        if (diag_has_own_title(fix)) /* there is no place for the edits */
            diag_put_row(out, &(diag_detail){.lead = "help: ", .text = fix->title},
                         put_command_message);
    diag_put_char(out, '\n');
    diag_output_end(output);
}

bool diag_output_add_github(diag_engine *engine, diag_writer writer) {
    static const diag_plugin_class methods = {.report = write_command};
    return diag_output_add(engine, &methods, sizeof(diag_plugin), writer) != NULL;
}
