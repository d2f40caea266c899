/* What becomes of a warning or remark: the options, the pragmas and the suppressed ranges. */
#ifndef DIAG_ENGINE_POLICY_H
#define DIAG_ENGINE_POLICY_H

#include "base/map.h"
#include "source/locations.h"

#include <diag/policy.h>

/* What a series of options has set. Those of diag_configure are one series, and the pragmas that
 * hold at a place are another. */
typedef struct diag_settings {
    diag_map switches; /* see settings.c */
    uint64_t clock;    /* when the last option was given; each pragma is later than all others */
} diag_settings;

/* Each name in an option has two switches. */
typedef enum diag_switch_kind { DIAG_SHOWN, DIAG_PROMOTED } diag_switch_kind;

typedef struct diag_switch {
    uint64_t set_at; /* on the clock of its settings; 0: never */
    bool is_on;
} diag_switch;

/* What one option does to the switches of its name. */
typedef struct diag_switch_change {
    uint64_t name;       /* from diag_switch_name */
    bool sets[2], to[2]; /* by diag_switch_kind: whether it sets that switch, and to what */
} diag_switch_change;

/* The pragmas that hold over a stretch of text. It never changes once it is made. */
typedef struct diag_pragmas {
    diag_settings settings;
    const struct diag_pragmas *pushed; /* what a pop goes back to, or NULL */
} diag_pragmas;

/* An option, taken apart: "-Wno-error=shadow". */
typedef struct diag_option {
    diag_slice text;      /* without the "-W" */
    diag_slice name;      /* the end of `text`: "shadow" */
    diag_loc loc;         /* of a pragma; else nowhere */
    bool is_flag;         /* it had the "-W" */
    bool is_on;           /* it had no "no-" */
    bool is_about_errors; /* it had "error=" */
} diag_option;

typedef struct diag_policy {
    diag_settings settings;
    diag_array rules; /* of const diag_rule *, as registered */
    /* Set by whoever registers rules: whether the option may have this name. It warns if not. */
    bool (*accepts)(diag_engine *engine, const diag_option *option);

    /* What depends on the location lasts for one run: see local.c. */
    diag_map ranges, pragmas;
    diag_arena arena;   /* holds what this engine made for those two, and `changes` */
    diag_array changes; /* in a fork: what it added to them, for its parent to add at the join */
} diag_policy;

typedef struct diag_verdict {
    bool is_shown;
    bool is_promoted;       /* to an error */
    bool is_by_pragma;      /* the option that promoted it was a pragma's */
    diag_slice promoted_as; /* the name in that option; empty for plain -Werror */
} diag_verdict;

/* ---- settings.c ---- */

uint64_t diag_switch_name(diag_slice name);
diag_switch diag_read_switch(const diag_settings *settings, uint64_t name, diag_switch_kind kind);
/* False if there is no memory, and then nothing changes. */
bool diag_change_switches(diag_arena *arena, diag_settings *settings, diag_switch_change change);
void diag_copy_settings(diag_arena *arena, diag_settings *into, const diag_settings *from);

/* ---- local.c ---- */

bool diag_is_suppressed(const diag_policy *policy, const diag_rule *rule, diag_loc loc);
/* Never NULL. */
const diag_pragmas *diag_pragmas_at(const diag_policy *policy, diag_loc loc);
/* False if there is no memory. */
bool diag_add_pragma(diag_engine *engine, diag_loc from, diag_switch_change change);
/* Does to the parent what was done to the fork, whose ranges and pragmas are then forgotten. */
void diag_adopt_local_policy(diag_engine *parent, diag_engine *fork);
void diag_forget_local_policy(diag_policy *policy);

/* ---- options.c ---- */

/* Takes an option that names a rule or a group; as a pragma if it has a location. */
bool diag_take_named_option(diag_engine *engine, const diag_option *option);
/* The severity that a report is begun with, where 0 is the rule's. */
diag_severity diag_severity_of(diag_severity severity, const diag_rule *rule);
diag_verdict diag_policy_judge(const diag_policy *policy, diag_severity severity,
                               const diag_rule *rule, diag_loc loc);

#endif
