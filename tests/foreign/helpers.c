#include "helpers.h"

#include <string.h>

int steps;
static int (*handlers[1000])(int);
static int handler_count;

uint8_t same_byte(uint8_t x) { return x; }
int64_t same_signed(int64_t x) { return x; }
uint64_t same_unsigned(uint64_t x) { return x; }
code_t same_code(code_t x) { return x; }
float half(float x) { return x / 2; }
bool negate(bool x) { return !x; }
point swap(point p) { return (point){p.y, p.x}; }
int apply_rule(struct node *node, int x) { return node->rule(x); }
int label_length(const struct node *node) { return strlen(node->label) + strlen(node->next->name); }

double many(int a, double b, int c, int d, int e, int f, int g, int h, float i)
{
    return a + b + c + d + e + f + g + h + i;
}

/* Counts its steps, so that a test can see that it ran to its end. */
int fill(int *items, int count, int (*make)(int))
{
    int sum = 0;
    steps = 0;
    for (int i = 0; i < count; i++, steps++) sum += items[i] = make(i);
    return sum;
}

int steps_taken(void) { return steps; }
int keep(int (*handler)(int)) { return handlers[handler_count] = handler, handler_count++; }
int trigger(int index, int x) { return handlers[index](x); }

double describe(const char *(*name)(point, double, const char *))
{
    return strlen(name((point){1, 2}, 0.5, "given"));
}
