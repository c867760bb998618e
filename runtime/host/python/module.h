/* What cffi exposes of a module. The rest is reached through handles. */

/* Starts the runtime, and gives the Runtime object at this address its `start`. */
_Bool scm_python_open(void *runtime);
/* Gives back the heap and all that Scheme holds of Python's. */
void scm_python_close(void);
/* The PyObject that the PyInit function of an importable module returns. */
void *scm_python_definition(void);
