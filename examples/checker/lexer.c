#include "checker.h"

#include <ctype.h>

bool token_is(Token token, const char *text) {
    return (size_t)token.size == strlen(text) && memcmp(token.text, text, strlen(text)) == 0;
}

static bool is_name_byte(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '.' || (unsigned char)c >= 0x80;
}

/* The size of the text up to and with `closer`, or 0 if the line ends first. */
static size_t size_through(const char *text, char closer) {
    const char stops[] = {closer, '\r', '\n', '\0'};
    size_t size = 1 + strcspn(text + 1, stops);
    return text[size] == closer ? size + 1 : 0;
}

static TokenKind scan(const char *text, size_t *size) {
    *size = 1;
    if (*text == '"' || *text == '{') {
        size_t whole = size_through(text, *text == '"' ? '"' : '}');
        *size = whole > 0 ? whole : strcspn(text, "\r\n");
        return whole == 0 ? UNCLOSED : *text == '"' ? STRING : BRACES;
    }
    if (*text != '%' && !is_name_byte(*text))
        return SYMBOL;
    while (is_name_byte(text[*size]))
        ++*size;
    if (text[*size] == '<') /* tensor<4xf32> is one word */
        *size += size_through(text + *size, '>');
    return *text == '%' ? VALUE : WORD;
}

/* "// nolint" silences the warnings on its line. */
static void read_comment(const Lexer *lexer, const char *text) {
    if (strncmp(text + lexer->at, "// nolint", 9) != 0)
        return;
    size_t start = lexer->at;
    while (start > 0 && text[start - 1] != '\n' && text[start - 1] != '\r')
        start--;
    diag_suppress(lexer->engine, NULL, diag_span(lexer->source, start, lexer->at));
}

void next_token(Lexer *lexer) {
    const char *text = diag_source_text(lexer->source);
    size_t previous_end = lexer->at;
    lexer->at += strspn(text + lexer->at, " \t");
    const char *start = text + lexer->at;
    size_t size = 0;
    TokenKind kind = END_OF_LINE;
    if (lexer->at < lexer->end && !strchr("\r\n", *start) && strncmp(start, "//", 2) != 0)
        kind = scan(start, &size);
    else
        read_comment(lexer, text);
    /* What is missing at the end of a line is missing right after its last token. */
    size_t offset = kind == END_OF_LINE ? previous_end : lexer->at;
    diag_loc loc = diag_span(lexer->source, offset, offset + size);
    if (diag_loc_source(lexer->included_from))
        loc = diag_loc_via(lexer->engine, loc, lexer->included_from, "included from here");
    lexer->token = (Token){kind, start, size > 1000 ? 1000 : (int)size, loc};
    lexer->at += size;
}

bool next_line(Lexer *lexer) {
    lexer->at += strcspn(diag_source_text(lexer->source) + lexer->at, "\r\n") + 1;
    if (lexer->at >= lexer->end)
        return false;
    next_token(lexer);
    return true;
}
