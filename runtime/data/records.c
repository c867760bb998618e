/* Record types that are defined inside a procedure are new each time. */
#include "data/fields.h"

#include "heap/fail.h"

Value scm_new_record_type(Value type)
{
    static uint32_t serial;
    if (serial == INT32_MAX) scm_fail("too many record types");
    return (uint32_t)type | (Value)++serial << SCM_RECORD_SERIAL_SHIFT;
}
