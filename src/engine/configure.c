/* The calls of <diag/policy.h>. They check their arguments and pass them to the engine's
 * diag_policy, which src/policy implements. The two that are not here are diag_configure_pragma, in
 * pragma.c, and diag_register_rules, which suggests names and so is in src/suggest. */
#include "engine/engine.h"

bool diag_take_option(diag_engine *engine, const diag_option *option) {
    if (engine->accepts_option && diag_option_names_rules(&engine->policy, option) &&
        !engine->accepts_option(engine, option))
        return false;
    return diag_apply_option(&engine->policy, option);
}

bool diag_configure(diag_engine *engine, const char *option) {
    if (!engine || !option)
        return false;
    diag_option parsed = diag_parse_option(option, diag_nowhere());
    return diag_take_option(engine, &parsed);
}

bool diag_configure_at(diag_engine *engine, diag_loc from, const char *option) {
    if (!engine || !option || !diag_source_of(from))
        return false;
    diag_option parsed = diag_parse_option(option, from);
    return diag_take_option(engine, &parsed);
}

bool diag_configure_push(diag_engine *engine, diag_loc at) {
    diag_local_change push = {.kind = DIAG_PUSH_PRAGMAS, .loc = at};
    return engine && diag_change_local_policy(&engine->policy, push);
}

bool diag_configure_pop(diag_engine *engine, diag_loc at) {
    diag_local_change pop = {.kind = DIAG_POP_PRAGMAS, .loc = at};
    return engine && diag_change_local_policy(&engine->policy, pop);
}

bool diag_suppress(diag_engine *engine, const char *name, diag_loc range) {
    if (!engine || !diag_text_source_of(range))
        return false;
    range = diag_loc_repair(range);
    diag_local_change add = {DIAG_ADD_RANGE, range,
                             .range_start = diag_range_key(diag_string(name), range)};
    return diag_change_local_policy(&engine->policy, add);
}

const diag_rule *diag_rule_at(const diag_engine *engine, size_t index) {
    if (!engine || index >= engine->policy.rules.count)
        return NULL;
    return ((const diag_rule *const *)engine->policy.rules.items)[index];
}

bool diag_rule_is_enabled(const diag_engine *engine, const diag_rule *rule, diag_loc loc) {
    diag_severity severity = diag_severity_of((diag_severity)0, rule);
    return engine && diag_policy_judge(&engine->policy, severity, rule, loc).is_shown;
}
