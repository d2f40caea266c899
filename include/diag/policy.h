/* Policy: which warnings and remarks are shown, and which warnings become errors. */
#ifndef DIAG_POLICY_H
#define DIAG_POLICY_H

#include <diag/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One -W option without its prefix. NAME is a rule's id or group; the later option wins.
 *
 *     NAME, no-NAME                on, off
 *     everything, no-everything    every warning on, off (-w)
 *     all, no-all                  the same, unless a registered rule has the group "all"
 *     error, no-error              every warning is an error, or is not
 *     error=NAME                   on, and an error
 *     no-error=NAME                not an error
 *
 * Errors cannot be switched off. False, and nothing changes, if the option is malformed, there is
 * no memory, or the engine's registered rules refuse it. */
DIAG_API bool diag_configure(diag_engine *engine, const char *option);

/* Makes rules known; the array and the rules are static in the host. From then on diag_configure
 * refuses, with a warning, a name that is unknown ("did you mean") or an attempt to switch off an
 * error. Each call adds to the list. False if there is no memory. */
DIAG_API bool diag_register_rules(diag_engine *engine, const diag_rule *const *rules, size_t count);

/* The registered rules in order, to list them; NULL past the last. */
DIAG_API const diag_rule *diag_rule_at(const diag_engine *engine, size_t index);

/* Whether a report of this rule, begun at `loc`, would be live: skip the analysis if not. */
DIAG_API bool diag_rule_is_enabled(const diag_engine *engine, const diag_rule *rule, diag_loc loc);

/* For pragmas and nolint comments: suppresses the reports of a rule or group that are begun from
 * now on and start inside `range`. A NULL name means all; errors are never suppressed. Lasts until
 * a reset. False if `range` has no text or there is no memory. */
DIAG_API bool diag_suppress(diag_engine *engine, const char *name, diag_loc range);

#ifdef __cplusplus
}
#endif

#endif
