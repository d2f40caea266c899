/* The match-failure tracker answers "why did my pattern not apply?", even in a release build.
 *
 * A driver tries rewrite patterns on subjects, such as operations or instructions. Each try is an
 * attempt, and a pattern that does not apply declines:
 *
 *     diag_match_begin(tracker, "AddZero", op, op->loc);
 *     bool applied = diag_match_end(tracker, add_zero(tracker, op));
 *
 *     // in add_zero:
 *     if (op->value != 0)
 *         return DIAG_DECLINE(tracker, "it adds %d, not 0", op->value);
 *
 *     // when no pattern applied:
 *     diag_report *report = diag_error(engine, op->loc, "cannot lower this");
 *     diag_match_explain(tracker, op, report);
 *     diag_emit(report);
 *
 * Every function accepts a NULL tracker, which means that tracking is off. */
#ifndef DIAG_MATCH_H
#define DIAG_MATCH_H

#include <diag/report.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct diag_tracker diag_tracker;

typedef struct diag_tracker_options {
    /* The most memory to use, in bytes, or 0 for 32 MiB. When memory runs short, the tracker first
     * stops recording diag_match_made and diag_match_changed, at three eighths of the limit. It
     * stops keeping new reasons at three quarters. The last quarter, which is at least 64 KiB, is
     * reserved for the counts and the registered patterns. */
    size_t memory_limit;
    bool count_only;     /* keep only the statistics, not why each subject was declined */
    bool remark_applied; /* emit a "pattern-applied" remark for each success */
    bool remark_missed;  /* emit a "pattern-missed" remark for each new decline */
    void *reserved[8];
} diag_tracker_options;

/* Creates a tracker. `options` may be NULL for the defaults. The engine owns the tracker:
 * diag_engine_reset resets it, and diag_engine_free frees it. Returns NULL if allocation fails. */
DIAG_API diag_tracker *diag_tracker_new(diag_engine *engine, const diag_tracker_options *options);

/* Frees a tracker early, before its engine is freed. */
DIAG_API void diag_tracker_free(diag_tracker *tracker);

/* Forgets all attempts, reasons, origins and counts. It keeps the options, the registered patterns,
 * and the filters from diag_tracker_keep_pattern and diag_tracker_keep_lines. */
DIAG_API void diag_tracker_reset(diag_tracker *tracker);

/* Adds the counts, reasons, origins and registered patterns of `from` to `into`. For a parallel
 * pass, give each engine from diag_engine_fork its own tracker, and merge the trackers after
 * diag_engine_join. `from` does not change.
 *
 * If both trackers have a decline for the same subject and pattern, the one in `from` wins. The
 * history that diag_match_explain_cycle reads is not copied. */
DIAG_API void diag_tracker_merge(diag_tracker *into, const diag_tracker *from);

/* Declares that a pattern exists, so that diag_match_summary can name it if it is never tried. The
 * name is copied. Returns false if the name is NULL or empty, or does not fit in the memory
 * limit. */
DIAG_API bool diag_tracker_register_pattern(diag_tracker *tracker, const char *pattern);

/* The next two functions limit which attempts keep their text and get remarks. All attempts are
 * still counted. If you call both, an attempt must pass both filters. If the filters keep an
 * attempt, they also keep the attempts nested inside it. */

/* Keeps only the attempts of this pattern, and of the patterns named in earlier calls. The name is
 * copied. Returns false if the name is NULL, or if allocation fails. */
DIAG_API bool diag_tracker_keep_pattern(diag_tracker *tracker, const char *pattern);

/* Keeps only attempts whose subject overlaps the lines from `first` to `last`, inclusive. `file` is
 * a source's name, or the last components of that name, such as "a.c" for "src/a.c". NULL means any
 * file. `file` is copied. Each call replaces the previous range. If allocation fails, it returns
 * false and changes nothing. */
DIAG_API bool diag_tracker_keep_lines(diag_tracker *tracker, const char *file, uint32_t first,
                                      uint32_t last);

/* ---- In the driver -------------------------------------------------------------------------- */

/* Begins an attempt to apply `pattern` to `subject`, which is located at `loc`. End it with
 * diag_match_end. Attempts may be nested.
 *
 * A pattern is identified by the text of its name, which is copied. `subject` is only compared,
 * never read, so it can be any value that identifies the subject for as long as it exists. */
DIAG_API void diag_match_begin(diag_tracker *tracker, const char *pattern, const void *subject,
                               diag_loc loc);

/* Begins an attempt, as diag_match_begin does, for a pattern whose name is the `size` bytes at
 * `pattern`. The name need not end in a NUL, so it can come from a C++ string_view. */
DIAG_API void diag_match_begin_n(diag_tracker *tracker, const char *pattern, size_t size,
                                 const void *subject, diag_loc loc);

/* Ends the innermost attempt, if there is one, and returns `applied`. If the pattern declined, the
 * new reason replaces any earlier reason that the pattern gave for the same subject. If the pattern
 * applied, all declines of the subject are cleared. */
DIAG_API bool diag_match_end(diag_tracker *tracker, bool applied);

/* Returns how many attempts are open. If a pattern can leave by longjmp, save the depth beforehand,
 * and afterwards call diag_match_end until the depth is the same again. */
DIAG_API size_t diag_match_depth(const diag_tracker *tracker);

/* Forgets the declines of a subject, and its origin (see diag_match_made). Call it when you erase a
 * subject, even during an attempt on it, because a new subject may get the same address. */
DIAG_API void diag_match_forget(diag_tracker *tracker, const void *subject);

/* The next three functions describe what the innermost attempt did, and do nothing if no attempt is
 * open. Their `from` and `name` arguments are short names for a kind of subject, such as "cf.br".
 * Each name is copied, and may be NULL. */

/* Records that the current pattern created `subject`. `from` names the operation that the pattern
 * is rewriting, such as "scf.for". This record is the "origin" of `subject`, and explanations show
 * it until diag_match_forget. Origins are recorded even with `count_only`.
 *
 * At the memory limit the origin is dropped, and explanations say so. */
DIAG_API void diag_match_made(diag_tracker *tracker, const void *subject, const char *from);

/* Records that the attempt changed `subject` in place. `subject` may be the attempt's own subject
 * or another one. diag_match_explain_cycle finds cycles from these calls and from diag_match_made,
 * but ignores attempts that were rolled back. */
DIAG_API void diag_match_changed(diag_tracker *tracker, const void *subject);

/* Records that the pattern matched but its rewrite was undone, which counts as a decline. `culprit`
 * is the subject that the pattern made or changed, and that could not be handled. Call this after
 * the nested attempts on `culprit`, and then end the attempt. Always returns false.
 *
 * Only the culprit's declines are listed under the rollback. If no decline is recorded for
 * `culprit`, the explanation says "no pattern exists for 'NAME'", where NAME is `name`. The
 * explanation does not say that if `culprit` is the subject being rewritten, or if more than 64
 * nested attempts declined. If the driver does not know the culprit, pass NULL for both `culprit`
 * and `name`.
 *
 * The explanation says "it changed 'NAME'" if the culprit is the attempt's own subject, or the last
 * subject given to diag_match_changed. Otherwise it says "it made 'NAME'". */
DIAG_API bool diag_match_roll_back(diag_tracker *tracker, const void *culprit, const char *name);

/* ---- In a pattern --------------------------------------------------------------------------- */

/* These macros are expressions that say why a pattern declines, with a printf format. DIAG_DECLINE
 * is always false. If the condition of DIAG_REQUIRE holds, the macro is true and counts one passed
 * check, which diag_match_explain uses to rank the patterns. Otherwise DIAG_REQUIRE declines, and
 * is false:
 *
 *     return DIAG_DECLINE(tracker, "not a memref type: %s", show_op(engine, op));
 *     if (!DIAG_REQUIRE(tracker, rank <= max, "rank %d exceeds %d", rank, max)) return false;
 *
 * The condition is evaluated once, but `tracker` may be evaluated several times. The format's
 * arguments are evaluated only if the text will be kept, and with a NULL tracker no function is
 * called. The file and line of the macro are recorded as the site of the decline. The _AT forms
 * also take the location of the part of the input that is to blame. */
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

/* Declines because the pattern is meant for another kind of subject, such as another opcode:
 *
 *     if (op->opcode != OP_ADD)
 *         return diag_match_skip(tracker);
 *
 * The attempt is counted as declined, with the reason "not applicable", but explanations do not
 * list it and it gets no remark. It removes the pattern's earlier decline for this subject, so
 * diag_match_reason then returns NULL. It does nothing if no attempt is open. Always returns
 * false. */
DIAG_API bool diag_match_skip(diag_tracker *tracker);

/* Macros named DIAG_DETAIL_* are private. MSVC's traditional preprocessor passes __VA_ARGS__ to an
 * inner macro as one argument, unless the call is scanned again. */
#define DIAG_DETAIL_FIRST(...) DIAG_DETAIL_RESCAN(DIAG_DETAIL_FIRST_OF(__VA_ARGS__))
#define DIAG_DETAIL_FIRST_OF(first, ...) first
#define DIAG_DETAIL_RESCAN(tokens) tokens
#define DIAG_DETAIL_QUOTE(text) #text
#define DIAG_DETAIL_EXPAND(macro) DIAG_DETAIL_QUOTE(macro)
#define DIAG_DETAIL_SITE __FILE__ ":" DIAG_DETAIL_EXPAND(__LINE__)

/* The macros call the functions below. Call them yourself from another language, or from code that
 * connects a rewrite framework to the tracker. */

/* Returns true if the text of a decline would be kept now. Use it to avoid building a costly
 * reason. */
DIAG_API bool diag_match_wants_text(const diag_tracker *tracker);

/* Counts one check that the innermost attempt has passed. Always returns true. */
DIAG_API bool diag_match_passed(diag_tracker *tracker);

/* Says why the innermost attempt declines, with a printf format. Always returns false. If an
 * attempt declines several times, the last reason is kept. A decline outside any attempt is kept
 * under the pattern "(no pattern)". Text beyond 4,000 bytes is cut.
 *
 * `site` is the place in the pattern's code, such as "lower.c:88". The summary counts declines with
 * the same `site` text as one reason. If `site` is NULL or empty, it groups them by their own text
 * instead. `loc` is the part of the input that is to blame, or diag_nowhere(). */
DIAG_API bool diag_match_decline(diag_tracker *tracker, const char *site, diag_loc loc,
                                 const char *format, ...) DIAG_PRINTF(4, 5);

/* Declines as diag_match_decline does, with a va_list. */
DIAG_API bool diag_match_decline_v(diag_tracker *tracker, const char *site, diag_loc loc,
                                   const char *format, va_list args) DIAG_PRINTF(4, 0);

/* Declines as diag_match_decline does, with `size` bytes of text instead of a format. */
DIAG_API bool diag_match_decline_n(diag_tracker *tracker, const char *site, diag_loc loc,
                                   const char *text, size_t size);

/* Counts a decline without formatting its text, and returns true if the text is wanted. In that
 * case, your next call must be diag_match_decline, or its _v or _n form, with the same site.
 *
 * `reason` is a constant string, usually the printf format itself. The summary has one row for each
 * such string at each site. `site` and `reason` are recognised by their addresses, so they must be
 * string literals, or last as long and never change. */
DIAG_API bool diag_match_tally(diag_tracker *tracker, const char *site, const char *reason);

/* ---- Asking --------------------------------------------------------------------------------- */

/* Adds notes to `report` that say where `subject` came from, and why each pattern declined it.
 *
 * Patterns that were rolled back come first. The rest are sorted by how many DIAG_REQUIRE checks
 * they passed. In a tie, a pattern that gave a reason comes first, and then the one that was tried
 * first. If more than 3 patterns gave no reason, they share one note. Nested attempts are listed
 * under the attempt that made them. At most 10 are listed at each level and about 50 in all,
 * followed by "and N more". If no pattern was tried, or if text was dropped, a last note says so.
 */
DIAG_API void diag_match_explain(const diag_tracker *tracker, const void *subject,
                                 diag_report *report);

/* Explains each subject that overlaps `line` and has declines, as diag_match_explain does. Use it
 * for an option such as `--why file:line`. `file` is as for diag_tracker_keep_lines. Returns how
 * many such subjects there are, of which the first 10 are explained. */
DIAG_API size_t diag_match_explain_line(const diag_tracker *tracker, const char *file,
                                        uint32_t line, diag_report *report);

/* Adds notes that say only where `subject` came from, such as "made from 'scf.for' by ForLowering",
 * back to what the user wrote. It suits any report about the subject. If there are more than 4
 * steps, the middle ones are replaced by their number. It adds nothing if no attempt made the
 * subject. */
DIAG_API void diag_match_explain_origin(const diag_tracker *tracker, const void *subject,
                                        diag_report *report);

/* Looks for a rewrite loop on `subject`, to explain a driver that does not converge. If the latest
 * rewrites that made or changed `subject` repeat, as in A, B, A, B, A, B, it adds a note that names
 * their patterns, and returns how many times they repeated. Otherwise it returns 0.
 *
 * `report` may be NULL. To choose where to report the error, call this with a NULL report for each
 * subject, and take the subject with the highest result. */
DIAG_API size_t diag_match_explain_cycle(const diag_tracker *tracker, const void *subject,
                                         diag_report *report);

/* Writes a table of the counts, with each pattern's most common reasons, and names the registered
 * patterns that were never tried. Returns false only if a write failed. */
DIAG_API bool diag_match_summary(const diag_tracker *tracker, diag_writer out);

/* The functions below return the summary's figures. The tracker owns all the pointers, which are
 * valid until it next changes. */

typedef struct diag_pattern_stats {
    const char *name;
    uint64_t tried, applied, declined;
    uint64_t unexplained; /* of `declined`, those with no reason */
} diag_pattern_stats;

typedef struct diag_reason_stats {
    const char *site; /* "" if none was given */
    const char *text; /* the first reason that was stored, or else the printf format itself */
    uint64_t count;
} diag_reason_stats;

/* Returns the counts of pattern number `index`, in the order first tried, or NULL past the last. */
DIAG_API const diag_pattern_stats *diag_match_pattern_at(const diag_tracker *tracker, size_t index);

/* Returns the pattern's reason number `index`, in the order first given, or NULL past the last. */
DIAG_API const diag_reason_stats *diag_match_reason_at(const diag_pattern_stats *pattern,
                                                       size_t index);

/* Returns the counts of the pattern called `name`, or NULL if it was never tried, even if it is
 * registered. */
DIAG_API const diag_pattern_stats *diag_match_pattern(const diag_tracker *tracker,
                                                      const char *name);

/* Returns why `pattern` last declined `subject`. The result is "" if the pattern gave no reason,
 * and NULL if no such decline is kept. */
DIAG_API const char *diag_match_reason(const diag_tracker *tracker, const char *pattern,
                                       const void *subject);

/* Returns how many declines lost their text because of the memory limit. */
DIAG_API uint64_t diag_match_dropped(const diag_tracker *tracker);

#ifdef __cplusplus
}
#endif

#endif
