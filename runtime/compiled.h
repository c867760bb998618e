#ifndef SCM_COMPILED_H
#define SCM_COMPILED_H

#include "heap.h"

#endif
