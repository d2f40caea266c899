/* Writes the message, locations and fixes of one SARIF result. The details of the report are
 * numbered from 1, and the message links to them by those numbers:
 *
 *     "message":{"text":"redefinition of 'x'\nnote: [first defined here](1)"},
 *     "relatedLocations":[{"id":1,"physicalLocation":{...},"message":{...}}],
 *     "locations":[{"physicalLocation":{...}}]
 */
#include "export/json.h"
#include "export/sarif.h"
#include "unicode/utf8.h"

/* GitHub's limits on the related locations of a result, and the characters of a description. */
enum { MAX_RELATED = 1000, MAX_DESCRIPTION = 1024 };

/* ---- Text ---- */

/* Writes text inside a JSON string, and escapes the characters in `special` as SARIF requires: a
 * brace is doubled, and any other character gets a backslash. */
static void put_with_sarif_escapes(diag_text *out, diag_slice text, const char *special) {
    for (size_t at; (at = diag_count_until(text, special)) < text.size;) {
        diag_slice c = {text.bytes + at, 1};
        diag_put_json_escaped(out, (diag_slice){text.bytes, at});
        diag_put_json_escaped(out, diag_is_one_of(*c.bytes, "{}") ? c : diag_string("\\"));
        diag_put_json_escaped(out, c);
        text = diag_slice_from(text, at + 1);
    }
    diag_put_json_escaped(out, text);
}

/* Returns the characters that need an escape in this message. In SARIF "{0}" is a placeholder and
 * "[text](1)" is a link. Viewers show a backslash that was not needed, so brackets are escaped only
 * in text that could form a link. */
static const char *special_characters_of(diag_slice text) {
    return diag_slice_find(text, diag_string("](")) != DIAG_NONE ? "{}[]\\" : "{}";
}

/* Writes text inside a SARIF message. */
static void put_sarif_text(diag_text *out, diag_slice text) {
    put_with_sarif_escapes(out, text, special_characters_of(text));
}

void diag_put_sarif_message(diag_text *out, const char *prefix, diag_slice text) {
    diag_put_string(out, prefix);
    DIAG_PUT(out, "{\"text\":\"");
    put_sarif_text(out, diag_never_empty(text));
    DIAG_PUT(out, "\"}");
}

/* Returns the longest start of `text` that has at most `limit` characters once it is escaped. A
 * character outside the BMP counts as two, in case the reader counts in UTF-16. */
static diag_slice first_characters(diag_slice text, size_t limit) {
    const char *special = special_characters_of(text);
    diag_slice rest = text;
    for (size_t count = 0; rest.size > 0;) {
        size_t size = text.size - rest.size;
        bool is_escaped = diag_is_one_of(*rest.bytes, special);
        count += diag_take_char(&rest) > 0xFFFF || is_escaped ? 2 : 1;
        if (count > limit)
            return (diag_slice){text.bytes, size};
    }
    return text;
}

void diag_put_sarif_description(diag_text *out, const char *prefix, diag_slice text) {
    if (first_characters(text, MAX_DESCRIPTION).size == text.size) {
        diag_put_sarif_message(out, prefix, text);
        return;
    }
    diag_put_string(out, prefix);
    DIAG_PUT(out, "{\"text\":\"");
    put_sarif_text(out, first_characters(text, MAX_DESCRIPTION - strlen("...")));
    DIAG_PUT(out, "...\"}");
}

/* ---- Locations ---- */

/* Writes the member "artifactLocation". A file below `root` gets a URI relative to %SRCROOT%, any
 * other path gets a file: URI, and a URI with another scheme stays as it is. */
static void put_artifact_location(diag_text *out, const char *root, diag_slice name) {
    diag_path path;
    diag_find_path(&path, root, name);
    bool is_relative = path.relative.size > 0 && !diag_is_foreign_uri(name);
    DIAG_PUT(out, "\"artifactLocation\":{\"uri\":\"");
    if (is_relative)
        diag_put_percent_encoded(out, path.relative, "-._~/");
    else if (path.is_absolute)
        diag_put_file_uri(out, &path);
    else
        diag_put_percent_encoded(out, name, DIAG_URI_PUNCTUATION);
    diag_put_string(out, is_relative ? "\",\"uriBaseId\":\"%SRCROOT%\"}" : "\"}");
}

/* Writes `prefix` and a region, but leaves the object open for more members. GitHub needs a line,
 * so an unknown line becomes line 1. */
static void open_region(diag_text *out, const char *prefix, diag_loc loc) {
    diag_position start = diag_loc_start(loc, DIAG_UNIT_CODE_POINT);
    diag_position end = diag_loc_end(loc, DIAG_UNIT_CODE_POINT);
    diag_put_string(out, prefix);
    diag_put_json_number(out, "{\"startLine\":", diag_max(start.line, 1));
    if (start.column > 0) {
        diag_put_json_number(out, ",\"startColumn\":", start.column);
        diag_put_json_number(out, ",\"endLine\":", end.line);
        diag_put_json_number(out, ",\"endColumn\":", end.column);
    }
}

/* Writes the member "physicalLocation". GitHub refuses a whole upload if one result has no
 * location, so a location that is nowhere becomes ".", the project's folder. */
static void put_physical_location(diag_text *out, const char *root, diag_loc loc) {
    const char *file = diag_loc_start(loc, DIAG_UNIT_BYTE).file;
    DIAG_PUT(out, "\"physicalLocation\":{");
    put_artifact_location(out, root, diag_string(file ? file : "."));
    open_region(out, ",\"region\":", loc);
    DIAG_PUT(out, "}}");
}

/* An iteration over a result's details, which numbers them. Start with all zeroes. */
typedef struct sarif_walk {
    diag_detail detail;
    size_t id;          /* the number of `detail`, from 1 */
    diag_slice caption; /* the text of the report's own label, once the iteration has passed it */
} sarif_walk;

/* Moves to the next detail, and returns false after the last. The first caption is set aside and
 * gets no number, because it becomes the message of the result's own location. */
static bool next_numbered_detail(const diag_report *report, sarif_walk *walk) {
    while (diag_next_detail(report, &walk->detail)) {
        if (!walk->detail.is_caption || walk->caption.size > 0) {
            walk->id++;
            return true;
        }
        walk->caption = walk->detail.text;
    }
    return false;
}

/* Returns whether the current detail is written as an annotation, which is a further region of the
 * result's file. That is used for the labels in that file that are past GitHub's limit on related
 * locations. */
static bool is_annotation(const sarif_walk *walk, diag_loc anchor) {
    return walk->id > MAX_RELATED && *walk->detail.prefix == '\0' && diag_source_of(anchor) &&
           diag_loc_start(walk->detail.loc, DIAG_UNIT_BYTE).file ==
               diag_loc_start(anchor, DIAG_UNIT_BYTE).file;
}

/* Writes the member "message". GitHub shows only the message and what it links to, so each note,
 * help and cause is a line of it: a link if it has a related location in a file, and plain text
 * otherwise. A label is a line only if it is neither such a location nor an annotation. */
static void put_result_message(diag_text *out, const diag_consumer *consumer,
                               const diag_report *report, diag_loc anchor) {
    DIAG_PUT(out, ",\"message\":{\"text\":\"");
    diag_put_headline(out, consumer, report, anchor);
    for (sarif_walk walk = {0}; next_numbered_detail(report, &walk);) {
        const diag_detail *detail = &walk.detail;
        bool is_linkable = walk.id <= MAX_RELATED && diag_can_open(consumer, detail->loc);
        if (!is_linkable && !is_annotation(&walk, anchor)) {
            diag_put_detail_line(out, consumer, detail);
        } else if (*detail->prefix != '\0' && detail->text.size > 0) {
            DIAG_PUT(out, "\\n");
            diag_put_string(out, detail->prefix);
            diag_put_char(out, '[');
            put_with_sarif_escapes(out, detail->text, "{}[]\\");
            diag_put_json_number(out, "](", walk.id);
            diag_put_char(out, ')');
        }
    }
    DIAG_PUT(out, "\"}");
}

/* Closes a location or a region. If `text` is not empty, it first adds `prefix` and `text` as the
 * object's message. */
static void close_with_message(diag_text *out, const char *prefix, diag_slice text) {
    if (text.size > 0) {
        DIAG_PUT(out, ",\"message\":{\"text\":\"");
        diag_put_string(out, prefix);
        put_sarif_text(out, text);
        DIAG_PUT(out, "\"}");
    }
    diag_put_char(out, '}');
}

/* Writes "relatedLocations" for the first MAX_RELATED details, and then "locations" with the anchor
 * and its annotations. A detail that the consumer cannot open is placed at the anchor. The schema
 * forbids equal items, so each has its id. */
static void put_result_locations(diag_text *out, const diag_consumer *consumer,
                                 const diag_report *report, diag_loc anchor) {
    const char *root = diag_options_for_report(report)->source_root;
    diag_json_array related = {out, ",\"relatedLocations\":", 0};
    diag_json_array annotations = {out, ",\"annotations\":", 0};
    sarif_walk walk = {0};
    const diag_detail *detail = &walk.detail;
    while (walk.id < MAX_RELATED && next_numbered_detail(report, &walk)) {
        diag_json_begin_item(&related);
        diag_put_json_number(out, "{\"id\":", walk.id);
        diag_put_char(out, ',');
        put_physical_location(out, root,
                              diag_can_open(consumer, detail->loc) ? detail->loc : anchor);
        close_with_message(out, detail->prefix, detail->text);
    }
    diag_json_end_array(&related);
    DIAG_PUT(out, ",\"locations\":[{");
    put_physical_location(out, root, anchor);
    while (next_numbered_detail(report, &walk)) {
        if (!is_annotation(&walk, anchor))
            continue;
        diag_json_begin_item(&annotations);
        open_region(out, "", detail->loc);
        diag_put_json_number(out, ",\"properties\":{\"id\":", walk.id);
        diag_put_char(out, '}');
        close_with_message(out, "", detail->text);
    }
    diag_json_end_array(&annotations);
    close_with_message(out, "", walk.caption);
    diag_put_char(out, ']');
}

/* ---- Fixes, and the whole result ---- */

/* Writes a fix, with one entry of "artifactChanges" for each file that it edits. `rank` is the
 * fix's place among the result's fixes, from 1. It also keeps two equal fixes distinct, as the
 * schema requires. */
static void put_sarif_fix(diag_text *out, const diag_fix *fix, size_t rank) {
    diag_put_sarif_message(out, "{\"description\":", fix->title);
    diag_put_json_optional(
        out, ",\"properties\":{\"confidence\":", diag_confidence_name(fix->confidence));
    diag_put_json_number(out, ",\"rank\":", rank);
    const diag_edit *edit;
    for (size_t i = 0; (edit = diag_fix_edit(fix, i)) != NULL; i++) {
        if (diag_is_first_edit_in_file(fix, i)) {
            diag_put_string(out, i == 0 ? "},\"artifactChanges\":[{" : "]},{");
            put_artifact_location(out, diag_options_for_report(fix->report)->source_root,
                                  diag_source_of(edit->loc)->name);
        }
        diag_put_string(out, diag_is_first_edit_in_file(fix, i) ? ",\"replacements\":[" : ",");
        open_region(out, "{\"deletedRegion\":", edit->loc);
        diag_put_json_string(out, "},\"insertedContent\":{\"text\":", diag_edit_text(edit));
        DIAG_PUT(out, "}}");
    }
    DIAG_PUT(out, "]}]}");
}

/* GitHub refuses a whole upload if any location has a URI that is not a file. So a note at such a
 * URI becomes a line of the message, and a fix there is left out. Only a report that is itself at
 * such a URI keeps them, since other viewers can open it; sarif.c then adds a notification. */
static const diag_consumer *consumer_for_result(const diag_report *report) {
    static const diag_consumer any_uri = {.put_text = put_sarif_text};
    static const diag_consumer files_only = {.put_text = put_sarif_text, .needs_local_files = true};
    return diag_is_at_foreign_uri(report) ? &any_uri : &files_only;
}

bool diag_is_at_foreign_uri(const diag_report *report) {
    return diag_is_in_file(report->loc) &&
           diag_is_foreign_uri(diag_string(diag_loc_start(report->loc, DIAG_UNIT_BYTE).file));
}

void diag_put_sarif_result_body(diag_text *out, const diag_report *report) {
    const diag_consumer *consumer = consumer_for_result(report);
    diag_loc anchor = diag_anchor_of(consumer, report);
    put_result_message(out, consumer, report, anchor);
    put_result_locations(out, consumer, report, anchor);
    diag_json_array fixes = {out, ",\"fixes\":", 0};
    for (const diag_fix *fix = NULL; (fix = diag_next_usable_fix(consumer, report, fix)) != NULL;) {
        diag_json_begin_item(&fixes);
        put_sarif_fix(out, fix, fixes.count);
    }
    diag_json_end_array(&fixes);
}
