/* Numbers that stay with objects as they move, so that no hash table of the program's ever has to
 * be rebuilt.
 *
 * They are kept beside the heap. The nursery has one array, with a slot for each of its words. The
 * old space is divided into spans of 1 KiB, and a span in which some object has an identity has a
 * card of such slots. So a collection has work to do only for objects that move, and the cards can
 * never take much more than half of what the heap does. A dead object may leave its number behind,
 * since nothing is put in its place until its whole chunk has been emptied.
 *
 * Static objects and those in large blocks go by their addresses, unless one brought a number with
 * it from the nursery.
 */
#include "heap/identity.h"

#include "heap/collection.h"

#include <stdlib.h>
#include <string.h>

enum { SPAN_WORDS = 128, SPAN_BYTES = SPAN_WORDS * sizeof(Value), FIRST_BUCKETS = 64 };

typedef struct Card {
    Value span; /* its first address */
    struct Card *next, *next_in_bucket;
    uint64_t used[SPAN_WORDS / 64]; /* a bit for each slot */
    uint32_t identities[SPAN_WORDS];
} Card;

ScmIdentities scm_identities;

/* Every card is on one of these lists. The old ones count towards the heap limit. */
static Card *old, *spare;

/* The old cards, by span. */
static Card **buckets;
static size_t bucket_count, card_count;

/* The card that was found last, or NULL. */
static Card *recent;

#define span_of(pointer) ((pointer) - (pointer) % SPAN_BYTES)
#define slot_of(pointer) ((pointer) % SPAN_BYTES / sizeof(Value))
#define is_used(card, slot) ((card)->used[(slot) / 64] >> (slot) % 64 & 1)
#define for_each_used(card, slot)                                                \
    for (size_t word = 0, slot; word < SPAN_WORDS / 64; word++)                  \
        for (uint64_t bits = (card)->used[word];                                 \
             bits && (slot = 64 * word + __builtin_ctzl(bits), true); bits &= bits - 1)

/* The spans of one chunk get neighbouring buckets, as they are often looked up together. */
static Card **bucket_of(Value span)
{
    size_t first = (span >> CHUNK_SHIFT) * 0x9e3779b97f4a7c15u >> 32;
    return &buckets[(first + span / SPAN_BYTES) & (bucket_count - 1)];
}

static void enter(Card *card)
{
    card->next_in_bucket = *bucket_of(card->span);
    *bucket_of(card->span) = card;
}

static void grow_buckets(void)
{
    Card **former = buckets;
    size_t former_count = bucket_count;
    bucket_count = larger(2 * former_count, FIRST_BUCKETS);
    buckets = calloc(bucket_count, sizeof *buckets);
    if (!buckets) scm_die_of_memory();
    for (size_t i = 0; i < former_count; i++) {
        while (former[i]) {
            Card *card = former[i];
            former[i] = card->next_in_bucket;
            enter(card);
        }
    }
    free(former);
}

static void push(Card **list, Card *card)
{
    card->next = *list;
    *list = card;
}

static Card *pop(Card **list)
{
    Card *card = *list;
    *list = card->next;
    return card;
}

/* This cannot raise a condition, since the collector and the host use it too. If the card takes the
 * heap past its limit, the next collection finds that out. */
static SCM_NOINLINE Card *add_card(Value span)
{
    Card *card = spare ? pop(&spare) : malloc(sizeof *card);
    if (!card) scm_die_of_memory();
    card->span = span;
    memset(card->used, 0, sizeof card->used);
    if (++card_count > bucket_count) grow_buckets();
    enter(card);
    push(&old, card);
    scm_policy.external_bytes += sizeof *card;
    return card;
}

/* For a card that is on no list. */
static void retire(Card *card)
{
    Card **link = bucket_of(card->span);
    while (*link != card) link = &(*link)->next_in_bucket;
    *link = card->next_in_bucket;
    card_count--;
    recent = NULL;
    push(&spare, card);
    scm_policy.external_bytes -= sizeof *card;
}

SCM_INLINE Card *find_card(Value span)
{
    if (recent && recent->span == span) return recent;
    Card *card = *bucket_of(span);
    while (card && card->span != span) card = card->next_in_bucket;
    return recent = card;
}

SCM_INLINE uint32_t give_identity(Value pointer, Card *card, uint32_t identity)
{
    size_t slot = slot_of(pointer);
    if (!card) recent = card = add_card(span_of(pointer));
    card->used[slot / 64] |= (uint64_t)1 << slot % 64;
    return card->identities[slot] = identity;
}

/* For a place that has been emptied: a survivor takes its identity to where it was copied. */
SCM_INLINE void follow_copy(const Value *object, uint32_t identity)
{
    Value copy = forwarding_destination(*object);
    if (is_forwarding(*object)) give_identity(copy, find_card(span_of(copy)), identity);
}

/* Has the major collection left something alive in this span, which it has not emptied? */
static bool has_survivor(Card *card)
{
    bool is_in_block = scm_chunk_state(card->span) == NOT_A_CHUNK;
    uint64_t alive = 0;
    /* A new block may take the place of a dead one. */
    if (is_in_block)
        for_each_used(card, slot)
            if (scm_survivor(card->span + slot * sizeof(Value), true) == SCM_FALSE)
                card->used[slot / 64] ^= (uint64_t)1 << slot % 64;
    for (size_t i = 0; i < SPAN_WORDS / 64; i++)
        alive |= card->used[i] & (is_in_block ? UINT64_MAX : mark_word(card->span + i * 64 * 8));
    return alive != 0;
}

static void update_old_cards(void)
{
    Card *cards = old;
    old = NULL;
    while (cards) {
        Card *card = pop(&cards);
        bool is_emptied = scm_chunk_state(card->span) == CHUNK_CONDEMNED;
        if (is_emptied)
            for_each_used(card, slot)
                follow_copy((Value *)card->span + slot, card->identities[slot]);
        if (is_emptied || !has_survivor(card))
            retire(card);
        else
            push(&old, card);
    }
}

static void free_cards(Card **list)
{
    while (*list) free(pop(list));
}

/* The log lies after the array, and may grow as long. */
#define young_log() (scm_identities.young + scm_identities.capacity)
#define young_bytes(capacity) (2 * (capacity) * sizeof(uint32_t))
#define nursery_words() (scm_barrier.nursery_bytes / sizeof(Value))

static void release_young(void)
{
    scm_unmap_pages(scm_identities.young, young_bytes(scm_identities.capacity));
    scm_identities = (ScmIdentities){.latest = scm_identities.latest};
}

/* Makes the array as long as the nursery, which may have grown. */
static SCM_COLD void cover_nursery(void)
{
    size_t capacity = nursery_words();
    uint32_t *young = scm_reserve_pages(young_bytes(capacity)), *given = young + capacity;
    if (!young) scm_die_of_memory();
    if (capacity * sizeof *young > CHUNK_BYTES) scm_prefer_huge_pages(young, young + capacity);
    if (scm_identities.young)
        for (const uint32_t *index = young_log(); index != scm_identities.given; index++)
            young[*given++ = *index] = scm_identities.young[*index];
    release_young();
    scm_identities = (ScmIdentities){young, capacity, given, scm_identities.latest};
}

static void update_young(void)
{
    const Value *nursery = (const Value *)scm_barrier.nursery;
    uint32_t *young = scm_identities.young, *first = young_log(), *end = scm_identities.given;
    for (const uint32_t *index = first; index != end; index++) {
        follow_copy(nursery + *index, young[*index]);
        young[*index] = 0;
    }
    scm_identities.given = first;
}

static void update(bool major)
{
    if (major) update_old_cards();
    if (scm_identities.young) update_young();
    if (!major) return;
    free_cards(&spare);
    if (scm_identities.capacity > nursery_words()) release_young();
}

static void release(void)
{
    release_young();
    free_cards(&old);
    free_cards(&spare);
    free(buckets);
    buckets = NULL;
    recent = NULL;
    bucket_count = card_count = 0;
}

static SCM_NOINLINE size_t find_identity(Value pointer)
{
    if (scm_unlikely(!buckets)) {
        scm_weak_hooks[WEAK_IDENTITIES] = (ScmWeakHooks){update, release, NULL};
        grow_buckets();
    }
    if (scm_unlikely(scm_in_nursery(pointer))) {
        cover_nursery();
        return scm_identity(pointer);
    }
    Card *card = find_card(span_of(pointer));
    if (card && is_used(card, slot_of(pointer))) return card->identities[slot_of(pointer)];
    if (scm_chunk_state(pointer) == NOT_A_CHUNK) return pointer >> 3;
    return give_identity(pointer, card, scm_next_identity());
}

size_t scm_identity_slowly(Value pointer)
{
    if (recent && recent->span == span_of(pointer) && is_used(recent, slot_of(pointer)))
        return recent->identities[slot_of(pointer)];
    return find_identity(pointer);
}
