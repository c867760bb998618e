#ifndef SCM_PORT_H
#define SCM_PORT_H

#include "heap.h"

#endif
