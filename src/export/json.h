/* Helpers for writing JSON. The output is valid UTF-8 whatever bytes go in.
 *
 * Each function takes a `prefix`, which is the literal JSON that comes before the value. So
 * diag_put_json_number(out, ",\"line\":", 3) writes ,"line":3 */
#ifndef DIAG_EXPORT_JSON_H
#define DIAG_EXPORT_JSON_H

#include "base/text.h"

/* The punctuation that needs no percent-encoding in any part of a URI. */
#define DIAG_URI_PUNCTUATION "-._~:/?@!$&'()*+,;=%"

/* Writes text for the inside of a JSON string, without quotes. An invalid byte becomes U+FFFD. */
void diag_put_json_escaped(diag_text *out, diag_slice text);

/* Writes `prefix` and a quoted string. */
void diag_put_json_string(diag_text *out, const char *prefix, diag_slice text);
/* Writes `prefix` and a quoted string, or nothing at all if `string` is NULL. */
void diag_put_json_optional(diag_text *out, const char *prefix, const char *string);
/* Writes `prefix` and a quoted, percent-encoded URL, or nothing at all if `url` is NULL. */
void diag_put_json_url(diag_text *out, const char *prefix, const char *url);
/* Writes `prefix` and a number. */
void diag_put_json_number(diag_text *out, const char *prefix, uint64_t number);

/* An array that is being written. If it gets no items, neither it nor its prefix is written. */
typedef struct diag_json_array {
    diag_text *out;
    const char *prefix; /* such as ",\"labels\":" */
    size_t count;       /* the items begun so far */
} diag_json_array;

/* Call this before writing each item. It writes the prefix and "[", or a comma. */
void diag_json_begin_item(diag_json_array *array);
/* Writes the closing "]", if the array has any item. */
void diag_json_end_array(const diag_json_array *array);

#endif
