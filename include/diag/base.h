/* Memory, writers and text: what the host plugs in. */
#ifndef DIAG_BASE_H
#define DIAG_BASE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define DIAG_VERSION "0.1.0"

/* "No index". */
#define DIAG_NONE ((size_t)-1)

#if defined(__MINGW_PRINTF_FORMAT)
#define DIAG_PRINTF(format_at, args_at) \
    __attribute__((__format__(__MINGW_PRINTF_FORMAT, format_at, args_at)))
#elif defined(__GNUC__)
#define DIAG_PRINTF(format_at, args_at) __attribute__((__format__(__printf__, format_at, args_at)))
#else
#define DIAG_PRINTF(format_at, args_at)
#endif

#if defined(__GNUC__)
#define DIAG_NORETURN __attribute__((__noreturn__))
#elif defined(__cplusplus)
#define DIAG_NORETURN [[noreturn]]
#else
#define DIAG_NORETURN _Noreturn
#endif

#if !defined(DIAG_BUILDING_SHARED)
#define DIAG_API
#elif defined(_WIN32)
#define DIAG_API __declspec(dllexport)
#else
#define DIAG_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct diag_engine diag_engine;
typedef struct diag_report diag_report;
typedef struct diag_capture diag_capture;

/* The DIAG_VERSION of the library that is linked. Static. */
DIAG_API const char *diag_version(void);

/* `resize` allocates (`block` NULL), resizes, or frees (`new_size` 0). It returns memory aligned
 * as malloc's, or NULL and leaves the block alone. Forks share it, so with threads it must be
 * thread-safe. It may not call the engine. If it throws, that counts as a failed allocation, and
 * what that call was working on may be lost, and leak. */
typedef struct diag_allocator {
    void *(*resize)(void *context, void *block, size_t old_size, size_t new_size);
    void *context;
} diag_allocator;

/* An allocator that lives in `buffer` and never calls malloc. The buffer must outlive its users.
 * Not thread-safe. In a buffer that is too small every allocation fails. */
DIAG_API diag_allocator diag_fixed_allocator(void *buffer, size_t size);

/* Both functions return false on failure, and neither may call the engine that is writing. To
 * longjmp or throw out of one counts as a failure. */
typedef struct diag_writer {
    bool (*write)(void *context, const char *bytes, size_t size);
    bool (*flush)(void *context); /* optional; after each report and at finish */
    void *context;
} diag_writer;

/* Writes to `file`, which the host keeps open while it is used, and closes. With a NULL file
 * every write fails. On Windows, a stream for a diff or a fixed file must be binary: open it with
 * "wb", or call _setmode(_fileno(stdout), _O_BINARY). */
DIAG_API diag_writer diag_file_writer(FILE *file);

/* A printer turns one of the host's values (a type, a list, an operation) into text: see
 * diag_show. `out` is valid during the call. */
typedef struct diag_text diag_text;
typedef void diag_printer(diag_text *out, const void *value);

/* These add to the text, or cut it short if there is no memory. */
DIAG_API void diag_text_append(diag_text *out, const char *bytes, size_t size);
DIAG_API void diag_text_printf(diag_text *out, const char *format, ...) DIAG_PRINTF(2, 3);
DIAG_API void diag_text_printf_v(diag_text *out, const char *format, va_list args)
    DIAG_PRINTF(2, 0);

#ifdef __cplusplus
}
#endif

#endif
