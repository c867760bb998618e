/* This is called as compiled code is, so it has to pin the same registers. */
#define SCM_PIN_CALLEE_SAVES
#include "control/compiled.h"

#include "host/python/callable.h"

Value scm_entries[SCM_ENTRY_COUNT];

static Value call_python(Value self, Value a0, Value a1, Value a2, Value a3, Value a4)
{
    Value arguments = scm_rest_arguments(0, a0, a1, a2, a3, a4);
    Value call_back = scm_entries[SCM_CALL_BACK];
    scm_call = SCM_CALL(scm_current_site(), 2);
    return scm_code(2, call_back)(call_back, scm_free_variables(self)[0], arguments);
}

Value scm_make_callable(Value guest)
{
    Value *procedure = scm_allocate(3);
    procedure[0] = SCM_PROCEDURE_HEADER(1, 0);
    procedure[1] = (Value)call_python;
    procedure[2] = guest;
    return SCM_TAGGED(procedure, SCM_TAG_PROCEDURE);
}

Value scm_callable_guest(Value procedure)
{
    bool is_python = scm_procedure_code(procedure) == (Value)call_python;
    return is_python ? scm_free_variables(procedure)[0] : SCM_FALSE;
}
