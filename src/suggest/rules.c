/* Registered rules, and what the engine says of an option that names none of them. */
#include "engine/engine.h"
#include "suggest/search.h"

#include <diag/policy.h>

static const diag_rule unknown_option = {
    .id = "unknown-warning-option",
    .severity = DIAG_WARNING,
    .summary = "A warning option names no rule, or tries to switch off an error.",
};

/* The library's own rules and groups, which a host cannot register. */
static const char *const own_names[] = {"unknown-warning-option", "patterns", "pattern-applied",
                                        "pattern-missed"};

static bool is_named(const diag_rule *rule, const char *name) {
    return (rule->id && strcmp(rule->id, name) == 0) ||
           (rule->group && strcmp(rule->group, name) == 0);
}

static void report_unknown(diag_engine *engine, const char *option, const char *name) {
    static const char *const built_in[] = {"error", "all", "everything"};
    diag_search search;
    diag_search_begin(&search, name, strlen(name), false);
    diag_search_array(&search, built_in, DIAG_COUNT_OF(built_in), sizeof *built_in);
    const diag_rule *rule;
    for (size_t i = 0; (rule = diag_rule_at(engine, i)) != NULL; i++) {
        diag_search_offer(&search, diag_string(rule->id));
        diag_search_offer(&search, diag_string(rule->group));
    }
    diag_report *report = diag_report_begin(engine, &unknown_option, diag_nowhere(),
                                            "unknown warning option '-W%s'", option);
    if (search.best.name.bytes)
        diag_help(report, "did you mean '-W%.*s%s'?", (int)(name - option), option,
                  search.best.name.bytes);
    diag_emit(report);
}

static bool accepts_name(diag_engine *engine, const char *option, const char *name, bool is_off) {
    bool names_an_error = false;
    const diag_rule *rule;
    for (size_t i = 0; (rule = diag_rule_at(engine, i)) != NULL; i++) {
        if (!is_named(rule, name))
            continue;
        if (!is_off || diag_severity_of(rule->severity, NULL) != DIAG_ERROR)
            return true;
        names_an_error = true;
    }
    for (size_t i = 0; i < DIAG_COUNT_OF(own_names); i++)
        if (strcmp(name, own_names[i]) == 0)
            return true;
    if (names_an_error)
        diag_emit(diag_report_begin(engine, &unknown_option, diag_nowhere(),
                                    "'-W%s' has no effect: '%s' is always an error", option, name));
    else
        report_unknown(engine, option, name);
    return false;
}

bool diag_register_rules(diag_engine *engine, const diag_rule *const *rules, size_t count) {
    if (!engine)
        return false;
    for (size_t i = 0; rules && i < count; i++) {
        if (!rules[i])
            continue;
        const diag_rule **slot =
            diag_arena_push(&engine->lasting, &engine->policy.rules, sizeof(diag_rule *));
        if (!slot)
            return false;
        *slot = rules[i];
    }
    engine->policy.accepts = accepts_name;
    return true;
}
