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
static void read_comment(diag_engine *engine, const Cursor *cursor) {
    const char *text = diag_source_text(cursor->source);
    if (strncmp(text + cursor->at, "// nolint", 9) != 0)
        return;
    size_t start = cursor->at;
    while (start > 0 && text[start - 1] != '\n' && text[start - 1] != '\r')
        start--;
    diag_suppress(engine, NULL, diag_span(cursor->source, start, cursor->at));
}

static Token read_token(diag_engine *engine, Cursor *cursor) {
    size_t previous_end = cursor->at;
    cursor->at += strspn(diag_source_text(cursor->source) + cursor->at, " \t");
    const char *start = diag_source_text(cursor->source) + cursor->at;
    size_t size = 0;
    TokenKind kind = END_OF_LINE;
    if (cursor->at < cursor->end && !strchr("\r\n", *start) && strncmp(start, "//", 2) != 0)
        kind = scan(start, &size);
    else
        read_comment(engine, cursor);
    /* What is missing at the end of a line is missing right after its last token. */
    size_t offset = kind == END_OF_LINE ? previous_end : cursor->at;
    cursor->at += size;
    return (Token){kind, start, size > 1000 ? 1000 : (int)size,
                   diag_span(cursor->source, offset, offset + size), false};
}

/* From the innermost macro that has a token left, or else from the file. */
static Token read_expanded_token(Lexer *lexer) {
    for (; lexer->depth > 0; lexer->depth--) {
        Expansion *from = &lexer->expansions[lexer->depth - 1];
        Token token = read_token(lexer->engine, &from->cursor);
        if (token.kind != END_OF_LINE) {
            token.loc = diag_loc_expanded(lexer->engine, token.loc, from->use,
                                          from->macro->name.text, (size_t)from->macro->name.size);
            token.is_from_macro = true;
            return token;
        }
    }
    return read_token(lexer->engine, &lexer->cursor);
}

/* The latest definition. A macro's body uses only those defined before it, so none recurses. */
static const Macro *find_macro(const Lexer *lexer, Token word) {
    if (!lexer->macros || word.kind != WORD || lexer->depth == MAX_MACRO_DEPTH)
        return NULL;
    const Macro *macro = lexer->depth > 0 ? lexer->expansions[lexer->depth - 1].macro
                                          : lexer->macros->all + lexer->macros->count;
    while (macro != lexer->macros->all) {
        macro--;
        if (macro->name.size == word.size &&
            memcmp(macro->name.text, word.text, (size_t)word.size) == 0)
            return macro;
    }
    return NULL;
}

void next_token(Lexer *lexer) {
    lexer->position++;
    lexer->token = read_expanded_token(lexer);
    for (const Macro *macro; (macro = find_macro(lexer, lexer->token)) != NULL;) {
        lexer->expansions[lexer->depth++] = (Expansion){macro, macro->body, lexer->token.loc};
        lexer->token = read_expanded_token(lexer);
    }
}

bool next_line(Lexer *lexer) {
    Cursor *cursor = &lexer->cursor;
    cursor->at += strcspn(diag_source_text(cursor->source) + cursor->at, "\r\n") + 1;
    lexer->depth = 0;
    if (cursor->at >= cursor->end)
        return false;
    next_token(lexer);
    return true;
}
