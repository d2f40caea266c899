/* Warning options: the switches that each one sets, and what those make of a report. */
#include "engine/engine.h"

/* Each name has these switches. */
typedef enum switch_kind { SHOWN, PROMOTED } switch_kind;

/* The names of the switches that are not about one rule or group. A weak switch yields to any that
 * names the rule, as -Werror does in gcc and clang. */
#define EVERY_WARNING "-every warning"
#define EVERY_WARNING_WEAKLY "-every warning, weakly"
#define NO_WARNING "-w"
#define SYSTEM_HEADERS "system-headers"

typedef struct option_switch {
    uint64_t set_at; /* on the clock of its settings; 0: never */
    bool is_on;
    diag_slice name;
} option_switch;

/* The map has one number for a switch: twice the time, and one more if it is on. */
static bool set_switch(diag_arena *arena, diag_settings *settings, const char *name,
                       switch_kind kind, bool is_on) {
    diag_map_entry entry = {{diag_hash_slice(0, diag_string(name)), kind},
                            .number = 2 * ++settings->clock + is_on};
    return diag_map_put(arena, &settings->switches, entry, kind);
}

/* ---- Judging a report ---- */

/* The options that hold at a place. */
typedef struct in_force {
    const diag_settings *given, *pragmas;
} in_force;

static option_switch read_switch(in_force options, diag_slice name, switch_kind kind) {
    diag_map_key key = {diag_hash_slice(0, name), kind};
    const diag_map_entry *entry = diag_map_floor(&options.pragmas->switches, key);
    if (!entry || entry->key.position != kind)
        entry = diag_map_floor(&options.given->switches, key);
    uint64_t number = entry && entry->key.position == kind ? entry->number : 0;
    return (option_switch){number / 2, number % 2 == 1, name};
}

static option_switch later_switch(option_switch a, option_switch b) {
    return b.set_at > a.set_at ? b : a;
}

static option_switch deciding_switch(in_force options, diag_severity severity,
                                     const diag_rule *rule, switch_kind kind) {
    option_switch named = {0, false, diag_string("")};
    for (diag_slice groups = diag_string(rule ? rule->group : NULL), group;
         diag_take_group(&groups, &group);)
        named = later_switch(named, read_switch(options, group, kind));
    if (rule && rule->id)
        named = later_switch(named, read_switch(options, diag_string(rule->id), kind));
    if (severity != DIAG_WARNING)
        return named;
    option_switch general = read_switch(options, diag_string(EVERY_WARNING), kind);
    if (named.set_at > general.set_at)
        return named;
    general = later_switch(general, read_switch(options, diag_string(EVERY_WARNING_WEAKLY), kind));
    return (option_switch){general.set_at, general.is_on, diag_string("")};
}

static bool is_warning_silenced(in_force options, const diag_rule *rule, diag_loc loc) {
    if (read_switch(options, diag_string(NO_WARNING), SHOWN).is_on)
        return true;
    return diag_is_system(diag_source_of(loc)) && !(rule && rule->shown_in_system) &&
           !read_switch(options, diag_string(SYSTEM_HEADERS), SHOWN).is_on;
}

diag_severity diag_severity_of(diag_severity severity, const diag_rule *rule) {
    if (severity == 0 && rule)
        severity = rule->severity;
    return severity >= DIAG_NOTE && severity < DIAG_ERROR ? severity : DIAG_ERROR;
}

diag_verdict diag_policy_judge(const diag_policy *policy, diag_severity severity,
                               const diag_rule *rule, diag_loc loc) {
    if (severity == DIAG_ERROR)
        return (diag_verdict){.is_shown = true};
    in_force options = {&policy->settings, &diag_pragmas_at(policy, loc)->settings};
    option_switch shown = deciding_switch(options, severity, rule, SHOWN);
    bool is_on = shown.set_at > 0 ? shown.is_on : !rule || !rule->off_by_default;
    if (!is_on || (severity == DIAG_WARNING && is_warning_silenced(options, rule, loc)) ||
        diag_is_suppressed(policy, rule, loc))
        return (diag_verdict){.is_shown = false};
    option_switch promoted = deciding_switch(options, severity, rule, PROMOTED);
    return (diag_verdict){true, promoted.is_on, promoted.set_at > policy->settings.clock,
                          promoted.name};
}

bool diag_rule_is_enabled(const diag_engine *engine, const diag_rule *rule, diag_loc loc) {
    return engine &&
           diag_policy_judge(&engine->policy, diag_severity_of((diag_severity)0, rule), rule, loc)
               .is_shown;
}

/* ---- Taking an option ---- */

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
        if (diag_lists_group(diag_string(rule->group), diag_string(name)))
            return false;
    return true;
}

/* The name of the switches that the option sets, or NULL if it is refused. */
static const char *switch_name(diag_engine *engine, const diag_option *option) {
    if (means_every_warning(engine, option->name))
        return option->is_flag && option->is_on ? EVERY_WARNING_WEAKLY : EVERY_WARNING;
    bool is_for_other_tool = option->is_flag && strcspn(option->text, ",") == 1; /* -Wl,-rpath */
    if (*option->name == '\0' || is_for_other_tool ||
        (engine->policy.accepts && !engine->policy.accepts(engine, option)))
        return NULL;
    return option->name;
}

static bool skip_prefix(const char **text, const char *prefix) {
    bool is_there = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += is_there ? strlen(prefix) : 0;
    return is_there;
}

/* `loc` is nowhere unless it is a pragma. */
static bool take_option(diag_engine *engine, diag_arena *arena, diag_settings *settings,
                        const char *text, diag_loc loc) {
    if (strcmp(text, NO_WARNING) == 0)
        return set_switch(arena, settings, NO_WARNING, SHOWN, true);
    diag_option option = {.text = text, .loc = loc};
    option.is_flag = skip_prefix(&option.text, "-W");
    if (option.is_flag && *option.text == '\0') /* the old spelling of -Wextra */
        option.text = "extra";
    option.name = option.text;
    option.is_on = !skip_prefix(&option.name, "no-");
    if (strcmp(option.name, "error") == 0)
        return set_switch(arena, settings, option.is_flag ? EVERY_WARNING_WEAKLY : EVERY_WARNING,
                          PROMOTED, option.is_on);
    bool is_about_errors = skip_prefix(&option.name, "error=");
    const char *name = switch_name(engine, &option);
    if (!name)
        return false;
    bool is_warning_pragma = diag_source_of(loc) && option.is_flag && option.is_on;
    if ((is_about_errors || is_warning_pragma) &&
        !set_switch(arena, settings, name, PROMOTED, is_about_errors && option.is_on))
        return false;
    return (is_about_errors && !option.is_on) ||
           set_switch(arena, settings, name, SHOWN, option.is_on);
}

bool diag_configure(diag_engine *engine, const char *option) {
    return engine && option &&
           take_option(engine, &engine->lasting, &engine->policy.settings, option, diag_nowhere());
}

bool diag_configure_at(diag_engine *engine, diag_loc from, const char *option) {
    if (!engine || !option || !diag_source_of(from))
        return false;
    diag_pragmas pragmas = *diag_pragmas_at(&engine->policy, from);
    pragmas.settings.switches = diag_map_snapshot(&pragmas.settings.switches);
    return take_option(engine, &engine->run_arena, &pragmas.settings, option, from) &&
           diag_set_pragmas(engine, from, pragmas);
}
