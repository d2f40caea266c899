/* The state of one call of diag_verify, and the steps that work on it.
 *
 * A directive is an expectation that is written in a test input. Its parts have these names:
 *
 *     expected-error@+1   2     {{unknown name}}
 *     keyword       place count braces
 *
 * "Place" always means the part that starts with '@'. An "actual" is a report, note, help or cause
 * that was captured. A "stored line" is a line number in a source's own text, which differs from
 * the number that users see if the source is remapped, as by #line.
 *
 * Directives are parsed from a source's real text, so diag_source_hide cannot make the verifier
 * skip one. Messages and fixes must therefore never repeat what was parsed from a directive for
 * which diag_is_directive_hidden is true.
 *
 * verify.c runs the steps in this order:
 *
 *     inputs.c       chooses the text to read; scan.c, words.c and syntax.c parse it
 *     places.c       works out the file and line that each directive refers to
 *     groups.c       finds the directives that match each actual
 *     matching.c     assigns each actual to one of those directives
 *     near_miss.c    pairs each unmet directive with an actual that almost matched
 *     update.c       plans the edits that would make the test pass
 *     differences.c  emits an error for each difference, with a fix from rewrite.c */
#ifndef DIAG_VERIFY_VERIFIER_H
#define DIAG_VERIFY_VERIFIER_H

#include "engine/engine.h"
#include "source/identity.h"
#include "source/lines.h"

#include <diag/verify.h>
#include <inttypes.h>
#include <stdlib.h>

enum { DIAG_MAX_PREFIXES = 8 };

/* Where a report is located, or where a directive expects it. The file and line are those that
 * users see, after remapping. */
typedef struct diag_file_line {
    enum {
        DIAG_ON_LINE,  /* on `line` of `file` */
        DIAG_IN_FILE,  /* on any line of `file`: @* and @file:* */
        DIAG_ANYWHERE, /* @*:* */
        DIAG_UNLOCATED /* the report has no location: @unknown */
    } kind;
    diag_slice file; /* the name as it is spelt; only `path` is compared */
    uint32_t line;
    uint64_t path; /* diag_path_hash of `file`, so that all its spellings are equal; 0 if none */
} diag_file_line;

/* What the update needs to know about one line of an input. */
typedef struct diag_line_plan {
    bool has_directive;        /* before the update */
    bool will_have_directive;  /* after the update */
    bool ends_in_long_comment; /* the end of the line is inside a comment of several lines */
    bool is_deleted;           /* the update deletes the whole line */
    uint32_t insertion_line;   /* the first line from here on that can take a new comment, or 0 */
    int64_t sum;               /* scratch space for the prefix sums in update.c */
} diag_line_plan;

/* Text that is read for directives: the range given to diag_verify, or a whole included file. */
typedef struct diag_input {
    diag_link link; /* in diag_verifier.inputs */
    const diag_source *source;
    uint64_t path;                  /* diag_path_hash of the source's name */
    uint32_t start, end;            /* byte offsets */
    uint32_t first_line, last_line; /* stored lines */
    diag_line_plan *lines;          /* one for each line, and a sentinel after the last */
} diag_input;

/* A "#name" in a comment. It names its line, so that a directive can refer to it as "@#name". */
typedef struct diag_marker {
    diag_slice name;
    diag_loc written[2]; /* its first two occurrences; with a second, the marker is ambiguous */
    uint32_t line;       /* the stored line that it names */
} diag_marker;

/* How a directive's place is written. */
typedef enum diag_place_form {
    DIAG_PLACE_NUMBER, /* @N, @+N, @-N, or no place at all */
    DIAG_PLACE_ABOVE,  /* @above */
    DIAG_PLACE_BELOW,  /* @below */
    DIAG_PLACE_MARKER, /* @#name */
    DIAG_PLACE_NAMED   /* @file:N and @file:*; also @*, @*:* and @unknown, whose file is empty */
} diag_place_form;

/* A report, note, help or cause that was captured. */
typedef struct diag_actual {
    diag_link link; /* in the `assigned` list of its group */
    const diag_report *node;
    size_t parent; /* the index of its parent in diag_verifier.actuals; DIAG_NONE for a root */
    diag_loc loc;  /* the node's location, or its parent's if it has none */
    diag_file_line where;
    diag_severity severity;
    diag_slice text;  /* the message that directives are compared with; it ends in a NUL */
    bool is_required; /* the test fails unless a directive expects it */

    /* Set by groups.c. */
    diag_array candidates;                   /* of diag_group *: all the groups that match it */
    const struct diag_directive *matched_by; /* a directive of the first candidate, or NULL */

    /* Set by matching.c. */
    struct diag_group *group; /* the candidate that it is assigned to, or NULL */

    /* Set by near_miss.c, for an actual that is not assigned. */
    size_t repeats;    /* in the first of several equal actuals, their number; 0 in the others */
    bool is_near_miss; /* it is shown in the error of a directive that it almost matched */
} diag_actual;

/* One directive. The offsets divide it like this:
 *
 *     expected-error@+1 2 {{text}}
 *     |             |  |  |       end
 *     |             |  |  braces_start
 *     start  word_end  place_end */
typedef struct diag_directive {
    const diag_input *input;
    diag_line line; /* the line that it belongs to: its own, or the first line of its comment */
    uint32_t start, word_end, place_end, braces_start, end; /* offsets into the source */
    bool spans_lines;       /* it gets no fix, because an edit would move the lines below it */
    const char *prefix;     /* one of diag_verifier.prefixes; NULL if the severity is unknown */
    diag_severity severity; /* 0 for no-diagnostics, and if the severity is unknown */
    bool is_regex;
    const char *intended_keyword; /* the right spelling if the keyword is misspelt, or else NULL */
    const char *fault;            /* why the directive is malformed, or NULL */
    diag_place_form form;
    const diag_marker *marker; /* the marker that its place names, or NULL */
    int64_t target;            /* the stored line that it refers to; for a named place, its own */
    /* Where it expects the report. Until places.c has run, `where.file` is the name of the file or
     * marker as it was written. */
    diag_file_line where;
    size_t min_count, max_count; /* how many reports it expects */
    diag_slice text;             /* unescaped; for -re, one whole regular expression */

    /* Set by the later steps. */
    struct diag_group *group;     /* NULL if it is malformed, or is no-diagnostics */
    size_t matched;               /* how many actuals it was given, up to min_count */
    const diag_actual *near_miss; /* an actual that almost matched, or NULL */
    bool is_removed;              /* the update removes it */
    bool needs_new_place;         /* the update rewrites its place, as @+N, @-N or @file:N */
} diag_directive;

/* Directives with the same `where`, severity and text accept the same actuals, so they are matched
 * as one group, whose counts are the sums of theirs. */
typedef struct diag_group {
    const diag_directive *first; /* the member that was read first */
    uint64_t min_count, max_count;

    /* For groups.c. */
    struct diag_group *longest_prefix; /* the next link of the prefix index, or NULL */
    const diag_actual *last_offered;   /* the latest actual that has this group as a candidate */

    /* For matching.c. */
    diag_list assigned;        /* of diag_actual */
    size_t credited;           /* how many of those are counted in a member's `matched` so far */
    size_t last_search;        /* the number of the latest search that reached this group */
    diag_actual *reached_from; /* the actual through which that search reached it */
    struct diag_group *next_in_queue;
} diag_group;

/* If an allocation fails, the step returns early. diag_verify then sees engine->heap.failed, and
 * runs no further step. */
typedef struct diag_verifier {
    diag_engine *engine;
    diag_arena *arena; /* holds everything that the verifier allocates */
    diag_text *text;   /* see diag_scratch_text */
    diag_verify_options options;
    const char *prefixes[DIAG_MAX_PREFIXES]; /* options.prefix, split at its commas */
    size_t prefix_count;
    const char **keywords;      /* each prefix with each ending: "expected-error", ... */
    diag_list inputs;           /* of diag_input */
    diag_input range;           /* the first input: the range that was given to diag_verify */
    diag_names markers;         /* of diag_marker */
    diag_array directives;      /* of diag_directive, ordered by input and then by offset */
    diag_array actuals;         /* of diag_actual, in the order captured, each parent first */
    diag_file_line latest_file; /* diag_file_line_of's cache of one name and its path */
    bool expects_some;          /* there is a directive other than no-diagnostics */
    bool differs;               /* a difference was reported */

    /* For the update, which is the set of fixes that make the test pass. */
    diag_slice comment_open, comment_close; /* a new directive is written between these */
    bool is_update_unsafe;                  /* no difference may get a fix */
    bool needs_no_diagnostics;              /* `strict` is set, and no directive would be left */
    bool has_shared_edits; /* a fix already carries the edits that belong to no one difference */
} diag_verifier;

/* Empties and returns the text that is shared for building strings. Its contents are valid until
 * the next call. */
static inline diag_text *diag_scratch_text(const diag_verifier *v) {
    v->text->size = 0;
    v->text->failed = false;
    return v->text;
}

/* Returns the plan of a stored line. A number before the input gives the first line's plan, and a
 * number after it gives the sentinel. */
static inline diag_line_plan *diag_plan_for_line(const diag_input *input, int64_t number) {
    int64_t clamped = number > input->last_line ? (int64_t)input->last_line + 1 : number;
    return &input->lines[clamped < input->first_line ? 0 : clamped - input->first_line];
}

/* Returns true if diag_source_hide has hidden any part of the directive. */
static inline bool diag_is_directive_hidden(const diag_directive *d) {
    return diag_is_hidden(diag_span(d->input->source, d->start, d->end));
}

/* Returns true if the directive matched fewer reports than it expects. */
static inline bool diag_is_unmet(const diag_directive *directive) {
    return directive->matched < directive->min_count;
}

/* Returns true if the directive is malformed, misspelt or unmet, or if it is a no-diagnostics that
 * another directive contradicts. */
static inline bool diag_needs_error(const diag_verifier *v, const diag_directive *d) {
    return d->fault || d->intended_keyword || diag_is_unmet(d) ||
           (d->severity == 0 && v->expects_some);
}

/* Returns true if the actual is reported as "unexpected", and so needs a new directive. Of several
 * equal actuals, only the first is. */
static inline bool diag_is_unexpected(const diag_actual *actual) {
    return actual->is_required && actual->repeats > 0 && !actual->is_near_miss;
}

/* ---- likeness.c ---- */

/* Returns how much of `wanted` occurs in `text`, from 0 to 100. Only the first 256 bytes of
 * `wanted` and the first 1,024 of `text` are compared. */
unsigned diag_likeness(diag_slice wanted, diag_slice text);

/* Adds "expected: `wanted`" and "found: `text`" to the report. Unless `is_whole`, it shows only the
 * part of `text` that resembles `wanted`. */
void diag_add_text_mismatch(diag_report *report, diag_slice wanted, diag_slice text, bool is_whole);

/* ---- comments.c ---- */

/* Returns true if the word after `gap` is the first word of a comment. `gap` is the text between
 * two words of `passage`, which is the line or comment that is being scanned. */
bool diag_opens_comment(const diag_verifier *v, diag_slice passage, diag_slice gap);

/* Sets v->comment_open and v->comment_close: from the options, or else from the first directive
 * that follows a known comment opener, or else to "//". */
void diag_choose_comment_syntax(diag_verifier *v);

/* Returns the span to delete in order to remove the directive. That includes the comment around the
 * directive, if the comment holds nothing else. */
diag_loc diag_removal_span(const diag_verifier *v, const diag_directive *directive);

/* ---- syntax.c ---- */

/* Returns the next word of `*text`, and moves `*text` past it. The result is empty if there are no
 * more words. */
diag_slice diag_next_word(diag_slice *text);

/* Parses the place and count that follow the word from directive->start to directive->word_end.
 * Returns true if "{{" follows them, or follows a malformed place. Here and in diag_read_braces,
 * the offsets in the directive are relative to `passage`. */
bool diag_read_place_and_count(const diag_verifier *v, diag_slice passage,
                               diag_directive *directive);

/* Parses the text in braces, once the keyword has been recognised. Sets directive->end, and
 * directive->text or directive->fault. */
void diag_read_braces(const diag_verifier *v, diag_slice passage, diag_directive *directive);

/* Writes "{{text}}", where the text is as much of `message` as a directive can hold. If `exact` is
 * set and that is not the whole message, it sets out->failed. */
void diag_put_braces(diag_text *out, const diag_verifier *v, diag_slice message);

/* ---- words.c ---- */

/* Fills v->keywords from v->prefixes. */
void diag_list_keywords(diag_verifier *v);

/* Returns true if `word` is a keyword, or was meant to be one, and then stores in `d` what the
 * keyword says. `has_braces` tells whether "{{" follows the word. */
bool diag_recognise_keyword(const diag_verifier *v, diag_slice word, bool has_braces,
                            diag_directive *d);

/* Does what diag_recognise_keyword does, for two words that may be a keyword without its hyphen, as
 * in "expected error". */
bool diag_recognise_split_keyword(const diag_verifier *v, diag_slice first, diag_slice second,
                                  bool has_braces, diag_directive *d);

/* ---- scan.c ---- */

/* Adds the directives and markers between the offsets `start` and `end` to the verifier. That text
 * is one line or one comment, and starts on `line`. */
void diag_scan_passage(diag_verifier *v, const diag_input *input, diag_line line, uint32_t start,
                       uint32_t end);

/* ---- inputs.c ---- */

/* Fills v->inputs, v->directives and v->markers. v->actuals must be filled first. */
void diag_read_inputs(diag_verifier *v, const diag_capture *capture, diag_loc range);

/* ---- places.c ---- */

/* Returns the file and line that users see for the start of `loc`. */
diag_file_line diag_file_line_of(diag_verifier *v, diag_loc loc);

/* Orders by kind, then line, then path. The result is as for qsort. */
int diag_file_line_compare(const diag_file_line *a, const diag_file_line *b);

/* Returns a file name up to and including its last separator: "a/b/" for "a/b/c.h". */
diag_slice diag_folder_of(diag_slice name);

/* Sets `where` in each directive, or `fault` if its place names no line. */
void diag_resolve_places(diag_verifier *v);

/* ---- groups.c ---- */

/* Returns true if the actual's message matches the directive's text. The severity and the location
 * are not compared. */
bool diag_text_matches(const diag_verifier *v, const diag_directive *directive,
                       const diag_actual *actual);

/* Sets `group` in each directive, and `candidates` and `matched_by` in each actual. */
void diag_find_candidates(diag_verifier *v);

/* ---- matching.c ---- */

/* Sets `group` in each actual that can be assigned, and `matched` in each directive. */
void diag_match_directives(diag_verifier *v);

/* ---- near_miss.c ---- */

/* Sets `near_miss` in the unmet directives, and `repeats` and `is_near_miss` in the actuals that
 * were not assigned. */
void diag_pair_near_misses(diag_verifier *v);

/* ---- update.c ---- */

/* Decides which directives the update removes or gives a new place, and which lines it deletes. */
void diag_plan_update(diag_verifier *v);

/* Returns the stored line of the input's source on which the actual is located, or 0 if it is in
 * another file. */
uint32_t diag_stored_line_in(const diag_input *input, const diag_actual *actual);

/* Returns the stored line of the range at whose end a new directive for `actual` is added, or 0 if
 * no line can take one. With NULL, it returns the line for a new no-diagnostics. */
uint32_t diag_insertion_line(const diag_verifier *v, const diag_actual *actual);

/* Returns the stored line that the directive refers to after the update. */
int64_t diag_updated_target(const diag_directive *directive);

/* ---- rewrite.c ---- */

/* Adds a fix to `report`. The fix corrects or removes `directive`. If that is NULL, it adds a
 * directive for `actual`. If both are NULL, it adds a no-diagnostics. */
void diag_add_update_fix(diag_verifier *v, diag_report *report, const diag_directive *directive,
                         const diag_actual *actual);

/* ---- differences.c ---- */

/* Emits an error for each difference, and sets v->differs if there was any. */
void diag_report_differences(diag_verifier *v);

#endif
