/* This is called as compiled code is, so it has to pin the same registers. */
#define SCM_PIN_CALLEE_SAVES
#include "control/compiled.h"

#include "host/python/callable.h"

Value scm_entries[SCM_ENTRY_COUNT];

static uint32_t callback_site;

static Value call_python(Value self, Value a0, Value a1, Value a2, Value a3, Value a4)
{
    Value arguments = scm_rest_arguments(0, a0, a1, a2, a3, a4);
    Value call_back = scm_entries[SCM_CALL_BACK];
    callback_site = scm_current_site();
    scm_call = SCM_CALL(callback_site, 2);
    return scm_code(2, call_back)(call_back, self, arguments);
}

uint32_t scm_take_callback_site(void)
{
    uint32_t site = callback_site;
    callback_site = 0;
    return scm_program.sites[site].in_library ? 0 : site;
}

Value scm_make_callable(void)
{
    Value *procedure = scm_allocate(3);
    procedure[0] = SCM_PROCEDURE_HEADER(1, 0);
    procedure[1] = (Value)call_python;
    return SCM_TAGGED(procedure, SCM_TAG_PROCEDURE);
}

bool scm_is_callable(Value value)
{
    return scm_is_procedure(value) && scm_procedure_code(value) == (Value)call_python;
}
