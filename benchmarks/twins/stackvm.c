// Dispatch: a bytecode stack machine with `switch` on opcodes, running Collatz and recursive calls.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static long seed = 90210;
static long rnd(long n) { seed = seed * 48271 % 2147483647; return seed % n; }

enum {
  HALT, PUSH, LOAD, STORE, ADD, SUB, MUL, DIV, REM, LESS, JUMP, JUMP_ZERO, DUP, SWAP, CALL, RETURN
};

static long run(const uint8_t *code, long argument) {
  long stack[64], slots[4] = {0}, *sp = stack;
  const uint8_t *returns[64], **rp = returns, *pc = code;
  *sp = argument;
  for (;;) {
    switch (*pc++) {
    case HALT: return *sp;
    case PUSH: *++sp = *pc++; break;
    case LOAD: *++sp = slots[*pc++]; break;
    case STORE: slots[*pc++] = *sp--; break;
    case ADD: sp--; sp[0] += sp[1]; break;
    case SUB: sp--; sp[0] -= sp[1]; break;
    case MUL: sp--; sp[0] *= sp[1]; break;
    case DIV: sp--; sp[0] /= sp[1]; break;
    case REM: sp--; sp[0] %= sp[1]; break;
    case LESS: sp--; sp[0] = sp[0] < sp[1]; break;
    case JUMP: pc = code + *pc; break;
    case JUMP_ZERO: pc = *sp-- == 0 ? code + *pc : pc + 1; break;
    case DUP: sp[1] = sp[0]; sp++; break;
    case SWAP: { long x = sp[0]; sp[0] = sp[-1]; sp[-1] = x; break; }
    case CALL: *rp++ = pc + 1; pc = code + *pc; break;
    case RETURN: pc = *--rp; break;
    default: fprintf(stderr, "bad opcode at %td\n", pc - 1 - code); exit(1);
    }
  }
}

// The number of Collatz steps from the argument to 1.
static const uint8_t collatz[] = {
    STORE, 0,
    PUSH, 1, LOAD, 0, LESS, JUMP_ZERO, 42,          // 2
    LOAD, 1, PUSH, 1, ADD, STORE, 1,                // 9
    LOAD, 0, PUSH, 2, REM, JUMP_ZERO, 33,           // 16
    LOAD, 0, PUSH, 3, MUL, PUSH, 1, ADD, JUMP, 38,  // 23
    LOAD, 0, PUSH, 2, DIV,                          // 33
    STORE, 0, JUMP, 2,                              // 38
    LOAD, 1, HALT};                                 // 42

static const uint8_t fibonacci[] = {
    CALL, 3, HALT,
    DUP, PUSH, 2, LESS, JUMP_ZERO, 10, RETURN,      // 3
    DUP, PUSH, 1, SUB, CALL, 3,                     // 10
    SWAP, PUSH, 2, SUB, CALL, 3, ADD, RETURN};      // 16

int main(void) {
  long steps = 0, sum = 0;
  for (int pass = 0; pass < 26000; pass++) {
    long n = 1 + rnd(1000000), k = 8 + rnd(5);
    steps += run(collatz, n);
    sum += run(fibonacci, k);
  }
  printf("collatz %ld\nfibonacci %ld\n", steps, sum);
  return 0;
}
