#ifndef SCM_BITWISE_H
#define SCM_BITWISE_H

#include "heap.h"

#endif
