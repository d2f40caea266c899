/* What becomes of a warning or remark: the options, the pragmas and the suppressed ranges. */
#ifndef DIAG_ENGINE_POLICY_H
#define DIAG_ENGINE_POLICY_H

#include "base/map.h"
#include "diag/locations.h"

#include <diag/policy.h>

/* What a series of options has set. Those of diag_configure are one series, and the pragmas that
 * hold at a place are another. */
typedef struct diag_settings {
    diag_map switches; /* see options.c */
    uint64_t clock;    /* when the last option was given; each pragma is later than all others */
} diag_settings;

/* The pragmas that hold over a stretch of text. It never changes once it is made. */
typedef struct diag_pragmas {
    diag_settings settings;
    const struct diag_pragmas *pushed; /* what a pop goes back to, or NULL */
} diag_pragmas;

/* An option, taken apart: "-Wno-error=shadow". */
typedef struct diag_option {
    const char *text; /* without the "-W" */
    const char *name; /* the end of `text`: "shadow" */
    diag_loc loc;     /* of a pragma; else nowhere */
    bool is_flag;     /* it had the "-W" */
    bool is_on;       /* it had no "no-" */
} diag_option;

typedef struct diag_policy {
    diag_settings settings;
    diag_array rules; /* of const diag_rule *, as registered */
    /* Set by whoever registers rules: whether the option may have this name. It warns if not. */
    bool (*accepts)(diag_engine *engine, const diag_option *option);

    /* What depends on the location lasts for one run: see local.c. */
    diag_map ranges, pragmas;
    diag_arena arena;   /* holds the nodes that this engine made for those two, and `changes` */
    diag_array changes; /* in a fork: what it added to them, for its parent to add at the join */
} diag_policy;

typedef struct diag_verdict {
    bool is_shown;
    bool is_promoted;       /* to an error */
    bool is_by_pragma;      /* the option that promoted it was a pragma's */
    diag_slice promoted_as; /* the name in that option; empty for plain -Werror */
} diag_verdict;

/* ---- local.c ---- */

bool diag_is_suppressed(const diag_policy *policy, const diag_rule *rule, diag_loc loc);
/* Never NULL. */
const diag_pragmas *diag_pragmas_at(const diag_policy *policy, diag_loc loc);
/* Makes a copy of `pragmas` hold from `from` on. False if that is nowhere, or there is no memory.
 */
bool diag_set_pragmas(diag_engine *engine, diag_loc from, diag_pragmas pragmas);
/* Adds the ranges and pragmas that a fork added. */
void diag_adopt_local_policy(diag_engine *parent, const diag_engine *fork);
void diag_forget_local_policy(diag_policy *policy);

/* ---- options.c ---- */

/* The severity that a report is begun with, where 0 is the rule's. */
diag_severity diag_severity_of(diag_severity severity, const diag_rule *rule);
diag_verdict diag_policy_judge(const diag_policy *policy, diag_severity severity,
                               const diag_rule *rule, diag_loc loc);

#endif
