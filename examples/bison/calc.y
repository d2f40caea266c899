/* calc FILE: prints the value of each line, and reports every line that is wrong. */
%require "3.6"
%define api.pure full
%define api.value.type {double}
%param {calculator *calc}

%locations
%define api.location.type {diag_loc}
%define parse.error custom
%define parse.lac full

%code requires {
#include <diag/diag.h>

#define YYLLOC_DEFAULT(loc, rhs, count)                                       \
    ((loc) = (count) ? diag_loc_cover(YYRHSLOC(rhs, 1), YYRHSLOC(rhs, count)) \
                     : diag_loc_after(YYRHSLOC(rhs, 0)))
}

%code requires {
typedef struct calculator {
    diag_engine *engine;
    const diag_source *source;
    size_t offset;   /* of the next token */
    bool is_in_line; /* a token has been read since the last end of line */
} calculator;
}

%code {
#include <diag/terminal.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static int yylex(double *value, diag_loc *loc, calculator *calc);
static void yyerror(const diag_loc *loc, calculator *calc, const char *message);
}

%token NUMBER "number" NEWLINE "end of line"
%left '+' '-'
%left '*' '/'
%precedence NEGATION

%%

lines: %empty | lines line;

line:
    NEWLINE
  | value NEWLINE { printf("%g\n", $1); (void)fflush(stdout); }
  | error NEWLINE { yyerrok; }
  ;

value:
    NUMBER
  | '(' value ')'            { $$ = $2; }
  | '-' value %prec NEGATION { $$ = -$2; }
  | value '+' value          { $$ = $1 + $3; }
  | value '-' value          { $$ = $1 - $3; }
  | value '*' value          { $$ = $1 * $3; }
  | value '/' value {
        if ($3 == 0) {
            diag_report *report = diag_error(calc->engine, @2, "division by zero");
            diag_label(report, @3, "this is zero");
            diag_emit(report);
            YYERROR;
        }
        $$ = $1 / $3;
    }
  ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, calculator *calc) {
    yysymbol_kind_t expected[YYNTOKENS];
    const char *names[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
    if (count < 0)
        return count; /* allocation failed */
    for (int i = 0; i < count; i++)
        names[i] = yysymbol_name(expected[i]);
    diag_report *report = diag_error(calc->engine, *yypcontext_location(context), "unexpected %s",
                                     yysymbol_name(yypcontext_token(context)));
    diag_allowed(report, "tokens", NULL, 0, names, (size_t)count);
    diag_emit(report);
    return 0;
}

/* Bison still calls this when its stack is full. */
static void yyerror(const diag_loc *loc, calculator *calc, const char *message) {
    diag_fail(calc->engine, *loc, "%s", message);
}

/* Reads the token at `text`, which is not the end, and sets `*size`. */
static int scan(const char *text, double *value, size_t *size) {
    if (*text >= '0' && *text <= '9') {
        char *end;
        *value = strtod(text, &end);
        *size = (size_t)(end - text);
        return NUMBER;
    }
    *size = 1;
    if (*text == '\n')
        return NEWLINE;
    return *text && strchr("+-*/()", *text) ? *text : YYUNDEF;
}

static int yylex(double *value, diag_loc *loc, calculator *calc) {
    const char *text = diag_source_text(calc->source);
    size_t start = calc->offset + strspn(text + calc->offset, " \t\r");
    size_t size = 0;
    int token = calc->is_in_line ? NEWLINE : YYEOF; /* the last line needs no newline */
    if (start < diag_source_size(calc->source))
        token = scan(text + start, value, &size);
    calc->is_in_line = token != NEWLINE && token != YYEOF;
    calc->offset = start + size;
    *loc = diag_span(calc->source, start, calc->offset);
    return token;
}

static void calculate(diag_engine *engine, const char *path) {
    calculator calc = {.engine = engine, .source = diag_source_load(engine, path)};
    if (calc.source) {
        yyparse(&calc);
        return;
    }
    diag_report *report = diag_error(engine, diag_nowhere(), "cannot read '%s'", path);
    diag_cause_errno(report, errno);
    diag_emit(report);
}

int main(int argc, char **argv) {
    diag_engine *engine = diag_engine_new(&(diag_engine_options){.tool_name = "calc"});
    diag_style style = diag_terminal_style(stderr, DIAG_COLOR_AUTO);
    style.layout = DIAG_LAYOUT_LATEST; /* in a pipe or a log too */
    diag_output_add_text(engine, diag_file_writer(stderr), &style);
    if (argc == 2)
        calculate(engine, argv[1]);
    else
        diag_fail(engine, diag_nowhere(), "usage: calc FILE");
    bool is_clean = diag_engine_finish(engine);
    diag_engine_free(engine);
    return is_clean ? 0 : 1;
}
