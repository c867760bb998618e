/* Scanning tokens. It looks ahead in the port, and consumes nothing unless it fails. */
#include "io/reader/lexer.h"

#include "data/numeric_vectors.h"
#include "data/scratch.h"
#include "io/notation.h"
#include "io/printer/printer.h"
#include "numbers/number_text.h"
#include "text/characters.h"
#include "text/strings.h"
#include "text/symbols.h"
#include "text/utf8.h"

#include <stdio.h>
#include <strings.h>

enum { END = -1, LONGEST_LABEL = 18 };

/* Kinds of byte. WIDE ones are outside ASCII. */
enum { BLANK = 1, LINE_END = 2, PUNCTUATION = 4, WIDE = 8 };
enum { SPACE = BLANK | LINE_END, DELIMITER = SPACE | PUNCTUATION };

static const uint8_t kinds[256] = {
    [' '] = BLANK,       ['\t'] = BLANK,       ['\v'] = BLANK,      ['\f'] = BLANK,
    ['\n'] = LINE_END,   ['\r'] = LINE_END,    ['('] = PUNCTUATION, [')'] = PUNCTUATION,
    ['['] = PUNCTUATION, [']'] = PUNCTUATION,  ['"'] = PUNCTUATION, [';'] = PUNCTUATION,
    ['|'] = PUNCTUATION, [128 ... 255] = WIDE,
};

/* The characters of the string or barred symbol being read. */
static ScmStack quoted;

#define peek scm_peek_byte

static inline bool accept(ScmLexer *lexer, int byte)
{
    bool is_next = peek(lexer) == byte;
    lexer->at += is_next;
    return is_next;
}

/* Skips the bytes that are of these kinds, or if `wanted` is false those that are not. Returns the
 * byte at which it stops, or END. */
SCM_INLINE int skip(ScmLexer *lexer, int of_kinds, bool wanted)
{
    ScmPort *port = lexer->port;
    do {
        const uint8_t *next = port->cursor + lexer->at;
        while (next < port->end && ((kinds[*next] & of_kinds) != 0) == wanted) next++;
        lexer->at = next - port->cursor;
        if (scm_likely(next < port->end)) return *next;
    } while (scm_port_fill(port));
    return END;
}

#define skip_while(lexer, of_kinds) skip(lexer, of_kinds, true)
#define skip_until(lexer, of_kinds) skip(lexer, of_kinds, false)

/* There must be another byte. */
static inline uint32_t take_char(ScmLexer *lexer)
{
    uint32_t code = lexer->port->cursor[lexer->at];
    if (scm_likely(code < 128)) {
        lexer->at++;
        return code;
    }
    uint32_t wide;
    size_t width = scm_port_decode(lexer->port, lexer->at, &wide);
    lexer->at += width ? width : 1;
    if (width == 0) scm_fail_syntax(lexer, lexer->at - 1, "invalid UTF-8");
    return wide;
}

/* Scanned text. Peeking at more may move it. */
typedef struct {
    const char *bytes;
    size_t size;
} Word;

static Word word_from(const ScmLexer *lexer, size_t start)
{
    return (Word){(const char *)lexer->port->cursor + start, lexer->at - start};
}

/* The width of the next character if it is white space outside ASCII, and otherwise 0. */
static size_t wide_space(ScmLexer *lexer)
{
    uint32_t code;
    size_t width = scm_port_decode(lexer->port, lexer->at, &code);
    return width && scm_unicode_has(code, SCM_WHITE_SPACE) ? width : 0;
}

/* Scans on to a delimiter. */
static inline Word finish_word(ScmLexer *lexer, size_t start)
{
    while (skip_until(lexer, DELIMITER | WIDE) >= 128 && !wide_space(lexer)) take_char(lexer);
    return word_from(lexer, start);
}

static bool spells(Word word, const char *text, bool in_any_case)
{
    return word.size == strlen(text) &&
           (in_any_case ? strncasecmp : strncmp)(word.bytes, text, word.size) == 0;
}

/* Fails at `start`, and shows the text from there. */
static SCM_NORETURN SCM_COLD void reject(ScmLexer *lexer, size_t start, const char *cause)
{
    char text[48], message[128];
    Word word = word_from(lexer, start);
    scm_describe(scm_string_from_utf8(word.bytes, word.size), false, text, sizeof text);
    snprintf(message, sizeof message, "%s %s", cause, text);
    scm_fail_syntax(lexer, start, message);
}

/* For notation that names no datum. That is no error in a datum comment, which drops the result. */
static Value unreadable(ScmLexer *lexer, size_t start, const char *cause)
{
    if (lexer->open_comments == 0) reject(lexer, start, cause);
    lexer->met_unreadable = true;
    return scm_char('?');
}

static ScmToken atom(Value datum) { return (ScmToken){SCM_TOKEN_ATOM, datum}; }

static int hex_digit(int byte)
{
    if (byte >= '0' && byte <= '9') return byte - '0';
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'f' ? (byte | 0x20) - 'a' + 10 : -1;
}

/* The character whose code these digits spell, or #f. */
static Value hex_char(const char *digits, size_t count)
{
    uint32_t code = 0;
    for (size_t i = 0; i < count; i++) {
        if (hex_digit(digits[i]) < 0 || code > 0x10ffff) return SCM_FALSE;
        code = code * 16 + hex_digit(digits[i]);
    }
    return count > 0 && scm_is_scalar_value(scm_fixnum(code)) ? scm_char(code) : SCM_FALSE;
}

/* After #\: a single character, a name such as newline, or a code such as x41. */
static Value scan_char(ScmLexer *lexer)
{
    size_t start = lexer->at;
    if (peek(lexer) == END) scm_fail_syntax(lexer, lexer->start, "no character follows the #\\");
    uint32_t first = take_char(lexer);
    size_t width = lexer->at - start;
    if (first < 128 && kinds[first] & DELIMITER) return scm_char(first);
    Word name = finish_word(lexer, start);
    if (name.size == width) return scm_char(first);
    for (size_t i = 0; i < SCM_CHAR_NAME_COUNT; i++)
        if (spells(name, scm_char_names[i].name, lexer->port->fold_case))
            return scm_char(scm_char_names[i].code);
    Value c = (first | 0x20) == 'x' ? hex_char(name.bytes + 1, name.size - 1) : SCM_FALSE;
    return c == SCM_FALSE ? unreadable(lexer, lexer->start, "unknown character") : c;
}

static bool accept_line_ending(ScmLexer *lexer)
{
    bool has_return = accept(lexer, '\r');
    return accept(lexer, '\n') || has_return;
}

static inline void add_quoted(uint32_t code)
{
    uint32_t *slot = scm_stack_push(&quoted, uint32_t);
    if (!slot) scm_fail_memory();
    *slot = code;
}

static void scan_hex_escape(ScmLexer *lexer, size_t backslash)
{
    size_t start = lexer->at;
    while (hex_digit(peek(lexer)) >= 0) lexer->at++;
    Word digits = word_from(lexer, start);
    Value c = hex_char(digits.bytes, digits.size);
    if (!accept(lexer, ';')) c = unreadable(lexer, backslash, "no semicolon ends the escape");
    if (c == SCM_FALSE) c = unreadable(lexer, backslash, "no character has the escape");
    add_quoted(scm_char_code(c));
}

/* After a backslash between quotes or bars: adds the character that the escape stands for, or skips
 * a line ending and the blanks around it. */
static void scan_escape(ScmLexer *lexer)
{
    static const char letters[] = SCM_ESCAPE_LETTERS;
    size_t backslash = lexer->at - 1;
    skip_while(lexer, BLANK);
    if (accept_line_ending(lexer)) {
        skip_while(lexer, BLANK);
        return;
    }
    lexer->at = backslash + 1;
    if (peek(lexer) == END) return;
    uint32_t code = take_char(lexer);
    const char *letter = code < 128 ? memchr(letters, code, strlen(letters)) : NULL;
    if (letter)
        add_quoted(SCM_ESCAPED_CHARS[letter - letters]);
    else if (code == '"' || code == '|' || code == '\\')
        add_quoted(code);
    else if (code == 'x' || code == 'X')
        scan_hex_escape(lexer, backslash);
    else
        unreadable(lexer, backslash, "unknown escape");
}

/* The characters up to the closing quote. In a string, every line ending becomes a newline. */
static Value scan_quoted(ScmLexer *lexer, int quote, const char *if_unclosed)
{
    scm_stack_reset(&quoted);
    for (int byte; (byte = peek(lexer)) != quote;) {
        if (byte == END) scm_fail_syntax(lexer, lexer->start, if_unclosed);
        uint32_t code = take_char(lexer);
        if (code == '\r' && quote == '"') {
            accept(lexer, '\n');
            code = '\n';
        }
        if (code == '\\')
            scan_escape(lexer);
        else
            add_quoted(code);
    }
    lexer->at++;
    Value string = scm_make_raw(SCM_STRING, quoted.size);
    if (quoted.size) memcpy(scm_string_chars(string), quoted.bytes, quoted.size);
    return string;
}

/* A dot, a number or a symbol. */
static ScmToken scan_word(ScmLexer *lexer)
{
    lexer->at = lexer->start;
    Word word = finish_word(lexer, lexer->start);
    char first = word.bytes[0];
    if (first == '.' && word.size == 1) return (ScmToken){SCM_TOKEN_DOT, SCM_FALSE};
    if ((first >= '0' && first <= '9') || first == '+' || first == '-' || first == '.') {
        Value number = scm_parse_number(word.bytes, word.size, 10);
        if (number != SCM_FALSE) return atom(number);
        if (scm_has_zero_denominator(word.bytes, word.size))
            return atom(unreadable(lexer, lexer->start, "zero denominator in"));
    }
    if (!lexer->port->fold_case) return atom(scm_intern(word.bytes, word.size));
    Value name = scm_string_foldcase(scm_string_from_utf8(word.bytes, word.size));
    return atom(scm_string_to_symbol(name));
}

static ScmToken abbreviation(const char *name)
{
    return (ScmToken){SCM_TOKEN_ABBREVIATION, scm_intern(name, strlen(name))};
}

/* After an unknown word that starts with #. It belongs to a list or a string that touches it, as in
 * #vu8(1), unless it is a keyword or a name. */
static ScmToken foreign_word(ScmLexer *lexer)
{
    Value stand_in = unreadable(lexer, lexer->start, "unknown syntax");
    Word word = word_from(lexer, lexer->start);
    bool stands_alone = word.size > 1 && (word.bytes[1] == ':' || word.bytes[1] == '#');
    if (stands_alone || (peek(lexer) != '(' && peek(lexer) != '"')) return atom(stand_in);
    return abbreviation("quote");
}

static ScmToken scan_label(ScmLexer *lexer)
{
    size_t number = 0;
    for (int count = 0; count < LONGEST_LABEL && peek(lexer) >= '0' && peek(lexer) <= '9'; count++)
        number = number * 10 + (take_char(lexer) - '0');
    if (accept(lexer, '=')) return (ScmToken){SCM_TOKEN_LABEL, scm_fixnum(number)};
    if (accept(lexer, '#')) return (ScmToken){SCM_TOKEN_REFERENCE, scm_fixnum(number)};
    finish_word(lexer, lexer->start);
    return foreign_word(lexer);
}

/* The tokens that begin with #, other than block comments and directives. */
static ScmToken scan_after_hash(ScmLexer *lexer)
{
    if (accept(lexer, '(')) return (ScmToken){SCM_TOKEN_VECTOR, SCM_FALSE};
    if (accept(lexer, ';')) return (ScmToken){SCM_TOKEN_DATUM_COMMENT, SCM_FALSE};
    if (accept(lexer, '\\')) return atom(scan_char(lexer));
    if (peek(lexer) >= '0' && peek(lexer) <= '9') return scan_label(lexer);
    if (accept(lexer, '\'')) return abbreviation("syntax");
    if (accept(lexer, '`')) return abbreviation("quasisyntax");
    if (accept(lexer, ','))
        return abbreviation(accept(lexer, '@') ? "unsyntax-splicing" : "unsyntax");
    if (lexer->open_comments > 0 && scm_skip_foreign_literal(lexer)) {
        lexer->met_unreadable = true;
        finish_word(lexer, lexer->start);
        return atom(SCM_FALSE);
    }

    Word word = finish_word(lexer, lexer->start);
    if (spells(word, "#t", true) || spells(word, "#true", true)) return atom(SCM_TRUE);
    if (spells(word, "#f", true) || spells(word, "#false", true)) return atom(SCM_FALSE);
    Value number = scm_parse_number(word.bytes, word.size, 10);
    if (number != SCM_FALSE) return atom(number);
    Word tag = {word.bytes + 1, word.size - 1};
    for (ScmElement element = 0; element < SCM_ELEMENT_TYPES; element++) {
        if (!spells(tag, scm_element_names[element], true)) continue;
        if (accept(lexer, '(')) return (ScmToken){SCM_TOKEN_NUMERIC_VECTOR, element};
        break;
    }
    return foreign_word(lexer);
}

static void skip_block_comment(ScmLexer *lexer)
{
    for (size_t depth = 1; depth > 0;) {
        int byte = peek(lexer);
        if (byte == END) scm_fail_syntax(lexer, lexer->start, "unclosed block comment");
        lexer->at++;
        if (byte == '|' && accept(lexer, '#')) depth--;
        if (byte == '#' && accept(lexer, '|')) depth++;
    }
}

/* After #!. False for a word that is no directive, such as #!eof. */
static bool obey_directive(ScmLexer *lexer)
{
    /* The first line of a script. */
    if (peek(lexer) == '/' || peek(lexer) == ' ') {
        skip_until(lexer, LINE_END);
        return true;
    }
    Word word = finish_word(lexer, lexer->start);
    bool folds = spells(word, "#!fold-case", true);
    if (!folds && !spells(word, "#!no-fold-case", true)) return spells(word, "#!r7rs", true);
    lexer->port->fold_case = folds;
    return true;
}

/* Skips white space, comments other than #; and directives, and then scans one token. */
ScmToken scm_next_token(ScmLexer *lexer)
{
    for (;;) {
        int byte = skip_while(lexer, SPACE);
        lexer->start = lexer->at;
        if (byte == END) return (ScmToken){SCM_TOKEN_END, SCM_FALSE};
        size_t space = byte < 128 ? 0 : wide_space(lexer);
        lexer->at += space ? space : 1;
        if (space) continue;
        switch (byte) {
        case '(':
            return (ScmToken){SCM_TOKEN_LIST, scm_char(')')};
        case '[':
            return (ScmToken){SCM_TOKEN_LIST, scm_char(']')};
        case ')':
        case ']':
            return (ScmToken){SCM_TOKEN_CLOSE, scm_char(byte)};
        case '\'':
            return abbreviation("quote");
        case '`':
            return abbreviation("quasiquote");
        case ',':
            return abbreviation(accept(lexer, '@') ? "unquote-splicing" : "unquote");
        case '"':
            return atom(scan_quoted(lexer, '"', "unclosed string"));
        case '|':
            return atom(scm_string_to_symbol(scan_quoted(lexer, '|', "unclosed symbol")));
        case ';':
            skip_until(lexer, LINE_END);
            break;
        case '#':
            if (accept(lexer, '|'))
                skip_block_comment(lexer);
            else if (!accept(lexer, '!'))
                return scan_after_hash(lexer);
            else if (!obey_directive(lexer))
                return atom(unreadable(lexer, lexer->start, "unknown directive"));
            break;
        default:
            return scan_word(lexer);
        }
    }
}
