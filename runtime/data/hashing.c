/* Hashing pointers and flonums, so that values which are eqv?, or equal?, get the same hash. */
#include "data/hashing.h"

#include "data/numeric_vectors.h"
#include "heap/identity.h"
#include "heap/tables.h"
#include "platform/clocks.h"
#include "platform/entropy.h"

#include <stdlib.h>
#include <string.h>

/* A key is hashed as the tree that it unfolds to, only so far: so cycles end, and equal? keys agree
 * whatever they share. */
enum { MOST_DEPTH = 200, BYTES_PER_STEP = 64 };

typedef struct {
    uint64_t seed;
    ptrdiff_t steps;   /* that are left */
    size_t most_bytes; /* to read of one string or numeric vector */
} Walk;

uint64_t scm_hash_seed;

void scm_choose_hash_seed(void)
{
    uint64_t bits;
    if (!scm_read_entropy(&bits, sizeof bits))
        bits = scm_scramble(scm_read_clock(SCM_STEADY_CLOCK).tv_nsec ^ (uintptr_t)&bits);
    /* It leaves alone the bits by which neighbouring integers get neighbouring hashes. */
    scm_hash_seed = (bits & ~scm_fixnum(63)) | 1;
}

static uint64_t combine(uint64_t hash, uint64_t word)
{
    return scm_scramble((hash ^ word) + 0x632be59bd9b4e019u);
}

/* With a seed it takes two words at a step, as Wang Yi's wyhash does. That would not be safe
 * without one, since a word that cancels its factor wipes out all that came before. */
uint64_t scm_hash_bytes(const void *first, size_t size, uint64_t seed)
{
    const uint8_t *bytes = first;
    uint64_t hash = scm_scramble(size ^ seed), word, words[2];
    for (; seed && size >= sizeof words; bytes += sizeof words, size -= sizeof words) {
        memcpy(words, bytes, sizeof words);
        unsigned __int128 product = (unsigned __int128)(words[0] ^ seed) * (words[1] ^ hash);
        hash = (uint64_t)(product >> 64) ^ (uint64_t)product;
    }
    for (; size >= sizeof word; bytes += sizeof word, size -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = combine(hash, word);
    }
    for (word = 0; size > 0; size--) word = word << 8 | bytes[size - 1];
    return combine(hash, word);
}

/* Takes a value that is no pointer. Every NaN gives the same word. */
SCM_INLINE uint64_t word_of(Value value, uint64_t seed)
{
    return scm_is_real_nan(value) ? SCM_TAG_HEADER : seed ? value : scm_without_index(value);
}

static Value hash_flonum(Value immediate, uint64_t seed)
{
    uint64_t word = word_of(immediate, seed);
    return seed ? scm_as_hash(scm_scramble(word ^ seed)) : scm_hash_immediate(word);
}

static uint64_t hash_eqv(Value value, uint64_t seed)
{
    if (!scm_is_pointer(value)) return scm_scramble(word_of(value, seed) ^ seed);
    if (!scm_is_number(value)) return scm_scramble(scm_identity(value));
    ScmKind kind = scm_header_kind(scm_header(value));
    const Value *fields = scm_fields(value);
    if (kind >= SCM_FIRST_RAW) return scm_hash_bytes(fields, scm_length(value), seed) + kind;
    return combine(hash_eqv(fields[0], seed) + kind, hash_eqv(fields[1], seed));
}

Value scm_hash_eqv_slowly(Value value, uint64_t seed)
{
    if (!scm_is_pointer(value)) return hash_flonum(value, seed);
    if (scm_is_number(value)) return scm_as_hash(hash_eqv(value, seed));
    return scm_hash_immediate(scm_fixnum(scm_identity(value)));
}

/* Of what is too long, this reads both ends. */
SCM_INLINE uint64_t hash_some_bytes(const void *first, size_t size, const Walk *walk)
{
    if (scm_likely(size <= walk->most_bytes)) return scm_hash_bytes(first, size, walk->seed);
    size_t half = walk->most_bytes / 2;
    return combine(scm_hash_bytes(first, half, walk->seed) + size,
                   scm_hash_bytes((const char *)first + size - half, half, walk->seed));
}

/* NaNs are all eqv? whatever their bits, so a vector that holds one is not hashed by its bytes. */
static uint64_t hash_floats(ScmElement element, const void *data, size_t count, const Walk *walk)
{
    uint64_t hash = element ^ walk->seed;
    bool has_nan = false;
    for (size_t i = 0; i < count && i < walk->most_bytes / sizeof(double); i++) {
        uint64_t bits = scm_float_identity(element, data, i);
        has_nan |= __builtin_isnan(scm_bits_to_double(bits));
        hash = combine(hash, bits);
    }
    if (has_nan || walk->seed) return hash;
    return hash_some_bytes(data, count * scm_element_bytes(element), walk);
}

/* Hashes by content what equal? compares by content, and charges the walk for the size. A
 * bytevector and an external u8vector with the same bytes get the same hash. */
static uint64_t hash_leaf(Value leaf, Walk *walk)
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
        return hash_eqv(leaf, walk->seed);
    }
    walk->steps -= size / BYTES_PER_STEP;
    if (element >= SCM_F32) return hash_floats(element, data, scm_numeric(leaf)->count, walk);
    return hash_some_bytes(data, size, walk);
}

static uint64_t add_tree(uint64_t hash, Value tree, Walk *walk, int depth);

SCM_INLINE uint64_t add_child(uint64_t hash, Value child, Walk *walk, int depth)
{
    if (!scm_is_pointer(child)) return combine(hash, word_of(child, walk->seed));
    return depth < MOST_DEPTH ? add_tree(hash, child, walk, depth + 1) : hash;
}

static uint64_t add_tree(uint64_t hash, Value tree, Walk *walk, int depth)
{
    if (scm_is_pair(tree)) hash = combine(hash, SCM_TAG_PAIR);
    for (; scm_is_pair(tree); tree = scm_cdr(tree)) {
        if (--walk->steps < 0) return hash;
        hash = add_child(hash, scm_car(tree), walk, depth);
    }
    if (!scm_is_vector(tree)) return combine(hash, hash_leaf(tree, walk));
    size_t size = scm_vector_size(tree);
    for (size_t i = 0; i < size && --walk->steps >= 0; i++)
        hash = add_child(hash, scm_vector_items(tree)[i], walk, depth);
    /* Exported hashes stay the same between releases, so this names no kind of header. */
    return combine(hash, size << 8 | SCM_TAG_HEADER);
}

Value scm_hash_equal_slowly(Value value, uint64_t seed, size_t reach)
{
    Walk walk = {seed, reach, reach < SCM_MOST_REACH ? reach * BYTES_PER_STEP : SIZE_MAX};
    if (!scm_is_pointer(value)) return hash_flonum(value, seed);
    if (scm_is_string(value))
        return scm_as_hash(hash_some_bytes(scm_fields(value), scm_length(value), &walk));
    return scm_as_hash(add_tree(seed, value, &walk, 0));
}

/* The text reads like "2", "at least 1" or "1 or 3". */
static SCM_COLD uint8_t parse_arity(const char *arity)
{
    unsigned counts = 0;
    while (*arity) {
        bool open_ended = strncmp(arity, "at least", strlen("at least")) == 0;
        char *rest;
        long taken = strtol(arity + strcspn(arity, "0123456789"), &rest, 10);
        if (taken < 8) counts |= (open_ended ? ~0u : 1u) << taken;
        arity = rest + strspn(rest, " or");
    }
    return (uint8_t)counts;
}

/* Every `parameterize` asks this, so the answers are remembered. */
uint8_t scm_accepted_counts(Value procedure)
{
    enum { REMEMBERED = 16 };
    /* An entry of zeros is right as it is: text 0 is empty, and accepts nothing. */
    static uint32_t texts[REMEMBERED];
    static uint8_t answers[REMEMBERED];
    uint32_t text = scm_program.sites[scm_procedure_site(procedure)].cause;
    if (texts[text % REMEMBERED] != text) {
        texts[text % REMEMBERED] = text;
        answers[text % REMEMBERED] = parse_arity(scm_program.text + text);
    }
    return answers[text % REMEMBERED];
}
