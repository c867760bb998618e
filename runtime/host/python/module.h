/* What cffi exposes of a module. The rest is reached through handles. */

/* Starts the runtime, and gives the Runtime object at this address its functions. Returns 1; or -1
 * if memory ran out, and 0 for any other failure. */
int scm_python_open(void *runtime);
/* The PyObject that the PyInit function of an importable module returns. */
void *scm_python_definition(void);
/* The JSON of schemeopt/base/interface.py. Each module's own glue defines this. */
const char *scm_python_interface(void);
