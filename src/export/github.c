/* The GitHub Actions output. Each report is one workflow command, which must stay on one line:
 *
 *     ::error file=a.c,line=2,endLine=2,col=5,endColumn=9,title=RULE::message%0Anote: text
 */
#include "export/flatten.h"
#include "fix/swap.h"
#include "unicode/cells.h"

/* Writes text inside a command, with the characters in `special` percent-encoded. The runner also
 * takes "##[" anywhere in a line for a command, and has no encoding for it, so that bracket is
 * spelt out as <U+005B>. */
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

/* Writes text in the message, which is the part after the second "::". */
static void put_command_message(diag_text *out, diag_slice text) {
    put_command_text(out, text, "%\r\n");
}

static const diag_consumer github_consumer = {.put_text = put_command_message};

/* Writes `prefix` and the value of a property, in which ":" and "," are special too. */
static void put_property(diag_text *out, const char *prefix, diag_slice value) {
    diag_put_string(out, prefix);
    put_command_text(out, value, "%\r\n:,");
}

/* Shortens a span that ends in a line break. Such a span ends at the start of the next line, and
 * the runner ignores the columns of a span of two lines. For CRLF the end moves to between the two
 * bytes, and is repaired to before the CR when its position is computed. */
static diag_loc without_last_line_break(diag_loc loc) {
    diag_slice text = diag_loc_real_text(loc);
    loc = diag_loc_repair(loc);
    loc.end -= diag_ends_with(text, diag_string("\n")) || diag_ends_with(text, diag_string("\r"));
    return loc;
}

/* Writes the file's path relative to `root`, or its absolute path if it is not below `root`. The
 * normal form of an absolute path is "///a", "///C:/a" or "//host/a", which are written as "/a",
 * "C:/a" and "//host/a". */
static void put_file_property(diag_text *out, const char *root, const char *name) {
    diag_path path;
    diag_find_path(&path, root, diag_string(name));
    bool is_local = diag_starts_with(path.normal, diag_string("///"));
    diag_slice absolute = diag_slice_from(path.normal, path.drive ? 3 : is_local ? 2 : 0);
    put_property(out, " file=", path.relative.size > 0 ? path.relative : absolute);
}

/* Writes the properties that are known: the anchor's file, lines and columns, and the rule's id as
 * the title. */
static void put_properties(diag_text *out, const diag_report *report, diag_loc anchor) {
    diag_position start = diag_loc_start(anchor, DIAG_UNIT_CODE_POINT);
    diag_position end = diag_loc_end(without_last_line_break(anchor), DIAG_UNIT_CODE_POINT);
    if (start.file)
        put_file_property(out, diag_options_for_report(report)->source_root, start.file);
    diag_put_if_known(out, ",line=", start.line);
    diag_put_if_known(out, ",endLine=", end.line);
    if (start.line == end.line) {
        diag_put_if_known(out, ",col=", start.column);
        diag_put_if_known(out, ",endColumn=", end.column);
    }
    if (diag_rule_id(report))
        put_property(out, start.file ? ",title=" : " title=", diag_string(report->rule->id));
}

/* Returns whether `title` has `word` on its own. "use the newer one" does not mention "new". */
static bool mentions_word(diag_slice title, diag_slice word) {
    for (size_t at = 0, end = word.size; end <= title.size; at++, end++) {
        bool starts_word = at == 0 || diag_is_one_of(title.bytes[at - 1], " '\"`(");
        bool ends_word = end == title.size || diag_is_one_of(title.bytes[end], " '\"`().,:;?!");
        if (starts_word && ends_word && diag_starts_with(diag_slice_from(title, at), word))
            return true;
    }
    return false;
}

/* Writes a fix as a line of the message, unless a help has said the same. An annotation has no
 * place for edits, so if the fix swaps one word and its title does not say which, the line names
 * the new word: "help: use the newer method: 'launch'". */
static void put_fix_line(diag_text *out, const diag_fix *fix) {
    diag_slice word = diag_swapped_word(fix);
    bool adds_word = word.size > 0 && !mentions_word(fix->title, word);
    if (!adds_word && (fix->title.size == 0 || !diag_has_own_title(fix)))
        return;
    put_command_message(out, diag_string("\nhelp: "));
    put_command_message(out, fix->title);
    if (adds_word) {
        diag_put_string(out, fix->title.size > 0 ? ": '" : "'");
        put_command_message(out, word);
        diag_put_char(out, '\'');
    }
}

/* The output's callback for each report. */
static void write_command(diag_plugin *output, const diag_report *report) {
    diag_text *out = diag_output_begin(output);
    diag_put_string(out, report->severity >= DIAG_ERROR     ? "::error"
                         : report->severity == DIAG_WARNING ? "::warning"
                                                            : "::notice");
    diag_loc anchor = diag_anchor_of(&github_consumer, report);
    put_properties(out, report, anchor);
    DIAG_PUT(out, "::");
    diag_put_headline(out, &github_consumer, report, anchor);
    for (diag_detail detail = {0}; diag_next_detail(report, &detail);)
        diag_put_detail_line(out, &github_consumer, &detail);
    for (const diag_fix *fix = NULL; (fix = diag_next_fix_in_tree(report, fix)) != NULL;)
        put_fix_line(out, fix);
    diag_put_char(out, '\n');
    diag_output_end(output);
}

bool diag_output_add_github(diag_engine *engine, diag_writer writer) {
    static const diag_plugin_class methods = {.report = write_command};
    return diag_output_add(engine, &methods, sizeof(diag_plugin), writer) != NULL;
}
