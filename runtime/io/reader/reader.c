/* `read`: from tokens to a datum, with no recursion on the C stack.
 *
 * All that it stores into is new since the last poll, so no store needs the write barrier.
 */
#include "io/reader/lexer.h"

#include "data/lists.h"
#include "data/numeric_vectors.h"
#include "data/scratch.h"
#include "io/reader/reader.h"
#include "text/symbols.h"
#include "text/utf8.h"

/* Stands for a labelled datum that is still being read. It never leaves the reader. */
#define PLACEHOLDER 0xfc
#define placeholder_for(number) SCM_IMMEDIATE(PLACEHOLDER, number)
#define key_of(label) placeholder_for(scm_fixnum_value(label))

/* A token that still waits for data. */
typedef struct {
    ScmToken token;
    size_t start;
    Value items, last; /* a list, and its last pair */
    size_t count;
    bool met_unreadable; /* the lexer's flag, when the form was opened */
    bool is_cond_expand;
    Value note; /* its entry in the lexer's notes, if any */
    enum { NO_DOT, AFTER_DOT, AFTER_TAIL } dot;
} Form;

static ScmStack forms;
static ScmTable latest;  /* from each label to the placeholder of its latest definition */
static ScmTable labels;  /* from each placeholder to its datum, or for now to itself */
static ScmStack patches; /* the addresses at which a placeholder was stored */

static inline void store(Value *slot, Value datum)
{
    *slot = datum;
    if (scm_likely((uint8_t)datum != PLACEHOLDER)) return;
    Value **patch = scm_stack_push(&patches, Value *);
    if (!patch) scm_fail_memory();
    *patch = slot;
}

static inline Value list_of(Value datum)
{
    Value list = scm_make_pair(SCM_FALSE, SCM_NULL);
    store(&scm_car(list), datum);
    return list;
}

static void resolve_placeholders(void)
{
    for (; patches.size > 0; scm_stack_pop(&patches, Value *)) {
        Value *slot = *scm_stack_top(&patches, Value *);
        *slot = *scm_table_find(&labels, *slot);
    }
}

static Form *innermost(void) { return forms.size ? scm_stack_top(&forms, Form) : NULL; }

/* Adds (datum . offset) to the lexer's notes, for the latest token. */
static Value note_start(ScmLexer *lexer, Value datum)
{
    Value note = scm_make_pair(datum, scm_fixnum(lexer->start));
    lexer->notes = scm_make_pair(note, lexer->notes);
    return note;
}

static void open_form(ScmLexer *lexer, ScmToken token)
{
    Form *form = scm_stack_push(&forms, Form);
    if (!form) scm_fail_memory();
    lexer->open_comments += token.kind == SCM_TOKEN_DATUM_COMMENT;
    *form = (Form){.token = token, .start = lexer->start, .items = SCM_NULL};
    form->met_unreadable = lexer->met_unreadable;
    lexer->met_unreadable = false;
    if (lexer->notes && token.kind == SCM_TOKEN_LIST) form->note = note_start(lexer, SCM_FALSE);
}

/* Returns a new placeholder for the datum after #n=. A label may be defined again. */
static Value declare_label(Value label)
{
    Value placeholder = placeholder_for(labels.count);
    Value *earlier = scm_table_find(&latest, key_of(label));
    if (earlier) *earlier = placeholder;
    else if (!scm_table_add(&latest, key_of(label), placeholder)) scm_fail_memory();
    if (!scm_table_add(&labels, placeholder, placeholder)) scm_fail_memory();
    return placeholder;
}

static Value labelled_datum(ScmLexer *lexer, Value label)
{
    Value *placeholder = scm_table_find(&latest, key_of(label));
    if (!placeholder) scm_fail_syntax(lexer, lexer->start, "undefined label");
    return *scm_table_find(&labels, *placeholder);
}

static void accept_dot(ScmLexer *lexer)
{
    Form *form = innermost();
    if (!form || form->token.kind != SCM_TOKEN_LIST || form->count == 0 || form->dot != NO_DOT)
        scm_fail_syntax(lexer, lexer->start, "unexpected dot");
    form->dot = AFTER_DOT;
}

static bool has_brackets(const Form *form)
{
    ScmTokenKind kind = form->token.kind;
    return kind == SCM_TOKEN_LIST || kind == SCM_TOKEN_VECTOR || kind == SCM_TOKEN_NUMERIC_VECTOR;
}

static SCM_NORETURN void fail_unfinished(ScmLexer *lexer, const Form *form)
{
    static const char *const causes[] = {
        [SCM_TOKEN_LIST] = "unclosed list",
        [SCM_TOKEN_VECTOR] = "unclosed vector",
        [SCM_TOKEN_NUMERIC_VECTOR] = "unclosed vector",
        [SCM_TOKEN_ABBREVIATION] = "no datum follows the quotation mark",
        [SCM_TOKEN_DATUM_COMMENT] = "no datum follows the #;",
        [SCM_TOKEN_LABEL] = "no datum follows the label",
    };
    scm_fail_syntax(lexer, form->start, causes[form->token.kind]);
}

static Value vector_of(Value items, size_t count)
{
    Value vector = scm_make_object(SCM_VECTOR, count);
    memset(scm_vector_items(vector), 0, count * sizeof(Value)); /* in case a store fails */
    for (size_t i = 0; i < count; i++, items = scm_cdr(items))
        store(&scm_vector_items(vector)[i], scm_car(items));
    return vector;
}

#define symbol_named(name) scm_intern(name, sizeof name - 1)

/* A list of source text is complete. A clause of `cond-expand` with notation that names no datum
 * becomes one that fails if it is chosen. */
static void close_source_list(ScmLexer *lexer, const Form *list)
{
    scm_car(list->note) = list->items;
    lexer->open_comments -= list->is_cond_expand;
    if (!lexer->met_unreadable || !innermost() || !innermost()->is_cond_expand || !list->count)
        return;
    static const char cause[] = "this clause has notation that cannot be read";
    Value operands = list_of(scm_string_from_utf8(cause, sizeof cause - 1));
    scm_cdr(list->items) = list_of(scm_make_pair(symbol_named("syntax-error"), operands));
    lexer->met_unreadable = false;
}

/* Pops the innermost form at its closing bracket, and returns its datum. Afterwards the whole form
 * counts as the latest token, so that an error names where it starts. */
static Value close_form(ScmLexer *lexer, Value bracket)
{
    Form *form = innermost();
    if (!form) scm_fail_syntax(lexer, lexer->start, "nothing is open to close");
    if (!has_brackets(form)) fail_unfinished(lexer, form);
    Value expected = form->token.kind == SCM_TOKEN_LIST ? form->token.value : scm_char(')');
    if (bracket != expected) scm_fail_syntax(lexer, lexer->start, "mismatched bracket");
    if (form->dot == AFTER_DOT) scm_fail_syntax(lexer, lexer->start, "no datum follows the dot");
    lexer->start = form->start;
    scm_stack_pop(&forms, Form);
    if (form->note) close_source_list(lexer, form);
    lexer->met_unreadable |= form->met_unreadable;
    if (form->token.kind == SCM_TOKEN_LIST) return form->items;
    if (form->token.kind == SCM_TOKEN_VECTOR) return vector_of(form->items, form->count);
    return scm_list_to_numeric_vector(form->token.value, form->items);
}

static bool is_element(ScmElement element, Value datum)
{
    if (element == SCM_F32 || element == SCM_F64) return scm_is_real(datum);
    if (scm_is_fixnum(datum)) return scm_fixnum_fits(element, datum);
    if (!scm_is_bignum(datum)) return false;
    if (element == SCM_U64) return scm_to_uint64(datum, &(uint64_t){0});
    return element == SCM_S64 && scm_to_int64(datum, &(int64_t){0});
}

static void add_item(ScmLexer *lexer, Form *form, Value datum)
{
    if (form->token.kind == SCM_TOKEN_NUMERIC_VECTOR && !is_element(form->token.value, datum)) {
        if (lexer->open_comments > 0) return;
        scm_fail_syntax(lexer, lexer->start, "the vector's type does not allow the element");
    }
    if (form->dot == AFTER_TAIL)
        scm_fail_syntax(lexer, lexer->start, "a second datum follows the dot");
    if (form->dot == AFTER_DOT) {
        store(&scm_cdr(form->last), datum);
        form->dot = AFTER_TAIL;
        return;
    }
    if (form->note && form->count == 0 && datum == symbol_named("cond-expand")) {
        form->is_cond_expand = true;
        lexer->open_comments++;
    }
    Value pair = list_of(datum);
    *(form->count++ ? &scm_cdr(form->last) : &form->items) = pair;
    form->last = pair;
}

/* Gives a finished datum to the innermost form. A list or a vector takes it as an item, and a datum
 * comment drops it. A quotation mark or a label is finished by it, and so passes a datum further
 * out. True if no form is left, so that `*datum` is the result. */
static bool deliver(ScmLexer *lexer, Value *datum)
{
    for (Form *form; (form = innermost()); scm_stack_pop(&forms, Form)) {
        if (has_brackets(form)) {
            add_item(lexer, form, *datum);
            return false;
        }
        if (form->token.kind == SCM_TOKEN_DATUM_COMMENT) {
            lexer->open_comments--;
            lexer->met_unreadable = form->met_unreadable;
            scm_stack_pop(&forms, Form);
            return false;
        }
        lexer->start = form->start;
        lexer->met_unreadable |= form->met_unreadable;
        if (form->token.kind == SCM_TOKEN_ABBREVIATION) {
            *datum = scm_make_pair(form->token.value, list_of(*datum));
        } else {
            Value placeholder = form->token.value;
            if (*datum == placeholder)
                scm_fail_syntax(lexer, form->start, "a label names only itself");
            *scm_table_find(&labels, placeholder) = *datum;
        }
    }
    return true;
}

/* A token either opens a form, which is pushed, or finishes a datum, which is delivered. */
static Value read_datum(ScmLexer *lexer)
{
    for (;;) {
        ScmToken token = scm_next_token(lexer);
        Value datum = token.value;
        switch (token.kind) {
        case SCM_TOKEN_END:
            if (innermost()) fail_unfinished(lexer, innermost());
            return scm_port_report_end(lexer->port);
        case SCM_TOKEN_ATOM:
            break;
        case SCM_TOKEN_REFERENCE:
            datum = labelled_datum(lexer, token.value);
            break;
        case SCM_TOKEN_CLOSE:
            datum = close_form(lexer, token.value);
            break;
        case SCM_TOKEN_DOT:
            accept_dot(lexer);
            continue;
        default:
            if (token.kind == SCM_TOKEN_LABEL) token.value = declare_label(token.value);
            open_form(lexer, token);
            continue;
        }
        if (deliver(lexer, &datum)) return datum;
    }
}

static void reset(void)
{
    scm_stack_reset(&forms);
    scm_stack_reset(&patches);
    scm_table_reset(&latest);
    scm_table_reset(&labels);
}

static Value read_whole_datum(ScmLexer *lexer)
{
    /* A read error may have left the last use unfinished. */
    reset();
    Value datum = read_datum(lexer);
    resolve_placeholders();
    reset();
    return datum;
}

Value scm_read(Value port)
{
    ScmLexer lexer = {.port = scm_input_port(port, SCM_READ_TEXT)};
    Value datum = read_whole_datum(&lexer);
    lexer.port->cursor += lexer.at;
    return datum;
}

/* Replaces each note's offset into `text` by (line column). The notes are in order. */
static void place_notes(Value notes, const uint8_t *text)
{
    size_t line = 1, column = 1, offset = 0;
    for (; notes != SCM_NULL; notes = scm_cdr(notes)) {
        Value *place = &scm_cdr(scm_car(notes));
        for (; scm_fixnum(offset) < *place; offset++) {
            if (text[offset] == '\n' || (text[offset] == '\r' && text[offset + 1] != '\n'))
                line++, column = 1;
            else
                column += (text[offset] & 0xc0) != 0x80;
        }
        *place = scm_make_pair(scm_fixnum(line), scm_make_pair(scm_fixnum(column), SCM_NULL));
    }
}

/* The cursor stays at the start, so that the whole text is in the buffer at the end. */
Value scm_read_source(Value port, Value folds_case)
{
    ScmLexer lexer = {.port = scm_input_port(port, SCM_READ_TEXT), .notes = SCM_NULL};
    lexer.port->fold_case = scm_is_true(folds_case);
    Value data = SCM_NULL;
    for (Value datum; (datum = read_whole_datum(&lexer)) != SCM_EOF;) {
        if (scm_is_symbol(datum)) note_start(&lexer, datum);
        data = scm_make_pair(datum, data);
    }
    Value notes = scm_reverse(lexer.notes);
    place_notes(notes, lexer.port->cursor);
    return scm_make_pair(scm_reverse(data), notes);
}
