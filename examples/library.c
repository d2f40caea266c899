/* A library that returns its errors instead of printing them, and an application that wraps such an
 * error as the cause of its own. Try it with: library example.org:80 example.org:8o80 */
#include <diag/diag.h>
#include <stdlib.h>
#include <string.h>

/* ---- The library ---- */

typedef struct address {
    char host[256];
    unsigned long port;
} address;

/* Returns NULL if `text` is HOST:PORT, and otherwise an error that has not been emitted. */
static diag_report *check_address(diag_engine *engine, const char *text, address *out) {
    size_t size = strlen(text);
    diag_source *source = diag_source_borrow(engine, "<address>", text, size);

    size_t colon = strcspn(text, ":");
    if (colon == 0 || colon >= sizeof out->host)
        return diag_error(engine, diag_span(source, 0, colon), "expected a host name");
    if (colon + 1 >= size) {
        diag_report *error = diag_error(engine, diag_span(source, size, size), "expected a port");
        diag_help(error, "write the address as HOST:PORT");
        return error;
    }

    diag_loc port = diag_span(source, colon + 1, size);
    size_t digits_end = colon + 1 + strspn(text + colon + 1, "0123456789");
    out->port = strtoul(text + colon + 1, NULL, 10);
    if (digits_end < size) {
        diag_loc bad = diag_span(source, digits_end, digits_end + 1);
        diag_report *error = diag_error(engine, bad, "the port is not a number");
        diag_label(error, bad, "expected a digit");
        return error;
    }
    if (out->port < 1 || out->port > 65535)
        return diag_error(engine, port, "the port must be from 1 to 65535");

    memcpy(out->host, text, colon);
    out->host[colon] = '\0';
    return NULL;
}

/* The library's public function. It prints nothing. It returns NULL on success, and otherwise an
 * error that the caller owns and must end with diag_cause, diag_attach, diag_emit or diag_discard.
 *
 * The engine lives only during the call. diag_detach copies the text that the error points into,
 * so the error stays valid after both the engine and `text` are gone. */
static diag_report *address_parse(const char *text, address *out) {
    diag_engine *engine = diag_engine_new(NULL);
    diag_report *error = check_address(engine, text, out);
    if (error)
        error = diag_detach(error);
    diag_engine_free(engine);
    return error;
}

/* ---- The application ---- */

int main(int argc, char **argv) {
    diag_engine *engine = diag_engine_new(&(diag_engine_options){.tool_name = "library"});
    for (int i = 1; i < argc; i++) {
        address server = {0};
        diag_report *cause = address_parse(argv[i], &server);
        if (cause) {
            diag_report *error = diag_error(engine, diag_nowhere(), "cannot use server %d", i);
            diag_cause(error, cause);
            diag_emit(error);
        } else {
            printf("server %d is %s, port %lu\n", i, server.host, server.port);
        }
    }
    bool is_ok = diag_engine_finish(engine);
    diag_engine_free(engine);
    return is_ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
