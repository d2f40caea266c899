/* Formats a diag_message into a buffer. */
#include "base/message.h"

#include <errno.h>

size_t diag_copy_what_fits(diag_slice text, char *buffer, size_t capacity) {
    size_t kept = diag_min(text.size, capacity - 1);
    memcpy(buffer, text.bytes, kept);
    buffer[kept] = '\0';
    return text.size;
}

static size_t print_format(const char *format, va_list *args, char *buffer, size_t capacity);

size_t diag_message_print(diag_message message, char *buffer, size_t capacity) {
    return message.args ? print_format(message.text.bytes, message.args, buffer, capacity)
                        : diag_copy_what_fits(message.text, buffer, capacity);
}

/* Calls vsnprintf with a copy of the arguments, because a message that does not fit is formatted
 * twice. The attribute tells clang that the format was already checked at the public call. It is
 * only on this definition, after diag_message_print, or clang would demand a literal format
 * there. */
DIAG_PRINTF(1, 0)
static size_t print_format(const char *format, va_list *args, char *buffer, size_t capacity) {
    int error = errno;
    va_list copy;
    va_copy(copy, *args);
    int size = vsnprintf(buffer, capacity, format, copy);
    va_end(copy);
    errno = error;
    return size >= 0 ? (size_t)size : diag_copy_what_fits(diag_string(format), buffer, capacity);
}
