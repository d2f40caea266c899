/* hlolsp: a language server for hlocheck's language, on stdin and stdout. It checks a document as
 * it is typed, and offers the fixes. libdiag writes the diagnostics and the code actions. */
#include "checker.h"
#include "json.h"

#include <ctype.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

/* The last message that gave an open document's text. */
typedef struct Document {
    struct Document *next;
    char *message;
} Document;

static struct {
    diag_engine *engine; /* NULL until the client has said what it can do */
    Document *documents;
    bool client_pulls, client_takes_versions, client_is_neovim, is_shut_down;
    bool is_publish_wanted; /* the next that the engine writes */
    char *body;             /* the result or the params of the message to be sent */
    size_t body_size;
} server;

static void *or_exit(void *block) {
    if (!block) {
        (void)fputs("hlolsp: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return block;
}

/* ---- Messages ---- */

/* NULL at the end of the input, or if what comes is no message. */
static char *read_message(void) {
    size_t size = 0;
    for (char header[256]; fgets(header, sizeof header, stdin) && *header != '\r';)
        if (strncmp(header, "Content-Length:", 15) == 0)
            size = strtoul(header + 15, NULL, 10);
    if (size == 0 || size > INT32_MAX)
        return NULL;
    char *message = or_exit(calloc(size + 1, 1));
    if (fread(message, 1, size, stdin) == size)
        return message;
    free(message);
    return NULL;
}

static bool add_bytes(void *context, const char *bytes, size_t size) {
    (void)context;
    server.body = or_exit(realloc(server.body, server.body_size + size + 1));
    memcpy(server.body + server.body_size, bytes, size);
    server.body_size += size;
    return true;
}

static void add(const char *text) {
    add_bytes(NULL, text, strlen(text));
}

/* Sends the body as `member`. With no `id` it is a notification. */
static void send_body(const char *member, const char *id) {
    add(id ? ",\"id\":" : "");
    add_bytes(NULL, id ? id : "", json_size(id));
    add(",\"jsonrpc\":\"2.0\"}");
    printf("Content-Length: %zu\r\n\r\n%s", strlen(member) + server.body_size, member);
    (void)fwrite(server.body, 1, server.body_size, stdout);
    (void)fflush(stdout);
    server.body_size = 0;
}

/* The engine flushes after each file's list, and the document's comes first. The others are of
 * included files as they are on disk, and would replace the lists of those that are open. */
static bool publish(void *context) {
    (void)context;
    if (server.is_publish_wanted && server.body_size > 0)
        send_body("{\"method\":\"textDocument/publishDiagnostics\",\"params\":", NULL);
    server.is_publish_wanted = false;
    server.body_size = 0;
    return true;
}

/* ---- Documents ---- */

/* As a JSON string. */
static const char *uri_in(const char *message) {
    const char *uri = json_at(message, "params.textDocument.uri");
    return uri && *uri == '"' ? uri : "\"untitled:\"";
}

/* The link to the document that the message is about; it holds NULL if that is not open. */
static Document **find_document(const char *message) {
    const char *uri = uri_in(message);
    Document **link = &server.documents;
    while (*link && strncmp(uri_in((*link)->message), uri, json_size(uri)) != 0)
        link = &(*link)->next;
    return link;
}

/* The checker finds includes by a source's name, so a local file is named by its path. */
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

/* Starts a run, and checks the text in the message. One with no text gives an empty list. */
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

    /* Neovim opens a document as version 0, and never refuses an edit for that one. Its next
     * version is above 1. */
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

/* Opens, changes or closes a document. */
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
    if (!server.client_pulls) {
        server.is_publish_wanted = true;
        check(message);
        diag_engine_finish(server.engine);
    }
}

/* ---- Requests ---- */

static void initialize(const char *message) {
    const char *client = json_at(message, "params.capabilities");
    server.client_is_neovim = json_is(json_at(message, "params.clientInfo.name"), "Neovim");
    server.client_pulls = json_at(client, "textDocument.diagnostic") != NULL;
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
    diag_output_add_lsp(server.engine, (diag_writer){add_bytes, publish, NULL}, DIAG_UNIT_UTF16);
    add("{\"capabilities\":{\"textDocumentSync\":1,\"codeActionProvider\":true");
    add(server.client_pulls ? ",\"diagnosticProvider\":{\"interFileDependencies\":true,"
                              "\"workspaceDiagnostics\":false}}}"
                            : "}}");
}

/* False if the body is an error. */
static bool pull_diagnostics(const char *message) {
    const Document *document = *find_document(message);
    const diag_source *source = check(document ? document->message : message);
    add("{\"kind\":\"full\",\"items\":");
    if (diag_lsp_diagnostics(server.engine, diag_source_name(source),
                             (diag_writer){.write = add_bytes})) {
        add("}");
        return true;
    }
    server.body_size = 0;
    add("{\"code\":-32803,\"message\":\"the document could not be checked\"}");
    return false;
}

/* The client sends the diagnostics back with their actions inside, so nothing is checked again. */
static void list_actions(const char *message) {
    const char *comma = "";
    add("[");
    for (const char *diagnostic = json_first(json_at(message, "params.context.diagnostics"));
         diagnostic; diagnostic = json_next(diagnostic)) {
        for (const char *action = json_first(json_at(diagnostic, "data.codeActions")); action;
             action = json_next(action), comma = ",") {
            add(comma);
            add_bytes(NULL, action, json_size(action));
        }
    }
    add("]");
}

static void answer(const char *message, const char *method, const char *id) {
    const char *member = "{\"result\":";
    if (!server.engine && json_is(method, "initialize")) {
        initialize(message);
    } else if (server.engine && json_is(method, "textDocument/diagnostic")) {
        member = pull_diagnostics(message) ? member : "{\"error\":";
    } else if (server.engine && json_is(method, "textDocument/codeAction")) {
        list_actions(message);
    } else if (server.engine && json_is(method, "shutdown")) {
        server.is_shut_down = true;
        add("null");
    } else {
        member = "{\"error\":";
        add(server.engine ? "{\"code\":-32601,\"message\":\"unknown method\"}"
                          : "{\"code\":-32002,\"message\":\"not initialized\"}");
    }
    send_body(member, id);
}

/* False for "exit". */
static bool handle(const char *message) {
    const char *method = json_at(message, "method");
    const char *id = json_at(message, "id");
    bool has_text =
        json_is(method, "textDocument/didOpen") || json_is(method, "textDocument/didChange");
    if (method && id)
        answer(message, method, id);
    else if (server.engine && (has_text || json_is(method, "textDocument/didClose")))
        update_document(message, has_text);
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
