/* Normalises paths and file: URIs. path.h has examples. A path is built as a shell would follow it:
 * start at ".", follow the root, and then follow the name, one segment at a time. */
#include "source/path.h"

#include <stdlib.h>

#ifdef _WIN32
enum { IS_WINDOWS = true };
#else
enum { IS_WINDOWS = false };
#endif

bool diag_is_file_name(diag_slice name) {
    return name.size > 0 && name.size <= DIAG_MAX_PATH &&
           !(name.bytes[0] == '<' && name.bytes[name.size - 1] == '>');
}

/* A DIAG_SOURCE_VIRTUAL source is not a file, but a part of it that is remapped to another name is.
 */
bool diag_is_in_file(diag_loc loc) {
    const diag_source *source = diag_source_of(loc);
    diag_slice name = diag_string(diag_loc_start(loc, DIAG_UNIT_BYTE).file);
    return diag_is_file_name(name) &&
           (source->kind != DIAG_SOURCE_VIRTUAL || !diag_slice_equals(name, source->name));
}

size_t diag_scheme_size(diag_slice name) {
    size_t size = strspn(name.bytes, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                     "0123456789+-.");
    return size > 1 && diag_is_letter(name.bytes[0]) && name.bytes[size] == ':' ? size + 1 : 0;
}

static bool is_file_uri(diag_slice name) {
    return diag_starts_with(name, diag_string("file:/")) ||
           diag_starts_with(name, diag_string("FILE:/"));
}

bool diag_is_foreign_uri(diag_slice name) {
    size_t scheme = diag_scheme_size(name);
    return scheme > 0 && name.bytes[scheme] == '/' && !is_file_uri(name);
}

/* Returns true for "C:", alone or before a slash or a backslash. */
static bool starts_with_drive(diag_slice text) {
    return text.size >= 2 && diag_is_letter(text.bytes[0]) && text.bytes[1] == ':' &&
           (text.size == 2 || text.bytes[2] == '/' || text.bytes[2] == '\\');
}

static const char *separators_of(const diag_path *path) {
    return path->has_backslashes ? "/\\" : "/";
}

static void add_path_byte(diag_path *path, int byte) {
    path->bytes[path->normal.size++] = (char)byte;
}

/* Removes the first segment and its separator from `*rest`, and returns the segment. In a URI, an
 * escaped slash ("%2F") is a separator too, because editors read it as one. */
static diag_slice take_segment(const diag_path *path, diag_slice *rest, bool is_uri) {
    diag_slice whole = *rest;
    diag_slice segment = diag_take_until(rest, separators_of(path));
    if (!is_uri)
        return segment;
    size_t slash = diag_min(diag_slice_find(segment, diag_string("%2F")),
                            diag_slice_find(segment, diag_string("%2f")));
    if (slash == DIAG_NONE)
        return segment;
    *rest = diag_slice_from(whole, slash + strlen("%2F"));
    return (diag_slice){segment.bytes, slash};
}

/* Appends `segment` to the path. In a URI it decodes escapes such as "%20", and keeps a "%" that is
 * not followed by two hexadecimal digits. */
static void add_decoded(diag_path *path, diag_slice segment, bool is_uri) {
    const char *hex = DIAG_DIGITS "abcdefABCDEF";
    for (const char *c = segment.bytes; c < segment.bytes + segment.size; c++) {
        bool is_escape =
            is_uri && *c == '%' && diag_is_one_of(c[1], hex) && diag_is_one_of(c[2], hex);
        add_path_byte(path, is_escape ? (int)strtol((char[]){c[1], c[2], '\0'}, NULL, 16) : *c);
        c += is_escape ? 2 : 0;
    }
}

/* Follows one segment. An ordinary name is appended, "." and "" change nothing, and ".." removes
 * the last segment. The segment is appended before it is examined, because it has to be decoded
 * first: "%2E%2E" in a URI is "..". */
static void add_segment(diag_path *path, diag_slice segment, bool is_uri) {
    size_t start = path->normal.size;
    add_path_byte(path, '/');
    add_decoded(path, segment, is_uri);
    segment = diag_slice_from(path->normal, start + 1);
    bool is_up = diag_slice_is(segment, "..");
    if (is_up && start == path->top && !path->is_absolute) {
        path->top = path->normal.size; /* a relative path keeps a ".." at its start */
    } else if (is_up || segment.size == 0 || diag_slice_is(segment, ".")) {
        /* Take the segment back. For "..", also go back to the slash of the one before it. */
        while (is_up && start > path->top && path->bytes[--start] != '/') {
        }
        path->normal.size = start;
        path->is_untidy = true;
    } else if (path->is_absolute && start == strlen("//") && starts_with_drive(segment)) {
        path->drive = segment.bytes[0]; /* the normal form has it in upper case */
        path->bytes[start + 1] = (char)(path->drive >= 'a' ? path->drive - 'a' + 'A' : path->drive);
        path->top = path->normal.size;
    }
}

/* Takes the network host off `*rest`, which followed two slashes, and appends it in lower case.
 * Some first segments are not hosts, and leave the path local: "localhost", a drive as in
 * "file://C:/a", and the "?" of Windows' long form \\?\C:\a. That form of a network path is
 * \\?\UNC\host\a. */
static void take_host(diag_path *path, diag_slice *rest, bool is_uri) {
    diag_take_prefix(rest, "?\\UNC\\");
    diag_slice written = take_segment(path, rest, is_uri);
    add_decoded(path, written, is_uri);
    for (char *c = path->bytes; c < path->bytes + path->normal.size; c++)
        *c = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    diag_slice host = diag_slice_from(path->normal, strlen("//"));
    bool is_drive = starts_with_drive(host);
    if (is_drive || diag_slice_is(host, "localhost") || diag_slice_is(host, "?"))
        path->normal.size = strlen("//");
    path->top = path->normal.size;
    if (is_drive)
        add_segment(path, written, is_uri);
}

/* Extends the path by a relative `name`, or replaces it with an absolute one. Two slashes at the
 * start introduce a host, and so do four in a URI ("file:////host/a"). */
static void follow_name(diag_path *path, diag_slice name) {
    bool is_uri = is_file_uri(name);
    name = diag_slice_from(name, is_uri ? strlen("file:") : 0);
    path->has_backslashes |= starts_with_drive(name) || diag_starts_with(name, diag_string("\\\\"));
    size_t slashes = strspn(name.bytes, separators_of(path));
    name = diag_slice_from(name, slashes);
    if (slashes > 0 || starts_with_drive(name)) {
        memset(path->bytes, '/', 2);
        path->normal.size = path->top = 2;
        path->is_absolute = true;
        path->drive = '\0';
    }
    if (slashes == 2 || (is_uri && slashes == 4))
        take_host(path, &name, is_uri);
    path->is_untidy = slashes > 3;
    while (name.size > 0)
        add_segment(path, take_segment(path, &name, is_uri), is_uri);
}

/* Initializes `*path` to the normal form of `root`, which is "." for an empty root. */
static void start_path(diag_path *path, diag_slice root) {
    memset(path, 0, offsetof(diag_path, bytes));
    path->normal.bytes = path->relative.bytes = path->bytes;
    path->has_backslashes = IS_WINDOWS;
    add_path_byte(path, '.');
    path->top = 1;
    follow_name(path, root);
    path->has_backslashes |= path->drive != '\0';
}

void diag_find_path(diag_path *path, const char *root, diag_slice name) {
    /* The root is ignored for a URI such as "https://a", or if both together would not fit. */
    bool has_root = root && strlen(root) + name.size <= DIAG_MAX_PATH && !diag_is_foreign_uri(name);
    diag_path root_path;
    start_path(&root_path, diag_string(has_root ? root : ""));
    start_path(path, diag_string(has_root ? root : ""));
    follow_name(path, name);
    diag_slice base = root_path.is_absolute ? root_path.normal : diag_string(".");
    if (diag_slice_equals(path->normal, base))
        path->relative = diag_string(".");
    else if (diag_starts_with(path->normal, base) && path->bytes[base.size] == '/')
        path->relative = diag_slice_from(path->normal, base.size + 1);
}

/* A colon is percent-encoded, except in a leading server name or drive letter, such as "C:". */
void diag_put_file_uri(diag_text *out, const diag_path *path) {
    DIAG_PUT(out, "file:");
    diag_put_percent_encoded(out, (diag_slice){path->bytes, path->top}, "-._~/:");
    diag_put_percent_encoded(out, diag_slice_from(path->normal, path->top), "-._~/");
}
