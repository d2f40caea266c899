/* Warning options: the switches that each one sets, and what those make of a report. */
#include "engine/engine.h"

/* The names of the switches that are not about one rule or group. A weak switch yields to any that
 * names the rule, as -Werror does in gcc and clang. */
#define EVERY_WARNING "-every warning"
#define EVERY_WARNING_WEAKLY "-every warning, weakly"
#define NO_WARNING "-w"
#define SYSTEM_HEADERS "system-headers"

/* ---- Judging a report ---- */

/* The options that hold at a place. */
typedef struct in_force {
    const diag_settings *given, *pragmas;
} in_force;

typedef struct named_switch {
    diag_switch value;
    diag_slice name;
} named_switch;

static named_switch later_switch(named_switch a, named_switch b) {
    return b.value.set_at > a.value.set_at ? b : a;
}

static named_switch read_switch(in_force options, diag_slice name, diag_switch_kind kind) {
    if (!options.given->switches.root && !options.pragmas->switches.root)
        return (named_switch){{0, false}, name};
    uint64_t hash = diag_switch_name(name);
    return later_switch((named_switch){diag_read_switch(options.given, hash, kind), name},
                        (named_switch){diag_read_switch(options.pragmas, hash, kind), name});
}

/* The latest switch that names the rule decides, unless the one for every warning is later still.
 * The weak one counts only where no named switch decides. */
static named_switch deciding_switch(in_force options, diag_severity severity, const diag_rule *rule,
                                    diag_switch_kind kind) {
    named_switch named = {{0, false}, diag_string("")};
    for (diag_slice groups = diag_string(rule ? rule->group : NULL), group;
         diag_take_group(&groups, &group);)
        named = later_switch(named, read_switch(options, group, kind));
    if (rule && rule->id)
        named = later_switch(named, read_switch(options, diag_string(rule->id), kind));
    if (severity != DIAG_WARNING)
        return named;
    named_switch general = read_switch(options, diag_string(EVERY_WARNING), kind);
    if (named.value.set_at > general.value.set_at)
        return named;
    general = later_switch(general, read_switch(options, diag_string(EVERY_WARNING_WEAKLY), kind));
    return (named_switch){general.value, diag_string("")};
}

static bool is_warning_silenced(in_force options, const diag_rule *rule, diag_loc loc) {
    if (read_switch(options, diag_string(NO_WARNING), DIAG_SHOWN).value.is_on)
        return true;
    return diag_is_system(diag_source_of(loc)) && !(rule && rule->shown_in_system) &&
           !read_switch(options, diag_string(SYSTEM_HEADERS), DIAG_SHOWN).value.is_on;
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
    diag_switch shown = deciding_switch(options, severity, rule, DIAG_SHOWN).value;
    bool is_on = shown.set_at > 0 ? shown.is_on : !rule || !rule->off_by_default;
    if (!is_on || (severity == DIAG_WARNING && is_warning_silenced(options, rule, loc)) ||
        diag_is_suppressed(policy, rule, loc))
        return (diag_verdict){.is_shown = false};
    named_switch promoted = deciding_switch(options, severity, rule, DIAG_PROMOTED);
    return (diag_verdict){true, promoted.value.is_on,
                          promoted.value.set_at > policy->settings.clock, promoted.name};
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

static bool means_every_warning(const diag_engine *engine, diag_slice name) {
    if (!diag_slice_is(name, "all"))
        return diag_slice_is(name, "everything");
    const diag_rule *rule;
    for (size_t i = 0; (rule = diag_rule_at(engine, i)) != NULL; i++)
        if (diag_lists_group(diag_string(rule->group), name))
            return false;
    return true;
}

/* The name of the switches that the option sets; empty if it is refused. */
static diag_slice switch_name(diag_engine *engine, const diag_option *option) {
    if (means_every_warning(engine, option->name))
        return diag_string(option->is_flag && option->is_on ? EVERY_WARNING_WEAKLY : EVERY_WARNING);
    bool is_for_other_tool =
        option->is_flag && diag_run_without(option->text, ",") == 1; /* -Wl,x */
    if (option->name.size == 0 || is_for_other_tool ||
        (engine->policy.accepts && !engine->policy.accepts(engine, option)))
        return diag_string("");
    return option->name;
}

static bool apply_change(diag_engine *engine, diag_loc loc, diag_switch_change change) {
    return diag_source_of(loc)
               ? diag_add_pragma(engine, loc, change)
               : diag_change_switches(&engine->lasting, &engine->policy.settings, change);
}

static bool set_switch(diag_engine *engine, diag_loc loc, const char *name, diag_switch_kind kind,
                       bool to) {
    diag_switch_change change = {.name = diag_switch_name(diag_string(name))};
    change.sets[kind] = true;
    change.to[kind] = to;
    return apply_change(engine, loc, change);
}

bool diag_take_named_option(diag_engine *engine, const diag_option *option) {
    diag_slice name = switch_name(engine, option);
    bool is_warning_pragma = diag_source_of(option->loc) && option->is_flag && option->is_on;
    diag_switch_change change = {.name = diag_switch_name(name)};
    change.sets[DIAG_SHOWN] = option->is_on || !option->is_about_errors;
    change.to[DIAG_SHOWN] = option->is_on;
    change.sets[DIAG_PROMOTED] = option->is_about_errors || is_warning_pragma;
    change.to[DIAG_PROMOTED] = option->is_about_errors && option->is_on;
    return name.size > 0 && apply_change(engine, option->loc, change);
}

/* `loc` is nowhere unless it is a pragma. */
static bool take_option(diag_engine *engine, diag_loc loc, const char *text) {
    if (strcmp(text, NO_WARNING) == 0)
        return set_switch(engine, loc, NO_WARNING, DIAG_SHOWN, true);
    diag_option option = {.text = diag_string(text), .loc = loc};
    option.is_flag = diag_take_prefix(&option.text, "-W");
    if (option.is_flag && option.text.size == 0) /* the old spelling of -Wextra */
        option.text = diag_string("extra");
    option.name = option.text;
    option.is_on = !diag_take_prefix(&option.name, "no-");
    if (diag_slice_is(option.name, "error"))
        return set_switch(engine, loc, option.is_flag ? EVERY_WARNING_WEAKLY : EVERY_WARNING,
                          DIAG_PROMOTED, option.is_on);
    option.is_about_errors = diag_take_prefix(&option.name, "error=");
    return diag_take_named_option(engine, &option);
}

bool diag_configure(diag_engine *engine, const char *option) {
    return engine && option && take_option(engine, diag_nowhere(), option);
}

bool diag_configure_at(diag_engine *engine, diag_loc from, const char *option) {
    return engine && option && diag_source_of(from) && take_option(engine, from, option);
}
