/* The variables that stand in for the registers, where those are not pinned. */
#define SCM_PIN_CALLEE_SAVES
#include "platform/registers.h"

#if !SCM_PINNED
uintptr_t *scm_hp, *scm_sp, scm_cs0, scm_cs1, scm_cs2;
uint32_t scm_call;
#endif
