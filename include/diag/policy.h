/* The policy decides which warnings and remarks are shown, and which become errors. It comes from
 * -W options, from pragmas, and from suppressed ranges. It is applied when a report is begun, and
 * it never hides an error. */
#ifndef DIAG_POLICY_H
#define DIAG_POLICY_H

#include <diag/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Applies one warning option. NAME is a rule's id or one of its groups. If two options disagree,
 * the later one wins.
 *
 *     -WNAME, -Wno-NAME                show NAME, or hide it
 *     -Weverything, -Wno-everything    show every warning, or hide every warning
 *     -Wall, -Wno-all                  the same, unless a registered rule has the group "all"
 *     -Werror, -Wno-error              make every warning an error, or undo that
 *     -Werror=NAME                     show NAME, and make it an error, even if it is a remark
 *     -Wno-error=NAME                  do not make NAME an error
 *     -Wsystem-headers                 show warnings in system sources too
 *     -w                               hide every warning, whatever other options and pragmas say
 *
 * As in gcc and clang, -Werror, -Wno-error and -Weverything never override an option that names the
 * rule. For example, after "-Wno-error=x -Werror", x is still a warning.
 *
 * You may leave out the "-W", as a configuration file would. An option without the "-W" overrides
 * all earlier options except -w. For example, after "no-error=x" and then "error", x is an error.
 *
 * "-Wno-x -Wall" shows x only if x is in the group "all". As in gcc, -Wno-x does not undo
 * -Werror=x, so x is an error again if a later option shows it.
 *
 * Errors cannot be switched off. Returns false, and changes nothing, if allocation fails or the
 * option is refused. An option is refused if it is malformed, is meant for another tool
 * ("-Wl,..."), or fails the checks that diag_register_rules turns on. */
DIAG_API bool diag_configure(diag_engine *engine, const char *option);

/* Applies an option as a pragma: it holds from the location `from` onward, and overrides the
 * options of diag_configure. "Onward" is the order in which the text is read. For example, a pragma
 * in a.h holds in the rest of a.h, in the rest of the file that includes a.h, and in the files that
 * either of them includes later. It never holds in an unrelated source. Inside a macro, a pragma
 * holds for the later tokens of the expansion: see diag_loc_expanded and diag_loc_substituted.
 *
 * In a pragma, "-WNAME" also means "not an error", as in `#pragma GCC diagnostic warning`. As in
 * clang, "-Weverything" and "-Werror=everything" override earlier options that name a rule, except
 * that "-Weverything" does not undo "-Werror=NAME".
 *
 * Give pragmas in reading order. If you give the pragma on line 5 after the one on line 9, the
 * pragma on line 5 holds only up to line 9. You can begin reports at any later time, in any order.
 * diag_engine_reset forgets all pragmas.
 *
 * Returns false if `from` is nowhere, or for the same reasons as diag_configure. A warning about
 * the option is reported at `from`.
 *
 * An engine from diag_engine_fork sees the pragmas that its parent had when the fork was made.
 * diag_engine_join adds the fork's own pragmas to the parent. */
DIAG_API bool diag_configure_at(diag_engine *engine, diag_loc from, const char *option);

/* Saves the pragmas that hold at `at`, as `#pragma GCC diagnostic push` does. Returns false if `at`
 * is nowhere or allocation fails. */
DIAG_API bool diag_configure_push(diag_engine *engine, diag_loc at);
/* Restores, from `at` onward, the pragmas that the matching diag_configure_push saved. Returns
 * false if there is no matching push, if `at` is nowhere, or if allocation fails. */
DIAG_API bool diag_configure_pop(diag_engine *engine, diag_loc at);

/* Parses a GCC-style diagnostic pragma, and applies it with diag_configure_at, diag_configure_push
 * or diag_configure_pop. `text` is what follows "#pragma", such as
 * `GCC diagnostic ignored "-Wshadow"`, and "clang" may replace "GCC". For "-Wx", `ignored` applies
 * the option -Wno-x, `warning` applies -Wx, and `error` applies -Werror=x.
 *
 * A malformed diagnostic pragma, or a pop with no push, gets a warning of the rule
 * "unknown-pragmas". The warning points to the wrong word if `loc` is the span of `text`, and to
 * all of `loc` otherwise. Returns false if the text is some other pragma, which you should handle
 * yourself, or if `loc` is nowhere.
 *
 * To make a _Pragma in a macro apply to the tokens after it, as it does in gcc and clang:
 *
 * - Pass the _Pragma token's location from diag_loc_expanded as `loc`.
 * - Give each token of a macro argument a location from diag_loc_substituted.
 * - Call this only when the _Pragma reaches the preprocessor's final output, and not while you are
 *   expanding an argument.
 * - Give the tokens of every macro a real spelling, because their order comes from their spellings.
 *   For a built-in or -D macro, add its text as a source of the kind DIAG_SOURCE_VIRTUAL. */
DIAG_API bool diag_configure_pragma(diag_engine *engine, diag_loc loc, const char *text,
                                    size_t size);

/* Tells the engine which rules exist, so that it can check the names in options. Call it before you
 * give any option, because the registered rules also decide what -Wall means. Each call adds to the
 * list. The rules are not copied, so they should be static. Returns false if allocation fails.
 *
 * From then on, diag_configure refuses an option that has an unknown name or that tries to switch
 * off an error. It also emits a warning about that option, with "did you mean" if a name is close.
 * Unlike in gcc and clang, the warning is emitted at once, so a later -w or -Werror does not affect
 * it.
 *
 * An unknown "-Wno-NAME" gets the warning too, but the option is accepted, and -Werror never makes
 * that warning an error.
 *
 * "extra", "pedantic" and the library's own names, such as "unknown-warning-option" and
 * "unknown-pragmas", are always known. To accept another name that does nothing, register a rule
 * for it. */
DIAG_API bool diag_register_rules(diag_engine *engine, const diag_rule *const *rules, size_t count);

/* Returns the rule that was registered at position `index`, or NULL if there is none. Use it to
 * list the rules, as for --help. */
DIAG_API const diag_rule *diag_rule_at(const diag_engine *engine, size_t index);

/* Returns false if the policy would suppress a report of `rule` at `loc`, and true otherwise. If it
 * returns false, you can skip the analysis that looks for that problem. A suppressed report formats
 * and allocates nothing, but C still evaluates the arguments of its message. */
DIAG_API bool diag_rule_is_enabled(const diag_engine *engine, const diag_rule *rule, diag_loc loc);

/* Suppresses reports that start inside `range`, as for a "nolint" comment. `name` is the id of a
 * rule or the name of a group, and NULL means every warning and remark. Errors are never
 * suppressed. The call affects the reports that are begun from now until the engine is reset.
 * Returns false if `range` is not in a source with text, or if allocation fails.
 *
 * Unlike in -Wall, the name "all" has no special meaning here. */
DIAG_API bool diag_suppress(diag_engine *engine, const char *name, diag_loc range);

#ifdef __cplusplus
}
#endif

#endif
