/* "Did you mean", and lists of what is allowed. */
#ifndef DIAG_SUGGEST_H
#define DIAG_SUGGEST_H

#include <diag/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The index of the name that was probably meant, or DIAG_NONE. It sees through slips, case,
 * separators and word order, never offers `typed` itself, and picks the same name for any order
 * of the candidates. If `count` is at most 32, a word of three or more characters that starts
 * exactly one name picks that one. NULL names are skipped, as are names of over 128 code points.
 * It allocates nothing and cannot fail. */
DIAG_API size_t diag_closest(const char *typed, size_t typed_size, const char *const *names,
                             size_t count);

/* The same for an array of structs: `first` is the address of the first one's name, and `stride`
 * the size of a struct, as in `&ops[0].name, op_count, sizeof ops[0]`. */
DIAG_API size_t diag_closest_in(const char *typed, size_t typed_size, const char *const *first,
                                size_t count, size_t stride);

/* Adds "did you mean" (not if `typed` is NULL) and "allowed <what>: ...", and copies what it needs.
 *
 * The help has the closest name and at most two close rivals. Failing those it has related names,
 * as "n1" for "n". A note says how a name differs if it looks like `typed`. Where the primary span
 * holds `typed`, each guess is also a fix: DIAG_FIX_LIKELY, or DIAG_FIX_SKETCH if it has a rival,
 * is only related, or may well be another thing, as "max_size" for "min_size".
 *
 * Of more than 12 names it lists the 12 nearest and a count. With a NULL `what` there is no list.
 */
DIAG_API void diag_allowed(diag_report *report, const char *what, const char *typed,
                           size_t typed_size, const char *const *names, size_t count);
DIAG_API void diag_allowed_in(diag_report *report, const char *what, const char *typed,
                              size_t typed_size, const char *const *first, size_t count,
                              size_t stride);

/* The streaming form of both, for a host that walks its scopes. It lives on the host's stack,
 * allocates nothing, and needs no clean-up. It cannot know how many names will come, so it takes
 * them for a long array, and completes no word. */
typedef struct diag_suggester {
    union {
        void *pointer;
        uint64_t number;
        unsigned char bytes[2048];
    } opaque;
} diag_suggester;

/* Borrows `typed` and the names offered: they must stay valid and unchanged while the suggester
 * is used. */
DIAG_API void diag_suggester_begin(diag_suggester *suggester, const char *typed, size_t typed_size);

/* True if this name is the best so far, so that the host can remember its symbol. */
DIAG_API bool diag_suggester_offer(diag_suggester *suggester, const char *name, size_t size);

/* The best name as it was offered, or NULL. Sets `*size` if that is not NULL. */
DIAG_API const char *diag_suggester_best(const diag_suggester *suggester, size_t *size);

/* Adds what diag_allowed would for the names offered, in a long array. */
DIAG_API void diag_suggester_report(const diag_suggester *suggester, diag_report *report,
                                    const char *what);

/* What a parser would have accepted at the furthest place that it reached. The host zeroes it, and
 * may read `position`. It allocates nothing and needs no clean-up. */
typedef struct diag_wanted {
    size_t position; /* the furthest so far */
    size_t count;    /* of `names`; one more if others did not fit */
    const char *names[64];
    void *reserved[4];
} diag_wanted;

/* Call it where a token does not match. `position` is any number that grows as the parser goes on,
 * such as the token's index. `name` is borrowed, and shown as given: "','", "'while'", "an
 * expression". Always false, so that a parser can return it. */
DIAG_API bool diag_want(diag_wanted *wanted, size_t position, const char *name);

/* Begins the error "expected ',', ')' or an operator, found 'x'", with "did you mean" for a quoted
 * word; or "unexpected 'x'" if nothing was wanted. `loc` and `found` are the token at the furthest
 * position; a NULL or empty `found` is the end of the input. The result is as diag_error's. */
DIAG_API diag_report *diag_wanted_error(diag_engine *engine, const diag_wanted *wanted,
                                        diag_loc loc, const char *found, size_t size);

#ifdef __cplusplus
}
#endif

#endif
