/* hlocheck: a checker for a small tensor language, one statement to a line.
 *
 *     include "common.hlo"
 *     pragma "-Wno-unused"
 *     define MATRIX tensor<4x8xf32>
 *     bench matmul from "kernels/matmul.hlo"
 *     %a = parameter() : MATRIX
 *     %r = add(%a, %a), sharding={replicated} : tensor<4x8xf32>
 */
#ifndef CHECKER_H
#define CHECKER_H

#include <diag/diag.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* ---- lexer.c ---- */

typedef enum TokenKind { END_OF_LINE, WORD, VALUE, STRING, BRACES, SYMBOL, UNCLOSED } TokenKind;

typedef struct Token {
    TokenKind kind;
    const char *text;
    int size;
    diag_loc loc;
    bool is_from_macro;
} Token;

enum { MAX_MACROS = 256, MAX_MACRO_DEPTH = 16 };

/* A place in a source, and where the text to be read there ends. */
typedef struct Cursor {
    const diag_source *source;
    size_t at, end;
} Cursor;

typedef struct Macro {
    Token name;
    Cursor body;
} Macro;

typedef struct Macros {
    Macro all[MAX_MACROS];
    size_t count;
} Macros;

typedef struct Expansion {
    const Macro *macro;
    Cursor cursor;
    diag_loc use;
} Expansion;

typedef struct Lexer {
    diag_engine *engine;
    Cursor cursor;
    const Macros *macros; /* NULL while a definition is read */
    Expansion expansions[MAX_MACRO_DEPTH];
    size_t depth;    /* how many of those are being read */
    size_t position; /* how many tokens were read */
    Token token;     /* the next one */
} Lexer;

void next_token(Lexer *lexer);
/* Moves to the first token of the next line; false at the end. */
bool next_line(Lexer *lexer);
bool token_is(Token token, const char *text);

/* ---- types.c ---- */

enum { MAX_RANK = 6, DYNAMIC = -1, MAX_OPERANDS = 2 };

typedef struct Type {
    const char *element; /* NULL if an error left the type unknown */
    int rank;
    long dims[MAX_RANK];
} Type;

typedef enum Opcode { PARAMETER, ADD, MULTIPLY, NEGATE, TRANSPOSE, DOT, CUSTOM_CALL } Opcode;

typedef struct OpInfo {
    const char *name;
    int operand_count;
    const char *attributes[3];
    size_t attribute_count;
} OpInfo;

extern const OpInfo op_infos[CUSTOM_CALL + 1];

typedef struct Op {
    struct Op *next, *next_in_bucket;
    Token name;
    diag_loc loc;
    Opcode opcode;
    struct Op *operands[MAX_OPERANDS];
    Type type;
    diag_loc type_loc; /* nowhere if no type is declared */
    Token layout;
    bool is_used, is_lowered;
} Op;

const char *show_type(diag_engine *engine, const Type *type);
bool parse_type(diag_engine *engine, Token token, Type *type);
/* Infers the result type, and checks it against the declared one. */
bool check_types(diag_engine *engine, Op *op);

/* ---- module.c ---- */

enum { BUCKETS = 65536, MAX_FILES = 256 };

typedef struct Module {
    diag_engine *engine;
    Op *first, *last;
    Op *buckets[BUCKETS];
    const char *files[MAX_FILES]; /* the input, and what it has included */
    size_t file_count;
    size_t unknown_values;
    Macros macros;
} Module;

extern const diag_rule unknown_operation, unknown_attribute, unknown_value, unknown_type,
    type_mismatch;

void register_rules(diag_engine *engine);
void *allocate(diag_engine *engine, size_t size);
Op *add_op(Module *module, Token name);
Op *find_op(const Module *module, Token name);
void warn_about_style(const Module *module);
void clear_ops(Module *module);

/* ---- parser.c ---- */

/* Reports every line that is wrong; false if there was one. */
bool parse(Module *module, diag_loc range);

/* ---- sparse.c ---- */

void register_legalizations(diag_tracker *tracker);
bool try_legalizations(diag_tracker *tracker, const Op *op);

/* ---- tiled.c ---- */

void register_rewrites(diag_tracker *tracker);
bool has_layout(const Op *op, const char *layout);
/* A result is sparse or tiled if its first operand is. False if the rewrites do not converge. */
bool apply_layouts(Module *module, diag_tracker *tracker);

/* ---- lower.c ---- */

void lower(Module *module, diag_tracker *tracker);

/* ---- options.c ---- */

typedef enum Mode { CHECK, FIX, DIFF, VERIFY, UPDATE } Mode;

typedef struct Options {
    Mode mode;
    size_t threads;
    char why_file[FILENAME_MAX]; /* empty: each input */
    uint32_t why_line;
    bool pattern_stats;
    diag_tracker_options tracking;
    char **paths;
    size_t path_count;
} Options;

/* An engine that is set up as the command line says. Exits if that is wrong. */
diag_engine *configure(int argc, char **argv, Options *options);

/* ---- compile.c ---- */

/* All the work on one file. */
typedef struct Job {
    const Options *options;
    const char *path;
    diag_engine *engine;
    diag_tracker *tracker;
} Job;

bool is_test(const Job *job);
/* Runs every pass over `range`, and leaves the module empty. */
void compile(const Job *job, Module *module, diag_loc range);
/* Emits a fatal report, unless the job is a test: there it ends only the section. */
DIAG_NORETURN void give_up(diag_report *report);
/* The engine's on_fatal: ends the running job. */
void abandon_job(void *context);

/* ---- job.c ---- */

void run_job(const Job *job);

#endif
