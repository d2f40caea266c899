/* Checks the names in -W options against the rules that the program registered, and warns about
 * unknown ones. It is in this folder because the warning has a "did you mean". */
#include "engine/engine.h"

#include <diag/suggest.h>

static const diag_rule unknown_option = {
    .id = "unknown-warning-option",
    .severity = DIAG_WARNING,
    .summary = "A warning option names no rule, or tries to switch off an error.",
};

/* Names that are always accepted: the library's own rules and groups, and groups that builds pass
 * to any compiler. */
static const char *const own_names[] = {
    "unknown-warning-option", "patterns",        "pattern-applied", "pattern-missed",
    "system-headers",         "unknown-pragmas", "extra",           "pedantic"};

/* Returns true if `name` is the rule's id or one of its groups. */
static bool rule_has_name(const diag_rule *rule, diag_slice name) {
    return diag_slice_is(name, rule->id) || diag_lists_group(diag_string(rule->group), name);
}

/* Returns true for "-Wno-NAME" on the command line. Builds pass such flags to compilers that may
 * not know the name, so one must never fail the build. */
static bool is_negative_flag(const diag_option *option) {
    return option->is_flag && diag_starts_with(option->text, diag_string("no-"));
}

/* Begins a warning about an option. For a negative flag it bypasses the policy, so that -Werror
 * cannot turn the warning into an error. */
DIAG_PRINTF(3, 4)
static diag_report *begin_option_warning(diag_engine *engine, const diag_option *option,
                                         const char *format, ...) {
    diag_report *report = diag_inert_report(false);
    va_list args;
    va_start(args, format);
    if (!is_negative_flag(option)) {
        report = diag_begin_v(engine, DIAG_WARNING, &unknown_option, option->loc, format, args);
    } else if (diag_rule_is_enabled(engine, &unknown_option, option->loc)) {
        diag_tree *tree = diag_open_tree(engine, DIAG_WARNING, &unknown_option, option->loc,
                                         diag_formatted(format, &args));
        report = tree ? &tree->root : report;
    }
    va_end(args);
    return report;
}

/* Emits "unknown warning option", and suggests the closest rule or group. */
static void report_unknown(diag_engine *engine, const diag_option *option) {
    static const char *const built_in[] = {"error", "all", "everything"};
    diag_suggester suggester;
    diag_suggester_begin(&suggester, option->name.bytes, option->name.size);
    for (size_t i = 0; i < DIAG_COUNT_OF(built_in); i++)
        diag_suggester_offer(&suggester, built_in[i], strlen(built_in[i]));
    const diag_rule *rule;
    for (size_t i = 0; (rule = diag_rule_at(engine, i)) != NULL; i++) {
        diag_suggester_offer(&suggester, rule->id, diag_string(rule->id).size);
        for (diag_slice groups = diag_string(rule->group), group; diag_take_group(&groups, &group);)
            diag_suggester_offer(&suggester, group.bytes, group.size);
    }
    bool is_other_flag = !option->is_flag && *option->text.bytes == '-'; /* as "-pedantic" */
    diag_report *report =
        begin_option_warning(engine, option, "unknown warning option '%s%.*s'",
                             is_other_flag ? "" : "-W", DIAG_SLICE_ARGS(option->text));
    size_t size;
    const char *best = diag_suggester_best(&suggester, &size);
    if (best)
        diag_help(report, "did you mean '-W%.*s%.*s'?",
                  (int)(option->text.size - option->name.size), option->text.bytes, (int)size,
                  best);
    diag_emit(report);
}

/* The engine calls this for each option that names a rule or a group, and applies the option if it
 * returns true. It warns if the name is unknown, or if the option tries to switch off an error. An
 * unknown "-Wno-NAME" is still accepted. */
static bool accepts_name(diag_engine *engine, const diag_option *option) {
    bool names_an_error = false;
    const diag_rule *rule;
    for (size_t i = 0; (rule = diag_rule_at(engine, i)) != NULL; i++) {
        if (!rule_has_name(rule, option->name))
            continue;
        if (option->is_on || diag_severity_of(rule->severity, NULL) != DIAG_ERROR)
            return true;
        names_an_error = true;
    }
    for (size_t i = 0; i < DIAG_COUNT_OF(own_names); i++)
        if (diag_slice_is(option->name, own_names[i]))
            return true;
    if (names_an_error)
        diag_emit(begin_option_warning(
            engine, option, "'-W%.*s' has no effect: '%.*s' is always an error",
            DIAG_SLICE_ARGS(option->text), DIAG_SLICE_ARGS(option->name)));
    else
        report_unknown(engine, option);
    return is_negative_flag(option) && !names_an_error;
}

bool diag_register_rules(diag_engine *engine, const diag_rule *const *rules, size_t count) {
    if (!engine)
        return false;
    for (size_t i = 0; rules && i < count; i++)
        if (rules[i] && !diag_arena_push(&engine->lasting, &engine->policy.rules, &rules[i],
                                         sizeof(diag_rule *)))
            return false;
    engine->accepts_option = accepts_name;
    return true;
}
