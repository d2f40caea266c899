/* One run of diag_verify: directives are read, matched with what came, and reported. */
#ifndef DIAG_VERIFY_VERIFIER_H
#define DIAG_VERIFY_VERIFIER_H

#include "source/lines.h"
#include "engine/engine.h"

#include <diag/verify.h>
#include <inttypes.h>
#include <stdlib.h>

enum { DIAG_MAX_PREFIXES = 8 };

/* Where a report is, or is expected. Files are known by name, and lines are as remapped. */
typedef struct diag_file_line {
    enum { DIAG_ON_LINE, DIAG_IN_FILE, DIAG_ANYWHERE, DIAG_UNLOCATED } kind;
    diag_slice file;
    uint32_t line;
} diag_file_line;

/* What an update has to know about one line of an input. */
typedef struct diag_line_plan {
    bool has_directive, will_have_directive;
    bool ends_in_long_comment; /* its end is in a comment of several lines */
    bool is_deleted;
    uint32_t home; /* the first line from here on at whose end a comment can be added, or 0 */
    int64_t sum;   /* scratch: a running count over the lines before */
} diag_line_plan;

/* A stretch of a source that is read for directives: the range, or an included file. */
typedef struct diag_input {
    diag_link link; /* among the verifier's inputs */
    const diag_source *source;
    uint32_t start, end;
    uint32_t first_line, last_line;
    diag_line_plan *lines; /* one for each line, and one more */
} diag_input;

/* A "#name", which gives a name to its line. */
typedef struct diag_marker {
    diag_slice name;
    diag_loc written[2]; /* the first two places; it can be used only if there is no second */
    uint32_t line;       /* the one that it names */
} diag_marker;

typedef enum diag_place_form {
    DIAG_PLACE_NUMBER, /* @N, @+N, @-N, and no place at all */
    DIAG_PLACE_ABOVE,
    DIAG_PLACE_BELOW,
    DIAG_PLACE_MARKER, /* @#name */
    DIAG_PLACE_NAMED   /* @file:N and @file:*; and with no name, @*, @*:* and @unknown */
} diag_place_form;

/* A report, note, help or cause that was captured. */
typedef struct diag_actual {
    diag_link link; /* among those that its group has taken */
    const diag_report *node;
    size_t parent; /* the index of the node above it; DIAG_NONE for a root */
    diag_loc loc;  /* its own, or else its parent's */
    diag_file_line where;
    diag_severity severity;
    diag_slice text;
    bool is_required; /* the test fails unless a directive expects it */

    /* Set by matching.c and near_miss.c. */
    diag_array groups;        /* of pointers: the groups of directives that match it */
    struct diag_group *group; /* the one that took it, or NULL */
    const struct diag_directive *matched_by; /* one that matches it, whether or not it took it */
    size_t repeats;    /* how many equal ones it stands for; 0 if an earlier one stands for it */
    bool is_near_miss; /* an unmet directive is reported as having just missed it */
} diag_actual;

/*     expected-error@+1 2 {{text}}
 *     word          place count braces */
typedef struct diag_directive {
    const diag_input *input;
    diag_line line; /* the one that it belongs to: its own, or the first of its comment */
    uint32_t start, word_end, place_end, braces_start, end; /* offsets into the source */
    bool spans_lines;       /* an edit would move the lines below, so it gets none */
    const char *prefix;     /* which of the verifier's it has */
    diag_severity severity; /* 0 for no-diagnostics */
    bool is_regex;
    const char *spelling; /* the word that was meant, if it is misspelt; else NULL */
    const char *fault;    /* why it is malformed, or NULL */
    diag_place_form form;
    const diag_marker *marker; /* the one that it names, or NULL */
    int64_t target;            /* the stored line that it names; its own for a named place */
    diag_file_line where; /* where it expects the report; at first `file` is a name as written */
    size_t least, most;   /* how many reports it takes */
    diag_slice text;      /* unescaped; a whole regular expression for -re */

    /* Set by matching.c, near_miss.c and update.c. */
    struct diag_group *group;     /* those equal to it; NULL if it can take no report */
    size_t matched;               /* how many reports it took */
    const diag_actual *near_miss; /* a report that it nearly took, if it is unmet */
    bool is_removed;              /* by the update */
    bool needs_number;            /* the update writes its place again, as a number */
} diag_directive;

/* A step that runs out of memory stops early, and the heap's mark tells diag_verify so. */
typedef struct diag_verifier {
    diag_engine *engine;
    diag_arena *arena; /* holds all that is below */
    diag_text *text;   /* see diag_scratch_text */
    diag_verify_options options;
    const char *prefixes[DIAG_MAX_PREFIXES];
    size_t prefix_count;
    const char **keywords; /* each prefix with each ending */
    diag_list inputs;      /* of diag_input */
    diag_input range;      /* the first of those */
    diag_names markers;    /* of diag_marker */
    diag_array directives; /* of diag_directive, by input and then by offset */
    diag_array actuals;    /* of diag_actual, in reading order */
    bool expects_some;     /* there is a directive other than no-diagnostics */
    bool differs;          /* a difference was reported */

    /* For the update. */
    diag_slice comment_open, comment_close; /* what new directives are written between */
    bool is_update_unsafe;                  /* so no difference gets a fix */
    bool needs_no_diagnostics;              /* no directive would be left */
    bool has_fixed;                         /* a difference has its fix already */
} diag_verifier;

/* An empty text to build something in. It lasts until the next call. */
static inline diag_text *diag_scratch_text(const diag_verifier *v) {
    v->text->size = 0;
    v->text->failed = false;
    return v->text;
}

/* A number outside the input gets the plan at that end of it. */
static inline diag_line_plan *diag_plan_of(const diag_input *input, int64_t number) {
    int64_t clamped = number > input->last_line ? (int64_t)input->last_line + 1 : number;
    return &input->lines[clamped < input->first_line ? 0 : clamped - input->first_line];
}

/* Whether too few reports answered the directive. */
static inline bool diag_is_unmet(const diag_directive *directive) {
    return directive->matched < directive->least;
}

/* Whether the directive gets an error of its own. */
static inline bool diag_is_wrong(const diag_verifier *v, const diag_directive *d) {
    return d->fault || d->spelling || diag_is_unmet(d) || (d->severity == 0 && v->expects_some);
}

/* Whether the report needs a new directive. */
static inline bool diag_is_unexpected(const diag_actual *actual) {
    return actual->is_required && actual->repeats > 0 && !actual->is_near_miss;
}

/* likeness.c: From 0 to 100, how much of `wanted` is in `text`. It looks at the start of each. */
unsigned diag_likeness(diag_slice wanted, diag_slice text);
/* Adds the two as a mismatch. Unless `is_whole`, only the part of `text` that is like `wanted`. */
void diag_add_difference(diag_report *report, diag_slice wanted, diag_slice text, bool is_whole);

/* comments.c: Whether a comment opens in `gap`, the text between two words of `passage`. */
bool diag_opens_comment(const diag_verifier *v, diag_slice passage, diag_slice gap);
/* Sets the comment syntax for new directives. */
void diag_choose_comments(diag_verifier *v);
/* The directive, with its comment and the blanks before that if it is alone there. */
diag_loc diag_removal_of(const diag_verifier *v, const diag_directive *directive);

/* syntax.c: Takes the next word off `text`. It is empty if there is none. */
diag_slice diag_next_word(diag_slice *text);
/* These two read the place and count after the word, and then the rest. The first is false if no
 * "{{" follows. While they read, the directive's offsets are into `passage`. */
bool diag_read_head(const diag_verifier *v, diag_slice passage, diag_directive *directive);
void diag_read_braces(const diag_verifier *v, diag_slice passage, diag_directive *directive);
/* Writes as much of the message as braces can hold, with them. `out` fails if that will not do. */
void diag_put_braces(diag_text *out, const diag_verifier *v, diag_slice message);

/* words.c: Lists the words that start a directive. */
void diag_list_keywords(diag_verifier *v);
/* Fills in the directive that `word` starts or was meant to start. False if there is none. */
bool diag_recognise(const diag_verifier *v, diag_slice word, bool has_braces, diag_directive *d);
/* The same for a word that something other than a hyphen has split in two. */
bool diag_recognise_split(const diag_verifier *v, diag_slice first, diag_slice second,
                          bool has_braces, diag_directive *d);

/* scan.c: Reads the directives and markers in a line or a comment, which starts on `line`. */
void diag_scan(diag_verifier *v, const diag_input *input, diag_line line, uint32_t start,
               uint32_t end);

/* inputs.c */
void diag_read_inputs(diag_verifier *v, const diag_capture *capture, diag_loc range);

/* places.c */
diag_file_line diag_file_line_of(diag_loc loc);
int diag_file_line_compare(const diag_file_line *a, const diag_file_line *b);
/* The part of a file name up to its last separator. */
diag_slice diag_folder_of(diag_slice name);
void diag_resolve_places(diag_verifier *v);

/* matching.c: Whether the report has the directive's text. */
bool diag_says(const diag_verifier *v, const diag_directive *directive, const diag_actual *actual);
void diag_match_directives(diag_verifier *v);

/* near_miss.c */
void diag_pair_near_misses(diag_verifier *v);

/* update.c */
void diag_plan_update(diag_verifier *v);
/* The report's stored line in `source`, or 0 if it is elsewhere. */
uint32_t diag_line_in(const diag_source *source, const diag_actual *actual);
/* The line at whose end a new directive goes, or 0 if there is none. `actual` may be NULL. */
uint32_t diag_home_of(const diag_verifier *v, const diag_actual *actual);
/* The stored line that the directive names after the update. */
int64_t diag_new_target(const diag_directive *directive);

/* rewrite.c: Adds the fix for a wrong directive, or else for an unexpected report. With neither,
 * the fix adds no-diagnostics. */
void diag_add_update(diag_verifier *v, diag_report *report, const diag_directive *directive,
                     const diag_actual *actual);

/* differences.c */
void diag_report_differences(diag_verifier *v);

#endif
