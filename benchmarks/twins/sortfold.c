// Higher-order: a generic merge sort and fold over structs, with composed comparison callbacks.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long seed = 31415;
static long rnd(long n) { seed = seed * 48271 % 2147483647; return seed % n; }

typedef struct { int id, region, price, weight; } Order;
typedef const void *Item;

// A comparison returns a negative, zero or positive number.
typedef struct Compare {
  long (*call)(const struct Compare *, Item, Item);
  const struct Compare *first, *second;
  long (*key)(Item, long);
  long argument;
} Compare;
#define COMPARE(c, a, b) ((c)->call(c, a, b))

static void sort(const Compare *c, Item *from, Item *to, long low, long high) {
  if (high - low <= 1) return;
  long middle = (low + high) / 2;
  sort(c, to, from, low, middle);
  sort(c, to, from, middle, high);
  for (long i = low, j = middle, k = low; k < high; k++) {
    if (i < middle && (j == high || COMPARE(c, from[i], from[j]) <= 0)) to[k] = from[i++];
    else to[k] = from[j++];
  }
}

// A stable sort into a new array.
static Item *sorted(const Compare *c, const Item *v, long n) {
  size_t size = n * sizeof *v;
  Item *result = memcpy(malloc(size), v, size), *scratch = memcpy(malloc(size), v, size);
  sort(c, scratch, result, 0, n);
  free(scratch);
  return result;
}

static long fold(long f(long, Item, long), long argument, long acc, const Item *v, long n) {
  for (long i = 0; i < n; i++) acc = f(acc, v[i], argument);
  return acc;
}

static long by(const Compare *c, Item a, Item b) {
  return c->key(a, c->argument) - c->key(b, c->argument);
}
static long descending(const Compare *c, Item a, Item b) { return COMPARE(c->first, b, a); }
static long then(const Compare *c, Item a, Item b) {
  long r = COMPARE(c->first, a, b);
  return r ? r : COMPARE(c->second, a, b);
}

static long region(Item o, long unused) { return ((const Order *)o)->region; }
static long price(Item o, long unused) { return ((const Order *)o)->price; }
static long weight(Item o, long unused) { return ((const Order *)o)->weight; }
static long distance(Item o, long target) { return labs(price(o, 0) - target); }
static long mix(long h, Item o, long unused) {
  return (h * 31 + ((const Order *)o)->id) % 1000000007;
}
static long add_cheap(long sum, Item o, long target) {
  return price(o, 0) < target ? sum + weight(o, 0) : sum;
}

int main(void) {
  long n = 5000, h = 0, cost = 0;
  Order *orders = malloc(n * sizeof *orders);
  Item *items = malloc(n * sizeof *items);
  for (int pass = 0; pass < 100; pass++) {
    for (int i = 0; i < n; i++) {
      int r = rnd(16), p = rnd(10000), w = rnd(500);
      orders[i] = (Order){i, r, p, w};
      items[i] = &orders[i];
    }
    long target = rnd(10000);
    Compare by_region = {by, .key = region}, by_weight = {by, .key = weight};
    Compare heaviest = {descending, &by_weight};
    Compare nearest = {by, .key = distance, .argument = target};
    Compare orderings[] = {
        {by, .key = price}, {then, &by_region, &heaviest}, {then, &nearest, &by_region}};
    for (int i = 0; i < 3; i++) {
      Item *v = sorted(&orderings[i], items, n);
      h = fold(mix, 0, h, v, n);
      cost = fold(add_cheap, target, cost, v, n);
      free(v);
    }
  }
  printf("order %ld\nweight %ld\n", h, cost);
  free(orders); free(items);
  return 0;
}
