/* The basic types of the API: the allocator and the writers that your program can supply, and the
 * text that a printer appends to. */
#ifndef DIAG_BASE_H
#define DIAG_BASE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* The version of these headers. Releases before 0.2.0 define only the string. */
#define DIAG_VERSION "0.2.0"
#define DIAG_VERSION_MAJOR 0
#define DIAG_VERSION_MINOR 2
#define DIAG_VERSION_PATCH 0

/* The value of an index or offset that does not exist. */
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

/* These are opaque. See <diag/engine.h>, <diag/report.h> and <diag/capture.h>. */
typedef struct diag_engine diag_engine;
typedef struct diag_report diag_report;
typedef struct diag_capture diag_capture;

/* Returns the DIAG_VERSION of the library that is linked, as a static string. */
DIAG_API const char *diag_version(void);

/* A custom allocator, for diag_engine_options. `resize` allocates if `block` is NULL, frees if
 * `new_size` is 0, and otherwise resizes. It must return memory that is aligned as malloc's is. To
 * fail, it returns NULL and leaves the block alone.
 *
 * `resize` must not call the engine. An engine shares its allocator with its forks (the child
 * engines from diag_engine_fork), so `resize` must be thread-safe if the forks run on other
 * threads.
 *
 * If `resize` throws an exception, that counts as a failed allocation, and whatever the interrupted
 * call was building may be lost and may leak. */
typedef struct diag_allocator {
    void *(*resize)(void *context, void *block, size_t old_size, size_t new_size);
    void *context;
} diag_allocator;

/* Returns an allocator that takes all its memory from `buffer` and never calls malloc. The buffer
 * must outlive every engine that uses the allocator. The allocator is not thread-safe. If the
 * buffer is too small to be used, every allocation fails. */
DIAG_API diag_allocator diag_fixed_allocator(void *buffer, size_t size);

/* The destination of an output. `write` and `flush` return false on failure, and neither may call
 * the engine that is writing. If either function calls longjmp or throws an exception, that counts
 * as a failure too.
 *
 * After a failure, the engine still tries to write the next report. The library does not handle
 * SIGPIPE, so ignore that signal if a closed pipe should not end your program. */
typedef struct diag_writer {
    bool (*write)(void *context, const char *bytes, size_t size);
    bool (*flush)(void *context); /* optional; called after each report and when the run ends */
    void *context;
} diag_writer;

/* Returns a writer that writes to `file`. Keep the file open while the writer is in use, and close
 * it yourself. If `file` is NULL, every write fails.
 *
 * On Windows, a stream must be binary if it receives a diff, a fixed file or LSP messages, or if
 * you pass it to diag_source_read. Open it with "wb" or "rb", or call
 * _setmode(_fileno(stream), _O_BINARY). */
DIAG_API diag_writer diag_file_writer(FILE *file);

/* A printer turns one of your values, such as a type or a list, into text for diag_show. It appends
 * to `out` with the three functions below. `out` is valid only during the call. */
typedef struct diag_text diag_text;
typedef void diag_printer(diag_text *out, const void *value);

/* Appends `size` bytes to `out`. If allocation fails, the text is cut short. */
DIAG_API void diag_text_append(diag_text *out, const char *bytes, size_t size);

/* Appends text with a printf format. If allocation fails, the text is cut short. */
DIAG_API void diag_text_printf(diag_text *out, const char *format, ...) DIAG_PRINTF(2, 3);

/* Appends text as diag_text_printf does, with a va_list. */
DIAG_API void diag_text_printf_v(diag_text *out, const char *format, va_list args)
    DIAG_PRINTF(2, 0);

#ifdef __cplusplus
}
#endif

#endif
