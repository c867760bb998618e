/* How C's types and functions are described to the runtime.
 *
 * This is the one header that is compiled together with the user's own. So it includes no other of
 * the runtime's, pins no register, and defines only names that start with the runtime's prefix.
 */
#ifndef SCM_FOREIGN_TYPES_H
#define SCM_FOREIGN_TYPES_H

/* Any argument or result. A struct travels as its address. */
typedef union {
    long long integer;
    double real;
    void *pointer;
} ScmForeignWord;

typedef enum {
    SCM_FOREIGN_VOID,
    SCM_FOREIGN_NUMBER,
    SCM_FOREIGN_BOOLEAN,
    SCM_FOREIGN_STRING, /* a pointer to char */
    SCM_FOREIGN_POINTER,
    SCM_FOREIGN_STRUCT, /* or a union */
    SCM_FOREIGN_ARRAY,
    SCM_FOREIGN_FUNCTION,
} ScmForeignKind;

typedef struct ScmForeignType ScmForeignType;

/* A field of a struct, or a parameter of a function. */
typedef struct {
    const char *name;
    ScmForeignType *type;
    unsigned long offset;
    /* For a bit-field, which has no offset. `set` is false if the value does not fit. */
    long long (*get)(void *);
    _Bool (*set)(void *, long long);
} ScmForeignPart;

/* Each c-declare has an array of these, which ends with one that has no name. */
struct ScmForeignType {
    const char *name;
    const char *pointer_name; /* equal for the types whose pointers may be mixed */
    ScmForeignKind kind;
    int element;        /* of a number: its ScmElement */
    unsigned long size; /* 0 if it is unknown */
    unsigned long alignment;
    _Bool is_text;          /* it is plain char */
    _Bool is_read_only;     /* of a pointer: it points to const */
    ScmForeignType *target; /* what it points to, holds or returns */
    const ScmForeignPart *parts;
    int part_count;

    /* A declared function. If it returns a struct, a word after its arguments says where to. */
    ScmForeignWord (*call)(ScmForeignWord *arguments);
    _Bool is_variadic;
    _Bool never_calls_back;
    /* A type of callback: a C function of this type, which passes its arguments to `call_back`. */
    void (*trampoline)(void);

    /* The runtime fills in the rest. */
    ScmForeignWord (*call_back)(ScmForeignWord *arguments);
    unsigned long record_type; /* of the pointers to it */
    ScmForeignType *twin;      /* the next one with the same pointer_name */
    void *callbacks;
};

/* In ScmElement, the integers go by size, unsigned before signed, and the floats come last. */
#define SCM_FOREIGN_ELEMENT(type) \
    ((type)1 / 2 != 0 ? 8 + (sizeof(type) > 4) \
                      : 2 * __builtin_ctz(sizeof(type)) + ((type)-1 < (type)1))

/* The ABIs that we support assign registers to integers and to doubles independently. So a variadic
 * function can always be given this many of each, and it reads those that it wants. */
enum { SCM_FOREIGN_MORE_INTEGERS = 12, SCM_FOREIGN_MORE_REALS = 8 };

#define SCM_FOREIGN_FOUR(words, member) \
    (words)[0].member, (words)[1].member, (words)[2].member, (words)[3].member
#define SCM_FOREIGN_MORE(words) \
    SCM_FOREIGN_FOUR(words, integer), SCM_FOREIGN_FOUR((words) + 4, integer), \
    SCM_FOREIGN_FOUR((words) + 8, integer), SCM_FOREIGN_FOUR((words) + 12, real), \
    SCM_FOREIGN_FOUR((words) + 16, real)

#endif
