/* A small reader of JSON for the example server. See json.h. */
#include "json.h"

#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"

/* Returns the position after the string that starts at `quote`. */
static const char *after_string(const char *quote) {
    const char *c = quote + 1;
    while (*c != '\0' && *c != '"')
        c += *c == '\\' && c[1] != '\0' ? 2 : 1;
    return c + (*c == '"');
}

size_t json_size(const char *value) {
    if (!value || !strchr("\"[{", *value))
        return value ? strcspn(value, ",:]}" SPACE) : 0;
    const char *c = value;
    for (size_t depth = 0; *c != '\0' && (c == value || depth > 0);) {
        depth += *c == '[' || *c == '{';
        depth -= *c == ']' || *c == '}';
        c = *c == '"' ? after_string(c) : c + 1;
    }
    return (size_t)(c - value);
}

/* Skips separators and white space. Returns the item there, or NULL at the end of its container. */
static const char *item_from(const char *c) {
    c += strspn(c, ",:" SPACE);
    return strchr("]}", *c) ? NULL : c;
}

const char *json_first(const char *container) {
    container = container ? item_from(container) : NULL;
    return container && strchr("[{", *container) ? item_from(container + 1) : NULL;
}

const char *json_next(const char *item) {
    return item ? item_from(item + json_size(item)) : NULL;
}

const char *json_at(const char *object, const char *path) {
    while (*path != '\0') {
        size_t size = strcspn(path, ".");
        const char *key = json_first(object);
        while (key && (json_size(key) != size + 2 || strncmp(key + 1, path, size) != 0))
            key = json_next(json_next(key));
        object = json_next(key);
        path += size + (path[size] == '.');
    }
    return object;
}

/* Reads "\uXXXX" if that comes next, and else returns -1. */
static long take_utf16(const char **c) {
    char digits[5] = {0};
    if (strncmp(*c, "\\u", 2) != 0 || strspn(*c + 2, "0123456789abcdefABCDEF") < 4)
        return -1;
    memcpy(digits, *c + 2, 4);
    *c += 6;
    return strtol(digits, NULL, 16);
}

/* Writes a code point as UTF-8, and returns the position after it. */
static char *put_utf8(char *out, long code) {
    static const long leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[more] | code >> 6 * more);
    while (more-- > 0)
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return out;
}

/* Decodes the escape at `*c` into `out`, moves `*c` past it, and returns the next output position.
 * Half a surrogate pair becomes U+FFFD, which takes the same one UTF-16 unit in the client. */
static char *put_escaped(char *out, const char **c) {
    static const char letters[] = "bfnrt";
    long code = take_utf16(c);
    if (code < 0) {
        const char *letter = strchr(letters, (*c)[1]);
        *out = *(letter ? &"\b\f\n\r\t"[letter - letters] : *c + 1);
        *c += 2;
        return out + 1;
    }
    const char *rest = *c;
    long low = code >> 10 == 0xD800 >> 10 ? take_utf16(&rest) : -1;
    if (low >= 0xDC00 && low <= 0xDFFF) {
        code = 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF);
        *c = rest;
    }
    return put_utf8(out, code >= 0xD800 && code <= 0xDFFF ? 0xFFFD : code);
}

char *json_string(const char *value, size_t *size) {
    char *text = value && *value == '"' ? malloc(json_size(value)) : NULL;
    if (!text)
        return NULL;
    char *out = text;
    for (const char *c = value + 1; *c != '\0' && *c != '"';) {
        if (*c == '\\' && c[1] != '\0')
            out = put_escaped(out, &c);
        else
            *out++ = *c++;
    }
    *out = '\0';
    *size = (size_t)(out - text);
    return text;
}

bool json_is(const char *value, const char *text) {
    size_t size = json_size(value);
    char *string = json_string(value, &size);
    bool is_same =
        value && size == strlen(text) && memcmp(string ? string : value, text, size) == 0;
    free(string);
    return is_same;
}
