/* The tracker's insides: counts for each pattern, and a record of each decline that stands. */
#ifndef DIAG_MATCH_TRACKER_H
#define DIAG_MATCH_TRACKER_H

#include "base/names.h"
#include "unicode/utf8.h"
#include "engine/engine.h"

#include <diag/match.h>

enum { DIAG_MAX_REASON_BYTES = 4000 };

/* The count of one way in which a pattern declines. */
typedef struct diag_reason {
    diag_slice key; /* its name among the pattern's reasons: a hash of what tells it apart */
    diag_reason_stats stats; /* what the host reads */
    bool has_sample;         /* stats.text is a decline's text, not its bare format */
    bool varies;             /* another decline had other text */
} diag_reason;

typedef struct diag_pattern {
    diag_slice name;          /* ends in a NUL */
    diag_pattern_stats stats; /* what the host reads */
    diag_names reasons;       /* of diag_reason */
    diag_reason *latest;      /* the reason last tallied, which is likely to come again */
    const char *latest_site, *latest_format; /* the literals that it was tallied under */
} diag_pattern;

static inline const diag_pattern *diag_pattern_of(const diag_pattern_stats *stats) {
    return (const void *)((const char *)stats - offsetof(diag_pattern, stats));
}

typedef enum diag_why_kind {
    DIAG_WHY_DECLINED,    /* the text is the pattern's */
    DIAG_WHY_ROLLED_BACK, /* it matched; the nested records are about what it made */
    DIAG_WHY_NO_PATTERN   /* under a rollback: nothing was tried on what it made */
} diag_why_kind;

/* Why an attempt failed. */
typedef struct diag_why {
    const char *site; /* "" if it gave none */
    uint32_t skipped; /* rollbacks between this one and the one above it that were left out */
    uint16_t size;    /* of the text, without its NUL */
    uint8_t kind;     /* a diag_why_kind */
    char text[];
} diag_why;

/* One decline. It fills the smallest spare block, and owns its `why` and what is nested in it. */
typedef struct diag_record {
    struct diag_record *next;   /* in the order tried */
    struct diag_record *nested; /* the declines inside this attempt */
    diag_pattern *pattern;      /* what declined */
    const void *subject;        /* what it was tried on */
    diag_why *why;              /* NULL if it gave no reason */
    diag_loc loc;               /* the part of the input to blame, or nowhere */
    uint32_t checks;            /* how many it passed before it declined */
    uint32_t nested_left_out;   /* for want of room */
} diag_record;

static inline bool diag_is_rollback(const diag_record *record) {
    return record->why && record->why->kind == DIAG_WHY_ROLLED_BACK;
}

/* It has nothing to say but its name. */
static inline bool diag_is_silent(const diag_record *record) {
    return !record->why && !record->nested && record->nested_left_out == 0;
}

/* Higher for a closer miss: a rollback, then the most checks, then one with something to say. */
static inline uint64_t diag_closeness(const diag_record *record) {
    return diag_is_rollback(record) ? UINT64_MAX
                                    : (uint64_t)record->checks * 2 + !diag_is_silent(record);
}

/* Items that the host knows by an address. Each starts with a diag_link. */
typedef struct diag_directory {
    diag_list items; /* in the order added */
    diag_table by_address;
} diag_directory;

static inline void *diag_directory_find(const diag_directory *directory, const void *address) {
    return diag_table_at(&directory->by_address, diag_hash_address(address));
}

/* Something that patterns have declined since it last changed. */
typedef struct diag_subject {
    diag_link link;            /* in the tracker's subjects */
    const void *address;       /* the host's */
    diag_loc loc;              /* as of its latest decline */
    diag_record *first, *last; /* one record for each pattern */
    diag_record *likely;       /* follows the one last stored: drivers try patterns in one order */
} diag_subject;

typedef struct diag_rewrite diag_rewrite;

/* The ends of two chains of rewrites, each NULL if it is empty. */
typedef struct diag_lineage {
    diag_rewrite *origin;  /* those that made it, and what it was made from */
    diag_rewrite *history; /* those, and the ones that changed them in place */
} diag_lineage;

typedef struct diag_attempt {
    diag_record draft;        /* becomes its record if it declines */
    diag_loc subject_loc;     /* as the driver gave it */
    diag_lineage lineage;     /* what it hands down, once it is traced */
    diag_reason *reason;      /* NULL if it gave none, or there is no room to count it */
    const char *tallied_site; /* of a reason that was tallied and still awaits its text */
    const void *changed;      /* what it last changed in place */
    uint32_t checks;          /* passed so far */
    bool has_declined;        /* it gave a reason */
    bool is_chosen;           /* it is among the chosen patterns and lines */
    bool keeps_text;          /* it is chosen, and there is room for its record */
    bool is_erased;           /* its subject was forgotten meanwhile */
    bool is_traced;           /* `lineage` is set */
} diag_attempt;

/* A share of the memory limit. */
typedef struct diag_budget {
    diag_heap heap;           /* refuses to go past the limit */
    diag_arena arena;         /* in that heap */
    const diag_plugin *owner; /* leads to the engine's heap, which changes at a join */
    size_t used, limit;       /* in bytes */
} diag_budget;

struct diag_tracker {
    diag_plugin plugin;
    diag_tracker_options options;
    bool only_counts;         /* they ask for no text and no remarks, so no attempt is chosen */
    diag_budget count_budget; /* patterns, reasons and open attempts */
    diag_budget text_budget;  /* subjects, records and lineages */

    /* What was registered and chosen, which outlasts a reset. */
    diag_arena registry;            /* in the count budget's heap */
    diag_names registered_patterns; /* of diag_slice */
    diag_budget choice_budget;
    diag_names chosen_patterns;     /* of diag_slice; empty: all */
    bool has_lines;                 /* lines were chosen */
    const char *chosen_file;        /* NULL: any */
    uint32_t first_line, last_line; /* inclusive */

    /* Until a reset. */
    struct {
        diag_array attempts;        /* of diag_attempt: those open, outermost first */
        size_t attempts_past_limit; /* open inside those, with no room to be kept */
        diag_attempt *current; /* the innermost; NULL if there is none, or it is past the limit */

        diag_names patterns;                /* of diag_pattern */
        diag_pattern other_patterns;        /* stands for those there was no room to name */
        diag_pattern *recent_patterns[128]; /* by the address that the name last had */
        diag_names texts; /* of diag_slice: sites and subjects' names, each stored once */

        diag_directory subjects;  /* of diag_subject */
        diag_table later_records; /* all but each subject's first, by subject and pattern */
        diag_spares spares;       /* blocks of the text budget, to use again */
        bool is_full;             /* a block was refused, and no subject has gone since */
        uint64_t dropped;         /* declines that found no room */

        diag_directory descendants; /* the subjects that have a lineage */
        bool has_lost_lineage;      /* some found no room */
    } run;
};

static inline diag_attempt *diag_current_attempt(const diag_tracker *tracker) {
    return tracker ? tracker->run.current : NULL;
}

/* A buffer of `most` bytes and a NUL holds what fitted of `size`. Ends it with "..." if that was
 * not all. */
static inline diag_slice diag_cut_text(char *buffer, size_t most, size_t size) {
    if (size <= most)
        return (diag_slice){buffer, size};
    size = diag_char_start((diag_slice){buffer, most}, most - 3);
    memcpy(buffer + size, "...", 4);
    return (diag_slice){buffer, size + 3};
}

/* Appends one of `count` names, of a list such as "A, B and C" or "A, B and 2 others". */
static inline void diag_append_listed(diag_report *note, const diag_pattern *pattern, size_t index,
                                      size_t count, size_t others) {
    diag_append_format(note, "%s%s", diag_list_separator(index, count + others, " and "),
                       pattern->name.bytes);
    if (index + 1 == count && others > 0)
        diag_append_format(note, " and %zu other%s", others, diag_plural(others));
}

/* ---- tally.c ---- */

/* Never NULL. */
diag_pattern *diag_pattern_named(diag_tracker *tracker, diag_slice name);
/* A copy that lasts until a reset; "" if there is no room. */
const char *diag_intern_text(diag_tracker *tracker, const char *text);
/* Reasons are told apart by `site` and `words`. `text` names a new one until it has a sample. NULL
 * if there is no room. */
diag_reason *diag_reason_for(diag_tracker *tracker, diag_pattern *pattern, const char *site,
                             diag_slice words, diag_slice text);
/* `text` ends in a NUL. */
void diag_sample_reason(diag_tracker *tracker, diag_reason *reason, diag_slice text);
void diag_merge_counts(diag_tracker *into, const diag_tracker *from);

/* ---- records.c ---- */

/* A block of the text budget, or NULL if there is no room. */
void *diag_take_block(diag_tracker *tracker, size_t size);
/* The same for a new, zeroed item of the directory. */
void *diag_directory_add(diag_tracker *tracker, diag_directory *directory, const void *address,
                         size_t size);
/* Takes the item out of the directory, and frees it. */
void diag_directory_remove(diag_tracker *tracker, diag_directory *directory, const void *address,
                           size_t size);
diag_record *diag_find_record(const diag_tracker *tracker, const void *address,
                              const diag_pattern *pattern);
/* Replaces the record's reason. False, and it has none, if there is no room. */
bool diag_set_why(diag_tracker *tracker, diag_record *record, const char *site, diag_slice text);
/* Frees what the record owns. */
void diag_empty_record(diag_tracker *tracker, diag_record *record);
/* Makes `draft` the pattern's record for its subject, and takes what it owns. */
void diag_store_record(diag_tracker *tracker, diag_record *draft, diag_loc subject_loc);
/* Puts a copy of `record` under `outer`, in place of an earlier one. */
void diag_nest_record(diag_tracker *tracker, diag_record *outer, const diag_record *record);
/* Removes from under `outer` the records that are about the subject, or else those that are not. */
void diag_unnest_subject(diag_tracker *tracker, diag_record *outer, const void *address,
                         bool is_about);
void diag_clear_subject(diag_tracker *tracker, const void *address);
void diag_merge_records(diag_tracker *into, const diag_tracker *from);

/* ---- lineage.c ---- */

void diag_set_lineage(diag_tracker *tracker, diag_lineage *lineage, diag_lineage value);
/* What the attempt made and changed starts its history again, so no cycle passes through it. */
void diag_undo_rewrite(diag_tracker *tracker, diag_attempt *attempt);
void diag_forget_lineage(diag_tracker *tracker, const void *address);
void diag_merge_origins(diag_tracker *into, const diag_tracker *from);

/* ---- explain.c ---- */

bool diag_touches_lines(diag_loc loc, const char *file, uint32_t first, uint32_t last);
/* The remark for the end of this attempt; NULL if it would repeat a decline that is kept. */
diag_report *diag_begin_remark(const diag_tracker *tracker, const diag_attempt *attempt,
                               bool applied);

/* ---- outcome.c ---- */

/* As diag_set_why for the current attempt's draft, when memory is full. If there is still no room,
 * the attempt no longer keeps text. */
void diag_replace_text(diag_tracker *tracker, diag_attempt *attempt, const char *site,
                       diag_slice text);
/* Makes the draft's reason a rollback. With a `name`, it says so if nothing was tried on the
 * culprit. */
void diag_keep_rollback(diag_tracker *tracker, diag_attempt *attempt, const void *culprit,
                        const char *name);
/* The attempt has been counted, and is no longer the current one. */
void diag_record_outcome(diag_tracker *tracker, diag_attempt *attempt, bool applied);

#endif
