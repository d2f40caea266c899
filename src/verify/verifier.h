/* One run of diag_verify: directives are read, matched with what came, and reported. */
#ifndef DIAG_VERIFY_VERIFIER_H
#define DIAG_VERIFY_VERIFIER_H

#include "diag/lines.h"
#include "engine/engine.h"
#include "verify/likeness.h"

#include <diag/verify.h>

enum { DIAG_MAX_PREFIXES = 8 };

/* Where a report is, or is expected. Files are known by name, and lines are as remapped. */
typedef struct diag_spot {
    enum { DIAG_ON_LINE, DIAG_IN_FILE, DIAG_ANYWHERE, DIAG_UNLOCATED } kind;
    diag_slice file;
    uint32_t line;
} diag_spot;

/* A stretch of a source that is read for directives: the range, or an included file. */
typedef struct diag_sheet {
    const diag_source *source;
    uint32_t start, end;
    uint32_t first_line, last_line;
    size_t first_directive, end_directive;
    struct diag_line_plan *lines; /* see update.c */
} diag_sheet;

typedef enum diag_place_form {
    DIAG_PLACE_RELATIVE, /* also no place at all */
    DIAG_PLACE_ABOVE,
    DIAG_PLACE_BELOW,
    DIAG_PLACE_ABSOLUTE,
    DIAG_PLACE_NAMED, /* @file:N and @file:* */
    DIAG_PLACE_VAGUE  /* @*, @*:* and @unknown */
} diag_place_form;

/* A report, note, help or cause that was captured. */
typedef struct diag_arrival {
    diag_link link; /* among those that its group has taken */
    const diag_report *node;
    size_t parent; /* its index; DIAG_NONE for a root */
    diag_loc loc;  /* its own, or else its parent's */
    diag_spot spot;
    diag_severity severity;
    diag_slice text;
    bool is_required;
    size_t first_edge, edge_count;
    struct diag_group *group;           /* NULL if no directive took it */
    const struct diag_directive *rival; /* one that it matches, if that had no room for it */
    size_t
        repeats; /* if not taken: how many are equal to it, or 0 if an earlier one stands for it */
    bool is_near_miss;
} diag_arrival;

/*     expected-error@+1 2 {{text}}
 *     word          place count braces, as offsets into the source */
typedef struct diag_directive {
    const diag_source *source;
    diag_line line;
    uint32_t start, word_end, place_end, braces_start, end;
    diag_slice prefix;
    diag_severity severity; /* 0 for no-diagnostics */
    bool is_regex, has_count;
    diag_slice spelling; /* the word that was meant, if it is misspelt; else empty */
    const char *fault;   /* NULL unless it is malformed */
    diag_place_form form;
    int64_t target; /* the stored line, for the first four forms */
    diag_spot spot;
    size_t least, most;
    diag_slice text; /* unescaped; a whole regular expression for -re */

    size_t matched;
    const diag_arrival *near_miss;
    bool is_removed, is_pinned; /* by the update */
} diag_directive;

typedef struct diag_verifier {
    diag_engine *engine;
    diag_arena *arena;
    diag_verify_options options;
    diag_slice prefixes[DIAG_MAX_PREFIXES];
    size_t prefix_count;
    diag_array words;      /* of const char *: each prefix with each ending */
    diag_array sheets;     /* the range comes first */
    diag_array directives; /* by sheet, then by offset */
    diag_array arrivals;
    bool is_malformed;
    bool expects_some; /* there is a directive other than no-diagnostics */
    /* The update. */
    diag_slice comment_open, comment_close;
    bool needs_no_diagnostics, has_fixed;
} diag_verifier;

#define DIAG_ITEMS(type, item, array)                                                  \
    for (type *item = (array).items, *item##_end = item ? item + (array).count : NULL; \
         item != item##_end; item++)

static inline const diag_sheet *diag_range_sheet(const diag_verifier *v) {
    return v->sheets.items;
}

/* A directive that no report answered. */
static inline bool diag_is_unmet(const diag_directive *directive) {
    return directive->matched < directive->least;
}

/* A report that needs a new directive. */
static inline bool diag_is_unexpected(const diag_arrival *arrival) {
    return arrival->is_required && arrival->repeats > 0 && !arrival->is_near_miss;
}

/* Those that return bool are false when memory runs out. */

/* ---- syntax.c ---- */

/* Reads the place and count after the word. False if no "{{" follows them. */
bool diag_read_head(diag_directive *directive);
/* Reads from the braces on. */
bool diag_read_braces(diag_verifier *v, diag_directive *directive);
/* As much of the message as can be written between braces, with them. */
void diag_put_braces(diag_text *out, diag_slice message, diag_slice comment_close);

/* ---- scan.c ---- */

bool diag_list_words(diag_verifier *v);
bool diag_scan_sheet(diag_verifier *v, diag_sheet *sheet);

/* ---- places.c ---- */

diag_spot diag_spot_of(diag_loc loc);
int diag_spot_compare(const diag_spot *a, const diag_spot *b);
/* The part of a file name up to its last separator. */
diag_slice diag_folder_of(diag_slice name);
bool diag_resolve_places(diag_verifier *v);

/* ---- matching.c ---- */

bool diag_says(const diag_verifier *v, const diag_directive *directive,
               const diag_arrival *arrival);
bool diag_match_directives(diag_verifier *v);

/* ---- near_miss.c ---- */

bool diag_pair_near_misses(diag_verifier *v);

/* ---- update.c ---- */

bool diag_plan_update(diag_verifier *v);
/* The arrival's stored line in `source`, or 0 if it is elsewhere. */
uint32_t diag_line_in(const diag_source *source, const diag_arrival *arrival);
/* The line at whose end a new directive goes. `arrival` may be NULL. */
diag_line diag_home_of(const diag_verifier *v, const diag_arrival *arrival);
/* The stored line that the directive names after the update. */
int64_t diag_new_target(const diag_directive *directive);
/* Whether its whole line goes with it. */
bool diag_deletes_line(const diag_verifier *v, const diag_directive *directive);

/* ---- rewrite.c ---- */

/* These add a fix to the report of a difference. With no arrival, no-diagnostics is added. */
void diag_fix_directive(diag_verifier *v, diag_report *report, const diag_directive *directive);
void diag_fix_arrival(diag_verifier *v, diag_report *report, const diag_arrival *arrival);

/* ---- comments.c ---- */

/* Sets the comment syntax for new directives. */
void diag_choose_comments(diag_verifier *v);
/* The directive, with its comment and the blanks before that if it is alone there. */
diag_loc diag_removal_of(const diag_verifier *v, const diag_directive *directive);

/* ---- differences.c ---- */

/* Whether the directive gets an error of its own. */
bool diag_is_wrong(const diag_verifier *v, const diag_directive *directive);
/* Returns how many there are. */
size_t diag_report_differences(diag_verifier *v);

#endif
