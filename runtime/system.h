#ifndef SCM_SYSTEM_H
#define SCM_SYSTEM_H

#include "heap.h"

#endif
