/* It has no include guard, on purpose. */
#include <stdbool.h>
#include <stdint.h>

#define LIMIT 42
#define HUGE_MASK 0xffffffffffffffffULL
#define RATIO 0.5
#define GREETING "hello"

typedef struct { double x, y; } point;
enum colour { RED, GREEN = 5, BLUE };
typedef unsigned short code_t;

struct node {
    char name[8];
    int8_t small;
    unsigned flag : 3;
    float weights[2];
    point place;
    struct node *next;
    const char *label;
    int (*rule)(int);
    union { int whole; float part; };
};

extern int steps;
