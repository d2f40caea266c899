/* Writing JSON that is valid UTF-8 whatever the bytes. */
#ifndef DIAG_EXPORT_JSON_H
#define DIAG_EXPORT_JSON_H

#include "base/text.h"

/* What any part of a URI may hold as it is. */
#define DIAG_URI_PUNCTUATION "-._~:/?@!$&'()*+,;=%"

/* Without the quotes. An invalid byte becomes U+FFFD. */
void diag_put_json_part(diag_text *out, diag_slice text);

/* `lead` is the JSON before the value, such as ",\"id\":". A NULL string writes nothing. */
void diag_put_json_string(diag_text *out, const char *lead, diag_slice text);
void diag_put_json_field(diag_text *out, const char *lead, const char *string);
void diag_put_json_url(diag_text *out, const char *lead, const char *url);
void diag_put_json_number(diag_text *out, const char *lead, uint64_t number);

/* An array that is left out when it is empty. */
typedef struct diag_json_list {
    diag_text *out;
    const char *lead; /* such as ",\"labels\":" */
    size_t count;
} diag_json_list;

/* Call it before each item. */
void diag_json_item(diag_json_list *list);
void diag_json_end(const diag_json_list *list);

#endif
