/* The tokens of Scheme's notation. */
#ifndef SCM_IO_READER_LEXER_H
#define SCM_IO_READER_LEXER_H

#include "io/buffers.h"

#pragma GCC visibility push(hidden)

/* Offsets count from the port's cursor, which stays put until a whole datum has been read. */
typedef struct {
    ScmPort *port;
    size_t at;    /* the next byte */
    size_t start; /* the latest token */
    /* How many #; still wait for their datum. In one, notation need not name any datum. In source
     * text, an open `cond-expand` counts too, since its clauses may be for other systems. */
    size_t open_comments;
    bool met_unreadable;
    /* Where the lists start, latest first; or 0 if nobody asks. */
    Value notes;
} ScmLexer;

/* A token's value is given in the comment on its kind. */
typedef enum {
    SCM_TOKEN_END,
    SCM_TOKEN_ATOM, /* the datum */
    SCM_TOKEN_LIST, /* the character that must close it */
    SCM_TOKEN_VECTOR,
    SCM_TOKEN_NUMERIC_VECTOR, /* its ScmElement; SCM_U8 makes a bytevector */
    SCM_TOKEN_CLOSE,          /* the character */
    SCM_TOKEN_DOT,
    SCM_TOKEN_ABBREVIATION, /* `quote` or a symbol of that kind */
    SCM_TOKEN_DATUM_COMMENT,
    SCM_TOKEN_LABEL,     /* its number */
    SCM_TOKEN_REFERENCE, /* likewise */
} ScmTokenKind;

typedef struct {
    ScmTokenKind kind;
    Value value;
} ScmToken;

ScmToken scm_next_token(ScmLexer *lexer);

/* The next byte, or -1 at the end. */
static inline int scm_peek_byte(ScmLexer *lexer)
{
    return scm_port_has(lexer->port, lexer->at + 1) ? lexer->port->cursor[lexer->at] : -1;
}

/* After a #: passes the closing mark of another system's literal, such as #/a)/, or is false. */
bool scm_skip_foreign_literal(ScmLexer *lexer);

/* Consumes what has been scanned, and raises a read error that names the place of `offset`. */
#define scm_fail_syntax(lexer, offset, cause) \
    scm_fail_input((lexer)->port, (lexer)->at, offset, cause)

#pragma GCC visibility pop

#endif
