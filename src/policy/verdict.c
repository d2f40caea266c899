/* Decides whether a report is shown and whether it becomes an error, from the switches that options
 * and pragmas have set. policy.h explains switches. */
#include "policy/policy.h"

#include "diag/reports.h"

/* The two series of options that hold at the report's location. */
typedef struct active_settings {
    const diag_settings *options, *pragmas;
} active_settings;

/* A switch, with the rule id or group that it was found under. */
typedef struct named_switch {
    diag_switch value;
    diag_slice name;
} named_switch;

static named_switch later_switch(named_switch a, named_switch b) {
    return b.value.set_at > a.value.set_at ? b : a;
}

/* Reads one switch of `name`. A pragma's switch wins over an option's, as its time is later. */
static named_switch read_switch(active_settings active, diag_slice name, diag_switch_kind kind) {
    if (!active.options->switches.root && !active.pragmas->switches.root)
        return (named_switch){{0, false}, name}; /* nothing is set, so skip the hashing */
    uint64_t hash = diag_switch_name(name);
    return later_switch((named_switch){diag_read_switch(active.options, hash, kind), name},
                        (named_switch){diag_read_switch(active.pragmas, hash, kind), name});
}

/* Returns the switch of this kind that decides a report. That is the latest switch of the rule's id
 * or of one of its groups, unless the report is a warning and DIAG_EVERY_WARNING was set later
 * still. Only if no named switch wins does DIAG_EVERY_WARNING_WEAKLY count. The result's name is
 * empty if a switch for every warning decides, and its time is 0 if no switch applies. */
static named_switch deciding_switch(active_settings active, diag_severity severity,
                                    const diag_rule *rule, diag_switch_kind kind) {
    named_switch named = {{0, false}, diag_string("")};
    for (diag_slice groups = diag_string(rule ? rule->group : NULL), group;
         diag_take_group(&groups, &group);)
        named = later_switch(named, read_switch(active, group, kind));
    if (rule && rule->id)
        named = later_switch(named, read_switch(active, diag_string(rule->id), kind));
    if (severity != DIAG_WARNING)
        return named;
    named_switch strong = read_switch(active, diag_string(DIAG_EVERY_WARNING), kind);
    if (named.value.set_at > strong.value.set_at)
        return named;
    named_switch weak = read_switch(active, diag_string(DIAG_EVERY_WARNING_WEAKLY), kind);
    return (named_switch){later_switch(strong, weak).value, diag_string("")};
}

/* Returns whether a warning is hidden even though its rule is on: by -w, or because it is in a
 * system header and neither its rule nor -Wsystem-headers asks to show it there. */
static bool is_warning_silenced(active_settings active, const diag_rule *rule, diag_loc loc) {
    if (read_switch(active, diag_string(DIAG_NO_WARNINGS), DIAG_SHOWN).value.is_on)
        return true;
    return diag_is_system(diag_source_of(loc)) && !(rule && rule->shown_in_system) &&
           !read_switch(active, diag_string("system-headers"), DIAG_SHOWN).value.is_on;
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
    active_settings active = {&policy->options, diag_pragmas_at(policy, loc)};
    diag_switch shown = deciding_switch(active, severity, rule, DIAG_SHOWN).value;
    bool is_on = shown.set_at > 0 ? shown.is_on : !rule || !rule->off_by_default;
    if (!is_on || (severity == DIAG_WARNING && is_warning_silenced(active, rule, loc)) ||
        diag_is_suppressed(policy, rule, loc))
        return (diag_verdict){.is_shown = false};
    named_switch promoted = deciding_switch(active, severity, rule, DIAG_PROMOTED);
    return (diag_verdict){.is_shown = true,
                          .is_promoted = promoted.value.is_on,
                          .is_by_pragma = promoted.value.set_at > policy->options.clock,
                          .promoted_as = promoted.name};
}
