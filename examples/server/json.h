/* Just enough JSON to read a client's messages in place. A value is a pointer to its first byte, in
 * text that ends in a NUL. NULL is a value that is missing, and every function takes it. */
#ifndef JSON_H
#define JSON_H

#include <stdbool.h>
#include <stddef.h>

/* Returns how many bytes the value takes. */
size_t json_size(const char *value);
/* Returns the first item of an array, or NULL. In an object, keys and values count as items in
 * turn. */
const char *json_first(const char *container);
/* Returns the item after `item`, or NULL. */
const char *json_next(const char *item);
/* Follows a path of keys, such as "params.textDocument.uri", and returns that value or NULL. */
const char *json_at(const char *object, const char *path);
/* Returns whether the value is a string with this text, or a number or word that is written so. */
bool json_is(const char *value, const char *text);
/* Decodes a string into a block with a NUL after it, which the caller frees. Returns NULL if the
 * value is not a string, or allocation fails. */
char *json_string(const char *value, size_t *size);

#endif
