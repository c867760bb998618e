// Bytes and strings: base64 encoding and decoding, with an Adler-32 checksum of the result.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long seed = 8080;
static long rnd(long n) { seed = seed * 48271 % 2147483647; return seed % n; }

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
static uint8_t digit_values[256];

static inline uint32_t byte(const uint8_t *bytes, size_t n, size_t i) {
  return i < n ? bytes[i] : 0;
}

static char *encode(const uint8_t *bytes, size_t n, size_t *length) {
  char *text = malloc(*length = 4 * ((n + 2) / 3));
  for (size_t i = 0, j = 0; i < n; i += 3, j += 4) {
    uint32_t word = byte(bytes, n, i) << 16 | byte(bytes, n, i + 1) << 8 | byte(bytes, n, i + 2);
    text[j] = alphabet[word >> 18 & 63];
    text[j + 1] = alphabet[word >> 12 & 63];
    text[j + 2] = i + 1 < n ? alphabet[word >> 6 & 63] : '=';
    text[j + 3] = i + 2 < n ? alphabet[word & 63] : '=';
  }
  return text;
}

static inline uint32_t digit(const char *text, size_t end, size_t j) {
  if (j >= end) return 0;
  uint32_t d = digit_values[(uint8_t)text[j]];
  if (d == 255) { fprintf(stderr, "not base64 at %zu\n", j); exit(1); }
  return d;
}

static uint8_t *decode(const char *text, size_t end, size_t *length) {
  while (end > 0 && text[end - 1] == '=') end--;
  size_t n = *length = end * 3 / 4;
  uint8_t *bytes = malloc(n);
  for (size_t i = 0, j = 0; j < end; i += 3, j += 4) {
    uint32_t word = digit(text, end, j) << 18 | digit(text, end, j + 1) << 12 |
                    digit(text, end, j + 2) << 6 | digit(text, end, j + 3);
    if (i < n) bytes[i] = word >> 16;
    if (i + 1 < n) bytes[i + 1] = word >> 8;
    if (i + 2 < n) bytes[i + 2] = word;
  }
  return bytes;
}

// The sums are reduced once per block.
static uint32_t adler32(const uint8_t *bytes, size_t n) {
  uint32_t a = 1, b = 0;
  for (size_t i = 0; i < n;) {
    size_t end = n < i + 4096 ? n : i + 4096;
    for (; i < end; i++) { a += bytes[i]; b += a; }
    a %= 65521;
    b %= 65521;
  }
  return b << 16 | a;
}

int main(void) {
  memset(digit_values, 255, sizeof digit_values);
  for (int i = 0; i < 64; i++) digit_values[(uint8_t)alphabet[i]] = i;
  size_t n = 30001, length;
  uint8_t *data = malloc(n);
  for (size_t i = 0; i < n; i++) data[i] = rnd(256);
  long chars = 0, h = 0;
  for (int pass = 0; pass < 3600; pass++) {
    char *text = encode(data, n, &length);
    text[rnd(length - 4)] = alphabet[h % 64];
    free(data);
    data = decode(text, length, &n);
    free(text);
    chars += length;
    h = (h * 31 + adler32(data, n)) % 1000000007;
  }
  printf("characters %ld\nchecksum %ld\n", chars, h);
  free(data);
  return 0;
}
