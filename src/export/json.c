/* Strings, URLs, numbers and arrays in JSON. See json.h. */
#include "export/json.h"

#include "unicode/cells.h"

/* JSON ends up in logs, so this also escapes what a terminal would obey, and the "#" of "##[",
 * which GitHub's runner would take for a command. */
void diag_put_json_escaped(diag_text *out, diag_slice text) {
    while (text.size > 0) {
        diag_slice from = text;
        uint32_t code = diag_take_char(&text);
        if (code == '"' || code == '\\' || code == '\n')
            diag_put_string(out, code == '"' ? "\\\"" : code == '\n' ? "\\n" : "\\\\");
        else if (diag_needs_escape(code) ||
                 (code == '#' && diag_starts_with(from, diag_string("##["))))
            diag_put_hex(out, "\\u", code >= DIAG_INVALID_BYTE ? 0xFFFD : code, 4);
        else
            diag_put(out, (diag_slice){from.bytes, from.size - text.size});
    }
}

void diag_put_json_string(diag_text *out, const char *prefix, diag_slice text) {
    diag_put_string(out, prefix);
    diag_put_char(out, '"');
    diag_put_json_escaped(out, text);
    diag_put_char(out, '"');
}

void diag_put_json_optional(diag_text *out, const char *prefix, const char *string) {
    if (string)
        diag_put_json_string(out, prefix, diag_string(string));
}

/* The part after the first "#" is encoded more strictly, because a fragment may not hold "#" or
 * "[". As a result no URL holds "##[". */
void diag_put_json_url(diag_text *out, const char *prefix, const char *url) {
    if (!url)
        return;
    size_t fragment = diag_min(strcspn(url, "#") + 1, strlen(url));
    diag_put_string(out, prefix);
    diag_put_char(out, '"');
    diag_put_url(out, (diag_slice){url, fragment});
    diag_put_percent_encoded(out, diag_string(url + fragment), DIAG_URI_PUNCTUATION);
    diag_put_char(out, '"');
}

void diag_put_json_number(diag_text *out, const char *prefix, uint64_t number) {
    diag_put_string(out, prefix);
    diag_put_number(out, number);
}

void diag_json_begin_item(diag_json_array *array) {
    if (array->count++ == 0)
        diag_put_string(array->out, array->prefix);
    diag_put_char(array->out, array->count == 1 ? '[' : ',');
}

void diag_json_end_array(const diag_json_array *array) {
    if (array->count > 0)
        diag_put_char(array->out, ']');
}
