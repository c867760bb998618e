/* All that generated C includes. Keep it light: every unit of every program parses it, and it
 * needs neither GMP's headers nor libc's. */
#ifndef SCM_SCHEME_H
#define SCM_SCHEME_H

#define SCM_PIN_CALLEE_SAVES
#include "registers.h"

#include "compiled.h"

#include "bitwise.h"
#include "characters.h"
#include "continuations.h"
#include "equivalence.h"
#include "error.h"
#include "lists.h"
#include "numbers.h"
#include "port.h"
#include "scheme_strings.h"
#include "system.h"
#include "unboxed.h"
#include "vectors.h"

#endif
