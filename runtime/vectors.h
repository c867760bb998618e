#ifndef SCM_VECTORS_H
#define SCM_VECTORS_H

#include "heap.h"

#endif
