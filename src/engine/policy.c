/* Warning options. */
#include "engine/engine.h"

#include <diag/policy.h>

diag_severity diag_severity_of(diag_severity severity, const diag_rule *rule) {
    if (severity == 0 && rule)
        severity = rule->severity;
    return severity >= DIAG_NOTE && severity < DIAG_ERROR ? severity : DIAG_ERROR;
}

static const diag_setting *setting_named(const diag_policy *policy, const char *name) {
    return name && policy->settings.items.count > 0
               ? diag_find_name(&policy->settings, diag_string(name))
               : NULL;
}

diag_verdict diag_policy_judge(const diag_policy *policy, diag_severity severity,
                               const diag_rule *rule, diag_loc loc) {
    if (severity == DIAG_ERROR)
        return (diag_verdict){true, NULL};
    const diag_setting *settings[] = {severity == DIAG_WARNING ? &policy->warnings : NULL,
                                      rule ? setting_named(policy, rule->group) : NULL,
                                      rule ? setting_named(policy, rule->id) : NULL};
    diag_switch shown = {0, !rule || !rule->off_by_default};
    const diag_setting *latest = NULL;
    for (size_t i = 0; i < DIAG_COUNT_OF(settings); i++) {
        if (settings[i] && settings[i]->shown.set_at > shown.set_at)
            shown = settings[i]->shown;
        if (settings[i] && (!latest || settings[i]->promoted.set_at > latest->promoted.set_at))
            latest = settings[i];
    }
    return (diag_verdict){shown.is_on && !diag_is_suppressed(&policy->local, rule, loc),
                          latest && latest->promoted.is_on ? latest : NULL};
}

bool diag_rule_is_enabled(const diag_engine *engine, const diag_rule *rule, diag_loc loc) {
    return engine &&
           diag_policy_judge(&engine->policy, diag_severity_of((diag_severity)0, rule), rule, loc)
               .is_shown;
}

static diag_setting *find_or_add_setting(diag_engine *engine, diag_slice name) {
    return diag_intern(&engine->lasting, &engine->policy.settings, name, sizeof(diag_setting));
}

const diag_rule *diag_rule_at(const diag_engine *engine, size_t index) {
    if (!engine || index >= engine->policy.rules.count)
        return NULL;
    return ((const diag_rule *const *)engine->policy.rules.items)[index];
}

static bool means_every_warning(const diag_engine *engine, const char *name) {
    if (strcmp(name, "all") != 0)
        return strcmp(name, "everything") == 0;
    const diag_rule *rule;
    for (size_t i = 0; (rule = diag_rule_at(engine, i)) != NULL; i++)
        if (rule->group && strcmp(rule->group, name) == 0)
            return false;
    return true;
}

/* NULL if the option may not name this. */
static diag_setting *setting_for(diag_engine *engine, const char *option, const char *name,
                                 bool is_off) {
    if (means_every_warning(engine, name))
        return &engine->policy.warnings;
    if (*name == '\0' ||
        (engine->policy.accepts && !engine->policy.accepts(engine, option, name, is_off)))
        return NULL;
    return find_or_add_setting(engine, diag_string(name));
}

static bool skip_prefix(const char **text, const char *prefix) {
    bool is_there = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += is_there ? strlen(prefix) : 0;
    return is_there;
}

bool diag_configure(diag_engine *engine, const char *option) {
    if (!engine || !option)
        return false;
    const char *name = option;
    diag_switch value = {++engine->policy.clock, !skip_prefix(&name, "no-")};
    if (strcmp(name, "error") == 0) {
        engine->policy.warnings.promoted = value;
        return true;
    }
    bool is_about_errors = skip_prefix(&name, "error=");
    diag_setting *setting = setting_for(engine, option, name, !value.is_on);
    if (!setting)
        return false;
    if (is_about_errors)
        setting->promoted = value;
    if (!is_about_errors || value.is_on)
        setting->shown = value;
    return true;
}

void diag_policy_copy(diag_engine *into, const diag_engine *from) {
    const diag_policy *policy = &from->policy;
    into->policy.warnings = policy->warnings;
    into->policy.clock = policy->clock;
    into->policy.accepts = policy->accepts;
    /* The rules are shared. The parent only appends to them, and since the fork's array is full,
     * the fork moves it before it appends. */
    into->policy.rules =
        (diag_array){policy->rules.items, policy->rules.count, policy->rules.count};
    const diag_setting *setting;
    for (size_t i = 0; (setting = diag_name_at(&policy->settings, i)) != NULL; i++) {
        diag_setting *copy = find_or_add_setting(into, setting->name);
        if (copy)
            *copy = (diag_setting){copy->name, setting->shown, setting->promoted};
    }
}
