"""Rows: raising, and error objects. An `origin` is the site in the user's code that raised."""

from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import ANY, BOOLEAN, FIXNUM, LIST, NOTHING, OTHER, STRING, SYMBOL

_ACCESS = Flag.PURE | Flag.NO_ALLOCATION
_FAILS = Flag.FAILS_CHECK | Flag.MAKES_IRRITANTS


def _error_predicate(name: str, c_name: str) -> Primitive:
    # No constant is an error object.
    return Primitive(name, (ANY,), BOOLEAN, Flag.PREDICATE, c_name=c_name, fold=lambda _: False)


ROWS = (
    Primitive("raise", (ANY,), NOTHING, c_name="scm_raise_here"),
    # Any message is accepted, since much code in use says (error 'who "cause").
    Primitive("error", (ANY,), NOTHING, Flag.MAKES_IRRITANTS, rest=ANY, c_name="scm_error",
              library="control"),
    Primitive("%error", (ANY, LIST), NOTHING, Flag.MAKES_IRRITANTS, c_name="scm_error_with_list"),
    # (%fail 'who "cause" irritant ...)
    Primitive("%fail", (SYMBOL, STRING), NOTHING, _FAILS, optional=(ANY,) * 4,
              c_name="scm_fail_in"),
    # (%fail-type 'who "a list" given)
    Primitive("%fail-type", (SYMBOL, STRING, ANY), NOTHING, _FAILS, c_name="scm_fail_type_in"),
    # (%fail-json "who: cause" irritants)
    Primitive("%fail-json", (STRING, LIST), NOTHING, _FAILS, c_name="scm_fail_json"),
    _error_predicate("%json-error?", "scm_is_json_error"),
    _error_predicate("error-object?", "scm_is_error"),
    _error_predicate("file-error?", "scm_is_file_error"),
    _error_predicate("read-error?", "scm_is_read_error"),
    Primitive("error-object-message", (OTHER,), ANY, _ACCESS, c_name="scm_error_object_message"),
    Primitive("error-object-irritants", (OTHER,), LIST, _ACCESS | Flag.SHOWS_IRRITANTS,
              c_name="scm_error_object_irritants"),
    # The origin that a raise from here would have.
    Primitive("%current-origin", (), FIXNUM, Flag.NO_ALLOCATION, c_name="scm_current_origin"),
    # (file line column) of that origin, or #f.
    Primitive("%current-position", (), ANY, c_name="scm_current_position"),
    # The origin of the condition that the fault handler has just been given.
    Primitive("%fault-origin", (), FIXNUM, Flag.SIMPLE, c_name="scm_fault_origin"),
    # (%unhandled condition origin)
    Primitive("%unhandled", (ANY, FIXNUM), NOTHING, c_name="scm_unhandled"),
    # (%handler-returned condition origin)
    Primitive("%handler-returned", (ANY, FIXNUM), NOTHING, c_name="scm_handler_returned"),
)  # fmt: skip
