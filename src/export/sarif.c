/* SARIF 2.1.0. Results are streamed, so the tool and its rules come after them. */
#include "export/flatten.h"
#include "export/json.h"

/* GitHub refuses a whole upload that passes one of these. */
enum { MAX_RELATED = 1000, MAX_RESULTS = 25000, MAX_TAGS = 20 };

typedef struct sarif_rule {
    diag_slice id; /* first, for diag_names */
    const diag_rule *rule;
    size_t index; /* in the document's array of rules */
} sarif_rule;

typedef struct sarif_output {
    diag_plugin plugin;
    size_t results;                 /* written into the open document */
    diag_arena arena;               /* holds `rules` */
    diag_names rules;               /* of sarif_rule: those that the results name */
    bool has_failed, has_hit_limit; /* in a run that the open document covers */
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

/* Doubles the braces in `special`, and puts a backslash before its other characters. */
static void put_sarif_escaped(diag_text *out, diag_slice text, const char *special) {
    for (size_t at; (at = diag_run_without(text, special)) < text.size;) {
        diag_slice c = {text.bytes + at, 1};
        diag_put_json_part(out, (diag_slice){text.bytes, at});
        diag_put_json_part(out, diag_is_one_of(*c.bytes, "{}") ? c : diag_string("\\"));
        diag_put_json_part(out, c);
        text = diag_slice_from(text, at + 1);
    }
    diag_put_json_part(out, text);
}

/* Braces are placeholders, and "[text](1)" is a link. Brackets are escaped only in text that could
 * end one, since viewers show the backslashes elsewhere. */
static void put_sarif_text(diag_text *out, diag_slice text) {
    bool may_link = diag_slice_find(text, diag_string("](")) != DIAG_NONE;
    put_sarif_escaped(out, text, may_link ? "{}[]\\" : "{}");
}

static void put_sarif_message(diag_text *out, const char *key, const char *lead, diag_slice text) {
    diag_put_string(out, key);
    DIAG_PUT(out, "{\"text\":\"");
    diag_put_string(out, lead);
    put_sarif_text(out, diag_never_empty(text));
    DIAG_PUT(out, "\"}");
}

static void put_artifact(diag_text *out, const char *root, diag_slice name) {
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

/* GitHub needs a line, so an unknown one is the first. Leaves the object open. */
static void open_region(diag_text *out, const char *key, diag_loc loc) {
    diag_position start = diag_loc_start(loc, DIAG_UNIT_CODE_POINT);
    diag_position end = diag_loc_end(loc, DIAG_UNIT_CODE_POINT);
    diag_put_string(out, key);
    diag_put_json_number(out, "{\"startLine\":", diag_max(start.line, 1));
    if (start.column > 0) {
        diag_put_json_number(out, ",\"startColumn\":", start.column);
        diag_put_json_number(out, ",\"endLine\":", end.line);
        diag_put_json_number(out, ",\"endColumn\":", end.column);
    }
}

/* GitHub refuses a whole upload if one result has no location, so "nowhere" is the project. */
static void put_physical_location(diag_text *out, const char *root, diag_loc loc) {
    const char *file = diag_loc_start(loc, DIAG_UNIT_BYTE).file;
    DIAG_PUT(out, "\"physicalLocation\":{");
    put_artifact(out, root, diag_string(file ? file : "."));
    open_region(out, ",\"region\":", loc);
    DIAG_PUT(out, "}}");
}

/* A walk through a result's details. The first caption goes with the result's own location. The
 * others are numbered, and as many as GitHub takes are related locations. */
typedef struct sarif_walk {
    diag_detail detail;
    size_t id;
    diag_slice caption;
} sarif_walk;

static bool next_numbered(const diag_report *report, sarif_walk *walk) {
    while (diag_next_detail(report, &walk->detail)) {
        if (!walk->detail.is_caption || walk->caption.size > 0) {
            walk->id++;
            return true;
        }
        walk->caption = walk->detail.text;
    }
    return false;
}

/* A label that cannot be a related location is an annotation, if it is in the result's file. */
static bool is_annotation(const sarif_walk *walk, diag_loc anchor) {
    return walk->id > MAX_RELATED && *walk->detail.lead == '\0' && diag_source_of(anchor) &&
           diag_loc_start(walk->detail.loc, DIAG_UNIT_BYTE).file ==
               diag_loc_start(anchor, DIAG_UNIT_BYTE).file;
}

/* GitHub shows nothing but the message and what it links to. A label is left out if the result has
 * another place for it. */
static void put_result_message(diag_text *out, const diag_report *report, diag_loc anchor) {
    DIAG_PUT(out, ",\"message\":{\"text\":\"");
    diag_put_headline(out, report, anchor, put_sarif_text);
    for (sarif_walk walk = {0}; next_numbered(report, &walk);) {
        const diag_detail *detail = &walk.detail;
        bool is_linkable = walk.id <= MAX_RELATED && diag_is_in_file(detail->loc);
        if (!is_linkable && !is_annotation(&walk, anchor)) {
            diag_put_row(out, detail, put_sarif_text);
        } else if (*detail->lead != '\0' && detail->text.size > 0) {
            DIAG_PUT(out, "\\n");
            diag_put_string(out, detail->lead);
            diag_put_char(out, '[');
            put_sarif_escaped(out, detail->text, "{}[]\\");
            diag_put_json_number(out, "](", walk.id);
            diag_put_char(out, ')');
        }
    }
    DIAG_PUT(out, "\"}");
}

static void close_with_message(diag_text *out, const char *lead, diag_slice text) {
    if (text.size > 0)
        put_sarif_message(out, ",\"message\":", lead, text);
    diag_put_char(out, '}');
}

/* The ids keep two equal details distinct, as the schema demands. */
static void put_locations(diag_text *out, const diag_report *report, diag_loc anchor) {
    const char *root = diag_options_of(report)->source_root;
    diag_json_list related = {out, ",\"relatedLocations\":", 0};
    diag_json_list annotations = {out, ",\"annotations\":", 0};
    sarif_walk walk = {0};
    const diag_detail *detail = &walk.detail;
    while (walk.id < MAX_RELATED && next_numbered(report, &walk)) {
        diag_json_item(&related);
        diag_put_json_number(out, "{\"id\":", walk.id);
        diag_put_char(out, ',');
        put_physical_location(out, root, diag_is_in_file(detail->loc) ? detail->loc : anchor);
        close_with_message(out, detail->lead, detail->text);
    }
    diag_json_end(&related);
    DIAG_PUT(out, ",\"locations\":[{");
    put_physical_location(out, root, anchor);
    while (next_numbered(report, &walk)) {
        if (!is_annotation(&walk, anchor))
            continue;
        diag_json_item(&annotations);
        open_region(out, "", detail->loc);
        diag_put_json_number(out, ",\"properties\":{\"id\":", walk.id);
        diag_put_char(out, '}');
        close_with_message(out, "", detail->text);
    }
    diag_json_end(&annotations);
    close_with_message(out, "", walk.caption);
    diag_put_char(out, ']');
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
            put_artifact(out, diag_options_of(fix->report)->source_root,
                         diag_source_of(edit->loc)->name);
        }
        diag_put_string(out, diag_starts_file(fix, i) ? ",\"replacements\":[" : ",");
        open_region(out, "{\"deletedRegion\":", edit->loc);
        diag_put_json_string(out, "},\"insertedContent\":{\"text\":", diag_edit_text(edit));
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
    diag_loc anchor = diag_anchor_of(report);
    put_result_message(out, report, anchor);
    put_locations(out, report, anchor);
    diag_json_list fixes = {out, ",\"fixes\":", 0};
    for (const diag_fix *fix = NULL; (fix = diag_next_portable_fix(report, fix)) != NULL;) {
        diag_json_item(&fixes);
        put_sarif_fix(out, fix, fixes.count);
    }
    diag_json_end(&fixes);
    diag_put_char(out, '}');
    diag_output_end(output);
}

/* One for each group. The schema forbids a repeat, so only a group's last mention counts. Returns
 * how many there were. */
static size_t put_tags(diag_text *out, diag_slice groups) {
    diag_json_list tags = {out, ",\"properties\":{\"tags\":", 0};
    for (diag_slice group; diag_take_group(&groups, &group);) {
        if (!diag_lists_group(groups, group)) {
            diag_json_item(&tags);
            diag_put_json_string(out, "", group);
        }
    }
    diag_json_end(&tags);
    diag_put_string(out, tags.count > 0 ? "}" : "");
    return tags.count;
}

/* GitHub wants all three texts, so each falls back on the one before. Returns the number of tags.
 */
static size_t put_descriptor(diag_text *out, const diag_rule *rule) {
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
    size_t tags = put_tags(out, diag_string(rule->group));
    diag_put_char(out, '}');
    return tags;
}

static void forget_document(diag_plugin *output) {
    sarif_output *sarif = (sarif_output *)output;
    diag_arena_clear(&sarif->arena);
    sarif->rules = (diag_names){0};
    sarif->results = 0;
    sarif->has_failed = sarif->has_hit_limit = false;
}

/* A document may cover several runs, and a reset forgets how one ended. */
static void note_how_run_ended(diag_plugin *output) {
    sarif_output *sarif = (sarif_output *)output;
    const diag_engine *engine = output->engine;
    size_t limit = engine->options.max_errors;
    sarif->has_failed |= engine->run.counts[DIAG_FATAL] > 0 || engine->heap.failed;
    sarif->has_hit_limit |= limit > 0 && engine->run.counts[DIAG_ERROR] >= limit;
}

static void leave_run(diag_plugin *output) {
    if (((sarif_output *)output)->results > 0)
        note_how_run_ended(output);
}

static void put_root(diag_text *out, const char *root) {
    diag_path path;
    diag_find_path(&path, root, diag_string("."));
    if (!path.is_absolute)
        return;
    DIAG_PUT(out, "\"originalUriBaseIds\":{\"%SRCROOT%\":{\"uri\":\"");
    diag_put_file_uri(out, &path);
    DIAG_PUT(out, "/\"}},\n");
}

static void notify_if(bool is_so, diag_json_list *notifications, const char *text) {
    if (!is_so)
        return;
    diag_json_item(notifications);
    diag_put_json_field(notifications->out, "{\"level\":\"warning\",\"message\":{\"text\":", text);
    DIAG_PUT(notifications->out, "}}");
}

static void close_document(diag_plugin *output) {
    sarif_output *sarif = (sarif_output *)output;
    const diag_engine_options *options = &output->engine->options;
    diag_text *out = diag_output_begin(output);
    size_t results = sarif->results;
    size_t most_tags = 0;
    sarif->results = 0; /* now, so that the next run starts a document even if the writer jumps */
    if (results == 0)
        put_opening(out);
    DIAG_PUT(out, "],\n");
    put_root(out, options->source_root);
    diag_put_json_field(out, "\"tool\":{\"driver\":{\"name\":",
                        options->tool_name ? options->tool_name : "libdiag");
    diag_put_json_field(out, ",\"version\":", options->tool_version);
    diag_put_json_url(out, ",\"informationUri\":", options->tool_url);
    DIAG_PUT(out, ",\"rules\":[");
    const sarif_rule *entry;
    for (size_t i = 0; (entry = diag_name_at(&sarif->rules, i)) != NULL; i++) {
        diag_put_string(out, i > 0 ? "," : "");
        most_tags = diag_max(most_tags, put_descriptor(out, entry->rule));
    }
    note_how_run_ended(output);
    DIAG_PUT(out, "]}},\n\"invocations\":[{\"executionSuccessful\":");
    diag_put_string(out, sarif->has_failed ? "false" : "true");
    diag_json_list notifications = {out, ",\"toolExecutionNotifications\":", 0};
    notify_if(sarif->has_hit_limit, &notifications, "The run was cut short at the error limit.");
    notify_if(results > MAX_RESULTS, &notifications,
              "GitHub refuses a run of over 25,000 results.");
    notify_if(most_tags > MAX_TAGS, &notifications, "GitHub refuses a rule with over 20 tags.");
    diag_json_end(&notifications);
    DIAG_PUT(out, "}]}]}\n");
    forget_document(output);
    diag_output_end(output);
}

bool diag_output_add_sarif(diag_engine *engine, diag_writer writer) {
    static const diag_plugin_class methods = {.report = write_result,
                                              .close = close_document,
                                              .reset = leave_run,
                                              .destroy = forget_document};
    sarif_output *sarif = diag_output_add(engine, &methods, sizeof *sarif, writer);
    if (sarif)
        sarif->arena.heap = &engine->heap;
    return sarif != NULL;
}
