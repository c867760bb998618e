"""Rows: continuations, exception handlers, parameters and promises, mostly written in Scheme."""

from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import ANY, BOOLEAN, LIST, PROCEDURE, RECORD, UNSPECIFIED, Type


def _control(
    name: str, params: tuple[Type, ...], result: Type = ANY, flags: Flag = Flag.NONE
) -> Primitive:
    return Primitive(name, params, result, flags, library="control")


ROWS = (
    # (%apply-values consumer results)
    Primitive("%apply-values", (PROCEDURE, ANY), ANY, Flag.CONTROL, c_name="scm_apply_values"),
    _control("call-with-current-continuation", (PROCEDURE,), ANY, Flag.CAPTURES),
    _control("call/cc", (PROCEDURE,), ANY, Flag.CAPTURES),
    _control("dynamic-wind", (PROCEDURE, PROCEDURE, PROCEDURE)),
    # Runs every pending `after` thunk, as `exit` must.
    _control("%unwind-all", (), UNSPECIFIED),
    _control("with-exception-handler", (PROCEDURE, PROCEDURE)),
    # (%without-handlers thunk): whatever the thunk does not handle itself is uncaught.
    _control("%without-handlers", (PROCEDURE,)),
    # The dynamic environment; and (%shift-extent it), which goes there but runs no user's thunk.
    _control("%current-extent", ()),
    _control("%shift-extent", (ANY,)),
    _control("raise-continuable", (ANY,)),
    # (%guard body select): `select` takes the condition and runs the clauses' tests. It returns
    # the rest of the chosen clause as a thunk, or #f to raise the condition again.
    _control("%guard", (PROCEDURE, PROCEDURE)),
    Primitive("make-parameter", (ANY,), PROCEDURE, optional=(PROCEDURE,), library="control"),
    # (%bind-parameters parameters values thunk)
    _control("%bind-parameters", (LIST, LIST, PROCEDURE)),
    # A parameter that is called with two arguments asks this of the first.
    _control("%request-to-store?", (ANY,), BOOLEAN),
    # %bind-parameters for the programs that `optimize` printed in version 0.1.0.
    _control("%parameterize", (LIST, LIST, PROCEDURE)),
    _control("%delay", (PROCEDURE,), RECORD, Flag.DISCARD),
    _control("%delay-force", (PROCEDURE,), RECORD, Flag.DISCARD),
    _control("make-promise", (ANY,), RECORD, Flag.DISCARD | Flag.UNRESTRICTED),
    _control("promise?", (ANY,), BOOLEAN, Flag.PURE | Flag.UNRESTRICTED),
    _control("force", (ANY,)),
)
