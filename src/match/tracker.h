/* The data structures of the match-failure tracker.
 *
 * A driver tries a pattern on a subject, such as an instruction. That is an attempt, and it either
 * applies or declines. The tracker keeps three kinds of information:
 *
 *   - Counts, for each pattern and for each of its reasons (tally.c).
 *   - A record of each pattern's latest decline on each subject (records.c). The declines of
 *     attempts that ran inside an attempt are nested under that attempt's record.
 *   - The lineage of a subject: the rewrites that made it or changed it (lineage.c).
 *
 * attempt.c and outcome.c collect this information, and explain.c and summary.c present it. A site
 * is the place in the pattern's own code that declined, such as "lower.c:88". */
#ifndef DIAG_MATCH_TRACKER_H
#define DIAG_MATCH_TRACKER_H

#include "base/names.h"
#include "engine/engine.h"
#include "unicode/utf8.h"

#include <diag/match.h>

enum { DIAG_MAX_REASON_BYTES = 4000 };

/* Counts how often a pattern declined for one reason. */
typedef struct diag_reason {
    diag_slice key;          /* the bytes of a hash of its site and wording; see diag_reason_for */
    diag_reason_stats stats; /* the public part */
    bool has_sample;         /* stats.text is a decline's text, not its bare format */
    bool varies;             /* another decline had other text */
} diag_reason;

/* The counts for one pattern. */
typedef struct diag_pattern {
    diag_slice name;          /* ends in a NUL */
    diag_pattern_stats stats; /* the public part */
    diag_names reasons;       /* of diag_reason */
    /* A cache for diag_match_tally: the last reason counted, and the addresses of its literals. */
    diag_reason *latest;
    const char *latest_site, *latest_format;
    diag_reason *not_applicable; /* the counter for diag_match_skip, once it was needed */
} diag_pattern;

/* Returns the pattern that contains `stats`. */
static inline const diag_pattern *diag_pattern_of(const diag_pattern_stats *stats) {
    return (const void *)((const char *)stats - offsetof(diag_pattern, stats));
}

typedef enum diag_why_kind {
    DIAG_WHY_DECLINED,    /* the text is the reason that the pattern gave */
    DIAG_WHY_ROLLED_BACK, /* it matched; the nested records are about what it made */
    DIAG_WHY_NO_PATTERN   /* under a rollback: the text names a subject that nothing was tried on */
} diag_why_kind;

/* The text that says why one attempt declined. */
typedef struct diag_why {
    const char *site;            /* "" if it gave none */
    uint32_t rollbacks_left_out; /* between this record and the one it is nested in */
    uint16_t size;               /* of the text, without its NUL */
    uint8_t kind;                /* a diag_why_kind */
    char text[];
} diag_why;

/* One decline. It owns its `why` and its nested records. It is as large as the smallest spare
 * block, so another field would double its cost. */
typedef struct diag_record {
    struct diag_record *next;   /* in the order tried */
    struct diag_record *nested; /* the declines inside this attempt */
    diag_pattern *pattern;      /* what declined */
    const void *subject;        /* what it was tried on */
    diag_why *why;              /* NULL if it gave no reason */
    diag_loc loc;               /* the part of the input to blame, or nowhere */
    uint32_t checks;            /* how many it passed before it declined */
    uint32_t nested_left_out;   /* nested declines that there was no room for */
} diag_record;

/* Returns true if the pattern matched, but was rolled back. */
static inline bool diag_is_rollback(const diag_record *record) {
    return record->why && record->why->kind == DIAG_WHY_ROLLED_BACK;
}

/* Returns true if the pattern gave no reason and has no nested declines. */
static inline bool diag_is_silent(const diag_record *record) {
    return !record->why && !record->nested && record->nested_left_out == 0;
}

/* Scores how close a pattern came to applying. A rollback scores highest. Otherwise more checks
 * passed score higher, and a record that is not silent wins a tie. */
static inline uint64_t diag_closeness(const diag_record *record) {
    return diag_is_rollback(record) ? UINT64_MAX
                                    : (uint64_t)record->checks * 2 + !diag_is_silent(record);
}

/* A set of items that are looked up by a subject's address. Each item starts with a diag_link. */
typedef struct diag_directory {
    diag_list items; /* in the order added */
    diag_table by_address;
} diag_directory;

/* Returns the item for `address`, or NULL. */
static inline void *diag_directory_find(const diag_directory *directory, const void *address) {
    return diag_table_at(&directory->by_address, diag_hash_address(address));
}

/* A subject that patterns have declined since a pattern last applied to it. */
typedef struct diag_subject {
    diag_link link;             /* in the tracker's subjects */
    const void *address;        /* the caller's pointer, which is never read */
    diag_loc loc;               /* as of its latest decline */
    diag_record *first, *last;  /* one record for each pattern */
    diag_record *next_expected; /* a cache: the record after the one last stored */
} diag_subject;

typedef struct diag_rewrite diag_rewrite;

/* The rewrites behind a subject, as two linked lists that start at the newest. NULL is an empty
 * list. */
typedef struct diag_lineage {
    diag_rewrite *origin;  /* the rewrites that made the subject and its ancestors */
    diag_rewrite *history; /* the same, and also rewrites in place; shows cycles */
} diag_lineage;

/* An attempt that has begun and has not ended. */
typedef struct diag_attempt {
    diag_record draft;          /* becomes its record if it declines */
    diag_loc subject_loc;       /* as the driver gave it */
    diag_lineage lineage;       /* for the subjects that it makes or changes, if is_traced */
    diag_rewrite *side_effects; /* its rewrites of other subjects, if is_traced */
    diag_reason *reason;        /* NULL if it gave none, or there is no room to count it */
    const char *tallied_site;   /* set between diag_match_tally and the text that follows */
    const void *changed;        /* what it last changed in place */
    uint32_t checks;            /* passed so far */
    bool has_declined;          /* it gave a reason */
    bool is_skipped;            /* its last reason came from diag_match_skip */
    bool is_chosen;             /* it passes diag_tracker_keep_pattern and _keep_lines */
    bool keeps_text;            /* it is chosen, and there is room for its record */
    bool is_erased;             /* its subject was forgotten meanwhile */
    bool is_traced;             /* `lineage` is set */
} diag_attempt;

/* A share of the tracker's memory limit, with a heap that enforces it. */
typedef struct diag_budget {
    diag_heap heap;           /* refuses to go past the limit */
    diag_arena arena;         /* in that heap */
    const diag_plugin *owner; /* leads to the engine's heap, which changes at a join */
    size_t used, limit;       /* in bytes */
} diag_budget;

struct diag_tracker {
    diag_plugin plugin;
    diag_tracker_options options;
    bool only_counts; /* the options ask for no text and no remarks, so no attempt is chosen */
    diag_budget count_budget; /* patterns, reasons and open attempts */
    diag_budget text_budget;  /* subjects, records and lineages */

    /* What the caller registered and chose to keep. diag_tracker_reset leaves these alone. */
    diag_arena registry;            /* in the count budget's heap */
    diag_names registered_patterns; /* of diag_slice */
    diag_budget choice_budget;      /* for the fields below; it has no limit */
    diag_names chosen_patterns;     /* of diag_slice; empty: all */
    bool has_lines;                 /* lines were chosen */
    char *chosen_file;              /* NULL: any */
    uint32_t first_line, last_line; /* inclusive */

    /* diag_tracker_reset empties all of this. */
    struct {
        diag_array attempts;        /* of diag_attempt: those open, outermost first */
        size_t attempts_past_limit; /* further open attempts, which there was no room to store */
        diag_attempt *current; /* the innermost; NULL if there is none, or it is past the limit */

        diag_names patterns;         /* of diag_pattern */
        diag_pattern other_patterns; /* counts all patterns whose names there was no room for */
        diag_pattern *recent_patterns[128]; /* a cache, indexed by the address of the name */
        diag_names texts; /* of diag_slice: sites and subjects' names, each stored once */

        diag_directory subjects;  /* of diag_subject */
        diag_table later_records; /* all but each subject's first, by subject and pattern */
        diag_spares spares;       /* freed blocks of the text budget, for reuse */
        bool is_full;             /* a block was refused, and no decline was removed since */
        uint64_t dropped;         /* declines that found no room */
        bool has_skips;           /* some attempt ended with diag_match_skip */

        diag_directory traced_subjects; /* the subjects that have a lineage */
        bool has_lost_lineage;          /* a rewrite was dropped for lack of room */
        bool has_lost_rewriters;        /* diag_last_rewriter may wrongly return NULL */
    } run;
};

/* Returns the innermost open attempt. Returns NULL if the tracker is NULL, if no attempt is open,
 * or if there was no room to store the innermost one. */
static inline diag_attempt *diag_current_attempt(const diag_tracker *tracker) {
    return tracker ? tracker->run.current : NULL;
}

/* Finishes a text of `size` bytes that was copied, as by snprintf, into a buffer with room for
 * `most` bytes and a NUL. If the text did not fit, this ends it with "...". Returns the text. */
static inline diag_slice diag_cut_text(char *buffer, size_t most, size_t size) {
    if (size <= most)
        return (diag_slice){buffer, size};
    size = diag_char_start((diag_slice){buffer, most}, most - 3);
    memcpy(buffer + size, "...", 4);
    return (diag_slice){buffer, size + 3};
}

/* Appends name number `index` to a list of `count` names, such as "A, B and C". `others` is how
 * many more were left out, as in "A, B and 2 others". */
static inline void diag_append_listed(diag_report *note, const diag_pattern *pattern, size_t index,
                                      size_t count, size_t others) {
    diag_append_printf(note, "%s%s", diag_list_separator(index, count + others, " and "),
                       pattern->name.bytes);
    if (index + 1 == count && others > 0)
        diag_append_printf(note, " and %zu other%s", others, diag_plural(others));
}

/* ---- tally.c ---- */

/* Returns the counts for the pattern with this name, adding them if it is new. If there is no room,
 * returns the shared entry "(other patterns)", so the result is never NULL. */
diag_pattern *diag_find_or_add_pattern(diag_tracker *tracker, diag_slice name);

/* Returns a shared copy of `text` that lasts until diag_tracker_reset, or "" if there is no
 * room. */
const char *diag_intern_text(diag_tracker *tracker, const char *text);

/* Returns the pattern's counter for the reason that `site` and `words` identify, adding it if it is
 * new. A new counter shows `text` until diag_sample_reason is called. Returns NULL if there is no
 * room. */
diag_reason *diag_reason_for(diag_tracker *tracker, diag_pattern *pattern, const char *site,
                             diag_slice words, diag_slice text);

/* Keeps the first formatted text of a reason as its example in the summary, and notes whether later
 * texts differ. `text` must end in a NUL. */
void diag_sample_reason(diag_tracker *tracker, diag_reason *reason, diag_slice text);

/* Adds the counts and the registered patterns of `from` to `into`. */
void diag_merge_counts(diag_tracker *into, const diag_tracker *from);

/* ---- records.c ---- */

/* Which nested records diag_remove_nested removes. */
typedef enum diag_nested_filter { DIAG_ABOUT_SUBJECT, DIAG_ABOUT_OTHERS } diag_nested_filter;

/* Allocates a block in the text budget, reusing a freed one if it can. Returns NULL if there is no
 * room. */
void *diag_take_block(diag_tracker *tracker, size_t size);

/* Adds a zeroed item of `size` bytes for `address`, and returns it. Returns NULL if there is no
 * room. */
void *diag_directory_add(diag_tracker *tracker, diag_directory *directory, const void *address,
                         size_t size);

/* Removes and frees the item for `address`, which must exist. */
void diag_directory_remove(diag_tracker *tracker, diag_directory *directory, const void *address,
                           size_t size);

/* Returns the latest decline of `pattern` on the subject at `address`, or NULL. */
diag_record *diag_find_record(const diag_tracker *tracker, const void *address,
                              const diag_pattern *pattern);

/* Replaces the record's reason with a copy of `text`. If there is no room, the record is left with
 * no reason, and the result is false. */
bool diag_set_why(diag_tracker *tracker, diag_record *record, const char *site, diag_slice text);

/* Frees the record's reason and its nested records, but not the record itself. */
void diag_empty_record(diag_tracker *tracker, diag_record *record);

/* Stores `draft` under its subject, in place of the same pattern's earlier decline. The reason and
 * the nested records move out of `draft`. If there is no room, the decline is counted as
 * dropped. */
void diag_store_record(diag_tracker *tracker, diag_record *draft, diag_loc subject_loc);

/* Puts a copy of `record` under `outer`, in place of an earlier one with the same pattern and
 * subject. */
void diag_nest_record(diag_tracker *tracker, diag_record *outer, const diag_record *record);

/* Removes records from directly under `outer`: either those about the subject at `address`, or all
 * the others. */
void diag_remove_nested(diag_tracker *tracker, diag_record *outer, const void *address,
                        diag_nested_filter which);

/* Removes all declines of the subject at `address`. Its lineage stays. */
void diag_clear_subject(diag_tracker *tracker, const void *address);

/* Removes the decline of `pattern` from the subject at `address`, if there is one. */
void diag_remove_stored_record(diag_tracker *tracker, const void *address,
                               const diag_pattern *pattern);

/* Removes the record with the same pattern and subject as `like` from directly under `outer`. */
void diag_remove_nested_record(diag_tracker *tracker, diag_record *outer, const diag_record *like);

/* Copies every decline of `from` into `into`. */
void diag_merge_records(diag_tracker *into, const diag_tracker *from);

/* ---- lineage.c ---- */

/* Releases the rewrites that a traced attempt holds, when it ends. */
void diag_release_lineage(diag_tracker *tracker, diag_attempt *attempt);

/* Remembers that `pattern` applied to the subject at `address`. */
void diag_note_applied(diag_tracker *tracker, const void *address, const diag_pattern *pattern);

/* Returns the last pattern that applied to the subject or changed it in place, or NULL. */
const diag_pattern *diag_last_rewriter(const diag_tracker *tracker, const void *address);

/* Marks the attempt's rewrite as rolled back. The subjects that it made or changed start a new
 * history, so that no cycle is found through that rewrite. */
void diag_undo_rewrite(diag_tracker *tracker, diag_attempt *attempt);

/* Removes the lineage of a subject that was erased. */
void diag_forget_lineage(diag_tracker *tracker, const void *address);

/* Copies the origin and the last rewriter of every subject of `from` into `into`. Histories are not
 * copied. */
void diag_merge_origins(diag_tracker *into, const diag_tracker *from);

/* ---- explain.c ---- */

/* Returns true if `loc` overlaps the lines from `first` to `last` of `file`. A NULL `file` matches
 * any file. */
bool diag_touches_lines(diag_loc loc, const char *file, uint32_t first, uint32_t last);

/* Begins the remark that says how the attempt ended. Returns NULL if it would only repeat the
 * decline that is already stored. */
diag_report *diag_begin_remark(const diag_tracker *tracker, const diag_attempt *attempt,
                               bool applied);

/* ---- outcome.c ---- */

/* Tries again to store the current attempt's reason after diag_set_why failed, by freeing the
 * decline that this attempt will replace. If there is still no room, it clears `keeps_text`. */
void diag_set_why_when_full(diag_tracker *tracker, diag_attempt *attempt, const char *site,
                            diag_slice text);

/* Marks the attempt's reason as a rollback, and keeps only the declines of `culprit` under it. If
 * there are none and `name` is not NULL, it adds "no pattern exists for 'NAME'". The attempt must
 * have a reason already. */
void diag_keep_rollback(diag_tracker *tracker, diag_attempt *attempt, const void *culprit,
                        const char *name);

/* Updates the records for an attempt that has ended, and emits its remark. The attempt has already
 * been counted and popped. */
void diag_record_outcome(diag_tracker *tracker, diag_attempt *attempt, bool applied);

#endif
