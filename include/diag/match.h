/* The match-failure tracker: "why did my pattern not fire?", in a release build. */
#ifndef DIAG_MATCH_H
#define DIAG_MATCH_H

#include <diag/report.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct diag_tracker diag_tracker; /* NULL is "off" in every call */

typedef struct diag_tracker_options {
    /* Bytes; 0: 32 MiB. Three quarters are for the reasons' text, and new text is dropped when
     * they are full; origins and cycles may use the first half of that. The counts and the
     * registered patterns have the last quarter, and at least 64 KiB. */
    size_t memory_limit;
    bool count_only;     /* tally patterns and reasons, format nothing, keep no decline */
    bool remark_applied; /* a remark, of the rule "pattern-applied", for each success */
    bool remark_missed;  /* a remark, of the rule "pattern-missed", for each new decline */
    void *reserved[8];
} diag_tracker_options;

/* The engine owns it, and empties it when it is reset. NULL if there is no memory. */
DIAG_API diag_tracker *diag_tracker_new(diag_engine *engine, const diag_tracker_options *options);
/* Frees it before its engine does. */
DIAG_API void diag_tracker_free(diag_tracker *tracker);
/* Forgets attempts, reasons and counts; keeps the options and what was registered or chosen. */
DIAG_API void diag_tracker_reset(diag_tracker *tracker);
/* Adds the counts, reasons, origins and registered patterns of `from`, which is left as it is; its
 * declines replace those of the same subject and pattern. Cycles stay with `from`. For parallel
 * passes: give each fork a tracker, and merge after the join. */
DIAG_API void diag_tracker_merge(diag_tracker *into, const diag_tracker *from);

/* Says that a pattern exists, so that the summary can name it if it is never tried. The name is
 * copied. False if it is NULL or empty, or there is no room within the memory limit. */
DIAG_API bool diag_tracker_register_pattern(diag_tracker *tracker, const char *pattern);

/* These choose the attempts whose text is kept and that get remarks; all are still counted. An
 * attempt must satisfy both kinds of choice, or be nested in one that does. False if there is no
 * memory. Here and below, `file` is a source's name, its last components, or NULL for any. */

/* Each call adds a pattern. */
DIAG_API bool diag_tracker_keep_pattern(diag_tracker *tracker, const char *pattern);
/* Subjects that touch these lines. Each call replaces the range. */
DIAG_API bool diag_tracker_keep_lines(diag_tracker *tracker, const char *file, uint32_t first,
                                      uint32_t last);

/* ---- In the driver -------------------------------------------------------------------------- */

/* Begins an attempt. A pattern is known by the text of its name, which may be a temporary.
 * `subject` is only compared, never read. Attempts nest. */
DIAG_API void diag_match_begin(diag_tracker *tracker, const char *pattern, const void *subject,
                               diag_loc loc);
DIAG_API void diag_match_begin_n(diag_tracker *tracker, const char *pattern, size_t size,
                                 const void *subject, diag_loc loc);

/* Ends the innermost attempt, if there is one, and returns `applied`. A decline replaces the
 * pattern's earlier one for the subject; success clears the subject. */
DIAG_API bool diag_match_end(diag_tracker *tracker, bool applied);

/* How many attempts are open. Where a longjmp lands, end attempts until it is what it was. */
DIAG_API size_t diag_match_depth(const diag_tracker *tracker);

/* The subject was erased, perhaps during its attempt, and its address may be used again. */
DIAG_API void diag_match_forget(diag_tracker *tracker, const void *subject);

/* These three speak of the innermost attempt, and do nothing outside any. A name is a short word
 * for a kind of subject, such as "cf.br"; it is copied, and may be NULL. */

/* The attempt made `subject`. `from` is the name of the attempt's own subject, which it was made
 * out of. Explanations of `subject` say so until it is forgotten. With `count_only` too; dropped,
 * with a note, at the memory limit. */
DIAG_API void diag_match_made(diag_tracker *tracker, const void *subject, const char *from);

/* The attempt changed `subject` in place: its own, or another. Cycles are found from this and
 * from diag_match_made, unless the attempt is rolled back. */
DIAG_API void diag_match_changed(diag_tracker *tracker, const void *subject);

/* The pattern matched, but is undone because `culprit`, which it made or changed, could not be
 * handled. This is the attempt's decline, and is always false: call it after the nested attempts on
 * `culprit`, and then end the attempt. Only their declines are listed under it; if there were none,
 * "no pattern exists for 'NAME'" is, with the culprit's `name`. If the driver cannot tell, pass
 * NULL for both. It says "changed" of the attempt's own subject and of the last one given to
 * diag_match_changed, and "made" of any other. */
DIAG_API bool diag_match_roll_back(diag_tracker *tracker, const void *culprit, const char *name);

/* ---- In a pattern --------------------------------------------------------------------------- */

/* Expressions:
 *     return DIAG_DECLINE(tracker, "not a memref type: %s", show_op(engine, op));
 *     if (!DIAG_REQUIRE(tracker, rank <= max, "rank %d exceeds %d", rank, max)) return false;
 * The condition is evaluated once, `tracker` perhaps more often, the message's arguments only if
 * the text is wanted, and with a NULL tracker nothing is called. The site is the file and line.
 * The _AT forms point at the part of the input that is to blame. */
#define DIAG_DECLINE(tracker, ...) DIAG_DECLINE_AT(tracker, diag_nowhere(), __VA_ARGS__)
#define DIAG_REQUIRE(tracker, condition, ...) \
    DIAG_REQUIRE_AT(tracker, diag_nowhere(), condition, __VA_ARGS__)
#define DIAG_DECLINE_AT(tracker, loc, ...)                                                       \
    ((tracker) && diag_match_tally(tracker, DIAG_DETAIL_SITE, DIAG_DETAIL_FIRST(__VA_ARGS__, 0)) \
         ? diag_match_decline(tracker, DIAG_DETAIL_SITE, loc, __VA_ARGS__)                       \
         : false)
#define DIAG_REQUIRE_AT(tracker, loc, condition, ...)               \
    ((condition) ? (!(tracker) ? true : diag_match_passed(tracker)) \
                 : DIAG_DECLINE_AT(tracker, loc, __VA_ARGS__))

#define DIAG_DETAIL_FIRST(first, ...) first
#define DIAG_DETAIL_QUOTE(text) #text
#define DIAG_DETAIL_EXPAND(macro) DIAG_DETAIL_QUOTE(macro)
#define DIAG_DETAIL_SITE __FILE__ ":" DIAG_DETAIL_EXPAND(__LINE__)

/* What the macros are made of. */

/* Whether a decline's text would be kept now. */
DIAG_API bool diag_match_wants_text(const diag_tracker *tracker);
/* Counts one check; always true. */
DIAG_API bool diag_match_passed(diag_tracker *tracker);

/* These say why the innermost attempt declines, and are always false. Its last decline stands;
 * one outside any attempt is kept under "(no pattern)". Reasons are tallied by the text of `site`,
 * or by their own if it is NULL or empty. Text past 4,000 bytes is cut. */
DIAG_API bool diag_match_decline(diag_tracker *tracker, const char *site, diag_loc loc,
                                 const char *format, ...) DIAG_PRINTF(4, 5);
DIAG_API bool diag_match_decline_v(diag_tracker *tracker, const char *site, diag_loc loc,
                                   const char *format, va_list args) DIAG_PRINTF(4, 0);
DIAG_API bool diag_match_decline_n(diag_tracker *tracker, const char *site, diag_loc loc,
                                   const char *text, size_t size);
/* Counts a decline without its text, and returns whether that is wanted: if so, one of the three
 * above must follow, with the same site. `reason`, such as the bare format, names it in the
 * summary, and tells it from another on the same line. Here `site` is a string literal, or as
 * lasting as one: it is known by its address, and so at one site is `reason`. */
DIAG_API bool diag_match_tally(diag_tracker *tracker, const char *site, const char *reason);

/* ---- Asking --------------------------------------------------------------------------------- */

/* Says where `subject` came from, and adds a note for each pattern that declined it, closest miss
 * first: one that was rolled back, then the most checks passed, then one that gave a reason, then
 * the order tried. More than 3 that gave none share a note. Nested attempts go under the one that
 * needed them. It lists 10 at each level and about 50 in all, counts the rest, and says so if no
 * pattern was tried or text was dropped. */
DIAG_API void diag_match_explain(const diag_tracker *tracker, const void *subject,
                                 diag_report *report);

/* The same for each subject that touches a line, for --why file:line. Returns how many. */
DIAG_API size_t diag_match_explain_line(const diag_tracker *tracker, const char *file,
                                        uint32_t line, diag_report *report);

/* Only where it came from, for any report about it: "made from 'scf.for' by ForLowering", and so on
 * back to what the user wrote. Of more than 4 steps the middle is counted. Adds nothing if no
 * attempt made it. */
DIAG_API void diag_match_explain_origin(const diag_tracker *tracker, const void *subject,
                                        diag_report *report);

/* For a driver that does not converge. If the latest rewrites that made or changed `subject`
 * repeat, adds a note that names their patterns, and returns how many times they went round; else
 * 0. Pass a NULL report to find the subject with the most, which is where the error belongs. */
DIAG_API size_t diag_match_explain_cycle(const diag_tracker *tracker, const void *subject,
                                         diag_report *report);

/* Writes a table of the counts, with each pattern's commonest reasons, and names the registered
 * patterns that were never tried. False only if a write failed. */
DIAG_API bool diag_match_summary(const diag_tracker *tracker, diag_writer out);

/* The same figures, to read. All pointers are valid until the tracker next changes. */

typedef struct diag_pattern_stats {
    const char *name;
    uint64_t tried, applied, declined;
    uint64_t unexplained; /* of `declined`, those with no reason */
} diag_pattern_stats;

typedef struct diag_reason_stats {
    const char *site; /* "" if none was given */
    const char *text; /* the first that was kept, or else the bare format */
    uint64_t count;
} diag_reason_stats;

/* Patterns and their reasons in the order first seen; NULL past the last. */
DIAG_API const diag_pattern_stats *diag_match_pattern_at(const diag_tracker *tracker, size_t index);
DIAG_API const diag_reason_stats *diag_match_reason_at(const diag_pattern_stats *pattern,
                                                       size_t index);
/* By name; NULL if it was never tried, even if it is registered. */
DIAG_API const diag_pattern_stats *diag_match_pattern(const diag_tracker *tracker,
                                                      const char *name);
/* Why `pattern` last declined `subject`: "" if it gave no reason, NULL if no decline is kept. */
DIAG_API const char *diag_match_reason(const diag_tracker *tracker, const char *pattern,
                                       const void *subject);
/* How many declines lost their text to the memory limit. */
DIAG_API uint64_t diag_match_dropped(const diag_tracker *tracker);

#ifdef __cplusplus
}
#endif

#endif
