/* The parts of Scheme's notation that the reader and the printer must agree on. */
#ifndef SCM_IO_NOTATION_H
#define SCM_IO_NOTATION_H

#include "platform/compiler.h"

#include <stdint.h>

static const struct {
    char name[10];
    uint8_t code;
} scm_char_names[] SCM_UNUSED = {
    {"null", 0},    {"alarm", 7},   {"backspace", 8}, {"tab", 9},      {"newline", 10},
    {"return", 13}, {"escape", 27}, {"space", 32},    {"delete", 127},
};
#define SCM_CHAR_NAME_COUNT (sizeof scm_char_names / sizeof *scm_char_names)

/* In a string or between bars, a backslash and a letter stand for the character below it. */
#define SCM_ESCAPE_LETTERS "abtnr"
#define SCM_ESCAPED_CHARS "\a\b\t\n\r"

#endif
