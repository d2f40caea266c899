#include "export/json.h"

#include "base/cells.h"

/* JSON ends up in logs, so what a terminal or GitHub's runner would obey is escaped too. */
static void put_json_char(diag_text *out, diag_char c, diag_slice text) {
    if (c.code == '"' || c.code == '\\' || c.code == '\n') {
        diag_put_char(out, '\\');
        diag_put(out, (diag_slice){c.code == '\n' ? "n" : text.bytes, 1});
    } else if (diag_needs_escape(c.code) ||
               (c.code == '#' && diag_starts_with(text, diag_string("##[")))) {
        DIAG_PUT(out, "\\u");
        diag_put_hex(out, c.code >= DIAG_INVALID_BYTE ? 0xFFFD : c.code, 4);
    } else {
        diag_put(out, (diag_slice){text.bytes, c.size});
    }
}

void diag_put_json_part(diag_text *out, diag_slice text) {
    while (text.size > 0) {
        diag_char c = diag_decode(text);
        put_json_char(out, c, text);
        text = diag_slice_from(text, c.size);
    }
}

void diag_put_json_string(diag_text *out, diag_slice text) {
    diag_put_char(out, '"');
    diag_put_json_part(out, text);
    diag_put_char(out, '"');
}

void diag_put_json_field(diag_text *out, const char *lead, const char *string) {
    if (!string)
        return;
    diag_put_string(out, lead);
    diag_put_json_string(out, diag_string(string));
}

void diag_put_json_url(diag_text *out, const char *lead, const char *url) {
    if (!url)
        return;
    diag_put_string(out, lead);
    diag_put_char(out, '"');
    diag_put_url(out, diag_string(url));
    diag_put_char(out, '"');
}

void diag_put_json_number(diag_text *out, const char *lead, uint64_t number) {
    diag_put_string(out, lead);
    diag_put_number(out, number);
}

void diag_json_item(diag_json_list *list) {
    if (list->count++ == 0)
        diag_put_string(list->out, list->lead);
    diag_put_char(list->out, list->count == 1 ? '[' : ',');
}

void diag_json_end(const diag_json_list *list) {
    if (list->count > 0)
        diag_put_char(list->out, ']');
}

/* Of "scheme" in "scheme:rest", or 0. */
static size_t scheme_size(diag_slice name) {
    size_t size = 0;
    for (; size < name.size && name.bytes[size] != ':'; size++) {
        char c = name.bytes[size];
        if (!diag_is_letter(c) &&
            (size == 0 || !(diag_is_digit(c) || c == '+' || c == '-' || c == '.')))
            return 0;
    }
    return size < name.size ? size : 0;
}

static void put_uri_path(diag_text *out, diag_slice path, bool has_backslashes) {
#ifdef _WIN32
    has_backslashes = true;
#endif
    for (size_t i = 0; i < path.size; i++) {
        bool is_separator = has_backslashes && path.bytes[i] == '\\';
        diag_put_percent_encoded(out, (diag_slice){is_separator ? "/" : path.bytes + i, 1},
                                 "-._~/");
    }
}

bool diag_put_json_uri(diag_text *out, diag_slice name, diag_uri_reader reader) {
    size_t scheme = scheme_size(name);
    const char *after = scheme > 0 && scheme + 1 < name.size ? name.bytes + scheme + 1 : "";
    bool is_uri = scheme > 1 && (reader == DIAG_FOR_LSP || *after == '/');
    bool has_drive = scheme == 1 && (*after == '/' || *after == '\\');
    bool is_rooted = diag_starts_with(name, diag_string("/"));
    diag_put_char(out, '"');
    if (is_uri && reader == DIAG_FOR_LSP) {
        diag_put_json_part(out, name);
    } else if (is_uri) {
        diag_put_percent_encoded(out, name, "-._~:/?@!$&'()*+,;=%");
    } else if (has_drive) {
        DIAG_PUT(out, "file:///");
        diag_put(out, (diag_slice){name.bytes, 2});
        put_uri_path(out, diag_slice_from(name, 2), true);
    } else {
        diag_put_string(out, is_rooted ? "file://" : "");
        put_uri_path(out, diag_without_dot_slash(name), false);
    }
    diag_put_char(out, '"');
    return is_uri || has_drive || is_rooted;
}
