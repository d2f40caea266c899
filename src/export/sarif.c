/* SARIF 2.1.0. Results are streamed, so the tool and its rules come after them. */
#include "engine/engine.h"
#include "export/flatten.h"
#include "export/json.h"

typedef struct sarif_rule {
    diag_slice id; /* first, for diag_names */
    const diag_rule *rule;
    size_t index; /* in the document's array of rules */
} sarif_rule;

typedef struct sarif_output {
    diag_plugin plugin;
    size_t results;   /* written into the open document */
    diag_arena arena; /* holds `rules` */
    diag_names rules; /* of sarif_rule: those that the results name */
} sarif_output;

/* Every result needs a rule. */
static const diag_rule *rule_or_stand_in(const diag_report *report) {
    static const diag_rule stand_ins[] = {
        {.id = "error", .severity = DIAG_ERROR, .summary = "An error."},
        {.id = "warning", .severity = DIAG_WARNING, .summary = "A warning."},
        {.id = "remark", .severity = DIAG_REMARK, .summary = "A remark."},
    };
    if (diag_rule_id(report) && *report->rule->id != '\0')
        return report->rule;
    return &stand_ins[(report->severity < DIAG_ERROR) + (report->severity < DIAG_WARNING)];
}

static const char *level_of(diag_severity severity) {
    return severity >= DIAG_ERROR ? "error" : severity == DIAG_WARNING ? "warning" : "note";
}

/* Braces are placeholders, and "[text](1)" is a link. Brackets are escaped only in a message that
 * could hold one, since viewers show the backslashes elsewhere. */
static void put_sarif_message(diag_text *out, const char *key, const char *lead, diag_slice text) {
    const char *special = diag_slice_find(text, diag_string("](")) != DIAG_NONE ? "{}[]\\" : "{}";
    diag_put_string(out, key);
    DIAG_PUT(out, "{\"text\":\"");
    diag_put_string(out, text.size == 0 && *lead == '\0' ? DIAG_NO_MESSAGE : lead);
    size_t start = 0;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.bytes[i];
        if (c == '\0' || !strchr(special, c))
            continue;
        diag_put_json_part(out, (diag_slice){text.bytes + start, i - start});
        diag_put_json_part(out, (diag_slice){c == '{' || c == '}' ? &c : "\\", 1});
        start = i;
    }
    diag_put_json_part(out, diag_slice_from(text, start));
    DIAG_PUT(out, "\"}");
}

static void put_artifact(diag_text *out, const char *file) {
    DIAG_PUT(out, "\"artifactLocation\":{\"uri\":");
    bool is_absolute = diag_put_json_uri(out, diag_string(file), DIAG_FOR_SARIF);
    diag_put_string(out, is_absolute ? "}" : ",\"uriBaseId\":\"%SRCROOT%\"}");
}

/* GitHub needs a line, so an unknown one is the first. */
static void put_region(diag_text *out, const char *key, diag_loc loc) {
    diag_position start = diag_loc_start(loc, DIAG_UNIT_CODE_POINT);
    diag_position end = diag_loc_end(loc, DIAG_UNIT_CODE_POINT);
    diag_put_string(out, key);
    diag_put_json_number(out, "{\"startLine\":", diag_max(start.line, 1));
    if (start.column > 0) {
        diag_put_json_number(out, ",\"startColumn\":", start.column);
        diag_put_json_number(out, ",\"endLine\":", end.line);
        diag_put_json_number(out, ",\"endColumn\":", end.column);
    }
    diag_put_char(out, '}');
}

/* GitHub refuses a whole upload if one result has no location, so "nowhere" is the project. */
static void put_physical_location(diag_text *out, diag_loc loc) {
    const char *file = diag_loc_start(loc, DIAG_UNIT_BYTE).file;
    DIAG_PUT(out, "\"physicalLocation\":{");
    put_artifact(out, file ? file : ".");
    put_region(out, ",\"region\":", loc);
    diag_put_char(out, '}');
}

/* The first caption goes with the result's location; all other details are related ones. */
static void put_locations(diag_text *out, const diag_report *report) {
    diag_loc anchor = diag_anchor_of(report);
    diag_json_list related = {out, ",\"relatedLocations\":", 0};
    diag_slice caption = diag_string("");
    for (diag_detail detail = {0}; diag_next_detail(report, &detail);) {
        if (detail.is_caption && caption.size == 0) {
            caption = detail.text;
            continue;
        }
        diag_json_item(&related);
        diag_put_json_number(out, "{\"id\":", related.count);
        diag_put_char(out, ',');
        put_physical_location(out, diag_source_of(detail.loc) ? detail.loc : anchor);
        if (detail.text.size > 0)
            put_sarif_message(out, ",\"message\":", detail.lead, detail.text);
        diag_put_char(out, '}');
    }
    diag_json_end(&related);
    DIAG_PUT(out, ",\"locations\":[{");
    put_physical_location(out, anchor);
    if (caption.size > 0)
        put_sarif_message(out, ",\"message\":", "", caption);
    DIAG_PUT(out, "}]");
}

/* The rank also keeps two equal fixes distinct, as the schema demands. */
static void put_sarif_fix(diag_text *out, const diag_fix *fix, size_t rank) {
    put_sarif_message(out, "{\"description\":", "", fix->title);
    diag_put_json_field(out,
                        ",\"properties\":{\"confidence\":", diag_confidence_name(fix->confidence));
    diag_put_json_number(out, ",\"rank\":", rank);
    const diag_edit *edit;
    for (size_t i = 0; (edit = diag_fix_edit(fix, i)) != NULL; i++) {
        if (diag_starts_file(fix, i)) {
            diag_put_string(out, i == 0 ? "},\"artifactChanges\":[{" : "]},{");
            put_artifact(out, diag_source_of(edit->loc)->name.bytes);
        }
        diag_put_string(out, diag_starts_file(fix, i) ? ",\"replacements\":[" : ",");
        put_region(out, "{\"deletedRegion\":", edit->loc);
        DIAG_PUT(out, ",\"insertedContent\":{\"text\":");
        diag_put_json_string(out, (diag_slice){edit->text, edit->size});
        DIAG_PUT(out, "}}");
    }
    DIAG_PUT(out, "]}]}");
}

/* NULL if there is no memory: the result then names a rule that is not described. */
static const sarif_rule *note_rule(sarif_output *sarif, const diag_rule *rule) {
    sarif_rule *entry =
        diag_intern(&sarif->arena, &sarif->rules, diag_string(rule->id), sizeof *entry);
    if (entry && !entry->rule)
        *entry = (sarif_rule){entry->id, rule, sarif->rules.items.count - 1};
    return entry;
}

static void put_opening(diag_text *out) {
    DIAG_PUT(
        out,
        "{\"$schema\":\"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
        "sarif-schema-2.1.0.json\",\"version\":\"2.1.0\",\"runs\":[{"
        "\"columnKind\":\"unicodeCodePoints\",\"newlineSequences\":[\"\\r\\n\",\"\\n\",\"\\r\"],"
        "\"results\":[");
}

static void write_result(diag_plugin *output, const diag_report *report) {
    sarif_output *sarif = (sarif_output *)output;
    const diag_rule *rule = rule_or_stand_in(report);
    const sarif_rule *entry = note_rule(sarif, rule);
    diag_text *out = diag_output_begin(output);
    if (sarif->results++ == 0)
        put_opening(out);
    diag_put_json_field(out, sarif->results > 1 ? ",\n{\"ruleId\":" : "\n{\"ruleId\":", rule->id);
    if (entry)
        diag_put_json_number(out, ",\"ruleIndex\":", entry->index);
    diag_put_json_field(out, ",\"level\":", level_of(report->severity));
    put_sarif_message(out, ",\"message\":", "", report->message);
    put_locations(out, report);
    diag_json_list fixes = {out, ",\"fixes\":", 0};
    for (const diag_fix *fix = NULL; (fix = diag_next_portable_fix(report, fix)) != NULL;) {
        diag_json_item(&fixes);
        put_sarif_fix(out, fix, fixes.count);
    }
    diag_json_end(&fixes);
    diag_put_char(out, '}');
    diag_output_end(output);
}

/* One for each group. The schema forbids a repeat, so only a group's last mention counts. */
static void put_tags(diag_text *out, diag_slice groups) {
    diag_json_list tags = {out, ",\"properties\":{\"tags\":", 0};
    for (diag_slice group; diag_take_group(&groups, &group);) {
        if (!diag_lists_group(groups, group)) {
            diag_json_item(&tags);
            diag_put_json_string(out, group);
        }
    }
    diag_json_end(&tags);
    diag_put_string(out, tags.count > 0 ? "}" : "");
}

/* GitHub wants all three texts, so each falls back on the one before. */
static void put_descriptor(diag_text *out, const diag_rule *rule) {
    diag_slice summary = diag_string(rule->summary ? rule->summary : rule->id);
    diag_slice help = rule->help ? diag_string(rule->help) : summary;
    diag_severity severity = diag_severity_of(rule->severity, NULL);
    diag_put_json_field(out, "\n{\"id\":", rule->id);
    put_sarif_message(out, ",\"shortDescription\":", "", summary);
    put_sarif_message(out, ",\"fullDescription\":", "", help);
    put_sarif_message(out, ",\"help\":", "", help);
    diag_put_json_url(out, ",\"helpUri\":", rule->url);
    diag_put_json_field(out, ",\"defaultConfiguration\":{\"level\":", level_of(severity));
    diag_put_string(out,
                    rule->off_by_default && severity != DIAG_ERROR ? ",\"enabled\":false}" : "}");
    put_tags(out, diag_string(rule->group));
    diag_put_char(out, '}');
}

static void forget_document(diag_plugin *output) {
    sarif_output *sarif = (sarif_output *)output;
    diag_arena_clear(&sarif->arena);
    sarif->rules = (diag_names){0};
    sarif->results = 0;
}

static void close_document(diag_plugin *output) {
    sarif_output *sarif = (sarif_output *)output;
    const diag_engine *engine = output->engine;
    diag_text *out = diag_output_begin(output);
    bool is_open = sarif->results > 0;
    sarif->results = 0; /* now, so that the next run starts a document even if the writer jumps */
    if (!is_open)
        put_opening(out);
    diag_put_json_field(out, "],\n\"tool\":{\"driver\":{\"name\":",
                        engine->options.tool_name ? engine->options.tool_name : "libdiag");
    diag_put_json_field(out, ",\"version\":", engine->options.tool_version);
    DIAG_PUT(out, ",\"rules\":[");
    const sarif_rule *entry;
    for (size_t i = 0; (entry = diag_name_at(&sarif->rules, i)) != NULL; i++) {
        diag_put_string(out, i > 0 ? "," : "");
        put_descriptor(out, entry->rule);
    }
    DIAG_PUT(out, "]}},\n\"invocations\":[{\"executionSuccessful\":");
    diag_put_string(out,
                    engine->run.counts[DIAG_FATAL] == 0 && !engine->heap.failed ? "true" : "false");
    DIAG_PUT(out, "}]}]}\n");
    forget_document(output);
    diag_output_end(output);
}

bool diag_output_add_sarif(diag_engine *engine, diag_writer writer) {
    static const diag_plugin_class methods = {
        .report = write_result, .close = close_document, .destroy = forget_document};
    sarif_output *sarif = diag_output_add(engine, &methods, sizeof *sarif, writer);
    if (sarif)
        sarif->arena.heap = &engine->heap;
    return sarif != NULL;
}
