/* Parses a warning option, and sets the switches that it stands for:
 *
 *   Option            DIAG_SHOWN   DIAG_PROMOTED
 *   -WNAME            on           unchanged, but a pragma turns it off
 *   -Wno-NAME         off          unchanged
 *   -Werror=NAME      on           on
 *   -Wno-error=NAME   unchanged    off
 *
 * -Weverything, -Werror and -w do the same with the special names in policy.h. */
#include "policy/policy.h"

#include "diag/reports.h"

diag_option diag_parse_option(const char *text, diag_loc loc) {
    diag_option option = {.kind = DIAG_OPTION_NAMED, .text = diag_string(text), .loc = loc};
    if (strcmp(text, "-w") == 0)
        option.kind = DIAG_OPTION_NO_WARNINGS;
    option.is_flag = diag_take_prefix(&option.text, "-W");
    if (option.is_flag && option.text.size == 0) /* a bare -W is the old spelling of -Wextra */
        option.text = diag_string("extra");
    option.name = option.text;
    option.is_on = !diag_take_prefix(&option.name, "no-");
    if (diag_slice_is(option.name, "error"))
        option.kind = DIAG_OPTION_ALL_ERRORS;
    option.is_about_errors = diag_take_prefix(&option.name, "error=");
    return option;
}

/* "everything" always means every warning. So does "all", unless it is a registered group. */
static bool means_every_warning(const diag_policy *policy, diag_slice name) {
    if (!diag_slice_is(name, "all"))
        return diag_slice_is(name, "everything");
    const diag_rule *const *rules = policy->rules.items;
    for (size_t i = 0; i < policy->rules.count; i++)
        if (diag_lists_group(diag_string(rules[i]->group), name))
            return false;
    return true;
}

/* Returns false for an option with no name, and for a flag such as "-Wl,-rpath". A compiler driver
 * passes those flags to its linker, assembler or preprocessor. */
static bool is_warning_option(const diag_option *option) {
    bool is_for_other_tool =
        option->is_flag && option->text.size > 1 && option->text.bytes[1] == ',';
    return option->name.size > 0 && !is_for_other_tool;
}

bool diag_option_names_rules(const diag_policy *policy, const diag_option *option) {
    return option->kind == DIAG_OPTION_NAMED && is_warning_option(option) &&
           !means_every_warning(policy, option->name);
}

static void set_switch(diag_switch_change *change, diag_switch_kind kind, diag_slice name,
                       bool is_on) {
    change->of_kind[kind].name = diag_switch_name(name);
    change->of_kind[kind].is_on = is_on;
}

/* Returns the switches that an option of the kind DIAG_OPTION_NAMED sets: see the table above. */
static diag_switch_change switches_of_named_option(const diag_policy *policy,
                                                   const diag_option *option) {
    diag_slice shown = option->name, promoted = option->name;
    bool is_enabling_flag = option->is_flag && option->is_on;
    bool is_pragma = diag_source_of(option->loc) != NULL;
    if (means_every_warning(policy, option->name)) {
        /* As in clang, -Weverything is weak on the command line but not in a pragma, although a
         * "warning" pragma still does not undo -Werror=NAME. */
        diag_slice strong = diag_string(DIAG_EVERY_WARNING);
        diag_slice weak = diag_string(DIAG_EVERY_WARNING_WEAKLY);
        shown = is_enabling_flag && !is_pragma ? weak : strong;
        promoted = is_enabling_flag && !(is_pragma && option->is_about_errors) ? weak : strong;
    }

    diag_switch_change change = {0};
    if (option->is_on || !option->is_about_errors)
        set_switch(&change, DIAG_SHOWN, shown, option->is_on);
    if (option->is_about_errors)
        set_switch(&change, DIAG_PROMOTED, promoted, option->is_on);
    else if (is_pragma && is_enabling_flag) /* as in "#pragma GCC diagnostic warning" */
        set_switch(&change, DIAG_PROMOTED, promoted, false);
    return change;
}

bool diag_apply_option(diag_policy *policy, const diag_option *option) {
    if (!is_warning_option(option))
        return false;
    diag_switch_change change = {0};
    if (option->kind == DIAG_OPTION_NO_WARNINGS) {
        set_switch(&change, DIAG_SHOWN, diag_string(DIAG_NO_WARNINGS), true);
    } else if (option->kind == DIAG_OPTION_ALL_ERRORS) {
        const char *name = option->is_flag ? DIAG_EVERY_WARNING_WEAKLY : DIAG_EVERY_WARNING;
        set_switch(&change, DIAG_PROMOTED, diag_string(name), option->is_on);
    } else {
        change = switches_of_named_option(policy, option);
    }
    if (!diag_source_of(option->loc))
        return diag_change_switches(policy->permanent_arena, &policy->options, change);
    return diag_change_local_policy(
        policy, (diag_local_change){DIAG_SET_PRAGMA, option->loc, .switches = change});
}
