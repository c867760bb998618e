#ifndef SCM_SCHEME_STRINGS_H
#define SCM_SCHEME_STRINGS_H

#include "heap.h"

#endif
