"""Rows that the back end itself understands: constructors, records, values and raw control.

Several values travel as one object of type VALUES, so library code may hold a call's results in a
variable and return them later. `%values->list` spreads such an object, or wraps any other.
"""

from operator import attrgetter

from schemeopt.base.datum import UNSPECIFIED as UNSPECIFIED_VALUE
from schemeopt.primitives.contents import Car, Cdr, NewPair, Store, VectorOfArguments
from schemeopt.primitives.row import Allocation, Flag, Primitive, Slot
from schemeopt.primitives.types import (
    ANY,
    BOOLEAN,
    FIXNUM,
    FLONUM,
    LIST,
    NOTHING,
    OTHER,
    PAIR,
    PROCEDURE,
    RECORD,
    SYMBOL,
    UNSPECIFIED,
    VECTOR,
    Type,
    type_of,
)

# The back end expands these calls itself, so no C function has this name.
OPEN_CODED = "open-coded"

_GATHER = Flag.DISCARD | Flag.UNRESTRICTED | Flag.INFALLIBLE
_CONSTRUCTOR = _GATHER | Flag.CONSTRUCTS
_ACCESS = Flag.INFALLIBLE | Flag.NO_ALLOCATION


def type_predicate(name: str, tests: Type, c_name: str) -> Primitive:
    return Primitive(
        name,
        (ANY,),
        BOOLEAN,
        Flag.PREDICATE,
        c_name=c_name,
        tests=tests,
        fold=lambda value: bool(type_of(value) & tests),
    )


def _variadic(name: str, result: Type, flags: Flag) -> Primitive:
    return Primitive(name, (), result, flags, rest=ANY, c_name=OPEN_CODED, library="machine")


ROWS = (
    type_predicate("%fixnum?", FIXNUM, "scm_is_fixnum"),
    type_predicate("%flonum?", FLONUM, "scm_is_flonum"),
    type_predicate("pair?", PAIR, "scm_is_pair"),
    type_predicate("procedure?", PROCEDURE, "scm_is_procedure"),
    Primitive("%void", (), UNSPECIFIED, Flag.PREDICATE, c_name=OPEN_CODED,
              fold=lambda: UNSPECIFIED_VALUE),
    Primitive("cons", (ANY, ANY), PAIR, _CONSTRUCTOR, c_name="scm_cons", returns=NewPair(0, 1),
              shares_tail=1, allocation=Allocation(0)),
    # Not PURE: set-car! and set-cdr! can change the answer.
    Primitive("car", (PAIR,), ANY, Flag.DISCARD | _ACCESS | Flag.INSPECTS, c_name="scm_car",
              fold=attrgetter("car"), path="a", returns=Car(0), slot=Slot.CAR),
    Primitive("cdr", (PAIR,), ANY, Flag.DISCARD | _ACCESS, c_name="scm_cdr",
              fold=attrgetter("cdr"), path="d", returns=Cdr(0), shares_tail=0, slot=Slot.CDR),
    Primitive("set-car!", (PAIR, ANY), UNSPECIFIED, _ACCESS | Flag.HAS_BARRIER,
              c_name="scm_set_car", stores=Store(1, into=Car(0)), slot=Slot.CAR),
    Primitive("set-cdr!", (PAIR, ANY), UNSPECIFIED, _ACCESS | Flag.HAS_BARRIER,
              c_name="scm_set_cdr", stores=Store(1, into=Cdr(0)), slot=Slot.CDR),
    _variadic("list", LIST, _CONSTRUCTOR),
    Primitive("vector", (), VECTOR, _CONSTRUCTOR, rest=ANY, c_name=OPEN_CODED, library="machine",
              returns=VectorOfArguments(),
              allocation=Allocation(1, "SCM_VECTOR", "SCM_TAG_VECTOR")),
    _variadic("values", ANY, _GATHER),
    Primitive("call-with-values", (PROCEDURE, PROCEDURE), ANY, Flag.CALLS_ARGUMENT,
              c_name=OPEN_CODED),
    Primitive("%values->list", (ANY,), LIST, Flag.DISCARD, c_name="scm_values_to_list"),
    Primitive("%list->values", (LIST,), ANY, Flag.DISCARD, c_name="scm_list_to_values"),
    # (%new-record-type type): a type like the constant `type`, but distinct from every other.
    Primitive("%new-record-type", (OTHER,), OTHER, Flag.DISCARD | Flag.UNRESTRICTED,
              c_name="scm_new_record_type"),
    # (%record type field ...): the header is made from the type, and takes its word.
    Primitive("%record", (OTHER,), RECORD, _CONSTRUCTOR, rest=ANY, c_name=OPEN_CODED,
              allocation=Allocation(0)),
    # (%record? value type)
    Primitive("%record?", (ANY, OTHER), BOOLEAN, Flag.PREDICATE, c_name="scm_is_record_of",
              demand="its type of record"),
    # (%record-ref record type 'index 'accessor): checks `record` in the accessor's name.
    Primitive("%record-ref", (RECORD, OTHER, FIXNUM, SYMBOL), ANY,
              Flag.DISCARD | Flag.NO_ALLOCATION, c_name=OPEN_CODED),
    # (%record-set! record type 'index 'modifier value)
    Primitive("%record-set!", (RECORD, OTHER, FIXNUM, SYMBOL, ANY), UNSPECIFIED,
              c_name=OPEN_CODED),
    # (%uninitialized 'name): a `letrec` variable was used before its definition ran.
    Primitive("%uninitialized", (SYMBOL,), NOTHING, c_name="scm_fail_uninitialized"),
    Primitive("apply", (PROCEDURE, ANY), ANY, Flag.CALLS_ARGUMENT, rest=ANY, c_name=OPEN_CODED,
              library="machine"),
    Primitive("%apply", (PROCEDURE, LIST), ANY, Flag.CONTROL, c_name="scm_apply"),
    # (%call/cc receiver) passes a raw continuation, which only (%throw it value) can use.
    Primitive("%call/cc", (PROCEDURE,), ANY, Flag.CONTROL | Flag.CAPTURES, c_name="scm_call_cc"),
    # The same, for a continuation that is thrown to only while the receiver is still running.
    Primitive("%call/ec", (PROCEDURE,), ANY, Flag.CONTROL, c_name="scm_call_cc"),
    Primitive("%throw", (OTHER, ANY), NOTHING, c_name="scm_throw"),
    # After this call, a failed check calls this procedure with an error object. It must not return.
    Primitive("%set-fault-handler!", (PROCEDURE,), UNSPECIFIED, _ACCESS,
              c_name="scm_set_fault_handler"),
    # Ends the current scm_run with this value.
    Primitive("%leave", (ANY,), NOTHING, c_name="scm_leave"),
)  # fmt: skip
