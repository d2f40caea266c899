/* "Did you mean" suggestions, lists of allowed names, and "expected X, found Y" errors for parsers.
 *
 *     diag_report *report = diag_error(engine, loc, "unknown key '%s'", key);
 *     diag_allowed(report, "keys", key, strlen(key), known_keys, key_count);
 *
 * The choice of guesses may improve between releases. */
#ifndef DIAG_SUGGEST_H
#define DIAG_SUGGEST_H

#include <diag/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns the index of the name that was probably meant by `typed`, or DIAG_NONE if no name is
 * close. It allows for typos and for differences in case, separators and word order. It never picks
 * `typed` itself, and the order of `names` does not affect which name it picks. It allocates
 * nothing and cannot fail.
 *
 * If `count` is at most 32, a word of three or more characters that is the start of exactly one
 * name picks that name, as "ver" picks "verbose". NULL names are skipped, as are names of more than
 * 128 code points. */
DIAG_API size_t diag_closest(const char *typed, size_t typed_size, const char *const *names,
                             size_t count);

/* Finds the closest name as diag_closest does, in an array of structs. `first` is the address of
 * the first struct's name, and `stride` is the size of one struct:
 *
 *     diag_closest_in(typed, typed_size, &ops[0].name, op_count, sizeof ops[0])
 */
DIAG_API size_t diag_closest_in(const char *typed, size_t typed_size, const char *const *first,
                                size_t count, size_t stride);

/* Adds a "did you mean" help and an "allowed <what>: ..." note to `report`. Pass a NULL `typed` for
 * no help, or a NULL `what` for no list. It copies the text that it needs.
 *
 * The help shows the closest name, and at most two other names that are almost as close. If no name
 * is close, it shows related names, such as "n1" for "n". If a suggested name looks the same as
 * `typed`, for example because `typed` has a Cyrillic letter for a Latin one, a note says how they
 * differ. If there are more than 12 names, the list shows the 12 nearest and counts the rest.
 *
 * If the text at the report's location is exactly `typed`, each guess is also added as a fix, which
 * is normally DIAG_FIX_LIKELY. The fix is DIAG_FIX_SKETCH if there are several guesses, or if the
 * guess is only related, is far off, or may well mean something else, as "max_size" does for
 * "min_size".
 *
 * If the report is at a hidden location (see diag_source_hide), `typed` may be a secret, so it is
 * ignored. There is then no guess, and a long list shows its first 12 names. If `report` is a note
 * with no location, the location of its parent is checked instead. */
DIAG_API void diag_allowed(diag_report *report, const char *what, const char *typed,
                           size_t typed_size, const char *const *names, size_t count);

/* Adds the help and the note as diag_allowed does, for an array of structs. `first` and `stride`
 * are as for diag_closest_in. */
DIAG_API void diag_allowed_in(diag_report *report, const char *what, const char *typed,
                              size_t typed_size, const char *const *first, size_t count,
                              size_t stride);

/* Finds the closest name among names that are offered one at a time, for a program that walks its
 * scopes. Declare one on the stack; it allocates nothing and needs no clean-up. It cannot know how
 * many names will come, so it behaves as diag_closest does with more than 32 names: it never
 * completes a word from its first letters. */
typedef struct diag_suggester {
    union {
        void *pointer;
        uint64_t number;
        unsigned char bytes[2048];
    } opaque;
} diag_suggester;

/* Starts a search for `typed`. The suggester borrows `typed` and the names that are offered, so
 * they must stay valid and unchanged while it is used. */
DIAG_API void diag_suggester_begin(diag_suggester *suggester, const char *typed, size_t typed_size);

/* Offers one name, which need not end in a NUL. Returns true if it is the best so far, so that the
 * caller can remember the symbol that it belongs to. */
DIAG_API bool diag_suggester_offer(diag_suggester *suggester, const char *name, size_t size);

/* Returns the pointer that was offered for the best name, or NULL if no name is close. Sets `*size`
 * unless `size` is NULL. */
DIAG_API const char *diag_suggester_best(const diag_suggester *suggester, size_t *size);

/* Adds the help, the fixes and the list for the names offered, as diag_allowed does.
 *
 * At a hidden location (see diag_source_hide), a list of more than 12 names is replaced by their
 * number. The suggester kept only the names nearest to `typed`, and listing those would hint at the
 * secret. */
DIAG_API void diag_suggester_report(const diag_suggester *suggester, diag_report *report,
                                    const char *what);

/* The tokens that a parser would have accepted at the furthest position that it reached. Zero it
 * before use. You may read `position`. It allocates nothing and needs no clean-up. */
typedef struct diag_wanted {
    size_t position; /* the furthest so far */
    size_t count;    /* how many `names` are in use, or 65 if more than 64 were offered */
    const char *names[64];
    void *reserved[4];
} diag_wanted;

/* Records that the parser would have accepted `name` at `position`. Call it wherever a token does
 * not match. `position` is any number that grows as the parser advances, such as the token's index.
 * `name` is borrowed, and is shown as given, such as "','", "'while'" or "an expression". Always
 * returns false, so that a parser can write `return diag_want(...);`. */
DIAG_API bool diag_want(diag_wanted *wanted, size_t position, const char *name);

/* Begins an error such as "expected ',', ')' or an operator, found 'x'", or "unexpected 'x'" if
 * nothing was wanted. It adds "did you mean" if `found` is close to a wanted name in quotes, such
 * as "'while'". `loc` and `found` are the token at the furthest position, and a NULL or empty
 * `found` means the end of the input. Use the result as you would that of diag_error.
 *
 * If `loc` is hidden (see diag_source_hide), `found` is shown as stars. */
DIAG_API diag_report *diag_wanted_error(diag_engine *engine, const diag_wanted *wanted,
                                        diag_loc loc, const char *found, size_t size);

#ifdef __cplusplus
}
#endif

#endif
