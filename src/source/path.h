/* Which file a name means. All spellings of one file have one normal form, found from the text
 * alone: no link is followed, and only a host and a drive letter lose their case. */
#ifndef DIAG_DIAG_PATH_H
#define DIAG_DIAG_PATH_H

#include "base/text.h"
#include "source/locations.h"

/* A longer name is no file. With this limit a path needs no memory. */
enum { DIAG_MAX_PATH = 4096 };

typedef struct diag_path {
    diag_slice normal;   /* "///a/b", "///C:/a" or "//host/a" if it is absolute, and else "./a/b" */
    diag_slice relative; /* "a/b", from the root; empty for an absolute path that is not below it */
    size_t top; /* the size of what ".." cannot remove: a host, a drive, or the first ".."s */
    char drive; /* the letter as it was written, or 0 */
    bool is_absolute;
    bool has_backslashes;          /* they part its segments, as on Windows */
    bool is_untidy;                /* it was written with a ".", ".." or empty segment */
    char bytes[DIAG_MAX_PATH + 8]; /* holds both slices */
} diag_path;

/* False for a name such as "<stdin>". */
bool diag_is_file_name(diag_slice name);
/* Whether it is somewhere that an editor could open. */
bool diag_is_in_file(diag_loc loc);
/* The size of "scheme:" at the start, or 0. A drive letter is no scheme. */
size_t diag_scheme_size(diag_slice name);
/* Whether it starts with "scheme:/", and is not a file: URI. */
bool diag_is_foreign_uri(diag_slice name);

/* `name` is a file's, and ends in a NUL. `root` may be NULL. The result must not be copied. */
void diag_find_path(diag_path *path, const char *root, diag_slice name);
/* Writes an absolute path as a URI. */
void diag_put_file_uri(diag_text *out, const diag_path *path);

/* The files that some sources are. Two are one file if they have one path and one text, as when a
 * header is included twice. All zeroes is empty. */
typedef struct diag_files {
    diag_table sources; /* for each source, the one that stands for its file */
    diag_table paths;   /* a set */
    diag_table texts;   /* for each path and text, the source that stands for it */
} diag_files;

static inline bool diag_has_repeated_file(const diag_files *files) {
    return files->sources.count > files->texts.count;
}

static inline bool diag_has_path_with_two_texts(const diag_files *files) {
    return files->texts.count > files->paths.count;
}

/* The first source that was looked up with this one's path and text. NULL if there is no memory. */
const diag_source *diag_file_of(diag_arena *arena, diag_files *files, const diag_source *source);

#endif
