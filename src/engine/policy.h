/* What becomes of a warning or remark: the options given, and the suppressed ranges. */
#ifndef DIAG_ENGINE_POLICY_H
#define DIAG_ENGINE_POLICY_H

#include "base/map.h"
#include "base/names.h"
#include "diag/locations.h"

#include <diag/report.h>

typedef struct diag_switch {
    size_t set_at; /* on the policy's clock, so that the later option wins; 0: never */
    bool is_on;
} diag_switch;

typedef struct diag_setting {
    diag_slice name; /* first, for diag_names */
    diag_switch shown, promoted;
} diag_setting;

/* The part of the policy that depends on the location. It lasts for one run. */
typedef struct diag_local_policy {
    diag_map map;       /* the suppressed ranges: see suppress.c */
    diag_arena arena;   /* holds the nodes that this engine made for `map`, and `changes` */
    size_t inherited;   /* in a fork: how many of the map's nodes are its parent's */
    diag_array changes; /* in a fork: what it added, to be added to its parent at the join */
} diag_local_policy;

typedef struct diag_policy {
    diag_setting warnings; /* all of them */
    diag_names settings;   /* by rule id or group */
    size_t clock;          /* how many options were given */
    diag_array rules;      /* of const diag_rule *, as registered */
    /* Set by whoever registers rules: whether an option may name this. */
    bool (*accepts)(diag_engine *engine, const char *option, const char *name, bool is_off);
    diag_local_policy local;
} diag_policy;

typedef struct diag_verdict {
    bool is_shown;
    const diag_setting *promoted_by; /* NULL if it keeps its severity */
} diag_verdict;

/* ---- policy.c ---- */

/* The severity that a report is begun with, where 0 is the rule's. */
diag_severity diag_severity_of(diag_severity severity, const diag_rule *rule);
diag_verdict diag_policy_judge(const diag_policy *policy, diag_severity severity,
                               const diag_rule *rule, diag_loc loc);
void diag_policy_copy(diag_engine *into, const diag_engine *from);

/* ---- suppress.c ---- */

bool diag_is_suppressed(const diag_local_policy *local, const diag_rule *rule, diag_loc loc);
/* Gives a new fork a snapshot of its parent's, with no copying. */
void diag_share_local_policy(diag_engine *fork, diag_engine *parent);
/* Adds what the fork added. The fork is no longer among the parent's. */
void diag_adopt_local_policy(diag_engine *parent, const diag_engine *fork);
void diag_forget_local_policy(diag_local_policy *local);

#endif
