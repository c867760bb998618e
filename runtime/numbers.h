#ifndef SCM_NUMBERS_H
#define SCM_NUMBERS_H

#include "heap.h"

#endif
