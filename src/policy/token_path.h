/* Says where a token is in the output of the preprocessor, so that pragmas hold in token order.
 *
 * All the tokens of one macro expansion have the same span, that of the outermost use. A token path
 * tells them apart. It starts with the offset of that use, and continues with the offset of the
 * token in each macro's body, outermost first. For a token of an argument, it is the path of the
 * parameter followed by the path of the token itself. With these definitions:
 *
 *     #define INNER a b          a is at offset 14, b at 16
 *     #define OUTER(x) x INNER   x is at offset 35, INNER at 37
 *     OUTER(c) d                 OUTER is at offset 43, c at 49, d at 52
 *
 * the output "c a b d" has the paths {43, 35, 49}, {43, 37, 14}, {43, 37, 16} and {52}. Paths are
 * ordered as words are in a dictionary, and that is the order of the tokens. */
#ifndef DIAG_POLICY_TOKEN_PATH_H
#define DIAG_POLICY_TOKEN_PATH_H

#include "source/locations.h"

/* A longer path is cut short, so tokens that differ only after the cut count as one position. An
 * argument that is passed down through n macros has a path of about n * n / 2 offsets. */
enum { DIAG_MAX_TOKEN_PATH = 1024 };

typedef struct diag_token_path {
    const diag_source *source;             /* the source that `offsets[0]` is in */
    size_t count;                          /* at least 1 */
    bool is_cut;                           /* the path takes no more offsets */
    uint64_t offsets[DIAG_MAX_TOKEN_PATH]; /* each is the `offset` of a diag_reading_point */
} diag_token_path;

/* Fills `path` with the path of the token at `loc`, which must not be nowhere. */
void diag_find_token_path(diag_token_path *path, diag_loc loc);

#endif
