/* Numbers that stay with objects as they move, so that no hash table of the program's ever has to
 * be rebuilt.
 *
 * They are kept beside the heap. Memory is divided into spans of 1 KiB, and a span in which some
 * object has an identity has a card, with a slot for each of its words. So a collection has work to
 * do only for objects that move, and the cards can never take much more than half of what the heap
 * does. A dead object may leave its number behind, since nothing is put in its place until its
 * whole chunk, or the nursery, has been emptied.
 */
#include "heap/collection.h"

#include <stdlib.h>

enum { SPAN_WORDS = 128, SPAN_BYTES = SPAN_WORDS * sizeof(Value), FIRST_BUCKETS = 64 };

typedef struct Card {
    Value span; /* its first address */
    struct Card *next, *next_in_bucket;
    uint32_t identities[SPAN_WORDS]; /* zero where there is none */
} Card;

/* Every card is on one of these lists. The old ones count towards the heap limit. */
static Card *young, *old, *spare;

/* The young and the old cards, by span. */
static Card **buckets;
static size_t bucket_count, card_count;

static uint32_t latest_identity;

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
    *card = (Card){.span = span};
    if (++card_count > bucket_count) grow_buckets();
    enter(card);
    push(scm_in_nursery(span) ? &young : &old, card);
    if (!scm_in_nursery(span)) scm_policy.external_bytes += sizeof *card;
    return card;
}

/* For a card that is on no list. */
static void retire(Card *card, bool is_old)
{
    Card **link = bucket_of(card->span);
    while (*link != card) link = &(*link)->next_in_bucket;
    *link = card->next_in_bucket;
    card_count--;
    push(&spare, card);
    if (is_old) scm_policy.external_bytes -= sizeof *card;
}

static uint32_t *slot_of(Value pointer)
{
    Value span = pointer - pointer % SPAN_BYTES;
    Card *card = *bucket_of(span);
    while (card && card->span != span) card = card->next_in_bucket;
    if (!card) card = add_card(span);
    return &card->identities[pointer % SPAN_BYTES / sizeof(Value)];
}

/* For a span that has been emptied: each survivor takes its identity to where it was copied. */
static void follow_copies(const Card *card)
{
    const Value *words = (const Value *)card->span;
    for (size_t i = 0; i < SPAN_WORDS; i++)
        if (card->identities[i] && is_forwarding(words[i]))
            *slot_of(forwarding_destination(words[i])) = card->identities[i];
}

static bool has_marked_object(Value span)
{
    uint64_t marks = 0;
    for (size_t i = 0; i < SPAN_WORDS; i += 64) marks |= mark_word(span + i * sizeof(Value));
    return marks != 0;
}

static void update_old_cards(void)
{
    Card *cards = old;
    old = NULL;
    while (cards) {
        Card *card = pop(&cards);
        bool is_emptied = scm_chunk_state(card->span) == CHUNK_CONDEMNED;
        if (is_emptied) follow_copies(card);
        if (is_emptied || !has_marked_object(card->span))
            retire(card, true);
        else
            push(&old, card);
    }
}

static void free_cards(Card **list)
{
    while (*list) free(pop(list));
}

/* Minor collections keep the spare cards, which the nursery will soon need again. */
static void update(bool major)
{
    if (major) update_old_cards();
    while (young) {
        follow_copies(young);
        retire(pop(&young), false);
    }
    if (major) free_cards(&spare);
}

static void release(void)
{
    free_cards(&young);
    free_cards(&old);
    free_cards(&spare);
    free(buckets);
    buckets = NULL;
    bucket_count = card_count = 0;
}

size_t scm_identity(Value pointer)
{
    /* Static and large objects never move. */
    if (!scm_in_nursery(pointer) && scm_chunk_state(pointer) == NOT_A_CHUNK) return pointer >> 3;
    if (scm_unlikely(!buckets)) {
        scm_identity_hooks = (ScmWeakHooks){update, release};
        grow_buckets();
    }
    uint32_t *slot = slot_of(pointer);
    while (*slot == 0) *slot = ++latest_identity;
    return *slot;
}
