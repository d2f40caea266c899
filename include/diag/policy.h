/* Policy: which warnings and remarks are shown, and which warnings become errors. */
#ifndef DIAG_POLICY_H
#define DIAG_POLICY_H

#include <diag/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One warning option. NAME is a rule's id or one of its groups; the later option wins.
 *
 *     -WNAME, -Wno-NAME                on, off
 *     -Weverything, -Wno-everything    every warning on, off
 *     -Wall, -Wno-all                  the same, unless a registered rule has the group "all"
 *     -Werror, -Wno-error              every warning is an error, or is not
 *     -Werror=NAME                     on, and an error
 *     -Wno-error=NAME                  not an error
 *     -Wsystem-headers                 warn in system sources too
 *     -w                               no warning at all, whatever other options and pragmas say
 *
 * As in gcc and clang, -Werror, -Wno-error and -Weverything never override an option that names the
 * rule. The "-W" may be left out, and then they do: the later option always wins.
 *
 * Errors cannot be switched off. False, and nothing changes, if the option is malformed or is for
 * another tool ("-Wl,..."), there is no memory, or the engine's registered rules refuse it. */
DIAG_API bool diag_configure(diag_engine *engine, const char *option);

/* A pragma: the option holds from `from` on, over those of diag_configure, in the order that the
 * text is read. That is into the sources included after it, and on past the end of its own source
 * into its includer, but never into an unrelated one. Here "-WNAME" also means "not an error", as
 * `#pragma GCC diagnostic warning` does. Everything in one macro expansion stands at its use.
 *
 * Give pragmas in that order: one that comes late holds only up to the next. Reports may be begun
 * at any later time. A fork sees the pragmas given before it was made, a join adopts the fork's,
 * and a reset forgets all. False if `from` is nowhere, or as diag_configure, which warns at `from`.
 */
DIAG_API bool diag_configure_at(diag_engine *engine, diag_loc from, const char *option);

/* From a pop on, the options are those of the matching push. False if `at` is nowhere, there is no
 * memory, or nothing is pushed there. */
DIAG_API bool diag_configure_push(diag_engine *engine, diag_loc at);
DIAG_API bool diag_configure_pop(diag_engine *engine, diag_loc at);

/* For the C family, the three calls above in one. `text` is what follows "#pragma", such as
 * `GCC diagnostic ignored "-Wshadow"`; "clang" may stand for "GCC". One that is malformed, or pops
 * with no push, gets a warning of the rule "unknown-pragmas": at the wrong word if `loc` is the
 * span of `text`, and else at `loc`. False if it is some other pragma, or `loc` is nowhere. */
DIAG_API bool diag_configure_pragma(diag_engine *engine, diag_loc loc, const char *text,
                                    size_t size);

/* Makes rules known; the array and the rules are static in the host. Call it before any option,
 * since it decides what -Wall means. Each call adds to the list. False if there is no memory.
 *
 * From then on diag_configure refuses, with a warning, a name that is unknown ("did you mean") or
 * an attempt to switch off an error. An unknown "-Wno-NAME" gets the warning too, but is accepted,
 * and -Werror leaves that warning alone. */
DIAG_API bool diag_register_rules(diag_engine *engine, const diag_rule *const *rules, size_t count);

/* The registered rules in order, to list them; NULL past the last. */
DIAG_API const diag_rule *diag_rule_at(const diag_engine *engine, size_t index);

/* Whether a report of this rule, begun at `loc`, would be live: skip the analysis if not. */
DIAG_API bool diag_rule_is_enabled(const diag_engine *engine, const diag_rule *rule, diag_loc loc);

/* For nolint comments: suppresses the reports of a rule or group that are begun from
 * now on and start inside `range`. A NULL name means all; errors are never suppressed. Lasts until
 * a reset. False if `range` has no text or there is no memory. */
DIAG_API bool diag_suppress(diag_engine *engine, const char *name, diag_loc range);

#ifdef __cplusplus
}
#endif

#endif
