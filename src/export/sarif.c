/* The SARIF 2.1.0 output. Each result is written as soon as its report is emitted, so the tool and
 * its rules come after the results, when the document is closed:
 *
 *     {"version":"2.1.0","runs":[{"results":[ ... ],"tool":{ ... },"invocations":[ ... ]}]}
 *
 * sarif_result.c writes what is inside a result. docs/formats.md lists GitHub's limits. */
#include "export/sarif.h"

#include "base/names.h"
#include "export/json.h"
#include "policy/policy.h"

/* GitHub refuses a whole upload that passes one of these limits. */
enum { MAX_RESULTS = 25000, MAX_TAGS = 20 };

/* A rule that a result of the open document names. */
typedef struct sarif_rule {
    diag_slice id; /* its key in diag_names, which must be the first member */
    const diag_rule *rule;
    size_t index; /* in the document's array of rules */
} sarif_rule;

typedef struct sarif_output {
    diag_plugin plugin;
    size_t results;   /* how many the open document has; 0 if no document is open */
    diag_arena arena; /* holds `rules` */
    diag_names rules; /* of sarif_rule */

    /* These are about the open document, which may cover several runs. */
    bool has_failed;      /* a run had a fatal report or a failed allocation */
    bool has_hit_limit;   /* a run reached max_errors */
    bool has_foreign_uri; /* a result is at a URI that is not a file */
} sarif_output;

/* Returns the report's rule. Every result needs one, so a report with none gets a default rule that
 * is named after its severity. */
static const diag_rule *rule_for_result(const diag_report *report) {
    static const diag_rule defaults[] = {
        {.id = "error", .severity = DIAG_ERROR, .summary = "An error."},
        {.id = "warning", .severity = DIAG_WARNING, .summary = "A warning."},
        {.id = "remark", .severity = DIAG_REMARK, .summary = "A remark."},
    };
    if (diag_rule_id(report) && *report->rule->id != '\0')
        return report->rule;
    return &defaults[report->severity >= DIAG_ERROR ? 0 : report->severity == DIAG_WARNING ? 1 : 2];
}

/* Returns SARIF's name for a severity. SARIF has no level for remarks, so they are notes. */
static const char *sarif_level(diag_severity severity) {
    return severity >= DIAG_ERROR ? "error" : severity == DIAG_WARNING ? "warning" : "note";
}

/* Adds the rule to the document's rules, unless one with its id is there, and returns its entry.
 * Returns NULL if allocation fails. The result then names a rule that the document does not
 * describe, which is still valid. */
static const sarif_rule *register_rule(sarif_output *sarif, const diag_rule *rule) {
    sarif_rule *entry =
        diag_intern(&sarif->arena, &sarif->rules, diag_string(rule->id), sizeof *entry);
    if (entry && !entry->rule)
        *entry = (sarif_rule){entry->id, rule, sarif->rules.items.count - 1};
    return entry;
}

/* Writes the start of a document, up to the "[" of its results. */
static void put_document_opening(diag_text *out) {
    DIAG_PUT(
        out,
        "{\"$schema\":\"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
        "sarif-schema-2.1.0.json\",\"version\":\"2.1.0\",\"runs\":[{"
        "\"columnKind\":\"unicodeCodePoints\",\"newlineSequences\":[\"\\r\\n\",\"\\n\",\"\\r\"],"
        "\"results\":[");
}

/* The output's callback for each report. The first result also opens the document. */
static void write_result(diag_plugin *output, const diag_report *report) {
    sarif_output *sarif = (sarif_output *)output;
    const diag_rule *rule = rule_for_result(report);
    const sarif_rule *entry = register_rule(sarif, rule);
    diag_text *out = diag_output_begin(output);
    if (sarif->results++ == 0)
        put_document_opening(out);
    diag_put_json_optional(out,
                           sarif->results > 1 ? ",\n{\"ruleId\":" : "\n{\"ruleId\":", rule->id);
    if (entry)
        diag_put_json_number(out, ",\"ruleIndex\":", entry->index);
    diag_put_json_optional(out, ",\"level\":", sarif_level(report->severity));
    sarif->has_foreign_uri |= diag_is_at_foreign_uri(report);
    diag_put_sarif_result_body(out, report);
    diag_put_char(out, '}');
    diag_output_end(output);
}

/* Writes a tag for each group in a list such as "unused,all", and returns the number of tags. The
 * schema forbids equal tags, so a group is skipped if the rest of the list names it again. */
static size_t put_tags(diag_text *out, diag_slice groups) {
    diag_json_array tags = {out, ",\"properties\":{\"tags\":", 0};
    for (diag_slice group; diag_take_group(&groups, &group);) {
        if (!diag_lists_group(groups, group)) {
            diag_json_begin_item(&tags);
            diag_put_json_string(out, "", group);
        }
    }
    diag_json_end_array(&tags);
    diag_put_string(out, tags.count > 0 ? "}" : "");
    return tags.count;
}

/* Writes an entry of "rules", and returns the number of its tags. GitHub requires all three texts,
 * so a missing help falls back on the summary, and a missing summary on the id. */
static size_t put_rule_descriptor(diag_text *out, const diag_rule *rule) {
    diag_slice summary = diag_string(rule->summary ? rule->summary : rule->id);
    diag_slice help = rule->help ? diag_string(rule->help) : summary;
    diag_severity severity = diag_severity_of(rule->severity, NULL);
    diag_put_json_optional(out, "\n{\"id\":", rule->id);
    diag_put_sarif_description(out, ",\"shortDescription\":", summary);
    diag_put_sarif_description(out, ",\"fullDescription\":", help);
    diag_put_sarif_message(out, ",\"help\":", help);
    diag_put_json_url(out, ",\"helpUri\":", rule->url);
    diag_put_json_optional(out, ",\"defaultConfiguration\":{\"level\":", sarif_level(severity));
    diag_put_string(out,
                    rule->off_by_default && severity != DIAG_ERROR ? ",\"enabled\":false}" : "}");
    size_t tags = put_tags(out, diag_string(rule->group));
    diag_put_char(out, '}');
    return tags;
}

/* Frees the rules, so that the next result starts a new document. */
static void forget_document(diag_plugin *output) {
    sarif_output *sarif = (sarif_output *)output;
    diag_arena_clear(&sarif->arena);
    sarif->rules = (diag_names){0};
    sarif->results = 0;
    sarif->has_failed = sarif->has_hit_limit = sarif->has_foreign_uri = false;
}

/* Records whether the engine's current run failed or was cut short. */
static void record_how_run_ended(diag_plugin *output) {
    sarif_output *sarif = (sarif_output *)output;
    unsigned missing = diag_missing_reports(output);
    sarif->has_failed |= (missing & (DIAG_MISSING_FATAL | DIAG_MISSING_NO_MEMORY)) != 0;
    sarif->has_hit_limit |= (missing & DIAG_MISSING_AT_LIMIT) != 0;
}

/* A reset without diag_engine_finish leaves the document open. The engine is about to forget how
 * its run ended, so the document has to remember that. */
static void reset_sarif_output(diag_plugin *output) {
    if (((sarif_output *)output)->results > 0)
        record_how_run_ended(output);
}

/* Defines %SRCROOT%, the base of the relative URIs, if `root` is an absolute path. */
static void put_source_root(diag_text *out, const char *root) {
    diag_path path;
    diag_find_path(&path, root, diag_string("."));
    if (!path.is_absolute)
        return;
    DIAG_PUT(out, "\"originalUriBaseIds\":{\"%SRCROOT%\":{\"uri\":\"");
    diag_put_file_uri(out, &path);
    DIAG_PUT(out, "/\"}},\n");
}

/* Adds a warning about the run itself to toolExecutionNotifications, if `condition` holds. */
static void add_notification_if(bool condition, diag_json_array *notifications, const char *text) {
    if (!condition)
        return;
    diag_json_begin_item(notifications);
    diag_put_json_optional(notifications->out,
                           "{\"level\":\"warning\",\"message\":{\"text\":", text);
    DIAG_PUT(notifications->out, "}}");
}

/* Writes all that follows the results: the source root, the tool and its rules, and how the run
 * ended. With no results, this writes a whole empty document. */
static void close_document(diag_plugin *output) {
    sarif_output *sarif = (sarif_output *)output;
    const diag_engine_options *options = diag_options_of(output->engine);
    diag_text *out = diag_output_begin(output);
    size_t results = sarif->results;
    size_t most_tags = 0;
    sarif->results = 0; /* now, so that the next run starts a document even if the writer jumps */
    if (results == 0)
        put_document_opening(out);
    DIAG_PUT(out, "],\n");
    put_source_root(out, options->source_root);
    diag_put_json_optional(out, "\"tool\":{\"driver\":{\"name\":",
                           options->tool_name ? options->tool_name : "libdiag");
    diag_put_json_optional(out, ",\"version\":", options->tool_version);
    diag_put_json_url(out, ",\"informationUri\":", options->tool_url);
    DIAG_PUT(out, ",\"rules\":[");
    const sarif_rule *entry;
    for (size_t i = 0; (entry = diag_name_at(&sarif->rules, i)) != NULL; i++) {
        diag_put_string(out, i > 0 ? "," : "");
        most_tags = diag_max(most_tags, put_rule_descriptor(out, entry->rule));
    }
    record_how_run_ended(output);
    DIAG_PUT(out, "]}},\n\"invocations\":[{\"executionSuccessful\":");
    diag_put_string(out, sarif->has_failed ? "false" : "true");
    diag_json_array notifications = {out, ",\"toolExecutionNotifications\":", 0};
    add_notification_if(sarif->has_hit_limit, &notifications,
                        "The run was cut short at the error limit.");
    add_notification_if(results > MAX_RESULTS, &notifications,
                        "GitHub refuses a run of over 25,000 results.");
    add_notification_if(most_tags > MAX_TAGS, &notifications,
                        "GitHub refuses a rule with over 20 tags.");
    add_notification_if(sarif->has_foreign_uri, &notifications,
                        "GitHub refuses a result at a URI that is not a file.");
    diag_json_end_array(&notifications);
    DIAG_PUT(out, "}]}]}\n");
    forget_document(output);
    diag_output_end(output);
}

bool diag_output_add_sarif(diag_engine *engine, diag_writer writer) {
    static const diag_plugin_class methods = {.report = write_result,
                                              .close = close_document,
                                              .reset = reset_sarif_output,
                                              .destroy = forget_document};
    sarif_output *sarif = diag_output_add(engine, &methods, sizeof *sarif, writer);
    if (sarif)
        sarif->arena.heap = diag_output_heap(&sarif->plugin);
    return sarif != NULL;
}
