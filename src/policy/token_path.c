/* Computes a token's path from the expansions and substitutions that its location points to.
 * token_path.h explains paths. */
#include "policy/token_path.h"

/* Appends the offset of the outermost use of `loc`, and then its offset in each macro's body. If
 * the macros nest more than DIAG_MAX_STEPS / 2 deep, the path has only that many of the outermost.
 * The shortcut `outer_half` leads straight to them, so the cost does not grow with the depth. */
static void append_use_and_spellings(diag_token_path *path, diag_loc loc) {
    const diag_expansion *expansion = diag_expansion_of(loc);
    bool is_too_deep = expansion && expansion->outer_half;
    if (is_too_deep)
        expansion = expansion->outer_half;
    size_t start = path->count;
    size_t end = start + 1 + (expansion ? expansion->depth : 0);
    if (start == 0)
        path->source = diag_source_of(loc);
    path->offsets[start] = diag_reading_point_of(loc).offset;
    for (; expansion; expansion = expansion->outer)
        if (start + expansion->depth < DIAG_MAX_TOKEN_PATH)
            path->offsets[start + expansion->depth] =
                diag_reading_point_of(expansion->spelling).offset;
    path->count = diag_min(end, DIAG_MAX_TOKEN_PATH);
    path->is_cut = is_too_deep || end >= DIAG_MAX_TOKEN_PATH;
}

/* Appends the path of each parameter that `loc` has replaced, and then the offsets of `loc` itself.
 * The recursion is at most DIAG_MAX_SUBSTITUTION_DEPTH deep. At that depth some substitutions may
 * not have been recorded, so the path ends there. */
static void append_token(diag_token_path *path, diag_loc loc) {
    const diag_substitution *latest = diag_substitution_of(loc);
    for (const diag_substitution *each = latest; each && !path->is_cut; each = each->earlier)
        append_token(path, each->parameter);
    path->is_cut |= latest && latest->depth == DIAG_MAX_SUBSTITUTION_DEPTH;
    if (!path->is_cut)
        append_use_and_spellings(path, loc);
}

void diag_find_token_path(diag_token_path *path, diag_loc loc) {
    path->count = 0;
    path->is_cut = false;
    append_token(path, loc);
}
