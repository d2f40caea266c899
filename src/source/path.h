/* Turns a source's name into a normalised path, so that all spellings of one file compare equal.
 * With the root "/repo":
 *
 *     name                          normal            relative
 *     src/../a.c                    ///repo/a.c       a.c
 *     file:///repo/my%20a.c         ///repo/my a.c    my a.c
 *     c:\lib\a.h                    ///C:/lib/a.h
 *     \\Server\share\a.h            //server/share/a.h
 *
 * Only the text of the name is used: no file is opened and no link is followed. Case is kept,
 * except in the name of a network host and in a drive letter. */
#ifndef DIAG_SOURCE_PATH_H
#define DIAG_SOURCE_PATH_H

#include "base/text.h"
#include "source/locations.h"

/* A longer name is not treated as a file. This limit lets a diag_path live on the stack. */
enum { DIAG_MAX_PATH = 4096 };

/* Its slices point into its own `bytes`, so a diag_path must not be copied. */
typedef struct diag_path {
    /* An absolute path has the form of a URI after "file:", but without escapes: "///a/b",
     * "///C:/a" or "//host/a". A relative one starts with a dot: "./a/b" or "./../a". */
    diag_slice normal;
    /* The path from the root, such as "a/b"; empty for an absolute path outside the root. */
    diag_slice relative;
    /* How many bytes at the start of `normal` a ".." cannot remove: "//host", "///C:" or "./..". */
    size_t top;
    char drive; /* the drive letter as it was written, or 0 */
    bool is_absolute;
    bool has_backslashes; /* a backslash separates segments too, as on Windows */
    bool is_untidy;       /* the name had a ".", ".." or empty segment that was removed */
    char bytes[DIAG_MAX_PATH + 8];
} diag_path;

/* Returns false for a name that cannot be a file: one that is empty, too long, or like "<stdin>".
 */
bool diag_is_file_name(diag_slice name);
/* Returns true if `loc`, after remapping, is in a file that an editor could open. */
bool diag_is_in_file(diag_loc loc);
/* Returns the size of a URI scheme and its colon at the start of `name`: 6 for "https://a". Returns
 * 0 if there is none, and a drive letter does not count. `name` must end in a NUL. */
size_t diag_scheme_size(diag_slice name);
/* Returns true if `name` starts with "scheme:/" but is not a file: URI. It must end in a NUL. */
bool diag_is_foreign_uri(diag_slice name);

/* Normalises `name` into `*path`. `name` must pass diag_is_file_name, and end in a NUL. If it is
 * relative, it is resolved against `root`, which may be NULL. */
void diag_find_path(diag_path *path, const char *root, diag_slice name);
/* Writes an absolute path as a file: URI. */
void diag_put_file_uri(diag_text *out, const diag_path *path);

#endif
