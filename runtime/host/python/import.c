/* What `import` finds in a module from `schemeopt build --module`. */
#include "host/python/embed.h"

#include "host/python/module.h"

/* See schemeopt/embed/runtime.py. */
enum { PROTOCOL = 2 };

static PyObject *create(PyObject *spec, PyModuleDef *Py_UNUSED(definition))
{
    PyObject *embed = PyImport_ImportModule("schemeopt.embed");
    if (!embed) return NULL;
    PyObject *module = PyObject_CallMethod(embed, "import_built", "Oi", spec, PROTOCOL);
    Py_DECREF(embed);
    return module;
}

void *scm_python_definition(void)
{
    static PyModuleDef_Slot slots[] = {{Py_mod_create, create}, {0, NULL}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "scheme", .m_slots = slots};
    return PyModuleDef_Init(&definition);
}
