#ifndef SCM_EQUIVALENCE_H
#define SCM_EQUIVALENCE_H

#include "heap.h"

#endif
