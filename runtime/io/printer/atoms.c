/* Printing the values that hold no others. */
#include "io/printer/parts.h"

#include "data/numeric_vectors.h"
#include "heap/tables.h"
#include "io/notation.h"
#include "numbers/number_text.h"
#include "text/characters.h"
#include "text/symbols.h"
#include "text/utf8.h"

#include <strings.h>

static void print_digits(ScmPort *port, uintptr_t number, unsigned radix)
{
    char digits[20], *end = digits + sizeof digits, *first = end;
    do *--first = "0123456789abcdef"[number % radix];
    while (number /= radix);
    scm_port_put(port, first, end - first);
}

static void print_number(ScmPort *port, Value number)
{
    size_t size;
    const char *text = scm_format_number(number, 10, &size);
    scm_port_put(port, text, size);
}

void scm_print_integer(ScmPort *port, intptr_t integer) { print_number(port, scm_fixnum(integer)); }

static bool is_visible(uint32_t code)
{
    return code < 128 ? code > ' ' && code < 127 : scm_unicode_has(code, SCM_VISIBLE);
}

static void write_char(ScmPort *port, uint32_t code)
{
    scm_port_put_text(port, "#\\");
    if (is_visible(code)) {
        scm_port_put_chars(port, &code, 1);
        return;
    }
    for (size_t i = 0; i < SCM_CHAR_NAME_COUNT; i++) {
        if (scm_char_names[i].code != code) continue;
        scm_port_put_text(port, scm_char_names[i].name);
        return;
    }
    scm_port_put_text(port, "x");
    print_digits(port, code, 16);
}

static inline bool needs_escape(uint32_t code, uint32_t quote)
{
    return code == quote || code == '\\' || (code != ' ' && !is_visible(code));
}

/* Writes a character of a string or a barred symbol as \n, \" or \x7f; and the like. */
static void write_escape(ScmPort *port, uint32_t code)
{
    static const char escaped[] = SCM_ESCAPED_CHARS;
    const char *found = code < ' ' ? memchr(escaped, code, strlen(escaped)) : NULL;
    scm_port_put_text(port, "\\");
    if (found) {
        scm_port_put(port, &SCM_ESCAPE_LETTERS[found - escaped], 1);
    } else if (is_visible(code)) {
        scm_port_put_chars(port, &code, 1);
    } else {
        scm_port_put_text(port, "x");
        print_digits(port, code, 16);
        scm_port_put_text(port, ";");
    }
}

static void write_string(ScmPort *port, Value string)
{
    const uint32_t *next = scm_string_chars(string), *end = next + scm_string_size(string);
    scm_port_put_text(port, "\"");
    while (next < end && !port->exhausted) {
        const uint32_t *plain = next;
        while (next < end && !needs_escape(*next, '"')) next++;
        scm_port_put_chars(port, plain, next - plain);
        if (next < end) write_escape(port, *next++);
    }
    scm_port_put_text(port, "\"");
}

/* Could a reader take a token that starts like this for a number, or for a lone dot? */
static bool starts_like_number(const char *name)
{
    bool has_sign = name[0] == '+' || name[0] == '-';
    const char *rest = name + has_sign, *digit = rest + (rest[0] == '.');
    if (*digit >= '0' && *digit <= '9') return true;
    if (!has_sign) return strcmp(name, ".") == 0;
    return strcasecmp(rest, "i") == 0 || strncasecmp(rest, "inf.0", 5) == 0 ||
           strncasecmp(rest, "nan.0", 5) == 0;
}

static bool is_symbol_char(uint32_t code)
{
    if ((code | 0x20) - 'a' < 26 || code == '-') return true;
    return is_visible(code) && (code >= 128 || !strchr("()[]{}\"';`,|\\", code));
}

static bool needs_bars(const char *name, size_t size)
{
    if (size == 0 || name[0] == '#' || starts_like_number(name)) return true;
    for (size_t at = 0; at < size;) {
        uint32_t code = (uint8_t)name[at];
        at += code < 128 ? 1 : scm_utf8_decode((const uint8_t *)name + at, size - at, &code);
        if (!is_symbol_char(code)) return true;
    }
    return false;
}

/* `write` puts a name between bars if it would not otherwise be read back as this symbol. */
static void print_symbol(ScmPort *port, Value symbol, bool as_write)
{
    size_t size;
    const char *name = scm_symbol_name(symbol, &size);
    if (!as_write || !needs_bars(name, size)) {
        scm_port_put(port, name, size);
        return;
    }
    scm_port_put_text(port, "|");
    for (size_t at = 0; at < size;) {
        uint32_t code;
        at += scm_utf8_decode((const uint8_t *)name + at, size - at, &code);
        if (needs_escape(code, '|'))
            write_escape(port, code);
        else
            scm_port_put_chars(port, &code, 1);
    }
    scm_port_put_text(port, "|");
}

static void print_double(ScmPort *port, double real)
{
    Value box[] = {SCM_HEADER(SCM_BOXED_FLONUM, sizeof real), scm_double_to_bits(real)};
    print_number(port, SCM_TAGGED(box, SCM_TAG_OBJECT));
}

/* The printer must not allocate, so this avoids scm_element_ref wherever that might. */
static void print_element(ScmPort *port, ScmElement element, Value vector, size_t index)
{
    const void *data = scm_elements(element, vector);
    if (element == SCM_F32) {
        print_double(port, ((const float *)data)[index]);
    } else if (element == SCM_F64) {
        print_double(port, ((const double *)data)[index]);
    } else if (element == SCM_U64 || element == SCM_S64) {
        uint64_t bits = ((const uint64_t *)data)[index];
        bool is_negative = element == SCM_S64 && (int64_t)bits < 0;
        if (is_negative) scm_port_put_text(port, "-");
        print_digits(port, is_negative ? -bits : bits, 10);
    } else {
        print_number(port, scm_element_ref(element, vector, index));
    }
}

static void print_numeric_vector(ScmPort *port, ScmElement element, Value vector)
{
    scm_port_put_text(port, "#");
    scm_port_put_text(port, scm_element_names[element]);
    scm_port_put_text(port, "(");
    for (size_t i = 0; i < scm_element_count(element, vector) && !port->exhausted; i++) {
        if (i > 0) scm_port_put_text(port, " ");
        print_element(port, element, vector, i);
    }
    scm_port_put_text(port, ")");
}

void scm_print_type_name(ScmPort *port, const char *name)
{
    size_t size = strlen(name);
    bool has_brackets = size > 2 && name[0] == '<' && name[size - 1] == '>';
    scm_port_put(port, name + has_brackets, size - 2 * has_brackets);
}

/* A value that cannot be read back. Its name may be NULL or empty. */
static SCM_COLD void print_opaque(ScmPort *port, const char *kind, const char *name)
{
    scm_port_put_text(port, "#<");
    scm_port_put_text(port, kind);
    if (name && *name) {
        scm_port_put_text(port, " ");
        scm_port_put_text(port, name);
    }
    scm_port_put_text(port, ">");
}

static void print_immediate(ScmPort *port, Value value)
{
    if (scm_is_boolean(value)) {
        scm_port_put(port, value == SCM_TRUE ? "#t" : "#f", 2);
    } else if (value == SCM_NULL) {
        scm_port_put_text(port, "()");
    } else if ((uint8_t)value == SCM_RECORD_TYPE) {
        uint32_t name = scm_program.record_types[scm_record_type_index(value)].name;
        scm_port_put_text(port, "#<record-type ");
        scm_print_type_name(port, scm_program.text + name);
        scm_port_put_text(port, ">");
    } else {
        print_opaque(port, value == SCM_EOF ? "eof" : "unspecified", NULL);
    }
}

/* An object with a header that is neither a string nor a number. */
static void print_object(ScmPort *port, Value object)
{
    switch (scm_header_kind(scm_header(object))) {
    case SCM_BYTEVECTOR:
        print_numeric_vector(port, SCM_U8, object);
        break;
    case SCM_NUMERIC_VECTOR:
        print_numeric_vector(port, scm_numeric(object)->element, object);
        break;
    case SCM_PORT:
        print_opaque(port, scm_is_input_port(object) ? "input-port" : "output-port",
                     scm_port_state(object)->name);
        break;
    case SCM_CONTINUATION:
        print_opaque(port, "continuation", NULL);
        break;
    case SCM_FOREIGN:
        print_opaque(port, "foreign", NULL);
        break;
    default:
        print_opaque(port, "object", NULL);
    }
}

/* Only symbols, strings and characters differ between `write` and `display`. */
void scm_print_atom(ScmPort *port, Value value, bool as_write)
{
    if (scm_is_symbol(value)) {
        print_symbol(port, value, as_write);
    } else if (scm_is_string(value)) {
        if (as_write)
            write_string(port, value);
        else
            scm_port_put_chars(port, scm_string_chars(value), scm_string_size(value));
    } else if (scm_is_char(value)) {
        uint32_t code = scm_char_code(value);
        if (as_write)
            write_char(port, code);
        else
            scm_port_put_chars(port, &code, 1);
    } else if (scm_is_number(value)) {
        print_number(port, value);
    } else if (scm_is_procedure(value)) {
        uint32_t name = scm_program.sites[scm_procedure_site(value)].procedure;
        print_opaque(port, "procedure", scm_program.text + name);
    } else if (scm_is_object(value)) {
        print_object(port, value);
    } else {
        print_immediate(port, value);
    }
}
