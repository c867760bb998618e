#ifndef SCM_LISTS_H
#define SCM_LISTS_H

#include "heap.h"

#endif
