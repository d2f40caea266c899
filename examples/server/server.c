/* hlolsp: a language server for hlocheck's language, on stdin and stdout. It checks a document as
 * it is typed, and offers the fixes.
 *
 * libdiag writes the JSON of the diagnostics and their code actions. The server keeps the open
 * documents, runs the checker, and wraps that JSON in JSON-RPC messages. Start reading at
 * check(). */
#include "checker.h"
#include "json.h"

#include <ctype.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

/* An open document. */
typedef struct Document {
    struct Document *next;
    char *message; /* the last didOpen or didChange, which has its URI, version and whole text */
} Document;

static struct {
    diag_engine *engine; /* NULL until the "initialize" request */
    Document *documents;
    bool client_pulls;          /* it asks for diagnostics, so the server does not publish them */
    bool client_refreshes;      /* it can be told to ask for all of them again */
    bool client_takes_versions; /* it accepts an edit that names a document's version */
    bool client_is_neovim;
    bool is_shut_down;
    unsigned long requests_sent;
    const char *to_publish; /* the message of the document whose list the engine writes next */
    char *body;             /* the result or params of the outgoing message, with a NUL after it */
    size_t body_size;
} server;

/* Returns `block`, or ends the process if it is NULL. */
static void *or_exit(void *block) {
    if (!block) {
        (void)fputs("hlolsp: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return block;
}

/* ---- Messages ---- */

/* Returns the body of the next message, for the caller to free. Returns NULL at the end of the
 * input, or if the input is not a message. As in HTTP, a header's name may be in any case. */
static char *read_message(void) {
    size_t size = 0;
    for (char header[256]; fgets(header, sizeof header, stdin) && *header != '\r';) {
        for (char *c = header; *c != '\0'; c++)
            *c = (char)tolower((unsigned char)*c);
        if (strncmp(header, "content-length:", 15) == 0)
            size = strtoul(header + 15, NULL, 10);
    }
    if (size == 0 || size > INT32_MAX)
        return NULL;
    char *message = or_exit(calloc(size + 1, 1));
    if (fread(message, 1, size, stdin) == size)
        return message;
    free(message);
    return NULL;
}

/* Appends to the body of the outgoing message. This is also the writer that libdiag calls. */
static bool add_bytes(void *context, const char *bytes, size_t size) {
    (void)context;
    server.body = or_exit(realloc(server.body, server.body_size + size + 1));
    memcpy(server.body + server.body_size, bytes, size);
    server.body_size += size;
    server.body[server.body_size] = '\0';
    return true;
}

static void add(const char *text) {
    add_bytes(NULL, text, strlen(text));
}

/* Sends `opening`, such as {"result":, then the body, and then the rest of the JSON-RPC object.
 * `id` is a JSON value, or NULL for a notification. */
static void send_body(const char *opening, const char *id) {
    add(id ? ",\"id\":" : "");
    add_bytes(NULL, id ? id : "", json_size(id));
    add(",\"jsonrpc\":\"2.0\"}");
    printf("Content-Length: %zu\r\n\r\n%s", strlen(opening) + server.body_size, opening);
    (void)fwrite(server.body, 1, server.body_size, stdout);
    (void)fflush(stdout);
    server.body_size = 0;
}

/* ---- Versions ---- */

/* Returns the version of the document in a didOpen or didChange message, or 0 if it has none. */
static long version_in(const char *message) {
    const char *version = json_at(message, "params.textDocument.version");
    return version ? strtol(version, NULL, 10) : 0;
}

/* Adds "version" to the `data` of each diagnostic in the body that has fixes. The client sends
 * `data` back when it asks for the fixes, so list_actions can tell if they are for an older text.
 * The search cannot match inside a string, where a quote would have a backslash before it. */
static void stamp_version(const char *message) {
    static const char data[] = "\"data\":{";
    char stamp[40];
    (void)snprintf(stamp, sizeof stamp, "\"version\":%ld,", version_in(message));
    char *unstamped = server.body;
    const char *rest = unstamped;
    server.body = NULL;
    server.body_size = 0;
    for (const char *found; (found = strstr(rest, data)) != NULL; rest = found + strlen(data)) {
        add_bytes(NULL, rest, (size_t)(found - rest));
        add(data);
        add(stamp);
    }
    add(rest);
    free(unstamped);
}

/* ---- Documents ---- */

/* Returns the URI of the document that a message is about, as a JSON string. */
static const char *uri_in(const char *message) {
    const char *uri = json_at(message, "params.textDocument.uri");
    return uri && *uri == '"' ? uri : "\"untitled:\"";
}

/* Returns the link in the list that points to the message's document. The link holds NULL if that
 * document is not open. */
static Document **find_document(const char *message) {
    const char *uri = uri_in(message);
    Document **link = &server.documents;
    while (*link && strncmp(uri_in((*link)->message), uri, json_size(uri)) != 0)
        link = &(*link)->next;
    return link;
}

/* Turns a file: URI into a path, in place. The checker finds includes from a source's name, so a
 * local file must be named by its path. */
static void turn_into_path(char *uri) {
    if (strncmp(uri, "file:///", 8) != 0)
        return;
    char *out = uri;
    for (const char *c = uri + 7; *c != '\0'; c++) {
        if (*c == '%' && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2])) {
            *out++ = (char)strtol((char[]){c[1], c[2], '\0'}, NULL, 16);
            c += 2;
        } else {
            *out++ = *c;
        }
    }
    *out = '\0';
    if (uri[1] != '\0' && uri[2] == ':') /* "/C:/a" */
        memmove(uri, uri + 1, strlen(uri));
}

/* Starts a new run of the engine, and checks the text in the message. A message with no text, such
 * as didClose, gives an empty list of diagnostics. */
static const diag_source *check(const char *message) {
    static Module module;
    static const Options options = {.mode = CHECK};
    const char *quoted = json_at(message, "params.textDocument.text");
    for (const char *change = json_first(json_at(message, "params.contentChanges")); change;
         change = json_next(change))
        quoted = json_at(change, "text");
    size_t name_size;
    size_t size = 0;
    char *name = or_exit(json_string(uri_in(message), &name_size));
    char *text = json_string(quoted, &size);
    turn_into_path(name);
    diag_engine_reset(server.engine);
    diag_source *source = or_exit(diag_source_add(server.engine, name, text, size));
    free(name);
    free(text);

    /* Neovim opens a document as version 0, and never refuses an edit for version 0. Its next
     * version is above 1, so calling the first one 1 makes it check. */
    const char *version = json_at(message, "params.textDocument.version");
    if (server.client_is_neovim && json_is(version, "0"))
        version = "1";
    if (version && server.client_takes_versions)
        diag_source_set_version(source, (int32_t)strtol(version, NULL, 10));
    Job job = {&options, NULL, server.engine, diag_tracker_new(server.engine, NULL)};
    module.engine = server.engine;
    compile(&job, &module, diag_span(source, 0, size));
    diag_tracker_free(job.tracker);
    return source;
}

/* The engine calls this after writing each file's list, and the checked document's comes first. The
 * other lists are of included files as they are on disk. They are not sent, because they would
 * replace the lists of any of those files that are open. */
static bool send_first_list(void *context) {
    (void)context;
    if (server.to_publish && server.body_size > 0) {
        stamp_version(server.to_publish);
        send_body("{\"method\":\"textDocument/publishDiagnostics\",\"params\":", NULL);
    }
    server.to_publish = NULL;
    server.body_size = 0;
    return true;
}

/* Checks the document in the message, and publishes its diagnostics. */
static void publish(const char *message) {
    server.to_publish = message;
    check(message);
    diag_engine_finish(server.engine);
    server.to_publish = NULL;
}

/* Handles didOpen, didChange and didClose. */
static void update_document(const char *message, bool is_open) {
    Document **link = find_document(message);
    if (*link) {
        Document *old = *link;
        *link = old->next;
        free(old->message);
        free(old);
    }
    if (is_open) {
        Document *document = or_exit(malloc(sizeof *document));
        *document = (Document){server.documents, or_exit(strdup(message))};
        server.documents = document;
    }
    if (!server.client_pulls)
        publish(message);
}

/* Handles didSave. Includes are read from the disk, so saving one file can change the diagnostics
 * of any open document. */
static void refresh_documents(void) {
    if (!server.client_pulls) {
        for (const Document *document = server.documents; document; document = document->next)
            publish(document->message);
    } else if (server.client_refreshes) {
        char id[24];
        (void)snprintf(id, sizeof id, "%lu", ++server.requests_sent);
        send_body("{\"method\":\"workspace/diagnostic/refresh\"", id);
    }
}

/* ---- Requests ---- */

/* Reads what the client can do, makes the engine, and puts the server's capabilities in the
 * body. */
static void initialize(const char *message) {
    const char *client = json_at(message, "params.capabilities");
    server.client_is_neovim = json_is(json_at(message, "params.clientInfo.name"), "Neovim");
    server.client_pulls = json_at(client, "textDocument.diagnostic") != NULL;
    server.client_refreshes =
        json_is(json_at(client, "workspace.diagnostics.refreshSupport"), "true");
    server.client_takes_versions =
        json_is(json_at(client, "workspace.workspaceEdit.documentChanges"), "true") ||
        json_at(client, "workspace.workspaceEdit.resourceOperations");
    const char *related = json_at(client, "textDocument.publishDiagnostics.relatedInformation");
    diag_engine_options options = {.tool_name = "hlocheck",
                                   .on_fatal = abandon_job,
                                   .max_errors = 100,
                                   .lsp_notes_in_message = !json_is(related, "true")};
    server.engine = or_exit(diag_engine_new(&options));
    register_rules(server.engine);
    diag_output_add_lsp(server.engine, (diag_writer){add_bytes, send_first_list, NULL},
                        DIAG_UNIT_UTF16);
    add("{\"capabilities\":{\"textDocumentSync\":{\"openClose\":true,\"change\":1,\"save\":true},"
        "\"codeActionProvider\":true");
    add(server.client_pulls ? ",\"diagnosticProvider\":{\"interFileDependencies\":true,"
                              "\"workspaceDiagnostics\":false}}}"
                            : "}}");
}

/* Answers textDocument/diagnostic. Returns false if the body is an error instead of a result. */
static bool pull_diagnostics(const char *message) {
    const Document *document = *find_document(message);
    const char *checked = document ? document->message : message;
    const diag_source *source = check(checked);
    add("{\"kind\":\"full\",\"items\":");
    if (diag_lsp_diagnostics(server.engine, diag_source_name(source),
                             (diag_writer){.write = add_bytes})) {
        add("}");
        stamp_version(checked);
        return true;
    }
    server.body_size = 0;
    add("{\"code\":-32803,\"message\":\"the document could not be checked\"}");
    return false;
}

/* Answers textDocument/codeAction. The client sends the diagnostics back with their actions inside,
 * so nothing is checked again. Actions for an older version of the document are left out: their
 * edits would land in the wrong place, and VS Code applies them without checking the version. */
static void list_actions(const char *message) {
    const Document *document = *find_document(message);
    const char *comma = "";
    add("[");
    for (const char *diagnostic = json_first(json_at(message, "params.context.diagnostics"));
         diagnostic; diagnostic = json_next(diagnostic)) {
        const char *version = json_at(diagnostic, "data.version");
        if (document && (!version || strtol(version, NULL, 10) != version_in(document->message)))
            continue;
        for (const char *action = json_first(json_at(diagnostic, "data.codeActions")); action;
             action = json_next(action), comma = ",") {
            add(comma);
            add_bytes(NULL, action, json_size(action));
        }
    }
    add("]");
}

/* Sends the response to a request. */
static void answer(const char *message, const char *method, const char *id) {
    const char *opening = "{\"result\":";
    if (server.is_shut_down) {
        opening = "{\"error\":";
        add("{\"code\":-32600,\"message\":\"the server is shut down\"}");
    } else if (!server.engine && json_is(method, "initialize")) {
        initialize(message);
    } else if (server.engine && json_is(method, "textDocument/diagnostic")) {
        opening = pull_diagnostics(message) ? opening : "{\"error\":";
    } else if (server.engine && json_is(method, "textDocument/codeAction")) {
        list_actions(message);
    } else if (server.engine && json_is(method, "shutdown")) {
        server.is_shut_down = true;
        add("null");
    } else {
        opening = "{\"error\":";
        add(server.engine ? "{\"code\":-32601,\"message\":\"unknown method\"}"
                          : "{\"code\":-32002,\"message\":\"not initialized\"}");
    }
    send_body(opening, id);
}

/* Handles one message, and returns false if it is "exit". Notifications count only between
 * "initialize" and "shutdown". The client's responses have no method, and are ignored. */
static bool handle(const char *message) {
    const char *method = json_at(message, "method");
    const char *id = json_at(message, "id");
    bool is_running = server.engine && !server.is_shut_down;
    bool has_text =
        json_is(method, "textDocument/didOpen") || json_is(method, "textDocument/didChange");
    if (method && id)
        answer(message, method, id);
    else if (is_running && (has_text || json_is(method, "textDocument/didClose")))
        update_document(message, has_text);
    else if (is_running && json_is(method, "textDocument/didSave"))
        refresh_documents();
    return !json_is(method, "exit");
}

int main(void) {
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    bool goes_on = true;
    for (char *message; goes_on && (message = read_message()) != NULL; free(message))
        goes_on = handle(message);
    diag_engine_free(server.engine);
    return server.is_shut_down ? EXIT_SUCCESS : EXIT_FAILURE;
}
