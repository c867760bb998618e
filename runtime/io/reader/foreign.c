/* Where other systems' literals end, by the rules of schemeopt/front/reader/foreign.py. */
#include "io/reader/lexer.h"

#include <string.h>

static bool is_line_end(int byte) { return byte < 0 || byte == '\n' || byte == '\r'; }

static bool accept_text(ScmLexer *lexer, const char *text)
{
    size_t start = lexer->at;
    for (; *text && scm_peek_byte(lexer) == *text; text++) lexer->at++;
    if (*text) lexer->at = start;
    return !*text;
}

static bool skip_past(ScmLexer *lexer, const char *text)
{
    for (; scm_peek_byte(lexer) >= 0; lexer->at++)
        if (accept_text(lexer, text)) return true;
    return false;
}

/* A class such as [:alpha:], inside a set of characters. */
static bool accept_class(ScmLexer *lexer)
{
    size_t start = lexer->at;
    if (!accept_text(lexer, "[:")) return false;
    while (scm_peek_byte(lexer) >= 'a' && scm_peek_byte(lexer) <= 'z') lexer->at++;
    if (lexer->at > start + 2 && accept_text(lexer, ":]")) return true;
    lexer->at = start;
    return false;
}

/* A regular expression or a set of characters, which must close on its line. */
static bool skip_pattern(ScmLexer *lexer, const char *closer)
{
    while (!accept_text(lexer, closer)) {
        if (*closer == ']' && accept_class(lexer)) continue;
        accept_text(lexer, "\\");
        if (is_line_end(scm_peek_byte(lexer))) return false;
        lexer->at++;
    }
    return true;
}

/* Goes to the end of the line, and returns the count of bytes passed. */
static size_t skip_line(ScmLexer *lexer)
{
    size_t start = lexer->at;
    while (!is_line_end(scm_peek_byte(lexer))) lexer->at++;
    return lexer->at - start;
}

/* The rest of this line is a tag, and the text ends with a line that is the same. */
static bool skip_tagged_lines(ScmLexer *lexer)
{
    size_t tag = lexer->at, size = skip_line(lexer);
    while (size > 0 && scm_peek_byte(lexer) >= 0) {
        size_t line = ++lexer->at;
        if (skip_line(lexer) != size) continue;
        if (memcmp(lexer->port->cursor + tag, lexer->port->cursor + line, size) == 0) return true;
    }
    return false;
}

static bool skip_literal(ScmLexer *lexer)
{
    if (accept_text(lexer, "/")) return skip_pattern(lexer, "/");
    if (accept_text(lexer, "[")) return skip_pattern(lexer, "]");
    if (accept_text(lexer, "{")) return skip_past(lexer, "}");
    if (accept_text(lexer, ">")) return skip_past(lexer, "<#");
    return (accept_text(lexer, "<<") || accept_text(lexer, "<#")) && skip_tagged_lines(lexer);
}

bool scm_skip_foreign_literal(ScmLexer *lexer)
{
    size_t start = lexer->at;
    if (skip_literal(lexer)) return true;
    lexer->at = start;
    return false;
}
