/* The parser. After an error it goes on with the next line. */
#include "checker.h"

#include <errno.h>
#include <sys/stat.h>

/* A search reads every name, so a file full of unknown values would take quadratic time. */
enum { MAX_SEARCHES = 100 };

typedef struct Parser {
    Lexer lexer;
    Module *module;
    diag_engine *engine;
    diag_wanted wanted; /* what could have stood at the next token */
} Parser;

static Token take(Parser *p) {
    Token token = p->lexer.token;
    next_token(&p->lexer);
    return token;
}

/* `quoted` is the token as a message shows it: "'='". */
static bool accept(Parser *p, const char *quoted) {
    Token next = p->lexer.token;
    if ((size_t)next.size + 2 != strlen(quoted) ||
        memcmp(next.text, quoted + 1, (size_t)next.size) != 0)
        return diag_want(&p->wanted, p->lexer.position, quoted);
    take(p);
    return true;
}

static bool is_next(Parser *p, TokenKind kind, const char *what) {
    return p->lexer.token.kind == kind || diag_want(&p->wanted, p->lexer.position, what);
}

/* Names all that was tried at the next token. */
static bool fail_here(const Parser *p) {
    Token found = p->lexer.token;
    if (found.kind == UNCLOSED)
        return diag_fail(p->engine, found.loc, "this '%c' is not closed on its line", *found.text);
    if (found.kind == END_OF_LINE)
        found = (Token){.text = "\n", .size = 1, .loc = found.loc};
    return diag_emit(
        diag_wanted_error(p->engine, &p->wanted, found.loc, found.text, (size_t)found.size));
}

static bool require(Parser *p, const char *quoted) {
    return accept(p, quoted) || fail_here(p);
}

static bool expect(Parser *p, TokenKind kind, const char *what, Token *token) {
    *token = p->lexer.token;
    return is_next(p, kind, what) ? take(p).kind == kind : fail_here(p);
}

static bool expect_end(Parser *p) {
    return is_next(p, END_OF_LINE, "the end of the line") || fail_here(p);
}

/* ---- Operations ---- */

static bool parse_opcode(Parser *p, Op *op) {
    Token name;
    if (!expect(p, WORD, "an operation", &name))
        return false;
    op->loc = name.loc;
    for (op->opcode = PARAMETER; op->opcode <= CUSTOM_CALL; op->opcode++)
        if (token_is(name, op_infos[op->opcode].name))
            return true;
    diag_report *r = diag_report_begin(p->engine, &unknown_operation, name.loc,
                                       "unknown operation '%.*s'", name.size, name.text);
    diag_allowed_in(r, "operations", name.text, (size_t)name.size, &op_infos[0].name,
                    COUNT_OF(op_infos), sizeof op_infos[0]);
    return diag_emit(r);
}

static Op *find_operand(const Parser *p, const Op *user, Token name) {
    Op *operand = find_op(p->module, name);
    if (operand && operand != user) {
        operand->is_used = true;
        return operand;
    }
    diag_suggester suggester;
    diag_suggester_begin(&suggester, name.text, (size_t)name.size);
    bool may_search = p->module->unknown_values++ < MAX_SEARCHES;
    for (const Op *op = p->module->first; may_search && op != user; op = op->next)
        diag_suggester_offer(&suggester, op->name.text, (size_t)op->name.size);
    diag_report *r = diag_report_begin(p->engine, &unknown_value, name.loc, "unknown value '%.*s'",
                                       name.size, name.text);
    diag_suggester_report(&suggester, r, NULL);
    diag_once(r, name.text, (size_t)name.size);
    diag_emit(r);
    return NULL;
}

static bool parse_operands(Parser *p, Op *op) {
    int count = 0;
    if (!require(p, "'('"))
        return false;
    diag_loc closer = p->lexer.token.loc;
    for (; !accept(p, "')'"); count++) {
        Token name;
        if ((count > 0 && !require(p, "','")) || !expect(p, VALUE, "a value", &name))
            return false;
        op->operands[count % MAX_OPERANDS] = find_operand(p, op, name);
        closer = p->lexer.token.loc;
    }
    op->loc = diag_loc_cover(op->loc, closer);
    const OpInfo *info = &op_infos[op->opcode];
    return count == info->operand_count ||
           diag_fail(p->engine, op->loc, "'%s' takes %d operand(s), not %d", info->name,
                     info->operand_count, count);
}

static bool check_attribute(diag_engine *engine, const OpInfo *info, Token name) {
    for (size_t i = 0; i < info->attribute_count; i++)
        if (token_is(name, info->attributes[i]))
            return true;
    diag_report *r = diag_report_begin(engine, &unknown_attribute, name.loc,
                                       "unexpected attribute '%.*s'", name.size, name.text);
    diag_allowed(r, "attributes", name.text, (size_t)name.size, info->attributes,
                 info->attribute_count);
    return diag_emit(r);
}

/* A wrong name clears `*is_right`, and does not stop the parser. */
static bool parse_attribute(Parser *p, Op *op, bool *is_right) {
    Token name;
    if (!expect(p, WORD, "an attribute", &name))
        return false;
    *is_right &= check_attribute(p->engine, &op_infos[op->opcode], name);
    if (!require(p, "'='"))
        return false;
    if (!is_next(p, WORD, "a word") && !is_next(p, STRING, "a string") &&
        !is_next(p, BRACES, "'{'"))
        return fail_here(p);
    Token value = take(p);
    if (token_is(name, "layout"))
        op->layout = value;
    return true;
}

static bool define_value(Parser *p, Token name) {
    const Op *earlier = find_op(p->module, name);
    add_op(p->module, name); /* even if the line is wrong, so that its uses are not */
    if (!earlier)
        return true;
    diag_report *r =
        diag_error(p->engine, name.loc, "'%.*s' is defined twice", name.size, name.text);
    diag_label(r, earlier->name.loc, "first defined here");
    return diag_emit(r);
}

static bool parse_op(Parser *p) {
    bool is_right = define_value(p, take(p));
    Op *op = p->module->last;
    if (!require(p, "'='") || !parse_opcode(p, op) || !parse_operands(p, op))
        return false;
    while (accept(p, "','"))
        if (!parse_attribute(p, op, &is_right))
            return false;
    if (accept(p, "':'")) {
        op->type_loc = p->lexer.token.loc;
        if (!parse_type(p->engine, take(p), &op->type))
            return false;
    }
    if (!expect_end(p))
        return false;
    for (int i = 0; i < op_infos[op->opcode].operand_count; i++)
        if (!op->operands[i])
            return false;
    return check_types(p->engine, op) && is_right;
}

/* ---- Other files ---- */

/* Windows gives every file the inode 0, so there the names decide. */
static bool is_included(const Module *module, const char *path) {
    struct stat file;
    struct stat other;
    if (stat(path, &file) != 0)
        return false;
    for (size_t i = 0; i < module->file_count; i++)
        if (stat(module->files[i], &other) == 0 && other.st_dev == file.st_dev &&
            other.st_ino == file.st_ino &&
            (file.st_ino != 0 || strcmp(module->files[i], path) == 0))
            return true;
    return false;
}

/* A path is relative to the file that it is written in. A file is read once, which ends cycles. */
static bool include_file(Parser *p, Token quoted) {
    Module *module = p->module;
    const char *from = diag_source_name(p->lexer.cursor.source);
    const char *slash = quoted.text[1] == '/' ? NULL : strrchr(from, '/');
    char path[FILENAME_MAX + 1024];
    (void)snprintf(path, sizeof path, "%.*s%.*s", slash ? (int)(slash + 1 - from) : 0, from,
                   quoted.size - 2, quoted.text + 1);
    if (is_included(module, path))
        return true;
    if (module->file_count == MAX_FILES)
        return diag_fail(p->engine, quoted.loc, "more than %d files are included", MAX_FILES);
    diag_source *source = diag_source_load(p->engine, path);
    if (!source) {
        diag_report *r = diag_error(p->engine, quoted.loc, "cannot read '%.*s'", quoted.size - 2,
                                    quoted.text + 1);
        diag_cause_errno(r, errno);
        return diag_emit(r);
    }
    module->files[module->file_count++] = diag_source_name(source);
    diag_source_set_includer(source, quoted.loc);
    return parse(module, diag_span(source, 0, diag_source_size(source)));
}

/* As an include, but whatever goes wrong in there is the cause of one error here. */
static bool parse_bench(Parser *p, Token keyword) {
    Token name;
    Token path;
    if (!expect(p, WORD, "a name", &name) || !require(p, "'from'") ||
        !expect(p, STRING, "a path in double quotes", &path))
        return false;
    diag_capture *capture = diag_capture_begin(p->engine);
    if (include_file(p, path)) {
        diag_capture_commit(capture);
        return true;
    }
    diag_report *r = diag_error(p->engine, diag_loc_cover(keyword.loc, name.loc),
                                "cannot set up '%.*s'", name.size, name.text);
    diag_capture_as_causes(capture, r);
    return diag_emit(r);
}

/* ---- Macros and pragmas ---- */

/* define NAME TOKEN...   The body is read again at each use. */
static bool parse_define(Parser *p) {
    Macros *macros = &p->module->macros;
    Token name = p->lexer.token;
    if (!is_next(p, WORD, "a name"))
        return fail_here(p);
    if (name.is_from_macro)
        return diag_fail(p->engine, name.loc, "a macro cannot define another");
    if (macros->count == MAX_MACROS)
        return diag_fail(p->engine, name.loc, "more than %d macros are defined", MAX_MACROS);
    macros->all[macros->count++] = (Macro){name, p->lexer.cursor};
    while (take(p).kind != END_OF_LINE && p->lexer.token.kind != END_OF_LINE) {
    }
    return true;
}

/* pragma push, pragma pop, or pragma "-Wno-unused" */
static bool parse_pragma(Parser *p, diag_loc keyword) {
    Token flag;
    if (accept(p, "'push'"))
        return diag_configure_push(p->engine, keyword);
    if (accept(p, "'pop'"))
        return diag_configure_pop(p->engine, keyword) ||
               diag_fail(p->engine, keyword, "this pop has no push");
    if (!expect(p, STRING, "a flag in double quotes", &flag))
        return false;
    char text[256];
    (void)snprintf(text, sizeof text, "%.*s", flag.size - 2, flag.text + 1);
    diag_configure_at(p->engine, flag.loc, text); /* it warns of a name that it does not know */
    return true;
}

/* ---- Lines ---- */

static bool parse_statement(Parser *p) {
    Token first = p->lexer.token;
    Token path;
    if (first.kind == END_OF_LINE)
        return true;
    if (is_next(p, VALUE, "a value"))
        return parse_op(p);
    if (accept(p, "'include'"))
        return expect(p, STRING, "a path in double quotes", &path) && include_file(p, path);
    if (accept(p, "'bench'"))
        return parse_bench(p, first);
    if (accept(p, "'pragma'"))
        return parse_pragma(p, first.loc);
    p->lexer.macros = NULL; /* nothing in a definition is expanded */
    bool is_right = require(p, "'define'") && parse_define(p);
    p->lexer.macros = &p->module->macros;
    return is_right;
}

bool parse(Module *module, diag_loc range) {
    range = diag_loc_repair(range); /* steps over a BOM */
    const diag_source *source = diag_loc_source(range);
    const char *text = diag_source_text(source);
    const char *nul = memchr(text + range.start, '\0', range.end - range.start);
    if (nul)
        return diag_fail(module->engine,
                         diag_span(source, (size_t)(nul - text), (size_t)(nul - text) + 1),
                         "a NUL byte: the file is binary or UTF-16, and must be UTF-8");
    Parser p = {.lexer = {.engine = module->engine,
                          .cursor = {source, range.start, range.end},
                          .macros = &module->macros},
                .module = module,
                .engine = module->engine};
    bool is_right = true;
    next_token(&p.lexer);
    do
        is_right &= parse_statement(&p) && expect_end(&p);
    while (!diag_should_stop(p.engine) && next_line(&p.lexer));
    return is_right;
}
