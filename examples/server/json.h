/* Just enough JSON to read a client's messages in place. A value is a pointer to its first byte, in
 * text that ends in a NUL. NULL is a value that is missing, and every function takes it. */
#ifndef JSON_H
#define JSON_H

#include <stdbool.h>
#include <stddef.h>

/* How many bytes the value takes. */
size_t json_size(const char *value);
/* The first item of an array, and the one after an item. An object's keys and values take turns. */
const char *json_first(const char *container);
const char *json_next(const char *item);
/* A member of a member: "params.textDocument.uri". */
const char *json_at(const char *object, const char *path);
/* Whether it is a string with this text, or a number or word that is written so. */
bool json_is(const char *value, const char *text);
/* A string's bytes and a NUL, for the caller to free; NULL if it is no string, or with no memory.
 */
char *json_string(const char *value, size_t *size);

#endif
