#ifndef SCM_CHARACTERS_H
#define SCM_CHARACTERS_H

#include "heap.h"

#endif
