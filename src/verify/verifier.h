/* One run of diag_verify: directives are read, matched with what came, and reported. */
#ifndef DIAG_VERIFY_VERIFIER_H
#define DIAG_VERIFY_VERIFIER_H

#include "diag/lines.h"
#include "engine/engine.h"
#include "verify/likeness.h"

#include <diag/verify.h>

enum { DIAG_MAX_PREFIXES = 8 };

/* Where a report is, or is expected. Files are known by name, and lines are as remapped. */
typedef struct diag_file_line {
    enum { DIAG_ON_LINE, DIAG_IN_FILE, DIAG_ANYWHERE, DIAG_UNLOCATED } kind;
    diag_slice file;
    uint32_t line;
} diag_file_line;

/* A stretch of a source that is read for directives: the range, or an included file. */
typedef struct diag_input {
    const diag_source *source;
    uint32_t start, end;
    uint32_t first_line, last_line;
    size_t first_directive, end_directive;
    struct diag_line_plan *lines; /* see update.c */
} diag_input;

typedef enum diag_place_form {
    DIAG_PLACE_RELATIVE, /* also no place at all */
    DIAG_PLACE_ABOVE,
    DIAG_PLACE_BELOW,
    DIAG_PLACE_ABSOLUTE,
    DIAG_PLACE_NAMED, /* @file:N and @file:* */
    DIAG_PLACE_VAGUE  /* @*, @*:* and @unknown */
} diag_place_form;

/* A report, note, help or cause that was captured. */
typedef struct diag_actual {
    diag_link link; /* among those that its group has taken */

    /* Gathered from the capture (verify.c). */
    const diag_report *node;
    size_t parent; /* the index of the node above it; DIAG_NONE for a root */
    diag_loc loc;  /* its own, or else its parent's */
    diag_file_line where;
    diag_severity severity;
    diag_slice text;
    bool is_required; /* the test fails unless a directive expects it */

    /* Matched (matching.c). */
    size_t first_edge, edge_count;        /* the groups of directives that could take it */
    struct diag_group *group;             /* the one that did, or NULL */
    const struct diag_directive *used_up; /* one that matches it, but had no count left */

    /* Left over (near_miss.c). */
    size_t repeats;    /* how many equal ones it stands for; 0 if an earlier one stands for it */
    bool is_near_miss; /* an unmet directive is reported as having just missed it */
} diag_actual;

/*     expected-error@+1 2 {{text}}
 *     word          place count braces */
typedef struct diag_directive {
    /* Found (scan.c). */
    const diag_source *source;
    diag_line line;
    uint32_t start, word_end; /* these and the other offsets are into the source */
    diag_slice prefix;
    diag_severity severity; /* 0 for no-diagnostics */
    bool is_regex;
    diag_slice spelling; /* the word that was meant, if it is misspelt; else empty */

    /* Parsed (syntax.c). */
    uint32_t place_end, braces_start, end;
    diag_place_form form;
    bool has_count;
    size_t least, most; /* how many reports it takes */
    diag_slice text;    /* unescaped; a whole regular expression for -re */
    const char *fault;  /* why it is malformed, or NULL */

    /* Resolved (places.c). */
    int64_t target;       /* the stored line that it names, for the first four forms */
    diag_file_line where; /* where it expects the report, as remapped */

    /* Matched (matching.c, near_miss.c). */
    size_t matched;               /* how many reports it took */
    const diag_actual *near_miss; /* a report that it nearly took, if it is unmet */

    /* Planned for the update (update.c). */
    bool is_removed;
    bool needs_number; /* its place must be written again, since lines come or go */
} diag_directive;

typedef struct diag_verifier {
    diag_engine *engine;
    diag_arena *arena; /* holds all that is below */
    diag_verify_options options;
    diag_slice prefixes[DIAG_MAX_PREFIXES];
    size_t prefix_count;
    diag_array keywords;   /* of const char *: each prefix with each ending */
    diag_array inputs;     /* of diag_input; the range comes first */
    diag_array directives; /* of diag_directive, by input and then by offset */
    diag_array actuals;    /* of diag_actual, in reading order */
    bool is_malformed;     /* some directive is */
    bool expects_some;     /* there is a directive other than no-diagnostics */

    /* For the update. */
    diag_slice comment_open, comment_close; /* what new directives are written between */
    bool needs_no_diagnostics;              /* no directive would be left */
    bool has_fixed;                         /* a difference has its fix already */
} diag_verifier;

static inline const diag_input *diag_main_input(const diag_verifier *v) {
    return v->inputs.items;
}

/* A directive that no report answered. */
static inline bool diag_is_unmet(const diag_directive *directive) {
    return directive->matched < directive->least;
}

/* Whether the directive gets an error of its own. */
static inline bool diag_is_wrong(const diag_verifier *v, const diag_directive *d) {
    return d->fault || d->spelling.size > 0 || diag_is_unmet(d) ||
           (d->severity == 0 && v->expects_some);
}

/* A report that needs a new directive. */
static inline bool diag_is_unexpected(const diag_actual *actual) {
    return actual->is_required && actual->repeats > 0 && !actual->is_near_miss;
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

bool diag_list_keywords(diag_verifier *v);
bool diag_scan_input(diag_verifier *v, diag_input *input);

/* ---- places.c ---- */

diag_file_line diag_file_line_of(diag_loc loc);
int diag_file_line_compare(const diag_file_line *a, const diag_file_line *b);
/* The part of a file name up to its last separator. */
diag_slice diag_folder_of(diag_slice name);
bool diag_resolve_places(diag_verifier *v);

/* ---- matching.c ---- */

bool diag_says(const diag_verifier *v, const diag_directive *directive, const diag_actual *actual);
bool diag_match_directives(diag_verifier *v);

/* ---- near_miss.c ---- */

bool diag_pair_near_misses(diag_verifier *v);

/* ---- update.c ---- */

bool diag_plan_update(diag_verifier *v);
/* The report's stored line in `source`, or 0 if it is elsewhere. */
uint32_t diag_line_in(const diag_source *source, const diag_actual *actual);
/* The line at whose end a new directive goes. `actual` may be NULL. */
diag_line diag_home_of(const diag_verifier *v, const diag_actual *actual);
/* The stored line that the directive names after the update. */
int64_t diag_new_target(const diag_directive *directive);
/* Whether its whole line goes with it. */
bool diag_deletes_line(const diag_verifier *v, const diag_directive *directive);

/* ---- rewrite.c ---- */

/* These add a fix to the report of a difference. With a NULL `actual`, no-diagnostics is added. */
void diag_fix_directive(diag_verifier *v, diag_report *report, const diag_directive *directive);
void diag_fix_actual(diag_verifier *v, diag_report *report, const diag_actual *actual);

/* ---- comments.c ---- */

/* Sets the comment syntax for new directives. */
void diag_choose_comments(diag_verifier *v);
/* The directive, with its comment and the blanks before that if it is alone there. */
diag_loc diag_removal_of(const diag_verifier *v, const diag_directive *directive);

/* ---- differences.c ---- */

/* Returns how many there are. */
size_t diag_report_differences(diag_verifier *v);

#endif
