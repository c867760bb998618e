/* Hashing pointers and flonums, so that values which are eqv?, or equal?, get the same hash. */
#include "data/hashing.h"

#include "data/numeric_vectors.h"
#include "heap/tables.h"

#include <stdlib.h>
#include <string.h>

/* A key is hashed as the tree that it unfolds to, this far: so cycles end, and equal? keys agree
 * whatever they share. */
enum { MOST_STEPS = 1 << 16, MOST_DEPTH = 200 };

static uint64_t combine(uint64_t hash, uint64_t word)
{
    return scm_scramble((hash ^ word) + 0x632be59bd9b4e019u);
}

static uint64_t hash_bytes(const void *first, size_t size)
{
    const uint8_t *bytes = first;
    uint64_t hash = scm_scramble(size), word;
    for (; size >= sizeof word; bytes += sizeof word, size -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = combine(hash, word);
    }
    for (word = 0; size > 0; size--) word = word << 8 | bytes[size - 1];
    return combine(hash, word);
}

/* Takes a value that is no pointer. Every NaN gives the same word. */
SCM_INLINE uint64_t word_of(Value value) { return scm_is_real_nan(value) ? SCM_TAG_HEADER : value; }

static uint64_t hash_floats(ScmElement element, const void *data, size_t count)
{
    uint64_t hash = element;
    for (size_t i = 0; i < count; i++) hash = combine(hash, scm_float_identity(element, data, i));
    return hash;
}

static uint64_t hash_eqv(Value value)
{
    if (!scm_is_pointer(value)) return scm_scramble(word_of(value));
    if (!scm_is_number(value)) return scm_scramble(scm_identity(value));
    ScmKind kind = scm_header_kind(scm_header(value));
    if (kind >= SCM_FIRST_RAW) return hash_bytes(scm_fields(value), scm_length(value)) + kind;
    return combine(hash_eqv(scm_fields(value)[0]) + kind, hash_eqv(scm_fields(value)[1]));
}

Value scm_hash_eqv_slowly(Value value)
{
    if (scm_is_number(value)) return scm_as_hash(hash_eqv(value));
    return scm_hash_immediate(scm_fixnum(scm_identity(value)));
}

/* Hashes by content what equal? compares by content, and charges `steps` for the size. A bytevector
 * and an external u8vector with the same bytes get the same hash. */
static uint64_t hash_leaf(Value leaf, ptrdiff_t *steps)
{
    const void *data;
    size_t size;
    ScmElement element = SCM_U8;
    if (scm_is_string(leaf) || scm_is_bytevector(leaf)) {
        data = scm_fields(leaf);
        size = scm_length(leaf);
    } else if (scm_is_numeric_vector(leaf)) {
        element = scm_numeric(leaf)->element;
        data = scm_elements(element, leaf);
        size = scm_numeric(leaf)->count * scm_element_bytes(element);
    } else {
        return hash_eqv(leaf);
    }
    *steps -= size / 64;
    if (element >= SCM_F32) return hash_floats(element, data, scm_numeric(leaf)->count);
    return hash_bytes(data, size);
}

static uint64_t add_tree(uint64_t hash, Value tree, ptrdiff_t *steps, int depth);

SCM_INLINE uint64_t add_child(uint64_t hash, Value child, ptrdiff_t *steps, int depth)
{
    if (!scm_is_pointer(child)) return combine(hash, word_of(child));
    return depth < MOST_DEPTH ? add_tree(hash, child, steps, depth + 1) : hash;
}

static uint64_t add_tree(uint64_t hash, Value tree, ptrdiff_t *steps, int depth)
{
    if (scm_is_pair(tree)) hash = combine(hash, SCM_TAG_PAIR);
    for (; scm_is_pair(tree); tree = scm_cdr(tree)) {
        if (--*steps < 0) return hash;
        hash = add_child(hash, scm_car(tree), steps, depth);
    }
    if (!scm_is_vector(tree)) return combine(hash, hash_leaf(tree, steps));
    size_t size = scm_vector_size(tree);
    for (size_t i = 0; i < size && --*steps >= 0; i++)
        hash = add_child(hash, scm_vector_items(tree)[i], steps, depth);
    return combine(hash, SCM_HEADER(SCM_VECTOR, size));
}

Value scm_hash_equal_slowly(Value value)
{
    if (!scm_is_pointer(value)) return scm_as_hash(hash_eqv(value));
    if (scm_is_string(value)) return scm_as_hash(hash_bytes(scm_fields(value), scm_length(value)));
    ptrdiff_t steps = MOST_STEPS;
    return scm_as_hash(add_tree(0, value, &steps, 0));
}

bool scm_accepts(Value procedure, Value count)
{
    /* The text reads like "2", "at least 1" or "1 or 3". */
    const char *arity = scm_program.text + scm_program.sites[scm_procedure_site(procedure)].cause;
    while (*arity) {
        bool open_ended = strncmp(arity, "at least", strlen("at least")) == 0;
        char *rest;
        long taken = strtol(arity + strcspn(arity, "0123456789"), &rest, 10);
        if (open_ended ? scm_fixnum_value(count) >= taken : scm_fixnum_value(count) == taken)
            return true;
        arity = rest + strspn(rest, " or");
    }
    return false;
}
