/* `write`, `display` and their kin: the structure of what is printed. */
#include "io/printer/parts.h"

#include "heap/tables.h"
#include "io/printer/printer.h"
#include "text/utf8.h"

/* An object whose closing bracket is still to come. */
typedef struct {
    Value object;      /* of a list, the latest pair */
    size_t printed;    /* how many parts; of a list, 1 after a car and 2 after a dotted tail */
    size_t raw;        /* how many of those were raw doubles */
    const char *field; /* of a record, the next field's name */
} Open;

static ScmStack opened;
static ScmTable marks;
static size_t label_count;

static Value *label_of(Value value)
{
    Value *mark = marks.count ? scm_table_find(&marks, value) : NULL;
    return mark && *mark >= SCM_NEEDS_LABEL ? mark : NULL;
}

/* Prints the object's label, if it has one. True if that stands for the whole object. */
static bool print_label(ScmPort *port, Value object)
{
    Value *mark = label_of(object);
    if (!mark) return false;
    bool is_reference = *mark != SCM_NEEDS_LABEL;
    if (!is_reference) *mark = SCM_FIRST_LABEL + label_count++;
    scm_port_put_text(port, "#");
    scm_print_integer(port, *mark - SCM_FIRST_LABEL);
    scm_port_put_text(port, is_reference ? "#" : "=");
    return is_reference;
}

static void print_record_opening(ScmPort *port, Open *open)
{
    ScmRecordType type = scm_program.record_types[scm_record_type_index(scm_header(open->object))];
    scm_port_put_text(port, "#<");
    scm_print_type_name(port, scm_program.text + type.name);
    open->field = scm_program.text + type.fields;
}

static void print_opening(ScmPort *port, Open *open)
{
    if (scm_is_pair(open->object))
        scm_port_put_text(port, "(");
    else if (scm_is_vector(open->object))
        scm_port_put_text(port, "#(");
    else if (scm_is_kind(open->object, SCM_RECORD))
        print_record_opening(port, open);
    else
        scm_port_put_text(port, scm_is_kind(open->object, SCM_ERROR) ? "#<error" : "#<values");
}

/* A flonum with these bits, which lasts until the next call. */
static const Value *lend_flonum(Value bits)
{
    static Value box[2], flonum;
    box[0] = SCM_HEADER(SCM_BOXED_FLONUM, sizeof(double));
    box[1] = bits;
    flonum = scm_encode_flonum(bits);
    if (!scm_is_immediate_flonum(flonum)) flonum = SCM_TAGGED(box, SCM_TAG_OBJECT);
    return &flonum;
}

/* These two print up to the next part and return it, or close the object and return NULL. */

/* A cdr that has a label is printed after a dot, since the label needs a datum to stand before. */
static const Value *next_in_list(ScmPort *port, Open *open)
{
    if (open->printed == 0) {
        open->printed = 1;
        return &scm_car(open->object);
    }
    Value rest = scm_cdr(open->object);
    if (rest == SCM_NULL || open->printed == 2) {
        scm_port_put_text(port, ")");
        return NULL;
    }
    if (scm_is_pair(rest) && !label_of(rest)) {
        scm_port_put_text(port, " ");
        open->object = rest;
        return &scm_car(rest);
    }
    scm_port_put_text(port, " . ");
    open->printed = 2;
    return &scm_cdr(open->object);
}

/* A vector, a record, an error object or several values. A record's parts follow their
 * field names. */
static const Value *next_in_object(ScmPort *port, Open *open)
{
    ScmParts parts = scm_parts(open->object);
    bool is_vector = scm_is_vector(open->object);
    const Value *words = scm_words(open->object), header = words[0];
    bool is_raw_vector = scm_header_kind(header) == SCM_FLONUM_VECTOR;
    if (is_vector) parts.count = scm_header_length(header);
    if (scm_has_raw_fields(header)) parts.count = scm_shown_field_count(header);
    if (open->printed == parts.count) {
        scm_port_put(port, is_vector ? ")" : ">", 1);
        return NULL;
    }
    if (open->printed > 0 || !is_vector) scm_port_put_text(port, " ");
    if (open->field) {
        scm_port_put_text(port, open->field);
        scm_port_put_text(port, ": ");
        open->field += strlen(open->field) + 1;
    }
    size_t index = open->printed++;
    if (is_raw_vector || scm_is_raw_field(header, index)) return lend_flonum(words[++open->raw]);
    return &parts.first[index - open->raw];
}

/* NULL when the whole value has been printed. */
static const Value *next_part(ScmPort *port)
{
    for (; opened.size > 0; scm_stack_pop(&opened, Open)) {
        Open *open = scm_stack_top(&opened, Open);
        const Value *part =
            scm_is_pair(open->object) ? next_in_list(port, open) : next_in_object(port, open);
        if (part) return part;
    }
    return NULL;
}

/* Prints a value whose labels have been found. False if memory has run out. */
static bool print_marked(ScmPort *port, Value value, bool as_write)
{
    for (const Value *part = &value; part && !port->exhausted; part = next_part(port)) {
        if (!scm_parts(*part).first) {
            scm_print_atom(port, *part, as_write);
        } else if (!print_label(port, *part)) {
            Open *open = scm_stack_push(&opened, Open);
            if (!open) return false;
            *open = (Open){.object = *part};
            print_opening(port, open);
        }
    }
    return true;
}

static void reset(void)
{
    scm_stack_reset(&opened);
    scm_table_reset(&marks);
    label_count = 0;
}

/* False if memory has run out. */
static bool print(ScmPort *port, Value value, bool as_write, ScmLabelling labelling)
{
    if (!scm_parts(value).first) {
        scm_print_atom(port, value, as_write);
        return true;
    }
    /* A failed write may have left the last use unfinished. */
    reset();
    size_t limit = port->fixed ? port->capacity : SIZE_MAX;
    bool is_done =
        scm_find_labels(value, labelling, limit, &marks) && print_marked(port, value, as_write);
    reset();
    return is_done;
}

static void print_to(Value object, Value value, bool as_write, ScmLabelling labelling)
{
    ScmPort *port = scm_port_check(object, SCM_WRITE_TEXT);
    if (!print(port, value, as_write, labelling)) scm_fail_memory();
    scm_port_finish(port);
}

void scm_display(Value value, Value port) { print_to(port, value, false, SCM_LABEL_CYCLES); }
void scm_write(Value value, Value port) { print_to(port, value, true, SCM_LABEL_CYCLES); }
void scm_write_shared(Value value, Value port) { print_to(port, value, true, SCM_LABEL_SHARED); }
void scm_write_simple(Value value, Value port) { print_to(port, value, true, SCM_LABEL_NOTHING); }

/* Prints to a fixed port over the caller's buffer, which stops the printer once it is full. */
SCM_COLD void scm_describe(Value value, bool as_write, char *buffer, size_t capacity)
{
    static const char ellipsis[] = "...";
    uint8_t *start = (uint8_t *)buffer;
    ScmPort port = {.cursor = start, .end = start + capacity - 1, .buffer = start,
                    .capacity = capacity, .descriptor = -1, .fixed = true};
    bool is_whole = print(&port, value, as_write, SCM_LABEL_CYCLES) && !port.exhausted;
    if (!is_whole) {
        /* Make room for the dots by dropping whole characters. */
        while (port.cursor > start && scm_port_available(&port) < strlen(ellipsis))
            do port.cursor--;
            while (port.cursor > start && scm_utf8_continues(*port.cursor));
        scm_port_put_text(&port, ellipsis);
    }
    *port.cursor = 0;
}
