"""Rows: the process and its clocks."""

from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import (
    ANY,
    FALSE,
    FIXNUM,
    FLONUM,
    LIST,
    NOTHING,
    STRING,
    UNSPECIFIED,
)

_MAKES = Flag.DISCARD | Flag.OPAQUE

ROWS = (
    Primitive("command-line", (), LIST, _MAKES, c_name="scm_command_line"),
    Primitive("get-environment-variable", (STRING,), STRING | FALSE, _MAKES,
              c_name="scm_get_environment_variable"),
    Primitive("get-environment-variables", (), LIST, _MAKES,
              c_name="scm_get_environment_variables"),
    Primitive("exit", (), NOTHING, optional=(ANY,), library="system"),
    Primitive("emergency-exit", (), NOTHING, Flag.OPAQUE, optional=(ANY,),
              c_name="scm_exit_with"),
    Primitive("%exit", (ANY,), NOTHING, Flag.OPAQUE, c_name="scm_exit_with"),
    Primitive("%exit-to-host", (ANY,), UNSPECIFIED, Flag.OPAQUE, c_name="scm_exit_to_host"),
    Primitive("%own-process!", (ANY,), UNSPECIFIED, Flag.SIMPLE, c_name="scm_own_process"),
    # Prints each value on a line, as the REPL does.
    Primitive("%write-values", (), UNSPECIFIED, rest=ANY, library="system"),
    # Reading a clock counts as an effect, so that it never moves across the work being timed.
    Primitive("current-second", (), FLONUM, Flag.OPAQUE, c_name="scm_current_second"),
    Primitive("current-jiffy", (), FIXNUM, Flag.SIMPLE, c_name="scm_current_jiffy"),
    Primitive("%processor-nanoseconds", (), FIXNUM, Flag.SIMPLE,
              c_name="scm_processor_nanoseconds"),
    Primitive("jiffies-per-second", (), FIXNUM, Flag.PREDICATE, c_name="scm_jiffies_per_second"),
)  # fmt: skip
