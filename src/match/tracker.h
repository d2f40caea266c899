/* The tracker's insides: tallies for each pattern, and records for each subject. */
#ifndef DIAG_MATCH_TRACKER_H
#define DIAG_MATCH_TRACKER_H

#include "engine/engine.h"

#include <diag/match.h>

enum {
    DIAG_MAX_REASON_BYTES = 4000,
    DIAG_MAX_NESTED_DEPTH = 8,
    DIAG_MAX_NESTED_RECORDS = 64, /* directly under one attempt */
    DIAG_CACHE_SLOTS = 256
};

typedef struct diag_pattern {
    diag_slice name; /* first, for diag_table_find_name */
    diag_pattern_stats stats;
    diag_array reasons; /* of diag_reason * */
    uint32_t number;    /* in the order first seen */
    bool is_chosen;
} diag_pattern;

static inline const diag_pattern *diag_pattern_of(const diag_pattern_stats *stats) {
    return (const void *)((const char *)stats - offsetof(diag_pattern, stats));
}

typedef struct diag_reason {
    diag_reason_stats stats;
    const diag_pattern *pattern;
    diag_slice key;      /* the site, or the text if there is none */
    const char *literal; /* the site as diag_match_tally last had it */
    bool has_sample;     /* stats.text was formatted */
    bool varies;         /* another decline had other text */
} diag_reason;

/* One decline. A stored record is followed by its text. */
typedef struct diag_record {
    struct diag_record *next, *nested;
    const diag_pattern *pattern;
    const void *subject;
    const char *site; /* NULL if it gave no reason */
    diag_loc loc;
    uint32_t checks;
    uint32_t nested_left_out;
    uint32_t text_size;
} diag_record;

static inline diag_slice diag_record_text(const diag_record *record) {
    return (diag_slice){(const char *)(record + 1), record->text_size};
}

typedef struct diag_subject {
    diag_link link;
    const void *address;
    diag_loc loc;
    diag_record *records; /* in the order tried */
    diag_record **cursor; /* the link to the one last stored: the next is most likely after it */
    uint32_t unseen;      /* no record is of a pattern with this number or a higher one */
} diag_subject;

typedef struct diag_attempt {
    diag_pattern *pattern;
    diag_reason *reason; /* NULL if there is none, or no room to tally it */
    uint32_t checks;
    bool has_declined;
    bool is_chosen;
    bool keeps_text;
    bool is_erased;
    const void *subject;
    diag_loc subject_loc;
    /* The rest is set only if it is chosen. */
    size_t text_start; /* in the tracker's drafts */
    diag_record draft;
    bool is_repeat; /* of the decline that it replaced */
} diag_attempt;

/* A heap with a ceiling. */
typedef struct diag_budget {
    diag_heap heap;
    diag_arena arena;
    const diag_plugin *owner; /* its engine changes at a join */
    size_t used, limit;
} diag_budget;

struct diag_tracker {
    diag_plugin plugin;
    diag_tracker_options options;
    bool only_counts; /* no text and no remarks */
    bool keeps_all;   /* text, for every attempt */
    diag_budget count_budget, text_budget;

    /* What was chosen. */
    diag_budget choice_budget;
    diag_table chosen_patterns;
    const char *chosen_file;
    uint32_t first_line, last_line;
    bool has_lines;

    /* Until a reset. */
    struct {
        diag_attempt *top; /* NULL outside any attempt, and in one that is past the limit */
        diag_array attempts;
        size_t attempts_past_limit;
        diag_text drafts; /* the open attempts' reasons, stacked */

        diag_array patterns; /* of diag_pattern * */
        diag_table patterns_by_name, reasons_by_key;
        diag_pattern other_patterns; /* those there was no room to name */
        /* By the address that a name or site last had. A hit is checked against the text. */
        diag_pattern *pattern_cache[DIAG_CACHE_SLOTS];
        diag_reason *reason_cache[DIAG_CACHE_SLOTS];

        diag_list subjects; /* in the order first declined */
        diag_table subjects_by_address;
        diag_spares spares;
        /* The record that the outermost attempt would replace. It is found early, so that the wait
         * for memory overlaps the formatting, and forgotten when any block is freed. */
        diag_record *renewable;
        bool is_full;
        uint64_t dropped;
    } run;
};

/* ---- tally.c ---- */

diag_slice diag_mark_as_cut(char *buffer, size_t most);

/* Prints into a buffer of `most` bytes and a NUL, and ends with "..." what does not fit. */
static inline diag_slice diag_cut_text(char *buffer, size_t most, diag_message message) {
    size_t size = diag_message_print(message, buffer, most + 1);
    return size <= most ? (diag_slice){buffer, size} : diag_mark_as_cut(buffer, most);
}
/* Never NULL. */
diag_pattern *diag_pattern_named(diag_tracker *tracker, diag_slice name);
/* `text` names a new reason until it has a sample. NULL if there is no room. */
diag_reason *diag_reason_for(diag_tracker *tracker, diag_pattern *pattern, const char *site,
                             diag_slice text);
/* `text` ends in a NUL. */
void diag_sample_reason(diag_tracker *tracker, diag_reason *reason, diag_slice text);

/* ---- records.c ---- */

static inline uint64_t diag_hash_address(const void *address) {
    return diag_hash_number(0, (uintptr_t)address);
}

static inline diag_subject *diag_find_subject(const diag_tracker *tracker, const void *address) {
    return diag_table_find(&tracker->run.subjects_by_address, diag_hash_address(address), NULL,
                           NULL);
}
static inline size_t diag_record_size(size_t text_size) {
    return sizeof(diag_record) + text_size + 1;
}

/* The link to the pattern's record, or the last link. A driver tries patterns in one order, so
 * this takes a step or two however many there are. */
static inline diag_record **diag_find_link(diag_subject *subject, const diag_pattern *pattern) {
    diag_record **link = subject->cursor;
    if (pattern->number < subject->unseen &&
        !(*link && (*link)->next && (*link)->next->pattern == pattern))
        link = &subject->records;
    while (*link && (*link)->pattern != pattern)
        link = &(*link)->next;
    return link;
}

const diag_record *diag_find_record(diag_subject *subject, const diag_pattern *pattern);
/* Stores a copy of `draft` and of what is nested in it, in place of the pattern's earlier record.
 * Returns false if that said the same. */
bool diag_store_record(diag_tracker *tracker, diag_loc subject_loc, const diag_record *draft,
                       diag_slice text);
/* As diag_store_record, for a record of another tracker. */
void diag_merge_record(diag_tracker *tracker, diag_loc subject_loc, const diag_record *record);
/* The same, under an open attempt. */
void diag_nest_record(diag_tracker *tracker, diag_record *outer, const diag_record *draft,
                      diag_slice text);
void diag_unnest_subject(diag_tracker *tracker, diag_record *outer, const void *address);
void diag_clear_subject(diag_tracker *tracker, const void *address);
void diag_free_records(diag_tracker *tracker, diag_record *first);

/* ---- explain.c ---- */

bool diag_touches_lines(diag_loc loc, const char *file, uint32_t first, uint32_t last);
void diag_remark_applied(diag_engine *engine, const diag_attempt *attempt);
void diag_remark_missed(diag_engine *engine, const diag_attempt *attempt, diag_slice text);

#endif
