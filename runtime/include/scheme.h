/* What a unit of generated functions includes. Keep it light: every such unit parses it, and it
 * needs neither GMP's headers nor libc's. */
#ifndef SCM_INCLUDE_SCHEME_H
#define SCM_INCLUDE_SCHEME_H

#define SCM_PIN_CALLEE_SAVES
#include "platform/registers.h"

#include "control/compiled.h"
#include "control/continuations.h"
#include "data/elements.h"
#include "data/equivalence.h"
#include "data/fields.h"
#include "data/flonum_vectors.h"
#include "data/lists.h"
#include "data/vectors.h"
#include "error/error.h"
#include "error/evaluated.h"
#include "heap/ephemerons.h"
#include "io/children.h"
#include "foreign/rows.h"
#include "io/ports.h"
#include "io/posix.h"
#include "io/printer/printer.h"
#include "io/process.h"
#include "io/reader/reader.h"
#include "numbers/bitwise.h"
#include "numbers/c_functions.h"
#include "numbers/numbers.h"
#include "numbers/unboxed.h"
#include "platform/wide.h"
#include "text/characters.h"
#include "text/strings.h"
#include "text/symbols.h"

#endif
