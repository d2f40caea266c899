#include "export/json.h"

#include "unicode/cells.h"

/* JSON ends up in logs, so what a terminal or GitHub's runner would obey is escaped too. */
void diag_put_json_part(diag_text *out, diag_slice text) {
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

void diag_put_json_string(diag_text *out, const char *lead, diag_slice text) {
    diag_put_string(out, lead);
    diag_put_char(out, '"');
    diag_put_json_part(out, text);
    diag_put_char(out, '"');
}

void diag_put_json_field(diag_text *out, const char *lead, const char *string) {
    if (string)
        diag_put_json_string(out, lead, diag_string(string));
}

/* A fragment may not hold "#" or "[", so no URL holds the runner's "##[". */
void diag_put_json_url(diag_text *out, const char *lead, const char *url) {
    if (!url)
        return;
    size_t fragment = diag_min(strcspn(url, "#") + 1, strlen(url));
    diag_put_string(out, lead);
    diag_put_char(out, '"');
    diag_put_url(out, (diag_slice){url, fragment});
    diag_put_percent_encoded(out, diag_string(url + fragment), DIAG_URI_PUNCTUATION);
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
