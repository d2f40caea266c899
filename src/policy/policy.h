/* The warning policy: it decides whether a warning or remark is shown, and whether it becomes an
 * error. It has three inputs:
 *
 *   options  from diag_configure, such as -Wno-shadow. They hold everywhere.
 *   pragmas  from diag_configure_at. A pragma is an option that holds from one location on.
 *   ranges   from diag_suppress. A range silences a rule in one span of a source.
 *
 * An option is not matched against rules when it is given, because rules need not be registered.
 * Instead it sets "switches" under the name that it mentions, and each switch remembers when it was
 * set. To judge a report, verdict.c reads the switches of the rule's id and groups, and the latest
 * one wins. For example, after "-Werror=unused -Wno-unused-value":
 *
 *   name          DIAG_SHOWN      DIAG_PROMOTED
 *   unused        on at time 1    on at time 1
 *   unused-value  off at time 2   never set
 *
 * This layer knows nothing of engines. The public calls are in engine/configure.c. */
#ifndef DIAG_POLICY_POLICY_H
#define DIAG_POLICY_POLICY_H

#include "base/map.h"
#include "source/identity.h"

#include <diag/report.h>

/* ---- Switches ---- */

/* Each name has two switches: are its reports shown, and are they promoted to errors? */
typedef enum diag_switch_kind { DIAG_SHOWN, DIAG_PROMOTED, DIAG_SWITCH_KINDS } diag_switch_kind;

typedef struct diag_switch {
    uint64_t set_at; /* the time on the clock of its diag_settings, or 0 if it was never set */
    bool is_on;
} diag_switch;

/* The switches that a series of options has set. The options of diag_configure are one series, and
 * the pragmas that hold at a location are another. */
typedef struct diag_settings {
    diag_map switches; /* settings.c describes the entries */
    uint64_t clock;    /* the time of the latest option; each option adds 1 */
} diag_settings;

/* What one option does. It sets at most one switch of each kind. */
typedef struct diag_switch_change {
    struct {
        uint64_t name; /* from diag_switch_name, or 0 if no switch of this kind is set */
        bool is_on;
    } of_kind[DIAG_SWITCH_KINDS];
} diag_switch_change;

/* The names of the switches that are not about one rule or group. A "weak" switch yields to any
 * switch that names the rule, even an earlier one. That is how -Werror works in gcc and clang:
 * after "-Wno-error=shadow -Werror", a shadow warning is still not an error. */
#define DIAG_EVERY_WARNING "-every warning"
#define DIAG_EVERY_WARNING_WEAKLY "-every warning, weakly"
#define DIAG_NO_WARNINGS "-w"

/* ---- The policy ---- */

typedef struct diag_policy {
    /* These outlive a reset. */
    diag_arena *permanent_arena; /* holds the next two; the policy's owner frees it */
    diag_settings options;       /* from diag_configure */
    diag_array rules;            /* of const diag_rule *, in the order registered */

    /* These depend on locations, so a reset forgets them. We call them the local policy. */
    diag_arena local_arena; /* holds what this policy added to the next three */
    diag_map ranges;        /* see ranges.c */
    diag_map pragmas;       /* see pragmas.c */
    diag_array log;         /* of diag_local_change: what a fork has changed, for the join */
    bool is_fork;
} diag_policy;

/* ---- settings.c ---- */

/* Returns the number under which the switches of `name` are stored. It is never 0. */
uint64_t diag_switch_name(diag_slice name);

/* Returns one switch of a name from diag_switch_name. */
diag_switch diag_read_switch(const diag_settings *settings, uint64_t name, diag_switch_kind kind);

/* Advances the clock and sets the switches of `change`. Returns false if allocation fails. */
bool diag_change_switches(diag_arena *arena, diag_settings *settings, diag_switch_change change);

/* Copies the switches and the clock into the empty settings `into`. */
void diag_copy_settings(diag_arena *arena, diag_settings *into, const diag_settings *from);

/* ---- ranges.c ---- */

/* Returns the key in `diag_policy.ranges` of the start of `loc`, for the rule or group `name`. An
 * empty name means every rule. `loc` must be repaired already. */
diag_map_key diag_range_key(diag_slice name, diag_loc loc);

/* Suppresses reports from `start` up to the offset `end`. Returns false if allocation fails. */
bool diag_add_range(diag_policy *policy, diag_map_key start, uint32_t end);

/* Returns whether `loc` starts in a range that suppresses `rule`, which may be NULL. */
bool diag_is_suppressed(const diag_policy *policy, const diag_rule *rule, diag_loc loc);

/* ---- pragmas.c ---- */

/* Returns the switches of the pragmas that hold at `loc`. They were all set later than any option
 * of diag_configure. It never returns NULL. */
const diag_settings *diag_pragmas_at(const diag_policy *policy, diag_loc loc);

/* Each of these adds one pragma at `loc`. They return false if allocation fails, and
 * diag_pop_pragmas also returns false if nothing is pushed there. */
bool diag_set_pragma(diag_policy *policy, diag_loc loc, diag_switch_change change);
bool diag_push_pragmas(diag_policy *policy, diag_loc loc);
bool diag_pop_pragmas(diag_policy *policy, diag_loc loc);

/* ---- local.c ---- */

/* One change to the local policy: a suppressed range or a pragma. */
typedef struct diag_local_change {
    enum { DIAG_ADD_RANGE, DIAG_SET_PRAGMA, DIAG_PUSH_PRAGMAS, DIAG_POP_PRAGMAS } kind;
    diag_loc loc;                /* the range, or the location of the pragma */
    diag_map_key range_start;    /* for DIAG_ADD_RANGE */
    diag_switch_change switches; /* for DIAG_SET_PRAGMA */
} diag_local_change;

/* Applies a change, and logs it if the policy is a fork's. Returns false if its location is
 * nowhere, if allocation fails, or for a pop with no push. */
bool diag_change_local_policy(diag_policy *policy, diag_local_change change);

/* Makes the empty policy `fork` equal to `parent`. Afterwards each can change on its own thread. */
void diag_fork_policy(diag_policy *fork, diag_policy *parent);

/* Adds the ranges and pragmas of `fork` to `parent`, and removes them from `fork`. Pass true for
 * `is_last_fork` if the parent has no other fork, so that it can stop sharing its maps. */
void diag_join_policy(diag_policy *parent, diag_policy *fork, bool is_last_fork);

/* Removes all ranges and pragmas, and frees their memory. */
void diag_forget_local_policy(diag_policy *policy);

/* ---- options.c ---- */

/* What an option is about. */
typedef enum diag_option_kind {
    DIAG_OPTION_NAMED,      /* a rule, a group or "everything": -Wshadow, -Wno-error=shadow */
    DIAG_OPTION_ALL_ERRORS, /* -Werror or -Wno-error */
    DIAG_OPTION_NO_WARNINGS /* -w */
} diag_option_kind;

/* A parsed option. The examples are for "-Wno-error=shadow". */
typedef struct diag_option {
    diag_option_kind kind;
    diag_slice text;      /* all but the "-W": "no-error=shadow" */
    diag_slice name;      /* the end of `text`: "shadow" */
    diag_loc loc;         /* the location of a pragma, or nowhere for an option of diag_configure */
    bool is_flag;         /* it starts with "-W", which a configuration file may leave out */
    bool is_on;           /* it has no "no-" */
    bool is_about_errors; /* it has "error=" */
} diag_option;

/* Splits `text` into its parts. The result points into `text`. */
diag_option diag_parse_option(const char *text, diag_loc loc);

/* Returns whether the option names one rule or group. That is not so for -w, -Werror, -Weverything
 * and the like, nor for an option that diag_apply_option refuses. */
bool diag_option_names_rules(const diag_policy *policy, const diag_option *option);

/* Sets the option's switches, as a pragma if it has a location. Returns false, and changes nothing,
 * if the option has no name or is meant for another tool, or if allocation fails. */
bool diag_apply_option(diag_policy *policy, const diag_option *option);

/* ---- verdict.c ---- */

/* What the policy makes of one report. */
typedef struct diag_verdict {
    bool is_shown;
    bool is_promoted;       /* the report becomes an error */
    bool is_by_pragma;      /* the option that promoted it is a pragma */
    diag_slice promoted_as; /* the NAME in that -Werror=NAME, or empty for a plain -Werror */
} diag_verdict;

/* Returns the severity that a report begins with: `severity`, or the rule's if `severity` is 0.
 * Anything that is not a note, a remark or a warning becomes DIAG_ERROR. */
diag_severity diag_severity_of(diag_severity severity, const diag_rule *rule);

/* Decides what becomes of a report at `loc`. `severity` comes from diag_severity_of, and `rule` may
 * be NULL. It allocates nothing. */
diag_verdict diag_policy_judge(const diag_policy *policy, diag_severity severity,
                               const diag_rule *rule, diag_loc loc);

#endif
